// Questions about a recording. The server answers for a saved one, and the page for a timeline that it holds.
import { api, body, type Schemas } from "../api/client";
import { inProject, loadFiles } from "../project/project";
import { ProjectLibrary } from "../runtime/ProjectLibrary";
import { answer } from "../runtime/questions";
import { runtime } from "../runtime/runtime";
import { type Frame, firstDifference, readFrame, type WeaponChange } from "./frames";
import { extentOf, stepsAfter } from "./steps";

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
  const graph = edits && ["frames", "why-not", "excerpt"].includes(route) ? "current" : undefined;
  if (recording.text)
    return heldTimelines.use({ unsaved: [...(edits ?? []), recording] }, (library) =>
      answer(library, recording.path, { route, query: { graph, ...query } }),
    );
  const files = (edits ?? []).map(({ path, text = "" }) => ({ path, text }));
  const { result, diagnostics } = await unsaved({ path: recording.path, files, call: { route } }, { graph, ...query });
  if (result === undefined) throw new Error(`The recording can't be read. ${diagnostics[0]?.message ?? ""}`);
  return result as Reply;
}

export async function framesOf(replay: Replay, query?: object): Promise<Frame[]> {
  return (await askRecording<Schemas["RecordingFrames"]>(replay, "frames", query)).frames.map((frame) =>
    readFrame(frame),
  );
}

/** All that the timeline shows of a recording. */
export async function timelineOf(recording: RecordingFile): Promise<{ frames: Frame[]; weapons: WeaponChange[] }> {
  const { frames, weapons = [] } = await askRecording<Schemas["RecordingFrames"]>({ recording }, "frames");
  return {
    frames: frames.map((frame) => readFrame(frame)),
    weapons: weapons.map((held) => ({ type: held.weapon ? "weapon.attached" : "weapon.detached", ...held })),
  };
}

/** Steps whose poses are compared together. */
const POSE_BATCH = 150;

/** The first step in which the edits change the pose, which what-if does not compare. */
export async function firstChangedPose(
  replay: Replay,
  steps: { first: number; last: number },
): Promise<number | undefined> {
  const numbersOf = (frame?: Frame): number[] =>
    [frame?.pose?.transforms, frame?.pose?.morphs].flatMap((numbers) => Array.from(numbers ?? []));
  for (let first = steps.first; first <= steps.last; first += POSE_BATCH) {
    const query = { first, last: first + POSE_BATCH - 1, pose: true };
    const before = await framesOf({ recording: replay.recording }, query);
    const changed = (await framesOf(replay, query)).find((frame, index) => {
      const [was, now] = [numbersOf(before[index]), numbersOf(frame)];
      return was.length !== now.length || now.some((value, at) => Math.abs(value - (was[at] as number)) > 1e-4);
    });
    if (changed) return changed.step;
  }
  return undefined;
}

/** A recording's text with the steps of the frames that came after it, as far as a replay gives those frames again. */
export async function extended({ path, text = "" }: RecordingFile, frames: readonly Frame[]): Promise<string> {
  const extent = extentOf(text);
  const steps = stepsAfter(extent, frames);
  const upTo = (count: number): string =>
    runtime.text(
      "bl_page_patch",
      text,
      JSON.stringify(steps.slice(0, count).map((value) => ({ op: "add", path: "/steps/-", value }))),
    );
  const whole = upTo(steps.length);
  const astray = firstDifference(
    await framesOf({ recording: { path, text: whole } }, { first: extent.last + 1 }),
    frames,
  );
  return astray === undefined ? whole : upTo(astray - extent.last - 1);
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

/** Commits a recording's text as a new file. */
export async function saveRecording(given: string, path: string, note: string): Promise<void> {
  const patch = [{ op: "add", path: "/note", value: note }];
  await createFile(path, note ? runtime.text("bl_page_patch", given, JSON.stringify(patch)) : given);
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
