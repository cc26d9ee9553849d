import type { Reply } from "./client";

export function checkReply(method: string, target: string, reply: Reply) {
  if (reply.status >= 400 && method !== "HEAD" && reply.json?.status !== reply.status)
    throw new Error(`${method} ${target} failed without a problem: ${reply.text}`);
}

export function checkMessage(message: { type?: unknown }) {
  if (typeof message.type !== "string") throw new Error(`A message has no type: ${JSON.stringify(message)}`);
}
