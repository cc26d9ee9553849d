// Renames that also update every use of the name. Each throws an error for the user if the name is not available.
import { asList, asObject, asText, below, type Json, type JsonObject, valueAt, withValue } from "../../document/json";
import {
  curvesOf,
  expressionsOf,
  type GraphNode,
  itemsOf,
  namesOf,
  nodeAt,
  slotsOf,
  transitionsOf,
  treeOf,
  windowsOf,
} from "../../graph/graph";
import { isUsableName, renameArgument, renameIn } from "../../runtime/conditions";

export type Changes = (readonly [string, Json | undefined])[];

export const changed = (graph: Json, changes: Changes): Json =>
  changes.reduce((value, [pointer, next]) => withValue(value, pointer, next) as Json, graph);

function check(name: string, taken: string[]): void {
  if (!name.trim()) throw new Error("It needs a name.");
  if (taken.includes(name)) throw new Error(`The name "${name}" is taken.`);
}

/** If another item has the old name too, the uses keep referring to that item. */
const isShared = (name: string, names: string[]): boolean => names.indexOf(name) !== names.lastIndexOf(name);

/** Every node, and every item of its list `key`, by pointer. */
const holdersOf = (graph: Json, key: string): [string, Readonly<JsonObject>][] =>
  treeOf(graph).nodes.flatMap(({ pointer, value }): [string, Readonly<JsonObject>][] => [
    [pointer, value],
    ...itemsOf(value, key).map((item, index): [string, Readonly<JsonObject>] => [below(pointer, key, index), item]),
  ]);

const uses = (graph: Json, keys: string[], from: string, to: string | undefined): Changes =>
  holdersOf(graph, "animations").flatMap(([pointer, holder]) =>
    keys.filter((key) => holder[key] === from).map((key) => [below(pointer, key), to] as const),
  );

const nameAt = (graph: Json, pointer: string): string => asText(valueAt(graph, below(pointer, "name")));

export function renameNode(graph: Json, pointer: string, to: string): Json {
  const tree = treeOf(graph);
  const node = nodeAt(tree, pointer);
  const { name, parent } = node;
  const siblings = parent?.children ?? [];
  const names = siblings.map((each) => each.name);
  check(to, names);
  if (to.includes("/")) throw new Error(`A node's name is part of a path, so it has no "/".`);
  const ways = (isShared(name, names) ? [] : tree.nodes.flatMap(transitionsOf)).flatMap((way): Changes => {
    const depth = way.targets.indexOf(node);
    return depth < 0 ? [] : [[below(way.pointer, "to"), asText(way.value.to).split("/").with(depth, to).join("/")]];
  });
  return changed(graph, [[below(pointer, "name"), to], ...ways]);
}

const rewritten = (graph: Json, rewrite: (expression: string) => string): Changes =>
  expressionsOf(graph).map(([at, text]) => [at, rewrite(text)]);

/** An input or a constant. `inputsOf` names the inputs of a node's sub-graph, which go on getting its value. */
export function renameValue(graph: Json, pointer: string, to: string, inputsOf?: (node: GraphNode) => string[]): Json {
  const from = nameAt(graph, pointer);
  const names = [...namesOf(graph, "inputs"), ...namesOf(graph, "constants")];
  check(to, names);
  if (!isUsableName(to))
    throw new Error(`A condition could not name "${to}". Use letters, digits and _, and no word such as "not".`);
  if (isShared(from, names)) return changed(graph, [[below(pointer, "name"), to]]);
  // A keyword such as "not" in a condition is not a use of the name, so leave it.
  const expressions = rewritten(graph, (text) => (isUsableName(from) ? renameIn(text, from, to) : text));
  const fed = treeOf(graph).nodes.filter(
    (node) => inputsOf?.(node).includes(from) && !Object.hasOwn(asObject(node.value.inputs), from),
  );
  return changed(graph, [
    [below(pointer, "name"), to],
    ...expressions,
    ...uses(graph, ["input", "inputX", "inputY"], from, to),
    ...fed.map((node) => [below(node.pointer, "inputs", from), to] as const),
  ]);
}

/** An object with one key renamed, in its place. */
export function renameKey(graph: Json, pointer: string, from: string, to: string): Json {
  const members = asObject(valueAt(graph, pointer));
  check(to, Object.keys(members));
  const renamed = Object.entries(members).map(([key, value]) => [key === from ? to : key, value]);
  return changed(graph, [[pointer, Object.fromEntries(renamed)]]);
}

/** When the last window or curve of a name is renamed, the expressions that read it follow. */
function followSignal(graph: Json, reader: "during" | "curve", from: string, to: string): Json {
  if ((reader === "during" ? windowsOf : curvesOf)(graph).includes(from)) return graph;
  return changed(
    graph,
    rewritten(graph, (text) => renameArgument(text, reader, from, to)),
  );
}

export function renameEvent(graph: Json, pointer: string, to: string): Json {
  check(to, []);
  const renamed = changed(graph, [[below(pointer, "name"), to]]);
  const isWindow = valueAt(graph, below(pointer, "until")) !== undefined;
  return isWindow ? followSignal(renamed, "during", nameAt(graph, pointer), to) : renamed;
}

export const renameCurve = (graph: Json, curves: string, from: string, to: string): Json =>
  followSignal(renameKey(graph, curves, from, to), "curve", from, to);

export function renameSlot(graph: Json, from: string, to: string): Json {
  check(to, slotsOf(graph));
  const declared = asList(asObject(graph).slots).indexOf(from);
  const withSets = itemsOf(graph, "sets").reduce<Json>(
    (each, { animations }, index) =>
      Object.hasOwn(asObject(animations), from) ? renameKey(each, `/sets/${index}/animations`, from, to) : each,
    graph,
  );
  return changed(withSets, [
    ...(declared < 0 ? [] : [[`/slots/${declared}`, to] as const]),
    ...uses(graph, ["slot"], from, to),
  ]);
}

/** A mask, a set or an IK chain. */
export function renameItem(graph: Json, pointer: string, to: string): Json {
  const list = pointer.split("/")[1] ?? "";
  const [from, names] = [nameAt(graph, pointer), namesOf(graph, list)];
  check(to, names);
  const hasUses = list === "masks" && !isShared(from, names);
  return changed(graph, [[below(pointer, "name"), to], ...(hasUses ? uses(graph, ["mask"], from, to) : [])]);
}
