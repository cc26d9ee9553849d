// A play's JSON as the timeline shows it. It is read from the document, so it is there at once and in spite of errors.
import { asList, asNumber, asObject, asText, isObject, type Json, type JsonObject } from "../../document/json";
import type { Cue, Performance } from "../../player/performance";
import { stemOf } from "../../project/paths";
import { round } from "../../ui/format";
import { groupBy } from "../../ui/lists";

export type Action = Cue["action"];
export const ACTIONS: Action[] = ["animate", "move", "turn", "speak", "expression", "equip", "stop", "camera"];
export const FRAMES_A_SECOND = 60;

/** An event of a timeline, or a step of a chain. */
export interface Block {
  pointer: string;
  item: JsonObject;
  /** An event that both speaks and animates counts as speech. */
  action: Action;
  /** The key of its track. */
  track: string;
  label: string;
  start: number;
  duration: number;
  /** When another cue replaces it, if that is after its own end. Infinity if none does. */
  lastsUntil?: number;
  audio?: string;
}

export interface CastMember {
  id: string;
  pointer: string;
}

export interface Script {
  isChain: boolean;
  cast: CastMember[];
  /** By their start. */
  blocks: Block[];
  duration: number;
}

/** The server's cues, with the value that they were made from. */
export interface Compiled {
  play: Json | undefined;
  performance: Performance;
}

export const CAMERA_TRACK = "camera";
export const trackOf = (actor: string): string => `actor ${actor}`;
export const isChain = (play: Json | undefined): boolean => "sequence" in asObject(play);
export const listOf = (play: Json | undefined): "sequence" | "timeline" => (isChain(play) ? "sequence" : "timeline");
export const indexOf = (pointer: string): number => Number(pointer.split("/")[2]);

export function castOf(play: Json | undefined): CastMember[] {
  const { actor, actors } = asObject(play);
  const all = asList(actors).map((each, index) => ({ id: asText(asObject(each).id), pointer: `/actors/${index}` }));
  return isObject(actor) ? [{ id: asText(actor.id), pointer: "/actor" }, ...all] : all;
}

function actionOf(event: JsonObject): Action {
  const speaks = event.audio || event.lipSync || event.text || event.description;
  return ACTIONS.find((action) => action === event.action) ?? (speaks ? "speak" : "animate");
}

function clipLabel({ clip, body, root, layers }: JsonObject): string {
  const path = asText(body ?? asObject(layers).BODY ?? clip ?? root ?? Object.values(asObject(layers))[0]);
  return path.split("#")[1] || stemOf(path) || "No clip";
}

const LABELS: Record<Action, (event: JsonObject) => string> = {
  animate: (event) => asText(event.name) || clipLabel(event),
  move: ({ to }) => `To ${round(asNumber(asObject(to).x), 1)}, ${round(asNumber(asObject(to).z), 1)}`,
  turn: ({ heading }) => `${round(asNumber(heading), 0)}°`,
  speak: ({ text, description, audio }) => asText(text ?? description) || stemOf(asText(audio)) || "No line",
  expression: ({ expression }) => asText(expression, "No expression"),
  equip: ({ weapon, posture }) => asText(posture) || asText(weapon) || "Put away",
  stop: () => "Stop",
  camera: ({ actor, target }) => (actor && !target ? `On ${asText(actor)}` : "Shot"),
};

/** What decides how long an item is when it doesn't say. */
const filesOf = ({ action, clip, layers, body, root, audio, lipSync, from, offset }: JsonObject): string =>
  JSON.stringify([action, clip, layers, body, root, audio, lipSync, from, offset]);

/** Gives an item's length and end. An item edited since the last compile borrows from one with the same files. */
function measure(compiled: Compiled | undefined): (item: JsonObject) => { duration: number; end?: number } {
  const items = asList(asObject(compiled?.play)[listOf(compiled?.play)]);
  const exact = new Map<Json, { duration: number; end: number }>();
  const natural = new Map<string, number>();
  for (const [pointer, cues] of groupBy(compiled?.performance.cues ?? [], (cue) => cue.pointer)) {
    const item = asObject(items[indexOf(pointer)]);
    const duration = Math.max(...cues.map((cue) => cue.duration));
    exact.set(item, { duration, end: Math.max(...cues.map(({ end }) => end ?? Infinity)) });
    if (item.duration === undefined && typeof item.to !== "number") natural.set(filesOf(item), duration);
  }
  return (item) => {
    const known = exact.get(item);
    if (known) return known;
    const frames = asNumber(item.to, Number.NaN) - asNumber(item.from);
    const guess = natural.get(filesOf(item)) ?? Number(["animate", "speak"].includes(actionOf(item)));
    return { duration: Math.max(asNumber(item.duration, Number.isNaN(frames) ? guess : frames / FRAMES_A_SECOND), 0) };
  };
}

export function readScript(play: Json | undefined, compiled?: Compiled): Script {
  const [list, cast, lengthOf] = [listOf(play), castOf(play), measure(compiled)];
  let duration = 0;
  const blocks = asList(asObject(play)[list]).map((each, index): Block => {
    const item = asObject(each);
    const isStep = list === "sequence";
    const action = isStep ? "animate" : actionOf(item);
    const { duration: length, end = 0 } = lengthOf(item);
    const start = isStep ? duration : Math.max(asNumber(item.start), 0);
    duration = Math.max(duration, start + length);
    return {
      pointer: `/${list}/${index}`,
      item,
      action,
      track: action === "camera" ? CAMERA_TRACK : trackOf(isStep ? (cast[0]?.id ?? "") : asText(item.actor)),
      label: LABELS[action](item),
      start,
      duration: length,
      lastsUntil: end > start + length + 1e-6 ? end : undefined,
      audio: asText(item.audio) || undefined,
    };
  });
  return { isChain: isChain(play), cast, blocks: blocks.sort((a, b) => a.start - b.start), duration };
}

/** The actor, event or step that holds a value; else "", the play itself. */
export const holderOf = (pointer: string): string =>
  /^\/(actor(?=\/|$)|(actors|timeline|sequence)\/\d+)/.exec(pointer)?.[0] ?? "";
