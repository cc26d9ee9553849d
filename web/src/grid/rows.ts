import type { Document } from "../document/Document";
import { below, keysOf } from "../document/json";
import { applyEdits } from "./apply";
import type { Column, Edit } from "./cells";

/** Where a grid's rows are in its document. */
export interface Rows {
  /** In the version that is drawn. */
  pointerOf: (key: string) => string;
  /** In the newest version: the key of the row that a pointer is in, and then the keys from that row on. */
  locate: (pointer: string) => string[];
  apply: (document: Document, edits: Edit[]) => void;
}

/** For a document that is an object of rows. */
export const TOP_ROWS: Rows = { pointerOf: (key) => below("", key), locate: keysOf, apply: applyEdits };

/** The index of the column that has the value which `keys` lead to from a row, or 0 for the row's own. */
export const columnAt = (columns: Column[], keys: string[]): number =>
  Math.max(
    columns.findIndex((column) => (column.keys ?? [column.id]).every((key, depth) => key === keys[depth])),
    0,
  );
