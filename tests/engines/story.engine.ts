import { copyFileSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { ROOT, start, temporaryFolder } from "../api/support";
import { startNativeGame, tellStory } from "./story";

test("the story passes on the POSIX host", () => tellStory(startNativeGame));

test("the story passes on the npm package, in Node", async () => {
  const folder = temporaryFolder();
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(join(ROOT, "build/sdk/web"), join(folder, "node_modules/backlot"));
  copyFileSync(join(ROOT, "tests/engines/story-web.mjs"), join(folder, "story-web.mjs"));
  await tellStory((env) => start(process.execPath, [join(folder, "story-web.mjs")], { env }));
});
