import { Body, type HeldWeapon, type Rig } from "./body.js";
import type { Play } from "./play.js";

/** One of a play's cast, posed at the play's time. The play's `state` says where it stands. */
export class Actor extends Body {
  /** @internal */
  loading: Promise<void> = Promise.resolve();
  #rig: Rig | null = null;
  #held = { text: "[]", weapons: [] as HeldWeapon[] };
  #loads = 0;

  /** @internal */
  constructor(
    readonly play: Play,
    readonly id: string,
  ) {
    super(play.link, "actor", play.link.runtime.call("bl_flat_actor_create", play.handle));
    this.on(
      "dispose",
      play.on("dispose", () => this.dispose()),
    );
    this.reload();
  }

  /** Reads its avatar and clips for the play as it is now. Until those are in, it goes on as it was. @internal */
  reload(): void {
    this.loading = this.#load(++this.#loads).catch((fault) => {
      if (!this.isDisposed) this.link.log(`${this.id} can't be posed. ${fault.message}`);
    });
  }

  async #load(turn: number): Promise<void> {
    const { link } = this;
    while (turn === this.#loads) {
      const index = this.play.performance.actors.findIndex(({ id }) => id === this.id);
      if (index < 0) return this.dispose();
      type Reply = { pending?: string; rig: Rig | null; notices: string[] };
      const { pending, rig, notices } = link.runtime.json<Reply>("bl_flat_actor_load", this.handle, link.handle, index);
      if (pending === undefined) {
        this.#rig = rig && link.share(rig, this.#rig);
        return notices.forEach(link.log);
      }
      await link.project.read(pending);
    }
    return this.loading;
  }

  get rig(): Rig | null {
    return this.handle ? this.#rig : null;
  }

  get weapons(): readonly HeldWeapon[] {
    const text = this.link.runtime.text("bl_flat_actor_weapons", this.handle);
    if (text !== this.#held.text) this.#held = { text, weapons: JSON.parse(text) };
    return this.#held.weapons;
  }
}
