import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { join, relative } from "node:path";
import { onTestFinished } from "vitest";

/** Every ordinary file beneath a folder, by its path, but for what the command line keeps there. */
export function contents(
  folder: string,
  convert: (bytes: Buffer) => string = String,
  root = folder,
): Record<string, string> {
  return Object.fromEntries(
    readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.name === ".backlot-sync") return [];
      if (entry.isDirectory()) return Object.entries(contents(path, convert, root));
      return entry.isFile() ? [[relative(root, path), convert(readFileSync(path))]] : [];
    }),
  );
}

/** A stand-in server, for what the real one never says. Gives its URL. */
export async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
