// A backup that the first release wrote, of tests/stored/databases/7.db.gz, and a config file that it read.
import { execFileSync } from "node:child_process";
import { readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { Daemon, ROOT, run, temporaryFolder, writeFiles } from "./support";
import { BUILD } from "./support/program";
import { sha256 } from "./support/samples";

const stored = (name: string) => gunzipSync(readFileSync(join(ROOT, "tests/stored", name)));
const storedBackup = () => join(writeFiles({ backup: stored("1.backup.gz") }), "backup");

test("a backup of format 1 is sound, and restores whole", async () => {
  const [backup, data] = [storedBackup(), temporaryFolder()];
  expect((await run("backlot", ["verify", backup])).stdout).toMatch(/is sound/);
  expect((await run("backlot", ["restore", backup, "--data", data])).status).toBe(0);
  const { api } = await Daemon.start({ data });
  const { token, answers } = JSON.parse(stored("databases/7.json.gz").toString());
  const files = Object.keys(answers).filter((path) => answers[path].sha256);
  expect(files.length).toBeGreaterThan(30);
  for (const path of files) expect(sha256((await api.as(token).get(path)).bytes), path).toBe(answers[path].sha256);
  expect(await api.get("projects/p/commits")).toMatchObject(answers["projects/p/commits"]);
});

test("a config file of version 1 is obeyed", async () => {
  const daemon = await Daemon.start({ flags: ["--config", join(ROOT, "tests/stored/1.conf")] });
  await daemon.program.waitForOutput(/"event":"started"/, { stream: "stderr" });
  const reply = await daemon.api.in("demo").put("files/a.bin", Buffer.alloc((4 << 20) + 1));
  expect(reply.json.detail).toMatch(/4 MiB \(max-file\)/);
});

test("restore and backup flush a folder after they make a name in it", () => {
  const folder = realpathSync(temporaryFolder());
  /** The calls that succeeded, with each descriptor's path. */
  function trace(...args: string[]) {
    const [log, program] = [join(temporaryFolder(), "log"), join(BUILD, "bin/backlot")];
    // The leak checker can't run under a tracer.
    const env = { PATH: process.env.PATH, ASAN_OPTIONS: "detect_leaks=0" };
    execFileSync("strace", ["-yzo", log, "-e", "trace=/^(rename|mkdir|fsync)", program, ...args], { cwd: folder, env });
    return readFileSync(log, "utf8");
  }
  const flushed = (call: string, name: string, parent: string) =>
    new RegExp(`${call}.*"${name}".*\nfsync\\(\\d+<${parent}>\\)`);
  const restoring = trace("restore", storedBackup(), "--data", "data");
  expect(restoring).toMatch(flushed("mkdir", "data", folder));
  expect(restoring).toMatch(flushed("rename", "data/backlot.db", `${folder}/data`));
  expect(trace("backup", "monday", "--data", "data")).toMatch(flushed("rename", "monday", folder));
});
