// A clip on another rig, as a user meets it: the cases in tests/cases/clips, side files, warnings and promotion.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { type Client, ROOT, run, useDaemon, writeFiles } from "./support";

const daemon = useDaemon();

function filesOf(name: string): Record<string, Buffer> {
  const folder = join(ROOT, "tests/cases/clips", name);
  return Object.fromEntries(readdirSync(folder).map((file) => [file, readFileSync(join(folder, file))]));
}

async function bonesAt(api: Client, graph: string, seconds: number, ...bones: string[]): Promise<number[][]> {
  const { json } = await api.post(`graphs/${graph}/simulate`, { steps: 1, dt: seconds, bones });
  return bones.map((bone) => json.frames[0].bones[bone]);
}

const withinCentimetre = (point: number[]) => point.map((value) => expect.closeTo(value, 1.7));
const problemsOf = async (api: Client) =>
  (await api.get("problems")).json.items.map(({ path, severity, code }) => `${path} ${severity} ${code}`);

describe("cases", () => {
  test.each([
    ["clip-with-other-rest", "mixamorig:Head", [0, 1.6, 0]],
    ["mixamo-prefix", "mixamorig:LeftHand", [0.2, 2, 0]],
    ["mixamo-clip-on-vrm", "leftHand", [0.1, 0.75, 0]],
    ["a-pose-rig", "mixamorig:LeftHand", [0.2, 2, 0]],
  ])("%s", async (name, bone, expected) => {
    const api = await daemon.project(filesOf(name));
    expect(await bonesAt(api, "one", 0.5, bone)).toEqual([withinCentimetre(expected)]);
    expect(await problemsOf(api)).toEqual([]);
  });

  test("optional-bone-missing", async () => {
    const api = await daemon.project(filesOf("optional-bone-missing"));
    const [arm, hand] = await bonesAt(api, "one", 0.5, "leftUpperArm", "leftHand");
    expect(hand.map((value, i) => value - arm[i])).toEqual(withinCentimetre([0.46, 0, -0.386]));
  });

  test("facing", async () => {
    const api = await daemon.project(filesOf("facing"));
    const bones = ["mixamorig:LeftHand", "mixamorig:Hips"];
    const control = await bonesAt(api, "vrma-control", 0.5, ...bones);
    expect([control[0][1], control[1][2] > 0.5]).toEqual([...withinCentimetre([0.93]), true]);
    expect(await bonesAt(api, "vrma-minus-z", 0.5, ...bones)).toEqual(
      control.map(([x, y, z]) => withinCentimetre([-x, y, -z])),
    );
    expect(await problemsOf(api)).toEqual(["vrma-no-map.graph warning unbound-clip"]);
    expect(await bonesAt(api, "vrma-no-map", 0.5, "hips")).toEqual([withinCentimetre([0, 0.4, 0])]);
  });

  test("first-key-after-zero", async () => {
    const api = await daemon.project(filesOf("first-key-after-zero"));
    const { frames } = (await api.post("graphs/one/simulate", { steps: 600, dt: 1 / 60, pose: true })).json;
    const strides: number[] = frames.map(({ pose }) => Math.hypot(pose.motion[0], pose.motion[2]));
    expect([strides.reduce((sum, stride) => sum + stride)]).toEqual(withinCentimetre([14]));
    expect(Math.min(...strides)).toBeGreaterThan(0.02);
  });

  test("roll-spins-heading", async () => {
    const api = await daemon.project(filesOf("roll-spins-heading"));
    const { frames } = (await api.post("graphs/one/simulate", { steps: 120, dt: 1 / 60, pose: true })).json;
    let [heading, farthest, travel] = [0, 0, 0];
    for (const { pose } of frames) {
      heading += pose.motion[3];
      farthest = Math.max(farthest, Math.abs(heading));
      travel += Math.hypot(pose.motion[0], pose.motion[2]);
    }
    expect(travel).toBeGreaterThan(0.5);
    expect((farthest * 180) / Math.PI).toBeLessThan(20);
  });

  test("ik-bends-backwards", async () => {
    const api = await daemon.project(filesOf("ik-bends-backwards"));
    const request = { steps: 1, dt: 0.1, bones: ["leftLowerLeg"], ik: [{ chain: "leg", target: [-0.1, 0.35, 0] }] };
    const { frames } = (await api.post("graphs/one/simulate", request)).json;
    expect([frames[0].bones.leftLowerLeg[2]]).toEqual(withinCentimetre([-0.311]));
  });

  test("three-way-blend-flips", async () => {
    const api = await daemon.project(filesOf("three-way-blend-flips"));
    const { joints } = (await api.get("rigs/bone.gltf")).json;
    const tip = joints.at(-1);
    const tipAt = async (x: number, y: number) =>
      (
        await api.post("graphs/aim/simulate", {
          steps: 1,
          dt: 0.1,
          bones: [tip.name],
          inputs: [{ step: 0, set: { x, y } }],
        })
      ).json.frames[0].bones[tip.name];
    expect(await tipAt(0, 0)).not.toEqual(withinCentimetre(tip.position));
    expect(await tipAt(0.2, 0.6)).toEqual(withinCentimetre(tip.position));
  });
});

describe("a model's side file", () => {
  const { "raise1.gltf": clip, "rig.gltf": named, "one.graph": graph } = filesOf("mixamo-prefix");
  // One arm with a cape, and no names that say anything: nothing tells that this is a humanoid.
  const rig = JSON.parse(named.toString());
  const joints = Object.fromEntries(rig.nodes.map((node, i) => [node.name.replace("mixamorig:", ""), `n${i}`]));
  for (const [i, node] of rig.nodes.entries()) node.name = `n${i}`;
  rig.nodes[Number(joints.RightHand.slice(1))].children = [rig.nodes.push({ translation: [0, -1, 0] }) - 1];
  const parts = {
    UpperArm: "Arm",
    LowerArm: "ForeArm",
    Hand: "Hand",
    UpperLeg: "UpLeg",
    LowerLeg: "Leg",
    Foot: "Foot",
  };
  const humanoid: Record<string, string | null> = { hips: joints.Hips, head: joints.Head };
  for (const [bone, part] of Object.entries(parts))
    for (const side of ["Left", "Right"]) humanoid[side.toLowerCase() + bone] = joints[side + part];
  const play = { actors: [{ id: "a", vrm: "rig.gltf" }], timeline: [{ start: 0, actor: "a", clip: "raise1.gltf" }] };
  const files = { "raise1.gltf": clip, "rig.gltf": JSON.stringify(rig), "one.graph": graph, "plays/p.json": play };
  const promote = async (api: Client, name: string) => {
    await api.post("releases", { name });
    return (await api.put("channels/live", { release: name })).json;
  };

  test("gives the map whose lack blocks promotion, and goes where its model goes", async () => {
    const api = await daemon.project(files);
    expect(await problemsOf(api)).toEqual(["one.graph warning unbound-clip", "plays/p.json warning unbound-clip"]);
    expect((await promote(api, "v1")).status).toBe(409);

    await api.store({ "rig.backlot.json": { schemaVersion: "1.0", humanoid } });
    expect(await problemsOf(api)).toEqual([]);
    expect(await bonesAt(api, "one", 0.5, joints.LeftHand)).toEqual([withinCentimetre([0.2, 2, 0])]);
    expect((await api.get("rigs/rig.gltf")).json.humanoid).toEqual(humanoid);
    expect(await promote(api, "v2")).toMatchObject({ release: "v2" });

    await api.post("releases", { name: "v1.1", base: "v1", paths: ["rig.gltf"] });
    expect((await api.get("rigs/rig.gltf?at=v1.1")).json.humanoid).toEqual(humanoid);
    await api.post("renames", { path: "rig.gltf", to: "hero.gltf" });
    expect((await api.get("rigs/hero.gltf")).json.humanoid).toEqual(humanoid);
  });

  test("corrects a map that was found", async () => {
    const correction = { humanoid: { chest: "mixamorig:Spine2", neck: null } };
    const api = await daemon.project({ "rig.gltf": named, "rig.backlot.json": correction });
    const { humanoid: map, humanoidFound } = (await api.get("rigs/rig.gltf")).json;
    expect([map.spine, map.chest, map.upperChest, map.neck]).toEqual([
      "mixamorig:Spine",
      "mixamorig:Spine2",
      undefined,
      undefined,
    ]);
    expect(humanoidFound).toMatchObject({ chest: "mixamorig:Spine1", neck: "mixamorig:Neck" });
  });

  test.each([
    [{ haed: "n1" }, 'Did you mean "head"?'],
    [{ head: "skull" }, 'no joint called "skull"'],
    [{ head: 4 }, "must be the name of a joint"],
    [{ leftHand: null }, 'needs the bone "leftHand"'],
    [{ neck: joints.Head }, "can't be both"],
    [{ leftHand: joints.LeftForeArm, leftLowerArm: joints.LeftHand }, "must be below"],
  ])("with %j is not used, and says why", async (change, message) => {
    const api = await daemon.project({ ...files, "rig.backlot.json": { humanoid: { ...humanoid, ...change } } });
    expect(await problemsOf(api)).toEqual([
      "one.graph warning unbound-clip",
      "plays/p.json warning unbound-clip",
      "rig.backlot.json warning bad-bone-map",
    ]);
    expect((await api.get("rigs/rig.gltf")).json.humanoidProblem).toContain(message);
  });

  test("counts for the command line", async () => {
    const folder = writeFiles({ ...files, "plays/p.json": JSON.stringify(play) });
    const check = async () => (await run("backlot", ["check", "--strict", folder])).status;
    expect(await check()).toBe(1);
    writeFiles({ "rig.backlot.json": JSON.stringify({ humanoid }) }, folder);
    expect(await check()).toBe(0);
  });
});
