// A branch's lists are merged from its own revisions and those of the branches that it descends from.
import { expect, test } from "vitest";
import { type Client, useDaemon } from "./support";
import { ANYWAY, weapon } from "./support/samples";

const daemon = useDaemon({ flags: ["--demo"] });

test("a document is listed once and found by its name, whichever branch last changed or renamed it", async () => {
  const main = await daemon.project({ "w.smweapon": weapon("first") });
  const branches = [{ api: main, id: "first" as string | undefined, take: 0 }];
  let takes = 0;
  for (const id of ["first", "first", "second", "second", "first", undefined, "first", "first"]) {
    const name = `b${branches.length}`;
    // Every third starts from main again, and the others from the one before.
    const from = branches.length % 3 === 1 ? "main" : `b${branches.length - 1}`;
    expect((await main.post("branches", { name, from })).status).toBe(201);
    const api = main.on(name);
    if (!id) await api.delete("files/w.smweapon", ANYWAY);
    else for (const _ of [1, 2]) await api.store({ "w.smweapon": { ...weapon(id), take: ++takes } });
    branches.push({ api, id, take: takes });
  }
  async function check(api: Client, id: string | undefined, take: number) {
    const { revision } = (await api.get("manifest")).json.items[0] ?? {};
    expect((await api.get("weapons")).json.items).toMatchObject(id ? [{ name: id, revision }] : []);
    for (const name of ["first", "second"]) {
      const reply = await api.get(`weapons/${name}`);
      expect(reply.status === 200 ? (reply.json.take ?? 0) : "none").toBe(name === id ? take : "none");
      expect((await api.get(`files?q=${name}`)).json.items).toHaveLength(name === id ? 1 : 0);
    }
  }
  for (const { api, id, take } of branches) await check(api, id, take);
  for (const { api } of branches) await api.post("prune", { before: (await api.get("manifest")).json.seq });
  for (const { api, id, take } of branches) await check(api, id, take);
});

test("a branch runs each of its own recordings once, though each looks other files up", async () => {
  const main = daemon.api.in("demo");
  const [{ path }] = (await main.get("recordings")).json.items;
  const { text } = await main.get(`files/${path}`);
  const copies = [..."abcdef"].map((name) => `${path.slice(0, path.lastIndexOf("/") + 1)}zz-${name}.recording`);
  await main.store(Object.fromEntries(copies.map((each) => [each, text])));
  await main.post("branches", { name: "try" });
  const branch = main.on("try");
  for (const each of [copies[1], copies[4]]) await branch.delete(`files/${each}`, ANYWAY);
  await branch.store({ [copies[2]]: `${text}\n`, "a.txt": "", "models/b.txt": "" });
  const run = (await branch.get("tests")).json.results.map((result) => result.path);
  expect(run.filter((each) => each.includes("zz-"))).toEqual([0, 2, 3, 5].map((i) => copies[i]));
});
