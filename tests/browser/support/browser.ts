import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { atEnd } from "../../api/support/cleanup";

function findChromium() {
  const candidates = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const found = process.env.CHROMIUM ?? candidates.find((path) => existsSync(path));
  if (!found) throw new Error("There is no chromium on PATH. Install it, or set CHROMIUM to its path.");
  return found;
}

export async function openBrowser() {
  const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-quic"] });
  atEnd(() => browser.close());
  return browser;
}
