// The documents that are open. Each is shared by all that show it.
import { create } from "zustand";
import { useConnection } from "../api/live";
import { useProject } from "../project/project";
import type { Document } from "./Document";

/** By path. Only this file and opening.ts change it. */
export const documents = new Map<string, Document>();

/** The paths of the open documents that have unsaved work. */
export const useDirtyPaths = create<string[]>(() => []);

export function noteDirty(): void {
  const paths = [...documents].filter(([, { state }]) => state.isDirty).map(([path]) => path);
  useDirtyPaths.setState(paths, true);
}

export const findDocument = (path: string | undefined): Document | undefined => documents.get(path ?? "");

/** The last rename of an open file. */
export const useRename = create<{ from?: string; to?: string }>(() => ({}));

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
