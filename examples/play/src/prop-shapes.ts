// From a model's settings to what physics feels, and to what is drawn when it has no file.
import type { Schemas } from "backlot";
import {
  Box3,
  BufferGeometry,
  CylinderGeometry,
  DoubleSide,
  Group,
  IcosahedronGeometry,
  type Material,
  Mesh,
  MeshLambertMaterial,
  type Object3D,
  Quaternion,
  Vector3,
} from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import type { Shape } from "./engine/physics";
import { box, cylinder, hull, moved, sphere } from "./engine/shapes";

const COLOURS: Record<string, string> = {
  WOOD_BENCH: "#a47b4c",
  ROCK_DRY: "#9b9892",
  HAY_BALE: "#e0bb58",
  PLASTIC_CONE: "#f2732e",
  CARDBOARDBOX: "#c79c66",
};

const vector = (numbers: readonly number[] | null) => new Vector3().fromArray(numbers ?? [0, 0, 0]);
const block = ({ x, y, z }: Vector3) => new RoundedBoxGeometry(x, y, z, 1, Math.min(x, y, z) / 10);

/** From a cylinder that stands along Y to one along the model's axis. */
const turnOf = ({ axis }: Schemas["Model"]) =>
  new Quaternion().setFromUnitVectors(
    new Vector3(0, 1, 0),
    vector([..."xyz"].map((each) => Number(each === axis.value))),
  );

/** `radius` is roughly how far it reaches sideways. */
export function shapeOf(settings: Schemas["Model"], model: Object3D): { shape: Shape; radius: number } {
  const [offset, size, radius] = [
    vector(settings.offset.value),
    vector(settings.size.value),
    settings.radius.value ?? 0,
  ];
  switch (settings.shape.value) {
    case "sphere":
      return { shape: moved(sphere(radius), offset), radius };
    case "cylinder":
      return { shape: moved(cylinder(radius, settings.height.value ?? 0), offset, turnOf(settings)), radius };
    case "box":
      return { shape: moved(box(size), offset), radius: Math.max(size.x, size.z) / 2 };
    default: {
      const alone = model.clone();
      return { shape: hull(alone), radius: new Box3().setFromObject(alone).getSize(size).length() / 3 };
    }
  }
}

/** The catalogue's boxes, spheres and triangles, or else the model's own shape. */
export function drawParts(settings: Schemas["Model"]): Group {
  const group = new Group();
  const add = (geometry: BufferGeometry, at: Vector3, color = "#3f9f8c") =>
    group.add(
      new Mesh(
        geometry.translate(...at.toArray()),
        new MeshLambertMaterial({ color, flatShading: true, side: DoubleSide }),
      ),
    );
  const { boxes = [], spheres = [], triangles = [] } = settings.geometry ?? {};
  for (const { min, max, surface } of boxes)
    add(block(vector(max).sub(vector(min))), vector(min).lerp(vector(max), 0.5), COLOURS[surface]);
  for (const { centre, radius, surface } of spheres)
    add(new IcosahedronGeometry(radius, 1), vector(centre), COLOURS[surface]);
  for (const { a, b, c, surface } of triangles)
    add(new BufferGeometry().setFromPoints([a, b, c].map(vector)), new Vector3(), COLOURS[surface]);
  if (group.children.length > 0) return group;

  const [offset, radius, height] = [
    vector(settings.offset.value),
    settings.radius.value ?? 0,
    settings.height.value ?? 0,
  ];
  if (settings.shape.value === "sphere") return add(new IcosahedronGeometry(radius, 1), offset, "#e2493b");
  if (settings.shape.value === "box") return add(block(vector(settings.size.value)), offset);
  return add(new CylinderGeometry(radius, radius, height, 10).applyQuaternion(turnOf(settings)), offset);
}

/** Frees what drawParts() made. */
export function discard(parts: Group): void {
  for (const { geometry, material } of parts.removeFromParent().children as Mesh<BufferGeometry, Material>[]) {
    geometry.dispose();
    material.dispose();
  }
}
