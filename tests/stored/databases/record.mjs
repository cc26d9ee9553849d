// Has a Backlot fill a database, and keeps that with the answers it gave. Usage: record.mjs BACKLOT NAME
// It leaves out what that Backlot has no route for.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

const [program, name] = process.argv.slice(2);
const data = mkdtempSync(join(tmpdir(), "backlot-record-"));
const admin = "the-recordings-own-admin-token";
const server = spawn(program, ["serve", "--data", data, "--listen", "127.0.0.1:0"], {
  env: { BACKLOT_ADMIN_TOKEN: admin },
  stdio: ["ignore", "pipe", "inherit"],
});
process.once("exit", () => server.kill() + rmSync(data, { recursive: true }));
const [, url] = /serving on (\S+)/.exec(await once(server.stdout, "data"));

async function call(method, path, body) {
  const reply = await fetch(`${url}/api/v1/${path}`, {
    method,
    headers: { authorization: `Bearer ${admin}`, ...(path.includes("files/") && { "if-match": "*" }) },
    body: typeof body === "object" ? JSON.stringify(body) : body,
  });
  const bytes = Buffer.from(await reply.arrayBuffer());
  if (/unknown-route|wrong-method/.test(bytes)) return undefined;
  if (!reply.ok && method !== "GET") throw new Error(`${method} ${path}: ${bytes}`);
  if (!reply.ok) return { status: reply.status };
  const sha256 = createHash("sha256").update(bytes).digest("hex");
  const etag = method === "GET" && reply.headers.get("etag");
  return { status: reply.status, ...(etag ? { etag, sha256 } : { json: bytes.length ? JSON.parse(bytes) : {} }) };
}

const weapon = (id) => ({
  id,
  modelAssetId: "blade",
  defaultPostureId: "held",
  postures: [{ id: "held", name: "Held" }],
});
const graph = (name) => ({ root: { name, type: "empty" } });
const put = (path, body) => call("PUT", `projects/p/files/${path}`, body);
const commit = (...changes) => call("POST", "projects/p/commits", { message: "Zwölf 剣", changes });

for (const id of ["p", "q"]) await call("POST", "projects", { id });
await call("PUT", "projects/q/files/note.txt", "one");
await put("note.txt", "one");
await put("a.graph", graph("first"));
await put("Gone/For Good.txt", "gone");
await put("weapons/Épée.smweapon", weapon("sword"));
await put("large.bin", "0123".repeat(300_000));
await put("empty", "");
await put("changes.json", { WRENCH: { slotType: "melee", damage: 10, weaponSpeed: 5 } });
const hasReleases = await call("POST", "projects/p/releases", { name: "v1", notes: "The first." });
await put("note.txt", "two");
await put("weapons/Épée.smweapon", weapon("sabre"));
await commit({ op: "delete", path: "note.txt" }, { op: "put", path: "Note.txt", text: "three" });
await commit({ op: "delete", path: "Gone/For Good.txt" }, { op: "delete", path: "changes.json" });
await put("changes.json", { 1: { name: "crate", mass: 20 } });
if (hasReleases) {
  await put("a.graph?draft=true", { root: 1 });
  await call("POST", "projects/p/releases", { name: "v2", base: "v1", paths: ["weapons/Épée.smweapon"] });
  for (const release of ["v1", "v2"]) await call("PUT", "projects/p/channels/live", { release, override: true });
  await call("POST", "projects/p/drafts", { path: "a.graph", baseRevision: 2, text: "{", note: "Half done." });
}
const { token } = (await call("POST", "tokens", { name: "Reader", role: "viewer", project: "p" })).json;
const invitation = (await call("POST", "invitations", { role: "editor", project: "p" }))?.json.invitation;
const account = invitation && { name: "Designer", password: "a password for tests" };
if (account) await call("POST", "session", { invitation, ...account });
await call("POST", "projects/p/webhooks", { url: "https://hooks.invalid/", active: false });
await call("POST", "projects/p/prune", { before: 2 });

const moments = ["head", 2, 7, 9, 11, ...(hasReleases ? ["v1", "live"] : [])];
const atEach =
  `manifest weapons arsenals model-settings weapons/sword weapons/sabre weapons/Épée graphs/a files/note.txt
  files/Note.txt files/large.bin files/empty files/Gone/For%20Good.txt`.split(/\s+/);
const inProject = "commits releases channels channels/live/moves drafts drafts/1 members webhooks".split(" ");
const paths = [
  ..."projects tokens people audit projects/q/manifest projects/p/files?q=ÉP projects/p/commits?path=note.txt".split(
    " ",
  ),
  ...inProject.map((path) => `projects/p/${path}`),
  ...moments.flatMap((at) => atEach.map((path) => `projects/p/${path}?at=${at}`)),
];
const answers = {};
for (const path of paths) answers[encodeURI(decodeURI(path))] = await call("GET", path);
server.kill();
await once(server, "exit");
const folder = new URL(".", import.meta.url);
writeFileSync(new URL(`${name}.db.gz`, folder), gzipSync(readFileSync(join(data, "backlot.db"))));
writeFileSync(new URL(`${name}.json.gz`, folder), gzipSync(JSON.stringify({ token, account, answers })));
