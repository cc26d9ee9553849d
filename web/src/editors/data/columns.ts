// A table's columns, from its schema. They have the names of its sheet's, so that cells can be pasted between the two.
import { asObject, type Json, memberOf } from "../../document/json";
import type { Cell, Column } from "../../grid/cells";
import {
  choiceText,
  clearedOf,
  type Node,
  nodeAt,
  type Outline,
  rangeOf,
  type Type,
  targetsOf,
  typeOf,
  typesOf,
} from "./outline";

export interface DataColumn extends Column {
  keys: string[];
  fallback?: Json;
}

const DEEPEST = 4;
/** The form beside the table has every field. */
const MOST_COLUMNS = 100;
const MOST_SUGGESTIONS = 2000;
const WORDS: Partial<Record<Type, string>> = {
  number: "a number",
  array: "a list in JSON",
  object: "an object in JSON",
  boolean: "true or false",
};

function parseChoice(choices: Json[], text: string): Json {
  const same = (fold: (text: string) => string): Json[] =>
    choices.filter((each) => fold(choiceText(each)) === fold(text));
  const [exact, loose] = [same(String), same((each) => each.trim().toLowerCase())];
  if (exact.length > 0 || loose.length === 1) return [...exact, ...loose][0] as Json;
  throw new Error(`one of ${choices.slice(0, 12).map(choiceText).join(", ")}${choices.length > 12 ? "…" : ""}`);
}

/** A text is JSON, unless the column takes text and it is no JSON of another type that the column takes. */
function parseAny(types: Type[], text: string): Json {
  try {
    const value = JSON.parse(text);
    if (typeof value !== "string" && types.includes(typeOf(value))) return value;
  } catch {
    // It may be meant as text.
  }
  if (types.includes("string")) return text;
  throw new Error(types.map((type) => WORDS[type]).join(" or "));
}

function columnOf(outline: Outline, node: Node, keys: string[], types: Type[], isRequired: boolean): DataColumn {
  const only = types.length === 1 ? types[0] : undefined;
  const choices = (node.choices.length > 0 ? node.choices : only === "boolean" ? [true, false] : []) as Json[];
  const suggestions = choices.length > 0 ? choices.map(choiceText) : targetsOf(outline, node);
  const title = node.title ?? keys.join(".");
  const isNarrow = only === "number" || only === "boolean";
  return {
    id: keys.join("."),
    keys,
    title,
    hint: [node.description, rangeOf(node)].filter(Boolean).join(" ") || undefined,
    width: Math.min(Math.max(isNarrow ? 72 : choices.length > 0 ? 104 : 160, 7 * title.length + 36), 260),
    type: only === "number" && choices.length === 0 ? "number" : "text",
    suggestions: suggestions?.slice(0, MOST_SUGGESTIONS),
    parse: (text) => (choices.length > 0 ? parseChoice(choices, text) : parseAny(types, text)),
    cleared: isRequired ? clearedOf(node) : undefined,
    fallback: node.default as Json | undefined,
  };
}

/** One for each field that the schema names or that `samples` have. A nested object gives one for each of its own. */
export function columnsOf(outline: Outline, samples: Json[], keyField?: string): DataColumn[] {
  const columns: DataColumn[] = [];
  function addMembers(holder: Node, objects: (Json | undefined)[], outer: string[]): void {
    const members = new Map(holder.properties.map((member) => [member.key, member]));
    for (const key of objects.flatMap((object) => Object.keys(asObject(object))))
      if (!members.has(key)) members.set(key, { key, required: false, node: holder.others });
    for (const { key, required, node: index } of members.values()) {
      if (columns.length >= MOST_COLUMNS || (outer.length === 0 && key === keyField)) continue;
      const [node, keys] = [nodeAt(outline, index), [...outer, key]];
      const values = objects.map((object) => memberOf(object, key));
      const seen = new Set(values.flatMap((value) => (value === undefined || value === null ? [] : typeOf(value))));
      const allowed = typesOf(node);
      const types = allowed.length === 0 || (allowed.length >= 5 && seen.size > 0) ? [...seen] : allowed;
      if (types.join() === "object" && node.properties.length > 0 && keys.length < DEEPEST)
        addMembers(node, values, keys);
      else if (types.length > 0) columns.push(columnOf(outline, node, keys, types, required));
    }
  }
  addMembers(nodeAt(outline, outline.row), samples, []);
  return columns;
}

export function cellIn(row: Json | undefined, { keys, fallback }: DataColumn): Cell {
  const given = keys.reduce(memberOf, row);
  const value = given === undefined ? fallback : given;
  return {
    value: value && typeof value === "object" ? JSON.stringify(value) : value,
    source: given === undefined && fallback !== undefined ? "default" : undefined,
  };
}
