import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { corpus, hasCorpus, useDaemon } from "../api/support";
import { button, exportFile, importFiles, inspect, save, visit } from "./support/browser";

const daemon = useDaemon({ flags: ["--demo"] });
const row = (page, key: string) =>
  page.getByRole("row").filter({ has: page.getByRole("gridcell").first().getByText(key, { exact: true }) });
const cell = (page, key: string, column: number) => row(page, key).getByRole("gridcell").nth(column);
const keys = (page) => page.locator("[role=rowgroup] [role=gridcell]:first-child > .clip").allTextContents();

async function paste(page, text: string) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("Control+v");
}

test("an arsenal is sorted, pasted into, fired and exported", async () => {
  const arsenal = {
    SLING: {
      slotType: "ranged",
      damage: 5,
      weaponSpeed: 30,
      weaponDuration: 40,
      ammoUse: 5,
      attackCooldown: 1,
      mine: "kept",
    },
    AXE: { slotType: "melee", damage: 20, weaponSpeed: 5, weaponDuration: 20 },
  };
  const page = await visit(await daemon.project());
  await importFiles(page, { "weapons.json": JSON.stringify(arsenal, null, 2) });
  await page.getByRole("treeitem", { name: "weapons.json" }).click();
  await page.getByRole("columnheader", { name: "Key" }).click();
  expect(await keys(page)).toEqual(["AXE", "SLING"]);

  await cell(page, "AXE", 3).click();
  await paste(page, "21\tslow\r\n");
  await page.getByText('Cooldown of AXE takes a number, not "slow".').waitFor();
  await paste(page, "key\tDamage\tslotType\r\nSLING\t7,5\tranged\r\n=BOW\t9\tranged\r\n");
  await expect.poll(() => keys(page)).toEqual(["=BOW", "AXE", "SLING"]);
  await cell(page, "=BOW", 0).click();
  await page.keyboard.press("Control+c");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("'=BOW");

  await cell(page, "SLING", 1).click();
  const range = page.getByLabel(/^Firing range\./);
  const ammo = page.locator(".gauge").first();
  for (const [act, left] of [
    [undefined, 10],
    ["click", 5],
    ["Space", 0],
  ]) {
    if (act) await (act === "click" ? range.click() : range.press(act));
    await ammo.getByText(`${left} / 10`).waitFor();
    await page.getByText("0.0 s").waitFor();
  }
  await range.press("Space");
  await page.getByText("Out of ammo").waitFor();
  await range.press("q");
  await ammo.getByText("10 / 10").waitFor();

  await page.getByLabel("Unlocked").selectOption("From the start");
  await cell(page, "=BOW", 1).click();
  await page.getByLabel("Unlocked").selectOption("After SLING");
  await button(page, "Upgrades").click();
  await page.getByRole("region", { name: "Upgrade tree" }).locator("li li").getByText("=BOW").waitFor();
  await save(page);
  expect(JSON.parse(await exportFile(page))).toEqual({
    ...arsenal,
    SLING: { ...arsenal.SLING, damage: 7.5 },
    "=BOW": { damage: 9, slotType: "ranged" },
  });
  await page.getByRole("treeitem", { name: "weapons.backlot.json" }).waitFor();
});

test("duplicating and deleting a weapon take in the side file", async () => {
  const weapon = { slotType: "ranged", damage: 5, weaponSpeed: 30, weaponDuration: 40 };
  const project = await daemon.project({
    "weapons.json": { DART: weapon, KEG: weapon, MINE: weapon },
    "weapons.backlot.json": {
      weapons: { KEG: { controller: "lob", angle: 60 } },
      upgrades: [{ weapon: "DART" }, { weapon: "KEG", after: "DART" }, { weapon: "MINE", after: "KEG", cost: 9 }],
    },
  });
  const page = await visit(project, "files/weapons.json");
  await cell(page, "KEG", 0).click();
  await button(page, "Duplicate the weapon").click();
  await page.getByRole("dialog").getByRole("button", { name: "Add" }).click();
  await expect.poll(() => keys(page)).toEqual(["DART", "KEG", "MINE", "KEG_2"]);
  await cell(page, "KEG", 0).click();
  await button(page, "Delete 1 weapon").click();
  await save(page);
  expect((await project.get("files/weapons.json")).json).toEqual({ DART: weapon, MINE: weapon, KEG_2: weapon });
  expect((await project.get("files/weapons.backlot.json")).json).toEqual({
    weapons: { KEG_2: { controller: "lob", angle: 60 } },
    upgrades: [{ weapon: "DART" }, { weapon: "MINE", after: "DART", cost: 9 }],
  });
});

test("the demo's arsenal shows its range, its measured balance and its tree", async () => {
  const project = daemon.api.in("demo");
  const page = await visit(project, "files/configs/weapons.json");
  await page.getByLabel(/^Firing range\./).click();
  await inspect(page, "arsenal-range");
  await button(page, "Balance").click();
  const best = (await project.get("arsenals/weapons/balance")).json.weapons.toSorted(
    (a, b) => b.sustainedDps - a.sustainedDps,
  )[0];
  const first = page
    .getByRole("table", { name: /Balance/ })
    .locator("tbody tr")
    .first();
  await expect.poll(() => first.textContent()).toContain(best.weapon);
  expect(Number(await first.getByRole("cell").nth(1).textContent())).toBe(Math.round(best.sustainedDps));
  await inspect(page, "arsenal-balance");
  await button(page, "Upgrades").click();
  await page.getByRole("region", { name: "Upgrade tree" }).waitFor();
  await inspect(page, "arsenal-upgrades");
});

test("the demo's models show estimates apart, and a ball bounces on Jolt", async () => {
  const page = await visit(daemon.api.in("demo"), "files/scriptfiles/3dandreas/models.json");
  await expect.poll(() => cell(page, "9004", 3).textContent()).toMatch(/^≈ \d/);
  await cell(page, "9003", 3).click();
  expect(await cell(page, "9003", 3).textContent()).toBe("35");
  const drawn = () =>
    page.evaluate(() =>
      document
        .querySelector("canvas")
        ?.stage.scene.getTransformNodeByName("body")
        ?.getChildMeshes(true)
        .map(({ name }) => name)
        .sort(),
    );
  await expect.poll(drawn).toEqual(["__root__", "shape"]);
  await inspect(page, "models");
  await cell(page, "9002", 3).click();
  await button(page, "Drop").click();
  // A bounce of 0.75 gives back 1.01 m of 1.8, less what the damping takes.
  await page.getByText(/Bounced to 0\.9\d? m/).waitFor();
  await inspect(page, "models-drop");
  await button(page, "Water").click();
  await page.getByText(/It floats/).waitFor();
  await inspect(page, "models-water");
});

test("of 10,000 models only those in view are drawn, and a bulk edit reaches all that match", async () => {
  const model = (id: number) => ({
    name: id % 100 ? `prop${id}` : `crate${id}`,
    shape: "sphere",
    radius: 0.5,
    mass: 2,
    ...(id === 9999 && { bounse: 1 }),
  });
  const models = Object.fromEntries(Array.from({ length: 10_000 }, (_, id) => [id, model(id)]));
  const project = await daemon.project({ "models.json": models });
  const page = await visit(project, "files/models.json", { theme: "light" });
  await cell(page, "0", 1).click();
  await page.keyboard.press("Control+End");
  await row(page, "9999").getByText("left out").waitFor();
  expect(await page.getByRole("row").count()).toBeLessThan(50);
  await page.keyboard.press("Home");
  await inspect(page, "models-left-out");

  await page.getByLabel("Search models").fill("crate");
  await button(page, "Bulk edit").click();
  await page.getByRole("dialog").getByLabel("Models").selectOption("All 100 that the table shows");
  await page.getByRole("dialog").getByLabel("Change").selectOption("Multiply it by");
  await page.getByLabel("Value").fill("1.5");
  await page.keyboard.press("Enter");
  await save(page);
  const masses = Object.values((await project.get("files/models.json")).json).map(({ mass }) => mass);
  expect(masses).toEqual(Object.keys(models).map((id) => (Number(id) % 100 ? 2 : 3)));
});

test.skipIf(!hasCorpus)("a mass that is changed in the real models.json changes one line of the export", async () => {
  const path = corpus("model-settings/models.json");
  const page = await visit(await daemon.project());
  await importFiles(page, [path]);
  await page.getByRole("treeitem", { name: "models.json" }).click();
  await page.getByLabel("Search models").fill("colt45");
  await cell(page, "346", 3).dblclick();
  await page.getByLabel("Mass of 346").fill("1.25");
  await page.keyboard.press("Control+s");
  await page.getByText("Commit 2").waitFor();
  const [before, after] = [readFileSync(path), await exportFile(page)].map((bytes) => bytes.toString().split("\n"));
  expect(after.filter((line, index) => line !== before[index])).toEqual([expect.stringContaining('"mass": 1.25')]);
});
