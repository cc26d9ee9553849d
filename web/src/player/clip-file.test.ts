import { expect, test } from "vitest";
import { sampleChannel } from "./clip-file";

const times = Float32Array.of(1, 3);
const at = (interpolation: string, values: number[], time: number) =>
  sampleChannel({ node: 0, property: "weights", interpolation, times, values: Float32Array.from(values) }, time)[0];

test("a channel holds its ends, and between them follows glTF's three interpolations", () => {
  expect([0, 2.5, 9].map((time) => at("STEP", [4, 8], time))).toEqual([4, 4, 8]);
  expect([0, 2.5, 9].map((time) => at("LINEAR", [4, 8], time))).toEqual([4, 7, 8]);
  // A Hermite spline with the values and slopes of t³ is t³.
  expect([0, 1.5, 2, 9].map((time) => at("CUBICSPLINE", [0, 1, 3, 27, 27, 0], time))).toEqual([1, 3.375, 8, 27]);
});
