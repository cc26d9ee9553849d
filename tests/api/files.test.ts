import { randomBytes } from "node:crypto";
import { describe, expect, test } from "vitest";
import { useDaemon } from "./support";
import { ANYWAY, graph, sha256 } from "./support/samples";

const daemon = useDaemon();
const MIB = 1 << 20;

test.each([0, 1, MIB - 1, MIB, MIB + 1, 3 * MIB, 20 * MIB + 7])("%i bytes come back as they went", async (size) => {
  const bytes = randomBytes(size);
  const api = await daemon.project({ "models/a.glb": bytes });
  await api.put("files/chunked.bin", bytes, { "transfer-encoding": "chunked" });
  for (const path of ["models/a.glb", "chunked.bin"])
    expect(sha256((await api.get(`files/${path}`)).bytes)).toBe(sha256(bytes));
  const entry = { size, sha256: sha256(bytes), kind: null };
  expect((await api.get("manifest")).json.items).toMatchObject([entry, entry]);
  const head = await api.request("HEAD", "files/models/a.glb");
  expect([head.headers["content-length"], head.headers["content-type"]]).toEqual([`${size}`, "model/gltf-binary"]);
  expect((await api.get("files/models/a.glb", { "if-none-match": head.etag })).status).toBe(304);
});

test("a path's slashes may be escaped, as generated clients do", async () => {
  const api = await daemon.project({ "a/b+c d.txt": "text" });
  expect((await api.get("files/a%2Fb+c%20d.txt")).text).toBe("text");
});

describe.each([
  ["files/graphs/a.graph", "files/graphs/new.graph"],
  ["graphs/a", "graphs/new"],
])("conditions on %s", (path, absent) => {
  async function prepare() {
    const api = await daemon.project({ "graphs/a.graph": graph() });
    const old = (await api.get(path)).etag;
    await api.store({ "graphs/a.graph": graph("speed > 2"), "other.txt": "other" });
    const current = (await api.get(path)).etag;
    return { api, tags: { old, current, weak: `W/${current}`, both: `${old}, ${current}`, any: "*" } };
  }

  test.each([
    ["GET", "if-none-match", "current", 304],
    ["GET", "if-none-match", "weak", 304],
    ["GET", "if-none-match", "both", 304],
    ["GET", "if-none-match", "old", 200],
    ["PUT", "x-nothing", "any", 428],
    ["PUT", "if-match", "old", 412],
    ["PUT", "if-none-match", "any", 412],
    ["PUT", "if-match", "current", 200],
    ["PUT", "if-match", "any", 200],
    ["DELETE", "x-nothing", "any", 428],
    ["DELETE", "if-match", "old", 412],
    ["DELETE", "if-match", "current", 200],
    ["DELETE", "if-match", "any", 200],
  ])("%s with %s: %s gets %i", async (method, header, tag, status) => {
    const { api, tags } = await prepare();
    const body = method === "PUT" ? graph("speed > 3") : undefined;
    expect((await api.request(method, path, { body, headers: { [header]: tags[tag] } })).status).toBe(status);
    expect((await api.get("")).json.seq).toBe(method !== "GET" && status === 200 ? 4 : 3);
  });

  test("an ETag matches no missing file, and nothing in another project", async () => {
    const [{ api, tags }, other] = [await prepare(), await prepare()];
    expect((await api.put(absent, graph(), { "if-match": tags.current })).status).toBe(412);
    expect((await other.api.put(path, graph(), { "if-match": tags.current })).status).toBe(412);
    expect((await api.put(absent, graph(), { "if-none-match": "*" })).status).toBe(201);
  });

  test("of writers with the same ETag, one wins", async () => {
    const { api, tags } = await prepare();
    const bodies = Array.from({ length: 12 }, (_, index) => graph(`speed > ${10 + index}`));
    const replies = await Promise.all(bodies.map((body) => api.put(path, body, { "if-match": tags.current })));
    const statuses = replies.map((reply) => reply.status);
    expect(statuses.toSorted()).toEqual([200, ...Array(11).fill(412)]);
    expect((await api.get(path)).json).toEqual(bodies[statuses.indexOf(200)]);
  });

  test("a write that changes nothing makes no commit", async () => {
    const { api, tags } = await prepare();
    const reply = await api.put(path, graph("speed > 2"), ANYWAY);
    expect([reply.status, reply.json.revision, reply.etag]).toEqual([200, 2, tags.current]);
    expect((await api.get("")).json.seq).toBe(3);
  });
});

describe("safety", () => {
  test.each([
    "../a",
    "a/../b",
    "a/./b",
    "/a",
    "a//b",
    "a/",
    ".git/config",
    "a/.GIT/b",
    ".git./b",
    "a\\b",
    "c:a",
    "a\nb",
    "a\x7fb",
    "a".repeat(256),
    "a/".repeat(512).concat("a"),
  ])("the path %j is refused by every route", async (path) => {
    const api = await daemon.project();
    for (const reply of [
      await api.put(`files/${encodeURI(path)}`, "x"),
      await api.put(`files/${encodeURIComponent(path).replaceAll(".", "%2e")}`, "x"),
      await api.get(`files/${encodeURI(path)}`),
      await api.delete(`files/${encodeURI(path)}`, ANYWAY),
      await api.post("commits", { changes: [{ op: "put", path, text: "x" }] }),
    ])
      expect(reply.json).toMatchObject({ status: 400, code: "bad-path" });
    expect((await api.get("")).json.seq).toBe(0);
  });

  test.each(["a%00.txt", "a%ff", "a%", "a%zz"])("the badly escaped path %s is refused, not cut short", async (path) => {
    const api = await daemon.project();
    expect((await api.put(`files/${path}`, "x")).json.code).toBe("bad-path");
  });

  test.each(["art/épée.png", "Art/épée.png", "art", "Art/Épée.png/inside"])(
    "%s can't be beside Art/Épée.png",
    async (path) => {
      const api = await daemon.project({ "Art/Épée.png": "x" });
      expect((await api.put(`files/${encodeURI(path)}`, "y")).json).toMatchObject({ status: 409, code: "path-clash" });
    },
  );

  test.each([
    ["page.html", "text/plain; charset=utf-8"],
    ["script.js", "text/plain; charset=utf-8"],
    ["picture.svg", "image/svg+xml"],
    ["unknown.xyz", "application/octet-stream"],
  ])("%s can't act as its reader", async (path, type) => {
    const api = await daemon.project({ [path]: "<p>Hello</p>" });
    expect((await api.get(`files/${path}`)).headers).toMatchObject({
      "content-type": type,
      "content-security-policy": "sandbox",
      "x-content-type-options": "nosniff",
    });
  });
});

test.each([
  ["GET", "files/none", 404, "unknown-file"],
  ["DELETE", "files/none", 404, "unknown-file"],
  ["GET", "/api/v1/projects/none/files", 404, "unknown-project"],
  ["GET", "/api/v1/nothing", 404, "unknown-route"],
  ["GET", "/assets/none.js", 404, "unknown-route"],
  ["GET", "/api/v1/schemas/none.json", 404, "unknown-route"],
  ["POST", "files/a", 405, "wrong-method"],
])("%s %s gets %i", async (method, path, status, code) => {
  const reply = await (await daemon.project()).request(method, path);
  expect(reply.json).toMatchObject({ status, code });
  expect(reply.headers.allow).toBe(status === 405 ? "GET, PUT, PATCH, DELETE" : undefined);
});
