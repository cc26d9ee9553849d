import type { Document } from "../document/Document";
import { asObject, type JsonObject } from "../document/json";
import { isEqual } from "../document/patch";
import type { Edit } from "./cells";

/** Makes a grid's edits, as one step, in a document that is an object of rows. A new key adds a row. */
export function applyEdits(document: Document, edits: Edit[]): void {
  const rows = new Map(Object.entries(asObject(document.get(""))));
  let isChanged = false;
  for (const { key, column, value } of edits) {
    const { [column.id]: old, ...others } = asObject(rows.get(key));
    if (isEqual(old, value)) continue;
    rows.set(key, value === undefined ? others : { ...asObject(rows.get(key)), [column.id]: value });
    isChanged = true;
  }
  if (isChanged) document.set("", Object.fromEntries(rows) as JsonObject);
}
