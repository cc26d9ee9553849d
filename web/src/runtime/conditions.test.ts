import { expect, test } from "vitest";
import { checkCondition, comparisonsIn, isUsableName, keptWords, renameIn, tokensIn } from "./conditions";
import { startRuntime } from "./runtime";

await startRuntime();

test("tokens have their types, and places as JavaScript counts them", () => {
  expect(tokensIn(" 𝒳é<=sin(1.5e-3) and ≤").map(({ type, text, from }) => `${from} ${type} ${text}`)).toEqual([
    "1 name 𝒳é",
    "4 sign <=",
    "6 function sin",
    "9 sign (",
    "10 number 1.5e-3",
    "16 sign )",
    "18 keyword and",
    "22 sign ≤",
  ]);
  expect(keptWords().map(({ text }) => text)).toEqual(["and", "or", "not", "true", "false", "sin", "cos", "eq"]);
});

test("a name is one whole word that the language does not keep", () => {
  const names = ["速さ", "_a1", "", " a", "a b", "1a", "not", "eq", "a×b", "a\0b"];
  expect(names.filter(isUsableName)).toEqual(["速さ", "_a1"]);
  expect(renameIn("e > 1e3 and e2 < e", "e", "pace")).toBe("pace > 1e3 and e2 < pace");
  expect(comparisonsIn("a > -2 or éand < MOST")).toEqual([
    { names: ["a"], numbers: [-2] },
    { names: ["éand", "MOST"], numbers: [] },
  ]);
});

test.each([
  ["𝒳 > sped", ["unknown-name sped 5"]],
  ['𝒳\t>\t"', ['expression-syntax " 5']],
  ["sped > 𝒳 and fast", ["unknown-name sped 0", "unknown-name fast 14"]],
  ["𝒳 > ", ["expression-syntax  5"]],
  ["𝒳 > 1 && 𝒳 < 2", ["expression-syntax && 7"]],
  ["𝒳 > 1", []],
])("the faults of %s are at their words", (condition, expected) => {
  const children = [
    { name: "a", type: "empty", transitions: [{ to: "b", condition }] },
    { name: "b", type: "empty" },
  ];
  const graph = { inputs: [{ name: "𝒳" }], root: { type: "stateMachine", children } };
  const faults = checkCondition(graph, "/root/children/0/transitions/0/condition");
  expect(faults.map(({ code, from, to }) => `${code} ${condition.slice(from, to)} ${from}`)).toEqual(expected);
});
