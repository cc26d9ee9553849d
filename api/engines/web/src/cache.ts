// Where a link keeps the files that it last ran, and its captures.
import { importInNode } from "./runtime.js";

/** Bytes by name, which outlast the game. A name is "FOLDER/FILE". */
export interface Store {
  names(): Promise<string[]>;
  read(name: string): Promise<Uint8Array | undefined>;
  /** A reader must see the old bytes or the new, never a part. */
  write(name: string, bytes: Uint8Array): Promise<void>;
  remove(name: string): Promise<void>;
  close?(): void;
}

export function memoryStore(): Store {
  const entries = new Map<string, Uint8Array>();
  return {
    names: async () => [...entries.keys()],
    read: async (name) => entries.get(name),
    write: async (name, bytes) => void entries.set(name, bytes),
    remove: async (name) => void entries.delete(name),
  };
}

/** IndexedDB, since a page on a studio's plain HTTP has no Cache Storage. */
export async function browserStore(database: string): Promise<Store> {
  const opening = indexedDB.open(database, 1);
  const db = await new Promise<IDBDatabase>((resolve, reject) => {
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  db.onversionchange = () => db.close();
  const run = <T>(mode: IDBTransactionMode, ask: (files: IDBObjectStore) => IDBRequest) =>
    new Promise<T>((resolve, reject) => {
      const transaction = db.transaction("files", mode);
      const request = ask(transaction.objectStore("files"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
    });
  return {
    names: () => run("readonly", (files) => files.getAllKeys()),
    read: (name) => run("readonly", (files) => files.get(name)),
    write: (name, bytes) => run("readwrite", (files) => files.put(bytes, name)),
    remove: (name) => run("readwrite", (files) => files.delete(name)),
    close: () => db.close(),
  };
}

/** In Node. It is laid out as a C game's cache folder is. */
export async function folderStore(folder: string): Promise<Store> {
  const files = await importInNode<typeof import("node:fs/promises")>("node:fs/promises");
  await files.mkdir(folder, { recursive: true, mode: 0o700 });
  return {
    names: async () => (await files.readdir(folder, { recursive: true })).map((name) => name.replaceAll("\\", "/")),
    read: (name) => files.readFile(`${folder}/${name}`),
    async write(name, bytes) {
      const inner = `${folder}/${name.slice(0, name.lastIndexOf("/"))}`;
      const partial = `${inner}/.${crypto.randomUUID()}.part`;
      await files.mkdir(inner, { recursive: true });
      try {
        await files.writeFile(partial, bytes);
        await files.rename(partial, `${folder}/${name}`);
      } finally {
        await files.rm(partial, { force: true });
      }
    },
    remove: (name) => files.rm(`${folder}/${name}`, { force: true }),
  };
}

/** A store as the link wants it: lists and writes answer at once, and a read sees every write before it. */
export class Cache {
  #last: Promise<unknown> = Promise.resolve();
  #fault: unknown;

  private constructor(
    private readonly store: Store,
    private readonly names: Set<string>,
    private readonly log: (message: string) => void,
  ) {}

  static async open(store: Store, log: (message: string) => void): Promise<Cache> {
    return new Cache(store, new Set(await store.names()), log);
  }

  #change(run: () => Promise<void> | undefined): void {
    this.#last = this.#last.then(run).catch((fault) => {
      this.#fault = fault;
      this.log(`The cache can't be written. ${fault}`);
    });
  }

  list(folder: string): string[] {
    return [...this.names].flatMap((name) => (name.startsWith(`${folder}/`) ? name.slice(folder.length + 1) : []));
  }

  async read(name: string): Promise<Uint8Array | undefined> {
    if (!this.names.has(name)) return undefined;
    await this.#last;
    return this.store.read(name).catch(() => undefined);
  }

  write(name: string, bytes: Uint8Array): void {
    this.names.add(name);
    this.#change(() => this.store.write(name, bytes));
  }

  remove(name: string): void {
    this.names.delete(name);
    this.#change(() => this.store.remove(name));
  }

  /** Runs `write`, and resolves once all that it wrote is kept. */
  async keep(write: () => void): Promise<void> {
    this.#change(() => {
      this.#fault = undefined;
      return undefined;
    });
    write();
    await this.#last;
    if (this.#fault) throw this.#fault;
  }

  close(): Promise<unknown> {
    this.#change(async () => this.store.close?.());
    return this.#last;
  }
}
