import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { atEnd } from "./cleanup";
import { waitFor } from "./wait";

/** What a daemon needs to call a Receiver. */
export const ALLOW_LOOPBACK = ["--allow-webhooks-to", "127.0.0.1"];

/** A webhook's other end, on loopback. */
export class Receiver {
  port = 0;
  connections = 0;
  readonly calls: { path: string; headers: IncomingHttpHeaders; body: string }[] = [];
  answer: (response: ServerResponse) => unknown = (response) => response.end("Thanks");

  static async start() {
    const receiver = new Receiver();
    const server = createServer(async (request, response) => {
      const body = Buffer.concat(await request.toArray()).toString();
      receiver.calls.push({ path: request.url ?? "", headers: request.headers, body });
      receiver.answer(response);
    });
    server.on("connection", () => receiver.connections++);
    await once(server.listen(0, "127.0.0.1"), "listening");
    receiver.port = (server.address() as AddressInfo).port;
    atEnd(() => server.close().closeAllConnections());
    return receiver;
  }

  get url() {
    return `http://127.0.0.1:${this.port}/hook`;
  }

  /** Waits for this many calls in all, and gives the payloads. */
  async payloads(count: number) {
    await waitFor(`${count} calls`, () => this.calls.length >= count);
    return this.calls.map(({ body }) => JSON.parse(body));
  }
}
