import { describe, expect, test } from "vitest";
import { type Client, Peer, useDaemon, waitFor } from "./support";
import { ANYWAY, allPages, arsenal, graph, modelSettings, sha256 } from "./support/samples";

const daemon = useDaemon();

const club = (name: string) => JSON.stringify({ id: "club", postures: [{ id: "held", name }] });
const paths = async (api: Client, at: string) =>
  (await api.get(`manifest?at=${at}`)).json.items.map(({ path }: { path: string }) => path);
const promote = (api: Client, release: string, more = {}) => api.put("channels/live", { release, ...more });

/** v1 and v2 differ in the club's posture, and the head has a third, and a secret. */
async function released() {
  const api = await daemon.project({ "a.smweapon": club("One"), "a.graph": graph(), "b.txt": "b" });
  await api.post("releases", { name: "v1", notes: "First" });
  await api.store({ "a.smweapon": club("Two") });
  await api.post("releases", { name: "v2" });
  await api.store({ "a.smweapon": club("Three"), "secret.json": arsenal() });
  return api;
}

describe("a release", () => {
  test("has the same bytes after later edits, renames and deletions", async () => {
    const api = await released();
    const state = async () => ({
      manifest: (await api.get("manifest?at=v1")).json,
      bundle: sha256((await api.get("releases/v1/bundle")).bytes),
      byName: (await api.get("weapons/club?at=v1")).text,
      byPath: (await api.get("files/b.txt?at=v1")).text,
    });
    const before = await state();
    expect(before).toMatchObject({ manifest: { seq: 3, release: "v1" }, byName: club("One"), byPath: "b" });
    await api.post("renames", { path: "a.smweapon", pointer: "/id", to: "mace" });
    await api.post("renames", { path: "a.smweapon", to: "arms/mace.smweapon" });
    await api.delete("files/b.txt", ANYWAY);
    await api.delete("releases/v2");
    expect(await paths(api, "head")).toEqual(["a.graph", "arms/mace.smweapon", "secret.json"]);
    expect(await state()).toEqual(before);
  });

  test("that is a hotfix takes only the chosen files, with their side files", async () => {
    const api = await released();
    await api.store({ "a.backlot.json": { schemaVersion: "1.0" } });
    await api.delete("files/b.txt", ANYWAY);
    const { json } = await api.post("releases", { name: "v1.1", base: "v1", paths: ["a.smweapon", "b.txt"] });
    expect(json).toMatchObject({ base: "v1", fileCount: 3 });
    expect(await paths(api, "v1.1")).toEqual(["a.backlot.json", "a.graph", "a.smweapon"]);
    expect((await api.get("diff?from=v1&to=v1.1&path=a.smweapon")).json.items[0].differences).toMatchObject([
      { text: 'posture held: name "One" → "Three"' },
    ]);
    expect((await allPages(api, "releases", 2)).flat().map(({ name }) => name)).toEqual(["v1.1", "v2", "v1"]);
    await api.store({ "B.txt": "x" });
    expect((await api.post("releases", { name: "bad", base: "v1", paths: ["B.txt"] })).json.code).toBe("path-clash");
    expect((await api.get("releases/bad")).status).toBe(404);
  });

  test("never gives its name to other bytes", async () => {
    const api = await released();
    await promote(api, "v1");
    expect((await api.delete("releases/v1")).json.code).toBe("in-use");
    await api.delete("releases/v2");
    for (const [name, status] of Object.entries({ V1: 409, v2: 409, live: 409, head: 422, 12: 422, "a/b": 422 }))
      expect([name, (await api.post("releases", { name })).status]).toEqual([name, status]);
    expect((await api.put("channels/v1", { release: "v1" })).status).toBe(409);
    expect((await api.get("manifest?at=v2")).status).toBe(404);
  });
});

describe("a channel", () => {
  test("is promoted and rolled back, one promotion at a time", async () => {
    const api = await released();
    await api.post("releases", { name: "v3", base: "v2", paths: ["a.smweapon"] });
    expect((await promote(api, "v1")).status).toBe(201);
    expect((await api.post("channels/live/rollback")).status).toBe(409);
    await promote(api, "v2");
    expect((await promote(api, "v3", { ifRelease: "v1" })).status).toBe(412);
    expect((await promote(api, "v3", { ifRelease: "v2" })).json).toMatchObject({ release: "v3", previous: "v2" });
    await api.put("channels/qa", { release: "live" });
    expect((await api.get("releases/qa")).json).toMatchObject({ name: "v3", channels: ["live", "qa"] });
    await api.delete("releases/v2");
    expect((await api.post("channels/live/rollback")).json).toMatchObject({ release: "v1", previous: null });
    expect((await api.get("weapons/club?at=live")).text).toBe(club("One"));
    expect((await allPages(api, "channels/live/moves", 3)).flat().map(({ release }) => release)).toEqual([
      "v1",
      "v3",
      "v2",
      "v1",
    ]);
    expect((await allPages(api, "channels", 1)).flat().map(({ name }) => name)).toEqual(["live", "qa"]);
  });

  test.each([
    ["a broken reference", { "m.gltf": { buffers: [{ uri: "gone.bin" }] } }, "missing-file"],
    ["a model with no id", { "models.json": { ...modelSettings(), crate: { mass: 1 } } }, "model-id"],
    ["a left-out model", { "models.json": { ...modelSettings(), 3: { mas: 1 } } }, "unknown-key"],
  ])("refuses a release with %s, unless overridden", async (_, files, code) => {
    const api = await daemon.project(files);
    await api.post("releases", { name: "v1" });
    const diagnostics = [{ code, path: Object.keys(files)[0] }];
    expect((await api.get("releases/v1/checks")).json).toMatchObject({ passed: false, diagnostics });
    expect((await promote(api, "v1")).json).toMatchObject({ status: 409, code: "checks-failed", diagnostics });
    expect((await api.get("channels/live")).status).toBe(404);
    expect((await promote(api, "v1", { override: true })).json.action).toBe("override");
  });

  test("judges a release by its own files, not by the head's", async () => {
    const api = await daemon.project({ "m.gltf": { buffers: [{ uri: "m.bin" }] }, "m.bin": "x" });
    await api.post("releases", { name: "whole" });
    await api.delete("files/m.bin?force=true", ANYWAY);
    expect((await promote(api, "whole")).status).toBe(201);
    await api.post("releases", { name: "broken" });
    expect((await api.get("problems?at=live")).json.items).toEqual([]);
    expect((await api.get("problems?at=broken")).json.items).toMatchObject([{ code: "missing-file" }]);
  });
});

describe("a game's token", () => {
  async function onLive() {
    const api = await released();
    await promote(api, "v1");
    const { json } = await api.post("/api/v1/tokens", {
      name: "shipped",
      role: "game",
      project: api.project,
      channel: "live",
    });
    expect(json.channel).toBe("live");
    return { api, game: api.as(json.token) };
  }

  test("reads nothing outside its channel, by any route", async () => {
    const { api, game } = await onLive();
    const reads = ["manifest", "files", "files/a.smweapon", "weapons", "weapons/club", "weapons/club/resolved"];
    for (const route of reads) {
      const expected = (await api.get(`${route}?at=v1`)).text;
      for (const query of ["", "?at=live", "?at=v1", "?at=3", "?channel=head"])
        expect((await game.get(route + query)).text).toBe(expected);
      for (const at of ["head", "6", "2", "v2", "unknown"])
        expect((await game.get(`${route}?at=${at}`)).status).toBe(403);
    }
    for (const route of ["files/secret.json", "arsenals/secret"]) expect((await game.get(route)).status).toBe(404);
    for (const route of [
      "commits",
      "diff",
      "problems",
      "drafts",
      "releases",
      "releases/v2",
      "releases/v2/bundle",
      "channels",
    ])
      expect([route, (await game.get(route)).status]).toEqual([route, 403]);
    expect((await game.get("releases/live/bundle")).status).toBe(200);
    expect((await game.get("")).json.seq).toBe(3);
  });

  test("hears of no commit, whatever its hello says, and follows the channel at once", async () => {
    const { api, game } = await onLive();
    const peer = await Peer.join(game, "editor", { channel: "head", since: 0 });
    expect(peer.welcome).toMatchObject({ role: "game", channel: "live", seq: 3 });
    await api.store({ "b.txt": "later" });
    await api.put("channels/qa", { release: "v2" });
    // Each move is waited for, since a game may be told only of the last of several quick ones.
    await promote(api, "v2");
    await peer.next("reset", ({ seq }) => seq === 4);
    await api.post("channels/live/rollback");
    await waitFor("the rollback", () => peer.received.at(-1)?.seq === 3);
    await api.delete("channels/live");
    expect((await peer.closed()).code).toBe(1008);
    expect(peer.received.slice(1)).toMatchObject([3, 4, 3].map((seq) => ({ type: "reset", seq })));
    expect((await game.get("manifest")).status).toBe(404);
  });

  test("can't be bound to a release in place of a channel", async () => {
    const api = await released();
    const { json } = await api.post("/api/v1/tokens", { name: "g", role: "game", project: api.project, channel: "v1" });
    expect(json.diagnostics).toMatchObject([{ code: "unknown-channel", pointer: "/channel" }]);
    expect((await api.post("/api/v1/tokens", { name: "e", role: "editor", channel: "live" })).status).toBe(422);
  });
});
