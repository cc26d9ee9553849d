// The mannequin's body: shells on ball joints, and a torso that bends with the spine.
import { type BufferGeometry, Float32BufferAttribute, MathUtils } from "three";
import { ball, type Paint, type Piece, type Profile, turned } from "./shapes";
import { FINGERS, joint, joints, PHALANGES, SIDES, type Side, THUMB, THUMB_LENGTH } from "./skeleton";

const SHELL: Paint = { name: "Shell", colour: "#ecdfc8", roughness: 0.5 };
const JOINT: Paint = { name: "Joint", colour: "#39414f", roughness: 0.6 };
const VEST: Paint = { name: "Vest", colour: "#e2672f", roughness: 0.55 };

export const HEAD = { centre: [0, 1.668, 0.012], radii: [0.104, 0.128, 0.112] } as const;

/** Binds each vertex to the two of `bones`, given from the bottom up, that it lies between. Weights are of 255. */
export function skinned(geometry: BufferGeometry, ...bones: string[]) {
  const chain = bones.map(joint);
  const position = geometry.getAttribute("position");
  const indices: number[] = [];
  const weights: number[] = [];
  for (let i = 0; i < position.count; i++) {
    const y = position.getY(i);
    const lower = chain.findLast((item) => item.position.y <= y) ?? joint(bones[0] ?? "");
    const upper = chain[chain.indexOf(lower) + 1];
    const share = upper ? Math.round(255 * MathUtils.smoothstep(y, lower.position.y, upper.position.y)) : 0;
    indices.push(share < 255 ? joints.indexOf(lower) : 0, upper && share ? joints.indexOf(upper) : 0, 0, 0);
    weights.push(255 - share, share, 0, 0);
  }
  geometry.setAttribute("skinIndex", new Float32BufferAttribute(indices, 4));
  return geometry.setAttribute("skinWeight", new Float32BufferAttribute(weights, 4));
}

/** `geometry` is in the bone's own space, where +Y runs along it. */
function on(bone: string, paint: Paint, geometry: BufferGeometry): Piece {
  const { position, rotation } = joint(bone);
  return [paint, skinned(geometry.applyQuaternion(rotation).translate(position.x, position.y, position.z), bone)];
}

/** A shell from `start` to `end` along a bone, with these radii at even steps and rounded ends. */
function limb(start: number, end: number, radii: readonly number[], sides = 14) {
  const [first = 0, last = 0] = [radii[0], radii.at(-1)];
  const [from, to] = [start + first * 0.6, end - last * 0.6];
  const middle: Profile = radii.map((radius, i) => [radius, MathUtils.lerp(from, to, i / (radii.length - 1))]);
  return turned(
    [[0, start], [first * 0.72, start + first * 0.16], ...middle, [last * 0.72, end - last * 0.16], [0, end]],
    sides,
  );
}

function torso(): Piece[] {
  const ring = (profile: Profile, depth: number) => turned(profile, 20).scale(1, 1, depth);
  const spine = ["hips", "spine", "chest", "upperChest"];
  // biome-ignore format: one profile a line
  const [pelvis, waist, chest]: [Profile, Profile, Profile] = [
    [[0, 0.845], [0.05, 0.853], [0.1, 0.89], [0.146, 0.95], [0.152, 0.99], [0.14, 1.03], [0.12, 1.048], [0, 1.05]],
    [[0.112, 1.02], [0.106, 1.06], [0.103, 1.1], [0.107, 1.14], [0.116, 1.18]],
    [[0, 1.135], [0.11, 1.137], [0.129, 1.155], [0.143, 1.21], [0.16, 1.27], [0.174, 1.33], [0.179, 1.38],
     [0.171, 1.425], [0.142, 1.462], [0.09, 1.485], [0, 1.495]],
  ];
  const head = ball(1, 26)
    .scale(...HEAD.radii)
    .translate(...HEAD.centre);
  const ear = (x: number) =>
    ball(0.028, 10)
      .scale(0.45, 1, 1)
      .translate(x * HEAD.radii[0], 1.66, 0.005);
  return [
    [SHELL, skinned(ring(pelvis, 0.72), "hips")],
    [JOINT, skinned(ring(waist, 0.76), ...spine)],
    [VEST, skinned(ring(chest, 0.66), ...spine)],
    on("neck", JOINT, limb(-0.03, 0.12, [0.046, 0.04, 0.042], 12)),
    [SHELL, skinned(head, "head")],
    ...SIDES.map(({ x }): Piece => [VEST, skinned(ear(x), "head")]),
  ];
}

function arm({ side }: Side): Piece[] {
  const digit = (bone: string, length: number, radius: number) => {
    const profile: Profile = [
      [0, -radius],
      [radius, -radius * 0.2],
      [radius * 0.92, length - radius * 0.2],
      [0, length + radius * 0.6],
    ];
    return on(bone, SHELL, turned(profile, 6));
  };
  return [
    on(`${side}UpperArm`, JOINT, ball(0.056)),
    on(`${side}UpperArm`, SHELL, limb(0.025, 0.258, [0.049, 0.052, 0.047, 0.039])),
    on(`${side}LowerArm`, JOINT, ball(0.036, 10)),
    on(`${side}LowerArm`, SHELL, limb(0.014, 0.242, [0.039, 0.043, 0.036, 0.029])),
    on(`${side}Hand`, JOINT, ball(0.025, 10)),
    on(`${side}Hand`, SHELL, limb(0.008, 0.104, [0.034, 0.043, 0.045], 12).scale(1, 1, 0.42)),
    ...THUMB.map((part) => digit(`${side}Thumb${part}`, THUMB_LENGTH, 0.0125)),
    ...FINGERS.flatMap(({ finger, length }) => PHALANGES.map((part) => digit(side + finger + part, length, 0.0108))),
  ];
}

function leg({ side, x }: Side): Piece[] {
  /** Lies along +Z, with a flat sole. */
  const shoe = (bone: string, start: number, end: number, radii: number[]): Piece => {
    const geometry = limb(start, end, radii).rotateX(Math.PI / 2);
    const position = geometry.getAttribute("position");
    for (let i = 0; i < position.count; i++) {
      const slope = MathUtils.mapLinear(position.getZ(i), -0.06, 0.2, 1.3, 0.45);
      position.setY(i, Math.max(0, 0.022 + position.getY(i) * slope));
    }
    return [VEST, skinned(geometry.translate(0.095 * x, 0, 0), bone)];
  };
  return [
    on(`${side}UpperLeg`, JOINT, ball(0.068)),
    on(`${side}UpperLeg`, SHELL, limb(0.02, 0.392, [0.074, 0.078, 0.072, 0.062, 0.052])),
    on(`${side}LowerLeg`, JOINT, ball(0.049)),
    on(`${side}LowerLeg`, SHELL, limb(0.018, 0.402, [0.05, 0.058, 0.053, 0.042, 0.035])),
    on(`${side}Foot`, JOINT, ball(0.034, 10)),
    shoe(`${side}Foot`, -0.065, 0.15, [0.04, 0.045, 0.05, 0.051]),
    shoe(`${side}Toes`, 0.1, 0.205, [0.05, 0.05, 0.043]),
  ];
}

export const body = () => [...torso(), ...SIDES.flatMap(arm), ...SIDES.flatMap(leg)];
