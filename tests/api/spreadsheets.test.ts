import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { corpus, hasCorpus, run, useDaemon, writeFiles } from "./support";

const daemon = useDaemon();

const MODELS =
  '{\r\n\t"7": {"name": "Café", "mass": 2.50, "size": [1.0, 2, 3]},\r\n\t"08": {"mass": 1e2, "mine": true}\r\n}';
const WEAPONS = JSON.stringify({ AXE: { slotType: "melee", damage: 20 }, BOW: { slotType: "ranged" } }, null, 2);

async function models() {
  const api = await daemon.project({ "models.json": MODELS });
  const send = (sheet: string | Buffer, query = "") =>
    api.request("PATCH", `model-settings/models/csv${query}`, { body: sheet });
  return { api, send, text: async () => (await api.get("files/models.json")).text };
}

test.each([
  ["commas", 'id,name,mass\r\n7,Café,"1,234.5"\r\n'],
  ["a byte-order mark", "\uFEFFid,name,mass\n7,Café,1234.5"],
  ["semicolons in Windows-1252", Buffer.from("id;name;mass\r\n7;Café;1.234,5\r\n", "latin1")],
  ["tabs in UTF-16", Buffer.from("\uFEFFid\tname\tmass\r\n7\tCafé\t1\u202f234,5\r\n", "utf16le")],
  ["a sep= line", "sep=|\rid|mass\r7|1.2345E+03\r"],
  ["a title, notes and blank rows", ",Models; v2,,\n,,,\n,Mass,# why,ID\n,1234.50,heavy,7\n,100,,8\n,,,\n,,,# end\n"],
])("a sheet with %s changes one value, and no other byte", async (what, sheet) => {
  const { send, text } = await models();
  expect((await send(sheet, what.includes("1252") ? "?encoding=windows-1252" : "")).status).toBe(200);
  expect(await text()).toBe(MODELS.replace("2.50", "1234.5"));
});

test("blank cells remove, new rows add, and a vector keeps its other numbers", async () => {
  const { send, text } = await models();
  await send("id,name,shape,size.x,size.y,size.z\n7,,,1,5,3\n9,'007,Box,1,1,2\n");
  expect(await text()).toContain('"7": {"mass": 2.50, "size": [1.0, 5, 3]}');
  expect(JSON.parse(await text())[9]).toEqual({ name: "007", shape: "box", size: [1, 1, 2] });
});

test.each([
  ["id;mass\n7;1.234", 2, 3, /decimals or thousands/],
  ["id,mass\n7,2,5", 2, 5, /more cells/],
  ["id,mas\n7,1", 1, 4, /Did you mean "mass"/],
  ["id;mass\n7;02. Mai", 2, 3, /not a number/],
  ["id,mass\n7,-1", 2, 3, /more than 0/],
  ["id,name\n7,#REF!", 2, 3, /formula's error/],
  ["id,mass\n8,1\n08,2", 3, 1, /has a row already/],
  ["id,mass\nBarrel,3", 2, 1, /whole number/],
  ["id,size.x\n8,1", 2, 1, /all three/],
  ["id,name,mass\n7,Caf", 2, 3, /ends before its mass/],
  ['id,name\n7,"Caf', 2, 3, /never closed/],
  ["PK\x03\x04", 1, 1, /workbook/],
  ["", 1, 1, /No header/],
])("%j is refused at its place", async (sheet, line, column, message) => {
  const { send, text } = await models();
  const { status, json } = await send(sheet);
  expect([status, json.diagnostics]).toMatchObject([422, [{ line, column, message: expect.stringMatching(message) }]]);
  expect(await text()).toBe(MODELS);
});

test.each([
  ["id;mass\n7;1.234", "?decimal=point", 1.234],
  ["id;mass\n7;1.234", "?decimal=comma", 1234],
  ["id;mass;bounce\n7;1.234;0,5", "", 1234],
  ["id,mass\n7,1.234", "", 1.234],
])("%j%s has the mass %d", async (sheet, query, mass) => {
  const { send, text } = await models();
  await send(sheet, query);
  expect(JSON.parse(await text())[7].mass).toBe(mass);
});

test("text stays text, whether or not the spreadsheet keeps the apostrophe", async () => {
  const names = ["=1+1", "@a", "+1", "-x", "007", "1/2", "Mar 3", "TRUE", "#N/A x", "9mm", 'a;"b"\r\nc '];
  const file = Object.fromEntries(names.map((name, id) => [id, { name, mass: 0.1 + 0.2 }]));
  const api = await daemon.project({ "models.json": file });
  const { text, headers } = await api.get("model-settings/models/csv?decimal=comma");
  expect(headers["content-type"]).toBe("text/csv; charset=utf-8");
  expect(text).toMatch(/^\uFEFFid;name;shape;radius;height;axis;size.x;/);
  expect([...text.matchAll(/^\d+;(.*?);;/gms)].map((match) => match[1])).toEqual([
    ...names.slice(0, -2).map((name) => `'${name}`),
    "9mm",
    '"a;""b""\r\nc "',
  ]);
  for (const sheet of [text, text.replaceAll(";'", ";").replaceAll("0,30000000000000004", "0,3")])
    expect((await api.put("model-settings/models/csv", sheet)).json.revision).toBe(1);
});

test("an old sheet merges with later edits by its ETag, and PUT removes", async () => {
  const api = await daemon.project({ "weapons.json": WEAPONS });
  const { etag } = await api.get("arsenals/weapons/csv");
  await api.patch("arsenals/weapons", { AXE: { damage: 25 } });
  const sheet = "key,damage,sound.soundsMap.start,sound.soundsMap.a/b\nAXE,20,s.wav,\nN/EW,3,t.wav,u.wav\n";
  expect((await api.put("arsenals/weapons/csv?merge=true", sheet, { "if-match": etag })).status).toBe(200);
  const expected = {
    AXE: { slotType: "melee", damage: 25, sound: { soundsMap: { start: "s.wav" } } },
    "N/EW": { damage: 3, sound: { soundsMap: { start: "t.wav", "a/b": "u.wav" } } },
  };
  expect((await api.get("files/weapons.json")).json).toEqual(expected);
});

test("unsaved work is exported and imported, and nothing is stored", async () => {
  const { api, text } = await models();
  const call = (more: object) => api.post("unsaved", { path: "models.json", call: { route: "csv", ...more } });
  expect((await call({})).json.result).toBe((await api.get("model-settings/models/csv")).text);
  const base64 = Buffer.from("id;name\n7;Thé", "utf16le").toString("base64");
  expect((await call({ method: "PATCH", base64 })).json.result).toEqual([{ op: "add", path: "/7/name", value: "Thé" }]);
  expect((await call({ method: "PATCH", base64: "a=b!" })).status).toBe(422);
  expect(await text()).toBe(MODELS);
});

test("the command line says what changes, and changes nothing in a dry run or after a fault", async () => {
  const cwd = writeFiles({ "w.json": WEAPONS, "bad.csv": "key,damage\nAXE,30\nBOW,x" });
  const backlot = (...words: string[]) => run("backlot", words, { cwd });
  const read = (name: string) => readFileSync(join(cwd, name), "utf8");
  await backlot("to-csv", "w.json", "w.csv");
  writeFiles({ "w.csv": read("w.csv").replace(",20,", ",25,") }, cwd);
  expect((await backlot("from-csv", "w.json", "w.csv", "--dry-run")).stdout).toMatch(
    /AXE: damage 20 → 25\nWould make 1/,
  );
  expect(await backlot("from-csv", "w.json", "bad.csv")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^bad.csv:3:5: /),
  });
  expect(read("w.json")).toBe(WEAPONS);
  await backlot("from-csv", "w.json", "w.csv");
  expect(read("w.json")).toBe(WEAPONS.replace("20", "25"));
});

test.skipIf(!hasCorpus).each([
  ["arsenals", "arsenal/weapons.json"],
  ["arsenals", "arsenal/weapons-2023-09-10.json"],
  ["model-settings", "model-settings/models.json"],
])("real %s come back from their own sheets unchanged: %s", async (kind, path) => {
  const api = await daemon.project({ "real.json": readFileSync(join(corpus(), path)) });
  for (const decimal of ["point", "comma"]) {
    const { bytes } = await api.get(`${kind}/real/csv?decimal=${decimal}`);
    expect((await api.put(`${kind}/real/csv`, bytes)).json.revision).toBe(1);
  }
});
