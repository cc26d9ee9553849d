import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { type Program, ROOT, start, temporaryFolder } from "../../api/support";
import { writeFiles } from "../../api/support/folders";

const GODOT = join(ROOT, "build/godot/engine/godot");
export const ADDON = join(ROOT, "build/sdk/godot/addons/backlot");
export const hasGodot = existsSync(GODOT) && existsSync(join(ADDON, "backlot.gdextension"));

const SETTINGS = 'config_version=5\n[application]\nconfig/name="Trial"\nrun/flush_stdout_on_print=true\n';

/** Godot with no window, and with a home of its own for its settings and `user://`. */
export function startGodot(args: string[], env: Record<string, string> = {}, home = temporaryFolder()) {
  const folders = { XDG_DATA_HOME: home, XDG_CONFIG_HOME: home, XDG_CACHE_HOME: home };
  return start(GODOT, ["--headless", ...args], { env: { ...folders, ...env }, cwd: home });
}

/** Godot goes on after a script's error, so its words count as well as its status. */
export async function succeed(godot: Program) {
  const { status, stdout, stderr } = await godot.finished();
  expect(stderr).not.toMatch(/ERROR|Backlot|leaked/);
  expect(status).toBe(0);
  return stdout;
}

/** A project outside the checkout, with the addon and these files, that the editor has opened once. */
export async function makeProject(files: Record<string, string | Buffer>, from?: string) {
  // `--import` aborts when it comes upon the extension during its first scan, so the extension is listed beforehand.
  const listed = { ".godot/extension_list.cfg": "res://addons/backlot/backlot.gdextension\n" };
  const folder = writeFiles({ "project.godot": SETTINGS, ...listed, ...files });
  if (from) cpSync(from, folder, { recursive: true });
  cpSync(ADDON, join(folder, "addons/backlot"), { recursive: true });
  await succeed(startGodot(["--path", folder, "--import"]));
  return folder;
}
