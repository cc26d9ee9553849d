// A rig's joints as a tree.
import { asList, asText, type Json } from "../../document/json";

export interface Joint {
  name: string;
  parent: number;
}

/** For what edits the mask or the chain at `at`. */
export interface BonesProps {
  at: string;
  joints: Joint[];
  morphs: string[];
}

export const NO_JOINTS: Joint[] = [];
export const textsOf = (list: Json | undefined): string[] => asList(list).map((name) => asText(name));

export interface JointRow {
  name: string;
  depth: number;
  /** The joint and all of its descendants. */
  branch: string[];
}

/** Each joint followed by its branch. */
export function rowsOf(joints: readonly Joint[], parent = -1, depth = 0): JointRow[] {
  return joints.flatMap((joint, index) => {
    if (joint.parent !== parent) return [];
    const below = rowsOf(joints, index, depth + 1);
    return [{ name: joint.name, depth, branch: [joint.name, ...below.map(({ name }) => name)] }, ...below];
  });
}

/** What a mask gives a joint before its `weights`: 1 if it names the joint, or a branch that holds it. */
export function namedBy(rows: readonly JointRow[], bones: string[], branches: string[]): Set<string> {
  return new Set([...bones, ...rows.flatMap(({ name, branch }) => (branches.includes(name) ? branch : []))]);
}

/** The joints from `first` down to `last`, or none when `last` is not below it. */
export function chainOf(joints: readonly Joint[], first: string, last: string): string[] {
  const chain: string[] = [];
  for (let joint = joints.find(({ name }) => name === last); joint; joint = joints[joint.parent]) {
    chain.unshift(joint.name);
    if (joint.name === first) return chain;
  }
  return [];
}
