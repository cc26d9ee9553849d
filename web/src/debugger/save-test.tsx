// Keeps some steps of the timeline, as it shows them, as a test that passes.
import type { Schemas } from "../api/client";
import type { Editor } from "../graph/view";
import { nameOf, stemOf } from "../project/paths";
import { useProject } from "../project/project";
import { unsavedOf } from "../runtime/questions";
import { tell } from "../ui/attempt";
import { ask } from "../ui/Dialog";
import { freeName } from "../ui/format";
import { firstDifference } from "./frames";
import { askRecording, framesOf, type Replay, saveRecording } from "./recordings";
import type { Session } from "./Session";
import { extentOf } from "./steps";

type Steps = { first: number; last: number };

function pathFor(typed: string): string {
  const path = typed.trim().replace(/(\.recording)?$/, ".recording");
  if (nameOf(path).trim() === ".recording") throw new Error("The test needs a name.");
  if (useProject.getState().files.has(path)) throw new Error(`There is already a file at ${path}.`);
  return path;
}

/** The steps as a test of the graph with `edits`, and the first in which that graph does not do what `shown` has. */
async function excerptOf(
  shown: Replay,
  edits: Replay["edits"],
  steps: Steps,
): Promise<{ text: string; astray?: number }> {
  const query = { ...steps, graph: shown.edits ? "current" : "recorded" };
  const { text } = await askRecording<{ text: string }>({ ...shown, edits }, "excerpt", query);
  const frames = await framesOf({ recording: { path: "excerpt.recording", text } });
  return { text, astray: firstDifference(frames, await framesOf(shown, steps)) };
}

export async function saveAsTest(session: Session, editor: Editor): Promise<void> {
  const { document } = session;
  if (session.state.cursor === undefined) session.seek(Infinity);
  const recording = await session.record();
  const { isDirty } = document.state;
  const edits = isDirty && recording.text ? unsavedOf(document) : await document.validFiles();
  const whole = await askRecording<Schemas["WhatIf"]>({ recording, edits }, "what-if");
  // When nothing differs the two versions are one, and the edited one has today's names.
  const shown = session.replay?.edits || whole.same ? { recording, edits } : { recording };
  const isSinceEdit = !shown.edits && recording.text;
  const first = isSinceEdit ? extentOf(isSinceEdit).sinceReload : whole.first;
  const name = freeName(
    stemOf(document.path),
    [...useProject.getState().files.keys()].filter((path) => path.endsWith(".recording")).map(stemOf),
    "-",
  );
  const hint = `The timeline has steps ${whole.first} to ${whole.last}.`;
  await ask({
    title: "Save as a test",
    text: (
      <p className="dim">
        The test fails when the graph, given the same inputs, no longer does what the timeline shows
        {whole.same ? "" : shown.edits ? " under If edited" : " under As it ran"}.
      </p>
    ),
    fields: [
      { name: "path", label: "Path", value: `recordings/${name}.recording`, isRequired: true },
      { name: "note", label: "What it shows" },
      {
        name: "first",
        label: "From step",
        type: "number",
        value: `${first}`,
        isRequired: true,
        hint: first > whole.first ? `${hint} The graph was edited at ${first}.` : hint,
      },
      { name: "last", label: "To step", type: "number", value: `${whole.last}`, isRequired: true },
      ...(isDirty
        ? ([
            { name: "saves", type: "checkbox", value: "on", label: "Save the graph too, if the test needs my edits" },
          ] as const)
        : []),
    ],
    action: "Save test",
    async submit(values) {
      const path = pathFor(values.path ?? "");
      const steps = { first: Number(values.first), last: Number(values.last) };
      if (steps.first < whole.first || steps.last > whole.last || steps.first > steps.last)
        throw new Error(`Choose steps from ${whole.first} to ${whole.last}, the earlier one first.`);
      const edited = await excerptOf(shown, edits, steps);
      const test = edited.astray !== undefined && isDirty ? await excerptOf(shown, [], steps) : edited;
      if (test.astray !== undefined)
        throw new Error(
          `This test would fail at once, since the graph now does something else in step ${test.astray}. Choose other steps, or show If edited.`,
        );
      const onSaved = (): Promise<Schemas["WhatIf"]> =>
        askRecording({ recording: { path, text: test.text } }, "what-if");
      if (isDirty && !(await onSaved()).same) {
        if (!values.saves) throw new Error("This test needs your edits. It would fail until the graph is saved.");
        await document.save();
      }
      await saveRecording(test.text, path, values.note ?? "");
      tell(`Saved ${path}.`);
      editor.store.setState({ tab: "tests" });
    },
  });
}
