// The steps in the text of a recording, and steps that are worked out from frames.
import { asList, asNumber, asObject, asText, type Json, type JsonObject, parse, valueAt } from "../document/json";
import { itemsOf, namesOf } from "../graph/graph";
import { type Frame, indexAt } from "./frames";

export interface Extent {
  first: number;
  last: number;
  /** The first step that ran on the graph which the recording ends with. */
  sinceReload: number;
  graph: Json | undefined;
}

export function extentOf(text: string): Extent {
  const recording = parse(text);
  const first = asNumber(valueAt(recording, "/start/snapshot/step"));
  let [next, sinceReload, graph] = [first, first, asNumber(valueAt(recording, "/start/graph"))];
  for (const { reload, count } of asList(valueAt(recording, "/steps")).map(asObject)) {
    if (reload) [sinceReload, graph] = [next, asNumber(asObject(reload).graph)];
    next += asNumber(count, 1);
  }
  return { first, last: next - 1, sinceReload, graph: parse(asText(valueAt(recording, `/graphs/${graph}/text`))) };
}

/** A frame has a damped input's value, and a step needs the value that it was moving towards. */
function undamped(value: number, before: number, dt: number, damping: number): number {
  const kept = Math.exp(-Math.abs(dt) / damping);
  return value === before || kept === 1 ? value : (value - before * kept) / (1 - kept);
}

/** The steps that gave the frames after a recording's end, up to the first frame that was lost on the way. */
export function stepsAfter({ last, graph }: Pick<Extent, "last" | "graph">, frames: readonly Frame[]): JsonObject[] {
  const dampings = new Map(itemsOf(graph, "inputs").map(({ name, damping }) => [asText(name), asNumber(damping)]));
  const sets = namesOf(graph, "sets");
  const steps: JsonObject[] = [];
  for (let index = indexAt(frames, last); frames[index]?.step === last + steps.length; index++) {
    const [before, frame] = [frames[index] as Frame, frames[index + 1]];
    if (frame?.step !== before.step + 1) break;
    const dt = frame.time - before.time;
    const inputs = Object.entries(frame.inputs).map(([name, value]) => {
      const damping = dampings.get(name);
      return [
        name,
        damping && typeof value === "number" ? undamped(value, Number(before.inputs[name]), dt, damping) : value,
      ];
    });
    // A set with no name goes by its index.
    const set = frame.set &&
      frame.set !== before.set && { set: sets.includes(frame.set) ? frame.set : Number(frame.set) };
    steps.push({ dt, inputs: Object.fromEntries(inputs), ...set });
  }
  return steps;
}
