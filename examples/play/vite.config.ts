import { defineConfig, mergeConfig } from "vite";
import editor from "../../web/vite.config.js";

// Built as the editor is. `npx vite examples/play` serves the game from source, against the daemon of `make run`.
export default mergeConfig(editor, defineConfig({ base: "/play/", build: { outDir: "../../build/web/play" } }));
