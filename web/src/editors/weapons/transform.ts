// Between a document's transform and a placement in 3D. The rotation is qY · qZ · qX, which is not Babylon's order.
import { Matrix, type Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector";
import { asNumber, asObject, type Json } from "../../document/json";
import { rotationOf } from "../../runtime/placement";
import type { Placement } from "../../scene/Mount";

export const AXES = ["X", "Y", "Z"] as const;
const RADIANS = Math.PI / 180;

export const vectorOf = (transform: Json | undefined, name: "offset" | "rotation" | "scale"): number[] =>
  AXES.map((axis) => asNumber(asObject(transform)[name + axis], name === "scale" ? 1 : 0));

export const placementOf = (transform: Json | undefined): Placement => ({
  translation: vectorOf(transform, "offset"),
  rotation: rotationOf(vectorOf(transform, "rotation")),
  scale: vectorOf(transform, "scale"),
});

/** Of the many angles that give a rotation, those nearest to `near`, so that the fields don't jump in a drag. */
export function anglesOf(rotation: Quaternion, near: number[]): number[] {
  const { m } = rotation.toRotationMatrix(new Matrix());
  const at = (row: number, column: number): number => m[column * 4 + row] ?? 0;
  const cosZ = Math.hypot(at(0, 0), at(2, 0));
  const z = Math.atan2(at(1, 0), cosZ);
  // With Z at a right angle, X and Y turn about the same line, so X keeps its value and Y takes the rest.
  const isLocked = cosZ < 1e-4;
  const x = isLocked ? (near[0] ?? 0) * RADIANS : Math.atan2(-at(1, 2), at(1, 1));
  const y = isLocked ? Math.atan2(at(0, 2), at(2, 2)) - Math.sign(z) * x : Math.atan2(-at(2, 0), at(0, 0));

  const wind = (angles: number[]): number[] =>
    angles.map((angle, axis) => angle / RADIANS + 360 * Math.round(((near[axis] ?? 0) - angle / RADIANS) / 360));
  const distance = (angles: number[]): number => Vector3.Distance(Vector3.FromArray(angles), Vector3.FromArray(near));
  const [first, second] = [wind([x, y, z]), wind([x + Math.PI, y + Math.PI, Math.PI - z])];
  return distance(first) <= distance(second) ? first : second;
}
