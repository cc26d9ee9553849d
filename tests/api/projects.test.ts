import { expect, test } from "vitest";
import { Peer, useDaemon } from "./support";

const daemon = useDaemon();

test("a project is created, read, listed and joined", async () => {
  const created = await daemon.api.post("projects", { id: "Game_1.0-b" });
  expect([created.status, created.headers.location]).toEqual([201, "/api/v1/projects/Game_1.0-b"]);
  expect(created.json).toMatchObject({ id: "Game_1.0-b", seq: 0 });
  expect((await daemon.api.get("projects/Game_1.0-b")).json).toEqual(created.json);
  expect((await daemon.api.get("projects")).json.items).toContainEqual(created.json);
  expect((await Peer.join(daemon.api.in("Game_1.0-b"), "editor")).welcome.seq).toBe(0);
});

test("a name is taken in every letter case", async () => {
  await daemon.project({}, "taken");
  for (const id of ["taken", "TAKEN"]) expect((await daemon.api.post("projects", { id })).status).toBe(409);
});

test.each([
  ["a blank id", { id: "" }, 422],
  ["a slash", { id: "a/b" }, 422],
  ["dots", { id: ".." }, 422],
  ["65 characters", { id: "a".repeat(65) }, 422],
  ["a number", { id: 7 }, 422],
  ["an unknown key", { id: "fine", colour: "red" }, 422],
  ["an array", [], 422],
  ["broken JSON", '{"id": ', 400],
  ["no body", "", 400],
])("%s makes no project", async (_, body, status) => {
  const before = (await daemon.api.get("projects")).json;
  expect((await daemon.api.post("projects", body)).status).toBe(status);
  expect((await daemon.api.get("projects")).json).toEqual(before);
});
