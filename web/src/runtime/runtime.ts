// The page's one instance of the runtime. It loads when an editor first needs it, so the first screen doesn't wait.
import { Runtime } from "backlot/runtime";

/** Set once startRuntime() has resolved. */
export let runtime: Runtime;
let starting: Promise<unknown> | undefined;

/** A top-level await would be simpler, but with one the bundler merges no chunks, and the first screen grows by 20 kB. */
export function startRuntime(): Promise<unknown> {
  starting ??= Runtime.create(new URL("../../../build/wasm/editor.wasm", import.meta.url)).then((started) => {
    runtime = started;
  });
  return starting;
}
