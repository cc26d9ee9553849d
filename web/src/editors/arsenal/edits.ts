// Adding and removing weapons, each as one step in the arsenal and its side file.
import type { Document } from "../../document/Document";
import { asObject, asText, below, isObject, type Json, without } from "../../document/json";

/** With `model`, the new weapon also takes that one's attack. It stays out of the upgrade tree. */
export function addWeapon(document: Document, key: string, fields: Json, model?: string): void {
  const attack = model === undefined ? undefined : document.get(below("side/weapons", model));
  const changes: [string, Json][] = [[below("", key), fields]];
  if (attack !== undefined) changes.push([below("side/weapons", key), attack]);
  document.setAll(changes);
}

/** A removed weapon's children take its place in the upgrade tree. */
function upgradesWithout(upgrades: Json[], keys: string[]): Json[] {
  return keys.reduce((left, key) => {
    const removed = left.find((each) => asObject(each).weapon === key);
    if (!removed) return left;
    const parent = asText(asObject(removed).after);
    return left
      .filter((each) => asObject(each).weapon !== key)
      .map((each) => {
        const { after, ...rest } = asObject(each);
        return after !== key ? each : parent ? { ...rest, after: parent } : rest;
      });
  }, upgrades);
}

export function removeWeapons(document: Document, keys: string[]): void {
  const [attacks, upgrades] = [document.get("side/weapons"), document.get("side/upgrades")];
  document.setAll([
    ["", without(document.get(""), keys)],
    ["side/weapons", isObject(attacks) ? without(attacks, keys) : attacks],
    ["side/upgrades", Array.isArray(upgrades) ? upgradesWithout(upgrades, keys) : upgrades],
  ]);
}
