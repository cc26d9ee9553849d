import { execFileSync } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Client, Daemon, type Message, Peer, ROOT, temporaryFolder, waitFor } from "./support";

/** A daemon whose SQLite can be stopped, and a game whose frames show that the live thread is not. */
async function start() {
  const folder = temporaryFolder();
  const [library, stall, stalled] = [join(folder, "stall.so"), join(folder, "stall"), join(folder, "stalled")];
  const source = join(ROOT, "tests/api/support/stalled_sqlite.c");
  execFileSync("cc", ["-D_GNU_SOURCE", "-shared", "-fPIC", source, "-ldl", "-o", library]);
  const daemon = await Daemon.start({
    env: { LD_PRELOAD: library, STALL_FOLDER: folder, ASAN_OPTIONS: "verify_asan_link_order=0" },
  });
  const resume = () => rmSync(stall, { force: true });
  onTestFinished(resume);

  const api = await daemon.project({ a: "", b: "", c: "" });
  const [game, editor] = [await Peer.join(api, "game"), await Peer.join(api, "editor")];
  game.send({ type: "instance.added", instance: "hero", graph: "hero" });
  await editor.next("instance.added");
  editor.send({ type: "attach", game: game.id, instance: "hero" });
  await game.next("debugger.attached");

  return {
    daemon,
    api,
    editor,
    resume,
    /** Stops SQLite, does something that needs it, and waits until that is stuck. */
    async stallDuring(act: () => unknown) {
      writeFileSync(stall, "");
      act();
      await waitFor("a thread to be stuck in SQLite", () => existsSync(stalled));
    },
    async expectFramesToFlow() {
      game.send({ type: "frame", instance: "hero", step: 1, time: 0, inputs: {}, active: [], events: [] });
      editor.send({ type: "presence", paths: ["a"] });
      expect(await editor.next("frame")).toMatchObject({ step: 1 });
      expect(await editor.next("presence")).toMatchObject({ paths: ["a"] });
    },
  };
}

const outline = ({ type, code, seq }: Message) => [type, code ?? seq].join(" ").trim();

test("frames flow while a hello waits on SQLite, and what was sent behind it is handled in order", async () => {
  const { api, stallDuring, expectFramesToFlow, resume } = await start();
  const late = await Peer.connect(api);
  const hello = { type: "hello", role: "editor", project: api.project };
  await stallDuring(() =>
    late.send({ ...hello, project: "none" }, { ...hello, channel: "none" }, { ...hello, since: 1 }, hello),
  );
  await expectFramesToFlow();
  expect(late.received).toEqual([]);
  resume();
  await late.next("error", ({ code }) => code === "repeated-hello");
  expect(late.received.map(outline)).toEqual([
    "error unknown-project",
    "error unknown-channel",
    "welcome 3",
    "commit 2",
    "commit 3",
    "game.joined",
    "instance.added",
    "presence",
    "error repeated-hello",
  ]);
});

test("nothing is lost of a game that says hello, reports megabytes and leaves before its welcome", async () => {
  const { api, editor, stallDuring, expectFramesToFlow, resume } = await start();
  const hasty = await Peer.connect(api);
  const names = Array.from({ length: 300 }, (_, index) => `extra-${index}`);
  await stallDuring(() => {
    hasty.send({ type: "hello", role: "game", project: api.project });
    for (const instance of names) hasty.send({ type: "instance.added", instance, graph: "g".repeat(10_000) });
    hasty.socket.close();
  });
  await expectFramesToFlow();
  resume();
  const { game } = await editor.next("game.left");
  const reports = editor.received.filter((message) => message.game === game);
  expect(reports.map(({ type, instance }) => instance ?? type)).toEqual(["game.joined", ...names, "game.left"]);
});

test("frames flow while a slow reader's commits wait on SQLite, and it misses none", async () => {
  const { daemon, stallDuring, expectFramesToFlow, resume } = await start();
  const other = await daemon.project();
  const [slow, talkative] = [await Peer.join(other, "editor"), await Peer.join(other, "game")];
  slow.socket.pause();
  // More than the sockets' buffers and the 2 MiB past which commits stay in the store, and less than 24 MiB.
  for (let seq = 0; seq < 20; seq++) talkative.send({ type: "rejected", seq, reason: "r".repeat(1_000_000) });
  await talkative.drain();
  await other.store({ a: "", b: "", c: "" });
  await stallDuring(() => slow.socket.resume());
  await expectFramesToFlow();
  expect(slow.received.filter(({ type }) => type === "commit")).toEqual([]);
  resume();
  await slow.next("commit", ({ seq }) => seq === 3);
  expect(slow.received.filter(({ type }) => type === "commit").map(({ seq }) => seq)).toEqual([1, 2, 3]);
});

test("a peer that vanishes while its hello waits on SQLite is forgotten", async () => {
  const { api, editor, stallDuring, expectFramesToFlow, resume } = await start();
  const [gone, next] = [await Peer.connect(api), await Peer.connect(api)];
  await stallDuring(() => gone.send({ type: "hello", role: "editor", project: api.project, since: 0 }));
  gone.socket.terminate();
  next.send({ type: "hello", role: "game", project: api.project, name: "next" });
  await expectFramesToFlow();
  resume();
  expect(await editor.next("game.joined", ({ name }) => name === "next")).toMatchObject({
    game: (await next.next("welcome")).id,
  });
});

test("a game's token keeps its channel after a hello that was refused", async () => {
  const daemon = await Daemon.start();
  const [api, other] = [await daemon.project({ a: "" }), await daemon.project()];
  await api.post("releases", { name: "v1" });
  await api.put("channels/stable", { release: "v1" });
  await api.store({ unreleased: "" });
  const made = await daemon.api.post("tokens", { name: "g", role: "game", project: api.project, channel: "stable" });
  const game = await Peer.connect(new Client(daemon.url, made.json.token));
  const hello = { type: "hello", role: "game", since: 0 };
  game.send({ ...hello, project: other.project }, { ...hello, project: api.project });
  expect((await game.drain()).map(outline)).toEqual(["error wrong-project", "welcome 1", "reset 1"]);
  expect(game.welcome.channel).toBe("stable");
});
