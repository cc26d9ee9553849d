// A rig's joints as a tree.
export interface Joint {
  name: string;
  parent: number;
}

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

/** The joints from `first` down to `last`, or none when `last` is not below it. */
export function chainOf(joints: readonly Joint[], first: string, last: string): string[] {
  const chain: string[] = [];
  for (let joint = joints.find(({ name }) => name === last); joint; joint = joints[joint.parent]) {
    chain.unshift(joint.name);
    if (joint.name === first) return chain;
  }
  return [];
}
