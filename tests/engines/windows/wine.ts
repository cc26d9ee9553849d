// Windows programs, under Wine.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { beforeAll } from "vitest";
import { type ProgramOptions, ROOT, start, temporaryFolder } from "../../api/support";
import { atEnd } from "../../api/support/cleanup";

export const SDK = join(ROOT, "build/sdk/windows");
export const BACKLOT = join(SDK, "bin/backlot.exe");
export const ARENA = join(SDK, "bin/arena.exe");
export const testProgram = (name: string) => join(ROOT, `build/windows/engines/${name}.exe`);

/** As a person types it there. */
export const typed = (path: string) => `Z:${path.replaceAll("/", "\\")}`;

export const WINE = {
  // Outside the checkout: the prefix links to /, and tools that walk the checkout would follow it.
  WINEPREFIX: temporaryFolder(),
  WINEPATH: typed(join(SDK, "bin")),
  WINEDEBUG: "-all",
  WINEDLLOVERRIDES: "mscoree,mshtml=;winemenubuilder.exe,winedbg.exe=d",
  // Wine reads file names and arguments by the locale. Its programs still get the code page 1252.
  LC_ALL: "C.UTF-8",
};

// With the server kept running, its services hold none of a test's pipes open.
beforeAll(() => {
  const options = { env: { ...process.env, ...WINE }, stdio: "ignore" } as const;
  execFileSync("wineserver", ["--persistent=120"], options);
  atEnd(() => execFileSync("sh", ["-c", "wineserver --kill; wineserver --wait"], options));
  execFileSync("wine", ["wineboot", "--init"], options);
});

export const startExe = (program: string, args: string[] = [], { env, cwd }: ProgramOptions = {}) =>
  start("/usr/bin/env", ["wine", program, ...args], { env: { ...WINE, ...env }, cwd });

export function runExe(program: string, args: string[] = [], options: ProgramOptions = {}) {
  const running = startExe(program, args, options);
  running.child.stdin.end();
  return running.finished();
}
