// Adding, renaming and removing weapons, each as one step in the arsenal and its side file.
import type { Schemas } from "../../api/client";
import type { Document } from "../../document/Document";
import { asList, asObject, asText, below, isObject, type Json, without } from "../../document/json";

/** The entries of a side file that give this tree. */
export const entriesOf = ({ upgrades }: Schemas["UpgradeTree"]): Json[] =>
  upgrades.map(({ weapon, after, cost }) => ({ weapon, ...(after ? { after } : {}), ...(cost ? { cost } : {}) }));

/** What the side file must hold for a weapon to attack in the same way under another key. */
async function attackOf(document: Document, key: string): Promise<Json | undefined> {
  const attack = document.get(below("side/weapons", key));
  if (asObject(attack).controller !== undefined) return attack;
  const { weapons } = await document.call<Schemas["ResolvedArsenal"]>({ route: "resolved" });
  const controller = weapons.find((each) => each.key === key)?.attack.controller ?? "swing";
  // These two follow from the slot. Any other follows from the weapon's name.
  return ["swing", "straight"].includes(controller) ? attack : { controller, ...asObject(attack) };
}

/** With `model`, the new weapon also takes that one's attack. It stays out of the upgrade tree. */
export async function addWeapon(document: Document, key: string, fields: Json, model?: string): Promise<void> {
  const attack = model === undefined ? undefined : await attackOf(document, model);
  const changes: [string, Json][] = [[below("", key), fields]];
  if (attack !== undefined) changes.push([below("side/weapons", key), attack]);
  document.setAll(changes);
}

/** Its attack and its place in the upgrade tree go along, also those that it had only by its key. */
export async function renameWeapon(document: Document, from: string, to: string): Promise<void> {
  const attack = await attackOf(document, from);
  const usual = document.get("side/upgrades") ? [] : entriesOf(await document.call({ route: "upgrades" }));
  const gesture = `rename ${from}`;
  await document.renameKey(below("", from), to, gesture);
  const upgrades = asList(document.get("side/upgrades") ?? usual).map(asObject);
  const renamed = upgrades.map((each) => ({
    ...each,
    ...(each.weapon === from && { weapon: to }),
    ...(each.after === from && { after: to }),
  }));
  const isInTree = upgrades.some(({ weapon }) => weapon === from);
  document.setAll(
    [
      [below("side/weapons", to), attack],
      [below("side/weapons", from), undefined],
      ["side/upgrades", isInTree ? renamed : document.get("side/upgrades")],
    ],
    gesture,
  );
}

/** A removed weapon's children take its place in the upgrade tree. */
export function upgradesWithout(upgrades: Json[], keys: string[]): Json[] {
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
