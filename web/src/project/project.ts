// The open project's files and problems, kept current by the live connection. A page has one project and one branch for its life.
import { useMemo } from "react";
import { create } from "zustand";
import {
  api,
  body,
  type Diagnostic,
  encodePath,
  everyItem,
  isRefusal,
  type Kind,
  request,
  type Schemas,
} from "../api/client";
import { connect, type MessageOf, onMessage, useConnection } from "../api/live";
import { MAIN } from "../session/main-branch";
import { checkSession, ownName } from "../session/session";
import { messageOf } from "../ui/attempt";
import { stemOf } from "./paths";

/** One commit of one branch. */
export type Place = { branch: string; at: number };

export type FileEntry = Schemas["FileEntry"] & {
  /** Where to read a file that is not one of the page's own. */
  place?: Place;
  /** The content of one that no commit holds. */
  text?: string;
};

interface Project {
  id: string;
  branch: string;
  role?: Schemas["Role"];
  isLoaded: boolean;
  fault?: string;
  seq: number;
  /** The id of the commit `seq`. */
  commit?: string;
  /** The newest commit that anything in the page comes from, which after a save may be past `commit`. */
  known?: { seq: number; commit: string };
  epoch?: string;
  files: ReadonlyMap<string, FileEntry>;
  problems: Diagnostic[];
  /** False until they have come, and while the newest request for them has failed. */
  areProblemsKnown: boolean;
  problemsFault?: string;
  locks: Schemas["Lock"][];
}

export const useProject = create<Project>(() => ({
  id: "",
  branch: MAIN,
  isLoaded: false,
  seq: 0,
  files: new Map(),
  problems: [],
  areProblemsKnown: false,
  locks: [],
}));

const isWriter = ({ role }: Project): boolean => role === "admin" || role === "editor";
export const mayWrite = (): boolean => isWriter(useProject.getState());
export const useMayWrite = (): boolean => useProject(isWriter);

/** The project's paths that pass a test, in order. Pass the same function each time. */
export function usePaths(test: (path: string, file: FileEntry) => boolean): string[] {
  const files = useProject((project) => project.files);
  return useMemo(
    () =>
      [...files.values()]
        .filter((file) => test(file.path, file))
        .map(({ path }) => path)
        .sort(),
    [files, test],
  );
}

/** Call it with each commit whose revisions the page takes in. */
export function noteCommit({ seq, commit }: { seq: number; commit: string }): void {
  const { known, isLoaded } = useProject.getState();
  if (!known || !isLoaded || seq > known.seq) useProject.setState({ known: { seq, commit } });
}

/**
 * A server that is put back to an earlier state gives old revision numbers to other content. It refuses a request with
 * this query then, so the page never reads or writes by a number whose meaning has changed.
 */
function knownQuery(): { known?: string } {
  const { known, isLoaded } = useProject.getState();
  return known && isLoaded ? { known: known.commit } : {};
}

function branchQuery(): { branch?: string } {
  const { branch } = useProject.getState();
  return branch === MAIN ? {} : { branch };
}

/** The query that reads at a place, which may be off the page's own history. */
export const queryOf = ({ branch, at }: Place): { branch: string; at: string; known: undefined } => ({
  branch,
  at: `${at}`,
  known: undefined,
});

/** Whether the project's history has this commit. */
export const hasCommit = (known: string): Promise<boolean> =>
  api.GET("/api/v1/projects/{project}", inProject({}, { known })).then(
    () => true,
    (fault) => (isRefusal(fault, "other-history") ? false : Promise.reject(fault)),
  );

/** The options of a request to one of the project's routes. */
export function inProject<const Path = object, const Query = undefined>(
  path?: Path,
  query?: Query,
): { params: { path: Path & { project: string }; query: Query } } {
  return {
    params: {
      path: { ...(path as Path), project: useProject.getState().id },
      query: { ...branchQuery(), ...knownQuery(), ...query } as Query,
    },
  };
}

type UrlQuery = Record<string, string | number>;

/** The address of one of the project's routes, on the page's branch. */
export function projectUrl(route: string, query: UrlQuery = {}): string {
  const pairs = Object.entries({ ...branchQuery(), ...query }).map(([name, value]) => [name, String(value)]);
  return `/api/v1/projects/${useProject.getState().id}/${route}${pairs.length ? `?${new URLSearchParams(pairs)}` : ""}`;
}

export const fileUrl = (path: string, query?: UrlQuery): string => projectUrl(`files/${encodePath(path)}`, query);

/** A file's text at a commit. A document in an old encoding or a legacy form comes converted. */
export async function readText(path: string, at: number | Place, kind: Kind | null): Promise<string> {
  const query = {
    ...(kind && { path, asWritten: "true" }),
    ...(typeof at === "number" ? { at, ...knownQuery() } : at),
  };
  const url = kind ? projectUrl(`${kind}/${encodeURIComponent(stemOf(path))}`, query) : fileUrl(path, query);
  const bytes = await (await request(url)).arrayBuffer();
  try {
    return new TextDecoder("utf-8", { ignoreBOM: true, fatal: true }).decode(bytes);
  } catch {
    throw new Error("It is not UTF-8 text, so editing it here would damage it. Download it instead.");
  }
}

/** Makes a function that runs `job`, and once more afterwards if it is called in the meantime. */
function coalesce(job: () => Promise<void>): () => Promise<void> {
  let running: Promise<unknown> = Promise.resolve();
  let waiting: Promise<void> | undefined;
  return () => {
    waiting ??= running.then(() => {
      waiting = undefined;
      return job();
    });
    running = waiting.catch(() => undefined);
    return waiting;
  };
}

export const loadLocks = coalesce(async () => {
  const locks = await everyItem((query) => api.GET("/api/v1/projects/{project}/locks", inProject({}, query)));
  useProject.setState({ locks });
});

async function loadRole(): Promise<void> {
  const { role } = await body(api.GET("/api/v1/projects/{project}", inProject()));
  useProject.setState({ role });
}

export const loadProblems = coalesce(async () => {
  try {
    const problems = await everyItem((query) => api.GET("/api/v1/projects/{project}/problems", inProject({}, query)));
    useProject.setState({ problems, areProblemsKnown: true, problemsFault: undefined });
  } catch (fault) {
    useProject.setState({ areProblemsKnown: false, problemsFault: messageOf(fault) });
    throw fault;
  }
});

/** Resolves once the list of files has every commit made before the call. */
export const loadFiles = coalesce(async () => {
  const manifest = await body(api.GET("/api/v1/projects/{project}/manifest", inProject())).catch((fault) => {
    // In another history nothing that the page holds is sure. Unsaved work comes back from the browser's storage.
    if (isRefusal(fault, "other-history")) location.reload();
    throw fault;
  });
  const { items, seq, commit, epoch } = manifest;
  const before = useProject.getState();
  noteCommit(manifest);
  if (seq > before.seq || !before.isLoaded)
    useProject.setState({ seq, commit, epoch, files: new Map(items.map((file) => [file.path, file])), isLoaded: true });
});

const RETRY_GAP = 3000;
const retries = new Map<() => Promise<void>, number>();

/** A job that fails runs again soon. With no connection, the next `welcome` sees to that. */
function refresh(...jobs: (() => Promise<void>)[]): void {
  for (const job of jobs)
    job().catch(() => {
      clearTimeout(retries.get(job));
      retries.set(
        job,
        window.setTimeout(() => useConnection.getState().id && refresh(job), RETRY_GAP),
      );
    });
}

/** The commit that the live connection has come to. The next one can be applied only to that. */
let heard: string | undefined;

function applyCommit({ seq, commit, changes }: MessageOf<"commit">): void {
  const known = useProject.getState();
  const isNext = heard === known.commit;
  heard = commit;
  const isPlain = changes.every(({ path, op }) => op === "delete" || known.files.get(path)?.draft === undefined);
  if (isNext && isPlain && changes.every((change) => !("draft" in change))) {
    const files = new Map(known.files);
    for (const { path, op, kind, sha256, size = 0 } of changes)
      if (op === "delete") files.delete(path);
      else files.set(path, { path, kind, size, revision: seq, sha256: sha256 ?? "" });
    noteCommit({ seq, commit });
    useProject.setState({ seq, commit, files });
  } else if (seq > known.seq) refresh(loadFiles);
  refresh(loadProblems);
}

export async function openProject(id: string, branch: string): Promise<void> {
  useProject.setState({ id, branch });
  try {
    await loadFiles();
    await loadRole();
  } catch (fault) {
    useProject.setState({ fault: messageOf(fault) });
    return;
  }
  onMessage("commit", applyCommit);
  onMessage(
    "error",
    ({ code }) => code === "unknown-branch" && useProject.setState({ fault: `${branch} has been deleted.` }),
  );
  onMessage("reset", ({ commit }) => {
    heard = commit;
    refresh(loadFiles, loadProblems);
  });
  onMessage("welcome", ({ commit }) => {
    const before = useProject.getState();
    heard = commit;
    // A change of role ends the connection, so it is noticed here.
    if (useConnection.getState().isLost) refresh(loadRole);
    if (commit !== before.commit || commit !== before.known?.commit) refresh(loadFiles);
    refresh(loadProblems, loadLocks);
  });
  // Locks are not announced, and they expire.
  setInterval(() => document.hidden || refresh(loadLocks), 20_000);
  connect({ project: id, branch, name: ownName() }, checkSession);
}
