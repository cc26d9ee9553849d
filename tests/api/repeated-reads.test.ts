// The server keeps replies ready to send again. Each test first repeats a request, so that its reply is kept.
import { expect, test } from "vitest";
import { type Client, useDaemon, waitFor } from "./support";
import { Browser, CHEAP_PASSWORDS } from "./support/people";

const ORIGIN = "https://tools.example";
const daemon = useDaemon({ flags: [...CHEAP_PASSWORDS, "--allow-origin", ORIGIN] });
const club = (name: string) => JSON.stringify({ id: "club", postures: [{ id: "held", name }] });

/** The text or, for a failure, the status. The second reply must be the first again. */
async function twice(client: Client, path = "files/a.txt", headers?: Record<string, string>) {
  const [first, second] = [await client.get(path, headers), await client.get(path, headers)];
  expect([second.status, second.text, { ...second.headers, date: "" }]).toEqual([
    first.status,
    first.text,
    { ...first.headers, date: "" },
  ]);
  return first.status === 200 ? first.text : first.status;
}

test("a change or a deletion shows at once, by path and by name", async () => {
  const api = await daemon.project();
  for (const path of ["files/a.smweapon", "weapons/club"]) {
    for (const name of ["One", "Two"]) {
      await api.store({ "a.smweapon": club(name) });
      expect(await twice(api, path)).toBe(club(name));
    }
    await api.delete("files/a.smweapon", { "if-match": "*" });
    expect(await twice(api, path)).toBe(404);
  }
});

test("a game's reads follow its channel", async () => {
  const api = await daemon.project();
  for (const name of ["v1", "v2"]) {
    await api.store({ "a.txt": name });
    await api.post("releases", { name });
  }
  await api.store({ "a.txt": "secret" });
  await api.put("channels/live", { release: "v1" });
  const made = await daemon.api.post("tokens", { name: "Game", role: "game", project: api.project, channel: "live" });
  const game = api.as(made.json.token);
  expect([await twice(api), await twice(game)]).toEqual(["secret", "v1"]);
  await api.put("channels/live", { release: "v2" });
  expect(await twice(game)).toBe("v2");
  await api.post("channels/live/rollback");
  expect(await twice(game)).toBe("v1");
});

test("a reply goes to no other caller, query, condition or origin", async () => {
  const [api, other] = [await daemon.project({ "a.txt": "old" }), await daemon.project({ "a.txt": "other" })];
  const stranger = api.as(await daemon.token("editor", other.project));
  await api.store({ "a.txt": "new" });
  const { etag } = await api.get("files/a.txt");
  expect(await twice(api)).toBe("new");
  expect([await twice(api.as(undefined)), await twice(api.as("wrong")), await twice(stranger)]).toEqual([
    401, 401, 403,
  ]);
  expect(await twice(other)).toBe("other");
  expect([await twice(api, "files/a.txt?at=1"), await twice(api, "files/a.txt?at=2")]).toEqual(["old", "new"]);
  expect(await twice(api, "files/a.txt", { "if-none-match": etag })).toBe(304);
  for (const origin of [ORIGIN, "https://elsewhere.example", ORIGIN]) {
    const { headers } = await api.get("files/a.txt", { origin });
    expect(headers["access-control-allow-origin"]).toBe(origin === ORIGIN ? ORIGIN : undefined);
  }
  // Heads that differ only after more than the server would keep of one.
  const padding = { "x-padding": "x".repeat(3000) };
  expect(await twice(api.as(undefined), "files/a.txt", { ...padding, ...api.credentials })).toBe("new");
  expect(await twice(api.as(undefined), "files/a.txt", { ...padding, authorization: "Bearer wrong" })).toBe(401);
});

test("a reply does not outlive a revoked or an expired token", async () => {
  const api = await daemon.project({ "a.txt": "a" });
  const revoked = (await daemon.api.post("tokens", { name: "Revoked", role: "viewer" })).json;
  expect(await twice(api.as(revoked.token))).toBe("a");
  await daemon.api.delete(`tokens/${revoked.id}`);
  expect(await twice(api.as(revoked.token))).toBe(401);

  // The time is the subject. The token must outlast two requests on a busy machine.
  const brief = (await daemon.api.post("tokens", { name: "Brief", role: "viewer", expiresIn: 5 })).json;
  expect(await twice(api.as(brief.token))).toBe("a");
  await waitFor("it to expire", () => Date.now() > Date.parse(brief.expires));
  expect(await twice(api.as(brief.token))).toBe(401);
});

test("a reply does not outlive a role, a session or an account", async () => {
  const api = await daemon.project({ "a.txt": "a" });
  const first = await Browser.invite(daemon, "Reader", "viewer", api.project);
  const second = await Browser.signIn(daemon, "Reader");
  expect(await twice(first.in(api.project))).toBe("a");
  await api.delete("members/Reader");
  expect(await twice(first.in(api.project))).toBe(403);
  await api.put("members/Reader", { role: "viewer" });
  expect(await twice(first.in(api.project))).toBe("a");
  await first.delete("session");
  expect([await twice(first.in(api.project)), await twice(second.in(api.project))]).toEqual([401, "a"]);
  await daemon.api.delete("people/Reader");
  expect(await twice(second.in(api.project))).toBe(401);
});

test("among writes, no read is older than an answered write or an earlier read", async () => {
  const api = await daemon.project({ "a.txt": "0" });
  let newest = 0;
  async function read() {
    while (newest < 60) {
      const least = newest;
      const seen = Number((await api.get("files/a.txt")).text);
      expect(seen).toBeGreaterThanOrEqual(least);
      newest = Math.max(newest, seen);
    }
  }
  async function write() {
    for (let count = 1; count <= 60; count++) {
      await api.store({ "a.txt": `${count}` });
      newest = Math.max(newest, count);
    }
  }
  await Promise.all([read(), read(), read(), write()]);
});
