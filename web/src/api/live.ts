// The editor's one WebSocket. It reconnects by itself, and each connection starts with a `welcome`.
import { create } from "zustand";
import type { components } from "#types/live";
import { Refusal, UNREACHABLE } from "./client";

export type LiveSchemas = components["schemas"];
type Message = LiveSchemas[Extract<keyof LiveSchemas, `message:${string}`>];
export type MessageOf<Type extends Message["type"]> = Extract<Message, { type: Type }>;

/**
 * `id` is the connection's, while there is one. Listeners hear a `welcome` before this changes. `refusal` is why the
 * server would not have the last one.
 */
export const useConnection = create<{ id?: string; isLost: boolean; refusal?: string }>(() => ({ isLost: false }));

const NO_ROLE = "You no longer have a role in this project.";

const listeners = new Map<string, Set<(message: never) => void>>();
let socket: WebSocket | undefined;

/** Returns the function that stops listening. */
export function onMessage<Type extends Message["type"]>(
  type: Type,
  listener: (message: MessageOf<Type>) => void,
): () => void {
  const group = listeners.get(type) ?? new Set();
  listeners.set(type, group.add(listener));
  return () => void group.delete(listener);
}

/** While there is no connection, the message is dropped. */
export function send(message: Message): void {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

type Request = MessageOf<"control" | "why-not" | "record" | "script" | "try" | "preview" | "preview.stop">;
const waiting = new Map<string, { resolve: (reply: MessageOf<"reply">) => void; reject: (fault: Refusal) => void }>();
let lastRequest = 0;

/** Sends a request. Resolves to its reply, or fails with the server's error. */
export function askLive(message: Request): Promise<MessageOf<"reply">> {
  if (!useConnection.getState().id) return Promise.reject(new Refusal(UNREACHABLE));
  const request = String(++lastRequest);
  send({ ...message, request });
  return new Promise<MessageOf<"reply">>((resolve, reject) => waiting.set(request, { resolve, reject })).finally(() =>
    waiting.delete(request),
  );
}

onMessage("reply", (reply) => waiting.get(reply.request ?? "")?.resolve(reply));
onMessage("error", ({ request = "", code, message }) =>
  waiting.get(request)?.reject(new Refusal({ code, detail: message })),
);

export function connect(
  hello: { project: string; branch: string; name: string },
  onLost: () => void,
  failures = 0,
): void {
  let failuresInRow = failures;
  socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/api/v1/live`, "backlot.v1");
  socket.onopen = () => send({ type: "hello", role: "editor", ...hello });
  socket.onmessage = ({ data }) => {
    const message: Message = JSON.parse(data);
    if (message.type === "welcome") failuresInRow = 0;
    for (const listener of listeners.get(message.type) ?? []) listener(message as never);
    if (message.type === "welcome") useConnection.setState({ id: message.id, isLost: false, refusal: undefined });
    // The server would leave the socket open. Closing it makes the next attempt, so a role that is given back counts.
    if (message.type === "error" && message.for === "hello") {
      useConnection.setState({ refusal: message.code === "wrong-project" ? NO_ROLE : message.message });
      socket?.close();
    }
  };
  socket.onclose = () => {
    useConnection.setState({ id: undefined, isLost: true });
    for (const { reject } of waiting.values()) reject(new Refusal(UNREACHABLE));
    onLost();
    const delay = Math.min(250 * 2 ** failuresInRow, 5000) * (0.75 + Math.random() / 2);
    setTimeout(() => connect(hello, onLost, failuresInRow + 1), delay);
  };
}
