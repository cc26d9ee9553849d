// Taking unsaved work along to a new branch. A page stores its work once more as it closes, so the next page moves it.
import { storageName } from "../project/branches";
import { ownName } from "../session/session";
import { remember } from "../ui/remember";

const PENDING = "backlot.carry";

/** How the keys of one branch's unsaved work begin. A path in quotes and "]" follow. */
export const keyStart = (name = storageName()): string =>
  `backlot.unsaved.${JSON.stringify([ownName(), name]).slice(0, -1)},`;

/** A draft that is open belongs to its branch, so that work stays. */
export function movableWork(name = storageName()): string[] {
  const keys = Array.from({ length: localStorage.length }, (_, index) => localStorage.key(index) ?? "");
  return keys.filter((key) => key.startsWith(keyStart(name)) && !JSON.parse(localStorage.getItem(key) ?? "{}").draft);
}

export const carryWorkTo = (branch: string): void =>
  sessionStorage.setItem(PENDING, JSON.stringify([storageName(), storageName(branch)]));

export function takeCarriedWork(): void {
  const [from, to] = JSON.parse(sessionStorage.getItem(PENDING) ?? "[]");
  sessionStorage.removeItem(PENDING);
  for (const key of to === storageName() ? movableWork(from) : []) {
    const record = localStorage.getItem(key) ?? "";
    const moved = keyStart() + key.slice(keyStart(from).length);
    if (localStorage.getItem(moved) !== null) continue;
    // There may be no room for both.
    localStorage.removeItem(key);
    if (!remember(moved, record)) remember(key, record);
  }
}
