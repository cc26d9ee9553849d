import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { Daemon, ROOT, temporaryFolder } from "./support";
import { graph } from "./support/samples";

const migrations = readdirSync(join(ROOT, "migrations")).sort();
const sql = (path: string, input: string) => execFileSync("sqlite3", ["-bail", path], { input, encoding: "utf8" });

/** What is read, and the first schema that can hold it. */
const READS: [string, number][] = [
  ["projects", 1],
  ["tokens", 1],
  ["projects/p/manifest", 1],
  ["projects/p/commits", 1],
  ["projects/p/files/note.txt?at=1", 1],
  ["projects/p/files/large.bin", 1],
  ["projects/p/graphs/a", 1],
  ["projects/p/problems", 1],
  ["projects/p/releases", 3],
  ["projects/p/manifest?at=live", 3],
  ["audit", 4],
  ["projects/p/webhooks", 5],
];
const today = new Daemon({ flags: ["--allow-webhooks-to", "127.0.0.1"] });
const expected = new Map<string, unknown>();
let token = "";

async function read(daemon: Daemon, path: string) {
  const { status, text, etag } = await daemon.api.get(path);
  return { status, text, etag };
}

beforeAll(async () => {
  await today.start();
  const api = await today.project({ "note.txt": "one", "a.graph": graph(), "large.bin": "0123".repeat(300_000) }, "p");
  await api.store({ "note.txt": "two" });
  token = await today.token("viewer", "p");
  await api.post("releases", { name: "v1" });
  await api.put("channels/live", { release: "v1" });
  // Nothing happens after it is added, so it is never called.
  expect((await api.post("webhooks", { url: `${today.url}/healthz` })).status).toBe(201);
  for (const [path] of READS) expected.set(path, { ...(await read(today, path)), status: 200 });
  await today.stop();
});

/** Runs the first migrations, and fills each table and column that they make from today's database. */
function makeDatabase(path: string, schema: number) {
  const steps = migrations.slice(0, schema).map((name) => readFileSync(join(ROOT, "migrations", name), "utf8"));
  // The shell lacks the server's own functions, and there is no row yet to call them for.
  sql(path, `BEGIN; ${steps.join("\n").replace(/\b(path_key|name_key)\(/g, "printf(")}\nCOMMIT;`);
  const tables = sql(
    path,
    `SELECT t.name, group_concat('"' || c.name || '"') FROM sqlite_schema t, pragma_table_info(t.name) c
     WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%' GROUP BY t.name`,
  );
  const copies = tables.replace(/(.*)\|(.*)/g, "REPLACE INTO main.$1 ($2) SELECT $2 FROM today.$1;");
  const marks = `PRAGMA application_id = 0x426b6c74; PRAGMA user_version = ${schema};`;
  sql(path, `ATTACH '${join(today.data, "backlot.db")}' AS today; BEGIN; ${copies} ${marks} COMMIT;`);
}

test.each(migrations.map((name, index) => [name, index + 1]))("a database of %s opens whole", async (_, schema) => {
  const data = temporaryFolder();
  makeDatabase(join(data, "backlot.db"), schema);
  const daemon = await Daemon.start({ data });
  for (const [path, since] of READS)
    if (schema >= since) expect(await read(daemon, path), path).toEqual(expected.get(path));
  expect((await daemon.api.as(token).get("projects/p/files/note.txt")).text).toBe("two");
  expect((await daemon.api.put("projects/p/files/new.txt", "new")).json.revision).toBe(5);
  expect((await daemon.api.get("integrity")).json).toMatchObject({ sound: true });
  await daemon.stop();
});
