// What C# adds to the frame of a C game: 500 characters on a two-clip blend, each steered, updated and posed.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync } from "node:fs";
import { writeBlendBundle } from "./support/blend.mjs";

const OUT = "build/bench/dotnet";
const PACKAGE = "build/sdk/dotnet";
const MOST = 1.1;
const FOOTSTEPS = [0.25, 0.75].map((time) => ({ name: "footstep", time }));
const shell = (command) => execFileSync("sh", ["-ec", command], { encoding: "utf8" });

mkdirSync(OUT, { recursive: true });
await writeBlendBundle(`${OUT}/bundle`, FOOTSTEPS);

copyFileSync(`${PACKAGE}/Plugins/x86_64/libbacklot_native.so`, `${OUT}/libbacklot_native.so`);
shell(`cc -O2 -shared -fPIC -fno-plt -Icore/include -Iapi/include tests/bench/dotnet/frame.c -o ${OUT}/libframe.so \\
    -L${OUT} -lbacklot_native '-Wl,-rpath,$ORIGIN'
  mcs -optimize -unsafe -r:System.Numerics,System.Net.Http -out:${OUT}/frames.exe tests/bench/dotnet/*.cs ${PACKAGE}/Runtime/*.cs`);

const [ratio, native, managed] = shell(`mono ${OUT}/frames.exe ${OUT}/bundle`).split(" ").map(Number);
const what = `500 characters, C# on Mono over C (${managed.toFixed(0)} and ${native.toFixed(0)} us)`;
console.log(`${what.padEnd(72)} ${ratio.toFixed(3).padStart(7)}  ${ratio <= MOST ? "within" : "MISSES"} ${MOST}`);
