// examples/godot as a player runs it, with no window. A script beside the scene presses the keys.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Daemon, ROOT } from "../api/support";
import { hasGodot, makeProject, startGodot, succeed } from "./godot/support";

const SWORD = "resources/weapons/sword.smweapon";
const read = (path: string) => readFileSync(join(ROOT, path), "utf8");

test.skipIf(!hasGodot)("the example attaches, walks, hits a crate and takes an edit", async () => {
  const [daemon, folder] = await Promise.all([
    Daemon.start({ flags: ["--demo"] }),
    makeProject({ "player.gd": read("tests/engines/godot-example/player.gd") }, join(ROOT, "examples/godot")),
  ]);
  const env = { BACKLOT_URL: daemon.url, BACKLOT_TOKEN: await daemon.token("game") };
  const godot = startGodot(["--path", folder, "--fixed-fps", "60", "--script", "player.gd"], env);
  async function told(stage: string) {
    const line = new RegExp(`^${stage} (.*)\n`, "m");
    await expect.poll(() => godot.stdout + godot.stderr).toMatch(line);
    return JSON.parse(line.exec(godot.stdout)?.[1] ?? "");
  }

  // The sword's posture is 8 cm along the hand and 3 cm across it.
  const still = await told("still");
  expect(still).toMatchObject({ hero: expect.closeTo(0, 3), grip: expect.closeTo(Math.hypot(0.08, 0.03), 3) });
  const walked = await told("walked");
  expect(walked.hero).toBeGreaterThan(1);
  expect(walked).toMatchObject({ grip: expect.closeTo(still.grip, 3), crate: expect.closeTo(still.crate, 2) });
  expect((await told("slashed")).crate).toBeGreaterThan(still.crate + 1);

  const demo = daemon.api.in("demo");
  expect((await demo.get("games")).text).toContain("Godot example");
  const sword = JSON.parse(read(`examples/demo/project/${SWORD}`));
  sword.postures[0].transform.offsetY = 0.3;
  await demo.store({ [SWORD]: sword });
  expect((await told("edited")).grip).toBeCloseTo(Math.hypot(0.3, 0.03), 3);
  await succeed(godot);
});
