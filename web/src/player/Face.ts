// Turns expressions and ARKit shapes into the weights of an avatar's morph targets.
import type { MorphTarget } from "@babylonjs/core/Morph/morphTarget";
import type { Model } from "../scene/gltf";
import type { Rig, Weights } from "./performance";

/** By the names of morph targets. */
export type Morphs = Map<string, number>;

const clamp = (value: number): number => Math.min(Math.max(value, 0), 1) || 0;

/** "eyeBlink_L", "EyeBlinkLeft" and "eyeBlinkLeft" are one shape. */
const shapeKey = (name: string): string => name.toLowerCase().replace(/_l$/, "left").replace(/_r$/, "right");

/** The nearest that VRM expressions come to ARKit weights. The vowels are those that core finds for lip-sync. */
export function expressionsOf(shapes: Weights): Weights {
  const known = new Map(Object.entries(shapes).map(([name, weight]) => [shapeKey(name), clamp(weight)]));
  const one = (name: string): number => known.get(name.toLowerCase()) ?? 0;
  const both = (name: string): number => (one(`${name}Left`) + one(`${name}Right`)) / 2;
  const [ou, oh, ih, ee] = [one("mouthPucker"), one("mouthFunnel"), both("mouthStretch"), both("mouthLowerDown")];
  const aa = one("jawOpen") * (1 - Math.max(ou, oh));
  const sum = Math.max(aa + ih + ou + ee + oh, 1);
  return {
    ...Object.fromEntries(Object.entries({ aa, ih, ou, ee, oh }).map(([name, weight]) => [name, weight / sum])),
    blinkLeft: one("eyeBlinkLeft"),
    blinkRight: one("eyeBlinkRight"),
    happy: both("mouthSmile"),
    angry: both("browDown"),
    sad: both("mouthFrown"),
    surprised: both("browOuterUp"),
  };
}

export class Face {
  private readonly morphs: { name: string; shape: string; rest: number; targets: MorphTarget[] }[];

  constructor(
    model: Model,
    private readonly rig: Rig,
  ) {
    this.morphs = (rig.morphTargets ?? []).map(({ name, node, index }) => {
      const targets = model.morphTargets(node, index);
      // The rig numbers a name that several meshes have, such as the jaw of a head and of its teeth.
      return { name, shape: shapeKey(name.replace(/_\d+$/, "")), rest: targets[0]?.influence ?? 0, targets };
    });
  }

  /** With no expression of that name, it is a morph target's. */
  addExpression(morphs: Morphs, name: string, weight: number, share = 1): void {
    const { isBinary = false, binds = [{ morphTarget: name, weight: 1 }] } =
      this.rig.expressions?.find((each) => each.name === name) ?? {};
    const shown = share * (isBinary ? Number(weight > 0.5) : clamp(weight));
    for (const bind of binds) morphs.set(bind.morphTarget, (morphs.get(bind.morphTarget) ?? 0) + shown * bind.weight);
  }

  addShape(morphs: Morphs, name: string, weight: number): void {
    const shape = shapeKey(name);
    for (const morph of this.morphs)
      if (morph.shape === shape) morphs.set(morph.name, (morphs.get(morph.name) ?? 0) + clamp(weight));
  }

  /** Morph targets that are not named return to their rest weights. */
  show(morphs: Morphs): void {
    for (const { name, rest, targets } of this.morphs)
      for (const target of targets) target.influence = Math.min(morphs.get(name) ?? rest, 1);
  }
}
