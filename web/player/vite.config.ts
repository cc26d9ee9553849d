// Builds web/src/player as the package `backlot-player`. Babylon stays outside, so that it uses the game's own.
import { readFileSync } from "node:fs";
import { defineConfig, type Plugin } from "vite";

const read = (path: string): string => readFileSync(new URL(path, import.meta.url), "utf8");
const { version, license, devDependencies } = JSON.parse(read("../../package.json"));
const babylon = `^${devDependencies["@babylonjs/core"]}`;

const manifest = {
  name: "backlot-player",
  description: "Performs Backlot's plays in any Babylon.js scene.",
  version,
  license,
  type: "module",
  // For the tools that don't read `exports`.
  main: "./index.js",
  types: "./types/web/src/player/index.d.ts",
  exports: { ".": { types: "./types/web/src/player/index.d.ts", default: "./index.js" } },
  peerDependencies: { "@babylonjs/core": babylon, "@babylonjs/loaders": babylon },
};

const extras: Plugin = {
  name: "extras",
  generateBundle() {
    const files = {
      "package.json": `${JSON.stringify(manifest, null, 2)}\n`,
      "PlayScript.ts": read("PlayScript.ts"),
      LICENSE: read("../../LICENSE"),
    };
    for (const [fileName, source] of Object.entries(files)) this.emitFile({ type: "asset", fileName, source });
  },
};

/**
 * The package carries the runtime inside it, and starts it as it is imported. So a game's bundler has no file to copy and
 * no top-level await to support, and `new TimelineEngine()` works at once.
 */
const inlineRuntime: Plugin = {
  name: "inline-runtime",
  enforce: "pre",
  load(id) {
    if (!id.endsWith("/web/src/runtime/runtime.ts")) return null;
    const wasm = readFileSync(new URL("../../build/wasm/editor.wasm", import.meta.url), "base64");
    return `import { Runtime } from "backlot/runtime";
      export const runtime = Runtime.createAtOnce(Uint8Array.from(atob("${wasm}"), (each) => each.charCodeAt(0)));`;
  },
  // Without this, Vite would inline the file a second time for the loader that the package never calls.
  transform: (code) => (code.includes("import.meta.url") ? code.replaceAll("import.meta.url", "undefined") : null),
};

export default defineConfig({
  plugins: [inlineRuntime, extras],
  build: {
    outDir: "../../build/player",
    emptyOutDir: true,
    minify: false,
    lib: { entry: "../src/player/index.ts", formats: ["es"], fileName: "index" },
    rolldownOptions: {
      external: /^@babylonjs\//,
      // Node and webpack want the extension.
      output: { paths: (id) => (id.startsWith("@babylonjs/") ? `${id}.js` : id) },
    },
  },
});
