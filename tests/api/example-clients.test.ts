import { join } from "node:path";
import { expect, test } from "vitest";
import { Daemon, ROOT, start } from "./support";

test("the tiny editor debugs the tiny game, which misses no commit while it is away", async () => {
  const daemon = await Daemon.start();
  const api = await daemon.project();
  async function launch(name: string, role: "game" | "viewer") {
    const env = { ...daemon.env, BACKLOT_TOKEN: await daemon.token(role) };
    return start(process.execPath, [join(ROOT, "examples/clients", name), api.project], { env });
  }
  const game = await launch("game.mjs", "game");
  const editor = await launch("editor.mjs", "viewer");
  const [, id] = await game.waitForOutput(/playing as (\w+)/);
  await editor.waitForOutput(new RegExp(`${id} hero has sword in rightHand`));
  await editor.waitForOutput(new RegExp(`${id} hero is in root/(walk|idle)`));
  await api.store({ first: "" });
  await editor.waitForOutput(new RegExp(`${id} runs commit 1`));

  game.child.kill("SIGSTOP");
  await daemon.stop();
  expect(await editor.finished()).toMatchObject({ status: 0, stderr: "" });
  await daemon.start();
  await api.store({ second: "", third: "" });
  game.child.kill("SIGCONT");
  await game.waitForOutput(/third/);
  expect(game.stdout.match(/^\d: .*/gm)).toEqual(["1: put first", "2: put second", "3: put third"]);
});
