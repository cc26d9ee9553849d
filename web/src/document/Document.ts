// A document being edited: its unsaved work, undo, diagnostics, saving, and following what others commit.
import { type Draft as Mutable, produce } from "immer";
import { createStore } from "zustand";
import { type Diagnostic, isRefusal, type Kind, type Schemas } from "../api/client";
import { sidePathOf } from "../project/paths";
import { loadFiles, noteCommit, readText, useProject } from "../project/project";
import { currentPathOf } from "../project/renames";
import { messageOf, tell } from "../ui/attempt";
import { dropDraft, type OpenedDraft } from "./drafts";
import { carryIds, followPointer, identityIn, pointerIn } from "./identity";
import { below, type Json, keysOf, valueAt, withKeyRenamed, withValue } from "./json";
import {
  differs,
  editable,
  locate,
  NO_FILE,
  PART_NAMES,
  type Part,
  type PartName,
  partOf,
  patchOf,
  pointerInto,
  unlessUnneeded,
  type Work,
} from "./part";
import { askMerge, askUnsaved, type Call, commitFiles, type SaveOptions, type UnsavedFile } from "./requests";
import { adoptWork, WorkStorage } from "./storage";

export interface DocumentState {
  status: "loading" | "ready" | "gone";
  /** Why it could not be loaded or brought up to date. */
  fault?: string;
  saved: Work;
  work: Work;
  past: Work[];
  future: Work[];
  isDirty: boolean;
  isSaving: boolean;
  /** False when the browser could not keep the unsaved work. */
  isKept: boolean;
  /** Those of the side file have pointers that start with "side". */
  diagnostics: Diagnostic[];
  /** What others committed can't be merged into the work without a choice. */
  clash?: { part: PartName; conflicts: Schemas["MergeConflict"][]; isShown: boolean };
  /** Another document that its editor has open in its place. Saving and undoing act on that one. */
  inFront?: Document;
}

/** Gives the place after a change of what a pointer meant before it, or undefined if that was deleted. */
export type Follow = (pointer: string) => string | undefined;

const NOTHING: Work = { main: NO_FILE, side: NO_FILE };
const UNDO_STEPS = 200;
/** Edits of one gesture that come within this many milliseconds of each other are undone together. */
const GESTURE_GAP = 1500;

const pathsOf = (path: string, kind: Kind | null): Record<PartName, string> => ({
  main: path,
  side: kind ? sidePathOf(path) : "",
});

const storageFor = ({ main, side }: Record<PartName, string>): Record<PartName, WorkStorage> => ({
  main: new WorkStorage(main),
  side: new WorkStorage(side),
});

/** A dialog that opened now would take the next keys. */
const isTyping = (): boolean => Boolean(globalThis.document?.activeElement?.matches(":read-write"));

export class Document {
  readonly store = createStore<DocumentState>(() => ({
    status: "loading",
    saved: NOTHING,
    work: NOTHING,
    past: [],
    future: [],
    isDirty: false,
    isSaving: false,
    isKept: true,
    diagnostics: [],
  }));
  paths: Record<PartName, string>;
  /** The draft that the unsaved work was opened from. Saving drops it. */
  draft?: OpenedDraft;
  private storage: Record<PartName, WorkStorage>;
  /** The commit of its last save. */
  private savedAt = 0;
  /** Loads, saves and merges run one at a time, each after this. */
  private lastJob: Promise<unknown> = Promise.resolve();
  private gesture = { name: "", time: 0 };
  private checkTimer?: number;
  private readonly listeners = new Set<(follow: Follow) => void>();

  /**
   * With no kind it is plain text, and has no side file. `onRename` hears that the file has been renamed, and says
   * whether this document goes along.
   */
  constructor(
    path: string,
    readonly kind: Kind | null,
    private readonly onRename: (to: string) => boolean = () => true,
  ) {
    this.paths = pathsOf(path, kind);
    this.storage = storageFor(this.paths);
  }

  get path(): string {
    return this.paths.main;
  }

  get state(): DocumentState {
    return this.store.getState();
  }

  /* Identity */

  /** A name for the value at `pointer` that stays the same while it is moved, renamed or edited. */
  identityOf(pointer: string): string {
    const [name, inside] = locate(pointer);
    return pointerInto(name, identityIn(this.state.work[name].value, inside));
  }

  pointerOf(identity: string): string | undefined {
    const [name, inside] = locate(identity);
    const pointer = pointerIn(this.state.work[name].value, inside);
    return pointer === undefined ? undefined : pointerInto(name, pointer);
  }

  /** For an edit that is made later, as by a dialog. The function gives the pointer then, or throws if it is gone. */
  pin(pointer: string): () => string {
    const identity = this.identityOf(pointer);
    return () => {
      const now = this.pointerOf(identity);
      if (now === undefined) throw new Error("It has been deleted meanwhile.");
      return now;
    };
  }

  /** Calls `listener` after each change of the work, until the function that it returns is called. */
  onChange(listener: (follow: Follow) => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  /* Editing */

  get(pointer: string): Json | undefined {
    const [name, inside] = locate(pointer);
    return valueAt(this.state.work[name].value, inside);
  }

  /** Undefined removes the value. Edits with one `gesture` in quick succession are one step to undo. */
  set(pointer: string, value: Json | undefined, gesture?: string): void {
    this.setAll([[pointer, value]], gesture);
  }

  setAll(changes: Iterable<readonly [string, Json | undefined]>, gesture?: string): void {
    let { work } = this.state;
    for (const [pointer, value] of changes) {
      const [name, inside] = locate(pointer);
      if (valueAt(work[name].value, inside) === value) continue;
      const part = editable(work[name]);
      // No patch could put the value into that text.
      if (part.parsed === undefined) {
        tell(`Mend the JSON of ${this.paths[name]} first.`, "error");
        return;
      }
      const edited = { ...part, value: withValue(part.value, inside, value) };
      work = { ...work, [name]: name === "side" ? unlessUnneeded(edited) : edited };
    }
    this.record(work, gesture);
  }

  /** `recipe` changes the document's value in place, as in immer. The type is the caller's claim. */
  edit<Value>(recipe: (value: Mutable<Value>) => void, gesture?: string): void {
    this.set("", produce(this.get("") as Value, (value) => void recipe(value)) as Json, gesture);
  }

  setText(name: PartName, text: string, gesture?: string): void {
    const { work } = this.state;
    this.record({ ...work, [name]: this.partOf(name, text, work[name].revision) }, gesture);
  }

  /** Gives a member of an object another name, in its place. Other edits can join it in one step by `gesture`. */
  async renameKey(pointer: string, to: string, gesture?: string): Promise<void> {
    const [name, inside] = locate(pointer);
    const [at, part] = [this.pin(pointer), this.state.work[name]];
    if (this.get(pointer) === undefined) throw new Error("It has been deleted meanwhile.");
    if (this.get(below(pointer.slice(0, pointer.lastIndexOf("/")), to)) !== undefined)
      throw new Error(`The name "${to}" is taken.`);
    const text = await this.textOf(name, part);
    if (this.state.work[name] === part)
      this.setText(name, withKeyRenamed(text, this.kindOf(name), keysOf(inside), to), gesture);
    else await this.renameKey(at(), to, gesture);
  }

  /** Replaces the work with a draft's, which may have been made from earlier revisions. */
  async takeDraft({ id, time, text = "", baseRevision, side }: Schemas["Draft"]): Promise<void> {
    await this.follow();
    this.draft = { id, time };
    this.record({
      main: this.partOf("main", text, baseRevision),
      side: side ? this.partOf("side", side.text, side.baseRevision) : this.state.work.side,
    });
    await this.follow();
  }

  /** Makes the edit of one of the kind's routes, without saving it. It starts over if the work changes meanwhile. */
  async callEdit(call: Call): Promise<void> {
    const { work } = this.state;
    const patch = await this.call<unknown[]>(call);
    const text = await this.textOf("main", work.main, patch);
    if (this.state.work === work) this.setText("main", text);
    else await this.callEdit(call);
  }

  undo(): void {
    const { past, work, future } = this.state;
    const last = past.at(-1);
    if (last) this.jump(last, { past: past.slice(0, -1), future: [...future, work] });
  }

  redo(): void {
    const { past, work, future } = this.state;
    const next = future.at(-1);
    if (next) this.jump(next, { past: [...past, work], future: future.slice(0, -1) });
  }

  /** Goes back to what is saved. It can be undone. */
  revert(): void {
    this.record(this.state.saved);
    this.store.setState({ clash: undefined });
    void this.follow();
  }

  private record(work: Work, gesture = ""): void {
    const { past, work: before } = this.state;
    if (work === before) return;
    const isContinued = gesture && gesture === this.gesture.name && Date.now() - this.gesture.time < GESTURE_GAP;
    this.gesture = { name: gesture, time: Date.now() };
    this.update({ work, past: isContinued ? past : [...past.slice(1 - UNDO_STEPS), before], future: [] }, true);
  }

  /** Work from before a colleague's commit is merged with that again, so undoing never takes back their edit. */
  private jump(work: Work, history: Pick<DocumentState, "past" | "future">): void {
    this.gesture.name = "";
    this.update({ work, ...history, clash: undefined });
    void this.follow();
  }

  private update(change: Partial<DocumentState>, isOwn = false): void {
    const before = this.state.work;
    const { work, saved } = { ...this.state, ...change };
    const dirty = PART_NAMES.filter((name) => differs(work[name], saved[name]));
    for (const name of PART_NAMES) if (!dirty.includes(name)) this.storage[name].forget();
    if (dirty.length === 0) this.draft = undefined;
    const isKept = dirty.map((name) => this.storage[name].keep(work[name], saved[name], this.draft)).every(Boolean);
    for (const name of PART_NAMES) carryIds(before[name].value, work[name].value, isOwn);
    this.store.setState({ ...change, isDirty: dirty.length > 0, isKept });
    this.checkSoon();
    if (work === before) return;
    const follow: Follow = (pointer) => {
      const [name, inside] = locate(pointer);
      const now = followPointer(before[name].value, work[name].value, inside, isOwn);
      return now === undefined ? undefined : pointerInto(name, now);
    };
    for (const listener of this.listeners) listener(follow);
  }

  /** Whether closing it would lose nothing. Another window may have taken up its work since the last edit. */
  mayClose(): boolean {
    if (this.state.isDirty) this.update({});
    return this.state.isKept;
  }

  /* Questions about the unsaved work */

  tryUnsaved(work: Work, call?: Call): Promise<Schemas["UnsavedResult"]> {
    const files = PART_NAMES.filter((name) => work[name].text || name === "main")
      .filter((name) => differs(work[name], this.state.saved[name]))
      .map((name) => ({ path: this.paths[name], text: work[name].text, patch: patchOf(work[name]) }))
      .map((file) => (file.patch.length ? file : { ...file, patch: undefined }));
    return askUnsaved(this.path, files, call);
  }

  /** The reply of one of the kind's routes, for the work as it is now. Fails while that has errors. */
  async call<Reply>(call: Call): Promise<Reply> {
    return (await this.callWithNotes<Reply>(call)).result;
  }

  /** The same, with what the route remarks about the call's body. */
  async callWithNotes<Reply>(call: Call): Promise<{ result: Reply; notes: Diagnostic[] }> {
    const { result, notes = [], diagnostics } = await this.tryUnsaved(this.state.work, call);
    if (result !== undefined) return { result: result as Reply, notes };
    const first = diagnostics.find(({ severity }) => severity === "error");
    throw new Error(`Mend the document's errors first. ${first?.message ?? ""}`);
  }

  /** The text that would be saved. */
  async textOf(name: PartName, part = this.state.work[name], more: unknown[] = []): Promise<string> {
    const [path, patch] = [this.paths[name], [...patchOf(part), ...more]];
    if (patch.length === 0) return part.text;
    const { texts } = await askUnsaved(this.path, [{ path, text: part.text, patch }]);
    return texts[path] as string;
  }

  private async fileOf(name: PartName, part: Part): Promise<UnsavedFile> {
    return { path: this.paths[name], text: await this.textOf(name, part), ifRevision: part.revision };
  }

  /** The files that differ from what is saved. */
  unsavedFiles({ work, saved } = this.state): Promise<UnsavedFile[]> {
    const dirty = PART_NAMES.filter((name) => differs(work[name], saved[name]));
    return Promise.all(dirty.map((name) => this.fileOf(name, work[name])));
  }

  /** The changed files, once the server has found no errors in them. `diagnostics` can be behind the last edit. */
  async validFiles(): Promise<UnsavedFile[]> {
    const [files, { valid }] = await Promise.all([this.unsavedFiles(), this.tryUnsaved(this.state.work)]);
    if (!valid) throw new Error("Mend the document's errors first.");
    return files;
  }

  private checkSoon(): void {
    clearTimeout(this.checkTimer);
    if (this.kind) this.checkTimer = window.setTimeout(() => this.check(), 120);
  }

  private async check(): Promise<void> {
    const { work, status } = this.state;
    // When the server is away the last findings stay, and follow() asks again once it is back.
    const result = status === "ready" && (await this.tryUnsaved(work).catch(() => undefined));
    if (!result || this.state.work !== work) return;
    const diagnostics = result.diagnostics.map((each) =>
      each.path === this.paths.side ? { ...each, pointer: `side${each.pointer}` } : each,
    );
    if (JSON.stringify(diagnostics) !== JSON.stringify(this.state.diagnostics)) this.store.setState({ diagnostics });
  }

  /* The server's copy */

  private enqueue<Result>(job: () => Promise<Result>): Promise<Result> {
    const result = this.lastJob.then(job);
    this.lastJob = result.catch(() => undefined);
    return result;
  }

  /** Loads the file, or takes in what has been committed since. */
  follow(): Promise<void> {
    return this.enqueue(() => this.catchUp()).then(
      () => this.store.setState({ fault: undefined }),
      (fault) => this.store.setState({ fault: messageOf(fault) }),
    );
  }

  private kindOf(name: PartName): Kind | null {
    return name === "main" ? this.kind : null;
  }

  private partOf(name: PartName, text: string, revision: number): Part {
    return partOf(text, revision, this.kindOf(name));
  }

  private read(name: PartName, at: number, path = this.paths[name]): Promise<string> {
    return readText(path, at, this.kindOf(name));
  }

  private async newest(name: PartName): Promise<Part> {
    const { files, seq } = useProject.getState();
    const saved = this.state.saved[name];
    const revision = files.get(this.paths[name])?.revision ?? 0;
    // The answer to a save can come before the commit is announced.
    if (revision === saved.revision || seq < this.savedAt) return saved;
    return revision ? this.partOf(name, await this.read(name, seq), revision) : NO_FILE;
  }

  /** Returns false when the file is no longer this document's to follow. The server merges across the rename. */
  private async followRename(): Promise<boolean> {
    const to = await currentPathOf(this.path);
    if (to === this.path) return true;
    if (!this.onRename(to)) return false;
    for (const name of PART_NAMES) this.storage[name].forget();
    this.paths = pathsOf(to, this.kind);
    this.storage = storageFor(this.paths);
    this.update({ clash: undefined });
    return true;
  }

  /** The unsaved work that the browser has kept. */
  private async restore(saved: Work): Promise<Partial<Work>> {
    const kept: Partial<Work> = {};
    await adoptWork(this.path, this.kind !== null);
    for (const name of PART_NAMES) {
      const stored = await this.storage[name].restore(
        saved[name],
        (at, path) => this.read(name, at, path),
        this.kindOf(name),
      );
      kept[name] = stored?.part;
      this.draft ??= stored?.draft;
    }
    return kept;
  }

  private async catchUp(): Promise<void> {
    const isLoading = this.state.status === "loading";
    const isMissing = !useProject.getState().files.has(this.path) && (isLoading || this.state.work.main.revision > 0);
    if (isMissing && !(await this.followRename())) return;
    const saved = { main: await this.newest("main"), side: await this.newest("side") };
    const kept = isLoading ? await this.restore(saved) : {};

    let { work } = this.state;
    for (const name of PART_NAMES) {
      const [held, before] = [work[name], this.state.saved[name]];
      const isBehind = saved[name] !== before || held.revision !== before.revision;
      const part = kept[name] ?? (isBehind && !differs(held, before) ? saved[name] : held);
      if (part !== held) work = { ...work, [name]: part };
    }
    const isGone = saved.main.revision === 0 && work.main.revision === 0 && !work.main.text;
    this.update({ saved, work, status: isGone ? "gone" : "ready" });
    for (const name of PART_NAMES) await this.rebase(name);
  }

  /** Merges the newest revision into a part that was made from an older one. */
  private async rebase(name: PartName, resolve?: string): Promise<void> {
    const part = this.state.work[name];
    const saved = this.state.saved[name];
    if (saved.revision ? part.revision >= saved.revision : part.revision === 0) return this.takeMerged(name, part);
    // A part with no file has nothing to merge, unless saving it would delete a file that the server has.
    if (!part.text && !(part.revision && saved.revision)) return this.takeMerged(name, saved);
    const { conflicts, text, revision } = await askMerge(await this.fileOf(name, part), resolve);
    if (this.state.work[name] !== part) return this.rebase(name, resolve);
    if (conflicts.length === 0) return this.takeMerged(name, this.partOf(name, text ?? "", revision));
    // Unfinished work with errors clashes with any commit, so don't interrupt the user for it.
    const hasErrors = this.state.diagnostics.some(({ severity }) => severity === "error");
    const isShown = this.state.clash?.isShown ?? !(hasErrors || isTyping());
    this.store.setState({ clash: { part: name, conflicts, isShown } });
  }

  private takeMerged(name: PartName, part: Part): void {
    const { work, clash } = this.state;
    if (clash?.part === name) this.store.setState({ clash: undefined });
    if (part !== work[name]) this.update({ work: { ...work, [name]: part } });
  }

  showClash(isShown: boolean): void {
    const { clash } = this.state;
    if (clash) this.store.setState({ clash: { ...clash, isShown } });
  }

  /** Settles the clash, with a side for each conflict's id. */
  settle(choices: Record<string, "mine" | "theirs">): Promise<void> {
    const resolve = Object.entries(choices).map(([id, side]) => `${id}:${side}`);
    return this.enqueue(async () => {
      await this.rebase(this.state.clash?.part ?? "main", resolve.join(","));
      await this.catchUp();
    });
  }

  /** Resolves to false when it must wait for a clash to be settled. */
  save(options: SaveOptions = {}): Promise<boolean> {
    return this.enqueue(async () => {
      this.store.setState({ isSaving: true });
      try {
        if (this.state.isDirty) await this.commit(options);
        return true;
      } catch (fault) {
        if (!isRefusal(fault, "merge-conflict") && !isRefusal(fault, "stale")) throw fault;
        // The commit that is in the way may not have been announced yet.
        const { path } = this;
        await loadFiles();
        await this.catchUp();
        this.showClash(true);
        if (this.state.clash) return false;
        if (this.path === path) throw fault;
        await this.commit(options);
        return true;
      } finally {
        this.store.setState({ isSaving: false });
      }
    });
  }

  private async commit(options: SaveOptions): Promise<void> {
    const { state: sent, draft } = this;
    const files = await this.unsavedFiles(sent);
    const result = await commitFiles(this.path, files, options);
    this.savedAt = result.seq;
    noteCommit(result);
    if (draft) await dropDraft(draft);
    this.draft = undefined;
    for (const name of PART_NAMES) {
      const change = result.changes.find(({ path }) => path === this.paths[name]);
      const text = files.find(({ path }) => path === this.paths[name])?.text ?? "";
      if (change && !change.merged)
        this.noteSaved(name, sent.work[name], text, text || name === "main" ? change.revision : 0);
    }
    // If the server merged during the save, load the result like any other commit.
    if (result.changes.some(({ merged }) => merged)) await loadFiles();
    await this.catchUp();
  }

  private noteSaved(name: PartName, sent: Part, text: string, revision: number): void {
    const { work, past, future, saved } = this.state;
    const part = { revision, text, parsed: sent.value, value: sent.value };
    const carry = (each: Work): Work => ({ ...each, [name]: each[name] === sent ? part : { ...each[name], revision } });
    // Drop undo steps from before a colleague's commit, since undoing to one would revert their edit.
    const isCurrent = (each: Work): boolean => each[name].revision === sent.revision;
    this.gesture.name = "";
    this.update({
      saved: { ...saved, [name]: part },
      work: isCurrent(work) ? carry(work) : work,
      past: past.filter(isCurrent).map(carry),
      future: future.filter(isCurrent).map(carry),
    });
  }
}
