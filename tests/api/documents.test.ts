import { describe, expect, test } from "vitest";
import { useDaemon } from "./support";
import { ANYWAY, arsenal, graph, modelSettings, play, weapon } from "./support/samples";

const daemon = useDaemon();

const kinds = [
  {
    kind: "weapons",
    path: "resources/weapons/one.smweapon",
    first: weapon("one"),
    second: { ...weapon("one"), modelAssetId: "axe" },
    broken: { ...weapon("one"), postures: [] },
    pointer: "/postures",
  },
  {
    kind: "graphs",
    path: "graphs/one.graph",
    first: graph(),
    second: graph("speed >= 2"),
    broken: graph("sped > 1"),
    pointer: "/root/children/1/condition",
  },
  {
    kind: "plays",
    path: expect.stringMatching(/\/one\.json$/),
    first: play(),
    second: { ...play(), actors: [{ id: "hero" }, { id: "foil" }] },
    broken: { ...play(), actors: [{ id: "foil" }] },
    pointer: "/timeline/0/actor",
  },
  {
    kind: "model-settings",
    path: expect.stringMatching(/\/one\.json$/),
    first: modelSettings(),
    second: { 3: { mass: 1 } },
    broken: [],
    pointer: "",
  },
  {
    kind: "arsenals",
    path: expect.stringMatching(/\/one\.json$/),
    first: arsenal(),
    second: { KATANA: { slotType: "melee" } },
    broken: { WRENCH: { slotType: "melee", damage: "lots" } },
    pointer: "/WRENCH/damage",
  },
];

describe.each(kinds)("$kind", ({ kind, path, first, second, broken, pointer }) => {
  const one = `${kind}/one`;

  test("is created, read, listed, replaced and deleted", async () => {
    const api = await daemon.project();
    const created = await api.post(`${kind}?name=one`, first);
    expect([created.status, created.json]).toMatchObject([201, { path, revision: 1 }]);
    expect((await api.get(created.headers.location)).json).toEqual(first);
    const read = await api.get(one);
    expect([read.json, read.etag]).toEqual([first, created.etag]);
    expect((await api.get(kind)).json.items).toMatchObject([{ name: "one", path, revision: 1, kind }]);
    expect((await api.post(`${kind}?name=one`, second)).json).toMatchObject({ status: 409, paths: [path] });

    const replaced = await api.put(one, second, { "if-match": read.etag });
    expect([replaced.status, replaced.json.revision]).toEqual([200, 2]);
    expect((await api.get(one)).json).toEqual(second);

    expect((await api.delete(one, { "if-match": replaced.etag })).json.revision).toBe(3);
    expect((await api.get(one)).status).toBe(404);
    expect((await api.delete(one, ANYWAY)).status).toBe(404);
    expect((await api.get(kind)).json.items).toEqual([]);
    expect((await api.get(`${one}?at=1`)).json).toEqual(first);
  });

  test("a PUT to a new name picks the usual folder, and `files` knows the kind by itself", async () => {
    const api = await daemon.project();
    const created = await api.put(one, first);
    expect([created.status, created.json.path]).toEqual([201, path]);
    const other = await daemon.project({ [created.json.path]: first });
    expect((await other.get(one)).json).toEqual(first);
  });

  test("an error refuses every kind of write, and validate says the same", async () => {
    const api = await daemon.project();
    const stored = (await api.put(one, first)).json.path;
    const error = expect.objectContaining({ severity: "error", pointer });
    for (const reply of [
      await api.post(`${kind}?name=two`, broken),
      await api.put(one, broken, ANYWAY),
      await api.put(`files/${stored}`, broken, ANYWAY),
      await api.patch(one, [{ op: "replace", path: "", value: broken }]),
      await api.post("commits", { changes: [{ op: "put", path: stored, text: JSON.stringify(broken) }] }),
    ]) {
      expect(reply.status).toBe(422);
      expect(reply.json.diagnostics).toContainEqual(error);
    }
    const validation = await api.post(`validate/${kind}`, broken);
    expect([validation.status, validation.json.valid]).toEqual([200, false]);
    expect(validation.json.diagnostics).toContainEqual(error);
    expect((await api.post(`validate/${kind}`, second)).json.valid).toBe(true);
    expect((await api.get("")).json.seq).toBe(1);
  });

  test("broken JSON is placed by line and column", async () => {
    const api = await daemon.project();
    const text = '{\n  "é": 1,\n  "é2": :1\n}';
    const diagnostics = expect.arrayContaining([expect.objectContaining({ severity: "error", line: 3, column: 9 })]);
    expect((await api.put(one, text)).json).toMatchObject({ status: 422, diagnostics });
    expect((await api.post(`validate/${kind}`, text)).json).toMatchObject({ valid: false, diagnostics });
  });
});

describe("names", () => {
  test("a weapon is named by its id, and answers to its stem too", async () => {
    const api = await daemon.project({ "old/player.smweapon": weapon("axe") });
    expect((await api.post("weapons", weapon("bow"))).json.path).toBe("resources/weapons/bow.smweapon");
    for (const name of ["axe", "player"]) expect((await api.get(`weapons/${name}`)).json.id).toBe("axe");
    expect((await api.post("weapons", weapon("axe"))).status).toBe(409);
    expect((await api.put("weapons/club?path=old/spare.smweapon", weapon("club"))).status).toBe(201);
  });

  test("an ambiguous name lists the paths, and ?path= picks one", async () => {
    const api = await daemon.project({ "a/hero.graph": graph(), "b/hero.graph": graph("speed > 5") });
    for (const method of ["GET", "PUT", "PATCH", "DELETE"]) {
      const body = method[0] === "P" ? graph() : undefined;
      const reply = await api.request(method, "graphs/hero", { body, headers: ANYWAY });
      expect(reply.json).toMatchObject({ status: 409, paths: ["a/hero.graph", "b/hero.graph"] });
    }
    expect((await api.get("graphs/hero?path=b/hero.graph")).json).toEqual(graph("speed > 5"));
    await api.delete("graphs/hero?path=b/hero.graph", ANYWAY);
    expect((await api.get("graphs/hero")).json).toEqual(graph());
  });

  test("a name may have spaces, a plus and any script", async () => {
    const api = await daemon.project();
    const name = "剣 + Épée 100%";
    const created = await api.post(`graphs?${new URLSearchParams({ name })}`, graph());
    expect(created.json.path).toBe(`graphs/${name}.graph`);
    for (const path of [created.headers.location, `graphs/${encodeURIComponent(name)}`])
      expect((await api.get(path)).json).toEqual(graph());
  });

  test("?q= searches paths and names in any letter case", async () => {
    const api = await daemon.project({
      "a.smweapon": weapon("LongSword"),
      "b.smweapon": weapon("Épée"),
      "swords/c.smweapon": weapon("dirk"),
      "sword.graph": graph(),
    });
    const names = async (query) => (await api.get(`weapons?${query}`)).json.items.map((item) => item.name);
    expect(await names("q=SWORD")).toEqual(["LongSword", "dirk"]);
    expect(await names(`q=${encodeURIComponent("éPÉE")}`)).toEqual(["Épée"]);
    expect(await names("q=%25")).toEqual([]);
    expect(await names("prefix=swords/")).toEqual(["dirk"]);
  });

  test.each([
    ["POST", "graphs", 400],
    ["POST", "graphs?name=", 400],
    ["POST", "graphs?name=a/b", 400],
    ["POST", "graphs?path=a.json", 400],
    ["POST", "graphs?path=../a.graph", 400],
    ["PUT", "graphs/..%2Fa", 400],
    ["PUT", "graphs/HERO", 409],
    ["PUT", "graphs/villain?path=graphs/other.graph", 400],
    ["PUT", "gadgets/a", 404],
  ])("%s %s gets %i and stores nothing", async (method, path, status) => {
    const api = await daemon.project({ "graphs/hero.graph": graph() });
    expect((await api.request(method, path, { body: graph() })).status).toBe(status);
    expect((await api.get("")).json.seq).toBe(1);
  });
});

describe("a .json file's kind", () => {
  test("stays once it has one", async () => {
    const api = await daemon.project({ "data.json": arsenal() });
    expect((await api.put("files/data.json", "{", ANYWAY)).status).toBe(422);
    expect((await api.put("plays/data?path=data.json", play(), ANYWAY)).status).toBe(409);
    await api.store({ "data.json": {} });
    expect((await api.get("files")).json.items[0].kind).toBe("arsenals");
  });

  test("is tested again while it has none", async () => {
    const api = await daemon.project();
    const stored = await api.put("files/data.json", '{\n"WRENCH": {"slotType": "melee"},,\n}');
    expect([stored.status, stored.json.diagnostics]).toMatchObject([201, [{ severity: "warning", line: 2 }]]);
    expect((await api.get("files")).json.items[0].kind).toBeNull();
    await api.store({ "data.json": arsenal() });
    expect((await api.get("arsenals/data")).json).toEqual(arsenal());
  });
});

describe("files in an older form", () => {
  const text = JSON.stringify({ WRENCH: { slotType: "melee", name: "Clé €" } }, null, 2);
  const utf16 = Buffer.from(`\uFEFF${text}`, "utf16le");

  test.each([
    ["UTF-16LE", utf16],
    ["UTF-16BE", Buffer.from(utf16).swap16()],
    ["Windows-1252", Buffer.from(text.replace("€", "\x80"), "latin1")],
  ])("%s is kept by `files`, shown converted, and converted by an edit", async (_, bytes) => {
    const api = await daemon.project();
    await api.put("files/weapons.json?allowUnreadable=true", bytes);
    expect((await api.get("files/weapons.json")).bytes).toEqual(bytes);
    expect((await api.get("arsenals/weapons")).text).toBe(text);
    const converted = expect.objectContaining({ severity: "info", code: "converted" });
    const patched = await api.patch("arsenals/weapons", { WRENCH: { slotType: "ranged" } });
    expect(patched.json.diagnostics).toContainEqual(converted);
    expect((await api.get("files/weapons.json")).text).toBe(text.replace("melee", "ranged"));
    expect((await api.put("arsenals/weapons?allowUnreadable=true", bytes, ANYWAY)).json.diagnostics).toContainEqual(
      converted,
    );
    expect((await api.get("files/weapons.json")).text).toBe(text);
  });

  test("a legacy weapon becomes one posture", async () => {
    const transform = { offsetX: 0.5 };
    const legacy = { id: "old", modelAssetId: "m", defaultAttachmentPoint: "Hand", attachmentTransform: transform };
    const api = await daemon.project({ "old.smweapon": legacy, "m.glb": "" });
    const postures = [{ id: "default", name: "Default", attachmentPoint: "Hand", transform }];
    const today = { id: "old", modelAssetId: "m", defaultPostureId: "default", postures };
    expect((await api.get("files/old.smweapon")).json).toEqual(legacy);
    expect((await api.get("weapons/old")).json).toEqual(today);
    const patched = await api.patch("weapons/old", [{ op: "test", path: "/postures/0/id", value: "default" }]);
    expect(patched.json.diagnostics).toMatchObject([{ code: "converted" }]);
    expect((await api.get("files/old.smweapon")).json).toEqual(today);
  });
});

test("problems follow the files as they come and go", async () => {
  const api = await daemon.project({ "blade.glb": "", "a.smweapon": { ...weapon(), colour: "red" }, "b.json": "{" });
  const paths = async (query = "") => (await api.get(`problems${query}`)).json.items.map((item) => item.path);
  expect((await api.get("problems")).json.items[0]).toMatchObject({ severity: "warning", pointer: "/colour" });
  expect(await paths()).toEqual(["a.smweapon", "b.json"]);
  expect(await paths("?prefix=b")).toEqual(["b.json"]);
  await api.patch("weapons/a", { colour: null });
  expect(await paths()).toEqual(["b.json"]);
  await api.delete("files/b.json", ANYWAY);
  expect(await paths()).toEqual([]);
  expect(await paths("?at=3")).toEqual(["a.smweapon", "b.json"]);
});
