// What the server does for a request follows the change, and not the size of the project. Work is counted, by /metrics.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type Client, Daemon, ROOT, useDaemon } from "./support";
import { metric } from "./support/budgets";

const daemon = useDaemon();
const demo = (path: string) => readFileSync(join(ROOT, "examples/demo/project", path));
const range = (count: number) => Array.from({ length: count }, (_, i) => i);

function graph(rig: string, clips: string[], blendLength = 0.2) {
  const animations = Object.fromEntries(clips.map((clip, i) => [`slot${i}`, clip]));
  const children = clips.map((_, i) => ({ name: `state${i}`, type: "simple", animations: [{ slot: `slot${i}` }] }));
  return {
    rig,
    sets: [{ name: "all", animations }],
    root: { name: "root", type: "stateMachine", blendLength, children },
  };
}

/** Six graphs. The first three share one rig, the rest another, and all have the same two clips. */
async function studio(server = daemon, copies = 1) {
  const clips = range(copies).flatMap(() => ["walk.vrma", "wave.vrma"]);
  return server.project({
    "a.glb": demo("models/mannequin.glb"),
    "b.glb": demo("models/mannequin.glb"),
    "walk.vrma": demo("clips/walk.vrma"),
    "wave.vrma": demo("clips/wave.vrma"),
    ...Object.fromEntries(range(6).map((i) => [`${i}.graph`, graph(i < 3 ? "a.glb" : "b.glb", clips)])),
  });
}

async function count(name: string, work: () => Promise<unknown>, server = daemon) {
  const before = await metric(server, `backlot_${name}_total`);
  await work();
  return (await metric(server, `backlot_${name}_total`)) - before;
}

async function promote(api: Client, name: string) {
  await api.post("releases", { name });
  return (await api.put("channels/live", { release: name })).status;
}

const problems = async (api: Client, query = "") => (await api.get(`problems?limit=1000&${query}`)).json.items;
const missing = async (api: Client, query = "") =>
  (await problems(api, query)).filter((each) => each.code === "missing-file").map((each) => each.path);

test("a promotion examines what differs from the last release that was checked", async () => {
  const api = await studio();
  expect(await count("files_examined", () => promote(api, "v1"))).toBe(6);
  await api.store({ "0.graph": graph("a.glb", ["walk.vrma"], 0.3) });
  expect(await count("files_examined", async () => expect(await promote(api, "v2")).toBe(200))).toBe(1);
  expect(await count("files_examined", () => problems(api, "at=live"))).toBe(0);

  await api.delete("files/b.glb?force=true", { "if-match": "*" });
  expect(await count("files_examined", async () => expect(await promote(api, "v3")).toBe(409))).toBe(3);
  expect(await missing(api, "at=v3")).toEqual(["3.graph", "4.graph", "5.graph"]);
  expect(await problems(api, "at=v3")).toEqual(await problems(api));
  expect(await missing(api, "at=live")).toEqual([]);
  expect((await api.get("releases/v3/checks")).json.diagnostics).toHaveLength(3);
});

test("a promotion runs a recording again only when a file that it depends on has changed", async () => {
  const server = await Daemon.start({ flags: ["--demo"] });
  const api = server.api.in("demo");
  expect(await promote(api, "first")).toBeLessThan(300);
  await api.store({ "notes.txt": "New" });
  expect(await count("files_examined", async () => expect(await promote(api, "same")).toBe(200), server)).toBe(0);
  const fighter = JSON.parse(String(demo("graphs/fighter.graph")));
  fighter.constants.find((each) => each.name === "WALK").value = 100;
  await api.store({ "graphs/fighter.graph": fighter });
  expect(await promote(api, "changed")).toBe(409);
  const { diagnostics } = (await api.get("releases/changed/checks")).json;
  expect(diagnostics.map((each) => each.code)).toContain("recording-fails");
  expect((await api.get("releases/same/checks")).json.passed).toBe(true);
});

test("the problems of releases are right in any order, with hotfixes, `ship` and deleted releases between", async () => {
  const user = (target: string) => ({ asset: { version: "2.0" }, buffers: [{ uri: target, byteLength: 1 }] });
  const padding = Object.fromEntries(
    range(30).map((i) => [`${i}.txt`, "So that the changes are fewer than the files."]),
  );
  const users = Object.fromEntries(["a", "b", "c"].map((name) => [`${name}.gltf`, user(`${name}.bin`)]));
  const api = await daemon.project({ ...padding, ...users, "a.bin": "1", "b.bin": "1", "c.bin": "1" });
  const remove = (path: string) => api.delete(`files/${path}?force=true`, { "if-match": "*" });
  const expected: Record<string, string[]> = {};
  const cut = async (name: string, broken: string, more = {}) => {
    expect((await api.post("releases", { name, ...more })).status).toBe(201);
    expected[name] = [...broken].map((each) => `${each}.gltf`);
  };
  await cut("whole", "");
  await remove("a.bin").then(() => cut("no-a", "a"));
  await remove("b.bin").then(() => cut("gone", "ab"));
  await cut("hotfix", "b", { base: "whole", paths: ["b.bin"] });
  await cut("copy", "b", { at: "hotfix" });
  await api.store({ "a.bin": "2" }).then(() => cut("last", "b"));
  expect(await missing(api, "at=last")).toEqual(expected.last);
  await api.delete("releases/last");
  await api.delete("releases/gone");
  await api.store({ "backlot.json": { ship: ["*", "!c.bin"] } });
  await cut("narrow", "bc");
  const names = ["narrow", "whole", "no-a", "hotfix", "copy"];
  for (const name of names.flatMap((from) => names.flatMap((to) => [from, to])))
    expect([name, await missing(api, `at=${name}`)]).toEqual([name, expected[name]]);
});

test("the problems of past commits are right in any order", async () => {
  const api = await daemon.project({ "walk.vrma": demo("clips/walk.vrma") });
  const states: [number, unknown][] = [];
  const note = async () => states.push([(await api.get("problems")).json.seq, await problems(api)]);
  await api.store({ "0.graph": graph("a.glb", ["walk.vrma"]) }).then(note);
  await api.store({ "a.glb": demo("models/mannequin.glb") }).then(note);
  await api.store({ "walk.vrma": demo("models/crate.glb") }).then(note);
  await api.delete("files/0.graph", { "if-match": "*" }).then(note);
  await api.store({ "notes.txt": "So that none of them is the head." });
  expect(new Set(states.map(([, items]) => JSON.stringify(items))).size).toBeGreaterThan(2);
  for (const [seq, items] of [2, 0, 3, 1, 2, 1, 0].flatMap((i) => states.slice(i, i + 1)))
    expect(await problems(api, `at=${seq}`)).toEqual(items);
});

test("a rename reads the renamed clip once for each rig, and no other", async () => {
  const api = await studio();
  await problems(api);
  const rename = async () => {
    expect((await api.post("renames", { path: "walk.vrma", to: "stroll.vrma" })).status).toBe(201);
    expect(await missing(api)).toEqual([]);
  };
  // The file's list of clips, and for each rig the clip's summary and its fit.
  expect(await count("assets_read", rename)).toBe(1 + 2 * 2);
});

test("a large index outlasts a restart, catches up, and is made afresh when it is damaged", async () => {
  const server = await Daemon.start();
  const api = await studio(server, 90);
  const restart = () => server.stop().then(() => server.start());
  await problems(api);
  await api.delete("files/b.glb?force=true", { "if-match": "*" });
  const expected = await problems(api);
  const examined = () => count("files_examined", async () => expect(await problems(api)).toEqual(expected), server);
  await restart();
  expect(await examined()).toBe(3);
  expect((await api.delete("files/a.glb", { "if-match": "*" })).json.code).toBe("in-use");

  const folder = join(server.data, "indexes");
  const saved = join(folder, readdirSync(folder).join());
  writeFileSync(saved, readFileSync(saved).subarray(0, -9));
  await restart();
  expect(await examined()).toBe(6);

  // It may quote what a pruning is meant to forget.
  await api.post("prune", { before: await api.store({ "notes.txt": "New" }) });
  expect(existsSync(saved)).toBe(false);
});

test("games that ask for one manifest share it, and each state has its own", async () => {
  const api = await daemon.project({ "a.txt": "one" });
  await promote(api, "v1");
  const [head, live] = [api.as(await daemon.token("game")), api.as(await daemon.token("game", api.project, "live"))];
  const paths = async (game: Client) => (await game.get("manifest")).json.items.map((each) => each.path);
  const crowd = (game: Client, expected: string[]) =>
    count("manifests_written", () =>
      Promise.all(range(20).map(async () => expect(await paths(game)).toEqual(expected))),
    );
  expect(await crowd(head, ["a.txt"])).toBe(1);
  await api.store({ "b.txt": "two" });
  expect(await crowd(head, ["a.txt", "b.txt"])).toBe(1);
  expect(await crowd(live, ["a.txt"])).toBe(1);
  await promote(api, "v2");
  expect(await crowd(live, ["a.txt", "b.txt"])).toBe(1);
  expect((await head.get("manifest?limit=1")).json.items).toHaveLength(1);
});
