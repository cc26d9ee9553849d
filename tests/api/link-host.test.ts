// The default host inside a game's process, and on a studio's network.
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer, request } from "node:http";
import { type AddressInfo, connect, type Socket } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { WebSocketServer } from "ws";
import { Daemon, run, start, useDaemon, waitFor } from "./support";
import { makeCertificate } from "./support/certificates";
import { compileGame, NEVER } from "./support/games";
import { weapon } from "./support/samples";

const daemon = useDaemon();

/** A proxy that takes any name for the server at `url`. `hold` may delay each plain request. */
async function startProxy(url: string, hold = async (_path: string) => {}) {
  const port = Number(new URL(url).port);
  const seen: string[] = [];
  const sockets = new Set<Socket>();
  const proxy = createServer(async (asked, answer) => {
    const { pathname, search, host } = new URL(asked.url ?? "");
    seen.push(`${asked.method} ${host}`);
    await hold(pathname);
    const options = { host: "127.0.0.1", port, path: pathname + search, method: asked.method, headers: asked.headers };
    asked.pipe(request(options, (reply) => reply.pipe(answer.writeHead(reply.statusCode ?? 502, reply.headers))));
  });
  proxy.on("connection", (socket) => sockets.add(socket));
  proxy.on("connect", (asked, client) => {
    seen.push(`CONNECT ${asked.url}`);
    const server = connect(port, "127.0.0.1", () => client.write("HTTP/1.1 200 OK\r\n\r\n"));
    client.pipe(server).pipe(client);
    for (const end of [client, server]) end.on("error", () => client.destroy() && server.destroy());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    proxy.close();
  });
  return { seen, url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}` };
}

const playOneStep = (project: string, env: Record<string, string>) =>
  run("arena", ["--project", project, "--steps", "1"], { env: { no_proxy: "", NO_PROXY: "", ...env } });

const PLAYED = { status: 0, stdout: expect.stringMatching(/^running revision \d+\nhash/) };

test("the socket and the downloads go through http_proxy, unless the server is on this machine", async () => {
  const { project } = await daemon.project({ "hero.graph": NEVER });
  const proxy = await startProxy(daemon.url);
  const env = { ...daemon.env, http_proxy: proxy.url };
  expect(await playOneStep(project, env)).toMatchObject(PLAYED);
  expect(proxy.seen).toEqual([]);
  const far = { ...env, no_proxy: "", BACKLOT_URL: "http://studio.invalid:7480" };
  expect(await playOneStep(project, far)).toMatchObject(PLAYED);
  expect(proxy.seen).toEqual(["CONNECT studio.invalid:7480", ...Array(2).fill("GET studio.invalid:7480")]);
  expect((await run("backlot", ["releases", "--project", project], { env: far })).status).toBe(0);
  expect(proxy.seen).toHaveLength(4);
});

test("TLS goes through https_proxy, and a certificate for another name is refused in words", async () => {
  const certificate = makeCertificate("IP:127.0.0.1,DNS:studio.invalid");
  const secure = await Daemon.start({ flags: certificate.flags });
  const { project } = await secure.project({ "hero.graph": NEVER });
  const proxy = await startProxy(secure.url);
  const env = { ...secure.env, https_proxy: proxy.url, no_proxy: "", BACKLOT_CA_FILE: certificate.file };
  expect(await playOneStep(project, { ...env, BACKLOT_URL: "https://studio.invalid" })).toMatchObject(PLAYED);
  expect(new Set(proxy.seen)).toEqual(new Set(["CONNECT studio.invalid:443"]));

  for (const [change, words] of [
    [{ BACKLOT_URL: "https://other.invalid" }, /its certificate is for another host name/],
    [{ BACKLOT_URL: "https://studio.invalid", BACKLOT_CA_FILE: "" }, /authority that is not trusted/],
  ] as const) {
    const arena = start("arena", ["--project", project], { env: { ...env, ...change } });
    await arena.waitForOutput(words, { stream: "stderr" });
    await arena.stop();
    const command = await run("backlot", ["releases", "--project", project], { env: { ...env, ...change } });
    expect(command).toMatchObject({ status: 1, stderr: expect.stringMatching(words) });
  }
});

test("files are downloaded side by side", async () => {
  const weapons = Array.from({ length: 20 }, (_, i) => [`w${i}.smweapon`, weapon(`w${i}`)]);
  const { project } = await daemon.project({ "hero.graph": NEVER, ...Object.fromEntries(weapons) });
  let asked = 0;
  // No file is answered until eight have been asked for.
  const proxy = await startProxy(daemon.url, async (path) => {
    if (path.includes("/files/") && ++asked < 8) await waitFor("eight requests at once", () => asked >= 8);
  });
  const env = { ...daemon.env, http_proxy: proxy.url, BACKLOT_URL: "http://studio.invalid" };
  expect(await playOneStep(project, env)).toMatchObject(PLAYED);
  expect(asked).toBe(21);
});

const PARENT = `
#include <backlot/link.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static void print_handlers_and_inherited(void) {
    for (int number = 1; number < 32; number++) {
        struct sigaction action;
        sigaction(number, NULL, &action);
        printf("%p ", (void *)action.sa_handler);
    }
    fflush(stdout);
    if (system("ls -vm /proc/self/fd | tr -d ,") != 0)
        exit(1);
}

int main(int count, char **words) {
    print_handlers_and_inherited();
    bl_link *link = bl_link_create(&(bl_link_options){.project = words[1]});
    bl_buffer bytes = {0};
    while (bl_link_read_file(link, "notes.txt", &bytes) != BL_STATUS_OK)
        bl_link_wait(link, 0);
    print_handlers_and_inherited();
    puts(bytes.bytes);
    bl_buffer_free(&bytes);
    bl_link_destroy(link);
    return 0;
}`;

test("the game's signal handlers stay as they were, and its children inherit no descriptor", async () => {
  const { project } = await daemon.project({ "hero.graph": NEVER, "notes.txt": "Any file's bytes" });
  const { status, stdout } = await compileGame(PARENT)(daemon.env, project).finished();
  const [before, after, notes] = stdout.trim().split("\n");
  expect(before).toMatch(/ 0 1 2/);
  expect([status, after, notes]).toEqual([0, before, "Any file's bytes"]);
});

test("it speaks RFC 6455 to another server, and leaks nothing over many connections", async () => {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  onTestFinished(() => server.close());
  await once(server, "listening");
  const url = `ws://127.0.0.1:${(server.address() as AddressInfo).port}/prefix`;
  const arena = start("arena", ["--project", "p", "--dir", "examples/demo/project", "--url", url, "--token", "t"]);
  const descriptors: number[] = [];
  for (const code of [1001, 1008, 4000, 4001]) {
    const [socket, asked] = await once(server, "connection");
    const [hello] = await once(socket, "message");
    expect([asked.url, asked.headers.authorization, socket.protocol]).toEqual([
      "/prefix/api/v1/live",
      "Bearer t",
      "backlot.v1",
    ]);
    expect(JSON.parse(hello)).toMatchObject({ type: "hello", role: "game", project: "p" });
    descriptors.push(readdirSync(`/proc/${arena.child.pid}/fd`).length);
    socket.send('{"type": "something new", ', { fin: false });
    socket.ping("between two fragments");
    socket.send(`"padding": "${"é".repeat(100_000)}"}`);
    expect(String((await once(socket, "pong"))[0])).toBe("between two fragments");
    socket.close(code, `Reason ${code}.`);
    expect((await once(socket, "close"))[0]).toBe(code);
    await arena.waitForOutput(new RegExp(`The server closed the connection: Reason ${code}\\.`), { stream: "stderr" });
  }
  expect(descriptors.at(-1)).toBe(descriptors[0]);
  await arena.stop();
});
