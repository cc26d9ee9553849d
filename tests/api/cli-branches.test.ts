import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type Client, run, useDaemon, waitFor } from "./support";
import { folderFor, pathsIn } from "./support/projects";
import { arsenal } from "./support/samples";

const daemon = useDaemon();

const tune = (api: Client, fields: object) => api.patch("arsenals/weapons", { WRENCH: fields });
const wrench = async (api: Client) => (await api.get("files/weapons.json")).json.WRENCH;
const weapons = (fields: object) => JSON.stringify({ WRENCH: { ...arsenal().WRENCH, ...fields } });

async function synced() {
  const main = await daemon.project({ "weapons.json": arsenal(), "note.txt": "one" });
  const place = folderFor(daemon, main);
  const done = async (command: string, ...more: string[]) => {
    const result = await place.backlot(command, ...more);
    expect(result.status, result.stdout + result.stderr).toBe(0);
    return result.stdout;
  };
  await done("pull");
  const read = (path: string) =>
    existsSync(join(place.folder, path)) ? readFileSync(join(place.folder, path), "utf8") : undefined;
  const git = (...words: string[]) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...words], {
      cwd: place.folder,
      env: { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" },
      encoding: "utf8",
      stdio: "pipe",
    });
  const commit = () => git("add", ".") + git("commit", "-m", "Edit");
  return { ...place, main, done, read, git, commit };
}

test("`backlot branch` makes, shows, updates, merges and deletes", async () => {
  const main = await daemon.project({ "weapons.json": arsenal() });
  const backlot = (...words: string[]) => run("backlot", [...words, "--project", main.project], { env: daemon.env });
  const branch = (...words: string[]) => backlot("branch", ...words);
  expect((await branch("create", "a b")).stderr).toContain("A branch's name has");
  expect((await branch("create", "try/it")).status).toBe(0);
  expect((await branch()).stdout).toMatch(/^main +revision 1\ntry\/it +revision 1 {2}from main, by admin/);
  await tune(main.on("try/it"), { damage: 20 });
  expect((await backlot("diff", "1", "--branch", "try/it")).stdout).toMatch(/damage.*10.*20/);
  expect((await branch("show", "try/it")).stdout).toMatch(/damage.*10.*20/);
  await tune(main, { damage: 30 });
  const clash = await branch("update", "try/it");
  expect(clash.status).toBe(1);
  const [, choice] = /--resolve (\w+:mine)/.exec(clash.stderr) ?? [];
  expect((await branch("update", "try/it", "--resolve", choice)).stdout).toContain("Merged main into try/it");
  expect((await branch("delete", "try/it")).stderr).toContain("add --force");
  expect((await branch("merge", "try/it", "--from", "main")).status).toBe(2);
  expect((await branch("merge", "try/it")).stdout).toBe("Merged try/it into main as revision 3, changing 1 file.\n");
  expect((await branch("merge", "try/it")).stdout).toBe("main has every change of try/it.\n");
  expect((await branch("delete", "try/it")).status).toBe(0);
  expect(await wrench(main)).toMatchObject({ damage: 20 });
});

test("a folder remembers its branch, and takes only its own edits along", async () => {
  const { main, done, backlot, read, save } = await synced();
  await main.post("branches", { name: "try" });
  const branch = main.on("try");
  await branch.store({ "only-branch.txt": "b" });
  await main.store({ "only-main.txt": "m", "note.txt": "two" });
  await tune(main, { weaponSpeed: 6 });
  await done("pull");
  save({ "weapons.json": weapons({ weaponSpeed: 6, damage: 20 }) });
  expect((await backlot("sync", "--branch", "typo")).stderr).toContain('There is no branch "typo"');
  expect(await done("status", "--branch", "try")).toContain("Would switch from the branch main to try.");
  expect(await done("status")).not.toContain("try");

  expect(await done("sync", "--branch", "try")).toContain("(branch try)");
  expect([read("only-branch.txt"), read("only-main.txt"), read("note.txt")]).toEqual(["b", undefined, "one"]);
  expect(await wrench(branch)).toMatchObject({ damage: 20, weaponSpeed: 5 });
  save({ "note.txt": "three" });
  await done("push");
  expect([(await main.get("files/note.txt")).text, (await branch.get("files/note.txt")).text]).toEqual([
    "two",
    "three",
  ]);

  await main.delete("branches/try?force=true");
  expect((await backlot("sync")).stderr).toContain("add --branch main");
  expect(await done("sync", "--branch", "main")).toContain("Kept the folder's former version of 3 files");
  expect([read("only-branch.txt"), read("only-main.txt"), read("note.txt")]).toEqual([undefined, "m", "two"]);
  expect((await main.get("")).json.seq).toBe(5);
});

test("a folder follows git from branch to branch, and undoes nothing of main", async () => {
  const { main, done, backlot, read, save, git, commit } = await synced();
  git("init", "-b", "master");
  commit();
  await done("sync", "--follow-git");
  git("switch", "-c", "feature/heavy");
  save({ "weapons.json": weapons({ damage: 20 }), "new.txt": "new" });
  expect(await done("sync")).toContain("Created the branch feature/heavy from main.");
  commit();
  await main.store({ "note.txt": "two" });

  git("switch", "master");
  await done("sync");
  expect([read("note.txt"), read("new.txt")]).toEqual(["two", undefined]);
  commit();
  await tune(main.on("feature/heavy"), { weaponSpeed: 7 });
  git("switch", "feature/heavy");
  await done("sync");
  expect(JSON.parse(read("weapons.json") ?? "").WRENCH).toMatchObject({ damage: 20, weaponSpeed: 7 });
  expect([(await main.get("")).json.seq, (await main.on("feature/heavy").get("")).json.seq]).toEqual([3, 4]);

  commit();
  git("switch", "--detach");
  expect((await backlot("sync")).stderr).toContain("on no branch");
});

test("a watch goes along when git switches, and hears of the new branch's commits", async () => {
  const { main, done, read, save, git, commit, watch } = await synced();
  git("init", "-b", "main");
  commit();
  await done("sync", "--follow-git");
  const watching = watch();
  await watching.waitForOutput(/Watching/);
  git("switch", "-c", "try");
  await watching.waitForOutput(/Switching from the branch main to try/);
  const branch = main.on("try");
  await branch.store({ "theirs.txt": "theirs" });
  await waitFor("the pull", () => read("theirs.txt"));
  save({ "mine.txt": "mine" });
  await waitFor("the push", async () => (await pathsIn(branch)).includes("mine.txt"));
  expect(await pathsIn(main)).toEqual(["note.txt", "weapons.json"]);
  await watching.stop();
});
