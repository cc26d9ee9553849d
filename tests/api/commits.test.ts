import { randomBytes } from "node:crypto";
import { describe, expect, test } from "vitest";
import { useDaemon } from "./support";
import { ANYWAY, allPages, graph, sha256, weapon } from "./support/samples";

const daemon = useDaemon();
const put = (path: string, text: string, more = {}) => ({ op: "put", path, text, ...more });

describe("a commit", () => {
  test("changes several files under one seq, with its author and message", async () => {
    const admin = await daemon.project({ kept: "1", changed: "1", gone: "1" });
    const api = admin.as(await daemon.token("editor"));
    const text = JSON.stringify(graph());
    const reply = await api.post("commits", {
      message: "Tidy up",
      changes: [
        put("kept", "1"),
        put("changed", "2", { ifRevision: 2 }),
        { op: "delete", path: "gone" },
        put("new.graph", text, { ifRevision: 0 }),
      ],
    });
    expect([reply.status, reply.json.seq]).toEqual([201, 4]);
    expect(reply.json.changes.map(({ revision, changed }) => [revision, changed]).join(" ")).toBe(
      "1,false 4,true 4,true 4,true",
    );
    const [newest] = (await api.get("commits")).json.items;
    expect(newest).toMatchObject({ seq: 4, author: "editor", message: "Tidy up", changeCount: 3 });
    expect(newest.changes).toEqual([
      { path: "changed", kind: null, op: "put", sha256: sha256("2"), size: 1 },
      { path: "gone", kind: null, op: "delete", sha256: null },
      { path: "new.graph", kind: "graphs", op: "put", sha256: sha256(text), size: text.length },
    ]);
  });

  test("that changes nothing is not made", async () => {
    const api = await daemon.project({ a: "1" });
    const reply = await api.post("commits", { changes: [put("a", "1")] });
    expect([reply.status, reply.json.seq]).toEqual([200, 1]);
    expect((await api.post("commits", { changes: [] })).status).toBe(422);
  });

  test("can rename a file to another letter case", async () => {
    const api = await daemon.project({ "a.txt": "1" });
    await api.post("commits", { changes: [put("A.txt", "1"), { op: "delete", path: "a.txt" }] });
    expect((await api.get("manifest")).json.items).toMatchObject([{ path: "A.txt" }]);
  });

  test("reports the errors of every file in one pass", async () => {
    const api = await daemon.project();
    const reply = await api.post("commits", { changes: [put("a.graph", "{"), put("b", ""), put("c.smweapon", "[]")] });
    expect(reply.json.diagnostics.map(({ path }) => path)).toEqual(["a.graph", "c.smweapon"]);
  });

  test.each([
    ["a stale ifRevision", put("a", "2", { ifRevision: 7 }), 412],
    ["ifRevision 0 on a file that exists", put("a", "2", { ifRevision: 0 }), 412],
    ["ifRevision on a missing file", put("b", "2", { ifRevision: 1 }), 412],
    ["deleting a missing file", { op: "delete", path: "b" }, 404],
    ["a path given twice", put("fine", "2"), 400],
    ["two paths that differ in case", put("FINE", "2"), 409],
    ["a document with an error", put("b.graph", "{}"), 422],
    ["content that was never sent", { op: "put", path: "b", sha256: sha256("unsent") }, 422],
    ["a malformed hash", { op: "put", path: "b", sha256: "abc" }, 422],
    ["no content", { op: "put", path: "b" }, 422],
    ["both text and a hash", put("b", "1", { sha256: sha256("1") }), 422],
    ["text that is a number", { op: "put", path: "b", text: 1 }, 422],
    ["text with a NUL, which would be cut short", put("b", "x\0y"), 400],
    ["an unknown op", { op: "move", path: "a" }, 422],
    ["a misspelt key", put("a", "2", { ifrevision: 7 }), 422],
  ])("with %s keeps none of its changes", async (_, change, status) => {
    const api = await daemon.project({ a: "1" });
    const before = (await api.get("manifest")).json;
    expect((await api.post("commits", { changes: [put("fine", "1"), change] })).status).toBe(status);
    expect((await api.get("manifest")).json).toEqual(before);
  });
});

describe("a blob", () => {
  test.each([0, 100, 3_000_000])("of %i bytes is staged, then committed by its hash", async (size) => {
    const api = await daemon.project();
    const bytes = randomBytes(size);
    const hash = sha256(bytes);
    const first = await api.put(`blobs/${hash}`, bytes);
    expect([first.status, first.json]).toEqual([201, { sha256: hash, size }]);
    expect((await api.put(`blobs/${hash}`, bytes)).status).toBe(200);
    expect((await api.get("")).json.seq).toBe(0);
    await api.post("commits", { changes: [{ op: "put", path: "a.bin", sha256: hash }] });
    expect(sha256((await api.get("files/a.bin")).bytes)).toBe(hash);
  });

  test("must have the hash that names it", async () => {
    const api = await daemon.project();
    expect((await api.put(`blobs/${sha256("a")}`, "b")).json.code).toBe("wrong-hash");
    expect((await api.put("blobs/abc", "b")).status).toBe(400);
  });

  test("is for its own project, and is checked when it becomes a document", async () => {
    const [mine, theirs] = [await daemon.project({ secret: "{}" }), await daemon.project()];
    const commit = (path) => ({ changes: [{ op: "put", path, sha256: sha256("{}") }] });
    expect((await theirs.post("commits", commit("copy"))).json.code).toBe("unknown-content");
    expect((await mine.post("commits", commit("copy.graph"))).json.code).toBe("invalid-document");
    expect((await mine.post("commits", commit("copy"))).status).toBe(201);
  });
});

describe("history", () => {
  async function prepare() {
    const api = await daemon.project({ a: "first", b: "other" });
    await api.put("files/a?message=Say+more", "second", ANYWAY);
    await api.delete("files/a", ANYWAY);
    await api.store({ a: "again" });
    return api;
  }

  test("lists the commits of a project or of a path, newest first", async () => {
    const api = await prepare();
    const list = async (query) => (await api.get(`commits${query}`)).json.items.map((c) => `${c.seq} ${c.message}`);
    expect(await list("")).toEqual(["5 Add a", "4 Delete a", "3 Say more", "2 Add b", "1 Add a"]);
    expect(await list("?path=a&at=4")).toEqual(["4 Delete a", "3 Say more", "1 Add a"]);
  });

  test.each([
    ["0", undefined, []],
    ["1", "first", ["a@1"]],
    ["2", "first", ["a@1", "b@2"]],
    ["3", "second", ["a@3", "b@2"]],
    ["4", undefined, ["b@2"]],
    ["5", "again", ["a@5", "b@2"]],
    ["head", "again", ["a@5", "b@2"]],
  ])("?at=%s reads that version", async (at, text, entries) => {
    const api = await prepare();
    const file = await api.get(`files/a?at=${at}`);
    expect(file.status === 404 ? undefined : file.text).toBe(text);
    for (const list of ["files", "manifest"])
      expect((await api.get(`${list}?at=${at}`)).json.items.map((f) => `${f.path}@${f.revision}`)).toEqual(entries);
  });

  test.each(["6", "-1", "1.5", "nightly", "99999999999999999999"])("?at=%s names no version", async (at) => {
    expect((await (await prepare()).get(`files?at=${at}`)).json).toMatchObject({ status: 404, code: "unknown-moment" });
  });

  test("a message that is too long or not UTF-8 is refused", async () => {
    const api = await daemon.project();
    for (const message of ["a".repeat(4097), "%ff"])
      expect((await api.put(`files/a?message=${message}`, "1")).status).toBe(400);
  });
});

describe("paging", () => {
  test.each(["files", "manifest", "weapons", "commits", "problems", "/api/v1/projects", "/api/v1/tokens"])(
    "%s in pages of 3 is the whole list",
    async (path) => {
      const api = await daemon.project();
      for (const name of ["a", "B", "é", "a b", "a/b", "z", "剣"]) {
        await api.store({ [`${name}.smweapon`]: { ...weapon(name), odd: 1, odder: 2 } });
        await daemon.token("viewer", (await daemon.project()).project);
      }
      const whole = (await api.get(`${path}?limit=1000`)).json.items;
      const pages = await allPages(api, path, 3);
      expect(whole.length).toBeGreaterThanOrEqual(7);
      expect([pages.length, pages.flat()]).toEqual([Math.ceil(whole.length / 3), whole]);
    },
  );

  test("a page has 200 items unless asked, and at most 1000; the manifest is whole", async () => {
    const api = await daemon.project();
    await api.post("commits", { changes: Array.from({ length: 1100 }, (_, index) => put(`f${index}`, "")) });
    const count = async (path) => (await api.get(path)).json.items.length;
    expect([await count("files"), await count("files?limit=5000"), await count("manifest")]).toEqual([200, 1000, 1100]);
    expect((await api.get("commits")).json.items[0].changeCount).toBe(1100);
  });

  test.each(["files?limit=0", "files?limit=many", "files?cursor=xyz", "commits?cursor=61", "problems?cursor=61"])(
    "%s is refused",
    async (path) => {
      expect((await (await daemon.project()).get(path)).json).toMatchObject({ status: 400, code: "bad-parameter" });
    },
  );
});
