// A clip's events, windows and curves along its phase, each to be dragged or moved by the arrow keys.
import { type KeyboardEvent, type PointerEvent, type ReactNode, useState } from "react";
import { useDocument, useValue } from "../../document/hooks";
import { asNumber, asObject, asText, below, type JsonObject } from "../../document/json";
import { useItems } from "../../document/selection";
import { round } from "../../ui/format";
import { type Key, keysOfCurve, withKey } from "./clip-edits";

export interface Playhead {
  phase: number;
  seek: (phase: number) => void;
}

const within = (value: number, least = 0, most = 1): number => Math.min(Math.max(value, least), most);
const percent = (share: number): string => `${share * 100}%`;

/** Where the pointer is in its lane, from 0 to 1 rightwards and upwards. */
function placeOf({ target, clientX, clientY }: { target: EventTarget; clientX: number; clientY: number }): Key {
  const box = ((target as Element).closest(".clip-lane") as Element).getBoundingClientRect();
  return [round(within((clientX - box.left) / box.width), 3), within((box.bottom - clientY) / box.height)];
}

interface SliderProps {
  label: string;
  phase: number;
  /** A drag gives the height in the lane too. */
  move: (phase: number, height?: number) => void;
  remove?: () => void;
}

function slider({ label, phase, move, remove }: SliderProps): object {
  return {
    role: "slider",
    tabIndex: 0,
    title: label,
    "aria-label": label,
    "aria-valuemin": 0,
    "aria-valuemax": 1,
    "aria-valuenow": round(phase, 3),
    onPointerDown(event: PointerEvent) {
      event.stopPropagation();
      event.currentTarget.setPointerCapture(event.pointerId);
    },
    onPointerMove: (event: PointerEvent) =>
      event.currentTarget.hasPointerCapture(event.pointerId) && move(...placeOf(event)),
    onKeyDown(event: KeyboardEvent) {
      const step = event.shiftKey ? 0.1 : 0.01;
      const next = { ArrowLeft: phase - step, ArrowRight: phase + step, Home: 0, End: 1 }[event.key];
      if (next !== undefined) move(round(within(next), 3));
      else if (remove && (event.key === "Delete" || event.key === "Backspace")) remove();
      else return;
      event.preventDefault();
    },
  };
}

function Lane({ name, children, ...rest }: { name: ReactNode; children: ReactNode; className?: string }): ReactNode {
  return (
    <div className={`clip-track ${rest.className ?? ""}`}>
      <span className="clip">{name}</span>
      <div className="clip-lane">{children}</div>
    </div>
  );
}

function Ruler({ phase, seek, length }: Playhead & { length: number }): ReactNode {
  return (
    <Lane
      className="ruler"
      name={<strong className="figure">{`${phase.toFixed(2)} · ${(phase * length).toFixed(2)} s`}</strong>}
    >
      <div
        className="clip-ticks"
        {...slider({ label: "Phase in the clip", phase, move: seek })}
        onPointerDownCapture={(event) => seek(placeOf(event)[0])}
      >
        {[0, 0.2, 0.4, 0.6, 0.8].map((tick) => (
          <span key={tick}>{tick}</span>
        ))}
      </div>
    </Lane>
  );
}

function EventMark({
  at,
  event,
  seek,
}: {
  at: string;
  event: Readonly<JsonObject>;
  seek: Playhead["seek"];
}): ReactNode {
  const document = useDocument();
  const [name, time, until] = [asText(event.name), asNumber(event.time), asNumber(event.until)];
  const isWindow = event.until !== undefined;
  function handle(key: string, label: string, phase: number): ReactNode {
    function move(next: number): void {
      document.set(`${at}/${key}`, next, at);
      seek(next);
    }
    const remove = (): void => document.set(at, undefined);
    return (
      <div
        className={isWindow ? "clip-edge" : "clip-mark"}
        style={{ left: percent(phase) }}
        {...slider({ label, phase, move, remove })}
      />
    );
  }
  if (!isWindow) return handle("time", `Event ${name}`, time);
  // With `until` below `time`, it spans the end of the loop.
  const spans: Key[] =
    until < time
      ? [
          [time, 1],
          [0, until],
        ]
      : [[time, until]];
  return (
    <>
      {spans.map(([from, to], index) => (
        <div
          key={index ? "start" : "end"}
          className="clip-window"
          style={{ left: percent(from), width: percent(to - from) }}
        />
      ))}
      {handle("time", `Start of ${name}`, time)}
      {handle("until", `End of ${name}`, until)}
    </>
  );
}

function CurveLane({ at, name, seek }: { at: string; name: string; seek: Playhead["seek"] }): ReactNode {
  const document = useDocument();
  const keys = keysOfCurve(useValue(at));
  const values = keys.map(([, value]) => value);
  // The lane ends at the next power of ten. It holds still under a drag, which can't leave it.
  const [held, setHeld] = useState<Key>();
  const unit = 10 ** Math.ceil(Math.log10(Math.max(...values.map(Math.abs)) || 1));
  const [low, high] = held ?? [values.some((value) => value < 0) ? -unit : 0, unit];
  const heightOf = (value: number): number => 0.12 + (0.76 * (value - low)) / (high - low);
  const valueAt = (height: number): number =>
    round(low + within((height - 0.12) / 0.76) * (high - low), Math.max(2 - Math.log10(high), 0));
  const line = [[0, values[0] ?? 0] as Key, ...keys, [1, values.at(-1) ?? 0] as Key];
  function move(index: number, phase: number, height?: number): void {
    const next = within(phase, keys[index - 1]?.[0], keys[index + 1]?.[0]);
    document.set(at, keys.with(index, [next, height === undefined ? (values[index] ?? 0) : valueAt(height)]), at);
    seek(next);
  }
  return (
    <Lane
      className="curve"
      name={
        <>
          {name}
          <small className="dim figure">{`${low} to ${high}`}</small>
        </>
      }
    >
      <svg
        viewBox="0 0 1 1"
        preserveAspectRatio="none"
        role="img"
        aria-label={`Curve ${name}`}
        onDoubleClick={(event) => document.set(at, withKey(keys, [placeOf(event)[0], valueAt(placeOf(event)[1])]))}
      >
        <title>Double-click to add a key</title>
        <polyline points={line.map(([phase, value]) => `${phase},${1 - heightOf(value)}`).join(" ")} />
      </svg>
      {keys.map(([phase, value], index) => (
        <div
          key={below(at, index)}
          className="clip-key"
          onGotPointerCapture={() => setHeld([low, high])}
          onLostPointerCapture={() => setHeld(undefined)}
          style={{ left: percent(phase), bottom: percent(heightOf(value)) }}
          {...slider({
            label: `Key ${index + 1} of ${name}`,
            phase,
            move: (next, height) => move(index, next, height),
            remove: () => keys.length > 1 && document.set(below(at, index), undefined),
          })}
        />
      ))}
    </Lane>
  );
}

/** Events of one name share a lane. */
export function ClipLanes({ at, length, phase, seek }: Playhead & { at: string; length: number }): ReactNode {
  const events = useItems(`${at}/events`).map((item) => ({ ...item, name: asText(asObject(item.value).name) }));
  const curves = Object.keys(asObject(useValue(`${at}/curves`)));
  return (
    <div className="clip-lanes">
      <Ruler {...{ phase, seek, length }} />
      {[...new Set(events.map(({ name }) => name))].map((name) => (
        <Lane key={name} name={name}>
          {events
            .filter((event) => event.name === name)
            .map(({ key, at, value }) => (
              <EventMark key={key} at={at} event={asObject(value)} seek={seek} />
            ))}
        </Lane>
      ))}
      {curves.map((name) => (
        <CurveLane key={name} at={below(at, "curves", name)} name={name} seek={seek} />
      ))}
      <div className="clip-playhead">
        <div style={{ left: percent(phase) }} />
      </div>
    </div>
  );
}
