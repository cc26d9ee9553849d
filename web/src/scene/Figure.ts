// A model with the joints and morph targets that the runtime knows it by, so that the runtime's poses can be put on it.
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode";
import type { Schemas } from "../api/client";
import type { Pose } from "../runtime/Poser";
import type { Model } from "./gltf";
import { showPose } from "./pose";
import type { Box } from "./Stage";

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

  setPose(pose: Pose): void {
    showPose(this.model, this.rig, pose);
  }
}
