// Times gestures in the web editor, by the processor time of the page's own thread.
import { execSync } from "node:child_process";
import { chromium } from "playwright-core";
import { TOKEN, withDaemon } from "./daemon.mjs";

/** Stores a document in the demo, and gives a page that is signed in and the means to time it. */
export async function prepare(browser, url, path, document) {
  const headers = { authorization: `Bearer ${TOKEN}` };
  const body = JSON.stringify(document);
  const reply = await fetch(`${url}/api/v1/projects/demo/files/${path}`, { method: "PUT", headers, body });
  if (!reply.ok) throw new Error(`${path} was refused: ${await reply.text()}`);
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(120_000);
  await page.goto(`${url}/#token=${TOKEN}`);
  await page.getByRole("heading", { name: "Projects" }).waitFor();
  const tools = await page.context().newCDPSession(page);
  await tools.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async () =>
    (await tools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value * 1000;
  const drawn = () => page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
  const figures = {};
  async function time(name, rounds, act) {
    const start = await busy();
    for (let round = 0; round < rounds; round++) await act(round).then(drawn);
    figures[name] = ((await busy()) - start) / rounds;
  }
  return { page, time, figures };
}

/** Times the gestures that every table has, from `cell` in its first column. `pause` names the work that follows an edit. */
export async function timeTable({ page, time }, cell, { pause, sortBy }) {
  await cell.click();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  await page.waitForTimeout(2000);
  await time("Scroll four rows", 16, (round) => page.mouse.wheel(0, round < 8 ? 108 : -108));
  await time("Go to the next row", 15, () => page.keyboard.press("ArrowDown"));
  await time("Type a digit and Enter", 10, () => page.keyboard.type("7\n"));
  await time(pause, 1, () => page.waitForTimeout(3000));
  const { x, y } = await page.locator(`[role=columnheader]:has-text("${sortBy}")`).boundingBox();
  await time("Sort", 2, () => page.mouse.click(x + 10, y + 10));
}

/** Prints the milliseconds that `measure(browser, url, size)` gives, by name, for a small size and a large one. */
export function compareSizes(noun, sizes, measure) {
  return withDaemon(async (url) => {
    const browser = await chromium.launch({
      executablePath: process.env.CHROMIUM ?? String(execSync("command -v chromium")).trim(),
      args: ["--disable-quic", "--enable-unsafe-swiftshader"],
    });
    try {
      const [few, many] = [await measure(browser, url, sizes[0]), await measure(browser, url, sizes[1])];
      const print = (name, ...cells) => console.log(name.padEnd(40) + cells.map((cell) => cell.padStart(14)).join(""));
      print("Processor ms of the page's thread", ...sizes.map((size) => `${size} ${noun}`), "ratio");
      for (const name of Object.keys(few))
        print(name, few[name].toFixed(0), many[name].toFixed(0), (many[name] / few[name]).toFixed(1));
    } finally {
      await browser.close();
    }
  });
}
