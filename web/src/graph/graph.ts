// Reads a graph's document, which may hold anything, as a tree of nodes and lists of names.
import { asList, asNumber, asObject, asText, below, isObject, type Json, type JsonObject } from "../document/json";
import { comparisonsIn } from "../runtime/conditions";

export const NODE_TYPES = [
  "simple",
  "blend1d",
  "blend2d",
  "stateMachine",
  "layers",
  "direct",
  "timed",
  "graph",
  "empty",
] as const;
export type NodeType = (typeof NODE_TYPES)[number];

export interface GraphNode {
  pointer: string;
  /** Such as "root/body/idle", which is how debugger frames refer to it. */
  path: string;
  name: string;
  type: NodeType;
  value: Readonly<JsonObject>;
  parent?: GraphNode;
  /** Its states, its layers, or the nodes at its blend's points. */
  children: GraphNode[];
}

export interface Tree {
  root: GraphNode;
  /** In pre-order: each node comes before its children. */
  nodes: GraphNode[];
  byPointer: Map<string, GraphNode>;
  byPath: Map<string, GraphNode>;
}

export const holdsNodes = ({ type }: { type: NodeType }): boolean => type === "stateMachine" || type === "layers";
export const isBlend = ({ type }: GraphNode): boolean => type === "blend1d" || type === "blend2d";
export const isOpenable = (node: GraphNode): boolean => holdsNodes(node) || isBlend(node) || node.type === "graph";
export const isState = (node: GraphNode): boolean => node.parent?.type === "stateMachine";
export const itemsOf = (holder: unknown, key: string): Readonly<JsonObject>[] =>
  asList(asObject(holder)[key]).map(asObject);
export const namesOf = (graph: unknown, key: string): string[] => itemsOf(graph, key).map(({ name }) => asText(name));

const trees = new WeakMap<object, Map<string | undefined, Tree>>();

/** The same tree for as long as the nodes are unchanged. A sub-graph's root has the path of the node that runs it. */
export function treeOf(graph: Json | undefined, rootPath?: string): Tree {
  const top = asObject(asObject(graph).root);
  const known = trees.get(top)?.get(rootPath);
  if (known) return known;
  const nodes: GraphNode[] = [];
  function read(value: Readonly<JsonObject>, pointer: string, unnamed: string, parent?: GraphNode): GraphNode {
    const name = asText(value.name) || unnamed;
    const type = NODE_TYPES.find((each) => each === value.type) ?? "empty";
    const path = parent ? `${parent.path}/${name}` : (rootPath ?? name);
    const node: GraphNode = { pointer, path, name, type, value, parent, children: [] };
    nodes.push(node);
    if (holdsNodes(node))
      node.children = itemsOf(value, "children").map((child, i) =>
        read(child, below(pointer, "children", i), "", node),
      );
    else if (isBlend(node))
      node.children = itemsOf(value, "animations").flatMap((point, i) =>
        isObject(point.node) ? [read(point.node, below(pointer, "animations", i, "node"), `#${i}`, node)] : [],
      );
    return node;
  }
  const root = read(top, "/root", "root");
  const by = (key: "pointer" | "path"): Map<string, GraphNode> => new Map(nodes.map((node) => [node[key], node]));
  const tree = { root, nodes, byPointer: by("pointer"), byPath: by("path") };
  trees.set(top, (trees.get(top) ?? new Map()).set(rootPath, tree));
  return tree;
}

/** The innermost node that holds a value, or else the root. */
export function nodeAt({ byPointer, root }: Tree, pointer: string): GraphNode {
  for (let at = pointer; at; at = at.slice(0, at.lastIndexOf("/"))) {
    const node = byPointer.get(at);
    if (node) return node;
  }
  return root;
}

export interface Transition {
  pointer: string;
  index: number;
  from: GraphNode;
  to?: GraphNode;
  /** The nodes that its `to` names, as far as they exist: "combat/swing" gives `to`, and then the state inside it. */
  targets: GraphNode[];
  value: Readonly<JsonObject>;
}

function targetsOf(machine: GraphNode | undefined, to: string): GraphNode[] {
  const [first, ...rest] = to.split("/");
  const target = machine?.children.find(({ name }) => name === first);
  return target ? [target, ...(rest.length ? targetsOf(target, rest.join("/")) : [])] : [];
}

export const transitionsOf = (from: GraphNode): Transition[] =>
  itemsOf(from.value, "transitions").map((value, index) => {
    const targets = targetsOf(from.parent, asText(value.to));
    return { pointer: below(from.pointer, "transitions", index), index, from, to: targets[0], targets, value };
  });

/** The transition that holds a value, if one does. */
export const transitionAt = (tree: Tree, pointer: string): Transition | undefined =>
  transitionsOf(nodeAt(tree, pointer)).find((each) => `${pointer}/`.startsWith(`${each.pointer}/`));

export function describeTransition({ condition, exitTime, to }: Readonly<JsonObject>): string {
  const time = exitTime === undefined ? "" : `at ${Math.round(asNumber(exitTime) * 100)}%`;
  const when = [asText(condition), time].filter(Boolean).join(", ") || "when done";
  const inner = asText(to).split("/").slice(1).join("/");
  return inner ? `${inner}: ${when}` : when;
}

const distinct = (names: unknown[]): string[] => [...new Set(names.map((name) => asText(name)))].filter(Boolean);

export const slotsPlayedBy = ({ value }: GraphNode): string[] =>
  distinct([value.slot, ...itemsOf(value, "animations").map(({ slot }) => slot)]);

/** The graph's slots: the declared ones, then any others that a set fills or a node plays. */
export const slotsOf = (graph: Json | undefined): string[] =>
  distinct([
    ...asList(asObject(graph).slots),
    ...itemsOf(graph, "sets").flatMap(({ animations }) => Object.keys(asObject(animations))),
    ...treeOf(graph).nodes.flatMap(slotsPlayedBy),
  ]);

const clipsOf = (graph: Json | undefined): Readonly<JsonObject>[] =>
  itemsOf(graph, "sets").flatMap(({ animations }) => Object.values(asObject(animations)).map(asObject));

const eventHoldersOf = (graph: Json | undefined): Readonly<JsonObject>[] => [
  ...treeOf(graph).nodes.map(({ value }) => value),
  ...clipsOf(graph),
];

export const eventsOf = (graph: Json | undefined): string[] =>
  distinct(
    eventHoldersOf(graph).flatMap((each) => [
      ...namesOf(each, "events"),
      ...asList(each.entryEvents),
      ...asList(each.exitEvents),
    ]),
  );

export const windowsOf = (graph: Json | undefined): string[] =>
  distinct(
    eventHoldersOf(graph)
      .flatMap((each) => itemsOf(each, "events"))
      .map(({ name, until }) => until !== undefined && name),
  );

export const curvesOf = (graph: Json | undefined): string[] =>
  distinct(clipsOf(graph).flatMap(({ curves }) => Object.keys(asObject(curves))));

/** Every condition, and every number that is given as an expression, with its pointer. */
export function expressionsOf(graph: Json | undefined): [string, string][] {
  const found: [string, string][] = [];
  function take(pointer: string, holder: Json | undefined, keys = Object.keys(asObject(holder))): void {
    for (const key of keys) {
      const text = asObject(holder)[key];
      if (typeof text === "string") found.push([below(pointer, key), text]);
    }
  }
  for (const { pointer, value } of treeOf(graph).nodes) {
    take(pointer, value, ["condition", "input", "inputX", "inputY", "timeMultiplier", "weight"]);
    take(`${pointer}/inputs`, value.inputs);
    for (const [i, way] of itemsOf(value, "transitions").entries())
      take(`${pointer}/transitions/${i}`, way, ["condition"]);
    for (const [i, each] of itemsOf(value, "animations").entries()) take(`${pointer}/animations/${i}`, each, ["input"]);
  }
  for (const key of ["feet", "lookAt"]) take(`/${key}`, asObject(graph)[key], ["weight"]);
  return found;
}

export const isNumeric = ({ type }: Readonly<JsonObject>): boolean => type !== "bool" && type !== "trigger";

/** For each input, a range that takes in every value at which the graph does something with it. */
export function rangesOf(graph: Json | undefined): Map<string, [number, number]> {
  const constants = new Map(itemsOf(graph, "constants").map(({ name, value }) => [name, asNumber(value)]));
  const ranges = new Map(namesOf(graph, "inputs").map((name) => [name, [0, 1] as [number, number]]));
  function take(input: Json | undefined, value: Json | undefined): void {
    const range = ranges.get(asText(input));
    if (range) range.splice(0, 2, Math.min(range[0], asNumber(value)), Math.max(range[1], asNumber(value)));
  }
  for (const input of itemsOf(graph, "inputs")) take(input.name, input.default);
  for (const { value: node } of treeOf(graph).nodes) {
    for (const { value, x, y, input, min, max } of itemsOf(node, "animations")) {
      take(node.input, value);
      take(node.inputX, x);
      take(node.inputY, y);
      take(input, min);
      take(input, max);
    }
    for (const { condition } of [node, ...itemsOf(node, "transitions")])
      for (const { names, numbers } of comparisonsIn(asText(condition))) {
        const limits = [...numbers, ...names.map((name) => constants.get(name) ?? 0)];
        // A threshold at the very end of a slider could never be passed.
        for (const name of names) for (const limit of limits) take(name, limit * 1.25);
      }
  }
  for (const { name, editor } of itemsOf(graph, "inputs")) {
    const range = ranges.get(asText(name));
    range?.splice(0, 2, asNumber(asObject(editor).min, range[0]), asNumber(asObject(editor).max, range[1]));
  }
  return ranges;
}

/** Differs between two graphs unless they differ only in where their nodes are drawn. */
export const behaviourOf = (graph: Json | undefined): string =>
  JSON.stringify(graph, (key, value) => (key === "editor" && "x" in asObject(value) ? undefined : value)) ?? "";
