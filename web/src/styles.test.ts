import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

// An editor's sheet loads with it and stays, so it would restyle every editor that is opened later.
test("no two style sheets define one class", () => {
  const sheets = readdirSync("web/src", { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".css"));
  const classes = sheets.flatMap((path) => [
    ...new Set(readFileSync(`web/src/${path}`, "utf8").match(/^\.[\w-]+(?=,$| \{$)/gm)),
  ]);
  expect(classes).toContain(".button");
  expect(classes.filter((name, index) => classes.indexOf(name) !== index)).toEqual([]);
});
