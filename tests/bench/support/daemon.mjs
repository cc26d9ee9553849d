import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const TOKEN = "the-benchmarks-own-admin-token";

export async function stop(program) {
  program.kill();
  if (program.exitCode === null) await once(program, "exit");
}

/** Calls `use` with the address of a server of its own that has the demo. */
export async function withDaemon(use) {
  const data = mkdtempSync(join(tmpdir(), "backlot-bench-"));
  const daemon = spawn("build/bin/backlot", ["serve", "--data", data, "--listen", "127.0.0.1:0", "--demo"], {
    env: { BACKLOT_ADMIN_TOKEN: TOKEN },
    stdio: ["ignore", "pipe", "ignore"],
  });
  try {
    let said = "";
    while (!/serving on \S+\n/.test(said))
      said += await once(daemon.stdout, "data", { signal: AbortSignal.timeout(60_000) });
    await use(/serving on (\S+)\n/.exec(said)[1]);
  } finally {
    await stop(daemon);
    rmSync(data, { recursive: true });
  }
}
