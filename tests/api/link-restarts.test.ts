import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Daemon, Peer, ROOT, run, start, temporaryFolder, waitFor } from "./support";
import { ALWAYS, NEVER, runner, startArena, Watcher } from "./support/games";
import { ANYWAY, sha256, weapon } from "./support/samples";

const hashIn = (output: string) => /^hash \w+$/m.exec(output)?.[0] ?? `none in ${output}`;
const FLAGS = ["--characters", "2", "--seed", "5", "--steps"];

test("the hash is the same from a folder, watched, with the server killed and restarted, and from the cache", async () => {
  const daemon = await Daemon.start({ flags: ["--demo"] });
  const [project, cache] = [daemon.api.in("demo"), temporaryFolder()];
  const fromFolder = async (steps: string) =>
    hashIn((await run("arena", ["--dir", join(ROOT, "examples/demo/project"), ...FLAGS, steps])).stdout);
  const arena = await startArena(daemon, project, "--cache", cache, ...FLAGS, "420");
  await (await Watcher.join(project, "fighter-1", { attach: { pose: true } })).frame();
  // Held still, so that a slow restart can't outlast the run.
  await daemon.kill();
  await arena.waitForOutput(/lost|No server/, { stream: "stderr" });
  arena.child.kill("SIGSTOP");
  await daemon.start();
  const seq = await project.store({ "notes.txt": "missed" });
  arena.child.kill("SIGCONT");
  const again = await Watcher.join(project);
  await again.editor.next("applied", (applied) => applied.seq === seq);
  await again.ask("why-not");
  expect(hashIn((await arena.finished()).stdout)).toBe(await fromFolder("420"));

  await daemon.stop();
  const offline = await run("arena", ["--project", "demo", "--cache", cache, ...FLAGS, "20"], { env: daemon.env });
  expect(offline.stdout).toBe(`running revision ${seq}\n${await fromFolder("20")}\n`);
});

test("the cache keeps no refused revision and no old content, and damage costs a download", async () => {
  const daemon = await Daemon.start({ flags: ["--max-expression", "9000"] });
  const [project, cache] = [await daemon.project({ "hero.graph": NEVER }), temporaryFolder()];
  const folder = join(cache, `${project.project}@head`);
  const editor = await Peer.join(project, "editor");
  const arena = await startArena(daemon, project, "--cache", cache);
  await editor.next("instance.added");
  await project.put("graphs/hero", ALWAYS, ANYWAY);
  await editor.next("applied", ({ seq }) => seq === 2);
  await waitFor("the old graph to go", () => !existsSync(join(folder, sha256(JSON.stringify(NEVER)))));
  await project.put("graphs/hero", runner(`speed > 1${" ".repeat(5000)}`), ANYWAY);
  await editor.next("rejected");
  expect((await project.get("games")).json.items).toMatchObject([
    { applied: 2, rejected: { seq: 3, reason: expect.stringMatching(/max-expression/) } },
  ]);
  await arena.stop();

  const play = () =>
    run("arena", ["--project", project.project, "--cache", cache, "--steps", "1"], { env: daemon.env });
  await daemon.stop();
  expect((await play()).stdout).toMatch(/^running revision 2\nhash/);
  await daemon.start();
  await project.store({ "hero.graph": ALWAYS });
  const kept = join(folder, sha256(JSON.stringify(ALWAYS)));
  writeFileSync(kept, JSON.stringify(ALWAYS).replace("idle", "evil"));
  expect((await play()).stdout).toMatch(/^running revision 4\nhash/);
  expect(readFileSync(kept, "utf8")).toBe(JSON.stringify(ALWAYS));

  const [ours, later] = [1, 2].map((version) => join(folder, `manifest-${version}.json`));
  renameSync(ours, later);
  expect(await play()).toMatchObject({ status: 0, stderr: expect.stringContaining("is from a later Backlot") });
  expect([ours, later].map(existsSync)).toEqual([true, true]);
});

test("a capture from a playtest that has quit is uploaded by the next run", async () => {
  const daemon = await Daemon.start();
  const [project, cache] = [await daemon.project({ "hero.graph": NEVER, "a.smweapon": weapon() }), temporaryFolder()];
  const env = { ...daemon.env, BACKLOT_TOKEN: await daemon.token("game", project.project) };
  const play = () => start("arena", ["--project", project.project, "--cache", cache, "--characters", "2"], { env });
  const playtest = play();
  await (await Watcher.join(project)).frame();
  await daemon.kill();
  playtest.child.kill("SIGUSR1");
  await playtest.waitForOutput(/captured/, { stream: "stderr" });
  await playtest.stop();
  const waiting = () => readdirSync(join(cache, "captures"));
  const text = readFileSync(join(cache, "captures", waiting()[0] ?? ""), "utf8");

  const capture = JSON.parse(text);
  expect(waiting()).toEqual([`${capture.id}-1@${project.project}.json`]);
  // These come first by name, so the link has passed them by the time that it sends its own.
  const foreign = `0-1@${project.project}2.json`;
  writeFileSync(join(cache, "captures", foreign), JSON.stringify({ ...capture, id: "foreign" }));
  writeFileSync(join(cache, "captures", "1-1.json"), JSON.stringify({ ...capture, id: "unnamed" }));

  await daemon.start();
  const next = play();
  await waitFor("the uploads", () => waiting().every((name) => name === foreign));
  expect(waiting()).toEqual([foreign]);
  expect((await project.get("captures")).json.items).toMatchObject([
    {
      id: capture.id,
      note: "A tester pressed the key.",
      recordings: [1, 2].map((n) => ({ instance: `fighter-${n}`, graph: "hero.graph" })),
    },
    { id: "unnamed" },
  ]);
  await next.stop();
});
