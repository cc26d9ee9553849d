// A loaded model, with the joints that the runtime knows it by.
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode";
import type { Model } from "../scene/gltf";
import type { Rig } from "./performance";

export class Avatar {
  /** In the rig's order. */
  readonly joints: (TransformNode | undefined)[];

  constructor(
    readonly model: Model,
    readonly rig: Rig,
  ) {
    this.joints = rig.joints.map(({ node }) => model.node(node));
  }

  /** By its name in VRM 1.0. */
  bone(name: string): TransformNode | undefined {
    return this.joints[this.rig.joints.findIndex((joint) => joint.name === this.rig.humanoid?.[name])];
  }
}
