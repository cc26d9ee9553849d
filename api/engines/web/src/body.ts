// What an engine draws: a character, or an actor of a play.
import { Emitter, report } from "./emitter.js";
import type { Link } from "./link.js";
import { BacklotError, type Runtime } from "./runtime.js";

export type Slot =
  "rightHand" | "leftHand" | "bothHands" | "back" | "belt" | "shoulder" | "weaponPrimary" | "weaponSecondary";

export interface HeldWeapon {
  slot: Slot;
  /** Its id. */
  weapon: string;
  posture: string;
  attachmentPoint: string;
  /** The path of its model. */
  model: string | null;
}

/** The joints, morph targets and skins of a model. `node` is an index among the `nodes` of its file. */
export interface Rig {
  path: string;
  /** It faces -Z, as in VRM 0, where others face +Z. */
  facesBack: boolean;
  /** A parent comes before its children, and a root's is -1. */
  joints: { name: string; parent: number; node: number }[];
  morphs: { name: string; node: number; target: number }[];
  /** Without matrices, as when the file is compressed, draw it from the local pose. */
  skins: { joints: number[]; hasMatrices: boolean }[];
}

/** The parts of a pose, as `flat/poses.h` has them. A matrix is 16 numbers, column by column. */
export const Part = {
  /** A matrix for each joint, in model space. */
  joints: 0,
  /** Ten numbers for each joint, relative to its parent: a translation, a quaternion and a scale. */
  locals: 1,
  morphs: 2,
  /** A matrix for each of `weapons`, in model space times the feed's `scale`. */
  weapons: 3,
  /** Add a skin's index, for its skinning matrices. */
  skins: 4,
} as const;

/** One part of a pose, and the array that is to get it. */
export interface Feed {
  body: Body;
  part: number;
  target: Float32Array;
  /** That the body is drawn at. Weapons keep their own size. */
  scale?: number;
}

/** What draws bodies in an engine. Each update of the link asks all of them for their feeds, and fills those at once. */
export interface Drawer {
  feeds(): readonly Feed[];
  draw(): void;
}

export const bytesOf = (numbers: ArrayBufferView): Uint8Array =>
  new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength);

/** One call into the runtime, however many there are. */
export function fill(runtime: Runtime, feeds: readonly Feed[]): void {
  const requests = new Float64Array(3 * feeds.length);
  feeds.forEach(({ body, part, scale = 1 }, index) => {
    requests[3 * index] = body.handle;
    requests[3 * index + 1] = part;
    requests[3 * index + 2] = scale;
  });
  runtime.call("bl_flat_poses", bytesOf(requests));
  const { buffer, byteOffset, length } = runtime.reply;
  const floats = new Float32Array(buffer, byteOffset, length / 4);
  let at = 0;
  for (const { target } of feeds) {
    const count = (floats[at++] ?? 0) | 0;
    const copied = Math.min(count, target.length);
    // A view costs more than copying a few numbers does.
    if (copied <= 32) for (let index = 0; index < copied; index++) target[index] = floats[at + index] ?? 0;
    else target.set(floats.subarray(at, at + copied));
    at += count;
  }
}

export function drawAll(runtime: Runtime, drawers: ReadonlySet<Drawer>): void {
  if (drawers.size === 0) return;
  const feeds: Feed[] = [];
  for (const drawer of drawers)
    try {
      for (const feed of drawer.feeds()) feeds.push(feed);
    } catch (error) {
      report(error);
    }
  fill(runtime, feeds);
  for (const drawer of drawers)
    try {
      drawer.draw();
    } catch (error) {
      report(error);
    }
}

/** Something of a link's that lives in the runtime until it is disposed. */
export abstract class Handled<Events> extends Emitter<Events & { dispose: undefined }> {
  #handle: number;

  /** @internal */
  constructor(
    readonly link: Link,
    private readonly noun: string,
    handle: number,
  ) {
    super();
    this.#handle = handle;
    link.owned.add(this);
  }

  get isDisposed(): boolean {
    return this.#handle === 0;
  }

  /** @internal */
  get handle(): number {
    if (!this.#handle) throw new BacklotError("invalid", `This ${this.noun} has been disposed.`);
    return this.link.handle && this.#handle;
  }

  /** The link has applied an edit. @internal */
  follow(): void {}

  /** Any later use throws. Disposing of it again does nothing. */
  dispose(): void {
    if (!this.#handle) return;
    if (!this.link.runtime.isDisposed) this.link.runtime.call("bl_flat_release", this.handle);
    this.#handle = 0;
    this.link.owned.delete(this);
    (this as Emitter<{ dispose: undefined }>).emit("dispose", undefined);
  }
}

/** How far a body moved in an update, in its model space as that was before. Turn about +Y after the translation. */
export interface Motion {
  x: number;
  y: number;
  z: number;
  /** In radians. */
  turn: number;
}

export abstract class Body<Events = unknown> extends Handled<Events & { move: Motion }> {
  abstract readonly id: string;
  /** While this is one and the same object, so is the pose. With none, the pose may change at any time. @internal */
  keptPose?: object;

  /** Null when there is none. It is the same object until an edit changes it. */
  abstract get rig(): Rig | null;

  /** In the order of the slots. It is the same array until it changes. */
  abstract get weapons(): readonly HeldWeapon[];

  #read(part: number, size: number): Float32Array {
    const target = new Float32Array(size);
    fill(this.link.runtime, [{ body: this, part, target }]);
    return target;
  }

  /** A matrix for each of the rig's joints, in model space. Like those below, it is a copy. */
  jointMatrices(): Float32Array {
    return this.#read(Part.joints, 16 * (this.rig?.joints.length ?? 0));
  }

  /** Ten numbers for each joint, relative to its parent: a translation, a quaternion and a scale. */
  localPose(): Float32Array {
    return this.#read(Part.locals, 10 * (this.rig?.joints.length ?? 0));
  }

  morphWeights(): Float32Array {
    return this.#read(Part.morphs, this.rig?.morphs.length ?? 0);
  }

  /** For each joint of a skin, the matrix that takes a vertex as the file has it to model space. */
  skinningMatrices(skin = 0): Float32Array {
    const found = this.rig?.skins[skin];
    return this.#read(Part.skins + skin, found?.hasMatrices ? 16 * found.joints.length : 0);
  }
}
