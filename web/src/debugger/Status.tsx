import type { ReactNode } from "react";
import { useConnection } from "../api/live";
import { useDocumentState } from "../document/hooks";
import { useBehaviour } from "../graph/sub-graphs";
import { useHasErrors } from "../graph/view";
import { useGames } from "../project/games";
import { Button, Segments } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { Sentence } from "../ui/Sentence";
import { describeControl } from "./Breakpoints";
import { useDebugger, useSession } from "./hooks";
import { hasGone, switchTo } from "./Session";

const VERSIONS = [
  { value: false, label: "As it ran" },
  { value: true, label: "If edited" },
];

/** Says so when the game runs somebody else's unsaved edits. One's own are shown above the editor. */
export function TrialStatus(): ReactNode {
  const game = useDebugger(({ target }) => target?.game);
  const trial = useGames((games) => games.get(game ?? "")?.trial);
  const editor = useConnection(({ id }) => id);
  if (!trial || trial.editor === editor) return null;
  return (
    <Notice tone="warning">
      This game runs {trial.name}'s unsaved edits of {trial.paths.join(", ")}.
    </Notice>
  );
}

/** The most important message about the shown frames. */
export function Status(): ReactNode {
  const session = useSession();
  const source = useDebugger((state) => state.source);
  const fault = useDebugger((state) => state.fault);
  const recordingFault = useDebugger((state) => state.recordingFault);
  const isAttached = useDebugger(({ target }) => target !== undefined);
  const stop = useDebugger(({ controls }) => (controls?.paused ? controls.stoppedBy : undefined));
  const { result, posed, behaviour } = useDebugger(({ whatIf }) => whatIf) ?? {};
  const isCurrent = useBehaviour() === behaviour;
  const isKept = useDebugger(hasGone);
  const showsWhatIf = useDebugger((state) => state.showsWhatIf);
  const isDirty = useDocumentState((state) => state.isDirty);
  const hasErrors = useHasErrors();
  const rejected = useGames((games) => (source.type === "game" ? games.get(source.game)?.rejected : undefined));
  if (fault && source.type === "preview" && hasErrors)
    return (
      <Notice tone="warning">
        {isAttached
          ? "The preview runs the last version that had no errors."
          : "The preview starts once the graph has no errors."}
      </Notice>
    );
  if (fault) return <Notice tone="warning">{fault}</Notice>;
  const step = posed ?? result?.difference?.step;
  if (step !== undefined) {
    const actions = (
      <>
        <Button onClick={() => session.seek(step)}>Go there</Button>
        <Segments
          label="Version shown"
          options={VERSIONS}
          value={showsWhatIf}
          onChange={(next) => session.update({ showsWhatIf: next })}
        />
      </>
    );
    return (
      <Notice tone="warning" actions={actions}>
        {result?.difference && posed === undefined ? (
          <>
            The graph now runs differently. <Sentence text={result.difference.sentence} />
          </>
        ) : (
          `Your edits change the pose, first in step ${step}, and no state or event.`
        )}
      </Notice>
    );
  }
  if (source.type === "game" && !isAttached)
    return (
      <Notice tone="warning" actions={<Button onClick={() => switchTo(session, { type: "preview" })}>Preview</Button>}>
        {source.instance} is not in a connected game.{isKept && " These are its last frames."}
      </Notice>
    );
  if (stop) return <Notice tone="info">Stopped at a breakpoint: {describeControl(stop)}.</Notice>;
  if (rejected)
    return (
      <Notice tone="warning">
        The game refused revision {rejected.seq}. {rejected.reason}
      </Notice>
    );
  if (recordingFault) return <Notice tone="info">Edits can't be tried on these frames. {recordingFault}</Notice>;
  return isCurrent && isDirty && <Notice tone="good">Your edits change nothing in these frames.</Notice>;
}
