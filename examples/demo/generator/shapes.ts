// Pieces of geometry, each with a paint, and their conversion to a glTF mesh.
import type { Accessor, Document, Material, TypedArray } from "@gltf-transform/core";
import {
  BoxGeometry,
  type BufferGeometry,
  Color,
  CylinderGeometry,
  LatheGeometry,
  SphereGeometry,
  Vector2,
} from "three";
import { mergeGeometries, mergeVertices } from "three/addons/utils/BufferGeometryUtils.js";
import type { Triple } from "./skeleton";

export interface Paint {
  name: string;
  colour: string;
  roughness?: number;
  metalness?: number;
  glows?: boolean;
}

export type Piece = readonly [Paint, BufferGeometry];

/** A radius and a height. */
export type Profile = readonly (readonly [number, number])[];

export const box = (size: Triple, at: Triple = [0, 0, 0]) => new BoxGeometry(...size).translate(...at);

export const ball = (radius: number, sides = 12) => new SphereGeometry(radius, sides, Math.round(sides * 0.66));

/** Stands on the origin. */
export const column = (bottom: number, top: number, height: number, sides = 12) =>
  new CylinderGeometry(top, bottom, height, sides).translate(0, height / 2, 0);

/** Turns a profile, given from the bottom up, about +Y. */
export function turned(profile: Profile, sides = 14) {
  const geometry = new LatheGeometry(
    profile.map((point) => new Vector2(...point)),
    sides,
  );
  geometry.normalizeNormals();
  return geometry;
}

export function faceted(geometry: BufferGeometry) {
  const result = geometry.index ? geometry.toNonIndexed() : geometry;
  result.computeVertexNormals();
  return result;
}

/** Rounded, so that the files don't change with the last bit of a sine. */
export const floats = (values: ArrayLike<number>) =>
  Float32Array.from(values, (value) => Math.round(value * 1e6) / 1e6 + 0);

export function accessor(document: Document, type: ReturnType<Accessor["getType"]>, array: TypedArray) {
  const buffer = document.getRoot().listBuffers()[0] ?? document.createBuffer();
  return document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
}

const materials = new WeakMap<Document, Map<Paint, Material>>();

export function material(document: Document, paint: Paint) {
  const known = materials.get(document) ?? new Map<Paint, Material>();
  materials.set(document, known);
  const [r = 0, g = 0, b = 0] = new Color(paint.colour).toArray().map((value) => Number(value.toFixed(4)));
  const result =
    known.get(paint) ??
    document
      .createMaterial(paint.name)
      .setBaseColorFactor([r, g, b, 1])
      .setEmissiveFactor(paint.glows ? [r, g, b] : [0, 0, 0])
      .setRoughnessFactor(paint.roughness ?? 0.85)
      .setMetallicFactor(paint.metalness ?? 0);
  known.set(paint, result);
  return result;
}

/** Indexed, and without the triangles of no area that a lathe leaves at its poles. */
function welded(geometry: BufferGeometry) {
  const position = geometry.getAttribute("position");
  const all = Array.from(geometry.index?.array ?? Array(position.count).keys());
  const place = (i: number) => floats([position.getX(i), position.getY(i), position.getZ(i)]).join();
  const kept: number[] = [];
  for (let i = 0; i < all.length; i += 3) {
    const corners = all.slice(i, i + 3);
    if (new Set(corners.map(place)).size === 3) kept.push(...corners);
  }
  return mergeVertices(geometry.deleteAttribute("uv").setIndex(kept));
}

export function primitive(document: Document, paint: Paint, geometry: BufferGeometry) {
  const numbers = (name: string) => geometry.getAttribute(name).array;
  const result = document
    .createPrimitive()
    .setMaterial(material(document, paint))
    .setIndices(accessor(document, "SCALAR", Uint16Array.from(geometry.index?.array ?? [])))
    .setAttribute("POSITION", accessor(document, "VEC3", floats(numbers("position"))))
    .setAttribute("NORMAL", accessor(document, "VEC3", floats(numbers("normal"))));
  if (!geometry.hasAttribute("skinIndex")) return result;
  return result
    .setAttribute("JOINTS_0", accessor(document, "VEC4", Uint8Array.from(numbers("skinIndex"))))
    .setAttribute("WEIGHTS_0", accessor(document, "VEC4", Uint8Array.from(numbers("skinWeight"))).setNormalized(true));
}

/** One primitive for each paint. */
export function mesh(document: Document, name: string, pieces: readonly Piece[]) {
  const result = document.createMesh(name);
  for (const paint of new Set(pieces.map(([own]) => own))) {
    const parts = pieces.filter(([own]) => own === paint).map(([, part]) => welded(part));
    result.addPrimitive(primitive(document, paint, mergeGeometries(parts)));
  }
  return result;
}
