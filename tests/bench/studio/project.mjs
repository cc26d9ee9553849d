// Makes a studio's project from the demo's mannequin: graphs that each have their own rig and share the clips.
import { createHash, randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { PROJECT } from "../server/programs.mjs";

const DEMO = "examples/demo/project";
const CLIPS = 228;
const SOURCES = ["idle", "slash", "talk", "walk", "walkInPlace", "wave"];

/** A GLB file with `change` made to its JSON. */
function edited(glb, change) {
  const end = 20 + glb.readUInt32LE(12);
  const json = JSON.parse(glb.subarray(20, end));
  change(json);
  const text = Buffer.from(JSON.stringify(json));
  const padded = Buffer.concat([text, Buffer.alloc(-text.length & 3, " ")]);
  const out = Buffer.concat([glb.subarray(0, 20), padded, glb.subarray(end)]);
  out.writeUInt32LE(out.length, 8);
  out.writeUInt32LE(padded.length, 12);
  return out;
}

const range = (count) => Array.from({ length: count }, (_, i) => i);

export function graph(number, blendLength = 0.2) {
  const slots = range(CLIPS).map((i) => `clip${i}`);
  const children = slots.map((slot, i) => ({
    name: slot,
    type: "simple",
    selectable: true,
    condition: `action == ${i}`,
    animations: [{ slot }],
  }));
  return JSON.stringify({
    type: "BacklotGraph",
    schemaVersion: "1.0",
    rig: `rigs/rig${number}.glb`,
    inputs: [{ name: "action", type: "float" }],
    slots,
    sets: [{ name: "all", animations: Object.fromEntries(slots.map((slot) => [slot, `clips/${slot}.vrma`])) }],
    root: { name: "root", type: "stateMachine", blendLength, children },
  });
}

/** At 100%: 200 graphs, 20,000 files, 2 GB and 50,000 commits. At 0%, one graph with its rig and clips. */
export async function fill(server, percent) {
  const graphs = Math.max(1, percent * 2);
  const commit = (changes) => server.call("POST", `${PROJECT}/commits`, JSON.stringify({ message: "Work", changes }));
  const add = async (count, pathOf, bytesOf) => {
    for (let first = 0; first < count; first += 50) {
      const changes = range(Math.min(50, count - first)).map(async (i) => {
        const bytes = bytesOf(first + i);
        const sha256 = createHash("sha256").update(bytes).digest("hex");
        await server.call("PUT", `${PROJECT}/blobs/${sha256}`, bytes);
        return { op: "put", path: pathOf(first + i), sha256 };
      });
      await commit(await Promise.all(changes));
    }
  };
  const numbered = (path, number) => edited(readFileSync(`${DEMO}/${path}`), (json) => (json.extras = { number }));
  await add(
    CLIPS,
    (i) => `clips/clip${i}.vrma`,
    (i) => numbered(`clips/${SOURCES[i % SOURCES.length]}.vrma`, i),
  );
  await add(
    graphs,
    (i) => `rigs/rig${i}.glb`,
    (i) => numbered("models/mannequin.glb", i),
  );
  await add(graphs, (i) => `graphs/character${i}.graph`, graph);
  await add(
    Math.max(0, percent * 200 - CLIPS - graphs * 2),
    (i) => `textures/set${Math.floor(i / 100)}/texture${i}.dds`,
    () => randomBytes(100_000),
  );
  for (let first = 0; first < percent * 500; first += 20)
    await Promise.all(range(20).map((i) => commit([{ op: "put", path: `notes/${i}.txt`, text: `${first}` }])));
}
