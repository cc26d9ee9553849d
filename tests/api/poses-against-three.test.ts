// A model goes into a project, a graph plays one clip, and `simulate` must put every joint where three.js does.
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type AnimationClip, AnimationMixer, LoopOnce } from "three";
import { describe, expect, test } from "vitest";
import { corpus, hasCorpus, ROOT, temporaryFolder, useDaemon } from "./support";
import { packed } from "./support/gltfpack";
import { distance, loadInThree, vrmaInThree } from "./support/three";

const daemon = useDaemon();
const MILLIMETRE = 0.001;
const STEPS = 14;

const graphOf = (rig: string, clips: string[]) => ({
  rig,
  slots: ["clip"],
  sets: clips.map((clip, i) => ({ name: `set${i}`, animations: { clip: { clip, from: 0 } } })),
  root: { name: "root", type: "simple", loop: false, animations: [{ slot: "clip" }] },
});

/** Plays the model's own clips, or else the VRMA files among `others`. Returns the worst distance, and the farthest move. */
async function compare(path: string, others: string[] = []) {
  const rig = basename(path);
  const model = await loadInThree(path);
  const vrm = model.userData.vrmCore;
  const clips = new Map<string, AnimationClip>(model.animations.map((clip, i) => [`${rig}#${i}`, clip]));
  for (const other of others.filter((name) => name.endsWith(".vrma")))
    clips.set(basename(other), await vrmaInThree(other, model));
  const api = await daemon.project({
    ...Object.fromEntries([path, ...others].map((file) => [basename(file), readFileSync(file)])),
    "one.graph": graphOf(rig, [...clips.keys()]),
  });
  const { joints } = (await api.get(`rigs/${rig}`)).json;
  const bones = joints.map((joint) => joint.name);

  const mixer = new AnimationMixer(model.scene);
  let [worst, where, travel] = [0, "", 0];
  for (const [i, [name, clip]] of [...clips].entries()) {
    // Between the keys, and in the last step past the end.
    const dt = Math.max(clip.duration, 0.1) / (STEPS - 0.37);
    const { status, json } = await api.post("graphs/one/simulate", { steps: STEPS, dt, set: `set${i}`, bones });
    expect([status, json.frames?.length], json.detail).toEqual([200, STEPS]);
    mixer.stopAllAction().clipAction(clip).setLoop(LoopOnce, 1).play().clampWhenFinished = true;
    for (const frame of json.frames) {
      mixer.update(dt);
      vrm?.humanoid.update();
      for (const joint of joints) {
        const expected = model.positionOf(joint.node);
        const error = distance(frame.bones[joint.name], expected);
        travel = Math.max(travel, distance(joint.position, expected));
        if (!(error <= worst)) [worst, where] = [error, `${joint.name} in ${name} at ${frame.time} s`];
      }
    }
  }
  return { worst, where, travel };
}

async function expectAgreement(path: string, others: string[] = [], tolerance = MILLIMETRE) {
  const { worst, where, travel } = await compare(path, others);
  expect(travel, "something moves").toBeGreaterThan(50 * tolerance);
  expect(worst, where).toBeLessThan(tolerance);
}

describe("the demo", () => {
  const demo = (path: string) => join(ROOT, "examples/demo/project", path);
  const clips = ["walk", "wave", "slash"].map((name) => demo(`clips/${name}.vrma`));
  test("the mannequin's clips", () => expectAgreement(demo("models/mannequin.glb")));
  test.each(["-cc", "-cz", "-c -ar 16 -at 24"])("the same, packed by gltfpack %s", (flags) =>
    expectAgreement(packed(demo("models/mannequin.glb"), flags.split(" "))),
  );
  test("the same, with the packed keys in a file of their own", () => {
    const path = packed(demo("models/mannequin.glb"), ["-cc"], "packed.gltf");
    return expectAgreement(path, [path.replace(/gltf$/, "bin")]);
  });
  test("the avatar with each VRMA", () => expectAgreement(demo("models/mannequin.vrm"), clips));
});

describe.skipIf(!hasCorpus)("real files", () => {
  const model = (path: string) => corpus(`models/${path}`);

  test.each(["kaykit/Knight.glb", "khronos/CesiumMan.glb", "khronos/RiggedFigure.glb"])("%s", (path) =>
    expectAgreement(model(path)),
  );

  test("the Knight, packed by gltfpack", () => expectAgreement(packed(model("kaykit/Knight.glb"), ["-cc"])));

  test("the Fox, whose unit is a centimetre", () => expectAgreement(model("khronos/Fox.glb"), [], 100 * MILLIMETRE));

  test.each([
    ["InterpolationTest.gltf", "InterpolationTest_data.bin"],
    ["interpolation_test.gltf", "interpolation_test.bin"],
  ])("%s", (name, buffer) => {
    // A joint's own rotation and scale don't move it, so each cube gets a child that they do move.
    const json = JSON.parse(readFileSync(model(`khronos/${name}`), "utf8"));
    for (const node of [...json.nodes])
      node.children = [...(node.children ?? []), json.nodes.push({ translation: [0.6, 0.5, 0.4] }) - 1];
    const folder = temporaryFolder();
    writeFileSync(join(folder, name), JSON.stringify(json));
    copyFileSync(model(`khronos/${buffer}`), join(folder, buffer));
    return expectAgreement(join(folder, name), [join(folder, buffer)]);
  });

  // Only the first has every bone.
  test.each(["cool_loops", "cryptovoxels", "debug_robot", "VRMC_materials_mtoon_UV_Animation_Test"])(
    "both VRMA clips on %s",
    (name) => expectAgreement(model(`vrm/${name}.vrm`), [model("vrma/test.vrma"), model("vrma/idle_loop.vrma")]),
  );
});
