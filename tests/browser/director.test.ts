import { readFileSync } from "node:fs";
import type { Locator, Page } from "playwright-core";
import { expect, test } from "vitest";
import { corpus, hasCorpus, Peer, useDaemon } from "../api/support";
import { button, downloaded, inspect, rendered, save, visit } from "./support/browser";

const daemon = useDaemon({ flags: ["--demo"] });

const cue = (page: Page, pointer: string) => page.locator(`[data-cue="${pointer}"]`);
const field = (page: Page, name: string) =>
  page.getByRole("region", { name: "Inspector" }).getByLabel(name, { exact: true });
const ready = (page: Page) => button(page, "Play").and(page.locator(":enabled")).waitFor();
const inScene = <Value>(page: Page, expression: string): Promise<Value> =>
  page.evaluate(`(({ scene }) => ${expression})(document.querySelector(".viewport canvas").stage)`);

/** Drags sideways, and to the height of `onto`. */
async function pull(page: Page, grip: Locator, pixels: number, onto?: Locator) {
  await grip.hover();
  const [box, target] = [await grip.boundingBox(), await (onto ?? grip).boundingBox()];
  await page.mouse.down();
  await page.mouse.move(box.x + box.width / 2 + pixels, target.y + target.height / 2, { steps: 2 });
  await page.mouse.up();
}

async function add(page: Page, track: string, what: string) {
  await button(page, `Add a cue for ${track}`).click();
  await page.getByRole("menuitem", { name: what }).click();
}

test("the demo's play is performed, with speech, mouths, a live face and a log", async () => {
  const api = daemon.api.in("demo");
  const page = await visit(api, "files/plays/gate.json");
  await ready(page);
  const { cues } = (await api.get("plays/gate/cues")).json;
  const line = cues.find(({ action }) => action === "speak");
  await expect.poll(() => page.locator(".waveform").count()).toBe(3);
  await cue(page, line.pointer).dblclick();
  await page.locator(".subtitles").getByText(line.text).waitFor();

  const face = `scene.getTransformNodeByName("guard").getChildMeshes().find((mesh) => mesh.morphTargetManager).morphTargetManager`;
  const vowels = () => inScene<number[]>(page, `[1, 2, 3, 4, 5].map((index) => ${face}.getTarget(index).influence)`);
  await page.getByRole("slider", { name: "Playhead" }).press("ArrowRight");
  const { guard } = (await api.get(`plays/gate/state?t=${line.start + 0.1}`)).json.actors;
  const wanted = ["aa", "ih", "ou", "ee", "oh"].map((name) => guard.face.vrm[name] ?? 0);
  expect(Math.max(...wanted)).toBeGreaterThan(0.2);
  await expect.poll(vowels).toEqual(wanted.map((weight) => expect.closeTo(weight, 6)));
  await inspect(page, "director");

  const feed = await Peer.join(api, "game");
  await expect
    .poll(async () => {
      feed.send({ type: "face", actor: "guard", weights: { mouthPucker: 0.75 } });
      return vowels();
    })
    .toEqual([0, 0, 0.75, 0, 0]);

  await page.keyboard.press("Space");
  await page.getByRole("region", { name: "Log" }).getByText("late for the battle").waitFor();
  // The play may end by itself, so looking for the button and pressing it are one step.
  await button(page, "Pause").evaluateAll((buttons) => buttons[0]?.click());
  await ready(page);
  const time = await page.getByRole("slider", { name: "Playhead" }).getAttribute("aria-valuenow");
  const { position } = (await api.get(`plays/gate/state?t=${time}`)).json.actors.traveller;
  expect(await inScene(page, `scene.getTransformNodeByName("traveller").position.asArray()`)).toEqual(
    position.map((value) => expect.closeTo(value, 1)),
  );

  // The gate is at z = 2.6, and the play is seen from before it.
  await button(page, "Show all actors").click();
  await expect
    .poll(() => inScene(page, "[scene.activeCamera.name, scene.activeCamera.position.z < 0]"))
    .toEqual(["camera", true]);
});

test("a play is made through the interface, and recorded with its sound", async () => {
  const api = daemon.api.in("demo");
  await api.store({ "new.json": { actors: [{ id: "actor" }], timeline: [] } });
  const page = await visit(api, "files/new.json", { theme: "light" });
  await button(page, "Select actor").click();
  await field(page, "Name").fill("hero");
  await field(page, "Name").press("Enter");

  await expect.poll(() => inScene(page, `Boolean(scene.getTransformNodeByName("hero"))`)).toBe(true);
  await rendered(page);
  // The handle for Y is straight above the actor's feet.
  const [x, y] = await inScene<number[]>(
    page,
    `(() => {
      const handle = scene.getTransformNodeByName("handle"), Vector = handle.position.constructor;
      const box = scene.getEngine().getRenderingCanvasClientRect(), camera = scene.activeCamera;
      const at = Vector.Project(Vector.Zero(), handle.getWorldMatrix(), camera.getTransformationMatrix(), camera.viewport);
      return [box.x + at.x * box.width, box.y + at.y * box.height - box.height * 0.08];
    })()`,
  );
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x, y - 30, { steps: 3 });
  await page.mouse.up();
  await expect.poll(async () => Number(await field(page, "Starts at Y").inputValue())).toBeGreaterThan(0.1);
  await inspect(page, "director-actor");

  await add(page, "hero", "Speech");
  await field(page, "Line").fill("<b>Hurry</b>");
  await field(page, "Audio").fill("audio/pass.wav");
  await add(page, "hero", "Weapon");
  await field(page, "Weapon").selectOption("sword");
  await field(page, "Posture").selectOption("sheathed");
  await add(page, "hero", "Move");
  await button(page, "Add an actor").click();
  await pull(page, cue(page, "/timeline/2"), 0, page.locator('[data-actor="actor"] .track-body'));
  for (const key of ["Shift+ArrowRight", "Control+d", "Delete"]) await page.keyboard.press(key);
  await field(page, "Title").fill("New");
  await save(page);
  expect((await api.get("files/new.json")).json).toMatchObject({
    actors: [{ id: "hero" }, { id: "actor" }],
    timeline: [
      { actor: "hero", action: "speak", text: "<b>Hurry</b>", audio: "audio/pass.wav" },
      { actor: "hero", action: "equip", weapon: "sword", posture: "sheathed" },
      { actor: "actor", action: "move", start: 0, duration: 1.6 },
    ],
  });
  await page.locator(".subtitles").getByText("<b>Hurry</b>").waitFor();

  await ready(page);
  const video = await downloaded(page, () => button(page, "Record").click());
  const seen = await page.evaluate(async (base64) => {
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    const player = Object.assign(document.createElement("video"), { src: URL.createObjectURL(new Blob([bytes])) });
    await new Promise((onloadeddata, onerror) => Object.assign(player, { onloadeddata, onerror }));
    const sound = await new OfflineAudioContext(1, 1, 8000).decodeAudioData(bytes.buffer);
    return [player.videoWidth, player.videoHeight, sound.getChannelData(0).some((value) => value > 0.05)];
  }, video.toString("base64"));
  expect(seen).toEqual([1280, 720, true]);
});

test.skipIf(!hasCorpus)("moving a cue of a real scene changes one line, and a real chain is trimmed", async () => {
  const [scene, chain] = ["traffic_scene", "chain_walk2"].map((name) =>
    readFileSync(corpus(`plays/${name}.json`), "utf8"),
  );
  const api = await daemon.project({ "traffic_scene.json": scene, "chain.json": chain });
  const page = await visit(api, "files/traffic_scene.json");
  await ready(page);
  await page
    .getByRole("region", { name: "Log" })
    .getByText(/Black_F_2_Casual.vrm is missing.*stand-in/)
    .waitFor();
  const second = (await cue(page, "/timeline/1").boundingBox()).width / 3.04;
  await pull(page, cue(page, "/timeline/1"), second * 2.08);
  await inspect(page, "director-stand-ins");
  await save(page);
  const [before, after] = [scene, (await api.get("files/traffic_scene.json")).text].map((text) => text.split("\n"));
  expect(after.length).toBe(before.length);
  expect(after.filter((text, index) => text !== before[index])).toEqual([
    expect.stringMatching(/^ {6}"start": 7, {2}"duration": 3.04, {2}"actor": "jordan",/),
  ]);

  await page.goto(`${api.url}/#/${api.project}/files/chain.json?show=/sequence/1/from`);
  await expect.poll(() => field(page, "From frame").inputValue()).toBe("70");
  // A missing clip lasts a second.
  const { width } = await cue(page, "/sequence/1").boundingBox();
  await pull(page, cue(page, "/sequence/1").locator("[data-grip=end]"), -width / 2);
  await pull(page, cue(page, "/sequence/1"), -width);
  await inspect(page, "director-chain");
  await save(page);
  const [first, next] = JSON.parse(chain).sequence;
  expect((await api.get("files/chain.json")).json.sequence).toEqual([{ ...next, to: 100 }, first]);
});

test("of 2,000 cues only those near the view are in the page, and one with an error can be reached and mended", async () => {
  const timeline = Array.from({ length: 2000 }, (_, start) => ({
    start,
    duration: 1,
    actor: "a",
    text: `Line ${start}`,
  }));
  const api = await daemon.project({ "long.json": { actors: [{ id: "a" }], timeline } });
  const page = await visit(api, "files/long.json?show=/timeline/1900/start");
  await ready(page);
  await field(page, "Start").fill("-1");
  await page.locator(".captions").getByText("Mend the document's errors first").waitFor();
  await field(page, "Start").fill("1900");
  await page.locator(".captions p").waitFor({ state: "detached" });
  expect(await page.locator(".cue").count()).toBeLessThan(150);
  expect(await cue(page, "/timeline/1901").count()).toBe(1);
});
