import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { type Client, ROOT, useDaemon } from "./support";
import { Peer } from "./support/peer";
import { Browser, CHEAP_PASSWORDS } from "./support/people";
import { folderFor } from "./support/projects";
import { ALLOW_LOOPBACK, Receiver } from "./support/receiver";
import { ANYWAY, allPages, arsenal, graph, weapon } from "./support/samples";

const daemon = useDaemon({ flags: [...ALLOW_LOOPBACK, ...CHEAP_PASSWORDS] });

const code = async (reply: Promise<{ json }>) => (await reply).json.code;
const tune = (api: Client, fields: object) => api.patch("arsenals/weapons", { WRENCH: fields });
const wrench = async (api: Client) => (await api.get("files/weapons.json")).json.WRENCH;
const read = async (api: Client) => (await api.get("proposals/1")).json;
const approve = async (api: Client) => api.put("proposals/1/approval", { head: (await read(api)).head });

async function member(main: Client, name: string, role = "editor") {
  const { token } = (await daemon.api.post("tokens", { name, role, project: main.project })).json;
  return main.as(token);
}

/** Ada has a branch, and has proposed it. */
async function proposed(protection = {}, files: Record<string, unknown> = { "weapons.json": arsenal() }) {
  const main = await daemon.project(files);
  const [ada, bo] = [await member(main, "Ada"), await member(main, "Bo")];
  await ada.post("branches", { name: "try" });
  expect((await main.put("protection", protection)).status).toBe(200);
  expect((await ada.post("proposals", { branch: "try", title: "A harder wrench" })).status).toBe(201);
  return { main, ada, bo, branch: ada.on("try") };
}

describe("a proposal", () => {
  test("of a team of one is merged with no approval, and still shows what it did", async () => {
    const { main, ada, branch } = await proposed();
    expect(await code(ada.post("proposals/1/merge"))).toBe("nothing-to-merge");
    await tune(branch, { damage: 20 });
    await tune(main, { weaponSpeed: 6 });
    const changes = (await main.get("proposals/1/changes")).json;
    expect(changes).toMatchObject({ base: 2, conflicts: [], items: [{ path: "weapons.json" }] });
    expect(changes.items[0].differences).toMatchObject([{ pointer: "/WRENCH/damage" }]);
    expect((await ada.post(`proposals/1/merge?head=${changes.head}`)).status).toBe(201);
    expect(await wrench(main)).toMatchObject({ damage: 20, weaponSpeed: 6 });
    expect((await main.get("files/weapons.json")).text).toBe(changes.files[0].text);
    expect((await main.get("commits")).json.items[0].message).toBe("A harder wrench (proposal 1)");

    await tune(branch, { damage: 30 });
    expect(await code(ada.post("proposals/1/merge"))).toBe("not-open");
    await main.delete("branches/try?force=true");
    expect(await read(main)).toMatchObject({ state: "merged", endedBy: "Ada", seq: 3, head: changes.head });
    expect((await main.get("proposals/1/changes")).json.items[0].differences).toEqual(changes.items[0].differences);
    expect((await main.get("proposals/1/checks")).json).toMatchObject({ passed: true, base: 2 });
  });

  test("loses the approval of somebody who is revoked", async () => {
    const { main, ada, bo, branch } = await proposed({ proposals: true, approvals: 1 });
    await tune(branch, { damage: 20 });
    expect((await approve(bo)).json.missingApprovals).toBe(0);
    const { items } = (await daemon.api.get("tokens")).json;
    await daemon.api.delete(
      `tokens/${items.find(({ name, project }) => name === "Bo" && project === main.project).id}`,
    );
    expect(await code(ada.post("proposals/1/merge"))).toBe("unapproved");
  });

  test("is reworded, closed and reopened, and ends with its branch", async () => {
    const { main, ada, branch } = await proposed();
    const again = () => ada.post("proposals", { branch: "try", title: "Again" });
    expect(await code(again())).toBe("exists");
    for (const title of ["", " ", "a\nb", "x".repeat(201)])
      expect((await ada.patch("proposals/1", { title })).status, title).toBe(422);
    expect(await code(ada.post("proposals", { branch: "main", title: "x" }))).toBe("wrong-branch");
    expect(await code(ada.post("proposals", { branch: "none", title: "x" }))).toBe("unknown-branch");
    expect(await code(ada.get("proposals/2"))).toBe("unknown-proposal");
    expect(await code((await daemon.project()).get("proposals/1"))).toBe("unknown-proposal");
    expect((await ada.patch("proposals/1", { description: "Why" })).json).toMatchObject({ state: "open" });
    expect((await ada.patch("proposals/1", { state: "closed" })).json).toMatchObject({ description: "Why" });
    await again();
    expect(await code(ada.patch("proposals/1", { state: "open" }))).toBe("exists");
    await tune(branch, { damage: 20 });
    await ada.post("branches/try/merge");
    expect((await ada.patch("proposals/1", { state: "open" })).json).not.toHaveProperty("endedBy");
    expect((await main.get("proposals?state=merged")).json.items).toMatchObject([{ id: 2, seq: 2 }]);
    await ada.delete("branches/try");
    await ada.post("branches", { name: "try" });
    expect(await code(ada.patch("proposals/1", { state: "open" }))).toBe("unknown-branch");
    expect(await code(ada.get("proposals/1/changes"))).toBe("unknown-branch");
    expect((await allPages(main, "proposals", 1)).flat().map(({ state }) => state)).toEqual(["merged", "closed"]);
    expect((await main.get("proposals?state=all")).status).toBe(400);
  });

  test("takes comments, also from a viewer", async () => {
    const { main, bo } = await proposed();
    await bo.post("proposals/1/comments", { text: "Too <b>strong</b>?\nSee the range." });
    await (await member(main, "Cy", "viewer")).post("proposals/1/comments", { text: "Fine" });
    expect((await bo.post("proposals/1/comments", { text: " " })).status).toBe(422);
    expect((await allPages(main, "proposals/1/comments", 1)).flat()).toMatchObject([
      { author: "Bo", text: "Too <b>strong</b>?\nSee the range." },
      { author: "Cy" },
    ]);
    expect((await read(main)).commentCount).toBe(2);
  });

  test("loses its approvals to a new commit, and is merged only as it was reviewed", async () => {
    const { main, ada, bo, branch } = await proposed({ proposals: true, approvals: 1 });
    await tune(branch, { damage: 20 });
    expect(await code(ada.post("proposals/1/merge"))).toBe("unapproved");
    expect(await code(approve(ada))).toBe("own-work");
    const { head, missingApprovals } = (await approve(bo)).json;
    expect(missingApprovals).toBe(0);
    await tune(branch, { damage: 999 });
    expect(await read(main)).toMatchObject({ approvals: [], withdrawn: [{ name: "Bo", head }], missingApprovals: 1 });
    expect(await code(bo.put("proposals/1/approval", { head }))).toBe("branch-moved");
    expect(await code(main.post("proposals/1/merge"))).toBe("unapproved");
    await approve(bo);
    expect(await code(bo.post(`proposals/1/merge?head=${head}`))).toBe("branch-moved");
    expect((await bo.delete("proposals/1/approval")).json.missingApprovals).toBe(1);
    expect((await wrench(main)).damage).toBe(10);
  });

  test("that is merged while its branch is written to gives main only what was approved", async () => {
    const { main, ada, bo, branch } = await proposed({ proposals: true, approvals: 1, checks: true });
    await tune(branch, { damage: 20 });
    await approve(bo);
    const [merge] = await Promise.all([ada.post("proposals/1/merge"), tune(branch, { damage: 999 })]);
    expect((await wrench(main)).damage).toBe(merge.status === 201 ? 20 : 10);
  });

  test("needs somebody else's approval of each contributor's work", async () => {
    const { ada, bo, branch } = await proposed({ proposals: true, approvals: 1 });
    await tune(branch, { damage: 20 });
    await tune(bo.on("try"), { weaponSpeed: 9 });
    expect((await approve(bo)).json.missingApprovals).toBe(1);
    expect((await approve(ada)).json.missingApprovals).toBe(0);
    expect((await ada.post("proposals/1/merge")).status).toBe(201);
  });

  test("counts work as its author's through a branch of the branch, and through their own token", async () => {
    const { main, ada } = await proposed({ proposals: true, approvals: 1 });
    const eve = await Browser.invite(daemon, "Eve", "editor");
    const { token } = (await eve.post("session/tokens", { name: "Laptop", role: "editor" })).json;
    await ada.post("branches", { name: "inner", from: "try" });
    await tune(main.as(token).on("inner"), { damage: 20 });
    expect((await ada.post("branches/inner/merge?into=try")).status).toBe(201);
    expect((await approve(eve.in(main.project))).json).toMatchObject({
      approvals: [{ name: "Eve" }],
      missingApprovals: 1,
    });
  });

  describe("counts work as its author's", () => {
    /** Bo's work has come into Ada's branch through an inner one. */
    async function withInnerWork() {
      const team = await proposed({ proposals: true, approvals: 1 });
      await team.ada.post("branches", { name: "inner", from: "try" });
      await tune(team.bo.on("inner"), { damage: 20 });
      expect((await team.ada.post("branches/inner/merge?into=try")).status).toBe(201);
      return team;
    }

    test("once its branch is deleted, until main has it", async () => {
      const { ada, bo, branch } = await withInnerWork();
      expect((await ada.delete("branches/inner")).status).toBe(204);
      expect((await approve(bo)).json.missingApprovals).toBe(1);
      await approve(ada);
      expect((await ada.post("proposals/1/merge")).status).toBe(201);

      await tune(branch, { damage: 30 });
      const { head } = (await ada.post("proposals", { branch: "try", title: "Harder still" })).json;
      expect((await bo.put("proposals/2/approval", { head })).json.missingApprovals).toBe(0);
    });

    test("on a branch that is made afterwards", async () => {
      const { ada, bo } = await withInnerWork();
      await ada.post("branches", { name: "later", from: "try" });
      const { head } = (await ada.post("proposals", { branch: "later", title: "The same" })).json;
      expect((await bo.put("proposals/2/approval", { head })).json.missingApprovals).toBe(1);
    });

    test("once its commit is pruned", async () => {
      const { main, bo, branch } = await proposed({ proposals: true, approvals: 1 });
      await tune(bo.on("try"), { damage: 20 });
      await tune(branch, { weaponSpeed: 9 });
      expect((await main.on("try").post("prune", { before: 3 })).json.revisions).toBe(1);
      expect((await approve(bo)).json.missingApprovals).toBe(1);
    });
  });

  test("loses the approval of somebody who may no longer approve it, and keeps their others", async () => {
    const flo = await Browser.invite(daemon, "Flo", "editor");
    const mains: Client[] = [];
    for (let i = 0; i < 3; i++) {
      const { main, branch } = await proposed({ proposals: true, approvals: 1 });
      await tune(branch, { damage: 20 });
      await approve(flo.in(main.project));
      mains.push(main);
    }
    const missing = () => Promise.all(mains.map(async (main) => (await read(main)).missingApprovals));
    await mains[0].put("members/Flo", { role: "viewer" });
    await mains[1].put("members/Flo", { role: "admin" });
    expect(await missing()).toEqual([1, 0, 0]);
    await daemon.api.patch("people/Flo", { role: "viewer" });
    expect(await missing()).toEqual([1, 0, 1]);
    await mains[1].delete("members/Flo");
    expect(await missing()).toEqual([1, 1, 1]);
    expect(await code(mains[1].post("proposals/1/merge"))).toBe("unapproved");
  });

  test("that clashes with main is settled on its branch, which makes no contributor", async () => {
    const { main, ada, bo, branch } = await proposed();
    await tune(branch, { damage: 20 });
    await tune(main, { damage: 30 });
    await main.put("protection", { proposals: true, approvals: 1 });
    await approve(bo);
    expect((await bo.get("proposals/1/changes")).json.conflicts).toMatchObject([{ mine: 20, theirs: 30 }]);
    expect(await code(ada.post("proposals/1/merge"))).toBe("merge-conflict");
    expect((await ada.post("proposals/1/merge?prefer=mine")).status).toBe(400);
    await bo.post("branches/try/update?prefer=mine");
    expect(await code(ada.post("proposals/1/merge"))).toBe("unapproved");
    await approve(bo);
    await ada.post("proposals/1/merge");
    expect((await wrench(main)).damage).toBe(20);
  });

  test("has editors told of each change that its page shows, and games of none", async () => {
    const { main, bo, branch } = await proposed();
    const [editor, game] = [await Peer.join(main, "editor"), await Peer.join(main, "game")];
    await tune(branch, { damage: 20 });
    await bo.post("proposals/1/comments", { text: "Fine." });
    await bo.put("proposals/1/approval", { head: "1-0" });
    await approve(bo);
    await main.put("protection", { proposals: true });
    await main.delete("branches/try?force=true");
    for (const what of ["branches", "proposals", "proposals", "protection", "branches"])
      expect(await editor.next("changed")).toMatchObject({ what });
    expect((await game.drain()).filter(({ type }) => type === "changed")).toEqual([]);
  });

  test("is known to webhooks and the audit log", async () => {
    const main = await daemon.project();
    const receiver = await Receiver.start();
    await main.post("webhooks", { url: receiver.url, events: ["proposal", "protection"] });
    await main.put("protection", { proposals: true });
    await main.post("branches", { name: "try" });
    await main.on("try").store({ "a.txt": "a" });
    await main.post("proposals", { branch: "try", title: "A" });
    const bo = await member(main, "Bo");
    await bo.post("proposals/1/comments", { text: "Good" });
    await approve(bo);
    await bo.post("proposals/1/merge");
    expect(await receiver.payloads(5)).toMatchObject([
      { type: "protection", data: { proposals: true } },
      { type: "proposal", data: { action: "opened", proposal: 1, title: "A", branch: "try" } },
      { author: "Bo", data: { action: "commented", comment: "Good" } },
      { data: { action: "approved" } },
      { data: { action: "merged", seq: 1 } },
    ]);
    const { items } = (await daemon.api.get(`audit?project=${main.project}`)).json;
    expect(items.map(({ action }) => action).filter((action) => /^pro[pt]/.test(action))).toEqual([
      ...["merged", "approved", "commented", "opened"].map((action) => `proposal.${action}`),
      "protection.changed",
    ]);
  });
});

describe("a proposal's checks", () => {
  const checks = async (api: Client) => (await api.get("proposals/1/checks")).json;

  test("count the problems that the merge would bring, and not those that main has", async () => {
    const model = readFileSync(join(ROOT, "examples/demo/project/models/sword.glb"));
    const files = { "old.smweapon": { ...weapon("old"), modelAssetId: "gone" }, "blade.glb": model };
    const { main, ada, branch } = await proposed({}, files);
    await branch.store({ "sword.smweapon": weapon() });
    expect(await checks(main)).toMatchObject({ passed: true });
    await main.delete("files/blade.glb", ANYWAY);
    await main.put("protection", { proposals: true, checks: true });
    const found = await checks(main);
    expect(found).toMatchObject({ passed: false, diagnostics: [{ path: "sword.smweapon" }] });
    expect((await ada.post("proposals/1/merge")).json).toMatchObject({
      code: "checks-failed",
      diagnostics: found.diagnostics,
    });
    await branch.delete("files/sword.smweapon", ANYWAY);
    await branch.store({ "note.txt": "Not yet" });
    expect((await ada.post("proposals/1/merge")).status).toBe(201);
  });

  test("hold for proposals that are merged at once, of which two pass only apart", async () => {
    const model = readFileSync(join(ROOT, "examples/demo/project/models/sword.glb"));
    const { main, branch } = await proposed({ proposals: true, checks: true }, { "blade.glb": model });
    await branch.store({ "sword.smweapon": weapon() });
    for (const name of ["b", "c", "d"]) {
      await main.post("branches", { name });
      await (name === "b" ? main.on(name).delete("files/blade.glb", ANYWAY) : main.on(name).store({ [name]: name }));
      await main.post("proposals", { branch: name, title: name });
    }
    const merges = await Promise.all([1, 2, 3, 4].map((id) => main.post(`proposals/${id}/merge?force=true`)));
    const outcomes = merges.map(({ json }) => json.code ?? "merged");
    expect([outcomes.slice(0, 2).sort(), outcomes.slice(2)]).toEqual([
      ["checks-failed", "merged"],
      ["merged", "merged"],
    ]);
  });

  test("name a recording that differs, also once the branch has accepted or deleted it", async () => {
    const clips = [{ slot: "idle", index: 0, weight: 1 }];
    const nodes = [{ path: "root" }, { path: "root/idle", from: 0, to: 0, loops: true, clips }];
    const snapshot = { type: "BacklotSnapshot", schemaVersion: "1.0", step: 0, time: 0, random: "7", set: 0, nodes };
    const recording = JSON.stringify({
      type: "BacklotRecording",
      schemaVersion: "1.0",
      graph: "hero.graph",
      start: { graph: 0, snapshot },
      steps: [{ dt: 0.25, inputs: { speed: 2 }, count: 4 }],
      graphs: [{ lengths: [1, 1], text: JSON.stringify(graph()) }],
    });
    const files = { "hero.graph": graph(), "walk.recording": recording };
    const { main, ada, branch } = await proposed({ proposals: true, checks: true }, files);
    await branch.store({ "hero.graph": graph("speed >= 1.5") });
    expect(await checks(main)).toMatchObject({ passed: true, recordings: [] });
    await branch.store({ "hero.graph": graph("speed >= 3") });
    const differing = { path: "walk.recording", sentence: expect.stringContaining("root/walk") };
    expect(await checks(main)).toMatchObject({ passed: false, recordings: [{ ...differing, outcome: "fails" }] });
    expect(await code(ada.post("proposals/1/merge"))).toBe("checks-failed");
    expect((await branch.put("recordings/walk/accepted", {})).status).toBe(200);
    expect(await checks(main)).toMatchObject({ passed: true, recordings: [{ ...differing, outcome: "accepted" }] });
    await branch.delete("files/walk.recording", ANYWAY);
    expect(await checks(main)).toMatchObject({ passed: true, recordings: [{ ...differing, outcome: "deleted" }] });
  });
});

describe("protection", () => {
  test("of main refuses every other way to change it, also to an administrator", async () => {
    const { main, branch } = await proposed({}, { "weapons.json": arsenal(), "note.txt": "one" });
    expect((await main.get("protection")).json).toEqual({
      proposals: false,
      approvals: 0,
      checks: false,
      channels: {},
    });
    await main.put("protection", { proposals: true });
    await tune(branch, { damage: 20 });
    const draft = (await main.post("drafts", { path: "new.txt", baseRevision: 0, text: "new" })).json.id;
    const writes = [
      () => main.put("files/new.txt", "new"),
      () => main.delete("files/note.txt", ANYWAY),
      () => tune(main, { damage: 1 }),
      () => main.post("weapons", weapon()),
      () => main.post("commits", { message: "x", changes: [{ op: "put", path: "new.txt", text: "new" }] }),
      () => main.post("renames", { path: "note.txt", to: "other.txt" }),
      () => main.post("restores", { at: 1 }),
      () => main.post(`drafts/${draft}/commit`),
      () => main.post("branches/try/merge"),
    ];
    for (const write of writes)
      expect((await write()).json, `${write}`).toMatchObject({ status: 403, code: "protected" });
    expect((await main.get("")).json.seq).toBe(2);
    await main.put("protection", {});
    expect((await main.put("files/new.txt", "new")).status).toBe(201);
  });

  test("of main leaves a folder its edit, which can then go to a branch", async () => {
    const { main, branch } = await proposed({ proposals: true }, { "note.txt": "one" });
    const { folder, backlot } = folderFor(daemon, main);
    await backlot("pull");
    writeFileSync(join(folder, "note.txt"), "two");
    expect(await backlot("sync")).toMatchObject({ status: 1, stderr: expect.stringContaining("Main is protected") });
    expect((await backlot("sync", "--branch", "try")).status).toBe(0);
    expect([(await main.get("files/note.txt")).text, (await branch.get("files/note.txt")).text]).toEqual([
      "one",
      "two",
    ]);
  });

  test("of a channel lets only those named move it, and outlasts them", async () => {
    const main = await daemon.project({ "a.txt": "a" });
    const dee = (await Browser.invite(daemon, "Dee", "editor")).in(main.project);
    const robot = await member(main, "Robot");
    for (const name of ["v1", "v2"]) await main.post("releases", { name });
    const { json } = await main.put("protection", { channels: { live: ["dee", "Robot"], frozen: [] } });
    expect(json.channels).toEqual({ frozen: [], live: ["Dee", "Robot"] });
    for (const name of ["live", "LIVE", "frozen"])
      expect(await code(main.put(`channels/${name}`, { release: "v1" }))).toBe("protected");
    expect((await main.put("channels/beta", { release: "v1" })).status).toBe(201);
    expect((await dee.put("channels/live", { release: "v1" })).status).toBe(201);
    expect((await robot.put("channels/live", { release: "v2" })).status).toBe(200);
    expect((await main.post("channels/live/rollback")).json.detail).toContain("moved by: Dee, Robot.");
    expect(await code(main.delete("channels/live"))).toBe("protected");
    await daemon.api.delete("people/Dee");
    const newcomer = (await Browser.invite(daemon, "Dee", "editor")).in(main.project);
    expect(await code(newcomer.post("channels/live/rollback"))).toBe("protected");
    expect(await code((await member(main, "Robot")).post("channels/live/rollback"))).toBe("protected");
    expect((await robot.post("channels/live/rollback")).json.release).toBe("v1");
  });

  test("that makes no sense is refused, and what was there stays", async () => {
    const main = await daemon.project();
    const kept = (await main.put("protection", { proposals: true, approvals: 2 })).json;
    const bad = [
      { approvals: 1 },
      { proposals: true, approvals: 11 },
      { channels: { head: [] } },
      { channels: { a: "b" } },
    ];
    for (const body of bad) expect((await main.put("protection", body)).status, JSON.stringify(body)).toBe(422);
    expect(await code(main.put("protection", { channels: { live: ["Nobody"] } }))).toBe("unknown-person");
    expect((await main.get("protection")).json).toEqual(kept);
  });
});
