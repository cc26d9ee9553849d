import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { type Client, corpus, hasCorpus, Peer, start, useDaemon } from "../api/support";
import { card, choose, field, open, row, type } from "./support/animator";
import { button, inspect, rotationOf, save, visit } from "./support/browser";

const daemon = useDaemon({ flags: ["--demo"] });

function startArena(project: Client) {
  const arena = start("arena", ["--project", project.project, "--characters", "1"], { env: daemon.env });
  onTestFinished(async () => void (await arena.stop()));
}

test.skipIf(!hasCorpus)(
  "the Knight's locomotion is built in the interface, debugged on the arena and mended",
  async () => {
    const project = await daemon.project({ "models/Knight.glb": readFileSync(corpus("models/kaykit/Knight.glb")) });
    const page = await open(project, "welcome");
    await page.getByRole("complementary", { name: "Files" }).getByRole("button", { name: "Add" }).click();
    await page.getByRole("menuitem", { name: "New animation graph…" }).click();
    await page.getByRole("dialog").getByRole("textbox").first().fill("knight");
    await page.keyboard.press("Enter");

    await button(page, "Pause the character").click();
    await button(page, "Clips").click();
    await field(page, "Model").selectOption("models/Knight.glb");
    await button(page, "Inputs").click();
    await button(page, "Add input").click();
    await type(page, "Name of input 1", "speed");
    await row(page, "idle").click();
    await field(page, "Type").selectOption("Clip");
    await field(page, "Slot of animation 1").selectOption("clip:Idle");
    await field(page, "Selectable").uncheck();
    await choose(page, "Add node", "1D blend");
    await type(page, "Name", "move");
    await field(page, "Slot of animation 1").selectOption("clip:Walking_A");
    await field(page, "Slot of animation 2").selectOption("clip:Running_A");
    await field(page, "Value of animation 1").fill("1.4");
    await field(page, "Value of animation 2").fill("4");
    await field(page, "Add a transition").selectOption({ label: "idle" });
    await field(page, "Condition").pressSequentially("sped < 0.1");
    await expect.poll(() => page.locator(".cm-lintRange-error").allTextContents()).toEqual(["sped"]);
    await inspect(page, "animator-error");
    await field(page, "Condition").fill("speed < 0.1");

    await button(page, "Fit in view").click();
    await card(page, "idle").locator(".source").dragTo(card(page, "move"));
    await page.getByRole("region", { name: "Properties" }).getByRole("button", { name: "idle", exact: true }).waitFor();
    await field(page, "Condition").pressSequentially("spe");
    await page.getByRole("option", { name: /^speed/ }).click();
    await page.keyboard.type(" > 20");
    await save(page);
    expect((await project.get("graphs/knight")).json).toMatchObject({
      rig: "models/Knight.glb",
      sets: [{ animations: { Idle: "models/Knight.glb#Idle", Running_A: "models/Knight.glb#Running_A" } }],
      root: {
        children: [{ transitions: [{ to: "move", condition: "speed > 20" }] }, { type: "blend1d", input: "speed" }],
      },
    });

    // The bug happens before the page attaches. Another editor watches, and pauses the character to keep the test short.
    startArena(project);
    const witness = await Peer.join(project, "editor");
    const { game, instance } = await witness.next("instance.added", (added) => added.instance === "fighter-1");
    witness.send({ type: "attach", game, instance });
    const stuck = await witness.next("frame", ({ inputs }) => inputs.speed > 1);
    await witness.next("frame", ({ step }) => step > stuck.step + 30);
    witness.send({ type: "control", game, instance, action: "pause" });
    await witness.next("controls", ({ paused }) => paused);
    await page.getByRole("link", { name: "Games" }).click();
    await page.getByRole("link", { name: "Debug" }).click();
    await page.getByText("Paused", { exact: true }).waitFor();

    const slider = page.getByRole("slider", { name: "Step" });
    await expect.poll(async () => Number(await slider.getAttribute("aria-valuemax"))).toBeGreaterThan(stuck.step + 29);
    const back = Number(await slider.getAttribute("aria-valuemax")) - stuck.step;
    for (let tens = 0; tens < Math.floor(back / 10); tens++) await slider.press("Shift+ArrowLeft");
    await page.getByText(`speed > 20 was false because speed was ${stuck.inputs.speed}.`).waitFor();
    await page.locator(".arrow.blocked").waitFor({ state: "attached" });

    // Typing passes through conditions that have errors.
    await field(page, "Condition").fill("speed >");
    await page.locator(".diagnostics .error").waitFor();
    await field(page, "Condition").fill("speed > 0.2");
    await page.getByText("The graph now runs differently.").waitFor();
    await button(page, "Go there").click();
    await expect.poll(() => slider.getAttribute("aria-valuenow")).toBe(String(stuck.step));
    await page.getByText("Taken", { exact: true }).waitFor();
    await button(page, "3D view").click();
    await expect.poll(() => rotationOf(page, "upperleg.l")).toHaveLength(4);
    await inspect(page, "animator-knight");
    await button(page, "3D view").click();

    await choose(page, "Try on a game", "arena");
    await button(page, "Resume the character").click();
    await witness.next("frame", ({ active }) => active.some(({ path }) => path === "root/move"));
    expect((await project.get("graphs/knight")).text).toContain("speed > 20");
    await button(page, "Save for everyone").click();
    await button(page, "Saved").waitFor();
    await field(page, "speed").fill("3");
    await card(page, "move").getByText("100%").waitFor();
  },
  240_000,
);

test("a preview takes overrides and breakpoints, and its timeline becomes a test", async () => {
  const graph = JSON.parse((await daemon.api.in("demo").get("graphs/fighter")).text);
  const standIns = Object.fromEntries(graph.slots.map((slot: string) => [slot, { length: 1 }]));
  const project = await daemon.project({
    "fighter.graph": { ...graph, rig: undefined, sets: [{ name: "plain", animations: standIns }] },
  });
  const page = await open(project, "files/fighter.graph");
  await row(page, "slash").click();
  await button(page, "Break on entering").click();
  await field(page, "speed").fill("2");
  await card(page, "move").getByText("100%").waitFor();
  await button(page, "Fire attack").click();
  await page.getByText("Stopped at a breakpoint: on entering root/arm/slash.").waitFor();
  await card(page, "slash").getByText("0%", { exact: true }).waitFor();
  await button(page, "Step the character").click();
  // One step of 1/60 s into a fade of 0.15 s.
  await card(page, "slash").getByText("11%").waitFor();
  await expect
    .poll(async () => (await page.locator(".debug-track-name").allTextContents()).slice(0, 6))
    .toEqual(["body", "air", "arm", "face", "torso", "events"]);

  await row(page, "strafe").click();
  await expect.poll(() => page.locator(".blend-space polygon").count()).toBe(22);
  const space = page.locator(".blend-space");
  const { width, height } = await space.boundingBox();
  await space.click({ position: { x: width * (0.5 + 2 / 8), y: height / 2 } });
  await expect.poll(async () => Number(await field(page, "moveX").inputValue())).toBeCloseTo(2, 0);
  await button(page, "Breaks").click();
  await type(page, "Break when a condition becomes true", "sped > 1");
  await page.getByText(/Did you mean "speed"/).waitFor();
  await inspect(page, "animator-breaks");

  await button(page, "Save as test").click();
  await field(page, "What it shows").fill("Slashes on the run");
  await button(page, "Save test").click();
  await button(page, /fighter passed$/).waitFor();
  expect((await project.get("tests")).json.results).toMatchObject([{ note: "Slashes on the run", outcome: "passed" }]);
  await button(page, "All tests").click();
  await card(page, "wave").getByText("never").waitFor();
  await button(page, "Inputs").click();
  await field(page, "Value of constant 1").fill("3");
  await button(page, /fighter failed$/).waitFor();
  await inspect(page, "animator-tests");
  await save(page);
  await button(page, "Expect what it does now").click();
  await button(page, /fighter passed$/).waitFor();
});

test("a recording opens in the debugger, and poses the character as the server replays it", async () => {
  const demo = daemon.api.in("demo");
  const page = await visit(demo, "files/recordings/strafe-and-slash.recording");
  const slider = page.getByRole("slider", { name: "Step" });
  await card(page, "idle").or(card(page, "move")).getByText("%").first().waitFor();
  expect(page.url()).toContain("files/graphs/fighter.graph?recording=");
  await slider.press("End");
  await button(page, "Back to the last switch or event").click();
  const step = await slider.getAttribute("aria-valuenow");
  const { frames, skeletons } = (
    await demo.get(`recordings/strafe-and-slash/frames?first=${step}&last=${step}&pose=true`)
  ).json;
  const joint = "mixamorig:RightArm";
  const at = skeletons[0].joints.indexOf(joint) * 10;
  const expected = frames[0].pose.transforms.slice(at + 3, at + 7);
  await expect.poll(() => rotationOf(page, joint)).toEqual(expected.map((each: number) => expect.closeTo(each, 4)));
  await button(page, "Why not").click();
  await page.locator(".verdict").first().waitFor();
  await inspect(page, "animator-recording");
});

test("nodes, masks and chains are edited, and renames reach what uses them", async () => {
  const demo = daemon.api.in("demo");
  const page = await open(demo, "files/graphs/fighter.graph?show=/root/children/0/children/1/transitions/1/condition");
  await expect.poll(() => field(page, "Condition").textContent()).toBe("aiming");
  await button(page, "Pause the character").click();
  await card(page, "wave").click();
  await page.keyboard.press("Control+d");
  await card(page, "wave2").click();
  await card(page, "wave2").dragTo(card(page, "aim"), { targetPosition: { x: 190, y: 20 }, force: true, steps: 4 });
  await page.getByRole("button", { name: /^Fit/ }).click();
  await card(page, "strafe").click();
  await page.keyboard.press("Delete");
  await card(page, "strafe").waitFor({ state: "detached" });
  await card(page, "move").dblclick();
  await page.getByRole("navigation", { name: "Open node" }).getByText("move").waitFor();

  await button(page, "Inputs").click();
  await type(page, "Name of input 1", "WALK");
  await page.getByText('The name "WALK" is taken.').waitFor();
  await type(page, "Name of input 1", "pace");
  await button(page, "Clips").click();
  await type(page, "Name of slot run", "sprint");
  await button(page, "Timeline of sprint").click();
  await field(page, "Speed").fill("1.5");
  await inspect(page, "animator-clips");
  await button(page, "Masks").click();
  await page.locator(".bone-lists").getByLabel("Name", { exact: true }).fill("right");
  await button(page, "mixamorig:RightLeg and all below it").click();
  await inspect(page, "animator-masks");
  await button(page, "IK").click();
  await button(page, "Add chain").click();
  await field(page, "Tip").selectOption("mixamorig:LeftFoot");
  await inspect(page, "animator-ik");
  await save(page);

  const { root, sets, masks, ik } = (await demo.get("graphs/fighter")).json;
  const [body, , arm] = root.children;
  expect(body.children).toMatchObject([
    { transitions: [{ condition: "pace > WALK" }] },
    { input: "pace", animations: [{ slot: "walk" }, { slot: "sprint" }], transitions: [{ to: "idle" }] },
  ]);
  expect(arm.mask).toBe("right");
  expect(arm.children[6]).toMatchObject({ name: "wave2", animations: [{ slot: "wave" }] });
  expect(arm.children[6].editor.x).toBeLessThan(arm.children[5].editor.x);
  expect(sets[0].animations.sprint).toEqual({ clip: "models/mannequin.glb#run", speed: 1.5 });
  expect(masks[0].branches).toContain("mixamorig:RightLeg");
  expect(ik[1].bones).toEqual(["mixamorig:LeftUpLeg", "mixamorig:LeftLeg", "mixamorig:LeftFoot"]);
});

test("a look at a slot changes nothing, a name keeps its spaces, and why-not outlasts refusals", async () => {
  const graph = {
    inputs: [{ name: "speed" }],
    sets: [
      { name: "first", animations: { clip: { length: 2 } } },
      { name: "the  other", animations: {} },
    ],
    root: {
      type: "stateMachine",
      children: [
        { name: "a", type: "empty", transitions: [{ to: "b", condition: "speed > 1" }] },
        { name: "b", type: "simple", animations: [{ slot: "clip" }] },
      ],
    },
  };
  const page = await open(await daemon.project({ "g.graph": graph }), "files/g.graph?show=/sets/1");
  await button(page, "Timeline of clip").click();
  expect(await field(page, "Length").inputValue()).toBe("2");
  await button(page, "Back to all clips").click();
  await button(page, "Saved").waitFor();

  await field(page, "Hold a set").selectOption({ index: 2 });
  await button(page, "Breaks").click();
  await button(page, /^Clear the set/).waitFor();

  // While the graph has an error, the preview knows nothing of a new name.
  const transition = (to: string) =>
    page.getByRole("region", { name: "Properties" }).getByRole("button", { name: `${to} speed >` });
  await row(page, "a").click();
  await transition("b").click();
  await field(page, "Condition").fill("speed >");
  await row(page, "b").click();
  await type(page, "Name", "c");
  await row(page, "a").click();
  await transition("c").click();
  await page.getByText(/root\/c/).waitFor();
  // Each question comes 500 ms after the answer to the last, so two more waits mean that the same refusal has come again.
  await page.evaluate(() => {
    const wait = window.setTimeout;
    window.questions = 0;
    window.setTimeout = (job, delay) => {
      if (delay === 500) window.questions++;
      return wait(job, delay);
    };
  });
  await page.waitForFunction(() => window.questions >= 2);
  await field(page, "Condition").fill("speed > 1");
  await page.getByText("Blocked", { exact: true }).waitFor();
});
