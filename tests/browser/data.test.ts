import { expect, test } from "vitest";
import { type Client, useDaemon } from "../api/support";
import { OWN_DATA } from "../api/support/own-data";
import { button, inspect, save, visit } from "./support/browser";

const daemon = useDaemon();
const cell = (page, key: string, column: number) =>
  page
    .getByRole("row")
    .filter({ has: page.getByRole("gridcell").first().getByText(key, { exact: true }) })
    .getByRole("gridcell")
    .nth(column);
const text = async (api: Client, path: string) => (await api.get(`files/${path}`)).text;

const ENEMY = {
  required: ["id", "hp"],
  properties: {
    id: { type: "string" },
    hp: { type: "integer", minimum: 1, maximum: 999, description: "The damage that it takes." },
    element: { enum: ["fire", "ice"], default: "fire" },
    stats: { type: "object", properties: { speed: { type: "number" } } },
    drops: { type: "array", items: { type: "string", "x-backlot-ref": { table: "items.json" } } },
  },
};
const ENEMIES = `{
  "$schema": "enemies.schema.json",
  "version": 1,
  "enemies": [
    { "id": "goblin", "hp": 30, "stats": { "speed": 1.50 }, "drops": ["coin"] },
    { "id": "ogre", "hp": 2e2, "element": "ice" }
  ]
}
`;
const FILES = {
  "enemies.schema.json": { properties: { enemies: { type: "array", items: ENEMY } } },
  "enemies.json": ENEMIES,
  "items.json": '{\n  "coin": { "price": 1 },\n  "club": { "price": 9 }\n}\n',
};

test("an edit to one cell changes one line, and a fault shows in its cell", async () => {
  const api = await daemon.project(FILES);
  const page = await visit(api, "files/enemies.json");
  await cell(page, "goblin", 1).click();
  await page.keyboard.type("0\n");
  await cell(page, "goblin", 1).getByRole("img", { name: "error" }).waitFor();
  await page.reload();
  await cell(page, "goblin", 1).click();
  await page.keyboard.type("31\n");
  await cell(page, "goblin", 1).getByRole("img").waitFor({ state: "detached" });
  await save(page);
  expect(await text(api, "enemies.json")).toBe(ENEMIES.replace("30", "31"));
});

test("a list's rows take choices, references, pastes and new keys", async () => {
  const api = await daemon.project(FILES);
  const page = await visit(api, "files/enemies.json");
  await cell(page, "goblin", 2).click();
  await page.keyboard.type("wind\n");
  await page.getByText('element of goblin takes one of fire, ice, not "wind".').waitFor();
  await page.keyboard.press("Escape");
  await page.getByLabel("element", { exact: true }).selectOption("ice");
  await button(page, "Add to drops").click();
  const drop = page.getByLabel("drops 2", { exact: true });
  expect(
    await drop.evaluate((input: HTMLInputElement) => [...(input.list?.options ?? [])].map(({ value }) => value)),
  ).toEqual(["coin", "club"]);
  await drop.fill("club");
  await button(page, "Move drops 2 up").click();
  await inspect(page, "data-table");

  await cell(page, "ogre", 1).click();
  await page.evaluate(() => navigator.clipboard.writeText("id\tstats.speed\r\nogre\t0,5\r\nimp\t3\r\n"));
  await page.keyboard.press("Control+v");
  await cell(page, "imp", 0).waitFor();
  await save(page);
  await cell(page, "ogre", 0).click();
  await button(page, "Rename the row…").click();
  await page.getByLabel("New key").fill("troll");
  await button(page, "Rename").click();
  await page.getByRole("heading", { name: "troll", exact: true }).waitFor();
  const goblin = { id: "goblin", hp: 30, stats: { speed: 1.5 }, drops: ["club", "coin"], element: "ice" };
  const [troll, imp] = [
    { id: "troll", hp: 200, element: "ice", stats: { speed: 0.5 } },
    { id: "imp", hp: 1, stats: { speed: 3 } },
  ];
  expect(JSON.parse(await text(api, "enemies.json")).enemies).toEqual([goblin, troll, imp]);

  await button(page, "Duplicate the row").click();
  await button(page, "Add").click();
  await cell(page, "goblin", 0).click();
  await button(page, "Delete 1 row").click();
  await save(page);
  expect(JSON.parse(await text(api, "enemies.json")).enemies).toEqual([troll, imp, { ...troll, id: "troll_2" }]);
});

test("each of a game's own files gets a schema that it fits, and keeps its bytes", async () => {
  const files = { ...OWN_DATA, "tuning.json": '{"gravity": 9.8, "hard": false, "spawn": {"at": [1, 2]}, "tags": []}' };
  const api = await daemon.project(files);
  const page = await visit(api);
  for (const path of Object.keys(files)) {
    await page.goto(`${api.url}/#/${api.project}/files/${path}`);
    await page.getByLabel(`Text of ${path}`).waitFor();
    await button(page, "More").click();
    await page.getByRole("menuitem", { name: "Make a schema from this file…" }).click();
    await button(page, "Make it").click();
    await button(page, "Design").waitFor();
    expect(await text(api, path)).toBe(files[path]);
  }
  expect([(await api.get("data")).json.items.length, (await api.get("problems")).json.items]).toEqual([5, []]);
  await page.getByLabel("hard", { exact: true }).check();
  await page.getByLabel("at 2", { exact: true }).fill("5");
  await inspect(page, "data-form");
  await save(page);
  expect(await text(api, "tuning.json")).toBe(files["tuning.json"].replace("false", "true").replace("2]", "5]"));
  expect((await api.patch("files/tuning.json", { gravity: "low" })).status).toBe(422);
});
