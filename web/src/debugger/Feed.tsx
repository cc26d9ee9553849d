// Loads a session's frames from a preview, a game or a recording, and its what-if replay and coverage.
import { useEffect, useMemo } from "react";
import type { Schemas } from "../api/client";
import { useConnection } from "../api/live";
import { unsavedWithSubGraphs, useBehaviour } from "../graph/sub-graphs";
import { useHasErrors } from "../graph/view";
import { useProject } from "../project/project";
import { messageOf } from "../ui/attempt";
import { useLoad } from "../ui/Loaded";
import { useIsVisible } from "../ui/visible";
import { useCharacter } from "./attaching";
import { useDebugger, useSession, useStillStep, useWhy } from "./hooks";
import { Preview } from "./Preview";
import { askRecording, capturedRecording, firstChangedPose, framesOf, testsOf, timelineOf } from "./recordings";
import { transitionKey } from "./Session";

/** Milliseconds after an edit. By then the server has said whether it has errors. */
const SETTLING = 300;
/** Long enough that a preview skips the halves of a word that is being typed. */
const PREVIEW_SETTLING = 150;

/** A preview runs only while its tab is in front. */
function usePreview(behaviour: string): void {
  const session = useSession();
  const isPreview = useDebugger(({ source }) => source.type === "preview");
  const isWanted = useIsVisible() && isPreview;
  const seq = useProject((project) => project.seq);
  // A download that failed is tried again once the server is back.
  const connection = useConnection(({ id }) => id);

  useEffect(() => {
    if (!isWanted) return;
    const preview = new Preview(session.document);
    session.preview = preview;
    return () => {
      preview.stop();
      session.preview = undefined;
      if (session.state.source.type === "preview") session.update({ target: undefined });
    };
  }, [isWanted]);

  const ground = useDebugger((state) => state.ground);
  useEffect(() => session.preview?.setGround(ground), [isWanted, ground]);

  useEffect(() => {
    const { preview } = session;
    if (!preview) return;
    let isCurrent = true;
    const load = (): Promise<unknown> =>
      preview.load().then(
        () => isCurrent && session.update({ target: preview.target, fault: undefined }),
        (fault) => isCurrent && session.update({ fault: messageOf(fault) }),
      );
    const timer = setTimeout(load, session.state.target ? PREVIEW_SETTLING : 0);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [isWanted, connection, seq, behaviour]);
}

function useRecording(): void {
  const session = useSession();
  const path = useDebugger(({ source }) => (source.type === "recording" ? source.path : undefined));
  const capture = useDebugger(({ source }) => (source.type === "recording" ? source.capture : undefined));
  const revision = useProject(({ files }) => files.get(path ?? "")?.revision);
  useEffect(() => {
    if (!path) return;
    let isCurrent = true;
    const load = async () => {
      if (!capture && !revision) throw new Error(`There is no file at ${path}.`);
      const recording = capture ? await capturedRecording(capture, path, session.document.path) : { path };
      return { recording, ...(await timelineOf(recording)) };
    };
    load().then(
      ({ recording, frames, weapons }) =>
        isCurrent &&
        session.update({
          recording,
          frames,
          weapons,
          cursor: session.state.cursor ?? frames[0]?.step,
          fault: frames.length ? undefined : "The recording has no steps.",
        }),
      (fault) => isCurrent && session.update({ fault: messageOf(fault) }),
    );
    return () => {
      isCurrent = false;
    };
  }, [path, capture, revision]);
}

function useWhatIf(behaviour: string): void {
  const session = useSession();
  const recording = useDebugger((state) => state.recording);
  const isHeld = useDebugger(({ cursor }) => cursor !== undefined);
  const heldWith = useMemo(() => behaviour, [isHeld]);
  const hasErrors = useHasErrors();
  const { value, fault } = useLoad(
    async () => {
      if (!recording || hasErrors) return null;
      const { document } = session;
      const replay = {
        recording,
        edits: recording.text ? unsavedWithSubGraphs(document) : await document.validFiles(),
      };
      const result = await askRecording<Schemas["WhatIf"]>(replay, "what-if");
      const earlier = session.state.frames.filter(({ step }) => step < result.first);
      const isPosed = (result.same || result.difference?.pose) && document.state.isDirty && document.get("/rig");
      const posed = isPosed ? await firstChangedPose(replay, result) : undefined;
      return {
        replay,
        result,
        behaviour,
        posed,
        frames:
          result.same && posed === undefined
            ? undefined
            : [...earlier, ...(await framesOf(replay, { first: session.state.frames[0]?.step }))],
      };
    },
    [recording, behaviour, hasErrors],
    SETTLING,
  );
  useEffect(() => {
    const whatIf = (!fault && value?.replay.recording === recording && value) || undefined;
    // The first edit on a held timeline switches to the what-if view. If the user switches back, it stays so.
    const isNewlyEdited =
      whatIf?.frames && !session.state.whatIf?.frames && behaviour !== heldWith && session.document.state.isDirty;
    session.update({ whatIf, showsWhatIf: Boolean(isNewlyEdited) || session.state.showsWhatIf });
  }, [value, fault, recording]);
}

function useCoverage(behaviour: string): void {
  const session = useSession();
  const of = useDebugger((state) => state.coverageOf);
  const recording = useDebugger((state) => state.recording);
  const seq = useProject((project) => project.seq);
  const hasErrors = useHasErrors();
  const { value } = useLoad(
    async () => {
      if (!of || hasErrors) return undefined;
      const { document } = session;
      const tests =
        of === "tests" ? (await testsOf(document.path)).results.filter(({ outcome }) => outcome !== "error") : [];
      const edits = await document.validFiles();
      const counts = new Map<string, number>();
      const add = (key: string, times: number): unknown => counts.set(key, (counts.get(key) ?? 0) + times);
      for (const each of of === "timeline" && recording ? [recording] : tests) {
        const { states, transitions } = await askRecording<Schemas["Coverage"]>({ recording: each, edits }, "coverage");
        // A state that a recording starts in is used, though never entered.
        for (const { path, used, entries } of states) add(path, Math.max(entries, Number(used)));
        for (const { from, transition, count } of transitions) add(transitionKey(from, transition), count);
      }
      return counts;
    },
    [of, recording, seq, behaviour, hasErrors],
    SETTLING,
  );
  useEffect(() => session.update({ coverage: of && value }), [value, of]);
}

function useVerdicts(): void {
  const session = useSession();
  const step = useStillStep();
  const { value } = useWhy(undefined, false);
  useEffect(() => {
    const ways = value?.step === step ? value?.answers.filter(({ way }) => way === "transition") : undefined;
    session.update({
      verdicts:
        ways && new Map(ways.map(({ from, transition, outcome }) => [transitionKey(from, transition), outcome])),
    });
  }, [value, step]);
}

export function Feed(): null {
  const behaviour = useBehaviour();
  useCharacter();
  usePreview(behaviour);
  useRecording();
  useWhatIf(behaviour);
  useCoverage(behaviour);
  useVerdicts();
  return null;
}
