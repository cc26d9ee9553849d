// The runtime's pose for a play's actor, against three.js's mixer and three-vrm's retargeting.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type AnimationClip, AnimationMixer, type Mesh } from "three";
import { expect, onTestFinished, test } from "vitest";
import { TimelineEngine } from "../../web/src/player/TimelineEngine";
import { PageLibrary } from "../../web/src/runtime/PageLibrary";
import { Poser } from "../../web/src/runtime/Poser";
import { startRuntime } from "../../web/src/runtime/runtime";
import { corpus, hasCorpus, ROOT, useDaemon } from "./support";
import { loadInThree, vrmaInThree } from "./support/three";

await startRuntime();

const daemon = useDaemon();
const demo = (path: string) => join(ROOT, "examples/demo/project", path);

async function stage(paths: string[], timeline: object[]) {
  const files = paths.map((path) => [basename(path), readFileSync(path)] as const);
  const vrm = basename(paths[0]);
  const api = await daemon.project({
    ...Object.fromEntries(files),
    "p.json": { actors: [{ id: "a", vrm }], timeline },
  });
  const engine = new TimelineEngine((await api.get("plays/p/cues")).json);
  const library = new PageLibrary();
  library.change(new Map(files.map(([path, bytes]) => [path, { size: bytes.length, version: bytes, bytes }])));
  const poser = library.use((handle) => new Poser(engine.handle, handle, 0));
  onTestFinished(() => [poser, library].forEach((each) => void each.dispose()));
  return { engine, poser, rig: (await api.get(`rigs/${vrm}`)).json };
}

/** Plays the second clip over the first, and compares each joint before, during and after the fade. */
async function expectFade(avatar: string, names: [string, string]) {
  const isOwn = !names[0].endsWith(".vrma");
  const clips = names.map((name) => (isOwn ? `${basename(avatar)}#${name}` : basename(name)));
  const timeline = clips.map((clip, index) => ({ actor: "a", start: index * 0.4, clip }));
  const { engine, poser, rig } = await stage([avatar, ...(isOwn ? [] : names)], timeline);
  const [theirs, ours] = await Promise.all([loadInThree(avatar), loadInThree(avatar)]);
  const vrm = theirs.userData.vrmCore;
  const clipOf = async (name: string): Promise<AnimationClip> =>
    isOwn ? theirs.animations.find((each) => each.name === name) : await vrmaInThree(name, theirs);
  const mixer = new AnimationMixer(theirs.scene);
  const actions = (await Promise.all(names.map(clipOf))).map((clip) => mixer.clipAction(clip).play());

  let [worst, travel, blends] = [0, 0, 0];
  for (const time of [0.11, 0.35, 0.46, 0.55, 0.64, 0.77]) {
    const shown = engine.actorAt("a", time).clips;
    blends += Number(shown.length > 1);
    actions.forEach((action, index) => {
      const { weight = 0, time: inClip = 0 } = shown.find(({ span }) => span.clip === clips[index]) ?? {};
      Object.assign(action, { weight, time: inClip });
    });
    mixer.update(0);
    vrm?.humanoid.update();
    const { transforms } = poser.at(time);
    rig.joints.forEach(({ node }, index) => {
      ours.nodes[node].position.fromArray(transforms, index * 10);
      ours.nodes[node].quaternion.fromArray(transforms, index * 10 + 3);
      ours.nodes[node].scale.fromArray(transforms, index * 10 + 7);
    });
    for (const { node, position } of rig.joints) {
      const expected = theirs.positionOf(node);
      worst = Math.max(worst, expected.distanceTo(ours.positionOf(node)));
      travel = Math.max(travel, expected.distanceTo(expected.clone().fromArray(position)));
    }
  }
  expect(blends).toBe(3);
  expect(travel).toBeGreaterThan(0.1);
  expect(worst).toBeLessThan(0.001);
}

test("the demo's mannequin fades between two retargeted clips", () =>
  expectFade(demo("models/mannequin.vrm"), [demo("clips/idle.vrma"), demo("clips/walkInPlace.vrma")]));

test.skipIf(!hasCorpus)("the Knight fades between two of its own clips", () =>
  expectFade(corpus("models/kaykit/Knight.glb"), ["Running_A", "1H_Melee_Attack_Chop"]),
);

test.skipIf(!hasCorpus).each(["cool_loops", "VRMC_materials_mtoon_UV_Animation_Test"])(
  "the avatar %s fades between two VRMA files",
  (name) =>
    expectFade(corpus(`models/vrm/${name}.vrm`), [
      corpus("models/vrma/idle_loop.vrma"),
      demo("clips/walkInPlace.vrma"),
    ]),
);

test("expressions give the morph weights that three-vrm does", async () => {
  const avatar = demo("models/mannequin.vrm");
  const weights = { happy: 0.6, blink: 0.9, aa: 0.25 };
  const timeline = Object.entries(weights).map(([expression, weight]) => ({
    actor: "a",
    action: "expression",
    expression,
    weight,
  }));
  const { poser, rig } = await stage([avatar], timeline);
  const { userData, nodes } = await loadInThree(avatar);
  for (const [name, weight] of Object.entries(weights)) userData.vrmCore.expressionManager.setValue(name, weight);
  userData.vrmCore.expressionManager.update();
  const expected = rig.morphTargets.map(
    ({ node, index }) => (nodes[node].getObjectByProperty("isMesh", true) as Mesh).morphTargetInfluences[index],
  );
  expect(expected.filter(Boolean).length).toBeGreaterThanOrEqual(3);
  expect(Array.from(poser.at(1).morphs)).toEqual(expected.map((weight) => expect.closeTo(weight, 5)));
});
