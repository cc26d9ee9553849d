// Two versions of a graph as one tree, in which what differs is marked.
import { asObject, asText, type Json, type JsonObject, without } from "../../document/json";
import { type GraphNode, itemsOf, slotsPlayedBy, type Tree, treeOf } from "../../graph/graph";
import { freePlace, savedPlaceOf } from "./layout";

export type Mark = "added" | "removed" | "changed";
type Value = Readonly<JsonObject>;

export const markOf = ({ mark }: Value): Mark | undefined => mark as Mark | undefined;

/** The order of members counts for nothing. */
const textOf = (value: unknown): string =>
  JSON.stringify(value, (_, member) =>
    member === asObject(member)
      ? Object.fromEntries(Object.entries(member).sort(([a], [b]) => (a < b ? -1 : 1)))
      : member,
  );

/** A node also changes when a set gives one of its slots another clip. */
function behaviourOf(node: GraphNode, graph: Json): string {
  const clips = itemsOf(graph, "sets").flatMap(({ animations }) =>
    slotsPlayedBy(node).flatMap((slot) => asObject(animations)[slot] ?? []),
  );
  return textOf([without(node.value, ["children", "transitions", "editor"]), clips]);
}

/** Those that are the same are paired first, and then the others by their targets. */
function compareTransitions(before: Value[], after: Value[]): JsonObject[] {
  const left = [...before];
  function take(test: (old: Value) => boolean): boolean {
    const index = left.findIndex(test);
    return index >= 0 && left.splice(index, 1).length > 0;
  }
  const isKept = after.map((now) => take((old) => textOf(old) === textOf(now)));
  const marked = after.map((now, index) =>
    isKept[index] ? now : { ...now, mark: take((old) => old.to === now.to) ? "changed" : "added" },
  );
  return [...marked, ...left.map((old) => ({ ...old, mark: "removed" }))];
}

/** Nodes are known by their paths, so one that is renamed or moved shows as removed and added. */
export function compareGraphs(before: Json, after: Json): Tree {
  function compare(old: GraphNode | undefined, now: GraphNode | undefined): JsonObject {
    const [oldChildren, children] = [old?.children ?? [], now?.children ?? []];
    const byName = new Map(oldChildren.map((child) => [child.name, child]));
    const names = new Set(children.map(({ name }) => name));
    const taken = children.flatMap(({ value }) => savedPlaceOf(value) ?? []);
    const removed = oldChildren
      .filter(({ name }) => !names.has(name))
      .map((child) => {
        const place = savedPlaceOf(child.value);
        if (place) taken.push(freePlace(taken, place));
        return { ...compare(child, undefined), ...(place && { editor: { ...taken.at(-1) } }) };
      });
    const [was, is] = [itemsOf(old?.value, "transitions"), itemsOf(now?.value, "transitions")];
    const isChanged =
      old && now && (behaviourOf(old, before) !== behaviourOf(now, after) || textOf(was) !== textOf(is));
    return {
      ...(now ?? old)?.value,
      mark: !old ? "added" : !now ? "removed" : isChanged ? "changed" : null,
      transitions: compareTransitions(was, is),
      children: [...children.map((child) => compare(byName.get(child.name), child)), ...removed],
    };
  }
  const rootOf = (graph: Json): GraphNode | undefined => (asObject(graph).root ? treeOf(graph).root : undefined);
  return treeOf({ root: compare(rootOf(before), rootOf(after)) });
}

/** The machines and layers that hold a change, each drawn once: layers show the machines right inside them. */
export function scopesOf({ nodes }: Tree): GraphNode[] {
  const holders = nodes.filter(({ value }) => asText(value.mark)).map((node) => node.parent ?? node);
  return [...new Set(holders)].filter(
    ({ type, parent }) => !(type === "stateMachine" && parent?.type === "layers" && holders.includes(parent)),
  );
}
