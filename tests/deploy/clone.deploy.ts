import { rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { ROOT, temporaryFolder } from "../api/support";
import { expectDemoAndGame } from "./installed";
import { shell } from "./support";

test("a clone of the last commit installs, and works once the clone is gone", async () => {
  const [clone, prefix] = [temporaryFolder(), temporaryFolder()];
  await shell(`git clone --quiet --depth 1 ${pathToFileURL(ROOT)} . && make install PREFIX=${prefix}`, clone);
  expect(await shell("git status --porcelain", clone)).toBe("");
  rmSync(clone, { recursive: true });
  const lib = join(prefix, "lib");
  await expectDemoAndGame(prefix, { PKG_CONFIG_PATH: join(lib, "pkgconfig"), LD_LIBRARY_PATH: lib });
  expect(await shell(`systemd-analyze verify ${lib}/systemd/system/backlot.service 2>&1`)).toBe("");
});
