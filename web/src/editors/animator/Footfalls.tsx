// Finds where the feet of clips come down and lift, and marks those phases, so that a blend keeps the clips in step.
import { Footprints } from "lucide-react";
import type { ReactNode } from "react";
import { below, type Json, valueAt } from "../../document/json";
import { itemsOf } from "../../graph/graph";
import { useEditor } from "../../graph/view";
import { useLibrary } from "../../runtime/questions";
import { type Footfall, SlotClip } from "../../runtime/SlotClip";
import { tell } from "../../ui/attempt";
import { Button } from "../../ui/Button";
import { count } from "../../ui/format";
import { recipeOf, withFootfalls } from "./clip-edits";
import { useRigPath } from "./rig";

const entriesOf = (graph: Json, slots: string[]): string[] =>
  itemsOf(graph, "sets")
    .flatMap((_, set) => [...new Set(slots)].map((slot) => below("/sets", set, "animations", slot)))
    .filter((at) => valueAt(graph, at) !== undefined);

/** It acts on the set's clip `at`, or on the clips that any set has for `slots`. */
export function FootfallsButton({ at, slots = [] }: { at?: string; slots?: string[] }): ReactNode {
  const editor = useEditor();
  const library = useLibrary();
  const rig = useRigPath();
  async function find(): Promise<void> {
    const { graph, document } = editor;
    const entries = (at ? [at] : entriesOf(graph, slots)).map((each) => ({ each, now: document.pin(each) }));
    const found: [() => string, Footfall[]][] = [];
    for (const { each, now } of entries) {
      const clip = await SlotClip.open(library, document.path, recipeOf(graph, each, rig));
      try {
        found.push([now, clip.findFootfalls()]);
      } finally {
        clip.dispose();
      }
    }
    editor.change((latest) =>
      found.reduce((marked, [now, footfalls]) => withFootfalls(marked, now(), footfalls), latest),
    );
    const counts = found.map(([, { length }]) => length).filter(Boolean);
    const total = counts.reduce((sum, each) => sum + each, 0);
    tell(total ? `Put ${count(total, "marker")} in ${count(counts.length, "clip")}.` : "No foot lifts and comes down.");
  }
  return (
    <Button
      icon={Footprints}
      look="quiet"
      title="Marks where each foot comes down and lifts"
      disabled={!rig}
      onClick={find}
    >
      Find footfalls
    </Button>
  );
}
