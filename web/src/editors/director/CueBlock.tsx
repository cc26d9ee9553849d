import { TriangleAlert } from "lucide-react";
import { memo, type ReactNode } from "react";
import type { Track } from "../../player/performance";
import { LOOKS } from "./commands";
import { clock, LEAST_WIDTH } from "./layout";
import type { Action } from "./script";

export const ROW_HEIGHT = 24;
const MOST_WAVE_POINTS = 600;

const Waveform = memo(function Waveform({
  track,
  scale,
  offset,
}: {
  track: Track;
  scale: number;
  offset: number;
}): ReactNode {
  const stride = Math.ceil(track.keys.length / MOST_WAVE_POINTS);
  const keys = track.keys.filter((_, index) => index % stride === 0);
  const length = keys.at(-1)?.[0] ?? 0;
  const shown = Math.max(length - offset, 0);
  const points = keys.map(([time, level = 0]) => `${time},${1 - level}`).join(" ");
  return (
    <svg
      className="waveform"
      width={shown * scale}
      viewBox={`${offset} 0 ${shown} 1`}
      preserveAspectRatio="none"
      aria-hidden
    >
      <polygon points={`0,1 ${points} ${length},1`} />
    </svg>
  );
});

interface CueBlockProps {
  pointer: string;
  action: Action;
  label: string;
  start: number;
  duration: number;
  /** Seconds that it stays in force after its end. */
  tail: number;
  row: number;
  scale: number;
  wave?: Track;
  /** The seconds of `wave` that are skipped. */
  offset: number;
  severity?: string;
  isSelected: boolean;
}

/** It takes plain values, so that an edit draws only the blocks that it changes. The timeline handles its events. */
export const CueBlock = memo(function CueBlock(props: CueBlockProps): ReactNode {
  const { pointer, action, label, start, duration, tail, row, scale, wave, offset, severity, isSelected } = props;
  const width = duration ? Math.max(duration * scale, 4) : LEAST_WIDTH;
  const Icon = severity ? TriangleAlert : LOOKS[action].icon;
  const name = `${LOOKS[action].noun}: ${label}, at ${clock(start)}`;
  const [left, top] = [start * scale, row * ROW_HEIGHT + 3];
  return (
    <>
      {tail > 0 && (
        <span
          className={`cue-tail cue-${action}`}
          style={{ left: left + width, top, width: Math.max((duration + tail) * scale - width, 0) }}
        >
          {!duration && tail * scale > 3 * LEAST_WIDTH && label}
        </span>
      )}
      <button
        type="button"
        className={`cue cue-${action}`}
        style={{ left, top, width }}
        data-cue={pointer}
        aria-label={name}
        title={name}
        aria-pressed={isSelected}
        tabIndex={-1}
      >
        {wave && width >= LEAST_WIDTH && <Waveform track={wave} scale={scale} offset={offset} />}
        {width >= 16 && <Icon className={severity} aria-hidden />}
        {width > 2 * LEAST_WIDTH && <span className="clip">{label}</span>}
        {width > LEAST_WIDTH && <i data-grip="start" />}
        {width >= LEAST_WIDTH && action !== "stop" && <i data-grip="end" />}
      </button>
    </>
  );
});
