// A folder after its server has gone back to an earlier state.
import { cpSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, useDaemon, waitFor } from "./support";
import { ANYWAY } from "./support/samples";
import { contents, folderOf, relay, savePoint, stored, syncedFolder } from "./support/sync";

const daemon = useDaemon();

test.each([
  ["copy", 0],
  ["copy", 1],
  ["copy", 6],
  ["backup", 1],
] as const)("after a %s is put back and %i more commits, nothing newer is taken from the folder", async (how, more) => {
  const { api, backlot, save, remove, expectBoth } = await syncedFolder(daemon, { mine: "0", theirs: "0", gone: "0" });
  const restore = await savePoint(daemon, how);
  save({ mine: "1", added: "1" });
  remove("gone");
  await api.store({ theirs: "1" });
  await backlot("sync");
  await restore();
  const later = Object.fromEntries(Array.from({ length: more }, (_, i) => [`later${i}`, `later ${i}`]));
  await api.store(later);
  expect(await backlot("sync")).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/^The project was restored.*\n$/),
  });
  await expectBoth({ mine: "1", theirs: "1", added: "1", ...later });
});

test("a lost return to an older version is kept, and a file that both changed since stays a conflict", async () => {
  const { api, backlot, save, folder, kept } = await syncedFolder(daemon, { back: "1", both: "0" });
  await api.store({ back: "2" });
  await backlot("pull");
  const restore = await savePoint(daemon, "copy");
  await api.store({ back: "1" });
  save({ both: "mine" });
  await backlot("sync");
  await restore();
  await api.store({ both: "theirs", x: "", y: "" });
  for (const command of ["pull", "sync", "sync"])
    expect(await backlot(command)).toMatchObject({ status: 1, stderr: expect.stringContaining("conflict both: ") });
  expect(contents(folder)).toEqual({ back: "1", both: "mine", x: "", y: "" });
  expect(await stored(api)).toMatchObject({ back: "1", both: "theirs" });
  await backlot("sync", "--prefer", "theirs");
  expect([contents(folder).both, kept()]).toEqual(["theirs", ["mine"]]);
});

test("what was taken from the project to settle such a conflict is not undone by a stash and an edit", async () => {
  const { api, backlot, save, commit, git } = await syncedFolder(daemon, { a: "0\n" });
  commit();
  const restore = await savePoint(daemon, "copy");
  save({ a: "0\nmine\n" });
  await backlot("sync");
  await restore();
  await api.store({ a: "0\ntheirs\n" });
  save({ a: "0\nmine\ntheirs\n" });
  await backlot("sync", "--prefer", "mine");
  git("stash");
  save({ a: "0\nmore\n" });
  expect([(await backlot("sync")).status, await stored(api)]).toEqual([1, { a: "0\nmine\ntheirs\n" }]);
});

test("a watch notices, and a commit that was planned for the lost history is planned again", async () => {
  const { api, backlot, begin, save, expectBoth } = await syncedFolder(daemon, { a: "0", b: "0" });
  const restore = await savePoint(daemon, "copy");
  await api.store({ a: "1" });
  await backlot("pull");
  save({ a: "mine" });
  let isRestored = false;
  const url = await relay(api, async (what) => {
    if (isRestored || !what.startsWith("POST")) return;
    isRestored = true;
    await restore();
    await api.store({ a: "theirs, at the same revision" });
  });
  expect(await backlot("push", "--url", url)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("conflict a"),
  });
  expect((await stored(api)).a).toBe("theirs, at the same revision");

  await backlot("sync", "--prefer", "mine");
  const watch = begin("sync", "--watch");
  await watch.waitForOutput(/Watching/);
  watch.child.kill("SIGSTOP");
  await restore();
  await api.store({ b: "1", c: "1" });
  watch.child.kill("SIGCONT");
  await waitFor("the lost edit", async () => (await stored(api)).a === "mine");
  await watch.stop("SIGINT");
  await expectBoth({ a: "mine", b: "1", c: "1" });
});

test("a game's folder follows its channel off a lost release, and keeps what that had", async () => {
  const api = await daemon.project({ a: "1" });
  await api.post("releases", { name: "v1" });
  await api.put("channels/live", { release: "v1" });
  const form = { name: "g", role: "game", project: api.project, channel: "live" };
  const { backlot, folder, kept } = folderOf(api.as((await daemon.api.post("tokens", form)).json.token));
  const restore = await savePoint(daemon, "backup");
  const ship = async (files: Record<string, string>, name: string) => {
    await api.store(files);
    await api.post("releases", { name });
    await api.put("channels/live", { release: name });
    expect(await backlot("pull")).toMatchObject({ status: 0, stderr: "" });
  };
  await ship({ a: "lost", b: "lost too" }, "v2");
  await restore();
  expect(await backlot("pull")).toMatchObject({ status: 0, stderr: "" });
  expect([contents(folder), kept().sort()]).toEqual([{ a: "1" }, ["lost", "lost too"]]);
  await ship({ a: "2" }, "v2");
  expect([contents(folder), kept().length]).toEqual([{ a: "2" }, 2]);
});

test("after pruning, a backup and a restore, a deleted file stays deleted, and pruned versions are kept", async () => {
  const { api, backlot, expectBoth, kept } = await syncedFolder(daemon, { gone: "pruned", a: "pruned too", b: "0" });
  await api.delete("files/gone", ANYWAY);
  await api.store({ a: "1" });
  expect((await api.post("prune", { before: await api.store({ c: "1" }) })).json.revisions).toBe(2);
  await api.store({ b: "1" });
  await (await savePoint(daemon, "backup"))();
  expect(await backlot("sync")).toMatchObject({ status: 0, stderr: "" });
  await expectBoth({ a: "1", b: "1", c: "1" });
  expect(kept().sort()).toEqual(["pruned", "pruned too"]);
});

test("the version that a merge replaces is kept, and one that history has is not", async () => {
  const { api, backlot, save, kept } = await syncedFolder(daemon, { "s.json": '{"a": 0, "b": 0}', plain: "0" });
  await api.store({ "s.json": '{"a": 1, "b": 0}', plain: "1" });
  save({ "s.json": '{"a": 0, "b": 1}' });
  expect((await backlot("sync")).stdout).toContain("former version of 1 file");
  expect(kept()).toEqual(['{"a": 0, "b": 1}']);
});

/** The folder whose state is in tests/stored, and its project as far as the first of its two commits. */
async function storedFolder() {
  const api = await daemon.project();
  const files = { "gone.txt": "x", "notes.txt": "one", "stats.json": '{"hp": 30, "speed": 5}' };
  await api.post("commits", { changes: Object.entries(files).map(([path, text]) => ({ op: "put", path, text })) });
  const side = folderOf(api);
  side.save({ ...files, "notes.txt": "two" });
  cpSync(join(ROOT, "tests/stored/folder-state-1"), dirname(side.state), { recursive: true });
  return side;
}

test("state of version 1 still merges and deletes, and becomes version 2", async () => {
  const { api, backlot, save, remove, expectBoth, state } = await storedFolder();
  await api.store({ "notes.txt": "two" });
  await api.store({ "notes.txt": "three", "stats.json": '{"hp": 35, "speed": 5}' });
  save({ "stats.json": '{"hp": 30, "speed": 6}' });
  remove("gone.txt");
  expect(await backlot("sync")).toMatchObject({ status: 0, stderr: "" });
  await expectBoth({ "notes.txt": "three", "stats.json": '{"hp": 35, "speed": 6}' });
  expect(JSON.parse(readFileSync(state, "utf8"))).toMatchObject({ version: 2, commit: expect.any(String) });
});

test("state of version 1, which has no commit id, loses nothing to a restored server", async () => {
  const { api, backlot } = await storedFolder();
  await api.store({ x: "1", y: "2" });
  expect((await backlot("sync")).status).toBe(0);
  expect(await stored(api)).toMatchObject({ "notes.txt": "two" });
});
