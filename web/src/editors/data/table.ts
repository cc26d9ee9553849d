// A data file's rows by key, whether they are an object's members or a list's items.
import type { Document } from "../../document/Document";
import { asObject, below, isObject, isWithin, type Json, keysOf, memberOf, withValue } from "../../document/json";
import { isEqual } from "../../document/patch";
import type { Edit } from "../../grid/cells";
import type { Rows } from "../../grid/rows";
import { blankOf, nodeAt, type Outline, typesOf } from "./outline";

export interface Index {
  keys: string[];
  /** For a list: each key's place in it. */
  places?: Map<string, number>;
  /** The field that has the keys. Without one, a list's rows go by their numbers, from 1. */
  field?: string;
}

function indexList(list: Json[], field: string | undefined, last?: Index): Index {
  const keys = list.map((row, place) => {
    const key = field === undefined ? place + 1 : memberOf(row, field);
    return typeof key === "string" || typeof key === "number" ? String(key) : "";
  });
  if (last?.places && last.field === field && isEqual(last.keys, keys)) return last;
  const places = new Map(keys.map((key, place) => [key, place]));
  return places.size < keys.length || places.has("") ? indexList(list, undefined, last) : { keys, places, field };
}

export class Table {
  private last?: { container: Json | undefined; index: Index };

  constructor(
    private readonly document: Document,
    readonly outline: Outline,
    readonly at: string,
  ) {}

  /** Of the newest version. It stays the same object for as long as the keys stay the same. */
  get index(): Index {
    const container = this.document.get(this.at);
    if (!this.last || this.last.container !== container) this.last = { container, index: this.indexOf(container) };
    return this.last.index;
  }

  private indexOf(container: Json | undefined): Index {
    const last = this.last?.index;
    if (Array.isArray(container)) return indexList(container, this.outline.key ?? undefined, last);
    const rows = asObject(container);
    const keys = Object.keys(rows).filter((key) => this.at !== "" || !key.startsWith("$") || isObject(rows[key]));
    return last && !last.places && isEqual(last.keys, keys) ? last : { keys };
  }

  pointerOf(key: string, { places } = this.index): string {
    return below(this.at, places ? (places.get(key) ?? "-") : key);
  }

  /** For a grid that draws `index`. */
  rowsOf(index: Index): Rows {
    return {
      pointerOf: (key) => this.pointerOf(key, index),
      locate: (pointer) => {
        const [first, ...inside] = isWithin(pointer, this.at) ? keysOf(pointer.slice(this.at.length)) : [];
        const key = this.index.places ? this.index.keys[Number(first)] : first;
        return key === undefined ? [] : [key, ...inside];
      },
      apply: (_, edits) => this.apply(edits),
    };
  }

  /** A row with that key: a copy of `model`, or else what the schema requires. */
  private rowFor(key: string, model?: Json): Json {
    const { outline } = this;
    const { field } = this.index;
    const node = nodeAt(outline, outline.row);
    // A copy that shared its model's objects would share their identities too.
    const row = structuredClone(asObject(model ?? blankOf(outline, node, "object")));
    if (field === undefined) return row;
    const types = typesOf(nodeAt(outline, node.properties.find((each) => each.key === field)?.node));
    const isNumeric = !types.includes("string") || typeof this.document.get(below(this.at, 0, field)) === "number";
    const value = isNumeric && String(Number(key)) === key ? Number(key) : key;
    return Object.hasOwn(row, field) ? { ...row, [field]: value } : { [field]: value, ...row };
  }

  /** Puts rows under their keys, as one step. A new key adds one at the end. */
  private put(rows: Map<string, Json>): void {
    const container = this.document.get(this.at);
    const { places } = this.index;
    if (rows.size === 0) return;
    if (Array.isArray(container)) {
      const list = [...container];
      for (const [key, row] of rows) list[places?.get(key) ?? list.length] = row;
      this.document.set(this.at, list);
    } else this.document.set(this.at, { ...asObject(container), ...Object.fromEntries(rows) });
  }

  add(key: string, model?: Json): void {
    if (this.document.get(this.pointerOf(key)) !== undefined) throw new Error(`There is a row ${key} already.`);
    this.put(new Map([[key, this.rowFor(key, model)]]));
  }

  remove(keys: string[]): void {
    const container = this.document.get(this.at);
    const [doomed, all] = [new Set(keys), this.index.keys];
    this.document.set(
      this.at,
      Array.isArray(container)
        ? container.filter((_, place) => !doomed.has(all[place] as string))
        : Object.fromEntries(Object.entries(asObject(container)).filter(([key]) => !doomed.has(key))),
    );
  }

  apply(edits: Edit[]): void {
    const rows = new Map<string, Json>();
    for (const { key, column, value } of edits) {
      const row = rows.get(key) ?? this.document.get(this.pointerOf(key));
      const keys = column.keys ?? [column.id];
      const old = keys.reduce(memberOf, row);
      // Clearing a cell that is empty already must not make the objects around it.
      const isSame = isEqual(old, value) || (old === undefined && value === column.cleared);
      if (row === undefined && isSame) rows.set(key, this.rowFor(key));
      else if (!isSame) rows.set(key, withValue(row ?? this.rowFor(key), below("", ...keys), value) as Json);
    }
    this.put(rows);
  }
}
