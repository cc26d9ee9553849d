// Pages do what their dialogs say, and say only what is so, while the project changes and requests fail.
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { Peer, useDaemon } from "../api/support";
import { Browser, CHEAP_PASSWORDS } from "../api/support/people";
import { button, inspect, openPage, visit } from "./support/browser";

const daemon = useDaemon({ flags: ["--demo", ...CHEAP_PASSWORDS] });
const arsenal = (damage: unknown) => ({ AXE: { slotType: "melee", damage, weaponSpeed: 5, weaponDuration: 20 } });
const inDialog = (page: Page, name: string) =>
  page.getByRole("dialog").getByRole("button", { name, exact: true }).click();

test("the dialog of a release shows what players will get, and what ship patterns leave out", async () => {
  const project = await daemon.project({
    "backlot.json": { ship: ["data/", "weapons.json"] },
    "weapons.json": arsenal(1),
    "data/a.txt": "12345",
    "notes/plan.txt": "secret",
  });
  const page = await visit(project, "releases");
  await button(page, "Cut a release").click();
  await page.getByText(/^Players will get 2 files/).waitFor();
  await page.getByRole("region", { name: "What players will get" }).getByText("1 file, 5 bytes").click();
  await page
    .getByRole("region", { name: "What is left out" })
    .getByText(/^notes\/ /)
    .click();
  await page.getByRole("dialog").getByText("notes/plan.txt").waitFor();
  await inspect(page, "release-ships");
});

test("a release, a hotfix and a rollback are what their dialogs say, and a game shows its release", async () => {
  const project = await daemon.project({ "weapons.json": arsenal(1), "a.txt": "1", "b.txt": "1" });
  const page = await visit(project, "releases");
  await button(page, "Cut a release").click();
  await page.getByRole("dialog", { name: "Release of commit 3" }).getByLabel("Name").fill("v1");
  await project.store({ "a.txt": "2", "b.txt": "2" });
  const changes = [{ op: "put", path: "weapons.json", text: JSON.stringify(arsenal("much")) }];
  expect((await project.post("commits?draft=true", { changes })).status).toBe(201);
  await page.getByText("Commit 6", { exact: true }).waitFor();
  await page.getByText(/^Players will get/).waitFor();
  await inDialog(page, "Cut");
  await button(page, "More for v1").click();
  expect((await project.get("releases/v1")).json.seq).toBe(3);

  await page.getByRole("menuitem", { name: "Cut a hotfix…" }).click();
  await page.getByRole("checkbox", { name: "weapons.json saved with errors", disabled: true }).waitFor();
  await page.getByLabel("Name").fill("v1.1");
  await inDialog(page, "Cut");
  await page.getByText("Pick the files to replace.").waitFor();
  await page.getByRole("checkbox", { name: /^a\.txt/ }).check();
  await page.getByText("Players will get 3 files").waitFor();
  await inspect(page, "hotfix");
  await project.store({ "a.txt": "3" });
  await inDialog(page, "Cut");
  await button(page, "More for v1.1").waitFor();
  for (const [path, text] of Object.entries({ "a.txt": "2", "b.txt": "1" }))
    expect((await project.get(`files/${path}?at=v1.1`)).text).toBe(text);

  await project.post("releases", { name: "v2" });
  const promote = (release: string) => project.put("channels/live", { release });
  await promote("v1");
  await promote("v1.1");
  await page.reload();
  await button(page, "Roll back").click();
  await page.getByRole("dialog", { name: "Roll live back to v1?" }).waitFor();
  await promote("v2");
  await promote("v1.1");
  await inDialog(page, "Roll back");
  await page.getByText("It is at v1.1, and would go back to v2.").waitFor();
  await inDialog(page, "Cancel");

  const game = await Peer.join(project, "game", { name: "shipped", channel: "live" });
  game.send({ type: "applied", seq: 6 });
  await page.getByRole("link", { name: "Games", exact: true }).click();
  await page.getByRole("heading", { name: "shipped Follows live, at v1.1" }).waitFor();
  await promote("v2");
  game.send({ type: "applied", seq: 7 });
  await page.getByRole("heading", { name: "shipped Follows live, at v2" }).waitFor();
  for (const instance of ["ann", "bob"]) game.send({ type: "weapon.failed", instance, weapon: "axe", reason: "No." });
  const events = page.getByRole("table", { name: "Attach events" }).getByRole("cell", { name: /^shipped/ });
  await expect.poll(() => events.count()).toBe(2);
  await page.getByLabel("Search characters").fill("bob");
  await expect.poll(() => events.allTextContents()).toEqual(["shipped: bob"]);

  await daemon.token("game", project.project, "live");
  await page.getByRole("link", { name: "Tokens", exact: true }).click();
  await page.getByRole("table", { name: "Tokens" }).getByRole("cell", { name: "live", exact: true }).waitFor();
});

test("problems that can't be read are unknown, until they can", async () => {
  const project = await daemon.project({ "weapons.json": arsenal(1) });
  const page = await visit(project, "problems", { expected: /status of 503/ });
  await page.getByRole("link", { name: "No problems" }).waitFor();
  await page.route("**/problems*", (route) => route.fulfill({ status: 503, json: { detail: "It is busy." } }));
  await project.store({ "a.txt": "1" });
  await page.getByRole("link", { name: "Problems unknown" }).waitFor();
  await page.getByText("It is busy.").waitFor();
  expect(await page.getByText("No problems").count()).toBe(0);
  await page.unrouteAll();
  await page.getByRole("link", { name: "No problems" }).waitFor();
});

test("a role that is taken away is named, and one that is given back counts", async () => {
  const project = await daemon.project({ "a.txt": "1" });
  const [name, value] = (await Browser.invite(daemon, "ada", "editor", project.project)).cookie.split("=");
  const page = await openPage(daemon.url, { expected: /status of 40[34]/ });
  await page.context().addCookies([{ name, value, url: daemon.url }]);
  await page.goto(`${daemon.url}/#/${project.project}/`);
  await page.getByText("Connected", { exact: true }).waitFor();
  await project.delete("members/ada");
  await page.getByText("You no longer have a role in this project.").waitFor();
  await project.put("members/ada", { role: "viewer" });
  await page.getByText("Connected", { exact: true }).waitFor();
  await page.locator(".status-bar").getByText("viewer").waitFor();
});

test("an error elsewhere in a document stops neither a weapon's preview nor the firing range", async () => {
  const page = await visit(daemon.api.in("demo"), "files/resources/weapons/sword.smweapon");
  await page.getByLabel("Scale X", { exact: true }).fill("0");
  await page.locator(".field .findings .error").first().waitFor();
  await page.getByLabel("Attach To", { exact: true }).fill("mixamorig:Head");
  const distance = () =>
    page.evaluate(() => {
      const scene = document.querySelector("canvas")?.stage?.scene;
      const [socket, head] = ["socket", "mixamorig:Head"].map((name) => scene?.getTransformNodeByName(name));
      return head && socket.getAbsolutePosition().subtract(head.getAbsolutePosition()).length();
    });
  await expect.poll(distance).toBeLessThan(1e-3);

  const range = await visit(await daemon.project({ "weapons.json": arsenal(17) }), "files/weapons.json");
  const ammo = () =>
    range
      .locator(".gauge meter")
      .first()
      .evaluate((meter) => meter.value);
  await expect.poll(ammo).toBeGreaterThan(0);
  await range.getByRole("gridcell", { name: "20", exact: true }).dblclick();
  await range.keyboard.press("Control+a");
  await range.keyboard.type("-4\n");
  await range.getByText("The range leaves out the values that have errors.").waitFor();
  await button(range, "Start over").click();
  await expect.poll(ammo).toBeGreaterThan(0);
  await inspect(range, "range-error");
});

test("an arsenal that is opened with errors has a range for each weapon that can do without them", async () => {
  const project = await daemon.project({ "weapons.json": arsenal(17) });
  const file = {
    AXE: { ...arsenal(17).AXE, weaponDuration: -4 },
    BOW: { slotType: "sideways", damage: "much" },
    CAT: 5,
  };
  const changes = [{ op: "put", path: "weapons.json", text: JSON.stringify(file) }];
  expect((await project.post("commits?draft=true", { changes })).status).toBe(201);
  const page = await visit(project, "files/weapons.json");
  await page.getByText("The range leaves out the values that have errors.").waitFor();
  const ammo = page.locator(".gauge meter").first();
  await expect.poll(() => ammo.evaluate((meter) => meter.value)).toBeGreaterThan(0);
  await inspect(page, "range-opened-with-errors");
  await page.getByRole("grid").getByText("CAT", { exact: true }).click();
  await page.getByText("CAT has errors to mend first").waitFor();
});
