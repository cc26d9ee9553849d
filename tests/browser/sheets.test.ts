import { expect, test } from "vitest";
import { useDaemon } from "../api/support";
import { arsenal, modelSettings } from "../api/support/samples";
import { button, downloaded, inspect, save, visit } from "./support/browser";

const daemon = useDaemon();

test.each([
  ["weapons.json", arsenal(), "WRENCH"],
  ["models.json", modelSettings(), "1"],
])("%s goes to a sheet, and one comes back as an unsaved edit", async (path, file, key) => {
  const api = await daemon.project({ [path]: file });
  const page = await visit(api, `files/${path}`, { expected: /status of 422/ });
  const sheet = String(await downloaded(page, () => button(page, "Export CSV").click()));
  const heading = /^\uFEFF(\w+),name,/.exec(sheet)?.[1];
  expect(sheet).toContain(`\r\n${key},`);

  const choosing = page.waitForEvent("filechooser");
  await button(page, "Import CSV…").click();
  const buffer = Buffer.from(`${heading};name\r\n${key};Clé\r\n`, "latin1");
  await (await choosing).setFiles({ name: "tuned.csv", mimeType: "text/csv", buffer });
  await page.getByLabel("Encoding").selectOption("windows-1252");
  await page.getByRole("cell", { name: "Clé" }).waitFor();
  await inspect(page, `sheet-${heading}`);
  await button(page, "Import").click();
  await page.getByText("Imported tuned.csv").waitFor();
  expect((await api.get(`files/${path}`)).json).toEqual(file);
  await save(page);
  expect((await api.get(`files/${path}`)).json).toEqual({ ...file, [key]: { ...file[key], name: "Clé" } });
});

test("a file that the game would refuse says so, and one click mends it", async () => {
  const file = arsenal();
  const text = JSON.stringify({ ...file, WRENCH: { ...file.WRENCH, animationType: 1 } });
  const api = await daemon.project({ "weapons.json": `\uFEFF${text}` });
  const page = await visit(api, "files/weapons.json");
  await button(page, "Mend").waitFor();
  await inspect(page, "mend");
  await button(page, "Mend").click();
  await button(page, "Mend").waitFor({ state: "detached" });
  await expect.poll(async () => (await api.get("files/weapons.json")).text).toBe(JSON.stringify(file));
});
