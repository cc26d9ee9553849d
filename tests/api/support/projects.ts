// A folder beside a project, for tests of what goes from one to the other.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import type { Client } from "./client";
import { Daemon } from "./daemon";
import { ROOT, writeFiles } from "./folders";
import { run, start } from "./program";

export type Files = Record<string, string | Uint8Array>;

export const pathsIn = async (api: Client): Promise<string[]> =>
  (await api.get("manifest")).json.items.map(({ path }) => path);

export const fileRoute = (path: string) => `files/${path.split("/").map(encodeURIComponent).join("/")}`;

/** Its commands don't see the git settings of whoever runs the tests. */
export function folderFor(daemon: Daemon, api: Client, files: Files = {}, folder = writeFiles({})) {
  const words = (command: string, more: string[]) => [command, folder, "--project", api.project, ...more];
  const options = { env: { ...daemon.env, HOME: "/nonexistent", XDG_CONFIG_HOME: "" } };
  writeFiles(files, folder);
  return {
    folder,
    backlot: (command: string, ...more: string[]) => run("backlot", words(command, more), options),
    watch: () => start("backlot", words("sync", ["--watch"]), options),
    save: (saved: Files) => writeFiles(saved, folder),
  };
}

/**
 * A server on a database that the first release wrote. Its project `old` has keys, and names that are now refused,
 * each of which holds its own path. The release `one`, on the channel `live`, has them all.
 */
export async function startWithOldNames() {
  const database = gunzipSync(readFileSync(join(ROOT, "tests/stored/databases/7-names-and-keys.db.gz")));
  const daemon = await Daemon.start({ data: writeFiles({ "backlot.db": database }) });
  return { daemon, api: daemon.api.in("old") };
}
