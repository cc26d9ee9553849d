import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, useDaemon } from "../api/support";
import { visit } from "./support/browser";

const daemon = useDaemon();

test("a 3D view that is closed while its materials load is freed once they have, with no error", async () => {
  const model = readFileSync(join(ROOT, "examples/demo/project/models/sword.glb"));
  const page = await visit(await daemon.project({ "sword.glb": model }));
  const held = new Promise<() => unknown>((resolve) =>
    page.route(/rgbdDecode/, (route) => resolve(() => route.continue()), { times: 1 }),
  );
  await page.getByRole("treeitem", { name: "sword.glb" }).click();
  const release = await held;
  const stage = await page.locator(".viewport canvas").evaluateHandle((canvas) => canvas.stage);
  await page.keyboard.press("Alt+w");
  await page.locator(".viewport").waitFor({ state: "detached" });
  expect(await stage.evaluate(({ engine }) => engine.isDisposed)).toBe(false);
  await release();
  await page.waitForFunction(({ engine }) => engine.isDisposed, stage);
});
