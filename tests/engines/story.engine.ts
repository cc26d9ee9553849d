import { copyFileSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { ROOT, start, temporaryFolder } from "../api/support";
import { serve } from "../api/support/sync";
import { startNativeGame, tellStory } from "./story";

test("the story passes on the POSIX host", () => tellStory(startNativeGame));

test("the story passes on the npm package, in Node", async () => {
  const folder = temporaryFolder();
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(join(ROOT, "build/sdk/web"), join(folder, "node_modules/backlot"));
  copyFileSync(join(ROOT, "tests/engines/story-web.mjs"), join(folder, "story-web.mjs"));
  await tellStory((env) => start(process.execPath, [join(folder, "story-web.mjs")], { env }));
});

test("the story passes on the npm package, in Chromium", async () => {
  const imports = { backlot: "./index.js", "openapi-fetch": "./openapi-fetch.js" };
  const page = `<link rel="icon" href="data:,"><script type="importmap">${JSON.stringify({ imports })}</script>`;
  const files: Record<string, string | undefined> = {
    "/game.js": join(ROOT, "tests/engines/story-web.mjs"),
    "/openapi-fetch.js": join(ROOT, "node_modules/openapi-fetch/dist/index.mjs"),
  };
  const origin = await serve(({ url = "" }, response) => {
    const type = url === "/" ? "text/html" : url.endsWith(".wasm") ? "application/wasm" : "text/javascript";
    response.writeHead(200, { "content-type": type });
    response.end(url === "/" ? page : readFileSync(files[url] ?? join(ROOT, "build/sdk/web", url)));
  });
  await tellStory(
    (env) => {
      files["/bundle"] = env.STORY_BUNDLE;
      return start(process.execPath, [join(ROOT, "tests/engines/story-page.mjs"), origin], { env });
    },
    ["--allow-origin", origin],
  );
});
