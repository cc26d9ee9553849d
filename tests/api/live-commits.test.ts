import { expect, test } from "vitest";
import { Daemon, Peer, useDaemon, waitFor } from "./support";
import { ANYWAY, graph, sha256 } from "./support/samples";

const daemon = useDaemon();
const range = (first: number, last: number) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
const seqs = (peer: Peer) => peer.received.filter(({ type }) => type === "commit").map(({ seq }) => seq);

test.each(["editor", "game"] as const)("a commit reaches a project's %s, by whichever route it came", async (role) => {
  const [api, other] = [await daemon.project({ before: "" }), await daemon.project()];
  const [peer, outsider] = [await Peer.join(api, role), await Peer.join(other, role)];
  expect(peer.welcome).toMatchObject({ seq: 1, role, commit: (await api.get("manifest")).json.commit });
  await api.put("graphs/a", graph());
  await api.put("graphs/a", graph(), ANYWAY);
  await api.put("graphs/a", "{", ANYWAY);
  await api.patch("graphs/a", { root: { blendLength: 1 } });
  const patched = (await api.get("graphs/a")).bytes;
  await api.delete("files/graphs/a.graph", ANYWAY);
  const file = { path: "graphs/a.graph", kind: "graphs" };
  const [fourth, third, second] = (await api.get("commits")).json.items.map(({ commit }) => commit);
  expect([await peer.next(), await peer.next(), await peer.next()]).toEqual([
    {
      type: "commit",
      seq: 2,
      commit: second,
      changes: [{ ...file, op: "put", sha256: sha256(JSON.stringify(graph())), size: JSON.stringify(graph()).length }],
    },
    {
      type: "commit",
      seq: 3,
      commit: third,
      changes: [{ ...file, op: "put", sha256: sha256(patched), size: patched.length }],
    },
    { type: "commit", seq: 4, commit: fourth, changes: [{ ...file, op: "delete", sha256: null }] },
  ]);
  expect([await peer.drain(), await outsider.drain()]).toEqual([[], []]);
});

test("a client that keeps reconnecting with `since` under concurrent writes misses nothing", async () => {
  const api = await daemon.project();
  const steady = await Peer.join(api, "editor");
  const seen: number[] = [];
  let isWriting = true;
  const writers = range(1, 4).map(async (writer) => {
    for (let index = 0; isWriting && index < 2000; index++) await api.put(`files/${writer}-${index}`, "");
  });
  async function visit(until: (peer: Peer) => Promise<unknown>) {
    const peer = await Peer.join(api, "game", { since: seen.at(-1) ?? 0, epoch: steady.welcome.epoch });
    await until(peer);
    peer.socket.terminate();
    await peer.closed();
    seen.push(...seqs(peer));
  }
  for (const _ of range(1, 15)) await visit((peer) => peer.next("commit", ({ seq }) => seq > peer.welcome.seq));
  isWriting = false;
  await Promise.all(writers);
  const head = await api.store({ last: "" });
  const reachHead = (peer: Peer) => peer.next("commit", ({ seq }) => seq === head);
  await Promise.all([visit(reachHead), reachHead(steady)]);
  expect([seen, seqs(steady)]).toEqual([range(1, head), range(1, head)]);
});

test("a long absence is made up for, also across a crash", async () => {
  const own = await Daemon.start();
  const api = await own.project();
  const { epoch } = (await Peer.join(api, "editor")).welcome;
  await Promise.all(
    range(0, 5).map((writer) => api.store(Object.fromEntries(range(1, 100).map((n) => [`${writer}-${n}`, ""])))),
  );
  await own.kill();
  await own.start();
  const peer = await Peer.join(api, "editor", { since: 7, epoch });
  await waitFor("the last commit", () => seqs(peer).at(-1) === 600);
  expect(seqs(peer)).toEqual(range(8, 600));
});

test.each([
  ["another epoch", { since: 1, epoch: "other" }],
  ["a seq that is yet to come", { since: 3 }],
])("%s gets a reset, and commits go on from it", async (_, hello) => {
  const api = await daemon.project({ a: "", b: "" });
  const peer = await Peer.join(api, "game", hello);
  await api.store({ c: "" });
  expect([await peer.next(), await peer.next()]).toMatchObject([
    { type: "reset", seq: 2 },
    { type: "commit", seq: 3 },
  ]);
});

test("a commit that is too large for a message becomes a reset", async () => {
  const api = await (await Daemon.start({ flags: ["--max-message", "1000"] })).project();
  const present = await Peer.join(api, "editor");
  await api.post("commits", { changes: range(1, 20).map((index) => ({ op: "put", path: `${index}`, text: "" })) });
  await api.store({ small: "" });
  for (const peer of [present, await Peer.join(api, "editor", { since: 0 })])
    expect([await peer.next(), await peer.next()]).toMatchObject([
      { type: "reset", seq: 1 },
      { type: "commit", seq: 2 },
    ]);
});
