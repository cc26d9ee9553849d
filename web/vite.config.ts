import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { defineConfig, type Plugin } from "vite";

/** Adds NAME.gz beside each asset, for the daemon to send to browsers that take it. */
const compress: Plugin = {
  name: "compress",
  writeBundle({ dir = "" }, bundle) {
    for (const name of Object.keys(bundle).filter((each) => /\.(js|css|wasm)$/.test(each)))
      writeFileSync(join(dir, `${name}.gz`), gzipSync(readFileSync(join(dir, name))));
  },
};

export default defineConfig({
  plugins: [compress],
  build: {
    outDir: "../build/web",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 4000,
    rolldownOptions: {
      // Jolt imports this only under Node.
      external: ["node:module"],
      // Radix marks its files "use client", which means nothing outside server rendering.
      checks: { moduleLevelDirective: false, bundlerTimings: false },
    },
  },
  // `npx vite web` serves the editor from source, against the daemon of `make run`.
  server: { proxy: { "/api": { target: process.env.BACKLOT_URL ?? "http://127.0.0.1:7480", ws: true } } },
});
