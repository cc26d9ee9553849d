// Small graphs from tests/cases whose poses other tools have got wrong, each with its right value.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { MathUtils, Quaternion } from "three";
import { expect, test } from "vitest";
import { type Client, ROOT, useDaemon } from "./support";

const daemon = useDaemon();

function open(name: string) {
  const folder = join(ROOT, "tests/cases", name);
  return daemon.project(
    Object.fromEntries(readdirSync(folder).map((file) => [file, readFileSync(join(folder, file))])),
  );
}

const simulate = async (api: Client, graph: string, request: object) =>
  (await api.post(`graphs/${graph}/simulate`, { steps: 1, dt: 0.1, ...request })).json.frames;

/** The largest turn of any joint, in degrees. */
async function turnAt(api: Client, graph: string, set: object) {
  const [{ pose }] = await simulate(api, graph, { inputs: [{ step: 0, set }], pose: true });
  const turns = Array.from({ length: pose.transforms.length / 10 }, (_, joint) =>
    new Quaternion().fromArray(pose.transforms, 10 * joint + 3).angleTo(new Quaternion()),
  );
  return MathUtils.radToDeg(Math.max(...turns));
}

test("roll-spins-heading", async () => {
  const frames = await simulate(await open("clips/roll-spins-heading"), "one", { steps: 180, dt: 1 / 60, pose: true });
  let [heading, travel] = [0, 0];
  for (const { pose } of frames) {
    heading += MathUtils.radToDeg(pose.motion[3]);
    travel += Math.hypot(pose.motion[0], pose.motion[2]);
    expect(Math.abs(heading)).toBeLessThan(20);
  }
  expect(travel).toBeGreaterThan(1);
});

test("ik-bends-backwards, and a pole and a rotation", async () => {
  const api = await open("clips/ik-bends-backwards");
  const leg = { chain: "leg", target: [-0.1, 0.35, 0] };
  const kneeWith = async (more: object) =>
    (await simulate(api, "one", { ik: [{ ...leg, ...more }], bones: ["leftLowerLeg"] }))[0].bones.leftLowerLeg;
  expect((await kneeWith({}))[2]).toBeCloseTo(-0.311, 2);
  const aside = await kneeWith({ pole: [-5, 0.6, 0] });
  expect([aside[0], aside[2]]).toEqual([expect.closeTo(-0.411, 2), expect.closeTo(0, 2)]);

  const { joints } = (await api.get("rigs/old.vrm")).json;
  const wanted = new Quaternion(0.1, 0.7, -0.1, 0.7);
  const [{ pose }] = await simulate(api, "one", { ik: [{ ...leg, rotation: wanted.toArray() }], pose: true });
  const foot = new Quaternion();
  for (let joint = joints.findIndex(({ name }) => name === "leftFoot"); joint >= 0; joint = joints[joint].parent ?? -1)
    foot.premultiply(new Quaternion().fromArray(pose.transforms, 10 * joint + 3));
  expect(foot.angleTo(wanted)).toBeLessThan(0.002);

  for (const rotation of [[0, 0, 0, 0], [0, 0, 1], [0, 0, 0, 1, 0], "up"]) {
    const { status, json } = await api.post("graphs/one/simulate", { steps: 1, dt: 1, ik: [{ ...leg, rotation }] });
    expect([status, json.detail]).toEqual([422, expect.stringContaining("must be a quaternion")]);
  }
});

test("three-way-blend-flips", async () => {
  const api = await open("clips/three-way-blend-flips");
  expect(await turnAt(api, "aim", { x: 0.2, y: 0.6 })).toBeLessThan(0.5);
  let before = await turnAt(api, "aim", { x: 0, y: 0.2 });
  for (let x = 0.04; x <= 0.8; x += 0.04) {
    const turn = await turnAt(api, "aim", { x, y: 0.2 });
    expect(Math.abs(turn - before), `x = ${x}`).toBeLessThan(15);
    before = turn;
  }
});

test("additive-pose", async () => {
  const api = await open("graphs/additive-pose");
  expect((await api.get("problems")).json.items).toMatchObject([
    { severity: "warning", code: "empty-additive", message: expect.stringContaining("reference") },
  ]);
  const value = { clip: "bone.gltf#pose", reference: "rest" };
  const { json } = await api.patch("graphs/one", [{ op: "replace", path: "/sets/0/animations/lean", value }]);
  expect(json.diagnostics).toEqual([]);
  expect(await turnAt(api, "one", { w: 1 })).toBeCloseTo(30, 1);
  expect(await turnAt(api, "one", { w: 0.5 })).toBeCloseTo(15, 1);
});
