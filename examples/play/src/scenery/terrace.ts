// A stone terrace with a step on three sides and a ramp on the fourth. It is the one place where the yard is not level.
import { ExtrudeGeometry, Mesh, MeshStandardMaterial, Raycaster, Shape, Vector2, Vector3 } from "three";

export const TERRACE = new Vector3(-9.4, 0.2, -3.4);
const HALF = 1.1;
const RAMP = 0.7;

const side = [
  new Vector2(-HALF, 0),
  new Vector2(HALF + RAMP, 0),
  new Vector2(HALF, TERRACE.y),
  new Vector2(-HALF, TERRACE.y),
];
export const terrace = new Mesh(
  new ExtrudeGeometry(new Shape(side), { depth: 2 * HALF, bevelEnabled: false }).translate(
    TERRACE.x,
    0,
    TERRACE.z - HALF,
  ),
  new MeshStandardMaterial({ color: "#a9a294", roughness: 1 }),
);
terrace.castShadow = terrace.receiveShadow = true;

const caster = new Raycaster(new Vector3(), new Vector3(0, -1, 0));

/** The ground straight above or below a place. */
export function groundAt(x: number, z: number): { point: Vector3; normal: Vector3 } {
  caster.ray.origin.set(x, 1, z);
  const [hit] = caster.intersectObject(terrace);
  return { point: hit?.point ?? new Vector3(x, 0, z), normal: hit?.face?.normal ?? new Vector3(0, 1, 0) };
}
