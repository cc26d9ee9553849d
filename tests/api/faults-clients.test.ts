import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ADMIN_TOKEN, type Client, Daemon, Peer, ROOT, run, temporaryFolder, waitFor } from "./support";
import { atEnd } from "./support/cleanup";
import { graph } from "./support/samples";

/** Connects, sends `text`, and then neither sends nor reads until it is resumed. */
async function stall(daemon: Daemon, text: string) {
  const socket = connect(Number(new URL(daemon.url).port), "127.0.0.1").on("error", () => {});
  atEnd(() => socket.destroy());
  await once(socket, "connect");
  socket.write(text);
  return socket;
}

const head = (line: string, ...more: string[]) =>
  [`${line} HTTP/1.1`, "Host: localhost", `Authorization: Bearer ${ADMIN_TOKEN}`, ...more, "", ""].join("\r\n");

async function expectService(api: Client, editor: Peer, path: string) {
  const revision = await api.store({ [path]: graph() });
  await editor.next("commit", (commit) => commit.seq === revision);
  expect((await api.get(`graphs/${path.replace(".graph", "")}/spaces`)).status).toBe(200);
}

test("stalled heads, uploads and downloads hold up nobody, and a cut upload leaves nothing", async () => {
  const daemon = await Daemon.start();
  const api = await daemon.project({ large: Buffer.alloc(12 << 20, "abc") });
  const editor = await Peer.join(api, "editor");
  const upload = (index: number) => `${head(`PUT ${api.base}/files/cut-${index}`, "Content-Length: 1000")}half`;
  // More uploads than there are threads for writes.
  const uploads = await Promise.all(Array.from({ length: 70 }, (_, index) => stall(daemon, upload(index))));
  const others = ["", "GET /heal", head(`GET ${api.base}/files/large`)].flatMap((text) => Array(4).fill(text));
  await Promise.all(others.map((text) => stall(daemon, text)));
  (await Peer.join(api, "editor")).socket.pause();
  await expectService(api, editor, "a.graph");

  const [slow, ...cut] = uploads;
  for (const [index, socket] of cut.entries()) index % 2 ? socket.end() : socket.resetAndDestroy();
  slow.write("x".repeat(996));
  expect(String(await once(slow, "data"))).toContain(" 201 ");
  expect((await api.get("manifest")).json.items.map((file) => file.path)).toEqual(["a.graph", "cut-0", "large"]);
});

test("a silent connection is closed after idle-seconds, at any point of a request", async () => {
  const daemon = await Daemon.start({ flags: ["--idle-seconds", "2"] });
  const texts = ["", "GET /heal", `${head("POST /api/v1/projects", "Content-Length: 99")}{`];
  await Promise.all(texts.map(async (text) => once((await stall(daemon, text)).resume(), "close")));
});

test("long simulations hold up no write, no live message and no other question", async () => {
  const daemon = await Daemon.start();
  const children = Array.from({ length: 200 }, (_, index) => ({
    name: `n${index}`,
    type: "empty",
    selectable: true,
    condition: Array(200).fill("speed > 1").join(" or "),
  }));
  const slow = { ...graph(), root: { name: "root", type: "stateMachine", children } };
  const api = await daemon.project({ "slow.graph": slow });
  const editor = await Peer.join(api, "editor");
  const body = JSON.stringify({ steps: 400_000, dt: 0.01 });
  const text = head(`POST ${api.base}/graphs/slow/simulate`, `Content-Length: ${body.length}`) + body;
  // Enough to occupy every thread of the largest worker pool that computes.
  const count = 2 * Math.min(Math.max(availableParallelism(), 2), 16);
  const simulations = await Promise.all(Array.from({ length: count }, () => stall(daemon, text)));
  await expectService(api, editor, "a.graph");
  expect(simulations.map((socket) => socket.bytesRead)).toEqual(Array(count).fill(0));
  await daemon.stop();
});

test("at max-connections the stalled make way, and with none left a newcomer is told", async () => {
  const daemon = await Daemon.start({ flags: ["--max-connections", "3"] });
  const api = await daemon.project();
  const editor = await Peer.join(api, "editor");
  const stalled = [];
  for (const text of ["", "GET /heal", `${head("POST /api/v1/session", "Content-Length: 99")}{`])
    for (let index = 0; index < 3; index++) stalled.push((await stall(daemon, text)).resume());
  await waitFor("six to be closed", () => stalled.filter((socket) => socket.closed).length >= 6);
  await expectService(api, editor, "a.graph");

  const uploads = [];
  for (const name of ["a", "b", "c"]) {
    uploads.push(
      await stall(daemon, head(`PUT ${api.base}/files/${name}`, "Content-Length: 9", "Expect: 100-continue")),
    );
    expect(String(await once(uploads.at(-1), "data"))).toContain(" 100 ");
  }
  const refusal = await api.get("manifest");
  expect(refusal.json).toMatchObject({
    status: 503,
    detail: expect.stringContaining("3 connections (max-connections)"),
  });
  uploads[0].resetAndDestroy();
  await waitFor("the place to be free", async () => (await api.get("manifest")).status === 200);
  await editor.drain();
});

test("max-live-connections refuses one more, until one leaves", async () => {
  const api = await (await Daemon.start({ flags: ["--max-live-connections", "1"] })).project();
  const first = await Peer.join(api, "game");
  await expect(Peer.connect(api)).rejects.toThrow("503");
  await first.close();
  await waitFor("the place to be free", () => Peer.connect(api).catch(() => false));
});

test("max-request-rate slows one address down, and no other", async () => {
  const daemon = await Daemon.start({ flags: ["--max-request-rate", "1", "--behind-proxy"] });
  const from = (address: string) => daemon.api.get("projects", { "x-forwarded-for": address });
  const replies = await Promise.all(Array.from({ length: 40 }, () => from("192.0.2.1")));
  expect(replies.filter((reply) => reply.status === 200).length).toBeGreaterThanOrEqual(5);
  expect(replies.find((reply) => reply.status !== 200)).toMatchObject({
    status: 429,
    headers: { "retry-after": "1" },
    text: expect.stringContaining("max-request-rate"),
  });
  expect((await from("192.0.2.2")).status).toBe(200);
  await waitFor("the allowance to return", async () => (await from("192.0.2.1")).status === 200);
});

test.each([
  ["max-captures", "1", [201, 413]],
  ["max-captures-mib", "0", [413, 413]],
])("%s caps the recordings that games send", async (flag, value, statuses) => {
  const api = await (await Daemon.start({ flags: [`--${flag}`, value] })).project();
  const path = join(ROOT, "examples/demo/project/recordings/walk-run-stop.recording");
  const recordings = [{ instance: "hero", recording: JSON.parse(readFileSync(path, "utf8")) }];
  const post = (id: string) => api.post("captures", { schemaVersion: "1.0", id, recordings });
  const replies = [await post("a"), await post("b")];
  expect(replies.map((reply) => reply.status)).toEqual(statuses);
  expect(replies[1].json.detail).toContain(`(${flag})`);
});

test("a cap that makes no sense is refused", async () => {
  const { status, stderr } = await run("backlot", ["serve", "--data", temporaryFolder(), "--max-connections", "0"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("--max-connections takes")]);
});
