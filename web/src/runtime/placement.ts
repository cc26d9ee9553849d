// Where the runtime puts a weapon and its colliders. Matrices are 16 numbers, column by column.
import { runtime } from "./runtime";

const floatBytes = (numbers: ArrayLike<number>): Uint8Array => new Uint8Array(Float32Array.from(numbers).buffer);

/** The quaternion for a document's degrees about X, Y and Z. */
export const rotationOf = ([x = 0, y = 0, z = 0]: number[]): number[] => [
  ...new Float64Array(runtime.bytes("bl_page_placement_rotation", x, y, z).buffer),
];

/** The space that the postures on a joint are in. */
export function placeSocket(joint: ArrayLike<number>): { translation: Float32Array; rotation: Float32Array } {
  const parts = new Float32Array(runtime.bytes("bl_page_place_socket", floatBytes(joint)).buffer);
  return { translation: parts.subarray(0, 3), rotation: parts.subarray(3, 7) };
}

export interface PlacedCollider {
  /** Takes a cube or a sphere that is 1 across to its place. */
  matrix: Float32Array;
  rotation: Float32Array;
  halfExtents: Float32Array;
  radius: number;
}

/** `placement` is the collider's offset, degrees and scale, one after another. */
export function placeCollider(weapon: ArrayLike<number>, placement: number[]): PlacedCollider {
  const numbers = new Uint8Array(Float64Array.from(placement).buffer);
  const parts = new Float32Array(runtime.bytes("bl_page_place_collider", floatBytes(weapon), numbers).buffer);
  const [matrix, rotation, halfExtents] = [parts.subarray(0, 16), parts.subarray(16, 20), parts.subarray(20, 23)];
  return { matrix, rotation, halfExtents, radius: parts[23] ?? 0 };
}
