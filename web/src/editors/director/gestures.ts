// The pointer and the keys on the timeline. A drag is shown at once, and becomes one edit when it is let go.
import { type KeyboardEvent, type PointerEvent, useRef, useState } from "react";
import { shortcutOf } from "../../ui/shortcuts";
import { blockCommands } from "./commands";
import { drag, type Grip, reorder } from "./edits";
import { snap } from "./layout";
import type { Session } from "./Session";
import { type Block, indexOf, type Script } from "./script";

export interface Dragging {
  block: Block;
  grip: Grip;
  shift: number;
  /** The actor whose track the pointer is over. */
  actor?: string;
}

type Handler = (event: PointerEvent<HTMLElement>) => void;

const LEAST_DRAG_PIXELS = 4;

export function blockAt({ blocks }: Script, target: EventTarget): Block | undefined {
  const pointer = (target as Element).closest<HTMLElement>("[data-cue]")?.dataset.cue;
  return pointer ? blocks.find((block) => block.pointer === pointer) : undefined;
}

export function useDragging(
  session: Session,
  script: Script,
  scale: number,
): { dragging?: Dragging; cancel(): void; handlers: Record<string, Handler> } {
  const [dragging, setDragging] = useState<Dragging>();
  const held = useRef<{ block: Block; grip: Grip; x: number; y: number; now?: Dragging }>(undefined);
  const xOf = (event: PointerEvent<HTMLElement>): number => event.clientX + event.currentTarget.scrollLeft;

  function cancel(): void {
    held.current = undefined;
    setDragging(undefined);
  }

  const onPointerDown: Handler = (event) => {
    const block = blockAt(script, event.target);
    if (block || (event.target as Element).matches(".track-body")) session.set({ selection: block?.pointer ?? "" });
    if (!block || event.button !== 0) return;
    const grip = ((event.target as HTMLElement).dataset.grip ?? "whole") as Grip;
    held.current = { block, grip, x: xOf(event), y: event.clientY };
    (event.target as Element).closest("[data-cue]")?.setPointerCapture(event.pointerId);
  };

  const onPointerMove: Handler = (event) => {
    if (!held.current) return;
    const { block, grip, x, y, now } = held.current;
    if (!now && Math.hypot(xOf(event) - x, event.clientY - y) < LEAST_DRAG_PIXELS) return;
    const [start, end] = [block.start, block.start + block.duration];
    const edges = { whole: [start, end], start: [start], end: [end] }[grip];
    const marks = script.blocks.flatMap((each) => (each === block ? [] : [each.start, each.start + each.duration]));
    const moved = (xOf(event) - x) / scale;
    // The block also snaps to where it started, so that a drag to another track can keep the time.
    const shift =
      event.altKey || script.isChain ? moved : snap(moved, edges, [...edges, ...marks, session.state.time], scale);
    const over = document.elementFromPoint(event.clientX, event.clientY)?.closest<HTMLElement>("[data-actor]");
    held.current.now = {
      block,
      grip,
      shift,
      actor: grip === "whole" && block.action !== "camera" ? over?.dataset.actor : undefined,
    };
    setDragging(held.current.now);
  };

  const onPointerUp: Handler = ({ currentTarget }) => {
    const now = held.current?.now;
    // A block that changes tracks is made anew, and would lose the focus.
    if (now) currentTarget.focus({ preventScroll: true });
    cancel();
    // A colleague's commit may have put another event at that pointer in the meantime.
    const block = now && script.blocks.find(({ item }) => item === now.block.item);
    if (block) session.apply(drag(session.play, script, block, now.grip, now.shift, now.actor));
  };

  return { dragging, cancel, handlers: { onPointerDown, onPointerMove, onPointerUp, onPointerCancel: cancel } };
}

/** Returns whether the key meant something. */
export function runKey(session: Session, script: Script, event: KeyboardEvent): boolean {
  const keys = shortcutOf(event.nativeEvent).replace("Backspace", "Delete");
  const place = script.blocks.findIndex(({ pointer }) => pointer === session.state.selection);
  const block = script.blocks[place];
  const direction = keys.endsWith("ArrowLeft") ? -1 : Number(keys.endsWith("ArrowRight"));
  const command = block && blockCommands(session, block).find((each) => each.keys === keys);
  if (keys === "ArrowDown" || keys === "ArrowUp") {
    const next = script.blocks[keys === "ArrowDown" ? place + 1 : Math.max(place - 1, 0)];
    if (next) session.set({ selection: next.pointer });
  } else if (command) command.run();
  else if (block && keys === "Enter") session.seek(block.start);
  else if (block && direction && script.isChain && !event.shiftKey)
    session.apply(reorder(session.play, indexOf(block.pointer), indexOf(block.pointer) + direction));
  else if (block && direction)
    session.apply(
      drag(session.play, script, block, event.shiftKey ? "end" : "whole", direction * 0.1),
      `nudge ${block.pointer}`,
    );
  else return false;
  return true;
}
