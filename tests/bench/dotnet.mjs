// What C# adds to the frame of a C game: 500 characters on a two-clip blend, each steered, updated and posed.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { TOKEN, withDaemon } from "./support/daemon.mjs";

const OUT = "build/bench/dotnet";
const PACKAGE = "build/sdk/dotnet";
const MOST = 1.1;
const MODEL = "models/mannequin.glb";
const graph = {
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
    events: [0.25, 0.75].map((time) => ({ name: "footstep", time })),
  },
};
const shell = (command) => execFileSync("sh", ["-ec", command], { encoding: "utf8" });

mkdirSync(OUT, { recursive: true });
await withDaemon(async (url) => {
  async function ask(method, path, body) {
    const headers = { Authorization: `Bearer ${TOKEN}`, "Content-Type": "application/json", "If-None-Match": "*" };
    if (method !== "PUT") delete headers["If-None-Match"];
    const reply = await fetch(`${url}/api/v1/projects/demo/${path}`, { method, headers, body: JSON.stringify(body) });
    if (!reply.ok) throw new Error(await reply.text());
    return Buffer.from(await reply.arrayBuffer());
  }
  await ask("PUT", "files/blend.graph", graph);
  await ask("POST", "releases", { name: "bench" });
  writeFileSync(`${OUT}/bundle`, await ask("GET", "releases/bench/bundle"));
});

copyFileSync(`${PACKAGE}/Plugins/x86_64/libbacklot_native.so`, `${OUT}/libbacklot_native.so`);
shell(`cc -O2 -shared -fPIC -fno-plt -Icore/include -Iapi/include tests/bench/dotnet/frame.c -o ${OUT}/libframe.so \\
    -L${OUT} -lbacklot_native '-Wl,-rpath,$ORIGIN'
  mcs -optimize -unsafe -r:System.Numerics,System.Net.Http -out:${OUT}/frames.exe tests/bench/dotnet/*.cs ${PACKAGE}/Runtime/*.cs`);

const [ratio, native, managed] = shell(`mono ${OUT}/frames.exe ${OUT}/bundle`).split(" ").map(Number);
const what = `500 characters, C# on Mono over C (${managed.toFixed(0)} and ${native.toFixed(0)} us)`;
console.log(`${what.padEnd(72)} ${ratio.toFixed(3).padStart(7)}  ${ratio <= MOST ? "within" : "MISSES"} ${MOST}`);
