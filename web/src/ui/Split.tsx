import { type KeyboardEvent, type PointerEvent, type ReactNode, useState } from "react";
import { remember } from "./remember";

interface SplitProps {
  /** Names the bar, and the size that the browser remembers. */
  name: string;
  /** Where the pane with a size of its own is. The other takes the rest. */
  side: "left" | "right" | "top" | "bottom";
  size: number;
  pane: ReactNode;
  children: ReactNode;
}

const LEAST = 120;
const KEY_STEPS: Record<string, number> = { ArrowLeft: -16, ArrowUp: -16, ArrowRight: 16, ArrowDown: 16 };

export function Split({ name, side, size: firstSize, pane, children }: SplitProps): ReactNode {
  const key = `backlot.split.${name}`;
  const [size, setSize] = useState(() => Number(localStorage.getItem(key)) || firstSize);
  const isFirst = side === "left" || side === "top";

  function resize(wanted: number): void {
    setSize(Math.max(LEAST, Math.round(wanted)));
    remember(key, String(Math.max(LEAST, Math.round(wanted))));
  }

  function onPointerMove({ currentTarget: bar, pointerId, clientX, clientY }: PointerEvent<HTMLElement>): void {
    const box = bar.parentElement?.getBoundingClientRect();
    if (box && bar.hasPointerCapture(pointerId))
      resize(Math.abs((side === "left" || side === "right" ? clientX : clientY) - box[side]));
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = KEY_STEPS[event.key];
    if (step) resize(size + (isFirst ? step : -step));
  }

  const sized = pane && (
    <div className="split-pane" style={{ flex: `0 0 min(${size}px, 70%)` }}>
      {pane}
    </div>
  );
  const bar = pane && (
    // biome-ignore lint/a11y/useSemanticElements: an <hr> can't take the focus and a value
    <div
      className="split-bar"
      role="separator"
      tabIndex={0}
      aria-label={`Size of ${name}`}
      aria-orientation={side === "left" || side === "right" ? "vertical" : "horizontal"}
      aria-valuenow={size}
      aria-valuemin={LEAST}
      aria-valuemax={Math.max(size, 2000)}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={onPointerMove}
      onKeyDown={onKeyDown}
    />
  );
  return (
    <div className={`split ${side}`}>
      {isFirst && sized}
      {isFirst && bar}
      <div className="split-pane grow">{children}</div>
      {!isFirst && bar}
      {!isFirst && sized}
    </div>
  );
}
