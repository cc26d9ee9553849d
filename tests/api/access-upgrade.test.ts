// What an upgrade makes of the captures, tokens, locks and drafts of 0.1.0. See tests/stored/databases/record-team.mjs.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { Daemon, ROOT, temporaryFolder } from "./support";
import { Browser } from "./support/people";

const stored = (name: string) => gunzipSync(readFileSync(join(ROOT, "tests/stored/databases", name)));
const { tokens, account, captures, seq } = JSON.parse(stored("7-team.json.gz").toString());

async function upgrade(sql = "") {
  const data = temporaryFolder();
  writeFileSync(join(data, "backlot.db"), stored("7-team.db.gz"));
  execFileSync("sqlite3", ["-bail", join(data, "backlot.db")], { input: sql });
  const daemon = await Daemon.start({ data });
  return { daemon, project: daemon.api.in("p") };
}

test("captures leave the head and the releases, and keep every byte through a pruning", async () => {
  const { daemon, project } = await upgrade();
  const game = project.as(tokens.live);
  const paths = async (client) => (await client.get("files")).json.items.map(({ path }) => path);
  for (const client of [project, game])
    expect(await paths(client)).toEqual(["captures/take 1.txt", expect.stringMatching(/\.graph$/)]);
  expect((await game.get("releases/live/bundle")).text).not.toContain("PLAYER");
  expect((await project.get("releases/v1")).json.fileCount).toBe(2);
  expect((await daemon.api.get("audit?action=release.changed")).json.items).toMatchObject([{ project: "p" }]);
  const [commit] = (await project.get("commits")).json.items;
  expect(commit).toMatchObject({ seq: seq + 1, changes: Array(5).fill({ op: "delete" }) });
  expect((await daemon.api.in("q").get("")).json.seq).toBe(0);
  expect((await project.post("releases", { name: "old", at: seq })).json.fileCount).toBe(2);

  expect((await project.post("prune", { before: seq + 1 })).json.revisions).toBe(7);
  expect((await project.get("captures")).json.items.map(({ id }) => id)).toEqual(Object.keys(captures).reverse());
  for (const [id, { note, recordings }] of Object.entries(captures)) {
    const found = (await project.get(`captures/${id}`)).json;
    expect([found.note === note, found.sender]).toEqual([true, "live"]);
    expect(found.recordings.map(({ instance }) => instance)).toEqual(Object.keys(recordings).sort());
    for (const { instance, graph } of found.recordings) {
      const reply = await project.get(`captures/${id}/recording?instance=${instance}`);
      expect([id, reply.text === recordings[instance], graph]).toEqual([id, true, reply.json.graph]);
    }
  }
  expect((await daemon.api.get("integrity")).json).toMatchObject({ sound: true });
});

test("a game's token with no project or no channel works, and is listed with what it reads", async () => {
  const { daemon, project } = await upgrade();
  await project.store({ "secret.txt": "unreleased" });
  const listed = (await daemon.api.get("tokens")).json.items.filter(({ role }) => role === "game");
  expect(listed.map(({ name, channel, warning }) => [name, channel, warning])).toEqual([
    ["everything", "head", "It reads the unreleased files of every project."],
    ["head", "head", "It reads the project's unreleased files."],
    ["any live", "live", "It reads this channel in every project."],
    ["live", "live", undefined],
  ]);
  const reads = listed.map(async ({ name }) => (await project.as(tokens[name]).get("files/secret.txt")).status);
  expect(await Promise.all(reads)).toEqual([200, 200, 404, 404]);
});

test("locks and drafts go to the person or the one token that had their name, and none is lost", async () => {
  // The stored locks have expired by now.
  const { daemon, project } = await upgrade(`UPDATE locks SET expires = ${Date.now() + 3_600_000};`);
  const drafts = (await project.get("drafts")).json.items;
  expect(drafts.map(({ owner }) => owner)).toEqual(["Designer", "farm", "twin"]);
  async function holdings(client) {
    const locks = (await client.get("locks")).json.items;
    expect(locks).toHaveLength(3);
    const held = locks.filter(({ own }) => own).map(({ path }) => path);
    for (const { id, path } of drafts) if ((await client.patch(`drafts/${id}`, {})).status === 200) held.push(path);
    return held;
  }
  const designer = (await Browser.signIn(daemon, account.name, account.password)).in("p");
  for (const client of [designer, project.as(tokens.laptop)])
    expect(await holdings(client)).toEqual(["laptop.png", "laptop.txt"]);
  expect(await holdings(project.as(tokens.farm))).toEqual(["farm.png", "farm.txt"]);
  for (const name of ["namesake", "twin", "other twin"]) expect(await holdings(project.as(tokens[name]))).toEqual([]);
  await project.patch(`drafts/${drafts[2].id}`, { owner: "Designer" });
  expect(await holdings(designer)).toContain("twin.txt");
});
