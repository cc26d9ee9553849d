import { Pause, Play } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { usePaths } from "../project/project";
import { Button } from "../ui/Button";
import { useLoad } from "../ui/Loaded";
import { clipsFor, poseAt, type SampledClip, sampleClip } from "./clips";
import type { Figure } from "./Figure";
import type { Stage } from "./Stage";

interface ClipBarProps {
  stage?: Stage;
  figure?: Figure;
  /** Called after each new pose. */
  onPose?: (clip: SampledClip | undefined, time: number) => void;
}

const isVrma = (path: string): boolean => /\.vrma$/i.test(path);

/** Picks a clip, and plays or scrubs it on a figure. */
export function ClipBar({ stage, figure, onPose }: ClipBarProps): ReactNode {
  const choices = clipsFor(figure, usePaths(isVrma));
  const [label, setLabel] = useState("");
  const [time, setTime] = useState(0);
  const [isPlaying, setIsPlaying] = useState(false);
  const choice = choices.find((each) => each.label === label);
  const sampled = useLoad(
    async () => figure && choice && { figure, clip: await sampleClip(figure, choice) },
    [figure, choice?.label],
  );
  const clip = sampled.value?.figure === figure ? sampled.value?.clip : undefined;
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
      <span className={sampled.fault ? "error" : "dim figure"}>
        {sampled.fault ?? `${time.toFixed(2)} / ${length.toFixed(2)} s`}
      </span>
    </div>
  );
}
