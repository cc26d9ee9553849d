import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, run, temporaryFolder, useDaemon, waitFor } from "./support";
import { compileGame, runner, Watcher } from "./support/games";
import { ANYWAY, weapon } from "./support/samples";

const daemon = useDaemon();

test("the manual's game misbehaves, an editor comes later and learns why, and it is kept as a test", async () => {
  const source = /```c\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs/games.md"), "utf8"))?.[1] ?? "";
  expect(source.split("\n").length).toBeLessThanOrEqual(30);
  const project = await daemon.project(
    { "fighter.graph": runner("speed > 2"), "blade.glb": "", "sword.smweapon": weapon() },
    "demo",
  );
  compileGame(source)({ ...daemon.env, BACKLOT_TOKEN: await daemon.token("game", "demo") });
  await waitFor("the hero", async () => (await project.get("games")).json.items[0]?.instances);
  const later = { instance: "hero", step: 120 };
  await waitFor("120 steps", async () => (await project.post("games/My%20game/why-not", later)).json.answers);

  const hero = await Watcher.join(project, "hero");
  await hero.frame((frame) => !frame.past);
  await hero.control("pause");
  const history = await hero.editor.next("history");
  expect(history).toMatchObject({ first: 0, weapons: [{ type: "weapon.attached", weapon: "sword", step: 0 }] });
  expect(history.last).toBeGreaterThan(100);
  expect(hero.frames.map(({ step, past }) => [step, past])).toEqual(
    hero.frames.map((_, step) => [step, step <= history.last || undefined]),
  );
  expect(hero.frames[30]).toMatchObject({ inputs: { speed: 1.5 }, active: [{ path: "root/idle", weight: 1 }] });
  expect(hero.frames[30].active[0].phase).toBeCloseTo(hero.frames[29].active[0].phase + 1 / 60, 5);

  const sentence = "`speed > 2` was false because `speed` was 1.5.";
  const question = { instance: "hero", step: 30, to: "root/run" };
  expect(await hero.ask("why-not", question)).toMatchObject({ step: 30, answers: [{ sentence }] });
  expect((await project.post("games/My%20game/why-not", question)).json.answers).toMatchObject([{ sentence }]);
  expect(await hero.ask("why-not", { step: 1e6 })).toMatchObject({
    code: "refused",
    message: expect.stringMatching(/not in the history/),
  });

  const debug = (commands: string) =>
    run("backlot", ["debug", "--project", "demo", "--do", commands], { env: daemon.env });
  const { status, stdout } = await debug("why root/run at 30; save tests/stuck Never runs");
  expect([status, stdout]).toEqual([0, expect.stringContaining(`step 30: ${sentence}`)]);
  const saved = (await project.get("files/tests/stuck.recording")).text;
  expect((await hero.ask("record", { note: "Never runs" })).text).toBe(saved);
  expect((await project.get(`games/${hero.game}/recording?instance=hero&note=Never%20runs`)).text).toBe(saved);
  expect((await debug("save tests/stuck")).status).toBe(1);

  const folder = temporaryFolder();
  const replay = async () => {
    await run("backlot", ["pull", folder, "--project", "demo"], { env: daemon.env });
    return run("backlot", ["test", folder]);
  };
  expect((await replay()).status).toBe(0);
  await project.put("graphs/fighter", runner("speed > 1"), ANYWAY);
  expect(await replay()).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/stuck\.recording.*Step 0 differs/s),
  });
});
