// Building as a game's team would: with their own CMake, and with no Node.js.
import { execFile } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { ROOT, temporaryFolder, writeFiles } from "./support";

const SLOW = 900_000;

async function shell(command: string, cwd: string, more: Record<string, string> = {}) {
  const env = { PATH: process.env.PATH, ...more };
  return (await promisify(execFile)("sh", ["-ec", command], { cwd, env, maxBuffer: 1 << 24 })).stdout;
}

const GAME = `
#include <backlot/host.h>
#include <stdio.h>
#include <string.h>

static double read_clock(void *) { return 0; }

int main() {
    const char *text = R"({"sets": [{"name": "a", "animations": {"a": {"length": 2}}}],
                          "root": {"name": "root", "type": "simple", "animations": [{"slot": "a"}]}})";
    bl_file file = {"hero.graph", text, strlen(text)};
    bl_link_options options = {};
    options.library = bl_library_change(bl_library_create(nullptr), &file, 1);
    bl_host host = {};
    host.clock = read_clock;
    bl_character_options who = {"hero", "hero"};
    bl_character *hero = bl_character_create(HOSTED, &who);
    for (int step = 0; step < 2; step++)
        bl_character_update(hero, 0.5);
    printf("%s %d %g", bl_runtime_version(), bl_runtime_abi(), bl_animator_frame(bl_character_animator(hero))->time);
}`;

test("a game adds the runtime with add_subdirectory, and needs no other library", { timeout: SLOW }, async () => {
  const folder = writeFiles({
    "CMakeLists.txt": `
      cmake_minimum_required(VERSION 3.16)
      project(game CXX)
      add_subdirectory("${ROOT}" backlot)
      add_executable(alone alone.cpp)
      target_link_libraries(alone PRIVATE backlot::runtime)
      add_executable(hosted hosted.cpp)
      target_link_libraries(hosted PRIVATE backlot::posix)`,
    "alone.cpp": GAME.replace("HOSTED", "bl_link_create_with_host(&options, &host)"),
    "hosted.cpp": GAME.replace("HOSTED", "bl_link_create(&options)"),
  });
  await shell("cmake -B build -DBACKLOT_POSIX_HOST=ON && cmake --build build -j 2", folder);
  const answer = expect.stringMatching(/^\d+\.\d+\.\d+ 1 1$/);
  expect([await shell("build/alone", folder), await shell("build/hosted", folder)]).toEqual([answer, answer]);
  const needed = (await shell("readelf -d build/alone", folder)).match(/(?<=NEEDED.*\[)lib[^.]+/g);
  expect(needed?.filter((name) => !["libm", "libstdc++", "libgcc_s"].includes(name))).toEqual(["libc"]);
});

test("the library and the command line build without Node.js, and again when a flag changes", {
  timeout: SLOW,
}, async () => {
  const broken = writeFiles(Object.fromEntries(["node", "npm", "npx"].map((name) => [name, "#!/bin/sh\nexit 1\n"])));
  await shell("chmod +x *", broken);
  const build = temporaryFolder();
  const make = (words: string) =>
    shell(`make BUILD=${build} ${words}`, ROOT, { PATH: `${broken}:${process.env.PATH}` });
  await make("CFLAGS=-O0 library cli");
  expect(readdirSync(join(build, "lib"))).toEqual(expect.arrayContaining(["libbacklot-runtime.a", "libbacklot.so"]));
  await shell(`${build}/cli/backlot check examples/demo/project`, ROOT);
  expect(await shell(`${build}/cli/backlot --help`, ROOT)).not.toMatch(/^ +serve /m);
  expect(await shell(`readelf -d ${build}/cli/backlot`, ROOT)).not.toMatch(/sqlite|microhttpd|websockets/);

  const object = join(build, "objects/core/base/version.o");
  const builtAt = statSync(object).mtimeMs;
  await make(`CFLAGS=-O0 ${object}`);
  expect(statSync(object).mtimeMs).toBe(builtAt);
  await make(`CFLAGS=-O1 ${object}`);
  expect(statSync(object).mtimeMs).toBeGreaterThan(builtAt);
});
