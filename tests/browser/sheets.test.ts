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
  const page = await visit(api, `files/${path}`);
  const sheet = String(await downloaded(page, () => button(page, "Export CSV").click()));
  const heading = /^\uFEFF(\w+),name,/.exec(sheet)?.[1];
  expect(sheet).toContain(`\r\n${key},`);

  const choosing = page.waitForEvent("filechooser");
  await button(page, "Import CSV…").click();
  const buffer = Buffer.from(`${heading};name\r\n${key};Clé\r\n`, "latin1");
  await (await choosing).setFiles({ name: "tuned.csv", mimeType: "text/csv", buffer });
  await button(page, "Import").waitFor();
  await inspect(page, `sheet-${heading}`);
  await button(page, "Import").click();
  await page.getByText("Imported tuned.csv").waitFor();
  expect((await api.get(`files/${path}`)).json).toEqual(file);
  await save(page);
  expect((await api.get(`files/${path}`)).json).toEqual({ ...file, [key]: { ...file[key], name: "Clé" } });
});
