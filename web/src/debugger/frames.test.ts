import { expect, test } from "vitest";
import { activityOf, heaviestIn, indexAt, nextChange, readFrame, spansOf, weaponsAt } from "./frames";

const frame = (given: object) => readFrame({ type: "frame", instance: "a", ...given });

test("a game may send bare names and no numbers", () => {
  const first = frame({ step: 59 });
  expect(readFrame({ type: "frame", instance: "a", active: ["root/idle"], events: ["step"] }, first)).toMatchObject({
    step: 60,
    time: 1,
    active: [{ path: "root/idle", weight: 1, layer: "" }],
    events: ["step"],
  });
});

test("a machine weighs what its states do, and layers don't add up", () => {
  const fading = (weight: number) =>
    frame({
      active: [
        { path: "root/idle", weight: 1 - weight },
        { path: "root/fight/legs/walk", weight: weight / 2 },
        { path: "root/fight/legs/run", weight: weight / 2 },
        { path: "root/fight/arm", layer: "root/fight/arm", weight },
      ],
    });
  const activity = activityOf(fading(0.5), fading(0.25));
  expect(activity.get("root")?.weight).toBe(1);
  expect(activity.get("root/fight")).toMatchObject({ weight: 0.5, isRising: true });
  expect(activity.get("root/idle")).toMatchObject({ weight: 0.5, isRising: false });
});

test("steps with gaps are found, spanned and jumped between", () => {
  const frames = [
    frame({ step: 3, active: ["a"] }),
    frame({ step: 4, active: ["a"], events: ["hit"] }),
    frame({ step: 9, active: ["a"] }),
    frame({ step: 10, active: ["b"] }),
  ];
  expect([0, 4, 8, 9, Infinity].map((step) => indexAt(frames, step))).toEqual([0, 1, 1, 2, 3]);
  expect(spansOf(frames, (each) => heaviestIn(each, ""))).toEqual([
    { name: "a", first: 3, end: 10 },
    { name: "b", first: 10, end: 11 },
  ]);
  expect([nextChange(frames, 4, 1), nextChange(frames, 10, -1), nextChange(frames, 10, 1)]).toEqual([10, 4, undefined]);
});

test("a weapon is held from the step that attaches it, and a failure takes nothing away", () => {
  const changes = [
    { type: "weapon.attached", step: 2, weapon: "sword" },
    { type: "weapon.failed", step: 4, weapon: "axe" },
    { type: "weapon.detached", step: 6 },
  ] as const;
  expect([1, 2, 5, 6].map((step) => weaponsAt(changes, step).get("rightHand")?.weapon)).toEqual([
    undefined,
    "sword",
    "sword",
    undefined,
  ]);
});
