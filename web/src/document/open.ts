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
  const paths = [...documents.values()].filter(({ state }) => state.isDirty).map(({ path }) => path);
  useDirtyPaths.setState(paths, true);
}

export const findDocument = (path: string | undefined): Document | undefined => documents.get(path ?? "");

export function openDocument(path: string): Document {
  const file = useProject.getState().files.get(path);
  const open = documents.get(path);
  // A file with no kind is tested again at each write, and may gain one.
  if (open && (!file || file.kind === open.kind)) return open;
  const document = new Document(path, file ? file.kind : kindByExtension(path));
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
