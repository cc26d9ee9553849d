import { writeFileSync } from "node:fs";
import { TOKEN, withDaemon } from "./daemon.mjs";

const MODEL = "models/mannequin.glb";
const graphWith = (events) => ({
  rig: MODEL,
  inputs: [{ name: "speed", type: "float" }],
  sets: [{ name: "plain", animations: { walk: `${MODEL}#walk`, run: `${MODEL}#run` } }],
  root: {
    name: "move",
    type: "blend1d",
    input: "speed",
    animations: [
      { slot: "walk", value: 1.4 },
      { slot: "run", value: 4 },
    ],
    events,
  },
});

/** Writes a bundle of the demo with one more graph, "blend": a walk and a run, blended by `speed`. */
export async function writeBlendBundle(file, events = []) {
  await withDaemon(async (url) => {
    async function ask(method, path, body) {
      const headers = { Authorization: `Bearer ${TOKEN}`, "Content-Type": "application/json", "If-None-Match": "*" };
      if (method !== "PUT") delete headers["If-None-Match"];
      const reply = await fetch(`${url}/api/v1/projects/demo/${path}`, { method, headers, body: JSON.stringify(body) });
      if (!reply.ok) throw new Error(await reply.text());
      return Buffer.from(await reply.arrayBuffer());
    }
    await ask("PUT", "files/blend.graph", graphWith(events));
    await ask("POST", "releases", { name: "bench" });
    writeFileSync(file, await ask("GET", "releases/bench/bundle"));
  });
}
