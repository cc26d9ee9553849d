// The server beside nginx and Bun, on loopback. docs/performance.md has the method and the settings.
import { loadavg } from "node:os";
import { frames, idle, steady } from "./server/live.mjs";
import { cleanUp } from "./server/programs.mjs";
import { printMemory, ROUNDS, SECONDS } from "./server/report.mjs";
import { branches, reads, scale, writes } from "./server/requests.mjs";

const parts = { reads, writes, frames, steady, idle, scale, branches };
const chosen = process.env.BENCH_PARTS?.split(",") ?? Object.keys(parts);
const unknown = chosen.find((name) => !Object.hasOwn(parts, name));
if (unknown !== undefined) throw new Error(`BENCH_PARTS takes ${Object.keys(parts)}, not "${unknown}".`);

for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => cleanUp().then(() => process.exit(1)));
console.log(`Medians of ${ROUNDS} rounds of ${SECONDS} s. The load average is ${loadavg()[0].toFixed(1)}.`);
for (const name of chosen) await parts[name]().finally(cleanUp);
printMemory();
