// The Director with audio, with files that fail, and while it records.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { Daemon, ROOT, useDaemon } from "../api/support";
import { button, downloaded, inspect, save, visit } from "./support/browser";

const daemon = useDaemon();
const demoFile = (path: string) => readFileSync(join(ROOT, "examples/demo/project", path));
const field = (page: Page, name: string) =>
  page.getByRole("region", { name: "Inspector" }).getByLabel(name, { exact: true });
const ready = (page: Page) => button(page, "Play").and(page.locator(":enabled")).waitFor();
const inScene = (page: Page, expression: string) =>
  page.evaluate(`(({ scene }) => ${expression})(document.querySelector(".viewport canvas").stage)`);

/** Five seconds of stereo, with a tone on the right channel alone in the third second. */
function voice() {
  const samples = Int16Array.from({ length: 5 * 16_000 }, (_, at) =>
    at % 2 && Math.floor(at / 16_000) === 2 ? 20_000 * Math.sin(at / 8) : 0,
  );
  const size = samples.byteLength;
  const words = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
  const format = words(16, 0x20001, 8000, 32_000, 0x100004);
  const parts = ["RIFF", words(size + 36), "WAVEfmt ", format, "data", words(size), samples.buffer];
  return Buffer.concat(parts.map((part) => Buffer.from(part)));
}

test("a new line lasts as long as its audio, and a trim of its left end skips its beginning", async () => {
  const project = await daemon.project({ "voice.wav": voice(), "play.json": { actors: [{ id: "a" }], timeline: [] } });
  const page = await visit(project, "files/play.json");
  await button(page, "Add a cue for a").click();
  await page.getByRole("menuitem", { name: "Speech" }).click();
  await field(page, "Audio").fill("voice.wav");
  await page.getByRole("timer").getByText("/ 0:05.00").waitFor();
  await ready(page);
  // The waveform is the browser's own measure, which also moves the mouth for audio that is not WAV.
  await expect.poll(() => page.locator(".waveform polygon").getAttribute("points")).toMatch(/ 2\.5,0(\.0\d*)? /);

  const cue = page.locator('[data-cue="/timeline/0"]');
  await cue.locator("[data-grip=start]").hover();
  const [box, grip] = [await cue.boundingBox(), await cue.locator("[data-grip=start]").boundingBox()];
  await page.mouse.down();
  await page.mouse.move(grip.x + grip.width / 2 + (box.width * 2) / 5, grip.y + grip.height / 2, { steps: 2 });
  await page.mouse.up();
  await expect.poll(() => field(page, "Skip the first").inputValue()).toBe("2");
  await inspect(page, "director-trimmed");
  await save(page);
  const { speech, face } = (await project.get("plays/play/state?t=2.5")).json.actors.a;
  expect(speech.time).toBe(2.5);
  expect(face.vrm.aa).toBeGreaterThan(0.9);

  await field(page, "Duration").fill("1");
  await button(page, "Lengthen to the audio's 3 s").click();
  await page.getByRole("timer").getByText("/ 0:05.00").waitFor();
});

test("a long play fits, and its recording follows the shots and waits while it is out of view", async () => {
  const timeline = [
    { action: "camera", position: { y: 2, z: -3 } },
    { action: "stop", actor: "a", start: 7200 },
  ];
  const project = await daemon.project({ "play.json": { actors: [{ id: "a" }], timeline } });
  const page = await visit(project, "files/play.json");
  await ready(page);
  await button(page, "Fit the play").click();
  const scroller = page.locator(".timeline");
  const end = await page.locator('[data-cue="/timeline/1"]').boundingBox();
  expect(end.x).toBeLessThan(await scroller.evaluate((box) => box.getBoundingClientRect().right));

  await page.evaluate(`{
    const { start } = MediaRecorder.prototype;
    MediaRecorder.prototype.start = function () { window.recorder = this; this.onstart = () => (window.began = true); start.call(this); };
  }`);
  await button(page, "Free").click();
  await expect.poll(() => inScene(page, "scene.activeCamera.name")).toBe("camera");
  await button(page, "Record").click();
  await expect.poll(() => page.evaluate("window.began")).toBe(true);
  expect(await inScene(page, "scene.activeCamera.name")).toBe("play camera");
  await page.getByRole("link", { name: "Games", exact: true }).click();
  await expect.poll(() => page.evaluate("recorder.state")).toBe("paused");
  await page.getByRole("tab", { name: /play\.json/ }).click();
  await expect.poll(() => page.evaluate("recorder.state")).toBe("recording");
  const video = await downloaded(page, () => button(page, "Stop and save").click());
  expect(video.length).toBeGreaterThan(1000);
  await expect.poll(() => inScene(page, "scene.activeCamera.name")).toBe("camera");
});

test("the stage catches up when the server returns, and tries a file again", async () => {
  const server = await Daemon.start();
  const project = await server.project({
    "mannequin.vrm": demoFile("models/mannequin.vrm"),
    "voice.wav": voice(),
    "play.json": { actors: [{ id: "a" }], timeline: [{ actor: "a", action: "speak", text: "Hello." }] },
  });
  const page = await visit(project, "files/play.json?show=/timeline/0", {
    expected: /net::ERR_|WebSocket connection|status of 503/,
  });
  await ready(page);
  await server.stop();
  await field(page, "Audio").fill("voice.wav");
  await page.locator(".captions").getByText("The server can't be reached.").waitFor();
  await server.start();
  await page.getByRole("timer").getByText("/ 0:05.00").waitFor();

  await page.route("**/rigs/**", (route) => route.fulfill({ status: 503, json: { detail: "It is busy." } }));
  await page.locator(".track-head").getByRole("button", { name: "a", exact: true }).click();
  await field(page, "Avatar").fill("mannequin.vrm");
  await page
    .locator(".captions")
    .getByText(/It is busy/)
    .waitFor();
  await page.unrouteAll();
  await page.locator(".stage-tools").getByRole("button", { name: "Try again" }).click();
  await expect.poll(() => inScene(page, "scene.skeletons.length")).toBeGreaterThan(0);
});
