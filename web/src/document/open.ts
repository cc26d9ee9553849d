// The documents that are open. Each is shared by all that show it.
import { create } from "zustand";
import { useConnection } from "../api/live";
import { kindByExtension } from "../project/paths";
import { useProject } from "../project/project";
import { Document } from "./Document";

const documents = new Map<string, Document>();

/** The paths of the open documents that have unsaved work. */
export const useDirtyPaths = create<string[]>(() => []);

function noteDirty(): void {
  const paths = [...documents].filter(([, { state }]) => state.isDirty).map(([path]) => path);
  useDirtyPaths.setState(paths, true);
}

export const findDocument = (path: string | undefined): Document | undefined => documents.get(path ?? "");

/** The last rename of an open file. */
export const useRename = create<{ from?: string; to?: string }>(() => ({}));

/** A document that has not loaded yet is opened anew at its new path, where its kind is known. */
function noteRename(document: Document, to: string): boolean {
  const from = document.path;
  if (documents.get(from) !== document) return false;
  const goesAlong = document.state.status !== "loading";
  // Two documents can't share a path, so the work waits here until the other one is saved.
  if (goesAlong && documents.get(to)?.state.isDirty) throw new Error(`It is now ${to}. Save your edits there first.`);
  documents.delete(from);
  if (goesAlong) documents.set(to, document);
  useRename.setState({ from, to });
  noteDirty();
  return goesAlong;
}

export function openDocument(path: string): Document {
  const file = useProject.getState().files.get(path);
  const open = documents.get(path);
  // A file with no kind is tested again at each write, and may gain one.
  if (open && (!file || file.kind === open.kind)) return open;
  const document: Document = new Document(path, file ? file.kind : kindByExtension(path), (to) =>
    noteRename(document, to),
  );
  documents.set(path, document);
  document.store.subscribe((state, before) => state.isDirty !== before.isDirty && noteDirty());
  void document.follow();
  return document;
}

/** Unsaved work stays in localStorage for the next opening. If it doesn't fit, the document stays in memory. */
export function closeDocument(path: string): void {
  if (documents.get(path)?.mayClose()) documents.delete(path);
  noteDirty();
}

function followAll(): void {
  for (const document of documents.values()) void document.follow();
}

useProject.subscribe((project, before) => project.files !== before.files && followAll());
useConnection.subscribe(({ id }) => id && followAll());

addEventListener("beforeunload", (event) => {
  if ([...documents.values()].some((document) => !document.mayClose())) event.preventDefault();
});
