// A server that is put back from a copy of its folder keeps its epoch, and gives old numbers to new commits.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { beforeAll, describe, expect, test } from "vitest";
import { type Client, Daemon, type Message, Peer, ROOT, run, temporaryFolder } from "./support";
import { coldCopy, putBack, snapshot } from "./support/copies";
import { ANYWAY } from "./support/samples";

const headOf = async (api: Client): Promise<string> => (await api.get("manifest")).json.commit;
const knows = async (api: Client, commit: string) => (await api.get(`${api.base}?known=${commit}`)).status;

describe.each([
  ["a cold copy", coldCopy],
  ["a snapshot", snapshot],
])("after %s is put back and its numbers are used again", (_, copyOf) => {
  const daemon = new Daemon();
  let api: Client;
  let before: Record<"shared" | "lost" | "sharedTag" | "lostTag" | "epoch", string>;
  let welcome: Message;

  beforeAll(async () => {
    await daemon.start();
    api = await daemon.project({ "stats.json": { hp: 1, speed: 1 } });
    const [shared, sharedTag] = [await headOf(api), (await api.get("files/stats.json")).etag];
    const copy = await copyOf(daemon);
    await api.store({ "stats.json": { hp: 2, speed: 1 } });
    const { commit: lost, epoch } = (await api.get("manifest")).json;
    before = { shared, sharedTag, lost, epoch, lostTag: (await api.get("files/stats.json")).etag };
    ({ welcome } = await Peer.join(api, "editor"));
    await putBack(daemon, copy);
    expect(await knows(api, lost)).toBe(412);
    await api.store({ "stats.json": { hp: 1, speed: 3 }, other: "" });
    // Another restart must not hide it.
    await daemon.stop();
    await daemon.start();
  });

  test("only the lost commit is unknown", async () => {
    expect((await api.get("manifest")).json).toMatchObject({ seq: 3, epoch: before.epoch });
    expect([await knows(api, before.shared), await knows(api, before.lost)]).toEqual([200, 412]);
  });

  test("`known` stops a write by a revision's number", async () => {
    const changes = [{ op: "put", path: "stats.json", text: "{}", ifRevision: 2 }];
    expect((await api.post(`commits?known=${before.lost}`, { changes })).json.code).toBe("other-history");
    expect((await api.get("files/stats.json")).json).toEqual({ hp: 1, speed: 3 });
  });

  test("a lost revision's ETag is not current, and is no base for a merge", async () => {
    const lost = { "if-match": before.lostTag };
    expect((await api.get("files/stats.json", { "if-none-match": before.lostTag })).json).toEqual({ hp: 1, speed: 3 });
    expect((await api.put("files/stats.json", { hp: 5, speed: 1 }, lost)).status).toBe(412);
    expect((await api.put("files/stats.json?merge=true", { hp: 5, speed: 1 }, lost)).status).toBe(412);
    expect((await api.delete("files/stats.json", lost)).status).toBe(412);
  });

  test.each([
    ["known", () => ({ known: before.lost })],
    ["since and epoch", () => ({ since: 2, epoch: welcome.epoch })],
  ])("a live client that sends %s is reset if it had a lost commit", async (_, hello) => {
    const commit = await headOf(api);
    expect(await (await Peer.join(api, "game", hello())).next()).toEqual({ type: "reset", seq: 3, commit });
  });

  test("a live client that had only shared commits is sent the rest", async () => {
    const peer = await Peer.join(api, "game", { known: before.shared });
    expect([await peer.next(), await peer.next()]).toMatchObject([2, 3].map((seq) => ({ type: "commit", seq })));
  });

  test("a shared revision's ETag is still a base", async () => {
    await api.put("files/stats.json?merge=true", { hp: 5, speed: 1 }, { "if-match": before.sharedTag });
    expect((await api.get("files/stats.json")).json).toEqual({ hp: 5, speed: 3 });
  });
});

test("every place gives a commit the same id, which outlives pruning, a backup and its restoring", async () => {
  const daemon = await Daemon.start();
  const api = await daemon.project();
  const peer = await Peer.join(api, "editor");
  const ids = [await headOf(api)];
  for (const text of ["one", "two", "three", "three"]) {
    const { seq, commit } = (await api.post("commits", { changes: [{ op: "put", path: "a", text }] })).json;
    expect(await headOf(api)).toBe(commit);
    ids[seq] = commit;
  }
  expect(new Set(ids.map((id) => id.split("-")[1])).size).toBe(4);
  await peer.next("commit", ({ seq }) => seq === 3);
  expect(peer.received.map(({ commit }) => commit)).toEqual(ids);
  expect((await api.get("manifest?at=2")).json.commit).toBe(ids[2]);

  await api.post("releases", { name: "v1" });
  await api.put("channels/live", { release: "v1" });
  await api.store({ a: "unreleased" });
  expect((await api.post("prune", { before: 4 })).json.revisions).toBe(2);
  const { token } = (
    await daemon.api.post("tokens", { name: "g", role: "game", project: api.project, channel: "live" })
  ).json;
  expect(await headOf(api.as(token))).toBe(ids[3]);

  const [backup, data] = [join(temporaryFolder(), "backup"), temporaryFolder()];
  await run("backlot", ["backup", backup], { env: daemon.env });
  await run("backlot", ["restore", backup, "--data", data]);
  const game = (await Daemon.start({ data })).api.in(api.project).as(token);
  for (const id of ids) expect(await knows(game, id), id).toBe(200);
  expect(await knows(game, ids[1]?.replace("1-", "2-") ?? "")).toBe(412);
  for (const id of ["", "1", "1-abc", `-${ids[1]}`, `${ids[1]}0`, `${"9".repeat(30)}${ids[1]}`])
    expect(await knows(game, id), id).toBe(400);
});

test("two copies of a database of schema 7 agree on the commits that they share, and on no other", async () => {
  async function upgraded() {
    const data = temporaryFolder();
    writeFileSync(join(data, "backlot.db"), gunzipSync(readFileSync(join(ROOT, "tests/stored/databases/7.db.gz"))));
    return (await Daemon.start({ data })).api.in("p");
  }
  const [one, other] = await Promise.all([upgraded(), upgraded()]);
  const ids = (await one.get("commits")).json.items.map(({ commit }) => commit);
  expect(new Set(ids.map((id) => id.split("-")[1])).size).toBe(13);
  for (const id of ids) expect(await knows(other, id)).toBe(200);
  await one.put("files/Note.txt", "mine", ANYWAY);
  await other.put("files/Note.txt", "theirs", ANYWAY);
  expect(await knows(other, await headOf(one))).toBe(412);
});
