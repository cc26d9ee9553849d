import { expect, test } from "vitest";
import type { Frame } from "./frames";
import { extentOf, stepsAfter } from "./steps";

const graph = { inputs: [{ name: "speed", damping: 0.5 }, { name: "jump" }], sets: [{ name: "plain" }, {}] };
const frame = (step: number, speed: number, set = "plain"): Frame => ({
  step,
  time: step / 2,
  inputs: { speed, jump: step === 11 },
  set,
  active: [],
  events: [],
});

test("a recording's extent counts repeats, and ends with the graph of its last reload", () => {
  const recording = {
    start: { graph: 0, snapshot: { step: 100 } },
    steps: [{ count: 3 }, { reload: { graph: 1 } }, { count: 2 }],
    graphs: [{ text: "{}" }, { text: JSON.stringify(graph) }],
  };
  expect(extentOf(JSON.stringify(recording))).toEqual({ first: 100, last: 105, sinceReload: 103, graph });
});

test("steps are worked out from frames, with damping undone, until one is missing", () => {
  // In one time constant, a value covers 1 - 1/e of its way to 4.
  const frames = [
    frame(9, 0),
    frame(10, 0),
    frame(11, 4 - 4 / Math.E),
    frame(12, 4 - 4 / Math.E ** 2, "1"),
    frame(14, 4),
  ];
  expect(stepsAfter({ last: 10, graph }, frames)).toEqual([
    { dt: 0.5, inputs: { speed: expect.closeTo(4, 9), jump: true } },
    { dt: 0.5, inputs: { speed: expect.closeTo(4, 9), jump: false }, set: 1 },
  ]);
  expect(stepsAfter({ last: 5, graph }, frames)).toEqual([]);
});
