import { expect, test } from "vitest";
import { type Json, valueAt, withValue } from "./json";
import { applyPatch, diff } from "./patch";

const [a, b, c] = [{ id: "a" }, { id: "b" }, { id: "c" }];

test.each([
  ["a changed value", { x: [a, b] }, { x: [a, { id: "B" }] }, [{ op: "replace", path: "/x/1/id", value: "B" }]],
  ["an insertion", [a, c], [a, b, c], [{ op: "add", path: "/1", value: b }]],
  [
    "two removals",
    [a, b, c],
    [b],
    [
      { op: "remove", path: "/0" },
      { op: "remove", path: "/1" },
    ],
  ],
  ["a key with a slash", { "a/~": 1 }, {}, [{ op: "remove", path: "/a~1~0" }]],
  ["an equal copy", { x: [a] }, { x: [{ id: "a" }] }, []],
])("%s names nothing else", (_, before, after, patch) => {
  expect(diff(before, after)).toEqual(patch);
});

test("a key that every object inherits is a key like any other", () => {
  expect(valueAt({}, "/constructor")).toBeUndefined();
  expect(JSON.stringify(withValue({}, "/__proto__/x", 1))).toBe('{"__proto__":{"x":1}}');
  expect(diff({}, { toString: 1 })).toEqual([{ op: "add", path: "/toString", value: 1 }]);
});

test("a patch gives the edited value, for seeded random edits", () => {
  let seed = 7;
  const pick = (count: number) => {
    seed = (seed * 48271) % 0x7fffffff;
    return seed % count;
  };
  const make = (depth: number): Json => {
    const items = Array.from({ length: depth ? pick(5) : 0 }, () => make(depth - 1));
    return [pick(3), items, Object.fromEntries(items.map((item, index) => [`k${index}`, item]))][pick(3)];
  };
  const edit = (value: Json): Json => {
    if (typeof value !== "object" || value === null) return pick(4) ? value : make(1);
    const entries = Object.entries(value)
      .filter(() => pick(5))
      .map(([key, each]) => [key, pick(2) ? each : edit(each)] as const);
    if (!pick(3)) entries.splice(pick(entries.length + 1), 0, ["new", make(1)]);
    if (!pick(6)) entries.reverse();
    return Array.isArray(value) ? entries.map(([, each]) => each) : Object.fromEntries(entries);
  };
  for (let round = 0; round < 2000; round++) {
    const before = make(3);
    const after = edit(before);
    expect(applyPatch(before, diff(before, after))).toEqual(after);
  }
});
