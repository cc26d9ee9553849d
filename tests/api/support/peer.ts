import { once } from "node:events";
import { type ClientOptions, WebSocket } from "ws";
import { trusted } from "./certificates";
import { atEnd } from "./cleanup";
import type { Client } from "./client";
import { checkMessage } from "./contract";
import { waitFor } from "./wait";

// biome-ignore lint/suspicious/noExplicitAny: the description checks its shape
export type Message = { type: string; [field: string]: any };

/** A live connection. Every message that it gets is checked against asyncapi.yaml. */
export class Peer {
  /** Everything that has come, in order. */
  readonly received: Message[] = [];
  readonly binary: Buffer[] = [];
  /** The `welcome`, once it has come. */
  welcome: Message = { type: "" };
  private readonly unread: Message[] = [];
  private closing?: { code: number; reason: string };
  private fault?: unknown;
  private requests = 0;

  constructor(readonly socket: WebSocket) {
    socket.on("message", (data, isBinary) => {
      if (isBinary) return void this.binary.push(data as Buffer);
      try {
        const message = JSON.parse(data.toString());
        checkMessage(message, this.welcome.role);
        if (message.type === "welcome") this.welcome = message;
        this.received.push(message);
        this.unread.push(message);
      } catch (fault) {
        this.fault ??= fault;
      }
    });
    socket.on("close", (code, reason) => (this.closing = { code, reason: reason.toString() }));
    // A close always follows, and tests wait for that.
    socket.on("error", () => {});
    atEnd(() => {
      socket.terminate();
      if (this.fault) throw this.fault;
    });
  }

  /** Connects with the client's token, and says nothing. */
  static async connect(client: Client, options: ClientOptions & { protocols?: string[]; query?: string } = {}) {
    const headers = { ...client.credentials, ...options.headers };
    const url = `${client.url.replace("http", "ws")}/api/v1/live${options.query ?? ""}`;
    const peer = new Peer(
      new WebSocket(url, options.protocols ?? ["backlot.v1"], { ca: trusted, ...options, headers }),
    );
    await once(peer.socket, "open");
    return peer;
  }

  /** Connects to the client's project, says hello and waits for the welcome. */
  static async join(client: Client, role: "editor" | "game", hello: Record<string, unknown> = {}) {
    const peer = await Peer.connect(client);
    peer.send({ type: "hello", role, project: client.project, branch: client.branch, name: role, ...hello });
    await peer.next("welcome");
    return peer;
  }

  get id(): string {
    return this.welcome.id;
  }

  send(...messages: Message[]) {
    for (const message of messages) this.socket.send(JSON.stringify(message));
  }

  /** Takes the oldest unread message of a type (or of any) that passes `test`, waiting if need be. Others stay. */
  next(type?: string, test: (message: Message) => unknown = () => true) {
    const describe = () => `${type ?? "a message"}; the last were ${JSON.stringify(this.received.slice(-5))}`;
    return waitFor(describe, () => {
      if (this.fault) throw this.fault;
      const index = this.unread.findIndex((message) => (!type || message.type === type) && test(message));
      if (index < 0 && this.closing) throw new Error(`Closed (${this.closing.code}) before ${describe()}`);
      return index < 0 ? undefined : this.unread.splice(index, 1)[0];
    });
  }

  /** Sends a request, and gives its `reply` or its `error`. */
  ask(message: Message) {
    const request = `request-${++this.requests}`;
    this.send({ ...message, request });
    return this.next(undefined, (answer) => answer.request === request);
  }

  /** Waits until the server has dealt with all that this peer sent, then takes every unread message. */
  async drain() {
    this.send({ type: "hello", role: "editor", project: "any" });
    await this.next("error", (error) => error.code === "repeated-hello");
    return this.unread.splice(0);
  }

  /** Waits for the connection to end, and gives `{code, reason}`. */
  closed() {
    return waitFor("the connection to close", () => this.closing);
  }

  close() {
    this.socket.close();
    return this.closed();
  }
}
