// The debugger's bar: what it looks at, the controls of that character's time, and the controls of the timeline.
import {
  ChevronFirst,
  ChevronLast,
  CirclePause,
  CirclePlay,
  FlaskConical,
  Pause,
  Play,
  Radio,
  StepForward,
} from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useEditor } from "../graph/view";
import { gamesThat, graphPathOf, useGames } from "../project/games";
import { nameOf } from "../project/paths";
import { useMayWrite } from "../project/project";
import { Button } from "../ui/Button";
import { useIsVisible } from "../ui/visible";
import { indexAt, nextChange } from "./frames";
import { useDebugger, useMayControl, useSession } from "./hooks";
import { switchTo } from "./Session";
import { saveAsTest } from "./save-test";

const MOST_LISTED = 100;

function SourcePicker(): ReactNode {
  const session = useSession();
  const source = useDebugger((state) => state.source);
  const options = new Map([[JSON.stringify({ type: "preview" }), "Preview"]]);
  for (const game of gamesThat(useGames())) {
    const full = options.size + MOST_LISTED;
    for (const each of game.instances.values()) {
      const isChosen = source.type === "game" && source.game === game.id && source.instance === each.instance;
      if (isChosen || (options.size < full && graphPathOf(each) === session.document.path))
        options.set(
          JSON.stringify({ type: "game", game: game.id, instance: each.instance }),
          `${game.label}: ${each.label ?? each.instance}`,
        );
    }
  }
  const value = JSON.stringify(source);
  if (!options.has(value))
    options.set(
      value,
      source.type === "game" ? source.instance : source.type === "recording" ? nameOf(source.path) : "",
    );
  return (
    <select
      className="source-picker"
      aria-label="Debug"
      value={value}
      onChange={({ target }) => switchTo(session, JSON.parse(target.value))}
    >
      {[...options].map(([key, label]) => (
        <option key={key} value={key}>
          {label}
        </option>
      ))}
    </select>
  );
}

function CharacterTime(): ReactNode {
  const session = useSession();
  const isPaused = useDebugger(({ controls }) => controls?.paused);
  const scale = useDebugger(({ controls }) => controls?.timeScale ?? 1);
  const isDisabled = !useMayControl();
  return (
    <>
      <Button
        icon={isPaused ? Play : Pause}
        label={isPaused ? "Resume the character" : "Pause the character"}
        aria-pressed={isPaused}
        disabled={isDisabled}
        onClick={() => session.control({ action: isPaused ? "resume" : "pause" })}
      />
      <Button
        icon={StepForward}
        label="Step the character"
        disabled={isDisabled}
        onClick={() => session.control({ action: "step", value: 1 })}
      />
      <select
        aria-label="Time scale"
        value={scale}
        disabled={isDisabled}
        onChange={({ target }) => session.control({ action: "timeScale", value: Number(target.value) })}
      >
        {[...new Set([0.1, 0.25, 0.5, 1, 2, scale])].map((each) => (
          <option key={each} value={each}>
            {each}×
          </option>
        ))}
      </select>
    </>
  );
}

function Playback(): ReactNode {
  const session = useSession();
  const isHeld = useDebugger(({ cursor }) => cursor !== undefined);
  const isEmpty = useDebugger(({ frames }) => frames.length === 0);
  const [wantsPlay, setWantsPlay] = useState(false);
  const isPlaying = useIsVisible() && wantsPlay && isHeld;

  useEffect(() => {
    if (!isPlaying) return setWantsPlay(false);
    let [last, owed, at] = [performance.now(), 0, session.state.cursor];
    let request = requestAnimationFrame(function advance() {
      const { frames, cursor = 0 } = session.state;
      let index = indexAt(frames, cursor);
      owed += (performance.now() - last) / 1000;
      last = performance.now();
      for (; owed > 0 && frames[index + 1]; index++)
        owed -= Math.abs((frames[index + 1]?.time ?? 0) - (frames[index]?.time ?? 0));
      // Stop the replay if the user has moved the cursor.
      if (cursor !== at && cursor !== frames[0]?.step) return setWantsPlay(false);
      at = frames[index]?.step;
      session.seek(at ?? 0);
      if (frames[index + 1]) request = requestAnimationFrame(advance);
      else setWantsPlay(false);
    });
    return () => cancelAnimationFrame(request);
  }, [isPlaying]);

  function toggle(): void {
    const { frames, cursor } = session.state;
    if (!isPlaying && (cursor === undefined || cursor === frames.at(-1)?.step)) session.seek(0);
    setWantsPlay(!isPlaying);
  }
  function jump(direction: 1 | -1): void {
    const { frames, cursor = Infinity, showsWhatIf, whatIf } = session.state;
    session.seek(nextChange((showsWhatIf && whatIf?.frames) || frames, cursor, direction) ?? direction * Infinity);
  }
  return (
    <>
      <Button
        icon={ChevronFirst}
        label="Back to the last switch or event"
        disabled={isEmpty}
        onClick={() => jump(-1)}
      />
      <Button
        icon={isPlaying ? CirclePause : CirclePlay}
        label={isPlaying ? "Stop the replay" : "Replay the timeline"}
        disabled={isEmpty}
        onClick={toggle}
      />
      <Button icon={ChevronLast} label="On to the next switch or event" disabled={!isHeld} onClick={() => jump(1)} />
    </>
  );
}

export function Transport(): ReactNode {
  const editor = useEditor();
  const session = useSession();
  const isRecording = useDebugger(({ source }) => source.type === "recording");
  const isHeld = useDebugger(({ cursor }) => cursor !== undefined);
  const isRunning = useDebugger(({ target, controls }) => target && !controls?.paused);
  const isAttached = useDebugger(({ target }) => target !== undefined);
  const isEmpty = useDebugger(({ frames }) => frames.length === 0);
  const mayWrite = useMayWrite();
  return (
    <div className="toolbar">
      <SourcePicker />
      {!isRecording && <CharacterTime />}
      <span className="toolbar-line" />
      <Playback />
      {isAttached && isHeld && (
        <Button icon={Radio} onClick={() => session.goLive()}>
          Back to live
        </Button>
      )}
      {isAttached && !isHeld && (
        <span className={`badge ${isRunning ? "good" : "warning"}`}>
          <span className="dot" /> {isRunning ? "Live" : "Paused"}
        </span>
      )}
      <span className="grow" />
      {mayWrite && (
        <Button icon={FlaskConical} disabled={isEmpty} onClick={() => saveAsTest(session, editor)}>
          Save as test
        </Button>
      )}
    </div>
  );
}
