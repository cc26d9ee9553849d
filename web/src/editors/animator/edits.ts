// Changes to a graph's structure. Each returns a new graph that shares its unchanged values with the old one.
import {
  asList,
  asObject,
  asText,
  below,
  isObject,
  isWithin,
  type Json,
  type JsonObject,
  valueAt,
  without,
} from "../../document/json";
import {
  type GraphNode,
  holdsNodes,
  isNumeric,
  itemsOf,
  type NodeType,
  nodeAt,
  slotsOf,
  transitionsOf,
  treeOf,
} from "../../graph/graph";
import { freeName } from "../../ui/format";
import { arrange, CARD, freePlace, type Point, placesOf, savedPlaceOf } from "./layout";
import { type Changes, changed } from "./names";

export const append = (graph: Json, list: string, ...items: Json[]): Json =>
  changed(graph, [[list, [...asList(valueAt(graph, list)), ...items]]]);

/** Moves an item of a list by some places. */
export function shift(graph: Json, pointer: string, by: number): Json {
  const list = pointer.slice(0, pointer.lastIndexOf("/"));
  const [items, index] = [asList(valueAt(graph, list)), Number(pointer.slice(list.length + 1))];
  if (items[index + by] === undefined) return graph;
  return changed(graph, [[list, items.toSpliced(index, 1).toSpliced(index + by, 0, items[index] as Json)]]);
}

const placing = ({ pointer }: { pointer: string }, { x, y }: Point): Changes => [
  [below(pointer, "editor", "x"), Math.round(x)],
  [below(pointer, "editor", "y"), Math.round(y)],
];

function placeAll(graph: Json, machine: GraphNode | undefined, find: (machine: GraphNode) => Point[]): Json {
  if (machine?.type !== "stateMachine") return graph;
  return changed(
    graph,
    find(machine).flatMap((point, index) => placing(machine.children[index] as GraphNode, point)),
  );
}

/** Writes down where a machine's states are drawn, so that the next edit doesn't lay them out anew. */
const pin = (graph: Json, machine: GraphNode | undefined): Json => placeAll(graph, machine, placesOf);

export const layOut = (graph: Json, scope: GraphNode): Json =>
  (scope.type === "layers" ? scope.children : [scope]).reduce(
    (each, machine) => placeAll(each, machine, arrange),
    graph,
  );

export function moveNodes(graph: Json, moves: [GraphNode, Point][]): Json {
  const pinned = [...new Set(moves.map(([node]) => node.parent))].reduce(pin, graph);
  return changed(
    pinned,
    moves.flatMap(([node, point]) => placing(node, point)),
  );
}

const newId = (): string =>
  [...crypto.getRandomValues(new Uint8Array(5))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

const OWN_FIELDS: Record<NodeType, string[]> = {
  simple: ["animations", "loop", "timeMultiplier"],
  blend1d: ["animations", "loop", "timeMultiplier", "input"],
  blend2d: ["animations", "loop", "timeMultiplier", "inputX", "inputY"],
  direct: ["animations"],
  timed: ["input", "slot"],
  stateMachine: ["children", "blendLength"],
  layers: ["children"],
  graph: ["graph", "inputs"],
  empty: [],
};
const CORNERS = [
  [0, 1],
  [1, 0],
  [-1, 0],
  [0, -1],
  [0, 0],
  [1, 1],
  [-1, 1],
  [1, -1],
  [-1, -1],
];

/** The next animation of a node, at a place that the others leave free. */
export function newAnimation(type: NodeType, others: Readonly<JsonObject>[]): JsonObject {
  if (type === "blend1d") return { value: Math.max(-1, ...others.map(({ value }) => Number(value) || 0)) + 1 };
  if (type !== "blend2d") return {};
  const [x = others.length, y = 0] =
    CORNERS.find(([x, y]) => !others.some((each) => each.x === x && each.y === y)) ?? [];
  return { x, y };
}

/** The fields that a node of this type needs, with all of `old` that it can use. */
function fieldsFor(graph: Json, type: NodeType, old: Readonly<JsonObject>): JsonObject {
  const [first, second] = itemsOf(graph, "inputs")
    .filter(isNumeric)
    .map(({ name }) => name);
  const nests = type === "blend1d" || type === "blend2d";
  const played = [old, ...itemsOf(old, "animations")].flatMap(({ slot, node }): JsonObject[] =>
    slot ? [{ slot }] : node && nests ? [{ node }] : [],
  );
  const animations: JsonObject[] = [];
  for (let i = 0; i < (played.length || ({ blend1d: 2, blend2d: 3 }[type as string] ?? 1)); i++)
    animations.push({ ...played[i], ...newAnimation(type, animations) });
  const input = old.input ?? old.inputX ?? first;
  const children = old.children ?? [{ name: type === "layers" ? "base" : "idle", type: "empty", id: newId() }];
  const all: Record<string, Json | undefined> = {
    ...old,
    animations,
    children,
    input,
    inputX: input,
    inputY: second,
    slot: played[0]?.slot,
  };
  return Object.fromEntries(OWN_FIELDS[type].flatMap((key) => (all[key] === undefined ? [] : [[key, all[key]]])));
}

/** What a node has because of its parent's type. */
const CHILD_FIELDS: Partial<Record<NodeType, string[]>> = {
  stateMachine: ["condition", "selectable", "interrupt", "transitions"],
  layers: ["mask", "weight", "additive"],
};

/** It drops the fields that only the old type has a use for, in the node and in its children. */
export function changeType(graph: Json, { pointer, value, type: old }: GraphNode, type: NodeType): Json {
  if (type === old) return changed(graph, [[below(pointer, "type"), type]]);
  const node: JsonObject = {
    ...without(value, Object.values(OWN_FIELDS).flat()),
    type,
    ...fieldsFor(graph, type, value),
  };
  if (node.children) node.children = asList(node.children).map((child) => without(child, CHILD_FIELDS[old] ?? []));
  return changed(graph, [[pointer, node]]);
}

export const newNode = (graph: Json, type: NodeType, name: string): JsonObject => ({
  name,
  type,
  id: newId(),
  ...fieldsFor(graph, type, {}),
});

function withNewIds(node: Readonly<JsonObject>): JsonObject {
  const copy: JsonObject = { ...node, id: newId() };
  if (node.children) copy.children = itemsOf(node, "children").map(withNewIds);
  if (node.animations)
    copy.animations = itemsOf(node, "animations").map((point) =>
      isObject(point.node) ? { ...point, node: withNewIds(point.node) } : point,
    );
  return copy;
}

/** Puts a new node at a blend's point. It plays the slot that was there. */
export function nest(graph: Json, point: string, type: NodeType, name: string): Json {
  const { slot, node: _, ...place } = asObject(valueAt(graph, point));
  const taken = itemsOf(nodeAt(treeOf(graph), point).value, "animations").map((each) =>
    asText(asObject(each.node).name ?? each.slot),
  );
  const node = { name: freeName(name, taken), type, id: newId(), ...fieldsFor(graph, type, {}) } as JsonObject;
  const first = node.animations ? "/animations/0/slot" : type === "timed" && "/slot";
  return changed(graph, [[point, { ...place, node: changed(node, first && slot ? [[first, slot]] : []) }]]);
}

/**
 * Puts copies of nodes into a machine or layers, the first at `at` and the others as they lay to it. They get free
 * names, and keep the transitions among them and those whose target is there too.
 */
export function insertNodes(graph: Json, parent: GraphNode, nodes: Readonly<JsonObject>[], at?: Point): Json {
  const siblings = parent.children.map(({ name }) => name);
  const taken = [...siblings];
  const names = nodes.map(({ name }) => taken[taken.push(freeName(asText(name) || "node", taken)) - 1] as string);
  const targets = new Map<unknown, string>([
    ...siblings.map((name) => [name, name] as const),
    ...nodes.map(({ name }, i) => [name, names[i] as string] as const),
  ]);
  const places = parent.type === "stateMachine" ? [...placesOf(parent)] : undefined;
  const first = savedPlaceOf(nodes[0] ?? {}) ?? { x: 0, y: 0 };
  const newest = places?.at(-1);
  const start =
    at ??
    (savedPlaceOf(nodes[0] ?? {}) ||
      (newest && newest.x < 500
        ? { x: newest.x + CARD.width + 130, y: newest.y }
        : { x: 0, y: (newest?.y ?? -130) + 130 }));
  const copies = nodes.map((node, index): JsonObject => {
    const { condition, selectable, interrupt, transitions, editor, ...asLayer } = withNewIds(node);
    const name = names[index] as string;
    if (!places) return { ...asLayer, name };
    const was = savedPlaceOf(node) ?? first;
    const place = freePlace(places, {
      x: Math.round(start.x + was.x - first.x),
      y: Math.round(start.y + was.y - first.y),
    });
    places.push(place);
    const ways = asList(transitions)
      .map(asObject)
      .flatMap((way) => {
        const [outer, ...inner] = asText(way.to).split("/");
        return targets.has(outer) ? [{ ...way, to: [targets.get(outer), ...inner].join("/") }] : [];
      });
    const state = {
      condition,
      selectable,
      interrupt,
      transitions: ways.length ? ways : undefined,
      editor: { ...asObject(editor), ...place },
    };
    return {
      ...without(asLayer, CHILD_FIELDS.layers ?? []),
      name,
      ...(JSON.parse(JSON.stringify(state)) as JsonObject),
    };
  });
  return append(pin(graph, parent), below(parent.pointer, "children"), ...copies);
}

/** The nodes among `pointers`, leaving out any that is inside another of them. */
export function outermost(graph: Json, pointers: readonly string[]): GraphNode[] {
  const chosen = treeOf(graph).nodes.filter(({ pointer }) => pointers.includes(pointer));
  return chosen.filter((node) => !chosen.some((other) => other !== node && isWithin(node.pointer, other.pointer)));
}

/** As text for the clipboard. */
export function copyNodes(graph: Json, pointers: readonly string[]): string {
  const pinned = [...new Set(outermost(graph, pointers).map(({ parent }) => parent))].reduce(pin, graph);
  return JSON.stringify({
    type: "BacklotNodes",
    schemaVersion: "1.0",
    nodes: outermost(pinned, pointers).map(({ value }) => value),
  });
}

export const copiedNodes = (copied: unknown): Readonly<JsonObject>[] =>
  isObject(copied) && copied.type === "BacklotNodes" ? itemsOf(copied, "nodes") : [];

/** Removes nodes and transitions, with a state the transitions to it, and with a nested node its point. The root stays. */
export function remove(graph: Json, pointers: readonly string[]): Json {
  const { nodes } = treeOf(graph);
  const isGone = ({ pointer }: { pointer: string }): boolean => pointer !== "/root" && pointers.includes(pointer);
  const isNameGone = (state: GraphNode): boolean =>
    isGone(state) && !state.parent?.children.some((each) => each.name === state.name && !isGone(each));
  const ways = nodes.flatMap(transitionsOf).filter((way) => isGone(way) || way.targets.some(isNameGone));
  const machines = new Set([...nodes.filter(isGone), ...ways.map(({ from }) => from)].map(({ parent }) => parent));
  const gone = new Set([...nodes.filter(isGone), ...ways].map(({ pointer }) => pointer.replace(/\/node$/, "")));
  for (const { from } of ways)
    if (transitionsOf(from).every(({ pointer }) => gone.has(pointer))) gone.add(below(from.pointer, "transitions"));
  // Remove from the end, so that the remaining pointers stay valid.
  const order = [...gone].sort((a, b) => b.localeCompare(a, "en", { numeric: true }));
  return changed(
    [...machines].reduce(pin, graph),
    order.map((pointer) => [pointer, undefined]),
  );
}

export function connect(graph: Json, from: GraphNode, to: GraphNode): Json {
  if (from.parent !== to.parent || from.parent?.type !== "stateMachine")
    throw new Error("A transition joins two states of one machine.");
  return append(pin(graph, from.parent), below(from.pointer, "transitions"), { to: to.name });
}

/** Puts a node inside a new machine or new layers, which takes over its name and its part in its parent. */
export function wrap(graph: Json, pointer: string, type: "stateMachine" | "layers"): Json {
  const { value, name, parent } = nodeAt(treeOf(graph), pointer);
  const isOuter = ([key]: [string, Json]): boolean => [...Object.values(CHILD_FIELDS).flat(), "editor"].includes(key);
  const inner = {
    ...Object.fromEntries(Object.entries(value).filter((entry) => !isOuter(entry))),
    name: parent ? name : "base",
  };
  return changed(graph, [
    [
      pointer,
      { name, type, id: newId(), ...Object.fromEntries(Object.entries(value).filter(isOuter)), children: [inner] },
    ],
  ]);
}

/** Declares a slot, and gives it a clip in the first set. */
export function addSlot(graph: Json, name: string, clip?: Json): Json {
  const declared = changed(graph, [["/slots", [...new Set([...slotsOf(graph), name])]]]);
  if (clip === undefined) return declared;
  const withSet = itemsOf(graph, "sets").length ? declared : changed(declared, [["/sets", [{ name: "default" }]]]);
  return changed(withSet, [[below("/sets/0/animations", name), clip]]);
}

/** Nodes that play the slot are not changed. Their errors show the user where to pick another. */
export const removeSlot = (graph: Json, name: string): Json =>
  changed(graph, [
    ["/slots", slotsOf(graph).filter((slot) => slot !== name)],
    ...itemsOf(graph, "sets").map((_, index) => [below(`/sets/${index}/animations`, name), undefined] as const),
  ]);

export const parentFor = (node: GraphNode): GraphNode | undefined =>
  holdsNodes(node) ? node : node.parent && parentFor(node.parent);
