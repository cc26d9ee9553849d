// The rows of the timeline: states, events, weapons and inputs, each with its control beside it.

import { Undo2 } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { asNumber, asText, type JsonObject } from "../document/json";
import { curvesOf, isNumeric, itemsOf, rangesOf, windowsOf } from "../graph/graph";
import { useWholeGraph } from "../graph/sub-graphs";
import { useTree } from "../graph/view";
import { nameOf, stemOf } from "../project/paths";
import { type FileEntry, usePaths } from "../project/project";
import { attempt } from "../ui/attempt";
import { Button } from "../ui/Button";
import { round } from "../ui/format";
import { NumberInput } from "../ui/NumberInput";
import { colour, useTheme } from "../ui/theme";
import { useIsVisible } from "../ui/visible";
import { heaviestIn, indexAt, layersOf, namesIn, spansOf, weaponsAt } from "./frames";
import { useControl, useDebugger, useMayControl, useSession } from "./hooks";
import { hueOf, paintInput, paintLine, paintMarks, paintSpans, paintStates, type Sheet } from "./paint";

type Range = Sheet["range"];
const colours = new Map<string, string>();
const HEIGHT = 22;

/** A canvas that is painted again at each render, while it is in sight. */
export function Strip({ range, paint }: { range: Range; paint: (sheet: Sheet) => void }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [width, setWidth] = useState(0);
  const [isInSight, setIsInSight] = useState(true);
  const theme = useTheme();
  const isVisible = useIsVisible();
  useEffect(() => {
    const watchers = [
      new ResizeObserver(([entry]) => setWidth(Math.round(entry?.contentRect.width ?? 0))),
      new IntersectionObserver((entries) => setIsInSight(entries.at(-1)?.isIntersecting ?? true)),
    ];
    for (const watcher of watchers) watcher.observe(canvas.current as Element);
    return () => {
      for (const watcher of watchers) watcher.disconnect();
    };
  }, []);
  useEffect(() => {
    const pen = canvas.current?.getContext("2d");
    if (!pen || !width || !isInSight || !isVisible) return;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, width, HEIGHT);
    pen.font = "11px Geist, sans-serif";
    const themed = (name: string): string =>
      colours.get(theme + name) ?? (colours.set(theme + name, colour(name)).get(theme + name) as string);
    paint({ pen, width, height: HEIGHT, range, colour: themed });
  });
  return <canvas ref={canvas} className="strip" width={width * devicePixelRatio} height={HEIGHT * devicePixelRatio} />;
}

interface TrackProps {
  name: string;
  look?: string;
  range: Range;
  paint: (sheet: Sheet) => void;
  children?: ReactNode;
}

function Track({ name, look = "", children, ...strip }: TrackProps): ReactNode {
  return (
    <div className={`debug-track ${look}`}>
      <div className="debug-track-head">
        <span className="debug-track-name clip" title={name}>
          {name}
        </span>
        {children}
      </div>
      <Strip {...strip} />
    </div>
  );
}

function StateNow({ layer, isEdited }: { layer: string; isEdited?: boolean }): ReactNode {
  const path = useDebugger(({ frame, frames, whatIf, cursor }) => {
    const shown =
      cursor === undefined ? frame : (isEdited ? whatIf?.frames : frames)?.find(({ step }) => step === cursor);
    return shown && heaviestIn(shown, layer);
  });
  return (
    <span className="clip grow" title={path}>
      {path && nameOf(path)}
    </span>
  );
}

const EventsNow = (): ReactNode => (
  <span className="clip grow">{useDebugger(({ frame }) => frame?.events.join(", "))}</span>
);

const WindowNow = ({ name }: { name: string }): ReactNode => (
  <span className="clip grow">{useDebugger(({ frame }) => frame?.windows.includes(name)) && "open"}</span>
);

const CurveNow = ({ name }: { name: string }): ReactNode => (
  <span className="clip grow figure">{useDebugger(({ frame }) => round(asNumber(frame?.curves[name]), 2))}</span>
);

function WaitingNow({ name }: { name: string }): ReactNode {
  const reason = useDebugger(({ frame }) => (frame && Object.hasOwn(frame.waiting, name) ? frame.waiting[name] : ""));
  return <span className="clip grow warning">{reason && `waits ${reason}`}</span>;
}

function InputControl({ input, range: [min, max] }: { input: Readonly<JsonObject>; range: Range }): ReactNode {
  const session = useSession();
  const name = asText(input.name);
  const held = useControl("input", name);
  const isLive = useDebugger(({ cursor }) => cursor === undefined);
  const seen = useDebugger(({ frame }) => round(Number(frame?.inputs[name]) || 0, 2));
  const value = isLive && held ? Number(held.value) : seen;
  const isDisabled = !useMayControl();
  const set = (next: number | boolean): void => session.control({ action: "input", name, value: next });
  const step = input.type === "int" ? 1 : 10 ** Math.floor(Math.log10((max - min || 1) / 50));
  return (
    <>
      {input.type === "trigger" && (
        <Button
          aria-label={`Fire ${name}`}
          aria-pressed={Boolean(value)}
          disabled={isDisabled}
          onClick={() => set(true)}
        >
          Fire
        </Button>
      )}
      {input.type === "bool" && (
        <input
          type="checkbox"
          aria-label={name}
          checked={Boolean(value)}
          disabled={isDisabled}
          onChange={({ target }) => set(target.checked)}
        />
      )}
      {isNumeric(input) ? (
        <>
          <input
            className="grow"
            type="range"
            aria-label={`${name} slider`}
            {...{ min, max, step, value }}
            disabled={isDisabled}
            onChange={({ target }) => set(target.valueAsNumber)}
          />
          <NumberInput
            aria-label={name}
            value={value}
            step={step}
            disabled={isDisabled}
            onChange={(next) => next !== undefined && set(next)}
          />
        </>
      ) : (
        <WaitingNow name={name} />
      )}
      <span className="debug-track-release">
        {held && input.type !== "trigger" && (
          <Button
            icon={Undo2}
            label={`Let go of ${name}`}
            aria-pressed
            onClick={() => session.control({ action: "input", name, clear: true })}
          />
        )}
      </span>
    </>
  );
}

function SetControl({ names }: { names: string[] }): ReactNode {
  const session = useSession();
  return (
    <select
      className="grow"
      aria-label="Hold a set"
      value={useControl("set")?.name ?? ""}
      disabled={!useMayControl()}
      onChange={({ target: { value } }) =>
        session.control(value ? { action: "set", name: value } : { action: "set", clear: true })
      }
    >
      <option value="">Not held</option>
      {names.map((name) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </select>
  );
}

function WeaponControl({ paths }: { paths: string[] }): ReactNode {
  const session = useSession();
  const held = useDebugger(({ weapons, frame }) => weaponsAt(weapons, frame?.step ?? 0).get("rightHand")?.weapon ?? "");
  async function equip(name: string): Promise<void> {
    const { target } = session.state;
    if (!target) return;
    session.goLive();
    const text = `${JSON.stringify(target.instance)}.weapon = ${name ? JSON.stringify(name) : "empty"}`;
    const { done, reason } = await session.line.ask({ type: "script", game: target.game, text });
    if (!done) throw new Error(reason);
  }
  return (
    <select
      className="grow"
      aria-label="Weapon"
      value={held}
      disabled={!useMayControl("script")}
      onChange={({ target }) => attempt(() => equip(target.value))}
    >
      {[...new Set(["", held, ...paths.map(stemOf)])].map((name) => (
        <option key={name} value={name}>
          {name || "None"}
        </option>
      ))}
    </select>
  );
}

const isWeapon = (_: string, { kind }: FileEntry): boolean => kind === "weapons";

export function Tracks({ range }: { range: Range }): ReactNode {
  const graph = useWholeGraph();
  const tree = useTree();
  const frames = useDebugger((state) => state.frames);
  const edited = useDebugger(({ whatIf }) => whatIf?.frames);
  const shown = useDebugger(({ showsWhatIf }) => showsWhatIf) && edited ? edited : frames;
  const weapons = useDebugger((state) => state.weapons);
  const isRecording = useDebugger(({ source }) => source.type === "recording");
  const weaponPaths = usePaths(isWeapon);
  const ranges = useMemo(() => rangesOf(graph), [graph]);
  const [windows, curves] = useMemo(() => [windowsOf(graph), curvesOf(graph)], [graph]);
  const order = useMemo(() => new Map(tree.nodes.map(({ path }, index) => [path, index])), [tree]);
  const hue = (path: string): string =>
    tree.byPath.get(path)?.type === "empty" ? "edge" : hueOf(order.get(path) ?? path.length);
  const base = tree.root.type === "layers" ? (tree.root.children[0]?.name ?? "") : "state";
  const layers = layersOf([...frames, ...(edited ?? [])]).sort((a, b) => (order.get(a) ?? -1) - (order.get(b) ?? -1));
  const differs = (layer: string): boolean =>
    edited?.some(
      (frame) => heaviestIn(frame, layer) !== heaviestIn(frames[indexAt(frames, frame.step)] ?? frame, layer),
    ) ?? false;
  const sets = itemsOf(graph, "sets").map(({ name }, index) => asText(name) || String(index));
  const slots = new Set([
    ...(weaponPaths.length && !isRecording ? ["rightHand"] : []),
    ...weapons.map(({ slot = "rightHand" }) => slot),
  ]);

  function paintWeapons(sheet: Sheet, slot: string): void {
    const changes = weapons.filter((change) => (change.slot ?? "rightHand") === slot);
    const end = (frames.at(-1)?.step ?? 0) + 1;
    const spans = changes
      .filter(({ type }) => type !== "weapon.failed")
      .flatMap(({ type, step, weapon, posture }, i, all) =>
        type === "weapon.attached" && step < end
          ? [
              {
                name: [weapon, posture].filter(Boolean).join(", "),
                first: Math.max(step, frames[0]?.step ?? 0),
                end: Math.min(all[i + 1]?.step ?? end, end),
              },
            ]
          : [],
      );
    paintSpans(
      sheet,
      spans.filter((span) => span.end > span.first),
      () => "accent",
    );
    paintMarks(
      sheet,
      changes
        .filter(({ type }) => type === "weapon.failed")
        .map(({ step, weapon }) => ({ step, text: `${weapon} failed` })),
      "error",
    );
  }

  return (
    <>
      {layers.flatMap((layer) => [
        <Track
          key={layer}
          name={nameOf(layer) || base}
          range={range}
          paint={(sheet) => paintStates(sheet, frames, layer, hue)}
        >
          <StateNow layer={layer} />
        </Track>,
        edited && differs(layer) && (
          <Track
            key={`${layer}\n`}
            name="if edited"
            look="edited"
            range={range}
            paint={(sheet) => paintStates(sheet, edited, layer, hue)}
          >
            <StateNow layer={layer} isEdited />
          </Track>
        ),
      ])}
      <Track
        name="events"
        range={range}
        paint={(sheet) =>
          paintMarks(
            sheet,
            shown.filter(({ events }) => events.length).map(({ step, events }) => ({ step, text: events.join(", ") })),
            "pink",
          )
        }
      >
        <EventsNow />
      </Track>
      {namesIn(shown, (frame) => frame.windows, windows).map((name) => (
        <Track
          key={name}
          name={name}
          look="window"
          range={range}
          paint={(sheet) =>
            paintSpans(
              sheet,
              spansOf(shown, (frame) => (frame.windows.includes(name) ? "" : undefined)),
              () => "violet",
            )
          }
        >
          <WindowNow name={name} />
        </Track>
      ))}
      {namesIn(shown.slice(-1), (frame) => Object.keys(frame.curves), curves).map((name) => (
        <Track
          key={name}
          name={name}
          look="curve"
          range={range}
          paint={(sheet) => paintLine(sheet, shown, (frame) => frame.curves[name], [0, 0], "teal")}
        >
          <CurveNow name={name} />
        </Track>
      ))}
      {[...slots].map((slot) => (
        <Track
          key={slot}
          name={slot === "rightHand" ? "weapon" : slot}
          range={range}
          paint={(sheet) => paintWeapons(sheet, slot)}
        >
          {slot === "rightHand" && <WeaponControl paths={weaponPaths} />}
        </Track>
      ))}
      {sets.length > 1 && (
        <Track
          name="set"
          range={range}
          paint={(sheet) =>
            paintSpans(
              sheet,
              spansOf(frames, ({ set }) => set),
              (name) => hueOf(sets.indexOf(name) + 1),
            )
          }
        >
          <SetControl names={sets} />
        </Track>
      )}
      {itemsOf(graph, "inputs").map((input, index) => {
        const [name, key] = [asText(input.name), `/inputs/${index}`];
        const limits = ranges.get(name) ?? [0, 1];
        return (
          <Track key={key} name={name} range={range} paint={(sheet) => paintInput(sheet, frames, name, limits)}>
            <InputControl input={input} range={limits} />
          </Track>
        );
      })}
    </>
  );
}
