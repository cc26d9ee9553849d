import { expect, test } from "vitest";
import { type Client, Peer, useDaemon } from "./support";
import { pathsIn } from "./support/projects";
import { ALLOW_LOOPBACK, Receiver } from "./support/receiver";
import { ANYWAY, allPages, arsenal, graph, weapon } from "./support/samples";

const daemon = useDaemon({ flags: ALLOW_LOOPBACK });

async function fork(main: Client, name = "try", from?: string | number) {
  const reply = await main.post("branches", { name, from });
  expect(reply.status, reply.text).toBe(201);
  return main.on(name);
}

async function forked(files: Record<string, unknown> = { "weapons.json": arsenal(), "note.txt": "one" }) {
  const main = await daemon.project(files);
  return { main, branch: await fork(main) };
}

const tune = (api: Client, fields: object) => api.patch("arsenals/weapons", { WRENCH: fields });
const wrench = async (api: Client) => (await api.get("files/weapons.json")).json.WRENCH;
const code = async (reply: Promise<{ json }>) => (await reply).json.code;

test("a branch starts as main was, and each then goes its own way", async () => {
  const { main, branch } = await forked();
  expect((await branch.get("manifest")).json).toEqual((await main.get("manifest")).json);
  const { etag } = await main.get("files/note.txt");
  expect((await branch.put("files/note.txt", "two", { "if-match": etag })).json.revision).toBe(3);
  expect((await branch.put("files/new.txt", "new")).headers.location).toMatch(/new\.txt\?branch=try$/);
  await main.store({ "later.txt": "later" });
  await main.delete("files/weapons.json", ANYWAY);
  expect(await pathsIn(main)).toEqual(["later.txt", "note.txt"]);
  expect(await pathsIn(branch)).toEqual(["new.txt", "note.txt", "weapons.json"]);
  expect((await main.on("main").get("files/note.txt")).text).toBe("one");
  expect((await branch.get("arsenals/weapons")).json).toEqual(arsenal());
  expect((await branch.get("commits?path=note.txt")).json.items.map(({ seq }) => seq)).toEqual([3, 2]);
  expect((await main.get("branches/try")).json).toMatchObject({ seq: 4, from: "main", ahead: 2, behind: 2 });
  expect(await code(branch.get(`manifest?known=${(await main.get("manifest")).json.commit}`))).toBe("other-history");
  expect((await daemon.api.get("projects")).json.items.map(({ id }) => id)).not.toContain(`${main.project}@try`);
  expect(await code(daemon.api.in(`${main.project}@try`).get(""))).toBe("unknown-project");
});

test("names, starting points and lists", async () => {
  const { main } = await forked();
  for (const name of ["", "a b", "-a", "a/", "a//b", "a/../b", "a@b", "12", "HEAD", "x".repeat(101)])
    expect((await main.post("branches", { name })).status, name).toBe(422);
  for (const name of ["try", "TRY", "Main"]) expect(await code(main.post("branches", { name }))).toBe("exists");
  expect(await code(main.post("branches", { name: "x", from: "none" }))).toBe("unknown-branch");
  expect(await code(main.on("Try").put("files/x.txt", "x"))).toBe("unknown-branch");
  await main.post("releases", { name: "v1", at: 1 });
  expect(await pathsIn(await fork(main, "fix/v1", "v1"))).toEqual(["weapons.json"]);
  expect(await pathsIn(await fork(main, "empty", 0))).toEqual([]);
  expect((await main.get("branches/fix%2Fv1")).json).toMatchObject({ name: "fix/v1", author: "admin", behind: 1 });
  const names = (await allPages(main, "branches", 1)).flat().map(({ name }) => name);
  expect(names).toEqual(["main", "empty", "fix/v1", "try"]);
  for (let depth = 2; depth <= 7; depth++) await fork(main, `d${depth}`, depth > 2 ? `d${depth - 1}` : "try");
  expect(await pathsIn(main.on("d7"))).toEqual(["note.txt", "weapons.json"]);
  expect(await code(main.post("branches", { name: "d8", from: "d7" }))).toBe("limit");
  expect(await code(main.post("branches/try/merge?into=empty"))).toBe("wrong-branch");
  expect(await code(main.on("try").post("releases", { name: "v2" }))).toBe("wrong-branch");
});

test("a clash is settled once, however often the two are merged", async () => {
  const { main, branch } = await forked();
  await tune(branch, { damage: 20 });
  await tune(main, { damage: 30, weaponSpeed: 6 });
  const { conflicts } = (await main.post("branches/try/update")).json;
  expect(conflicts).toMatchObject([{ path: "weapons.json", pointer: "/WRENCH/damage", mine: 20, theirs: 30 }]);
  expect((await main.post("branches/try/merge")).json.conflicts).toEqual(conflicts);
  expect((await main.get("branches/try/changes")).json.conflicts).toEqual(conflicts);
  expect((await main.post(`branches/try/update?resolve=${conflicts[0].id}:mine`)).status).toBe(201);
  expect(await wrench(branch)).toMatchObject({ damage: 20, weaponSpeed: 6 });
  expect((await main.post("branches/try/update")).status).toBe(200);

  await tune(main, { weaponSpeed: 7 });
  const changes = (await main.get("branches/try/changes")).json;
  expect(changes).toMatchObject({ conflicts: [], items: [{ path: "weapons.json", differenceCount: 1 }] });
  expect((await main.post("branches/try/merge")).json.changes).toMatchObject([{ merged: true }]);
  expect(await wrench(main)).toMatchObject({ damage: 20, weaponSpeed: 7 });
  expect((await main.get("commits")).json.items[0].message).toBe("Merge try into main");

  await tune(main, { damage: 40 });
  await tune(branch, { damage: 50 });
  expect((await main.post("branches/try/merge?prefer=theirs")).json.changes).toMatchObject([{ changed: false }]);
  expect((await main.post("branches/try/merge")).status).toBe(200);
  await main.post("branches/try/update");
  expect(await wrench(branch)).toMatchObject({ damage: 40, weaponSpeed: 7 });
  expect((await main.get("branches/try")).json).toMatchObject({ ahead: 0, behind: 0 });
});

test("a merge takes exactly the head that it names", async () => {
  const { main, branch } = await forked();
  await tune(branch, { damage: 20 });
  const { head } = (await main.get("branches/try/changes")).json;
  await tune(branch, { damage: 9000 });
  expect(await code(main.post(`branches/try/merge?head=${head}`))).toBe("branch-moved");
  expect(await wrench(main)).toMatchObject({ damage: 10 });
  expect((await main.post(`branches/try/merge?head=${(await main.get("branches/try")).json.commit}`)).status).toBe(201);
});

test("merges that race with each other and with saves lose nothing", async () => {
  const { main, branch } = await forked();
  await tune(branch, { damage: 20 });
  const replies = await Promise.all([
    ...[1, 2, 3].flatMap(() => [main.post("branches/try/merge"), main.post("branches/try/update")]),
    tune(main, { weaponSpeed: 6 }),
  ]);
  expect(replies.filter(({ status }) => status >= 300)).toEqual([]);
  await main.post("branches/try/update");
  for (const api of [main, branch]) expect(await wrench(api)).toMatchObject({ damage: 20, weaponSpeed: 6 });
});

test("a merge is checked as any commit is", async () => {
  const { main, branch } = await forked({ "blade.glb": "not a model", "hero.graph": graph() });
  await main.store({ "sword.smweapon": weapon(), "Readme.txt": "main" });
  await branch.store({ "README.txt": "branch" });
  await branch.delete("files/blade.glb", ANYWAY);
  expect((await main.post("branches/try/merge")).json).toMatchObject({ code: "in-use", usedBy: ["sword.smweapon"] });
  expect(await code(main.post("branches/try/merge?force=true"))).toBe("path-clash");
  await branch.delete("files/README.txt", ANYWAY);
  await branch.put("files/hero.graph?draft=true", { root: 1 }, ANYWAY);
  expect((await branch.get("files/hero.graph?channel=head")).json).toEqual(graph());
  expect((await main.post("branches/try/merge?force=true")).json.changes).toMatchObject([{}, { draft: true }]);
  expect((await main.get("files/hero.graph?channel=head")).json).toEqual(graph());
});

test("a branch spells names as its own files do, whatever main has done since", async () => {
  const { main, branch } = await forked({ "Old/a.txt": "a", "Kept.txt": "k" });
  await main.delete("files/Old/a.txt", ANYWAY);
  await main.store({ "New/b.txt": "b" });
  const add = (path: string) => branch.post("commits", { changes: [{ op: "put", path, text: "x" }] });
  for (const path of ["old/c.txt", "Old/A.txt", "kept.txt", "old"])
    expect(await code(add(path)), path).toBe("path-clash");
  await branch.delete("files/Kept.txt", ANYWAY);
  for (const path of ["new/B.txt", "kept.txt", "Old/c.txt"]) expect((await add(path)).status, path).toBe(201);
});

test("problems and references are by branch, for more branches than there are indexes", async () => {
  const main = await daemon.project({ "sword.smweapon": weapon(), "blade.glb": "not a model" });
  const problems = async (api: Client, at = "head") => (await api.get(`problems?at=${at}`)).json.items;
  const branches = [];
  for (let i = 0; i < 6; i++) {
    branches.push(await fork(main, `b${i}`));
    await branches[i].store({ [`w${i}.smweapon`]: { ...weapon(`w${i}`), modelAssetId: i % 2 ? "gone" : "blade" } });
    if (i % 3 === 0) await branches[i].delete("files/blade.glb?force=true", ANYWAY);
  }
  const expected = [];
  for (const api of [main, ...branches]) {
    // An old commit is examined afresh.
    const seq = await api.store({ "note.txt": "x" });
    expected.push(await problems(api, `${seq - 1}`));
  }
  expect(new Set(expected.map((each) => JSON.stringify(each))).size).toBeGreaterThan(4);
  for (const _ of [1, 2])
    for (const [i, api] of [main, ...branches].entries()) expect(await problems(api)).toEqual(expected[i]);
  const users = async (api: Client) => (await api.get("references/blade.glb")).json.usedBy.map(({ path }) => path);
  expect(await users(branches[2])).toEqual(["sword.smweapon", "w2.smweapon"]);
  expect(await users(main)).toEqual(["sword.smweapon"]);
});

test("locks hold on every branch and stop a merge, but no update; drafts are by branch", async () => {
  const { main, branch } = await forked();
  const other = main.as(await daemon.token("editor"));
  await tune(branch, { damage: 20 });
  await other.on("try").put("locks/weapons.json", {});
  for (const api of [main, branch]) expect(await code(tune(api, { damage: 1 }))).toBe("locked");
  expect(await code(main.post("branches/try/merge"))).toBe("locked");
  await tune(other, { weaponSpeed: 6 });
  expect((await main.post("branches/try/update")).status).toBe(201);

  const { id } = (await branch.post("drafts", { path: "note.txt", baseRevision: 2, text: "two" })).json;
  expect((await main.get("drafts")).json.items).toEqual([]);
  expect(await code(main.post(`drafts/${id}/commit`))).toBe("unknown-draft");
  await branch.post(`drafts/${id}/commit`);
  expect([(await main.get("files/note.txt")).text, (await branch.get("files/note.txt")).text]).toEqual(["one", "two"]);
});

test("deleting asks before it loses work, frees the name and the space, and spares the branches made from it", async () => {
  const { main, branch } = await forked();
  const contents = async () => (await daemon.api.get("integrity")).json.contents;
  const before = await contents();
  await branch.store({ "only-here.txt": "only on the branch" });
  const child = await fork(main, "child", "try");
  const editor = await Peer.join(branch, "editor");
  expect(await code(main.delete("branches/main"))).toBe("wrong-branch");
  expect(await code(main.delete("branches/try"))).toBe("unmerged");
  expect((await main.delete("branches/child")).status).toBe(204);
  await fork(main, "child", "try");
  expect((await main.delete("branches/try?force=true")).status).toBe(204);
  expect(await editor.closed()).toMatchObject({ reason: "The branch was deleted." });
  expect(await code(branch.get("manifest"))).toBe("unknown-branch");
  expect((await child.get("files/only-here.txt")).text).toBe("only on the branch");
  expect((await main.get("branches/child")).json).toMatchObject({ from: "main", ahead: 1 });
  expect(await pathsIn(await fork(main))).toEqual(["note.txt", "weapons.json"]);
  expect(await contents()).toBe(before + 1);
  await main.delete("branches/child?force=true");
  expect(await contents()).toBe(before);
});

test("commits and presence reach only their branch, and every editor sees every game", async () => {
  const { main, branch } = await forked();
  const [onMain, onBranch] = [await Peer.join(main, "editor"), await Peer.join(branch, "editor")];
  const game = await Peer.join(branch, "game");
  expect(game.welcome).toMatchObject({ branch: "try", seq: 2 });
  expect(await onMain.next("game.joined")).toMatchObject({ branch: "try" });
  onBranch.send({ type: "presence", paths: ["note.txt"] });
  await branch.store({ "a.txt": "a" });
  await main.store({ "b.txt": "b" });
  expect(await game.next("commit")).toMatchObject({ seq: 3, changes: [{ path: "a.txt" }] });
  await onBranch.next("presence");
  await onMain.next("commit", ({ changes }) => changes[0].path === "b.txt");
  expect([await onMain.drain(), await game.drain()]).toEqual([[{ type: "changed", what: "branches" }], []]);

  const late = await Peer.join(branch, "editor", { since: 1 });
  const missed = [await late.next("commit"), await late.next("commit")];
  expect(missed.map(({ changes }) => changes[0].path)).toEqual(["note.txt", "a.txt"]);
  await late.next("presence");
  const moved = await Peer.join(branch, "game", { known: (await main.get("manifest")).json.commit });
  expect(await moved.next()).toMatchObject({ type: "reset", seq: 3 });
});

test("a game's token reads its own branch, and no other", async () => {
  const { main, branch } = await forked();
  await branch.store({ "note.txt": "two" });
  const make = (more: object) =>
    daemon.api.post("tokens", { name: "game", role: "game", project: main.project, channel: "head", ...more });
  expect((await make({ branch: "none" })).status).toBe(422);
  expect((await make({ branch: "try", role: "viewer", channel: undefined })).status).toBe(422);
  const [ofMain, ofBranch] = [
    main.as((await make({})).json.token),
    main.as((await make({ branch: "try" })).json.token),
  ];
  expect([(await ofMain.get("files/note.txt")).text, (await ofBranch.get("files/note.txt")).text]).toEqual([
    "one",
    "two",
  ]);
  expect((await Peer.join(ofBranch, "game")).welcome.branch).toBe("try");
  for (const api of [ofMain.on("try"), ofMain.on("none"), ofBranch.on("main")]) {
    expect(await code(api.get("files/note.txt"))).toBe("wrong-branch");
    const peer = await Peer.connect(api);
    peer.send({ type: "hello", role: "game", project: main.project, branch: api.branch });
    expect(await peer.next()).toMatchObject({ code: "wrong-branch" });
  }
});

test("webhooks and the audit log know, and a webhook for commits hears only of main's", async () => {
  const main = await daemon.project();
  const [commits, branches] = [await Receiver.start(), await Receiver.start()];
  await main.post("webhooks", { url: commits.url, events: ["commit"] });
  await main.post("webhooks", { url: branches.url, events: ["branch"] });
  await (await fork(main)).store({ "a.txt": "a" });
  await main.post("branches/try/merge");
  await main.delete("branches/try");
  expect((await branches.payloads(4)).map(({ data }) => data)).toMatchObject([
    { action: "created", branch: "try", from: "main", seq: 0 },
    { action: "committed", branch: "try", seq: 1, changes: [{ path: "a.txt" }] },
    { action: "merged", branch: "try", into: "main", seq: 1 },
    { action: "deleted", branch: "try" },
  ]);
  expect(await commits.payloads(1)).toMatchObject([
    { project: main.project, data: { message: "Merge try into main" } },
  ]);
  expect((await daemon.api.get(`audit?project=${main.project}&action=branch`)).json.items).toMatchObject([
    { action: "branch.deleted" },
    { action: "branch.merged", detail: "try into main, at commit 1." },
    { action: "branch.created" },
  ]);
});
