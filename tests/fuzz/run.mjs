// Runs each fuzz target in turn. Usage: run.mjs PROGRAM STATE SECONDS [WORD,WORD]
// STATE keeps each target's corpus, findings and last output, and log.tsv the processor time that each run got.
import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, closeSync, existsSync, mkdirSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { dictionaryOf, LARGEST, seedsOf } from "./seeds.mjs";

const [program, state, seconds, only = ""] = process.argv.slice(2);
const names = execFileSync(program, { encoding: "utf8", env: {} }).trim().split("\n");
const chosen = names.filter((name) => only.split(",").some((word) => name.includes(word)));
if (!chosen.length) {
  console.error(`No target has "${only}" in its name. They are: ${names.join(", ")}.`);
  process.exit(2);
}

function fuzz(name) {
  const folder = `${state}/${name}`;
  const cases = [`tests/fuzz/cases/${name}`].filter(existsSync);
  for (const part of ["corpus", "seeds", "findings"]) mkdirSync(`${folder}/${part}`, { recursive: true });
  for (const [index, seed] of seedsOf(name).entries()) writeFileSync(`${folder}/seeds/${index}`, seed);
  writeFileSync(`${folder}/dictionary`, dictionaryOf(name));
  const flags = {
    max_total_time: seconds,
    max_len: LARGEST,
    len_control: 100,
    timeout: process.env.FUZZ_TIMEOUT ?? 20,
    rss_limit_mb: 2048,
    malloc_limit_mb: 256,
    print_final_stats: 1,
    dict: `${folder}/dictionary`,
    artifact_prefix: `${folder}/findings/`,
  };
  const command = [program, ...Object.entries(flags).map(([flag, value]) => `-${flag}=${value}`)];
  const output = openSync(`${folder}/output.txt`, "w");
  const { status } = spawnSync(
    "bash",
    ["-c", 'time "$@"', "-", ...command, `${folder}/corpus`, `${folder}/seeds`, ...cases],
    {
      stdio: ["ignore", output, output],
      env: { ASAN_OPTIONS: "malloc_context_size=3", ...process.env, BACKLOT_FUZZ: name, TIMEFORMAT: "times %R %U %S" },
    },
  );
  closeSync(output);
  const text = readFileSync(`${folder}/output.txt`, "utf8");
  const last = (pattern) => [...text.matchAll(pattern)].at(-1)?.slice(1) ?? [];
  const [wall, user, system] = last(/^times (\S+) (\S+) (\S+)/gm).map((time) => Number(time.replace(",", ".")));
  const finding = status === 0 ? "" : (last(/Test unit written to (.*)/g)[0] ?? `see ${folder}/output.txt`);
  const runs = last(/number_of_executed_units: (\d+)/g)[0] ?? 0;
  return [name, wall.toFixed(0), (user + system).toFixed(1), runs, last(/cov: (\d+)/g)[0] ?? 0, finding];
}

mkdirSync(state, { recursive: true });
const heading = "target\tseconds\tprocessor seconds\truns\tedges\tfinding\n";
if (!existsSync(`${state}/log.tsv`)) writeFileSync(`${state}/log.tsv`, heading);
process.stdout.write(heading);
for (const name of chosen) {
  const row = fuzz(name);
  appendFileSync(`${state}/log.tsv`, `${row.join("\t")}\n`);
  console.log(row.join("\t"));
  if (row.at(-1)) process.exitCode = 1;
}
