// The page's work for each thing that is done in the table of model settings, with 10,000 models against 100.
import { compareSizes, prepare, timeTable } from "./support/editor.mjs";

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
  await timeTable({ page, time }, cell("prop0"), { pause: "Take in the server's new estimates", sortBy: "Mass" });
  await page.close();
  return figures;
});
