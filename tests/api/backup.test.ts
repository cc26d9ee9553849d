import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { type Client, Daemon, Peer, run, temporaryFolder, useDaemon } from "./support";
import { Browser, CHEAP_PASSWORDS } from "./support/people";
import { ALLOW_LOOPBACK, Receiver } from "./support/receiver";
import { ANYWAY, allPages, graph, sha256 } from "./support/samples";

const daemon = useDaemon({ flags: [...CHEAP_PASSWORDS, ...ALLOW_LOOPBACK] });
const backlot = (...args: string[]) => run("backlot", args, { env: daemon.env });
const newPath = (name: string) => join(temporaryFolder(), name);

/** The hash of each file's bytes as they are served, by path. */
async function hashes(project: Client, at: unknown) {
  const found = {};
  for (const { path } of (await allPages(project, `files?at=${at}`, 1000)).flat())
    found[path] = sha256((await project.get(`files/${path}?at=${at}`)).bytes);
  return found;
}

test("50 writers change one file during a backup, which restores elsewhere to the same hashes", async () => {
  const writers = Array.from({ length: 50 }, (_, i) => i + 1);
  const models = Object.fromEntries(writers.map((id) => [id, { name: `model ${id}`, mass: 1 }]));
  const project = await daemon.project({ "models.json": models, "large.bin": randomBytes(5 << 20) });
  const { etag } = await project.get("files/models.json");
  const rounds = new Map(writers.map((id) => [id, 1]));
  const written: [seq: number, id: number, mass: number][] = [];
  let isBackingUp = true;
  const writing = writers.map(async (id) => {
    for (let isLast = false; !isLast; ) {
      isLast = !isBackingUp || rounds.get(id) > 400;
      const mass = rounds.set(id, rounds.get(id) + 1).get(id);
      const reply = await project.patch("model-settings/models", { [id]: { mass } });
      expect([reply.status, reply.json.detail]).toEqual([200, undefined]);
      written.push([reply.json.revision, id, mass]);
    }
  });
  const file = newPath("backup");
  await expect.poll(() => written.length).toBeGreaterThan(0);
  const backingUp = backlot("backup", file).finally(() => (isBackingUp = false));
  const [backup] = await Promise.all([backingUp, ...writing]);
  expect([backup.status, backup.stderr, daemon.program.stderr, statSync(file).mode & 0o777]).toEqual([
    0,
    "",
    "",
    0o600,
  ]);
  const masses = async (api) => Object.values((await api.get("model-settings/models")).json).map(({ mass }) => mass);
  expect(await masses(project)).toEqual([...rounds.values()]);

  const data = newPath("data");
  expect((await backlot("restore", file, "--data", data)).status).toBe(0);
  const copy = (await Daemon.start({ data })).api.in(project.project);
  const { seq } = (await copy.get("")).json;
  expect(seq).toBeGreaterThan(2);
  expect(seq).toBeLessThan((await project.get("")).json.seq);
  expect(await hashes(copy, "head")).toEqual(await hashes(project, seq));
  expect(await hashes(copy, 2)).toEqual(await hashes(project, 2));
  const by = (id) => Math.max(1, ...written.filter((each) => each[0] <= seq && each[1] === id).map((each) => each[2]));
  expect(await masses(copy)).toEqual(writers.map(by));

  expect((await copy.get("files/models.json?at=2", { "if-none-match": etag })).status).toBe(200);
  const { epoch } = (await Peer.join(project, "editor")).welcome;
  expect(await (await Peer.join(copy, "game", { since: 2, epoch })).next()).toMatchObject({ type: "reset", seq });
});

describe("a backup", () => {
  async function smallBackup() {
    const own = await Daemon.start({ flags: [...CHEAP_PASSWORDS, ...ALLOW_LOOPBACK] });
    const project = await own.project({ "a.txt": "the text of a file" }, "p");
    const file = newPath("backup");
    const backUp = async () => expect((await backlot("backup", file, "--data", own.data)).stderr).toBe("");
    return { own, project, file, backUp };
  }

  test("of a folder in use keeps people and tokens, but no session, and pauses webhooks", async () => {
    const { own, project, file, backUp } = await smallBackup();
    const [browser, token] = [await Browser.invite(own, "Owner", "admin"), await own.token("game")];
    await project.post("webhooks", { url: (await Receiver.start()).url });
    await backUp();
    expect((await backlot("restore", file, "--data", own.data)).stderr).toMatch(/Another Backlot/);
    await own.stop();
    expect((await backlot("restore", file, "--data", own.data)).stderr).toMatch(/has a database already/);
    await backUp();

    const data = newPath("data");
    expect((await backlot("restore", file, "--data", data)).stdout).toMatch(/Paused webhooks: 1/);
    expect(readdirSync(data).sort()).toEqual(["backlot.db", "backlot.lock"]);
    expect(statSync(join(data, "backlot.db")).mode & 0o777).toBe(0o600);
    const copy = await Daemon.start({ data });
    expect((await new Browser(copy.url, browser.cookie).get("session")).status).toBe(401);
    expect((await (await Browser.signIn(copy, "Owner")).in("p").get("webhooks")).json.items[0].active).toBe(false);
    expect((await copy.api.as(token).in("p").get("files/a.txt")).text).toBe("the text of a file");
  });

  test("that is damaged is refused, and leaves no database", async () => {
    const { file, backUp } = await smallBackup();
    await backUp();
    const bytes = readFileSync(file);
    const flipped = (at) =>
      Buffer.from(bytes).fill(
        bytes.at(at) ^ 1,
        (at + bytes.length) % bytes.length,
        ((at + bytes.length) % bytes.length) + 1,
      );
    const [damaged, data] = [newPath("damaged"), newPath("data")];
    for (const [content, complaint] of [
      ...[0, bytes.indexOf("the text of"), bytes.indexOf("project.created"), -2].map((at) => [flipped(at), /checksum/]),
      [bytes.subarray(0, -1), /end is missing/],
      [bytes.subarray(4096), /checksum/],
      ["", /not a Backlot backup/],
      [Buffer.from(bytes.toString("latin1").replace("Backlot backup 1", "Backlot backup 2"), "latin1"), /Upgrade/],
    ]) {
      writeFileSync(damaged, content);
      const { status, stderr } = await backlot("restore", damaged, "--data", data);
      expect([status, stderr, readdirSync(data)]).toEqual([1, expect.stringMatching(complaint), ["backlot.lock"]]);
    }
    expect([(await backlot("verify", damaged)).status, (await backlot("verify", file)).status]).toEqual([1, 0]);
  });

  test("of a database that has rotted names the file, and doesn't replace a sound one", async () => {
    const { own, file, backUp } = await smallBackup();
    await backUp();
    expect((await own.api.get("integrity")).json).toEqual({ sound: true, contents: 1, bytes: 18, faults: [] });
    await own.stop();
    const [database, sound] = [join(own.data, "backlot.db"), readFileSync(file)];
    writeFileSync(database, readFileSync(database, "latin1").replace("the text of", "the test of"), "latin1");
    await own.start();
    const fault = `a.txt, revision 1 of p, does not match its hash ${sha256("the text of a file")}.`;
    expect((await own.api.get("integrity")).json).toMatchObject({ sound: false, faults: [fault] });

    const { status, stderr } = await run("backlot", ["backup", file], { env: own.env });
    expect([status, stderr, readFileSync(file).equals(sound)]).toEqual([1, expect.stringContaining(fault), true]);
    const restoring = ["restore", /kept as (.*)\.\n/.exec(stderr)[1], "--data", newPath("data")];
    expect((await backlot(...restoring)).stderr).toMatch(/--accept-damage/);
    expect((await backlot(...restoring, "--accept-damage")).status).toBe(0);

    await own.stop();
    writeFileSync(database, readFileSync(database).fill(0xff, 8192, 16384));
    expect(await backlot("verify", own.data)).toMatchObject({ status: 1, stderr: expect.stringContaining("SQLite: ") });
  });

  test("that fails leaves nothing, and overwrites no other file", async () => {
    const folder = temporaryFolder();
    const file = join(folder, "backup");
    expect((await backlot("backup", file, "--token", await daemon.token("editor"))).stderr).toMatch(/role "admin"/);
    expect((await backlot("backup", file, "--data", folder)).status).toBe(1);
    expect(readdirSync(folder)).toEqual([]);
    writeFileSync(file, "notes");
    expect([(await backlot("backup", file)).status, readFileSync(file, "utf8")]).toEqual([1, "notes"]);
    expect(existsSync(join(daemon.data, "backup.part"))).toBe(false);
  });
});

describe("pruning", () => {
  test("leaves a release's bytes as they were, after edits, renames and deletions", async () => {
    const files = {
      "a.graph": JSON.stringify(graph()),
      moved: "moved",
      gone: "gone",
      "large.bin": randomBytes(3 << 20),
    };
    const project = await daemon.project(files);
    await project.post("releases", { name: "v1" });
    const bundle = sha256((await project.get("releases/v1/bundle")).bytes);
    const unreleased = [randomBytes(2 << 20), randomBytes(100)];
    await project.store({ "large.bin": unreleased[0], brief: unreleased[1], "a.graph": graph("speed > 2") });
    await project.store({ "large.bin": "small now" });
    await project.post("renames", { path: "moved", to: "there" });
    for (const path of ["gone", "brief"]) await project.delete(`files/${path}`, ANYWAY);
    const head = await project.store({ last: "last" });
    const before = await hashes(project, "head");
    expect(Object.keys(before)).toEqual(["a.graph", "large.bin", "last", "there"]);

    const pruned = { oldest: head, revisions: 2, bytes: (2 << 20) + 100 };
    expect((await project.post("prune", { keepDays: 1 })).json).toEqual({ oldest: 0, revisions: 0, bytes: 0 });
    expect((await project.post("prune", { keepDays: 0, dryRun: true })).json).toEqual(pruned);
    expect((await project.get("files/brief?at=6")).status).toBe(200);
    expect((await project.post("prune", { keepDays: 0 })).json).toEqual(pruned);

    const released = Object.fromEntries(Object.entries(files).map(([path, bytes]) => [path, sha256(bytes)]));
    expect(await hashes(project, "v1")).toEqual(released);
    expect(sha256((await project.get("releases/v1/bundle")).bytes)).toBe(bundle);
    expect(await hashes(project, "head")).toEqual(before);
    for (const path of ["gone", "moved", "brief"]) expect((await project.get(`files/${path}`)).status).toBe(404);
    expect((await project.get("files/brief?at=6")).json.code).toBe("pruned");
    expect((await project.post("releases", { name: "late", at: 6 })).json.code).toBe("pruned");
    expect((await project.get("")).json.oldest).toBe(head);
    expect((await daemon.api.get("integrity")).json.faults).toEqual([]);

    await project.delete("releases/v1");
    expect((await project.post("prune", { before: 0 })).json).toMatchObject({ oldest: head, revisions: 4 });
    expect(await hashes(project, "head")).toEqual(before);
  });

  test("resets a client that is behind it, and keeps the problems current", async () => {
    const project = await daemon.project({ "broken.json": "{" });
    expect((await project.get("problems")).json.items).toHaveLength(1);
    await project.delete("files/broken.json", ANYWAY);
    await project.store({ a: "3", b: "4", c: "5" });
    await project.post("prune", { before: 4 });
    expect((await project.get("problems")).json.items).toEqual([]);
    const heard = async (since) =>
      (await (await Peer.join(project, "game", { since })).drain()).map((m) => [m.type, m.seq]);
    expect(await heard(2)).toEqual([["reset", 5]]);
    expect(await heard(3)).toEqual([
      ["commit", 4],
      ["commit", 5],
    ]);
  });

  test("keeps what drafts stand on, and what another project has or has staged", async () => {
    const [project, other] = [
      await daemon.project({ "a.graph": graph(), b: "base" }),
      await daemon.project({ a: "shared" }),
    ];
    await project.put("files/a.graph?draft=true", "{", ANYWAY);
    expect((await project.post("drafts", { path: "b", baseRevision: 2, text: "mine" })).status).toBe(201);
    for (const b of ["shared", "staged", "newest"]) await project.store({ b });
    await other.put(`blobs/${sha256("staged")}`, "staged");
    expect((await project.post("prune", { keepDays: 0 })).json).toMatchObject({ revisions: 2, bytes: 0 });
    expect((await project.as(await daemon.token("game", project.project)).get("graphs/a")).json).toEqual(graph());
    expect((await project.get("commits?path=b")).json.items.map(({ seq }) => seq)).toEqual([6, 2]);
    const changes = [{ op: "put", path: "b", sha256: sha256("staged") }];
    expect((await other.post("commits", { changes })).status).toBe(201);
    expect(await hashes(other, "head")).toEqual({ a: sha256("shared"), b: sha256("staged") });
    expect((await project.post("commits", { changes })).status).toBeGreaterThanOrEqual(400);
  });

  test("takes more revisions than fit in one write", async () => {
    const project = await daemon.project();
    for (const round of [1, 2, 3])
      await project.post("commits", {
        changes: Array.from({ length: 200 }, (_, i) => ({ op: "put", path: `f${i}`, text: `${round} ${1000 + i}` })),
      });
    expect((await project.post("prune", { before: 3 })).json).toEqual({ oldest: 3, revisions: 400, bytes: 2400 });
    expect((await project.get("commits")).json.items).toMatchObject([{ seq: 3, changeCount: 200 }]);
  });

  test.each([{}, { before: 0, keepDays: 0 }, { before: 1 }, { keepDays: -1 }])("is refused for %j", async (body) => {
    expect((await (await daemon.project()).post("prune", body)).status).toBe(422);
  });
});
