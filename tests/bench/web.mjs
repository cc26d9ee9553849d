// A crowd on a two-clip blend, up to the matrices that a renderer uploads: the web package against each engine's own.
// It runs what `make sdk` builds. MODEL names another file, with CLIPS as "first,second".
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { printRow } from "./server/report.mjs";

const CROWD = 500;
const STEP = 1 / 60;
const [WARM_UP, ROUNDS, FRAMES] = [30, 7, 10];
const CLIPS = (process.env.CLIPS ?? "walk,run").split(",");
const SHARE = 0.4;
const bytes = new Uint8Array(readFileSync(process.env.MODEL ?? "examples/demo/project/models/mannequin.glb"));
const crowd = Array.from({ length: CROWD }, (_, index) => index);
const phaseOf = (index) => index / CROWD;

const graph = {
  rig: "model.glb",
  inputs: [{ name: "speed", type: "float" }],
  sets: [{ animations: Object.fromEntries(CLIPS.map((clip) => [clip, `model.glb#${clip}`])) }],
  root: { name: "root", type: "blend1d", input: "speed", animations: CLIPS.map((slot, value) => ({ slot, value })) },
};

/** Returns a frame's work. As a game does, it sets each character's input on every frame. */
async function startBacklot(show) {
  const { connect } = await import("../../build/sdk/web/index.js");
  const link = await connect({ files: { "model.glb": bytes, "crowd.graph": JSON.stringify(graph) }, history: 10 });
  const characters = crowd.map((index) => link.createCharacter({ id: `${index}`, graph: "crowd" }));
  for (const [index, character] of characters.entries()) {
    character.update(phaseOf(index));
    await show(character);
  }
  return () => {
    for (const character of characters) character.set("speed", SHARE);
    link.update(STEP);
  };
}

async function inThree(isOurs) {
  const { AnimationMixer, Scene } = await import("three");
  const { GLTFLoader } = await import("three/addons/loaders/GLTFLoader.js");
  // Node can't decode pictures.
  const loader = new GLTFLoader().register(() => ({ name: "no pictures", loadTexture: async () => null }));
  const scene = new Scene();
  let animate;
  if (isOurs) {
    const { Figure } = await import("../../build/sdk/web/three.js");
    animate = await startBacklot(async (character) => scene.add(await Figure.load(character, { loader })));
  } else {
    const { clone } = await import("three/addons/utils/SkeletonUtils.js");
    const gltf = await loader.parseAsync(bytes.buffer, "");
    const mixers = crowd.map((index) => {
      const model = clone(gltf.scene);
      const mixer = new AnimationMixer(model);
      const clips = CLIPS.map((clip) => gltf.animations.find(({ name }) => name === clip));
      for (const [at, clip] of clips.entries())
        mixer
          .clipAction(clip)
          .setEffectiveWeight(at ? SHARE : 1 - SHARE)
          .play();
      // A clone has a skeleton for each mesh. One is enough, and is the fairer baseline.
      const meshes = model.getObjectsByProperty("isSkinnedMesh", true);
      for (const mesh of meshes) mesh.skeleton = meshes[0].skeleton;
      scene.add(model);
      return mixer.update(phaseOf(index));
    });
    animate = () => {
      for (const mixer of mixers) mixer.update(STEP);
    };
  }
  const skeletons = [...new Set(scene.getObjectsByProperty("isSkinnedMesh", true).map(({ skeleton }) => skeleton))];
  return {
    matrices: () => skeletons.at(-1).boneMatrices,
    frame() {
      animate();
      scene.updateMatrixWorld();
      for (const skeleton of skeletons) skeleton.update();
    },
  };
}

async function inBabylon(isOurs) {
  const { LoadAssetContainerAsync, Logger, NullEngine, Scene } = await import("@babylonjs/core");
  const { Figure } = await import("../../build/sdk/web/babylon.js");
  Logger.LogLevels = Logger.ErrorLogLevel;
  const scene = Object.assign(new Scene(new NullEngine()), { useConstantAnimationDeltaTime: true });
  const loader = { skipMaterials: true, animationStartMode: 0 };
  let animate = () => scene.animate();
  if (isOurs) animate = await startBacklot((character) => Figure.load(character, scene, { loader }));
  else {
    const model = await LoadAssetContainerAsync(bytes, scene, {
      pluginExtension: ".glb",
      pluginOptions: { gltf: loader },
    });
    model.animationGroups = CLIPS.map((clip) => model.animationGroups.find(({ name }) => name === clip));
    for (const index of crowd)
      for (const [at, group] of model.instantiateModelsToScene().animationGroups.entries()) {
        group.weight = at ? SHARE : 1 - SHARE;
        group.play(true).goToFrame(phaseOf(index) * group.to);
      }
  }
  const meshes = scene.meshes.filter((mesh) => mesh.getTotalVertices() > 0);
  const skeletons = [...new Set(meshes.flatMap(({ skeleton }) => skeleton ?? []))];
  return {
    matrices: () => skeletons.at(-1).getTransformMatrices(null),
    frame() {
      scene.incrementRenderId();
      animate();
      for (const mesh of meshes) mesh.computeWorldMatrix();
      for (const skeleton of skeletons) skeleton.prepare();
    },
  };
}

/** Prints the microseconds of processor time that a character takes in a frame. */
async function measure(engine, contender) {
  const { frame, matrices } = await (engine === "three" ? inThree : inBabylon)(contender === "ours");
  for (let count = 0; count < WARM_UP; count++) frame();
  const costs = Array.from({ length: ROUNDS }, () => {
    const [before, start] = [matrices().join(), process.cpuUsage()];
    const frames = contender === "ours" ? 10 * FRAMES + 1 : FRAMES;
    for (let count = 0; count < frames; count++) frame();
    const { user, system } = process.cpuUsage(start);
    if (matrices().join() === before) throw new Error("The crowd did not move.");
    return (user + system) / frames / CROWD;
  });
  console.log(costs.sort((a, b) => a - b)[ROUNDS >> 1]);
  process.exit();
}

// Each has a process of its own, so that none runs on code that V8 has tuned for another.
if (process.argv[2]) await measure(...process.argv.slice(2));
const costOf = (...words) => Number(execFileSync(process.execPath, [fileURLToPath(import.meta.url), ...words]));

console.log(`\nThe web package, with ${CROWD} characters on a two-clip blend`);
for (const [engine, name] of [
  ["three", "three.js's AnimationMixer"],
  ["babylon", "Babylon's animation groups"],
]) {
  const [ours, theirs] = [costOf(engine, "ours"), costOf(engine, "theirs")];
  printRow(`Speed against ${name} (${ours.toFixed(1)} µs, ${theirs.toFixed(1)} µs)`, theirs / ours, { least: 8 });
}

printRow("The runtime, gzipped, in kB", gzipSync(readFileSync("build/sdk/web/backlot.wasm")).length / 1000, {
  most: 300,
});
