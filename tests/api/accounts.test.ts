// What ends with a password, a role or a token, and what somebody else can't take from you.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Daemon, Peer, run, useDaemon, waitFor } from "./support";
import { Browser, CHEAP_PASSWORDS, PASSWORD } from "./support/people";
import { ALLOW_LOOPBACK, Receiver } from "./support/receiver";
import { weapon } from "./support/samples";

const daemon = useDaemon({ flags: [...CHEAP_PASSWORDS, "--behind-proxy"] });
const signIn = (body, address = "192.0.2.1") =>
  daemon.api.as(undefined).post("session", body, { "x-forwarded-for": address });
const accept = (invitation: string, name: string) => signIn({ invitation, name, password: PASSWORD });

test("an administrator's reset of a password ends the person's tokens, with their sessions and connections", async () => {
  const project = await daemon.project();
  const [person, other] = [
    await Browser.invite(daemon, "Forgetful", "editor"),
    await Browser.invite(daemon, "B", "editor"),
  ];
  const [theirs, others] = await Promise.all(
    [person, other].map(async (by) => (await by.post("session/tokens", { name: "Laptop", role: "editor" })).json.token),
  );
  const session = Browser.from(daemon.url, await signIn({ token: theirs }));
  const peer = await Peer.join(project.as(theirs), "editor");
  await accept((await daemon.api.post("invitations", { person: "Forgetful" })).json.invitation, "Forgetful");
  expect((await peer.closed()).code).toBe(1008);
  const replies = [await project.as(theirs).get(""), await session.get("session"), await project.as(others).get("")];
  expect(replies.map(({ status }) => status)).toEqual([401, 401, 200]);
});

test.each(["removed", "demoted", "reset", "revoked"])(
  "an administrator who is %s can't come back by a link",
  async (how) => {
    const made = (await daemon.api.post("tokens", { name: "Script", role: "admin" })).json;
    const admin = how === "revoked" ? daemon.api.as(made.token) : await Browser.invite(daemon, how, "admin");
    const invite = async (by, body = { role: "admin" }) => (await by.post("invitations", body)).json.invitation;
    const [theirs, ours] = [await invite(admin), await invite(daemon.api)];
    if (how === "removed") await daemon.api.delete(`people/${how}`);
    if (how === "demoted") await daemon.api.patch(`people/${how}`, { role: "viewer" });
    if (how === "reset") await accept(await invite(daemon.api, { person: how }), how);
    if (how === "revoked") await daemon.api.delete(`tokens/${made.id}`);
    expect([(await accept(theirs, `${how} 2`)).status, (await accept(ours, `${how} 3`)).status]).toEqual([401, 200]);
  },
);

test("a game's token starts no session", async () => {
  const token = await daemon.token("game", (await daemon.project()).project);
  expect((await signIn({ token })).json).toMatchObject({ status: 403, code: "wrong-role" });
});

describe("wrong passwords", () => {
  /** They go at once, so that no wait ends among them. Gives how many were checked. */
  async function guess(count: number, tryOf: (index: number) => [name: string, address: string]) {
    const tries = Array.from({ length: count }, (_, index) => tryOf(index));
    const replies = await Promise.all(tries.map(([name, address]) => signIn({ name, password: "x" }, address)));
    expect(replies.filter(({ status }) => status !== 401 && status !== 429)).toEqual([]);
    return replies.filter(({ status }) => status === 401).length;
  }

  test("from one address, or one IPv6 network, hold up nobody elsewhere", async () => {
    await Browser.invite(daemon, "Target", "viewer");
    expect(await guess(8, (i) => ["Target", i % 2 ? "198.51.100.1" : "::ffff:198.51.100.1"])).toBe(5);
    expect(await guess(8, (i) => ["Target", `2001:db8::${i + 1}`])).toBe(5);
    for (const address of ["198.51.100.2", "2001:db8:0:1::1"])
      expect((await signIn({ name: "Target", password: PASSWORD }, address)).status).toBe(200);
  });

  test("from many addresses are slowed together, but not the owner where they have signed in before", async () => {
    await accept((await daemon.api.post("invitations", { role: "viewer" })).json.invitation, "Besieged");
    for (const name of ["Besieged", "No such account"])
      expect(await guess(36, (i) => [name, `203.0.113.${i}`])).toBe(30);
    expect((await signIn({ name: "Besieged", password: PASSWORD })).status).toBe(200);
  });

  test("for many names from one address are slowed together", async () => {
    const started = Date.now();
    const checked = await guess(115, (i) => [`Name ${i}`, "198.51.100.9"]);
    expect(checked).toBeGreaterThanOrEqual(100);
    expect(checked).toBeLessThanOrEqual(100 + (Date.now() - started) / 10_000);
  });
});

test("the last administrator can't step down, however it is tried", async () => {
  const own = await Daemon.start({ flags: CHEAP_PASSWORDS, env: { BACKLOT_ADMIN_TOKEN: "" } });
  const first = own.api.as((await own.program.waitForOutput(/blt_\w+/))[0]);
  expect((await first.delete("tokens/1")).json.code).toBe("last-admin");
  async function join(name: string) {
    const { invitation } = (await first.post("invitations", { role: "admin" })).json;
    return Browser.from(own.url, await first.post("session", { invitation, name, password: PASSWORD }));
  }
  const one = await join("One");
  const tool = own.api.as((await one.post("session/tokens", { name: "Laptop", role: "admin" })).json.token);
  for (const by of [one, tool])
    for (const reply of [
      await by.patch("people/One", { role: "editor" }),
      await by.patch("people/one", { role: null }),
      await by.delete("people/One"),
    ])
      expect(reply.json).toMatchObject({ status: 409, code: "last-admin" });
  const two = await join("Two");
  expect((await first.delete("tokens/1")).status).toBe(204);
  const replies = await Promise.all([one.patch("people/One", { role: null }), two.patch("people/Two", { role: null })]);
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
});

test("a lock and a draft are not a namesake's, and a lock ends with its holder", async () => {
  const project = await daemon.project();
  const person = (await Browser.invite(daemon, "Artist", "editor")).in(project.project);
  const token = async (name: string) => (await daemon.api.post("tokens", { name, role: "editor" })).json;
  const [namesake, twin, otherTwin] = [await token("Artist"), await token("Twin"), await token("Twin")];
  const draft = { path: "a.txt", baseRevision: 0, text: "mine" };
  for (const [path, holder, other] of [
    ["a.png", person, project.as(namesake.token)],
    ["b.png", project.as(twin.token), project.as(otherTwin.token)],
  ]) {
    expect((await holder.put(`locks/${path}`, {})).json.own).toBe(true);
    const { id } = (await holder.post("drafts", draft)).json;
    for (const reply of [
      await other.put(`files/${path}`, "theirs"),
      await other.put(`locks/${path}`, {}),
      await other.delete(`locks/${path}`),
    ])
      expect(reply.json).toMatchObject({ code: "locked", lock: { own: false } });
    for (const reply of [await other.delete(`drafts/${id}`), await other.post(`drafts/${id}/commit`)])
      expect(reply.json.code).toBe("wrong-owner");
    expect((await holder.put(`files/${path}`, "mine")).status).toBe(201);
  }
  for (const owner of ["Twin", "Nobody", " "])
    expect([owner, (await person.post("drafts", { ...draft, owner })).status]).toEqual([owner, 422]);

  await daemon.api.delete("people/Artist");
  for (const { id } of [namesake, twin]) await daemon.api.delete(`tokens/${id}`);
  expect((await project.get("locks")).json.items).toEqual([]);
  const successor = (await Browser.invite(daemon, "Artist", "editor")).in(project.project);
  const [{ id }] = (await project.get("drafts?owner=Artist")).json.items;
  expect((await successor.delete(`drafts/${id}`)).json.code).toBe("wrong-owner");
  expect((await project.patch(`drafts/${id}`, { owner: "artist" })).json.owner).toBe("Artist");
  expect((await successor.post(`drafts/${id}/commit`)).status).toBe(201);
});

test("only the project's administrator overrides a release's checks, and a rollback is of what was seen", async () => {
  const project = await daemon.project();
  await project.post("releases", { name: "good" });
  await project.store({ "sword.smweapon": weapon() });
  await project.post("releases", { name: "broken" });
  const env = { ...daemon.env, BACKLOT_TOKEN: await daemon.token("editor") };
  const promote = (release: string) =>
    run("backlot", ["promote", release, "live", "--override", "--project", project.project], { env });
  expect((await promote("good")).status).toBe(0);
  expect(await promote("broken")).toMatchObject({ status: 1, stderr: expect.stringContaining("administrator") });
  const admin = (await Browser.invite(daemon, "Lead", "admin", project.project)).in(project.project);
  expect((await admin.put("channels/live", { release: "broken", override: true })).json.action).toBe("override");
  const rollBack = () => project.post("channels/live/rollback?ifRelease=broken");
  expect([(await rollBack()).json.release, (await rollBack()).json.code]).toEqual(["good", "stale"]);
});

test("a paused webhook's deliveries wait for longer than a week", async () => {
  const own = await Daemon.start({ flags: ALLOW_LOOPBACK });
  const [project, receiver] = [await own.project(), await Receiver.start()];
  const { id } = (await project.post("webhooks", { url: receiver.url })).json;
  const states = async () => (await project.get(`webhooks/${id}/deliveries`)).json.items.map(({ state }) => state);
  await project.post(`webhooks/${id}/deliveries`, {});
  await waitFor("the first", async () => (await states())[0] === "delivered");
  await project.patch(`webhooks/${id}`, { active: false });
  await project.post(`webhooks/${id}/deliveries`, {});
  await own.stop();
  execFileSync("sqlite3", [
    join(own.data, "backlot.db"),
    `UPDATE deliveries SET created = created - ${8 * 86_400_000}`,
  ]);
  await own.start();
  await waitFor("the sweep", async () => (await states()).length < 2);
  expect(await states()).toEqual(["pending"]);
});
