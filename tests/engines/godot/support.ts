import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect } from "vitest";
import { type Program, ROOT, start, temporaryFolder, waitFor } from "../../api/support";
import { writeFiles } from "../../api/support/folders";

const GODOT = join(ROOT, "build/godot/engine/godot");
const ADDON = join(ROOT, "build/sdk/godot/addons/backlot");
export const hasGodot = existsSync(GODOT) && existsSync(join(ADDON, "backlot.gdextension"));

const DEMO = join(ROOT, "examples/demo/project");
/** The demo project's models, clips, graph and sword. */
export const demo = Object.fromEntries(
  readdirSync(DEMO, { recursive: true, withFileTypes: true })
    .map((entry) => relative(DEMO, join(entry.parentPath, entry.name)))
    .filter((path) => /\.(glb|vrma|graph)$|sword\./.test(path))
    .map((path) => [path, readFileSync(join(DEMO, path))]),
);
export const SWORD = "resources/weapons/sword.smweapon";

export const SETTINGS = 'config_version=5\n[application]\nconfig/name="Trial"\nrun/flush_stdout_on_print=true\n';

/** Godot with no window, and with a home of its own for its settings and `user://`. */
export function startGodot(args: string[], env: Record<string, string> = {}, home = temporaryFolder()) {
  const folders = { XDG_DATA_HOME: home, XDG_CONFIG_HOME: home, XDG_CACHE_HOME: home };
  return start(GODOT, ["--headless", ...args], { env: { ...folders, ...env }, cwd: home });
}

/** Godot goes on after a script's error, so its words count as well as its status. */
export async function succeed(godot: Program) {
  await waitFor("Godot's end", () => godot.status !== undefined || godot.stderr.includes("SCRIPT ERROR"));
  const { status, stdout, stderr } = await godot.stop();
  expect(stderr).not.toMatch(/ERROR|Backlot|leaked/);
  expect(status).toBe(0);
  return stdout;
}

/** A project outside the checkout, with the addon and these files, that the editor has opened once. */
export async function makeProject(files: Record<string, string | Buffer>, from?: string) {
  // Godot crashes as it quits from an `--import` that came upon a new extension class, even an empty one. See docs/godot.md.
  const listed = { ".godot/extension_list.cfg": "res://addons/backlot/backlot.gdextension\n" };
  const folder = writeFiles({ "project.godot": SETTINGS, ...listed, ...files });
  if (from) cpSync(from, folder, { recursive: true });
  cpSync(ADDON, join(folder, "addons/backlot"), { recursive: true });
  await succeed(startGodot(["--path", folder, "--import"]));
  return folder;
}
