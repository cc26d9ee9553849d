// Renames that also update every use of the name. Each throws an error for the user if the name is not available.
import { asList, asObject, asText, below, type Json, type JsonObject, valueAt, withValue } from "../../document/json";
import { itemsOf, namesOf, nodeAt, slotsOf, transitionsOf, treeOf } from "../../graph/graph";
import { isUsableName, renameIn } from "../../runtime/conditions";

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
  const { name, parent } = nodeAt(treeOf(graph), pointer);
  const siblings = parent?.children ?? [];
  const names = siblings.map((each) => each.name);
  check(to, names);
  if (to.includes("/")) throw new Error(`A node's name is part of a path, so it has no "/".`);
  const ways = isShared(name, names) ? [] : siblings.flatMap(transitionsOf).filter(({ value }) => value.to === name);
  return changed(graph, [[below(pointer, "name"), to], ...ways.map((way) => [below(way.pointer, "to"), to] as const)]);
}

/** An input or a constant. */
export function renameValue(graph: Json, pointer: string, to: string): Json {
  const from = nameAt(graph, pointer);
  const names = [...namesOf(graph, "inputs"), ...namesOf(graph, "constants")];
  check(to, names);
  if (!isUsableName(to))
    throw new Error(`A condition could not name "${to}". Use letters, digits and _, and no word such as "not".`);
  if (isShared(from, names)) return changed(graph, [[below(pointer, "name"), to]]);
  // A keyword such as "not" in a condition is not a use of the name, so leave it.
  const conditions = holdersOf(graph, "transitions").flatMap(([at, { condition }]) =>
    typeof condition === "string" && isUsableName(from)
      ? [[below(at, "condition"), renameIn(condition, from, to)] as const]
      : [],
  );
  return changed(graph, [
    [below(pointer, "name"), to],
    ...conditions,
    ...uses(graph, ["input", "inputX", "inputY"], from, to),
  ]);
}

export function renameSlot(graph: Json, from: string, to: string): Json {
  check(to, slotsOf(graph));
  const declared = asList(asObject(graph).slots).indexOf(from);
  const sets = itemsOf(graph, "sets").flatMap(({ animations }, index) => {
    const clips = Object.entries(asObject(animations)).map(([slot, clip]) => [slot === from ? to : slot, clip]);
    return Object.hasOwn(asObject(animations), from)
      ? [[`/sets/${index}/animations`, Object.fromEntries(clips)] as const]
      : [];
  });
  return changed(graph, [
    ...(declared < 0 ? [] : [[`/slots/${declared}`, to] as const]),
    ...sets,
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
