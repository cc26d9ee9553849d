import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { corpus, Daemon, hasCorpus, ROOT } from "../api/support";
import { hasGodot, makeProject, startGodot, succeed } from "./godot/support";
import { tellStory } from "./story";

describe.skipIf(!hasGodot)("in Godot", () => {
  let folder: string;
  beforeAll(async () => {
    folder = await makeProject({}, join(ROOT, "tests/engines/godot"));
  });

  test("the story passes", () => tellStory((env) => startGodot(["--path", folder, "--script", "story.gd"], env)));

  test.skipIf(!hasCorpus)("the Knight's bones are within 1 mm of simulate", async () => {
    const daemon = await Daemon.start();
    const project = await daemon.project({
      "Knight.glb": readFileSync(corpus("models/kaykit/Knight.glb")),
      "knight.graph": {
        rig: "Knight.glb",
        sets: [{ animations: { run: "Knight.glb#Running_A" } }],
        root: { type: "simple", animations: [{ slot: "run" }] },
      },
    });
    const env = { BACKLOT_URL: daemon.url, BACKLOT_TOKEN: await daemon.token("game"), PROJECT: project.project };
    const said = await succeed(startGodot(["--path", folder, "--script", "joints.gd"], env));
    const places: Record<string, number[]> = JSON.parse(/^bones (.*)/m.exec(said)?.[1] ?? "{}");
    const bones = Object.keys(places);
    expect(bones.length).toBeGreaterThan(20);
    const { frames } = (await project.post("graphs/knight/simulate", { steps: 40, dt: 1 / 64, bones })).json;
    for (const [bone, place] of Object.entries(places))
      expect(Math.hypot(...place.map((value, axis) => value - frames.at(-1).bones[bone][axis])), bone).toBeLessThan(
        0.001,
      );
  });
});
