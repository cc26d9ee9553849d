import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { corpus, hasCorpus, run, writeFiles } from "./support";

const ARSENAL = '{"AXE": {"slotType": "melee"}, "BOW": {"slotType": "ranged"}}';
const MISSPELT = '{\n  "1": {"mass": 2},\n  "2": {"bounse": 1}\n}\n';
const BROKEN_MODELS = '{\n  "1": {"mass": 2},\n  "2": {"mass": 3,}\n}\n';
const BROKEN_NOTES = '{"todo": [1,\n 2,,]}';

function check(files: Record<string, string | Uint8Array>, ...words: string[]) {
  return run("backlot", ["check", ...words], { cwd: writeFiles(files) });
}

test("it says what a valid file holds, and sums up", async () => {
  const files = { "game/weapons.json": ARSENAL, "game/a.png": "x", "game/package.json": "{}", "game/.git/a.graph": "" };
  expect(await check(files, "game")).toEqual({
    status: 0,
    stdout:
      "game/weapons.json: valid arsenal, 2 weapons\n" +
      "Checked 1 file: 0 errors, 0 warnings. Passed over 2 files of no kind.\n",
    stderr: "",
  });
});

test("a warning has its place, and fails only under --strict", async () => {
  const { status, stdout } = await check({ "models.json": MISSPELT }, "models.json");
  expect(status).toBe(0);
  expect(stdout).toMatch(/^models\.json:3:9: warning: .*"bounce"/m);
  expect((await check({ "models.json": MISSPELT }, "--strict", "models.json")).status).toBe(1);
});

test.each([
  ["like a kind, in a folder", BROKEN_MODELS, "d", 1, /^d\/a\.json:3:18: error: /m],
  ["like nothing, named", BROKEN_NOTES, "d/a.json", 1, /^d\/a\.json:2:\d+: error: .*\nChecked 1 file: 1 error,/],
  ["like nothing, in a folder", BROKEN_NOTES, "d", 0, /^d\/a\.json:2:\d+: warning: /],
  ["empty, named", "", "d/a.json", 1, /^d\/a\.json:1:1: error: /],
])("broken JSON that is %s", async (_, text, path, status, output) => {
  expect(await check({ "d/a.json": text }, path)).toMatchObject({ status, stdout: expect.stringMatching(output) });
});

test("a path that is missing is an error, and the others are still checked", async () => {
  const { status, stdout } = await check({ "weapons.json": ARSENAL, "a.png": "" }, "gone", "a.png", "weapons.json");
  expect(status).toBe(1);
  expect(stdout).toMatch(/^gone:1:1: error: .*No such file.*\na\.png:1:1: info: .*no kind.*\n.*2 weapons\n/);
});

test("--json gives files and diagnostics", async () => {
  const { status, stdout } = await check({ "d/models.json": MISSPELT, "d/x.graph": "{}" }, "--json", "d/");
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    valid: false,
    errors: 1,
    warnings: 1,
    files: [
      { path: "d/models.json", kind: "model-settings", valid: true },
      { path: "d/x.graph", kind: "graphs", valid: false },
    ],
    diagnostics: [
      { path: "d/models.json", severity: "info" },
      { path: "d/models.json", severity: "warning", pointer: "/2/bounse", line: 3, column: 9 },
      { path: "d/x.graph", severity: "error", line: 1, column: 1 },
    ],
  });
});

test("no control character in a name or a document reaches the terminal", async () => {
  const files = {
    "d/\x1b[2J\n\x9b.json": '{"1": {"mass": 1}, "2": {"sync_error": 1, "\\u001b]0;\\u0007\\r\x9b\x7f": 1}}',
  };
  const text = await check(files, "d");
  const json = await check(files, "d", "--json");
  expect(text.stdout).toContain("d/\\x1b[2J\\x0a\\x9b.json:1:");
  expect(JSON.parse(json.stdout).files[0].path).toBe(Object.keys(files)[0]);
  for (const { stdout } of [text, json]) expect(stdout.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
});

test("a link that loops is not followed", async () => {
  const cwd = writeFiles({ "weapons.json": ARSENAL });
  symlinkSync(".", join(cwd, "again"));
  expect((await run("backlot", ["check", "."], { cwd })).stdout).toContain("Checked 1 file:");
});

test("a document over the limit names the limit", async () => {
  const { status, stdout } = await check({ "a.graph": " ".repeat(300_000) }, "a.graph", "--max-document", "1KiB");
  expect([status, stdout]).toEqual([1, expect.stringContaining("(max-document)")]);
});

test.each([[[]], [["a", "--stict"]]])("%j is wrong usage", async (words) => {
  expect(await check({}, ...words)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining("Usage") });
});

test.skipIf(!hasCorpus)("real files have no error", async () => {
  const { status, stdout } = await run("backlot", ["check", corpus()]);
  expect([status, stdout]).toEqual([0, expect.stringMatching(/models\.json: valid .* 203 models\n/)]);
});
