import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector";
import type { Pose } from "../runtime/Poser";
import type { Model } from "./gltf";

interface Parts {
  joints: { node: number }[];
  morphTargets?: { node: number; index: number }[];
}

/** Puts a pose of the runtime's on a model whose rig is `rig`. */
export function showPose(model: Model, rig: Parts, { transforms, morphs }: Pose): void {
  rig.joints.forEach(({ node }, index) => {
    const [joint, at] = [model.node(node), index * 10];
    if (!joint || at >= transforms.length) return;
    Vector3.FromArrayToRef(transforms, at, joint.position);
    joint.rotationQuaternion = Quaternion.FromArray(transforms, at + 3);
    Vector3.FromArrayToRef(transforms, at + 7, joint.scaling);
  });
  rig.morphTargets?.forEach(({ node, index }, morph) => {
    for (const target of model.morphTargets(node, index)) target.influence = morphs?.[morph] ?? 0;
  });
}
