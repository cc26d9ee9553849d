// What one Animator shows and has selected, and the hooks by which its parts read the graph.
import { createContext, use } from "react";
import { createStore, type StoreApi, useStore } from "zustand";
import type { Document, Follow } from "../document/Document";
import { useDocument, useDocumentState, useValue } from "../document/hooks";
import { below, type Json } from "../document/json";
import { type GraphNode, isOpenable, nodeAt, type Tree, transitionAt, treeOf } from "./graph";
import { subGraphOf } from "./sub-graphs";

export type Panel = "nodes" | "inputs" | "clips" | "masks" | "ik" | "body";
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
  /** The pointer of the set's clip whose timeline takes the place of the list of clips. */
  clip?: string;
  /** The editor of a sub-graph that is open in place of this graph. */
  inner?: Editor;
}

export class Editor {
  readonly store: StoreApi<View> = createStore<View>(() => ({
    panel: "nodes",
    tab: "properties",
    scope: "/root",
    selected: [],
  }));

  /** The editor of a sub-graph has a `host`: the node that runs it, and that node's editor. */
  constructor(
    readonly document: Document,
    readonly host?: { editor: Editor; node: GraphNode },
  ) {}

  /** The path that frames give this graph's root. A root with no name takes that of the sub-graph which it runs. */
  get rootPath(): string | undefined {
    const { node, editor } = this.host ?? {};
    return node?.parent || node?.value.name ? node.path : editor?.rootPath;
  }

  get graph(): Json {
    return this.document.get("") ?? {};
  }

  get tree(): Tree {
    return treeOf(this.graph, this.rootPath);
  }

  change(edit: (graph: Json) => Json, gesture?: string): void {
    this.document.set("", edit(this.graph), gesture);
  }

  /** Keeps each pointer of the view on its node or transition. */
  follow(follow: Follow): void {
    const { scope, selected, clip, inner } = this.store.getState();
    if (clip && follow(clip) !== clip) this.store.setState({ clip: follow(clip) });
    if (inner && !this.runs(inner)) this.store.setState({ inner: undefined });
    let outer = scope;
    while (outer && follow(outer) === undefined) outer = outer.replace(/(\/children)?\/[^/]*$/, "");
    const next = { scope: follow(outer) || "/root", selected: selected.flatMap((each) => follow(each) ?? []) };
    if (JSON.stringify(next) !== JSON.stringify({ scope, selected })) this.store.setState(next);
  }

  private runs({ host, document }: Editor): boolean {
    const node = this.tree.byPath.get(host?.node.path ?? "");
    return node !== undefined && subGraphOf(node) === document;
  }

  /** Brings this graph back in place of any sub-graph, and changes the view. */
  show(change: Partial<View>): void {
    this.store.setState({ inner: undefined, ...change });
  }

  select(selected: string[]): void {
    this.store.setState(selected.length ? { selected, tab: "properties" } : { selected });
  }

  /** Opens a machine, layers, a blend space or a sub-graph on the canvas. */
  enter(pointer: string): void {
    const node = nodeAt(this.tree, pointer);
    const document = subGraphOf(node);
    if (document) this.show({ inner: new Editor(document, { editor: this, node }) });
    else if ((isOpenable(node) && node.type !== "graph") || !node.parent)
      this.show({ panel: "nodes", scope: node.pointer, selected: [] });
  }

  /** Opens the timeline of what a set plays in a slot, which is the first set's clip if it has none of its own. */
  openClip(slot: string, set = 0): void {
    const [own, first] = [set, 0].map((index) => below("/sets", index, "animations", slot)) as [string, string];
    this.show({ panel: "clips", tab: "properties", clip: this.document.get(own) === undefined ? first : own });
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
      setBlendLength: "clips",
      feet: "body",
      lookAt: "body",
    };
    const panel = panels[pointer.split("/")[1] ?? ""];
    if (panel) {
      const clip = /^(\/sets\/\d+\/animations\/[^/]+)\/(?!clip$)/.exec(pointer)?.[1];
      this.show({ panel, clip, scrollTarget: { pointer }, ...(clip && { tab: "properties" }) });
      return;
    }
    const node = nodeAt(this.tree, pointer);
    const { parent = node } = node;
    const { scope } = this.store.getState();
    const isInOpenLayer =
      parent.type === "stateMachine" && parent.parent?.type === "layers" && parent.parent.pointer === scope;
    this.show({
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
    else this.revealElsewhere(path, transition);
  }

  private revealElsewhere(path: string, transition?: number): void {
    const { root, nodes } = this.tree;
    const host = nodes.find((each) => each.type === "graph" && (each === root || path.startsWith(`${each.path}/`)));
    if (this.host && !path.startsWith(`${root.path}/`) && !host) this.host.editor.revealPath(path, transition);
    else if (host) {
      this.enter(host.pointer);
      const { inner } = this.store.getState();
      if (inner && path.startsWith(`${inner.tree.root.path}/`)) inner.revealPath(path, transition);
    }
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
export function useTree(): Tree {
  const rootPath = use(EditorContext)?.rootPath;
  return useDocumentState(({ work }) => treeOf(work.main.value, rootPath));
}
export const useHasErrors = (): boolean =>
  useStore(useDocument().store, ({ diagnostics }) => diagnostics.some(({ severity }) => severity === "error"));
