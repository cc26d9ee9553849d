// Prints figures for a studio's project beside those for a project with one of its graphs alone.
import { cleanUp } from "../server/programs.mjs";
import { setting } from "../server/report.mjs";

const PERCENT = setting("BENCH_PERCENT", 10, 100);
export const PROGRAM = process.env.BENCH_PROGRAM ?? "build/bin/backlot";

/** The processor time that the server takes while `work` runs. */
export async function serverMilliseconds(server, work) {
  const used = async () => Number(/^process_cpu_seconds_total (\S+)/m.exec(await server.call("GET", "/metrics"))[1]);
  const before = await used();
  await work();
  return ((await used()) - before) * 1000;
}

const row = (what, cells) => console.log(what.padEnd(48) + cells.map((cell) => cell.padStart(11)).join(""));

/** `measure(percent, note)` calls `note(what, value)` for each figure. */
export async function compareWithOneGraph(title, measure) {
  try {
    const small = new Map();
    await measure(0, (what, value) => small.set(what, value));
    row(title, ["One graph", `${PERCENT}%`, "Ratio"]);
    await measure(PERCENT, (what, value) => {
      const cells = [small.get(what), value, value / small.get(what)].map((each) => each.toFixed(1));
      row(what, cells);
    });
  } finally {
    await cleanUp();
  }
}
