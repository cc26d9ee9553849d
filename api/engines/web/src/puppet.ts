// What every engine does to show a body: keeps its model and its weapons' loaded, and asks for the pose that they need.
import { type Body, type Drawer, type Feed, fill, type HeldWeapon, type Motion, Part, type Rig } from "./body.js";
import { type Loader, SharedModel } from "./model-files.js";

export interface FigureOptions {
  /** False leaves root motion to the game, which hears of it in the character's "move" event. */
  followsRootMotion?: boolean;
  /**
   * True gives each joint's node its own position, rotation and scale, for spring bones, ragdolls and the like. The
   * engine then works out the matrices, which takes several times as long.
   */
  posesNodes?: boolean;
}

/** One copy of a model in an engine's scene. */
export interface Model {
  /** Readies it for the rig's poses. */
  bind(pose: Pose, posesNodes: boolean): Binding;
  /** As a weapon: the matrix at `start`, whose first three rows are to be divided by `scale`. */
  place(matrices: Float32Array, start: number, scale: number): void;
  dispose(): void;
}

export interface Binding {
  feeds(): readonly Feed[];
  draw(): void;
}

/** The engine's side of a figure. */
export interface View<M extends Model> {
  /** Those with the same owner share what they load. */
  owner: object;
  load: Loader<M>;
  /** A model to drive in place of the rig's own file. */
  model?: M;
  /** `weapon` is undefined for the body. */
  show(model: M, weapon?: HeldWeapon): void;
  move(motion: Motion): void;
  isVisible(): boolean;
  scale(): number;
  dispose(): void;
}

/** The arrays that a binding reads. The joints' matrices are fetched only for those who look at them. */
export class Pose {
  readonly locals: Feed;
  readonly morphs: Feed;
  readonly joints: Feed;
  /** Counts the poses that it has had. */
  serial = 0;
  #jointsSerial = -1;

  constructor(
    readonly body: Body,
    readonly rig: Rig,
  ) {
    this.locals = this.feed(Part.locals, new Float32Array(10 * rig.joints.length));
    this.morphs = this.feed(Part.morphs, new Float32Array(rig.morphs.length));
    this.joints = this.feed(Part.joints, new Float32Array(16 * rig.joints.length));
  }

  feed(part: number, target: Float32Array): Feed {
    return { body: this.body, part, target };
  }

  advance(fed: readonly Feed[]): void {
    this.serial++;
    if (fed.includes(this.joints)) this.#jointsSerial = this.serial;
  }

  get jointMatrices(): Float32Array {
    const { body } = this;
    if (this.#jointsSerial !== this.serial && !body.isDisposed && body.rig === this.rig)
      fill(body.link.runtime, [this.joints]);
    this.#jointsSerial = this.serial;
    return this.joints.target;
  }
}

/** Keeps one copy of a model up to date. The old one shows until the new one is in. */
class Holder<M extends Model> {
  model?: M;
  ready: Promise<void> = Promise.resolve();
  #shown?: SharedModel<M>;
  #wanted?: SharedModel<M>;

  constructor(
    private readonly body: Body,
    private readonly view: View<M>,
    private readonly show: (model: M) => void,
  ) {}

  /** With `again`, it makes a new copy even of the same file. */
  follow(path: string | null | undefined, again = false): void {
    const old = this.#wanted;
    if (!again && old && old.path === path && old.isCurrent) return;
    const { link } = this.body;
    const wanted = path ? SharedModel.take(link, path, this.view.owner, this.view.load) : undefined;
    this.#wanted = wanted;
    if (old !== this.#shown) old?.release();
    if (!wanted || wanted === this.#shown) this.#replace();
    if (!wanted) return;
    const ready = wanted.asset.then((asset) => {
      if (this.ready !== ready || this.#wanted !== wanted) return;
      const model = asset.copy();
      this.#replace(wanted, model);
      this.show(model);
    });
    this.ready = ready;
    ready.catch((fault) => this.#wanted === wanted && link.log(`${path} can't be shown. ${fault?.message ?? fault}`));
  }

  #replace(shared?: SharedModel<M>, model?: M): void {
    this.model?.dispose();
    this.#shown?.release();
    [this.#shown, this.model] = [shared, model];
  }
}

export class Puppet<M extends Model> implements Drawer {
  followsRootMotion: boolean;
  readonly #main: Holder<M>;
  readonly #hands = new Map<string, Holder<M>>();
  readonly #placing: Feed;
  readonly #stops: (() => void)[];
  #bound?: { pose: Pose; binding: Binding };
  #rig?: Rig | null;
  #weapons: readonly HeldWeapon[] = [];
  #edits = -1;
  #fed: readonly Feed[] = [];

  constructor(
    readonly body: Body,
    private readonly view: View<M>,
    private readonly options: FigureOptions,
  ) {
    this.followsRootMotion = options.followsRootMotion ?? true;
    this.#main = new Holder(body, view, (model) => this.#show(model));
    this.#placing = { body, part: Part.weapons, target: new Float32Array() };
    this.#stops = [
      body.link.addDrawer(this),
      body.on("move", (motion) => this.followsRootMotion && view.move(motion)),
      body.on("dispose", () => view.dispose()),
    ];
  }

  get model(): M | undefined {
    return this.view.model ?? this.#main.model;
  }

  get rig(): Rig | undefined {
    return this.#bound?.pose.rig;
  }

  weapon(slot: string): M | undefined {
    return this.#hands.get(slot)?.model;
  }

  /** Resolves once the model and the weapons that are wanted now are shown. Rejects when the model can't be. */
  async ready(): Promise<void> {
    try {
      this.#follow();
      let waited: Promise<void> | undefined;
      while (waited !== this.#main.ready) {
        waited = this.#main.ready;
        await waited;
      }
      await Promise.allSettled([...this.#hands.values()].map(({ ready }) => ready));
    } catch (error) {
      if (!this.model) this.view.dispose();
      throw error;
    }
  }

  #show(model: M): void {
    const { rig } = this.body;
    if (!rig) return;
    const pose = new Pose(this.body, rig);
    const posesNodes = this.options.posesNodes || !!this.view.model || rig.skins.some((skin) => !skin.hasMatrices);
    this.#bound = { pose, binding: model.bind(pose, posesNodes) };
    this.#drawNow();
    this.view.show(model);
  }

  #drawNow(): void {
    fill(this.body.link.runtime, this.#gather());
    this.draw();
  }

  #follow(): void {
    const { rig, weapons, link } = this.body;
    if (link.edits === this.#edits && rig === this.#rig && weapons === this.#weapons) return;
    const isNewRig = rig !== this.#rig;
    [this.#edits, this.#rig, this.#weapons] = [link.edits, rig, weapons];
    if (this.#placing.target.length !== 16 * weapons.length)
      this.#placing.target = new Float32Array(16 * weapons.length);
    for (const [slot, hand] of this.#hands) if (!weapons.some((held) => held.slot === slot)) hand.follow(null);
    for (const { slot, model } of weapons) {
      const hand = this.#hands.get(slot) ?? new Holder(this.body, this.view, (copy) => this.#showWeapon(slot, copy));
      this.#hands.set(slot, hand);
      hand.follow(model);
    }
    if (!this.view.model) this.#main.follow(rig?.path, isNewRig);
    else if (isNewRig) this.#show(this.view.model);
  }

  #showWeapon(slot: string, model: M): void {
    const held = this.#weapons.find((each) => each.slot === slot);
    this.#drawNow();
    this.view.show(model, held);
  }

  #gather(): readonly Feed[] {
    const bound = this.#bound;
    const own = bound && this.model && bound.pose.rig === this.body.rig ? bound.binding.feeds() : [];
    this.#fed = own;
    if (this.#weapons.length === 0 || this.#weapons !== this.body.weapons) return own;
    this.#placing.scale = this.view.scale() || 1;
    return [...own, this.#placing];
  }

  feeds(): readonly Feed[] {
    this.#follow();
    if (this.view.isVisible()) return this.#gather();
    this.#fed = [];
    return this.#fed;
  }

  draw(): void {
    this.#bound?.pose.advance(this.#fed);
    if (this.#fed.length > 0) this.#bound?.binding.draw();
    const { target, scale = 1 } = this.#placing;
    for (let index = 0; index < this.#weapons.length; index++)
      this.weapon(this.#weapons[index]?.slot ?? "")?.place(target, 16 * index, scale);
  }

  dispose(): void {
    for (const stop of this.#stops) stop();
    for (const holder of [this.#main, ...this.#hands.values()]) holder.follow(null);
    this.#bound = undefined;
  }
}
