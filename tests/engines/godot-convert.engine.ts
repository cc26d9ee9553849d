// An AnimationTree that the addon has converted, against that tree in real Godot.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { corpus, hasCorpus, ROOT, useDaemon, waitFor } from "../api/support";
import { demo, hasGodot, makeProject, SETTINGS, startGodot, succeed } from "./godot/support";

const MANNEQUIN = {
  model: "models/mannequin.glb",
  arm: "mixamorig_RightArm",
  spine: "mixamorig_Spine1",
  clips: {
    idle: "idle",
    ahead: "walk",
    left: "walkLeft",
    right: "walkRight",
    back: "walkBack",
    aim: "aim",
    strike: "slash",
  },
};
const KNIGHT = {
  model: "Knight.glb",
  arm: "upperarm.r",
  spine: "chest",
  clips: {
    idle: "Idle",
    ahead: "Running_A",
    left: "Running_Strafe_Left",
    right: "Running_Strafe_Right",
    back: "Walking_Backwards",
    aim: "1H_Ranged_Aiming",
    strike: "1H_Melee_Attack_Chop",
  },
};

const STRAFE = "parameters/body/move/strafe/blend_position";
/** At each step, what a script does to the tree, and what it does to the graph in its place. */
const STORY: [number, object, object][] = [
  [10, { "parameters/aim/add_amount": 0.5 }, { aim: 0.5 }],
  [20, { "parameters/body/conditions/moving": true, [STRAFE]: [0, 1] }, { moving: true, strafe_y: 1 }],
  [60, { [STRAFE]: [0.3, 0.7] }, { strafe_x: 0.3, strafe_y: 0.7 }],
  [90, { [STRAFE]: [-0.2, 0.4], "parameters/body/move/pace/scale": 0.6 }, { strafe_x: -0.2, strafe_y: 0.4, pace: 0.6 }],
  [120, { "parameters/body/conditions/moving": false, process_priority: 2 }, { moving: false, process_priority: 2 }],
  [150, { travel: "strike", "parameters/aim/add_amount": 0 }, { travel_strike: true, aim: 0 }],
  [240, { "parameters/hold/blend_amount": 1 }, { hold: 1 }],
  [260, { "parameters/wave/request": 1 }, { wave: true }],
];
// No loop ends on the very end of a step, where rounding decides on which side an engine is.
const RUN = { steps: 350, dt: 0.0171 };

describe.skipIf(!hasGodot)("a converted AnimationTree", () => {
  const daemon = useDaemon();

  async function follow(character: typeof MANNEQUIN, bytes: Buffer, root = "make_root", story = STORY) {
    // With these the importer keeps the file's own keys, so that only the trees are compared.
    const options =
      '{"meshes/ensure_tangents": false, "animation/fps": 120, "_subresources": {"nodes": {"PATH:AnimationPlayer": {"optimizer/enabled": false}}}}';
    const folder = await makeProject({
      "project.godot": `${SETTINGS}[importer_defaults]\nscene=${options}\n`,
      "trees.gd": readFileSync(join(ROOT, "tests/engines/godot/trees.gd")),
      [character.model]: bytes,
    });
    const changes = Object.fromEntries(story.map(([step, change]) => [step, change]));
    const SETUP = JSON.stringify({ ...character, ...RUN, root, changes, scene: "res://hero.tscn" });
    await succeed(startGodot(["--path", folder, "--script", "trees.gd"], { SETUP }));
    const convert = () =>
      startGodot(["--path", folder, "--script", "addons/backlot/convert.gd", "--", "hero.tscn", "graphs/hero.graph"]);
    const said = await succeed(convert());
    const read = (path: string) => JSON.parse(readFileSync(join(folder, path), "utf8"));
    const theirs: Record<string, number[]>[] = read("frames.json");

    const project = await daemon.project({ [character.model]: bytes, "graphs/hero.graph": read("graphs/hero.graph") });
    const { frames } = (
      await project.post("graphs/hero/simulate", {
        ...RUN,
        inputs: story.map(([step, , set]) => ({ step, set })),
        bones: Object.keys(theirs[0]).map((bone) => bone.replace("mixamorig_", "mixamorig:")),
      })
    ).json;
    const fades = ({ active }) =>
      ["/body/", "/wave/wave/"].some((machine) => active.filter(({ path }) => path.includes(machine)).length > 1);
    const gaps: number[] = frames.map(({ bones }, step: number) =>
      Math.max(
        ...Object.entries<number[]>(bones).map(([bone, at]) =>
          Math.hypot(...at.map((value, axis) => value - theirs[step][bone.replace(":", "_")][axis])),
        ),
      ),
    );
    return {
      said,
      convert,
      gaps: gaps.filter((_, step) => !frames.slice(Math.max(step - 1, 0), step + 1).some(fades)),
    };
  }

  test("follows Godot's within 1 cm outside fades, and the command names what it left", async () => {
    const { said, convert, gaps } = await follow(MANNEQUIN, demo[MANNEQUIN.model]);
    expect(gaps.length).toBeGreaterThan(280);
    expect(Math.max(...gaps)).toBeLessThan(0.01);
    expect(said).toContain(`Set the float \`strafe_x\` for ${STRAFE}.x`);
    expect(said).toContain("Not carried over: seek: a graph has nothing like this AnimationNodeTimeSeek");
    const again = convert();
    await waitFor("Godot's end", () => again.status !== undefined);
    expect([again.status, again.stderr]).toEqual([1, expect.stringContaining("is there already")]);
  });

  test("does so with a Transition, nested machines, a 1D space, Blend3 and Add3", async () => {
    const { gaps } = await follow(MANNEQUIN, demo[MANNEQUIN.model], "make_other_root", [
      [0, { "parameters/body/transition_request": "plain" }, {}],
      [20, { "parameters/machine/inner/line/blend_position": 0.4 }, { line: 0.4 }],
      [90, { "parameters/lean/add_amount": 0.7 }, { lean: 0.7 }],
      [150, { "parameters/body/transition_request": "sideways" }, { body: 1 }],
      [200, { "parameters/side/blend_amount": -0.3 }, { side: -0.3 }],
    ]);
    expect(Math.max(...gaps)).toBeLessThan(0.01);
  });

  test.skipIf(!hasCorpus)("does so on another's model", async () => {
    const { gaps } = await follow(KNIGHT, readFileSync(corpus("models/kaykit/Knight.glb")));
    expect(Math.max(...gaps)).toBeLessThan(0.01);
  });
});
