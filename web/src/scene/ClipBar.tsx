import { Pause, Play } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { usePaths, useProject } from "../project/project";
import { useLibrary } from "../runtime/questions";
import { messageOf } from "../ui/attempt";
import { Button } from "../ui/Button";
import { type ClipChoice, clipsFor, type LoadedClip, loadClip, poseAt } from "./clips";
import type { Figure } from "./Figure";
import type { Stage } from "./Stage";

interface ClipBarProps {
  stage?: Stage;
  figure?: Figure;
  /** Called after each new pose. */
  onPose?: (clip: LoadedClip | undefined, time: number) => void;
}

const isVrma = (path: string): boolean => /\.vrma$/i.test(path);

function useClip(figure?: Figure, choice?: ClipChoice): { clip?: LoadedClip; fault?: string } {
  const library = useLibrary();
  const revision = useProject(({ files }) => files.get(choice?.path ?? "")?.revision);
  const [loaded, setLoaded] = useState<{ figure?: Figure; clip?: LoadedClip; fault?: string }>({});
  useEffect(() => {
    if (!figure || !choice) return;
    let isWanted = true;
    const loading = loadClip(library, figure, choice).then(
      (clip) => ({ figure, clip }),
      (fault) => ({ figure, clip: undefined, fault: messageOf(fault) }),
    );
    void loading.then((result) => isWanted && setLoaded(result));
    return () => {
      isWanted = false;
      setLoaded({});
      void loading.then(({ clip }) => clip?.dispose());
    };
  }, [library, figure, choice?.label, revision]);
  return loaded.figure === figure ? loaded : {};
}

/** Picks a clip, and plays or scrubs it on a figure. */
export function ClipBar({ stage, figure, onPose }: ClipBarProps): ReactNode {
  const choices = clipsFor(figure, usePaths(isVrma));
  const [label, setLabel] = useState("");
  const [time, setTime] = useState(0);
  const [isPlaying, setIsPlaying] = useState(false);
  const choice = choices.find((each) => each.label === label);
  const { clip, fault } = useClip(figure, choice);
  const length = clip?.length ?? 0;

  useEffect(() => {
    if (isPlaying && length > 0) return stage?.animate((seconds) => setTime((last) => (last + seconds) % length));
  }, [stage, isPlaying, length]);

  useEffect(() => {
    if (figure) poseAt(figure, clip, time);
    onPose?.(clip, time);
    stage?.redraw();
  }, [stage, figure, clip, time, onPose]);

  function toggle(): void {
    if (!choice) setLabel(choices[0]?.label ?? "");
    setIsPlaying(!(isPlaying && choice));
  }

  return (
    <div className="toolbar below">
      <Button icon={isPlaying && choice ? Pause : Play} disabled={choices.length === 0} onClick={toggle}>
        Test Animation
      </Button>
      <select
        aria-label="Clip"
        value={choice?.label ?? ""}
        onChange={(event) => {
          setLabel(event.target.value);
          setTime(0);
        }}
      >
        <option value="">{choices.length ? "Rest pose" : "No clips"}</option>
        {choices.map((each) => (
          <option key={`${each.path}#${each.index}`} value={each.label}>
            {each.label}
          </option>
        ))}
      </select>
      <input
        className="grow"
        type="range"
        aria-label="Time in the clip"
        disabled={!clip}
        max={length}
        step={0.001}
        value={time}
        onChange={(event) => {
          setIsPlaying(false);
          setTime(event.target.valueAsNumber);
        }}
      />
      <span className={fault ? "error" : "dim figure"}>{fault ?? `${time.toFixed(2)} / ${length.toFixed(2)} s`}</span>
    </div>
  );
}
