// 500 characters on a two-clip blend in Godot: BacklotCharacter against AnimationTree, on the same model and clips.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { writeBlendBundle } from "./support/blend.mjs";

const OUT = resolve("build/bench/godot");
const GODOT = "build/godot/engine/godot";
const ADDONS = "build/sdk/godot/addons";
const LEAST = 4;

if (!existsSync(GODOT) || !existsSync(ADDONS)) {
  console.log("Skipped: the Godot benchmark, since Godot can't be had.");
  process.exit();
}

rmSync(OUT, { recursive: true, force: true });
mkdirSync(`${OUT}/.godot`, { recursive: true });
cpSync(ADDONS, `${OUT}/addons`, { recursive: true });
cpSync("tests/bench/godot", OUT, { recursive: true });
writeFileSync(`${OUT}/project.godot`, "config_version=5\n");
writeFileSync(`${OUT}/.godot/extension_list.cfg`, "res://addons/backlot/backlot.gdextension\n");
await writeBlendBundle(`${OUT}/bench.bundle`);

const env = { ...process.env, XDG_DATA_HOME: OUT, XDG_CONFIG_HOME: OUT, XDG_CACHE_HOME: OUT };
const godot = (...words) =>
  execFileSync(GODOT, ["--headless", "--path", OUT, ...words], { env, encoding: "utf8", timeout: 180_000 });
godot("--import");
const rounds = JSON.parse(/^rounds (.*)/m.exec(godot("--fixed-fps", "60", "--script", "crowds.gd"))[1]);

const median = (pick) => rounds.map(pick).sort((a, b) => a - b)[rounds.length >> 1];
for (const [part, name] of Object.entries({ posed: "bones posed", whole: "whole frame" })) {
  const ratio = median((round) => round.godot[part] / round.backlot[part]);
  const times = ["godot", "backlot"].map((side) => median((round) => round[side][part]).toFixed(0));
  const what = `500 characters, AnimationTree over Backlot, ${name} (${times.join(" and ")} us)`;
  console.log(`${what.padEnd(80)} ${ratio.toFixed(2).padStart(7)}  ${ratio >= LEAST ? "within" : "MISSES"} ${LEAST}`);
}
