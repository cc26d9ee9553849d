import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { useDaemon } from "../api/support";
import { pathsIn } from "../api/support/projects";
import { weapon } from "../api/support/samples";
import { button, cell, field, save, visit } from "./support/browser";

const daemon = useDaemon();
const inTree = (page: Page, name: string) =>
  page.getByRole("tree", { name: "Hierarchy" }).getByText(name, { exact: true });

/** One of a document's things. `id` is known only to the test, and `text` is what the user types into it. */
interface Thing {
  id: number;
  name: string;
  text?: string;
}

const graphOf = (children: object[], more = {}) => ({
  type: "BacklotGraph",
  schemaVersion: "1.0",
  inputs: [{ name: "speed", type: "float" }],
  root: { name: "root", type: "stateMachine", children },
  ...more,
});
const tableOf = (things: Thing[], row: (thing: Thing) => object) =>
  Object.fromEntries(things.map((thing) => [thing.name, { ...row(thing), ...(thing.text && { name: thing.text }) }]));

const EDITORS = [
  {
    editor: "a state's condition",
    path: "a.graph",
    keys: ["spe", "ed", " > ", "1", "2"],
    fileOf: (things: Thing[]) =>
      graphOf(things.map(({ id, name, text }) => ({ name, type: "empty", id: `s${id}`, condition: text }))),
    async begin(page: Page) {
      await inTree(page, "13").click();
      await field(page, "Condition").click();
    },
  },
  {
    editor: "a state's name",
    path: "a.graph",
    fileOf: (things: Thing[]) =>
      graphOf(things.map(({ id, name, text }) => ({ name: text ?? name, type: "empty", id: `s${id}` }))),
    async begin(page: Page) {
      await inTree(page, "13").click();
      await field(page, "Name").selectText();
    },
  },
  {
    editor: "an input's row",
    path: "a.graph",
    fileOf: (things: Thing[]) =>
      graphOf([{ name: "idle", type: "empty" }], {
        inputs: things.map(({ id, name, text }) => ({ name: text ?? `n${name}`, damping: id })),
      }),
    async begin(page: Page) {
      await button(page, "Inputs").click();
      await field(page, "Name of input 3").selectText();
    },
  },
  {
    editor: "a cue",
    path: "play.json",
    fileOf: (things: Thing[]) => ({
      metadata: { title: "Play" },
      actors: things.map(({ name }) => ({ id: name })),
      timeline: things.map(({ id, name, text }) => ({
        start: id,
        duration: 1,
        actor: name,
        action: "speak",
        text: `Line ${id}`,
        description: text,
      })),
    }),
    async begin(page: Page) {
      await page.locator('[data-cue="/timeline/2"]').click();
      await field(page, "Note").click();
    },
  },
  {
    editor: "a posture",
    path: "sword.smweapon",
    fileOf: (things: Thing[]) => ({
      ...weapon(),
      defaultPostureId: undefined,
      postures: things.map(({ id, name, text }) => ({ id: name, name: `Pose ${id}`, attachmentPoint: text ?? "hand" })),
    }),
    async begin(page: Page) {
      await button(page, /^Pose 3/).click();
      await field(page, "Attach To").selectText();
    },
  },
  {
    editor: "an arsenal",
    path: "weapons.json",
    fileOf: (things: Thing[]) => tableOf(things, ({ id }) => ({ slotType: "melee", damage: id, weaponSpeed: id })),
    begin: (page: Page) => cell(page, "13", 1).click(),
  },
  {
    editor: "model settings",
    path: "models.json",
    fileOf: (things: Thing[]) => tableOf(things, ({ id }) => ({ mass: id, friction: id / 10 })),
    begin: (page: Page) => cell(page, "13", 1).click(),
  },
];

const COLLEAGUE: ((things: Thing[]) => Thing[])[] = [
  (things) => [{ id: 5, name: "10" }, ...things],
  (things) => things.filter(({ id }) => id !== 1 && id !== 2),
  (things) => [...things.slice(1), things[0]],
  (things) => things.map((thing) => (thing.id === 3 ? { ...thing, name: "99" } : thing)),
];

test.each(EDITORS)(
  "in $editor, text lands where it began while a colleague inserts, deletes, reorders and renames",
  async ({ path, fileOf, begin, keys = ["he", "ll", "o", "_w", "orld"] }) => {
    let things: Thing[] = [1, 2, 3, 4].map((id) => ({ id, name: `1${id}` }));
    const project = await daemon.project({ [path]: fileOf(things) });
    const page = await visit(project, `files/${path}`);
    await begin(page);
    await page.keyboard.type(keys[0]);
    for (const [step, change] of COLLEAGUE.entries()) {
      things = change(things);
      await project.store({ [path]: fileOf(things) });
      const { revision } = (await project.get("manifest")).json.items.find((each) => each.path === path);
      await page.locator(`[data-revision="${revision}"]`).waitFor();
      await page.keyboard.type(keys[step + 1]);
    }
    await page.keyboard.press("Enter");
    await save(page);
    const typed = things.map((thing) => (thing.id === 3 ? { ...thing, text: keys.join("") } : thing));
    expect((await project.get(`files/${path}`)).json).toEqual(fileOf(typed));
  },
);

test("in the text editor, text lands where it began while a colleague inserts and deletes on both sides", async () => {
  const fileOf = (ids: number[], text = "") =>
    `${JSON.stringify(Object.fromEntries(ids.map((id) => [`k${id}`, { note: id === 3 ? `mine${text}` : `n${id}` }])), null, 2)}\n`;
  const project = await daemon.project({ "notes.json": fileOf([1, 2, 3, 4]) });
  const page = await visit(project, "files/notes.json");
  await page.getByRole("textbox", { name: "Text of notes.json" }).getByText("mine").click();
  for (const key of ["End", "ArrowLeft"]) await page.keyboard.press(key);
  await page.keyboard.type("a");
  for (const [ids, key] of [
    [[5, 1, 2, 3, 4], "b"],
    [[5, 3, 4], "c"],
    [[6, 5, 3, 7], "d"],
  ] as [number[], string][]) {
    await project.store({ "notes.json": fileOf(ids) });
    const { revision } = (await project.get("manifest")).json.items[0];
    await page.locator(`[data-revision="${revision}"]`).waitFor();
    await page.keyboard.type(key);
  }
  await save(page);
  expect((await project.get("files/notes.json")).text).toBe(fileOf([6, 5, 3, 7], "abcd"));
});

test("a state stays selected through Move up and Undo, and a type passed with the arrow keys loses nothing", async () => {
  const walk = { name: "walk", type: "simple", loop: false, animations: [{ slot: "walk", weight: 3 }] };
  const file = (more = {}) =>
    graphOf(
      [
        { name: "idle", type: "empty" },
        { ...walk, ...more },
      ],
      {
        slots: ["walk"],
        sets: [{ name: "default", animations: { walk: { length: 1 } } }],
      },
    );
  const project = await daemon.project({ "a.graph": file() });
  const page = await visit(project, "files/a.graph");
  await inTree(page, "walk").click();
  await button(page, "Move state up").click();
  await button(page, "Undo").click();
  await button(page, "Saved").waitFor();
  for (const key of ["End", "Home"]) await field(page, "Type").press(key);
  await field(page, "Interrupt").check();
  await save(page);
  expect((await project.get("files/a.graph")).json).toEqual(file({ interrupt: true }));
});

test("an actor's typed name outlasts a click on a cue, whose values outlast the arrow keys in its Action", async () => {
  const file = (id: string) => ({
    metadata: { title: "Play" },
    actors: [{ id }],
    timeline: [{ start: 0, duration: 2, actor: id, action: "speak", text: "Halt!" }],
  });
  const project = await daemon.project({ "play.json": file("a") });
  const page = await visit(project, "files/play.json?show=/actors/0");
  await field(page, "Name").fill("guard");
  await page.locator("[data-cue]").click();
  await field(page, "Action").press("ArrowDown");
  await field(page, "Weight").waitFor();
  await field(page, "Action").press("ArrowUp");
  await save(page);
  expect((await project.get("files/play.json")).json).toEqual(file("guard"));
});

test("Delete removes what is selected, and no more: a row, or one of two postures with one id", async () => {
  const postures = ["First", "Second"].map((name) => ({ id: "twin", name, attachmentPoint: "hand" }));
  const project = await daemon.project({
    "models.json": { 1: { mass: 1 }, 2: { mass: 2 }, 3: { mass: 3 } },
    "sword.smweapon": { ...weapon(), defaultPostureId: "twin", postures },
  });
  const page = await visit(project, "files/models.json");
  await cell(page, "2", 1).click();
  await button(page, "Remove 1 model").dblclick();
  await button(page, "Remove 0 models").waitFor();
  await save(page);
  expect((await project.get("files/models.json")).json).toEqual({ 1: { mass: 1 }, 3: { mass: 3 } });

  await page.getByRole("treeitem", { name: "sword.smweapon" }).click();
  await button(page, /^Second/).click();
  await button(page, "Delete the posture").click();
  await save(page);
  expect((await project.get("files/sword.smweapon")).json.postures).toEqual([postures[0]]);
});

test("unsaved work follows its file's rename: from a closed tab, and under the user's fingers", async () => {
  const axe = { slotType: "melee", damage: 10, weaponSpeed: 5 };
  const project = await daemon.project({ "a.json": { AXE: axe } });
  const page = await visit(project, "files/a.json", { expected: /status of 404/ });
  const tab = (name: string) => page.getByRole("tab", { name });
  await cell(page, "AXE", 3).click();
  await page.keyboard.type("44\n");
  await field(page, "Delay").fill("2");
  await page.keyboard.press("Alt+w");
  await tab("a.json").waitFor({ state: "detached" });
  await project.store({ "a.json": { AXE: { ...axe, weaponSpeed: 6 } } });
  await project.post("renames", { path: "a.json", to: "b.json" });

  await page.getByRole("treeitem", { name: "b.json" }).click();
  await cell(page, "AXE", 3).getByText("44").waitFor();
  await cell(page, "AXE", 1).click();
  await page.keyboard.type("Hat");
  await project.post("renames", { path: "b.json", to: "configs/c.json" });
  await tab("c.json").waitFor();
  await page.keyboard.type("chet\n");
  await save(page);
  expect(await pathsIn(project)).toEqual(["configs/c.backlot.json", "configs/c.json"]);
  const stored = async (path: string) => (await project.get(`files/configs/${path}`)).json;
  expect(await stored("c.json")).toEqual({ AXE: { ...axe, damage: 44, weaponSpeed: 6, name: "Hatchet" } });
  expect((await stored("c.backlot.json")).weapons).toEqual({ AXE: { delay: 2 } });
});
