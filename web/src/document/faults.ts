// Work that has errors, cut down to what a preview can still run.
import type { Document } from "./Document";
import { valueAt, withValue } from "./json";
import type { Work } from "./part";

/** Leaving out a value can make a new error, as when it is required. Then the next round leaves out its owner. */
const MOST_ROUNDS = 4;

const known = new WeakMap<Work, Work>();

/** The document's work without the values that have errors. It still has some if they can't be left out. */
export async function withoutFaults(document: Document): Promise<Work> {
  const whole = document.state.work;
  const found = known.get(whole);
  if (found) return found;
  const work = { ...whole };
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const { diagnostics } = await document.tryUnsaved(work);
    const errors = diagnostics.filter(({ severity, pointer }) => severity === "error" && pointer);
    if (errors.length === 0) break;
    // From the last to the first, so that taking an item from a list moves none that is still to go.
    errors.sort((a, b) => b.pointer.localeCompare(a.pointer, "en", { numeric: true }));
    const places = new Map(errors.map((each) => [`${each.path} ${each.pointer}`, each]));
    for (const { path, pointer } of places.values()) {
      const name = path === document.paths.side ? "side" : "main";
      if (valueAt(work[name].value, pointer) !== undefined)
        work[name] = { ...work[name], value: withValue(work[name].value, pointer, undefined) };
    }
  }
  known.set(whole, work);
  return work;
}
