// Merges that once put an edit on the wrong item or left a dangling name, through the server and as git's driver.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type Client, run, useDaemon, writeFiles } from "./support";

const daemon = useDaemon();

const lines = (starts: number[], second = {}) => ({
  actors: [{ id: "al" }],
  timeline: starts.map((start, i) => ({
    action: "speak",
    actor: "al",
    start,
    text: `Line ${i}`,
    ...(i === 1 && second),
  })),
});
const event = (name: string, time: number) => ({ root: { type: "empty", events: [{ name, time }] } });
const sword = (postures: string[], more = {}) => ({
  id: "sword",
  ...more,
  postures: postures.map((id) => ({ id, name: id.toUpperCase() })),
});
const tree = (...upgrades: object[]) => ({ upgrades });

/** The path, the base, the two edits, and the result or the reason of the conflict. */
const CASES: [string, object, object, object, object | string][] = [
  [
    "shifted.json",
    lines([0, 2, 4]),
    lines([2, 4, 6]),
    lines([0, 2, 4], { duration: 1 }),
    lines([2, 4, 6], { duration: 1 }),
  ],
  ["replaced.graph", event("step", 0.25), event("land", 0.25), event("step", 0.5), "changed"],
  ["turned.json", { q: [0, 0, 0, 1] }, { q: [1, 0, 0, 0] }, { q: [0, 1, 0, 0] }, "changed"],
  ["default.smweapon", sword(["a", "b"]), sword(["a"]), sword(["a", "b"], { defaultPostureId: "b" }), "invalid"],
  [
    "tree.backlot.json",
    tree({ weapon: "A" }, { weapon: "B" }),
    tree({ weapon: "A" }),
    tree({ weapon: "A", after: "B" }, { weapon: "B" }),
    "invalid",
  ],
];

test.each(CASES)("%s merges alike from either side, on the server and on files", async (path, base, a, b, expected) => {
  const clashes = typeof expected === "string";
  for (const [mine, theirs] of [
    [a, b],
    [b, a],
  ]) {
    const api = await daemon.project({ [path]: base });
    const stale = { "if-match": (await api.get(`files/${path}`)).etag };
    await api.store({ [path]: theirs });
    const reply = await api.put(`files/${path}?merge=true`, mine, stale);
    expect([reply.status, reply.json.conflicts?.[0].reason]).toEqual(clashes ? [409, expected] : [200, undefined]);
    expect(JSON.parse((await api.get(`files/${path}`)).text)).toEqual(clashes ? theirs : expected);

    const cwd = writeFiles({ base: JSON.stringify(base), mine: JSON.stringify(mine), theirs: JSON.stringify(theirs) });
    const { status } = await run("backlot", ["merge", "base", "mine", "theirs", "--path", path], { cwd });
    const text = readFileSync(join(cwd, "mine"), "utf8");
    expect([status, clashes ? text : JSON.parse(text)]).toEqual(
      clashes ? [1, expect.stringContaining("<<<<<<< ours")] : [0, expected],
    );
  }
});

const commit = (api: Client, files: Record<string, object | null>, ifRevision?: number, query = "") =>
  api.post(`commits?merge=true${query}`, {
    changes: Object.entries(files).map(([path, content]) =>
      content ? { op: "put", path, text: JSON.stringify(content), ifRevision } : { op: "delete", path, ifRevision },
    ),
  });
const switches = (...postures: string[]) => ({
  events: postures.map((posture) => ({ event: `to-${posture}`, posture })),
});
const equips = (posture: string, title = "") => ({
  metadata: { title },
  actors: [{ id: "al" }],
  timeline: [{ action: "equip", actor: "al", weapon: "sword", posture }],
});
const arsenal = (damage: number, ...keys: string[]) =>
  Object.fromEntries(keys.map((key) => [key, { name: key, slotType: "melee", damage: key === "A" ? damage : 1 }]));
const [W, SIDE] = ["sword.smweapon", "sword.backlot.json"];
const ARMED = { [W]: sword(["a", "b", "c"]), [SIDE]: switches("a", "c"), "p.json": equips("a") };

test.each<[string, Record<string, object>, Record<string, object>, Record<string, object>]>([
  ["a side file's posture", ARMED, { [SIDE]: switches("b", "a", "c") }, { [W]: sword(["a"]), [SIDE]: switches("a") }],
  [
    "the posture of their side file",
    ARMED,
    { [W]: sword(["a", "c"]), [SIDE]: switches("a", "c") },
    { [SIDE]: switches("a", "b", "c") },
  ],
  ["a play's posture", ARMED, { "p.json": equips("b") }, { [W]: sword(["a", "c"]), "p.json": equips("a", "Duel") }],
  [
    "an arsenal's weapon",
    { "w.json": arsenal(1, "A", "B"), "w.backlot.json": {} },
    { "w.json": arsenal(1, "A") },
    { "w.json": arsenal(2, "A", "B"), "w.backlot.json": { weapons: { B: { spread: 5 } } } },
  ],
])("a merge that would leave %s dangling is a conflict", async (_, base, mine, theirs) => {
  const api = await daemon.project();
  await commit(api, base);
  await commit(api, theirs);
  const { status, json } = await commit(api, mine, 1);
  expect([status, json.conflicts]).toMatchObject([
    409,
    [{ reason: "invalid", message: expect.stringMatching(/"b"/i) }],
  ]);
  expect((await commit(api, mine, 1, `&resolve=${json.conflicts[0].id}:theirs`)).status).toBe(200);
});

test("a document and its side file merge when each side kept the two in step, or wrote the name knowingly", async () => {
  const api = await daemon.project();
  await commit(api, ARMED);
  await commit(api, { [W]: sword(["a", "b"]), [SIDE]: switches("a") });
  const mine = { [W]: sword(["d", "a", "b", "c"]), [SIDE]: switches("d", "later", "a", "c") };
  expect((await commit(api, mine, 1)).status).toBe(201);
  expect(JSON.parse((await api.get(`files/${W}`)).text)).toEqual(sword(["d", "a", "b"]));
  expect(JSON.parse((await api.get(`files/${SIDE}`)).text)).toEqual(switches("d", "later", "a"));
});
