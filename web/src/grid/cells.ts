// What a grid shows and changes. Rows go by their keys, which are the first column.
import type { Json } from "../document/json";
import { doubtAbout, parseNumber } from "../ui/format";

export interface Column {
  /** The field's name in the file, which a pasted heading may use too. */
  id: string;
  title: string;
  hint?: string;
  width: number;
  type: "text" | "number" | "vector" | "fixed";
  suggestions?: readonly string[];
  /** From a row to the value, where that is not just `id`. */
  keys?: string[];
  /** Turns a typed text into the value, for a text column that holds other things. Throws what it takes. */
  parse?: (text: string) => Json;
  /** What a cleared cell holds, for a field that must stay. */
  cleared?: Json;
}

export function numberColumn(id: string, title: string, hint: string, width = 84): Column {
  return { id, title, hint, width, type: "number" };
}

export interface Cell {
  value: Json | undefined;
  /** Without one, the file gives the value. */
  source?: "estimate" | "default";
}

/** An undefined value takes the field out. */
export interface Edit {
  key: string;
  column: Column;
  value: Json | undefined;
}

/** Both ends are included. */
export interface Area {
  top: number;
  bottom: number;
  left: number;
  right: number;
}

export function textOf(value: Json | undefined, digits = 17): string {
  if (typeof value === "number") return String(Number.isInteger(value) ? value : Number(value.toPrecision(digits)));
  if (Array.isArray(value)) return value.map((each) => textOf(each, digits)).join(", ");
  return typeof value === "string" ? value : value === undefined || value === null ? "" : JSON.stringify(value);
}

export function editOf(key: string, column: Column, text: string): Edit {
  if (text.trim() === "") return { key, column, value: column.cleared };
  try {
    if (column.type === "text") return { key, column, value: column.parse ? column.parse(text) : text };
  } catch (wanted) {
    throw new Error(`${column.title} of ${key} takes ${(wanted as Error).message}, not "${text}".`);
  }
  const parts =
    column.type === "number"
      ? [text]
      : text
          .replace(/[[\]]/g, "")
          .trim()
          .split(/[\s;]/.test(text.trim()) ? /,?[\s;]+/ : ",");
  const doubt = parts.map(doubtAbout).find(Boolean);
  if (doubt) throw new Error(`${column.title} of ${key}: is ${doubt} Write it as one of those.`);
  const numbers = parts.map(parseNumber).filter((number) => number !== undefined);
  if (numbers.length === parts.length && numbers.length === (column.type === "number" ? 1 : 3))
    return { key, column, value: column.type === "number" ? numbers[0] : numbers };
  throw new Error(
    `${column.title} of ${key} takes ${column.type === "number" ? "a number" : "three numbers"}, not "${text}".`,
  );
}

/** The edits that put a text in each cell of an area. */
export function fill(
  keys: string[],
  columns: Column[],
  area: Area,
  textAt: (row: number, column: number) => string,
): Edit[] {
  return keys
    .slice(area.top, area.bottom + 1)
    .flatMap((key, row) =>
      columns
        .slice(area.left, area.right + 1)
        .flatMap((column, index) => (column.type === "fixed" ? [] : editOf(key, column, textAt(row, index)))),
    );
}

/**
 * With a row of headings, cells go to those columns, and with the keys' column among them to those rows, new ones too.
 * Otherwise they go to the selection, which one cell fills. It throws, so that nothing changes, if any doesn't fit.
 */
export function paste(keys: string[], columns: Column[], area: Area, table: string[][]): Edit[] {
  const [first = [], ...rest] = table;
  const named = first.map((text) =>
    columns.find(({ id, title }) => [id, title].some((name) => name.toLowerCase() === text.trim().toLowerCase())),
  );
  const hasHeadings = rest.length > 0 && named.filter(Boolean).length * 2 > named.length;
  if (!hasHeadings && table.length === 1 && first.length === 1) return fill(keys, columns, area, () => first[0] ?? "");

  const targets = hasHeadings ? named : first.map((_, index) => columns[area.left + index]);
  const stray = targets.indexOf(undefined);
  if (stray >= 0)
    throw new Error(hasHeadings ? `There is no column "${first[stray]}".` : "That has more columns than fit here.");
  const keyAt = targets.indexOf(columns[0]);
  return (hasHeadings ? rest : table).flatMap((texts, row) => {
    const key = keyAt >= 0 ? texts[keyAt]?.trim() : keys[area.top + row];
    if (texts.every((text) => !text.trim())) return [];
    if (!key)
      throw new Error(
        `Row ${row + 1} of that has no place. Paste it with its ${columns[0]?.title} column to add rows.`,
      );
    return targets.flatMap((column, index) =>
      column && column.type !== "fixed" ? editOf(key, column, texts[index] ?? "") : [],
    );
  });
}

const byText = new Intl.Collator("en", { numeric: true }).compare;

/** Empty cells come last either way. */
export function sorted(keys: string[], valueAt: (key: string) => Json | undefined, direction: 1 | -1): string[] {
  const isEmpty = (value: Json | undefined): number => Number(value === undefined || value === null);
  return keys
    .map((key) => ({ key, value: valueAt(key) }))
    .sort(
      ({ value: a }, { value: b }) =>
        isEmpty(a) - isEmpty(b) ||
        direction * (typeof a === "number" && typeof b === "number" ? a - b : byText(textOf(a), textOf(b))),
    )
    .map(({ key }) => key);
}
