import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ADMIN_TOKEN, type Client, Daemon, Peer, run, start, temporaryFolder, waitFor, writeFiles } from "./support";
import { reservePort } from "./support/ports";
import { BUILD } from "./support/program";
import { graph, sha256 } from "./support/samples";

const serve = (data: string, listen = "127.0.0.1:0") => run("backlot", ["serve", "--data", data, "--listen", listen]);

/** Commits pairs of files on eight connections until the daemon goes, and notes the commits that were answered. */
function keepWriting(api: Client) {
  const answered: string[] = [];
  async function write(writer: number) {
    for (let index = 0; index < 5000; index++) {
      const name = `${writer}-${index}`;
      const changes = ["a", "b"].map((half) => ({ op: "put", path: `${name}.${half}`, text: name }));
      const reply = await api.post("commits", { changes }).catch((error) => {
        if (!/^E[A-Z]+$/.test(error.code)) throw error;
      });
      if (reply?.status !== 201) return;
      answered.push(name);
    }
  }
  return { answered, finished: Promise.all(Array.from({ length: 8 }, (_, writer) => write(writer))) };
}

test.each(["kill", "stop"])("after a %s under load, every answered write is there, and none by halves", async (end) => {
  const daemon = await Daemon.start();
  const large = randomBytes(2_500_000);
  const api = await daemon.project({ large });
  const { etag } = await api.get("files/large");
  const { answered, finished } = keepWriting(api);
  await waitFor("100 writes", () => answered.length >= 100);
  await daemon[end]();
  await finished;
  await daemon.start();
  const { items, seq } = (await api.get("manifest")).json;
  const hashes = new Map(items.map((item) => [item.path, item.sha256]));
  for (const name of answered)
    expect([hashes.get(`${name}.a`), hashes.get(`${name}.b`)]).toEqual([sha256(name), sha256(name)]);
  expect(items.length).toBe(2 * seq - 1);
  const after = await api.get("files/large");
  expect([after.etag, sha256(after.bytes)]).toEqual([etag, sha256(large)]);
});

test("SIGTERM closes WebSockets politely, and waits for no stalled client", async () => {
  const daemon = await Daemon.start();
  const api = await daemon.project({ "a.graph": graph() });
  const [game, editor, silent] = [
    await Peer.join(api, "game"),
    await Peer.join(api, "editor"),
    await Peer.connect(api),
  ];
  game.send({ type: "instance.added", instance: "hero", graph: "a" });
  await editor.next("instance.added");
  editor.send({ type: "attach", game: game.id, instance: "hero" });
  await game.next("debugger.attached");
  (await Peer.join(api, "editor")).socket.pause();
  const headers = { authorization: `Bearer ${ADMIN_TOKEN}`, "content-length": 9_000_000 };
  const upload = request(`${daemon.url}${api.base}/files/half`, { method: "PUT", headers });
  const cut = once(upload, "error");
  await new Promise((sent) => upload.write(Buffer.alloc(3_000_000), sent));

  await daemon.stop();
  for (const peer of [game, editor, silent]) expect((await peer.closed()).code).toBe(1001);
  await cut;
  expect(daemon.program.stderr).toBe("");
  expect(readdirSync(daemon.data).sort()).toEqual(["backlot.db", "backlot.lock"]);
  expect(statSync(join(daemon.data, "backlot.db")).mode & 0o077).toBe(0);
});

test("SIGTERM ends it cleanly while connections keep arriving", async () => {
  // Slow calls widen the moments in which two threads could act on one descriptor. With -D, the server is the child.
  const slowly = ["-Dfo", "/dev/null", "-e", "trace=close,epoll_ctl", "-e", "inject=close,epoll_ctl:delay_enter=5000"];
  const flags = ["--data", temporaryFolder(), "--listen", `127.0.0.1:${await reservePort()}`];
  const env = { ASAN_OPTIONS: "detect_leaks=0" };
  for (let round = 0; round < 3; round++) {
    const server = start("/usr/bin/strace", [...slowly, join(BUILD, "bin/backlot"), "serve", ...flags], { env });
    const port = Number((await server.waitForOutput(/serving on \S+:(\d+)\n/))[1]);
    let answers = 0;
    async function keepConnecting() {
      while (server.status === undefined) {
        const socket = connect(port, "127.0.0.1").on("error", () => {});
        socket.on("data", () => answers++).write("GET / HTTP/1.0\r\n\r\n");
        await new Promise((closed) => socket.on("close", closed));
      }
    }
    const clients = Array.from({ length: 4 }, keepConnecting);
    await waitFor("answers", () => answers > 8);
    expect(await server.stop()).toMatchObject({ status: 0, stderr: "" });
    await Promise.all(clients);
  }
});

test("the first start prints an administrator's token, and later ones don't", async () => {
  const daemon = await Daemon.start({ env: { BACKLOT_ADMIN_TOKEN: undefined }, data: join(temporaryFolder(), "a/b") });
  const token = /#token=(\w+)/.exec(daemon.program.stdout)[1];
  await daemon.stop();
  await daemon.start();
  expect(daemon.program.stdout).not.toContain("token");
  expect((await daemon.api.as(token).get("session")).json.role).toBe("admin");
  expect((await daemon.api.get("session")).status).toBe(401);
});

test("equal content is stored once", async () => {
  const daemon = await Daemon.start();
  const bytes = randomBytes(3_000_000);
  await daemon.project({ a: bytes, b: bytes });
  await daemon.project({ c: bytes });
  await daemon.stop();
  expect(statSync(join(daemon.data, "backlot.db")).size).toBeLessThan(1.5 * bytes.length);
});

describe("it refuses to start", () => {
  const refusal = (status: number, reason: RegExp) => ({ status, stdout: "", stderr: expect.stringMatching(reason) });

  test("on a folder or a port that another daemon has", async () => {
    const first = await Daemon.start();
    expect(await serve(first.data)).toEqual(refusal(1, /Another Backlot/));
    expect(await serve(temporaryFolder(), new URL(first.url).host)).toEqual(refusal(1, /--listen/));
    expect((await (await first.project()).put("files/a", "a")).status).toBe(201);
  });

  // SQLite's header has the user_version at byte 60 and the application_id at 68.
  test.each([
    ["a newer schema", 60, /schema 999.*Upgrade Backlot/],
    ["another program's database", 68, /not a Backlot database/],
    ["a file that is no database", 0, /can't be opened/],
  ])("on %s, and leaves it as it is", async (_, offset, reason) => {
    const daemon = await Daemon.start();
    await daemon.stop();
    const path = join(daemon.data, "backlot.db");
    const bytes = readFileSync(path);
    bytes.writeUInt32BE(999, offset);
    writeFileSync(path, bytes);
    expect(await serve(daemon.data)).toEqual(refusal(1, reason));
    expect(readFileSync(path).equals(bytes)).toBe(true);
  });

  test("on a data folder that is a file", async () => {
    expect(await serve(join(writeFiles({ file: "" }), "file"))).toEqual(refusal(1, /can't be used/));
  });

  test.each([
    [["--listen", "7480"], /HOST:PORT/],
    [["--listen", "127.0.0.1:0", "--max-file", "0"], /max-file/],
  ])("with %j", async (flags, reason) => {
    expect(await run("backlot", ["serve", "--data", temporaryFolder(), ...flags])).toEqual(refusal(2, reason));
  });
});
