import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { corpus, hasCorpus, ROOT, useDaemon } from "./support";
import { ANYWAY } from "./support/samples";

const daemon = useDaemon();

const files = {
  "configs/weapons.json": {
    DART: { slotType: "ranged", damage: 12, health: 1, weaponSpeed: 50, weaponDuration: 10, imageScale: 0 },
    KEG: { slotType: "ranged", textureAtlas: "art/keg.atlas", sound: { soundsMap: { explode: "boom.wav" } } },
  },
  "configs/weapons.backlot.json": {
    slots: { ranged: { ammo: 3, reloadSeconds: 1 } },
    weapons: { KEG: { controller: "drop", delay: 0.05 } },
    upgrades: [{ weapon: "DART" }, { weapon: "KEG", after: "DART", cost: 5 }],
  },
  "art/keg.atlas": "keg.png\nsize: 32, 16\nATTACK\n  bounds: 16, 0, 16, 16\n",
  "art/keg.png": "a picture",
  "boom.wav": "a sound",
};

test("an arsenal is shown with its side file, its atlas and its tree", async () => {
  const api = await daemon.project(files);
  const { slots, weapons } = (await api.get("arsenals/weapons/resolved")).json;
  expect(slots[1]).toEqual({ name: "ranged", ammo: 3, reloadSeconds: 1 });
  expect(weapons).toMatchObject([
    { key: "DART", attackCooldown: 5, attack: { controller: "straight", distance: 0.5 } },
    { key: "KEG", atlas: "art/keg.atlas", attack: { controller: "drop", delay: 0.05, explosionRadius: 50 } },
  ]);
  expect((await api.get("arsenals/weapons/upgrades")).json.upgrades[1]).toEqual({
    weapon: "KEG",
    after: "DART",
    cost: 5,
    depth: 1,
  });
  expect((await api.get("arsenals/weapons/weapons/KEG/atlas")).json).toMatchObject({
    pages: [{ path: "art/keg.png", size: [32, 16] }],
    regions: [{ name: "ATTACK", at: [16, 0], size: [16, 16] }],
  });
  expect((await api.get("arsenals/weapons/weapons/DART/atlas")).status).toBe(404);
  expect((await api.get("problems")).json.items).toEqual([]);
});

test("simulate and balance run it, saved or not", async () => {
  const api = await daemon.project(files);
  const plan = {
    ticks: 10,
    targets: [{ id: "dummy", at: [2, 0] }],
    actions: [
      { tick: 0, do: "equip", slot: "ranged" },
      { tick: 0, do: "attack", at: [1, 0] },
      { tick: 1, do: "attack" },
      { tick: 5, do: "reload" },
    ],
  };
  expect((await api.post("arsenals/weapons/simulate", plan)).json).toMatchObject({
    attacks: [
      { weapon: "DART", accepted: true, ammo: 2, entities: [{ path: [0.5, 1, 1.5].map((x) => [x, 0]) }] },
      { accepted: false, reason: "cooldown", entities: [] },
    ],
    hits: [{ tick: 2, target: "dummy", damage: 12, health: 88 }],
    reloads: [{ ends: 65 }],
  });
  const text = JSON.stringify({ KEG: { ...files["configs/weapons.json"].KEG, weaponDuration: 5 } });
  const path = "configs/weapons.json";
  const call = { method: "POST", route: "simulate", body: plan };
  expect((await api.post("unsaved", { path, files: [{ path, text }], call })).json.result).toMatchObject({
    explosions: [{ tick: 6, at: [1, 0], radius: 50 }],
    sounds: [{ tick: 6, cue: "explode", path: "boom.wav" }],
  });
  expect((await api.post("unsaved", { path, call: { ...call, body: undefined } })).status).toBe(422);
  expect((await api.get("arsenals/weapons/balance?weapon=DART")).json.weapons).toMatchObject([
    { burstDps: 144, sustainedDps: expect.closeTo((36 * 60) / 75), reach: 3.5 },
  ]);
  expect((await api.get("arsenals/weapons/balance?health=lots")).json).toMatchObject({
    status: 422,
    detail: expect.stringContaining('"health"'),
  });
});

test("its files are guarded, and followed when they move", async () => {
  const api = await daemon.project(files);
  for (const path of ["art/keg.atlas", "art/keg.png", "boom.wav"])
    expect((await api.delete(`files/${path}`, ANYWAY)).status).toBe(409);
  await api.post("renames", { path: "art", to: "sprites" });
  await api.post("renames", { path: "configs/weapons.json", to: "configs/armoury.json" });
  expect((await api.get("arsenals/armoury/resolved")).json.weapons[1]).toMatchObject({
    textureAtlas: "sprites/keg.atlas",
    attack: { controller: "drop" },
  });
  await api.delete("files/sprites/keg.png?force=true", ANYWAY);
  expect((await api.get("problems")).json.items).toMatchObject([
    { code: "missing-file", pointer: "/KEG/textureAtlas" },
  ]);
});

test("an atlas and its picture are parted only by force", async () => {
  const api = await daemon.project(files);
  for (const name of ["keg.png", "keg.atlas"])
    expect((await api.post("renames", { path: `art/${name}`, to: `old/${name}` })).json.code, name).toBe("in-use");
  expect((await api.post("renames", { path: "art/keg.atlas", to: "art/barrel.atlas" })).status).toBe(201);
  expect((await api.get("problems")).json.items).toEqual([]);
  expect((await api.post("renames?force=true", { path: "art/keg.png", to: "old/keg.png" })).status).toBe(201);
});

test("a key that is changed by hand leaves its side file whole, and each mention among the problems", async () => {
  const api = await daemon.project(files);
  await api.patch("arsenals/weapons", [{ op: "move", from: "/KEG", path: "/BARREL" }], ANYWAY);
  expect((await api.get("files/configs/weapons.backlot.json")).json).toEqual(files["configs/weapons.backlot.json"]);
  expect((await api.get("problems")).json.items).toMatchObject([
    { code: "unknown-weapon", pointer: "/weapons/KEG" },
    { code: "unknown-weapon", pointer: "/upgrades/1/weapon" },
  ]);
});

test.skipIf(!hasCorpus)("every weapon of a real game gives replies that fit the description", async () => {
  const api = await daemon.project({ "weapons.json": readFileSync(corpus("arsenal/weapons.json"), "utf8") });
  const { weapons } = (await api.get("arsenals/weapons/resolved")).json;
  for (const { key, slotType } of weapons) {
    const actions = [
      { tick: 0, do: "equip", slot: slotType },
      { tick: 0, do: "attack", at: [1, 0] },
    ];
    const plan = { ticks: 360, loadout: { [slotType]: key }, targets: [{ at: [1.5, 0] }], actions };
    expect((await api.post("arsenals/weapons/simulate", plan)).json.attacks[0].accepted).toBe(true);
  }
  const rows = (await api.get("arsenals/weapons/balance")).json.weapons;
  expect(rows.filter((row) => row.timeToKill !== null)).toHaveLength(13);
});

test("the demo shows all nine controllers, and each of its twelve weapons can win", async () => {
  const read = (name: string) => readFileSync(join(ROOT, "examples/demo/project/configs", name), "utf8");
  const api = await daemon.project({ "w.json": read("weapons.json"), "w.backlot.json": read("weapons.backlot.json") });
  const rows = (await api.get("arsenals/w/balance")).json.weapons;
  expect(new Set(rows.map((row) => row.controller)).size).toBe(9);
  expect(rows.filter((row) => row.timeToKill !== null)).toHaveLength(12);
});
