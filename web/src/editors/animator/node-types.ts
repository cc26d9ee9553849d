import {
  CircleDashed,
  FileSymlink,
  Film,
  Layers,
  type LucideIcon,
  MoveHorizontal,
  SlidersHorizontal,
  Timer,
  Triangle,
  Workflow,
} from "lucide-react";
import type { NodeType } from "../../graph/graph";

/** `name` is what a new node is called. */
export const LOOKS: Record<NodeType, { label: string; name: string; icon: LucideIcon; help: string }> = {
  simple: { label: "Clip", name: "clip", icon: Film, help: "Plays one of its clips, picked by weight on entry." },
  blend1d: { label: "1D blend", name: "blend", icon: MoveHorizontal, help: "Blends the two clips next to an input." },
  blend2d: { label: "2D blend", name: "blend", icon: Triangle, help: "Blends the three clips around two inputs." },
  stateMachine: { label: "State machine", name: "machine", icon: Workflow, help: "Plays one of its states at a time." },
  layers: {
    label: "Layers",
    name: "layers",
    icon: Layers,
    help: "Plays all its layers. Later ones override earlier ones.",
  },
  direct: {
    label: "Direct blend",
    name: "direct",
    icon: SlidersHorizontal,
    help: "Plays all its clips, each weighted by an input.",
  },
  timed: { label: "Timed clip", name: "timed", icon: Timer, help: "An input, from 0 to 1, is the clip's phase." },
  graph: { label: "Sub-graph", name: "graph", icon: FileSymlink, help: "Runs another file on this graph's rig." },
  empty: {
    label: "Empty",
    name: "empty",
    icon: CircleDashed,
    help: "Changes nothing, so what is below shows through.",
  },
};
