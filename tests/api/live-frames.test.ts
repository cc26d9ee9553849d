// WebSocket frames as RFC 6455 has them, written byte by byte, since no client library would send most of these.
import { once } from "node:events";
import { request } from "node:http";
import type { Socket } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { type Client, Peer, useDaemon, waitFor } from "./support";

const daemon = useDaemon();
const [MORE, TEXT, BINARY, CLOSE, PING, PONG, FINAL] = [0, 1, 2, 8, 9, 10, 0x80];

function frame(first: number, payload: string | Uint8Array | number[] = "", isMasked = true) {
  const bytes = Buffer.from(payload as string);
  const mask = isMasked ? [0x37, 0xfa, 0x21, 0x3d] : [];
  const length = bytes.length < 126 ? [bytes.length] : [126, bytes.length >> 8, bytes.length & 255];
  const head = Buffer.from([first, ...length, ...mask]);
  if (isMasked) head[1] |= 0x80;
  return Buffer.concat([head, bytes.map((byte, index) => byte ^ (mask[index % 4] ?? 0))]);
}

/** A connection past its handshake, and the frames that the server has sent on it. */
async function connect(api: Client) {
  const headers = { connection: "Upgrade", upgrade: "websocket", "sec-websocket-version": "13" };
  const key = { "sec-websocket-key": "dGhlIHNhbXBsZSBub25jZQ==" };
  const asked = request(`${api.url}/api/v1/live`, {
    agent: false,
    headers: { ...headers, ...key, ...api.credentials },
  });
  const socket: Socket = (await once(asked.end(), "upgrade"))[1];
  onTestFinished(() => void socket.destroy());
  const frames: { opcode: number; payload: Buffer }[] = [];
  let rest = Buffer.alloc(0);
  socket.setNoDelay().on("data", (data: Buffer) => {
    for (rest = Buffer.concat([rest, data]); rest.length >= (rest[1] === 126 ? 4 : 2); ) {
      const [start, size] = rest[1] === 126 ? [4, rest.readUInt16BE(2)] : [2, rest[1]];
      if (rest.length < start + size) break;
      frames.push({ opcode: rest[0] & 15, payload: rest.subarray(start, start + size) });
      rest = rest.subarray(start + size);
    }
  });
  return { socket, frames };
}

const hello = (api: Client) => JSON.stringify({ type: "hello", role: "game", project: api.project, name: "Épée 剣" });

test.each([
  ["an unmasked message", 1002, [frame(FINAL | TEXT, "{}", false)]],
  ["an unmasked ping", 1002, [frame(FINAL | PING, "", false)]],
  ["a reserved bit", 1002, [frame(FINAL | 0x40 | TEXT, "{}")]],
  ["an unknown opcode", 1002, [frame(FINAL | 3)]],
  ["an unknown control opcode", 1002, [frame(FINAL | 11)]],
  ["a continuation of nothing", 1002, [frame(FINAL | MORE, "{}")]],
  ["a message inside another", 1002, [frame(TEXT, "{"), frame(FINAL | BINARY, "}")]],
  ["a ping in fragments", 1002, [frame(PING)]],
  ["a ping of 126 bytes", 1002, [frame(FINAL | PING, "x".repeat(126))]],
  ["half a close code", 1002, [frame(FINAL | CLOSE, [3])]],
  ["the close code 1005", 1002, [frame(FINAL | CLOSE, [3, 237])]],
  ["a byte that is no UTF-8", 1007, [frame(FINAL | TEXT, [0x22, 0xff, 0x22])]],
  ["a surrogate", 1007, [frame(FINAL | TEXT, [0xed, 0xa0, 0x80])]],
  ["an overlong character", 1007, [frame(FINAL | TEXT, [0xc0, 0xaf])]],
  ["a text that ends inside a character", 1007, [frame(TEXT, [0xe5]), frame(FINAL | MORE, [0x89])]],
  ["a close reason that is no UTF-8", 1007, [frame(FINAL | CLOSE, [3, 232, 0xff])]],
  ["the close code 4000", 4000, [frame(FINAL | CLOSE, [15, 160])]],
  ["a close with no code", undefined, [frame(FINAL | CLOSE)]],
])("%s closes with %s, and nothing after it is read", async (_, code, sent) => {
  const api = await daemon.project();
  const { socket, frames } = await connect(api);
  socket.write(Buffer.concat([...sent, frame(FINAL | TEXT, hello(api))]));
  await once(socket, "end");
  expect(frames.map(({ opcode, payload }) => [opcode, payload.length ? payload.readUInt16BE() : undefined])).toEqual([
    [CLOSE, code],
  ]);
});

test("fragments may part a character, with a ping between them", async () => {
  const api = await daemon.project();
  const [editor, { socket, frames }] = [await Peer.join(api, "editor"), await connect(api)];
  const text = Buffer.from(hello(api));
  const cut = text.indexOf("剣") + 1;
  const parts = [frame(TEXT, text.subarray(0, cut)), frame(FINAL | PING, "there?"), frame(MORE, text.subarray(cut))];
  for (const byte of Buffer.concat([...parts, frame(FINAL | MORE)]))
    await new Promise((resolve) => socket.write(Buffer.of(byte), resolve));
  expect((await editor.next("game.joined")).name).toBe("Épée 剣");
  await waitFor("the welcome", () => frames.length === 2);
  expect(frames[0]).toEqual({ opcode: PONG, payload: Buffer.from("there?") });
});

test("damaged streams end their own connections, and the server goes on", async () => {
  const api = await daemon.project();
  const whole = Buffer.concat([
    frame(FINAL | TEXT, hello(api)),
    frame(TEXT, `{"type": "applied", "pad": "${"é".repeat(100)}",`),
    frame(FINAL | PING, "ping"),
    frame(FINAL | MORE, '"seq": 0}'),
    frame(FINAL | BINARY, [1, 0, 0]),
    frame(FINAL | CLOSE, [3, 232]),
  ]);
  let seed = 1;
  function below(bound: number) {
    seed = (seed * 48271) % 0x7fffffff;
    return seed % bound;
  }
  for (let round = 0; round < 300; round++) {
    const bytes = Buffer.from(whole);
    for (let count = 0; count < 3; count++) bytes[below(round % 2 ? 8 : bytes.length)] ^= 1 << below(8);
    const { socket } = await connect(api);
    await new Promise((resolve) => socket.end(bytes).on("error", resolve).on("close", resolve));
  }
  await waitFor("every game to have left", async () => (await api.get("games")).json.items.length === 0);
});
