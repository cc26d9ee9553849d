import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { join, relative } from "node:path";
import { expect, onTestFinished } from "vitest";
import type { Client } from "./client";
import type { Daemon } from "./daemon";
import { temporaryFolder, writeFiles } from "./folders";
import { run, start } from "./program";

/** Every ordinary file beneath a folder, by its path, but for what git and the command line keep there. */
export function contents(
  folder: string,
  convert: (bytes: Buffer) => string = String,
  root = folder,
): Record<string, string> {
  return Object.fromEntries(
    readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.name === ".backlot-sync" || entry.name === ".git") return [];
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

/** Passes requests on to the daemon, each after `before`. Gives its URL. */
export const relay = (api: Client, before: (what: string, size: number) => unknown) =>
  serve(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    await before(`${request.method} ${request.url}`, body.length);
    const reply = await api.request(request.method ?? "", request.url ?? "", { body: body.length ? body : undefined });
    response.writeHead(reply.status).end(reply.bytes);
  });

/** The text of each file of a project, by its path. */
export async function stored(api: Client): Promise<Record<string, string>> {
  const { items } = (await api.get("manifest")).json;
  return Object.fromEntries(
    await Promise.all(items.map(async ({ path }) => [path, (await api.get(`files/${path}`)).text])),
  );
}

/** Renames a file in one commit, and rewrites no references. */
export const rename = (api: Client, from: string, to: string, text: string) =>
  api.post("commits", {
    changes: [
      { op: "delete", path: from },
      { op: "put", path: to, text },
    ],
  });

/** A folder, with the commands that keep it in step with the project of `api`. */
export function folderOf(api: Client, folder = temporaryFolder()) {
  const words = (command: string, more: string[]) => [command, folder, "--project", api.project, ...more];
  const env = { BACKLOT_URL: api.url, BACKLOT_TOKEN: api.token };
  const gitEnv = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const git = (...more: string[]) =>
    execFileSync("git", [...author, ...more], { cwd: folder, env: gitEnv, encoding: "utf8", stdio: "pipe" }).trim();
  return {
    api,
    folder,
    git,
    backlot: (command: string, ...more: string[]) => run("backlot", words(command, more), { env }),
    begin: (command: string, ...more: string[]) => start("backlot", words(command, more), { env }),
    save: (saved: Record<string, string | Uint8Array>) => writeFiles(saved, folder),
    remove(...paths: string[]) {
      for (const path of paths) rmSync(join(folder, path), { recursive: true });
    },
    state: join(folder, ".backlot-sync/projects", api.project, "state.json"),
    /** The contents of the copies that pulls have kept. */
    kept: () =>
      Object.entries(contents(join(folder, ".backlot-sync")))
        .filter(([path]) => path.startsWith("replaced/"))
        .map(([, text]) => text),
    /** Commits everything to git, making the repository if need be. Gives the commit's hash. */
    commit() {
      git("init", "-q");
      git("add", "-A");
      git("commit", "-q", "--allow-empty", "-m", "Work");
      return git("rev-parse", "HEAD");
    },
    async expectBoth(expected: Record<string, string>) {
      expect(contents(folder)).toEqual(expected);
      expect(await stored(api)).toEqual(expected);
    },
  };
}

/** A new project, and a folder that has pulled it. */
export async function syncedFolder(server: Daemon, files: Record<string, string>) {
  const side = folderOf(await server.project(files));
  expect(await side.backlot("pull")).toMatchObject({ status: 0, stderr: "" });
  return side;
}

/** Saves a server's data as a cold copy or as a backup. Gives a function that puts the server back to it. */
export async function savePoint(server: Daemon, how: "copy" | "backup") {
  const saved = join(temporaryFolder(), "saved");
  if (how === "backup") {
    expect((await run("backlot", ["backup", saved, "--data", server.data])).status).toBe(0);
  } else {
    await server.stop();
    cpSync(server.data, saved, { recursive: true });
    await server.start();
  }
  return async () => {
    await server.stop();
    rmSync(server.data, { recursive: true });
    if (how === "backup") expect((await run("backlot", ["restore", saved, "--data", server.data])).status).toBe(0);
    else cpSync(saved, server.data, { recursive: true });
    await server.start();
  };
}
