import { scryptSync } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Daemon, Peer, run, temporaryFolder, useDaemon, waitFor } from "./support";
import { Browser, CHEAP_PASSWORDS, PASSWORD } from "./support/people";

const SITE = "https://tools.example";
const daemon = useDaemon({
  flags: [...CHEAP_PASSWORDS, "--behind-proxy", "--allow-origin", `http://localhost:5173,${SITE}`],
});
const signIn = (body, server = daemon) => server.api.as(undefined).post("session", body);
const invite = async (body) => (await daemon.api.post("invitations", body)).json;

describe("an invitation", () => {
  test("makes one account, whose name is on its commits", async () => {
    const project = await daemon.project();
    const { invitation, link, ...listed } = await invite({ role: "editor", note: "Animator" });
    expect(link).toBe(`${daemon.url}/#invitation=${invitation}`);
    expect((await daemon.api.get("invitations")).json.items).toContainEqual(listed);
    const replies = await Promise.all([1, 2, 3].map(() => signIn({ invitation, name: "Éditeur", password: PASSWORD })));
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 401, 401]);
    expect((await daemon.api.get("invitations")).json.items).not.toContainEqual(listed);

    const browser = await Browser.signIn(daemon, "éDITEUR");
    expect((await browser.get("session")).json).toEqual({ name: "Éditeur", role: "editor", account: true });
    await browser.in(project.project).put("files/a", "a");
    expect((await project.get("commits")).json.items[0].author).toBe("Éditeur");
  });

  test("outlasts a name or a password that is refused", async () => {
    await Browser.invite(daemon, "Taken", "viewer");
    await daemon.api.post("tokens", { name: "Build farm", role: "viewer" });
    const { invitation } = await invite({ role: "viewer" });
    const status = async (name, password = PASSWORD) => (await signIn({ invitation, name, password })).status;
    for (const name of ["TAKEN", "build farm", "Admin"]) expect([name, await status(name)]).toEqual([name, 409]);
    for (const name of ["", " a", "a ", "..", "a\nb", "é".repeat(65)])
      expect([name, await status(name)]).toEqual([name, 422]);
    for (const password of ["123456789", "x".repeat(257)]) expect(await status("Free", password)).toBe(422);
    expect(await status("𝄞".repeat(64))).toBe(200);
  });

  test("can be withdrawn, and expires", async () => {
    const [withdrawn, brief] = [await invite({ role: "viewer" }), await invite({ role: "viewer", expiresIn: 1 })];
    expect((await daemon.api.delete(`invitations/${withdrawn.id}`)).status).toBe(204);
    expect((await daemon.api.delete(`invitations/${withdrawn.id}`)).status).toBe(404);
    await waitFor("it to expire", () => Date.now() > Date.parse(brief.expires));
    for (const { invitation } of [withdrawn, brief])
      expect((await signIn({ invitation, name: "Late", password: PASSWORD })).json.code).toBe("bad-invitation");
  });

  test("for a person sets their password and ends their sessions", async () => {
    const old = await Browser.invite(daemon, "Lost & found", "editor");
    const peer = await Peer.join(old.in((await daemon.project()).project), "editor");
    const [first, second] = [await invite({ person: "lost & found" }), await invite({ person: "Lost & found" })];
    expect(new URLSearchParams(new URL(first.link).hash.slice(1)).get("name")).toBe("Lost & found");
    const form = { name: "Lost & found", password: "something else entirely" };
    expect((await signIn({ ...form, invitation: first.invitation })).json.role).toBe("editor");
    expect([(await old.get("session")).status, (await peer.closed()).code]).toEqual([401, 1008]);
    expect((await signIn({ ...form, invitation: second.invitation })).status).toBe(401);
    expect([(await signIn({ ...form, password: PASSWORD })).status, (await signIn(form)).status]).toEqual([401, 200]);
  });

  test.each([
    {},
    { role: "game" },
    { role: "editor", project: "missing" },
    { role: "editor", expiresIn: 0 },
    { person: "Nobody" },
    { person: "Taken", role: "admin" },
  ])("is not made from %j", async (body) => {
    expect((await invite(body)).status).toBe(422);
  });
});

describe("a password", () => {
  test("is stored as scrypt works it out, and is enough to administer the server", async () => {
    const own = await Daemon.start();
    await Browser.invite(own, "Owner", "admin");
    await own.stop();
    const stored = readdirSync(own.data)
      .map((name) => readFileSync(join(own.data, name), "latin1"))
      .join();
    const [, salt, key] = /scrypt-1\$16\$([0-9a-f]{32})\$([0-9a-f]{64})/.exec(stored);
    expect(scryptSync(PASSWORD, salt, 32, { N: 2 ** 16, r: 8, p: 2, maxmem: 2 ** 27 }).toString("hex")).toBe(key);
    expect(stored).not.toContain(PASSWORD);

    const again = await Daemon.start({ data: own.data, flags: CHEAP_PASSWORDS, env: { BACKLOT_ADMIN_TOKEN: "" } });
    expect(again.program.stdout).not.toContain("token");
    expect((await (await Browser.signIn(again, "Owner")).get("people")).json.items).toHaveLength(1);
  });

  test("can be guessed five times, however many guesses come at once and whether or not the name exists", async () => {
    await Browser.invite(daemon, "Guessed", "viewer");
    await Browser.invite(daemon, "Bystander", "viewer");
    for (const name of ["No account", "Guessed"]) {
      const guesses = Array.from({ length: 8 }, (_, i) => ({ name: i % 2 ? name : name.toUpperCase(), password: "x" }));
      const replies = await Promise.all(guesses.map((guess) => signIn(guess)));
      expect(replies.map(({ status }) => status).sort()).toEqual([401, 401, 401, 401, 401, 429, 429, 429]);
    }
    const right = { name: "Guessed", password: PASSWORD };
    expect((await signIn(right)).headers["retry-after"]).toMatch(/^[12]$/);
    expect((await signIn({ ...right, name: "Bystander" })).status).toBe(200);
    await waitFor("the wait to end", async () => (await signIn(right)).status === 200);
    expect((await signIn({ ...right, password: "x" })).status).toBe(401);
    expect((await signIn({ name: "No account", password: "x" })).status).toBe(401);
    expect((await signIn({ name: "No account", password: "x" })).headers["retry-after"]).toMatch(/^[34]$/);
  });

  test("is changed by somebody who knows it, which ends their other sessions", async () => {
    const { project } = await daemon.project();
    const [here, there] = [await Browser.invite(daemon, "Changer", "viewer"), await Browser.signIn(daemon, "Changer")];
    const [stays, goes] = [await Peer.join(here.in(project), "editor"), await Peer.join(there.in(project), "editor")];
    const change = { current: PASSWORD, password: "a longer one than before" };
    expect((await daemon.api.put("session/password", change)).status).toBe(409);
    expect((await here.put("session/password", { ...change, current: "wrong" })).json.code).toBe("bad-password");
    expect((await here.put("session/password", { ...change, password: "short" })).status).toBe(422);
    expect((await here.put("session/password", change)).status).toBe(204);
    expect([(await here.get("session")).status, (await there.get("session")).status]).toEqual([200, 401]);
    expect((await goes.closed()).code).toBe(1008);
    await stays.drain();
    await Browser.signIn(daemon, "Changer", change.password);
  });

  test.each([{}, { name: "a" }, { token: "a", password: "a" }, { invitation: "a" }])(
    "is missing in %j",
    async (body) => {
      expect((await signIn(body)).status).toBe(422);
    },
  );
});

describe("a role", () => {
  test("in one project opens no other", async () => {
    const [mine, other] = [await daemon.project(), await daemon.project()];
    const member = await Browser.invite(daemon, "Member", "editor", mine.project);
    expect((await member.get("session")).json.role).toBe(null);
    expect((await member.get("projects")).json.items).toMatchObject([{ id: mine.project, role: "editor" }]);
    expect((await member.in(mine.project).put("files/a", "a")).status).toBe(201);
    for (const id of [other.project, "missing"]) expect((await member.in(id).get("")).json.code).toBe("wrong-project");
    expect((await member.post("projects", { id: "theirs" })).status).toBe(403);
    expect((await mine.get("members")).json.items).toContainEqual({ name: "Member", role: "editor", inherited: false });
    expect((await other.get("members")).json.items.map(({ name }) => name)).not.toContain("Member");
  });

  test("in a project overrides that for every project, and a change closes the connections that it concerns", async () => {
    const [one, two] = [await daemon.project(), await daemon.project()];
    const person = await Browser.invite(daemon, "Mover", "editor");
    const roles = () =>
      Promise.all([one, two].map(async ({ project }) => (await person.in(project).get("")).json.role));
    const [inOne, inTwo] = await Promise.all([one, two].map(({ project }) => Peer.join(person.in(project), "editor")));
    expect((await one.put("members/mover", { role: "viewer" })).json).toMatchObject({ name: "Mover", role: "viewer" });
    expect(await roles()).toEqual(["viewer", "editor"]);
    expect((await inOne.closed()).reason).toMatch(/role has changed/);
    await inTwo.drain();

    const patch = async (role) => (await daemon.api.patch("people/Mover", { role })).json;
    expect(await patch(null)).toMatchObject({ role: null, projects: { [one.project]: "viewer" } });
    expect([await roles(), (await inTwo.closed()).code]).toEqual([["viewer", undefined], 1008]);
    await patch("admin");
    expect(await roles()).toEqual(["admin", "admin"]);
    await patch("editor");
    await one.delete("members/Mover");
    expect(await roles()).toEqual(["editor", "editor"]);
    for (const role of [undefined, "game", 1]) expect((await patch(role)).status).toBe(422);
    expect((await one.put("members/Nobody", { role: "viewer" })).status).toBe(404);
  });

  test("ends with the account, as do its sessions, tokens and connections", async () => {
    const project = await daemon.project();
    const person = await Browser.invite(daemon, "Leaver/1", "editor");
    const tool = project.as((await person.post("session/tokens", { name: "Laptop", role: "editor" })).json.token);
    const peers = [await Peer.join(person.in(project.project), "editor"), await Peer.join(tool, "game")];
    expect((await daemon.api.delete("people/Leaver%2F1")).status).toBe(204);
    for (const peer of peers) expect((await peer.closed()).code).toBe(1008);
    await Browser.invite(daemon, "Leaver/1", "editor");
    expect([(await person.get("session")).status, (await tool.get("")).status]).toEqual([401, 401]);
  });

  test("is checked again once a slow body is in", async () => {
    const project = await daemon.project();
    const { id, token } = (await daemon.api.post("tokens", { name: "Slow", role: "editor" })).json;
    const headers = { authorization: `Bearer ${token}`, "content-length": 1, expect: "100-continue" };
    const upload = request(`${daemon.url}${project.base}/files/a`, { method: "PUT", headers, agent: false });
    await once(upload, "continue");
    await daemon.api.delete(`tokens/${id}`);
    const [response] = await once(upload.end("a"), "response");
    expect([response.resume().statusCode, (await project.get("")).json.seq]).toEqual([401, 0]);
  });
});

describe("a token", () => {
  test("of one's own acts as oneself, and never with more than one's role", async () => {
    const project = await daemon.project();
    const person = await Browser.invite(daemon, "Owner", "editor", project.project);
    const onHead = { project: project.project, channel: "head" };
    const make = (role, by = person) =>
      by.post("session/tokens", { name: "Laptop", role, ...(role === "game" && onHead) });
    const [writer, reader, game] = [await make("editor"), await make("viewer"), await make("game")].map((r) => r.json);
    const roles = () =>
      Promise.all([writer, reader, game].map(async (t) => (await project.as(t.token).get("")).json.role));
    expect(await roles()).toEqual(["editor", "viewer", "game"]);
    await project.as(writer.token).put("files/a", "a");
    expect((await project.get("commits")).json.items[0].author).toBe("Owner");
    expect((await make("admin")).status).toBe(422);
    expect((await make("viewer", daemon.api.as(writer.token))).json.code).toBe("no-account");
    expect((await daemon.api.as(game.token).get("projects")).status).toBe(403);

    await project.put("members/Owner", { role: "viewer" });
    expect(await roles()).toEqual(["viewer", "viewer", undefined]);
    expect((await make("game")).status).toBe(422);

    const stranger = await Browser.invite(daemon, "Stranger", "editor");
    expect((await stranger.get("session/tokens")).json.items).toEqual([]);
    expect((await stranger.delete(`session/tokens/${writer.id}`)).status).toBe(404);
    const peer = await Peer.join(project.as(writer.token), "editor");
    expect((await person.delete(`session/tokens/${writer.id}`)).status).toBe(204);
    expect((await peer.closed()).code).toBe(1008);
    expect((await person.get("session/tokens")).json.items.map(({ id }) => id)).toEqual([reader.id, game.id]);
  });

  test("of a game reads its channel, and is told of no commit outside it", async () => {
    const project = await daemon.project({ a: "released" });
    await project.post("releases", { name: "v1" });
    await project.put("channels/live", { release: "v1" });
    await project.store({ a: "secret", b: "secret" });
    await project.post("releases", { name: "v2" });
    const game = project.as(await daemon.token("game", project.project, "live"));
    expect((await game.get("files/a?channel=head")).text).toBe("released");
    expect((await game.get("files/b")).status).toBe(404);
    for (const path of ["files/a?at=head", "files/a?at=3", "manifest?at=v2", "releases/v2/bundle", "commits"])
      expect([path, (await game.get(path)).status]).toEqual([path, 403]);
    const peer = await Peer.join(game, "editor", { channel: "head", since: 0 });
    await project.store({ c: "secret" });
    expect(peer.welcome).toMatchObject({ role: "game", channel: "live" });
    expect((await peer.drain()).filter(({ type }) => type !== "reset")).toEqual([]);
  });

  test("that expires ends its sessions and its connections", async () => {
    const project = await daemon.project();
    // The time is the subject. The token must outlast the sign-in on a busy machine.
    const { token, expires } = (await daemon.api.post("tokens", { name: "Brief", role: "viewer", expiresIn: 5 })).json;
    const [peer, reply] = await Promise.all([Peer.join(project.as(token), "editor"), signIn({ token })]);
    expect((await peer.closed()).code).toBe(1008);
    expect(Date.now()).toBeGreaterThanOrEqual(Date.parse(expires));
    expect((await project.as(token).get("")).status).toBe(401);
    expect((await Browser.from(daemon.url, reply).get("session")).status).toBe(401);
  });

  test("outlives a session that signs out, whose connections close", async () => {
    const project = await daemon.project();
    const browser = Browser.from(daemon.url, await signIn({ token: project.token }));
    const [page, tool] = [await Peer.join(browser.in(project.project), "editor"), await Peer.join(project, "editor")];
    await browser.delete("session");
    expect((await page.closed()).code).toBe(1008);
    await tool.drain();
  });
});

describe("another site", () => {
  const preflight = (origin) =>
    daemon.api.as(undefined).request("OPTIONS", "projects", {
      headers: { origin, "access-control-request-method": "POST" },
    });

  test("that is listed may read replies and refusals, but never with a cookie", async () => {
    expect((await preflight(SITE)).headers["access-control-allow-headers"]).toContain("Authorization");
    for (const api of [daemon.api, daemon.api.as(undefined)]) {
      const { headers } = await api.get("projects", { origin: SITE });
      expect(headers).toMatchObject({ "access-control-allow-origin": SITE, vary: "Origin" });
      expect(headers["access-control-allow-credentials"]).toBeUndefined();
    }
    const browser = await Browser.invite(daemon, "Visitor", "editor");
    expect((await browser.post("tickets", undefined, { origin: SITE })).json.code).toBe("wrong-origin");
    expect((await daemon.api.get("openapi.yaml", { origin: SITE })).headers["access-control-allow-origin"]).toBe("*");
  });

  test.each([`${SITE}.test`, "https://tools", "http://tools.example", "null"])("at %s may not", async (origin) => {
    expect((await preflight(origin)).status).toBe(403);
    expect((await daemon.api.get("projects", { origin })).headers["access-control-allow-origin"]).toBeUndefined();
  });

  test.each(["*", `${SITE}/`, "tools.example", `${SITE},https://`])("is not listed as %s", async (origin) => {
    const flags = ["--data", temporaryFolder(), "--listen", "127.0.0.1:0", "--allow-origin", origin];
    expect((await run("backlot", ["serve", ...flags])).status).toBe(2);
  });

  test("opens the WebSocket with a ticket, once, and with its maker's rights", async () => {
    const project = await daemon.project();
    const { id, token } = (await daemon.api.post("tokens", { name: "Site", role: "viewer" })).json;
    const ticket = async () => `?ticket=${(await daemon.api.as(token).post("tickets")).json.ticket}`;
    const open = (query) => Peer.connect(project.as(undefined), { query, headers: { origin: SITE } });
    const [used, unused] = [await ticket(), await ticket()];
    expect((await project.as(undefined).get(`files${used}`)).status).toBe(401);
    const peer = await open(used);
    peer.send({ type: "hello", role: "game", project: project.project });
    expect((await peer.next("welcome")).role).toBe("editor");
    await expect(open(used)).rejects.toThrow("401");
    await daemon.api.delete(`tokens/${id}`);
    expect((await peer.closed()).code).toBe(1008);
    await expect(open(unused)).rejects.toThrow("401");
  });
});

test("the audit log says who did what from where, and holds no secret", async () => {
  const { project } = await daemon.project();
  const auditor = await Browser.invite(daemon, "Auditor", "admin");
  const from = { "x-forwarded-for": "claimed, 192.0.2.7" };
  const { id, token } = (await auditor.post("tokens", { name: "Build", role: "viewer", project }, from)).json;
  await auditor.delete(`tokens/${id}`);
  await auditor.delete(`tokens/${id}`);
  await signIn({ name: "auditor", password: "a wrong one" });
  await signIn({ name: "typed in the wrong box", password: "x" });
  const entries = async (query) => (await daemon.api.get(`audit?${query}`)).json;
  expect((await entries("actor=auditor")).items).toMatchObject([
    { action: "session.refused" },
    { action: "token.revoked", address: "127.0.0.1", project },
    { action: "token.created", address: "192.0.2.7", detail: `Token ${id}, "Build", viewer.` },
    { action: "session.started" },
    { action: "person.joined" },
  ]);
  const { next } = await entries(`project=${project}&action=token.&limit=1`);
  expect((await entries(`project=${project}&cursor=${next}`)).items.map(({ action }) => action)).toEqual([
    "token.created",
    "project.created",
  ]);
  expect(JSON.stringify(await entries("limit=1000"))).not.toMatch(new RegExp(`${token}|blt_|wrong one|wrong box`));
});
