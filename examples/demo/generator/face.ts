// Eyes, brows and a mouth, drawn on the head. Each is an oval, and a morph target is another set of ovals.
import type { Document } from "@gltf-transform/core";
import { BufferGeometry, Float32BufferAttribute } from "three";
import { HEAD, skinned } from "./body";
import { accessor, floats, type Paint, primitive } from "./shapes";
import { SIDES, vector } from "./skeleton";

/** In millimetres from the middle of the face. `curve` lifts both ends, and `tilt` the outer one. */
interface Oval {
  x: number;
  y: number;
  width: number;
  height: number;
  curve: number;
  tilt: number;
}

type Look = Partial<Record<"mouth" | "eye" | "leftEye" | "rightEye" | "brow", Partial<Oval>>>;

const INK: Paint = { name: "Ink", colour: "#232833", roughness: 0.4 };
const MOUTH: Oval = { x: 0, y: -52, width: 44, height: 6, curve: 3, tilt: 0 };
const EYE: Oval = { x: 37, y: 4, width: 19, height: 29, curve: 0, tilt: 0 };
const BROW: Oval = { x: 38, y: 35, width: 32, height: 6, curve: -3, tilt: -1 };
const SHUT = { y: -2, width: 24, height: 4, curve: 3 };

const LOOKS = {
  smile: { mouth: { y: -56, width: 64, height: 16, curve: 14 }, eye: { height: 20, curve: -4 }, brow: { y: 39 } },
  aa: { mouth: { y: -58, width: 42, height: 38, curve: 1 } },
  ih: { mouth: { width: 52, height: 14 } },
  ou: { mouth: { width: 19, height: 19, curve: 0 } },
  ee: { mouth: { y: -54, width: 58, height: 21 } },
  oh: { mouth: { y: -56, width: 29, height: 33, curve: 0 } },
  blinkLeft: { leftEye: SHUT },
  blinkRight: { rightEye: SHUT },
  angry: { mouth: { width: 38, curve: -5 }, eye: { height: 20, tilt: 3 }, brow: { x: 34, y: 24, curve: 0, tilt: 8 } },
  sad: { mouth: { y: -50, curve: -9 }, eye: { y: 1, height: 24 }, brow: { y: 33, curve: 1, tilt: -7 } },
  relaxed: { mouth: { width: 50, curve: 7 }, eye: { width: 22, height: 11, curve: -2 } },
  surprised: { mouth: { y: -58, width: 25, height: 28, curve: 0 }, eye: { width: 24, height: 36 }, brow: { y: 47 } },
} satisfies Record<string, Look>;

export type MorphTarget = keyof typeof LOOKS;
export const MORPH_TARGETS = Object.keys(LOOKS) as MorphTarget[];

const [COLUMNS, ROWS] = [9, 3];

function pointsOf(oval: Oval, side: number) {
  const [a, b, c] = HEAD.radii;
  return Array.from({ length: COLUMNS * ROWS }, (_, i) => {
    const across = -Math.cos((Math.PI * (Math.floor(i / ROWS) + 0.3)) / (COLUMNS - 0.4));
    const up = ((i % ROWS) - 1) * Math.sqrt(1 - across ** 2);
    const x = (oval.x * side + (across * oval.width) / 2) / 1000;
    const y = (oval.y + (up * oval.height) / 2 + oval.curve * across ** 2 + oval.tilt * across * side) / 1000;
    return vector(x, y, c * Math.sqrt(1 - (x / a) ** 2 - (y / b) ** 2) + 0.0015);
  });
}

function draw(look: Look) {
  return [
    ...pointsOf({ ...MOUTH, ...look.mouth }, 1),
    ...SIDES.flatMap(({ side, x }) => [
      ...pointsOf({ ...EYE, ...look.eye, ...look[`${side}Eye`] }, x),
      ...pointsOf({ ...BROW, ...look.brow }, x),
    ]),
  ];
}

export function face(document: Document) {
  const rest = draw({});
  const isCorner = (i: number) => i % ROWS < ROWS - 1 && Math.floor(i / ROWS) % COLUMNS < COLUMNS - 1;
  const normals = rest.flatMap((point) => point.clone().normalize().toArray());
  const geometry = new BufferGeometry()
    .setFromPoints(rest)
    .setAttribute("normal", new Float32BufferAttribute(normals, 3))
    .setIndex(rest.flatMap((_, i) => (isCorner(i) ? [i, i + ROWS, i + 1, i + 1, i + ROWS, i + ROWS + 1] : [])))
    .translate(...HEAD.centre);
  const drawn = primitive(document, INK, skinned(geometry, "head"));
  for (const name of MORPH_TARGETS) {
    const moves = draw(LOOKS[name]).flatMap((point, i) => point.sub(rest[i] ?? point).toArray());
    drawn.addTarget(
      document.createPrimitiveTarget(name).setAttribute("POSITION", accessor(document, "VEC3", floats(moves))),
    );
  }
  return document
    .createMesh("Face")
    .addPrimitive(drawn)
    .setWeights(MORPH_TARGETS.map(() => 0));
}
