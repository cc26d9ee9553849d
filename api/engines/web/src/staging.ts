// What every engine does to show a play: keeps a figure for each of its cast, and places those, the set and the camera.
import type { Actor } from "./actor.js";
import type { Drawer, Feed } from "./body.js";
import type { Play } from "./play.js";
import type { Schemas } from "./types.js";

export interface StageOptions {
  /** False leaves the play's set out, for a scene that is the set already. */
  loadsSet?: boolean;
}

type Vector = [x: number, y: number, z: number];

/** The engine's side of a stage. All is in its own handedness, and angles are in radians. */
export interface StageView<Figure> {
  isRightHanded: boolean;
  load(actor: Actor): Promise<Figure>;
  showSet(path: string | null): Promise<void>;
  place(figure: Figure, position: Vector, heading: number): void;
  aim(position: Vector, target: Vector, fieldOfView: number): void;
  dispose(): void;
}

const RADIANS = Math.PI / 180;

export class Staging<Figure extends { body: unknown; dispose(): void }> implements Drawer {
  readonly figures = new Map<string, Figure>();
  /** Resolves once the cast and the set of the newest play are shown, or have been logged as faults. */
  ready: Promise<unknown> = Promise.resolve();
  readonly #casting = new Map<string, Promise<void>>();
  readonly #stops: (() => void)[];
  #performance?: Schemas["Performance"];
  #isDisposed = false;

  constructor(
    private readonly play: Play,
    private readonly view: StageView<Figure>,
    private readonly options: StageOptions,
  ) {
    this.#stops = [play.link.addDrawer(this), play.on("dispose", () => view.dispose())];
  }

  async #cast(id: string): Promise<void> {
    const actor = await this.play.actor(id);
    const figure = await this.view.load(actor);
    if (this.#isDisposed || actor.isDisposed) return figure.dispose();
    this.figures.set(id, figure);
    this.#stops.push(
      actor.on("dispose", () => {
        this.figures.delete(id);
        this.#casting.delete(id);
      }),
    );
    this.draw();
  }

  feeds(): readonly Feed[] {
    const { performance } = this.play;
    if (performance === this.#performance) return [];
    this.#performance = performance;
    for (const { id } of performance.actors)
      if (!this.#casting.has(id))
        this.#casting.set(
          id,
          this.#cast(id).catch(() => void this.#casting.delete(id)),
        );
    const set = this.view.showSet(this.options.loadsSet === false ? null : performance.set);
    this.ready = Promise.allSettled([set, ...this.#casting.values()]);
    return [];
  }

  draw(): void {
    const { actors, camera } = this.play.state;
    const mirror = this.view.isRightHanded ? -1 : 1;
    const inScene = ([x = 0, y = 0, z = 0]: number[]): Vector => [x * mirror, y, z];
    for (const [id, figure] of this.figures) {
      const state = actors[id];
      const turn = (figure.body as Actor).rig?.facesBack ? Math.PI : 0;
      if (state) this.view.place(figure, inScene(state.position), state.heading * RADIANS * mirror + turn);
    }
    if (camera) this.view.aim(inScene(camera.position), inScene(camera.target), camera.fov * RADIANS);
  }

  /** Starts to load, and resolves when all is shown. */
  async start(): Promise<void> {
    this.feeds();
    await this.ready;
    if (!this.#isDisposed) this.draw();
  }

  dispose(): void {
    this.#isDisposed = true;
    for (const stop of this.#stops) stop();
    for (const figure of this.figures.values()) figure.dispose();
    this.figures.clear();
  }
}
