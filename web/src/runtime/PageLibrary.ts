// Files as the runtime sees them. It imports no editor state, since the player's package uses it.
import { runtime } from "./runtime";

export interface PageFile {
  size: number;
  /** Compared by identity. It differs when the content does. */
  version: unknown;
  /** Set for a document that the library must read, which then needs its `bytes`. */
  kind?: string;
  /** They may be set later, once the library has wanted them. */
  bytes?: Uint8Array;
}

export class PageLibrary {
  files: ReadonlyMap<string, PageFile> = new Map();
  /** The files whose bytes the last use() or change() lacked. */
  readonly wanted = new Set<string>();
  private readonly handle = runtime.call("bl_page_create_library");

  /** Lets the runtime read the files while `job` runs. `job` gets the library's handle. */
  use<Result>(job: (handle: number) => Result): Result {
    this.wanted.clear();
    runtime.hooks.read_page_file = (path = 0, offset = 0, size = 0, out = 0) =>
      Number(this.read(runtime.textAt(path), offset, size, out));
    try {
      return job(this.handle);
    } finally {
      runtime.hooks.read_page_file = () => 0;
    }
  }

  private read(path: string, offset: number, size: number, out: number): boolean {
    const file = this.files.get(path);
    if (file && !file.bytes) this.wanted.add(path);
    if (!file?.bytes || offset + size > file.bytes.length) return false;
    runtime.memory.set(file.bytes.subarray(offset, offset + size), out);
    return true;
  }

  /** Reads again the documents that this changes, and those that lacked a file's bytes. */
  change(files: ReadonlyMap<string, PageFile>): void {
    const before = this.files;
    const changed = [...files].filter(([path, { version, kind }]) => {
      const old = before.get(path);
      return old?.version !== version || old?.kind !== kind;
    });
    const changes = [
      ...[...before.keys()].filter((path) => !files.has(path)).map((path) => ({ path })),
      ...changed.map(([path, { size, kind }]) => ({ path, size, kind })),
    ];
    this.files = files;
    try {
      this.use((handle) => runtime.call("bl_page_change_library", handle, JSON.stringify(changes)));
    } catch (fault) {
      this.files = before;
      throw fault;
    }
  }

  dispose(): void {
    this.files = new Map();
    runtime.call("bl_flat_release", this.handle);
  }
}
