// The debugger does what its dialogs say, and says only what is so, while graphs, games and colleagues change.
import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { type Client, Daemon, useDaemon } from "../api/support";
import { NEVER, runner, startArena, unsaved, Watcher } from "../api/support/games";
import { button, inspect, visit } from "./support/browser";

const daemon = useDaemon({ flags: ["--demo"] });
const field = (page: Page, name: string) => page.getByLabel(name, { exact: true });
const card = (page: Page, name: string) => page.getByRole("group", { name: new RegExp(`^${name}, `) });
const row = (page: Page, name: string) =>
  page.getByRole("tree", { name: "Hierarchy" }).getByText(name, { exact: true });
const slider = (page: Page) => page.getByRole("slider", { name: "Step" });
const lastStep = async (page: Page) => Number(await slider(page).getAttribute("aria-valuemax"));
const CONDITION = "?show=/root/children/0/transitions/0/condition";

async function arenaOn(server: Daemon, project: Client) {
  const arena = await startArena(server, project);
  onTestFinished(async () => void (await arena.stop()));
  return arena;
}

async function debugFighter(page: Page) {
  await field(page, "Debug").selectOption({ index: 1 });
  await page.getByText("Live", { exact: true }).waitFor();
  await card(page, "idle").getByText("100%").waitFor();
}

async function saveTest(page: Page, path: string) {
  await field(page, "Path").fill(path);
  await button(page, "Save test").click();
  await page.getByText(`Saved ${path}.recording.`).waitFor();
}

const outcomes = async (project: Client) => (await project.get("tests")).json.results.map(({ outcome }) => outcome);

test("a test keeps the steps and the version that are shown, and passes", async () => {
  const project = await daemon.project({ "hero.graph": NEVER });
  const page = await visit(project, `files/hero.graph${CONDITION}`);
  await expect.poll(() => lastStep(page)).toBeGreaterThan(30);
  await slider(page).press("End");
  await field(page, "Condition").fill("speed >= 0");
  await button(page, "If edited").and(page.locator("[aria-pressed=true]")).waitFor();
  await button(page, "Save as test").click();
  await field(page, "Path").fill("recordings/ ");
  await button(page, "Save test").click();
  await page.getByText("The test needs a name.").waitFor();
  await inspect(page, "save-as-test");
  const last = Number(await field(page, "To step").inputValue());
  await field(page, "From step").fill(`${last - 9}`);
  await saveTest(page, "edited");
  const { frames } = (await project.get("recordings/edited/frames")).json;
  expect(frames.map(({ active }) => active[0].path)).toEqual(Array(10).fill("root/run"));
  expect(await outcomes(project)).toEqual(["passed"]);

  // Straight after an edit, the timeline has steps of both versions.
  await button(page, "Back to live").click();
  await button(page, "Properties").click();
  await field(page, "Condition").fill("speed > 50");
  await field(page, "speed").fill("-1");
  await page.getByText("speed > 50 was false because speed was -1.").waitFor();
  await field(page, "speed").fill("20");
  await page.getByText("speed > 50 was false because speed was 20.").waitFor();
  await field(page, "Condition").fill("speed > 5");
  await card(page, "run").getByText("100%").waitFor();
  const edited = await lastStep(page);
  await expect.poll(() => lastStep(page)).toBeGreaterThan(edited + 10);
  await button(page, "Save as test").click();
  await saveTest(page, "fixed");
  expect((await project.get("recordings/fixed/what-if")).json.same).toBe(true);
  expect((await project.get("recordings/fixed/frames")).json.frames.at(-1).active[0].path).toBe("root/run");
});

test("a fired trigger leaves the list, and a breakpoint follows a rename", async () => {
  const graph = runner("go");
  const project = await daemon.project({
    "hero.graph": { ...graph, inputs: [...graph.inputs, { name: "go", type: "trigger" }] },
  });
  const page = await visit(project, "files/hero.graph");
  await row(page, "run").click();
  await button(page, "Break on entering").click();
  await field(page, "Name").fill("sprint");
  await field(page, "Name").press("Enter");
  await button(page, "Breaks").click();
  await button(page, "Clear on entering root/sprint").waitFor();
  await button(page, "Clear on entering root/run").waitFor({ state: "detached" });
  await button(page, "Fire go").click();
  await page.getByText("Stopped at a breakpoint: on entering root/sprint.").waitFor();
  await button(page, "Resume the character").click();
  await button(page, "Pause the character").click();
  await button(page, "Fire go").click();
  await button(page, "Clear go = 1").waitFor();
  await button(page, "Resume the character").click();
  await button(page, "Clear go = 1").waitFor({ state: "detached" });

  await row(page, "sprint").click();
  await page.keyboard.press("Delete");
  await button(page, "Breaks").click();
  await page.getByText("no effect").waitFor();
});

test("an edit that changes only the pose is a change, and why-not is in sight on a small screen", async () => {
  const page = await visit(
    daemon.api.in("demo"),
    "files/graphs/fighter.graph?recording=recordings/strafe-and-slash.recording",
  );
  await page.setViewportSize({ width: 1366, height: 680 });
  await expect.poll(() => lastStep(page)).toBeGreaterThan(0);
  await button(page, "Masks").click();
  await page.getByRole("checkbox", { checked: true }).first().click();
  await page.getByText(/^Your edits change the pose, first in step/).waitFor();
  await page.goto(`${page.url().split("?")[0]}?show=/root/children/0/children/0/transitions/0`);
  const sentence = await page.locator(".verdict p").boundingBox();
  expect(sentence.y + sentence.height).toBeLessThan((await page.locator(".status-bar").boundingBox()).y);
});

test("a crashed game's last frames answer and are saved, and the debugger attaches again after restarts", async () => {
  const server = await Daemon.start();
  const project = await server.project({ "hero.graph": NEVER });
  const arena = await arenaOn(server, project);
  const page = await visit(project, `files/hero.graph${CONDITION}`, {
    expected: /net::ERR_|WebSocket connection|status of 503/,
  });
  const [socket] = await Promise.all([page.waitForEvent("websocket"), page.reload()]);
  const hasSpare = socket.waitForEvent("framereceived", ({ payload }) => payload.includes('"for":"record"'));
  await debugFighter(page);
  await hasSpare;
  const attached = await lastStep(page);
  await expect.poll(() => lastStep(page)).toBeGreaterThan(attached + 60);
  await arena.stop("SIGKILL");
  await page.getByText("These are its last frames.").waitFor();
  await page.getByText(/^speed > 100 was false because speed was/).waitFor();
  await inspect(page, "debugger-crashed");
  await button(page, "Save as test").click();
  await saveTest(page, "crash");
  expect((await project.get("recordings/crash/frames")).json.last).toBeGreaterThanOrEqual(await lastStep(page));
  expect(await outcomes(project)).toEqual(["passed"]);

  await arenaOn(server, project);
  await button(page, "Back to live").click();
  await page.getByText("Live", { exact: true }).waitFor();
  await server.stop();
  await page.getByText("is not in a connected game.").waitFor();
  await server.start();
  await page.getByText("Live", { exact: true }).waitFor();
  expect(page.url()).toContain((await project.get("games/arena")).json.id);
});

test("a colleague's trial is shown and not replaced unasked, and one's own ends with its tab", async () => {
  const project = await daemon.project({ "hero.graph": NEVER });
  await arenaOn(daemon, project);
  const page = await visit(project, `files/hero.graph${CONDITION}`);
  await debugFighter(page);
  const colleague = await Watcher.join(project, "fighter-1", { hello: { name: "Colleague" } });
  const theirs = () => colleague.ask("try", { files: unsaved("hero.graph", runner("speed > 200")) });
  const trial = async () => (await project.get("games/arena")).json.trial;
  async function replaceTheirs() {
    await page.getByText("This game runs Colleague's unsaved edits of hero.graph.").waitFor();
    await button(page, "Try on a game").click();
    await page.getByRole("menuitem", { name: "arena" }).click();
    await page.getByRole("dialog", { name: "Replace Colleague's trial?" }).waitFor();
    expect((await trial()).name).toBe("Colleague");
    await button(page, "Replace").click();
    await button(page, "Stop trying").waitFor();
  }
  await field(page, "Condition").fill("speed > 300");
  await theirs();
  await replaceTheirs();
  await button(page, "Pause the character").click();
  await colleague.editor.next("controls", ({ paused }) => paused);

  await page.getByRole("tab", { name: /hero/ }).locator(".tab-close").click();
  await expect.poll(trial).toBeUndefined();
  await colleague.frame();
});

test("a blend space shows the whole of each clip's name", async () => {
  const slots = ["Running_Strafe_Left_With_A_Sword", "Running_Strafe_Right_With_A_Sword"];
  const project = await daemon.project({
    "blend.graph": {
      inputs: [{ name: "x", type: "float" }],
      sets: [{ animations: Object.fromEntries(slots.map((slot) => [slot, { length: 1 }])) }],
      root: { type: "blend1d", input: "x", animations: slots.map((slot, value) => ({ slot, value })) },
    },
  });
  const page = await visit(project, "files/blend.graph");
  const space = page.locator(".blend-space").first();
  await space.getByText(/Left.*100%/).waitFor();
  const cutOff = await page.locator(".blend-space text").evaluateAll(
    (texts) =>
      texts.filter((text) => {
        const [own, all] = [text, text.closest("svg")].map((each) => each.getBoundingClientRect());
        return own.left < all.left || own.right > all.right;
      }).length,
  );
  expect(cutOff).toBe(0);
});
