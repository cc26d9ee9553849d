// JSON values and pointers. A document may hold anything at any place, so reading never throws.
import { COMMENTED, LIBGDX, ORG_JSON, type Syntax, toStrict } from "./relaxed";

export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const NO_ITEMS: Json[] = [];
const NO_MEMBERS: JsonObject = {};
export const asList = (value: unknown): readonly Json[] => (Array.isArray(value) ? value : NO_ITEMS);
export const asObject = (value: unknown): Readonly<JsonObject> => (isObject(value) ? value : NO_MEMBERS);
export const asText = (value: unknown, fallback = ""): string => (typeof value === "string" ? value : fallback);

export function without(value: unknown, keys: string[]): JsonObject {
  const doomed = new Set(keys);
  return Object.fromEntries(Object.entries(asObject(value)).filter(([key]) => !doomed.has(key)));
}

/** A number in quotes counts, as it does for the server. */
export function asNumber(value: unknown, fallback = 0): number {
  const number = typeof value === "string" && value.trim() ? Number(value) : value;
  return typeof number === "number" && Number.isFinite(number) ? number : fallback;
}

const STRING_OR_BRACE = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}]/g;
const REPEATED = "\0repeated";

/** Valid JSON, with REPEATED in place of each key that its object, at most `depth` deep, has had before. */
function markRepeats(json: string, depth: number): string {
  const objects: Set<string>[] = [];
  return json.replace(STRING_OR_BRACE, (token, quoted: string, colon?: string) => {
    if (token === "{") objects.push(new Set());
    else if (token === "}") objects.pop();
    else if (colon && objects.length <= depth) {
      const key: string = quoted.includes("\\") ? JSON.parse(quoted) : quoted.slice(1, -1);
      if (objects.at(-1)?.has(key)) return `${JSON.stringify(REPEATED)}:`;
      objects.at(-1)?.add(key);
    }
    return token;
  });
}

/** How each game reads its format. Of a key that is given twice the first counts down to this depth, then the last. */
const OWNERS: Record<string, { syntax?: Syntax; firstCountsTo: number }> = {
  arsenals: { syntax: LIBGDX, firstCountsTo: 0 },
  weapons: { syntax: ORG_JSON, firstCountsTo: Infinity },
  "model-settings": { firstCountsTo: 1 },
  plays: { firstCountsTo: 0 },
};
const OURS = { syntax: COMMENTED, firstCountsTo: Infinity };

/** A readable document, with a new name for the member that `keys` lead to. All other text stays as it is. */
export function withKeyRenamed(text: string, kind: string | null, keys: string[], to: string): string {
  const { syntax = COMMENTED, firstCountsTo } = OWNERS[kind ?? ""] ?? OURS;
  let renamed: string | undefined;
  toStrict(text, syntax, (found, start, end) => {
    if (found.length !== keys.length || found.some((key, depth) => JSON.parse(key) !== keys[depth])) return;
    if (!renamed || keys.length > firstCountsTo) renamed = text.slice(0, start) + JSON.stringify(to) + text.slice(end);
  });
  return renamed ?? text;
}

function parseStrict(json: string, firstCountsTo: number): Json {
  const value = JSON.parse(json);
  const marked = firstCountsTo ? markRepeats(json, firstCountsTo) : json;
  return marked === json ? value : JSON.parse(marked, (key, member) => (key === REPEATED ? undefined : member));
}

/** What the server reads in a document of that kind. Undefined when it is not JSON. */
export function parse(text: string, kind?: string | null): Json | undefined {
  const { syntax, firstCountsTo } = OWNERS[kind ?? ""] ?? OURS;
  const json = text.replace(/^\uFEFF/, "");
  try {
    return parseStrict(json, firstCountsTo);
  } catch {
    try {
      return syntax && parseStrict(toStrict(json, syntax), firstCountsTo);
    } catch {
      return undefined;
    }
  }
}

/** The pointer to a member of what `pointer` points to. */
export const below = (pointer: string, ...keys: (string | number)[]): string =>
  [pointer, ...keys.map((key) => String(key).replaceAll("~", "~0").replaceAll("/", "~1"))].join("/");

export const keysOf = (pointer: string): string[] =>
  pointer
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));

export const isWithin = (pointer: string, outer: string): boolean =>
  pointer === outer || pointer.startsWith(`${outer}/`);

export const memberOf = (value: Json | undefined, key: string): Json | undefined =>
  typeof value === "object" && value !== null && Object.hasOwn(value, key) ? (value as JsonObject)[key] : undefined;

export const valueAt = (root: Json | undefined, pointer: string): Json | undefined =>
  keysOf(pointer).reduce(memberOf, root);

function withKeys(holder: Json | undefined, [key, ...rest]: string[], value: Json | undefined): Json | undefined {
  if (key === undefined) return value;
  const old = memberOf(holder, key);
  const member = withKeys(old, rest, value);
  if (member === old) return holder;
  if (Array.isArray(holder))
    return member === undefined ? holder.toSpliced(Number(key), 1) : holder.toSpliced(Number(key), 1, member);
  if (member !== undefined) return { ...asObject(holder), [key]: member };
  const { [key]: _, ...others } = asObject(holder);
  return others;
}

/** A copy with `value` at `pointer`, or with nothing there. It makes missing objects, and shares all else. */
export const withValue = (root: Json | undefined, pointer: string, value: Json | undefined): Json | undefined =>
  withKeys(root, keysOf(pointer), value);
