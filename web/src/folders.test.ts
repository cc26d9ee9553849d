import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";

const SOURCE = import.meta.dirname;

/** A folder may import only from the rows above its own. `editors` is the table of kinds, and `.` the entry point. */
const ROWS = [
  ["api"],
  ["ui"],
  ["session"],
  ["project"],
  ["document"],
  ["runtime"],
  ["graph", "grid", "scene"],
  ["player"],
  ["debugger"],
  ["editors/*"],
  ["editors"],
  ["files"],
  ["pages"],
  ["workspace"],
  ["app"],
  ["."],
];

/** The rows below the table of kinds are the shell. It reaches these folders only through that table. */
const BEHIND_THE_TABLE = ["runtime", "graph", "grid", "player", "debugger", "editors/*"];

const listedName = (folder: string) => folder.replace(/^editors\/[^/]+$/, "editors/*");
const rowOf = (folder: string) => ROWS.findIndex((row) => row.includes(listedName(folder)));

function mayImport(from: string, to: string) {
  if (from === to) return true;
  const isShell = rowOf(from) > rowOf("editors");
  return rowOf(to) >= 0 && rowOf(to) < rowOf(from) && !(isShell && BEHIND_THE_TABLE.includes(listedName(to)));
}

const files = readdirSync(SOURCE, { recursive: true, encoding: "utf8" }).filter((path) => /\.tsx?$/.test(path));

/** Includes imports of types and style sheets, and those that load on demand. Tests may also import from outside. */
const importsOf = (file: string) =>
  ts
    .preProcessFile(readFileSync(join(SOURCE, file), "utf8"))
    .importedFiles.filter(({ fileName }) => fileName.startsWith("."))
    .map(({ fileName }) => relative(SOURCE, join(SOURCE, dirname(file), fileName)))
    .filter((path) => !(file.endsWith(".test.ts") && path.startsWith("..")));

test("the order lists each folder, and no other", () => {
  expect(new Set(files.map((file) => listedName(dirname(file))))).toEqual(new Set(ROWS.flat()));
});

test("imports run one way, and the shell reaches editors only through the table of kinds", () => {
  const imports = files.flatMap((file) => importsOf(file).map((path) => ({ file, path })));
  expect(imports).toContainEqual({ file: "editors/kinds.ts", path: "editors/animator/Animator" });
  // An import of a folder means its index file.
  const folderOf = (path: string) => (files.includes(`${path}/index.ts`) ? path : dirname(path));
  expect(imports.filter(({ file, path }) => !mayImport(dirname(file), folderOf(path)))).toEqual([]);
});
