// Has Backlot 0.1.0 write 7-team: captures that are files, locks and drafts that belong to names, and game tokens with
// no project or channel. Usage: record-team.mjs BACKLOT
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

const data = mkdtempSync(join(tmpdir(), "backlot-record-"));
const admin = "the-recordings-own-admin-token";
const flags = ["--data", data, "--listen", "127.0.0.1:0", "--password-cost", "10"];
const server = spawn(process.argv[2], ["serve", ...flags], {
  env: { BACKLOT_ADMIN_TOKEN: admin },
  stdio: ["ignore", "pipe", "inherit"],
});
process.once("exit", () => server.kill() + rmSync(data, { recursive: true }));
const [, url] = /serving on (\S+)/.exec(await once(server.stdout, "data"));

async function call(method, path, body, headers = { authorization: `Bearer ${admin}` }) {
  const reply = await fetch(`${url}/api/v1/${path}`, {
    method,
    headers: { ...headers, ...(method === "DELETE" && { "if-match": "*" }) },
    body: typeof body === "object" ? JSON.stringify(body) : body,
  });
  const text = await reply.text();
  if (!reply.ok) throw new Error(`${method} ${path}: ${text}`);
  return { text, json: text && JSON.parse(text), cookie: reply.headers.get("set-cookie")?.split(";")[0] };
}

const tokens = {};
const as = (key) => ({ authorization: `Bearer ${tokens[key]}` });
const addToken = async (key, body, route = "tokens", headers = undefined) => {
  tokens[key] = (await call("POST", route, { name: key, ...body }, headers)).json.token;
};

const recording = JSON.parse(readFileSync(new URL("../1.0.recording", import.meta.url), "utf8"));
for (const id of ["p", "q"]) await call("POST", "projects", { id });
await call("PUT", `projects/p/files/${recording.graph}`, recording.graphs.at(-1).text);
await call("PUT", "projects/p/files/captures/take 1.txt", "The team's own file.");
await addToken("everything", { role: "game" });
await addToken("head", { role: "game", project: "p" });
await addToken("any live", { role: "game", channel: "live" });
await addToken("live", { role: "game", project: "p", channel: "live" });

const captures = {};
async function capture(id, note, instances) {
  const recordings = instances.map((instance) => ({ instance, recording: { ...recording, note, instance } }));
  await call("POST", "projects/p/captures", { schemaVersion: "1.0", id, note, recordings }, as("live"));
  captures[id] ??= { note, recordings: {} };
  for (const instance of instances)
    captures[id].recordings[instance] = (
      await call("GET", `projects/p/files/captures/${id}/${instance}.recording`)
    ).text;
}
await capture("released", "PLAYER: stuck in the wall", ["hero"]);
await capture("only-released", "PLAYER: deleted since", ["hero"]);
await call("POST", "projects/p/releases", { name: "v1" });
await call("PUT", "projects/p/channels/live", { release: "v1", override: true });
await call("DELETE", "projects/p/files/captures/only-released/hero.recording");
await capture("deleted", "PLAYER: nobody wants it", ["hero"]);
await call("DELETE", "projects/p/files/captures/deleted/hero.recording");
delete captures.deleted;
await capture("parts", "", ["hero"]);
await capture("parts", "", ["guard", "horse"]);
// It spans three chunks, with a character across at least one of their ends.
await capture("large", `PLAYER: ${"剣".repeat(750_000)}`, ["hero"]);

const account = { name: "Designer", password: "a password for tests" };
const { invitation } = (await call("POST", "invitations", { role: "editor" })).json;
const { cookie } = await call("POST", "session", { invitation, ...account });
await addToken("laptop", { role: "editor" }, "session/tokens", { cookie, origin: url });
await addToken("namesake", { name: "Designer", role: "editor" });
await addToken("farm", { role: "editor", project: "p" });
await addToken("other farm", { name: "farm", role: "editor", project: "q" });
for (const key of ["twin", "other twin"]) await addToken(key, { name: "twin", role: "editor" });
for (const key of ["laptop", "farm", "twin"]) {
  await call("PUT", `projects/p/locks/${key}.png`, { seconds: 2_592_000 }, as(key));
  await call("POST", "projects/p/drafts", { path: `${key}.txt`, baseRevision: 0, text: key }, as(key));
}

const { seq } = (await call("GET", "projects/p")).json;
server.kill();
await once(server, "exit");
const folder = new URL(".", import.meta.url);
writeFileSync(new URL("7-team.db.gz", folder), gzipSync(readFileSync(join(data, "backlot.db"))));
writeFileSync(new URL("7-team.json.gz", folder), gzipSync(JSON.stringify({ tokens, account, captures, seq })));
