import { expect, test } from "vitest";
import { useDaemon } from "../api/support";
import { pathsIn } from "../api/support/projects";
import { button, cell, field, inDialog, inspect, save, visit } from "./support/browser";

const daemon = useDaemon();
const arsenal = (damage: number, weaponSpeed = 5) => ({ AXE: { slotType: "melee", damage, weaponSpeed } });
const side = (delay: number) => ({ weapons: { AXE: { delay } } });

test("a document and its side file are one draft, one history and one thing to bring back", async () => {
  const project = await daemon.project({ "a.json": arsenal(10), "a.backlot.json": side(1) });
  const page = await visit(project, "files/a.json", { expected: /status of 404/ });
  const drafts = async () => (await project.get("drafts")).json.items;
  await cell(page, "AXE", 3).click();
  await page.keyboard.type("44\n");
  await field(page, "Delay").fill("2");
  await button(page, "More").click();
  await page.getByRole("menuitem", { name: "Put aside as a draft…" }).click();
  await inDialog(page, "Put aside");
  await button(page, "Saved").waitFor();
  expect(await drafts()).toMatchObject([{ path: "a.json" }]);

  await project.post("renames", { path: "a.json", to: "b.json" });
  await page.getByRole("tab", { name: "b.json" }).waitFor();
  await page.getByRole("link", { name: "Drafts and locks" }).click();
  await button(page, "Open").click();
  await cell(page, "AXE", 3).getByText("44").waitFor();
  await page.reload();
  await save(page);
  expect(await drafts()).toEqual([]);

  await project.store({ "b.backlot.json": side(3) });
  await project.post("commits", { changes: ["b.json", "b.backlot.json"].map((path) => ({ op: "delete", path })) });
  await page.getByRole("link", { name: "See its history" }).click();
  const commits = page.getByRole("list", { name: "Commits" }).getByRole("button");
  await expect.poll(() => commits.count()).toBe(6);
  await commits.nth(1).click();
  await page.getByText(/delay 2 → 3/).waitFor();
  await commits.nth(3).click();
  await page.getByText("a.json became b.json.").waitFor();
  await inspect(page, "history-renamed");
  await commits.first().click();
  await page.locator(".card", { hasText: "b.json" }).getByRole("button", { name: "Bring it back" }).click();
  await inDialog(page, "Restore");
  await expect.poll(() => pathsIn(project)).toEqual(["b.backlot.json", "b.json"]);
  expect((await project.get("files/b.json")).json).toEqual(arsenal(44));
  expect((await project.get("files/b.backlot.json")).json).toEqual(side(3));
});

test("undoing a commit that a later one clashes with offers the choice", async () => {
  const project = await daemon.project({ "a.json": arsenal(10) });
  await project.store({ "a.json": arsenal(20, 6) });
  await project.store({ "a.json": arsenal(30, 6) });
  const page = await visit(project, "history", { expected: /status of 409/ });
  await page.getByRole("list", { name: "Commits" }).getByRole("button").nth(1).click();
  await page.getByText(/damage 10 → 20/).waitFor();
  await button(page, "Undo commit").click();
  await inDialog(page, "Restore");
  await page.getByRole("radio", { name: "As now 30" }).check();
  await inspect(page, "undo-clash");
  await inDialog(page, "Merge");
  await expect.poll(async () => (await project.get("files/a.json")).json).toEqual(arsenal(30, 5));
});
