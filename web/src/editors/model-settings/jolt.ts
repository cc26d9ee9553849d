import binary from "jolt-physics/jolt-physics.wasm.wasm?url";
import start from "jolt-physics/wasm";
import type { Jolt } from "./Drop";

export const jolt: Promise<Jolt> = start({ locateFile: () => binary });
