import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ADMIN_TOKEN, type Client, Daemon, run, start, temporaryFolder, useDaemon } from "../api/support";
import { servePublished } from "../api/support/nginx";
import { ANYWAY, arsenal } from "../api/support/samples";
import { button, inDialog, inspect, save, visit } from "./support/browser";

const daemon = useDaemon();
const goTo = (page, name: string) => page.getByRole("navigation").getByRole("link", { name }).click();

async function member(server: Daemon, project: Client, name: string) {
  return project.as((await server.api.post("tokens", { name, role: "editor" })).json.token);
}

async function replaceIn(api: Client, path: string, from: string, to: string) {
  const { text } = await api.get(`files/${path}`);
  expect(text).toContain(from);
  return api.store({ [path]: text.replace(from, to) });
}

/** A card shows its review only while it is in sight, and those above it grow as they load. */
const scrollTo = (card, read: (card) => Promise<unknown>) =>
  expect.poll(() => card.evaluate((element) => element.scrollIntoView()).then(() => read(card)));

/** Something of each 3D view in a card. */
const inViews = (read: (scene) => unknown) => (card) =>
  card.locator("canvas").evaluateAll((canvases, source) => {
    const each = new Function(`return ${source}`)();
    return canvases.map(({ stage }) => stage && each(stage.scene));
  }, String(read));

test("a rebalance is reviewed, tried on a game, merged, published, and taken with Backlot stopped", async () => {
  const server = await Daemon.start({ flags: ["--demo"] });
  const main = server.api.in("demo");
  const [adas, bos] = [await member(server, main, "Ada"), await member(server, main, "Bo")];
  const [site, upload] = [temporaryFolder(), temporaryFolder()];
  const publish = async (folder: string) => {
    const words = ["publish", "live", folder, "--project", "demo", "--poll-seconds", "1"];
    expect((await run("backlot", words, { env: server.env })).status).toBe(0);
  };
  const released = (await main.post("releases", { name: "v1" })).json.seq;
  await main.put("channels/live", { release: "v1" });
  await publish(site);
  const arena = (flags: string[], env = {}) =>
    start("arena", ["--project", "demo", "--characters", "1", ...flags], { env });
  const runs = (game, seq: number) => game.waitForOutput(new RegExp(`running revision ${seq}\n`));

  // Ada rebalances on a branch, while main moves on in the same file.
  await adas.post("branches", { name: "rebalance" });
  const ada = await visit(adas.on("rebalance"), "files/configs/weapons.json");
  await ada
    .getByRole("row", { name: /MELEE_CUTLASS/ })
    .getByRole("gridcell", { name: "18", exact: true })
    .click();
  await ada.keyboard.type("27\n");
  await save(ada);
  const branch = adas.on("rebalance");
  await replaceIn(branch, "resources/weapons/sword.smweapon", '"rotationZ": -90', '"rotationZ": 0');
  const proposed = await replaceIn(branch, "graphs/fighter.graph", '"speed > WALK"', '"speed > 2"');
  await replaceIn(main, "configs/weapons.json", '"damage": 52', '"damage": 60');
  await main.put("protection", { proposals: true, approvals: 1, checks: true, channels: { live: ["Bo"] } });
  await button(ada, "Branch: rebalance").click();
  await ada.getByRole("menuitem", { name: "Propose…" }).click();
  await ada.getByLabel("Title").fill("A keener cutlass");
  await inDialog(ada, "Propose");
  await ada.getByRole("heading", { name: "1. A keener cutlass" }).waitFor();
  await goTo(ada, "History");

  // Bo sees what it does. The axe, which only main changed, is no part of that.
  const bo = await visit(bos, "proposals");
  await bo.emulateMedia({ reducedMotion: "reduce" });
  await bo.getByRole("link", { name: "A keener cutlass" }).click();
  await bo.getByText(/damage 18 → 27/).waitFor();
  const balance = bo.getByRole("table", { name: "Balance before and after" });
  const dpsOf = async (api) =>
    (await api.get("arsenals/weapons/balance?weapon=MELEE_CUTLASS")).json.weapons[0].burstDps;
  const [was, now] = [await dpsOf(main), await dpsOf(branch)].map((dps) => +dps.toFixed(2));
  await balance.getByText(`${was} → ${now}+50%`).first().waitFor();
  expect(await balance.getByRole("row").count()).toBe(2);
  await bo.getByText("The checks fail, and main requires them.").waitFor();
  await inspect(bo, "proposal");

  const card = (path: string) => bo.locator(".card", { has: bo.getByRole("link", { name: path }) });
  await scrollTo(card("fighter.graph"), (shown) => shown.getByRole("img", { name: "idle changed" }).count()).toBe(1);
  await inspect(bo, "proposal-graph");
  const heldTurn = (scene) =>
    scene.getTransformNodeByName("weapon")?.getChildMeshes().length > 1 &&
    scene.getTransformNodeByName("grip").rotationQuaternion.z.toFixed(2);
  await scrollTo(card("sword.smweapon"), inViews(heldTurn)).toEqual(["-0.71", "0.00"]);
  await inspect(bo, "proposal-weapon");

  const walk = card("walk-run-stop.recording");
  await scrollTo(walk, () => walk.getByRole("slider").count()).toBe(1);
  const paused = await walk.getByRole("slider").inputValue();
  await walk.getByRole("button", { name: "Play" }).click();
  await scrollTo(walk, () => walk.getByRole("slider").inputValue()).not.toBe(paused);
  await walk.getByRole("button", { name: "Go to the first difference" }).click();
  const { sentence } = (await main.get("proposals/1/checks")).json.recordings.find(({ path }) => /walk-run/.test(path));
  const step = Number(/\d+/.exec(sentence)?.[0]);
  await walk.getByText(`Step ${step},`).waitFor();
  await walk.getByRole("slider").fill(`${step + 20}`);
  const knee = (scene) => scene.getTransformNodeByName("mixamorig:LeftLeg")?.rotationQuaternion?.x.toFixed(3);
  const kneeOn = async (api) => {
    const query = `graph=current&pose=true&first=${step + 20}&last=${step + 20}`;
    const { frames, skeletons } = (await api.get(`recordings/walk-run-stop/frames?${query}`)).json;
    return frames[0].pose.transforms[skeletons[0].joints.indexOf("mixamorig:LeftLeg") * 10 + 3].toFixed(3);
  };
  const knees = [await kneeOn(main), await kneeOn(branch)];
  expect(knees[0]).not.toBe(knees[1]);
  await scrollTo(walk, inViews(knee)).toEqual(knees);
  await inspect(bo, "proposal-recording");

  const playtest = arena(["--name", "Playtest", "--channel", "live"], {
    BACKLOT_URL: server.url,
    BACKLOT_TOKEN: ADMIN_TOKEN,
  });
  await runs(playtest, released);
  await goTo(bo, "Games");
  await bo.getByRole("heading", { name: "Playtest" }).waitFor();
  await goTo(bo, "Proposals");
  await button(bo, "Try on a game").click();
  await bo.getByRole("menuitem", { name: "Playtest" }).click();
  await runs(playtest, proposed);
  await playtest.stop();
  await button(bo, "Approve").click();
  await bo.getByText("Approved by Bo.").waitFor();
  expect(await button(bo, "Merge").isDisabled()).toBe(true);

  // Ada takes back what broke the recordings, which withdraws the approval. Bo can't approve that unseen.
  await replaceIn(branch, "graphs/fighter.graph", '"speed > 2"', '"speed > WALK"');
  await bo.getByLabel("Your comment").fill("The cutlass feels <b>right</b>.");
  await button(bo, "Comment").click();
  await bo.getByRole("article").getByText("The cutlass feels <b>right</b>.").waitFor();
  await bo.getByText("A new commit withdrew the approval of Bo.").waitFor();
  expect(await button(bo, "Approve").isDisabled()).toBe(true);
  await button(bo, "Compare again").click();
  await button(bo, "Approve").click();
  await button(bo, "Merge").click();
  await bo.getByText("Bo merged it").waitFor();
  await goTo(ada, "Proposals");
  await ada.getByText("Bo merged it").waitFor();
  await scrollTo(ada.locator(".card", { hasText: "sword.smweapon" }), inViews(heldTurn)).toEqual(["-0.71", "0.00"]);
  await inspect(ada, "proposal-merged");
  expect((await main.get("arsenals/weapons")).json).toMatchObject({
    MELEE_CUTLASS: { damage: 27 },
    MELEE_BOARDING_AXE: { damage: 60 },
  });

  await goTo(bo, "Releases");
  await button(bo, "Cut a release").click();
  await bo.getByLabel("Name").fill("v2");
  await bo.getByText("Players will get").waitFor();
  await inDialog(bo, "Cut");
  await bo.getByRole("row", { name: /^v2/ }).getByRole("button", { name: "Promote" }).click();
  await bo.getByLabel("Channel", { exact: true }).fill("live");
  await inDialog(bo, "Promote");
  await bo.getByRole("table", { name: "Channels" }).getByRole("cell", { name: "v2", exact: true }).waitFor();
  const { seq: merged } = (await main.get("proposals/1")).json;
  await publish(upload);
  await Promise.all([ada.close(), bo.close()]);
  await server.stop();

  const player = arena(["--published", (await servePublished(site)).url]);
  await runs(player, released);
  for (const folder of ["content", "pointers"]) cpSync(join(upload, folder), join(site, folder), { recursive: true });
  await runs(player, merged);
  await player.stop();
});

test("an administrator protects main and a channel, and an edit on main goes to a branch", async () => {
  const main = await daemon.project({ "weapons.json": arsenal() });
  await member(daemon, main, "Robot");
  const page = await visit(main, "protection", { theme: "light", expected: /status of 403/ });
  await page.getByLabel("Require a proposal").check();
  await page.getByLabel("Its checks must pass").check();
  await button(page, "Save").click();
  await page.getByText("Main now takes only proposals.").waitFor();
  await button(page, "Protect a channel").click();
  await page.getByRole("dialog").getByLabel("Tokens").fill("Robot");
  await inDialog(page, "Save");
  await page.getByRole("row", { name: /^live Robot/ }).waitFor();
  await inspect(page, "protection");
  expect((await main.get("protection")).json).toEqual({
    proposals: true,
    approvals: 0,
    checks: true,
    channels: { live: ["Robot"] },
  });

  await page.getByRole("treeitem", { name: "weapons.json" }).click();
  await page.getByRole("gridcell", { name: "10", exact: true }).click();
  await page.keyboard.type("20\n");
  await button(page, "Save").click();
  await page.getByText("Make this change on a branch, and propose it.").waitFor();
  await inspect(page, "protected-main");
  await button(page, "New branch").click();
  await page.getByRole("dialog").getByLabel("Name").fill("try");
  await inDialog(page, "Create");
  await button(page, "Branch: try").waitFor();
  await save(page);
  await main.post("proposals", { branch: "try", title: "Harder" });
  await main.put("protection", {});
  await main.patch("arsenals/weapons", { WRENCH: { damage: 30 } }, ANYWAY);
  await goTo(page, "Proposals");
  await page.getByRole("link", { name: "Harder" }).waitFor();
  await inspect(page, "proposals");
  await page.getByRole("link", { name: "Harder" }).click();
  await page.getByText("Main has changed the same values in weapons.json.").waitFor();
  expect(await button(page, "Merge").isDisabled()).toBe(true);
  await page.getByRole("row", { name: /damage 20 30$/ }).waitFor();
  await inspect(page, "proposal-clash");
});
