import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ADMIN_TOKEN, Peer, useDaemon } from "./support";
import { ANYWAY, graph, sha256, weapon } from "./support/samples";

const daemon = useDaemon();

describe.each(["admin", "editor", "viewer", "game"] as const)("the role %s", (role) => {
  const [ALL, PEOPLE, WRITERS] = ["admin editor viewer game", "admin editor viewer", "admin editor"];

  test.each([
    ["GET", "", ALL],
    ["GET", "files", ALL],
    ["GET", "files/a.graph", ALL],
    ["GET", "manifest", ALL],
    ["GET", "graphs", ALL],
    ["GET", "graphs/a", ALL],
    ["GET", "weapons/sword/resolved", ALL],
    ["GET", "/api/v1/session", ALL],
    ["GET", "/api/v1/projects", PEOPLE],
    ["GET", "commits", PEOPLE],
    ["GET", "problems", PEOPLE],
    ["GET", "files/a.graph?at=1", PEOPLE],
    ["GET", "graphs/a?at=1", PEOPLE],
    ["GET", "manifest?at=1", PEOPLE],
    ["POST", "validate/graphs", PEOPLE, graph()],
    ["POST", "graphs/a/simulate", PEOPLE, { steps: 1, dt: 1 }],
    ["PUT", "files/b", WRITERS, "b"],
    ["DELETE", "files/a.graph", WRITERS],
    ["POST", "graphs?name=b", WRITERS, graph()],
    ["PUT", "graphs/a", WRITERS, graph("speed > 2")],
    ["PATCH", "graphs/a", WRITERS, { root: { blendLength: 1 } }],
    ["DELETE", "graphs/a", WRITERS],
    ["POST", "commits", WRITERS, { changes: [{ op: "delete", path: "a.graph" }] }],
    ["PUT", `blobs/${sha256("b")}`, WRITERS, "b"],
    ["POST", "/api/v1/projects", WRITERS, { id: `made-by-${role}` }],
    ["GET", "/api/v1/tokens", "admin"],
    ["POST", "/api/v1/tokens", "admin", { name: "more", role: "admin" }],
  ])("%s %s is for: %s", async (method, path, roles, body = undefined) => {
    const api = await daemon.project({ "a.graph": graph(), "b.smweapon": weapon() });
    const { status } = await api.as(await daemon.token(role)).request(method, path, { body, headers: ANYWAY });
    if (roles.includes(role)) expect(status).toBeLessThan(300);
    else expect([status, (await api.get("")).json.seq]).toEqual([403, 2]);
  });
});

test("the health check and the page are open", async () => {
  const stranger = daemon.api.as(undefined);
  expect((await stranger.get("/healthz")).json.status).toBe("ok");
  expect((await stranger.get("/")).headers["content-security-policy"]).toContain("default-src 'self'");
});

describe("a token", () => {
  test("that is unknown, or sent in the query, is refused", async () => {
    expect((await daemon.api.as(`${ADMIN_TOKEN}x`).get("projects")).json.code).toBe("bad-token");
    expect((await daemon.api.as(undefined).get(`projects?token=${ADMIN_TOKEN}`)).json.code).toBe("no-token");
  });

  test("for one project sees no other", async () => {
    const [mine, theirs] = [await daemon.project(), await daemon.project()];
    const api = daemon.api.as(await daemon.token("editor", mine.project));
    expect((await api.get("projects")).json.items.map(({ id }) => id)).toEqual([mine.project]);
    expect((await api.in(mine.project).put("files/a", "a")).status).toBe(201);
    for (const reply of [
      await api.in(theirs.project).get("files"),
      await api.in("missing").get("files"),
      await api.post("projects", { id: "another" }),
    ])
      expect(reply.json).toMatchObject({ status: 403, code: "wrong-project" });
  });

  test("is shown once, and only its hash is stored", async () => {
    const { token, ...listed } = (await daemon.api.post("tokens", { name: "Build farm", role: "viewer" })).json;
    expect((await daemon.api.get("tokens?limit=1000")).json.items).toContainEqual(listed);
    const cookie = (await daemon.api.post("session", { token })).headers["set-cookie"][0];
    const stored = readdirSync(daemon.data).map((name) => readFileSync(join(daemon.data, name), "latin1"));
    const isStored = (text) => stored.some((bytes) => bytes.includes(text));
    expect([sha256(token), token, ADMIN_TOKEN, /=(\w+)/.exec(cookie)[1]].map(isStored)).toEqual([
      true,
      false,
      false,
      false,
    ]);
  });

  test("that is revoked ends its sessions and its live connections", async () => {
    const api = await daemon.project();
    const { id, token } = (await daemon.api.post("tokens", { name: "Leaver", role: "editor" })).json;
    const cookie = (await daemon.api.post("session", { token })).headers["set-cookie"][0].split(";")[0];
    const [leaver, stayer] = [await Peer.join(api.as(token), "editor"), await Peer.join(api, "editor")];
    expect((await daemon.api.as(token).delete(`tokens/${id}`)).status).toBe(403);
    expect((await daemon.api.delete(`tokens/${id}`)).status).toBe(204);
    expect((await leaver.closed()).code).toBe(1008);
    expect(await stayer.drain()).toEqual([]);
    expect((await api.as(token).get("files")).status).toBe(401);
    expect((await api.as(undefined).get("files", { cookie })).status).toBe(401);
    for (const gone of [id, "abc", "99999999999999999999"])
      expect((await daemon.api.delete(`tokens/${gone}`)).status).toBe(404);
  });

  test.each([
    [{ name: "a", role: "owner" }, "/role"],
    [{ name: " ", role: "viewer" }, "/name"],
    [{ name: "é".repeat(65), role: "viewer" }, "/name"],
    [{ name: "a", role: "game", project: "missing", channel: "head" }, "/project"],
    [{ name: "a", role: "admin", project: "project-1" }, "/project"],
    [{ name: "a", role: "viewer", channel: "live" }, "/channel"],
    [{ name: "a", role: "game" }, "", ""],
    [{ name: "a", role: "game", project: "project-1" }, ""],
    [{ name: "a", role: "game", channel: "head" }, ""],
    [{ name: "a", role: "game", project: "project-1", channel: "live" }, "/channel"],
    [{ name: "a", role: "game", expiresIn: 0 }, "/expiresIn"],
    [{ name: "a", role: "game", projet: "project-1" }, "/projet"],
  ])("is not made from %j", async (body, ...pointers) => {
    const diagnostics = pointers.map((pointer) => ({ pointer }));
    expect((await daemon.api.post("tokens", body)).json).toMatchObject({ status: 422, diagnostics });
  });
});

describe("a session", () => {
  async function signIn() {
    const browser = (await daemon.project()).as(undefined);
    const reply = await browser.post(
      "/api/v1/session",
      { token: await daemon.token("editor") },
      { origin: daemon.url },
    );
    const [header] = reply.headers["set-cookie"];
    return { browser, header, cookie: `theme=dark; ${header.split(";")[0]}` };
  }

  test("stands in for its token until it signs out", async () => {
    const { browser, header, cookie } = await signIn();
    const headers = { cookie, origin: daemon.url };
    expect(header).toMatch(/; HttpOnly; SameSite=Strict$/);
    expect((await browser.get("/api/v1/session", { cookie })).json).toEqual({ name: "editor", role: "editor" });
    expect((await browser.put("files/a", "a", headers)).status).toBe(201);
    const peer = await Peer.connect(browser, { headers });
    peer.send({ type: "hello", role: "editor", project: browser.project });
    expect((await peer.next("welcome")).seq).toBe(1);
    expect((await browser.delete("/api/v1/session", headers)).headers["set-cookie"][0]).toContain("Max-Age=0");
    expect((await browser.get("files", { cookie })).status).toBe(401);
  });

  test.each([{}, { origin: "null" }, { origin: "http://127.0.0.1:1" }])(
    "can't write or go live with %j",
    async (from) => {
      const { browser, cookie } = await signIn();
      const headers = { cookie, ...from };
      const reply = await browser.put("files/a", "a", headers);
      expect([reply.json.code, reply.headers["access-control-allow-origin"]]).toEqual(["wrong-origin", undefined]);
      await expect(Peer.connect(browser, { headers })).rejects.toThrow("403");
    },
  );

  test("needs a known token and the server's own origin, and is Secure behind HTTPS", async () => {
    const signingIn = (token, origin) => daemon.api.as(undefined).post("session", { token }, { origin });
    expect((await signingIn("unknown", daemon.url)).status).toBe(401);
    expect((await signingIn(ADMIN_TOKEN, "http://127.0.0.1:1")).status).toBe(403);
    const secure = await signingIn(ADMIN_TOKEN, daemon.url.replace("http", "https"));
    expect(secure.headers["set-cookie"][0]).toMatch(/; Secure$/);
  });
});
