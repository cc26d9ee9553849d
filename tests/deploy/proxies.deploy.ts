// The configs in deploy/, changed only in their addresses, their certificate and the WebSocket's timeout.
import { createHash, randomBytes } from "node:crypto";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test, vi } from "vitest";
import {
  ADMIN_TOKEN,
  Client,
  Daemon,
  PATIENCE,
  Peer,
  ROOT,
  run,
  start,
  temporaryFolder,
  writeFiles,
} from "../api/support";
import { makeCertificate } from "../api/support/certificates";
import { NEVER } from "../api/support/games";
import { startNginx } from "../api/support/nginx";
import { Browser } from "../api/support/people";
import { reservePort } from "../api/support/ports";
import { adapt, SERVERS } from "./support";

const TIMEOUT = 3;
const certificate = makeCertificate();
const shipped = (name: string) => readFileSync(join(ROOT, "deploy", name), "utf8");

function nginx(port: number, backlot: string) {
  const site = adapt(shipped("nginx.conf"), {
    "127.0.0.1:7480": backlot,
    "listen 443": `listen 127.0.0.1:${port}`,
    "/etc/backlot/fullchain.pem": certificate.file,
    "/etc/backlot/privkey.pem": certificate.keyFile,
    "proxy_read_timeout 60s": `proxy_read_timeout ${TIMEOUT}s`,
  });
  startNginx(site);
}

function caddy(port: number, backlot: string) {
  const site = adapt(shipped("Caddyfile"), {
    "127.0.0.1:7480": backlot,
    "backlot.example.com {": `https://:${port} {\nbind 127.0.0.1\ntls ${certificate.file} ${certificate.keyFile}`,
    "read_timeout 60s": `read_timeout ${TIMEOUT}s`,
  });
  const cwd = writeFiles({ Caddyfile: `{\nadmin off\nauto_https off\n}\n${site}` });
  start(join(SERVERS, "usr/bin/caddy"), ["run"], { cwd, env: { HOME: cwd, XDG_CONFIG_HOME: cwd, XDG_DATA_HOME: cwd } });
}

describe.each([nginx, caddy].map((proxy) => [proxy.name, proxy] as const))("%s", (_, proxy) => {
  /** A client of a new server's project, through a new proxy. */
  async function proxied(pingSeconds: number) {
    const daemon = await Daemon.start({ flags: ["--behind-proxy", "--ping-seconds", `${pingSeconds}`] });
    const { project } = await daemon.project({ "hero.graph": NEVER });
    const port = await reservePort();
    proxy(port, new URL(daemon.url).host);
    const client = new Client(`https://127.0.0.1:${port}`, ADMIN_TOKEN).in(project);
    await vi.waitFor(() => client.get("/healthz"), { timeout: PATIENCE });
    return client;
  }

  let api: Client;
  beforeAll(async () => {
    api = await proxied(1);
  });

  test("an idle WebSocket outlasts the timeout, which ends one that is not pinged", async () => {
    const [pinged, silent] = [await Peer.join(api, "editor"), await Peer.join(await proxied(3600), "editor")];
    // The pinged one has been idle for longer, so the timeout would have ended it first.
    await silent.closed();
    const seq = await api.store({ "a.txt": "a" });
    expect((await pinged.next("commit")).seq).toBe(seq);
  });

  test("200 MiB go up and come back", async () => {
    const content = randomBytes(200 << 20);
    const hash = (bytes: Buffer) => createHash("sha256").update(bytes).digest("hex");
    await api.store({ "large 100%.bin": content });
    expect(hash((await api.get("files/large%20100%25.bin")).bytes)).toBe(hash(content));
  });

  test("a browser's session works, with a Secure cookie, https links and its true address", async () => {
    const headers = { "x-forwarded-for": "192.0.2.7" };
    const reply = await api.as(undefined).post("/api/v1/session", { token: ADMIN_TOKEN }, headers);
    expect(reply.headers["set-cookie"]?.[0]).toMatch(/; Secure$/);
    const browser = Browser.from(api.url, reply);
    expect((await browser.post("invitations", { role: "viewer" }, headers)).json.link).toContain(`${api.url}/#`);
    expect((await browser.get("audit")).json.items[0].address).toBe("127.0.0.1");
    expect((await Peer.join(browser.in(api.project), "editor")).welcome.role).toBe("editor");
  });

  test("a game and the command line work", async () => {
    const env = { BACKLOT_URL: api.url, BACKLOT_TOKEN: ADMIN_TOKEN, BACKLOT_CA_FILE: certificate.file };
    const demo = temporaryFolder();
    cpSync(join(ROOT, "examples/demo/project"), demo, { recursive: true });
    expect(await run("backlot", ["push", demo, "--project", "demo"], { env })).toMatchObject({ status: 0 });
    expect((await run("arena", ["--project", "demo", "--steps", "5"], { env })).stdout).toMatch(/^hash /m);
  });
});
