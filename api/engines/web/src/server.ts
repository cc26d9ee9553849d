import { BacklotError } from "./runtime.js";

export interface Server {
  url: string;
  /** Without one, the browser's session cookie is sent. */
  token?: string;
}

const environment = (name: string) => globalThis.process?.env?.[name] || undefined;

export const tokenOf = (): string | undefined => environment("BACKLOT_TOKEN");

/** With no slash at its end. */
export function addressOf(url = environment("BACKLOT_URL") ?? globalThis.location?.origin ?? "http://127.0.0.1:7480") {
  const base = globalThis.location?.href;
  const address = /^https?:\/\/./i.test(url) || (base && url.startsWith("/")) ? new URL(url, base) : undefined;
  if (!address) throw new BacklotError("invalid", `"${url}" is no address. Start it with http:// or https://.`);
  return address.origin + address.pathname.replace(/\/+$/, "");
}
