import type { Document } from "../../document/Document";
import { asObject, below, without } from "../../document/json";

/**
 * Gives a model a file, or with "" takes it away. A catalogue that this starts is marked as partial, since a whole one
 * leaves out each model that it lacks. With its last entry the catalogue goes again.
 */
export function setModelFile(document: Document, id: string, file: string): void {
  const catalogue = document.get("side/catalogue");
  const old = asObject(asObject(catalogue)[id]);
  const entry = file ? { ...old, file } : without(old, ["file"]);
  const entries = Object.keys(entry).length > 0 ? { ...asObject(catalogue), [id]: entry } : without(catalogue, [id]);
  const isEmpty = Object.keys(entries).length === 0;
  document.setAll(
    [
      ["side/catalogue", isEmpty ? undefined : entries],
      ["side/partial", isEmpty ? undefined : catalogue === undefined || document.get("side/partial")],
    ],
    below("side/catalogue", id),
  );
}
