// Makes a package of what tsc has written into build/sdk/web.
import { cpSync, readFileSync, writeFileSync } from "node:fs";

const out = "build/sdk/web";
const { version, license, engines, devDependencies: ours } = JSON.parse(readFileSync("package.json", "utf8"));
const peers = {
  three: ">=0.170.0",
  "@babylonjs/core": `^${ours["@babylonjs/core"]}`,
  "@babylonjs/loaders": `^${ours["@babylonjs/loaders"]}`,
};
/** @param {string} name */
const entry = (name) => ({ types: `./${name}.d.ts`, default: `./${name}.js` });

const manifest = {
  name: "backlot",
  description: "Live gameplay data and an animation debugger for web games.",
  version,
  license,
  engines,
  type: "module",
  // For the tools that don't read `exports`.
  main: "./index.js",
  types: "./index.d.ts",
  exports: {
    ".": entry("index"),
    "./three": entry("three"),
    "./babylon": entry("babylon"),
    "./backlot.wasm": "./backlot.wasm",
  },
  imports: { "#types/*": "./types/*.d.ts" },
  sideEffects: ["./babylon-model.js"],
  dependencies: { "openapi-fetch": ours["openapi-fetch"], ws: ours.ws },
  peerDependencies: peers,
  peerDependenciesMeta: Object.fromEntries(Object.keys(peers).map((name) => [name, { optional: true }])),
};

writeFileSync(`${out}/package.json`, `${JSON.stringify(manifest, null, 2)}\n`);
const loader = readFileSync(`${out}/runtime.js`, "utf8");
writeFileSync(`${out}/runtime.js`, loader.replace("../../../../build/wasm/backlot.wasm", "./backlot.wasm"));
cpSync("build/wasm/backlot.wasm", `${out}/backlot.wasm`);
for (const name of ["rest", "documents"]) cpSync(`build/types/${name}.d.ts`, `${out}/types/${name}.d.ts`);
cpSync("LICENSE", `${out}/LICENSE`);
cpSync("docs/web-games.md", `${out}/README.md`);
