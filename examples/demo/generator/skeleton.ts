// The mannequin's joints: Mixamo's names and axes, in a T-pose that faces +Z. Lengths are metres.
import { Matrix4, Quaternion, Vector3 } from "three";

export type Triple = readonly [number, number, number];
export const vector = (...values: Triple) => new Vector3(...values);

export interface Joint {
  /** Its name in VRM 1.0. */
  bone: string;
  name: string;
  parent: Joint | undefined;
  /** At rest, in the scene's space. */
  position: Vector3;
  rotation: Quaternion;
}

export const SIDES = [
  { side: "left", Side: "Left", x: 1 },
  { side: "right", Side: "Right", x: -1 },
] as const;
export type Side = (typeof SIDES)[number];

export const FINGERS = [
  { finger: "Index", mixamo: "Index", z: 0.031, length: 0.028 },
  { finger: "Middle", mixamo: "Middle", z: 0.01, length: 0.03 },
  { finger: "Ring", mixamo: "Ring", z: -0.011, length: 0.028 },
  { finger: "Little", mixamo: "Pinky", z: -0.031, length: 0.023 },
] as const;
export const PHALANGES = ["Proximal", "Intermediate", "Distal"] as const;
export const THUMB = ["Metacarpal", "Proximal", "Distal"] as const;
export const THUMB_LENGTH = 0.03;

/** The rotation that takes +Y to `y`, and +Z as near to `z` as it can. */
export function facing(y: Vector3, z: Vector3) {
  const along = y.clone().normalize();
  const across = along.clone().cross(z).normalize();
  return new Quaternion().setFromRotationMatrix(new Matrix4().makeBasis(across, along, across.clone().cross(along)));
}

export const joints: Joint[] = [];

export function joint(bone: string) {
  const found = joints.find((item) => item.bone === bone);
  if (!found) throw new Error(`There is no bone "${bone}".`);
  return found;
}

function add(bone: string, name: string, parent: string, at: Triple, y: Triple = [0, 1, 0], z: Triple = [0, 0, 1]) {
  joints.push({
    bone,
    name: `mixamorig:${name}`,
    parent: parent ? joint(parent) : undefined,
    position: vector(...at),
    rotation: facing(vector(...y), vector(...z)),
  });
}

const DOWN: Triple = [0, -1, 0];

function addArm({ side, Side, x }: Side) {
  const out: Triple = [x, 0, 0];
  const hand = `${side}Hand`;
  add(`${side}Shoulder`, `${Side}Shoulder`, "upperChest", [0.05 * x, 1.42, 0], out, DOWN);
  add(`${side}UpperArm`, `${Side}Arm`, `${side}Shoulder`, [0.2 * x, 1.42, 0], out, DOWN);
  add(`${side}LowerArm`, `${Side}ForeArm`, `${side}UpperArm`, [0.47 * x, 1.42, 0], out, DOWN);
  add(hand, `${Side}Hand`, `${side}LowerArm`, [0.72 * x, 1.42, 0], out, DOWN);
  THUMB.forEach((part, i) => {
    const along = i * THUMB_LENGTH * Math.SQRT1_2;
    const parent = i ? `${side}Thumb${THUMB[i - 1]}` : hand;
    const at: Triple = [(0.748 + along) * x, 1.412, 0.03 + along];
    add(`${side}Thumb${part}`, `${Side}HandThumb${i + 1}`, parent, at, [x, 0, 1], DOWN);
  });
  for (const { finger, mixamo, z, length } of FINGERS) {
    PHALANGES.forEach((part, i) => {
      const parent = i ? side + finger + PHALANGES[i - 1] : hand;
      add(side + finger + part, `${Side}Hand${mixamo}${i + 1}`, parent, [(0.815 + i * length) * x, 1.42, z], out, DOWN);
    });
  }
}

function addLeg({ side, Side, x }: Side) {
  add(`${side}UpperLeg`, `${Side}UpLeg`, "hips", [0.095 * x, 0.91, 0], DOWN);
  add(`${side}LowerLeg`, `${Side}Leg`, `${side}UpperLeg`, [0.095 * x, 0.5, 0], DOWN);
  add(`${side}Foot`, `${Side}Foot`, `${side}LowerLeg`, [0.095 * x, 0.085, 0], [0, -0.06, 0.125], [0, 1, 0]);
  add(`${side}Toes`, `${Side}ToeBase`, `${side}Foot`, [0.095 * x, 0.025, 0.125], [0, 0, 1], [0, 1, 0]);
}

add("hips", "Hips", "", [0, 0.97, 0]);
add("spine", "Spine", "hips", [0, 1.06, 0]);
add("chest", "Spine1", "spine", [0, 1.17, 0]);
add("upperChest", "Spine2", "chest", [0, 1.29, 0]);
add("neck", "Neck", "upperChest", [0, 1.48, 0]);
add("head", "Head", "neck", [0, 1.56, 0]);
SIDES.forEach(addArm);
SIDES.forEach(addLeg);
