// Unsaved work, kept in the browser after each edit so that it survives a reload, a crash or a lost connection.
import { isRefusal } from "../api/client";
import { sidePathOf } from "../project/paths";
import { type FileEntry, hasCommit, useProject } from "../project/project";
import { earlierPathsOf } from "../project/renames";
import { remember } from "../ui/remember";
import { keyStart } from "./carry";
import type { OpenedDraft } from "./drafts";
import { type Part, partOf, patchOf } from "./part";
import { applyPatch, type Operation } from "./patch";

interface StoredWork {
  schemaVersion: "1.0";
  /** A commit at which `revision` was known. Without it, the revision's number may now mean another text. */
  commit?: string;
  /** Stands in for `commit` in work that was stored before commits had ids. */
  epoch?: string;
  revision: number;
  /** Left out for a long text that the server has. */
  text?: string;
  patch: Operation[];
  /** The path that `revision` is of, when the file has been renamed since. */
  from?: string;
  draft?: OpenedDraft;
}

const LONG_TEXT = 200_000;
const keyOf = (path: string): string => `${keyStart()}${JSON.stringify(path)}]`;

/** Whether there is unsaved work on a file or on its side file, be it open or not. */
export const hasUnsavedWork = ({ path, kind }: FileEntry): boolean =>
  [path, ...(kind ? [sidePathOf(path)] : [])].some((each) => localStorage.getItem(keyOf(each)) !== null);

/** Whether some work is stored for a path that the project lacks, other than `path`. */
function hasOrphans(path: string): boolean {
  const start = keyStart();
  return Array.from({ length: localStorage.length }, (_, index) => localStorage.key(index) ?? "")
    .filter((key) => key.startsWith(start))
    .map((key): string => JSON.parse(key.slice(start.length, -1)))
    .some((each) => each !== path && each !== sidePathOf(path) && !useProject.getState().files.has(each));
}

function moveRecord(from: string, to: string): void {
  const record = localStorage.getItem(keyOf(from));
  if (record === null || from === to || localStorage.getItem(keyOf(to)) !== null) return;
  // There may be no room for both.
  localStorage.removeItem(keyOf(from));
  if (!remember(keyOf(to), JSON.stringify({ from, ...JSON.parse(record) }))) remember(keyOf(from), record);
}

/** Brings over the work that was stored for a file, and for its side file, before it was renamed to `path`. */
export async function adoptWork(path: string, hasSide: boolean): Promise<void> {
  if (!hasOrphans(path)) return;
  for (const old of await earlierPathsOf(path)) {
    if (useProject.getState().files.has(old)) continue;
    moveRecord(old, path);
    if (hasSide) moveRecord(sidePathOf(old), sidePathOf(path));
  }
}

type TextAt = (revision: number, path?: string) => Promise<string>;

/** One file's entry in localStorage. All windows share it, so each overwrites only what it stored or restored. */
export class WorkStorage {
  private own?: string;
  /** Its `commit` stays while the revision does, so that windows with the same work make the same record. */
  private base?: Pick<StoredWork, "revision" | "commit">;

  constructor(private readonly path: string) {}

  /** Returns false when the browser has no room, or other work is there. */
  keep(part: Part, saved: Part, draft?: OpenedDraft): boolean {
    const isOnServer = part.text.length > LONG_TEXT && part.revision === saved.revision && part.text === saved.text;
    if (this.base?.revision !== part.revision)
      this.base = { revision: part.revision, commit: useProject.getState().known?.commit };
    const record = JSON.stringify({
      schemaVersion: "1.0",
      commit: this.base.commit,
      revision: part.revision,
      text: isOnServer ? undefined : part.text,
      patch: patchOf(part),
      draft,
    } satisfies StoredWork);
    const there = localStorage.getItem(keyOf(this.path));
    const isFree = there === null || there === this.own;
    const isKept = there === record || (isFree && remember(keyOf(this.path), record));
    if (isKept) this.own = record;
    return isKept;
  }

  forget(): void {
    if (localStorage.getItem(keyOf(this.path)) === this.own) localStorage.removeItem(keyOf(this.path));
    this.own = undefined;
  }

  async restore(
    saved: Part,
    textAt: TextAt,
    kind: string | null,
  ): Promise<{ part: Part; draft?: OpenedDraft } | undefined> {
    const record = localStorage.getItem(keyOf(this.path));
    if (record === null) return undefined;
    const kept: StoredWork = JSON.parse(record);
    const part = await startOf(kept, saved, textAt, kind);
    this.own = record;
    if (kept.commit && part.revision && part.revision === kept.revision) this.base = kept;
    const value = part.parsed === undefined ? undefined : applyPatch(part.parsed, kept.patch);
    return { part: { ...part, value }, draft: kept.draft };
  }
}

/** The text that the stored edits apply to. If the browser and history have both lost it, the newest is used. */
async function startOf(kept: StoredWork, saved: Part, textAt: TextAt, kind: string | null): Promise<Part> {
  const isSameHistory = kept.commit ? await hasCommit(kept.commit) : kept.epoch === useProject.getState().epoch;
  const revision = isSameHistory ? kept.revision : 0;
  if (kept.text !== undefined) return partOf(kept.text, revision, kind);
  if (revision === 0 || revision === saved.revision) return saved;
  return textAt(revision, kept.from).then(
    (text) => partOf(text, revision, kind),
    (fault) => (isRefusal(fault, "pruned") ? saved : Promise.reject(fault)),
  );
}
