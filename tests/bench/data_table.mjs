// The page's work for each thing that is done in the table of a game's own data, with 50,000 rows against 100.
import { TOKEN } from "./support/daemon.mjs";
import { compareSizes, prepare, timeTable } from "./support/editor.mjs";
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
    await timeTable({ page, time }, first, { pause: "Have the server check it", sortBy: "hp" });
    await page.close();
    return figures;
  });
