// Ranges, and bodies that are not the content itself. The expected ranges follow RFC 9110, section 14.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { request } from "node:http";
import { gzipSync } from "node:zlib";
import { beforeAll, describe, expect, test } from "vitest";
import { ADMIN_TOKEN, type Client, useDaemon } from "./support";
import { openapi, operations } from "./support/contract";
import { ANYWAY, sha256 } from "./support/samples";

const daemon = useDaemon();

test.each([
  [{ "content-range": "bytes 0-2/9" }, "new", 400],
  [{ "content-encoding": "gzip" }, gzipSync("new"), 415],
  [{ "content-encoding": "identity, br" }, "new", 415],
  [{ "content-type": "multipart/form-data; boundary=b" }, "--b\r\n\r\nnew\r\n--b--\r\n", 415],
])("an upload with %j is refused", async (headers, body, status) => {
  const api = await daemon.project({ a: "old" });
  expect((await api.put("files/a", body, { ...ANYWAY, ...headers })).status).toBe(status);
  expect((await api.put(`blobs/${sha256(body)}`, body, headers)).status).toBe(status);
  expect((await api.get("files/a")).text).toBe("old");
});

// Not through the client, which checks the reply's body: Debian 13's libmicrohttpd gives this refusal itself.
test("an upload with another transfer encoding is refused", async () => {
  const api = await daemon.project({ a: "old" });
  const headers = { ...ANYWAY, authorization: `Bearer ${ADMIN_TOKEN}`, "transfer-encoding": "gzip, chunked" };
  const upload = request(`${daemon.url}/api/v1/projects/${api.project}/files/a`, { method: "PUT", headers });
  const [reply] = await once(upload.on("error", () => {}).end(gzipSync("new")), "response");
  expect(reply.resume().statusCode).toBe(400);
  expect((await api.get("files/a")).text).toBe("old");
});

test("only the encoding `identity` is taken, on any route", async () => {
  const api = await daemon.project();
  const refused = await api.post("commits", gzipSync("{}"), { "content-encoding": "gzip" });
  expect([refused.status, refused.headers["accept-encoding"]]).toEqual([415, "identity"]);
  expect((await api.put("files/a", "a", { "content-encoding": "Identity" })).status).toBe(201);
});

test("every body is described with a media type, since generated clients send JSON for any other", () => {
  const bodies = [
    ...operations.map(({ requestBody }) => requestBody),
    ...Object.values(openapi.components.requestBodies ?? {}),
  ];
  const types = bodies.flatMap((body) => Object.keys(body?.content ?? {}));
  expect(types).toContain("application/octet-stream");
  expect(types.filter((type) => type.includes("*"))).toEqual([]);
});

describe.each([1000, (2 << 20) + 1000])("a file of %i bytes", (size) => {
  const bytes = randomBytes(size);
  const middle = Math.min(1 << 20, size - 500);
  let api: Client;
  beforeAll(async () => {
    api = await daemon.project({ "a.bin": bytes });
  });

  test.each([
    ["0-0", 0, 1],
    [`${middle - 10}-${middle + 9}`, middle - 10, middle + 10],
    ["7-", 7, size],
    ["-100", size - 100, size],
    [`-${size + 1}`, 0, size],
    [`${size - 1}-${"9".repeat(30)}`, size - 1, size],
  ])("gives the range %s, also when asked again", async (range, first, end) => {
    for (const _ of [1, 2]) {
      const reply = await api.get("files/a.bin", { range: `bytes=${range}` });
      expect([reply.status, reply.headers["content-range"]]).toEqual([206, `bytes ${first}-${end - 1}/${size}`]);
      expect(sha256(reply.bytes)).toBe(sha256(bytes.subarray(first, end)));
    }
  });

  test.each([`${size}-`, "-0", `${"9".repeat(30)}-`])("refuses the range %s", async (range) => {
    const reply = await api.get("files/a.bin", { range: `bytes=${range}` });
    expect([reply.status, reply.headers["content-range"]]).toEqual([416, `bytes */${size}`]);
  });

  test.each(["bytes=5-2", "bytes=0-1,5-6", "bytes=-", "bytes=", "bytes=1", "lines=0-1"])(
    "ignores %s",
    async (range) => {
      const reply = await api.get("files/a.bin", { range });
      expect([reply.status, reply.bytes.length, reply.headers["accept-ranges"]]).toEqual([200, size, "bytes"]);
    },
  );

  test("comes whole when If-Range names another revision", async () => {
    const { etag } = await api.request("HEAD", "files/a.bin");
    const resume = () => api.get("files/a.bin", { range: "bytes=1-", "if-range": etag });
    expect((await resume()).status).toBe(206);
    await api.store({ "a.bin": "changed" });
    expect(await resume()).toMatchObject({ status: 200, text: "changed" });
  });
});
