// What the Director's gestures cost the page's main thread, in a play of 2,000 cues and in one of 20.
import { TOKEN } from "./support/daemon.mjs";
import { compareSizes } from "./support/editor.mjs";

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
  return JSON.stringify({ actors, timeline }, null, 1);
}

async function measure(browser, url, count) {
  const page = await (await browser.newContext({ viewport: { width: 1280, height: 720 } })).newPage();
  page.setDefaultTimeout(120_000);
  await page.request.post(`${url}/api/v1/session`, { data: { token: TOKEN }, headers: { origin: url } });
  await page.request.put(`${url}/api/v1/projects/demo/files/${count}.json`, {
    data: playOf(count),
    headers: { origin: url, "if-none-match": "*" },
    failOnStatusCode: true,
  });
  await page.goto(`${url}/#/demo/files/${count}.json`);
  await page.locator("button[title=Space]:enabled").waitFor();
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const spent = async () => {
    await page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
    return (
      (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value * 1000
    );
  };
  const medians = {};
  async function time(name, gesture) {
    const costs = [];
    for (let round = 0, before = await spent(); round < ROUNDS; round++) {
      await gesture(round);
      const after = await spent();
      costs.push(after - before);
      before = after;
    }
    medians[name] = costs.sort((a, b) => a - b)[ROUNDS >> 1];
  }

  await page.locator(".playhead").focus();
  await time("Seeking, with its frame", () => page.keyboard.press("ArrowRight"));
  await page.locator(".timeline").focus();
  await time("Selecting a cue", () => page.keyboard.press("ArrowDown"));
  await time("An edit, until the stage has it", async () => {
    const compiled = page.waitForResponse((reply) => reply.request().postData()?.includes('"route":"cues"'));
    await page.keyboard.press("ArrowRight");
    await (await compiled).finished();
  });
  const { x, y, width } = await page.locator('[data-cue="/timeline/2"]').boundingBox();
  await page.mouse.move(x + width / 2, y + 10);
  await page.mouse.down();
  await time("A step of a drag", (round) => page.mouse.move(x + width / 2 + 10 * (round + 1), y + 10));
  await page.close();
  return medians;
}

await compareSizes("cues", [20, 2000], measure);
