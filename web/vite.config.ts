import { defineConfig } from "vite";

export default defineConfig({
  // The content security policy allows no data: URLs, so nothing is inlined.
  build: { outDir: "../build/web", emptyOutDir: true, assetsInlineLimit: 0 },
});
