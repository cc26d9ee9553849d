// The page's work for each thing that is done in the table of a game's own data, with 50,000 rows against 100.
import { TOKEN } from "./support/daemon.mjs";
import { compareSizes, prepare } from "./support/editor.mjs";
import { enemies } from "./support/enemies.mjs";

for (const isList of [true, false])
  await compareSizes(isList ? "items" : "keys", [100, 50_000], async (browser, url, size) => {
    const { schema, data } = enemies(size, isList);
    await fetch(`${url}/api/v1/projects/demo/files/${size}/enemies.schema.json`, {
      method: "PUT",
      headers: { authorization: `Bearer ${TOKEN}` },
      body: JSON.stringify(schema),
    });
    const { page, time, figures } = await prepare(browser, url, `${size}/enemies.json`, data);
    const first = page.locator('[role=gridcell] > :text-is("enemy0")');
    await time("Open the table", 1, () =>
      page.goto(`${url}/#/demo/files/${size}/enemies.json`).then(() => first.waitFor()),
    );
    await first.click();
    await page.keyboard.press("ArrowRight");
    await page.keyboard.press("ArrowRight");
    await page.waitForTimeout(2000);
    await time("Scroll four rows", 16, (round) => page.mouse.wheel(0, round < 8 ? 108 : -108));
    await time("Go to the next row", 15, () => page.keyboard.press("ArrowDown"));
    await time("Type a digit and Enter", 10, () => page.keyboard.type("7\n"));
    await time("Have the server check it", 1, () => page.waitForTimeout(3000));
    const { x, y } = await page.locator('[role=columnheader]:has-text("hp")').boundingBox();
    await time("Sort", 2, () => page.mouse.click(x + 10, y + 10));
    await page.close();
    return figures;
  });
