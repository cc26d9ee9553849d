import { Body, bytesOf, type HeldWeapon, type Rig, type Slot } from "./body.js";
import type { GroundFinder, Triple } from "./ground.js";
import type { Link } from "./link.js";
import { BacklotError } from "./runtime.js";
import type { Schemas } from "./types.js";

export interface CharacterOptions {
  /** Unique in the link. Editors know the character by it. */
  id: string;
  /** A graph's stem or path. */
  graph: string;
  label?: string;
  /** The model that editors show it as. */
  model?: string;
  tags?: string[];
  /** The animation set to start with. */
  set?: string;
  /** For weighted picks. */
  seed?: number | bigint;
  /** It has no pose, and needs no memory for one. */
  logicOnly?: boolean;
}

export interface Input {
  name: string;
  type: "float" | "int" | "bool" | "trigger";
}

export interface GraphEvent extends Readonly<Schemas["FiredEvent"]> {
  /** 1, unless one step spanned dozens of loops. */
  count: number;
}

export interface WeaponEvent extends Omit<HeldWeapon, "model"> {
  /** A change of posture is a detach, and then an attach. */
  change: "attached" | "detached" | "failed";
  reason?: string;
}

export interface CharacterEvents {
  event: GraphEvent;
  weapon: WeaponEvent;
}

export interface PlacedWeapon {
  matrix: number[];
  colliders: Schemas["PlacedCollider"][];
}

export interface ReachOptions {
  /** The point that the knee or elbow points towards. By default it bends as the body does. */
  pole?: Iterable<number>;
  /** The last joint's rotation, as a quaternion: x, y, z, w. */
  rotation?: Iterable<number>;
}

export interface Detail {
  /** It gets a new pose in one of so many updates. The default is 1. */
  every?: number;
  /** A mask of the graph, whose joints and morph targets stay at rest. */
  without?: string;
}

const floats = (numbers: Iterable<number> = []) => bytesOf(Float32Array.from(numbers));

/** A graph as its characters see it between two edits. @internal */
export interface Layout {
  inputs: Input[];
  indexes: Map<string, number>;
  rig: Rig | null;
}

/** Updates them in one call, and announces their root motion. @internal */
export function step(link: Link, characters: readonly Character[], seconds: number): void {
  const handles = new Int32Array(characters.length);
  characters.forEach(({ handle }, index) => {
    handles[index] = handle;
  });
  const motions = new Float64Array(link.runtime.bytes("bl_flat_characters_update", bytesOf(handles), seconds).buffer);
  characters.forEach((character, index) => {
    const at = 5 * index;
    if (!motions[at + 4]) character.renewPose();
    const x = motions[at] ?? 0;
    const y = motions[at + 1] ?? 0;
    const z = motions[at + 2] ?? 0;
    const turn = motions[at + 3] ?? 0;
    if (x || y || z || turn) character.emit("move", { x, y, z, turn });
  });
  for (const character of characters) character.plantFeet();
  link.tellNews();
}

/** An animator and its weapons, which follow edits and which a debugger can attach to. */
export class Character extends Body<CharacterEvents> {
  readonly id: string;
  /** While true, `link.update()` steps it. Otherwise call its own `update()`. */
  autoUpdate = true;
  #findGround?: GroundFinder;
  #layout?: Layout;
  #detail = { every: 1, without: "" };
  #weapons?: HeldWeapon[];

  /** @internal */
  constructor(link: Link, { seed = 0, ...options }: CharacterOptions) {
    const settings = JSON.stringify(options);
    super(link, "character", link.runtime.call("bl_flat_character_create", link.handle, settings, BigInt(seed)));
    this.id = options.id;
  }

  /** @internal */
  override follow(): void {
    this.#layout = this.#weapons = undefined;
    this.renewPose();
  }

  /** @internal */
  renewPose(): void {
    this.keptPose = this.#detail.every > 1 ? {} : undefined;
  }

  /** @internal */
  forgetWeapons(): void {
    this.#weapons = undefined;
  }

  get #graph(): Layout {
    const { handle } = this;
    this.#layout ??= this.link.layoutOf(handle);
    return this.#layout;
  }

  get inputs(): readonly Input[] {
    return this.#graph.inputs;
  }

  get rig(): Rig | null {
    return this.#graph.rig;
  }

  get weapons(): readonly HeldWeapon[] {
    const { handle } = this;
    this.#weapons ??= this.link.runtime.json<HeldWeapon[]>("bl_flat_character_weapons", handle);
    return this.#weapons;
  }

  /** A debugger has paused it. It then takes no steps, so hold its body still too. */
  get isPaused(): boolean {
    return this.link.runtime.call("bl_flat_character_is_paused", this.handle) === 1;
  }

  /** The inputs, the nodes that play and the events of the last update. */
  get frame(): Schemas["Frame"] {
    return this.link.runtime.json("bl_flat_character_frame", this.handle);
  }

  /**
   * Sets an input for the updates to come. A trigger clears after one. Returns false, and changes nothing, for a value
   * that is not finite or an input that the graph lacks: an edit may remove one, and that must not stop the game.
   */
  set(input: string, value: number | boolean = true): boolean {
    const index = this.#graph.indexes.get(input) ?? -1;
    return this.link.runtime.call("bl_flat_character_set", this.handle, index, Number(value)) === 1;
  }

  /** Whether a window of this name, which is an event with an `until`, is open in any node. */
  inWindow(name: string): boolean {
    return this.link.runtime.call("bl_flat_character_in_window", this.handle, `${name}`) === 1;
  }

  /** A curve of its clips after the last update, blended as the pose is. It is 0 when none that plays has it. */
  curve(name: string): number {
    return new Float64Array(this.link.runtime.bytes("bl_flat_character_curve", this.handle, `${name}`).buffer)[0] ?? 0;
  }

  /** Switches to an animation set, keeping every phase. Returns false when there is no such set. */
  useSet(set: string): boolean {
    this.renewPose();
    return this.link.runtime.call("bl_flat_character_use_set", this.handle, `${set}`) === 1;
  }

  /** Makes a far character cheaper to pose, with its logic unchanged. False for `every` below 1 or an unknown mask. */
  setDetail({ every = 1, without = "" }: Detail = {}): boolean {
    if (!this.link.runtime.call("bl_flat_character_set_detail", this.handle, Number(every), `${without}`)) return false;
    if (every === this.#detail.every && without === this.#detail.without) return true;
    this.#detail = { every, without };
    this.renewPose();
    return true;
  }

  /** Has an IK chain reach for a point in model space. A weight of 0 lets go. False when there is no such chain. */
  reach(chain: string, [x, y, z]: Iterable<number>, weight = 1, { pole, rotation }: ReachOptions = {}): boolean {
    const values = [...[x, y, z, weight].map(Number), floats(pole), floats(rotation)];
    return this.link.runtime.call("bl_flat_character_reach", this.handle, `${chain}`, ...values) === 1;
  }

  /** Has the graph's `lookAt` face a point in model space. A weight of 0 lets go. False when the graph has none. */
  lookAt(point: Iterable<number>, weight = 1): boolean {
    return this.reach("lookAt", point, weight);
  }

  /** It is asked for the ground under each of the graph's `feet` after each update, in model space. */
  get findGround(): GroundFinder | undefined {
    return this.#findGround;
  }

  set findGround(finder: GroundFinder | undefined) {
    if (this.#findGround && !finder) {
      this.#findGround = () => undefined;
      this.plantFeet();
    }
    this.#findGround = finder;
  }

  /** @internal */
  plantFeet(): void {
    const finder = this.#findGround;
    if (!finder || this.isDisposed) return;
    const { runtime } = this.link;
    const rays = new Float32Array(runtime.bytes("bl_flat_character_foot_rays", this.handle).buffer);
    const endAt = (start: number) => [...rays.subarray(start, start + 3)] as Triple;
    for (let foot = 0; foot < rays.length / 6; foot++) {
      const hit = finder(endAt(6 * foot), endAt(6 * foot + 3));
      const numbers = hit ? [...hit.point, ...(hit.normal ?? [0, 1, 0])] : [];
      if (!this.isDisposed) runtime.call("bl_flat_character_ground", this.handle, foot, floats(numbers));
    }
  }

  /** One step of this character alone. */
  update(seconds: number): void {
    step(this.link, [this], Number(seconds));
  }

  #equip(slot: Slot, weapon?: string, posture?: string): void {
    try {
      this.link.runtime.call("bl_flat_character_equip", this.handle, `${slot}`, weapon, posture);
    } finally {
      if (!this.isDisposed) this.link.tellNews();
    }
  }

  /** Throws, and keeps what the slot held, for an unknown weapon, posture, joint or model. */
  equip(weapon: string, { slot = "rightHand", posture = "" }: { slot?: Slot; posture?: string } = {}): void {
    this.#equip(slot, `${weapon}`, `${posture}`);
  }

  setPosture(posture: string, slot: Slot = "rightHand"): void {
    this.#equip(slot, undefined, `${posture}`);
  }

  unequip(slot: Slot = "rightHand"): void {
    this.#equip(slot);
  }

  /** Where the slot's weapon and its colliders are, or null. `world` takes model space to the world. */
  placeWeapon(slot: Slot = "rightHand", world: ArrayLike<number> = IDENTITY): PlacedWeapon | null {
    const matrix = bytesOf(Float32Array.from(world));
    return this.link.runtime.json("bl_flat_character_place_weapon", this.handle, `${slot}`, matrix);
  }

  /** A snapshot of the animator, which outlasts edits to the graph. */
  save(): string {
    return this.link.runtime.text("bl_flat_character_save", this.handle);
  }

  restore(snapshot: string): void {
    if (typeof snapshot !== "string") throw new BacklotError("damaged", "A snapshot is a text.");
    this.link.runtime.call("bl_flat_character_restore", this.handle, snapshot);
    this.renewPose();
  }
}

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
