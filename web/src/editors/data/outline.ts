// What the server says of a data file's schema, and what follows from it for one value.
import type { Schemas } from "../../api/client";
import type { Json } from "../../document/json";
import { stemOf } from "../../project/paths";
import { useProject } from "../../project/project";

export type Outline = Schemas["Outline"];
export type Node = Schemas["OutlineNode"];
export type Type = Node["types"][number];

/** Stands in where the schema says nothing. */
export const ANYTHING: Node = {
  types: ["string", "number", "boolean", "object", "array", "null"],
  choices: [],
  properties: [],
};

export const nodeAt = (outline: Outline, index: number | undefined): Node => outline.nodes[index ?? -1] ?? ANYTHING;

export const typeOf = (value: Json): Type =>
  value === null ? "null" : Array.isArray(value) ? "array" : (typeof value as Type);

/** Those besides null, with whole numbers counted as numbers. */
export const typesOf = (node: Node): Type[] =>
  node.types.filter((type) => type !== "null").map((type) => (type === "integer" ? "number" : type));

export const choiceText = (choice: unknown): string => (typeof choice === "string" ? choice : JSON.stringify(choice));

export function rangeOf({ minimum, maximum, exclusiveMinimum, exclusiveMaximum }: Node): string {
  if (minimum !== undefined && maximum !== undefined) return `${minimum} to ${maximum}`;
  return Object.entries({ "≥": minimum, ">": exclusiveMinimum, "≤": maximum, "<": exclusiveMaximum })
    .flatMap(([sign, bound]) => (bound === undefined ? [] : `${sign} ${bound}`))
    .join(", ");
}

/** What a value that must stay holds once it is cleared. */
export const clearedOf = (node: Node): Json | undefined =>
  node.types.includes("null") ? null : node.types.includes("string") ? "" : undefined;

/** What a reference may name: the keys of a table, or the project's files, weapons or graphs. */
export function targetsOf(outline: Outline, node: Node): string[] | undefined {
  const link = outline.links[node.link ?? -1];
  if (!link || link.to === "row") return link?.keys;
  const files = [...useProject.getState().files.values()];
  if (link.to === "file") return files.map(({ path }) => path);
  return files.filter(({ kind }) => kind === `${link.to}s`).map(({ name, path }) => name ?? stemOf(path));
}

function blankNumber(node: Node): number {
  const { minimum = -Infinity, maximum = Infinity, exclusiveMinimum = -Infinity, exclusiveMaximum = Infinity } = node;
  const [least, most] = [Math.max(minimum, exclusiveMinimum), Math.min(maximum, exclusiveMaximum)];
  const fits = (each: number): boolean =>
    each >= minimum && each <= maximum && each > exclusiveMinimum && each < exclusiveMaximum;
  const wholes = [0, Math.ceil(least), Math.ceil(least) + 1, Math.floor(most), Math.floor(most) - 1];
  return wholes.find(fits) ?? (least + most) / 2;
}

/** A schema may require an object to hold itself. */
const DEEPEST_BLANK = 4;

/** A new value: the default, the first choice, or the plainest of its type, with all that it requires. */
export function blankOf(outline: Outline, node: Node, type = typesOf(node)[0], depth = 0): Json {
  const given = [node.default, ...node.choices] as (Json | undefined)[];
  const ready = given.find((each) => each !== undefined && typeOf(each) === type);
  if (ready !== undefined) return ready;
  if (type === "number") return blankNumber(node);
  if (type !== "object") return type === "string" ? "" : type === "array" ? [] : type === "boolean" ? false : null;
  const required = node.properties.filter((each) => each.required && depth < DEEPEST_BLANK);
  return Object.fromEntries(
    required.map((each) => [each.key, blankOf(outline, nodeAt(outline, each.node), undefined, depth + 1)]),
  );
}
