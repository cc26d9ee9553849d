import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { type Client, Daemon, Peer, ROOT, run, start, temporaryFolder, useDaemon, waitFor } from "./support";

const daemon = useDaemon();

const debug = (api: Client, ...more: string[]) =>
  start("backlot", ["debug", "--project", api.project, "--url", api.url, "--token", api.token ?? "", ...more]);

async function game(api: Client, name = "arena", instances = ["knight", "archer"]) {
  const peer = await Peer.join(api, "game", { name });
  for (const instance of instances)
    peer.send({ type: "instance.added", instance, graph: "hero", label: `The ${instance}` });
  peer.send({ type: "applied", seq: 0 });
  return peer;
}

const attached = async (peer: Peer) => (await peer.next("debugger.attached")).instance;

const node = (name: string, weight: number) => ({
  path: `root/${name}`,
  weight,
  phase: 0.25,
  clips: [{ slot: name, weight }],
});

function frame(step: number, fields = {}) {
  const usual = { instance: "knight", inputs: { speed: 0, attack: false }, active: [node("idle", 1)], events: [] };
  return { type: "frame", step, time: step / 100, ...usual, ...fields };
}

const FADING = {
  inputs: { speed: 1.5, attack: true },
  active: [node("idle", 0.75), node("move", 0.25)],
  events: [{ name: "swing", path: "root/move", weight: 0.25 }],
};
const SWORD = { instance: "knight", weapon: "sword", slot: "rightHand", posture: "guard", attachmentPoint: "hand.r" };

describe("the line log", () => {
  test("waits for a game, then has a line for each change and no other", async () => {
    const api = await daemon.project();
    const log = debug(api);
    await log.waitForOutput(/waiting +for an instance of any game\n/);
    const arena = await game(api);
    expect(await attached(arena)).toBe("knight");
    await log.waitForOutput(/watching +knight of arena .*graph hero\n.*arena applied revision 0\n/);
    const from = log.stdout.length;
    arena.send(
      frame(1),
      frame(2),
      frame(3, FADING),
      frame(4, { inputs: { speed: 1.5, attack: false }, active: [node("move", 1)] }),
      { type: "weapon.attached", ...SWORD },
      { type: "weapon.attached", ...SWORD, instance: "archer" },
      { type: "weapon.detached", ...SWORD },
      { type: "weapon.failed", ...SWORD, instance: "archer", reason: "No such joint." },
      { type: "rejected", seq: 7, reason: "Too \x1b[31mbig." },
    );
    await log.waitForOutput(/rejected.*\n/);
    expect(log.stdout.slice(from)).toBe(`\
   0.010  input     speed = 0
   0.010  input     attack = false
   0.010  enter     root/idle
   0.010  weight    root/idle 1.00 (idle 1.00)
   0.030  input     speed = 1.5
   0.030  input     attack = true
   0.030  enter     root/move
   0.030  weight    root/idle 0.75 (idle 0.75)
   0.030  weight    root/move 0.25 (move 0.25)
   0.030  event     swing from root/move, weight 0.25
   0.040  input     attack = false
   0.040  leave     root/idle
   0.040  weight    root/move 1.00 (move 1.00)
   0.040  weapon    knight attached sword in rightHand, posture guard, at hand.r
   0.040  weapon    knight detached sword in rightHand, posture guard, at hand.r
   0.040  weapon    archer failed to attach sword in rightHand, posture guard, at hand.r: No such joint.
   0.040  game      arena rejected revision 7: Too \\x1b[31mbig.
`);
    await api.store({ "notes.txt": "" });
    await log.waitForOutput(/commit +revision 1: notes\.txt\n/);
    expect((await log.stop("SIGINT")).status).toBe(0);
  });

  test("thins out a value that glides, and ends on its last", async () => {
    const api = await daemon.project();
    const [arena, log] = [await game(api), debug(api)];
    await attached(arena);
    for (let step = 0; step < 90; step++) arena.send(frame(step, { inputs: { speed: (step + 1) / 1000 } }));
    await log.waitForOutput(/speed = 0\.09\n/);
    expect(log.stdout.match(/speed = /g)?.length).toBeLessThan(20);
  });

  test("takes a game by name or id, and an instance by name or label", async () => {
    const api = await daemon.project();
    const [first, second] = [await game(api, "first"), await game(api, "second", ["a", "b", "c"])];
    second.send({ type: "weapon.attached", ...SWORD, instance: "b" });
    await second.drain();
    await debug(api, "second", "b").waitForOutput(/watching +b of second.*\n.* b .*attached sword/);
    await debug(api, second.id, "The c").waitForOutput(/watching +c of second/);
    await debug(api, "first", "b").waitForOutput(/waiting +for the instance "b" of the game "first"/);
    expect(await first.drain()).toEqual([]);
  });

  test("follows a game that was named by id when it restarts, and not its namesake", async () => {
    const api = await daemon.project();
    const [namesake, chosen] = [await game(api), await game(api)];
    const log = debug(api, chosen.id);
    await attached(chosen);
    await chosen.close();
    await log.waitForOutput(/left\n.*waiting/);
    expect(await attached(await game(api, "arena", ["archer", "knight"]))).toBe("knight");
    expect(await namesake.drain()).toEqual([]);
  });

  test("goes to another instance when its own is removed, and back when that returns", async () => {
    const api = await daemon.project();
    const arena = await game(api);
    debug(api);
    await attached(arena);
    arena.send({ type: "instance.removed", instance: "knight" });
    expect(await attached(arena)).toBe("archer");
    arena.send({ type: "instance.added", instance: "knight", graph: "hero" });
    expect(await attached(arena)).toBe("knight");
  });

  test("attaches again after the server restarts", async () => {
    const server = await Daemon.start();
    const api = await server.project();
    const log = debug(api, "arena", "archer");
    await attached(await game(api));
    await server.kill();
    await log.waitForOutput(/Trying again/);
    await server.start();
    const arena = await game(api);
    expect(await attached(arena)).toBe("archer");
    arena.send(frame(1, { ...FADING, instance: "archer" }));
    await log.waitForOutput(/event +swing/);
  });
});

test("--json prints each message as one line", async () => {
  const api = await daemon.project();
  const [arena, log] = [await game(api), debug(api, "--json")];
  await attached(arena);
  const sent = frame(1, { inputs: { "\x9b": 1 } });
  arena.socket.send(JSON.stringify(sent, null, "\t"));
  await log.waitForOutput(/"frame".*\n/);
  const lines = (await log.stop()).stdout.trimEnd().split("\n");
  expect(lines.join("")).not.toMatch(/\p{Cc}/u);
  const messages = lines.map((line) => JSON.parse(line));
  expect([messages[0].type, messages.at(-1)]).toEqual(["welcome", { ...sent, game: arena.id }]);
});

test("--seconds ends it, as does a reader that has gone", async () => {
  const api = await daemon.project();
  expect((await debug(api, "--seconds", "0.2").finished()).status).toBe(0);
  expect((await debug(api, "--seconds", "soon").finished()).status).toBe(2);
  const log = debug(api);
  log.child.stdout.destroy();
  expect((await log.finished()).status).toBe(0);
});

test("a game's token, or none, is turned down", async () => {
  const api = await daemon.project();
  const asGame = await debug(api.as(await daemon.token("game", api.project))).finished();
  expect([asGame.status, asGame.stderr]).toEqual([1, expect.stringContaining('role "game" can\'t debug')]);
  const none = await run("backlot", ["debug", "--project", api.project, "--url", api.url]);
  expect([none.status, none.stderr]).toEqual([2, expect.stringContaining("BACKLOT_TOKEN")]);
});

describe("the dashboard", () => {
  /** Runs the debugger at 80 by 24 in a tmux server of its own, in a shell that then says how it ended. */
  function terminal(api: Client) {
    const socket = join(temporaryFolder(), "tmux");
    const env = { PATH: process.env.PATH, LANG: "C.UTF-8", ...daemon.env };
    const tmux = (...words: string[]) =>
      execFileSync("tmux", ["-u", "-f", "/dev/null", "-S", socket, ...words], { env, encoding: "utf8" });
    const script = '"$0" debug --project "$1"; echo "ended with $?"; stty -a; read line';
    const program = join(ROOT, "build/sanitized/bin/backlot");
    tmux("new-session", "-d", "-x", "80", "-y", "24", "sh", "-c", script, program, api.project);
    onTestFinished(() => void tmux("kill-session"));
    let screen = "";
    const shows = (pattern: RegExp) =>
      waitFor(
        () => `${pattern} in:\n${screen}`,
        () => {
          screen = tmux("capture-pane", "-p");
          return pattern.test(screen) && screen;
        },
      );
    return { tmux, shows };
  }

  test("shows a character, moves between instances, and gives the terminal back", async () => {
    const api = await daemon.project();
    const { tmux, shows } = terminal(api);
    await shows(/Waiting for an instance of any game/);
    const arena = await game(api);
    await attached(arena);
    arena.send(
      frame(3, FADING),
      { type: "weapon.attached", ...SWORD },
      { type: "rejected", seq: 7, reason: "\x1b[2J" },
    );
    for (const pattern of [
      /arena › knight \(The knight\) +1 of 2\n graph hero +step 3 +0\.03 s +runs revision 0\n/,
      /Rejected revision 7: \\x1b\[2J/,
      /root\/idle +█{10}▌·{3} +0\.75 +25% +speed +1\.5\n.* attack +true\n root\/move +█{3}▌·{10} +0\.25/,
      /Weapons ─+\n sword in rightHand, posture guard, at hand\.r\n/,
      /event +swing from root\/move/,
      /q quit\n$/,
    ])
      await shows(pattern);

    tmux("send-keys", "n");
    expect([await attached(arena), (await arena.next("debugger.detached")).instance]).toEqual(["archer", "knight"]);
    await shows(/archer\) +2 of 2\n.*no frame yet/);
    tmux("send-keys", "Left");
    expect(await attached(arena)).toBe("knight");
    tmux("send-keys", "q");
    const after = await shows(/ended with 0\n[\s\S]*[^-]icanon.* echo /);
    expect(after).not.toContain("Weapons");
  });

  test("sends keys and typed commands as requests, and shows the controls in force", async () => {
    const api = await daemon.project();
    const [arena, { tmux, shows }] = [await Peer.join(api, "game", { features: ["control"] }), terminal(api)];
    arena.send({ type: "instance.added", instance: "knight", graph: "hero" });
    await attached(arena);
    tmux("send-keys", "Space");
    const pause = await arena.next("control");
    const controls = [{ action: "input", name: "speed", value: 2 }];
    arena.send(
      { type: "controls", instance: "knight", step: 4, paused: true, controls },
      { type: "reply", request: pause.request },
    );
    await shows(/\n paused at step 4; input speed = 2\n/);
    tmux("send-keys", ":ik arm", "DC", "Home", "F1", "F5", "C-Left", " 1 2 3q", "BSpace");
    await shows(/:ik arm 1 2 3█\n$/);
    tmux("send-keys", "Enter");
    const reach = await arena.next("control");
    expect([pause, reach]).toMatchObject([{ action: "pause" }, { action: "ik", name: "arm", target: [1, 2, 3] }]);
    arena.send({ type: "reply", request: reach.request, refusal: "No such chain." });
    await shows(/failed +No such chain/);
    tmux("send-keys", ":games; wait 600; step", "Enter");
    await shows(/instances: 1/);
    tmux("send-keys", "Space");
    expect((await arena.next("control")).action).toBe("resume");
  });

  test("says what doesn't fit, and follows the terminal's size", async () => {
    const api = await daemon.project();
    const [arena, { tmux, shows }] = [await game(api), terminal(api)];
    await attached(arena);
    const active = Array.from({ length: 12 }, (_, i) => node(`${"とても長い名前/".repeat(9)}state${i}`, 1 / 12));
    arena.send(frame(1, { active }));
    await shows(/4 more below[\s\S]*….*state7 +█/);
    tmux("resize-window", "-x", "3", "-y", "2");
    await shows(/^.{0,3}\n.{0,3}\n$/);
    tmux("resize-window", "-x", "140", "-y", "50");
    await shows(/state11 +█[\s\S]*q quit\n$/);
  });
});
