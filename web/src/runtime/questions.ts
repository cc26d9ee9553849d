// A kind's routes, answered in the page for a document's unsaved work.
import { use, useCallback, useEffect, useMemo } from "react";
import type { Document } from "../document/Document";
import { withoutFaults } from "../document/faults";
import { useDocument, useDocumentState } from "../document/hooks";
import { type Part, patchOf } from "../document/part";
import { useProject } from "../project/project";
import type { Version } from "../project/versions";
import { type Load, useLoad } from "../ui/Loaded";
import { type Overlay, ProjectLibrary } from "./ProjectLibrary";
import { runtime, startRuntime } from "./runtime";

export interface Question {
  route: string;
  query?: object;
  body?: object;
}

export type Ask = <Reply>(question: Question) => Promise<Reply>;

/** Milliseconds for which edits must rest before a question is asked again, so that a drag stays smooth. */
export const SETTLING = 30;

/** With its edits written in. */
export function textOf(part: Part): string {
  const patch = patchOf(part);
  return patch.length ? runtime.text("bl_page_patch", part.text, JSON.stringify(patch)) : part.text;
}

/** The document and its side file as they would be saved now. */
export function unsavedOf({ paths, kind, state }: Document, work = state.work): Overlay["unsaved"] {
  return [
    { path: paths.main, text: textOf(work.main), kind: kind ?? undefined },
    { path: paths.side, text: textOf(work.side) || undefined },
  ];
}

/** Asks the document at `path` in a library. It fails while that has errors. */
export function answer<Reply>(library: number, path: string, { route, query = {}, body }: Question): Reply {
  const parameters = JSON.stringify(query, (key, value) => (key && value !== undefined ? String(value) : value));
  return runtime.json("bl_page_ask", library, path, route, parameters, body && JSON.stringify(body));
}

/** Asks a document as it is stored. */
export const askAbout = <Reply>(library: ProjectLibrary, path: string, question: Question): Promise<Reply> =>
  library.use({ document: path }, (handle) => answer(handle, path, question));

/** Suspends until the runtime has loaded. An editor that needs it calls this first. */
export const useRuntime = (): unknown => use(startRuntime());

/** A library that is freed with the component. */
export function useLibrary(version?: Version): ProjectLibrary {
  const library = useMemo(() => new ProjectLibrary(version), [version]);
  useEffect(() => () => library.clear(), [library]);
  return library;
}

/** Asks about the editor's document as it is at the time of the call. `skipsFaults` leaves out values with errors. */
export function useAsk(readsWeapons = false, skipsFaults = false): Ask {
  const document = useDocument();
  const library = useLibrary();
  return useCallback(
    async <Reply>(question: Question) => {
      const askOf = (unsaved: Overlay["unsaved"]): Promise<Reply> =>
        library.use({ unsaved, readsWeapons }, (handle) => answer(handle, document.path, question));
      try {
        return await askOf(unsavedOf(document));
      } catch (fault) {
        if (!skipsFaults) throw fault;
        return askOf(unsavedOf(document, await withoutFaults(document)));
      }
    },
    [document, library, readsWeapons, skipsFaults],
  );
}

/** An answer that is kept current with the unsaved work and the project. False asks nothing. */
export function useAnswer<Reply>(question: Question | false, skipsFaults = false): Load<Reply | undefined> {
  const ask = useAsk(false, skipsFaults);
  const work = useDocumentState((state) => state.work);
  const seq = useProject((project) => project.seq);
  return useLoad(
    async () => (question ? ask<Reply>(question) : undefined),
    [work, seq, JSON.stringify(question)],
    SETTLING,
  );
}
