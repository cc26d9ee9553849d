// What the canvas and the hierarchy can do with the selection, from a menu or by a key.
import { ClipboardPaste, Copy, CopyPlus, CornerDownRight, Layers, Scissors, Trash2, Workflow } from "lucide-react";
import type { KeyboardEvent } from "react";
import { below, type JsonObject, parse } from "../../document/json";
import { type GraphNode, holdsNodes, isOpenable, NODE_TYPES, nodeAt, transitionsOf } from "../../graph/graph";
import type { Editor } from "../../graph/view";
import { attempt } from "../../ui/attempt";
import type { Command } from "../../ui/Menu";
import { shortcutOf } from "../../ui/shortcuts";
import { connect, copiedNodes, copyNodes, insertNodes, newNode, outermost, parentFor, remove, wrap } from "./edits";
import type { Point } from "./layout";
import { LOOKS } from "./node-types";

/** Where a new node goes. */
export interface Spot {
  parent: GraphNode;
  at?: Point;
}

/** Shared by all graphs. The system's clipboard gets it too, but a page on plain HTTP can't read that back. */
let clipboard = "";

/** In the open layer that has the selection, or else in what the canvas shows. */
function usualSpot({ store, tree }: Editor): Spot | undefined {
  const { scope, selected } = store.getState();
  const [shown, node] = [nodeAt(tree, scope), nodeAt(tree, selected.at(-1) ?? scope)];
  const layer =
    shown.type === "layers" &&
    [node, node.parent].find((each) => each?.type === "stateMachine" && each.parent === shown);
  const parent = layer || parentFor(shown);
  return parent && { parent };
}

function insert(editor: Editor, { parent, at }: Spot, nodes: Readonly<JsonObject>[]): void {
  if (nodes.length === 0) return;
  editor.change((graph) => insertNodes(graph, parent, nodes, at));
  const added = nodes.map((_, index) => below(parent.pointer, "children", parent.children.length + index));
  editor.reveal(added[0] as string);
  editor.select(added);
}

export function addTransition(editor: Editor, from: GraphNode, to: GraphNode): void {
  editor.change((graph) => connect(graph, from, to));
  editor.select([below(from.pointer, "transitions", transitionsOf(from).length)]);
}

export const addCommands = (editor: Editor, spot = usualSpot(editor)): Command[] =>
  NODE_TYPES.map((type) => ({
    label: LOOKS[type].label,
    icon: LOOKS[type].icon,
    isDisabled: !spot,
    run: () => spot && insert(editor, spot, [newNode(editor.graph, type, LOOKS[type].name)]),
  }));

export function selectionCommands(editor: Editor, spot = usualSpot(editor)): Command[] {
  const { selected } = editor.store.getState();
  const nodes = outermost(editor.graph, selected);
  const [only] = nodes.length === 1 ? nodes : [];
  const parent = nodes[0]?.parent;
  const copied = (): string => copyNodes(editor.graph, selected);
  function copy(): void {
    clipboard = copied();
    navigator.clipboard?.writeText(clipboard).catch(() => undefined);
  }
  function erase(): void {
    editor.change((graph) => remove(graph, selected));
    editor.select([]);
  }
  const wrapIn = (type: "stateMachine" | "layers") => () =>
    only && editor.change((graph) => wrap(graph, only.pointer, type));
  return [
    {
      label: "Open",
      icon: CornerDownRight,
      keys: "Enter",
      isDisabled: !only || !isOpenable(only),
      run: () => only && editor.enter(only.pointer),
    },
    { label: "Cut", icon: Scissors, keys: "Ctrl+X", isDisabled: !parent, run: () => [copy(), erase()] },
    { label: "Copy", icon: Copy, keys: "Ctrl+C", isDisabled: nodes.length === 0, run: copy },
    {
      label: "Paste",
      icon: ClipboardPaste,
      keys: "Ctrl+V",
      isDisabled: !clipboard || !spot,
      run: () => spot && insert(editor, spot, copiedNodes(parse(clipboard))),
    },
    {
      label: "Duplicate",
      icon: CopyPlus,
      keys: "Ctrl+D",
      isDisabled: !parent || !holdsNodes(parent),
      run: () => parent && insert(editor, { parent }, copiedNodes(parse(copied()))),
    },
    { label: "Wrap in a state machine", icon: Workflow, isDisabled: !only, run: wrapIn("stateMachine") },
    { label: "Wrap in layers", icon: Layers, isDisabled: !only, run: wrapIn("layers") },
    {
      label: "Delete",
      icon: Trash2,
      keys: "Delete",
      isDisabled: selected.every((each) => each === "/root"),
      run: erase,
    },
  ];
}

export function runSelectionKeys(editor: Editor, event: KeyboardEvent): void {
  const keys = shortcutOf(event.nativeEvent).replace("Backspace", "Delete");
  const command = selectionCommands(editor).find((each) => each.keys === keys && !each.isDisabled);
  // Keys in a menu come here too, through its portal.
  if (!command || !event.currentTarget.contains(event.target as Node)) return;
  event.preventDefault();
  event.stopPropagation();
  // The command may remove the focused element, so move the focus first.
  if (["Delete", "Ctrl+X", "Enter"].includes(keys)) (event.currentTarget as HTMLElement).focus();
  void attempt(command.run);
}
