// The page's work for each thing that is done in the table of model settings, with 10,000 models against 100.
import { compareSizes, prepare } from "./support/editor.mjs";

const model = (id) => ({
  name: `prop${id}`,
  shape: "box",
  size: [1, 2, 3],
  offset: [0, 0, 1],
  mass: 1 + ((id * 7919) % 1000),
});

await compareSizes("models", [100, 10_000], async (browser, url, size) => {
  const models = Object.fromEntries(Array.from({ length: size }, (_, id) => [id, model(id)]));
  const { page, time, figures } = await prepare(browser, url, `${size}.json`, models);
  const cell = (text) =>
    page.locator(`[role=gridcell]:text-is("${text}"), [role=gridcell] > :text-is("${text}")`).first();
  await time("Open the table", 1, () =>
    page.goto(`${url}/#/demo/files/${size}.json`).then(() => cell("0.5").waitFor()),
  );
  await page.locator("canvas").waitFor();
  await cell("prop0").click();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  await page.waitForTimeout(2000);
  await time("Scroll four rows", 16, (round) => page.mouse.wheel(0, round < 8 ? 108 : -108));
  await time("Go to the next row", 15, () => page.keyboard.press("ArrowDown"));
  await time("Type a digit and Enter", 10, () => page.keyboard.type("7\n"));
  await time("Take in the server's new estimates", 1, () => page.waitForTimeout(3000));
  const { x, y } = await page.locator('[role=columnheader]:has-text("Mass")').boundingBox();
  await time("Sort", 2, () => page.mouse.click(x + 10, y + 10));
  await page.close();
  return figures;
});
