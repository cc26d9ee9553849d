// The third-person controller of tests/cases/controller is built with the Animator's fields alone.
// tests/api/controller.test.ts measures how it moves.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { corpus, hasCorpus, ROOT, useDaemon } from "../api/support";
import { choose, field, open, type } from "./support/animator";
import { button, inspect, save } from "./support/browser";

const daemon = useDaemon();
const LIBRARY = "AnimationLibrary_Godot_Standard";
const TYPES = { simple: "Clip", blend1d: "1D blend", stateMachine: "State machine", layers: "Layers", empty: "Empty" };

/** The label of the control for each plain field of a node, a transition or a clip. */
const LABELS = {
  condition: "Condition",
  blendLength: "Blend length",
  exitTime: "Exit time",
  easing: "Easing",
  inertial: "Inertial",
  selectable: "Selectable",
  interrupt: "Interrupt",
  loop: "Loop",
  timeMultiplier: "Time multiplier",
  mask: "Mask",
  weight: "Weight",
  additive: "Additive",
  mirror: "Mirror",
  reference: "Reference",
};

async function setFields(page: Page, wanted) {
  for (const [key, label] of Object.entries(LABELS)) {
    const [control, value] = [field(page, label), wanted[key]];
    if (typeof value === "boolean") await control.setChecked(value);
    else if (value && (key === "easing" || key === "mask")) await control.selectOption(value);
    else if (value !== undefined) await control.fill(String(value));
  }
}

async function addInputs(page: Page, inputs) {
  await button(page, "Inputs").click();
  for (const [index, input] of inputs.entries()) {
    await button(page, "Add input").click();
    await type(page, `Name of input ${index + 1}`, input.name);
    if (input.type !== "float") await field(page, `Type of input ${index + 1}`).selectOption(input.type);
    if (input.damping) await field(page, `Damping of input ${index + 1}, in seconds`).fill(String(input.damping));
    if (input.hold) await field(page, `Hold of input ${index + 1}, in seconds`).fill(String(input.hold));
  }
}

async function addCurves(page: Page, { curves = {} }) {
  for (const [name, keys] of Object.entries<number[][]>(curves)) {
    await button(page, "Add a curve").click();
    await type(page, "Name of curve curve", name);
    for (let count = 2; count < keys.length; count++) await button(page, `Add a key to ${name}`).click();
    for (const [index, [phase, value]] of keys.entries()) {
      await field(page, `Phase of key ${index + 1} of ${name}`).fill(String(phase));
      await field(page, `Value of key ${index + 1} of ${name}`).fill(String(value));
    }
  }
}

async function addSets(page: Page, { rig, sets }) {
  await button(page, "Clips").click();
  await field(page, "Model").selectOption(rig);
  for (const [index, { name, animations }] of sets.entries()) {
    await button(page, "Add set").click();
    const box = page.locator(".graph-panel").getByLabel("Name", { exact: true });
    await box.fill(name);
    await box.press("Enter");
    for (const [slot, entry] of Object.entries<Record<string, string>>(animations)) {
      if (index === 0) {
        await button(page, "Add slot").click();
        await type(page, "Name of slot slot", slot);
      }
      await field(page, `Clip of ${slot}`).fill(entry.clip ?? entry);
      if (!entry.mirror && !entry.reference && !entry.curves) continue;
      await button(page, `Timeline of ${slot}`).click();
      await setFields(page, entry);
      await addCurves(page, entry);
      await button(page, "Back to all clips").click();
    }
  }
}

async function addEvents(page: Page, { events = [], entryEvents = [] }) {
  for (const [index, { name, time, until, data = {} }] of events.entries()) {
    const label = `event ${index + 1}`;
    await button(page, "Add event").click();
    await type(page, `Name of ${label}`, name);
    await field(page, `Phase of ${label}`).fill(String(time));
    if (until) await field(page, `End of ${label}, which makes it a window`).fill(String(until));
    for (const [place, [key, value]] of Object.entries(data).entries()) {
      await button(page, `Add data to ${label}`).click();
      await type(page, `Key ${place + 1} of ${label}`, key);
      await field(page, `${key} of ${label}`).fill(String(value));
    }
  }
  for (const [index, name] of entryEvents.entries()) {
    await button(page, "Add entry event").click();
    await field(page, `Name of entry event ${index + 1}`).fill(name);
  }
}

/** The case's markers lie on the keys of its clips, and its blend is tuned to them. The found ones are within a key. */
async function adjustMarkers(page: Page, events) {
  for (const { name, time } of events) {
    const found = await field(page, `Event ${name.replace(/^left|^right/, "$&Foot")}`).getAttribute("aria-valuenow");
    const gap = Number(found) - time;
    expect(Math.abs(gap - Math.round(gap)), name).toBeLessThan(1 / 32);
  }
  for (const [index, { name, time }] of events.entries()) {
    await type(page, `Name of event ${index + 1}`, name);
    await field(page, `Phase of event ${index + 1}`).fill(String(time));
  }
}

const rowAt = (page: Page, pointer: string) => page.locator(`[data-node="${pointer}"]`);

/** Makes the selected node into `node`. A machine or layers start with one child. */
async function build(page: Page, node, pointer: string) {
  await type(page, "Name", node.name);
  await field(page, "Type").selectOption(TYPES[node.type]);
  await setFields(page, node);
  if (node.input && /^\w+$/.test(node.input)) await field(page, "Input").selectOption(node.input);
  else if (node.input) {
    await field(page, "Input").selectOption("An expression…");
    await field(page, "Input").fill(node.input);
  }
  for (const [index, { slot, value }] of (node.animations ?? []).entries()) {
    if (index >= (node.type === "blend1d" ? 2 : 1)) await button(page, "Add animation").click();
    await field(page, `Slot of animation ${index + 1}`).selectOption(`slot:${slot}`);
    if (value !== undefined) await field(page, `Value of animation ${index + 1}`).fill(String(value));
  }
  await addEvents(page, node);
  const children = node.children ?? [];
  for (const [index, child] of children.entries()) {
    if (index === 0) await rowAt(page, `${pointer}/children/0`).click();
    else {
      await rowAt(page, pointer).dblclick();
      await choose(page, "Add node", TYPES[child.type]);
    }
    await build(page, child, `${pointer}/children/${index}`);
  }
  for (const [index, { transitions = [] }] of children.entries())
    for (const transition of transitions) {
      await rowAt(page, `${pointer}/children/${index}`).click();
      await field(page, "Add a transition").selectOption({ label: transition.to });
      await setFields(page, transition);
    }
}

test.skipIf(!hasCorpus)("a third-person controller is built with no JSON", { timeout: 600_000 }, async () => {
  const reference = JSON.parse(readFileSync(join(ROOT, "tests/cases/controller/controller.graph"), "utf8"));
  const pack = [".gltf", ".bin"].map((end) => [
    LIBRARY + end,
    readFileSync(corpus(`../packs/quaternius/${LIBRARY}${end}`)),
  ]);
  const project = await daemon.project(Object.fromEntries(pack));
  const page = await open(project, "welcome");
  await page.getByRole("complementary", { name: "Files" }).getByRole("button", { name: "Add" }).click();
  await page.getByRole("menuitem", { name: "New animation graph…" }).click();
  await page.getByRole("dialog").getByRole("textbox").first().fill("hero");
  await page.keyboard.press("Enter");
  await button(page, "Pause the character").click();

  await addInputs(page, reference.inputs);
  await addSets(page, reference);
  await button(page, "Masks").click();
  const [{ name, branches, weights }] = reference.masks;
  await button(page, "Add mask").click();
  await page.locator(".bone-lists").getByLabel("Name", { exact: true }).fill(name);
  for (const joint of branches) await button(page, `${joint} and all below it`).click();
  for (const [joint, share] of Object.entries(weights)) await field(page, `Share of ${joint}`).fill(String(share));
  await inspect(page, "controller-mask");
  await button(page, "Body").click();
  await field(page, "Plant the feet").check();
  await field(page, "Look at a point").check();
  await rowAt(page, "/root").click();
  await build(page, reference.root, "/root");
  await page.getByRole("tree").getByText("move", { exact: true }).click();
  await button(page, "Find footfalls").click();
  await page.getByText("Put 8 markers in 2 clips.").waitFor();
  await button(page, "Clips").click();
  for (const slot of ["walk", "jog"]) {
    await button(page, `Timeline of ${slot}`).click();
    await adjustMarkers(page, reference.sets[0].animations[slot].events);
    await button(page, "Back to all clips").click();
  }
  await save(page);

  const saved = JSON.stringify((await project.get("graphs/hero")).json);
  const isEditors = (key: string) => ["id", "editor", "slots"].includes(key);
  expect(JSON.parse(saved, (key, value) => (isEditors(key) ? undefined : value))).toEqual(reference);
});
