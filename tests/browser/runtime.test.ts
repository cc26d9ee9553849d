// The editors run on the page's own runtime. Once a test's files are in, it cuts the server off and goes on.
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { useDaemon } from "../api/support";
import { button, inspect, rotationOf, visit } from "./support/browser";

const daemon = useDaemon({ flags: ["--demo"] });
const field = (page: Page, name: string) => page.getByLabel(name, { exact: true });
const card = (page: Page, name: string) => page.getByRole("group", { name: new RegExp(`^${name}, `) });
const open = (path: string) => visit(daemon.api.in("demo"), `files/${path}`);

const apart = (a: number[], b: number[]) => Math.hypot(...a.map((each, index) => each - b[index]));

/** From now on no request of the API is answered, and no live message arrives at the server. */
async function cutOff(page: Page) {
  await page.route("**/api/**", () => undefined);
  await page.evaluate(() => {
    WebSocket.prototype.send = () => undefined;
  });
}

test("the page may compile WebAssembly, and no other text as code", async () => {
  const policy = (await fetch(daemon.url)).headers.get("content-security-policy").split("; ");
  expect(policy).toContain("script-src 'self' 'wasm-unsafe-eval'");
});

test("a preview runs, takes an edit and says why not, and a condition is checked", async () => {
  const page = await visit(daemon.api.in("demo"));
  await page.evaluate(() => localStorage.setItem("backlot.animator.3d", "off"));
  const at = "/root/children/0/children/0/transitions/0/condition";
  await page.goto(`${daemon.url}/#/demo/files/graphs/fighter.graph?show=${at}`);
  await card(page, "idle").getByText("100%").waitFor();
  await field(page, "Weapon").selectOption("sword");
  await expect.poll(() => field(page, "Weapon").inputValue()).toBe("sword");
  await cutOff(page);

  await field(page, "Condition").fill("sped > 3");
  await expect.poll(() => page.locator(".cm-lintRange-error").allTextContents()).toEqual(["sped"]);
  await page
    .locator(".condition-field")
    .getByText(/Did you mean "speed"/)
    .waitFor();
  await field(page, "Condition").fill("speed > 3");
  await page.getByText("speed > 3 was false because speed was 0.").waitFor();
  await field(page, "speed").fill("2");
  await page.getByText("speed > 3 was false because speed was 2.").waitFor();
  await field(page, "Condition").fill("speed > 1");
  await card(page, "move").getByText("100%").waitFor();
});

test("a preview poses the character, and a held timeline is asked why not", async () => {
  const page = await open("graphs/fighter.graph");
  await card(page, "idle").getByText("100%").waitFor();
  await expect.poll(() => rotationOf(page, "mixamorig:LeftUpLeg")).toHaveLength(4);
  await field(page, "Weapon").selectOption("sword");
  const standing = await rotationOf(page, "mixamorig:LeftUpLeg");
  await field(page, "speed").fill("4");
  await expect.poll(async () => apart(await rotationOf(page, "mixamorig:LeftUpLeg"), standing)).toBeGreaterThan(0.1);
  await page.getByRole("slider", { name: "Step" }).press("ArrowLeft");
  await button(page, "Why not").click();
  await page.locator(".verdict").first().waitFor();
  await inspect(page, "animator-preview");
  // With an edit, questions alternate between the saved graph and the unsaved one. Neither may be downloaded again.
  await button(page, "Inputs").click();
  await field(page, "Value of constant 1").fill("0.123");
  await page.getByText(/^Your edits change|^The graph now runs differently/).waitFor();
  await cutOff(page);
  await page.requestGC();
  const slider = page.getByRole("slider", { name: "Step" });
  const step = Number(await slider.getAttribute("aria-valuenow")) - 1;
  await slider.press("ArrowLeft");
  // The timeline names the step, and so does the answer.
  await expect.poll(() => page.getByText(new RegExp(`^step ${step}(,|$)`)).count()).toBe(2);
});

test("a model's clips are chosen and scrubbed", async () => {
  const page = await open("models/mannequin.glb");
  const demo = daemon.api.in("demo");
  await field(page, "Clip").selectOption("walk");
  await field(page, "Time in the clip").and(page.locator(":enabled")).waitFor();
  const joint = "mixamorig:LeftUpLeg";
  const before = await rotationOf(page, joint);
  await cutOff(page);

  await field(page, "Clip").selectOption("run");
  await field(page, "Time in the clip").fill("0.1");
  const root = { type: "simple", animations: [{ slot: "clip" }] };
  const graph = { rig: "models/mannequin.glb", sets: [{ animations: { clip: "models/mannequin.glb#run" } }], root };
  const { result } = (
    await demo.post("unsaved", {
      path: "run.graph",
      files: [{ path: "run.graph", text: JSON.stringify(graph) }],
      call: { method: "POST", route: "simulate", body: { steps: 1, dt: 0.1, pose: true } },
    })
  ).json;
  const at = (await demo.get("rigs/models/mannequin.glb")).json.joints.findIndex(({ name }) => name === joint) * 10;
  const expected = result.frames[0].pose.transforms.slice(at + 3, at + 7);
  expect(apart(expected, before)).toBeGreaterThan(0.05);
  await expect.poll(() => rotationOf(page, joint)).toEqual(expected.map((each: number) => expect.closeTo(each, 3)));
  await inspect(page, "model-clip");
});

test("the firing range fires, and follows an edit", async () => {
  const project = await daemon.project({
    "weapons.json": {
      BOW: { name: "Bow", slotType: "ranged", damage: 10, weaponSpeed: 5, weaponDuration: 30, ammoUse: 3 },
    },
  });
  const page = await visit(project, "files/weapons.json");
  const ammo = page.locator(".gauge").first().locator("meter");
  await expect.poll(() => ammo.evaluate((meter) => meter.value)).toBeGreaterThan(5);
  const full = await ammo.evaluate((meter) => meter.value);
  await cutOff(page);

  await page.getByLabel(/^Firing range\./).click();
  await expect.poll(() => ammo.evaluate((meter) => meter.value)).toBe(full - 3);
  await page.getByRole("gridcell", { name: "3", exact: true }).dblclick();
  await page.keyboard.press("Control+a");
  await page.keyboard.type("4\n");
  await expect.poll(() => ammo.evaluate((meter) => meter.value)).toBe(full - 4);
});

test("the Director's stage follows an edit, at any time", async () => {
  const page = await open("plays/gate.json?show=/actors/0");
  await button(page, "Play").and(page.locator(":enabled")).waitFor();
  await cutOff(page);

  const guard = `document.querySelector(".viewport canvas").stage.scene.getTransformNodeByName("guard")`;
  await page
    .getByRole("region", { name: "Inspector" })
    .locator('[data-pointer="/actors/0/startPosition/x"]')
    .fill("-3");
  await expect.poll(() => page.evaluate(`${guard}.position.x`)).toBe(-3);
  const pose = () =>
    page.evaluate(`${guard}.getChildTransformNodes().map((node) => node.rotationQuaternion?.asArray())`);
  const before = await pose();
  await page.getByRole("slider", { name: "Playhead" }).press("Shift+ArrowRight");
  await expect.poll(pose).not.toEqual(before);
});
