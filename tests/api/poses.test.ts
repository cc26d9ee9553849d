import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, useDaemon } from "./support";

const daemon = useDaemon();
const demo = (path: string) => readFileSync(join(ROOT, "examples/demo/project", path));
const GRAPH = "graphs/fighter.graph";
const RIG = "models/mannequin.glb";
const fighter = () => daemon.project({ [GRAPH]: demo(GRAPH), [RIG]: demo(RIG) });

test("the demo's graph has every type of node", () => {
  const types = (node) => [node.type, ...(node.children ?? []).flatMap(types)];
  expect(new Set(types(JSON.parse(demo(GRAPH).toString()).root)).size).toBe(8);
});

test("a wave lifts the right hand over the walk, and leaves the legs alone", async () => {
  const api = await fighter();
  const bones = ["mixamorig:RightHand", "mixamorig:RightArm", "mixamorig:LeftFoot"];
  const last = async (greet: boolean) =>
    (
      await api.post("graphs/fighter/simulate", {
        steps: 8,
        dt: 0.1,
        bones,
        inputs: [{ step: 0, set: { speed: 1.4, greet } }],
      })
    ).json.frames[7];
  const [walking, waving] = [await last(false), await last(true)];
  expect(walking.bones[bones[0]][1]).toBeLessThan(walking.bones[bones[1]][1]);
  expect(waving.bones[bones[0]][1]).toBeGreaterThan(waving.bones[bones[1]][1]);
  expect(waving.bones[bones[2]]).toEqual(walking.bones[bones[2]]);
  expect(waving.active.map(({ path, layer, weight }) => [path, layer, weight])).toEqual([
    ["root/body/move", undefined, 1],
    ["root/air/grounded", "root/air", 1],
    ["root/arm/wave", "root/arm", 1],
    ["root/face", "root/face", 1],
    ["root/torso/upright", "root/torso", 1],
  ]);
});

test("IK puts the hand on its target, and a whole pose follows the rig's order", async () => {
  const api = await fighter();
  const target = [0.25, 1.2, 0.35];
  const inputs = [{ step: 0, set: { mood: 1 } }];
  const plan = {
    steps: 5,
    dt: 0.1,
    inputs,
    pose: true,
    bones: ["mixamorig:LeftHand"],
    ik: [{ chain: "reach", target }],
  };
  const { bones, pose } = (await api.post("graphs/fighter/simulate", plan)).json.frames[4];
  expect(bones["mixamorig:LeftHand"]).toEqual(target.map((value) => expect.closeTo(value, 5)));
  expect(pose.transforms.length / 10).toBe((await api.get(`rigs/${RIG}`)).json.joints.length);
  expect(pose.morphs[0]).toBeGreaterThan(0.5);
});

test("spaces gives the triangles that the runtime blends in", async () => {
  const animations = [
    [4, 0],
    [0, 0],
    [1, 1],
    [0, 0],
    [0, 4],
  ].map(([x, y]) => ({ slot: "a", x, y }));
  const root = { name: "plane", type: "blend2d", inputX: "x", inputY: "x", animations };
  const api = await daemon.project({ "a.graph": { inputs: [{ name: "x" }], root } });
  const [space] = (await api.get("graphs/a/spaces")).json.spaces;
  const sorted = (shapes: number[][]) => shapes.map((corners) => corners.sort().join("")).sort();
  expect([space.path, space.points]).toEqual(["plane", animations]);
  expect(sorted(space.triangles)).toEqual(["012", "024", "124"]);
  expect(sorted(space.hull)).toEqual(["01", "04", "14"]);
});

test("problems follow the rig as it comes and goes, and a rename rewrites the graph", async () => {
  const api = await daemon.project({ [GRAPH]: demo(GRAPH) });
  const codes = async () => [...new Set((await api.get("problems")).json.items.map(({ code }) => code))];
  expect(await codes()).toEqual(["missing-file"]);
  await api.store({ [RIG]: demo("models/sword.glb") });
  expect(await codes()).toEqual(expect.arrayContaining(["missing-clip", "missing-bone"]));
  await api.store({ [RIG]: demo(RIG) });
  expect(await codes()).toEqual([]);
  expect((await api.get(`references/${RIG}`)).json.usedBy).toContainEqual({ path: GRAPH, pointer: "/rig" });
  expect((await api.delete(`files/${RIG}`, { "if-match": "*" })).status).toBe(409);
  await api.post("renames", { path: RIG, to: "cast/dummy.glb" });
  expect((await api.get(`files/${GRAPH}`)).text).toBe(demo(GRAPH).toString().replaceAll(RIG, "cast/dummy.glb"));
  expect(await codes()).toEqual([]);
});
