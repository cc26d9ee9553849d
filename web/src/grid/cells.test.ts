import { expect, test } from "vitest";
import { type Column, editOf, paste, sorted } from "./cells";
import { fromClipboard, toClipboard } from "./clipboard";

const columns: Column[] = [
  { id: "key", title: "Key", type: "fixed", width: 1 },
  { id: "name", title: "Name", type: "text", width: 1 },
  { id: "attackCooldown", title: "Cooldown", type: "number", width: 1 },
  { id: "size", title: "Size", type: "vector", width: 1 },
];
const pasted = (text: string, area = { top: 0, bottom: 0, left: 1, right: 1 }) =>
  paste(["A", "B"], columns, area, fromClipboard(text)).map(({ key, column, value }) => [key, column.id, value]);

test("cells are read as spreadsheets copy them", () => {
  expect(fromClipboard('a\t"two\nlines, ""quoted"""\t\r\n5" nail\t\tz\r\n')).toEqual([
    ["a", 'two\nlines, "quoted"', ""],
    ['5" nail', "", "z"],
  ]);
});

test("text that a spreadsheet would run is copied inert, and comes back as it was", () => {
  const row = ["=1+1", "@x", "-5", "'=kept", "tab\there"];
  expect(toClipboard([row])).toBe("'=1+1\t'@x\t-5\t''=kept\t\"tab\there\"");
  expect(fromClipboard(toClipboard([row]))).toEqual([row]);
});

test("cells go to the selection, with decimal commas, and an empty one takes the field out", () => {
  expect(pasted("Axe\t1,5\n\t2")).toEqual([
    ["A", "name", "Axe"],
    ["A", "attackCooldown", 1.5],
    ["B", "name", undefined],
    ["B", "attackCooldown", 2],
  ]);
});

test("one cell fills the selection", () => {
  expect(pasted("7", { top: 0, bottom: 1, left: 2, right: 2 })).toEqual([
    ["A", "attackCooldown", 7],
    ["B", "attackCooldown", 7],
  ]);
});

test("headings pick the columns, and keys the rows", () => {
  expect(pasted("cooldown\tKEY\n3\tB\n4\tNEW")).toEqual([
    ["B", "attackCooldown", 3],
    ["NEW", "attackCooldown", 4],
  ]);
});

test.each([
  ["x\tfast", 'Cooldown of A takes a number, not "fast".'],
  ["x\t5,000", 'is "5,000" 5000 or 5.000?'],
  ["x\ny\nz", "Row 3 of that has no place"],
  ["key\tname\tcolour\nA\tx\tred", 'There is no column "colour".'],
  ["x\t1\t1 2 3\tmore", "more columns than fit"],
])("%j is refused whole", (text, message) => {
  expect(() => pasted(text)).toThrow(message);
});

test.each(["0.5, 2, 3", "0.5,2,3", "0,5 2 3", "[0.5, 2, 3]", "0,5;2;3"])("%s is three numbers", (text) => {
  expect(editOf("A", columns[3], text).value).toEqual([0.5, 2, 3]);
});

test("numbers sort by size, with empty cells last either way", () => {
  const values = { a: 10, b: undefined, c: 9, d: -1 };
  expect(sorted(Object.keys(values), (key) => values[key], 1)).toEqual(["d", "c", "a", "b"]);
  expect(sorted(Object.keys(values), (key) => values[key], -1)).toEqual(["a", "c", "d", "b"]);
});
