import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { dictionaryOf } from "./seeds.mjs";

test.each(readdirSync("tests/fuzz/cases"))("the sources that %s takes its dictionary from are there", (target) => {
  expect(dictionaryOf(target)).toContain("\n");
});
