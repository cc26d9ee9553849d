// Heavy requests are held to a budget of memory, and a game's token has budgets apart from the team's.
import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { availableParallelism } from "node:os";
import { describe, expect, test } from "vitest";
import { type Client, Daemon, Peer, useDaemon, waitFor } from "./support";
import { budgetFigure } from "./support/budgets";
import { atEnd } from "./support/cleanup";
import { graph, play } from "./support/samples";

const MIB = 1 << 20;

/** Each value takes about 100 bytes once it is read. */
const values = (count: number, last = "") => [...Array(count).fill(""), last];
const heavyGraph = (count: number, last = "") => JSON.stringify({ ...graph(), editor: { a: values(count, last) } });

function send(client: Client, line: string, ...headers: string[]) {
  const socket = connect(Number(new URL(client.url).port), "127.0.0.1").on("error", () => {});
  atEnd(() => void socket.destroy());
  socket.write(
    [`${line} HTTP/1.1`, "Host: a", `Authorization: Bearer ${client.token}`, ...headers, "", ""].join("\r\n"),
  );
  return socket;
}

/** Sends a request's head and then does nothing. Gives the socket, and the status of the first answer. */
async function stall(client: Client, line: string, ...headers: string[]): Promise<[Socket, number]> {
  const socket = send(client, line, ...headers);
  await once(socket, "readable");
  return [socket, Number(String(socket.read(12)).slice(9))];
}

describe("with 32 MiB for work", () => {
  const daemon = useDaemon({ flags: ["--max-work-mib", "32", "--max-game-work-mib", "8", "--max-previews-mib", "8"] });
  const figure = (name: string, budget = "work") => budgetFigure(daemon, name, budget);
  const tooLarge = (setting: string) => ({ status: 503, code: "limit", detail: expect.stringContaining(setting) });

  test("heavy requests of every sort take turns, and together stay within it", async () => {
    const api = await daemon.project({ "a.graph": heavyGraph(50_000) });
    await api.store({ "a.graph": heavyGraph(50_000, "changed") });
    const asks = [
      () => api.get("diff"),
      () => api.post("merge", { path: "a.graph", baseRevision: 1, text: heavyGraph(50_000).replace("plain", "new") }),
      () => api.post("validate/graphs", heavyGraph(150_000)),
      () => api.post("unsaved", { path: "a.graph", files: [{ path: "a.graph", text: heavyGraph(150_000) }] }),
      () => api.post("graphs/a/simulate", { steps: 1, dt: 0.1 }),
      () => api.get("problems?at=1"),
    ];
    // On a slow machine one may wait too long, and is then told to try again.
    const persist = async (ask) =>
      (await waitFor("a turn", async () => [await ask()].find((reply) => reply.status !== 429))).status;
    expect(await Promise.all([...asks, ...asks].map(persist))).toEqual(Array(12).fill(200));
    expect(await figure("peak_bytes")).toBeGreaterThan(10 * MIB);
    expect(await figure("peak_bytes")).toBeLessThanOrEqual(32 * MIB);
    expect([await figure("used_bytes"), await figure("waiting_requests")]).toEqual([0, 0]);
  });

  test("merges of one large file, which also wait for each other, all go through", async () => {
    const text = (index: number) => JSON.stringify({ a: values(50_000), [`key${index}`]: 1 });
    const api = await daemon.project({ "a.json": { a: values(50_000) } });
    const { etag } = await api.get("files/a.json");
    const put = (index: number) => api.put("files/a.json?merge=true", text(index), { "if-match": etag });
    expect((await Promise.all([0, 1, 2, 3].map(put))).map(({ status }) => status)).toEqual([200, 200, 200, 200]);
    expect(Object.keys((await api.get("files/a.json")).json).sort()).toEqual(["a", "key0", "key1", "key2", "key3"]);
  });

  test("one that can never fit is refused, names the setting and changes nothing", async () => {
    const api = await daemon.project({ "a.graph": heavyGraph(180_000) });
    const before = await figure("refusals_total");
    expect((await api.put("graphs/b", heavyGraph(500_000))).json).toMatchObject(tooLarge("28 MiB"));
    await api.store({ "a.graph": heavyGraph(180_000, "changed") });
    expect((await api.get("diff")).json).toMatchObject(tooLarge("max-work-mib"));
    expect((await api.get("manifest")).json).toMatchObject({ seq: 2, items: [{ path: "a.graph" }] });
    expect([(await figure("refusals_total")) - before, await figure("used_bytes")]).toEqual([2, 0]);
  });

  test("a game's token draws on its own budget, wherever a document is read for it", async () => {
    const utf16 = Buffer.from(`\uFEFF${heavyGraph(180_000)}`, "utf16le");
    const api = await daemon.project({ "a.graph": utf16 });
    const game = api.as(await daemon.token("game", api.project));
    for (const path of ["graphs/a", "graphs/a/spaces"]) {
      expect((await game.get(path)).json).toMatchObject(tooLarge("max-game-work-mib"));
      expect((await api.get(path)).status).toBe(200);
    }
    expect((await game.post("captures", { a: values(180_000) })).json).toMatchObject(tooLarge("max-game-work-mib"));
    expect(await figure("refusals_total", "game-work")).toBe(3);
  });

  test("a preview that is too large is refused, and the last one runs on", async () => {
    const api = await daemon.project({ "a.graph": graph() });
    const editor = await Peer.join(api, "editor");
    const preview = (count: number) =>
      editor.ask({ type: "preview", path: "a.graph", files: [{ path: "a.graph", text: heavyGraph(count) }] });
    const { game } = await preview(0);
    expect(await preview(200_000)).toMatchObject({
      type: "error",
      message: expect.stringContaining("max-previews-mib"),
    });
    expect(await preview(50_000)).toMatchObject({ type: "reply", game });
    expect(await figure("used_bytes", "previews")).toBeGreaterThan(0);
    await editor.close();
    await waitFor("it to be given back", async () => (await figure("used_bytes", "previews")) === 0);
  });
});

test("a diff of long lists of numbers takes a few times their text, and is exact", async () => {
  const daemon = await Daemon.start();
  const list = (middle: string, rest = "0") => `[${Array(100_000).fill(rest).fill(middle, 50_000, 50_001)}]`;
  const text = (...lists: string[]) => `{"text": "\\"${list("1")}", ${lists.map((each, at) => `"${at}": ${each}`)}}`;
  const older = [list("1"), list("1"), list("9007199254740993"), list("1")];
  const newer = [list("2"), list("1.0", " -0"), list("9007199254740992"), list("1")];
  const api = await daemon.project({ "a.json": text(...older) });
  await api.store({ "a.json": text(...newer) });
  await daemon.stop();
  await daemon.start();
  const reply = await api.get("diff");
  expect(reply.json.items[0].differences.map(({ pointer }) => pointer)).toEqual(["/0", "/2"]);
  for (const at of [0, 2]) expect(reply.text.includes(`"before":${older[at]},"after":${newer[at]}`)).toBe(true);
  // The two trees would take 70 MB.
  expect(await budgetFigure(daemon, "peak_bytes", "work")).toBeLessThan(8 * MIB);

  const mended = await daemon.project({ "a.json": text(list("01")) });
  await mended.store({ "a.json": text(list("1")) });
  expect((await mended.get("diff")).json.items[0].summary).toContain("replaced");
});

test("a play's actors, events and steps are held to a tenth of max-values", async () => {
  const daemon = await Daemon.start({ flags: ["--max-values", "1000"] });
  const api = await daemon.project();
  const check = async (document) => (await api.post("validate/plays", document)).json;
  const timeline = (count: number) => Array(count).fill({ actor: "hero", action: "stop" });
  expect((await check({ ...play(), timeline: timeline(99) })).valid).toBe(true);
  const many = Array(101).fill({});
  for (const document of [{ ...play(), timeline: timeline(100) }, { actors: many, timeline: [] }, { sequence: many }])
    expect((await check(document)).diagnostics).toMatchObject([
      { code: "limit", message: expect.stringContaining("at most 100") },
    ]);
});

test("a token's stalled downloads and uploads hold up only that token", async () => {
  const daemon = await Daemon.start({ flags: ["--max-game-transfers-mib", "8", "--max-game-scratch-mib", "20"] });
  const api = await daemon.project({ large: Buffer.alloc(24 * MIB, "abc"), small: "a" });
  const [leaked, other] = [
    api.as(await daemon.token("game", api.project)),
    api.as(await daemon.token("game", api.project)),
  ];
  const upload = [`POST ${api.base}/captures`, `Content-Length: ${8 * MIB}`, "Expect: 100-continue"] as const;
  const cases = [
    {
      head: [`GET ${api.base}/files/large`] as const,
      statuses: [200, 200, 200, 200, 200, 200, 429],
      budget: "game-transfers",
    },
    { head: upload, statuses: [100, 100, 429], budget: "game-scratch" },
  ];
  for (const { head, statuses, budget } of cases) {
    const stalled = [];
    for (const _ of statuses) stalled.push(await stall(leaked, head[0], ...head.slice(1)));
    expect(stalled.map(([, status]) => status)).toEqual(statuses);
    expect((await leaked.get("manifest")).json.detail).toContain(`max-${budget}-mib`);
    expect([(await other.get("manifest")).status, (await api.get("manifest")).status]).toEqual([200, 200]);
    for (const [socket] of stalled) socket.resetAndDestroy();
    await waitFor("all to be given back", async () => (await budgetFigure(daemon, "used_bytes", budget)) === 0);
    expect((await leaked.get("manifest")).status).toBe(200);
  }
});

test("tokens take turns at the workers", async () => {
  const daemon = await Daemon.start();
  const api = await daemon.project({ "a.graph": heavyGraph(20_000) });
  const [busy, other] = [
    api.as(await daemon.token("game", api.project)),
    api.as(await daemon.token("game", api.project)),
  ];
  const count = 40 * Math.min(Math.max(availableParallelism(), 2), 16);
  const head = `GET ${api.base}/graphs/a/spaces`;
  // The server reads none until all have been sent, so that they queue on any machine.
  daemon.program.child.kill("SIGSTOP");
  let answered = 0;
  const sockets = Array.from({ length: count }, () => send(busy, head).once("data", () => answered++));
  await waitFor("all to be sent", () => sockets.every((socket) => !socket.connecting && !socket.writableLength));
  const last = send(other, head);
  await once(last, "connect");
  daemon.program.child.kill("SIGCONT");
  expect(String(await once(last, "data"))).toContain(" 200 ");
  expect(answered).toBeLessThan(count * 0.75);
  await waitFor("the rest", () => answered === count);
});

test("at max-connections a game's stalled requests make way for the team", async () => {
  const daemon = await Daemon.start({ flags: ["--max-connections", "3"] });
  const api = await daemon.project();
  const game = api.as(await daemon.token("game", api.project));
  for (let count = 0; count < 3; count++)
    expect((await stall(game, `POST ${api.base}/captures`, "Content-Length: 9", "Expect: 100-continue"))[1]).toBe(100);
  expect((await api.get("manifest")).status).toBe(200);
});

test("a game's tickets don't push out the team's", async () => {
  const daemon = await Daemon.start();
  const api = await daemon.project();
  const game = daemon.api.as(await daemon.token("game", api.project));
  const { ticket } = (await daemon.api.post("tickets")).json;
  // All on one connection, so that this takes far less than a ticket's life.
  const [socket] = await stall(game, "POST /api/v1/tickets");
  const head = `POST /api/v1/tickets HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer ${game.token}\r\n`;
  socket.write(`${`${head}\r\n`.repeat(1100)}${head}Connection: close\r\n\r\n`);
  expect(
    Buffer.concat(await socket.toArray())
      .toString()
      .split('"ticket"').length,
  ).toBeGreaterThan(1100);
  await (await Peer.connect(api.as(undefined), { query: `?ticket=${ticket}` })).close();
});
