import { expect, test } from "vitest";
import { Peer, useDaemon } from "../api/support";
import { button, inspect, save, visit } from "./support/browser";

const daemon = useDaemon();
const arsenal = (damage: number) => ({ AXE: { slotType: "melee", damage } });

async function choose(page, branch: string, item: string) {
  await button(page, `Branch: ${branch}`).click();
  await page.getByRole("menuitem", { name: item, exact: true }).click();
}

async function arriveOn(page, branch: string) {
  await button(page, `Branch: ${branch}`).waitFor();
  await page.getByText("Connected", { exact: true }).waitFor();
}

const inDialog = (page, name: string) => page.getByRole("dialog").getByRole("button", { name, exact: true }).click();

test("a change goes to a new branch, meets main's, is tried on a game and is merged", async () => {
  const main = await daemon.project({ "weapons.json": arsenal(10), "note.txt": "one" });
  const branch = main.on("try/axe");
  const damage = async (api) => (await api.get("files/weapons.json")).json.AXE.damage;
  const page = await visit(main, "files/weapons.json", { expected: /status of 409/ });
  const cell = (text: string) => page.getByRole("gridcell", { name: text, exact: true });
  await cell("10").click();
  await page.keyboard.type("20\n");
  await button(page, "Save").waitFor();
  await choose(page, "main", "New branch…");
  await page.getByRole("dialog").getByLabel("Name").fill("try/axe");
  await inspect(page, "branch-new");
  await inDialog(page, "Create");
  await arriveOn(page, "try/axe");
  await cell("20").waitFor();

  await choose(page, "try/axe", "main");
  await arriveOn(page, "main");
  await cell("10").waitFor();
  await choose(page, "main", "try/axe");
  await arriveOn(page, "try/axe");
  await cell("20").waitFor();
  await save(page);
  expect([await damage(main), await damage(branch)]).toEqual([10, 20]);

  await main.store({ "weapons.json": arsenal(30), "note.txt": "two" });
  await button(page, "Branch: try/axe").click();
  await page.getByRole("menuitem", { name: "All branches" }).waitFor();
  await inspect(page, "branch-switch");
  await page.getByRole("menuitem", { name: "All branches" }).click();
  await page.getByText("It lacks main's changes to 2 files.").waitFor();
  await button(page, "Take main's changes").click();
  await page.getByRole("radio", { name: /^Branch/ }).check();
  await inspect(page, "branch-clash");
  await inDialog(page, "Merge");
  await page.getByText(/damage 30 → 20/).waitFor();

  const game = await Peer.join(main, "game", { name: "Playtest", features: ["follow"] });
  await page.getByRole("row", { name: /^main.*Playtest/ }).waitFor();
  await button(page, "Try on a game").click();
  await page.getByRole("menuitem", { name: "Playtest" }).click();
  expect(await game.next("follow")).toMatchObject({ branch: "try/axe" });
  await page.getByRole("row", { name: /^try\/axe.*Playtest/ }).waitFor();
  await inspect(page, "branches");
  const tab = (name: string) => page.getByRole("navigation").getByRole("link", { name }).click();
  await tab("Games");
  await page.getByText("admin is trying try/axe on it").waitFor();
  await inspect(page, "branch-games");
  await button(page, "Stop trying").click();
  expect(await game.next("follow")).not.toHaveProperty("branch");
  await page.getByText("On main", { exact: true }).waitFor();
  await tab("Branches");

  await button(page, "Merge into main").click();
  await page.getByRole("dialog").waitFor();
  await inspect(page, "branch-merge");
  await inDialog(page, "Merge");
  await page.getByText("Merged try/axe into main, changing 1 file.").waitFor();
  expect(await damage(main)).toBe(20);
  await choose(page, "try/axe", "Delete this branch…");
  await page.getByText("Main has all of its changes.").waitFor();
  await inDialog(page, "Delete");
  await arriveOn(page, "main");
});

test("a page shows its branch's files, and says so when the branch is deleted", async () => {
  const main = await daemon.project({ "note.txt": "on main" });
  await main.post("branches", { name: "try" });
  await main.on("try").store({ "note.txt": "on the branch" });
  const page = await visit(main.on("try"), "files/note.txt", { theme: "light" });
  await page.getByText("on the branch").waitFor();
  await inspect(page, "branch-light");
  await main.delete("branches/try?force=true");
  await page.getByRole("link", { name: "Go to main" }).click();
  await page.getByText("on main").waitFor();
});
