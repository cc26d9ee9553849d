import { expect, test } from "vitest";
import { useDaemon } from "./support";
import { pathsIn } from "./support/projects";

const daemon = useDaemon();
const arsenal = (damage: number, weaponSpeed = 5) => ({ AXE: { slotType: "melee", damage, weaponSpeed } });
const side = (delay: number) => ({ weapons: { AXE: { delay } } });
const remove = (path: string) => ({ op: "delete", path });

test("history follows renames and the side file, page by page, and a merge starts from before them", async () => {
  const api = await daemon.project({
    "x/a.json": arsenal(10),
    "x/a.backlot.json": side(1),
    "x/twin.json": arsenal(10),
  });
  await api.post("renames", { path: "x", to: "y", message: "Tidy" });
  await api.store({ "y/a.backlot.json": side(2) });
  await api.store({ "other.txt": "" });
  await api.post("renames", { path: "y/a.json", to: "b.json" });
  await api.store({ "b.json": arsenal(10, 6) });
  const history = [];
  for (let cursor = ""; cursor !== null; ) {
    const { json } = await api.get(`commits?path=b.json&follow=true&limit=2${cursor && `&cursor=${cursor}`}`);
    history.push(...json.items.map(({ seq, renamed, changes }) => [seq, renamed?.from, changes.length]));
    cursor = json.next;
  }
  expect(history).toEqual([
    [8, undefined, 1],
    [7, "y/a.json", 2],
    [5, undefined, 1],
    [4, "x/a.json", 2],
    [2, undefined, 1],
    [1, undefined, 1],
  ]);
  const { json } = await api.post("merge", { path: "b.json", baseRevision: 1, text: JSON.stringify(arsenal(44)) });
  expect(JSON.parse(json.text)).toEqual(arsenal(44, 6));
});

test("a file that is deleted beside an unrelated new one was not renamed", async () => {
  const api = await daemon.project({ "a.json": arsenal(10) });
  await api.post("commits", {
    changes: [remove("a.json"), { op: "put", path: "b.json", text: JSON.stringify(arsenal(11)) }],
  });
  expect((await api.get("commits?path=a.json&follow=true")).json.items[0].renamed).toBeUndefined();
});

test("a deleted document comes back with the side file that it had last", async () => {
  const api = await daemon.project({ "a.json": arsenal(10), "a.backlot.json": side(1) });
  await api.store({ "a.backlot.json": side(2) });
  await api.post("commits", { changes: [remove("a.json"), remove("a.backlot.json")] });
  await api.post("restores", { paths: ["a.json"] });
  expect((await api.get("files/a.backlot.json")).json).toEqual(side(2));
});

test("a draft keeps its side file when it is changed, and commits both", async () => {
  const api = await daemon.project({ "a.json": arsenal(10) });
  const edit = { baseRevision: 0, text: JSON.stringify(side(2)) };
  const { json } = await api.post("drafts", {
    path: "a.json",
    baseRevision: 1,
    text: JSON.stringify(arsenal(44)),
    side: edit,
  });
  expect((await api.patch(`drafts/${json.id}`, { note: "Slower" })).json.side).toEqual(edit);
  expect((await api.get("drafts")).json.items).toHaveLength(1);
  await api.post(`drafts/${json.id}/commit`);
  expect(await pathsIn(api)).toEqual(["a.backlot.json", "a.json"]);
  expect((await api.get("drafts")).json.items).toEqual([]);
});
