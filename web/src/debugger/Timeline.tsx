// A character's recent frames. Pressing on the timeline freezes it, and scrubs the canvas and the pose.
import { type KeyboardEvent, type PointerEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { useZoomWheel } from "../ui/zoom-wheel";
import { indexAt, nextChange } from "./frames";
import { useDebugger, useSession } from "./hooks";
import { paintRuler } from "./paint";
import { Status, TrialStatus } from "./Status";
import { Strip, Tracks } from "./Tracks";
import { Transport } from "./Transport";
import "./debugger.css";

type Range = [number, number];

function Cursor({ range: [first, end] }: { range: Range }): ReactNode {
  const step = useDebugger(({ cursor }) => cursor);
  if (step === undefined || step < first || step > end) return null;
  return (
    <div className="timeline-cursor">
      <div style={{ left: `${((step + 0.5 - first) / (end - first)) * 100}%` }} />
    </div>
  );
}

function Ruler({ range }: { range: Range }): ReactNode {
  const session = useSession();
  const frames = useDebugger((state) => state.frames);
  const cursor = useDebugger((state) => state.cursor);
  const differing = useDebugger(({ whatIf }) => whatIf?.result.ranges);
  const frame = frames[indexAt(frames, cursor ?? Infinity)];
  function onKeyDown(event: KeyboardEvent): void {
    const step = frame?.step ?? 0;
    const direction = ({ ArrowLeft: -1, ArrowRight: 1 } as const)[event.key];
    const near =
      direction &&
      (event.ctrlKey || event.metaKey
        ? nextChange(frames, step, direction)
        : (frames[Math.max(indexAt(frames, step) + direction * (event.shiftKey ? 10 : 1), 0)]?.step ?? Infinity));
    const wanted = direction ? near : { Home: 0, End: Infinity }[event.key];
    if (event.key === "Escape") session.goLive();
    if (wanted === undefined) return;
    event.preventDefault();
    session.seek(wanted);
  }
  return (
    <div
      className="debug-track steps"
      role="slider"
      tabIndex={0}
      aria-label="Step"
      aria-valuemin={frames[0]?.step ?? 0}
      aria-valuemax={frames.at(-1)?.step ?? 0}
      aria-valuenow={frame?.step ?? 0}
      onKeyDown={onKeyDown}
    >
      <div className="debug-track-head figure">
        <strong>{frame && `${frame.time.toFixed(2)} s`}</strong>{" "}
        <span className="dim">{frame && `step ${frame.step}`}</span>
      </div>
      <Strip range={range} paint={(sheet) => paintRuler(sheet, frames, differing ?? [])} />
    </div>
  );
}

function ZoomableTracks(): ReactNode {
  const session = useSession();
  const frames = useDebugger((state) => state.frames);
  const span = useDebugger(({ source, span }) => (source.type === "recording" ? 0 : span));
  const isHeld = useDebugger(({ cursor }) => cursor !== undefined);
  const source = useDebugger((state) => state.source);
  const [zoom, setZoom] = useState<Range>();
  const box = useRef<HTMLDivElement>(null);
  const end = Math.max((frames.at(-1)?.step ?? 0) + 1, span);
  const whole: Range = [span ? end - span : (frames[0]?.step ?? 0), end];
  const range = (isHeld && zoom) || whole;
  useEffect(() => setZoom(undefined), [isHeld, source]);

  // When a replay or a key takes the cursor out of a zoomed view, the view scrolls to it.
  const astray = useDebugger(({ cursor }) =>
    zoom && cursor !== undefined && (cursor < zoom[0] - 1 || cursor > zoom[1] + 1) ? cursor : undefined,
  );
  useEffect(() => {
    if (astray === undefined || !zoom) return;
    const length = zoom[1] - zoom[0];
    const first = Math.max(Math.min(astray - length * (astray < zoom[0] ? 0.9 : 0.1), whole[1] - length), whole[0]);
    setZoom([first, first + length]);
  }, [astray]);

  function stepAt(clientX: number): number {
    const { left = 0, width = 1 } = box.current?.querySelector(".strip")?.getBoundingClientRect() ?? {};
    return range[0] + ((clientX - left) / width) * (range[1] - range[0]);
  }

  useZoomWheel(box, ({ clientX, deltaY }) => {
    const [at, length] = [stepAt(clientX), range[1] - range[0]];
    const factor = Math.max(Math.exp(deltaY / 400), 20 / length);
    if (!isHeld) session.seek(at);
    setZoom([Math.max(at - (at - range[0]) * factor, whole[0]), Math.min(at + (range[1] - at) * factor, whole[1])]);
  });

  function onPointerDown(event: PointerEvent): void {
    if (event.button !== 0 || !(event.target as Element).matches(".strip")) return;
    event.preventDefault();
    event.currentTarget.setPointerCapture(event.pointerId);
    event.currentTarget.querySelector<HTMLElement>(".steps")?.focus({ preventScroll: true });
    session.seek(stepAt(event.clientX));
  }

  return (
    <div className="scroll">
      <div
        ref={box}
        className="debug-tracks"
        onPointerDown={onPointerDown}
        onPointerMove={({ currentTarget, pointerId, clientX }) =>
          currentTarget.hasPointerCapture(pointerId) && session.seek(stepAt(clientX))
        }
      >
        <Ruler range={range} />
        <Tracks range={range} />
        <Cursor range={range} />
      </div>
    </div>
  );
}

export function Timeline(): ReactNode {
  return (
    <section className="fill" aria-label="Debugger">
      <Transport />
      <TrialStatus />
      <Status />
      <ZoomableTracks />
    </section>
  );
}
