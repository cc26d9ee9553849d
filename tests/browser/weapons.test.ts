import { readFileSync } from "node:fs";
import { Euler, MathUtils, Quaternion } from "three";
import { expect, test } from "vitest";
import { corpus, hasCorpus, Peer, start, useDaemon } from "../api/support";
import { button, exportFile, importFiles, inspect, rendered, save, visit } from "./support/browser";

const daemon = useDaemon({ flags: ["--demo"] });
const field = (page, name: string) => page.getByLabel(name, { exact: true });

const AXE = `{
  "id": "axe", "modelAssetId": "sword", "defaultPostureId": "ready", "studio": {"reviewed": true},
  "designerMetadata": {"previewPlayerModelAssetId": "mannequin"},
  "postures": [
    {"id": "ready", "name": "Ready", "attachmentPoint": "mixamorig:RightHand", "transform": {"offsetY": 0.080, "rotationZ": -90.0}}
  ]
}`;

/** Runs a function of the 3D view's scene in the page. */
const inScene = (page, read: (scene) => unknown) =>
  page.evaluate(`(${read})(document.querySelector("canvas")?.stage?.scene)`);

const cameraOf = (page) => inScene(page, (scene) => scene.activeCamera.position.asArray());

async function waitForWeapon(page) {
  await expect
    .poll(() =>
      inScene(
        page,
        (scene) => scene?.getTransformNodeByName("weapon")?.getChildMeshes().length > 0 && scene.skeletons.length > 0,
      ),
    )
    .toBe(true);
}

/** Where on the page a point is that lies along an axis of the weapon's grip, where 1 is on the gizmo's arrow. */
async function alongGrip(page, [x, y, z]: number[]) {
  await rendered(page);
  const box = await page.locator("canvas").boundingBox();
  const [left, top] = await page.evaluate(
    ([x, y, z]) => {
      const { scene } = document.querySelector("canvas").stage;
      const grip = scene.getTransformNodeByName("grip").computeWorldMatrix(true);
      const Vector = scene.activeCamera.position.constructor;
      const reach = 0.055 * Vector.Distance(grip.getTranslation(), scene.activeCamera.position);
      const point = Vector.TransformCoordinates(new Vector(x, y, z).scale(reach), grip);
      return Vector.TransformCoordinates(point, scene.getTransformMatrix()).asArray();
    },
    [x, y, z],
  );
  return [box.x + (box.width * (1 + left)) / 2, box.y + (box.height * (1 - top)) / 2] as const;
}

test("a weapon goes from import to export, by way of postures, a gizmo and a live game", async () => {
  const project = daemon.api.in("demo");
  start("arena", ["--project", "demo", "--characters", "1"], { env: daemon.env });
  const page = await visit(project);
  await importFiles(page, { "axe.smweapon": AXE });
  await page.getByRole("treeitem", { name: "axe.smweapon" }).click();
  await waitForWeapon(page);

  await field(page, "Scale X").fill("0");
  await page.locator(".field .findings .error").first().waitFor();
  await inspect(page, "weapon-error");
  await button(page, "Undo").click();

  await button(page, "Add a posture").click();
  await page.getByRole("list", { name: "Postures" }).getByRole("listitem").nth(1).waitFor();
  // On the way to its own id it has that of the default, which must stay the default.
  await field(page, "Posture ID").fill("ready");
  await field(page, "Posture ID").fill("raised");
  expect(await button(page, "Set as the default").isEnabled()).toBe(true);
  const camera = await cameraOf(page);
  await field(page, "Rotation X").fill("12,5");
  await field(page, "Attach To").fill("tail");
  await page.locator(".captions").getByText(/tail/).waitFor();
  await field(page, "Attach To").fill("mixamorig:LeftHand");
  await page.locator(".captions p").waitFor({ state: "detached" });
  await field(page, "Rotation X").fill("");
  expect(await cameraOf(page)).toEqual(camera);

  await page.mouse.move(...(await alongGrip(page, [0, 0, 1])), { steps: 2 });
  await page.mouse.down();
  await page.mouse.move(...(await alongGrip(page, [0, 0, 3])), { steps: 3 });
  await page.mouse.up();
  await expect.poll(async () => Number(await field(page, "Position Z").inputValue())).toBeGreaterThan(0.2);
  expect(await cameraOf(page)).toEqual(camera);

  // 30° along the ring about the grip's own Y. It is taken back as one step.
  await button(page, "Rotate").click();
  const onRing = (degrees: number) =>
    alongGrip(
      page,
      [Math.sin, () => 0, Math.cos].map((part) => 1.45 * part((degrees * Math.PI) / 180)),
    );
  await page.mouse.move(...(await onRing(45)), { steps: 2 });
  const ends = [await onRing(60), await onRing(75)];
  await page.mouse.down();
  for (const end of ends) await page.mouse.move(...end);
  await page.mouse.up();
  const rotation = (angles: number[]) =>
    new Quaternion().setFromEuler(new Euler(...angles.map(MathUtils.degToRad), "YZX"));
  const angles = () =>
    Promise.all([..."XYZ"].map(async (axis) => Number(await field(page, `Rotation ${axis}`).inputValue())));
  await expect
    .poll(async () => MathUtils.radToDeg(rotation(await angles()).angleTo(rotation([0, 0, -90]))))
    .toBeCloseTo(30, -1);
  await button(page, "Undo").click();
  await button(page, "Set as the default").click();
  await page.getByRole("button", { name: /raised.*default/ }).waitFor();
  await save(page);

  const exported = (await exportFile(page)).toString();
  expect(exported).toContain(AXE.split("\n")[4]);
  const { postures, studio, defaultPostureId } = JSON.parse(exported);
  expect({ studio, defaultPostureId }).toEqual({ studio: { reviewed: true }, defaultPostureId: "raised" });
  expect(postures[1].transform).toEqual({
    offsetZ: Number(await field(page, "Position Z").inputValue()),
    offsetY: 0.08,
    rotationZ: -90,
  });

  await button(page, "Copy the script lines").click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(
    'player.weapon = "axe"\nplayer.weapon.posture = "raised"\nplayer.weapon = empty',
  );
  const watcher = await Peer.join(project, "editor");
  const { seq } = (await project.get("")).json;
  await expect.poll(async () => (await project.get("games")).json.items[0]?.applied).toBe(seq);
  await button(page, "Equip").click();
  await page.getByText(/^Done on arena/).waitFor();
  // The fighter also changes weapons and postures by itself.
  const raised = await watcher.next("weapon.attached", (each) => each.weapon === "axe" && each.posture === "raised");
  expect(raised.attachmentPoint).toBe("mixamorig:LeftHand");
});

test("two browsers edit one weapon: other fields merge, and a clash gets a choice", async () => {
  const project = await daemon.project({ "axe.smweapon": AXE });
  const ours = await visit(project, "files/axe.smweapon");
  const theirs = await visit(project.as(await daemon.token("editor")), "files/axe.smweapon", { theme: "light" });
  await ours.getByRole("main").getByRole("img", { name: "Also here: editor" }).waitFor();

  await field(ours, "Rotation Y").fill("15");
  await field(theirs, "Name").fill("En garde");
  await save(theirs);
  await expect.poll(() => field(ours, "Name").inputValue()).toBe("En garde");
  expect(await field(ours, "Rotation Y").inputValue()).toBe("15");
  await button(ours, "Undo").click();
  await expect
    .poll(() => Promise.all([field(ours, "Rotation Y").inputValue(), field(ours, "Name").inputValue()]))
    .toEqual(["", "En garde"]);

  await field(ours, "Rotation Y").fill("20");
  await field(ours, "Rotation Z").fill("35");
  await field(theirs, "Rotation Z").fill("40");
  await save(theirs);
  // The focus is in a field, so the dialog waits to be asked for.
  await button(ours, "Choose…").click();
  const dialog = ours.getByRole("dialog", { name: "Someone else changed the same values" });
  await dialog.getByRole("radio", { name: "Yours 35" }).waitFor();
  await dialog.getByRole("radio", { name: "Theirs 40" }).check();
  await inspect(ours, "clash");
  await button(ours, "Merge").click();
  await dialog.waitFor({ state: "detached" });
  await save(ours);
  await expect.poll(() => field(theirs, "Rotation Y").inputValue()).toBe("20");
  await inspect(theirs, "weapon-no-models");
  expect((await project.get("weapons/axe")).json.postures[0]).toMatchObject({
    name: "En garde",
    transform: { rotationY: 20, rotationZ: 40 },
  });
});

test.skipIf(!hasCorpus).each([
  ["kaykit/Knight.glb", "handslot.r", "1H_Melee_Attack_Chop"],
  ["vrm/cool_loops.vrm", "mixamorig:RightHand", "test.vrma"],
])("the corpus sword sits on %s where core says, to 1 mm", async (holder, attachmentPoint, clip) => {
  const paths = [
    holder,
    "kaykit/sword_1handed.gltf",
    "kaykit/sword_1handed.bin",
    "kaykit/knight_texture.png",
    "vrma/test.vrma",
  ];
  const transform = {
    offsetX: 0.03,
    offsetY: 0.1,
    offsetZ: -0.05,
    rotationX: 25,
    rotationY: -70,
    rotationZ: 110,
    scaleX: 0.5,
    scaleY: 0.6,
    scaleZ: 0.7,
  };
  const project = await daemon.project({
    ...Object.fromEntries(paths.map((path) => [path, readFileSync(corpus(`models/${path}`))])),
    "sword.smweapon": {
      id: "sword",
      modelAssetId: "sword_1handed",
      designerMetadata: { previewPlayerModelAssetId: holder },
      postures: [{ id: "held", name: "Held", attachmentPoint, transform }],
      colliders: [{ name: "blade", transform: { offsetY: 0.8, scaleX: 0.2, scaleY: 1.2, scaleZ: 0.1 } }],
    },
  });
  const page = await visit(project, "files/sword.smweapon");
  await waitForWeapon(page);

  // The matrix of the model's root takes the origin and the ends of its three axes, so it bounds every nearer point.
  async function expectPlaced(query: string) {
    const { matrix } = (await project.get(`weapons/sword/placed?${query}`)).json;
    const drawn = () =>
      inScene(page, (scene) => [
        ...scene.getTransformNodeByName("weapon").getChildMeshes(true)[0].computeWorldMatrix(true).m,
      ]);
    await expect.poll(drawn).toEqual(matrix.map((each: number) => expect.closeTo(each, 3)));
  }
  await expectPlaced("");
  await field(page, "Holder's scale").fill("3");
  await expectPlaced("scale=3");
  await field(page, "Holder's scale").fill("");
  await field(page, "Clip").selectOption(clip);
  await field(page, "Time in the clip").fill("0.5");
  await expectPlaced(`clip=${clip.endsWith(".vrma") ? `vrma/${clip}` : clip}&time=0.5`);
  await inspect(page, `weapon-${attachmentPoint.replace(/\W/, "")}`);
});
