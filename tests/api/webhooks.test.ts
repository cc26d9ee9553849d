import { createHmac } from "node:crypto";
import { expect, test } from "vitest";
import { type Client, Daemon, useDaemon, waitFor } from "./support";
import { ALLOW_LOOPBACK, Receiver } from "./support/receiver";
import { ANYWAY, sha256 } from "./support/samples";

const daemon = useDaemon({ flags: ALLOW_LOOPBACK });

async function hookUp(project: Client, settings = {}) {
  const receiver = await Receiver.start();
  const { id, secret } = (await project.post("webhooks", { url: receiver.url, ...settings })).json;
  const deliveries = async () => (await project.get(`webhooks/${id}/deliveries`)).json.items;
  const newest = (test) =>
    waitFor("a delivery", async () => {
      const [delivery] = await deliveries();
      return delivery && test(delivery) && delivery;
    });
  return { receiver, secret, path: `webhooks/${id}`, deliveries, newest };
}

test("commits, releases and channels are reported in order, and signed", async () => {
  const [project, other] = [await daemon.project({ old: "old" }), await daemon.project()];
  const { receiver, secret } = await hookUp(project);
  await other.store({ a: "a" });
  const changes = [
    { op: "put", path: "é.txt", text: "new" },
    { op: "delete", path: "old" },
  ];
  await project.post("commits", { message: 'Say "hi"\r\n', changes });
  expect((await project.put("files/a.graph", "{")).status).toBe(422);
  await project.put("files/%C3%A9.txt", "new", ANYWAY);
  for (const name of ["v1", "v2"]) {
    await project.post("releases", { name });
    await project.put("channels/live", { release: name });
  }
  await project.put("channels/live", { release: "v2" });
  await project.post("channels/live/rollback");
  await project.delete("channels/live");
  await project.delete("releases/v2");

  const [commit, ...rest] = await receiver.payloads(8);
  expect(commit).toMatchObject({ version: 1, type: "commit", project: project.project, author: "admin" });
  expect(commit.data).toEqual({
    seq: 2,
    message: 'Say "hi"\r\n',
    changeCount: 2,
    changes: [
      { path: "é.txt", kind: null, op: "put", sha256: sha256("new"), size: 3 },
      { path: "old", kind: null, op: "delete", sha256: null },
    ],
  });
  expect(rest.map(({ type, data }) => [type, data])).toEqual([
    ["release", { action: "cut", release: "v1", seq: 2 }],
    ["channel", { action: "promoted", channel: "live", release: "v1", seq: 2 }],
    ["release", { action: "cut", release: "v2", seq: 2 }],
    ["channel", { action: "promoted", channel: "live", release: "v2", seq: 2 }],
    ["channel", { action: "rolled-back", channel: "live", release: "v1", seq: 2 }],
    ["channel", { action: "deleted", channel: "live" }],
    ["release", { action: "deleted", release: "v2", seq: 2 }],
  ]);
  for (const { headers, body } of receiver.calls) {
    const key = Buffer.from(secret.replace("whsec_", ""), "base64");
    const signed = `${headers["webhook-id"]}.${headers["webhook-timestamp"]}.${body}`;
    expect(headers["webhook-signature"]).toBe(`v1,${createHmac("sha256", key).update(signed).digest("base64")}`);
    expect(Math.abs(Date.now() / 1000 - Number(headers["webhook-timestamp"]))).toBeLessThan(300);
  }
  expect((await project.get("webhooks")).text).not.toContain(secret);
});

test("a webhook gets only its events, none while it is paused, and pings and repeats on request", async () => {
  const project = await daemon.project();
  const { receiver, path, deliveries } = await hookUp(project, { events: ["release"] });
  await project.store({ a: "a" });
  expect((await project.patch(path, { active: false })).json).toMatchObject({ active: false, events: ["release"] });
  await project.post("releases", { name: "v1" });
  expect(await deliveries()).toEqual([]);
  await project.patch(path, { active: true, events: ["commit"] });
  const { id } = (await project.post(`${path}/deliveries`, {})).json;
  await project.post(`${path}/deliveries`, { repeat: id });
  await project.post("commits", {
    changes: Array.from({ length: 101 }, (_, i) => ({ op: "put", path: `f${i}`, text: "" })),
  });
  const [ping, repeat, { data }] = await receiver.payloads(3);
  expect([ping.type, repeat, data.changes.length, data.changeCount]).toEqual(["ping", ping, 100, 101]);
  expect((await project.post(`${path}/deliveries`, { repeat: id + 1000 })).status).toBe(404);
  expect((await (await daemon.project()).delete(path)).status).toBe(404);
  expect([(await project.delete(path)).status, (await project.get(`${path}/deliveries`)).status]).toEqual([204, 404]);
});

test("a delivery that fails is tried again under the same id, also after a crash", async () => {
  const own = await Daemon.start({ flags: ALLOW_LOOPBACK });
  const project = await own.project();
  const { receiver, newest } = await hookUp(project);
  // The second call is never answered, so it is under way at the crash.
  receiver.answer = (response) => receiver.calls.length === 1 && response.writeHead(500).end();
  await project.store({ a: "a" });
  await receiver.payloads(2);
  expect(await newest(() => true)).toMatchObject({ state: "pending", status: 500, attempts: 1 });
  await own.kill();
  receiver.answer = (response) => response.writeHead(204).end();
  await own.start();
  expect(await newest(({ state }) => state === "delivered")).toMatchObject({ status: 204, error: null });
  expect(receiver.calls).toHaveLength(3);
  expect(new Set(receiver.calls.map(({ headers, body }) => headers["webhook-id"] + body)).size).toBe(1);
});

test("a receiver that hangs holds up no write and no other webhook, and a redirect is not followed", async () => {
  const project = await daemon.project();
  const [hanging, moved, quick] = [await hookUp(project), await hookUp(project), await hookUp(project)];
  hanging.receiver.answer = () => {};
  moved.receiver.answer = (response) => response.writeHead(307, { location: "/elsewhere" }).end();
  await Promise.all(Array.from({ length: 20 }, (_, i) => project.store({ [`f${i}`]: "a" })));
  const seqs = (await quick.receiver.payloads(20)).map(({ data }) => data.seq);
  expect(seqs).toEqual(Array.from({ length: 20 }, (_, i) => i + 1));
  expect(await hanging.receiver.payloads(1)).toHaveLength(1);
  expect((await moved.newest(({ attempts }) => attempts)).error).toMatch(/307. Redirects/);
  expect(moved.receiver.calls.map(({ path }) => path)).not.toContain("/elsewhere");
  await project.delete(moved.path);
});

test("a private address is refused however it is written, before any connection", async () => {
  const before = await Daemon.start({ flags: ALLOW_LOOPBACK });
  const { receiver, path } = await hookUp(await before.project({}, "p"));
  await before.stop();
  const project = (await Daemon.start({ data: before.data, env: { http_proxy: receiver.url, no_proxy: "" } })).api.in(
    "p",
  );
  for (const host of ["127.0.0.1", "127.1", "0x7f.0.0.1", "2130706433", "[::ffff:127.0.0.1]", "me@127.0.0.1"]) {
    const { json } = await project.post("webhooks", { url: `http://${host}:${receiver.port}/` });
    expect([host, json.detail]).toEqual([host, expect.stringContaining("--allow-webhooks-to")]);
  }
  const named = (await project.post("webhooks", { url: `http://localhost:${receiver.port}/` })).json;
  await project.store({ a: "a" });
  for (const hook of [path, `webhooks/${named.id}`]) {
    const newest = async () => (await project.get(`${hook}/deliveries`)).json.items[0];
    await waitFor("an attempt", async () => (await newest()).attempts);
    expect(await newest()).toMatchObject({ state: "failed", error: expect.stringContaining("--allow-webhooks-to") });
  }
  expect(receiver.connections).toBe(0);
});

test("a webhook is not made from what could not be called", async () => {
  const [project, { url }] = [await daemon.project(), await Receiver.start()];
  const urls = ["", "http://", url.replace("http", "ftp"), url.slice(7), `${url}\r\nX: y`, url + "x".repeat(2048)];
  for (const body of [{}, ...urls.map((url) => ({ url })), { url, events: [] }, { url, events: ["push"] }])
    expect([body, (await project.post("webhooks", body)).status]).toEqual([body, 422]);
});
