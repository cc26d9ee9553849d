// The files that a graph's `graph` nodes run, as open documents, so that their unsaved edits count too.
import { useEffect, useMemo, useState } from "react";
import type { Document } from "../document/Document";
import { useDocument, useValue } from "../document/hooks";
import { asObject, asText, type Json, type JsonObject } from "../document/json";
import { useDirtyPaths } from "../document/open";
import { openDocument } from "../document/opening";
import { useProject } from "../project/project";
import type { Overlay } from "../runtime/ProjectLibrary";
import { unsavedOf } from "../runtime/questions";
import { behaviourOf, type GraphNode, itemsOf, treeOf } from "./graph";

/** There is none for another type of node, and for a path at which the project has no graph. */
export function subGraphOf({ type, value }: GraphNode): Document | undefined {
  const path = asText(value.graph);
  return type === "graph" && useProject.getState().files.get(path)?.kind === "graphs" ? openDocument(path) : undefined;
}

/** At any depth, each once, as far as they have loaded. */
function subGraphsOf(document: Document): Document[] {
  const all = new Set([document]);
  for (const each of all) for (const node of treeOf(each.get("")).nodes) all.add(subGraphOf(node) ?? each);
  return [...all].slice(1);
}

export const unsavedWithSubGraphs = (document: Document): Overlay["unsaved"] =>
  [document, ...subGraphsOf(document).filter(({ state }) => state.isDirty)].flatMap((each) => unsavedOf(each) ?? []);

/** The sub-graphs of the editor's document. The list is new after each change to it or to one of them. */
export function useSubGraphs(): Document[] {
  const document = useDocument();
  const graph = useValue("");
  const files = useProject((project) => project.files);
  // It is new whenever a document is closed, after which that file has to be opened again.
  const dirty = useDirtyPaths();
  const [version, setVersion] = useState(0);
  const subGraphs = useMemo(() => subGraphsOf(document), [document, graph, files, dirty, version]);
  useEffect(() => {
    const stops = subGraphs.map(({ store }) =>
      store.subscribe(({ work }, before) => work !== before.work && setVersion((last) => last + 1)),
    );
    // One may have loaded since the list was made.
    if (subGraphs.some(({ state }) => state.status === "ready") && version === 0) setVersion(1);
    return () => {
      for (const stop of stops) stop();
    };
  }, [subGraphs]);
  return subGraphs;
}

/** A graph with the inputs, sets and settings that it takes over from its sub-graphs, which is what a game sees. */
function withInherited(document: Document, outer: Document[]): Readonly<JsonObject> {
  let whole = asObject(document.get(""));
  for (const node of treeOf(whole).nodes) {
    const file = subGraphOf(node);
    if (!file || outer.includes(file) || file === document) continue;
    const inner = withInherited(file, [...outer, document]);
    const taken = [...itemsOf(whole, "constants").map(({ name }) => name), ...Object.keys(asObject(node.value.inputs))];
    const joined = (key: string, others: (Json | undefined)[], first = 0): Json => [
      ...itemsOf(whole, key),
      ...itemsOf(inner, key)
        .slice(whole[key] ? first : 0)
        .filter(({ name }) => !others.includes(name) && !itemsOf(whole, key).some((own) => own.name === name)),
    ];
    whole = { ...(node.parent ? {} : inner), ...whole, inputs: joined("inputs", taken), sets: joined("sets", [], 1) };
  }
  return whole;
}

export function useWholeGraph(): Readonly<JsonObject> {
  const document = useDocument();
  const subGraphs = useSubGraphs();
  return useMemo(() => withInherited(document, []), [document, subGraphs]);
}

/** Changes with any edit of the graph or a sub-graph, but for where nodes are drawn. */
export function useBehaviour(): string {
  const document = useDocument();
  const subGraphs = useSubGraphs();
  return useMemo(
    () => [document, ...subGraphs].map((each) => behaviourOf(each.get(""))).join("\n"),
    [document, subGraphs],
  );
}
