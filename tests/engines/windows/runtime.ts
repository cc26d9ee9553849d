import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, run, temporaryFolder } from "../../api/support";
import { BUILD } from "../../api/support/program";
import { adapt, shell } from "../../deploy/support";
import { runExe, SDK, testProgram, WINE } from "./wine";

const DEMO = join(ROOT, "examples/demo/project");
const WINDOWS = `wine ${testProgram("replay")}`;
const files = readdirSync(DEMO, { recursive: true, encoding: "utf8" })
  .filter((path) => statSync(join(DEMO, path)).isFile())
  .sort();

async function replay(program: string, folder = DEMO) {
  const lines = (await shell(`${program} ${files.join(" ")} || test $? = 1`, folder, WINE)).trimEnd().split(/\r?\n/);
  const [report, ...recordings] = lines.map((line) => JSON.parse(line));
  return { report, recordings };
}

const reportOf = async (folder: string) => JSON.parse((await run("backlot", ["test", folder, "--json"])).stdout);

test("under Wine the demo's recordings pass, with every frame and pose the same as on Linux", async () => {
  const [windows, linux] = [await replay(WINDOWS), await replay(join(BUILD, "engines/replay"))];
  expect(windows.report).toEqual(await reportOf(DEMO));
  expect(windows.report.passed).toBe(true);
  expect(windows.recordings.length).toBe(files.filter((path) => path.endsWith(".recording")).length);
  for (const [i, { frames, skeletons }] of windows.recordings.entries()) {
    expect(frames.length).toBeGreaterThan(30);
    expect(skeletons[0].joints.length).toBeGreaterThan(10);
    for (const [step, frame] of frames.entries()) expect(frame).toEqual(linux.recordings[i].frames[step]);
    expect(frames.length).toBe(linux.recordings[i].frames.length);
  }
});

test("a changed graph fails there at the same frame, in the same words", async () => {
  const folder = temporaryFolder();
  cpSync(DEMO, folder, { recursive: true });
  const path = join(folder, "graphs/fighter.graph");
  writeFileSync(path, adapt(readFileSync(path, "utf8"), { "speed > WALK": "speed > 3" }));
  const { report } = await replay(WINDOWS, folder);
  expect(report.passed).toBe(false);
  expect(report).toEqual(await reportOf(folder));
});

test.skipIf(!/\bavx2\b/.test(readFileSync("/proc/cpuinfo", "utf8")))("poses take the AVX2 path", async () => {
  expect((await runExe(testProgram("helper"), ["kernels"])).stdout.trim()).toBe("AVX2");
});

test("no AVX register is moved as if the stack were aligned for it", async () => {
  const code = await shell(`x86_64-w64-mingw32-objdump -d --no-show-raw-insn ${SDK}/bin/backlot.dll | grep ymm`);
  expect(code).toMatch(/vmovups.*\(%rsp\)/);
  expect(code.match(/vmov(ap[sd]|dqa).*\(.*/g)).toBeNull();
});
