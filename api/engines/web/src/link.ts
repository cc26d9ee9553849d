import { type Drawer, drawAll, type Rig } from "./body.js";
import { browserStore, Cache, folderStore, memoryStore, type Store } from "./cache.js";
import { Character, type CharacterOptions, type Layout, step } from "./character.js";
import { Combat, type Target } from "./combat.js";
import { Emitter, guard } from "./emitter.js";
import { Host } from "./host.js";
import { Play } from "./play.js";
import { type Candidate, type Files, Project, withFiles } from "./project.js";
import { BacklotError, download, Runtime, type WasmSource } from "./runtime.js";
import { addressOf, tokenOf } from "./server.js";

export interface LinkOptions {
  /** Leave it out for a game with no server. */
  project?: string;
  /** The server. In a browser it is the page's own by default; in Node, $BACKLOT_URL or http://127.0.0.1:7480. */
  url?: string;
  /** In place of a server: the address of a folder that `backlot publish` wrote. `channel` is then "live" by default. */
  published?: string;
  /** A browser that is signed in at its page's own server needs none. In Node the default is $BACKLOT_TOKEN. */
  token?: string;
  /** What editors call this game. */
  name?: string;
  /** By default "head". A game's token has its own, whatever this says. */
  channel?: string;
  /** By default "main", or the one that a game's token has. */
  branch?: string;
  /** An exported release, or its address, to run on until the server's files come, or for good without a server. */
  bundle?: string | URL | Uint8Array;
  /** The same, from memory. */
  files?: Files;
  /**
   * Keeps the files that the game last ran, to start on while the server is away, and its captures. A text names a
   * browser's database, or in Node a folder. A browser has one by default, and Node keeps them only in memory.
   */
  cache?: string | Store | false;
  /** Seconds that each character keeps for a debugger: 10. Negative for none. */
  history?: number;
  /** Editors may watch, but not pause, override, run statements or try an edit. */
  refusesControl?: boolean;
  /** Sees each edit before it is applied, and returns the reason to refuse it, if any. It may use nothing but `edit`. */
  checkEdit?: (edit: Candidate) => string | undefined;
  /** Seconds that `connect()` waits for the project's files: 30. */
  timeout?: number;
  /** Hears, in words for people, what goes wrong and when the server is reached. By default, the console does. */
  onLog?: (message: string) => void;
  /** `backlot.wasm` or its address, where a bundler doesn't bring it along. */
  wasm?: WasmSource;
}

export interface LinkEvents {
  /** The game runs other files: an edit has been applied, or a file that it asked for has come. */
  edit: { /** Of the files that were added, changed or removed. */ paths: string[] };
  /** True when the server has been reached, and false when it has been lost. */
  connection: boolean;
  dispose: undefined;
}

type News =
  | { type: "edit"; paths: string[] }
  | { type: "log"; message: string }
  | { type: "event" | "weapon"; character: number };

interface Owned {
  follow(): void;
  dispose(): void;
}

/** Milliseconds between the polls that keep the link's time while nothing else happens. */
const HEARTBEAT = 50;

async function openCache({ cache, project }: LinkOptions, url: string, log: (message: string) => void) {
  if (cache === false || !(cache || project)) return undefined;
  if (typeof cache === "object") return Cache.open(cache, log);
  if (typeof indexedDB === "undefined") return Cache.open(cache ? await folderStore(cache) : memoryStore(), log);
  const store = await browserStore(cache ?? `backlot ${url}`).catch((fault) => {
    log(`This browser keeps no cache. ${fault}`);
    return memoryStore();
  });
  return Cache.open(store, log);
}

/** Starts a link, and resolves once it has files to run on. Rejects when the server turns it away or time runs out. */
export const connect = (options: LinkOptions): Promise<Link> => Link.connect(options);

/** A game's files and characters. It applies edits and answers debuggers by itself, between the game's own calls. */
export class Link extends Emitter<LinkEvents> {
  readonly project: Project = new Project(this);
  /** Counts the "edit" events. */
  edits = 0;
  /** @internal */
  readonly owned = new Set<Owned>();
  #handle = 0;
  #isChecking = false;
  readonly #characters = new Map<number, Character>();
  readonly #plays = new Set<Play>();
  readonly #drawers = new Set<Drawer>();
  readonly #layouts = new Map<string, Layout>();
  #rigs = new Map<string, Rig>();
  #oldRigs = new Map<string, Rig>();
  #host?: Host;
  #waking?: MessageChannel;
  #heartbeat?: ReturnType<typeof setInterval>;
  #isWoken = false;
  #wasConnected = false;
  #lastLog = "";
  #afterPoll?: () => void;
  #closed?: Promise<unknown>;

  private constructor(
    /** @internal */
    readonly runtime: Runtime,
    private readonly cache: Cache | undefined,
    /** @internal */
    readonly log: (message: string) => void,
  ) {
    super();
  }

  /** @internal */
  static async connect(options: LinkOptions): Promise<Link> {
    const { project, name, channel, branch, history, refusesControl, checkEdit, bundle, files, timeout = 30 } = options;
    if (!project && !bundle && !files) throw new BacklotError("invalid", "A link needs a project, a bundle or files.");
    const onLog = options.onLog ?? ((message) => console.info(`Backlot: ${message}`));
    const log = (message: string) => guard(() => onLog(message));
    const published = options.published || undefined;
    const url = project ? addressOf(published ?? options.url) : "";
    const [runtime, bytes] = await Promise.all([
      Runtime.create(options.wasm),
      typeof bundle === "string" || bundle instanceof URL ? download(bundle) : bundle && new Uint8Array(bundle),
    ]);
    const link = new Link(runtime, await openCache(options, url, log), log);
    try {
      const token = options.token || tokenOf();
      const settings = JSON.stringify({ project, name, channel, branch, published, history, refusesControl });
      link.#host = new Host(runtime, { url, token, isPublished: !!published }, link.cache, () => link.wake());
      runtime.hooks.check_edit = (candidate, refusal) => {
        const reason = link.#check(() => checkEdit?.(new Project(link, candidate)));
        if (reason) runtime.raw("bl_web_refuse", refusal, `${reason}`);
      };
      link.#handle = withFiles(runtime, files ?? {}, (list) => {
        const start = [files ? list : 0, ...(bytes ? [bytes] : [null, 0])];
        return runtime.call("bl_web_link_create", url || null, !!link.cache, !!checkEdit, settings, ...start);
      });
      if (project) link.#keepPolling();
      if (!bundle && !files) await link.#waitForFiles(timeout);
      return link;
    } catch (error) {
      await link.dispose();
      throw error;
    }
  }

  /** Every use of the link or of what it made passes through here. @internal */
  get handle(): number {
    if (this.#isChecking) throw new BacklotError("invalid", "checkEdit may use nothing but the edit that it is given.");
    return this.#handle;
  }

  /** The only code of the game's that runs inside the runtime. An exception counts as a refusal. */
  #check(check: () => string | undefined): string | undefined {
    this.#isChecking = true;
    try {
      return check();
    } catch (error) {
      return `${error}`;
    } finally {
      this.#isChecking = false;
    }
  }

  /** A hidden page has no frames and slow timers, but its messages still come at once. */
  #keepPolling(): void {
    this.#waking = new MessageChannel();
    this.#waking.port1.onmessage = () => this.#poll();
    this.#heartbeat = setInterval(() => this.#poll(), HEARTBEAT);
  }

  /** Has it polled soon. @internal */
  wake(): void {
    if (!this.#isWoken) this.#waking?.port2.postMessage(0);
    this.#isWoken = true;
  }

  #poll(): void {
    this.#isWoken = false;
    if (this.runtime.isDisposed) return void this.dispose();
    if (this.runtime.call("bl_flat_link_poll", this.handle)) this.wake();
    this.#afterPoll?.();
    this.tellNews();
    if (this.isDisposed || this.isConnected === this.#wasConnected) return;
    this.#wasConnected = !this.#wasConnected;
    this.emit("connection", this.#wasConnected);
  }

  async #waitForFiles(seconds: number): Promise<void> {
    const deadline = performance.now() + 1000 * seconds;
    await new Promise((resolve, reject) => {
      this.on("dispose", () => reject(new BacklotError("io", "The runtime failed.")));
      this.#afterPoll = () => {
        const isLate = !(performance.now() < deadline);
        try {
          resolve(this.runtime.call("bl_flat_link_wait", this.handle, isLate));
        } catch (error) {
          const { status, message } = error as BacklotError;
          if (status !== "pending") reject(error);
          else if (isLate) reject(new BacklotError(status, `${message} ${this.#lastLog}`.trim()));
        }
      };
    });
    this.#afterPoll = undefined;
  }

  /** Every object learns what has changed before any listener runs. @internal */
  tellNews(): void {
    const { runtime } = this;
    if (runtime.isDisposed || !runtime.call("bl_flat_link_news", this.handle)) return;
    const news: News[] = JSON.parse(new TextDecoder().decode(runtime.reply));
    for (const item of news) if (item.type === "weapon") this.#characters.get(item.character)?.forgetWeapons();
    if (news.some(({ type }) => type === "edit")) this.#follow();
    for (const item of news) {
      if (this.isDisposed) return;
      if (item.type === "edit") this.emit("edit", { paths: item.paths });
      else if (item.type === "log") {
        this.#lastLog = item.message;
        this.log(item.message);
      } else {
        const { type, character, ...event } = item;
        this.#characters.get(character)?.emit(type, event as never);
      }
    }
  }

  #follow(): void {
    this.edits++;
    this.#layouts.clear();
    if (this.#rigs.size > 0) [this.#oldRigs, this.#rigs] = [this.#rigs, new Map()];
    for (const character of this.#characters.values()) character.follow();
    for (const owned of this.owned) if (!(owned instanceof Character)) guard(() => owned.follow());
  }

  /** The object that already stands for an equal rig, so that a drawer sees at a glance that it is the same. @internal */
  share(rig: Rig, old?: Rig | null): Rig {
    const key = JSON.stringify(rig);
    const shared = JSON.stringify(old) === key ? (old as Rig) : (this.#rigs.get(key) ?? this.#oldRigs.get(key) ?? rig);
    this.#rigs.set(key, shared);
    return shared;
  }

  /** @internal */
  layoutOf(character: number): Layout {
    const path = this.runtime.text("bl_flat_character_graph", character);
    let layout = this.#layouts.get(path);
    if (!layout) {
      const { inputs, rig } = this.runtime.json<Layout>("bl_flat_character_describe", character);
      layout = {
        inputs,
        indexes: new Map(inputs.map(({ name }, index) => [name, index])),
        rig: rig && this.share(rig),
      };
      this.#layouts.set(path, layout);
    }
    return layout;
  }

  /** Or the link's end. @internal */
  nextEdit(): Promise<void> {
    this.wake();
    return new Promise((resolve) => {
      const stops = (["edit", "dispose"] as const).map((name) =>
        this.on(name, () => {
          for (const stop of stops) stop();
          resolve();
        }),
      );
    });
  }

  get isConnected(): boolean {
    return this.runtime.call("bl_flat_link_is_connected", this.handle) === 1;
  }

  /** The commit that the game runs, or -1 before the first. */
  get revision(): number {
    return this.runtime.json("bl_flat_link_revision", this.handle);
  }

  /** The bytes that the runtime has taken. They go back only with the link. */
  get memory(): number {
    return this.runtime.memory.length;
  }

  get isDisposed(): boolean {
    return this.#closed !== undefined;
  }

  get characters(): Character[] {
    return [...this.#characters.values()];
  }

  /** Bakes a graph's clips ahead of its first character, which would otherwise hold up a frame. */
  async prepareGraph(graph: string): Promise<void> {
    while (!this.runtime.call("bl_flat_link_prepare_graph", this.handle, `${graph}`)) {
      this.wake();
      await new Promise((resolve) => setTimeout(resolve));
    }
  }

  createCharacter(options: CharacterOptions): Character {
    const character = new Character(this, options);
    const { handle } = character;
    this.#characters.set(handle, character);
    character.on("dispose", () => this.#characters.delete(handle));
    return character;
  }

  /** It starts at the origin, with "melee" equipped and each slot full. */
  createCombat<T extends Target = Target>(arsenal: string, { seed = 0 }: { seed?: number | bigint } = {}): Combat<T> {
    return new Combat(this, arsenal, seed);
  }

  /** It starts stopped. */
  createPlay(name: string): Play {
    const play = new Play(this, name);
    this.#plays.add(play);
    play.on("dispose", () => this.#plays.delete(play));
    return play;
  }

  /** For an engine of your own. Returns a function that removes it. */
  addDrawer(drawer: Drawer): () => void {
    this.#drawers.add(drawer);
    return () => void this.#drawers.delete(drawer);
  }

  /** Call it once a frame. It steps the characters and plays, tells of their events, and then poses what is drawn. */
  update(seconds: number): void {
    if (!this.handle) return;
    const stepping = this.characters.filter(({ autoUpdate }) => autoUpdate);
    step(this, stepping, Number(seconds));
    for (const play of this.#plays) play.update(seconds);
    if (!this.isDisposed) drawAll(this.runtime, this.#drawers);
    // The poll sends the frames that a debugger waits for. It comes last, so that one frame sees one revision.
    if (this.#waking && !this.isDisposed) this.#poll();
  }

  /** Applies an edit, whole or not at all, to a link that has no server. */
  change(files: Files): void {
    withFiles(this.runtime, files, (list) => this.runtime.call("bl_flat_link_change", this.handle, list));
    this.tellNews();
  }

  /** A tester's "report a bug" key. It resolves once each character's history is in the cache, to be uploaded. */
  async capture(note?: string): Promise<void> {
    const save = () => void this.runtime.call("bl_flat_link_capture", this.handle, note ? `${note}` : null);
    this.wake();
    await (this.cache ? this.cache.keep(save) : save());
  }

  /** Disposes of all that it made too, at once. It resolves when the cache has been written. */
  async dispose(): Promise<void> {
    if (!this.#closed) {
      this.#closed = this.cache?.close() ?? Promise.resolve();
      clearInterval(this.#heartbeat);
      this.#waking?.port1.close();
      this.runtime.dispose(this.runtime.isDisposed ? undefined : "This link has been disposed.");
      this.#host?.stop();
      for (const owned of this.owned) owned.dispose();
      this.emit("dispose", undefined);
    }
    await this.#closed;
  }
}
