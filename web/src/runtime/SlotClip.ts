// One clip of a graph inside the runtime, cut, mirrored and retargeted as the graph would have it.
import type { JsonObject } from "../document/json";
import type { Pose } from "./Poser";
import type { ProjectLibrary } from "./ProjectLibrary";
import { runtime } from "./runtime";

export interface Footfall {
  /** The leg's name where it comes down, such as "leftFoot", and "leftFootUp" where it lifts. */
  name: string;
  time: number;
}

/** All that a clip's poses depend on. */
export interface ClipRecipe {
  rig?: JsonObject[string];
  rootMotion?: JsonObject[string];
  legs?: JsonObject[string];
  clip: Partial<JsonObject>;
}

export class SlotClip {
  /** In seconds. */
  readonly length: number;
  private handle?: number;

  private constructor(library: number, path: string) {
    this.handle = runtime.call("bl_page_open_clip", library, path);
    this.length = JSON.parse(new TextDecoder().decode(runtime.reply));
  }

  /** The clip is put alone in a graph at `path`, so that errors elsewhere in the real one don't stop it. */
  static open(
    library: Pick<ProjectLibrary, "use">,
    path: string,
    { rig, rootMotion, legs, clip }: ClipRecipe,
  ): Promise<SlotClip> {
    const text = JSON.stringify({
      rig,
      rootMotion,
      feet: { legs },
      inputs: [{ name: "at" }],
      sets: [{ animations: { clip } }],
      root: { type: "timed", input: "at", slot: "clip" },
    });
    return library.use({ unsaved: [{ path, text, kind: "graphs" }] }, (handle) => new SlotClip(handle, path));
  }

  /** There is none with no rig, and once it is disposed of. */
  poseAt(phase: number): Pose | undefined {
    const joints = this.handle && runtime.call("bl_page_clip_pose", this.handle, phase);
    if (!joints) return undefined;
    const numbers = new Float32Array(runtime.reply.slice().buffer);
    return { transforms: numbers.subarray(0, joints * 10), morphs: numbers.subarray(joints * 10) };
  }

  /** In order of time. It throws when the rig has no legs that are known. */
  findFootfalls(): Footfall[] {
    return runtime
      .json<{ leg: string; time: number; isLift: boolean }[]>("bl_page_find_footfalls", this.handle)
      .map(({ leg, time, isLift }) => ({ name: isLift ? `${leg}Up` : leg, time }))
      .toSorted((a, b) => a.time - b.time);
  }

  dispose(): void {
    if (this.handle) runtime.call("bl_flat_release", this.handle);
    this.handle = undefined;
  }
}
