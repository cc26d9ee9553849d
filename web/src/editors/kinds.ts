// The table of kinds, which is all that the shell knows of the editors. Each loads when it is first shown.
import {
  Box,
  Boxes,
  Braces,
  Clapperboard,
  Crosshair,
  Disc3,
  File,
  FileText,
  Footprints,
  Image,
  type LucideIcon,
  Settings,
  Sword,
  Table2,
  Volume2,
  Workflow,
} from "lucide-react";
import { type ComponentType, lazy } from "react";
import type { Kind } from "../api/client";
import type { JsonObject } from "../document/json";
import type { ReviewProps } from "../document/review";
import type { ViewerProps } from "../document/viewer";
import { isModel, isPicture, isSound, isText } from "../project/paths";

interface KindView {
  noun: string;
  icon: LucideIcon;
  colour: string;
  /** One sentence, for a first visit. A kind that people don't write has none. */
  summary?: string;
  editor?: ComponentType;
  /** Shown in place of the text editor, for a kind with no editor. */
  viewer?: ComponentType<ViewerProps>;
  /** Shows in a proposal what a change does. */
  review?: ComponentType<ReviewProps>;
  /** What a new one holds, for a kind that the server has no templates of. */
  blank?: (name: string) => JsonObject;
}

export const KINDS: Record<Kind, KindView> = {
  weapons: {
    noun: "weapon",
    icon: Sword,
    colour: "var(--accent)",
    summary: "Place a weapon in a character's hand with gizmos, and test it in an animation.",
    editor: lazy(() => import("./weapons/WeaponsDesigner")),
    review: lazy(() => import("./weapons/WeaponReview")),
  },
  graphs: {
    noun: "animation graph",
    icon: Workflow,
    colour: "var(--info)",
    summary: "Wire states and blends, attach to a running character, and ask why a transition did not fire.",
    editor: lazy(() => import("./animator/Animator")),
    review: lazy(() => import("./animator/GraphReview")),
    blank: () => ({
      type: "BacklotGraph",
      schemaVersion: "1.0",
      root: { name: "root", type: "stateMachine", children: [{ name: "idle", type: "empty", selectable: true }] },
    }),
  },
  plays: {
    noun: "play",
    icon: Clapperboard,
    colour: "var(--pink)",
    summary: "Direct actors on a timeline: moves, clips, speech and cameras.",
    editor: lazy(() => import("./director/Director")),
    blank: (title) => ({ metadata: { title }, actors: [{ id: "actor" }], timeline: [] }),
  },
  arsenals: {
    noun: "arsenal",
    icon: Crosshair,
    colour: "var(--good)",
    summary: "Tune weapons in a table, fire them on the range, and compare their balance.",
    editor: lazy(() => import("./arsenal/ArsenalEditor")),
    review: lazy(() => import("./arsenal/ArsenalReview")),
    blank: () => ({ SWORD: { name: "Sword", slotType: "melee", damage: 10, weaponSpeed: 5, weaponDuration: 30 } }),
  },
  "model-settings": {
    noun: "model settings",
    icon: Boxes,
    colour: "var(--violet)",
    summary: "Give props a shape, a mass and a bounce, and drop them to see.",
    editor: lazy(() => import("./model-settings/ModelSettingsEditor")),
    blank: () => ({ 1: { name: "ball", shape: "sphere", radius: 0.12, offset: [0, 0, 0], mass: 0.6, bounce: 0.8 } }),
  },
  recordings: {
    noun: "recording",
    icon: Disc3,
    colour: "var(--error)",
    viewer: lazy(() => import("./recordings/RecordingView")),
    review: lazy(() => import("./recordings/RecordingReview")),
  },
  data: { noun: "data file", icon: Table2, colour: "var(--warning)", editor: lazy(() => import("./data/DataEditor")) },
  schemas: { noun: "schema", icon: Braces, colour: "var(--dim)" },
  settings: { noun: "settings file", icon: Settings, colour: "var(--dim)" },
};

export const askToMakeSchema = async (path: string): Promise<boolean> =>
  (await import("./data/make-schema")).askToMakeSchema(path);

/** The kinds that people create and edit. */
export const KIND_NAMES = (Object.keys(KINDS) as Kind[]).filter((kind) => KINDS[kind].summary);

const OTHER_ICONS: [(path: string) => boolean, LucideIcon][] = [
  [isModel, Box],
  [(path) => /\.(vrma|bvh)$/i.test(path), Footprints],
  [isPicture, Image],
  [isSound, Volume2],
  [isText, FileText],
];

export function lookOf(path: string, kind?: Kind | null): { icon: LucideIcon; colour: string } {
  return kind ? KINDS[kind] : { icon: OTHER_ICONS.find(([test]) => test(path))?.[1] ?? File, colour: "var(--dim)" };
}
