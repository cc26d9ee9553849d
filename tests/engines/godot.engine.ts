// The addon in real Godot: what its nodes show, against the server's own answers.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { corpus, hasCorpus, type Program, ROOT, useDaemon } from "../api/support";
import { demo, hasGodot, makeProject, SETTINGS, SWORD, startGodot, succeed } from "./godot/support";
import { OPENED, SIGNALS } from "./signals";
import { tellStory } from "./story";

const MANNEQUIN = "models/mannequin.glb";
const STEPS = { steps: 40, dt: 1 / 60 };

/** Other people's models, each with a clip. */
const FOREIGN = [
  ["kaykit/Knight.glb", "#Running_A"],
  ["khronos/Fox.glb", "#Run"],
  ["khronos/CesiumMan.glb", ""],
];
const foreign = Object.fromEntries(
  hasCorpus ? FOREIGN.map(([path]) => [path, readFileSync(corpus(`models/${path}`))]) : [],
);

const playing = (rig: string, clip: string, more = {}) => ({
  rig,
  sets: [{ animations: { clip } }],
  root: { type: "simple", animations: [{ slot: "clip" }] },
  ...more,
});
const near = (numbers: number[]) => numbers.map((value) => expect.closeTo(value, 3));

/** The names of the joints of a GLB's skins, in the skins' order. */
function jointsOf(glb: Buffer): string[] {
  const { nodes, skins } = JSON.parse(glb.toString("utf8", 20, 20 + glb.readUInt32LE(12)));
  return skins.flatMap((skin: { joints: number[] }) =>
    skin.joints.map((joint) => nodes[joint].name ?? `node_${joint}`),
  );
}

/** The same model with each node's children listed backwards. The rig's joints follow that order, and Godot's bones don't. */
function reordered(glb: Buffer) {
  const end = 20 + glb.readUInt32LE(12);
  const gltf = JSON.parse(glb.toString("utf8", 20, end));
  for (const node of gltf.nodes) node.children?.reverse();
  const copy = Buffer.from(glb).fill(" ", 20, end);
  copy.write(JSON.stringify(gltf), 20);
  return copy;
}
const mannequin = { [MANNEQUIN]: reordered(demo[MANNEQUIN]) };

function expectBones(seen: Record<string, number[]>, wanted: Record<string, number[]>) {
  expect(Object.keys(wanted).length).toBeGreaterThan(15);
  for (const [joint, place] of Object.entries(wanted)) {
    // Godot has names of its own for the nodes that have none.
    if (joint.startsWith("node_")) expect(Object.values(seen), joint).toContainEqual(near(place));
    else expect(seen[joint.replaceAll(":", "_")], joint).toEqual(near(place));
  }
}

describe.skipIf(!hasGodot)("in Godot", () => {
  const daemon = useDaemon();
  let folder: string;
  beforeAll(async () => {
    // The importer reports an error for each mesh that has no UVs to make tangents from.
    const settings = `${SETTINGS}[importer_defaults]\nscene={"meshes/ensure_tangents": false}\n`;
    folder = await makeProject(
      { "project.godot": settings, ...mannequin, ...foreign },
      join(ROOT, "tests/engines/godot"),
    );
  });

  async function startProbe(script: string, { project }: { project: string }, setup = {}, flags: string[] = []) {
    const env = { BACKLOT_URL: daemon.url, BACKLOT_TOKEN: await daemon.token("game"), PROJECT: project };
    return startGodot(["--path", folder, ...flags, "--script", script], { ...env, SETUP: JSON.stringify(setup) });
  }
  const seenBy = async (godot: Program) => JSON.parse(/^saw (.*)/m.exec(await succeed(godot))?.[1] ?? "null");
  const probe = async (...words: Parameters<typeof startProbe>) => seenBy(await startProbe(...words));

  test("the story passes", () =>
    tellStory((env) => startGodot(["--path", folder, "--script", "story.gd", "--", "--backlot-published"], env)));

  test("a character has windows, curves and event data", async () => {
    const seen = await probe("signals.gd", await daemon.project({ "signals.graph": SIGNALS }));
    expect(seen).toMatchObject({ events: [OPENED], is_open: true, grip: 2 });
  });

  test("feet, a pole, a target's rotation and the look-at give the bones of simulate", async () => {
    const project = await daemon.project(demo);
    const arm = { target: [0.3, 1.2, 0.3], pole: [2, 2, 0], rotation: [0.1, 0.7, -0.1, 0.7] };
    const [ground, normal, watched] = [
      [0, 0.05, 0],
      [0.3, 1, 0.2],
      [-2, 2, 2],
    ];
    const seen = await probe("stance.gd", project, { ...arm, ground, normal, watched, steps: 10, dt: 0.1 });
    const bonesAfter = async (steps: number, feet: string[]) => {
      const ik = [
        { chain: "reach", ...arm },
        { chain: "lookAt", target: watched },
        ...feet.map((chain) => ({ chain, target: ground, pole: normal })),
      ];
      const request = { steps, dt: 0.1, ik, bones: jointsOf(demo[MANNEQUIN]) };
      return (await project.post("graphs/fighter/simulate", request)).json.frames.at(-1).bones;
    };
    expectBones(seen.planted, await bonesAfter(10, ["leftFoot", "rightFoot"]));
    expectBones(seen.lifted, await bonesAfter(20, []));
  });

  describe.each([
    ["the addon loaded", false],
    ["the editor imported", true],
  ])("a model that %s", (_how, isImported) => {
    test.skipIf(!hasCorpus).each(FOREIGN)("has the bones of simulate: %s", async (rig, clip) => {
      const project = await daemon.project({ [rig]: foreign[rig], "one.graph": playing(rig, rig + clip) });
      const { bones } = await probe("pose.gd", project, { graph: "one", imported: isImported ? rig : "", ...STEPS });
      const { frames } = (await project.post("graphs/one/simulate", { ...STEPS, bones: jointsOf(foreign[rig]) })).json;
      expectBones(bones, frames.at(-1).bones);
    });

    test("has the renamed and reordered bones, IK, blend shapes and events of simulate", async () => {
      const project = await daemon.project({ ...demo, ...mannequin });
      const [inputs, target] = [{ speed: 2, mood: 0.8, attack: true }, [0.3, 1.4, 0.3]];
      const imported = isImported ? MANNEQUIN : "";
      const seen = await probe("pose.gd", project, { graph: "fighter", imported, inputs, target, ...STEPS });
      const { frames } = (
        await project.post("graphs/fighter/simulate", {
          ...STEPS,
          inputs: [{ step: 0, set: inputs }],
          ik: [{ chain: "reach", target }],
          bones: jointsOf(demo[MANNEQUIN]),
          pose: true,
        })
      ).json;
      expectBones(seen.bones, frames.at(-1).bones);
      const order = seen.joints
        .map((joint: string) => joint.replaceAll(":", "_"))
        .filter((bone: string) => seen.bones[bone]);
      expect(Object.keys(seen.bones)).not.toEqual(order);
      expect(seen.bones.mixamorig_LeftHand).toEqual(near(target));
      expect(seen.shapes).toEqual(near(frames.at(-1).pose.morphs));
      expect(Math.max(...seen.shapes)).toBeGreaterThan(0.5);
      const events: { name: string }[] = frames.flatMap((frame: { events: unknown[] }) => frame.events);
      expect(seen.events).toEqual(events.map(({ name }) => name));
      expect(seen.events).toContain("hit");
    });

    test("holds a weapon where the server places it", async () => {
      const [clip, posture] = [`${MANNEQUIN}#run`, isImported ? "sheathed" : "ready"];
      const project = await daemon.project({ ...demo, "one.graph": playing(MANNEQUIN, clip) });
      const imported = isImported ? MANNEQUIN : "";
      const seen = await probe("pose.gd", project, { graph: "one", imported, posture, steps: 3, dt: 0.1 });
      const placed = (await project.get(`weapons/sword/placed?posture=${posture}&clip=run&time=0.3`)).json;
      expect(seen.weapon).toEqual(near(placed.matrix));
      expect(seen.collider).toEqual(near(placed.colliders[0].centre));
    });
  });

  test("a far character is posed in one update of three", async () => {
    const project = await daemon.project({ ...demo, "one.graph": playing(MANNEQUIN, `${MANNEQUIN}#run`) });
    const { bones, kept, steps } = await probe("pose.gd", project, { graph: "one", every: 3, ...STEPS });
    const asked = { ...STEPS, steps, bones: jointsOf(demo[MANNEQUIN]) };
    expect(kept).toBe(2);
    expectBones(bones, (await project.post("graphs/one/simulate", asked)).json.frames.at(-1).bones);
  });

  test("root motion carries a CharacterBody3D the way that it faces, until a wall stops it", async () => {
    const graph = playing(MANNEQUIN, "clips/walk.vrma", { rootMotion: { bone: "mixamorig:Hips" } });
    const project = await daemon.project({ ...demo, "one.graph": graph });
    const { frames } = (await project.post("graphs/one/simulate", { ...STEPS, pose: true })).json;
    let [x, z, heading] = [0, 0, Math.PI / 2];
    for (const { pose } of frames) {
      const [left, , ahead, turn] = pose.motion;
      x += left * Math.cos(heading) + ahead * Math.sin(heading);
      z += ahead * Math.cos(heading) - left * Math.sin(heading);
      heading += turn;
    }
    expect(x).toBeGreaterThan(0.5);
    const walk = (more = {}) => probe("body.gd", project, { graph: "one", ...STEPS, ...more });
    const [free, stopped] = await Promise.all([walk(), walk({ wall: 1.25 })]);
    expect([...free.place, free.turn]).toEqual(near([x, 0, z, heading - Math.PI / 2]));
    expect(stopped.place[0]).toBeCloseTo(0.25, 2);
  });

  test("an edit is signalled, and shows in the dictionaries and in the hand", async () => {
    const project = await daemon.project(demo);
    const sword = JSON.parse(`${demo[SWORD]}`);
    const godot = await startProbe("edit.gd", project);
    await godot.waitForOutput(/^ready/m);
    const edited = structuredClone(sword);
    edited.postures[0].transform = { offsetY: 0.5 };
    await project.store({ [SWORD]: edited });
    const { before, after } = await seenBy(godot);
    expect([before.sword, after.sword]).toEqual([sword, edited]);
    expect([before.grip, after.grip]).toEqual(near([Math.hypot(0.08, 0.03), 0.5]));
    expect(after.resolved).toEqual((await project.get("weapons/sword/resolved")).json);
  });

  test("its own data follows an edit, which names the file", async () => {
    const dummies = { $schema: "./dummies.schema.json", near: { health: 100 } };
    const project = await daemon.project({ ...demo, "data/dummies.schema.json": {}, "data/dummies.json": dummies });
    const godot = await startProbe("data.gd", project);
    await godot.waitForOutput(/^ready/m);
    await project.patch("data/dummies", { near: { health: 7 } });
    expect(await seenBy(godot)).toMatchObject({
      before: { near: { health: 100 } },
      paths: ["data/dummies.json"],
      after: { near: { health: 7 } },
    });
  });

  test("the editor lists a graph's inputs, and a scene keeps those that are not at their default", async () => {
    const editor = await startProbe("inspector.gd", await daemon.project(demo), {}, ["--editor"]);
    const seen = JSON.parse((await editor.waitForOutput(/^saw (.*)\n/m))[1]);
    // An editor that a script ends reports its own canvases as leaked, so only errors in scripts count.
    expect((await editor.finished()).stderr).not.toMatch(/SCRIPT ERROR|Backlot/);
    const inputs: { name: string; type: string; default?: number }[] = JSON.parse(
      `${demo["graphs/fighter.graph"]}`,
    ).inputs;
    const listed = inputs.map((input) => [
      `inputs/${input.name}`,
      input.type === "float" ? ["float", input.default ?? 0] : ["bool", false],
    ]);
    expect(seen).toEqual({
      is_editor: true,
      listed: Object.fromEntries(listed),
      saved: { graph: "fighter", updates: 0, "inputs/speed": 2 },
      reopened: 2,
    });
  });
});
