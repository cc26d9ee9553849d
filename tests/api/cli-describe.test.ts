import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { corpus, hasCorpus, ROOT, run, temporaryFolder } from "./support";

const read = (...parts: string[]) => readFileSync(join(...parts), "utf8");

function validator(kind: string) {
  const ajv = new Ajv({ allowUnionTypes: true, strictTypes: false });
  return ajv.compile(JSON.parse(read(ROOT, "api/schemas", `${kind}.json`)));
}

test("the committed schemas and reference pages are current; `make describe` rewrites them", async () => {
  const folder = temporaryFolder();
  expect((await run("backlot", ["describe", "--into", folder])).status).toBe(0);
  for (const part of ["api/schemas", "docs/reference"]) {
    const names = readdirSync(join(folder, part));
    expect(readdirSync(join(ROOT, part))).toEqual(names);
    for (const name of names) expect(read(ROOT, part, name), name).toBe(read(folder, part, name));
  }
});

test("it prints one kind's schema", async () => {
  expect((await run("backlot", ["describe", "graphs"])).stdout).toBe(read(ROOT, "api/schemas/graphs.json"));
});

test.each([[[]], [["swords"]], [["graphs", "--into", "x"]]])("%j is wrong usage, and gets the kinds", async (words) => {
  const { status, stderr } = await run("backlot", ["describe", ...words], { cwd: temporaryFolder() });
  expect(status).toBe(2);
  expect(stderr).toContain("weapons, graphs, plays, model-settings, arsenals");
});

const weapon = { id: "axe", modelAssetId: "axe", postures: [{ id: "held", name: "Held" }] };
const root = { name: "root", type: "blend1d", input: "speed", animations: [{ slot: "walk", value: 1 }] };
const play = {
  actors: [{ id: "hero" }],
  timeline: [{ actor: "hero", start: 0, action: "move", to: { x: 1, y: 0, z: 0 } }],
};

test.each<[string, unknown, unknown[]]>([
  ["weapons", weapon, [{ ...weapon, id: " " }, { ...weapon, postures: {} }, { ...weapon, posture: [] }, []]],
  ["graphs", { root }, [{}, { root: { ...root, type: "blend3d" } }, { root: { ...root, input: undefined } }]],
  [
    "plays",
    play,
    [
      { ...play, timeline: [{ actor: "hero", start: -1 }] },
      { ...play, actors: "hero" },
    ],
  ],
  ["model-settings", { 7: { mass: 2 } }, [{ 7: { bounse: 1 } }, { 7: { mass: 0 } }, { crate: { mass: 2 } }]],
  ["arsenals", { AXE: { damage: 5, slotType: "melee" } }, [{ AXE: { damage: "high" } }, { AXE: 5 }]],
])("the schema of %s takes a right document and no wrong one", (kind, right, wrong) => {
  const validate = validator(kind);
  validate(right);
  expect(validate.errors).toBeNull();
  for (const document of wrong) expect(validate(document), JSON.stringify(document)).toBe(false);
});

test.skipIf(!hasCorpus)("the schemas take every real file", async () => {
  const { files } = JSON.parse((await run("backlot", ["check", "--json", corpus()])).stdout);
  expect(files.length).toBeGreaterThanOrEqual(9);
  for (const { path, kind } of files) {
    const validate = validator(kind);
    validate(JSON.parse(read(path).replace(/^\uFEFF/, "")));
    expect(validate.errors, path).toBeNull();
  }
});
