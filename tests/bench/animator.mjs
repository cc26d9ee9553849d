// The page's work for each thing that an animator does, on a graph of 300 states against one of 10.
import { compareSizes, prepare } from "./support/editor.mjs";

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
  const { page, time, figures } = await prepare(browser, url, `${size}.graph`, graphOf(size));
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
  await page.locator(".steps").press("Home");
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

await compareSizes("states", [10, 300], measure);
