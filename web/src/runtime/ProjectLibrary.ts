// The open project inside the runtime, with unsaved files laid over it. A file is downloaded when it is first needed.
import { request } from "../api/client";
import { type FileEntry, fileUrl, useProject } from "../project/project";
import type { Version } from "../project/versions";
import { type PageFile, PageLibrary } from "./PageLibrary";

export interface Overlay {
  /** A file with no text is taken away. One with a kind is read as a document. */
  unsaved?: { path: string; text?: string; kind?: string }[];
  /** Documents name a weapon by its id, which is known only once all weapons are read. */
  readsWeapons?: boolean;
  /** The path of one more file that is read as a document. */
  document?: string;
}

/** By content, for as long as something else holds the download. */
const downloads = new Map<string, WeakRef<Promise<Uint8Array>>>();
const kept = new WeakMap<Uint8Array, Promise<Uint8Array>>();

async function download(url: string): Promise<Uint8Array> {
  return new Uint8Array(await (await request(url)).arrayBuffer());
}

/** A file's bytes at the commit `seq`. Those who ask for the same content share one download, and must not change it. */
export function readFile({ path, sha256, place, text }: FileEntry, seq: number): Promise<Uint8Array> {
  if (text !== undefined) return Promise.resolve(new TextEncoder().encode(text));
  const known = downloads.get(sha256)?.deref();
  if (known) return known;
  const reading = download(fileUrl(path, place ?? { at: seq }));
  downloads.set(sha256, new WeakRef(reading));
  reading.then(
    (bytes) => kept.set(bytes, reading),
    () => downloads.delete(sha256),
  );
  return reading;
}

/** As a game has it: for one that was saved with errors, its last good revision, if it has one. */
const readDocument = (file: FileEntry, seq: number): Promise<Uint8Array | undefined> =>
  file.draft && !file.place
    ? download(fileUrl(file.path, { channel: "head" })).catch(() => undefined)
    : readFile(file, seq);

export class ProjectLibrary {
  private library?: PageLibrary;
  /** The project's own files. One that an unsaved file covers keeps its bytes here, so it is not downloaded again. */
  private stored: ReadonlyMap<string, PageFile> = new Map();
  /** What the library was last made from. */
  private source?: { files: unknown; overlay: string };
  private lastJob: Promise<unknown> = Promise.resolve();

  /** With a `version`, it holds that in place of the open project. */
  constructor(private readonly version?: Version) {}

  /** Runs `job` on the library's handle, and again if it lacked a file. Jobs run in the order of the calls. */
  use<Result>(overlay: Overlay, job: (library: number) => Result): Promise<Result> {
    const result = this.lastJob.then(() => this.run(overlay, job));
    this.lastJob = result.catch(() => undefined);
    return result;
  }

  /** Frees its memory once the jobs so far are done. */
  clear(): void {
    this.lastJob = this.lastJob.then(() => {
      this.library?.dispose();
      this.library = this.source = undefined;
      this.stored = new Map();
    });
  }

  private async run<Result>(overlay: Overlay, job: (library: number) => Result): Promise<Result> {
    this.library ??= new PageLibrary();
    const { library } = this;
    const { files: own, seq } = useProject.getState();
    const files = this.version ?? own;
    const fetchWanted = (): Promise<unknown> =>
      Promise.all(
        [...library.wanted].map(async (path) => {
          const bytes = await readFile(files.get(path) as FileEntry, seq);
          (library.files.get(path) as PageFile).bytes = bytes;
        }),
      );

    const source = { files, overlay: JSON.stringify(overlay) };
    if (source.files !== this.source?.files || source.overlay !== this.source.overlay) {
      this.source = undefined;
      this.stored = await listFiles(this.stored, files, seq, overlay);
      library.change(withUnsaved(this.stored, overlay));
      while (library.wanted.size > 0) {
        await fetchWanted();
        library.change(library.files);
      }
      this.source = source;
    }
    for (;;) {
      try {
        const result = library.use(job);
        if (library.wanted.size === 0) return result;
      } catch (fault) {
        if (library.wanted.size === 0) throw fault;
      }
      await fetchWanted();
    }
  }
}

async function listFiles(
  before: ReadonlyMap<string, PageFile>,
  files: ReadonlyMap<string, FileEntry>,
  seq: number,
  { readsWeapons, document }: Overlay,
): Promise<Map<string, PageFile>> {
  const listed = new Map<string, PageFile>();
  const documents: FileEntry[] = [];
  for (const file of files.values()) {
    const { path, size, sha256: version } = file;
    const kind = (readsWeapons && file.kind === "weapons") || path === document ? (file.kind ?? undefined) : undefined;
    const old = before.get(path);
    if (old?.version === version && old.kind === kind) listed.set(path, old);
    else if (kind) documents.push(file);
    else listed.set(path, { size, version });
  }
  await Promise.all(
    documents.map(async (file) => {
      const bytes = await readDocument(file, seq);
      if (bytes)
        listed.set(file.path, { size: bytes.length, version: file.sha256, kind: file.kind ?? undefined, bytes });
    }),
  );
  return listed;
}

function withUnsaved(stored: ReadonlyMap<string, PageFile>, { unsaved = [] }: Overlay): Map<string, PageFile> {
  const listed = new Map(stored);
  for (const { path, text, kind } of unsaved) {
    const bytes = new TextEncoder().encode(text);
    if (text === undefined) listed.delete(path);
    else listed.set(path, { size: bytes.length, version: text, kind, bytes });
  }
  return listed;
}
