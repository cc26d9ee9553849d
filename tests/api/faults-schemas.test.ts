// Databases that earlier versions wrote, with the answers that those gave. See tests/stored/databases.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { Daemon, ROOT, temporaryFolder } from "./support";
import { ANYWAY, sha256 } from "./support/samples";

const stored = (name: string) => gunzipSync(readFileSync(join(ROOT, "tests/stored/databases", name)));
const schemas = readdirSync(join(ROOT, "migrations")).map((name) => `${Number.parseInt(name, 10)}`);

test.each([...schemas, "3-early"])("a database of schema %s opens whole", async (schema) => {
  const data = temporaryFolder();
  // Only an upgrade that was cut short leaves schema 5.
  const name = schema === "5" ? "4" : schema;
  writeFileSync(join(data, "backlot.db"), stored(`${name}.db.gz`));
  if (name !== schema) {
    const input = `${readFileSync(join(ROOT, "migrations/0005_webhooks.sql"))} PRAGMA user_version = 5;`;
    execFileSync("sqlite3", ["-bail", join(data, "backlot.db")], { input });
  }
  const { token, account, answers } = JSON.parse(stored(`${name}.json.gz`).toString());
  const daemon = await Daemon.start({ data });
  expect(Object.keys(answers).length).toBeGreaterThan(70);
  for (const [path, answer] of Object.entries(answers)) {
    const reply = await daemon.api.get(path);
    expect({ ...reply, sha256: sha256(reply.bytes) }, path).toMatchObject(answer);
  }
  const project = daemon.api.in("p");
  expect((await project.as(token).get("files/Note.txt")).text).toBe("three");
  if (account) expect((await daemon.api.as(undefined).post("session", account)).json.name).toBe(account.name);

  expect((await project.get("branches")).json.items).toMatchObject([{ name: "main" }]);
  await project.post("branches", { name: "old", from: 9 });
  for (const [path, answer] of Object.entries(answers).filter(([path]) => path.endsWith("?at=9"))) {
    const reply = await daemon.api.on("old").get(path.replace("?at=9", ""));
    expect({ ...reply, sha256: sha256(reply.bytes) }, path).toMatchObject(answer);
  }

  expect((await project.put("files/note.txt", "new")).json.code).toBe("path-clash");
  expect((await project.put("files/gone", "new")).status).toBe(201);
  expect((await project.put("files/Note.txt", "four", ANYWAY)).status).toBe(200);
  expect((await project.post("releases", { name: "after" })).json.fileCount).toBe(7);
  expect((await daemon.api.get("integrity")).json).toMatchObject({ sound: true });
  await daemon.stop();
});
