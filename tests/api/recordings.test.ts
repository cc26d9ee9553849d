// Recordings over REST, in releases and through `backlot test`.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ADMIN_TOKEN, type Client, ROOT, run, useDaemon, writeFiles } from "./support";

const daemon = useDaemon();

const state = (name: string, transitions: object[] = []) => ({
  name,
  type: "simple",
  animations: [{ slot: "clip" }],
  transitions,
});
const graph = (threshold = 2) =>
  JSON.stringify({
    inputs: [{ name: "speed" }],
    sets: [{ animations: { clip: { length: 1 } } }],
    root: {
      type: "stateMachine",
      blendLength: 0,
      children: [
        state("idle", [
          { to: "run", condition: `speed > ${threshold}` },
          { to: "fall", condition: "speed < 0" },
        ]),
        state("run"),
        state("fall"),
      ],
    },
  });

// Version 1.0, as a game wrote it from step 100 on. It must go on being read just so.
const recording = (note = "Slow to run") => `{"type":"BacklotRecording","schemaVersion":"1.0",
"graph":"graphs/hero.graph",
"note":${JSON.stringify(note)},
"start":{"graph":0,"snapshot":{"type":"BacklotSnapshot","schemaVersion":"1.0","step":100,"time":25,"random":"7","set":0,
"inputs":{"speed":{"value":0,"wanted":1.5}},"ik":{},"nodes":[{"path":"root"},{"path":"root/idle","from":24.75,"to":25,
"loops":true,"playedBefore":24.75,"played":25,"advanced":true,"clips":[{"slot":"clip","index":0,"weight":1}]}],"owed":[]}},
"steps":[
{"dt":0.25,"count":3},
{"inputs":{"speed":2.5},"count":2}
],
"graphs":[
{"lengths":[1],"text":${JSON.stringify(graph())}}
]}
`;

const files = (threshold = 2) => ({ "graphs/hero.graph": graph(threshold), "recordings/slow.recording": recording() });
const ANY = { "if-match": "*" };
const DIFFERS = "Step 103 differs, at 26 s: `root/run` was active, and now is not.";
const states = async (api: Client, query = "") =>
  (await api.get(`recordings/slow/frames${query}`)).json.frames.map(
    ({ step, active }) => `${step} ${active[0].path}@${active[0].phase}`,
  );

describe("a recording's routes", () => {
  test("give its frames and say why not, with no other file", async () => {
    const api = await daemon.project({ "recordings/slow.recording": recording() });
    expect(await states(api)).toEqual([
      "100 root/idle@0.25",
      "101 root/idle@0.5",
      "102 root/idle@0.75",
      "103 root/run@0",
      "104 root/run@0.25",
    ]);
    expect(await states(api, "?first=102&last=103")).toEqual(["102 root/idle@0.75", "103 root/run@0"]);
    expect((await api.get("recordings/slow/why-not?step=101&to=root/run")).json).toEqual({
      step: 101,
      answers: [
        {
          from: "root/idle",
          to: "root/run",
          way: "transition",
          transition: 0,
          outcome: "blocked",
          reason: "condition",
          sentence: "`speed > 2` was false because `speed` was 1.5.",
          condition: {
            text: "speed > 2",
            value: false,
            terms: [
              { text: "speed", start: 0, end: 5, value: 1.5, decisive: true },
              { text: "speed > 2", start: 0, end: 9, value: false, decisive: true },
            ],
          },
        },
      ],
    });
    for (const [route, status, detail] of [
      ["why-not?step=99", 404, "holds steps 100 to 104"],
      ["why-not?to=root/rnu", 404, 'Did you mean "root/run"?'],
      ["frames?first=soon", 422, "a step's number"],
      ["frames?graph=old", 422, '"recorded" or "current"'],
      ["what-if", 404, '"graphs/hero.graph", is not in the project'],
    ] as const) {
      const reply = await api.get(`recordings/slow/${route}`);
      expect([reply.status, reply.json.detail], route).toEqual([status, expect.stringContaining(detail)]);
    }
  });

  test("compare it with an unsaved graph and a saved one, and accept the change", async () => {
    const api = await daemon.project(files());
    expect((await api.get("recordings/slow/what-if")).json).toMatchObject({ same: true, ranges: [] });
    const unsaved = await api.post("unsaved", {
      path: "recordings/slow.recording",
      files: [{ path: "graphs/hero.graph", text: graph(3) }],
      call: { route: "what-if" },
    });
    await api.store({ "graphs/hero.graph": graph(3) });
    const saved = (await api.get("recordings/slow/what-if")).json;
    expect(unsaved.json.result).toEqual(saved);
    expect(saved).toMatchObject({
      same: false,
      ranges: [{ first: 103, last: 104 }],
      difference: {
        step: 103,
        sentence: DIFFERS,
        answers: [{ sentence: "`speed > 3` was false because `speed` was 2.5." }],
      },
    });
    expect((await api.get("recordings/slow/what-if?at=2")).json.same).toBe(true);
    expect(await states(api, "?first=104&graph=current")).toEqual(["104 root/idle@0.25"]);
    expect(await states(api, "?first=104")).toEqual(["104 root/run@0.25"]);

    expect((await api.put("recordings/slow/accepted", undefined)).status).toBe(200);
    expect((await api.get("recordings/slow/what-if")).json.same).toBe(true);
    expect(await states(api, "?first=104")).toEqual(["104 root/idle@0.25"]);
    expect((await api.get("recordings/slow")).text).toContain('{"dt":0.25,"count":3},\n{"inputs":{"speed":2.5}');
  });

  test("give coverage of one and of all, leaving out captures unless asked", async () => {
    const falling = recording().replace('"speed":2.5', '"speed":-1');
    const api = await daemon.project({ ...files(), "captures/1/fall.recording": falling });
    const unused = async (route: string) => {
      const { states, transitions } = (await api.get(route)).json;
      return [...states, ...transitions]
        .filter(({ used }) => !used)
        .map(({ path, from, to }) => path ?? `${from}>${to}`);
    };
    expect(await unused("recordings/fall/coverage")).toEqual(["root/run", "root/idle>root/run"]);
    expect(await unused("graphs/hero/coverage")).toEqual(["root/fall", "root/idle>root/fall"]);
    expect(await unused("graphs/hero/coverage?captures=true")).toEqual([]);
    await api.store({ "graphs/other.graph": graph() });
    expect((await api.get("graphs/other/coverage")).json.recordings).toBe(0);
  });

  test("give the poses that a simulation does, also once the model has been renamed", async () => {
    const demo = (path: string) => [path, readFileSync(join(ROOT, "examples/demo/project", path))];
    const api = await daemon.project(
      Object.fromEntries(
        ["models/mannequin.glb", "graphs/fighter.graph", "recordings/walk-run-stop.recording"].map(demo),
      ),
    );
    const inputs = [{ step: 30, set: { speed: 1.4 } }];
    const simulated = (await api.post("graphs/fighter/simulate", { steps: 61, dt: 1 / 60, inputs, pose: true })).json;
    const replayed = async () => (await api.get("recordings/walk-run-stop/frames?first=60&last=60&pose=true")).json;
    const { frames, skeletons } = await replayed();
    expect(frames[0].pose).toEqual(simulated.frames[60].pose);
    expect(skeletons[0].joints).toHaveLength(frames[0].pose.transforms.length / 10);
    expect((await api.post("renames", { path: "models/mannequin.glb", to: "people/dummy.glb" })).status).toBeLessThan(
      300,
    );
    expect((await replayed()).frames).toEqual(frames);
  });
});

test("a recording uses its graph, and follows it through a rename", async () => {
  const api = await daemon.project(files());
  expect((await api.get("references/graphs/hero.graph")).json.usedBy).toEqual([
    { path: "recordings/slow.recording", pointer: "/graph" },
  ]);
  expect((await api.delete("graphs/hero", ANY)).status).toBe(409);
  expect((await api.post("renames", { path: "graphs/hero.graph", to: "people/lead.graph" })).status).toBeLessThan(300);
  expect((await api.get("recordings/slow")).text).toBe(recording().replace("graphs/hero.graph", "people/lead.graph"));
  expect((await api.get("tests")).json).toMatchObject({ passed: true, results: [{ graph: "people/lead.graph" }] });
  expect((await api.get("problems?prefix=recordings/")).json.items).toEqual([]);
});

test("a recording that differs stops a promotion, and a capture does not", async () => {
  const api = await daemon.project({ ...files(3), "captures/1/bug.recording": recording() });
  await api.post("releases", { name: "one" });
  const refused = await api.put("channels/live", { release: "one" });
  expect([refused.status, refused.json.diagnostics]).toMatchObject([
    409,
    [{ path: "recordings/slow.recording", code: "recording-fails", message: DIFFERS }],
  ]);
  await api.put("recordings/slow/accepted", undefined);
  await api.post("releases", { name: "two" });
  expect((await api.put("channels/live", { release: "two" })).status).toBe(201);
});

describe("backlot test", () => {
  const FAILURE = `failed  recordings/slow.recording
        Note: Slow to run
        ${DIFFERS}
        Into root/run: \`speed > 3\` was false because \`speed\` was 2.5.
graphs/hero.graph: 1 of 3 states and 0 of 2 transitions used
Replayed 1 recording: 0 passed, 1 failed, 0 could not be run.
`;

  test("fails once a folder's graph is edited, until the change is accepted", async () => {
    const folder = writeFiles(files());
    const passing = await run("backlot", ["test", folder, "--coverage"]);
    expect([passing.status, passing.stdout]).toEqual([0, expect.stringContaining("never in root/fall")]);
    writeFiles(files(3), folder);
    expect(await run("backlot", ["test", folder])).toEqual({ status: 1, stdout: FAILURE, stderr: "" });
    expect((await run("backlot", ["test", folder, "--accept"])).status).toBe(0);
    expect((await run("backlot", ["test", folder])).status).toBe(0);
    expect((await run("backlot", ["check", "--strict", folder])).stdout).toContain("valid recording, 5 steps");
  });

  test("does the same for a project", async () => {
    const api = await daemon.project(files(3));
    const env = { BACKLOT_URL: api.url, BACKLOT_TOKEN: ADMIN_TOKEN };
    const test = (...more: string[]) => run("backlot", ["test", "--project", api.project, ...more], { env });
    expect(await test()).toEqual({ status: 1, stdout: FAILURE, stderr: "" });
    expect((await test("--accept")).status).toBe(0);
    expect(JSON.parse((await test("--json")).stdout).passed).toBe(true);
    expect((await test("--at", "2")).status).toBe(1);
    expect(await test("--only", "none/")).toMatchObject({ status: 1, stderr: expect.stringContaining("no recording") });
  });

  test("writes JUnit in which users' text stays text, and accepts nothing that is broken", async () => {
    const folder = writeFiles({
      ...files(3),
      "recordings/slow.recording": recording('<b> & "\u0001'),
      "broken.recording": "{",
    });
    const junit = join(folder, "out/junit.xml");
    expect((await run("backlot", ["test", folder, "--junit", junit, "--accept"])).status).toBe(1);
    const xml = readFileSync(junit, "utf8");
    expect(xml).toContain('<testsuites name="backlot test" tests="2" failures="1" errors="1">');
    expect(xml).toContain(`<failure message="${DIFFERS}">Note: &lt;b&gt; &amp; &quot;\\`);
    expect(xml).toMatch(/<testcase name="broken.recording".*\n\s*<error message="It has an error at line 1/);
    expect(readFileSync(join(folder, "broken.recording"), "utf8")).toBe("{");
  });

  test("passes on the demo", async () => {
    const { status, stdout } = await run("backlot", ["test", join(ROOT, "examples/demo/project")]);
    expect([status, stdout]).toEqual([0, expect.stringContaining("2 passed")]);
  });
});
