import type { Page } from "playwright-core";
import type { Client } from "../../api/support";
import { button, visit } from "./browser";

export const field = (page: Page, name: string) => page.getByLabel(name, { exact: true });
export const card = (page: Page, name: string) => page.getByRole("group", { name: new RegExp(`^${name}, `) });
export const row = (page: Page, name: string) =>
  page.getByRole("tree", { name: "Hierarchy" }).getByText(name, { exact: true });

/** The 3D view is off until a test turns it on. */
export async function open(project: Client, tab: string) {
  const page = await visit(project);
  await page.evaluate(() => localStorage.setItem("backlot.animator.3d", "off"));
  await page.goto(`${project.url}/#/${project.project}/${tab}`);
  return page;
}

export async function type(page: Page, name: string, text: string) {
  await field(page, name).fill(text);
  await field(page, name).press("Enter");
}

export async function choose(page: Page, menu: string, item: string) {
  await button(page, menu).click();
  await page.getByRole("menuitem", { name: item, exact: true }).click();
}
