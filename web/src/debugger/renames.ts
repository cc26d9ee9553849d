// Follows the renames in a graph, so that a breakpoint or an override can go along with what it names.
import type { Json } from "../document/json";
import { eventsOf, namesOf, treeOf } from "../graph/graph";
import { renameIn } from "../runtime/conditions";
import type { Control } from "./controls";

const LISTS = {
  node: (graph?: Json) => treeOf(graph).nodes.map(({ path }) => path),
  value: (graph?: Json) => [...namesOf(graph, "inputs"), ...namesOf(graph, "constants")],
  set: (graph?: Json) => namesOf(graph, "sets"),
  chain: (graph?: Json) => namesOf(graph, "ik"),
  event: eventsOf,
};
type Sort = keyof typeof LISTS;

const SORTS: Partial<Record<Control["action"], Sort>> = {
  state: "node",
  breakOnState: "node",
  input: "value",
  breakWhen: "value",
  set: "set",
  ik: "chain",
  breakOnEvent: "event",
};

export class Renames {
  private graph?: Json;
  /** For each sort, what each former name is now. */
  private readonly names = new Map<string, Map<string, string>>();

  /** Call it with each version. A rename is a new name in the place of one that has gone. */
  see(graph: Json | undefined): void {
    for (const [sort, list] of Object.entries(LISTS)) {
      const [before, now] = [list(this.graph), list(graph)];
      if (before.length !== now.length) continue;
      const [had, has] = [new Set(before), new Set(now)];
      const known = this.names.get(sort) ?? new Map<string, string>();
      before.forEach((from, index) => {
        const to = now[index] as string;
        if (has.has(from) || had.has(to)) return;
        for (const [former, name] of known) if (name === from) known.set(former, to);
        known.set(from, to).delete(to);
      });
      this.names.set(sort, known);
    }
    this.graph = graph;
  }

  /** The `name` that the control needs in the newest version. */
  nameFor({ action, name = "" }: Control): string {
    const known = this.names.get(SORTS[action] ?? "") ?? new Map<string, string>();
    if (action !== "breakWhen") return known.get(name) ?? name;
    return [...known].reduce((condition, [from, to]) => renameIn(condition, from, to), name);
  }
}
