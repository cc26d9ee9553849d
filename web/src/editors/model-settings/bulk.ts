import type { Json } from "../../document/json";
import { type Column, type Edit, editOf } from "../../grid/cells";

export const BULK_ACTIONS = [
  { value: "set", label: "Set it to" },
  { value: "multiply", label: "Multiply it by" },
  { value: "add", label: "Add" },
  { value: "keep", label: "Write its estimate or default into the file" },
  { value: "clear", label: "Take it out of the file" },
];

/** The edits of one action on many rows. Arithmetic starts from what each shows, be it an estimate. */
export function bulkEdits(
  keys: string[],
  column: Column,
  action: string,
  text: string,
  shown: (key: string) => Json | undefined,
): Edit[] {
  if (action === "set" && !text.trim()) throw new Error('Give a value, or choose "Take it out of the file".');
  if (action === "set" || action === "clear")
    return keys.map((key) => editOf(key, column, action === "set" ? text : ""));
  const amount = action === "keep" ? 0 : editOf("each model", { ...column, type: "number" }, text).value;
  if (typeof amount !== "number" || (column.type === "text" && action !== "keep"))
    throw new Error("That needs a number, and a setting that is one.");
  const change = (value: Json): Json => {
    if (Array.isArray(value)) return value.map(change);
    return typeof value === "number"
      ? Number((action === "multiply" ? value * amount : value + amount).toPrecision(7))
      : value;
  };
  return keys.flatMap((key) => {
    const value = shown(key);
    return value === undefined || value === null ? [] : { key, column, value: change(value) };
  });
}
