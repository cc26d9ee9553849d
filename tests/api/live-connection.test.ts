import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { Agent } from "node:http";
import { describe, expect, test } from "vitest";
import { Daemon, Peer, useDaemon, waitFor } from "./support";

const daemon = useDaemon();

describe("the handshake", () => {
  const UPGRADE = { connection: "Upgrade", upgrade: "websocket", "sec-websocket-version": "13" };
  const KEY = { "sec-websocket-key": "dGhlIHNhbXBsZSBub25jZQ==" };

  test.each([
    [[], ""],
    [["chat", "backlot.v1"], "backlot.v1"],
  ])("with the subprotocols %j picks %j", async (protocols, picked) => {
    expect((await Peer.connect(daemon.api, { protocols })).socket.protocol).toBe(picked);
  });

  test.each([
    [{}, 426],
    [{ ...UPGRADE, ...KEY, "sec-websocket-version": "8" }, 426],
    [UPGRADE, 400],
    [{ ...UPGRADE, ...KEY, "sec-websocket-protocol": "backlot.v2" }, 400],
    [{ ...UPGRADE, ...KEY, authorization: "Bearer unknown" }, 401],
  ])("with %j gets %i", async (headers, status) => {
    expect((await daemon.api.get("live", headers)).status).toBe(status);
  });

  test("works on a connection that was kept alive", async () => {
    const api = await daemon.project();
    const agent = new Agent({ keepAlive: true, maxSockets: 1 });
    await api.request("PUT", "files/a", { body: "a", agent });
    let wasReused = false;
    const peer = await Peer.connect(api, {
      agent,
      finishRequest(request) {
        request.on("upgrade", () => (wasReused = request.reusedSocket)).end();
      },
    });
    peer.send({ type: "hello", role: "editor", project: api.project, since: 0 });
    expect([(await peer.next("commit")).seq, wasReused]).toEqual([1, true]);
  });
});

describe("hello", () => {
  test.each([
    ["game", "editor", "game"],
    ["viewer", "game", "editor"],
    ["editor", "game", "game"],
  ] as const)("with a token of the role %s, asking for %s, makes: %s", async (token, asked, role) => {
    const api = await daemon.project();
    expect((await Peer.join(api.as(await daemon.token(token)), asked)).welcome.role).toBe(role);
  });

  test("can't move a game's token off its channel", async () => {
    const api = (await daemon.project()).as(await daemon.token("game"));
    expect((await Peer.join(api, "game", { channel: "qa" })).welcome.channel).toBe("head");
  });

  test.each([
    [{ type: "applied", seq: 0 }, "no-hello"],
    [{ project: "missing" }, "wrong-project"],
    [{ role: "spectator" }, "bad-message"],
    [{ since: -1 }, "bad-message"],
    [{ since: 0.5 }, "bad-message"],
    [{ since: "0" }, "bad-message"],
    [{ channel: "qa" }, "unknown-channel"],
  ])("with %j gets %s, and may be tried again", async (change, code) => {
    const api = await daemon.project();
    const peer = await Peer.connect(api.as(await daemon.token("editor", api.project)));
    const hello = { type: "hello", role: "editor", project: api.project };
    peer.send({ ...hello, ...change }, hello);
    expect([await peer.next(), await peer.next()]).toMatchObject([{ type: "error", code }, { type: "welcome" }]);
  });

  test("to a missing project says so", async () => {
    const peer = await Peer.connect(daemon.api);
    peer.send({ type: "hello", role: "game", project: "missing" });
    expect((await peer.next()).code).toBe("unknown-project");
  });
});

test.each([
  ["game", "", "bad-message"],
  ["game", "{", "bad-message"],
  ["game", "[]", "bad-message"],
  ["game", "{}", "bad-message"],
  ["game", '{"type": "applied", "seq": 1} junk', "bad-message"],
  ["game", Buffer.from('{"type": "applied", "seq": 1}'), "bad-message"],
  ["game", '{"type": "dance"}', "bad-message"],
  ["game", '{"type": "applied"}', "bad-message"],
  ["game", '{"type": "applied", "seq": "1"}', "bad-message"],
  ["game", '{"type": "applied", "seq": 1.5}', "bad-message"],
  ["game", '{"type": "instance.added", "instance": 7, "graph": "g"}', "bad-message"],
  ["game", '{"type": "frame", "instance": "hero", "active": 1}', "bad-message"],
  ["game", '{"type": "frame", "instance": "nobody"}', "unknown-instance"],
  ["game", '{"type": "instance.removed", "instance": "nobody"}', "unknown-instance"],
  ["game", '{"type": "attach", "game": "GAME", "instance": "hero"}', "wrong-role"],
  ["game", '{"type": "commit", "seq": 9, "changes": []}', "wrong-role"],
  ["editor", '{"type": "applied", "seq": 1}', "wrong-role"],
  ["editor", '{"type": "attach", "game": "none", "instance": "hero"}', "unknown-game"],
  ["editor", '{"type": "attach", "game": "GAME", "instance": "nobody"}', "unknown-instance"],
  ["editor", '{"type": "detach", "game": "GAME", "instance": "hero"}', "not-attached"],
])("%s sends %j: it alone gets %s, and stays", async (role, message, code) => {
  const api = await daemon.project();
  const [editor, game] = [await Peer.join(api, "editor"), await Peer.join(api, "game")];
  game.send({ type: "instance.added", instance: "hero", graph: "g" });
  await game.drain();
  await editor.drain();
  const [sender, other] = role === "game" ? [game, editor] : [editor, game];
  sender.socket.send(typeof message === "string" ? message.replace("GAME", game.id) : message);
  expect(await sender.drain()).toMatchObject([{ type: "error", code }]);
  expect(await other.drain()).toEqual([]);
});

test("a client's close is answered with its own code", async () => {
  const peer = await Peer.join(await daemon.project(), "game");
  peer.socket.close(1000);
  expect((await peer.closed()).code).toBe(1000);
});

test("a ping is answered", async () => {
  const { socket } = await Peer.connect(daemon.api);
  socket.ping("there?");
  expect(`${(await once(socket, "pong"))[0]}`).toBe("there?");
});

const hardLimit = Number(/open files\s+\d+\s+(\d+)/.exec(readFileSync("/proc/self/limits", "utf8"))?.[1]);

// libmicrohttpd stops at 1,020 connections unless told otherwise, and libwebsockets aborts after some hundreds of
// adoptions on the wrong thread.
test.skipIf(hardLimit < 4096)("1,100 connections are served at once, and leave no descriptor or log line", async () => {
  const own = await Daemon.start();
  const api = await own.project();
  const sockets = () => readdirSync(`/proc/${own.program.child.pid}/fd`).length;
  const before = sockets();
  const peers: Peer[] = [];
  while (peers.length < 1100)
    peers.push(...(await Promise.all(Array.from({ length: 50 }, () => Peer.join(api, "editor")))));
  await expect.poll(sockets).toBeLessThan(before + peers.length + 100);
  await api.store({ a: "" });
  for (const peer of peers) expect((await peer.next("commit")).seq).toBe(1);
  for (const [index, { socket }] of peers.entries()) socket[index % 2 ? "close" : "terminate"]();
  // Each thread may have opened a reader of the database meanwhile.
  await expect.poll(sockets).toBeLessThan(before + 100);
  expect(own.program.stderr).toBe("");
});

test("an idle connection is pinged, and again once it has answered", async () => {
  const { api } = await Daemon.start({ flags: ["--ping-seconds", "1"] });
  const pings = { mute: 0, answering: 0 };
  (await Peer.connect(api, { autoPong: false })).socket.on("ping", () => pings.mute++);
  (await Peer.connect(api)).socket.on("ping", () => pings.answering++);
  await waitFor("three pings", () => pings.answering >= 3);
  expect(pings.mute).toBe(1);
});
