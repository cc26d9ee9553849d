// Reading and checking a table of 50,000 rows, against JSON.parse and a compiled Ajv. Both get the file's bytes.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import Ajv from "ajv/dist/2020.js";
import { enemies } from "./support/enemies.mjs";

const OUT = "build/bench/data/project";
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Processor time, with that of the collector's threads. */
function timeAjv(validate, bytes) {
  const start = process.cpuUsage();
  if (!validate(JSON.parse(bytes.toString()))) throw new Error("Ajv refuses the table.");
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

mkdirSync(OUT, { recursive: true });
for (const isList of [true, false]) {
  const { schema, data } = enemies(50_000, isList);
  const bytes = Buffer.from(JSON.stringify(data, null, "\t"));
  writeFileSync(`${OUT}/enemies.schema.json`, JSON.stringify(schema));
  writeFileSync(`${OUT}/enemies.json`, bytes);
  const validate = new Ajv().compile(schema);
  const theirs = median(Array.from({ length: 20 }, () => timeAjv(validate, bytes)).slice(5));
  const ours = Number(execFileSync("build/bench/data/rows", [OUT, "enemies.json"], { encoding: "utf8" }));
  const what = `50,000 rows in ${isList ? "a list" : "an object"}, over JSON.parse and Ajv (${ours.toFixed(0)} and ${theirs.toFixed(0)} ms)`;
  console.log(
    `${what.padEnd(72)} ${(ours / theirs).toFixed(3).padStart(7)}  ${ours <= theirs ? "within" : "MISSES"} 1`,
  );
}
