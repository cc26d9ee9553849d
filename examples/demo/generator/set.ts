// The demo play's set: a castle gate at z = 2.6 that faces -Z, and is only a front, propped up from behind.
import { Document } from "@gltf-transform/core";
import { IcosahedronGeometry } from "three";
import { angles } from "./pose";
import { barrel, crate, lampPost, slab } from "./props";
import { box, column, faceted, mesh, type Paint, type Piece, type Profile } from "./shapes";
import type { Triple } from "./skeleton";

const GRASS: Paint = { name: "VEGETATION", colour: "#7d9a58" };
const LEAVES: Paint = { name: "HEDGE", colour: "#4c7a4a" };
const GRAVEL: Paint = { name: "GRAVEL", colour: "#a8977a" };
const FLAGSTONE: Paint = { name: "PAVEMENT", colour: "#c2b69f" };
const STONE: Paint = { name: "ROCK_DRY", colour: "#a9a59c" };
const TRIM: Paint = { name: "ROCK_DRY", colour: "#85837f" };
const SLATE: Paint = { name: "ROCK_DRY", colour: "#3f5a6b" };
const DOOR: Paint = { name: "DOOR", colour: "#7a5233" };
const TIMBER: Paint = { name: "WOOD_SOLID", colour: "#a47b4c" };
const STRAP: Paint = { name: "THICK_METAL_PLATE", colour: "#2c333f", roughness: 0.6 };
const BANNER: Paint = { name: "CARPET", colour: "#c8502a" };

const GATE_Z = 2.6;
const ARCH = { radius: 1.15, spring: 1.75 };

const range = (count: number) => Array.from({ length: count }, (_, i) => i);

/** Repeatable, from 0 to 1. */
const scatter = (seed: number) => ((seed * seed * 7919 + seed * 104729) % 1009) / 1009;

const onArch = (radius: number, turn: number) =>
  [radius * Math.cos(Math.PI * turn), ARCH.spring + radius * Math.sin(Math.PI * turn)] as const;

/** The flagstones' tops are at y = 0. */
function ground(): Piece[] {
  const flagstones = range(48).map((i): Piece => {
    const [row, place] = [Math.floor(i / 3), (i % 3) - 1];
    const stone = box([0.6 + 0.06 * scatter(i), 0.03, 0.56]).rotateY((scatter(i + 50) - 0.5) * 0.12);
    return [FLAGSTONE, stone.translate(place * 0.72 + (row % 2 ? 0.07 : -0.07), -0.015, row * 0.66 - 6.3)];
  });
  return [
    [GRASS, column(7.8, 8, 0.3, 40).translate(0, -0.32, 0)],
    [GRAVEL, box([2.6, 0.02, 11.2], [0, -0.02, -1.3])],
    ...flagstones,
  ];
}

function gatehouse(): Piece[] {
  const { radius } = ARCH;
  const opening = range(13).map((i) => onArch(radius, 1 - i / 12));
  const front: Profile = [[-1.9, 0], [-radius, 0], ...opening, [radius, 0], [1.9, 0], [1.9, 3.8], [-1.9, 3.8]];
  const archStones = range(9).map((i): Piece => {
    const [from, to, outer] = [(i + 0.04) / 9, (i + 0.96) / 9, radius + (i === 4 ? 0.42 : 0.3)];
    const inner = radius - 0.04;
    return [TRIM, slab([onArch(inner, from), onArch(outer, from), onArch(outer, to), onArch(inner, to)], 0.72)];
  });
  const jambs = range(8).map((i): Piece => {
    const width = i % 4 < 2 ? 0.42 : 0.32;
    const x = (i % 2 ? 1 : -1) * (radius - 0.04 + width / 2);
    return [TRIM, box([width, 0.41, 0.72], [x, 0.2 + Math.floor(i / 2) * 0.44, 0])];
  });
  return [
    [STONE, slab(front, 0.6)],
    [TRIM, box([3.8, 0.14, 0.76], [0, 3.8, 0])],
    ...range(4).map((i): Piece => [STONE, box([0.44, 0.4, 0.6], [(i - 1.5) * 0.8, 4.07, 0])]),
    ...archStones,
    ...jambs,
  ];
}

/** Hinged at the origin, and shut along +X. */
function door(): Piece[] {
  const planks = range(5).map((i): Piece => {
    const [from, to] = [i * 0.22, i * 0.22 + 0.21];
    const top = (x: number) => [x, ARCH.spring + Math.sqrt(1.1 ** 2 - (1.1 - x) ** 2)] as const;
    return [DOOR, slab([[from, 0.03], [to, 0.03], top(to), top(from)], 0.07)];
  });
  return [...planks, ...[0.45, 1.55].map((y): Piece => [STRAP, box([1.05, 0.1, 0.1], [0.53, y, 0])])];
}

function tower(): Piece[] {
  const drum = (bottom: number, top: number, from: number, to: number) =>
    faceted(column(bottom, top, to - from, 8).rotateY(Math.PI / 8)).translate(0, from, 0);
  // biome-ignore format: one outline a line
  const banner: Profile = [[-0.25, 3.3], [-0.25, 1.9], [0, 1.65], [0.25, 1.9], [0.25, 3.3]];
  return [
    [TRIM, drum(0.98, 0.9, 0, 0.5)],
    [STONE, drum(0.85, 0.85, 0.5, 4.3)],
    [TRIM, drum(0.85, 1.02, 4.3, 4.6)],
    [SLATE, drum(1.15, 0.01, 4.6, 6)],
    [STRAP, box([0.12, 0.45, 0.04], [0, 3.85, -0.78])],
    [BANNER, slab(banner, 0.02).translate(0, 0, -0.82)],
    [STRAP, box([0.62, 0.04, 0.06], [0, 3.3, -0.82])],
  ];
}

function wall(): Piece[] {
  const strut = (x: number): Piece => [TIMBER, box([0.1, 2.9, 0.1]).rotateX(-0.6).translate(x, 1.18, 0.95)];
  const block = (i: number): Piece => [
    TRIM,
    box([0.35 + 0.2 * scatter(i), 0.2, 0.05], [scatter(i + 20) * 2.4 - 1.2, 0.6 + i * 0.27, -0.15]),
  ];
  return [
    [STONE, box([3.6, 2.7, 0.3], [0, 1.35, 0])],
    [TRIM, box([3.66, 0.35, 0.42], [0, 0.175, 0])],
    [TRIM, box([3.66, 0.12, 0.42], [0, 2.7, 0])],
    ...range(5).map((i): Piece => [STONE, box([0.44, 0.36, 0.3], [(i - 2) * 0.79, 2.94, 0])]),
    ...range(7).map(block),
    ...[-0.8, 1.2].map(strut),
  ];
}

const tree = (): Piece[] => [
  [DOOR, faceted(column(0.16, 0.11, 0.8, 6))],
  ...range(3).map(
    (i): Piece => [LEAVES, faceted(column(1.05 - i * 0.26, 0.01, 1.4, 7)).translate(0, 0.7 + i * 0.7, 0)],
  ),
];

const bush = (): Piece[] => [
  [LEAVES, faceted(new IcosahedronGeometry(0.45)).translate(0, 0.25, 0)],
  [LEAVES, faceted(new IcosahedronGeometry(0.3)).translate(0.45, 0.15, -0.1)],
];

/** A name, the pieces, and for each copy its place and its heading. */
type Placing = readonly [string, Piece[], ...(readonly [...Triple, number?])[]];

export function scene(...placings: Placing[]) {
  const document = new Document();
  const root = document.createScene("Scene");
  document.getRoot().setDefaultScene(root);
  for (const [name, pieces, ...places] of placings) {
    const shared = mesh(document, name, pieces);
    places.forEach(([x, y, z, heading = 0], i) => {
      const node = document.createNode(places.length > 1 ? `${name}${i + 1}` : name).setMesh(shared);
      root.addChild(node.setTranslation([x, y, z]).setRotation(angles(0, heading).toArray()));
    });
  }
  return document;
}

export const gate = () =>
  scene(
    ["Ground", ground(), [0, 0, 0]],
    ["Gatehouse", gatehouse(), [0, -0.02, GATE_Z]],
    ["Door", door(), [-1.1, 0, GATE_Z + 0.3, -50], [1.1, 0, GATE_Z + 0.3, 205]],
    ["Tower", tower(), [-2.45, -0.02, GATE_Z], [2.45, -0.02, GATE_Z]],
    ["Wall", wall(), [-5, -0.02, GATE_Z], [5, -0.02, GATE_Z]],
    ["LampPost", lampPost(), [-1.9, -0.02, 0.6], [1.9, -0.02, 0.6]],
    ["Crate", crate(), [3.6, 0.38, 1.4, 10], [4.55, 0.38, 1.6, -8], [4.05, 1.18, 1.5, 28]],
    ["Barrel", barrel(), [-3.5, 0.43, 1.3], [-4.15, 0.43, 1.7, 70]],
    ["Tree", tree(), [-6.2, -0.02, -0.2], [6.3, -0.02, 0.3, 20], [-4.2, -0.02, 5.6, 40], [3.6, -0.02, 5.9]],
    ["Bush", bush(), [-5.3, 0, 1.7], [5.2, 0, -1.4, 120], [-4.4, 0, -2.8, 200]],
  );
