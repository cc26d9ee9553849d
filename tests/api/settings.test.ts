// backlot.json, and how a .json file gets its kind.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { type Client, Daemon, ROOT, run, useDaemon, writeFiles } from "./support";
import { OWN_DATA } from "./support/own-data";
import { ANYWAY, arsenal, play } from "./support/samples";
import { folderOf } from "./support/sync";

const daemon = useDaemon();

const kinds = async (api: Client) =>
  Object.fromEntries((await api.get("manifest")).json.items.map(({ path, kind }) => [path, kind]));
const DOUBTFUL = { timeline: [] };

test("a game's own files push with no kind and no diagnostic", async () => {
  const { api, backlot, save, folder } = folderOf(await daemon.project({}));
  save(OWN_DATA);
  expect(await backlot("push")).toMatchObject({ status: 0, stderr: "" });
  expect(Object.values(await kinds(api))).toEqual([null, null, null, null]);
  expect((await api.get("problems")).json.items).toEqual([]);
  expect((await run("backlot", ["check", folder, "--strict"])).stdout).toContain("Passed over 4 files");
});

test("the last pattern that matches gives the kind, on the server and in check", async () => {
  const files = {
    "backlot.json": JSON.stringify({ kinds: { "*.json": "none", "scenes/": "plays", "!kept.json": "none" } }),
    "scenes/deep/a.json": JSON.stringify(DOUBTFUL),
    "b.json": JSON.stringify(play()),
    "kept.json": JSON.stringify(arsenal()),
  };
  const wanted = { "backlot.json": "settings", "scenes/deep/a.json": "plays", "kept.json": "arsenals" };
  expect(await kinds(await daemon.project(files))).toEqual({ ...wanted, "b.json": null });
  const folder = writeFiles(files);
  for (const operands of [[folder], Object.keys(files).map((path) => join(folder, path))]) {
    const checked = JSON.parse((await run("backlot", ["check", ...operands, "--json"])).stdout).files;
    expect(Object.fromEntries(checked.map(({ path, kind }) => [path.slice(folder.length + 1), kind]))).toEqual(wanted);
  }
});

test("stored files change kind in the commit that changes the settings, and change back when those go", async () => {
  const api = await daemon.project({ "a.json": DOUBTFUL, "b.json": play(), "c.json": [1] });
  const settings = { kinds: { "a.json": "plays", "b.json": "none", "c.json": "plays" } };
  expect((await api.put("files/backlot.json", settings)).status).toBe(201);
  expect((await api.get("manifest")).json).toMatchObject({
    seq: 4,
    items: [{ kind: "plays" }, { kind: null }, { kind: "settings" }, { kind: "plays", draft: true }],
  });
  expect((await api.put("files/b.json", { timeline: 7 }, ANYWAY)).status).toBe(200);
  expect((await api.put("files/a.json", { timeline: 7 }, ANYWAY)).status).toBe(422);
  expect((await api.put("plays/b?path=b.json", play(), ANYWAY)).json.detail).toContain("backlot.json gives");
  await api.put("files/b.json", play(), ANYWAY);
  await api.delete("files/backlot.json", ANYWAY);
  expect(await kinds(api)).toEqual({ "a.json": null, "b.json": "plays", "c.json": null });
  expect((await api.get("problems")).json.items).toEqual([]);
});

test("the upgrade frees what the first release misjudged, and nothing else", async () => {
  const database = gunzipSync(readFileSync(join(ROOT, "tests/stored/databases/7-own-data.db.gz")));
  const upgraded = await Daemon.start({ data: writeFiles({ "backlot.db": database }) });
  const api = upgraded.api.in("old");
  expect(await kinds(api)).toEqual({
    ...Object.fromEntries(Object.keys(OWN_DATA).map((path) => [path, null])),
    "configs/plain.json": "arsenals",
    "plays/empty.json": "plays",
    "models.json": "model-settings",
  });
  expect((await api.get("problems")).json.items).toMatchObject([{ path: "models.json", code: "no-catalogue" }]);
  const game = api.as(await upgraded.token("game", "old"));
  for (const [path, text] of Object.entries(OWN_DATA)) expect((await game.get(`files/${path}`)).text).toBe(text);
  expect((await upgraded.api.get("integrity")).json.sound).toBe(true);
  await upgraded.stop();
});

test.each([
  [{ kinds: { "a.json": "weapons" } }, "unknown-value"],
  [{ kinds: { "": "none" } }, "bad-pattern"],
  [{ kinds: { "a.json": 1 } }, "wrong-type"],
  [{ schemas: { "a.json": "../outside.json" } }, "bad-path"],
  [{ schemaVersion: "2.0" }, "schema-version"],
])("the settings %j are refused", async (settings, code) => {
  const api = await daemon.project({});
  expect((await api.put("files/backlot.json", settings)).json).toMatchObject({ status: 422, diagnostics: [{ code }] });
});
