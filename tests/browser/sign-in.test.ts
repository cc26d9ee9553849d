import { expect, test } from "vitest";
import { ADMIN_TOKEN, useDaemon } from "../api/support";
import { openBrowser } from "./support/browser";

const daemon = useDaemon({ flags: ["--demo"] });

test("the link signs in and leaves no token behind, and a name with markup shows as text", async () => {
  await daemon.api.in("demo").store({ "<img src=x>.txt": "" });
  const page = await (await openBrowser()).newPage();
  await page.goto(`${daemon.url}/#token=${ADMIN_TOKEN}`);
  await page.getByRole("link", { name: "graphs/fighter.graph" }).waitFor();
  expect(page.url()).toBe(`${daemon.url}/`);
  await page.reload();
  await page.getByRole("link", { name: "<img src=x>.txt" }).waitFor();
  expect(await page.locator("img").count()).toBe(0);
});

test("a wrong token is told so, and the right one then works", async () => {
  const page = await (await openBrowser()).newPage();
  await page.goto(daemon.url);
  await page.getByLabel("Token").fill("wrong");
  await page.keyboard.press("Enter");
  await expect.poll(() => page.getByRole("alert").textContent()).toContain("not known");
  await page.getByLabel("Token").fill(ADMIN_TOKEN);
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "demo" }).waitFor();
});
