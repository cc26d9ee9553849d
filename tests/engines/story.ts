// The story that every host must pass, against the real daemon. A host takes part with a small game that keeps this
// contract. story.c is the one in C.
//
// Its settings are in the environment: BACKLOT_URL, BACKLOT_TOKEN, STORY_PROJECT and STORY_CACHE, a folder; or else
// STORY_BUNDLE alone, a file. With STORY_PUBLISHED, an address, it follows that, and is ended by a signal.
// Its link is named "story". Its characters run the graph "story", with the seed 7.
//
// To "print the state", it makes the character "probe". For each `step` from 0 to 239 it sets "speed" to step / 64 and
// updates by 1 / 64 s. Then it prints this line, and destroys the probe:
//
//   state REVISION FOOTSTEPS X Y Z SNAPSHOT
//
// FOOTSTEPS counts the events named "footstep". X Y Z is where "mixamorig:RightHand" is in model space. SNAPSHOT is the
// text of bl_animator_save(), unchanged.
//
// With a bundle it prints the state and exits with 0. Otherwise, about a hundred times a second, it:
//
// 1. polls, and prints "connected" or "disconnected" when that has changed;
// 2. when the revision has changed, makes the character "hero" unless it has it, and prints the state;
// 3. sets the hero's "speed" to 1.5, and updates it by 1 / 64 s;
// 4. on the hero's event "capture", captures with the note "story"; on "quit", destroys the link and exits with 0.
//
// Other lines are ignored. Each must be flushed.
import { createHash } from "node:crypto";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { type Client, Daemon, Peer, type Program, ROOT, run, start, temporaryFolder, waitFor } from "../api/support";
import { writeFiles } from "../api/support/folders";
import { unsaved, Watcher } from "../api/support/games";
import { servePublished } from "../api/support/nginx";
import { BUILD } from "../api/support/program";

/** Starts the game with these variables added to its environment. */
export type StartGame = (env: Record<string, string>) => Program;

/** The C game on the POSIX host, whose states every other must match. */
export const startNativeGame: StartGame = (env) => start(join(BUILD, "engines/story"), [], { env });

const MODEL = "models/mannequin.glb";
const GRAPH = "story.graph";

/** The hero moves once its speed is over `pace`. A debugger has it fire "capture" or "quit" by the input `order`. */
function graph(pace: number | string) {
  const slots = ["idle", "walk", "run"];
  const orders = ["capture", "quit"].map((name, index) => ({
    name,
    type: "simple",
    interrupt: true,
    condition: `order == ${index + 1}`,
    animations: [{ slot: "idle" }],
    entryEvents: [name],
    transitions: [{ to: "idle", condition: "order == 0" }],
  }));
  const idle = {
    name: "idle",
    type: "simple",
    animations: [{ slot: "idle" }],
    transitions: [{ to: "move", condition: `speed > ${pace}` }],
  };
  const move = {
    name: "move",
    type: "blend1d",
    input: "speed",
    animations: [
      { slot: "walk", value: 1.4 },
      { slot: "run", value: 4 },
    ],
    events: [0.25, 0.75].map((time) => ({ name: "footstep", time })),
    transitions: [{ to: "idle", condition: `speed <= ${pace}` }],
  };
  return {
    rig: MODEL,
    inputs: [
      { name: "speed", type: "float" },
      { name: "order", type: "int" },
    ],
    sets: [{ name: "plain", animations: Object.fromEntries(slots.map((slot) => [slot, `${MODEL}#${slot}`])) }],
    root: { name: "root", type: "stateMachine", blendLength: 0, children: [idle, move, ...orders] },
  };
}

async function stateOf(game: Program, revision: number | string) {
  const line = new RegExp(`^state ${revision} (\\d+) (\\S+) (\\S+) (\\S+) (\\{.*\\})\\r?\\n`, "m");
  const [, footsteps, x, y, z, snapshot] = await game.waitForOutput(line);
  const hash = createHash("sha256").update(`${footsteps} ${snapshot}`).digest("hex");
  return { hash, footsteps: Number(footsteps), hand: [x, y, z].map(Number) };
}

async function runBundle(startGame: StartGame, bundle: string) {
  const game = startGame({ STORY_BUNDLE: bundle });
  const state = await stateOf(game, "\\S+");
  expect(await game.finished()).toMatchObject({ status: 0 });
  return state;
}

/** Releases the head, and gives its bundle with the state that a game must reach on it. */
async function release(project: Client, name: string) {
  await project.post("releases", { name });
  const { bytes } = await project.get(`releases/${name}/bundle`);
  const bundle = join(writeFiles({ "story.bundle": bytes }), "story.bundle");
  const state = await runBundle(startNativeGame, bundle);
  expect(state.footsteps).toBeGreaterThan(0);
  // An engine may hold a pose in types of its own, so the hand need only be within a twentieth of a millimetre.
  return { bundle, state: { ...state, hand: state.hand.map((value) => expect.closeTo(value, 4)) } };
}

async function attachLateAndAskWhy(project: Client) {
  const question = { instance: "hero", step: 60, to: "root/move" };
  await waitFor("60 steps", async () => (await project.post("games/story/why-not", question)).json.answers);
  const hero = await Watcher.join(project, "hero", { attach: { pose: true } });
  await hero.frame((frame) => !frame.past);
  const past = hero.frames.filter((frame) => frame.past);
  expect(past.map(({ step }) => step)).toEqual(past.map((_, index) => past[0]?.step + index));
  expect(past.length).toBeGreaterThan(60);
  expect(past.at(-1)).toMatchObject({ inputs: { speed: 1.5 }, active: [{ path: "root/idle" }] });
  expect(past.at(-1)?.pose.transforms.length).toBeGreaterThan(100);
  expect((await hero.ask("why-not", { to: "root/move" })).answers).toMatchObject([
    { sentence: "`speed > 2` was false because `speed` was 1.5." },
  ]);
  return hero;
}

async function pauseAndStep(hero: Watcher) {
  await hero.control("pause");
  const { step } = await hero.editor.next("controls", ({ paused }) => paused);
  await hero.control("step", { value: 3 });
  await hero.editor.next("controls", (controls) => controls.paused && controls.step === step + 3);
  expect((await hero.ask("why-not")).step).toBe(step + 3);
  await hero.control("resume");
  await hero.frame((frame) => frame.step > step + 6);
}

async function tryUnsaved(hero: Watcher) {
  expect(await hero.ask("try", { files: unsaved(GRAPH, graph(1)) })).toMatchObject({ type: "reply" });
  await hero.inState("root/move");
  await hero.ask("try", { files: [] });
  await hero.inState("root/idle");
}

async function capture(project: Client, hero: Watcher) {
  await hero.control("input", { name: "order", value: 1 });
  const made = await waitFor("the capture", async () => (await project.get("captures")).json.items[0]);
  expect(made).toMatchObject({ note: "story", recordings: [{ instance: "hero", graph: GRAPH }] });
  await hero.control("reset");
}

async function publish(daemon: Daemon, project: Client, name: string) {
  const folder = temporaryFolder();
  await project.put("channels/live", { release: name });
  const words = ["publish", "live", folder, "--project", project.project, "--poll-seconds", "1"];
  expect(await run("backlot", words, { env: daemon.env })).toMatchObject({ status: 0 });
  return folder;
}

/** Takes a game through the whole story, and fails at the first thing that it does wrong. `flags` are the server's. */
export async function tellStory(startGame: StartGame, flags: string[] = []) {
  const daemon = await Daemon.start({ flags: ["--max-expression", "9000", ...flags] });
  const project = await daemon.project();
  const model = readFileSync(join(ROOT, "examples/demo/project", MODEL));
  const loaded = await project.store({ [MODEL]: model, [GRAPH]: graph(3) });
  const game = startGame({
    BACKLOT_URL: daemon.url,
    BACKLOT_TOKEN: await daemon.token("game"),
    STORY_PROJECT: project.project,
    STORY_CACHE: temporaryFolder(),
  });
  const first = await release(project, "first");
  expect(await stateOf(game, loaded), "load").toEqual(first.state);

  const edited = await project.store({ [GRAPH]: graph(2) });
  const second = await release(project, "second");
  expect(second.state.hash).not.toBe(first.state.hash);
  expect(await stateOf(game, edited), "take an edit").toEqual(second.state);

  // This condition is within the server's limit, and beyond a game's.
  const editor = await Peer.join(project, "editor");
  const bad = await project.store({ [GRAPH]: graph(`${" ".repeat(5000)}1`) });
  expect(await editor.next("rejected")).toMatchObject({ seq: bad, reason: expect.stringMatching(/max-expression/) });
  const mended = await project.store({ [GRAPH]: graph(2) });
  expect(await stateOf(game, mended), "refuse a bad edit").toEqual(second.state);
  expect(game.stdout).not.toContain(`state ${bad} `);

  const hero = await attachLateAndAskWhy(project);
  await pauseAndStep(hero);
  await tryUnsaved(hero);
  await capture(project, hero);

  // The commit is made on another port, so the game can learn of it only by catching up.
  await hero.control("pause");
  const from = game.stdout.length;
  await daemon.kill();
  await game.waitForOutput(/^disconnected/m, { from });
  const elsewhere = await Daemon.start({ data: daemon.data });
  const missed = await elsewhere.api.in(project.project).store({ [GRAPH]: graph(1) });
  const third = await release(elsewhere.api.in(project.project), "third");
  await elsewhere.stop();
  await daemon.start();
  await game.waitForOutput(/^connected/m, { from });
  expect(await stateOf(game, missed), "catch up").toEqual(third.state);
  const again = await Watcher.join(project, "hero");
  await again.inState("root/move");
  again.editor.send({ type: "control", game: again.game, instance: "hero", action: "input", name: "order", value: 2 });
  expect(await game.finished()).toMatchObject({ status: 0 });

  const [site, next] = [await publish(daemon, project, "first"), await publish(daemon, project, "third")];
  await daemon.stop();
  expect(await runBundle(startGame, third.bundle), "run from a bundle").toEqual(third.state);

  const { url, requests } = await servePublished(site);
  const settings = { STORY_PROJECT: project.project, STORY_CACHE: temporaryFolder(), BACKLOT_TOKEN: "blt_unsent" };
  const player = startGame({ ...settings, STORY_PUBLISHED: url });
  expect(await stateOf(player, loaded), "start on a published release").toEqual(first.state);
  await waitFor("a conditional request", () => requests().some((line) => line.startsWith("304 /pointers/")));
  cpSync(join(next, "pointers"), join(site, "pointers"), { recursive: true });
  await waitFor("a look for what is not yet uploaded", () => requests().some((line) => line.startsWith("404 ")));
  cpSync(join(next, "content"), join(site, "content"), { recursive: true });
  expect(await stateOf(player, missed), "take the next").toEqual(third.state);
  expect(requests().filter((line) => line.includes(createHash("sha256").update(model).digest("hex")))).toHaveLength(1);
  expect(requests().join()).not.toContain("blt_unsent");
  await player.stop();
}
