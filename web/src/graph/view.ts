// What one Animator shows and has selected, and the hooks by which its parts read the graph.
import { createContext, use } from "react";
import { createStore, type StoreApi, useStore } from "zustand";
import type { Document, Follow } from "../document/Document";
import { useDocument, useDocumentState, useValue } from "../document/hooks";
import type { Json } from "../document/json";
import { holdsNodes, isBlend, nodeAt, type Tree, transitionAt, treeOf } from "./graph";

export type Panel = "nodes" | "inputs" | "clips" | "masks" | "ik";
export type SideTab = "properties" | "why" | "breakpoints" | "tests";

export interface View {
  panel: Panel;
  tab: SideTab;
  /** The pointer of the node that the canvas shows the inside of. */
  scope: string;
  /** Pointers of nodes and transitions. The inspector shows the last. */
  selected: string[];
  /** The node that the canvas should scroll to. Each request makes a new object, so that effects run again. */
  scrollTarget?: { pointer: string };
}

export class Editor {
  readonly store: StoreApi<View> = createStore<View>(() => ({
    panel: "nodes",
    tab: "properties",
    scope: "/root",
    selected: [],
  }));

  constructor(readonly document: Document) {}

  get graph(): Json {
    return this.document.get("") ?? {};
  }

  get tree(): Tree {
    return treeOf(this.graph);
  }

  change(edit: (graph: Json) => Json, gesture?: string): void {
    this.document.set("", edit(this.graph), gesture);
  }

  /** Keeps each pointer of the view on its node or transition. */
  follow(follow: Follow): void {
    const { scope, selected } = this.store.getState();
    let outer = scope;
    while (outer && follow(outer) === undefined) outer = outer.replace(/(\/children)?\/[^/]*$/, "");
    const next = { scope: follow(outer) || "/root", selected: selected.flatMap((each) => follow(each) ?? []) };
    if (JSON.stringify(next) !== JSON.stringify({ scope, selected })) this.store.setState(next);
  }

  select(selected: string[]): void {
    this.store.setState(selected.length ? { selected, tab: "properties" } : { selected });
  }

  /** Opens a machine, layers or a blend space on the canvas. */
  enter(pointer: string): void {
    const node = nodeAt(this.tree, pointer);
    if (holdsNodes(node) || isBlend(node) || !node.parent)
      this.store.setState({ panel: "nodes", scope: node.pointer, selected: [] });
  }

  /** Shows and selects the panel, node or transition that contains the value at `pointer`. */
  reveal(pointer: string): void {
    const panels: Record<string, Panel> = {
      inputs: "inputs",
      constants: "inputs",
      rig: "clips",
      slots: "clips",
      sets: "clips",
      rootMotion: "clips",
      masks: "masks",
      ik: "ik",
    };
    const panel = panels[pointer.split("/")[1] ?? ""];
    if (panel) {
      this.store.setState({ panel, scrollTarget: { pointer } });
      return;
    }
    const node = nodeAt(this.tree, pointer);
    const { parent = node } = node;
    const { scope } = this.store.getState();
    const isInOpenLayer =
      parent.type === "stateMachine" && parent.parent?.type === "layers" && parent.parent.pointer === scope;
    this.store.setState({
      panel: "nodes",
      scope: isInOpenLayer ? scope : parent.pointer,
      scrollTarget: { pointer: node.pointer },
    });
    this.select([transitionAt(this.tree, pointer)?.pointer ?? node.pointer]);
  }

  /** Like reveal(), for a node's path such as "root/body/idle", or for one of that node's transitions. */
  revealPath(path: string, transition?: number): void {
    const node = this.tree.byPath.get(path);
    if (node) this.reveal(transition === undefined ? node.pointer : `${node.pointer}/transitions/${transition}`);
  }
}

export const EditorContext = createContext<Editor | undefined>(undefined);

export function useEditor(): Editor {
  const editor = use(EditorContext);
  if (!editor) throw new Error("This component belongs in the Animator.");
  return editor;
}

export const useView = <Picked>(pick: (view: View) => Picked): Picked => useStore(useEditor().store, pick);
export const useGraph = (): Json => useValue("") ?? {};
export const useTree = (): Tree => useDocumentState(({ work }) => treeOf(work.main.value));
export const useHasErrors = (): boolean =>
  useStore(useDocument().store, ({ diagnostics }) => diagnostics.some(({ severity }) => severity === "error"));
