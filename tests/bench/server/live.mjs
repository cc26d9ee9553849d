// The loads over WebSockets, all from audience.c.
import { generate, startBacklot, startBun } from "./programs.mjs";
import { compete, noteMemory, printRow, SECONDS } from "./report.mjs";

function load(hertz, idlers = 0, seconds = SECONDS) {
  return (server) => generate("build/bench/server/audience", [server.port, server.token, seconds, hertz, idlers]);
}

export async function frames() {
  const [backlot, bun] = [await startBacklot(), await startBun()];
  const [ours, each, batched] = await compete("Frames delivered, with one game flooding 100 editors", [
    ["Backlot", backlot, load(0)],
    ["Bun, a publish for each", bun, load(0)],
    ["Bun, batching by hand", await startBun("grouped"), load(0)],
  ]);
  printRow("Rate, over Bun's publish", ours.rate / each?.rate, { least: 5 });
  printRow("Rate, over Bun batching by hand", ours.rate / batched?.rate);
  noteMemory("Flood", backlot, bun);
}

export async function steady() {
  const [backlot, bun] = [await startBacklot(), await startBun()];
  const [ours, theirs] = await compete("Delay from one game to 100 editors, at 60 Hz", [
    ["Backlot", backlot, load(60)],
    ["Bun", bun, load(60)],
  ]);
  printRow("99th percentile, over Bun's", ours.high / theirs?.high, { most: 1 });
  noteMemory("60 Hz", backlot, bun);
}

/** Pings come early, so that a short run meets one for every connection, as a long one would. */
export async function idle() {
  const backlot = await startBacklot(["--ping-seconds", `${2 * SECONDS}`]);
  const [alone, crowded] = await compete("The same delay, with more editors in the project", [
    ["None", backlot, load(60, 0, 2 * SECONDS)],
    ["10,000 idle ones", backlot, load(60, 10_000, 2 * SECONDS)],
  ]);
  printRow("99th percentile with them, over that without", crowded.high / alone.high, { most: 2 });
  printRow("Peak memory, in MB", backlot.peakMegabytes(), { most: 400 });
}
