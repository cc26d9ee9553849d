// A graph's logic as a user meets it: the cases in tests/cases/graphs, sub-graphs, and recordings through edits.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { type Client, ROOT, useDaemon } from "./support";

const daemon = useDaemon();
const ANY = { "if-match": "*" };

function filesOf(name: string) {
  const folder = join(ROOT, "tests/cases/graphs", name);
  return Object.fromEntries(readdirSync(folder).map((file) => [file, readFileSync(join(folder, file))]));
}
const simulate = async (api: Client, graph: string, request: object) =>
  (await api.post(`graphs/${graph}/simulate`, request)).json.frames;
const at = (step: number, set: object) => ({ step, set });

test.each([
  ["trigger-lost", "combo", 120, 1 / 60, [at(2, { press: true }), at(20, { press: true })], "first second"],
  ["trigger-lost", "nested", 30, 1 / 60, [at(2, { press: true, armed: true })], "swing"],
  ["event-in-fade-out", "one", 120, 1 / 60, [at(2, { go: true })], "done"],
  ["footsteps-in-blend", "gait", 20, 0.05, [at(0, { speed: 0.45 }), at(3, { speed: 0.55 })], "left right"],
  ["keep-phase", "one", 3, 0.25, [at(1, { fast: true })], "step"],
])("%s: %s fires each event once", async (name, graph, steps, dt, inputs, events) => {
  const frames = await simulate(await daemon.project(filesOf(name)), graph, { steps, dt, inputs });
  expect(frames.flatMap((frame) => frame.events.map((event) => event.name)).join(" ")).toBe(events);
});

test("a long idle does not set the pace of a walk", async () => {
  const api = await daemon.project(filesOf("idle-sets-walk-pace"));
  const frames = await simulate(api, "one", { steps: 10, dt: 0.1, inputs: [at(0, { speed: 0.7 })], pose: true });
  const moved = frames.reduce((sum: number, { pose }) => sum + Math.hypot(...pose.motion.slice(0, 3)), 0);
  expect(moved).toBeCloseTo(0.7, 3);
});

const loop = (name: string, more = {}) => ({ name, type: "simple", animations: [{ slot: name }], ...more });
const hero = (speed = "speed", run = "run", threshold = 2) => ({
  inputs: [{ name: speed }],
  sets: [{ animations: { idle: { length: 1 }, run: { length: 1 } } }],
  root: {
    type: "stateMachine",
    children: [
      loop("idle", { transitions: [{ to: run, condition: `${speed} > ${threshold}` }] }),
      loop("run", { name: run, transitions: [{ to: "idle", condition: `${speed} < 1` }] }),
    ],
  },
});
const running = (...graphs: string[]) => ({
  root: { type: "layers", children: graphs.map((graph, index) => ({ name: `${index}`, type: "graph", graph })) },
});

describe("a sub-graph", () => {
  test("is a reference that follows a rename", async () => {
    const api = await daemon.project({ "hero.graph": hero(), "orc.graph": running("hero.graph") });
    expect((await api.post("renames", { path: "hero.graph", to: "shared/biped.graph" })).status).toBeLessThan(300);
    const frames = await simulate(api, "orc", { steps: 2, dt: 1, inputs: [at(0, { speed: 3 })] });
    expect(frames[1].active.map(({ path }) => path)).toEqual(["root/0/run"]);
  });

  test("has a state renamed in each transition that names it, however deep it is run", async () => {
    const entering = (graph: string, to: string) => ({
      root: {
        type: "stateMachine",
        children: [
          { name: "run", type: "empty", transitions: [{ to }, { to: "run" }] },
          { name: "body", type: "graph", graph },
        ],
      },
    });
    const files = (run: string, body = "body") => ({
      "hero.graph": hero("speed", run),
      "twin.graph": hero(),
      "orc.graph": entering("hero.graph", `body/${run}`),
      "elf.graph": entering("twin.graph", "body/run"),
      "boss.graph": entering("orc.graph", `body/${body}/${run}`),
    });
    const api = await daemon.project(files("run"));
    const rename = (path: string, to: string) => api.post("renames", { path, pointer: "/root/children/1/name", to });
    expect((await rename("hero.graph", "a/b")).status).toBe(422);
    expect((await rename("hero.graph", "idle")).status).toBe(409);
    expect((await rename("hero.graph", "sprint")).json.changes).toHaveLength(3);
    for (const [path, graph] of Object.entries(files("sprint")))
      expect((await api.get(`files/${path}`)).json, path).toEqual(graph);
    await rename("orc.graph", "legs");
    expect((await api.get("files/boss.graph")).json).toEqual(files("sprint", "legs")["boss.graph"]);
    expect((await api.get("problems")).json.items.filter(({ severity }) => severity === "error")).toEqual([]);
  });

  test("is refused when it would run itself, or multiply past the node limit", async () => {
    const api = await daemon.project({ "0.graph": hero(), "1.graph": running("0.graph") });
    const cycle = await api.put("files/0.graph", running("1.graph"), ANY);
    expect([cycle.status, cycle.text]).toEqual([422, expect.stringContaining("run each other without end")]);
    let reply = cycle;
    for (let level = 2; level === 2 || (reply.status < 300 && level < 9); level++)
      reply = await api.put(`files/${level}.graph`, running(...Array(12).fill(`${level - 1}.graph`)));
    expect([reply.status, reply.text]).toEqual([422, expect.stringMatching(/max-nodes|max-document/)]);
  });
});

describe("a recording", () => {
  async function recorded(files: Record<string, unknown>, graph: string, steps: object[]) {
    const start = { snapshot: { type: "BacklotSnapshot" } };
    const graphs = [{ text: '{"root":{"type":"empty"}}' }];
    const api = await daemon.project({ ...files, "a.recording": { graph, start, steps, graphs } });
    const accept = async () => expect((await api.put("recordings/a/accepted", undefined, ANY)).status).toBe(200);
    await accept();
    const difference = async () => (await api.get("recordings/a/what-if")).json.difference?.sentence ?? "";
    const after = async (path: string, content: unknown) => {
      expect((await api.put(`files/${path}`, content, ANY)).status).toBeLessThan(300);
      return difference();
    };
    return { api, accept, difference, after };
  }
  const SPRINT = [
    { dt: 0.1, count: 3 },
    { inputs: { speed: 2.5 }, count: 5 },
  ];

  test("follows the rename of an input and of a node, and still tests them once accepted", async () => {
    const { api, accept, after } = await recorded({ "hero.graph": hero() }, "hero.graph", SPRINT);
    expect(await after("hero.graph", hero("pace", "sprint"))).toBe("");
    await accept();
    expect((await api.get("files/a.recording")).json.steps[1].inputs).toEqual({ pace: 2.5 });
    expect(await after("hero.graph", hero("pace", "sprint", 3))).toContain("`root/sprint` was active, and now is not");
  });

  test("never passes while it sets an input that nothing has", async () => {
    const { difference } = await recorded({ "hero.graph": hero("pace") }, "hero.graph", SPRINT);
    expect(await difference()).toContain("it sets `speed`, which the graph doesn't have");
  });

  test("carries its sub-graphs, and fails when one is edited", async () => {
    const files = { "hero.graph": hero(), "orc.graph": running("hero.graph") };
    const { api, after } = await recorded(files, "orc.graph", SPRINT);
    expect(await after("hero.graph", hero("speed", "run", 3))).toContain("`root/0/run` was active, and now is not");
    expect((await api.get("recordings/a/frames")).json.frames.at(-1).active[0].path).toBe("root/0/run");
  });

  test("remembers which clips travel", async () => {
    const steps = [{ dt: 0.1, inputs: { speed: 0.7 }, count: 5 }];
    const { api, difference } = await recorded(filesOf("idle-sets-walk-pace"), "one.graph", steps);
    expect(await difference()).toBe("");
    expect((await api.get("recordings/a/frames")).json.frames[4].active[0].phase).toBeCloseTo(0.5);
  });

  test("fails when a mask or a clip's keys change the pose, and not when its files move", async () => {
    const model = JSON.parse(filesOf("idle-sets-walk-pace")["walker.gltf"].toString());
    const graph = (bones: string[]) => ({
      rig: "walker.gltf",
      sets: [{ animations: { idle: "walker.gltf#idle", walk: "walker.gltf#walk" } }],
      masks: [{ name: "part", bones }],
      root: { type: "layers", children: [loop("idle"), loop("walk", { mask: "part" })] },
    });
    const files = { "walker.gltf": model, "one.graph": graph(["root"]) };
    const { api, difference, after } = await recorded(files, "one.graph", [{ dt: 1 / 60, count: 45 }]);
    const POSED = "Step 29 differs, at 0.5 s: `root` is posed differently";
    expect(await after("one.graph", graph(["nothing"]))).toContain(POSED);
    expect((await api.get("recordings/a/what-if")).json.difference.pose).toBe(true);
    expect(await after("one.graph", graph(["root"]))).toBe("");
    const still = structuredClone(model);
    still.animations.find(({ name }) => name === "walk").channels[0].target.path = "scale";
    expect(await after("walker.gltf", still)).toContain(POSED);
    expect(await after("walker.gltf", model)).toBe("");
    expect((await api.post("renames", { path: "walker.gltf", to: "models/dummy.gltf" })).status).toBeLessThan(300);
    expect(await difference()).toBe("");
  });
});
