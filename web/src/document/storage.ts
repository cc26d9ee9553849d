// Unsaved work, kept in the browser after each edit so that it survives a reload, a crash or a lost connection.
import { ownName } from "../app/session";
import { useProject } from "../workspace/project";
import { type Part, partOf, patchOf } from "./part";
import { applyPatch, type Operation } from "./patch";

interface Kept {
  schemaVersion: "1.0";
  revision: number;
  /** Left out for a long text that the server has. */
  text?: string;
  patch: Operation[];
}

const LONG_TEXT = 200_000;
const keyOf = (path: string): string =>
  `backlot.unsaved.${JSON.stringify([ownName(), useProject.getState().id, path])}`;

export const hasKept = (path: string): boolean => localStorage.getItem(keyOf(path)) !== null;
export const forget = (path: string): void => localStorage.removeItem(keyOf(path));

/** Returns false when the browser has no room. */
export function keep(path: string, part: Part, saved: Part): boolean {
  const isOnServer = part.text.length > LONG_TEXT && part.revision === saved.revision && part.text === saved.text;
  const kept: Kept = {
    schemaVersion: "1.0",
    revision: part.revision,
    text: isOnServer ? undefined : part.text,
    patch: patchOf(part),
  };
  try {
    localStorage.setItem(keyOf(path), JSON.stringify(kept));
    return true;
  } catch {
    return false;
  }
}

export async function restore(path: string, textAt: (revision: number) => Promise<string>): Promise<Part | undefined> {
  const kept: Kept | null = JSON.parse(localStorage.getItem(keyOf(path)) ?? "null");
  if (!kept) return undefined;
  const part = partOf(kept.text ?? (await textAt(kept.revision)), kept.revision);
  return part.parsed === undefined ? part : { ...part, value: applyPatch(part.parsed, kept.patch) };
}
