// What the server accepts, a game takes: a running one, a new one, and one on a bundle.
import { join } from "node:path";
import { expect, test } from "vitest";
import { type Client, Peer, run, temporaryFolder, useDaemon, writeFiles } from "./support";
import { ALWAYS, NEVER, runner, startArena, unsaved, Watcher } from "./support/games";
import { ANYWAY, arsenal, modelSettings, play, weapon } from "./support/samples";

// A game keeps the default limit, so it can't read every graph that this server can.
const daemon = useDaemon({ flags: ["--max-expression", "9000"] });
const BEYOND_GAMES = runner(`speed > 100${" ".repeat(5000)}or speed > 200`);

const seqOf = async (api: Client): Promise<number> => (await api.get("manifest")).json.seq;
const applied = (editor: Peer, wanted: number) => editor.next("applied", ({ seq }) => seq >= wanted);

async function expectNewGamesToStart(api: Client) {
  const flags = ["--steps", "1", "--characters", "1"];
  const fresh = await run("arena", ["--project", api.project, ...flags], { env: daemon.env });
  expect(fresh).toMatchObject({ status: 0, stdout: expect.stringContaining(`running revision ${await seqOf(api)}\n`) });
  expect((await api.post("releases", { name: "v1" })).status).toBe(201);
  const file = join(temporaryFolder(), "game.bundle");
  expect((await run("backlot", ["bundle", "v1", file, "--project", api.project], { env: daemon.env })).status).toBe(0);
  expect(await run("arena", ["--bundle", file, ...flags])).toMatchObject({ status: 0 });
  return fresh;
}

test("a side file with a wrong type, and then its weapon, cost a game only that side file", async () => {
  const api = await daemon.project({ "hero.graph": NEVER });
  const arena = await startArena(daemon, api);
  const hero = await Watcher.join(api);
  const files = { "sword.backlot.json": { events: 5 }, "sword.smweapon": weapon() };
  await api.store({ ...files, "hero.graph": ALWAYS });
  await hero.inState("root/run");
  await arena.waitForOutput(/does without this side file: sword.backlot.json:1:11: /, { stream: "stderr" });
  expect((await api.get("problems")).json.items).toContainEqual(
    expect.objectContaining({ path: "sword.backlot.json", severity: "error" }),
  );
  expect((await expectNewGamesToStart(api)).stderr).toContain("sword.backlot.json:1:11");
  const folder = writeFiles({
    "sword.backlot.json": '{"events":5}',
    "sword.smweapon": JSON.stringify(weapon()),
    "hero.graph": JSON.stringify(NEVER),
  });
  expect(await run("arena", ["--dir", folder, "--steps", "1"])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("sword.backlot.json:1:11"),
  });

  const trial = await hero.ask("try", { files: unsaved("sword.backlot.json", { events: "none" }) });
  expect(trial).toMatchObject({ type: "error", message: expect.stringContaining("sword.backlot.json") });
  await arena.stop();
});

test("a side file is checked by the kind that its owner is stored as", async () => {
  const api = await daemon.project({ "w.json": arsenal() });
  await api.store({ "w.json": {} });
  expect((await api.put("files/w.backlot.json", { upgrades: 5 }, ANYWAY)).status).toBe(422);
});

test("a document beyond the game's limits is refused once, and then stops nothing", async () => {
  const api = await daemon.project({ "hero.graph": NEVER, "z.graph": NEVER });
  const arena = await startArena(daemon, api);
  const hero = await Watcher.join(api);
  await api.store({ "hero.graph": BEYOND_GAMES });
  expect(await hero.editor.next("rejected")).toMatchObject({
    seq: 3,
    reason: expect.stringContaining("max-expression"),
  });
  await applied(hero.editor, await api.store({ "sword.smweapon": weapon() }));
  await hero.inState("root/idle");
  expect((await expectNewGamesToStart(api)).stderr).toContain("max-expression");
  await api.store({ "hero.graph": ALWAYS });
  await hero.inState("root/run");
  await arena.stop();
});

test("a character follows its graph's rename in its state, and outlasts its deletion", async () => {
  const api = await daemon.project({ "hero.graph": ALWAYS });
  const arena = await startArena(daemon, api);
  const hero = await Watcher.join(api);
  await hero.inState("root/run");
  await applied(hero.editor, await api.store({ "hero.graph": NEVER }));
  expect((await api.post("renames", { path: "hero.graph", to: "graphs/knight.graph" })).status).toBe(201);
  await hero.editor.next("instance.added", ({ path }) => path === "graphs/knight.graph");
  await applied(hero.editor, 3);
  expect((await hero.frame()).active[0].path).toBe("root/run");

  const leaves = structuredClone(NEVER);
  leaves.root.children[1]?.transitions.push({ to: "idle", condition: "speed >= 0" });
  await api.store({ "graphs/knight.graph": leaves });
  await hero.inState("root/idle");
  await api.delete("files/graphs/knight.graph", ANYWAY);
  await applied(hero.editor, await api.store({ "sword.smweapon": weapon() }));
  await hero.inState("root/idle");
  await arena.waitForOutput(/knight.graph is gone/, { stream: "stderr" });
  expect(hero.editor.received.filter(({ type }) => type === "rejected")).toEqual([]);
  await arena.stop();
});

/** Texts for each sort of path: sound ones, ones with errors, ones of another kind, and ones that only look like one. */
const TEXTS: Record<string, unknown[]> = {
  ".smweapon": [weapon(), weapon("axe"), { id: "x", postures: [] }, "{"],
  ".graph": [NEVER, ALWAYS, { root: {} }],
  ".json": [
    arsenal(),
    modelSettings(),
    play(),
    {},
    [1],
    '{"A": {"slotType": "melee"},}',
    '{"1": {"mass": 1}',
    { A: { slotType: 5 } },
  ],
  ".backlot.json": [
    {},
    { events: [{ event: "go", posture: "held" }] },
    { events: 5, upgrades: 5, catalogue: 5 },
    { upgrades: [{ weapon: "WRENCH", after: "WRENCH" }] },
    { catalogue: { x: {} } },
    { schemaVersion: "9.0" },
    "{",
  ],
};

const SEEDS = Array.from({ length: Number(process.env.ACCEPT_SEEDS ?? 4) }, (_, i) => i + 1);

test.each(SEEDS)("a game takes every commit of files that come in any order, seed %d", async (seed) => {
  let state = seed * 7919;
  const choose = <T>(among: readonly T[]) => {
    state = (state * 48271) % 2147483647;
    return among[state % among.length] as T;
  };
  const api = await daemon.project({ "0.graph": NEVER });
  const editor = await Peer.join(api, "editor");
  const arena = await startArena(daemon, api);
  await editor.next("instance.added");
  let heroPath = "0.graph";
  let commits = 0;
  for (let round = 0; round < 80; round++) {
    const ending = choose([...Object.keys(TEXTS), ".backlot.json", ".json"]);
    const anyPath = () => choose(["a", "b", "c"]) + ending;
    const put = () => api.put(`files/${anyPath()}?draft=${choose([true, false])}`, choose(TEXTS[ending] ?? []), ANYWAY);
    const renameHero = () => {
      const path = heroPath;
      heroPath = `0-${round}.graph`;
      return api.post("renames", { path, to: heroPath });
    };
    const reply = await choose([
      ...Array<typeof put>(6).fill(put),
      () => api.delete(`files/${anyPath()}?force=true`, ANYWAY),
      () => api.post("renames", { path: anyPath(), to: anyPath() }),
      () => api.post("restores", { at: 1 + (state % (commits + 1)), paths: [anyPath()] }),
      renameHero,
    ])();
    expect(reply.status).toBeLessThan(500);
    const seq = await seqOf(api);
    if (seq - 1 === commits) continue;
    commits = seq - 1;
    const answer = await editor.next(undefined, (m) => /^(applied|rejected)$/.test(m.type) && m.seq === seq);
    expect(answer).toMatchObject({ type: "applied" });
  }
  expect(commits).toBeGreaterThan(20);
  expect(editor.received.findLast(({ type }) => type === "instance.added")?.path).toBe(heroPath);
  await arena.stop();
  await expectNewGamesToStart(api);
});
