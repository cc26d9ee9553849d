import { type KeyboardEvent, type PointerEvent, type ReactNode, type RefObject, useEffect } from "react";
import { round } from "../../ui/format";
import { clock, tickStep } from "./layout";
import { useSession, useSessionState } from "./Session";

export const HEAD_WIDTH = 148;

interface RulerProps {
  scale: number;
  duration: number;
  /** The seconds that are in or near view. */
  from: number;
  to: number;
  scroller: RefObject<HTMLElement | null>;
}

function Playhead({ scale, duration, scroller }: Omit<RulerProps, "from" | "to">): ReactNode {
  const session = useSession();
  const time = useSessionState((state) => state.time);

  // It follows the clock, and leaves the user's own scrolling and zooming alone.
  useEffect(() => {
    const box = scroller.current;
    if (box && (time * scale < box.scrollLeft || time * scale > box.scrollLeft + box.clientWidth - HEAD_WIDTH))
      box.scrollLeft = time * scale - 40;
  }, [time]);

  function onKeyDown(event: KeyboardEvent): void {
    const step = event.shiftKey ? 1 : 0.1;
    const next = { ArrowLeft: time - step, ArrowRight: time + step, Home: 0, End: duration }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    session.seek(round(next));
  }

  return (
    <div
      className="playhead"
      style={{ transform: `translateX(${time * scale}px)` }}
      role="slider"
      tabIndex={0}
      aria-label="Playhead"
      aria-valuemin={0}
      aria-valuemax={Math.max(duration, time)}
      aria-valuenow={round(time, 2)}
      aria-valuetext={clock(time)}
      onKeyDown={onKeyDown}
    />
  );
}

export function Ruler({ from, to, ...playhead }: RulerProps): ReactNode {
  const session = useSession();
  const { scale } = playhead;
  const step = tickStep(scale);
  const first = Math.max(Math.floor(from / step), 0);
  const ticks = Array.from({ length: Math.max(Math.ceil(to / step) - first, 0) }, (_, index) => (first + index) * step);

  function scrub({ currentTarget: ruler, pointerId, clientX, type }: PointerEvent<HTMLElement>): void {
    if (type === "pointerdown") ruler.setPointerCapture(pointerId);
    if (ruler.hasPointerCapture(pointerId))
      session.seek(round((clientX - ruler.getBoundingClientRect().left) / scale, 2));
  }

  return (
    <div className="ruler" onPointerDown={scrub} onPointerMove={scrub}>
      {ticks.map((tick) => (
        <span key={tick} style={{ left: tick * scale }} aria-hidden>
          {clock(tick, step < 1 ? 2 : 0)}
        </span>
      ))}
      <Playhead {...playhead} />
    </div>
  );
}
