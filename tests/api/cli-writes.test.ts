import { execFileSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { run, start, temporaryFolder, useDaemon, waitFor, writeFiles } from "./support";
import { NEVER, startArena } from "./support/games";
import { BUILD } from "./support/program";
import { serve } from "./support/sync";

const daemon = useDaemon();

const MODELS = JSON.stringify({ ...Array.from({ length: 500 }, () => ({ name: "a wooden crate", mass: 1 })) });

/** Runs a line of the shell in which no file may grow past `blocks` of 512 bytes. */
const withRoom = (blocks: number, line: string, cwd: string) =>
  run("/bin/sh", ["-c", `trap "" XFSZ; ulimit -f ${blocks}; ${line}`], {
    cwd,
    env: { PATH: join(BUILD, "bin") },
  });

test("a file that can't be written whole is not made, and the cause is the true one", async () => {
  const cwd = writeFiles({ "models.json": MODELS });
  expect(await withRoom(1, "backlot to-csv models.json out.csv", cwd)).toMatchObject({
    status: 1,
    stderr: "backlot: Can't write out.csv: File too large.\n",
  });
  expect(readdirSync(cwd)).toEqual(["models.json"]);
});

test("output that is lost to a full file is a failure", async () => {
  expect(
    await withRoom(0, "backlot check --json models.json >out", writeFiles({ "models.json": MODELS })),
  ).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("output"),
  });
});

test("a pipe or a device is not replaced by a file", async () => {
  const cwd = writeFiles({ "models.json": MODELS });
  execFileSync("mkfifo", ["pipe"], { cwd });
  const { status } = await run("backlot", ["to-csv", "models.json", "pipe"], { cwd });
  expect([status, lstatSync(join(cwd, "pipe")).isFIFO()]).toEqual([1, true]);
});

test("a sync leaves alone the file that another command is still writing", async () => {
  const [{ project }, folder] = [await daemon.project(), temporaryFolder()];
  let held: ServerResponse | undefined;
  const url = await serve((_, response) => {
    held = response;
  });
  const words = ["bundle", "v1", join(folder, "a.bundle"), "--project", project, "--url", url];
  const bundle = start("backlot", words, { env: daemon.env });
  const response = await waitFor("the request", () => held);
  expect((await run("backlot", ["sync", folder, "--project", project], { env: daemon.env })).status).toBe(0);
  response.end("whole");
  expect(await bundle.finished()).toMatchObject({ status: 0, stderr: "" });
  expect(readFileSync(join(folder, "a.bundle"), "utf8")).toBe("whole");
});

test("a file that is tried and committed keeps its letters, or is refused where they are in doubt", async () => {
  const project = await daemon.project({ "hero.graph": NEVER });
  const arena = await startArena(daemon, project);
  const text = (name: string) => JSON.stringify(NEVER).replace("plain", name);
  const cwd = writeFiles({
    "windows.graph": Buffer.from(text("épée"), "latin1"),
    "wide.graph": Buffer.from(`\uFEFF${text("剣")}`, "utf16le"),
    "cut.graph": `${text("cut")}\0 and more`,
  });
  const commit = async (file: string) => {
    const words = ["debug", "--project", project.project, "--do", `try ${file}; commit`];
    const { status } = await run("backlot", words, { cwd, env: daemon.env });
    return [status, (await project.get("files/hero.graph")).text.match(/"sets":\[\{"name":"(.*?)"/)?.[1]];
  };
  expect(await commit("windows.graph")).toEqual([1, "plain"]);
  expect(await commit("wide.graph")).toEqual([0, "剣"]);
  expect(await commit("cut.graph")).toEqual([1, "剣"]);
  await arena.stop();
});
