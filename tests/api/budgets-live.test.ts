// One token can't take the live stream's memory, or its editors, from everybody else.
import { describe, expect, test } from "vitest";
import { type Client, Daemon, type Message, Peer, useDaemon, waitFor } from "./support";
import { budgetFigure, metric } from "./support/budgets";

const KIB = 1 << 10;
const MIB = 1 << 20;
const SWORD = { weapon: "sword", slot: "rightHand", posture: "held", attachmentPoint: "hand.r" };
const NO_RATES = ["--max-game-rate", "0", "--max-token-rate", "0"];

const added = (instance: string, size = 0) => ({
  type: "instance.added",
  instance,
  graph: "knight",
  label: "x".repeat(size),
});
const failed = (size: number) => ({ type: "weapon.failed", instance: "hero", ...SWORD, reason: "x".repeat(size) });
const times = <T>(count: number, make: (index: number) => T) => Array.from({ length: count }, (_, at) => make(at));
const shipped = async (daemon: Daemon, api: Client) => api.as(await daemon.token("game", api.project));
const errorsOf = async (peer: Peer) => (await peer.drain()).filter(({ type }) => type === "error");

/** What an editor believes: each game's instances and their weapons. It throws at a message that makes no sense. */
function pictureOf(messages: Message[]) {
  const games: Record<string, Record<string, string[]>> = {};
  for (const { type, game, instance, weapon } of messages) {
    if (type === "game.joined" || type === "game.left") expect(game in games).toBe(type === "game.left");
    if (type === "game.joined") games[game] = {};
    if (type === "game.left") delete games[game];
    if (type === "instance.added") games[game][instance] ??= [];
    if (type === "instance.removed") expect(games[game][instance]).toBeDefined();
    if (type === "instance.removed") delete games[game][instance];
    if (type === "weapon.attached") games[game][instance].push(weapon);
  }
  return games;
}

describe("with the default budgets", () => {
  const daemon = useDaemon();

  test("a game with 10,000 armed characters is debugged, among 100 players of the same token", async () => {
    const api = await daemon.project();
    const player = await shipped(daemon, api);
    const players = await Promise.all(times(100, () => Peer.join(player, "game")));
    for (const each of players) each.send(...times(10, (index) => added(`c${index}`)));
    const game = await Peer.join(player, "game");
    for (let index = 0; index < 10_000; index++)
      game.send(added(`c${index}`), { type: "weapon.attached", instance: `c${index}`, ...SWORD });
    expect((await Promise.all([game, ...players].map(errorsOf))).flat()).toEqual([]);

    const editor = await Peer.join(api, "editor");
    await waitFor(
      "the last weapon",
      () => editor.received.at(-1)?.instance === "c9999" && editor.received.length > 21_101,
    );
    const picture = pictureOf(editor.received);
    expect(Object.values(picture).map((each) => Object.keys(each).length)).toEqual([...Array(100).fill(10), 10_000]);
    editor.send({ type: "attach", game: game.id, instance: "c9999" });
    await game.next("debugger.attached");
    game.send({ type: "frame", instance: "c9999", step: 7, time: 0, inputs: {}, active: [], events: [] });
    expect((await editor.next("frame")).step).toBe(7);
    await api.store({ "a.txt": "" });
    await Promise.all([game, ...players].map((each) => each.next("commit")));
    await Promise.all([game, editor, ...players].map((each) => each.close()));
  });
});

describe("with little memory", () => {
  const daemon = useDaemon({ flags: ["--max-token-mib", "4", "--max-live-mib", "32", ...NO_RATES] });
  const used = () => budgetFigure(daemon, "used_bytes", "live-games");

  test("a token's connections share one budget, which leaves room for its small games and other tokens", async () => {
    const api = await daemon.project();
    const [leaked, other] = [await shipped(daemon, api), await shipped(daemon, api)];
    const hogs = [];
    const refusals = [];
    for (let count = 0; count < 3; count++) {
      hogs.push(await Peer.join(leaked, "game"));
      hogs[count].send(...times(60, (index) => added(`c${index}`, 50 * KIB)));
      refusals.push((await errorsOf(hogs[count]))[0]);
    }
    expect(refusals).toMatchObject([
      { code: "limit", message: expect.stringContaining("2 MiB, half of max-token-mib") },
      ...Array(2).fill({ code: "limit", message: expect.stringContaining("The games of this token") }),
    ]);
    expect(await used()).toBeGreaterThan(2.4 * MIB);
    expect(await used()).toBeLessThan(3 * MIB);

    const [small, large] = [await Peer.join(leaked, "game"), await Peer.join(other, "game")];
    small.send(added("hero"));
    large.send(...times(30, (index) => added(`c${index}`, 50 * KIB)));
    expect([...(await errorsOf(small)), ...(await errorsOf(large))]).toEqual([]);
    await api.store({ "a.txt": "" });
    await Promise.all(hogs.map((hog) => hog.next("commit")));
    await Promise.all([...hogs, small, large].map((game) => game.close()));
    await waitFor("all to be given back", async () => (await used()) === 0);
  });

  test("messages that are never finished count, and those past the budget are closed", async () => {
    const api = await daemon.project();
    const leaked = await shipped(daemon, api);
    const quiet = await Peer.join(leaked, "game");
    const hogs = await Promise.all(times(12, () => Peer.connect(leaked)));
    for (const hog of hogs) hog.socket.send(" ".repeat(900 * KIB), { fin: false });
    await waitFor(
      "most to be closed",
      () => hogs.filter(({ socket }) => socket.readyState === socket.CLOSED).length >= 8,
    );
    expect(await Promise.any(hogs.map((hog) => hog.closed()))).toEqual({
      code: 1008,
      reason: expect.stringContaining("max-token-mib"),
    });
    for (const hog of hogs) hog.socket.terminate();
    await quiet.drain();
    await quiet.close();
    await waitFor("all to be given back", async () => (await used()) === 0);
  });

  test("a commit that a token has no memory for waits, and then comes", async () => {
    const api = await daemon.project();
    const leaked = await shipped(daemon, api);
    const game = await Peer.join(leaked, "game");
    // Together they take between the 88% at which commits wait and all of it.
    const hogs = [];
    for (let count = 0; (await used()) < 3.6 * MIB; count++) {
      hogs.push(await Peer.connect(leaked));
      const before = await used();
      hogs[count].socket.send(" ".repeat(100 * KIB), { fin: false });
      await waitFor("it to be counted", async () => (await used()) >= before + 100 * KIB);
    }
    const changes = times(40, (index) => ({ op: "put", path: `${index}.txt`, text: "" }));
    expect((await api.post("commits", { changes })).status).toBe(201);
    expect(await game.drain()).toEqual([]);
    for (const hog of hogs) hog.socket.terminate();
    expect((await game.next("commit")).changes).toHaveLength(40);
    await game.close();
  });

  test("a layout counts for what it takes once it is read", async () => {
    const api = await daemon.project();
    const game = await Peer.join(await shipped(daemon, api), "game");
    const layout = { stream: 1, inputs: [], nodes: [], sets: [], joints: [], parents: [], morphs: [] };
    game.send(added("hero"), { type: "layout", instance: "hero", ...layout, padding: Array(100_000).fill(0) });
    expect(await errorsOf(game)).toMatchObject([{ code: "limit" }]);
    expect(await used()).toBeLessThan(10 * KIB);
    await game.close();
  });
});

describe("an editor that has stopped reading", () => {
  const daemon = useDaemon({ flags: NO_RATES });

  test("is not sent a copy of all that games have reported, and learns of what changed meanwhile", async () => {
    const api = await daemon.project();
    const [game, leaver] = [await Peer.join(api, "game"), await Peer.join(api, "game")];
    game.send(...times(300, (index) => added(`c${index}`, 100 * KIB)));
    await game.drain();
    const editor = await Peer.connect(api);
    editor.socket.pause();
    editor.send({ type: "hello", role: "editor", project: api.project });
    await waitFor("its queue to fill", () => budgetFigure(daemon, "used_bytes", "live-editors"));
    expect(await budgetFigure(daemon, "used_bytes", "live-editors")).toBeLessThan(2 * MIB);

    await leaver.close();
    for (let index = 0; index < 300; index++)
      game.send({ type: index % 3 ? "weapon.attached" : "instance.removed", instance: `c${index}`, ...SWORD });
    game.send(added("last"));
    await game.drain();
    editor.socket.resume();
    await editor.next("instance.added", ({ instance }) => instance === "last");
    const kept = times(300, (index) => [`c${index}`, ["sword"]]).filter((_, index) => index % 3);
    expect(pictureOf(editor.received)).toEqual({ [game.id]: { ...Object.fromEntries(kept), last: [] } });
  });

  test("outlasts any flood, keeps watching another game, and is told of the flooding one afresh", async () => {
    const api = await daemon.project();
    const [watched, flooder] = [await Peer.join(api, "game"), await Peer.join(api, "game")];
    const editor = await Peer.join(api, "editor");
    watched.send(added("hero"));
    flooder.send(added("gone"));
    await Promise.all([watched.drain(), flooder.drain()]);
    editor.send({ type: "attach", game: watched.id, instance: "hero" });
    await editor.next("debugger.attached");
    editor.socket.pause();
    flooder.send(...times(45, () => failed(900 * KIB)), ...times(30, () => added("large", 900 * KIB)));
    flooder.send({ type: "instance.removed", instance: "gone" }, added("last"));
    await flooder.drain();
    watched.send({ type: "weapon.attached", instance: "hero", ...SWORD });
    await watched.drain();
    editor.socket.resume();

    await editor.next("instance.added", ({ instance }) => instance === "last");
    expect(pictureOf(editor.received)).toEqual({
      [watched.id]: { hero: ["sword"] },
      [flooder.id]: { large: [], last: [] },
    });
    const of = (type: string) => editor.received.filter((message) => message.type === type);
    expect(of("weapon.failed").length + of("frames.dropped")[0].count).toBe(45);
    expect(of("debugger.detached")).toEqual([]);
  });

  test("outlasts a game that repeats its history, or gives huge answers", async () => {
    const api = await daemon.project();
    const game = await Peer.join(api, "game", { features: ["history", "why-not"] });
    game.send(added("hero"));
    await game.drain();
    const editor = await Peer.join(api, "editor");
    const hero = { game: game.id, instance: "hero" };
    editor.send({ type: "attach", ...hero, history: true });
    await game.next("history.wanted");
    editor.socket.pause();
    const padding = "x".repeat(900 * KIB);
    game.send(
      ...times(45, () => ({ type: "history", ...hero, editor: editor.id, first: 0, last: 0, weapons: [], padding })),
    );
    await game.drain();
    for (let index = 0; index < 45; index++) {
      editor.send({ type: "why-not", ...hero, request: `${index}` });
      game.send({ type: "reply", request: (await game.next("why-not")).request, step: 0, answers: [], padding });
    }
    await game.drain();
    editor.socket.resume();
    expect(await editor.next(undefined, ({ request }) => request === "44")).toMatchObject({ code: "limit" });
    expect(editor.received.filter(({ type }) => type === "history")).toHaveLength(1);
  });
});

test("a game that floods the editors is cut off, and nobody else is", async () => {
  // Each message below is more than the five seconds' worth, so time plays no part.
  const daemon = await Daemon.start({ flags: ["--max-game-rate", "20"] });
  const api = await daemon.project();
  const token = await shipped(daemon, api);
  const [editor, honest] = [await Peer.join(api, "editor"), await Peer.join(token, "game")];
  const padding = "x".repeat(100 * KIB);
  const floods = [
    failed(100 * KIB),
    added("hero", 100 * KIB),
    { type: "rejected", seq: 1, reason: padding },
    { type: "face", actor: "a", weights: {}, padding },
  ];
  for (const message of floods) {
    const game = await Peer.join(token, "game");
    game.send(message);
    expect(await game.closed()).toEqual({ code: 1008, reason: expect.stringContaining("max-game-rate") });
    await editor.next("game.left", (left) => left.game === game.id);
  }
  const game = await Peer.join(token, "game");
  game.send(...times(2000, () => failed(1)));
  expect((await game.closed()).code).toBe(1008);
  honest.send(added("hero"));
  await editor.next("instance.added", (message) => message.game === honest.id);
  expect(await metric(daemon, "backlot_live_games_cut_off_total")).toBe(floods.length + 1);
});

test("a token over its rate is read more slowly and loses nothing, and no other is slowed", async () => {
  const daemon = await Daemon.start({ flags: ["--max-token-rate", "200"] });
  const api = await daemon.project();
  const [busy, other] = [await shipped(daemon, api), await shipped(daemon, api)];
  const games = await Promise.all(times(3, () => Peer.join(busy, "game")));
  for (const game of games) game.send(...times(400, (index) => added(`c${index}`)));
  expect((await Promise.all(games.map(errorsOf))).flat()).toEqual([]);
  expect((await api.get("games")).json.items.map((game) => game.instances)).toEqual([400, 400, 400]);
  const slowed = await metric(daemon, "backlot_live_games_slowed_total");
  expect(slowed).toBeGreaterThan(0);
  const game = await Peer.join(other, "game");
  game.send(...times(400, (index) => added(`c${index}`)));
  await game.drain();
  expect(await metric(daemon, "backlot_live_games_slowed_total")).toBe(slowed);

  // By its 60 kB alone this would be well within the rate.
  const dense = await Peer.join(await shipped(daemon, api), "game");
  dense.send({ ...added("hero"), padding: Array(30_000).fill(0) });
  await dense.drain();
  expect(await metric(daemon, "backlot_live_games_slowed_total")).toBeGreaterThan(slowed);
});

test("one token can't have every live connection", async () => {
  const daemon = await Daemon.start({ flags: ["--max-live-connections", "20"] });
  const api = await daemon.project();
  const fill = async (client: Client) => {
    const peers = [];
    for (;;) {
      const peer = await Peer.join(client, "game").catch((error) => void expect(error.message).toContain("503"));
      if (!peer) return peers.length;
      peers.push(peer);
    }
  };
  const counts = [];
  for (let token = 0; token < 3; token++) counts.push(await fill(await shipped(daemon, api)));
  expect([...counts, await fill(api)]).toEqual([15, 3, 0, 2]);
});
