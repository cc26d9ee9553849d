// A game asks for a posed character's skinning matrices, and they must be those that three.js gives its shaders.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { NodeIO } from "@gltf-transform/core";
import { AnimationMixer, type Matrix4, type Skeleton } from "three";
import { beforeAll, describe, expect, test } from "vitest";
import { corpus, hasCorpus, ROOT, writeFiles } from "./support";
import { compileGame } from "./support/games";
import { packed } from "./support/gltfpack";
import { loadInThree, vrmaInThree } from "./support/three";

interface Printed {
  pose: number[];
  nodes: number[];
  skins: { inverseBinds: number[]; skinning: number[]; nodes: number[] }[];
}

const SECONDS = 0.41;
const TOLERANCE = 0.001;

let skinner: ReturnType<typeof compileGame>;
beforeAll(() => {
  skinner = compileGame(readFileSync(join(ROOT, "tests/api/support/skinner.c"), "utf8"));
});

/** `clip` is the name of one of the model's own, or the path of a VRMA. */
async function playInBacklot(path: string, clip: string): Promise<Printed> {
  const isOwn = !clip.endsWith(".vrma");
  const graph = {
    rig: basename(path),
    slots: ["clip"],
    sets: [{ name: "only", animations: { clip: isOwn ? `${basename(path)}#${clip}` : basename(clip) } }],
    root: { name: "root", type: "simple", animations: [{ slot: "clip" }] },
  };
  const files = (isOwn ? [path] : [path, clip]).map((file) => [basename(file), readFileSync(file)]);
  const folder = writeFiles({ ...Object.fromEntries(files), "one.graph": JSON.stringify(graph) });
  const { status, stdout, stderr } = await skinner({}, folder, String(SECONDS)).finished();
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

const flat = (matrices: Matrix4[]) => matrices.flatMap((matrix) => matrix.elements);

function farthest(ours: number[], theirs: number[]) {
  expect(ours).toHaveLength(theirs.length);
  return Math.max(...ours.map((value, i) => Math.abs(value - theirs[i])));
}

function skinningOf(skeleton: Skeleton) {
  skeleton.update();
  return Array.from(skeleton.boneMatrices ?? []);
}

async function expectAgreement(path: string, clip: string) {
  const ours = await playInBacklot(path, clip);
  const model = await loadInThree(path);
  const skeletons: Skeleton[] = await model.parser.getDependencies("skin");
  const atRest = skeletons.flatMap(skinningOf);
  const vrm = model.userData.vrmCore;
  const played = model.animations.find(({ name }) => name === clip) ?? (await vrmaInThree(clip, model));
  const mixer = new AnimationMixer(model.scene);
  mixer.clipAction(played).play();
  mixer.update(SECONDS);
  vrm?.humanoid.update();
  model.scene.updateMatrixWorld(true);

  expect(farthest(skeletons.flatMap(skinningOf), atRest), "something moves").toBeGreaterThan(50 * TOLERANCE);
  expect(farthest(ours.pose, flat(ours.nodes.map((node) => model.nodes[node].matrixWorld)))).toBeLessThan(TOLERANCE);
  expect(ours.skins).toHaveLength(skeletons.length);
  for (const [i, skeleton] of skeletons.entries()) {
    expect(ours.skins[i].nodes).toEqual(skeleton.bones.map((bone) => model.nodes.indexOf(bone)));
    expect(farthest(ours.skins[i].inverseBinds, flat(skeleton.boneInverses))).toBeLessThan(1e-6);
    expect(farthest(ours.skins[i].skinning, skinningOf(skeleton))).toBeLessThan(TOLERANCE);
  }
  return ours;
}

describe("the demo", () => {
  const demo = (path: string) => join(ROOT, "examples/demo/project", path);

  test("the avatar with a VRMA", async () => {
    await expectAgreement(demo("models/mannequin.vrm"), demo("clips/slash.vrma"));
  });

  test("a copy that gltfpack has compressed, and whose matrices undo its quantisation", async () => {
    await expectAgreement(packed(demo("models/mannequin.glb"), ["-cc"]), "slash");
  });

  test("a second skin that has some of the joints, in another order, and no matrices of its own", async () => {
    const document = await new NodeIO().read(demo("models/mannequin.glb"));
    const second = document.createSkin();
    for (const joint of document.getRoot().listSkins()[0].listJoints().slice(5, 25).reverse()) second.addJoint(joint);
    const folder = writeFiles({ "two.glb": await new NodeIO().writeBinary(document) });
    const { skins } = await expectAgreement(join(folder, "two.glb"), "slash");
    expect(skins.map(({ nodes }) => nodes.length)).toEqual([52, 20]);
  });
});

describe.skipIf(!hasCorpus)("real files", () => {
  const model = (path: string) => corpus(`models/${path}`);

  test("the Knight, which has a joint outside its skin", async () => {
    const { nodes, skins } = await expectAgreement(model("kaykit/Knight.glb"), "Running_A");
    expect(nodes.length).toBeGreaterThan(skins[0].nodes.length);
  });

  test.each(["cool_loops", "cryptovoxels"])("%s, a VRM 0, with a VRMA", async (name) => {
    await expectAgreement(model(`vrm/${name}.vrm`), model("vrma/idle_loop.vrma"));
  });

  test("a file that is compressed with meshopt", async () => {
    const path = model("valid/AIAN_F_1_Casual.glb");
    const { skins } = await playInBacklot(path, model("vrma/idle_loop.vrma"));
    const theirs: Skeleton[] = await (await loadInThree(path)).parser.getDependencies("skin");
    expect(skins).toHaveLength(8);
    for (const [i, { inverseBinds }] of skins.entries())
      expect(farthest(inverseBinds, flat(theirs[i].boneInverses))).toBeLessThan(1e-6);
  });
});
