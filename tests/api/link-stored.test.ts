// A cache, a capture and a bundle that version 0.1.0 wrote. The hash is the one that its arena printed.
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Daemon, ROOT, run, start, temporaryFolder, waitFor, writeFiles } from "./support";
import { BUILD } from "./support/program";

const STORED = join(ROOT, "tests/stored");
const FLAGS = ["--steps", "30", "--characters", "1"];
const HASH = "hash 830c05cbbe58f000\n";

test("a game starts on a stored cache, and uploads the capture in it", async () => {
  const daemon = await Daemon.start();
  const project = await daemon.project({}, "kept");
  await daemon.stop();
  const cache = temporaryFolder();
  cpSync(join(STORED, "link-cache-1"), cache, { recursive: true });
  const words = ["--project", "kept", "--cache", cache];
  expect((await run("arena", [...words, ...FLAGS], { env: daemon.env })).stdout).toBe(`running revision 1\n${HASH}`);

  await daemon.start();
  const arena = start("arena", [...words, "--bundle", join(STORED, "1.bundle")], { env: daemon.env });
  await waitFor("the upload", () => readdirSync(join(cache, "captures")).length === 0);
  await arena.stop();
  expect((await project.get("captures")).json.items).toMatchObject([{ id: "20270102-161748-5759fb" }]);
});

test("a game runs on a stored bundle", async () => {
  expect((await run("arena", ["--bundle", join(STORED, "1.bundle"), ...FLAGS])).stdout).toBe(HASH);
});

test("the manual's game on the runtime alone runs that bundle from memory", async () => {
  const source = /```c\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs/embedding.md"), "utf8"))?.[1] ?? "";
  const folder = writeFiles({ "game.c": source });
  const words = ["-Wall", "-Werror", "-fsanitize=address,undefined", "game.c", `-I${BUILD}/include`];
  execFileSync("cc", [...words, `${BUILD}/lib/libbacklot-runtime.a`, "-lm", "-o", "game"], { cwd: folder });
  expect(await run(join(folder, "game"), [join(STORED, "1.bundle")])).toMatchObject({ status: 0, stdout: "root\n" });
  expect(await run(join(folder, "game"), [])).toMatchObject({ stderr: "damaged: What was given is not a bundle.\n" });
});
