// The graph's recordings as tests of its unsaved edits, and what they leave uncovered.
import { type ReactNode, useMemo } from "react";
import { api, type Schemas } from "../api/client";
import { useDocumentState } from "../document/hooks";
import { behaviourOf } from "../graph/graph";
import { useEditor, useGraph, useHasErrors } from "../graph/view";
import { stemOf } from "../project/paths";
import { inProject, useMayWrite, useProject } from "../project/project";
import { messageOf } from "../ui/attempt";
import { Button, Segments } from "../ui/Button";
import { useLoad } from "../ui/Loaded";
import { ToneIcon } from "../ui/Notice";
import { Section } from "../ui/Section";
import { Sentence } from "../ui/Sentence";
import { useDebugger, useSession } from "./hooks";
import { askRecording, testsOf } from "./recordings";
import { type Session, switchTo } from "./Session";

type Result = Pick<Schemas["TestRun"]["results"][number], "path" | "note" | "outcome" | "sentence">;

async function runTests({ document }: Session): Promise<Result[]> {
  const { results } = await testsOf(document.path);
  const edits = await document.validFiles();
  if (edits.length === 0) return results;
  const rerun = ({ path, note }: Result): Promise<Result> =>
    askRecording<Schemas["WhatIf"]>({ recording: { path }, edits }, "what-if").then(
      ({ same, difference }) => ({ path, note, outcome: same ? "passed" : "failed", sentence: difference?.sentence }),
      (fault) => ({ path, note, outcome: "error", sentence: messageOf(fault) }),
    );
  const again: Result[] = [];
  for (const result of results) again.push(await rerun(result));
  return again;
}

function Test({ result: { path, note, outcome, sentence } }: { result: Result }): ReactNode {
  const session = useSession();
  const isOpen = useDebugger(({ source }) => source.type === "recording" && source.path === path);
  const isDirty = useDocumentState((state) => state.isDirty);
  const mayWrite = useMayWrite();
  const accept = (): unknown =>
    api.PUT("/api/v1/projects/{project}/recordings/{name}/accepted", inProject({ name: stemOf(path) }, { path }));
  return (
    <div className="stack test">
      <button
        type="button"
        className="choice"
        aria-current={isOpen}
        title={note ?? path}
        onClick={() => switchTo(session, { type: "recording", path })}
      >
        <ToneIcon tone={outcome === "passed" ? "good" : "error"} /> <span className="clip grow">{stemOf(path)}</span>{" "}
        <span className="dim">{outcome}</span>
      </button>
      {outcome !== "passed" && (
        <p className="dim">
          <Sentence text={sentence ?? ""} />
        </p>
      )}
      {outcome === "failed" && mayWrite && (
        <Button disabled={isDirty} title={isDirty ? "Save the graph first." : undefined} onClick={accept}>
          Expect what it does now
        </Button>
      )}
    </div>
  );
}

const COVERAGES = [
  { value: undefined, label: "Off" },
  { value: "tests", label: "All tests" },
  { value: "timeline", label: "This timeline" },
] as const;

function Coverage(): ReactNode {
  const editor = useEditor();
  const session = useSession();
  const of = useDebugger((state) => state.coverageOf);
  const counts = [...(useDebugger((state) => state.coverage) ?? [])];
  const share = (areWays: boolean): string => {
    const some = counts.filter(([key]) => key.includes("\n") === areWays);
    return `${some.filter(([, times]) => times > 0).length} of ${some.length}`;
  };
  function choose(coverageOf: typeof of): void {
    if (coverageOf === "timeline" && session.state.cursor === undefined) session.seek(Infinity);
    session.update({ coverageOf });
  }
  return (
    <Section title="Coverage">
      <Segments label="Coverage" options={COVERAGES} value={of} onChange={choose} />
      {counts.length === 0 ? (
        <p className="dim">Marks on the canvas the states and transitions that are never used.</p>
      ) : (
        <p>
          {share(false)} states and {share(true)} transitions are used.
        </p>
      )}
      <div>
        {counts
          .filter(([, times]) => times === 0)
          .slice(0, 100)
          .map(([key]) => {
            const [path = "", index] = key.split("\n");
            const to = index && editor.document.get(`${editor.tree.byPath.get(path)?.pointer}/transitions/${index}/to`);
            return (
              <button
                type="button"
                key={key}
                className="choice"
                onClick={() => editor.revealPath(path, index ? Number(index) : undefined)}
              >
                <span className="clip grow">
                  {path.slice(path.indexOf("/") + 1)}
                  {to ? ` → ${to}` : ""}
                </span>{" "}
                <span className="dim">never</span>
              </button>
            );
          })}
      </div>
    </Section>
  );
}

export function Tests(): ReactNode {
  const session = useSession();
  const graph = useGraph();
  const hasErrors = useHasErrors();
  const seq = useProject((project) => project.seq);
  const { value, fault } = useLoad(
    async () => (hasErrors ? [] : runTests(session)),
    [useMemo(() => behaviourOf(graph), [graph]), seq, hasErrors],
    400,
  );
  return (
    <>
      <Section title="Recordings">
        {value?.map((result) => (
          <Test key={result.path} result={result} />
        ))}
        {(fault || !value?.length) && (
          <p className="dim">
            {fault ??
              (hasErrors
                ? "Mend the graph's errors to run its tests."
                : value
                  ? "This graph has no tests. Save the timeline as one."
                  : "Running…")}
          </p>
        )}
      </Section>
      <Coverage />
    </>
  );
}
