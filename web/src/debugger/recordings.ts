// Questions about a recording. The server answers for a saved one, and the page for a timeline that it holds.
import { api, body, type Schemas } from "../api/client";
import { inProject, loadFiles, readText, useProject } from "../project/project";
import { ProjectLibrary } from "../runtime/ProjectLibrary";
import { answer } from "../runtime/questions";
import { type Frame, readFrame } from "./frames";

type File = { path: string; text?: string };

/** A recording of the project, or with `text` one that only this page has. */
export interface RecordingFile {
  path: string;
  text?: string;
  /** Its first step, when the game may have dropped earlier ones that the timeline still shows. */
  first?: number;
}

/** A recording as it ran, or with `edits` on the project's graph with those unsaved files laid over it. */
export interface Replay {
  recording: RecordingFile;
  edits?: File[];
}

const unsaved = (question: Schemas["Unsaved"], query?: object): Promise<Schemas["UnsavedResult"]> =>
  body(api.POST("/api/v1/projects/{project}/unsaved", { ...inProject({}, query as object), body: question }));

const heldTimelines = new ProjectLibrary();

export async function askRecording<Reply>(
  { recording, edits }: Replay,
  route: string,
  query: object = {},
): Promise<Reply> {
  const graph = edits && (route === "frames" || route === "why-not") ? "current" : undefined;
  if (recording.text)
    return heldTimelines.use({ unsaved: [...(edits ?? []), recording] }, (library) =>
      answer(library, recording.path, { route, query: { ...query, graph } }),
    );
  const files = (edits ?? []).map(({ path, text = "" }) => ({ path, text }));
  const { result, diagnostics } = await unsaved({ path: recording.path, files, call: { route } }, { ...query, graph });
  if (result === undefined) throw new Error(`The recording can't be read. ${diagnostics[0]?.message ?? ""}`);
  return result as Reply;
}

export async function framesOf(replay: Replay, query?: object): Promise<Frame[]> {
  return (await askRecording<Schemas["RecordingFrames"]>(replay, "frames", query)).frames.map((frame) =>
    readFrame(frame),
  );
}

/** One character of a capture, as a recording of `graph`. It may be saved as a test, so it loses the player's words. */
export async function capturedRecording(id: string, instance: string, graph: string): Promise<RecordingFile> {
  const path = "capture.recording";
  const text = await body(
    api.GET("/api/v1/projects/{project}/captures/{id}/recording", {
      ...inProject({ id }, { instance }),
      parseAs: "text",
    }),
  );
  const fields = Object.entries({ graph, note: "", game: "", instance: "" });
  const patch = fields.map(([key, value]) => ({ op: "add", path: `/${key}`, value }));
  return { path, text: (await unsaved({ path, files: [{ path, text, patch }] })).texts[path] };
}

/** The results of a graph's tests, as it is saved. */
export const testsOf = (graph: string): Promise<Schemas["TestRun"]> =>
  body(api.GET("/api/v1/projects/{project}/tests", inProject({}, { graph })));

/** Commits a recording as a new file. */
export async function saveRecording(recording: RecordingFile, path: string, note: string): Promise<void> {
  if (useProject.getState().files.has(path)) throw new Error(`There is already a file at ${path}.`);
  const given = recording.text ?? (await readText(recording.path, useProject.getState().seq, null));
  const patch = [{ op: "add", path: "/note", value: note }];
  const text = note ? (await unsaved({ path, files: [{ path, text: given, patch }] })).texts[path] : given;
  await createFile(path, text ?? given);
}

export async function createFile(path: string, text: string): Promise<void> {
  await body(
    api.POST("/api/v1/projects/{project}/commits", {
      ...inProject(),
      body: { changes: [{ op: "put", path, text, ifRevision: 0 }] },
    }),
  );
  await loadFiles();
}
