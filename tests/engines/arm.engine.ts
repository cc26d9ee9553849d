import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../api/support";
import { BUILD } from "../api/support/program";
import { shell } from "../deploy/support";

const DEMO = join(ROOT, "examples/demo/project");
const PROGRAM = join(ROOT, "build/arm/engines/replay");
const files = readdirSync(DEMO, { recursive: true, encoding: "utf8" }).filter((path) =>
  statSync(join(DEMO, path)).isFile(),
);

test("on ARM64 the demo's recordings pass, with every frame and pose the same as here", async () => {
  const replay = async (program: string) => (await shell(`${program} ${files.join(" ")}`, DEMO)).split("\n");
  const [arm, here] = [await replay(`qemu-aarch64 ${PROGRAM}`), await replay(join(BUILD, "engines/replay"))];
  expect(JSON.parse(arm[0]).passed).toBe(true);
  expect(JSON.parse(arm[1]).frames[30].pose.transforms.length).toBeGreaterThan(100);
  expect(arm.map((line, i) => line === here[i])).toEqual(here.map(() => true));
  expect(
    await shell(`aarch64-linux-gnu-objdump -d ${ROOT}/build/arm/objects/core/animation/pose/simd128.o | grep -m1 tbl`),
  ).toContain(".16b");
});
