// Fits a clip to an avatar as core does: a VRMA by its humanoid bones, and any other by the names of its joints.
import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector";
import type { INode } from "@babylonjs/loaders/glTF/2.0/glTFLoaderInterfaces";
import { type Channel, type ClipFile, restMatrix, rotationOf, sampleChannel } from "./clip-file";
import type { Rig } from "./performance";

export interface JointPose {
  position: Vector3;
  rotation: Quaternion;
  scaling: Vector3;
}

export interface Skeleton {
  rig: Rig;
  nodes: INode[];
}

export interface BoundClip {
  /** `joint` is an index into the avatar's rig. */
  joints: { joint: number; at(time: number): Partial<JointPose> }[];
  /** `name` is a morph target's, or with `isExpression` an expression's. */
  weights: { name: string; isExpression: boolean; at(time: number): number }[];
  /** The joint that carries its root motion, or -1. */
  hips: number;
}

const findJoint = (rig: Rig, name: string | undefined): number => rig.joints.findIndex((each) => each.name === name);
export const findBone = (rig: Rig, bone: string): number => findJoint(rig, rig.humanoid?.[bone]);
const jointName = (rig: Rig, node: number): string | undefined => rig.joints.find((each) => each.node === node)?.name;

/** With P and W the rest rotations of a bone's parent and of the bone, P q W⁻¹ is how far q turns it from rest. */
function carryRotation(
  channel: Channel,
  from: INode,
  to: INode,
  facesBack: boolean,
): (time: number) => Partial<JointPose> {
  const rest = (node: INode | undefined): Quaternion => rotationOf(restMatrix(node));
  const aboutFace = facesBack ? new Quaternion(0, 1, 0, 0) : Quaternion.Identity();
  const before = rest(to.parent).conjugate().multiply(aboutFace).multiply(rest(from.parent));
  const after = aboutFace.multiply(rest(from)).conjugate().multiply(rest(to));
  return (time) => ({
    rotation: before
      .multiply(Quaternion.FromArray(sampleChannel(channel, time)))
      .multiplyInPlace(after)
      .normalize(),
  });
}

/** Into the file's space, scaled by the ratio of the hips' heights, and into the space of the avatar's hips' parent. */
function carryTravel(
  channel: Channel,
  from: INode,
  to: INode,
  facesBack: boolean,
): (time: number) => Partial<JointPose> {
  const height = restMatrix(from).getTranslation().y;
  const ratio = height > 1e-3 ? restMatrix(to).getTranslation().y / height : 1;
  const across = facesBack ? -ratio : ratio;
  const whole = restMatrix(from.parent)
    .multiply(Matrix.Scaling(across, ratio, across))
    .multiply(restMatrix(to.parent).invert());
  return (time) => ({ position: Vector3.TransformCoordinates(Vector3.FromArray(sampleChannel(channel, time)), whole) });
}

function retarget(file: ClipFile, channels: Channel[], { rig, nodes }: Skeleton): BoundClip {
  const clip: BoundClip = { joints: [], weights: [], hips: findBone(rig, "hips") };
  const bones = new Map(Object.entries(file.rig.humanoid ?? {}).map(([bone, name]) => [name, bone]));
  for (const channel of channels) {
    const joint = findBone(rig, bones.get(jointName(file.rig, channel.node) ?? "") ?? "");
    const [from, to] = [file.nodes[channel.node], nodes[rig.joints[joint]?.node ?? -1]];
    const isTravel = channel.property === "translation";
    const carry = channel.property === "rotation" ? carryRotation : isTravel && joint === clip.hips && carryTravel;
    if (carry && from && to) clip.joints.push({ joint, at: carry(channel, from, to, rig.format === "vrm0") });
    const expression = isTravel && file.rig.expressions?.find(({ node }) => node === channel.node);
    if (expression)
      clip.weights.push({
        name: expression.name,
        isExpression: true,
        at: (time) => sampleChannel(channel, time)[0] ?? 0,
      });
  }
  return clip;
}

const READERS: Record<string, (values: number[]) => Partial<JointPose>> = {
  translation: (values) => ({ position: Vector3.FromArray(values) }),
  rotation: (values) => ({ rotation: Quaternion.FromArray(values).normalize() }),
  scale: (values) => ({ scaling: Vector3.FromArray(values) }),
};

function bindByName(file: ClipFile, channels: Channel[], { rig }: Skeleton): BoundClip {
  const clip: BoundClip = { joints: [], weights: [], hips: findBone(rig, "hips") };
  for (const channel of channels) {
    const joint = findJoint(rig, jointName(file.rig, channel.node));
    const read = READERS[channel.property];
    if (read && joint >= 0) clip.joints.push({ joint, at: (time) => read(sampleChannel(channel, time)) });
    // On a rig that is no humanoid, the highest joint that the clip moves stands in for the hips.
    if (!rig.humanoid && channel.property === "translation" && joint >= 0 && (clip.hips < 0 || joint < clip.hips))
      clip.hips = joint;
    for (const { name, node, index } of channel.property === "weights" ? (file.rig.morphTargets ?? []) : [])
      if (node === channel.node)
        clip.weights.push({ name, isExpression: false, at: (time) => sampleChannel(channel, time)[index] ?? 0 });
  }
  return clip;
}

export function bindClip(file: ClipFile, animation: number, skeleton: Skeleton): BoundClip {
  const bind = file.rig.format === "vrma" && skeleton.rig.humanoid ? retarget : bindByName;
  return bind(file, file.clips[animation] ?? [], skeleton);
}
