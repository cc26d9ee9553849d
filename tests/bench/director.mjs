// What the Director's gestures cost the page's main thread, in a play of 2,000 cues and in one of 20.
import { compareSizes, prepare } from "./support/editor.mjs";

const ROUNDS = 11;

function playOf(count) {
  const actors = [0, 1].map((x) => ({ id: `actor${x}`, vrm: "models/mannequin.vrm", startPosition: { x } }));
  const sorts = [
    () => ({ action: "animate", clip: "clips/walk.vrma" }),
    (index) => ({ action: "move", duration: 2, to: { x: index % 3, z: index % 7 } }),
    () => ({ action: "speak", text: "Then hurry.", audio: "audio/pass.wav" }),
    () => ({ action: "expression", duration: 2, expression: "happy" }),
    () => ({ action: "turn", duration: 1, heading: 90 }),
  ];
  const timeline = Array.from({ length: count }, (_, index) => ({
    start: index * 0.4,
    actor: actors[index % 2].id,
    ...sorts[index % 5](index),
  }));
  return { actors, timeline };
}

async function measure(browser, url, count) {
  const { page, time, figures } = await prepare(browser, url, `${count}.json`, playOf(count));
  await page.goto(`${url}/#/demo/files/${count}.json`);
  await page.locator("button[title=Space]:enabled").waitFor();

  await page.locator(".playhead").focus();
  await time("Seeking, with its frame", ROUNDS, () => page.keyboard.press("ArrowRight"));
  await page.locator(".timeline").focus();
  await time("Selecting a cue", ROUNDS, () => page.keyboard.press("ArrowDown"));
  // The page compiles the play, and has it checked, after a pause.
  await time("An edit, with the work that follows it", ROUNDS, async () => {
    await page.keyboard.press("ArrowRight");
    await page.waitForTimeout(1000);
  });
  const { x, y, width } = await page.locator('[data-cue="/timeline/2"]').boundingBox();
  await page.mouse.move(x + width / 2, y + 10);
  await page.mouse.down();
  await time("A step of a drag", ROUNDS, (round) => page.mouse.move(x + width / 2 + 10 * (round + 1), y + 10));
  await page.close();
  return figures;
}

await compareSizes("cues", [20, 2000], measure);
