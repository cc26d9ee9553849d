import { expect, test } from "vitest";
import { parse, withKeyRenamed } from "./json";

test.each([
  ['\uFEFF{"a": 1, "a": 2}', { a: 1 }],
  ['{"a": {"b": 1, "b" : {"b": 2}, "b": 3}, "b": 4, "\\u0061": 5}', { a: { b: 1 }, b: 4 }],
  ['[{"a": 1}, {"a": 2}]', [{ a: 1 }, { a: 2 }]],
  ['{"a": "}\\"a\\": {\\\\", "b": "a", "b": 2}', { a: '}"a": {\\', b: "a" }],
  ['{"a": 1, "a": }', undefined],
])("the first of a repeated key counts in %s", (text, value) => {
  expect(parse(text)).toStrictEqual(value);
});

test("a key is renamed where it is written, whatever the syntax around it", () => {
  const text = '{ // "A": {\n  B: {A: 1}\n  A : {name: a } }';
  expect(withKeyRenamed(text, "arsenals", ["A"], "C")).toBe('{ // "A": {\n  B: {A: 1}\n  "C" : {name: a } }');
  expect(withKeyRenamed(text, "arsenals", ["B", "A"], "C")).toBe('{ // "A": {\n  B: {"C": 1}\n  A : {name: a } }');
});
