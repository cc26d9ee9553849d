import type { Link } from "./link.js";
import { BacklotError, type Runtime } from "./runtime.js";
import type { Answer, DocumentOf, Kind, Question, QuestionOptions, Route, Schemas } from "./types.js";

type GameKind = Exclude<Kind, "recordings" | "settings" | "schemas">;

/** By path. Null removes a file. */
export type Files = Record<string, Uint8Array | string | null>;

/** Gives `use` the handle of a list of these files. @internal */
export function withFiles<T>(runtime: Runtime, files: Files, use: (handle: number) => T): T {
  const handle = runtime.call("bl_flat_files_create");
  try {
    for (const [path, content] of Object.entries(files)) {
      const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
      if (bytes !== null && !ArrayBuffer.isView(bytes)) throw new TypeError(`${path} must be a text or a Uint8Array.`);
      runtime.call("bl_flat_files_add", handle, path, ...(bytes ? [bytes] : [null, 0]));
    }
    return use(handle);
  } finally {
    if (!runtime.isDisposed) runtime.call("bl_flat_release", handle);
  }
}

/** The files of an edit that the game has yet to take. */
export type Candidate = Omit<Project, "read" | "watch">;

/** The files that a link runs now. A name is a path, a stem or a weapon's id. Every answer is a copy. */
export class Project {
  /** @internal */
  constructor(
    private readonly link: Link,
    private readonly candidate?: number,
  ) {}

  private get handle(): number {
    return this.candidate ?? this.link.handle;
  }

  /** Of every file, or of the documents of one kind. */
  paths(kind?: GameKind): string[] {
    return this.link.runtime.json("bl_flat_paths", this.handle, kind ? `${kind}` : null);
  }

  /** A text that differs when the file's content does. There is none for a file that the project lacks. */
  version(path: string): string | undefined {
    return this.link.runtime.text("bl_flat_file_version", this.handle, `${path}`) || undefined;
  }

  /** Calls `listener` after each edit that changes, adds or removes the file. Returns a function that stops that. */
  watch(path: string, listener: () => void): () => void {
    let known = this.version(path);
    return this.link.on("edit", () => {
      const before = known;
      known = this.version(path);
      if (known !== before) listener();
    });
  }

  /** The bytes of any file. One that is still on the server is downloaded, and from then on comes with each edit. */
  async read(path: string): Promise<Uint8Array<ArrayBuffer>> {
    for (;;) {
      try {
        return this.link.runtime.bytes("bl_flat_link_read_file", this.link.handle, `${path}`);
      } catch (error) {
        if (!(error instanceof BacklotError && error.status === "pending")) throw error;
      }
      await this.link.nextEdit();
    }
  }

  /** A document as its file has it, with no defaults filled in. */
  document<K extends GameKind>(kind: K, name: string): DocumentOf<K> {
    return this.link.runtime.json("bl_flat_document", this.handle, `${kind}`, `${name}`, false);
  }

  /** One of the game's own data files, by its path or its stem. `T` is taken on trust, as its schema was checked. */
  data<T = unknown>(name: string): T {
    return this.document("data", name) as T;
  }

  pathOf(kind: GameKind, name: string): string {
    return this.link.runtime.text("bl_flat_document", this.handle, `${kind}`, `${name}`, true);
  }

  /** Answers a route under a document as the server would, with no request. Name a recording by a path that is read. */
  ask<K extends Kind, R extends Route<K> & string>(
    kind: K,
    name: string,
    route: R,
    { query, part, body }: QuestionOptions<Question<K, R>> = {},
  ): Answer<Question<K, R>> {
    const texts = Object.entries(query ?? {}).flatMap(([key, value]) => (value == null ? [] : [[key, `${value}`]]));
    return this.link.runtime.json(
      "bl_flat_ask",
      this.handle,
      `${kind}`,
      `${name}`,
      route.replace(/\{\w+\}/, () => `${part}`),
      JSON.stringify(Object.fromEntries(texts)),
      JSON.stringify(body),
    );
  }

  /** A posture of a weapon, by default its own default: the joint, and the place on it. */
  posture(weapon: string, posture?: string): Schemas["ResolvedPosture"] {
    return this.ask("weapons", weapon, "resolved", { query: { posture } });
  }

  /** An arsenal's slots and weapons, with every default filled in. */
  arsenal(name: string): Schemas["ResolvedArsenal"] {
    return this.ask("arsenals", name, "resolved");
  }

  /** A model's shape, mass and surface in the model settings `name`, each with where it comes from. */
  model(name: string, id: number): Schemas["Model"] {
    return this.ask("model-settings", name, "models/{id}", { part: id });
  }

  models(name: string): Schemas["Model"][] {
    const models: Schemas["Model"][] = [];
    let cursor: string | undefined;
    do {
      const { items, next } = this.ask("model-settings", name, "models", { query: { cursor } });
      models.push(...items);
      cursor = next ?? undefined;
    } while (cursor);
    return models;
  }
}
