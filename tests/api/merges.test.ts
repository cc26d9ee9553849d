import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { type Client, corpus, hasCorpus, useDaemon } from "./support";
import { ANYWAY, allPages, graph, sha256, weapon } from "./support/samples";

const daemon = useDaemon();

const SWORD = JSON.stringify(weapon(), null, "\t").replace("0.25", "0.250").replaceAll("\n", "\r\n");
const offset = (to: number, text = SWORD) => text.replace("0.250", `${to}`);
const scale = (to: number, text = SWORD) => text.replace('"scaleX": 2', `"scaleX": ${to}`);
const read = async (api: Client, path = "sword.smweapon") => (await api.get(`files/${path}`)).text;

/** A project whose sword somebody else has changed since it was read. */
async function overtaken(theirs: string) {
  const api = await daemon.project({ "sword.smweapon": SWORD });
  const stale = { "if-match": (await api.get("weapons/sword")).etag };
  await api.store({ "sword.smweapon": theirs });
  return { api, stale };
}

describe("a stale write", () => {
  test.each(["files/sword.smweapon", "weapons/sword"])("to %s is merged only when it asks", async (route) => {
    const { api, stale } = await overtaken(scale(3));
    expect((await api.put(route, offset(1), stale)).status).toBe(412);
    const reply = await api.put(`${route}?merge=true`, offset(1), stale);
    expect([reply.status, reply.json.revision, reply.json.merged, reply.etag]).toEqual([200, 3, true, ""]);
    expect(await read(api)).toBe(offset(1, scale(3)));
  });

  test("that clashes gives both values, stores nothing, and can be settled", async () => {
    const { api, stale } = await overtaken(offset(2));
    const mine = offset(1, scale(3));
    const { status, json } = await api.put("weapons/sword?merge=true", mine, stale);
    expect([status, json.code]).toEqual([409, "merge-conflict"]);
    expect(json.conflicts).toMatchObject([{ label: "posture held: offsetY", base: 0.25, mine: 1, theirs: 2 }]);
    expect(await read(api)).toBe(offset(2));

    const preview = await api.post("merge", { path: "sword.smweapon", baseRevision: 1, text: mine });
    expect(preview.json).toMatchObject({ revision: 2, text: offset(2, scale(3)), conflicts: json.conflicts });
    expect((await api.put("weapons/sword?merge=true&resolve=nonsense", mine, stale)).status).toBe(400);
    await api.put(`weapons/sword?merge=true&resolve=${json.conflicts[0].id}:theirs`, mine, stale);
    expect(await read(api)).toBe(offset(2, scale(3)));
  });

  test("that is a patch follows the item that it was written for", async () => {
    const reversed = { ...weapon(), postures: weapon().postures.reverse() };
    const { api, stale } = await overtaken(JSON.stringify(reversed));
    await api.patch("weapons/sword?merge=true", [{ op: "replace", path: "/postures/0/name", value: "Up" }], stale);
    expect((await api.get("weapons/sword")).json.postures).toMatchObject([{ name: "On the back" }, { name: "Up" }]);
  });

  test("with a tag of no revision here is still refused", async () => {
    const { api, stale } = await overtaken(scale(3));
    for (const tag of ['"other-1-1"', stale["if-match"].replace(/1"$/, '9"')])
      expect((await api.put("weapons/sword?merge=true", offset(1), { "if-match": tag })).status).toBe(412);
  });

  test("in a commit merges every file, side files too, or none", async () => {
    const api = await daemon.project({ "a.backlot.json": { a: 1, b: 1 }, "a.png": "one", "gone.txt": "x" });
    await api.store({ "a.backlot.json": { a: 1, b: 2 }, "a.png": "two" });
    await api.delete("files/gone.txt", ANYWAY);
    const changes = [
      { op: "put", path: "a.backlot.json", text: '{"a":5,"b":1}', ifRevision: 1 },
      { op: "put", path: "a.png", text: "three", ifRevision: 2 },
      { op: "delete", path: "gone.txt", ifRevision: 3 },
    ];
    expect((await api.post("commits?merge=true", { changes })).json.conflicts).toMatchObject([
      { path: "a.png", reason: "unmergeable", mine: sha256("three"), theirs: sha256("two") },
    ]);
    expect(await read(api, "a.backlot.json")).toBe('{"a":1,"b":2}');
    expect((await api.post("commits?merge=true&prefer=theirs", { changes })).status).toBe(201);
    expect([await read(api, "a.backlot.json"), await read(api, "a.png")]).toEqual(['{"a":5,"b":2}', "two"]);
  });
});

test("a side file's edits that are invalid together are a conflict", async () => {
  const side = (...upgrades: object[]) => ({ schemaVersion: "1.0", upgrades });
  const api = await daemon.project({
    "w.json": { A: { slotType: "melee" }, B: { slotType: "melee" } },
    "w.backlot.json": side({ weapon: "A" }, { weapon: "B" }),
  });
  const stale = { "if-match": (await api.get("files/w.backlot.json")).etag };
  await api.store({ "w.backlot.json": side({ weapon: "A" }, { weapon: "B", after: "A" }) });
  const reply = await api.put(
    "files/w.backlot.json?merge=true",
    side({ weapon: "A", after: "B" }, { weapon: "B" }),
    stale,
  );
  expect(reply.json.conflicts).toMatchObject([{ path: "w.backlot.json", reason: "invalid" }]);
});

test
  .skipIf(!hasCorpus)
  .each([
    "weapons/3999cded/player_weapon.smweapon",
    "plays/traffic_scene.json",
    "plays/chain_walk2.json",
    "model-settings/models.json",
    "arsenal/weapons.json",
  ])("edits to two numbers of the real %s change only those bytes", async (path) => {
  const text = readFileSync(corpus(path), "utf8");
  const numbers = [...text.matchAll(/": *(-?[\d.]+)(?=\s*[,}])/g)];
  const [first, last] = [numbers[0], numbers.at(-1)];
  const edit = (old: string, at?: RegExpExecArray) =>
    old.slice(0, at?.index) + old.slice(at?.index).replace(/-?[\d.]+/, "77.0");
  const api = await daemon.project({ [path]: text });
  const stale = { "if-match": (await api.get(`files/${path}`)).etag };
  await api.store({ [path]: edit(text, last) });
  expect((await api.put(`files/${path}?merge=true`, edit(text, first), stale)).json.merged).toBe(true);
  expect(await read(api, path)).toBe(edit(edit(text, last), first));
});

test("50 writers change different fields of one file at once, and every change is there", async () => {
  const settings = (changed: (id: number) => boolean) =>
    Object.fromEntries(Array.from({ length: 50 }, (_, id) => [id, { mass: changed(id) ? 100 + id : 1 }]));
  const api = await daemon.project({ "models.json": settings(() => false) });
  const stale = { "if-match": (await api.get("files/models.json")).etag };
  const replies = await Promise.all(
    Array.from({ length: 50 }, (_, writer) =>
      writer % 5
        ? api.put(
            "files/models.json?merge=true",
            settings((id) => id === writer),
            stale,
          )
        : api.patch("model-settings/models", { [writer]: { mass: 100 + writer } }),
    ),
  );
  expect(replies.map((reply) => reply.status)).toEqual(Array(50).fill(200));
  expect(new Set(replies.map((reply) => reply.json.revision)).size).toBe(50);
  expect(await read(api, "models.json")).toBe(JSON.stringify(settings(() => true)));
});

test("a diff says in words what differs, a page at a time", async () => {
  const api = await daemon.project({ "sword.smweapon": SWORD, "old.txt": "x" });
  await api.delete("files/old.txt", ANYWAY);
  await api.store({ "new.graph": graph(), "sword.smweapon": offset(35) });
  expect((await api.get("diff")).json.items).toMatchObject([
    { fromRevision: 1, toRevision: 5, differences: [{ text: "posture held: offsetY 0.250 → 35", after: 35 }] },
  ]);
  expect((await allPages(api, "diff?from=2", 2)).flat().map(({ path, op }) => `${op} ${path}`)).toEqual([
    "add new.graph",
    "remove old.txt",
    "change sword.smweapon",
  ]);
  expect((await api.get("diff?from=5&to=1&path=new.graph")).json.items).toMatchObject([{ op: "remove" }]);
  expect((await api.get("diff?from=9")).status).toBe(404);
});

describe("a restore", () => {
  const hashes = async (api: Client, at: unknown) =>
    (await api.get(`manifest?at=${at}`)).json.items.map((file: Record<string, string>) => file.path + file.sha256);

  test("brings back a deleted file, a file as it was, or the whole project", async () => {
    const api = await daemon.project({ "sword.smweapon": SWORD, "a.bin": Buffer.alloc(1_500_000, 7) });
    await api.store({ "sword.smweapon": offset(1), "later.txt": "x" });
    await api.delete("files/a.bin", ANYWAY);
    expect((await api.post("restores", { paths: ["a.bin"] })).status).toBe(201);
    expect(await hashes(api, "head")).toEqual(await hashes(api, 4));
    await api.post("restores", { at: 1, paths: ["sword.smweapon"] });
    expect(await read(api)).toBe(SWORD);
    await api.post("restores", { at: 3 });
    expect(await hashes(api, "head")).toEqual(await hashes(api, 3));
    expect((await api.post("restores", { at: 3 })).status).toBe(200);
  });

  test("undoes one commit and keeps later ones", async () => {
    const { api } = await overtaken(offset(1));
    await api.store({ "sword.smweapon": offset(1, scale(3)), "added.txt": "x" });
    await api.post("restores", { undo: 2 });
    expect(await read(api)).toBe(scale(3));
    await api.post("restores", { undo: 4 });
    expect((await api.get("files/added.txt")).status).toBe(404);
    expect((await api.post("restores", { undo: 1 })).json.conflicts).toMatchObject([{ reason: "deleted" }]);
  });

  test.each([
    [{}, 422],
    [{ at: 1, undo: 1 }, 422],
    [{ at: 0, paths: [] }, 422],
    [{ at: true }, 422],
    [{ at: 1.5 }, 404],
    [{ undo: 9 }, 404],
    [{ paths: ["never.txt"] }, 404],
    [{ paths: ["../x"] }, 400],
  ])("refuses %j", async (body, status) => {
    const api = await daemon.project({ "a.txt": "x" });
    expect((await api.post("restores", body)).status).toBe(status);
  });
});
