import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { connect as connectPlainly } from "node:net";
import { join } from "node:path";
import { type ConnectionOptions, connect } from "node:tls";
import { expect, test } from "vitest";
import { ADMIN_TOKEN, Daemon, Peer, run, start, temporaryFolder, useDaemon, waitFor, writeFiles } from "./support";
import { makeCertificate, trusted } from "./support/certificates";
import { ALWAYS, NEVER } from "./support/games";

const certificate = makeCertificate();
const daemon = useDaemon({ flags: [...certificate.flags, "--max-file", "16MiB"] });
const portOf = ({ url }: Daemon) => Number(new URL(url).port);

async function open(server = daemon, options: ConnectionOptions = {}) {
  const socket = connect({ host: "127.0.0.1", port: portOf(server), ca: trusted, ...options });
  await once(socket, "secureConnect");
  return socket;
}

const head = (line: string, ...more: string[]) =>
  [`${line} HTTP/1.1`, "Host: test", `Authorization: Bearer ${ADMIN_TOKEN}`, ...more, "", ""].join("\r\n");

test("a large file goes both ways whole, and a reader that pauses holds up nobody", async () => {
  const content = randomBytes(12 << 20);
  const api = await daemon.project({ "large.bin": content });
  const socket = await open();
  socket.write(head(`GET ${api.base}/files/large.bin`, "Connection: close"));
  await once(socket, "readable");
  expect((await api.get("files/large.bin")).bytes.equals(content)).toBe(true);
  const reply = Buffer.concat(await socket.toArray());
  expect(reply.subarray(reply.indexOf("\r\n\r\n") + 4).equals(content)).toBe(true);
});

test("a refusal reaches a client that is still sending", async () => {
  const api = await daemon.project();
  const socket = await open();
  socket.write(head(`PUT ${api.base}/files/large.bin`, `Content-Length: ${17 << 20}`));
  await new Promise((sent) => socket.write(Buffer.alloc(17 << 20), sent));
  expect(Buffer.concat(await socket.toArray()).toString()).toMatch(/^HTTP\/1.1 413.*max-file/s);
});

test("cookies are Secure, links are https, and the audit log has the client's address", async () => {
  const session = await daemon.api.as(undefined).post("session", { token: ADMIN_TOKEN });
  expect(session.headers["set-cookie"]?.[0]).toMatch(/; Secure$/);
  expect((await daemon.api.post("invitations", { role: "viewer" })).json.link).toContain(`${daemon.url}/#`);
  expect(daemon.url).toMatch(/^https:/);
  expect((await daemon.api.get("audit")).json.items[0].address).toBe("127.0.0.1");
});

test("the command line and a game work through it, and only when they trust the certificate", async () => {
  const env = { ...daemon.env, BACKLOT_CA_FILE: certificate.file };
  const folder = writeFiles({ "hero.graph": JSON.stringify(NEVER) });
  const push = (more = {}) => run("backlot", ["push", folder, "--project", "pushed"], { env: { ...env, ...more } });
  const refused = await push({ BACKLOT_CA_FILE: undefined });
  expect([refused.status, refused.stderr]).toEqual([1, expect.stringMatching(/certificate/)]);
  const plain = await push({ BACKLOT_URL: daemon.url.replace("https", "http") });
  expect([plain.status, plain.stderr]).toEqual([1, expect.stringMatching(/Start the address with https/)]);
  expect((await push()).status).toBe(0);

  const arena = start("arena", ["--project", "pushed", "--url", daemon.url.replace("https", "wss")], { env });
  const debug = start("backlot", ["debug", "--project", "pushed"], { env });
  await debug.waitForOutput(/root\/idle/);
  await daemon.api.in("pushed").store({ "hero.graph": ALWAYS });
  await debug.waitForOutput(/root\/run/);
  await Promise.all([debug.stop(), arena.stop()]);
  expect((await run("backlot", ["pull", folder, "--project", "pushed", "--force"], { env })).status).toBe(0);
  expect(JSON.parse(readFileSync(join(folder, "hero.graph"), "utf8"))).toEqual(ALWAYS);
});

test("it speaks TLS 1.2 and 1.3, and nothing older", async () => {
  for (const maxVersion of ["TLSv1.2", "TLSv1.3"] as const) {
    const socket = await open(daemon, { maxVersion });
    expect(socket.getProtocol()).toBe(maxVersion);
    socket.destroy();
  }
  const old = { minVersion: "TLSv1", maxVersion: "TLSv1.1", ciphers: "DEFAULT@SECLEVEL=0" } as const;
  await expect(open(daemon, old)).rejects.toThrow(/alert protocol version/);
  // The alert is sent before the failure is counted.
  await expect
    .poll(async () => (await daemon.api.get("/metrics")).text)
    .toMatch(/handshakes_total\{result="failed"\} [1-9]/);
});

test("clients that leave at any stage leave no descriptor behind", async () => {
  const api = await daemon.project();
  const sockets = () => readdirSync(`/proc/${daemon.program.child.pid}/fd`).length;
  const before = sockets();
  for (let round = 0; round < 10; round++) {
    const silent = connectPlainly(portOf(daemon), "127.0.0.1");
    await once(silent, "connect");
    silent.write(Buffer.from([22, 3, 1]), () => silent.resetAndDestroy());
    const sending = await open();
    sending.write(`${head(`PUT ${api.base}/files/a.bin`, "Content-Length: 100")}half`, () => sending.destroy());
    (await Peer.join(api, "editor")).socket.terminate();
  }
  // The store may have opened a few more readers.
  await expect.poll(sockets).toBeLessThan(before + 8);
});

test("a renewed certificate is taken up while connections stay, and a broken one is not", async () => {
  const [first, second] = [makeCertificate(), makeCertificate("IP:127.0.0.1", "rsa:2048")];
  const own = await Daemon.start({ flags: [...first.flags, "--log-level", "info"] });
  const api = await own.project();
  const editor = await Peer.join(api, "editor");
  const served = async () => {
    const socket = await open(own);
    const text = socket.getPeerX509Certificate()?.toString();
    socket.destroy();
    return text;
  };
  copyFileSync(second.file, first.file);
  await own.program.waitForOutput(/level=error event=certificate.refused message=.*key/, { stream: "stderr" });
  expect(await served()).toBe(first.cert.toString());
  copyFileSync(second.keyFile, first.keyFile);
  await expect.poll(served).toBe(second.cert.toString());

  const loads = () => own.program.stderr.split("certificate.loaded").length - 1;
  await waitFor("the second load", () => loads() >= 2);
  const before = loads();
  own.program.child.kill("SIGHUP");
  await expect.poll(loads).toBeGreaterThan(before);
  const expiry = Number(/^backlot_tls_certificate_expiry\S+ (\d+)$/m.exec((await own.api.get("/metrics")).text)?.[1]);
  expect((expiry - Date.now() / 1000) / 86400).toBeCloseTo(30, 1);

  await api.store({ "a.txt": "a" });
  expect((await editor.next("commit")).seq).toBe(1);
  await open(own).then((idle) => idle.on("error", () => {}));
  await own.stop();
  expect((await editor.closed()).code).toBe(1001);
});

test("a certificate that can't be used stops the start, before the data folder is made", async () => {
  const folder = temporaryFolder();
  const serve = (...flags: string[]) => run("backlot", ["serve", "--data", join(folder, "data"), ...flags]);
  const garbage = join(temporaryFolder(), "garbage");
  writeFileSync(garbage, "no PEM");
  for (const [chain, key, message] of [
    ["missing.pem", certificate.keyFile, /missing.pem can't be used as a certificate.*No such file/],
    [garbage, certificate.keyFile, /garbage can't be used as a certificate/],
    [certificate.file, makeCertificate().keyFile, /key can't be used as the certificate's key.*mismatch/],
  ] as const) {
    const { status, stderr } = await serve("--tls-certificate", chain, "--tls-key", key);
    expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
  }
  expect((await serve("--tls-key", certificate.keyFile)).status).toBe(2);
  expect(readdirSync(folder)).toEqual([]);
});
