// Edits of a play, as the values to set. Each names as little as it can, so that a saved file changes as little.
import { asList, asNumber, asObject, type Json, type JsonObject, valueAt, without } from "../../document/json";
import type { Shot } from "../../player/TimelineEngine";
import { freeName, round } from "../../ui/format";
import {
  type Action,
  type Block,
  type CastMember,
  castOf,
  FRAMES_A_SECOND,
  indexOf,
  listOf,
  type Script,
} from "./script";

export type Changes = [pointer: string, value: Json | undefined][];

/** `select` is the pointer of what to show afterwards. */
export interface Edit {
  changes: Changes;
  select?: string;
}

/** Which part of a block is dragged. */
export type Grip = "whole" | "start" | "end";

type Play = Json | undefined;

const itemsOf = (play: Play): readonly Json[] => asList(asObject(play)[listOf(play)]);
export const pointOf = ([x = 0, y = 0, z = 0]: number[]): JsonObject => ({
  x: round(x, 2),
  y: round(y, 2),
  z: round(z, 2),
});

/** Whether an event has audio or a clip with a beginning, which a trim of its left end skips. */
const hasBeginning = ({ audio, lipSync, clip, layers, loop }: JsonObject): boolean =>
  Boolean(audio || lipSync || ((clip || layers) && !loop));

/** Where a block would be after a drag of `shift` seconds. */
export function dragged(
  { start, duration, item }: Block,
  grip: Grip,
  shift: number,
  isStep: boolean,
): [number, number] {
  if (grip === "whole") return [Math.max(start + shift, 0), duration];
  if (grip === "end") return [start, Math.max(duration + shift, 0)];
  const skipped = hasBeginning(item) ? asNumber(item.offset) : start;
  const room = isStep ? asNumber(item.from) / FRAMES_A_SECOND : Math.min(start, skipped);
  const trimmed = Math.min(Math.max(shift, -room), duration);
  return [start + trimmed, duration - trimmed];
}

export function reorder(play: Play, from: number, to: number): Edit {
  const [list, items] = [listOf(play), itemsOf(play)];
  if (to === from || to < 0 || to >= items.length) return { changes: [] };
  return {
    changes: [[`/${list}`, items.toSpliced(from, 1).toSpliced(to, 0, items[from] as Json)]],
    select: `/${list}/${to}`,
  };
}

function dragStep(play: Play, { blocks }: Script, block: Block, grip: Grip, shift: number): Edit {
  const [start, duration] = dragged(block, grip, shift, true);
  const from = asNumber(block.item.from);
  const frame = (time: number): number => Math.round(from + time * FRAMES_A_SECOND);
  if (grip === "start") return { changes: [[`${block.pointer}/from`, frame(start - block.start)]] };
  if (grip === "end") return { changes: [[`${block.pointer}/to`, Math.max(frame(duration), from)]] };
  // A step passes another when its leading edge passes that one's middle.
  const edge = shift < 0 ? start : start + duration;
  const place = blocks.filter((each) => each.pointer !== block.pointer && each.start + each.duration / 2 < edge).length;
  return reorder(play, indexOf(block.pointer), place);
}

/** With `actor`, an event also goes over to that one. */
export function drag(play: Play, script: Script, block: Block, grip: Grip, shift: number, actor?: string): Edit {
  if (script.isChain) return dragStep(play, script, block, grip, shift);
  const [start, duration] = dragged(block, grip, shift, false);
  const changes: Changes = [];
  if (start !== block.start) changes.push([`${block.pointer}/start`, round(start)]);
  if (duration !== block.duration) changes.push([`${block.pointer}/duration`, round(duration)]);
  if (grip === "start" && start !== block.start && hasBeginning(block.item))
    changes.push([`${block.pointer}/offset`, round(asNumber(block.item.offset) + start - block.start) || undefined]);
  if (actor !== undefined && block.action !== "camera") changes.push([`${block.pointer}/actor`, actor]);
  return { changes };
}

function insert(play: Play, index: number, item: JsonObject): Edit {
  const list = listOf(play);
  return { changes: [[`/${list}`, itemsOf(play).toSpliced(index, 0, item)]], select: `/${list}/${index}` };
}

/** It goes after the last event that starts no later, which keeps a sorted file sorted. */
function insertEvent(play: Play, event: JsonObject): Edit {
  const last = itemsOf(play).findLastIndex((each) => asNumber(asObject(each).start) <= asNumber(event.start));
  return insert(play, last + 1, event);
}

/** What a new cue starts from. */
export interface Situation {
  time: number;
  actor: string;
  position?: number[];
  heading?: number;
  view?: Shot;
  clip?: string;
  weapon?: string;
}

export const shotFields = ({ position, target, fov }: Shot): JsonObject => ({
  position: pointOf(position),
  target: pointOf(target),
  fov: round(fov, 0),
});

export function addCue(play: Play, action: Action, situation: Situation): Edit {
  const { time, actor, position: [x = 0, y = 0, z = 0] = [], heading = 0, view, clip, weapon } = situation;
  const [start, angle] = [round(time, 2), (heading * Math.PI) / 180];
  if (action === "camera") return insertEvent(play, { start, action, ...(view && shotFields(view)) });
  const events = itemsOf(play).map(asObject);
  // If the play's speech and animation events have no `action`, new ones have none either.
  const isImplied =
    events.some((event) => !event.action) &&
    !events.some((event) => event.action === "speak" || event.action === "animate");
  const fields: Record<typeof action, JsonObject> = {
    animate: clip ? { clip } : {},
    speak: { [isImplied ? "description" : "text"]: "A new line." },
    move: { duration: 1.5, to: pointOf([x + 2 * Math.sin(angle), y, z + 2 * Math.cos(angle)]) },
    turn: { duration: 0.5, heading: Math.round(heading + 90) % 360 },
    expression: { duration: 2, expression: "happy" },
    equip: weapon ? { weapon } : {},
    stop: {},
  };
  const isNamed = !isImplied || (action !== "speak" && action !== "animate");
  return insertEvent(play, { start, actor, ...(isNamed && { action }), ...fields[action] });
}

export const addStep = (play: Play, clip = ""): Edit => insert(play, itemsOf(play).length, { clip });

export function duplicate(play: Play, { item, pointer, start, duration }: Block): Edit {
  if (listOf(play) === "sequence") return insert(play, indexOf(pointer) + 1, { ...item });
  return insertEvent(play, { ...item, start: round(start + (duration || 1)) });
}

export const remove = ({ pointer }: Block): Edit => ({ changes: [[pointer, undefined]], select: "" });

const EVENT_FIELDS: Record<Action, string[]> = {
  animate: ["clip", "layers", "loop", "offset"],
  move: ["to"],
  turn: ["heading"],
  speak: ["audio", "lipSync", "text", "offset"],
  expression: ["expression", "weight"],
  equip: ["weapon", "posture", "slot"],
  stop: [],
  camera: ["position", "target", "fov"],
};

const REQUIRED: Partial<Record<Action, JsonObject>> = {
  move: { to: {} },
  turn: { heading: 0 },
  expression: { expression: "happy" },
};

/** Drops the fields that the new action has no use for. With none, its fields imply the action. */
export function changeAction(item: Readonly<JsonObject>, action: Action | undefined): JsonObject {
  if (action === item.action) return item;
  const kept = action ? EVENT_FIELDS[action] : [...EVENT_FIELDS.animate, ...EVENT_FIELDS.speak];
  const dropped = Object.values(EVENT_FIELDS)
    .flat()
    .filter((key) => !kept.includes(key));
  const added = Object.entries((action && REQUIRED[action]) ?? {}).filter(([key]) => !(key in item));
  // With an action, `description` is only a note.
  if (action === "speak" && !item.action && !item.text && item.description) added.push(["text", item.description]);
  if (action) added.push(["action", action]);
  else dropped.push("action");
  if (action === "stop") dropped.push("duration");
  return { ...without(item, dropped), ...Object.fromEntries(added) };
}

/** The new actor gets the avatar and the idle clip of the last actor, or else `fallback` for an avatar. */
export function addActor(play: Play, fallback: string | undefined): Edit {
  const { actor, actors } = asObject(play);
  const cast = castOf(play);
  const id = freeName(
    "actor",
    cast.map((each) => each.id),
  );
  const { vrm = fallback, idleClip } = asObject(valueAt(play, cast.at(-1)?.pointer ?? "/actor"));
  const added = {
    id,
    ...(vrm ? { vrm } : {}),
    ...(idleClip ? { idleClip } : {}),
    startPosition: pointOf([cast.length * 1.2]),
  };
  if (listOf(play) === "sequence") return { changes: [["/actor", added]], select: "/actor" };
  const all = [...(actor ? [actor] : []), ...asList(actors), added];
  return {
    changes: [
      ["/actor", undefined],
      ["/actors", all],
    ],
    select: `/actors/${all.length - 1}`,
  };
}

export function renameActor(play: Play, { id, pointer }: CastMember, name: string): Edit {
  if (!name) throw new Error("An actor needs a name.");
  const cast = castOf(play);
  if (name !== id && cast.some((each) => each.id === name)) throw new Error(`There is already an actor "${name}".`);
  // If another actor has the old name too, the events stay with that one.
  const hasTwin = cast.some((each) => each.id === id && each.pointer !== pointer);
  const own = itemsOf(play).flatMap((event, index) =>
    !hasTwin && asObject(event).actor === id ? `/timeline/${index}/actor` : [],
  );
  return { changes: [`${pointer}/id`, ...own].map((each) => [each, name]) };
}

/** Removes the actor's cues too. Camera cues that followed it stay. */
export function removeActor(play: Play, { id, pointer }: CastMember): Edit {
  const hasTwin = castOf(play).some((each) => each.id === id && each.pointer !== pointer);
  const events = asList(valueAt(play, "/timeline")).flatMap((event): Json[] => {
    const { actor, ...rest } = asObject(event);
    return actor !== id || hasTwin ? [event] : rest.action === "camera" ? [rest] : [];
  });
  return {
    changes: [
      [pointer, undefined],
      ["/timeline", events],
    ],
    select: "",
  };
}

/** Only for a play with no cues and at most one actor, so nothing is lost. */
export function changeShape(play: Play): Edit {
  const first = valueAt(play, castOf(play)[0]?.pointer ?? "/actor") ?? { id: "actor" };
  const { actor: _one, actors: _all, sequence: _steps, timeline: _events, ...rest } = asObject(play);
  const shape: JsonObject =
    listOf(play) === "sequence" ? { actors: [first], timeline: [] } : { actor: first, sequence: [] };
  return { changes: [["", { ...rest, ...shape }]], select: "" };
}
