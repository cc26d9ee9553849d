import { Actor } from "./actor.js";
import { Handled } from "./body.js";
import type { Link } from "./link.js";
import { BacklotError } from "./runtime.js";
import type { Schemas } from "./types.js";

export type PlayStatus = "stopped" | "playing" | "paused" | "finished";

export interface PlayEvents {
  /** Playing has reached it. A seek fires none. */
  cue: Schemas["Cue"];
  end: undefined;
}

/** A play with a clock, which `link.update()` moves on. It follows edits. Its coordinates are left-handed, with Y up. */
export class Play extends Handled<PlayEvents> {
  #clock: { time: number; status: PlayStatus } = { time: 0, status: "stopped" };
  readonly #actors = new Map<string, Actor>();
  #performance?: Schemas["Performance"];
  #state?: Schemas["PlayState"];

  /** @internal */
  constructor(
    link: Link,
    private readonly name: string,
  ) {
    super(link, "play", link.runtime.call("bl_flat_play_create", link.handle, `${name}`));
  }

  /** @internal */
  override follow(): void {
    if (!this.link.runtime.call("bl_flat_play_follow", this.handle, this.link.handle, `${this.name}`)) return;
    this.#performance = undefined;
    this.#control("update");
    for (const actor of this.#actors.values()) actor.reload();
  }

  /** One of the cast, to draw, once its avatar and clips are in. An edit that removes it disposes of it. */
  async actor(id: string): Promise<Actor> {
    if (!this.performance.actors.some((each) => each.id === id))
      throw new BacklotError("not-found", `The play has no actor "${id}".`);
    let actor = this.#actors.get(id);
    if (!actor) {
      actor = new Actor(this, id);
      actor.on("dispose", () => this.#actors.delete(id));
      this.#actors.set(id, actor);
    }
    await actor.loading;
    return actor;
  }

  /** Its cues, actors and files. It is the same object until an edit changes it. */
  get performance(): Schemas["Performance"] {
    const { handle } = this;
    this.#performance ??= this.link.runtime.json<Schemas["Performance"]>("bl_flat_play_ask", handle, "cues", null);
    return this.#performance;
  }

  /** Where each actor and the camera are now, and what is being said. */
  get state(): Schemas["PlayState"] {
    const query = JSON.stringify({ t: `${this.time}` });
    this.#state ??= this.link.runtime.json<Schemas["PlayState"]>("bl_flat_play_ask", this.handle, "state", query);
    return this.#state;
  }

  get time(): number {
    return this.handle && this.#clock.time;
  }

  get duration(): number {
    return this.performance.duration;
  }

  get status(): PlayStatus {
    return this.isDisposed ? "stopped" : this.#clock.status;
  }

  #control(action: string, seconds = 0): void {
    const before = this.#clock.status;
    type Reply = { cues: number[]; time: number; status: PlayStatus };
    const reply = this.link.runtime.json<Reply>("bl_flat_play_control", this.handle, action, Number(seconds));
    const cues = reply.cues.flatMap((index) => this.performance.cues[index] ?? []);
    this.#clock = reply;
    this.#state = undefined;
    for (const cue of cues) this.emit("cue", cue);
    if (before === "playing" && reply.status === "finished") this.emit("end", undefined);
  }

  /** From the start, when it has finished. */
  play(): void {
    this.#control("play");
  }

  pause(): void {
    this.#control("pause");
  }

  /** Halts, and goes back to the start. */
  stop(): void {
    this.#control("stop");
  }

  seek(time: number): void {
    this.#control("seek", time);
  }

  /** @internal */
  update(seconds: number): void {
    if (this.status === "playing") this.#control("update", seconds);
  }
}
