// Captures over REST. link-restarts.test.ts has a game make and send one.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type Client, Daemon, ROOT, useDaemon } from "./support";
import { ALLOW_LOOPBACK, Receiver } from "./support/receiver";
import { ANYWAY } from "./support/samples";

const daemon = useDaemon({ flags: ALLOW_LOOPBACK });
const NOTE = "My name is PLAYER, and I fell through the floor.";
const RECORDING = {
  ...JSON.parse(readFileSync(join(ROOT, "tests/stored/1.0.recording"), "utf8")),
  graph: "hero.graph",
  note: NOTE,
  game: "PLAYER's laptop",
  instance: "PLAYER",
};
const GRAPH = RECORDING.graphs.at(-1).text;

function send(game: Client, id: string, { instances = ["hero"], recording = {}, note = NOTE } = {}) {
  const recordings = instances.map((instance) => ({ instance, recording: { ...RECORDING, ...recording } }));
  return game.post("captures", { schemaVersion: "1.0", id, note, recordings });
}

async function shipped(server = daemon) {
  const project = await server.project({ "hero.graph": GRAPH });
  await project.post("releases", { name: "v1" });
  await project.put("channels/live", { release: "v1" });
  return { project, game: project.as(await server.token("game", project.project, "live")) };
}

const ids = async (project: Client) => (await project.get("captures")).json.items.map(({ id }) => id);

test("a capture makes no commit, ships in no bundle and blocks no delete", async () => {
  const { project, game } = await shipped();
  const receiver = await Receiver.start();
  await project.post("webhooks", { url: receiver.url });
  expect((await send(game, "one")).json).toEqual({ id: "one", added: 1 });
  expect(await receiver.payloads(1)).toMatchObject([{ type: "capture", data: { id: "one" } }]);
  expect((await project.get("")).json.seq).toBe(1);
  expect((await project.get("captures")).json.items).toMatchObject([
    { id: "one", note: NOTE, sender: "game", recordings: [{ instance: "hero", graph: "hero.graph" }] },
  ]);
  expect((await project.get("captures/one/recording?instance=hero")).text).toBe(JSON.stringify(RECORDING));
  expect((await project.get("tests")).json.results).toEqual([]);
  expect((await project.get("tests?captures=true")).json.results).toMatchObject([
    { path: "captures/one/hero.recording", note: NOTE },
  ]);
  expect((await project.delete("files/hero.graph", ANYWAY)).status).toBeLessThan(300);

  // As an old checkout would bring one back.
  await project.store({ "captures/old/hero.recording": RECORDING });
  await project.post("releases", { name: "v2" });
  expect((await project.get("releases/v2/bundle")).text).not.toContain("PLAYER");
  expect(await ids(await daemon.project())).toEqual([]);
});

test("the reply is the same whether or not the project has the graph that a capture names", async () => {
  const [plain, secretive] = [await shipped(), await shipped()];
  await secretive.project.store({ "boss.graph": GRAPH });
  await secretive.project.put("locks/captures/a/hero.recording", {});
  for (const [status, more] of [
    [201, {}],
    [422, { steps: 1 }],
  ]) {
    const recording = { graph: "boss.graph", ...more };
    const [one, other] = [await send(plain.game, "a", { recording }), await send(secretive.game, "a", { recording })];
    expect([one.status, other.text]).toEqual([status, one.text]);
  }
});

test("parts add up, a repeat changes nothing, and nothing is replaced", async () => {
  const { project, game } = await shipped();
  const odd = ["..", "A", "a", "a/é ?"];
  expect((await send(game, "a", { instances: odd.slice(0, 2) })).status).toBe(201);
  expect((await send(game, "a", { instances: odd })).json.added).toBe(2);
  expect((await send(game, "a", { instances: odd })).status).toBe(200);
  expect((await send(game, "a", { instances: ["new", "a"], recording: { note: "other" } })).status).toBe(412);
  expect((await send(game, "empty", { instances: [] })).status).toBe(422);
  for (const id of ["../graphs", "", "a".repeat(65)]) expect([id, (await send(game, id)).status]).toEqual([id, 422]);
  expect((await send(game, "b", { instances: ["x".repeat(1025)] })).status).toBe(422);
  expect((await project.get("captures")).json.items).toMatchObject([
    { id: "a", recordings: odd.map((instance) => ({ instance })) },
  ]);
  for (const instance of odd)
    expect((await project.get(`captures/a/recording?instance=${encodeURIComponent(instance)}`)).status).toBe(200);
});

test("a kept capture is a test, without the player's words", async () => {
  const { project, game } = await shipped();
  await send(game, "a");
  await project.post("renames", { from: "hero.graph", to: "knight.graph" });
  const keep = (more = {}) =>
    project.post("captures/a/keep", { instance: "hero", path: "falls.recording", graph: "knight.graph", ...more });
  expect((await keep({ instance: "nobody" })).json.code).toBe("unknown-instance");
  for (const path of ["a.txt", "captures/a.recording"]) expect((await keep({ path })).status).toBe(422);
  expect((await keep({ note: "Falls" })).status).toBe(201);
  expect((await keep()).status).toBe(412);
  const { game: _, instance: __, ...steps } = RECORDING;
  expect((await project.get("files/falls.recording")).json).toEqual({ ...steps, graph: "knight.graph", note: "Falls" });
  expect((await project.delete("captures/a")).status).toBe(204);
  expect((await project.get("captures/a")).json.code).toBe("unknown-capture");
  expect((await project.get("tests")).json.results).toMatchObject([{ path: "falls.recording" }]);
});

test("notes count against the cap, and one request clears what a sender has filled it with", async () => {
  const { project, game } = await shipped(await Daemon.start({ flags: ["--max-captures-mib", "1"] }));
  const note = "x".repeat(20_000);
  await send(project, "ours");
  let count = 0;
  while (count < 60 && (await send(game, `junk-${count}`, { note })).status === 201) count++;
  const size = JSON.stringify(RECORDING).length;
  expect(count).toBe(Math.floor((2 ** 20 - size - NOTE.length) / (size + note.length)));
  expect((await send(game, "junk-0", { note })).status).toBe(200);
  const { items, next } = (await project.get("captures?limit=1")).json;
  expect(items[0].note).toHaveLength(1000);
  expect((await project.get(`captures?limit=1&cursor=${next}`)).json.items[0].id).toBe(`junk-${count - 2}`);
  await project.delete(`captures/junk-${count - 2}?older=true`);
  expect(await ids(project)).toEqual([`junk-${count - 1}`, "ours"]);
  expect((await send(game, "more", { note })).status).toBe(201);
});
