// Bought clips on other people's characters: limbs must point as at the source, and planted feet must stay down.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Vector3 } from "three";
import { beforeAll, describe, expect, test } from "vitest";
import { type Client, corpus, hasCorpus, ROOT, useDaemon } from "./support";

const daemon = useDaemon();
const STEPS = Number(process.env.BACKLOT_RETARGET_STEPS ?? 8);
const LIBRARY = "AnimationLibrary_Godot_Standard.gltf";
const AVATARS = [
  "kaykit/Knight.glb",
  "valid/AIAN_F_1_Casual.glb",
  "vrm/cool_loops.vrm",
  "vrm/cryptovoxels.vrm",
  "vrm/debug_robot.vrm",
  "vrm/VRMC_materials_mtoon_UV_Animation_Test.vrm",
  "khronos/CesiumMan.glb",
  "khronos/RiggedFigure.glb",
];
const SIDES = ["left", "right"];
const LIMBS = SIDES.flatMap((side) =>
  [
    ["UpperArm", "LowerArm"],
    ["LowerArm", "Hand"],
    ["UpperLeg", "LowerLeg"],
    ["LowerLeg", "Foot"],
  ].map((ends) => ends.map((end) => side + end)),
);
const BONES = [...new Set(LIMBS.flat()), "hips", "leftToes", "rightToes"];

type Body = Record<string, Vector3>;
let api: Client;

/** The bones at rest and through each clip of `source`, turned so that the rig faces +Z. */
async function play(source: string, rig: string) {
  const { clips } = (await api.get(`rigs/${source}`)).json;
  const { joints, humanoid } = (await api.get(`rigs/${rig}`)).json;
  for (const side of SIDES) humanoid[`${side}Toes`] ??= humanoid[`${side}Foot`];
  const raw = (name: string) => new Vector3().fromArray(joints.find((joint) => joint.name === name).position);
  const left = raw(humanoid.leftUpperLeg).sub(raw(humanoid.rightUpperLeg));
  const turn = Math.round(Math.atan2(left.z, left.x) / (Math.PI / 2)) * (Math.PI / 2);
  const bodyOf = (place: (joint: string) => Vector3): Body =>
    Object.fromEntries(BONES.map((bone) => [bone, place(humanoid[bone]).applyAxisAngle(new Vector3(0, 1, 0), turn)]));

  const name = `${basename(source)}-on-${rig}`.replaceAll(".", "-");
  const { json } = await api.put(`graphs/${name}`, {
    rig,
    sets: clips.map((clip, i) => ({ name: `set${i}`, animations: { clip: `${source}#${clip.name}` } })),
    root: { type: "simple", loop: false, animations: [{ slot: "clip" }] },
  });
  expect(json.diagnostics.filter(({ severity }) => severity !== "info")).toEqual([]);
  const frames: { clip: string; body: Body }[] = [];
  for (const [i, clip] of clips.entries()) {
    const bones = BONES.map((bone) => humanoid[bone]);
    const request = { steps: STEPS, dt: Math.max(clip.length, 0.1) / (STEPS + 0.37), set: `set${i}`, bones };
    for (const frame of (await api.post(`graphs/${name}/simulate`, request)).json.frames)
      frames.push({ clip: clip.name, body: bodyOf((joint) => new Vector3().fromArray(frame.bones[joint])) });
  }
  return { rest: bodyOf(raw), frames, clipCount: clips.length };
}

/** How far the heel and the toes are above where they rest, as shares of the hips' height. */
const heightsOf = (body: Body, rest: Body, side: string) =>
  ["Foot", "Toes"].map((part) => (body[side + part].y - rest[side + part].y) / rest.hips.y);

const natives = new Map<string, Awaited<ReturnType<typeof play>>>();

async function expectFaithful(source: string, rig: string, clipCount: number) {
  const own = natives.get(source) ?? (await play(source, source));
  natives.set(source, own);
  const other = await play(source, rig);
  const worst = { degrees: 0, limb: "", share: 0, foot: "", planted: 0 };
  for (const [i, { clip, body }] of other.frames.entries()) {
    const theirs = own.frames[i].body;
    for (const [from, to] of LIMBS) {
      const degrees = (body[to].clone().sub(body[from]).angleTo(theirs[to].clone().sub(theirs[from])) * 180) / Math.PI;
      if (!(degrees <= worst.degrees)) Object.assign(worst, { degrees, limb: `${from} in ${clip}` });
    }
    for (const side of SIDES) {
      // With no toes, only a foot that stands flat says where the ankle should be.
      const heights = heightsOf(theirs, own.rest, side);
      const hasToes = !other.rest.leftToes.equals(other.rest.leftFoot);
      if (Math.abs(hasToes ? Math.min(...heights) : heights[0]) >= 0.01) continue;
      const share = Math.abs(Math.min(...heightsOf(body, other.rest, side)));
      worst.planted++;
      if (!(share <= worst.share)) Object.assign(worst, { share, foot: `the ${side} foot in ${clip}` });
    }
  }
  if (process.env.BACKLOT_RETARGET_STEPS) console.log(source, "on", rig, JSON.stringify(worst));
  expect(other.clipCount).toBe(clipCount);
  expect(worst.planted).toBeGreaterThan(other.frames.length / 2);
  expect(worst.degrees, worst.limb).toBeLessThan(5);
  expect(worst.share, worst.foot).toBeLessThan(0.02);
}

describe.skipIf(!hasCorpus)("real files", () => {
  beforeAll(async () => {
    const paths = [
      ...[LIBRARY, LIBRARY.replace(".gltf", ".bin")].map((name) => corpus(`../packs/quaternius/${name}`)),
      ...AVATARS.map((path) => corpus(`models/${path}`)),
      join(ROOT, "examples/demo/project/models/mannequin.glb"),
    ];
    api = await daemon.project(Object.fromEntries(paths.map((path) => [basename(path), readFileSync(path)])));
  });

  test.each(["mannequin.glb", ...AVATARS.map((path) => basename(path))])("Quaternius's clips on %s", (rig) =>
    expectFaithful(LIBRARY, rig, 46),
  );

  test("the Knight's clips on Quaternius's rig", () => expectFaithful("Knight.glb", LIBRARY, 76));
});
