// A loaded model that takes a blend of clips.
import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode";
import type { Model } from "../scene/gltf";
import { type BoundClip, bindClip, findBone, type JointPose } from "./binding";
import { type ClipFile, rotationOf } from "./clip-file";
import { Face, type Morphs } from "./Face";
import type { ClipSpan, Rig } from "./performance";
import type { ClipState } from "./TimelineEngine";
import { groupBy } from "./tracks";

const FACE_BONES = ["neck", "head", "jaw", "leftEye", "rightEye"];

function mix(from: JointPose, to: JointPose, share: number): JointPose {
  if (from === to || share >= 1) return to;
  return {
    position: Vector3.Lerp(from.position, to.position, share),
    rotation: Quaternion.Slerp(from.rotation, to.rotation, share),
    scaling: Vector3.Lerp(from.scaling, to.scaling, share),
  };
}

export class Avatar {
  readonly face: Face;
  /** In the rig's order. */
  readonly joints: (TransformNode | undefined)[];
  private readonly rest: JointPose[];
  private readonly faceJoints: number[];
  private readonly bound = new WeakMap<ClipFile, BoundClip[]>();

  constructor(
    readonly model: Model,
    readonly rig: Rig,
  ) {
    this.face = new Face(model, rig);
    this.joints = rig.joints.map(({ node }) => model.node(node));
    this.rest = this.joints.map((joint) => ({
      position: joint?.position.clone() ?? Vector3.Zero(),
      rotation: joint?.rotationQuaternion?.clone() ?? Quaternion.Identity(),
      scaling: joint?.scaling.clone() ?? Vector3.One(),
    }));
    this.faceJoints = FACE_BONES.map((bone) => findBone(rig, bone));
  }

  /** By its name in VRM 1.0. */
  bone(name: string): TransformNode | undefined {
    return this.joints[findBone(this.rig, name)];
  }

  clip(file: ClipFile, animation: number): BoundClip {
    const clips = this.bound.get(file) ?? [];
    this.bound.set(file, clips);
    clips[animation] ??= bindClip(file, animation, { rig: this.rig, nodes: this.model.gltf.nodes ?? [] });
    return clips[animation];
  }

  private matrixOf(pose: JointPose[], joint: number): Matrix {
    const local = pose[joint];
    if (!local) return Matrix.Identity();
    const outer = this.matrixOf(pose, this.rig.joints[joint]?.parent ?? -1);
    return Matrix.Compose(local.scaling, local.rotation, local.position).multiply(outer);
  }

  /** The motion is in the play's space, which mirrors the file's x and its rotations. */
  private takeOutMotion(pose: JointPose[], joint: number, [x = 0, z = 0, heading = 0]: number[]): void {
    const hips = pose[joint];
    if (!hips) return;
    const forwards = this.rig.format === "vrm0" ? -1 : 1;
    const parent = this.matrixOf(pose, this.rig.joints[joint]?.parent ?? -1);
    const facing = Quaternion.RotationAxis(Vector3.Up(), (heading * Math.PI) / 180);
    const place = Vector3.TransformCoordinates(hips.position, parent).addInPlaceFromFloats(
      x * forwards,
      0,
      -z * forwards,
    );
    const outer = rotationOf(parent);
    pose[joint] = {
      position: Vector3.TransformCoordinates(place.applyRotationQuaternion(facing), parent.invert()),
      rotation: outer.conjugate().multiply(facing).multiply(outer).multiply(hips.rotation),
      scaling: hips.scaling,
    };
  }

  private moves(layer: ClipSpan["layer"], clip: BoundClip, joint: number): boolean {
    if (layer === "ROOT") return joint === clip.hips;
    return layer === "BODY" || !this.rig.humanoid || this.faceJoints.includes(joint);
  }

  private poseOf(under: JointPose[], clip: BoundClip, { span, time, motion }: ClipState): JointPose[] {
    const pose = [...under];
    for (const { joint, at } of clip.joints)
      if (this.moves(span.layer, clip, joint)) pose[joint] = { ...(pose[joint] as JointPose), ...at(time) };
    if (motion) this.takeOutMotion(pose, clip.hips, motion);
    return pose;
  }

  /** Poses the joints, and gives the morph weights that the clips ask for. A clip with no file counts as none. */
  pose(clips: ClipState[], files: ReadonlyMap<string, ClipFile>): Morphs {
    let pose = this.rest;
    const morphs: Morphs = new Map();
    for (const [layer, states] of groupBy(clips, ({ span }) => span.layer)) {
      const under = pose;
      const shown = states.flatMap((state) => {
        const file = state.weight > 0 && files.get(state.span.path ?? "");
        return file ? { state, clip: this.clip(file, state.span.animation) } : [];
      });
      let total = Math.max(1 - shown.reduce((sum, { state }) => sum + state.weight, 0), 0);
      const own: Morphs = new Map();
      for (const { state, clip } of shown) {
        total += state.weight;
        const next = this.poseOf(under, clip, state);
        pose = pose.map((joint, index) => mix(joint, next[index] as JointPose, state.weight / total));
        for (const { name, isExpression, at } of layer === "ROOT" ? [] : clip.weights)
          if (isExpression) this.face.addExpression(own, name, at(state.time), state.weight);
          else own.set(name, (own.get(name) ?? 0) + at(state.time) * state.weight);
      }
      const left = 1 - shown.reduce((sum, { state }) => sum + state.weight, 0);
      for (const [name, weight] of own) morphs.set(name, weight + (morphs.get(name) ?? 0) * left);
    }
    pose.forEach(({ position, rotation, scaling }, index) => {
      const joint = this.joints[index];
      joint?.position.copyFrom(position);
      joint?.rotationQuaternion?.copyFrom(rotation);
      joint?.scaling.copyFrom(scaling);
    });
    return morphs;
  }
}
