// Each format is read as the program that owns it reads it. The right values are what those programs' readers give.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "../../web/src/document/json";
import { ROOT, run, useDaemon, writeFiles } from "./support";

const daemon = useDaemon();
const sample = (name: string) => readFileSync(join(ROOT, "tests/cases", name));
const PLACES = {
  arsenal: ["weapons.json", "arsenals/weapons"],
  weapon: ["w.smweapon", "weapons/w"],
  models: ["models.json", "model-settings/models"],
};

/** A project with one sample, as a file of its kind. */
async function stored(name: string) {
  const [path, route] = PLACES[name.split("/")[0]];
  const bytes = sample(`owners/${name}${path.slice(path.lastIndexOf("."))}`);
  const api = await daemon.project({});
  const reply = await api.put(`files/${path}`, bytes);
  expect(reply.status).toBe(201);
  const diagnostics = reply.json.diagnostics.filter(({ code }) => !["missing-file", "no-catalogue"].includes(code));
  return { api, path, route, bytes, diagnostics, get: async (rest = "") => (await api.get(route + rest)).json };
}

test.each([
  ["comment", { damage: 5 }, []],
  ["trailing-comma", { damage: 5 }, []],
  ["unquoted", { damage: 5, slotType: "ranged", type: "RANGED_SNIPER" }, []],
  ["repeated-key", { damage: 50 }, ["repeated-key"]],
  ["fraction-cooldown", { attackCooldown: 7 }, ["fraction"]],
  ["fraction-health", { health: 0 }, ["fraction"]],
  ["iconPath", { weaponSpeed: 3 }, []],
])("the arsenal %s is read as libGDX reads it", async (name, values, codes) => {
  const { get, diagnostics } = await stored(`arsenal/${name}`);
  expect((await get("/resolved")).weapons).toMatchObject([values]);
  expect(diagnostics.map(({ code }) => code)).toEqual(codes);
});

test.each([
  ["trailing-comma", "default", "hand"],
  ["single-quotes", "carry", "back"],
  ["shape-case", "default", "hand"],
  ["schema-number", "default", "hand"],
  ["no-defaultPostureId", "default", "hand"],
  ["padded", "default", "hand"],
  ["both-attach", "a", "new"],
])("the weapon %s is read as SceneMax3D reads it", async (name, posture, attachmentPoint) => {
  const { get } = await stored(`weapon/${name}`);
  expect(await get("/resolved")).toMatchObject({ posture, attachmentPoint });
  if (name === "shape-case") expect((await get("/placed")).colliders[0].shape).toBe("sphere");
});

test.each([
  ["repeated-setting", 20],
  ["bad-then-good", 3],
  ["name-number", 2],
  ["name-null", 2],
])("the model of %s has the mass that 3DAndreas gives it, and an edit changes that one", async (name, mass) => {
  const { api, route, get, diagnostics } = await stored(`models/${name}`);
  expect((await get("/models/1")).mass.value).toBe(mass);
  expect(diagnostics.filter(({ message }) => message.includes("left out"))).toEqual([]);
  await api.patch(route, { 1: { mass: 9 } });
  expect((await get("/models/1")).mass.value).toBe(9);
});

test.each([
  "arsenal/animationType",
  "arsenal/unknown-field",
  "arsenal/null",
  "arsenal/bom",
  "arsenal/utf16",
  "weapon/bom",
  "weapon/utf16",
  "weapon/repeated-key",
  "models/utf16",
])("the game would refuse %s, and one request mends it", async (name) => {
  const { api, path, route, diagnostics } = await stored(name);
  expect(diagnostics.filter(({ stopsGame }) => stopsGame)).toMatchObject([
    { severity: "warning", message: expect.stringMatching(/^The game would refuse this file\./) },
  ]);
  const mended = await api.request("PATCH", `${route}/mend`);
  expect([mended.status, mended.json.diagnostics.filter(({ stopsGame }) => stopsGame)]).toEqual([200, []]);
  const { text } = await api.get(`files/${path}`);
  expect(JSON.stringify(JSON.parse(text)).replaceAll(" ", "")).toBe(text.replace(/\s/g, ""));
});

test("a misspelt field is mended by its right name, and keeps its comment", async () => {
  const text = "{\n  AXE: {\n    slotType: melee\n    // Per swing\n    damge: 4 // points\n    weaponSpeed: 1\n  }\n}";
  const api = await daemon.project({ "weapons.json": text });
  await api.request("PATCH", "arsenals/weapons/mend");
  expect((await api.get("files/weapons.json")).text).toBe(
    '{\n  AXE: {\n    slotType: melee\n    weaponSpeed: 1\n    // Per swing\n    "damage": 4 // points\n  }\n}',
  );
});

async function fire(weapon: object, ticks = 200) {
  const api = await daemon.project({
    "weapons.json": JSON.stringify({ W: { slotType: "melee", weaponSpeed: 10, ...weapon } }),
  });
  const actions = [{ tick: 0, do: "attack", at: [5, 0] }];
  const { json } = await api.post("arsenals/weapons/simulate", { ticks, loadout: { melee: "W" }, actions });
  return { entities: json.attacks[0].entities, sounds: json.sounds.map(({ tick, cue, loops }) => [tick, cue, loops]) };
}

test("an attack loops `mid` from its start, and plays `end`", async () => {
  const { sounds } = await fire(
    JSON.parse(sample("owners/arsenal/sound-end.json").toString().replace('"ranged"', '"melee"')).RANGED_SNIPER,
  );
  expect(sounds).toEqual([
    [0, "mid", true],
    [60, "end", undefined],
  ]);
});

test("the laser sword sounds and sweeps with 0.3 s left, and rests for the last 0.15 s", async () => {
  const sound = { soundsMap: { start: "s.wav", mid: "m.wav" } };
  const { entities, sounds } = await fire({ type: "MELEE_LASER_SWORD", weaponDuration: 100, sound });
  const { path } = entities[0];
  const moving = path.flatMap((at, tick) => (tick && String(at) !== String(path[tick - 1]) ? tick : []));
  expect([moving[0], moving.at(-1), sounds]).toEqual([43, 50, [[43, "start", undefined]]]);
});

test("missiles leave at the game's own times", async () => {
  const { entities } = await fire({ type: "RANGED_MISSILES", projectiles: 9, weaponDuration: 10 });
  const milliseconds = [100, 400, 650, 850, 1050, 1200, 1300, 1370, 1440];
  expect(entities.map(({ delay }) => delay)).toEqual(milliseconds.map((each) => Math.ceil((each * 60) / 1000)));
});

test("a weapon's model is found in the model index, and takes its scale and its turn", async () => {
  const paths = ["Models/models-ext.json", "Models/axe/scene.gltf", "weapons/axe.smweapon", "weapons/stick.smweapon"];
  const api = await daemon.project(
    Object.fromEntries(paths.map((path) => [`resources/${path}`, sample(`owners/model-index/resources/${path}`)])),
  );
  const collider = { name: "edge", transform: { offsetX: 1 } };
  await api.patch("weapons/axe", { modelAssetId: " BattleAxe", colliders: [collider] });
  await api.patch("weapons/axe", [
    { op: "add", path: "/postures/0/transform", value: { scaleX: 2, scaleY: 2, scaleZ: 2 } },
  ]);
  const index = "resources/Models/models-ext.json";
  await api.store({ [index]: sample(`owners/model-index/${index}`).toString().replace('"transY": 0', '"transY": 3') });
  const near = (...values: number[]) => values.map((each) => expect.closeTo(each, 5));
  const { json } = await api.get("weapons/axe/placed");
  expect(json).toMatchObject({
    model: "resources/Models/axe/scene.gltf",
    matrix: near(-0.04, 0, 0, 0, 0, 0.04, 0, 0, 0, 0, -0.04, 0, 0, 6, 0, 1),
    colliders: [{ centre: near(2, 0, 0), halfExtents: near(1, 1, 1) }],
  });
  expect((await api.get("weapons/axe/resolved")).json).toMatchObject({
    model: json.model,
    scale: near(0.04, 0.04, 0.04),
  });

  const cue = { time: 0, actor: "a", action: "equip", weapon: "Weapon_Stick" };
  const play = await api.put("plays/p", { actors: [{ id: "a" }], timeline: [cue] });
  expect(play.text).not.toContain("No weapon in the project");
});

test("a program gets strict JSON, and an editor the text as it is written", async () => {
  const { api, route, bytes } = await stored("arsenal/comment");
  expect((await api.get(route)).json.RANGED_SNIPER.damage).toBe(5);
  expect((await api.request("GET", `files/weapons.json`)).text).toBe(bytes.toString());
  const written = await fetch(`${api.url}${api.base}/${route}?asWritten=true`, { headers: api.credentials });
  expect(await written.text()).toBe(bytes.toString());
});

test.each([
  [
    "arsenals",
    "weapons.json",
    "{A: {slotType: melee, weaponSpeed: +1.\n imagePath: a/b c.png /* x */, name: 'n', damage: 1, damage: 02,}}",
  ],
  [
    "weapons",
    "w.smweapon",
    "{id: w; 'modelAssetId': 'it\\'s \"x\"', postures: [{id: a, name: A b, transform: {offsetX: .5}},],}",
  ],
  ["graphs", "g.graph", '// a\n{"root": {"type": "empty", /* "b" */ "name": "b", "name": "//",},} // d'],
])("the editor reads %s as the server does", async (kind, path, text) => {
  const api = await daemon.project({ [path]: text });
  expect(parse(text, kind)).toEqual((await api.get(`${kind}/${path.split(".")[0]}`)).json);
});

test("a document that is not UTF-8 is refused until its encoding is named", async () => {
  const text = Buffer.concat([
    Buffer.from('{"A": {"slotType": "melee", "name": "'),
    Buffer.from("ccf1f7", "hex"),
    Buffer.from('"}}'),
  ]);
  const api = await daemon.project({});
  expect((await api.put("files/weapons.json", text)).json).toMatchObject({
    status: 422,
    diagnostics: [{ code: "encoding" }],
  });
  const cwd = writeFiles({ "weapons.json": text });
  expect((await run("backlot", ["recode", "weapons.json"], { cwd })).status).toBe(1);
  expect((await run("backlot", ["recode", "weapons.json", "--encoding", "windows-1251"], { cwd })).status).toBe(0);
  expect(JSON.parse(readFileSync(join(cwd, "weapons.json"), "utf8")).A.name).toBe("Мсч");

  // One that is stored already opens, and can be renamed.
  expect((await api.put("files/old.json?allowUnreadable=true", text)).status).toBe(201);
  expect((await api.post("renames", { path: "old.json", to: "older.json" })).status).toBe(201);
  expect((await api.get("arsenals/older")).json.A.name).toBe("Ìñ÷");
});

async function importSheet(folder: string, sheet: string | Buffer, ...options: string[]) {
  const cwd = writeFiles({ "weapons.json": sample(`sheets/${folder}/weapons.json`), "sheet.csv": sheet });
  const result = await run("backlot", ["from-csv", "weapons.json", "sheet.csv", ...options], { cwd });
  return { ...result, weapons: JSON.parse(readFileSync(join(cwd, "weapons.json"), "utf8")) };
}

test("a sheet in a code page is refused until that is named", async () => {
  const sheet = sample("sheets/cyrillic/windows-1251.csv");
  expect(await importSheet("cyrillic", sheet)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('give "encoding"'),
    weapons: { MELEE_CLUB: { name: "Club" } },
  });
  expect((await importSheet("cyrillic", sheet, "--encoding", "windows-1251")).weapons.MELEE_CLUB.name).toBe(
    "Тяжёлая дубина",
  );
  const japanese = Buffer.concat([Buffer.from("key,name\nMELEE_CLUB,"), Buffer.from("8c95955c", "hex")]);
  expect((await importSheet("cyrillic", japanese, "--encoding", "Shift_JIS")).weapons.MELEE_CLUB.name).toBe("剣表");
});

test.each([
  ["a row of totals", sample("sheets/csv-total-row/total.csv"), 'row "Total" has totals'],
  [
    "totals in another language",
    "key,damage,weaponSpeed\nRANGED_DART,14,15\nMELEE_CLUB,30,2\nИтого,44,17\n",
    "has totals",
  ],
  ["a row of units", "key,damage,weaponSpeed\n,points,u/tick\nRANGED_DART,14,15\n", "has units"],
  ["a column of remarks", "key,damage,Remarks\nRANGED_DART,14,too weak\n", 'column "Remarks"'],
  ["a slot with a capital", sample("sheets/csv-hides-warnings/capital.csv"), ""],
])("a sheet with %s changes what it should, and names what it passed over", async (_, sheet, said) => {
  const { status, stderr, weapons } = await importSheet("csv-total-row", sheet);
  const before = JSON.parse(sample("sheets/csv-total-row/weapons.json").toString());
  expect([status, stderr]).toEqual([0, said && expect.stringContaining(said)]);
  expect(weapons).toEqual({ ...before, RANGED_DART: { ...before.RANGED_DART, damage: 14 } });
});

test("an import says what the changed file is warned of, and adds no field that the game refuses", async () => {
  expect((await importSheet("csv-total-row", "key,slotType\nMELEE_CLUB,mele\n")).stderr).toContain("a slot of its own");
  expect(await importSheet("csv-total-row", "key,animationType\nMELEE_CLUB,1\n")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("would make the game refuse"),
  });
});
