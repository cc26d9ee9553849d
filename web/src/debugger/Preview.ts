// A game of one character that runs in the page, and speaks to the debugger as the server does for any other game.
import { Refusal } from "../api/client";
import { askLive, type MessageOf, onMessage, send } from "../api/live";
import type { Document } from "../document/Document";
import { unsavedWithSubGraphs } from "../graph/sub-graphs";
import { useProject } from "../project/project";
import { ProjectLibrary } from "../runtime/ProjectLibrary";
import { runtime } from "../runtime/runtime";

/** How the debugger reaches a character. */
export interface Line {
  ask: typeof askLive;
  send: typeof send;
  on: typeof onMessage;
}

export const THROUGH_SERVER: Line = { ask: askLive, send, on: onMessage };

/** A plane through the origin that rises by `slope` along x and z, and a step on it that covers all beyond `corner`. */
export interface Ground {
  slope: [x: number, z: number];
  /** Its y is the step's height. */
  corner: [x: number, y: number, z: number];
}

type Sent = { type: string; refusal?: string; text?: string };

const STEP = 1000 / 60;
/** A page that is busy catches up by at most a second, in at most this many milliseconds. Beyond that it runs slow. */
const LONGEST_TURN = 50;

export class Preview implements Line {
  readonly target = { game: "page", instance: "preview" };
  private readonly handle = runtime.call("bl_page_create_preview");
  private readonly library = new ProjectLibrary();
  private readonly listeners = new Set<{ type: string; listener: (message: never) => void }>();
  private readonly timer = setInterval(() => this.catchUp(), STEP);
  private due = performance.now();
  private isStopped = false;
  /** The weapons are downloaded when one is first equipped. */
  private readsWeapons = false;

  constructor(private readonly document: Document) {}

  /** Runs the unsaved graph as it is now. When that fails, the version before runs on. */
  async load(): Promise<void> {
    const { document, readsWeapons } = this;
    if (this.isStopped) return;
    await this.library.use({ unsaved: unsavedWithSubGraphs(document), readsWeapons }, (library) => {
      if (!this.isStopped)
        runtime.call("bl_page_load_preview", this.handle, library, document.path, useProject.getState().seq);
    });
  }

  setGround(ground: Ground | undefined): void {
    const { slope, corner } = ground ?? { slope: [0, 0], corner: [0, 0, 0] };
    if (!this.isStopped) runtime.call("bl_page_set_preview_ground", this.handle, ...slope, ...corner);
  }

  stop(): void {
    this.isStopped = true;
    clearInterval(this.timer);
    runtime.call("bl_flat_release", this.handle);
    this.library.clear();
  }

  on: Line["on"] = (type, listener) => {
    const entry = { type, listener };
    this.listeners.add(entry);
    return () => void this.listeners.delete(entry);
  };

  send: Line["send"] = (message) => {
    if (message.type !== "attach") return;
    const watcher = { ...this.target, editor: "page", pose: message.pose };
    this.run({ type: "debugger.attached", name: "page", ...watcher });
    this.run({ type: "history.wanted", ...watcher });
  };

  ask: Line["ask"] = async (request) => {
    if (request.type === "script" && !this.readsWeapons) {
      this.readsWeapons = true;
      await this.load();
    }
    // A long text comes in parts.
    const parts = this.run({ ...request, request: "1" }).filter(({ type }) => type === "reply");
    const last = parts.at(-1) ?? { refusal: "The preview has stopped." };
    if (last.refusal) throw new Refusal({ code: "refused", detail: last.refusal });
    return { ...last, text: parts.map(({ text = "" }) => text).join("") } as MessageOf<"reply">;
  };

  /** Gives the character's link a message, or with none a step, and passes on what it sends. */
  private run(message?: object): Sent[] {
    if (this.isStopped) return [];
    const sent = runtime.json<Sent[]>("bl_page_run_preview", this.handle, message && JSON.stringify(message));
    for (const each of sent)
      for (const { type, listener } of this.listeners)
        if (type === each.type) listener({ ...each, ...this.target } as never);
    return sent;
  }

  private catchUp(): void {
    const start = performance.now();
    for (this.due = Math.max(this.due, start - 1000); this.due <= start; this.due += STEP) {
      this.run();
      if (performance.now() - start > LONGEST_TURN) this.due = performance.now();
    }
  }
}
