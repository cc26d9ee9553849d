// Finds, starts and ends the servers and the load generators.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { availableParallelism, tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const ADMIN_TOKEN = "the-benchmarks-own-admin-token";
export const PROJECT = "/api/v1/projects/bench";
const [running, folders] = [new Set(), []];

export function find(name) {
  const places = ["build/peers/bin", "build/servers/usr/sbin", ...process.env.PATH.split(delimiter), "/usr/sbin"];
  return places.map((place) => resolve(place, name)).find(existsSync);
}

/** Under TMPDIR, which must be on a real disk for a flush to cost anything. */
export function temporaryFolder() {
  folders.push(mkdtempSync(join(tmpdir(), "backlot-bench-")));
  return folders.at(-1);
}

function start(command, flags, env) {
  const program = spawn(command, flags, { env, stdio: ["ignore", "pipe", "inherit"] });
  running.add(program);
  return program.once("exit", () => running.delete(program));
}

export async function cleanUp() {
  await Promise.all([...running].map((program) => program.kill() && once(program, "exit")));
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true });
}

// After a crash, such as when the reader of the figures has gone.
process.once("exit", () => {
  for (const program of running) program.kill();
  for (const folder of folders) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
});

/** Runs a load generator, and gives its last line, which is JSON. */
export async function generate(command, flags) {
  const program = start(command, flags.map(String));
  const [chunks, [status]] = await Promise.all([program.stdout.toArray(), once(program, "close")]);
  if (status !== 0) throw new Error(`${command} ended with ${status}.`);
  return JSON.parse(chunks.join("").trim().split("\n").at(-1));
}

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** With its children, such as nginx's workers. */
export function processorSeconds(pid) {
  const family = [pid, ...(readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? [])];
  const fields = family.map((id) => readFileSync(`/proc/${id}/stat`, "utf8").split(") ")[1].split(" "));
  return fields.reduce((ticks, field) => ticks + Number(field[11]) + Number(field[12]), 0) / 100;
}

export function peakMegabytes(pid) {
  return (/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1] * 1024) / 1e6;
}

class Server {
  token = ADMIN_TOKEN;

  constructor(program, port) {
    Object.assign(this, { program, port, url: `http://127.0.0.1:${port}` });
    program.stdout.resume();
  }

  async ready() {
    for (let tries = 0; tries < 600 && running.has(this.program); tries++, await sleep(50))
      if (await fetch(this.url).catch(() => false)) return this;
    throw new Error(`${this.program.spawnfile} did not start.`);
  }

  async call(method, path, body) {
    const headers = { authorization: `Bearer ${this.token}`, "content-type": "application/json" };
    const reply = await fetch(this.url + path, { method, headers, body });
    if (!reply.ok) throw new Error(`${method} ${path}: ${await reply.text()}`);
    return reply.text();
  }

  actAsAdministrator() {
    this.token = ADMIN_TOKEN;
  }

  /** For Backlot, on the same data and port. */
  async restart() {
    const [command, ...flags] = this.program.spawnargs;
    this.program.kill();
    await once(this.program, "exit");
    this.program = start(command, flags, { BACKLOT_ADMIN_TOKEN: ADMIN_TOKEN });
    this.program.stdout.resume();
    await this.ready();
  }

  processorSeconds() {
    return processorSeconds(this.program.pid);
  }

  peakMegabytes() {
    return peakMegabytes(this.program.pid);
  }
}

/** With its default settings. The load uses an editor's token that is kept in the store, as a team's are. */
export async function startBacklot(more = [], program = "build/bin/backlot") {
  const port = await freePort();
  const flags = ["serve", "--data", temporaryFolder(), "--listen", `127.0.0.1:${port}`, ...more];
  const server = await new Server(start(program, flags, { BACKLOT_ADMIN_TOKEN: ADMIN_TOKEN }), port).ready();
  await server.call("POST", "/api/v1/projects", '{"id": "bench"}');
  const made = await server.call("POST", "/api/v1/tokens", '{"name": "bench", "role": "editor", "project": "bench"}');
  server.token = JSON.parse(made).token;
  return server;
}

/** `mode` is "each" or "grouped": see peer.mjs. */
export async function startBun(mode = "each") {
  const bun = find("bun");
  if (!bun) return undefined;
  const port = await freePort();
  const env = { PORT: port, MODE: mode, TOKEN: ADMIN_TOKEN, DATA: temporaryFolder(), NODE_ENV: "production" };
  const sqlite = join(dirname(bun), "../lib/libsqlite3.so.0");
  if (existsSync(sqlite)) env.SQLITE = sqlite;
  return new Server(start(bun, ["tests/bench/server/peer.mjs"], { ...env, DO_NOT_TRACK: "1" }), port).ready();
}

/** Serves one file as fast as it can: no log, no authentication, the file kept open, and no end to a connection. */
export async function startNginx(path, text) {
  const nginx = find("nginx");
  if (!nginx) return undefined;
  const [port, folder] = [await freePort(), temporaryFolder()];
  chmodSync(folder, 0o755);
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), text);
  const scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((use) => `${use}_temp_path ${use};`);
  writeFileSync(
    join(folder, "nginx.conf"),
    `daemon off; pid nginx.pid; error_log stderr crit; worker_processes ${availableParallelism()};
    events {}
    http {
      access_log off; open_file_cache max=16; keepalive_requests 1000000000; default_type application/json;
      ${scratch.join(" ")}
      server { listen 127.0.0.1:${port} reuseport; root .; }
    }`,
  );
  return new Server(start(nginx, ["-p", folder, "-c", "nginx.conf", "-e", "stderr"]), port).ready();
}
