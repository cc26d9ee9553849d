import { describe, expect, test } from "vitest";
import { Peer, useDaemon } from "./support";

const daemon = useDaemon();

const HERO = { type: "instance.added", instance: "hero", graph: "knight", label: "Hero", model: "k.glb", tags: ["a"] };
const SWORD = { instance: "hero", weapon: "sword", slot: "rightHand", posture: "held", attachmentPoint: "hand.r" };
const frame = (step: number, more = {}) => ({
  type: "frame",
  instance: "hero",
  step,
  time: step / 60,
  inputs: { speed: 1.5, attack: false },
  active: [{ path: "root/walk", weight: 1, phase: 0.5, clips: [{ slot: "walk", weight: 1 }] }],
  events: [{ name: "step", path: "root/walk", weight: 1 }],
  ...more,
});

/** A game with one character, and two editors who have read all about it. */
async function prepare() {
  const api = await daemon.project();
  const game = await Peer.join(api, "game", { name: "Playtest" });
  game.send(HERO);
  await game.drain();
  const [first, second] = [await Peer.join(api, "editor", { name: "First" }), await Peer.join(api, "editor")];
  await Promise.all([first.drain(), second.drain()]);
  return { api, game, first, second, hero: { game: game.id, instance: "hero" } };
}

async function attach(editor: Peer, hero) {
  editor.send({ type: "attach", ...hero });
  await editor.next("debugger.attached", (message) => message.editor === editor.id);
}

test("editors hear of a game that comes and goes, and other games don't", async () => {
  const { api, game: other, first } = await prepare();
  const game = await Peer.join(api, "game", { name: "Second ✓" });
  expect(await first.next()).toEqual({ type: "game.joined", game: game.id, name: "Second ✓" });
  game.socket.terminate();
  expect(await first.next()).toMatchObject({ type: "game.left", game: game.id });
  expect(await other.drain()).toEqual([]);
});

test.each([
  { type: "applied", seq: 0 },
  { type: "rejected", seq: 1, reason: "No such joint" },
  { ...HERO, instance: "foil", ours: { team: 2 } },
  { type: "instance.removed", instance: "hero" },
  { type: "weapon.attached", ...SWORD },
  { type: "weapon.detached", ...SWORD },
  { type: "weapon.failed", ...SWORD, instance: "nobody", reason: "Unknown character" },
])("$type goes to every editor of the project, with the true game", async (message) => {
  const { game, first, second } = await prepare();
  const outsider = await Peer.join(await daemon.project(), "editor");
  game.send({ ...message, game: "another", channel: null });
  for (const editor of [first, second]) expect(await editor.next()).toEqual({ ...message, game: game.id });
  expect([await game.drain(), await outsider.drain()]).toEqual([[], []]);
});

test("a new editor is told what is there now", async () => {
  const { api, game } = await prepare();
  const stowed = { type: "weapon.attached", ...SWORD, posture: "stowed" };
  game.send(
    { type: "rejected", seq: 1, reason: "Superseded" },
    { type: "applied", seq: 2 },
    { ...HERO, instance: "gone" },
    { type: "weapon.attached", ...SWORD, instance: "gone" },
    { type: "instance.removed", instance: "gone" },
    { type: "weapon.attached", ...SWORD },
    { type: "weapon.attached", ...SWORD, slot: "back" },
    { type: "weapon.detached", ...SWORD, slot: "back" },
    { type: "weapon.detached", ...SWORD },
    stowed,
    { type: "weapon.failed", ...SWORD, reason: "No model" },
  );
  await game.drain();
  expect(await (await Peer.join(api, "editor")).drain()).toEqual(
    [{ type: "game.joined", name: "Playtest" }, { type: "applied", seq: 2 }, HERO, stowed].map((message) => ({
      ...message,
      game: game.id,
    })),
  );
});

test("frames go to those attached, while they are", async () => {
  const { game, first, second, hero } = await prepare();
  const watch = { ...hero, editor: first.id, name: "First" };
  game.send(frame(0));
  await game.drain();
  first.send({ type: "attach", ...hero });
  for (const peer of [game, first, second]) expect(await peer.next()).toEqual({ type: "debugger.attached", ...watch });
  game.send(frame(1));
  expect(await first.next()).toEqual(frame(1, { game: game.id }));
  first.send({ type: "detach", ...hero });
  for (const peer of [game, first, second]) expect(await peer.next()).toEqual({ type: "debugger.detached", ...watch });
  game.send(frame(2));
  for (const peer of [game, first, second]) expect(await peer.drain()).toEqual([]);
});

test("a burst of frames and other messages keeps its order for editors who watch different instances", async () => {
  const { game, first, second, hero } = await prepare();
  game.send({ ...HERO, instance: "rival" });
  await game.drain();
  await attach(first, hero);
  await attach(second, hero);
  await attach(second, { ...hero, instance: "rival" });
  await Promise.all([first.drain(), second.drain()]);
  const burst = Array.from({ length: 300 }, (_, step) =>
    step % 50 === 7
      ? { type: "weapon.attached", ...SWORD, slot: `slot-${step}` }
      : frame(step, { instance: step % 5 < 3 ? "hero" : "rival" }),
  );
  game.send(...burst);
  await game.drain();
  const passed = burst.map((message) => ({ ...message, game: game.id }));
  expect(await first.drain()).toEqual(passed.filter(({ instance }) => instance === "hero"));
  expect(await second.drain()).toEqual(passed);
});

test("a game hears only of an instance's first watcher and its last, who may just vanish", async () => {
  const { game, first, second, hero } = await prepare();
  await attach(first, hero);
  await attach(second, hero);
  first.send({ type: "detach", ...hero });
  await first.drain();
  expect(await game.drain()).toMatchObject([{ type: "debugger.attached", editor: first.id }]);
  second.socket.terminate();
  expect(await game.next()).toMatchObject({ type: "debugger.detached", editor: second.id });
});

test.each([
  ["instance.removed", (game: Peer) => game.send({ type: "instance.removed", instance: "hero" })],
  ["game.left", (game: Peer) => game.close()],
])("a watcher is detached before %s", async (type, leave) => {
  const { game, first, hero } = await prepare();
  await attach(first, hero);
  await leave(game);
  expect([(await first.next()).type, (await first.next()).type]).toEqual(["debugger.detached", type]);
});

test.each([100, 70_000, 900_000])(
  "a frame with %i bytes of text arrives whole, in however many pieces",
  async (size) => {
    const { game, first, hero } = await prepare();
    await attach(first, hero);
    const sent = frame(1, { note: "é".repeat(size / 2) });
    const bytes = Buffer.from(JSON.stringify(sent));
    game.socket.send(bytes.subarray(0, bytes.length - 51), { binary: false, fin: false });
    game.socket.ping();
    game.socket.send(bytes.subarray(bytes.length - 51), { binary: false });
    expect(await first.next("frame")).toEqual({ ...sent, game: game.id });
  },
);

describe("an editor that has stopped reading", () => {
  const note = "x".repeat(50_000);

  test("loses frames and is told how many, loses no commit, and holds nobody up", async () => {
    const { api, game, first: slow, second: quick, hero } = await prepare();
    await attach(slow, hero);
    await attach(quick, hero);
    slow.socket.pause();
    const count = 400;
    for (let step = 0; step < count; step++) {
      game.send(frame(step, { note }));
      if (step % 10 === 9) await quick.next("frame", (message) => message.step === step);
      if (step % 100 === 99) await api.store({ [`at-${step}`]: "" });
    }
    slow.socket.resume();
    const dropped = await slow.next("frames.dropped");
    await slow.next("commit", ({ seq }) => seq === 4);
    const of = (peer: Peer, type: string) => peer.received.filter((message) => message.type === type);
    await slow.drain();
    const lost = of(slow, "frames.dropped").reduce((sum, message) => sum + message.count, 0);
    expect(dropped.count).toBeGreaterThan(0);
    expect([of(slow, "frame").length + lost, of(quick, "frame").length]).toEqual([count, count]);
    expect(of(slow, "commit").map(({ seq }) => seq)).toEqual([1, 2, 3, 4]);
    game.send(frame(count));
    await slow.next("frame", ({ step }) => step === count);
  });

  test("is closed once what it asked for fills its queue", async () => {
    const { game, first: slow, second, hero } = await prepare();
    await second.close();
    const instance = note.repeat(18);
    game.send({ ...HERO, instance });
    await game.drain();
    await attach(slow, hero);
    slow.socket.pause();
    for (let index = 0; index < 50; index++) slow.send({ type: "attach", ...hero, instance });
    await game.next("debugger.detached", (message) => message.instance === "hero");
    slow.socket.resume();
    await slow.closed();
  });
});
