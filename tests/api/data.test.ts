// A game's own data: schemas, references, patches, merges and sheets.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { type Client, run, start, useDaemon, writeFiles } from "./support";
import { OWN_DATA } from "./support/own-data";
import { ANYWAY, graph, weapon } from "./support/samples";
import { folderOf } from "./support/sync";

const daemon = useDaemon();

const link = (to: unknown) => ({ "x-backlot-ref": to });
const ITEM = link({ table: "../data/items.json" });
const ENEMY = {
  type: "object",
  required: ["id", "hp"],
  additionalProperties: false,
  properties: {
    id: { type: "string" },
    hp: { $ref: "common.schema.json#/$defs/health" },
    boss: { type: "boolean" },
    element: { enum: ["fire", "ice"] },
    stats: { type: "object", properties: { speed: { type: "number" }, sight: { type: "number" } } },
    drops: { type: "array", items: ITEM },
    odds: { type: "object", propertyNames: ITEM },
    leader: link({ table: "#/enemies" }),
    weapon: link("weapon"),
    moves: link("graph"),
    icon: link("file"),
  },
};
const SCHEMA = {
  type: "object",
  properties: { enemies: { type: "array", items: ENEMY } },
  additionalProperties: false,
};
const ENEMIES = `{
  "$schema": "../schemas/enemies.schema.json",
  "enemies": [
    { "id": "goblin", "hp": 30, "stats": { "speed": 1.50 }, "drops": ["coin"], "leader": "ogre" },
    { "id": "ogre", "hp": 2e2, "boss": true, "odds": { "coin": 1, "club": 2 } },
    { "id": "knight", "hp": 80, "weapon": "sword", "moves": "walker", "icon": "art/knight.png" }
  ]
}
`;
const ITEMS = '{ // In gold.\n  "coin": { "price": 1 },\n  "club": { "price": 9 }\n}\n';
const FILES = {
  "backlot.json": JSON.stringify({ schemas: { "data/items.json": "schemas/item.json" } }),
  "schemas/common.schema.json": '{ "$defs": { /* Of all. */ "health": { "type": "integer", "minimum": 1 }, } }',
  "schemas/enemies.schema.json": JSON.stringify(SCHEMA),
  "schemas/item.json": JSON.stringify({ additionalProperties: { properties: { price: { type: "number" } } } }),
  "data/enemies.json": ENEMIES,
  "data/items.json": ITEMS,
  "blade.smweapon": JSON.stringify({ ...weapon(), modelAssetId: undefined }),
  "walker.graph": JSON.stringify(graph()),
  "art/knight.png": "",
};

const text = async (api: Client, path = "data/enemies.json") => (await api.get(`files/${path}`)).text;
const problems = async (api: Client) =>
  (await api.get("problems")).json.items
    .filter(({ path }) => path.endsWith(".json"))
    .map(({ path, line, column, code }) => `${path}:${line}:${column} ${code}`);

test("a folder of a game's own files pushes, releases and starts a game with no diagnostic", async () => {
  const { api, backlot, save } = folderOf(await daemon.project({}));
  save({ ...OWN_DATA, "fighter.graph": JSON.stringify(graph()) });
  expect(await backlot("push")).toMatchObject({ status: 0, stderr: "" });
  expect((await api.post("releases", { name: "v1" })).json.fileCount).toBe(5);
  expect((await api.put("channels/live", { release: "v1" })).status).toBeLessThan(300);
  const env = { BACKLOT_URL: api.url, BACKLOT_TOKEN: api.token };
  const game = start("arena", ["--project", api.project, "--channel", "live"], { env });
  await game.waitForOutput(/running revision 1/);
  expect(await game.stop()).toMatchObject({ status: 0, stderr: expect.not.stringMatching(/\.json/) });
});

describe("checks", () => {
  test("a file with a schema is data, and a fault is refused at its line and column", async () => {
    const api = await daemon.project(FILES);
    expect((await api.get("data")).json.items).toMatchObject([
      { name: "enemies", summary: "3 rows" },
      { name: "items", summary: "2 rows" },
    ]);
    expect((await api.get("schemas")).json.items).toHaveLength(3);
    expect(await problems(api)).toEqual([]);
    const broken = ENEMIES.replace('"hp": 80', '"hp": 0');
    const fault = { line: 6, column: 29, pointer: "/enemies/2/hp", message: '"hp" must be 1 or more, not 0.' };
    expect((await api.put("files/data/enemies.json", broken, ANYWAY)).json).toMatchObject({
      status: 422,
      diagnostics: [fault],
    });
    const folder = writeFiles({ ...FILES, "data/enemies.json": broken });
    for (const operand of [folder, join(folder, "data/enemies.json")]) {
      const { status, stdout } = await run("backlot", ["check", operand, "--json"]);
      const errors = JSON.parse(stdout).diagnostics.filter(({ severity }) => severity === "error");
      expect([status, errors]).toMatchObject([1, [fault]]);
    }
    const twice = await api.put("files/data/items.json", ITEMS.replace("club", "coin"), ANYWAY);
    expect(twice.json).toMatchObject({ status: 422, diagnostics: [{ code: "repeated-key", line: 3 }] });
  });

  test("a file is data for as long as it names a schema, which may come later", async () => {
    const api = await daemon.project({ "a.json": { n: 1 } });
    const kind = async () => (await api.get("files?prefix=a.json")).json.items[0].kind;
    await api.store({ "a.json": { $schema: "s.json", n: 1 } });
    expect([await kind(), await problems(api)]).toEqual(["data", ["a.json:1:12 missing-file"]]);
    await api.store({ "s.json": { properties: { n: { const: 2 } } } });
    expect(await problems(api)).toEqual(["a.json:1:25 unknown-value"]);
    await api.store({ "a.json": { n: 1 } });
    expect([await kind(), await problems(api)]).toEqual([null, []]);
  });

  test("a schema that loops, also through another file, or that leaves the project is refused", async () => {
    const api = await daemon.project({ "a.schema.json": { $ref: "b.schema.json" } });
    for (const [$ref, code] of [
      ["a.schema.json", "schema-loop"],
      ["../c.json", "outside-project"],
    ])
      expect((await api.put("files/b.schema.json", { $ref })).json).toMatchObject({
        status: 422,
        diagnostics: [{ code }],
      });
  });

  test("a change of schema shows what it breaks, before and after it is saved, and a patch mends that", async () => {
    const api = await daemon.project(FILES);
    const path = "schemas/common.schema.json";
    const stricter = JSON.stringify({ $defs: { health: { minimum: 50 } } });
    const breaks = [
      { code: "breaks", message: 'This breaks data/enemies.json:4:29: "hp" must be 50 or more, not 30.' },
    ];
    expect((await api.post("unsaved", { path, files: [{ path, text: stricter }] })).json.diagnostics).toMatchObject(
      breaks,
    );
    expect((await api.put(`files/${path}`, stricter, ANYWAY)).json.diagnostics).toMatchObject(breaks);
    expect(await problems(api)).toEqual(["data/enemies.json:4:29 out-of-range"]);
    expect((await api.get("data/enemies/outline")).json).toMatchObject({ rows: "/enemies", key: "id" });
    await api.patch("data/enemies", [{ op: "replace", path: "/enemies/0/hp", value: 50 }]);
    expect([await text(api), await problems(api)]).toEqual([ENEMIES.replace("30", "50"), []]);
  });

  test("the outline folds in references and branches, and lists a table's keys", async () => {
    const { json } = await (await daemon.project(FILES)).get("data/enemies/outline");
    const field = (name: string) => json.nodes[json.nodes[json.row].properties.find(({ key }) => key === name).node];
    expect(field("hp")).toMatchObject({ types: ["integer"], minimum: 1 });
    expect(field("element")).toMatchObject({ types: ["string"], choices: ["fire", "ice"] });
    expect(json.links[json.nodes[field("drops").items].link]).toEqual({
      to: "row",
      table: "data/items.json",
      keys: ["coin", "club"],
    });
  });
});

describe("references", () => {
  test("they give problems and used-by, and guard a deletion", async () => {
    const api = await daemon.project(FILES);
    const users = async (path: string) =>
      (await api.get(`references/${path}`)).json.usedBy.map((use) => `${use.path}#${use.pointer}`);
    expect(await users("blade.smweapon")).toEqual(["data/enemies.json#/enemies/2/weapon"]);
    expect(await users("data/items.json")).toContain("data/enemies.json#/enemies/1/odds/club");
    for (const path of ["walker.graph", "art/knight.png", "schemas/item.json", "schemas/common.schema.json"])
      expect((await api.delete(`files/${path}`, ANYWAY)).status, path).toBe(409);
    await api.patch("data/items", { coin: null });
    expect(await problems(api)).toEqual(["data/enemies.json:4:71 unknown-row", "data/enemies.json:5:56 unknown-row"]);
  });

  test.each([
    [{ path: "data/items.json", pointer: "/coin", to: "gold" }, /"coin"/g, '"gold"'],
    [{ path: "data/enemies.json", pointer: "/enemies/1/id", to: "troll" }, /ogre/g, "troll"],
    [{ path: "blade.smweapon", pointer: "/id", to: "sabre" }, /"sword"/g, '"sabre"'],
    [{ path: "art", to: "icons" }, /art\//g, "icons/"],
    [{ path: "walker.graph", to: "runner.graph" }, /walker/g, "runner"],
    [{ path: "data/items.json", to: "data/loot.json" }, /(\.\.\/)?data\/items\.json/g, "data/loot.json"],
    [{ path: "schemas/item.json", to: "schemas/thing.json" }, /item\.json/g, "thing.json"],
    [{ path: "schemas/common.schema.json", to: "schemas/shared.schema.json" }, /common/g, "shared"],
    [{ path: "schemas/enemies.schema.json", to: "schemas/foes.schema.json" }, /enemies\.schema/g, "foes.schema"],
  ])("the renaming %j rewrites them and nothing else", async (renaming, old, fresh) => {
    const api = await daemon.project(FILES);
    expect((await api.post("renames", renaming)).status).toBeLessThan(300);
    for (const [path, content] of Object.entries(FILES))
      expect(await text(api, path.replace(old, fresh)), path).toBe(content.replace(old, fresh));
    expect([await problems(api), (await api.get("data")).json.items.length]).toEqual([[], 2]);
  });

  test("a renaming is refused that would join two rows, or take a file from its pattern", async () => {
    const api = await daemon.project({
      ...FILES,
      "backlot.json": { schemas: { "data/i*.json": "schemas/item.json" } },
    });
    for (const renaming of [
      { path: "data/items.json", pointer: "/coin", to: "club" },
      { path: "data/enemies.json", pointer: "/enemies/1/id", to: "goblin" },
      { path: "data/items.json", to: "data/loot.json" },
    ])
      expect((await api.post("renames", renaming)).status).toBe(409);
  });
});

describe("edits", () => {
  test("any JSON file takes a patch, and keeps its other bytes", async () => {
    const files = {
      "waves.json": '{ "wait" :1.50,\r\n"count":4 }',
      "level.tmj": '{"count":4, /* Kept. */}',
      "notes.txt": "no",
    };
    const api = await daemon.project({ ...FILES, ...files });
    for (const path of ["waves.json", "level.tmj"]) {
      expect((await api.patch(`files/${path}`, { count: 5 })).status).toBe(200);
      expect(await text(api, path)).toBe(files[path].replace("4", "5"));
    }
    expect((await api.patch("files/data/items.json", { coin: { price: "free" } })).status).toBe(422);
    expect((await api.patch("files/notes.txt", {})).json.code).toBe("invalid-document");
    expect((await api.patch("files/none.json", {})).status).toBe(404);
  });

  test("rows are merged by their keys, and a diff names them", async () => {
    const rows = (...all: [string, number][]) => JSON.stringify(all.map(([key, hp]) => ({ key, hp })));
    const api = await daemon.project({
      "backlot.json": { kinds: { "*.json": "data" } },
      "a.json": rows(["a", 1], ["b", 1]),
    });
    const { etag } = await api.get("files/a.json");
    await api.store({ "a.json": rows(["c", 1], ["b", 1], ["a", 1]) });
    await api.put("files/a.json?merge=true", rows(["a", 5], ["b", 1]), { "if-match": etag });
    expect(await text(api, "a.json")).toBe(rows(["c", 1], ["b", 1], ["a", 5]));
    expect((await api.get("diff?from=3&to=4")).text).toContain("[a].hp");
  });

  const send = (api: Client, method: string, body: string, name = "enemies") =>
    api.request(method, `data/${name}/csv`, { body });

  test("a sheet that comes back as it went changes nothing", async () => {
    const api = await daemon.project(FILES);
    const sheet = (await api.get("data/enemies/csv")).text;
    expect(sheet).toContain("id,hp,boss,element,stats.speed,stats.sight,drops,odds,leader,weapon,moves,icon,");
    expect(sheet).toContain('goblin,30,,,1.5,,"[""coin""]",,ogre,,,,');
    expect((await send(api, "PUT", sheet)).status).toBe(200);
    expect(await text(api)).toBe(ENEMIES);
  });

  test("a sheet changes, adds and removes rows, each value with its own type", async () => {
    const api = await daemon.project(FILES);
    const sheet = 'id,hp,boss,element,stats.sight,drops\nogre,200,FALSE,Ice,4,\nimp,5,true,,2,"[""club""]"\n';
    expect((await send(api, "PUT", sheet)).status).toBe(200);
    expect(JSON.parse(await text(api)).enemies).toEqual([
      { id: "ogre", hp: 200, boss: false, odds: { coin: 1, club: 2 }, element: "ice", stats: { sight: 4 } },
      { id: "imp", hp: 5, boss: true, stats: { sight: 2 }, drops: ["club"] },
    ]);
    expect(await text(api)).toContain('"hp": 2e2');
    expect((await send(api, "PATCH", "id,hp\nimp,0\n")).json.diagnostics).toMatchObject([{ code: "out-of-range" }]);
    await send(api, "PATCH", "key,price\nclub,10\n", "items");
    expect(await text(api, "data/items.json")).toBe(ITEMS.replace("9", "10"));
  });

  test("the command line takes a sheet into a file, and refuses one that breaks its schema", async () => {
    const cwd = writeFiles({ ...FILES, "good.csv": "id,hp\ngoblin,31\n", "bad.csv": "id,hp\ngoblin,0\n" });
    const backlot = (command: string, ...more: string[]) =>
      run("backlot", [command, "data/enemies.json", ...more], { cwd });
    expect((await backlot("to-csv")).stdout).toContain("stats.sight");
    expect((await backlot("from-csv", "bad.csv")).status).toBe(1);
    expect((await backlot("from-csv", "good.csv")).status).toBe(0);
    expect(readFileSync(join(cwd, "data/enemies.json"), "utf8")).toBe(ENEMIES.replace("30", "31"));
  });
});
