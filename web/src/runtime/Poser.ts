// A compiled play inside the runtime, and the poses of its actors. The player's package uses it.
import { runtime } from "./runtime";

export interface Pose {
  /** Ten numbers for each of the rig's joints: translation, rotation (x, y, z, w) and scale. */
  transforms: ArrayLike<number>;
  morphs?: ArrayLike<number>;
}

const collected = new FinalizationRegistry((handle: number) => {
  if (!runtime.isDisposed) runtime.call("bl_flat_release", handle);
});

/** Takes the reply of a play's `cues` route, and returns a handle that lasts as long as `owner`. */
export function createTimeline(owner: object, cues: object, loudness: object = {}): number {
  const handle = runtime.call("bl_page_create_timeline", JSON.stringify(cues), JSON.stringify(loudness));
  collected.register(owner, handle);
  return handle;
}

export class Poser {
  /** Of the clips that can't be used, in sentences. */
  readonly notices: string[];
  private readonly handle: number;

  /** Call it inside the library's use(). What `similar` has read is not read again. */
  constructor(timeline: number, library: number, actor: number, similar?: Poser) {
    this.handle = runtime.call("bl_page_create_poser", timeline, library, actor, similar?.handle);
    this.notices = JSON.parse(new TextDecoder().decode(runtime.reply));
  }

  /** `face`, of ARKit weights, takes the place of all that the play asks of the face. */
  at(time: number, face?: Record<string, number>): Pose {
    const joints = runtime.call("bl_page_pose_at", this.handle, time, face && JSON.stringify(face));
    const numbers = new Float32Array(runtime.reply.slice().buffer);
    return { transforms: numbers.subarray(0, joints * 10), morphs: numbers.subarray(joints * 10) };
  }

  dispose(): void {
    runtime.call("bl_flat_release", this.handle);
  }
}
