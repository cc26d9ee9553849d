// The bone map in a model's view, and the clip browser there and in the Animator.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { ROOT, useDaemon } from "../api/support";
import { button, inspect, save, visit } from "./support/browser";

const daemon = useDaemon();
const demo = (path: string) => readFileSync(join(ROOT, "examples/demo/project", path));
const ofCase = (name: string) => readFileSync(join(ROOT, "tests/cases/clips/mixamo-prefix", name), "utf8");
const menu = (page: Page, name: string) => page.getByRole("combobox", { name, exact: true });
const clipRow = (page: Page, reference: string) =>
  page.getByTitle(reference, { exact: true }).and(page.locator("button"));

/** Where a joint is in the view with that label, to the centimetre. */
const placeOf = (page: Page, view: string, joint: string) =>
  page.getByLabel(view, { exact: true }).evaluate(
    (canvas, name) =>
      canvas.stage?.scene
        .getTransformNodeByName(name)
        ?.computeWorldMatrix(true)
        .getTranslation()
        .asArray()
        .map((value) => Math.round(value * 100) / 100 + 0),
    joint,
  );

test("a missing bone is given, plays before it is saved, and goes into the side file", async () => {
  // With a cape on one hand its shape is no body's, and no name says which joint is the head.
  const rig = JSON.parse(ofCase("rig.gltf"));
  for (const node of rig.nodes) node.name = node.name.replace(/^mixamorig:(.*)/, (_, name) => `${name}_jnt`);
  const named = (name: string) => rig.nodes.find((node) => node.name === `${name}_jnt`);
  named("RightHand").children = [rig.nodes.push({ name: "Cape", translation: [0, -1, 0] }) - 1];
  named("Head").name = "Noggin";
  const api = await daemon.project({
    "rig.gltf": rig,
    "raise1.gltf": ofCase("raise1.gltf"),
    "one.graph": ofCase("one.graph"),
  });
  const page = await visit(api, "files/rig.gltf");
  await button(page, "Clips").click();
  await page.getByRole("region", { name: "Clips of the project" }).getByRole("button").click();
  await page.getByText(/moves nothing/).waitFor();
  await button(page, "Bone map").click();
  await page.getByText("Not a humanoid. It lacks: hips, head.").waitFor();
  expect(await menu(page, "Left lower arm").inputValue()).toBe("LeftForeArm_jnt");
  await page.locator("circle.bone-missing[data-bone=head]").click();
  await page.locator("select:focus").selectOption("Noggin");
  await inspect(page, "bone-map-missing");

  await menu(page, "Hips").selectOption("Hips_jnt");
  await page.getByText(/^A humanoid, with \d+ bones/).waitFor();
  await page.getByLabel("Time in the clip").fill("0.5");
  await expect.poll(() => placeOf(page, "3D view of rig.gltf", "LeftHand_jnt")).toEqual([0.2, 2, 0]);
  await expect
    .poll(() => placeOf(page, "3D view of the source, raise1.gltf", "mixamorig1:LeftHand"))
    .toEqual([0.2, 2, 0]);

  await menu(page, "Jaw").selectOption("Neck_jnt");
  await page.getByText(/This map is not used. "jaw" must be below "head"/).waitFor();
  await button(page, "Undo").click();
  await page.getByText(/^A humanoid/).waitFor();
  expect((await api.get("problems")).json.items).toMatchObject([{ code: "unbound-clip" }]);
  await save(page);
  const humanoid = { head: "Noggin", hips: "Hips_jnt" };
  expect((await api.get("files/rig.backlot.json")).json).toEqual({ schemaVersion: "1.0", humanoid });
  expect((await api.get("problems")).json.items).toEqual([]);

  await api.store({ "rig.backlot.json": { humanoid: { ...humanoid, neck: "Neck_jnt" } } });
  await expect.poll(() => menu(page, "Neck").inputValue()).toBe("Neck_jnt");
  await button(page, "Use only what was found").click();
  await page.getByText(/moves nothing/).waitFor();
});

const files = {
  "hero.glb": demo("models/mannequin.glb"),
  "clips/raise1.gltf": ofCase("raise1.gltf"),
  "clips/wave.vrma": demo("clips/wave.vrma"),
};

test("a clip file plays on a character, beside its own rig", async () => {
  const page = await visit(await daemon.project(files), "files/clips/raise1.gltf");
  await menu(page, "Play on").selectOption("hero.glb");
  await button(page, "Clips").click();
  await clipRow(page, "hero.glb#run").waitFor();
  await page.getByLabel("Search clips").fill("RAISE");
  await page.getByRole("region", { name: "Clips of the project" }).getByRole("button").click();
  await page.getByLabel("Time in the clip").fill("0.5");
  const heightOf = async (joint: string) => (await placeOf(page, "3D view of hero.glb", `mixamorig:${joint}`))?.[1];
  await expect.poll(async () => (await heightOf("LeftHand")) - (await heightOf("Head"))).toBeGreaterThan(0.2);
  await inspect(page, "clip-browser");
  await button(page, "Bone map").click();
  await page.locator("[data-bone=leftHand]").click();
  await inspect(page, "bone-map");
});

test("a clip is dragged into a slot or a new one, or put there by keyboard", async () => {
  const graph = {
    rig: "hero.glb",
    slots: ["idle", "move"],
    sets: [{ name: "only", animations: { idle: { clip: "hero.glb#idle", to: 0.5, speed: 2 }, move: { length: 1 } } }],
    root: { type: "simple", animations: [{ slot: "idle" }] },
  };
  const api = await daemon.project({ ...files, "a.graph": graph });
  const page = await visit(api, "files/a.graph");
  await button(page, "Clips").click();
  await button(page, "Browse clips").click();
  await clipRow(page, "clips/wave.vrma").dragTo(menu(page, "Clip of idle"));
  await clipRow(page, "hero.glb#run").dragTo(page.getByText("Drag a clip to a slot"));
  await clipRow(page, "hero.glb#walk").press("Enter");
  await button(page, "Put walk in move").press("Enter");
  await page.locator(".lucide-pause").and(button(page, "Play or pause the clip").locator("svg")).click();
  await inspect(page, "animator-clip-browser");
  await save(page);
  expect((await api.get("files/a.graph")).json.sets[0].animations).toEqual({
    idle: { clip: "clips/wave.vrma", speed: 2 },
    move: "hero.glb#walk",
    run: "hero.glb#run",
  });
});
