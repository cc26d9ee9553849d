import type { Daemon } from "./daemon";

/** One sample of /metrics, by its name and labels. */
export async function metric(daemon: Daemon, sample: string) {
  const line = (await daemon.api.get("/metrics")).text.split("\n").find((each) => each.startsWith(`${sample} `));
  if (!line) throw new Error(`/metrics has no ${sample}`);
  return Number(line.slice(sample.length));
}

export const budgetFigure = (daemon: Daemon, figure: string, budget: string) =>
  metric(daemon, `backlot_budget_${figure}{budget="${budget}"}`);
