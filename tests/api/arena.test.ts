import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { type Client, Daemon, Peer, ROOT, run, start, useDaemon, writeFiles } from "./support";

const DEMO = join(ROOT, "examples/demo/project");

const graph = (condition: string) => ({
  inputs: [{ name: "speed", type: "float" }],
  sets: [{ name: "plain", animations: { clip: { length: 1 } } }],
  root: {
    name: "root",
    type: "stateMachine",
    blendLength: 0,
    children: [
      { name: "idle", type: "simple", animations: [{ slot: "clip" }], transitions: [{ to: "move", condition }] },
      {
        name: "move",
        type: "simple",
        animations: [{ slot: "clip" }],
        transitions: [{ to: "idle", condition: "speed < 0" }],
      },
    ],
  },
});
const NEVER = graph("speed < 0");
const ALWAYS = graph("speed >= 0");

const club = (joint: string) => ({ id: "club", postures: [{ id: "held", name: "Held", attachmentPoint: joint }] });

/** Starts an arena of one character on a game's token, and an editor that is attached to that character. */
async function watchArena(daemon: Daemon, project: Client) {
  const env = { ...daemon.env, BACKLOT_TOKEN: await daemon.token("game", project.project) };
  const arena = start("arena", ["--project", project.project, "--characters", "1"], { env });
  return { arena, ...(await attach(project)) };
}

async function attach(project: Client) {
  const editor = await Peer.join(project, "editor");
  const { game, instance } = await editor.next("instance.added");
  editor.send({ type: "attach", game, instance });
  return { editor, game, instance };
}

const inState = (editor: Peer, path: string) => editor.next("frame", (frame) => frame.active[0]?.path === path);

describe("with no server", () => {
  const hash = async (...flags: string[]) => (await run("arena", ["--dir", DEMO, "--steps", "900", ...flags])).stdout;

  test("the hash depends on the seed and on nothing else", async () => {
    const first = await hash("--seed", "7");
    expect(first).toMatch(/^hash [0-9a-f]{16}\n$/);
    expect(await hash("--seed", "7")).toBe(first);
    expect(await hash("--seed", "8")).not.toBe(first);
  });

  test("it performs the play and weighs the props", async () => {
    const hashWith = async (path: string, old: string, replacement: string) => {
      const folder = writeFiles({ [path]: readFileSync(join(DEMO, path), "utf8").replace(old, replacement) });
      cpSync(DEMO, folder, { recursive: true, force: false });
      return (await run("arena", ["--dir", folder, "--steps", "30", "--characters", "1"])).stdout;
    };
    const hashes = [
      await hashWith("plays/gate.json", "", ""),
      await hashWith("plays/gate.json", '"z": -0.8', '"z": 0'),
      await hashWith("scriptfiles/3dandreas/models.backlot.json", "HAY_BALE", "GRAVEL"),
    ];
    expect(new Set(hashes).size).toBe(3);
  });

  test("its characters are posed: another clip of the same length changes the hash", async () => {
    const text = (path: string) => readFileSync(join(DEMO, path));
    const hashWith = async (clip: string) => {
      const folder = writeFiles({
        "models/mannequin.glb": text("models/mannequin.glb"),
        "a.graph": text("graphs/fighter.graph").toString().replaceAll(/#\w+/g, clip),
      });
      return (await run("arena", ["--dir", folder, "--steps", "30"])).stdout;
    };
    expect(await hashWith("#walk")).not.toBe(await hashWith("#walkBack"));
  });

  test.each(["configs/weapons.json", "resources/weapons/sword.backlot.json"])("the arena uses %s", async (path) => {
    const folder = writeFiles({});
    cpSync(DEMO, folder, { recursive: true, filter: (source) => source !== join(DEMO, path) });
    expect((await run("arena", ["--dir", folder, "--steps", "900", "--seed", "7"])).stdout).not.toBe(
      await hash("--seed", "7"),
    );
  });

  test.each([
    [{ "a.graph": '{"root": {"name": "r", "type": "simpel"}}' }, /a\.graph:1:32: .*"simple"/],
    [{ "notes.txt": "" }, /no graph/],
  ])("a folder that can't be run is named for its fault: %j", async (files, message) => {
    const { status, stderr } = await run("arena", ["--dir", writeFiles(files), "--steps", "1"]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
  });

  test.each([[[]], [["--dir"]], [["--dir", DEMO, "--characters", "1.5"]], [["--dri", DEMO]]])(
    "%j is wrong usage",
    async (flags) => {
      const { status, stderr } = await run("arena", flags);
      expect([status, stderr]).toEqual([2, expect.stringContaining("Usage: arena")]);
    },
  );
});

describe("attached", () => {
  const daemon = useDaemon({ flags: ["--demo"] });

  test("it plays as it does from a folder", async () => {
    const flags = ["--steps", "90", "--seed", "3"];
    const attached = await run("arena", ["--project", "demo", ...flags], { env: daemon.env });
    expect(attached.stdout).toBe(`running revision 1\n${(await run("arena", ["--dir", DEMO, ...flags])).stdout}`);
  });

  test("an edit reaches a running character, whose steps go on", async () => {
    const project = await daemon.project({ "hero.graph": NEVER });
    const { editor, game, arena } = await watchArena(daemon, project);
    const before = await inState(editor, "root/idle");
    const seq = await project.store({ "hero.graph": ALWAYS });
    expect(await editor.next("applied", (applied) => applied.seq === seq)).toEqual({ type: "applied", seq, game });
    const after = await inState(editor, "root/move");
    const steps = editor.received.filter((message) => message.type === "frame").map((frame) => frame.step);
    expect(after.step).toBeGreaterThan(before.step);
    expect(steps).toEqual(steps.map((_, index) => steps[0] + index));
    expect((await arena.stop()).status).toBe(0);
    await editor.next("game.left");
  });

  test("an edited weapon is attached again, and a deleted one is detached", async () => {
    const project = await daemon.project({ "hero.graph": NEVER, "club.smweapon": club("Hand") });
    const { editor, instance } = await watchArena(daemon, project);
    const held = { instance, weapon: "club", slot: "rightHand", posture: "held" };
    expect(await editor.next("weapon.attached")).toMatchObject({ ...held, attachmentPoint: "Hand" });
    await project.store({ "club.smweapon": club("Hip") });
    expect(await editor.next("weapon.detached")).toMatchObject({ ...held, attachmentPoint: "Hand" });
    expect(await editor.next("weapon.attached")).toMatchObject({ ...held, attachmentPoint: "Hip" });
    await project.delete("files/club.smweapon", { "if-match": "*" });
    expect(await editor.next("weapon.detached")).toMatchObject({ ...held, attachmentPoint: "Hip" });
  });

  test("a graph's event switches a posture, and a joint that the rig lacks is refused until it is mended", async () => {
    const swinging = graph("speed >= 0");
    Object.assign(swinging.root.children[1], { events: [{ name: "swing", time: 0.5 }] });
    const rig = { asset: { version: "2.0" }, nodes: [{ name: "Hand" }] };
    const project = await daemon.project({
      "hero.graph": { ...swinging, rig: "rig.gltf" },
      "rig.gltf": rig,
      "club.smweapon": { id: "club", postures: [...club("Hand").postures, { id: "up", name: "Up", attachTo: "Head" }] },
      "club.backlot.json": { events: [{ event: "swing", posture: "up" }] },
      "weapons.json": { MELEE_WRENCH: { slotType: "melee", damage: 5 } },
    });
    const { editor, arena } = await watchArena(daemon, project);
    expect(await editor.next("weapon.failed")).toMatchObject({
      posture: "up",
      reason: expect.stringMatching(/"Head"/),
    });
    await project.store({
      "rig.gltf": { ...rig, nodes: [{ name: "Hand" }, { name: "Head" }] },
      "weapons.json": { MELEE_WRENCH: { slotType: "melee", damage: 6 } },
    });
    await editor.next("weapon.attached", (event) => event.attachmentPoint === "Head");
    expect((await arena.stop()).status).toBe(0);
  });

  test("a commit that takes away a graph in use is taken, and so is a graph that comes under its name", async () => {
    const project = await daemon.project({ "hero.graph": NEVER, "club.smweapon": club("Hand") });
    const { editor } = await watchArena(daemon, project);
    const changes = [
      { path: "hero.graph", op: "delete" },
      { path: "club.smweapon", op: "put", text: JSON.stringify(club("Hip")) },
    ];
    const { seq } = (await project.post("commits", { message: "Tidy", changes })).json;
    await editor.next("applied", (applied) => applied.seq === seq);
    await editor.next("weapon.attached", (event) => event.attachmentPoint === "Hip");
    await editor.drain();
    await inState(editor, "root/idle");

    await project.store({ "moved/hero.graph": ALWAYS });
    await inState(editor, "root/move");
  });

  test("it ends on the last of many quick commits to several files", async () => {
    const project = await daemon.project({ "hero.graph": NEVER });
    const { editor } = await watchArena(daemon, project);
    const rewrite = async (path: string, content: (turn: number) => unknown) => {
      for (let turn = 0; turn < 40; turn++) await project.store({ [path]: content(turn) });
    };
    await Promise.all([
      rewrite("hero.graph", (turn) => graph(turn < 39 ? `speed < -${turn}` : "speed >= 0")),
      rewrite("club.smweapon", (turn) => club(`Joint${turn}`)),
    ]);
    await editor.next("applied", (applied) => applied.seq === 81);
    await inState(editor, "root/move");
    await editor.next("weapon.attached", (event) => event.attachmentPoint === "Joint39");
    const applied = editor.received.filter((message) => message.type === "applied").map((message) => message.seq);
    expect(applied).toEqual([...new Set(applied)].sort((a, b) => a - b));
  });

  test.each([
    ["a wrong token", async () => "wrong", "demo", /does not accept this token/],
    ["no token", async () => "", "demo", /needs a token/],
    ["a viewer's token", () => daemon.token("viewer"), "demo", /viewer's token/],
    ["an unknown project", () => daemon.token("editor"), "dmeo", /no project "dmeo"/],
  ])("it says why it is turned away with %s", async (_, token, project, message) => {
    const env = { ...daemon.env, BACKLOT_TOKEN: await token() };
    const { status, stderr } = await run("arena", ["--project", project], { env });
    expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
  });
});

describe("when the server goes away", () => {
  test("the game runs on, comes back by itself and takes what it missed", async () => {
    const daemon = await Daemon.start();
    const project = await daemon.project({ "hero.graph": NEVER, "club.smweapon": club("Hand") });
    const { editor, arena } = await watchArena(daemon, project);
    const before = await inState(editor, "root/idle");
    await daemon.kill();
    await arena.waitForOutput(/No server answers/, { stream: "stderr" });

    arena.child.kill("SIGSTOP");
    await daemon.start();
    const seq = await project.store({ "hero.graph": ALWAYS });
    arena.child.kill("SIGCONT");

    const again = (await attach(project)).editor;
    await again.next("applied", (applied) => applied.seq === seq);
    await again.next("weapon.attached");
    expect((await inState(again, "root/move")).step).toBeGreaterThan(before.step);
  });

  test("another server at the same address replaces what the game has, though its seq is the same", async () => {
    const daemon = await Daemon.start();
    const project = await daemon.project({ "hero.graph": NEVER }, "town");
    const arena = start("arena", ["--project", "town", "--characters", "1"], { env: daemon.env });
    await arena.waitForOutput(/running revision 1/);
    await daemon.stop();

    daemon.data = writeFiles({});
    arena.child.kill("SIGSTOP");
    await daemon.start();
    await daemon.project({ "hero.graph": ALWAYS }, "town");
    arena.child.kill("SIGCONT");
    await inState((await attach(project)).editor, "root/move");
  });
});
