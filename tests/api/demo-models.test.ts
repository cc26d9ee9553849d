// The demo's generated models and clips.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { validateBytes } from "gltf-validator";
import { expect, test } from "vitest";
import { ROOT, temporaryFolder } from "./support";

const PROJECT = join(ROOT, "examples/demo/project");
const modelsIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => /\.(glb|vrma?)$/.test(path))
    .sort();

test.each(modelsIn(PROJECT))("%s passes the Khronos validator", async (path) => {
  const { issues } = await validateBytes(new Uint8Array(readFileSync(join(PROJECT, path))));
  // Two notes come with VRM itself: the validator doesn't know it, and a VRMA's nodes hold nothing.
  const notes = path.endsWith(".glb") ? [] : ["UNSUPPORTED_EXTENSION", "NODE_EMPTY"];
  expect(issues.messages.filter((message) => !notes.includes(message.code))).toEqual([]);
});

test("they are what the generator makes", () => {
  const folder = temporaryFolder();
  execFileSync(process.execPath, ["--import", "tsx", "examples/demo/generator/main.ts", folder], { cwd: ROOT });
  expect(modelsIn(folder)).toEqual(modelsIn(PROJECT));
  const differs = (path: string) => !readFileSync(join(folder, path)).equals(readFileSync(join(PROJECT, path)));
  expect(modelsIn(folder).filter(differs)).toEqual([]);
});
