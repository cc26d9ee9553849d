// A model with the joints and morph targets that the server knows it by, so that the server's poses can be put on it.
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode";
import type { Schemas } from "../api/client";
import type { Model } from "./gltf";
import type { Box } from "./Stage";

export interface Pose {
  /** Ten numbers for each of the rig's joints: translation, rotation (x, y, z, w) and scale. */
  transforms: ArrayLike<number>;
  morphs?: ArrayLike<number>;
}

export class Figure {
  /** In the rig's order. */
  readonly joints: (TransformNode | undefined)[];
  readonly rest: Pose;

  constructor(
    readonly path: string,
    readonly model: Model,
    readonly rig: Schemas["Rig"],
  ) {
    this.joints = rig.joints.map(({ node }) => model.node(node));
    this.rest = {
      transforms: this.joints.flatMap((joint) =>
        joint
          ? [
              ...joint.position.asArray(),
              ...(joint.rotationQuaternion ?? Quaternion.Identity()).asArray(),
              ...joint.scaling.asArray(),
            ]
          : [0, 0, 0, 0, 0, 0, 1, 1, 1, 1],
      ),
      morphs: rig.morphTargets?.map(({ node, index }) => model.morphTargets(node, index)[0]?.influence ?? 0),
    };
  }

  /** At rest, in the file's space. */
  get bounds(): Box {
    return { min: Vector3.FromArray(this.rig.bounds.min), max: Vector3.FromArray(this.rig.bounds.max) };
  }

  get facesBack(): boolean {
    return this.rig.format === "vrm0";
  }

  joint(name: string): TransformNode | undefined {
    return this.joints[this.rig.joints.findIndex((joint) => joint.name === name)];
  }

  /** Takes `pose`, or what is `share` of the way from it to `next`. */
  setPose(pose: Pose, next = pose, share = 0): void {
    const [from, to] = [pose.transforms, next.transforms];
    this.joints.forEach((joint, index) => {
      const at = index * 10;
      if (!joint || at >= from.length) return;
      joint.position = Vector3.Lerp(Vector3.FromArray(from, at), Vector3.FromArray(to, at), share);
      joint.rotationQuaternion = Quaternion.Slerp(
        Quaternion.FromArray(from, at + 3),
        Quaternion.FromArray(to, at + 3),
        share,
      );
      joint.scaling = Vector3.Lerp(Vector3.FromArray(from, at + 7), Vector3.FromArray(to, at + 7), share);
    });
    this.rig.morphTargets?.forEach(({ node, index }, morph) => {
      const influence = (pose.morphs?.[morph] ?? 0) * (1 - share) + (next.morphs?.[morph] ?? 0) * share;
      for (const target of this.model.morphTargets(node, index)) target.influence = influence;
    });
  }
}
