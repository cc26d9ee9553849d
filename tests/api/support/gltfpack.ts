// Packs a model with gltfpack, which is meshoptimizer's own tool.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { ROOT, temporaryFolder } from "./folders";

/** Gives the path of the packed copy. */
export function packed(path: string, flags: string[], name = "packed.glb") {
  const out = join(temporaryFolder(), name);
  execFileSync(join(ROOT, "node_modules/.bin/gltfpack"), ["-i", path, "-o", out, ...flags], { stdio: "pipe" });
  return out;
}
