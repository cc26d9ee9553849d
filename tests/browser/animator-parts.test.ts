// A clip's timeline, nested blends, sub-graphs, and the handles of the 3D view, on the demo's mannequin.
import type { Locator, Page } from "playwright-core";
import { expect, test } from "vitest";
import { useDaemon } from "../api/support";
import { card, choose, field, open, row, type } from "./support/animator";
import { button, inspect, rendered, rotationOf, save } from "./support/browser";

const daemon = useDaemon({ flags: ["--demo"] });
const RIG = "models/mannequin.glb";
const clips = (...names: string[]) => Object.fromEntries(names.map((name) => [name, `${RIG}#${name}`]));
const playing = (name: string, slot = name) => ({ name, type: "simple", animations: [{ slot }] });
const track = (page: Page, name: string) =>
  page.locator(".debug-track").filter({ has: page.getByTitle(name, { exact: true }) });

/** Stores graphs in the demo, and opens the first. */
async function openGraphs(graphs: Record<string, object>) {
  const demo = daemon.api.in("demo");
  for (const [name, graph] of Object.entries(graphs).reverse()) await demo.put(`files/${name}.graph`, graph);
  const page = await open(demo, `files/${Object.keys(graphs)[0]}.graph`);
  return { page, read: async (name: string) => (await demo.get(`graphs/${name}`)).json };
}

const placeOf = (page: Page, joint: string) =>
  page.evaluate(
    (name) =>
      document
        .querySelector(".viewport canvas")
        ?.stage?.scene.getTransformNodeByName(name)
        ?.computeWorldMatrix(true)
        .getTranslation()
        .asArray() ?? [],
    `mixamorig:${joint}`,
  );

async function dragToPhase(page: Page, handle: Locator, phase: number) {
  const { width, height } = await page.locator(".clip-ticks").boundingBox();
  await handle.dragTo(page.locator(".clip-ticks"), {
    targetPosition: { x: width * phase, y: height / 2 },
    force: true,
  });
}

test("a clip's timeline scrubs the pose, and its windows, curves and waiting presses reach the debugger", async () => {
  const { page, read } = await openGraphs({
    timeline: {
      rig: RIG,
      inputs: [{ name: "attack", type: "trigger" }],
      sets: [{ animations: clips("walk") }],
      root: {
        type: "stateMachine",
        children: [{ ...playing("walk"), transitions: [{ to: "walk", condition: "false and attack" }] }],
      },
    },
  });
  await button(page, "Pause the character").click();
  await button(page, "Inputs").click();
  await field(page, "Hold of input 1, in seconds").fill("600");
  await button(page, "3D view").click();
  await row(page, "walk").click();
  await button(page, "Timeline of animation 1").click();
  await button(page, "Find footfalls").click();

  // The feet come down half a cycle apart, each ahead of the other.
  const mark = async (name: string) => Number(await field(page, `Event ${name}`).getAttribute("aria-valuenow"));
  expect(Math.abs((await mark("leftFoot")) - (await mark("rightFoot")))).toBeCloseTo(0.5, 1);
  await field(page, "Event leftFoot").press("ArrowRight");
  await expect
    .poll(async () => (await placeOf(page, "LeftFoot"))[2] - (await placeOf(page, "RightFoot"))[2])
    .toBeGreaterThan(0.1);
  await field(page, "Mirror").check();
  await expect
    .poll(async () => (await placeOf(page, "LeftFoot"))[2] - (await placeOf(page, "RightFoot"))[2])
    .toBeLessThan(-0.1);
  await field(page, "Mirror").uncheck();

  await field(page, "Phase in the clip").press("Home");
  await button(page, "Add a window here").click();
  await dragToPhase(page, field(page, "End of window"), 0.9);
  await button(page, "Add data to event 5").click();
  await field(page, "key of event 5").fill("4");
  await button(page, "Add a curve").click();
  await button(page, "Add a key to curve").click();
  await field(page, "Value of key 1 of curve").fill("1");
  await field(page, "Value of key 2 of curve").fill("1");
  await field(page, "In a blend").selectOption("Keeps in step");

  await row(page, "walk").click();
  await field(page, "Time multiplier").fill("curve('curve') + 0 * time()");
  await page
    .getByRole("region", { name: "Properties" })
    .getByRole("button", { name: /^walk false/ })
    .click();
  await field(page, "Condition").fill("attack and during('window') and phase() > 2");
  await row(page, "walk").click();
  await button(page, "Timeline of animation 1").click();
  await type(page, "Name of event 5", "combo");
  await type(page, "Name of curve curve", "pace");
  await inspect(page, "animator-timeline");
  await save(page);

  const { sets, root } = await read("timeline");
  const { events, ...clip } = sets[0].animations.walk;
  expect(events[4]).toEqual({ name: "combo", time: 0, until: expect.closeTo(0.9, 1), data: { key: 4 } });
  expect(clip).toEqual({
    clip: `${RIG}#walk`,
    sync: true,
    curves: {
      pace: [
        [0, 1],
        [0.5, 1],
        [1, 1],
      ],
    },
  });
  expect(root.children[0]).toMatchObject({
    timeMultiplier: 'curve("pace") + 0 * time()',
    transitions: [{ condition: 'attack and during("combo") and phase() > 2' }],
  });

  await button(page, "3D view").click();
  await button(page, "Resume the character").click();
  await track(page, "combo").getByText("open").waitFor();
  await track(page, "pace").getByText("1", { exact: true }).waitFor();
  await button(page, "Fire attack").click();
  await track(page, "attack")
    .getByText(/waits \d+\.\d+ s/)
    .waitFor();
  await inspect(page, "animator-signals");
});

test("a blend nests, and a sub-graph is debugged, edited and saved in place", async () => {
  const { page, read } = await openGraphs({
    orc: {
      rig: RIG,
      root: {
        type: "stateMachine",
        children: [
          { name: "alive", type: "empty" },
          { name: "dead", type: "empty" },
        ],
      },
    },
    legs: {
      inputs: [{ name: "speed" }],
      sets: [{ animations: clips("idle", "walk", "run") }],
      root: {
        type: "stateMachine",
        children: [
          {
            name: "move",
            type: "blend1d",
            input: "speed",
            animations: [
              { slot: "idle", value: 0 },
              { slot: "walk", value: 1 },
            ],
          },
        ],
      },
    },
  });
  await row(page, "alive").click();
  await field(page, "Type").selectOption("Sub-graph");
  await field(page, "Graph").selectOption("legs.graph");
  // An input that the node doesn't set becomes this graph's.
  await field(page, "speed slider").waitFor();
  await field(page, "speed of the sub-graph").fill("0.75");
  await field(page, "speed slider").waitFor({ state: "detached" });
  await row(page, "dead").click();
  await field(page, "Add a transition").selectOption({ label: "alive" });
  await field(page, "To").selectOption("alive/move");
  await save(page);

  await card(page, "alive").dblclick();
  await card(page, "move").getByText("100%").waitFor();
  await card(page, "move").click();
  await choose(page, "Nest a node in animation 2", "1D blend");
  await type(page, "Name", "gait");
  await field(page, "Slot of animation 2").selectOption("slot:run");
  // The preview runs the sub-graph's unsaved edits.
  await page.getByRole("img", { name: "Blend space of move" }).first().getByText("gait 75%").waitFor();
  await inspect(page, "animator-sub-graph");
  await field(page, "Value of animation 2").fill("7");
  await page.keyboard.press("Control+z");
  await page.getByRole("navigation", { name: "Open node" }).getByRole("button", { name: "root" }).click();
  await page.getByText("The sub-graph legs.graph has unsaved edits.").waitFor();
  await card(page, "alive").dblclick();
  await save(page);

  expect((await read("orc")).root.children).toMatchObject([
    { type: "graph", graph: "legs.graph", inputs: { speed: 0.75 } },
    { transitions: [{ to: "alive/move" }] },
  ]);
  expect((await read("legs")).root.children[0].animations[1]).toMatchObject({
    value: 1,
    node: {
      name: "gait",
      type: "blend1d",
      animations: [
        { slot: "walk", value: 0 },
        { slot: "run", value: 1 },
      ],
    },
  });

  await card(page, "move").click();
  await page.getByRole("button", { name: "Rename the node everywhere" }).click();
  await page.getByRole("dialog").getByLabel("New name").fill("travel");
  await page.keyboard.press("Enter");
  await card(page, "travel").waitFor();
  expect((await read("orc")).root.children[1].transitions).toMatchObject([{ to: "alive/travel" }]);
});

/** Drags a handle's arrow along the x of the screen. */
async function dragHandle(page: Page, name: string, pixels: number) {
  await rendered(page);
  const [x, y] = await page.evaluate((wanted) => {
    const canvas = document.querySelector(".viewport canvas");
    const { scene, camera } = canvas.stage;
    const { position } = scene.getTransformNodeByName(wanted);
    const Vector = position.constructor;
    // An arrow is about a fifth of its distance from the camera long.
    const onArrow = position.add(new Vector(Vector.Distance(position, camera.position) * 0.06, 0, 0));
    const seen = Vector.TransformCoordinates(onArrow, scene.getTransformMatrix());
    const box = canvas.getBoundingClientRect();
    return [box.left + ((seen.x + 1) / 2) * box.width, box.top + ((1 - seen.y) / 2) * box.height];
  }, name);
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + pixels, y, { steps: 3 });
  await page.mouse.up();
}

test("feet stand on a step and a slope, and the look-at and a pole have handles", async () => {
  const arm = ["LeftArm", "LeftForeArm", "LeftHand"].map((name) => `mixamorig:${name}`);
  const { page, read } = await openGraphs({
    body: {
      rig: RIG,
      ik: [{ name: "arm", bones: arm }],
      sets: [{ animations: clips("idle") }],
      root: { ...playing("root", "idle"), timeMultiplier: 0 },
    },
  });
  await button(page, "IK").click();
  await field(page, `Least bend of ${arm[1]}`).fill("40");
  await button(page, "Body").click();
  await field(page, "Plant the feet").check();
  await field(page, "Steepest slope").fill("40");
  await field(page, "Look at a point").check();
  await field(page, "Weight of the look").fill("0.9");
  await save(page);
  expect(await read("body")).toMatchObject({
    ik: [{ limits: { [arm[1]]: { min: 40 } } }],
    feet: { maxSlope: 40 },
    lookAt: { weight: 0.9 },
  });

  await button(page, "3D view").click();
  const between = async (axis: number) =>
    (await placeOf(page, "LeftFoot"))[axis] - (await placeOf(page, "RightFoot"))[axis];
  await field(page, "Ground").selectOption("Step");
  await expect.poll(() => between(1)).toBeCloseTo(0.2, 2);
  await dragHandle(page, "ground", 40);
  await expect.poll(() => between(1)).toBeCloseTo(0, 2);
  await field(page, "Ground").selectOption("Slope");
  await expect.poll(async () => (await between(1)) / (await between(0))).toBeCloseTo(Math.tan((25 * Math.PI) / 180), 1);
  await field(page, "Ground").selectOption("Level");
  await expect.poll(() => between(1)).toBeCloseTo(0, 3);

  await button(page, "lookAt").click();
  await field(page, "Weight of lookAt").waitFor();
  await dragHandle(page, "target of lookAt", 40);
  await expect.poll(async () => (await rotationOf(page, "mixamorig:Head"))[1]).toBeGreaterThan(0.05);
  await button(page, "lookAt").click();

  await button(page, "arm").click();
  await button(page, "Pole of arm").click();
  await inspect(page, "animator-handles");
  const before = await placeOf(page, "LeftForeArm");
  await dragHandle(page, "pole of arm", 40);
  await expect.poll(async () => (await placeOf(page, "LeftForeArm"))[0] - before[0]).toBeGreaterThan(0.01);
});
