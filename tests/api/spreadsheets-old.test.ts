// A sheet that is imported after others have changed its document.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { run, useDaemon, writeFiles } from "./support";

const daemon = useDaemon();

const MODELS = { 1: { name: "crate", mass: 20, size: [11, 12, 13], drag: 0.1 + 0.2 }, 2: { name: "ball", mass: 3 } };

async function exportedBefore(change: object) {
  const api = await daemon.project({ "models.json": MODELS });
  const sheet = (await api.get("model-settings/models/csv")).text;
  await api.patch("model-settings/models", change);
  const send = (body: string, method = "PATCH") => api.request(method, "model-settings/models/csv", { body });
  return { sheet, send, read: async () => (await api.get("files/models.json")).json };
}

test("an old sheet brings its own edits, and keeps what others have changed, added and removed", async () => {
  const later = { 1: { name: null, bounce: 0.5, size: [11, 12, 99], drag: 2 }, 2: null, 3: { mass: 4 } };
  const { sheet, send, read } = await exportedBefore(later);
  const edited = sheet.replace(",20,", ",25,").replace(",11,", ",10,").replace("0.30000000000000004", "0.3");
  expect((await send(edited)).status).toBe(200);
  expect(await read()).toEqual({ 1: { mass: 25, size: [10, 12, 99], drag: 2, bounce: 0.5 }, 3: { mass: 4 } });
});

test("one sheet can be edited and imported again and again", async () => {
  const { sheet, send, read } = await exportedBefore({});
  for (const mass of [25, 30]) {
    await send(sheet.replace(",20,", `,${mass},`));
    expect((await read())[1].mass).toBe(mass);
  }
});

test("a row that is copied under a new key is new, and a sheet without the last column sets everything", async () => {
  const { sheet, send, read } = await exportedBefore({ 1: { mass: 21 } });
  await send(`${sheet}${sheet.split("\r\n")[2]?.replace(/^2/, "7")}\r\n`);
  expect(await read()).toMatchObject({ 1: { mass: 21 }, 7: MODELS[2] });
  await send(sheet.replace(/,[^,\r]*\r\n/g, "\r\n"));
  expect((await read())[1]).toEqual(MODELS[1]);
});

test("an old sheet can neither edit a row that is gone nor remove one", async () => {
  const { sheet, send, read } = await exportedBefore({ 2: null, 3: { mass: 4 } });
  const before = await read();
  expect((await send(sheet.replace("ball", "orb"))).json.diagnostics).toMatchObject([
    { line: 3, message: expect.stringContaining("removed since") },
  ]);
  expect((await send(sheet, "PUT")).json.diagnostics).toMatchObject([
    { message: expect.stringMatching(/changed since.*"3"/) },
    { severity: "info", line: 3 },
  ]);
  expect(await read()).toEqual(before);
});

test("a current sheet removes the rows that it lacks", async () => {
  const { sheet, send, read } = await exportedBefore({});
  await send(sheet.replace(/^2,.*\r\n/m, ""), "PUT");
  expect(await read()).toEqual({ 1: MODELS[1] });
});

test("the command line says which cells it passes over", async () => {
  const weapons = (damage: number) => JSON.stringify({ AXE: { slotType: "melee", damage } });
  const cwd = writeFiles({ "w.json": weapons(20) });
  await run("backlot", ["to-csv", "w.json", "w.csv"], { cwd });
  writeFiles({ "w.json": weapons(30) }, cwd);
  expect(await run("backlot", ["from-csv", "w.json", "w.csv"], { cwd })).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/^w.csv:2:\d+: .*damage has changed since/),
  });
  expect(readFileSync(join(cwd, "w.json"), "utf8")).toBe(weapons(30));
});
