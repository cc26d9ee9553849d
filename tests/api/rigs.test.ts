import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Box3 } from "three";
import { beforeAll, describe, expect, test } from "vitest";
import { type Client, corpus, hasCorpus, ROOT, useDaemon } from "./support";
import { distance, loadInThree } from "./support/three";

const daemon = useDaemon();
const DEMO = join(ROOT, "examples/demo/project");
const gltf = (...nodes: object[]) => JSON.stringify({ asset: { version: "2.0" }, nodes });
const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => /\.(gl.*|vrma?|bin)$/.test(path));

test("joints get names that differ, and the answer follows the file's history", async () => {
  const api = await daemon.project({
    "my models/a.gltf": gltf(
      { name: "Head", translation: [0, 0.1, 0] },
      { children: [0, 2, 3], translation: [1, 0, 0] },
      { name: "Head" },
      { name: "Head_1" },
    ),
  });
  const first = {
    format: "gltf",
    joints: [
      { name: "node_1", parent: -1, node: 1, position: [1, 0, 0] },
      { name: "Head", parent: 0, node: 0, position: [1, 0.1, 0] },
      { name: "Head_2", parent: 0, node: 2, position: [1, 0, 0] },
      { name: "Head_1", parent: 0, node: 3, position: [1, 0, 0] },
    ],
    clips: [],
    bounds: { min: [1, 0, 0], max: [1, 0.1, 0] },
    humanoidFound: { head: "Head" },
  };
  expect((await api.get("rigs/my%20models/a.gltf")).json).toEqual(first);
  await api.store({ "my models/a.gltf": gltf({ name: "Only" }) });
  expect((await api.get("rigs/my%20models/a.gltf")).json.joints).toMatchObject([{ name: "Only" }]);
  expect((await api.get("rigs/my%20models/a.gltf?at=1")).json).toEqual(first);
});

test("what is no model is refused with the cause", async () => {
  const api = await daemon.project({
    "hero.glb": "Kaydara FBX Binary  \0\x1a\0",
    "cut.glb": readFileSync(join(DEMO, "models/sword.glb")).subarray(0, 5000),
    "crowd.gltf": gltf(...Array(1025).fill({})),
  });
  for (const [path, cause] of [
    ["hero.glb", /"hero.glb".*an FBX file.*ends in .fbx/],
    ["cut.glb", /cut short: it has 5000 of its/],
    ["crowd.gltf", /1025 joints.*1024 \(max-joints\)/],
  ] as const) {
    const { status, json } = await api.get(`rigs/${path}`);
    expect([status, json.code, json.detail]).toEqual([422, "bad-model", expect.stringMatching(cause)]);
  }
  expect((await api.get("rigs/none.glb")).status).toBe(404);
  expect((await api.as(undefined).get("rigs/cut.glb")).status).toBe(401);
});

function agreesWithThree(folder: string) {
  let api: Client;
  beforeAll(async () => {
    api = await daemon.project(Object.fromEntries(filesIn(folder).map((p) => [p, readFileSync(join(folder, p))])));
  });

  test.each(filesIn(folder).filter((path) => !path.endsWith(".bin")))("%s", async (path) => {
    const { status, json: rig } = await api.get(`rigs/${path}`);
    expect(status, rig.detail).toBe(200);
    const { nodes, positionOf, animations, scene, userData, parser } = await loadInThree(join(folder, path));
    const nodeOf = (name: string) => nodes[rig.joints.find((joint) => joint.name === name).node];

    const skinned = parser.json.skins?.flatMap((skin) => skin.joints) ?? [...nodes.keys()];
    expect(rig.joints.map((joint) => joint.node)).toEqual(expect.arrayContaining(skinned));
    for (const { name, parent, node, position } of rig.joints) {
      expect(distance(position, positionOf(node)), name).toBeLessThan(1e-4);
      expect(nodes.indexOf(nodes[node].parent), name).toBe(rig.joints[parent]?.node ?? -1);
    }
    expect(rig.clips).toMatchObject(
      animations.map(({ name, duration }) => ({ name, length: expect.closeTo(duration, 5) })),
    );

    // The skin of the compressed one can't be read, so its box is around its joints.
    const box = new Box3().setFromObject(scene, true);
    const slack = box.min.distanceTo(box.max) * (parser.json.extensionsRequired ? 0.2 : 0.05);
    if (!box.isEmpty())
      expect(distance(rig.bounds.min, box.min) + distance(rig.bounds.max, box.max)).toBeLessThan(slack);

    const vrm = userData.vrmCore;
    if (!vrm) return;
    expect(rig.format).toBe(`vrm${vrm.meta.metaVersion}`);
    expect(Object.keys(rig.humanoid).sort()).toEqual(Object.keys(vrm.humanoid.humanBones).sort());
    for (const [bone, name] of Object.entries<string>(rig.humanoid))
      expect(nodeOf(name) === vrm.humanoid.getRawBoneNode(bone), bone).toBe(true);
    const indexOf = (name: string) => rig.morphTargets.find((target) => target.name === name).index;
    const ours = (rig.expressions ?? []).map(({ name, binds }) => [
      name,
      binds.map((bind) => [indexOf(bind.morphTarget), bind.weight]),
    ]);
    const theirs = (vrm.expressionManager?.expressions ?? []).map(({ expressionName, binds }) => [
      expressionName,
      binds.filter((bind) => bind.primitives).map((bind) => [bind.index, bind.weight]),
    ]);
    expect(Object.fromEntries(ours)).toEqual(Object.fromEntries(theirs));
  });
}

describe("the demo's models read as they do in three.js", () => agreesWithThree(DEMO));

describe.skipIf(!hasCorpus)("real models read as they do in three.js", () => {
  if (hasCorpus) agreesWithThree(corpus("models"));
  else test("the corpus");
});

test("Mixamo's names give a plain file the map that the VRM states", async () => {
  const paths = ["models/mannequin.glb", "models/mannequin.vrm"];
  const api = await daemon.project(Object.fromEntries(paths.map((path) => [path, readFileSync(join(DEMO, path))])));
  const [plain, vrm] = await Promise.all(paths.map(async (path) => (await api.get(`rigs/${path}`)).json));
  expect(plain.humanoid).toMatchObject({ hips: "mixamorig:Hips", leftLittleDistal: "mixamorig:LeftHandPinky3" });
  expect(plain.humanoid).toEqual(vrm.humanoid);
});
