import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { connect, type LinkOptions } from "backlot";
import { onTestFinished } from "vitest";
import { ROOT } from "../../api/support";

export const DEMO = join(ROOT, "examples/demo/project");
export const GRAPH = "graphs/fighter.graph";

export const demo = Object.fromEntries(
  readdirSync(DEMO, { recursive: true, encoding: "utf8" })
    .filter((path) => statSync(join(DEMO, path)).isFile())
    .sort()
    .map((path) => [path, readFileSync(join(DEMO, path))]),
);

/** A link that ends with the test. What it logs is in `said`. */
export async function open(options: LinkOptions) {
  const said: string[] = [];
  const link = await connect({ onLog: (message) => said.push(message), ...options });
  onTestFinished(() => link.dispose());
  return Object.assign(link, { said });
}
