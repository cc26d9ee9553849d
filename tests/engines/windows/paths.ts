import { chmodSync, readdirSync, renameSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { type Client, temporaryFolder, useDaemon, writeFiles } from "../../api/support";
import { ANYWAY } from "../../api/support/samples";
import { contents, rename, serve } from "../../api/support/sync";
import { BACKLOT, runExe, startExe, testProgram, typed } from "./wine";

const text = async (project: Client, path: string) => (await project.get(`files/${encodeURI(path)}`)).text;
const paths = async (project: Client) => (await project.get("manifest")).json.items.map(({ path }) => path);

/** Opens a file as another program, which lets others read ("r"), write ("w") or neither. Gives what closes it. */
async function hold(path: string, shares: string) {
  const holder = startExe(testProgram("helper"), ["hold", typed(path), shares]);
  await holder.waitForOutput(/held/);
  return () => {
    holder.child.stdin.end();
    return holder.finished();
  };
}

describe("a folder on Windows", () => {
  const daemon = useDaemon();

  async function begin(files: Record<string, string>, folder = temporaryFolder()) {
    const project = await daemon.project(files);
    const words = ["sync", typed(folder), "--project", project.project];
    const sync = () => runExe(BACKLOT, words, { env: daemon.env });
    expect(await sync()).toMatchObject({ status: 0 });
    return { project, folder, sync, watch: () => startExe(BACKLOT, [...words, "--watch"], { env: daemon.env }) };
  }

  test("is watched both ways, with long and Unicode paths, across a restart of the server", async () => {
    const long = `${"長い名前-".repeat(12)}/${"x".repeat(150)}/${"y".repeat(150)}/🗡 é.png`;
    const { project, folder, watch } = await begin({ [long]: "1", "a.png": "" }, join(temporaryFolder(), "Игра 剣"));
    const watcher = watch();
    await watcher.waitForOutput(/Watching Z:.*Игра 剣/);
    expect(contents(folder)).toEqual({ [long]: "1", "a.png": "" });
    writeFiles({ [long]: "2" }, folder);
    await expect.poll(() => text(project, long)).toBe("2");
    await daemon.stop();
    await daemon.start();
    await project.store({ "ножны.png": "3" });
    await watcher.waitForOutput(/added +ножны\.png/);
    await project.delete(`files/${encodeURI(long)}`, ANYWAY);
    await expect.poll(() => readdirSync(folder).sort()).toEqual([".backlot-sync", "a.png", "ножны.png"]);
    rmSync(join(folder, "a.png"));
    await expect.poll(() => paths(project)).toEqual(["ножны.png"]);
    expect((await watcher.stop("SIGINT")).status).toBe(0);
  });

  test("is watched through new and moved folders, and a stale save is a conflict", async () => {
    const { project, folder, watch } = await begin({ "a.txt": "0" });
    const watcher = watch();
    await watcher.waitForOutput(/Watching/);
    writeFiles({ "new/deep/b.txt": "1" }, folder);
    await expect.poll(() => paths(project)).toEqual(["a.txt", "new/deep/b.txt"]);
    renameSync(join(folder, "new"), join(folder, "moved"));
    await expect.poll(() => paths(project)).toEqual(["a.txt", "moved/deep/b.txt"]);
    writeFiles({ "moved/deep/b.txt": "2" }, folder);
    await expect.poll(() => text(project, "moved/deep/b.txt")).toBe("2");
    await project.store({ "a.txt": "pulled" });
    await watcher.waitForOutput(/changed +a\.txt/);
    writeFiles({ "a.txt": "0" }, folder);
    await watcher.waitForOutput(/conflict a\.txt/, { stream: "stderr" });
    expect(await text(project, "a.txt")).toBe("pulled");
    expect((await watcher.stop("SIGINT")).status).toBe(0);
  });

  test("takes Unicode from the environment", async () => {
    const home = writeFiles({ "git/ignore": "mine.log\n" }, join(temporaryFolder(), "Дом 家"));
    const folder = writeFiles({ ".git/HEAD": "", "mine.log": "1", "ours.log": "2" });
    const project = await daemon.project();
    const env = { ...daemon.env, XDG_CONFIG_HOME: typed(home) };
    expect((await runExe(BACKLOT, ["push", ".", "--project", project.project], { cwd: folder, env })).status).toBe(0);
    expect(await paths(project)).toEqual(["ours.log"]);
  });

  test("follows the project's change of letter case, and keeps its own to itself", async () => {
    const { project, folder, sync } = await begin({ "sword.png": "1", "меч.png": "2" });
    await rename(project, "sword.png", "Sword.png", "1");
    expect(await sync()).toMatchObject({ status: 0 });
    expect(contents(folder)).toEqual({ "Sword.png": "1", "меч.png": "2" });
    renameSync(join(folder, "меч.png"), join(folder, "Меч.png"));
    writeFiles({ "Меч.png": "3" }, folder);
    expect(await sync()).toMatchObject({ status: 0 });
    expect(await paths(project)).toEqual(["Sword.png", "меч.png"]);
    expect(await text(project, "меч.png")).toBe("3");
  });

  test("is one with a project that spells a folder or an accent otherwise", async () => {
    const folder = writeFiles({ "ЗВУКИ/a.png": "1", "e\u0301.png": "2" });
    const { project, sync } = await begin({ "звуки/a.png": "1", "звуки/b.png": "3", "é.png": "2" }, folder);
    expect(contents(folder)).toEqual({ "ЗВУКИ/a.png": "1", "ЗВУКИ/b.png": "3", "e\u0301.png": "2" });
    expect(await sync()).toMatchObject({ status: 0 });
    expect(await paths(project)).toEqual(["é.png", "звуки/a.png", "звуки/b.png"]);
  });

  test("loses nothing while another program has a file open, and a watch catches up once it is closed", async () => {
    const { project, folder, sync, watch } = await begin({ "read.png": "old", "gone.png": "old", "free.png": "old" });
    writeFiles({ "locked.png": "mine" }, folder);
    const closers = [await hold(join(folder, "read.png"), "rw"), await hold(join(folder, "gone.png"), "r")];
    const unlock = await hold(join(folder, "locked.png"), "-");
    await project.store({ "read.png": "new", "free.png": "new" });
    await project.delete("files/gone.png", ANYWAY);
    const { status, stderr } = await sync();
    expect(status).toBe(1);
    for (const name of ["read", "gone", "locked"]) expect(stderr).toMatch(new RegExp(`${name}.*program has it open`));
    expect(contents(folder)).toEqual({ "read.png": "old", "gone.png": "old", "free.png": "new", "locked.png": "mine" });

    const watcher = watch();
    await watcher.waitForOutput(/Watching/);
    for (const close of closers) await close();
    await watcher.waitForOutput(/changed +read\.png/);
    await watcher.waitForOutput(/deleted +gone\.png/);
    await unlock();
    await expect.poll(() => text(project, "locked.png")).toBe("mine");
    expect(contents(folder)).toEqual({ "read.png": "new", "free.png": "new", "locked.png": "mine" });
    await watcher.stop("SIGINT");
  });

  test("keeps a file read-only, and writes through no link", async () => {
    const { project, folder, sync } = await begin({ "fixed.png": "old" });
    const outside = temporaryFolder();
    chmodSync(join(folder, "fixed.png"), 0o444);
    symlinkSync(outside, join(folder, "linked"));
    await project.store({ "fixed.png": "new", "linked/a.png": "1" });
    expect(await sync()).toMatchObject({ status: 1, stderr: expect.stringContaining("symbolic link") });
    expect([contents(folder), contents(outside)]).toEqual([{ "fixed.png": "new" }, {}]);
    expect(statSync(join(folder, "fixed.png")).mode & 0o222).toBe(0);
  });

  test("leaves out the names that it can't hold, which an older project may have", async () => {
    const project = await daemon.project({ "good.png": "1" });
    const bad = ["nul", "dot./a.png", "space.png ", "why?.png"];
    const manifest = (await project.get("manifest")).json;
    manifest.items.push(...bad.map((path) => ({ ...manifest.items[0], path })));
    const url = await serve(async ({ url = "" }, response) => {
      const reply = await project.get(url);
      response.writeHead(reply.status).end(url.includes("/manifest") ? JSON.stringify(manifest) : reply.bytes);
    });
    const folder = temporaryFolder();
    const { status, stderr } = await runExe(BACKLOT, ["pull", typed(folder), "--project", project.project], {
      env: { ...daemon.env, BACKLOT_URL: url },
    });
    expect([status, stderr.match(/Windows doesn't allow this name/g)?.length]).toEqual([1, bad.length]);
    expect(contents(folder)).toEqual({ "good.png": "1" });
  });
});
