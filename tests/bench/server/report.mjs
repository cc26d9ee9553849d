// Rounds, medians and the printed rows.
export function setting(name, fallback, most) {
  const value = Number(process.env[name] ?? fallback);
  if (Number.isInteger(value) && value >= 1 && value <= most) return value;
  throw new Error(`${name} takes a whole number from 1 to ${most}.`);
}

export const SECONDS = setting("BENCH_SECONDS", 3, 600);
export const ROUNDS = setting("BENCH_ROUNDS", 3, 99);

function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

const spell = (value) => value.toLocaleString("en", { maximumSignificantDigits: 3 });

/**
 * Runs the contenders in turn, so that a change in the machine's speed meets them all alike. Each is a name, a server
 * and a load, which gives its `count` of operations and its `seconds`. Gives each one's medians; for a server that is
 * missing, undefined.
 */
export async function compete(title, contenders) {
  console.log(`\n${title}`);
  const runs = contenders.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [i, [, server, load]] of contenders.entries()) {
      if (!server) continue;
      const before = server.processorSeconds();
      const run = await load(server);
      const cost = ((server.processorSeconds() - before) / run.count) * 1e6;
      runs[i].push({ ...run, rate: run.count / run.seconds, cost });
    }
  }
  return contenders.map(([name, server], i) => {
    const keys = Object.keys(runs[i][0] ?? {});
    const result = Object.fromEntries(keys.map((key) => [key, median(runs[i].map((run) => run[key]))]));
    const figures = !server
      ? "skipped: not installed"
      : "high" in result
        ? `median ${spell(result.middle)} ms, 99th percentile ${spell(result.high)} ms`
        : `${spell(result.rate).padStart(10)} a second, ${spell(result.cost)} µs of processor time each`;
    console.log(`    ${name.padEnd(36)} ${figures}`);
    return server && result;
  });
}

/** NaN stands for a figure that needs a missing peer. */
export function printRow(what, value, { least, most } = {}) {
  const bound = least ?? most;
  const verdict = bound ? `  ${(least ? value >= least : value <= most) ? "meets" : "MISSES"} ${spell(bound)}` : "";
  console.log(`${what.padEnd(72)} ${Number.isNaN(value) ? "skipped" : value.toFixed(3).padStart(7) + verdict}`);
}

const peaks = [];

export function noteMemory(work, backlot, bun) {
  peaks.push({ work, ours: backlot.peakMegabytes(), theirs: bun?.peakMegabytes() ?? Number.NaN });
}

export function printMemory() {
  if (!peaks.length) return;
  console.log("\nPeak resident memory");
  for (const { work, ours, theirs } of peaks)
    printRow(`    ${work}: ${spell(ours)} MB${theirs ? `, over Bun's ${spell(theirs)} MB` : ""}`, ours / theirs);
  const highest = (key) => Math.max(...peaks.map((peak) => peak[key]));
  printRow("Backlot's highest, over Bun's", highest("ours") / highest("theirs"), { most: 1 / 3 });
}
