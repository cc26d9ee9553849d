// What `make run` starts, used as the README says.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, run, start, temporaryFolder } from "./support";

test("the demo has no warnings", async () => {
  const { status, stdout } = await run("backlot", ["check", "--strict", join(ROOT, "examples/demo/project")]);
  expect(status, stdout).toBe(0);
});

test("the README's curl changes what the debugger shows of a running character", async () => {
  const demo = start(join(ROOT, "examples/run-demo"), [join(ROOT, "build/sanitized/bin")], {
    env: { BACKLOT_DATA: temporaryFolder(), BACKLOT_LISTEN: "127.0.0.1:0" },
  });
  const [, url, token] = await demo.waitForOutput(/export BACKLOT_URL=(\S+) BACKLOT_TOKEN=(\S+)\n/);
  const env = { BACKLOT_URL: url, BACKLOT_TOKEN: token };
  const curl = /^curl (?:.*\\\n)*.*/m.exec(readFileSync(join(ROOT, "README.md"), "utf8"))?.[0] ?? "false";
  const edit = (command: string) =>
    JSON.parse(
      execFileSync("sh", ["-c", command], { env: { ...process.env, ...env, no_proxy: "*" }, stdio: "pipe" }).toString(),
    );

  const debug = start("backlot", ["debug", "--project", "demo"], { env });
  await debug.waitForOutput(/root\/body\/(move|strafe)/);
  await debug.waitForOutput(/attached.*(sword|pistol)|(sword|pistol).*attached/);

  expect(edit(curl)).toEqual({ path: "graphs/fighter.graph", revision: 2, diagnostics: [] });
  await demo.waitForOutput(/running revision 2/);

  // The edit lets nobody out of idle below a speed of 3, which the old condition did.
  const watcher = start("backlot", ["debug", "--project", "demo", "--json"], { env });
  const frames = () =>
    watcher.stdout
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .filter((message) => message.type === "frame");
  const idlesAtWalkingSpeed = (frame) =>
    frame.inputs.speed > 1 && frame.active.some((node) => node.path === "root/body/idle" && node.weight === 1);
  await expect.poll(() => frames().some(idlesAtWalkingSpeed), { interval: 250 }).toBe(true);

  expect((await debug.stop()).status).toBe(0);
  expect((await watcher.stop()).status).toBe(0);
  expect((await demo.stop()).status).toBe(0);
});
