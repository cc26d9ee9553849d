// One file as an editor holds it: a text, and the edits on top of it. Only the server writes the edits into the text.
import { type Json, parse } from "./json";
import { diff, isEqual, type Operation } from "./patch";

export interface Part {
  /** The revision that it was made from; 0 when there was no file. */
  revision: number;
  /** Empty when there is no file. */
  text: string;
  /** What `text` holds; undefined when it is not JSON. */
  parsed: Json | undefined;
  /** `parsed` with the edits applied. */
  value: Json | undefined;
}

/** A document and its side file. */
export interface Work {
  main: Part;
  side: Part;
}

export const PART_NAMES = ["main", "side"] as const;
export type PartName = keyof Work;

/** `kind` is that of a document, and is left out for a side file. */
export function partOf(text: string, revision: number, kind?: string | null): Part {
  const parsed = parse(text, kind);
  return { revision, text, parsed, value: parsed };
}

export const NO_FILE = partOf("", 0);
const NEW_SIDE_FILE = partOf('{\n  "schemaVersion": "1.0"\n}\n', 0);

/** The part, or a new side file in place of one that is not there. */
export const editable = (part: Part): Part => (part.text ? part : { ...NEW_SIDE_FILE, revision: part.revision });

/** A side file that edits made and have left empty again is no file. */
export const unlessUnneeded = (side: Part): Part =>
  side.revision === 0 && isEqual(side.value, NEW_SIDE_FILE.value) ? NO_FILE : side;

export const patchOf = ({ parsed, value }: Part): Operation[] =>
  parsed === undefined || value === undefined ? [] : diff(parsed, value);

/** Whether saving `part` would change `saved`. Edits that have been taken back don't count; typed layout does. */
export function differs(part: Part, saved: Part): boolean {
  return part.value === part.parsed ? part.text !== saved.text : !isEqual(part.value, saved.value);
}

/** Pointers that start with "side" are into the side file. */
export const locate = (pointer: string): [PartName, string] =>
  pointer.startsWith("side") ? ["side", pointer.slice(4)] : ["main", pointer];

export const pointerInto = (name: PartName, pointer: string): string => (name === "side" ? `side${pointer}` : pointer);
