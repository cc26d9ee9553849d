// The script of docs/godot.md in an empty project: on a server, and then exported.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { ROOT, temporaryFolder, useDaemon } from "../api/support";
import { demo, hasGodot, makeProject, SETTINGS, SWORD, startGodot, succeed } from "./godot/support";

const MANUAL = readFileSync(join(ROOT, "docs/godot.md"), "utf8");
const LIBRARY = "libbacklot.linux.x86_64.so";

const FILES = {
  "project.godot": `${SETTINGS}run/main_scene="res://main.tscn"\n[debug]\ngdscript/warnings/untyped_declaration=2\n`,
  "main.gd": /```gdscript\n(.*?)```/s.exec(MANUAL)?.[1] ?? "",
  "main.tscn": `[gd_scene format=3]
[ext_resource type="Script" path="res://main.gd" id="1"]
[node name="Main" type="Node3D"]
script = ExtResource("1")
`,
  // Godot copies the template without running it, so any program can stand for it.
  "export_presets.cfg": `[preset.0]
name="Linux"
platform="Linux"
runnable=true
export_filter="all_resources"
include_filter="*.bundle"
exclude_filter=""
[preset.0.options]
custom_template/release="/bin/true"
binary_format/architecture="x86_64"
`,
};

describe.skipIf(!hasGodot)("the Godot manual's game", () => {
  const daemon = useDaemon();
  let folder: string;
  let project: Awaited<ReturnType<typeof daemon.project>>;
  let env: Record<string, string>;
  beforeAll(async () => {
    project = await daemon.project(demo, "demo");
    await project.post("releases", { name: "live" });
    env = { BACKLOT_URL: daemon.url, BACKLOT_TOKEN: await daemon.token("game") };
    folder = await makeProject(FILES);
  });
  const holdSword = (defaultPostureId: string) =>
    project.store({ [SWORD]: { ...JSON.parse(`${demo[SWORD]}`), defaultPostureId } });

  test("walks, and follows an edit", async () => {
    const game = startGodot(["--path", folder], env);
    await game.waitForOutput(/held ready\..*rightFoot/s);
    await holdSword("sheathed");
    await game.waitForOutput(/held sheathed\./);
    expect((await game.stop()).stderr).toBe("");
  });

  test("when exported, runs on its bundle and connects only if told to", async () => {
    writeFileSync(join(folder, "game.bundle"), (await project.get("releases/live/bundle")).bytes);
    await holdSword("reversed");
    const out = temporaryFolder();
    await succeed(startGodot(["--path", folder, "--export-release", "Linux", join(out, "game.x86_64")]));
    // A template finds the library beside itself. The editor's program, which runs the pack here, needs the project's path.
    cpSync(join(out, LIBRARY), join(out, "addons/backlot/bin", LIBRARY));
    const startGame = (words: string[], url: string) =>
      startGodot(["--main-pack", "game.pck", ...words], { ...env, BACKLOT_URL: url }, out);

    let connections = 0;
    const listener = createServer().on("connection", () => connections++);
    onTestFinished(() => void listener.close());
    await new Promise<void>((resolve) => listener.listen(0, "127.0.0.1", resolve));
    const url = `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;
    const said = await succeed(startGame(["--fixed-fps", "60", "--quit-after", "300"], url));
    expect(said).toMatch(/held ready\..*rightFoot/s);
    expect(connections).toBe(0);

    const told = startGame(["--", "--backlot-connect"], daemon.url);
    await told.waitForOutput(/held ready\..*held reversed\./s);
    expect((await told.stop()).stderr).toBe("");
  });
});
