// From a write's answer to the game's `applied`, in frames of the arena. It starts a server of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "ws";
import { stop, TOKEN, withDaemon } from "./support/daemon.mjs";

const [WRITES, FRAME] = [300, 1000 / 60];
const headers = { authorization: `Bearer ${TOKEN}` };

const GRAPH = { route: "graphs/fighter", path: "/constants/0/value" };
const CELL = { route: "data/dummies", path: "/near/secondsDown" };

async function edit(url, { route, path }, value) {
  const reply = await fetch(`${url}/api/v1/projects/demo/${route}`, {
    method: "PATCH",
    headers: { ...headers, "content-type": "application/json-patch+json" },
    body: JSON.stringify([{ op: "replace", path, value }]),
  });
  const answered = performance.now();
  if (!reply.ok) throw new Error(await reply.text());
  return { answered, seq: (await reply.json()).revision };
}

async function measure(url, characters, target) {
  const editor = new WebSocket(`${url.replace("http", "ws")}/api/v1/live`, { headers });
  const applied = new Map();
  let instances = 0;
  editor.on("message", (data) => {
    const { type, seq } = JSON.parse(data);
    if (type === "applied") applied.set(seq, performance.now());
    if (type === "instance.added") instances++;
  });
  const until = async (test) => {
    while (!test()) await once(editor, "message", { signal: AbortSignal.timeout(30_000) });
  };
  await once(editor, "open");
  editor.send(JSON.stringify({ type: "hello", role: "editor", project: "demo" }));
  const flags = ["--project", "demo", "--url", url, "--token", TOKEN, "--characters", `${characters}`];
  const arena = spawn("build/bin/arena", flags, { stdio: "ignore" });
  const frames = [];
  try {
    await until(() => instances === characters);
    for (let i = 0; i < WRITES; i++) {
      // So that writes fall on every part of a frame.
      await sleep(((i * 0.618) % 1) * FRAME);
      const { answered, seq } = await edit(url, target, 0.1 + i / 1e4);
      await until(() => applied.has(seq));
      frames.push((applied.get(seq) - answered) / FRAME);
    }
  } finally {
    await stop(arena);
    editor.close();
  }
  frames.sort((a, b) => a - b);
  const [median, high] = [0.5, 0.99].map((share) => frames[Math.ceil(share * WRITES) - 1]);
  const what = `Frames until ${target.route} is applied, ${characters} characters, 99th percentile`;
  console.log(`${what.padEnd(72)} ${high.toFixed(3).padStart(7)}  ${high <= 2 ? "within" : "MISSES"} 2`);
  console.log(`    median ${median.toFixed(2)}`);
}

await withDaemon(async (url) => {
  for (const characters of [4, 1000]) await measure(url, characters, GRAPH);
  await measure(url, 4, CELL);
});
