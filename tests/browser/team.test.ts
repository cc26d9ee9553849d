import { expect, test } from "vitest";
import { Peer, useDaemon } from "../api/support";
import { button, inDialog, inspect, openPage, visit } from "./support/browser";

const daemon = useDaemon();
const arsenal = (damage: number) => ({ AXE: { slotType: "melee", damage } });
const goTo = (page, name: string) => page.getByRole("navigation").getByRole("link", { name }).click();

test("history says what changed and restores it, and releases move a channel", async () => {
  const project = await daemon.project({ "weapons.json": arsenal(10) });
  const page = await visit(project, "releases");
  const cut = async (name: string) => {
    await button(page, "Cut a release").click();
    await page.getByLabel("Name").fill(name);
    await page.getByText(/^Players will get/).waitFor();
    await inDialog(page, "Cut");
    await page
      .getByRole("row", { name: new RegExp(`^${name}`) })
      .getByRole("button", { name: "Promote" })
      .click();
    await inDialog(page, "Promote");
    await page.getByRole("table", { name: "Channels" }).getByRole("cell", { name, exact: true }).waitFor();
  };
  await page.getByText("None has been cut yet.").waitFor();
  await inspect(page, "releases-empty");
  await cut("v1");
  await project.store({ "weapons.json": arsenal(35) });
  await cut("v2");
  await inspect(page, "releases");
  await button(page, "Roll back").click();
  await inDialog(page, "Roll back");
  await expect.poll(async () => (await project.get("channels/qa")).json.release).toBe("v1");

  await goTo(page, "History");
  await page.getByText(/damage 10 → 35/).waitFor();
  await inspect(page, "history");
  await button(page, "Undo commit").click();
  await inDialog(page, "Restore");
  await page.getByText(/damage 35 → 10/).waitFor();
  expect((await project.get("files/weapons.json")).json).toEqual(arsenal(10));
});

test("an invited person gets an account, and a draft that was handed to them", async () => {
  const project = await daemon.project({ "weapons.json": arsenal(10) });
  const page = await visit(project, "people");
  await button(page, "Invite").click();
  await inDialog(page, "Make a link");
  const link = await page.getByRole("dialog").locator("pre").textContent();
  await inDialog(page, "Close");

  const theirs = await openPage(daemon.url, { theme: "light" });
  await theirs.goto(link);
  await theirs.getByText("Create your account").waitFor();
  await theirs.reload();
  await theirs.getByLabel("Name").fill("designer");
  await theirs.getByLabel("Password").fill("a long enough password");
  await inspect(theirs, "invitation");
  await theirs.keyboard.press("Enter");
  await theirs.getByRole("link", { name: project.project }).click();

  const late = await openPage(daemon.url, { expected: /status of 401/ });
  await late.goto(link);
  await late.getByText("This link was used").waitFor();
  await inspect(late, "invitation-used");

  await page.getByRole("treeitem", { name: "weapons.json" }).click();
  await page.getByRole("gridcell", { name: "10", exact: true }).click();
  await page.keyboard.type("44\n");
  await button(page, "More").click();
  await page.getByRole("menuitem", { name: "Put aside as a draft…" }).click();
  await page.getByLabel("For", { exact: true }).selectOption("designer");
  await inDialog(page, "Put aside");
  await button(page, "Saved").waitFor();
  await goTo(page, "People");
  await page.getByRole("cell", { name: "designer", exact: true }).waitFor();
  await inspect(page, "people");

  await goTo(theirs, "Drafts and locks");
  await button(theirs, "Open").waitFor();
  await inspect(theirs, "drafts");
  await button(theirs, "Open").click();
  await theirs.getByRole("gridcell", { name: "44", exact: true }).waitFor();
  await button(theirs, "Save").click();
  await expect.poll(async () => (await project.get("commits")).json.items[0].author).toBe("designer");
});

test("a token that is made here lets a game in, which shows with its revision and its attach events", async () => {
  const project = await daemon.project({ "weapons.json": arsenal(10) });
  const page = await visit(project, "games");
  await page.getByText("No game is connected").waitFor();
  await inspect(page, "games-empty");
  await goTo(page, "Tokens");
  await button(page, "New token").click();
  await page.getByLabel("Name").fill("playtest");
  await page.getByLabel("Channel").selectOption("head");
  await inDialog(page, "Create");
  const token = await page.getByRole("dialog").locator("pre").textContent();
  await inDialog(page, "Close");
  await inspect(page, "tokens");

  const game = await Peer.join(project.as(token), "game", { name: "<i>build</i>" });
  game.send({ type: "applied", seq: 1 });
  game.send({ type: "instance.added", instance: "hero", graph: "knight" });
  game.send({ type: "weapon.failed", instance: "hero", weapon: "axe", reason: "It has no such joint." });
  await goTo(page, "Games");
  await page.getByRole("heading", { name: "<i>build</i> Runs commit 1" }).waitFor();
  await page.getByRole("cell", { name: "It has no such joint." }).waitFor();
  await inspect(page, "games");
  await page.getByLabel("Search characters").fill("fine");
  expect(await page.getByText("No character matches.").count()).toBe(1);
});

test("the administrator's pages work: webhooks, the audit log and the API reference", async () => {
  const page = await visit(await daemon.project(), "webhooks", { expected: /status of 422/ });
  await button(page, "New webhook").click();
  await page.getByLabel("URL").fill(`${daemon.url}/healthz`);
  await inDialog(page, "Add");
  await expect
    .poll(() => page.getByRole("dialog").getByRole("alert").textContent())
    .toMatch(/^The address is not a public one/);
  await inspect(page, "webhooks-refused");
  await inDialog(page, "Cancel");

  await goTo(page, "Server");
  await button(page, "Check integrity").click();
  await page.getByRole("dialog", { name: "All is sound" }).waitFor();
  await inDialog(page, "Close");
  await inspect(page, "server");

  await goTo(page, "API reference");
  await page.getByText("Create a project", { exact: true }).waitFor();
  // Swagger UI's own markup nests buttons and has faint text.
  await inspect(page, "api", { exclude: [".swagger-ui"] });
});
