// The peer, run by Bun: the least that a server needs for each load. It compares a token and parses what it is sent, but
// checks no document and keeps no history. With MODE=grouped it does by hand what Backlot does by itself: one commit for
// the writes of a turn of its loop, and one message for the frames.
import { Database } from "bun:sqlite";

const { PORT, MODE, TOKEN, DATA, SQLITE } = process.env;
if (SQLITE) Database.setCustomSQLite(SQLITE);
const db = new Database(`${DATA}/peer.db`);
db.run("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
db.run("CREATE TABLE files (path TEXT PRIMARY KEY, revision INTEGER NOT NULL, body TEXT NOT NULL)");
const read = db.query("SELECT revision, body FROM files WHERE path = ?");
const write = db.query("INSERT INTO files VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET revision = ?2, body = ?3");
const authorization = `Bearer ${TOKEN}`;
let seq = 0;

/** Gives a function that collects items, which `flush` gets at the end of the loop's turn. */
function batching(flush) {
  const items = [];
  return (item) => items.push(item) === 1 && setImmediate(() => flush(items.splice(0)));
}

function store({ path, body }) {
  write.run(path, ++seq, body);
  return Response.json({ path, revision: seq, diagnostics: [] });
}

const storeAll = db.transaction((writes) => writes.map(store));
const queueWrite = batching((writes) => {
  for (const [i, reply] of storeAll(writes).entries()) writes[i].resolve(reply);
});
const queueFrame = batching((lines) => server.publish("frames", `${lines.join("\n")}\n`));

function get(path) {
  const file = read.get(path);
  if (!file) return new Response(null, { status: 404 });
  return new Response(file.body, { headers: { "content-type": "application/json", etag: `"${file.revision}"` } });
}

async function put(path, request) {
  const body = await request.text();
  JSON.parse(body);
  return MODE === "grouped" ? new Promise((resolve) => queueWrite({ path, body, resolve })) : store({ path, body });
}

const server = Bun.serve({
  hostname: "127.0.0.1",
  port: Number(PORT),
  fetch(request) {
    if (request.headers.get("authorization") !== authorization) return new Response(null, { status: 401 });
    const path = request.url.slice(request.url.indexOf("/", "http://".length));
    if (path === "/api/v1/live") return void server.upgrade(request);
    return request.method === "PUT" ? put(path, request) : get(path);
  },
  websocket: {
    message(socket, text) {
      const { type } = JSON.parse(text);
      if (type === "frame") {
        const passed = `${text.slice(0, -1)},"game":"00000000"}`;
        if (MODE === "grouped") queueFrame(passed);
        else server.publish("frames", passed);
      } else if (type === "hello") {
        socket.send('{"type":"welcome","id":"00000000"}');
        socket.send('{"type":"instance.added"}');
      } else if (type === "attach") {
        socket.subscribe("frames");
        socket.send('{"type":"debugger.attached"}');
      }
    },
  },
});
