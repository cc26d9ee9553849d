// Reading and changing what a set puts in a slot, which is either the name of a clip or an object.
import {
  asList,
  asNumber,
  asObject,
  isObject,
  type Json,
  type JsonObject,
  valueAt,
  withValue,
} from "../../document/json";
import { itemsOf } from "../../graph/graph";
import type { ClipRecipe, Footfall } from "../../runtime/SlotClip";
import { changed } from "./names";

export function entryAt(graph: Json, at: string): Readonly<JsonObject> {
  const value = valueAt(graph, at);
  return typeof value === "string" ? { clip: value } : isObject(value) ? value : { length: 1 };
}

/** Sets a value inside an entry. An entry that has nothing but its `clip` is written as that name alone. */
export function putInEntry(graph: Json, at: string, inside: string, value: Json | undefined): Json {
  const entry = asObject(withValue(entryAt(graph, at), inside, value));
  const withSet = itemsOf(graph, "sets").length ? graph : changed(graph, [["/sets", [{ name: "default" }]]]);
  return changed(withSet, [
    [at, typeof entry.clip === "string" && Object.keys(entry).length === 1 ? entry.clip : entry],
  ]);
}

export function recipeOf(graph: Json, at: string, rig: string): ClipRecipe {
  const { clip, length, from, to, mirror } = entryAt(graph, at);
  const { rootMotion, feet } = asObject(graph);
  return { rig: rig || undefined, rootMotion, legs: asObject(feet).legs, clip: { clip, length, from, to, mirror } };
}

/** The footfalls take the place of the clip's earlier events of those names. */
export function withFootfalls(graph: Json, at: string, footfalls: Footfall[]): Json {
  if (footfalls.length === 0) return graph;
  const events = itemsOf(entryAt(graph, at), "events");
  const others = events.filter(({ name }) => !footfalls.some((each) => each.name === name));
  // An earlier marker passes on its data.
  const markers = footfalls.map((each) => ({ ...events.find(({ name }) => name === each.name), ...each }));
  return putInEntry(graph, at, "/events", [...others, ...markers]);
}

export type Key = [phase: number, value: number];

export const keysOfCurve = (curve: Json | undefined): Key[] =>
  asList(curve).map((key) => [asNumber(asList(key)[0]), asNumber(asList(key)[1])]);

/** A curve with one more key, in its place by phase. One that was on that phase gives way. */
export const withKey = (keys: Key[], key: Key): Key[] =>
  [...keys.filter(([phase]) => phase !== key[0]), key].sort(([a], [b]) => a - b);
