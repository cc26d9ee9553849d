import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { corpus, hasCorpus, useDaemon } from "../api/support";
import { pathsIn } from "../api/support/projects";
import { button, cell, downloaded, field, inDialog, inspect, save, visit } from "./support/browser";

const daemon = useDaemon();

test("an edit in a table changes only what it was meant for", async () => {
  const file = { 1: { mass: 1 }, 2: { mass: 2 }, 3: { mass: 3 }, 4: { mass: 4, bounse: 0.5 } };
  const project = await daemon.project({ "models.json": file });
  const page = await visit(project, "files/models.json");
  await cell(page, "1", 3).click();
  await page.keyboard.type("50");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.type("60\n");

  await cell(page, "1", 3).click({ modifiers: ["Shift"] });
  await page.keyboard.press("F2");
  await cell(page, "3", 4).click();

  await button(page, "Bulk edit").click();
  await inDialog(page, "Apply");
  await page.getByRole("alert").getByText("Give a value").waitFor();
  await inspect(page, "bulk-edit");
  await field(page, "Value").fill("0.25");
  await inDialog(page, "Apply");

  await field(page, "Model file").fill("crate.glb");
  await field(page, "Model file").fill("");
  await inspect(page, "misspelt");
  await button(page, "Make it bounce").click();
  await cell(page, "4", 5).getByText("0.5").waitFor();
  await save(page);
  expect((await project.get("files/models.json")).json).toEqual({
    1: { mass: 50 },
    2: { mass: 60 },
    3: { mass: 3, friction: 0.25 },
    4: { mass: 4, bounce: 0.5 },
  });
  expect(await pathsIn(project)).toEqual(["models.json"]);

  const heading = page.getByRole("columnheader", { name: "Name" });
  const { x, y, width } = await heading.boundingBox();
  await page.mouse.move(x + width - 3, y + 10);
  await page.mouse.down();
  await page.mouse.move(x + 250, y + 10);
  await page.mouse.up();
  await expect.poll(async () => (await cell(page, "1", 1).boundingBox()).width).toBe(250);
});

test("a weapon keeps its controller and the usual upgrade tree through an edit, a new key and a copy", async () => {
  const weapon = { slotType: "ranged", damage: 5, weaponSpeed: 30 };
  const file = { RANGED_BOOMERANG: weapon, RANGED_GRENADE: weapon, RANGED_HOMING: weapon, DART: weapon };
  const project = await daemon.project({ "weapons.json": file });
  const page = await visit(project, "files/weapons.json");
  await cell(page, "DART", 0).click();
  await field(page, "Unlocked").selectOption("After RANGED_GRENADE");
  await field(page, "Cost").fill("7");
  await field(page, "Spread").fill("3");
  await field(page, "Cost").selectText();
  await page.keyboard.type("1,000");
  await page.keyboard.press("Tab");
  await page.getByText('Is "1,000" 1000 or 1.000?').waitFor();

  await cell(page, "RANGED_GRENADE", 0).click();
  await button(page, "Rename the weapon").click();
  await field(page, "Key").fill("KEG");
  await inDialog(page, "Rename");
  await cell(page, "RANGED_HOMING", 0).click();
  await button(page, "Duplicate the weapon").click();
  await inDialog(page, "Add");
  await cell(page, "RANGED_HOMING_2", 0).waitFor();
  await inspect(page, "arsenal-renamed");
  await save(page);
  const keys = Object.keys((await project.get("files/weapons.json")).json);
  expect(keys).toEqual(["RANGED_BOOMERANG", "KEG", "RANGED_HOMING", "DART", "RANGED_HOMING_2"]);
  expect((await project.get("files/weapons.backlot.json")).json).toEqual({
    schemaVersion: "1.0",
    weapons: { DART: { spread: 3 }, KEG: { controller: "lob" }, RANGED_HOMING_2: { controller: "homing" } },
    upgrades: [
      { weapon: "RANGED_BOOMERANG" },
      { weapon: "KEG", after: "RANGED_BOOMERANG" },
      { weapon: "RANGED_HOMING", after: "KEG" },
      { weapon: "DART", after: "KEG", cost: 7 },
    ],
  });
});

test("a sheet shows its faults by row, and its changes before they are made", async () => {
  const file = (damage: number) => ({
    AXE: { description: "Two\nlines", slotType: "melee", damage },
    BOW: { slotType: "ranged", damage: 77 },
  });
  const project = await daemon.project({ "weapons.json": file(10) });
  const page = await visit(project, "files/weapons.json", { expected: /status of 422/ });
  const sheet = String(await downloaded(page, () => button(page, "Export CSV").click()));
  await project.store({ "weapons.json": file(11) });
  await cell(page, "AXE", 3).getByText("11").waitFor();
  async function choose(damage: string) {
    const choosing = page.waitForEvent("filechooser");
    await button(page, "Import CSV…").click();
    const buffer = Buffer.from(sheet.replace(",77,", `,${damage},`));
    await (await choosing).setFiles({ name: "tuned.csv", mimeType: "text/csv", buffer });
  }
  await choose("lots");
  await page.getByText(/Row 3: .*lots/).waitFor();
  await inDialog(page, "Cancel");
  await choose("78");
  await page.getByText(/Row 2: AXE: damage has changed since/).waitFor();
  const changes = page.getByRole("table", { name: "Changes" }).getByRole("cell");
  expect(await changes.allTextContents()).toEqual(["BOW", "damage", "77", "78"]);
  await inspect(page, "sheet-changes");
});

test.skipIf(!hasCorpus)("giving one of the real models a file leaves no other out", async () => {
  const project = await daemon.project({
    "models.json": readFileSync(corpus("model-settings/models.json")),
  });
  const page = await visit(project, "files/models.json");
  await field(page, "Model file").fill("props/crate.glb");
  await save(page);
  expect((await project.get("model-settings/models/models")).json.leftOut).toEqual([]);
});
