// A track for the camera and for each actor. Only the blocks in or near view are in the page.
import { Maximize2, Plus, User, UserPlus, UserX, Video, ZoomIn, ZoomOut } from "lucide-react";
import {
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  useEffect,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { useDocumentState, worstOf } from "../../document/hooks";
import { asNumber } from "../../document/json";
import type { Performance } from "../../player/performance";
import { Button } from "../../ui/Button";
import { groupBy } from "../../ui/lists";
import { type Command, Menu, RightClickMenu } from "../../ui/Menu";
import { useZoomWheel } from "../../ui/zoom-wheel";
import { CueBlock, ROW_HEIGHT } from "./CueBlock";
import { addCommands, blockCommands, castActor } from "./commands";
import { dragged } from "./edits";
import { blockAt, runKey, useDragging } from "./gestures";
import { layOut, type Track } from "./layout";
import { HEAD_WIDTH, Ruler } from "./Ruler";
import { useSession, useSessionState } from "./Session";
import { type Block, CAMERA_TRACK, holderOf, type Script } from "./script";
import { Transport } from "./Transport";

/** Pixels a second. A long play opens at `OPENING` rather than whole, and zooms out past `LEAST` until it fits. */
const SCALES = { LEAST: 2, OPENING: 14, MOST: 800 };
/** Pixels beyond each side that are drawn too, and that scrolling goes before more is drawn. */
const MARGIN = 300;
/** Browsers lay out nothing wider than some millions of pixels. */
const MOST_PIXELS = 8e6;

function Head({ track, severity }: { track: Track; severity?: string }): ReactNode {
  const session = useSession();
  const { key, name, member } = track;
  const isSelected = useSessionState(({ selection }) => selection === member?.pointer);
  const isCamera = key === CAMERA_TRACK;
  const Icon = isCamera ? Video : member ? User : UserX;
  const label = (
    <>
      <Icon className={severity ?? (member || isCamera ? "dim" : "error")} aria-hidden />
      <span className="clip">{name}</span>
    </>
  );
  return (
    <div className="track-head">
      {member ? (
        <button
          type="button"
          className="choice"
          aria-current={isSelected}
          onClick={() => session.set({ selection: member.pointer })}
        >
          {label}
        </button>
      ) : (
        <span className="choice" title={isCamera ? undefined : "The cast has no such actor."}>
          {label}
        </span>
      )}
      {(member || isCamera) && (
        <Menu groups={() => [addCommands(session, member?.id)]}>
          <Button icon={Plus} label={`Add a cue for ${name}`} />
        </Menu>
      )}
    </div>
  );
}

export function Timeline({ script, performance }: { script: Script; performance?: Performance }): ReactNode {
  const session = useSession();
  const scroller = useRef<HTMLDivElement>(null);
  const [{ left, width }, setWindow] = useState({ left: 0, width: 800 });
  const [chosenScale, setChosenScale] = useState<number>();
  const fitting = Math.min(Math.max(width - 40, 40) / Math.max(script.duration, 5), SCALES.MOST);
  const scale = chosenScale ?? Math.max(fitting, SCALES.OPENING);
  const tracks = useMemo(() => layOut(script, scale), [script, scale]);
  const selection = useSessionState((state) => state.selection);
  const decoded = useSessionState((state) => state.loudness);
  const diagnostics = useDocumentState((state) => state.diagnostics);
  const findings = useMemo(() => groupBy(diagnostics, ({ pointer }) => holderOf(pointer)), [diagnostics]);
  const audioFiles = new Map(
    performance?.files.filter(({ role }) => role === "audio").map((file) => [file.name, file]),
  );
  const { dragging, cancel, handlers } = useDragging(session, script, scale);
  const menu = useRef<Command[]>(undefined);
  // A right click selects its block, whose commands are made anew if it moves while the menu is open.
  const selected = script.blocks.find(({ pointer }) => pointer === selection);
  /** The time that a zoom keeps at its distance from the left. */
  const anchor = useRef<{ time: number; x: number }>(undefined);

  function measure(): void {
    const { scrollLeft = 0, clientWidth = 0 } = scroller.current ?? {};
    const next = { left: Math.round(scrollLeft / MARGIN) * MARGIN, width: clientWidth - HEAD_WIDTH };
    if (clientWidth > 0) setWindow((last) => (last.left === next.left && last.width === next.width ? last : next));
  }

  function zoom(factor: number, around?: number): void {
    const scrolled = scroller.current?.scrollLeft ?? 0;
    const x = around ?? Math.min(Math.max(session.state.time * scale - scrolled, 0), width);
    anchor.current = { time: (scrolled + x) / scale, x };
    setChosenScale(Math.min(Math.max(scale * factor, Math.min(SCALES.LEAST, fitting)), SCALES.MOST));
  }

  useLayoutEffect(() => {
    if (anchor.current && scroller.current)
      scroller.current.scrollLeft = anchor.current.time * scale - anchor.current.x;
    anchor.current = undefined;
  }, [scale]);

  useEffect(() => {
    const sizes = new ResizeObserver(measure);
    if (scroller.current) sizes.observe(scroller.current);
    return () => sizes.disconnect();
  }, []);

  useZoomWheel(scroller, ({ clientX, deltaY }) =>
    zoom(2 ** (-deltaY / 300), clientX - (scroller.current?.getBoundingClientRect().left ?? 0) - HEAD_WIDTH),
  );

  useEffect(() => {
    const box = scroller.current;
    const cue = box?.querySelector<HTMLElement>(`[data-cue="${selection}"]`);
    // One that is being clicked is in view already, and must not move from under the pointer.
    if (!box || !cue || cue.matches(":active")) return;
    cue.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (box.contains(document.activeElement)) cue.focus({ preventScroll: true });
  }, [selection]);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === "Escape") cancel();
    if (event.target !== event.currentTarget && !blockAt(script, event.target)) return;
    // The key may remove the focused block, so move the focus first.
    if (/^(Delete|Backspace)$/.test(event.key)) scroller.current?.focus({ preventScroll: true });
    if (runKey(session, script, event)) event.preventDefault();
  }

  function onContextMenu({ target, clientX }: MouseEvent, { key, member }: Track): void {
    const block = blockAt(script, target);
    const time = (clientX - (target as Element).getBoundingClientRect().left) / scale;
    const canAdd = member || key === CAMERA_TRACK;
    menu.current = block ? undefined : canAdd ? addCommands(session, member?.id, time) : [];
  }

  const [from, to] = [(left - MARGIN) / scale, (left + width + MARGIN) / scale];
  const length = Math.min(Math.max(width, script.duration * scale + (chosenScale ? width / 2 : 38)), MOST_PIXELS);
  const endOf = ({ start, duration, lastsUntil }: Block): number =>
    Math.min(lastsUntil ?? start + duration, script.duration);

  function draw({ block, row }: Track["blocks"][number]): ReactNode {
    const { pointer, action, label } = block;
    if (pointer !== selection && (block.start > to || endOf(block) < from)) return null;
    const isHeld = dragging?.block.pointer === pointer;
    const [start, duration] = isHeld
      ? dragged(block, dragging.grip, dragging.shift, script.isChain)
      : [block.start, block.duration];
    const audio = audioFiles.get(block.audio ?? "");
    return (
      <CueBlock
        key={pointer}
        {...{ pointer, action, label, start, duration, row, scale }}
        tail={isHeld || !block.lastsUntil ? 0 : endOf(block) - start - duration}
        wave={decoded.get(audio?.path ?? "")?.loudness ?? audio?.loudness}
        offset={asNumber(block.item.offset) + (isHeld && dragging.grip === "start" ? start - block.start : 0)}
        severity={worstOf(findings.get(pointer) ?? [])}
        isSelected={pointer === selection}
      />
    );
  }

  return (
    <div className="fill">
      <Transport duration={script.duration}>
        <Button icon={ZoomOut} label="Zoom out" onClick={() => zoom(1 / 1.6)} />
        <Button icon={ZoomIn} label="Zoom in" onClick={() => zoom(1.6)} />
        <Button icon={Maximize2} label="Fit the play" onClick={() => setChosenScale(fitting)} />
      </Transport>
      <div
        ref={scroller}
        className="scroll timeline"
        role="application"
        aria-label="Timeline. Up and down select a cue, left and right move it, and with Shift they trim it."
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes keys
        tabIndex={0}
        onScroll={measure}
        onKeyDown={onKeyDown}
        {...handlers}
        // A cue must not change size under the pointer because an edit made the play longer.
        onPointerDownCapture={(event) => blockAt(script, event.target) && setChosenScale(scale)}
      >
        <div className="tracks" style={{ width: HEAD_WIDTH + length, gridTemplateColumns: `${HEAD_WIDTH}px 1fr` }}>
          <div className="track-head corner">
            <Button
              look="quiet"
              icon={UserPlus}
              disabled={script.isChain && script.cast.length > 0}
              onClick={() => castActor(session)}
            >
              Add an actor
            </Button>
          </div>
          <Ruler {...{ scale, from, scroller }} to={Math.min(to, length / scale)} duration={script.duration} />
          {tracks.map((track) => (
            <div
              key={track.member ? session.document.identityOf(track.member.pointer) : track.key}
              className="track"
              data-actor={track.member?.id}
            >
              <Head track={track} severity={worstOf(findings.get(track.member?.pointer ?? "none") ?? [])} />
              <RightClickMenu groups={() => [menu.current ?? (selected ? blockCommands(session, selected) : [])]}>
                {/* biome-ignore lint/a11y/noStaticElementInteractions: the track's own button has the same commands */}
                <div
                  className={`track-body ${dragging?.actor && dragging.actor === track.member?.id ? "is-target" : ""}`}
                  style={{ height: track.rows * ROW_HEIGHT + 5 }}
                  onContextMenu={(event) => onContextMenu(event, track)}
                  onDoubleClick={({ target }) => session.seek(blockAt(script, target)?.start ?? session.state.time)}
                >
                  {track.blocks.map(draw)}
                </div>
              </RightClickMenu>
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}
