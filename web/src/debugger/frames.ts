// One form for frames, whether a game streamed them or the server replayed them, and queries over them.

import type { Schemas } from "../api/client";
import type { LiveSchemas, MessageOf } from "../api/live";
import { asList, asNumber, asObject, asText } from "../document/json";
import { nameOf } from "../project/paths";
import type { Pose } from "../runtime/Poser";
import { countWhile } from "../ui/lists";

export interface Active {
  path: string;
  /** The path of the layer that it plays in; empty for the base. */
  layer: string;
  weight: number;
  phase: number;
  clips: { slot: string; weight: number }[];
}

export interface Frame {
  step: number;
  time: number;
  inputs: Record<string, unknown>;
  active: Active[];
  /** Those that close a window are left out, as `windows` shows that. */
  events: string[];
  windows: string[];
  curves: Record<string, number>;
  /** Triggers whose press no switch has used yet, each with what it waits for. */
  waiting: Record<string, string>;
  set?: string;
  pose?: Pose;
}

export type WeaponChange = LiveSchemas["PastWeapon"];

/** A game may send a bare name in place of an object. */
const listOf = (items: unknown, key: string) =>
  asList(items).map((item) => asObject(typeof item === "string" ? { [key]: item } : item));

/** A game that doesn't number its frames has them follow `before`, at 60 a second. */
export function readFrame(given: MessageOf<"frame"> | Schemas["Frame"], before?: Frame): Frame {
  const step = asNumber(given.step, (before?.step ?? -1) + 1);
  const { transforms, morphs } = asObject(given.pose);
  return {
    step,
    time: asNumber(given.time, step / 60),
    inputs: asObject(given.inputs),
    active: listOf(given.active, "path").map(({ path, layer, weight, phase, clips }) => ({
      path: asText(path),
      layer: asText(layer),
      weight: asNumber(weight, 1),
      phase: asNumber(phase),
      clips: listOf(clips, "slot").map((clip) => ({ slot: asText(clip.slot), weight: asNumber(clip.weight, 1) })),
    })),
    events: listOf(given.events, "name").flatMap(({ name, window }) => (window === "close" ? [] : asText(name))),
    windows: listOf(given.windows, "name").map(({ name }) => asText(name)),
    curves: asObject(given.curves) as Record<string, number>,
    waiting: Object.fromEntries(
      listOf(given.waiting, "name").map(({ name, path, seconds }) => [
        asText(name),
        path ? `for ${nameOf(asText(path))}` : `${asNumber(seconds).toFixed(2)} s`,
      ]),
    ),
    set: given.set === undefined ? undefined : String(given.set),
    pose: given.pose && {
      transforms: Float32Array.from(asList(transforms) as number[]),
      morphs: asList(morphs) as number[],
    },
  };
}

/** The index of the last frame that is not after `step`, or else 0. Steps rise, but may have gaps. */
export function indexAt(frames: readonly Frame[], step: number): number {
  return Math.max(countWhile(frames.length, (index) => (frames[index] as Frame).step <= step) - 1, 0);
}

export interface Activity {
  weight: number;
  /** It is fading in. */
  isRising: boolean;
  phase?: number;
  clips?: Active["clips"];
}

/** Each layer has the whole of its parent's share, so a node's weight is that of its heaviest layer. */
function weightsOf(frame: Frame | undefined): Map<string, number> {
  const sums = new Map<string, number>();
  const weights = new Map<string, number>();
  for (const { path, layer, weight } of frame?.active ?? [])
    for (let at = path; at; at = at.slice(0, Math.max(at.lastIndexOf("/"), 0))) {
      const sum = (sums.get(`${layer}\n${at}`) ?? 0) + weight;
      sums.set(`${layer}\n${at}`, sum);
      weights.set(at, Math.min(Math.max(weights.get(at) ?? 0, sum), 1));
    }
  return weights;
}

/** What plays in a frame, by path, with the machines and layers that hold it. */
export function activityOf(frame: Frame | undefined, before?: Frame): Map<string, Activity> {
  const earlier = weightsOf(before ?? frame);
  return new Map(
    [...weightsOf(frame)].map(([path, weight]) => {
      const { phase, clips } = frame?.active.find((each) => each.path === path) ?? {};
      return [path, { weight, phase, clips, isRising: weight > (earlier.get(path) ?? -1) + 1e-6 }];
    }),
  );
}

export const layersOf = (frames: readonly Frame[]): string[] => {
  const layers = new Set<string>();
  for (const { active } of frames) for (const { layer } of active) layers.add(layer);
  return [...layers];
};

/** The names that any of the frames has, in the order of the alphabet, so that rows keep their places. */
export function namesIn(frames: readonly Frame[], namesOf: (frame: Frame) => string[], known: string[]): string[] {
  const names = new Set(known);
  for (const frame of frames) for (const name of namesOf(frame)) names.add(name);
  return [...names].sort();
}

/** A run of steps, from `first` up to but not including `end`. */
export interface Span {
  name: string;
  first: number;
  end: number;
}

/** The runs of frames to which `nameAt` gives one name. */
export function spansOf(frames: readonly Frame[], nameAt: (frame: Frame) => string | undefined): Span[] {
  const spans: Span[] = [];
  frames.forEach((frame, index) => {
    const [name, last] = [nameAt(frame), spans.at(-1)];
    const end = frames[index + 1]?.step ?? frame.step + 1;
    if (last && last.name === name && last.end === frame.step) last.end = end;
    else if (name !== undefined) spans.push({ name, first: frame.step, end });
  });
  return spans;
}

export function heaviestIn({ active }: Frame, layer: string): string | undefined {
  let heaviest: Active | undefined;
  for (const each of active) if (each.layer === layer && each.weight > (heaviest?.weight ?? -1)) heaviest = each;
  return heaviest?.path;
}

/** The nearest step after `step`, or before it, that enters a node or fires an event. */
export function nextChange(frames: readonly Frame[], step: number, direction: 1 | -1): number | undefined {
  for (let index = indexAt(frames, step) + direction; frames[index]; index += direction) {
    const [frame, before = frame] = [frames[index] as Frame, frames[index - 1]];
    if (frame.events.length || frame.active.some(({ path }) => !before.active.some((each) => each.path === path)))
      return frame.step;
  }
  return undefined;
}

/** What each slot holds in a step. */
export function weaponsAt(changes: readonly WeaponChange[], step: number): Map<string, WeaponChange> {
  const held = new Map<string, WeaponChange>();
  for (const change of changes) {
    if (change.step > step) break;
    if (change.type === "weapon.attached") held.set(change.slot ?? "rightHand", change);
    if (change.type === "weapon.detached") held.delete(change.slot ?? "rightHand");
  }
  return held;
}

/** The first step of `replayed` in which `shown` has other nodes, weights or events. Steps that it lacks don't count. */
export function firstDifference(replayed: readonly Frame[], shown: readonly Frame[]): number | undefined {
  const isSame = (a: Frame, b: Frame): boolean =>
    String(a.events) === String(b.events) &&
    a.active.length === b.active.length &&
    a.active.every(({ path, weight }, i) => path === b.active[i]?.path && Math.abs(weight - b.active[i].weight) < 1e-3);
  return replayed.find((frame) => {
    const other = shown[indexAt(shown, frame.step)];
    return other?.step === frame.step && !isSame(frame, other);
  })?.step;
}
