// What every engine does to show a body: keeps its model and its weapons' loaded, and asks for the pose that they need.
import { type Body, type Drawer, type Feed, fill, type HeldWeapon, type Motion, Part, type Rig } from "./body.js";
import type { Character } from "./character.js";
import { type GroundFinder, inModelSpace } from "./ground.js";
import { Holder, type Source } from "./model-files.js";

export interface PoseOptions {
  /** False leaves root motion to the game, which hears of it in the character's "move" event. */
  followsRootMotion?: boolean;
  /** Casts a ray in the world for each of the graph's `feet`, after each update. A play's actors have none. */
  findGround?: GroundFinder;
  /**
   * True gives each joint's node its own position, rotation and scale, for spring bones, ragdolls and the like. The
   * engine then works out the matrices, which takes several times as long.
   */
  posesNodes?: boolean;
}

/** One copy of a model in an engine's scene. */
export interface Model {
  /** As a weapon: the matrix at `start`, whose first three rows are to be divided by `scale`. */
  place(matrices: Float32Array, start: number, scale: number): void;
  dispose(): void;
}

export interface Binding {
  feeds: readonly Feed[];
  draw(): void;
}

/** The engine's side of a figure. */
export interface View<M extends Model> extends Source<M> {
  /** A model to drive in place of the rig's own file. */
  model?: M;
  /** Readies a model for the rig's poses. */
  bind(model: M, pose: Pose, posesNodes: boolean): Binding;
  move(motion: Motion): void;
  isVisible(): boolean;
  scale(): number;
  /** The column-major matrix from model space to the world. */
  toWorld(): ArrayLike<number>;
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
  #readSerial = -1;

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

  /** The joints were looked at in the last pose, so they will most likely be in the next. */
  get wantsJoints(): boolean {
    return this.#readSerial === this.serial;
  }

  advance(fed: readonly Feed[]): void {
    this.serial++;
    if (fed.includes(this.joints)) this.#jointsSerial = this.serial;
  }

  get jointMatrices(): Float32Array {
    const { body } = this;
    if (this.#jointsSerial !== this.serial && !body.isDisposed && body.rig === this.rig)
      fill(body.link.runtime, [this.joints]);
    this.#jointsSerial = this.#readSerial = this.serial;
    return this.joints.target;
  }
}

export class Puppet<M extends Model> implements Drawer {
  readonly #main: Holder<M>;
  readonly #hands = new Map<string, Holder<M>>();
  readonly #placing: Feed;
  readonly #stops: (() => void)[];
  #bound?: { pose: Pose; binding: Binding };
  #rig?: Rig | null;
  #weapons: readonly HeldWeapon[] = [];
  #fed: readonly Feed[] = [];
  /** The body's `keptPose` when it was last fed. */
  #shownPose?: object;
  #isPoseKept = false;

  constructor(
    readonly body: Body,
    private readonly view: View<M>,
    private readonly options: PoseOptions,
  ) {
    this.#main = new Holder(body.link, { ...view, show: (model) => this.#show(model) });
    this.#placing = { body, part: Part.weapons, target: new Float32Array() };
    this.#stops = [
      body.link.addDrawer(this),
      body.on("move", (motion) => options.followsRootMotion !== false && view.move(motion)),
      body.on("dispose", () => view.dispose()),
    ];
    if (!options.findGround || !("findGround" in body)) return;
    const character = body as Character;
    character.findGround = inModelSpace(options.findGround, view.toWorld);
    this.#stops.push(() => {
      character.findGround = undefined;
    });
  }

  get model(): M | undefined {
    return this.view.model ?? this.#main.model;
  }

  /** The index in the model's file of the joint with this name, or -1. */
  nodeOf(joint: string): number {
    return this.#bound?.pose.rig.joints.find(({ name }) => name === joint)?.node ?? -1;
  }

  weapon(slot: string): M | undefined {
    return this.#hands.get(slot)?.model;
  }

  /** Resolves once the model and the weapons that are wanted now are shown. Rejects when the model can't be. */
  async ready(): Promise<void> {
    try {
      this.#follow();
      await this.#main.ready();
      await Promise.allSettled([...this.#hands.values()].map((hand) => hand.ready()));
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
    this.#bound = { pose, binding: this.view.bind(model, pose, posesNodes) };
    this.#drawNow();
    this.view.show(model);
  }

  #drawNow(): void {
    this.#shownPose = undefined;
    fill(this.body.link.runtime, this.#gather());
    this.draw();
  }

  #follow(): void {
    const { rig, weapons, link } = this.body;
    if (rig === this.#rig && weapons === this.#weapons) return;
    const isNewRig = rig !== this.#rig;
    [this.#rig, this.#weapons] = [rig, weapons];
    if (this.#placing.target.length !== 16 * weapons.length)
      this.#placing.target = new Float32Array(16 * weapons.length);
    for (const [slot, hand] of this.#hands) if (!weapons.some((held) => held.slot === slot)) hand.follow(null);
    for (const { slot, model } of weapons) {
      const hand =
        this.#hands.get(slot) ?? new Holder(link, { ...this.view, show: (copy) => this.#showWeapon(slot, copy) });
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
    this.#isPoseKept = !!this.#shownPose && this.#shownPose === this.body.keptPose;
    this.#shownPose = this.body.keptPose;
    const fits = !this.#isPoseKept && bound && this.model && bound.pose.rig === this.body.rig;
    let own = fits ? bound.binding.feeds : [];
    if (fits && bound.pose.wantsJoints) own = [bound.pose.joints, ...own];
    this.#fed = own;
    if (this.#weapons.length === 0 || this.#weapons !== this.body.weapons) return own;
    this.#placing.scale = this.view.scale() || 1;
    return [...own, this.#placing];
  }

  feeds(): readonly Feed[] {
    this.#follow();
    if (this.view.isVisible()) return this.#gather();
    this.#fed = [];
    this.#shownPose = undefined;
    this.#isPoseKept = false;
    return this.#fed;
  }

  draw(): void {
    if (!this.#isPoseKept) this.#bound?.pose.advance(this.#fed);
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
