import { cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type Client, Daemon, ROOT, run, start, temporaryFolder, useDaemon, waitFor, writeFiles } from "./support";
import { ALWAYS, NEVER } from "./support/games";
import { servePublished } from "./support/nginx";
import { sha256 } from "./support/samples";

const daemon = useDaemon({ flags: ["--demo"] });

const backlot = (api: Client, words: string[], server = daemon) =>
  run("backlot", [...words, "--project", api.project], { env: server.env });

async function promote(api: Client, name: string) {
  const { seq } = (await api.post("releases", { name })).json;
  expect((await api.put("channels/Live", { release: name })).status).toBeLessThan(300);
  return seq;
}

const POINTER = "pointers/live.json";
const read = (folder: string, path: string) => readFileSync(join(folder, path), "utf8");
const manifestOf = (folder: string) => `content/${JSON.parse(read(folder, POINTER)).manifest}`;
const contentOf = (folder: string, path: string) =>
  `content/${JSON.parse(read(folder, manifestOf(folder))).items.find((item) => item.path === path).sha256}`;

const play = (project: string, url: string, ...flags: string[]) =>
  start("arena", ["--project", project, "--published", url, "--characters", "1", ...flags], {
    env: { BACKLOT_TOKEN: "blt_for_the_team" },
  });

test("publish names content by its hash, writes only what is lacking, and mends what is damaged", async () => {
  const api = await daemon.project({ "hero.graph": NEVER, "a.txt": "same", "b.txt": "same", "empty.txt": "" });
  const seq = await promote(api, "v1");
  const folder = join(temporaryFolder(), "new/site");
  const publish = async (...flags: string[]) => (await backlot(api, ["publish", "LIVE", folder, ...flags])).stdout;
  expect(await publish()).toBe(`Published v1 as LIVE in ${folder}: 4 files, 3 newly written.\n`);
  const names = readdirSync(join(folder, "content"));
  expect(names.map((name) => sha256(read(folder, `content/${name}`)))).toEqual(names);
  expect(JSON.parse(read(folder, POINTER))).toEqual({
    version: 1,
    project: api.project,
    release: "v1",
    manifest: expect.any(String),
    size: read(folder, manifestOf(folder)).length,
    pollSeconds: 60,
  });
  const { items } = (await api.get("manifest?at=v1")).json;
  expect(JSON.parse(read(folder, manifestOf(folder)))).toEqual({
    seq,
    items: items.map(({ path, kind, sha256, size }) => ({ path, kind: kind ?? undefined, sha256, size })),
  });

  const written = statSync(join(folder, POINTER)).mtimeMs;
  writeFileSync(join(folder, contentOf(folder, "a.txt")), "sane");
  expect(await publish()).toContain("1 newly written");
  expect(read(folder, contentOf(folder, "a.txt"))).toBe("same");
  expect(statSync(join(folder, POINTER)).mtimeMs).toBe(written);

  await publish("--poll-seconds", "30");
  expect(statSync(join(folder, POINTER)).mtimeMs - written).toBeGreaterThan(1000);
  await api.store({ "a.txt": "other" });
  await promote(api, "v2");
  expect(await publish()).toContain("1 newly written");
  expect(JSON.parse(read(folder, POINTER))).toMatchObject({ release: "v2", pollSeconds: 30 });
});

test("publish leaves the pointer alone when it refuses or fails", async () => {
  const api = await daemon.project({ "a.txt": "one" });
  await promote(api, "v1");
  const pointer = (more: object) =>
    JSON.stringify({ version: 1, project: api.project, release: "v0", manifest: "0".repeat(64), size: 1, ...more });
  for (const [channel, files, words] of [
    ["v1", { [POINTER]: pointer({}) }, /is a release, not a channel/],
    ["qa", { [POINTER]: pointer({}) }, /no release/],
    ["live", { [POINTER]: pointer({ project: "other" }) }, /is of the project "other"/],
    ["live", { [POINTER]: pointer({ version: 2 }) }, /later Backlot/],
    ["live", { [POINTER]: pointer({}), content: "a file in the folder's place" }, /Can't write/],
  ] as const) {
    const folder = writeFiles(files);
    expect(await backlot(api, ["publish", channel, folder])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(words),
    });
    expect(read(folder, POINTER)).toBe(files[POINTER]);
  }
  const folder = join(temporaryFolder(), "site");
  expect(await backlot(api, ["publish", "live", folder, "--poll-seconds", "0"])).toMatchObject({ status: 2 });
  expect(existsSync(folder)).toBe(false);
});

test("with Backlot stopped, a game behind nginx keeps what it has until an upload is whole and right", async () => {
  const server = await Daemon.start();
  const api = await server.project({
    "hero.graph": NEVER,
    "other.graph": { ...NEVER, name: "other" },
    "unread.txt": "x",
  });
  const [v1, v2, cache] = [temporaryFolder(), temporaryFolder(), temporaryFolder()];
  const first = await promote(api, "v1");
  await backlot(api, ["publish", "live", v1, "--poll-seconds", "1"], server);
  await api.store({ "hero.graph": ALWAYS });
  const second = await promote(api, "v2");
  await backlot(api, ["publish", "live", v2, "--poll-seconds", "1"], server);
  await server.stop();

  const site = temporaryFolder();
  cpSync(v1, site, { recursive: true });
  const { url, requests } = await servePublished(site);
  const game = play(api.project, url, "--cache", cache);
  await game.waitForOutput(new RegExp(`^running revision ${first}$`, "m"));
  await waitFor("a conditional request", () => requests().includes(`304 /${POINTER} -`));
  expect(
    requests().filter((line) => !line.endsWith(" -")),
    "no token is sent",
  ).toEqual([]);

  const upload = async (path: string, text: string, words: RegExp) => {
    const from = game.stderr.length;
    writeFileSync(join(site, path), text);
    await game.waitForOutput(words, { stream: "stderr", from });
  };
  const [manifest, graph] = [manifestOf(v2), contentOf(v2, "hero.graph")];
  await upload(POINTER, read(v2, POINTER).slice(0, 40), /is not a whole pointer/);
  await upload(POINTER, read(v2, POINTER), /lacks its manifest\. .* status 404/);
  await upload(manifest, read(v2, manifest).slice(0, -9), /lacks its manifest\. .* wrong hash/);
  await upload(manifest, read(v2, manifest), /lacks hero\.graph\. .* status 404/);
  await upload(graph, JSON.stringify({ ...ALWAYS, name: "forged" }), /lacks hero\.graph\. .* wrong hash/);
  const revisions = () => game.stdout.match(/(?<=^running revision )\d+/gm)?.map(Number);
  expect(revisions()).toEqual([first]);
  const restarted = await play(api.project, url, "--cache", cache, "--steps", "1").finished();
  expect(restarted, "it starts on its cache meanwhile").toMatchObject({
    status: 0,
    stdout: expect.stringContaining(`running revision ${first}\n`),
  });

  writeFileSync(join(site, graph), read(v2, graph));
  await waitFor("v2", () => revisions()?.includes(second));
  // nginx has one worker, so its log has all earlier requests once it answers this.
  await fetch(url);
  const count = (path: string) => requests().filter((line) => line.includes(path)).length;
  expect([count(contentOf(v1, "other.graph")), count(contentOf(v1, "unread.txt"))]).toEqual([1, 0]);
  const before = count("/content/");
  expect(await play(api.project, url, "--cache", cache, "--steps", "1").finished()).toMatchObject({ status: 0 });
  expect(count("/content/"), "a new start needs only the pointer").toBe(before);

  await upload(POINTER, read(v1, POINTER).replace('"version":1', '"version":22'), /from a later Backlot/);
  await upload(POINTER, read(v1, POINTER).replace(api.project, "x"), /is of the project "x"/);
  writeFileSync(join(site, POINTER), read(v1, POINTER));
  await waitFor("the rollback", () => revisions()?.length === 3);
  expect(revisions()).toEqual([first, second, first]);
  await game.stop();
});

test("a folder that was published in version 1 still runs", async () => {
  const { url } = await servePublished(join(ROOT, "tests/stored/published-1"));
  const { status, stdout } = await play("stored", url, "--steps", "1").finished();
  expect([status, stdout]).toEqual([0, expect.stringContaining("running revision 1\n")]);
});

const pathsAt = async (api: Client, at: string) =>
  (await api.get(`manifest?at=${at}`)).json.items.map(({ path }) => path);

test("ship patterns narrow a release, as its dry run says", async () => {
  const weapon = { id: "club", postures: [{ id: "held", name: "Held", attachmentPoint: "hand" }] };
  const api = await daemon.project({
    "backlot.json": { ship: ["*.smweapon", "text/", "!**/secret*"] },
    "arms/club.smweapon": weapon,
    "arms/club.backlot.json": { schemaVersion: "1.0" },
    "arms/secret.smweapon": { ...weapon, id: "secret" },
    "arms/secret.backlot.json": { schemaVersion: "1.0" },
    "text/a.txt": "12345",
    "text/secret.txt": "x",
    "notes.txt": "x",
  });
  const shipped = ["arms/club.backlot.json", "arms/club.smweapon", "text/a.txt"];
  const { json } = await api.post("releases", { dryRun: true });
  expect(json.files.map(({ path }) => path)).toEqual(shipped);
  expect(json.files[2].size).toBe(5);
  expect(json.leftOut).toEqual([
    "arms/secret.backlot.json",
    "arms/secret.smweapon",
    "backlot.json",
    "notes.txt",
    "text/secret.txt",
  ]);
  expect((await backlot(api, ["release", "v1", "--dry-run"])).stdout).toMatch(
    /^ships +text\/a\.txt$.*^left out +notes\.txt$.*get 3 files/ms,
  );
  expect((await api.get("releases")).json.items).toEqual([]);
  expect((await backlot(api, ["release", "v1"])).stdout).toMatch(/with 3 files\.\n.* left out 5 more/);
  expect(await pathsAt(api, "v1")).toEqual(shipped);
  await api.post("releases", { name: "v1.1", base: "v1", paths: ["notes.txt", "text/a.txt"] });
  expect(await pathsAt(api, "v1.1")).toEqual(shipped);

  await api.store({ "backlot.json": { ship: ["!arms/", "!secret*"] } });
  await api.post("releases", { name: "v2" });
  expect(await pathsAt(api, "v2")).toEqual(["backlot.json", "notes.txt", "text/a.txt"]);

  const put = (ship: unknown, query = "") =>
    api.post(`commits${query}`, { changes: [{ op: "put", path: "backlot.json", text: JSON.stringify({ ship }) }] });
  for (const ship of [[], ["# a comment"], [3], "text/"]) expect((await put(ship)).status).toBe(422);
  await put([], "?draft=true");
  for (const wanted of [{ name: "v3" }, { dryRun: true }])
    expect((await api.post("releases", wanted)).json).toMatchObject({ status: 409, code: "invalid-document" });
});

test("a release without its settings and schemas passes its checks, with each file's kind as it was", async () => {
  const api = await daemon.project({
    "enemy.schema.json": { type: "object" },
    "backlot.json": {
      ship: ["data/"],
      kinds: { "data/vendor.json": "none" },
      schemas: { "data/enemy.json": "enemy.schema.json" },
    },
    "data/enemy.json": { health: 3 },
    "data/vendor.json": { AXE: { slotType: "melee", damage: "much" } },
  });
  await api.post("releases", { name: "v1" });
  expect((await api.get("releases/v1/checks")).json).toEqual({ passed: true, diagnostics: [] });
  const { items } = (await api.get("manifest?at=v1")).json;
  const head = (await api.get("manifest")).json.items.filter(({ path }) => path.startsWith("data/"));
  expect(items.map(({ path, kind }) => [path, kind])).toEqual(head.map(({ path, kind }) => [path, kind]));
});

test("a promotion finds what ship patterns broke, and runs the recordings that they left out", async () => {
  const api = daemon.api.in("demo");
  const check = async (name: string, ship: string[], more = {}) => {
    await api.store({ "backlot.json": { ship } });
    await api.post("releases", { name, ...more });
    return (await api.get(`releases/${name}/checks`)).json.diagnostics.map(({ code }) => code);
  };
  expect(await check("no-models", ["!*.glb"])).not.toEqual([]);
  expect(await check("no-tests", ["!*.recording"])).toEqual([]);
  expect((await pathsAt(api, "no-tests")).filter((path) => path.endsWith(".recording"))).toEqual([]);
  const path = (await pathsAt(api, "head")).find((each) => each.endsWith("/fighter.graph"));
  const graph = (await api.get(`files/${path}`)).text;
  await api.store({ [path]: graph.replaceAll(/"condition": "/g, '"condition": "false and ') });
  expect(await check("changed", ["!*.recording"])).toContain("recording-fails");
  expect(await check("hotfix", ["!*.recording"], { base: "no-tests", paths: [path] })).toContain("recording-fails");
});
