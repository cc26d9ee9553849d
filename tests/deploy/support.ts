import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { ROOT } from "../api/support";

/** Where `make test-deploy` unpacks nginx, Caddy and Prometheus. */
export const SERVERS = join(ROOT, "build/servers");

/** Runs a command as a user would, with nothing of the tests' or of make's in its environment. Gives its output. */
export async function shell(command: string, cwd = ROOT, more: Record<string, string> = {}) {
  const kept = Object.entries(process.env).filter(([key]) => !/^(BACKLOT_|MAKE|MFLAGS|ONLY$|NODE_ENV$)/.test(key));
  const options = { cwd, env: { ...Object.fromEntries(kept), ...more }, maxBuffer: 1 << 28 };
  return (await promisify(execFile)("sh", ["-ec", command], options)).stdout;
}

/** Replaces each text everywhere, and fails if one is not there. */
export function adapt(text: string, changes: Record<string, string>) {
  return Object.entries(changes).reduce((result, [from, to]) => {
    if (!result.includes(from)) throw new Error(`"${from}" is not in:\n${result}`);
    return result.replaceAll(from, to);
  }, text);
}
