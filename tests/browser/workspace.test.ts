import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { ADMIN_TOKEN, Daemon, useDaemon, writeFiles } from "../api/support";
import { button, downloaded, importFiles, inspect, openPage, save, visit } from "./support/browser";

const daemon = useDaemon({ flags: ["--demo"] });

const ARSENAL = '{\r\n\t"AXE": {"slotType": "melee", "damage": 1.0e1, "weaponSpeed": 5.50, "mine": [1.0]}\r\n}';
const cell = (page, row: string, column: number) =>
  page.getByRole("row", { name: row }).getByRole("gridcell").nth(column);

async function setDamage(page, damage: string) {
  await cell(page, "AXE", 3).click();
  await page.keyboard.type(`${damage}\n`);
}

test("the link signs in and leaves no token behind, and the first screen is under 300 kB", async () => {
  const page = await openPage(daemon.url);
  const sizes: Promise<number>[] = [];
  page.on("requestfinished", (request) => sizes.push(request.sizes().then((each) => each.responseBodySize)));
  await page.goto(`${daemon.url}/#token=${ADMIN_TOKEN}`);
  await page.getByRole("link", { name: /^demo/ }).waitFor();
  expect(page.url()).toBe(`${daemon.url}/`);
  await inspect(page, "projects");
  await page.getByRole("link", { name: /^demo/ }).click();
  await page.getByRole("heading", { name: "Things to try" }).waitFor();
  await page.getByText("Connected", { exact: true }).waitFor();
  const total = (await Promise.all(sizes)).reduce((sum, size) => sum + size);
  expect(total).toBeGreaterThan(100_000);
  expect(total).toBeLessThan(300_000);
  await inspect(page, "welcome");

  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill("dark light");
  await inspect(page, "palette");
  await page.keyboard.press("Enter");
  await expect.poll(() => page.locator("html").getAttribute("data-theme")).toBe("light");
  await inspect(page, "welcome-light");
});

test("a wrong token is told so, and a project that is not there too", async () => {
  const page = await openPage(daemon.url, { expected: /status of 40[14]/ });
  await page.goto(`${daemon.url}/#/nowhere`);
  await button(page, "Use a token").click();
  await page.getByLabel("Token").fill("wrong");
  await page.keyboard.press("Enter");
  await expect.poll(() => page.getByRole("alert").textContent()).toContain("not known");
  await inspect(page, "sign-in");
  await page.getByLabel("Token").fill(ADMIN_TOKEN);
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "This project can't be opened" }).waitFor();
});

test("files and folders go in and come back byte for byte, and markup in a name stays text", async () => {
  const project = await daemon.project();
  const page = await visit(project, "", { expected: /status of 422/ });
  await inspect(page, "empty-project");
  const [tag, markup] = ["<img src=x onerror=alert(1)>.txt", "&lt;img onerror=alert(1)&gt;.txt"];
  await importFiles(page, { [tag]: "", [markup]: "<b>bold</b>", "bad.smweapon": '{"id": "bad", "postures": []}' });
  const report = page.getByRole("dialog", { name: "Imported 1 file, and left out 2" });
  await report.getByText("bad.smweapon").waitFor();
  await report.getByText(tag).waitFor();
  await inspect(page, "import-left-out");
  await button(page, "Close").click();

  const folder = writeFiles({ "configs/weapons.json": ARSENAL, ".git/HEAD": "not wanted" });
  const choosing = page.waitForEvent("filechooser");
  await button(page, "Import a folder's contents…").click();
  await (await choosing).setFiles(folder);
  await page.getByRole("treeitem", { name: "weapons.json" }).waitFor();

  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array([0, 255, 7])], "dropped.bin"));
    return transfer;
  });
  await page.getByRole("treeitem", { name: "configs" }).dispatchEvent("drop", { dataTransfer });
  await page.getByRole("treeitem", { name: "dropped.bin" }).click();
  await page.getByText("There is no preview of this file").waitFor();
  await inspect(page, "no-preview");

  await page.getByLabel("Search files").fill("onerror");
  await page.keyboard.press("Enter");
  await page
    .getByRole("textbox", { name: `Text of ${markup}` })
    .getByText("<b>bold</b>")
    .waitFor();
  expect(await page.locator("img[src=x], b").count()).toBe(0);

  await button(page, "Add").click();
  const zip = unzipSync(await downloaded(page, () => page.getByRole("menuitem", { name: "Download all" }).click()));
  expect(Object.keys(zip).sort()).toEqual([markup, "configs/dropped.bin", "configs/weapons.json"]);
  expect(Buffer.from(zip["configs/weapons.json"]).toString()).toBe(ARSENAL);
  expect([...zip["configs/dropped.bin"]]).toEqual([0, 255, 7]);
});

test("unsaved work survives a reload and a lost server, and a save changes one value's bytes", async () => {
  const own = await Daemon.start();
  const project = await own.project({ "weapons.json": ARSENAL });
  const page = await visit(project, "files/weapons.json", {
    // A request that meets the server as it stops fails in one of several ways.
    expected: /net::ERR_|WebSocket connection|status of 503/,
  });
  await setDamage(page, "11");
  await setDamage(page, "12");
  await page.keyboard.press("Control+z");
  await expect.poll(() => cell(page, "AXE", 3).textContent()).toBe("11");
  await page.keyboard.press("Control+Shift+z");
  await page.reload();
  await expect.poll(() => cell(page, "AXE", 3).textContent()).toBe("12");
  await page.getByRole("tab").getByLabel("unsaved").waitFor();

  await own.stop();
  await page.getByText("Reconnecting").waitFor();
  await setDamage(page, "13");
  await page.keyboard.press("Control+s");
  await page.getByText("Your work is kept in this browser").waitFor();
  await inspect(page, "offline");
  await own.start();
  await page.getByText("Connected", { exact: true }).waitFor();
  await save(page);
  expect((await project.get("files/weapons.json")).text).toBe(ARSENAL.replace("1.0e1", "13"));

  await button(page, "Undo").click();
  await save(page);
  expect((await project.get("files/weapons.json")).text).toBe(ARSENAL.replace("1.0e1", "12"));
});

test("what is typed in a cell outlasts a scroll, goes to no other row, and holds up a rename", async () => {
  const weapons = Object.fromEntries(Array.from({ length: 60 }, (_, id) => [`W${id}`, { slotType: "melee" }]));
  const project = await daemon.project({ "weapons.json": weapons });
  const page = await visit(project, "files/weapons.json");
  await cell(page, "W1 melee", 3).click();
  await page.keyboard.type("125");
  await page.getByRole("grid").evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
  await page.getByRole("row", { name: "W59" }).waitFor();
  expect(await page.getByLabel("Damage of W1", { exact: true }).count()).toBe(1);
  await page.keyboard.type("\n7");
  await page.getByLabel("Damage of W2", { exact: true }).waitFor();
  await project.patch("arsenals/weapons", { W2: null });
  await page.getByLabel(/^Damage of/).waitFor({ state: "detached" });

  await page.keyboard.press("Alt+w");
  await page.getByText("Nothing is open").waitFor();
  await page.getByRole("tree").press("F2");
  await page.getByLabel("New path").fill("arms.json");
  await page.keyboard.press("Enter");
  await page.getByText("Save weapons.json first").waitFor();
  await button(page, "Cancel").click();
  await page.getByRole("treeitem", { name: "weapons.json" }).click();
  await save(page);
  const { W2: _, ...others } = weapons;
  expect((await project.get("files/weapons.json")).json).toEqual({ ...others, W1: { slotType: "melee", damage: 125 } });
});

test("the JSON view shows errors at their place, and keeps the line ends", async () => {
  const project = await daemon.project({ "weapons.json": ARSENAL });
  const page = await visit(project, "files/weapons.json", { expected: /status of 422/ });
  await setDamage(page, "20");
  await button(page, "JSON").click();
  const text = page.getByRole("textbox", { name: "Text of weapons.json" });
  await expect.poll(() => text.textContent()).toContain('"damage": 20, "weaponSpeed": 5.50');
  await text.press("Control+End");
  await page.keyboard.type(",");
  await page.locator(".cm-lintRange-error").waitFor();
  await page.keyboard.press("Control+s");
  await page.getByRole("dialog", { name: "This has errors" }).waitFor();
  await inspect(page, "json-errors");
  await button(page, "Cancel").click();
  await button(page, "Design").click();
  await button(page, "Mend it").click();
  await text.press("Control+End");
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Enter");
  await save(page);
  expect((await project.get("files/weapons.json")).text).toBe(`${ARSENAL.replace("1.0e1", "20")}\r\n`);
});

test("a used file shows its users, resists deletion, and is renamed with its references", async () => {
  const weapon = { id: "axe", modelAssetId: "axe", postures: [{ id: "a", name: "A", colour: 1 }] };
  const project = await daemon.project({
    "axe.smweapon": weapon,
    "axe.glb": (await daemon.api.in("demo").get("files/models/sword.glb")).bytes,
  });
  const page = await visit(project, "problems", { expected: /status of 409/ });
  await page.getByRole("link", { name: /colour/ }).waitFor();
  await inspect(page, "problems");

  const model = page.getByRole("treeitem", { name: "axe.glb" });
  await model.click({ button: "right" });
  await page.getByRole("menuitem", { name: "Used by…" }).click();
  await page.getByRole("dialog").getByRole("link", { name: "axe.smweapon" }).waitFor();
  await button(page, "Close").click();

  await page.getByRole("tree").press("Delete");
  await button(page, "Delete").click();
  await page.getByRole("dialog", { name: "It is in use" }).getByRole("button", { name: "Cancel" }).click();
  await page.getByRole("dialog").waitFor({ state: "detached" });

  await page.getByRole("tree").press("F2");
  await page.getByLabel("New path").fill("props/hatchet.glb");
  await page.keyboard.press("Enter");
  await page.getByRole("treeitem", { name: "hatchet.glb" }).waitFor();
  expect((await project.get("weapons/axe")).json.modelAssetId).toBe("hatchet");
});
