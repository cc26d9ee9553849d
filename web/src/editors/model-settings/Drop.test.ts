import start from "jolt-physics/wasm-compat";
import { expect, test } from "vitest";
import { Drop, SLOPE } from "./Drop";

const jolt = await start();
const USUAL = {
  shape: "sphere",
  radius: 0.12,
  height: null,
  size: null,
  axis: "z",
  offset: [0, 0, 0],
  mass: 0.62,
  friction: 0.5,
  bounce: 0,
  linear_damping: 0,
  angular_damping: 0,
  rolling_friction: 0,
  buoyancy: 0,
  drag: 1,
};

function dropped(ground, settings, seconds, more = {}) {
  const model = Object.fromEntries(Object.entries({ ...USUAL, ...settings }).map(([name, value]) => [name, { value }]));
  const drop = new Drop(jolt, { model, points: [], ground, height: 1.8, upright: [0, 0, 0, 1], ...more });
  drop.advance(seconds);
  const { rebound, lowest, speed, position } = drop;
  drop.dispose();
  return { rebound, lowest, speed, position };
}

test("a bounce of 0.8 gives back 0.64 of the height", () => {
  expect(dropped("ground", { bounce: 0.8 }, 3).rebound).toBeCloseTo(1.8 * 0.64, 1);
});

test("a buoyancy of 10 keeps a tenth of it under water, and 0 sinks", () => {
  const raft = { shape: "box", size: [2, 0.5, 2], drag: 5, linear_damping: 1 };
  expect(dropped("water", { ...raft, buoyancy: 10 }, 20).lowest).toBeCloseTo(-0.05, 2);
  expect(dropped("water", { ...raft, buoyancy: 0 }, 20).lowest).toBeCloseTo(-3, 1);
});

test("on the slope, a friction of 1.8 grips like 0.6 and holds, and 0.2 slides like 0.2", () => {
  const lying = { height: -Math.sin(SLOPE) * 0.5 + 0.001, upright: [0, 0, Math.sin(-SLOPE / 2), Math.cos(SLOPE / 2)] };
  const plank = { shape: "box", size: [1, 0.1, 1], offset: [0, 0.05, 0] };
  expect(dropped("slope", { ...plank, friction: 1.8 }, 2, lying).speed).toBeLessThan(0.01);
  expect(dropped("slope", { ...plank, friction: 0.2 }, 2, lying).speed).toBeCloseTo(
    2 * 9.81 * (Math.sin(SLOPE) - 0.2 * Math.cos(SLOPE)),
    1,
  );
});

test("rolling friction slows a ball", () => {
  expect(dropped("slope", { rolling_friction: 0.5 }, 3).speed).toBeLessThan(0.7 * dropped("slope", {}, 3).speed);
});

test("the shape `model` is the hull of the points, and a cylinder lies along its axis", () => {
  const points = [0, 1].flatMap((x) => [-0.3, 0.1].flatMap((y) => [0, 1].flatMap((z) => [x, y, z])));
  expect(dropped("ground", { shape: "model" }, 3, { points }).position[1]).toBeCloseTo(0.3, 2);
  const can = { shape: "cylinder", radius: 0.2, height: 1 };
  expect(dropped("ground", { ...can, axis: "y" }, 3, { height: 0.01 }).position[1]).toBeCloseTo(0.5, 2);
  expect(dropped("ground", { ...can, axis: "x" }, 3, { height: 0.01 }).position[1]).toBeCloseTo(0.2, 2);
});
