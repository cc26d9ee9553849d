// The page's work for each thing that an animator does, on a graph of 300 states against one of 10.
// It starts a server and a Chromium of its own.
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";

const TOKEN = "the-benchmarks-own-admin-token";
const SIZES = [10, 300];

/** One flat machine, with two transitions from each state. It switches twice a second. */
const graphOf = (size) => ({
  inputs: [{ name: "speed" }],
  sets: [{ animations: { clip: { length: 0.5 } } }],
  root: {
    type: "stateMachine",
    children: Array.from({ length: size }, (_, index) => ({
      name: `state${index}`,
      type: "simple",
      animations: [{ slot: "clip" }],
      transitions: [
        { to: `state${(index + 1) % size}`, exitTime: 1 },
        { to: `state${(index + 7) % size}`, condition: "speed > 2" },
      ],
    })),
  },
});

async function measure(browser, url, size) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(120_000);
  const headers = { authorization: `Bearer ${TOKEN}` };
  await fetch(`${url}/api/v1/projects/demo/files/${size}.graph`, {
    method: "PUT",
    headers,
    body: JSON.stringify(graphOf(size)),
  });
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
  // Places are found beforehand, since the search would count as the page's work.
  async function centreOf(selector) {
    const { x, y, width, height } = await page.locator(selector).first().boundingBox();
    return [x + width / 2, y + height / 2];
  }
  const card = (index) => `.react-flow__node[data-id="/root/children/${index}"]`;

  await time("Open the graph", 1, () =>
    page.goto(`${url}/#/demo/files/${size}.graph`).then(() => page.locator(".node-card.active").first().waitFor()),
  );
  await time("A second of live frames", 4, () => page.waitForTimeout(1000));
  await page.locator('[aria-label="Pause the character"]').click();
  await page.locator(".ruler").press("Home");
  await time("Scrub ten steps", 15, () => page.keyboard.press("Shift+ArrowRight"));
  await page.keyboard.press("Escape");
  const cards = [await centreOf(card(4)), await centreOf(card(5))];
  await time("Select a state", 10, (round) => page.mouse.click(...cards[round % 2]));
  await page.mouse.down();
  await time("Drag a state, each move", 15, (round) => page.mouse.move(cards[1][0] + round * 3, cards[1][1]));
  await page.mouse.up();
  await page.locator('[aria-label="Condition"]').fill("speed < 1");
  await time("Type a key in a condition", 10, () => page.keyboard.press("1"));
  const layOut = await centreOf('[aria-label="Lay out"]');
  await time("Lay out", 1, () => page.mouse.click(...layOut));
  await page.close();
  return figures;
}

const data = mkdtempSync(join(tmpdir(), "backlot-bench-"));
const daemon = spawn("build/bin/backlot", ["serve", "--data", data, "--listen", "127.0.0.1:0", "--demo"], {
  env: { ...process.env, BACKLOT_ADMIN_TOKEN: TOKEN },
  stdio: ["ignore", "pipe", "ignore"],
});
let browser;
try {
  let said = "";
  while (!/serving on \S+\n/.test(said))
    said += await once(daemon.stdout, "data", { signal: AbortSignal.timeout(60_000) });
  const [, url] = /serving on (\S+)\n/.exec(said);
  browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? String(execSync("command -v chromium")).trim(),
  });
  const results = [];
  for (const size of SIZES) results.push(await measure(browser, url, size));
  console.log(
    `${"Processor ms of the page's thread".padEnd(34)}${SIZES.map((size) => `${size} states`.padStart(12)).join("")}   ratio`,
  );
  for (const name of Object.keys(results[0])) {
    const [few, many] = results.map((figures) => figures[name]);
    console.log(
      name.padEnd(34) +
        [few, many].map((each) => each.toFixed(0).padStart(12)).join("") +
        (many / few).toFixed(1).padStart(8),
    );
  }
} finally {
  await browser?.close();
  daemon.kill();
  if (daemon.exitCode === null) await once(daemon, "exit");
  rmSync(data, { recursive: true });
}
