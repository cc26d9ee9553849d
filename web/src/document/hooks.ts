import { createContext, use } from "react";
import { useStore } from "zustand";
import { useShallow } from "zustand/react/shallow";
import type { Diagnostic } from "../api/client";
import { useProject } from "../project/project";
import { fileTab, useRoute } from "../session/route";
import { type Load, useLoad } from "../ui/Loaded";
import type { Document, DocumentState } from "./Document";
import { isWithin, type Json, valueAt } from "./json";
import { locate } from "./part";
import type { Call } from "./requests";

export const DocumentContext = createContext<Document | undefined>(undefined);

/** The document of the editor that the component is in. */
export function useDocument(): Document {
  const document = use(DocumentContext);
  if (!document) throw new Error("This component belongs in an editor.");
  return document;
}

export function useDocumentState<Picked>(pick: (state: DocumentState) => Picked): Picked {
  return useStore(useDocument().store, pick);
}

export function useValue(pointer: string): Json | undefined {
  const [name, inside] = locate(pointer);
  return useDocumentState(({ work }) => valueAt(work[name].value, inside));
}

/** The diagnostics at a value or inside it. */
export function useDiagnostics(pointer: string): Diagnostic[] {
  return useDocumentState(useShallow((state) => state.diagnostics.filter((each) => isWithin(each.pointer, pointer))));
}

export const worstOf = (diagnostics: Diagnostic[]): Diagnostic["severity"] | undefined =>
  (["error", "warning", "info"] as const).find((worst) => diagnostics.some(({ severity }) => severity === worst));

/** The reply of one of the kind's routes, kept current with the unsaved work and the project. False asks nothing. */
export function useCall<Reply>(call: Call | false, delay = 120): Load<Reply | undefined> {
  const document = useDocument();
  const work = useDocumentState((state) => state.work);
  const seq = useProject((project) => project.seq);
  return useLoad(async () => (call ? document.call<Reply>(call) : undefined), [work, seq, JSON.stringify(call)], delay);
}

/** The address's query while it is this document's. `show` points to a value. It is new at each visit. */
export function useVisit(): Record<string, string> | undefined {
  const { path } = useDocument();
  return useRoute((route) => (route.tab === fileTab(path) ? route.query : undefined));
}
