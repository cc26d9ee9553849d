// What each target starts from, beside its folder in cases/: real files, and the words that its parser knows.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";

export const LARGEST = 64 << 10;
const roots = ["examples/demo/project", process.env.BACKLOT_CORPUS ?? "../shared/corpus"].filter(existsSync);
const walk = (path) => (statSync(path).isFile() ? [path] : readdirSync(path).flatMap((n) => walk(`${path}/${n}`)));
const real = (pattern) => roots.flatMap(walk).filter((path) => pattern.test(path) && !path.endsWith(".backlot.json"));
const files = (pattern) => () => real(pattern).map((path) => readFileSync(path));
const compact = (text) => String(text).replace(/\n\s*/g, "");

function documents(pattern, request, query) {
  return () =>
    real(pattern).map((path) => {
      const side = path.replace(/\.\w+$/, ".backlot.json");
      const texts = [readFileSync(path), existsSync(side) ? readFileSync(side) : ""].map(compact);
      return [...texts, JSON.stringify(request), JSON.stringify(query)].join("\f");
    });
}

function merges() {
  return files(/\.smweapon$|\.graph$|(weapons|models|gate)\.json$/)()
    .map(String)
    .map((text) => [text, text.replace(/: \d/, ": 7"), text.replace(/(.*): \d/s, "$1: 8")].join("\f"));
}

/** A seed for each group of the JSON Schema Test Suite. A data file's schema is in the place of its side file. */
function suite(seedOf) {
  const folder = `${process.env.BACKLOT_SUITES ?? "../shared/suites"}/json-schema`;
  const groups = (existsSync(folder) ? walk(folder) : [])
    .filter((path) => path.endsWith(".json"))
    .flatMap((path) => JSON.parse(readFileSync(path, "utf8")));
  return groups.map(({ schema, tests }) =>
    seedOf(
      JSON.stringify({ properties: { rows: { items: { $id: "row", ...schema } } } }),
      JSON.stringify({ $schema: "fuzzed.backlot.json", rows: tests.map(({ data }) => data) }),
    ),
  );
}

const steps = {
  steps: 12,
  dt: 0.1,
  seed: 1,
  pose: false,
  bones: ["mixamorig:Hips"],
  inputs: [{ step: 1, set: { speed: 2, attack: true, moveX: 1 } }],
  ik: [{ chain: "reach", target: [0, 1, 0], weight: 1, step: 2 }],
};
const fight = {
  ticks: 90,
  seed: 1,
  targets: [{ id: "a", at: [2, 0], radius: 1, health: 50 }],
  actions: [
    { tick: 0, do: "attack", at: [2, 0] },
    { tick: 9, do: "move", to: [1, 1], ticks: 5 },
    { tick: 20, do: "reload" },
  ],
};
const placing = { rig: "models/mannequin.glb", clip: "models/mannequin.glb#walk", time: 0.5, scale: 1 };
const firstWeapon = Object.keys(JSON.parse(readFileSync(`${roots[0]}/configs/weapons.json`, "utf8")))[0];
const firstModel = Object.keys(JSON.parse(readFileSync(`${roots[0]}/scriptfiles/3dandreas/models.json`, "utf8")))[0];

/** For each target: the sources whose strings are its dictionary, and its seeds. */
const targets = {
  json: ["core/json/reader.c", files(/\.smweapon$|answer\.json$/)],
  patch: ["core/json/patch.c"],
  merge: ["core/data/merge", merges],
  expression: ["core/animation/graphs/expression.c"],
  script: ["core/kinds/weapons/script.c"],
  address: ["api/hosts/client/address.c core/base/path.c"],
  weapons: ["core/kinds/weapons", documents(/\.smweapon$/, { action: "add", id: "new", name: "New" }, placing)],
  graphs: ["core/animation/graphs", documents(/\.graph$/, steps, {})],
  plays: ["core/kinds/plays", documents(/plays\/.*\.json$/, {}, { t: 1.5 })],
  "model-settings": [
    "core/kinds/model_settings",
    documents(/model(s|-settings\/.*)\.json$/, { mass: 3 }, { "*": firstModel, mass: 2, limit: 5, cursor: 0 }),
  ],
  arsenals: [
    "core/kinds/arsenals",
    documents(/weapons\.json$/, fight, { "*": firstWeapon, weapon: firstWeapon, health: 20, distance: 2 }),
  ],
  recordings: [
    "core/animation/replay core/animation/graphs",
    documents(/\.recording$/, {}, { first: 0, last: 5, step: 3, to: "root/body/idle", graph: "recorded", pose: false }),
  ],
  data: ["core/schema core/kinds/data", () => suite((schema, data) => `${data}\f${schema}`)],
  schemas: ["core/schema", () => suite((schema) => schema)],
  csv: ["core/data/sheets core/kinds/arsenals/kind.c core/kinds/model_settings/kind.c"],
  gltf: ["core/import/gltf", files(/\.(glb|gltf|vrm|vrma)$/)],
  meshopt: ["core/import/gltf/meshopt.c"],
  fbx: ["api/convert/program/objects.c api/convert/program/copy.c api/convert/program/ascii.c", files(/\.fbx$/)],
  wav: ["core/kinds/plays/audio.c", files(/sounds\/.*\.wav$/)],
  "lip-sync": ["core/kinds/plays/lip_sync.c", files(/audio\/.*\.json$/)],
  atlas: ["core/kinds/arsenals/atlas.c", files(/\.atlas$/)],
  bundle: ["core/data/library/bundle.c"],
  patterns: ["core/data/files/patterns.c core/base/glob.c"],
  "project-file": ["core/kinds/settings"],
  intake: ["api/intake/secrets.c api/intake/names.c"],
  pointer: ["api/wire/pointer.c"],
  handshake: ["api/hosts/posix/handshake.c"],
  websocket: ["server/net/frame_reader.c"],
  message: ["api/wire/types.c"],
  frame: ["api/wire/unpack.c"],
};

export function seedsOf(target) {
  return (targets[target][1]?.() ?? []).filter((seed) => Buffer.byteLength(seed) <= LARGEST);
}

/** In libFuzzer's format: each short string of the sources, bare, as a JSON string and as a member. */
export function dictionaryOf(target) {
  const source = targets[target][0]
    .split(" ")
    .flatMap(walk)
    .map((path) => readFileSync(path, "utf8"));
  const words = new Set([...source.join("").matchAll(/"([\w.:/#+*<>=!&|()-]{1,30})"/g)].map((match) => match[1]));
  return [...words]
    .flatMap((word) => [word, `"${word}"`, `"${word}":1,`, `"${word}":"a",`, `"${word}":[{}],`])
    .map((entry) => JSON.stringify(entry))
    .join("\n");
}
