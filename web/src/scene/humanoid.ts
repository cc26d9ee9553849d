// A humanoid's bones as the bone map shows them, and the map that a side file makes of what was found.
import type { Json, JsonObject } from "../document/json";

export interface Bone {
  name: string;
  label: string;
  group: string;
  isNeeded: boolean;
  /** In the diagram, which faces the viewer: from its middle to the right, and from its top. */
  x: number;
  y: number;
}

type Row = [name: string, x: number, y: number, isNeeded?: boolean];

const TRUNK: Row[] = [
  ["hips", 0, 128, true],
  ["spine", 0, 108],
  ["chest", 0, 90],
  ["upperChest", 0, 72],
  ["neck", 0, 52],
  ["head", 0, 9, true],
  ["jaw", 0, 36],
];
const LIMBS: Row[] = [
  ["Eye", 12, 23],
  ["Shoulder", 17, 61],
  ["UpperArm", 36, 64, true],
  ["LowerArm", 66, 80, true],
  ["Hand", 96, 96, true],
  ["UpperLeg", 17, 141, true],
  ["LowerLeg", 20, 183, true],
  ["Foot", 22, 222, true],
  ["Toes", 36, 235],
];
const FINGERS: Row[] = ["Thumb", "Index", "Middle", "Ring", "Little"].flatMap((finger, across) =>
  (across ? ["Proximal", "Intermediate", "Distal"] : ["Metacarpal", "Proximal", "Distal"]).map(
    (part, along): Row => [finger + part, 58 + 16 * across, (across ? 172 : 156) + 16 * along],
  ),
);

function boneOf(group: string, side: string, [part, x, y, isNeeded = false]: Row): Bone {
  const words = (side + part).replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  const label = words.replace(/^./, (first) => first.toUpperCase());
  return { name: side + part, label, group, isNeeded, x: side === "right" ? -x : x, y };
}

export const BONES: Bone[] = [
  ...TRUNK.map((row) => boneOf("Trunk", "", row)),
  ...LIMBS.map((row) => boneOf("Left side", "left", row)),
  ...LIMBS.map((row) => boneOf("Right side", "right", row)),
  ...FINGERS.map((row) => boneOf("Left fingers", "left", row)),
  ...FINGERS.map((row) => boneOf("Right fingers", "right", row)),
];

export type BoneState = "found" | "given" | "missing" | "unused";

export interface MappedBone extends Bone {
  joint?: string;
  state: BoneState;
}

/** As in the runtime, a joint that is given to one bone is no longer the bone that it was found to be. */
export function mapBones(found: Record<string, string>, given: Readonly<JsonObject>): MappedBone[] {
  const taken = new Set(Object.values(given));
  return BONES.map((bone) => {
    const isGiven = bone.name in given;
    const joint = isGiven ? given[bone.name] : taken.has(found[bone.name] ?? "") ? null : found[bone.name];
    return typeof joint === "string"
      ? { ...bone, joint, state: isGiven ? "given" : "found" }
      : { ...bone, state: bone.isNeeded ? "missing" : "unused" };
  });
}

/** `given` with `joint` for `bone` and for no other. It holds only what differs from `found`. */
export function withJoint(
  found: Record<string, string>,
  given: Readonly<JsonObject>,
  bone: string,
  joint: string | null,
): JsonObject {
  const entries = Object.entries(given).flatMap(([name, old]): [string, Json][] =>
    name !== bone && joint !== null && old === joint ? [[name, null]] : [[name, old]],
  );
  const next: JsonObject = { ...Object.fromEntries(entries), [bone]: joint };
  const isAsFound = (name: string): boolean => next[name] === (found[name] ?? null);
  const isTouched = (name: string): boolean => name === bone || next[name] !== given[name];
  return Object.fromEntries(Object.entries(next).filter(([name]) => !(isTouched(name) && isAsFound(name))));
}
