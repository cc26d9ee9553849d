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
  types: "./types/player/index.d.ts",
  exports: { ".": { types: "./types/player/index.d.ts", default: "./index.js" } },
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

export default defineConfig({
  plugins: [extras],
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
