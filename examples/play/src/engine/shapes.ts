// Shapes for Physics.add().
import { Mesh, type Object3D, Quaternion, Vector3 } from "three";
import { jolt, type Shape, toRotation, toVector } from "./physics";

export const sphere = (radius: number): Shape => new jolt.SphereShapeSettings(radius);
export const box = (size: Vector3): Shape => new jolt.BoxShapeSettings(toVector(size.clone().divideScalar(2)), 0);

/** These two stand along Y. */
export const cylinder = (radius: number, height: number): Shape =>
  new jolt.CylinderShapeSettings(height / 2, radius, 0);
export const capsule = (radius: number, height: number): Shape =>
  new jolt.CapsuleShapeSettings(height / 2 - radius, radius);

export const moved = (shape: Shape, offset: Vector3, rotation = new Quaternion()): Shape =>
  new jolt.RotatedTranslatedShapeSettings(toVector(offset), toRotation(rotation), shape);

/** The convex hull of an object that has no parent yet. */
export function hull(object: Object3D): Shape {
  const shape = new jolt.ConvexHullShapeSettings();
  for (const corner of cornersOf(object)) shape.mPoints.push_back(toVector(corner));
  return shape;
}

/** Every triangle of an object, for a body that never moves. */
export function triangles(object: Object3D): Shape {
  const corners = cornersOf(object);
  const list = new jolt.TriangleList();
  list.resize(corners.length / 3);
  corners.forEach((corner, i) => {
    Object.assign(list.at(Math.floor(i / 3)).get_mV(i % 3), { x: corner.x, y: corner.y, z: corner.z });
  });
  const shape = new jolt.MeshShapeSettings(list);
  jolt.destroy(list);
  return shape;
}

/** Three for each triangle. */
function cornersOf(object: Object3D): Vector3[] {
  const corners: Vector3[] = [];
  object.updateMatrixWorld(true);
  object.traverse((part) => {
    if (!(part instanceof Mesh)) return;
    const { index, attributes } = part.geometry;
    for (let i = 0; i < (index ?? attributes.position).count; i++)
      corners.push(part.getVertexPosition(index ? index.getX(i) : i, new Vector3()).applyMatrix4(part.matrixWorld));
  });
  return corners;
}
