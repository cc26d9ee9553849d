// Runs the game of the page at this address in Chromium, and prints what it logs.
import { execSync } from "node:child_process";
import { chromium } from "playwright-core";

const settings = Object.fromEntries(Object.entries(process.env).filter(([name]) => /^(BACKLOT|STORY)_/.test(name)));
const executablePath = process.env.CHROMIUM ?? String(execSync("command -v chromium")).trim();
const browser = await chromium.launch({ executablePath });
try {
  const page = await browser.newPage();
  page.on("console", (message) => console.log(message.text()));
  await page.goto(process.argv[2]);
  await page.evaluate(async (given) => {
    globalThis.settings = given;
    await import("./game.js");
  }, settings);
} finally {
  await browser.close();
}
