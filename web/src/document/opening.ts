// Opening a document. It is apart from the list of open ones, so that the first screen loads no code for editing.
import { kindByExtension } from "../project/paths";
import { useProject } from "../project/project";
import { Document } from "./Document";
import { documents, noteDirty, useRename } from "./open";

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
