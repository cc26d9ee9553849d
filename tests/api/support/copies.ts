// Puts a server back to an earlier state, as an administrator does from a cold copy or a disk's snapshot.
import { cpSync, rmSync } from "node:fs";
import type { Daemon } from "./daemon";
import { temporaryFolder } from "./folders";

/** Stops the server, copies its folder, and starts it again. */
export async function coldCopy(daemon: Daemon) {
  await daemon.stop();
  const copy = snapshot(daemon);
  await daemon.start();
  return copy;
}

/** Copies the folder under a running server, which must be idle. */
export function snapshot(daemon: Daemon) {
  const copy = temporaryFolder();
  cpSync(daemon.data, copy, { recursive: true });
  return copy;
}

/** Stops the server, and starts it on the copy's files. */
export async function putBack(daemon: Daemon, copy: string) {
  await daemon.stop();
  rmSync(daemon.data, { recursive: true });
  cpSync(copy, daemon.data, { recursive: true });
  await daemon.start();
}
