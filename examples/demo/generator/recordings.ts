// Writes the demo's recordings, after `make build`: npx tsx examples/demo/generator/recordings.ts [BACKLOT]
// Each starts as scripted inputs on an empty graph. Accepting it then makes it expect what the real graph does.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const hold = (seconds: number, inputs: object, more = {}) => ({ inputs, ...more, count: Math.round(seconds * 60) });

const scripts = {
  "walk-run-stop": {
    note: "Walks, breaks into a run, waves, stops, and jumps.",
    steps: [
      hold(0.5, { speed: 0 }),
      hold(1.5, { speed: 1.4 }),
      hold(1.5, { speed: 4 }),
      hold(2, { greet: true, mood: 1 }),
      hold(1.5, { speed: 0 }),
      hold(0.7, { jump: true, airborne: true }),
      hold(0.8, { airborne: false, hurt: true }),
    ],
  },
  "strafe-and-slash": {
    note: "Aims while strafing, and a slash cuts the aim short. Then a combo of three.",
    steps: [
      hold(1, { speed: 1.4, moveZ: 1 }),
      hold(1, { aiming: true, aimHeight: 0.8 }, { ik: { reach: { target: [0.1, 1.3, 0.4], weight: 0.8 } } }),
      hold(1, { moveX: 1, moveZ: 0 }),
      hold(1.5, { attack: true }, { ik: { reach: { target: [0.1, 1.3, 0.4], weight: 0 } } }),
      hold(1, { aiming: false }),
      hold(0.5, { attack: true }),
      hold(0.35, { attack: true }),
      hold(1.5, { attack: true }),
    ],
  },
};

const project = fileURLToPath(new URL("../project", import.meta.url));
mkdirSync(join(project, "recordings"), { recursive: true });
for (const [name, { note, steps }] of Object.entries(scripts)) {
  const recording = {
    type: "BacklotRecording",
    schemaVersion: "1.0",
    graph: "graphs/fighter.graph",
    note,
    start: { snapshot: { type: "BacklotSnapshot" } },
    steps: steps.map((step, index) => (index ? step : { dt: 1 / 60, ...step })),
    graphs: [{ text: JSON.stringify({ root: { type: "empty" } }) }],
  };
  writeFileSync(join(project, `recordings/${name}.recording`), `${JSON.stringify(recording, null, 2)}\n`);
}
execFileSync(process.argv[2] ?? "build/bin/backlot", ["test", project, "--accept"], { stdio: "inherit" });
