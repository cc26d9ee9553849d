// What a document asks of the server.
import { api, body, isRefusal, type Schemas } from "../api/client";
import { inProject } from "../project/project";

/** One of a kind's routes. */
export type Call = NonNullable<Schemas["Unsaved"]["call"]> & { query?: Record<string, string | number> };

export interface UnsavedFile {
  path: string;
  text: string;
  ifRevision: number;
}

/** Checks the document at `path` with `files` laid over the project, and makes the call if it has no errors. */
export function askUnsaved(
  path: string,
  files: Schemas["Unsaved"]["files"],
  { query, ...call }: Partial<Call> = {},
): Promise<Schemas["UnsavedResult"]> {
  const question = { path, files, call: call.route ? { ...call, route: call.route } : undefined };
  return body(api.POST("/api/v1/projects/{project}/unsaved", { ...inProject({}, query as object), body: question }));
}

/** Merges the newest revision into a text. If history has lost its base, each value that differs is a conflict. */
export function askMerge({ path, text, ifRevision }: UnsavedFile, resolve?: string): Promise<Schemas["MergeResult"]> {
  const from = (baseRevision: number): Promise<Schemas["MergeResult"]> =>
    body(
      api.POST("/api/v1/projects/{project}/merge", {
        ...inProject({}, { resolve }),
        body: { path, baseRevision, text },
      }),
    );
  return from(ifRevision).catch((fault) => (isRefusal(fault, "stale") ? from(0) : Promise.reject(fault)));
}

export interface SaveOptions {
  /** Saves in spite of errors. */
  allowsErrors?: boolean;
  /** Gives games a plain file that is no longer JSON. */
  allowsUnreadable?: boolean;
  message?: string;
}

/** Commits the files of the document at `path`. A side file with no text is deleted. */
export function commitFiles(
  path: string,
  files: UnsavedFile[],
  { allowsErrors, allowsUnreadable, message }: SaveOptions,
): Promise<Schemas["CommitResult"]> {
  const changes = files.map((file) =>
    file.text || file.path === path
      ? { op: "put" as const, ...file }
      : { op: "delete" as const, path: file.path, ifRevision: file.ifRevision },
  );
  return body(
    api.POST("/api/v1/projects/{project}/commits", {
      ...inProject({}, { merge: true, draft: allowsErrors, allowUnreadable: allowsUnreadable }),
      body: { changes, message },
    }),
  );
}
