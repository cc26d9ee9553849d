import { existsSync, mkdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { type Browser, chromium, type Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { type Client, PATIENCE } from "../../api/support";
import { atEnd } from "../../api/support/cleanup";

function findChromium() {
  const candidates = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const found = process.env.CHROMIUM ?? candidates.find((path) => existsSync(path));
  if (!found) throw new Error("There is no chromium on PATH. Install it, or set CHROMIUM to its path.");
  return found;
}

let launched: Promise<Browser> | undefined;

function browser() {
  launched ??= chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-quic", "--enable-unsafe-swiftshader", "--autoplay-policy=no-user-gesture-required"],
  });
  return launched.then((running) => {
    atEnd(() => running.close());
    return running;
  });
}

export interface VisitOptions {
  /** Console errors that the test provokes, such as /status of 422/. */
  expected?: RegExp;
  theme?: "dark" | "light";
}

/** A page in a browser profile of its own. The test fails on a console error, and on a request to anywhere else. */
export async function openPage(url: string, { expected, theme = "dark" }: VisitOptions = {}) {
  const context = await (await browser()).newContext({
    viewport: { width: 1280, height: 720 },
    colorScheme: theme,
    permissions: ["clipboard-read", "clipboard-write"],
  });
  context.setDefaultTimeout(PATIENCE);
  const page = await context.newPage();
  const faults: string[] = [];
  page.on(
    "console",
    (message) => message.type() === "error" && faults.push(`${message.text()} ${message.location().url}`),
  );
  page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
  page.on("request", (request) => {
    if (
      !request
        .url()
        .replace(/^blob:/, "")
        .startsWith(`${url}/`) &&
      !request.url().startsWith("data:")
    )
      faults.push(`It asked for ${request.url()}`);
  });
  onTestFinished(async ({ task }) => {
    if (task.result?.state === "fail") await screenshot(page, "failure").catch(() => undefined);
    const unexpected = faults.filter((fault) => !expected?.test(fault));
    await context.close();
    expect(unexpected).toEqual([]);
  });
  return page;
}

/** Signs in with a client's token, and opens a tab of its project, such as "files/a.graph" or "history". */
export async function visit(project: Client, tab = "", options?: VisitOptions) {
  const page = await openPage(project.url, options);
  await page.request.post(`${project.url}/api/v1/session`, {
    data: { token: project.token },
    headers: { origin: project.url },
  });
  await page.goto(
    `${project.url}/#/${project.project}${project.branch ? `@${encodeURIComponent(project.branch)}` : ""}/${tab}`,
  );
  await page.getByText("Connected", { exact: true }).waitFor();
  return page;
}

/** Waits until the page is laid out, and each 3D view has drawn with its shaders ready. Gizmos are placed by a draw. */
export async function rendered(page: Page) {
  await page.evaluate(async () => {
    const nextFrame = () => new Promise(requestAnimationFrame);
    // Sizes are observed after a frame's callbacks, and the dock lays its panels out in the frame after that.
    for (let frame = 0; frame < 3; frame++) await nextFrame();
    for (const canvas of document.querySelectorAll("canvas")) {
      const isLoading = ({ scene, engine }) =>
        !scene.isDisposed && !(scene.isReady(false) && engine.areAllEffectsReady());
      if (!canvas.stage || !canvas.checkVisibility({ visibilityProperty: true })) continue;
      while (isLoading(canvas.stage)) await nextFrame();
      canvas.stage.redraw();
      await nextFrame();
    }
  });
}

async function screenshot(page: Page, name: string) {
  const folder = process.env.SCREENSHOTS;
  if (!folder) return;
  mkdirSync(folder, { recursive: true });
  for (const [width, height] of [
    [1440, 900],
    [1280, 720],
  ]) {
    await page.setViewportSize({ width, height });
    await rendered(page);
    await page.screenshot({ path: join(folder, `${name}-${width}.png`), animations: "disabled" });
  }
}

/** Fails on a serious finding of axe-core. With SCREENSHOTS set to a folder, it also saves the screen at two sizes. */
export async function inspect(page: Page, name: string, { exclude = [] as string[] } = {}) {
  await screenshot(page, name);
  if (await page.evaluate("!window.axe")) await page.evaluate(axe.source);
  const { violations }: axe.AxeResults = await page.evaluate(
    `axe.run({ exclude: ${JSON.stringify(exclude)} }, { resultTypes: ["violations"], preload: false })`,
  );
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(
    serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 200)} ${node.failureSummary}`)),
  ).toEqual([]);
}

export const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });
export const field = (page: Page, name: string) => page.getByLabel(name, { exact: true });

/** A cell of a table editor, by its row's key and its column's index. */
export const cell = (page: Page, key: string, column: number) =>
  page
    .getByRole("row", { name: new RegExp(`^${key}\\b`) })
    .getByRole("gridcell")
    .nth(column);

/** Presses a button of the topmost dialog. */
export const inDialog = (page: Page, name: string) =>
  page.getByRole("dialog").last().getByRole("button", { name, exact: true }).click();

/** A joint's rotation in the 3D view. */
export const rotationOf = (page: Page, joint: string) =>
  page.evaluate(
    (name) =>
      document
        .querySelector(".viewport canvas")
        ?.stage?.scene.getTransformNodeByName(name)
        ?.rotationQuaternion?.asArray(),
    joint,
  );

/** Saves with the keyboard, and waits until that is done. */
export async function save(page: Page) {
  await button(page, "Save").waitFor();
  await page.keyboard.press("Control+s");
  await button(page, "Saved").waitFor();
}

/** Imports files of this computer, or texts by their names, through the file dialog. */
export async function importFiles(page: Page, files: string[] | Record<string, string>) {
  await page.getByRole("complementary", { name: "Files" }).getByRole("button", { name: "Add" }).click();
  const choosing = page.waitForEvent("filechooser");
  await page.getByRole("menuitem", { name: "Import files…" }).click();
  await (await choosing).setFiles(
    Array.isArray(files)
      ? files
      : Object.entries(files).map(([name, text]) => ({ name, mimeType: "", buffer: Buffer.from(text) })),
  );
}

/** The bytes that the browser downloads after `act`. */
export async function downloaded(page: Page, act: () => Promise<unknown>) {
  const [download] = await Promise.all([page.waitForEvent("download"), act()]);
  return Buffer.concat(await (await download.createReadStream()).toArray());
}

/** Downloads the file that is open. */
export async function exportFile(page: Page) {
  await button(page, "More").click();
  return downloaded(page, () => page.getByRole("menuitem", { name: "Download" }).click());
}
