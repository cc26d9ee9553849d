// The JSON Patch between two values. It names as little as it can, because the server rewrites just what it names.
import { below, isObject, type Json, keysOf, valueAt, withValue } from "./json";

export type Operation = { op: "add" | "replace"; path: string; value: Json } | { op: "remove"; path: string };

export function isEqual(a: Json | undefined, b: Json | undefined): boolean {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((each, i) => isEqual(each, b[i]));
  if (!isObject(a) || !isObject(b)) return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => Object.hasOwn(b, key) && isEqual(a[key], b[key]));
}

function diffLists(before: Json[], after: Json[], path: string, patch: Operation[]): void {
  let common = 0;
  while (common < Math.min(before.length, after.length) && isEqual(before.at(-1 - common), after.at(-1 - common)))
    common++;
  const [oldEnd, newEnd] = [before.length - common, after.length - common];
  let start = 0;
  while (start < Math.min(oldEnd, newEnd) && before[start] === after[start]) start++;
  // An edit shares the items that it leaves alone, so identity tells an insertion or a removal from a change.
  const olds = new Set(before.slice(start, oldEnd));
  const news = new Set(after.slice(start, newEnd));
  for (let from = start, to = start; from < oldEnd || to < newEnd; ) {
    const [old, next] = [before[from] as Json, after[to] as Json];
    const [isKept, wasThere] = [news.has(old), olds.has(next)];
    if (to === newEnd || (from < oldEnd && !isKept && wasThere)) {
      patch.push({ op: "remove", path: below(path, to) });
      from++;
    } else if (from === oldEnd || (isKept && !wasThere))
      patch.push({ op: "add", path: below(path, to++), value: next });
    else {
      diffInto(old, next, below(path, to++), patch);
      from++;
    }
  }
}

function diffInto(before: Json, after: Json, path: string, patch: Operation[]): void {
  if (before === after) return;
  if (Array.isArray(before) && Array.isArray(after)) diffLists(before, after, path, patch);
  else if (isObject(before) && isObject(after)) {
    for (const [key, value] of Object.entries(after))
      if (!Object.hasOwn(before, key)) patch.push({ op: "add", path: below(path, key), value });
      else if (before[key] !== value) diffInto(before[key] as Json, value, below(path, key), patch);
    for (const key of Object.keys(before))
      if (!Object.hasOwn(after, key)) patch.push({ op: "remove", path: below(path, key) });
  } else patch.push({ op: "replace", path, value: after });
}

export function diff(before: Json, after: Json): Operation[] {
  const patch: Operation[] = [];
  diffInto(before, after, "", patch);
  return patch;
}

/** Applies a patch that diff() made. */
export function applyPatch(root: Json, patch: Operation[]): Json {
  return patch.reduce((value, operation) => {
    const outer = operation.path.slice(0, operation.path.lastIndexOf("/"));
    const holder = valueAt(value, outer);
    if (operation.op === "add" && Array.isArray(holder))
      return withValue(
        value,
        outer,
        holder.toSpliced(Number(keysOf(operation.path).at(-1)), 0, operation.value),
      ) as Json;
    return withValue(value, operation.path, operation.op === "remove" ? undefined : operation.value) as Json;
  }, root);
}
