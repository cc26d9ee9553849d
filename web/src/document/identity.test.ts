import { expect, test } from "vitest";
import { carryIds, followPointer, identityIn, pointerIn } from "./identity";
import { withValue } from "./json";

const cue = (start: number, text: string) => ({ start, actor: "a", action: "speak", text });
const [a, b, c] = [cue(1, "a"), cue(2, "b"), cue(3, "c")];
/** A colleague's commit is parsed anew, so it shares no object with what was there. */
const afterCommit = (before, after, pointer: string) =>
  followPointer(structuredClone(before), structuredClone(after), pointer, false);

test.each([
  ["an insertion", [a, b], [c, a, b], "/2"],
  ["a deletion", [a, b], [b], "/0"],
  ["a move with an edit", [a, b, c], [cue(9, "b"), a, c], "/0"],
  ["its own deletion", [a, b, c], [a, c], undefined],
  ["another taking its place", [a, b], [a, c], undefined],
  ["a new name, by its id", [{ id: 1 }, { id: 2, name: "x", loop: true }], [{ id: 2, name: "y" }], "/0"],
  ["a new key", { 0: a, 1: b }, { 0: a, x: b }, "/x"],
  ["another key taking its place", { 0: a, 1: b }, { 0: a, x: c }, undefined],
])("an item is followed through %s", (_, before, after, expected) => {
  expect(afterCommit(before, after, "/1")).toBe(expected);
});

test("typing that makes an item equal to the next leaves each in its place", () => {
  expect(followPointer(["a", "ab"], ["ab", "ab"], "/0", true)).toBe("/0");
});

test("undo brings a deleted item's identity back", () => {
  const before = { cues: [a, b] };
  const identity = identityIn(before, "/cues/0/text");
  const after = withValue(before, "/cues/0", undefined);
  carryIds(before, after, true);
  expect(pointerIn(after, identity)).toBeUndefined();
  carryIds(after, before, false);
  expect(pointerIn(before, identity)).toBe("/cues/0/text");
});

test("in a long list that is all shifted in time, each item is still found", () => {
  const cues = (shift: number) => Array.from({ length: 5000 }, (_, index) => cue(index + shift, `line ${index}`));
  expect(afterCommit(cues(0), cues(0.5).slice(1), "/4000")).toBe("/3999");
});
