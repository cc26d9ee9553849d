import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { describe, expect, test } from "vitest";
import { ADMIN_TOKEN, Daemon, Peer, useDaemon } from "./support";
import { ANYWAY, arsenal, graph, sha256 } from "./support/samples";

const MIB = 1 << 20;
const padded = (size: number) => JSON.stringify(graph()).padEnd(size);
const nested = (depth: number) => ({
  ...graph(),
  editor: JSON.parse(`${'{"a":'.repeat(depth - 1)}0${"}".repeat(depth - 1)}`),
});
const withNodes = (count: number) => ({
  root: {
    name: "root",
    type: "layers",
    children: Array.from({ length: count - 1 }, (_, index) => ({ name: `n${index}`, type: "empty" })),
  },
});
const withJoints = (count: number) => ({
  ...graph(),
  masks: [{ name: "all", bones: Array.from({ length: count }, (_, index) => `b${index}`) }],
});
const withExpression = (length: number) => graph("speed >=".padEnd(length - 1).concat("1"));

describe.each([
  ["by default", { document: 16 * MIB, nesting: 64, expression: 4096, nodes: 10_000, joints: 1024, message: MIB }],
  ["when set", { document: 5000, nesting: 8, expression: 20, nodes: 5, joints: 3, message: 500 }],
])("limits %s", (when, limits) => {
  const flags = Object.entries(limits).flatMap(([name, value]) => [`--max-${name}`, `${value}`]);
  const daemon = useDaemon({ flags: when === "when set" ? flags : [] });

  test.each([
    ["document", padded, 413],
    ["nesting", nested, 422],
    ["expression", withExpression, 422],
    ["nodes", withNodes, 422],
    ["joints", withJoints, 422],
  ])("max-%s admits its value, and names itself at one more", async (name, make, status) => {
    const api = await daemon.project();
    expect((await api.put("graphs/a", make(limits[name]))).status).toBe(201);
    for (const path of ["graphs/b", "files/b.graph"])
      expect((await api.put(path, make(limits[name] + 1))).json).toMatchObject({
        status,
        detail: expect.stringContaining(`max-${name}`),
      });
    expect((await api.get("")).json.seq).toBe(1);
  });

  test("max-message does too, and the connection stays", async () => {
    const peer = await Peer.join(await daemon.project(), "game");
    const message = JSON.stringify({ type: "applied", seq: 0 });
    peer.socket.send(message.padEnd(limits.message));
    peer.socket.send(message.padEnd(limits.message + 1));
    peer.socket.send(message.padEnd(limits.message), { fin: false });
    peer.socket.send(" ");
    const error = { code: "limit", message: expect.stringContaining("max-message") };
    expect(await peer.drain()).toMatchObject([error, error]);
  });
});

describe("limits on bodies and work", () => {
  const flags = "--max-file 9000 --max-document 5000 --max-simulation 300 --max-reply 4000".split(" ");
  const daemon = useDaemon({ flags });
  const big = "x".repeat(9001);

  test.each([
    ["PUT", "files/a.bin", big, {}, "max-file"],
    ["PUT", "files/a.bin", big, { "transfer-encoding": "chunked" }, "max-file"],
    ["PUT", "files/a.bin", "x".repeat(8 * MIB), {}, "max-file"],
    ["PUT", `blobs/${sha256(big)}`, big, {}, "max-file"],
    ["PUT", "files/w.json", JSON.stringify(arsenal()).padEnd(5001), ANYWAY, "max-document"],
    ["POST", "validate/graphs", padded(5001), {}, "max-document"],
    ["POST", "commits", big, {}, "max-document"],
    [
      "PATCH",
      "arsenals/w",
      ["a", "b", "c", "d"].map((key) => ({ op: "copy", from: "", path: `/${key}` })),
      {},
      "max-document",
    ],
    ["POST", "/api/v1/session", "x".repeat(65537), {}, "65536 bytes"],
  ])("%#: %s %s gets 413", async (method, path, body, headers, limit) => {
    const api = await daemon.project({ "w.json": { W: { slotType: "melee", name: "x".repeat(1000) } } });
    const reply = await api.request(method, path, { body, headers });
    expect(reply.json).toMatchObject({ status: 413, detail: expect.stringContaining(limit) });
    expect((await api.get("")).json.seq).toBe(1);
  });

  test.each([
    [101, "max-simulation"],
    [100, "max-reply"],
    [60, "max-reply"],
  ])("a simulation of %i steps is over %s", async (steps, limit) => {
    const api = await daemon.project({ "a.graph": graph() });
    const reply = await api.post("graphs/a/simulate", { steps, dt: 0.1 });
    expect(reply.json).toMatchObject({ status: 422, code: "limit", detail: expect.stringContaining(limit) });
  });
});

test("max-values admits its value, and names itself at one more", async () => {
  const daemon = await Daemon.start({ flags: ["--max-values", "20"] });
  const api = await daemon.project();
  // Six values, and the zeros.
  const withZeros = (count: number) => ({ root: { name: "r", type: "empty" }, editor: { a: Array(count).fill(0) } });
  expect((await api.put("graphs/a", withZeros(14))).status).toBe(201);
  const refusal = { detail: expect.stringContaining("20 values (max-values)") };
  expect((await api.put("graphs/b", withZeros(15))).json).toMatchObject({ status: 422, ...refusal });
  expect((await api.patch("graphs/a", { editor: { b: 0 } })).json).toMatchObject({ status: 422, ...refusal });
  expect((await api.patch("graphs/a", withZeros(15))).json).toMatchObject({ status: 400, ...refusal });
  await daemon.stop();
});

test("large documents are checked two at a time", async () => {
  // Each takes about 50 MB, and the sanitizer ends a server that takes 300.
  const daemon = await Daemon.start({ env: { ASAN_OPTIONS: "quarantine_size_mb=1:hard_rss_limit_mb=300" } });
  const api = await daemon.project();
  const text = JSON.stringify({ ...graph(), editor: { a: Array(400_000).fill(0) } });
  const replies = await Promise.all(Array.from({ length: 16 }, () => api.post("validate/graphs", text)));
  expect(replies.map((reply) => reply.json.valid)).toEqual(Array(16).fill(true));
  await daemon.stop();
});

test("a file over 256 MiB is refused before any of it is sent", async () => {
  const daemon = await Daemon.start();
  const api = await daemon.project();
  const headers = { authorization: `Bearer ${ADMIN_TOKEN}`, "content-length": 256 * MIB + 1 };
  const upload = request(`${daemon.url}${api.base}/files/a.bin`, { method: "PUT", headers });
  upload.flushHeaders();
  const [response] = await once(upload, "response");
  expect(Buffer.concat(await response.toArray()).toString()).toContain("256 MiB (max-file)");
  upload.destroy();
});

test("a large file is never whole in memory", async () => {
  // The sanitizer would otherwise keep freed memory.
  const daemon = await Daemon.start({ env: { ASAN_OPTIONS: "quarantine_size_mb=1" } });
  const peak = () =>
    1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${daemon.program.child.pid}/status`, "utf8"))[1]);
  const api = await daemon.project({ "warm.bin": Buffer.alloc(4 * MIB, 1) });
  const before = peak();
  const bytes = Buffer.alloc(96 * MIB, "0123456");
  await api.store({ "large.bin": bytes });
  expect((await api.get("files/large.bin")).bytes.equals(bytes)).toBe(true);
  expect(peak() - before).toBeLessThan(bytes.length / 2);
});

test("ten times each limit is refused by a server that may use 300 MB", async () => {
  // The sanitizer ends a server that takes more, and its own overhead counts.
  const daemon = await Daemon.start({ env: { ASAN_OPTIONS: "quarantine_size_mb=1:hard_rss_limit_mb=300" } });
  const api = await daemon.project({ "a.graph": graph() });
  const announce = (size: number) => ({ "content-length": `${size}` });
  const refusals = {
    document: () => api.put("graphs/b", "", announce(160 * MIB)),
    file: () => api.put("files/b.bin", "", announce(2560 * MIB)),
    nesting: () => api.put("graphs/b", "[".repeat(MIB)),
    expression: () => api.put("graphs/b", withExpression(40_960)),
    nodes: () => api.put("graphs/b", withNodes(100_000)),
    joints: () => api.put("graphs/b", withJoints(10_240)),
    simulation: () => api.post("graphs/a/simulate", { steps: 1e9, dt: 0.1 }),
    reply: () => api.post("graphs/a/simulate", { steps: 1e7, dt: 0.1 }),
  };
  for (const [name, ask] of Object.entries(refusals)) expect((await ask()).json.detail).toContain(`max-${name}`);
  const peer = await Peer.join(api, "game");
  peer.socket.send(" ".repeat(10 * MIB));
  expect((await peer.next("error")).message).toContain("max-message");
  await daemon.stop();
});
