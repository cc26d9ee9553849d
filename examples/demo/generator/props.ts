// Weapons and props. A prop's materials are named after surfaces, from which model settings estimate its physics.
import { ExtrudeGeometry, Shape, TorusGeometry, Vector2 } from "three";
import { ball, box, column, faceted, type Paint, type Piece, type Profile, turned } from "./shapes";

// Not fully metallic, so that they still show where there is no environment to reflect.
const STEEL: Paint = { name: "Steel", colour: "#c9d1db", roughness: 0.35, metalness: 0.45 };
const BRASS: Paint = { name: "Brass", colour: "#d9a441", roughness: 0.4, metalness: 0.45 };
const LEATHER: Paint = { name: "Leather", colour: "#4a2f24" };
const WALNUT: Paint = { name: "Walnut", colour: "#70422a", roughness: 0.55 };
const PLANK: Paint = { name: "WOOD_CRATES", colour: "#b98a55" };
const BATTEN: Paint = { name: "WOOD_CRATES", colour: "#8a6038" };
const DRUM: Paint = { name: "METAL_BARREL", colour: "#2f7f86", roughness: 0.5, metalness: 0.3 };
const HOOP: Paint = { name: "METAL_BARREL", colour: "#39414f", roughness: 0.5, metalness: 0.3 };
const IRON: Paint = { name: "LAMP_POST", colour: "#2c333f", roughness: 0.55, metalness: 0.3 };
const GLASS: Paint = { name: "GLASS", colour: "#ffd98a", glows: true };

const QUARTER = Math.PI / 2;

/** An outline in X and Y, given a thickness about Z = 0. */
export function slab(outline: Profile, depth: number, bevel = 0) {
  const shape = new Shape(outline.map((point) => new Vector2(...point)));
  const options = { depth, bevelEnabled: bevel > 0, bevelSize: bevel, bevelThickness: bevel, bevelSegments: 1 };
  return new ExtrudeGeometry(shape, options).translate(0, 0, -depth / 2);
}

/** The grip is at the origin, the blade along +Y, and its edges towards ±X. */
export function sword(): Piece[] {
  // biome-ignore format: one outline a line
  const [blade, guard]: [Profile, Profile] = [
    [[0.031, 0.09], [0.026, 0.79], [0, 0.9]],
    [[-0.1, 0.1], [-0.095, 0.082], [0, 0.068], [0.095, 0.082], [0.1, 0.1], [0.03, 0.094], [0, 0.11], [-0.03, 0.094]],
  ];
  return [
    [STEEL, faceted(turned(blade, 4).scale(1, 1, 0.24))],
    [BRASS, slab(guard, 0.018, 0.004)],
    [LEATHER, column(0.014, 0.016, 0.15, 10).translate(0, -0.075, 0)],
    [BRASS, ball(0.025, 10).translate(0, -0.09, 0)],
  ];
}

/** A flintlock. The grip is at the origin, the barrel along +Z, and +Y is up. */
export function pistol(): Piece[] {
  // biome-ignore format: one outline a line
  const [stock, hammer]: [Profile, Profile] = [
    [[-0.036, -0.055], [-0.004, -0.06], [0.016, 0.015], [0.04, 0.042], [0.2, 0.052], [0.2, 0.066], [0.01, 0.07],
     [-0.014, 0.04]],
    [[0.012, 0.065], [0.03, 0.065], [0.02, 0.095], [0.034, 0.104], [0.012, 0.11], [-0.004, 0.104], [0.008, 0.092]],
  ];
  const tube = (radius: number, from: number, to: number) =>
    column(radius, radius, to - from, 10)
      .rotateX(QUARTER)
      .translate(0, 0.073, from);
  return [
    [WALNUT, slab(stock, 0.018, 0.005).rotateY(-QUARTER)],
    [STEEL, tube(0.012, 0.03, 0.27)],
    [STEEL, slab(hammer, 0.008).rotateY(-QUARTER)],
    [STEEL, box([0.005, 0.026, 0.005], [0, 0.026, 0.046])],
    [BRASS, tube(0.015, 0.255, 0.275)],
    [BRASS, tube(0.0165, 0.17, 0.182)],
    [BRASS, box([0.031, 0.016, 0.06], [0, 0.056, 0.05])],
    [BRASS, new TorusGeometry(0.023, 0.003, 5, 12).rotateY(QUARTER).translate(0, 0.026, 0.046)],
    [BRASS, ball(0.023, 10).translate(0, -0.06, -0.021)],
  ];
}

/** A cube of 0.8 about the origin. */
export function crate(): Piece[] {
  const pieces: Piece[] = [[PLANK, box([0.74, 0.74, 0.74])]];
  for (let turn = 0; turn < 4; turn++) {
    const battens = [
      box([0.09, 0.8, 0.09], [0.355, 0, 0.355]),
      box([0.62, 0.09, 0.09], [0, 0.355, 0.355]),
      box([0.62, 0.09, 0.09], [0, -0.355, 0.355]),
      box([0.92, 0.08, 0.02], [0, 0, 0.38]).rotateZ(QUARTER / 2),
    ];
    pieces.push(...battens.map((batten): Piece => [BATTEN, batten.rotateY(turn * QUARTER)]));
  }
  return pieces;
}

/** A steel drum, 0.9 high and 0.3 in radius, about the origin. */
export function barrel(): Piece[] {
  const hoop = (y: number): Piece => [HOOP, new TorusGeometry(0.286, 0.014, 4, 20).rotateX(QUARTER).translate(0, y, 0)];
  return [
    [DRUM, column(0.286, 0.286, 0.87, 20).translate(0, -0.435, 0)],
    ...[-0.436, -0.15, 0.15, 0.436].map(hoop),
    [HOOP, column(0.035, 0.035, 0.014, 8).translate(0.17, 0.435, 0)],
  ];
}

/** Stands on the origin, 3.2 high. */
export function lampPost(): Piece[] {
  // biome-ignore format: one outline a line
  const [post, roof]: [Profile, Profile] = [
    [[0, 0], [0.16, 0], [0.16, 0.1], [0.1, 0.18], [0.085, 0.7], [0.11, 0.74], [0.05, 0.84], [0.038, 2.52],
     [0.075, 2.56], [0.04, 2.6], [0.12, 2.68], [0, 2.68]],
    [[0, 2.98], [0.23, 2.98], [0.06, 3.12], [0, 3.2]],
  ];
  return [
    [IRON, faceted(turned(post, 8))],
    [GLASS, faceted(column(0.1, 0.17, 0.3, 6)).translate(0, 2.68, 0)],
    [IRON, faceted(turned(roof, 6))],
  ];
}
