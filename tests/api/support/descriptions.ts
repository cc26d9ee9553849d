// Vitest's global set-up. Parsing the descriptions takes up to a second, so it is done once for all test files.
import { readFileSync } from "node:fs";
import { parse } from "yaml";

export function setup(project) {
  for (const name of ["openapi", "asyncapi"])
    project.provide(name, parse(readFileSync(new URL(`../../../api/${name}.yaml`, import.meta.url), "utf8")));
}
