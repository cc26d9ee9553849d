import { RotateCcw, Volume2, VolumeX } from "lucide-react";
import { type KeyboardEvent, type PointerEvent, type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import type { Schemas } from "../../api/client";
import { useDocument, useDocumentState } from "../../document/hooks";
import { asObject } from "../../document/json";
import { fileUrl } from "../../project/project";
import { useAsk } from "../../runtime/questions";
import { attempt } from "../../ui/attempt";
import { Button } from "../../ui/Button";
import { useLoad } from "../../ui/Loaded";
import { Notice } from "../../ui/Notice";
import { useTheme } from "../../ui/theme";
import { draw, viewOf } from "./draw";
import { type Action, RangeSimulation, type Result, TARGET_HEALTH, TICKS_A_SECOND } from "./RangeSimulation";
import { loadSprites } from "./sprites";

interface RangeProps {
  views: ReactNode;
  arsenal: Schemas["ResolvedArsenal"];
  weapon: Schemas["ArsenalWeapon"];
}

const TARGETS = [
  [0.8, -1.1],
  [4, 1.6],
  [5, -1.4],
  [8, 0.3],
  [11, -1.8],
].map((at) => ({ at, health: TARGET_HEALTH }));
const STEPS: Record<string, number[]> = { KeyW: [0, 1], KeyA: [-1, 0], KeyS: [0, -1], KeyD: [1, 0] };
const AIMS: Record<string, number[]> = {
  ArrowUp: [0, 0.5],
  ArrowLeft: [-0.5, 0],
  ArrowDown: [0, -0.5],
  ArrowRight: [0.5, 0],
};
const REFUSALS = {
  empty: "The slot is empty",
  reloading: "Still reloading",
  cooldown: "Still cooling down",
  ammo: "Out of ammo: press Q",
  room: "Too much is in flight",
};

const sum = (a: number[], b: number[]): number[] => a.map((each, axis) => each + (b[axis] ?? 0));

function Gauge({ label, value, most, text }: { label: string; value: number; most: number; text: string }): ReactNode {
  return (
    <label className="gauge">
      <span className="dim">{label}</span> <meter value={value} max={most || 1} />{" "}
      <span className="figure">{text}</span>
    </label>
  );
}

function Gauges({
  simulation,
  slot,
  weapon,
}: {
  simulation: RangeSimulation;
  slot?: Schemas["ResolvedArsenal"]["slots"][number];
  weapon: Schemas["ArsenalWeapon"];
}): ReactNode {
  const { state, result } = simulation;
  const { ammo = 0, cooldown = 0 } = state?.slots[state.slot] ?? {};
  const last = [...(result?.attacks ?? []), ...(result?.reloads ?? [])]
    .filter(({ tick }) => tick <= simulation.tick)
    .sort((a, b) => a.tick - b.tick)
    .at(-1);
  const seconds = (ticks: number): string => `${(ticks / TICKS_A_SECOND).toFixed(1)} s`;
  return (
    <div className="gauges">
      <Gauge label="Ammo" value={ammo} most={slot?.ammo ?? ammo} text={`${ammo} / ${slot?.ammo ?? ammo}`} />
      {state?.reloading ? (
        <Gauge
          label="Reload"
          value={state.reloading}
          most={(slot?.reloadSeconds ?? 0) * TICKS_A_SECOND}
          text={seconds(state.reloading)}
        />
      ) : (
        <Gauge label="Cooldown" value={cooldown} most={weapon.attackCooldown} text={seconds(cooldown)} />
      )}
      <span className="warning" role="status">
        {last?.reason && (simulation.isMoving || last.reason === "ammo") && REFUSALS[last.reason]}
      </span>
    </div>
  );
}

function playSounds(result: Result | undefined, after: number, until: number): void {
  const due = result?.sounds.filter(({ tick }) => tick > after && tick <= until) ?? [];
  for (const [path, { loops, attack, sequence }] of new Map(due.map((sound) => [sound.path, sound]))) {
    if (!path) continue;
    const audio = Object.assign(new Audio(fileUrl(path)), { loop: loops === true });
    const ticks = result?.attacks[attack]?.entities?.[sequence]?.path.length ?? 0;
    if (loops) setTimeout(() => audio.pause(), (ticks / 60) * 1000);
    // A file that the browser can't play stays silent.
    audio.play().catch(() => undefined);
  }
}

export function Range({ views, arsenal, weapon }: RangeProps): ReactNode {
  const document = useDocument();
  const ask = useAsk(false, true);
  const hasErrors = useDocumentState(({ diagnostics }) => diagnostics.some(({ severity }) => severity === "error"));
  const canvas = useRef<HTMLCanvasElement>(null);
  const cursor = useRef([4, 1.6]);
  const lastAim = useRef(0);
  const lastTime = useRef(0);
  const [round, setRound] = useState(0);
  const [frame, setFrame] = useState(0);
  const [isMuted, setIsMuted] = useState(false);
  const sprites = useLoad(() => loadSprites(ask, weapon), [weapon.key, weapon.atlas, weapon.image]).value;
  const slot = weapon.slotType ?? "melee";
  const simulation = useMemo(
    () =>
      new RangeSimulation({ loadout: { [slot]: weapon.key }, targets: TARGETS }, slot, (body) =>
        ask({ route: "simulate", body }),
      ),
    [ask, slot, weapon.key, round],
  );
  const redraw = (): void => setFrame((last) => last + 1);
  const act = (action: Action): Promise<void> => attempt(() => simulation.act(action)).then(redraw);
  useTheme();

  useEffect(() => {
    // A colleague's commit can remove the weapon between the render and this effect.
    if (!Object.hasOwn(asObject(document.get("")), weapon.key)) return;
    simulation.act().then(redraw, () => undefined);
  }, [simulation, arsenal]);

  useEffect(() => {
    const sizes = new ResizeObserver(redraw);
    if (canvas.current) sizes.observe(canvas.current);
    return () => sizes.disconnect();
  }, []);

  useEffect(() => {
    if (canvas.current && simulation.result)
      draw(canvas.current, {
        result: simulation.result,
        tick: Math.floor(simulation.tick),
        cursor: cursor.current,
        weapon,
        sprites,
      });
  });

  useEffect(() => {
    if (!simulation.isMoving) {
      lastTime.current = 0;
      return;
    }
    const request = requestAnimationFrame((time) => {
      const before = simulation.tick;
      simulation.advance(Math.min(time - (lastTime.current || time), 250) / 1000);
      lastTime.current = time;
      if (!isMuted) playSounds(simulation.result, before, simulation.tick);
      redraw();
    });
    return () => cancelAnimationFrame(request);
  }, [simulation, frame, isMuted]);

  function aim(at: number[]): void {
    cursor.current = at;
    redraw();
    if (
      weapon.attack.controller !== "homing" ||
      !simulation.isMoving ||
      Math.abs(simulation.tick - lastAim.current) < 10
    )
      return;
    lastAim.current = simulation.tick;
    void act({ do: "aim", at });
  }

  function pointOf({ currentTarget, nativeEvent }: PointerEvent<HTMLCanvasElement>): number[] {
    const { unit, x, y } = viewOf(currentTarget);
    return [(nativeEvent.offsetX - x) / unit, (y - nativeEvent.offsetY) / unit];
  }

  function onKeyDown(event: KeyboardEvent): void {
    const [step, aimShift] = [STEPS[event.code], AIMS[event.key]];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key.toLowerCase() === "q") void act({ do: "reload" });
    else if (event.key === " " || event.key === "Enter") void act({ do: "attack", at: cursor.current });
    else if (step) void act({ do: "move", to: sum(simulation.state?.player ?? [0, 0], step), ticks: 12 });
    else if (aimShift) aim(sum(cursor.current, aimShift));
    else return;
    event.preventDefault();
  }

  return (
    <>
      <div className="toolbar">
        {views} <span className="dim clip grow hint">Click attacks, Q reloads, WASD moves.</span>
        <Button
          icon={isMuted ? VolumeX : Volume2}
          label={isMuted ? "Turn the sound on" : "Turn the sound off"}
          onClick={() => setIsMuted(!isMuted)}
        />
        <Button icon={RotateCcw} label="Start over" onClick={() => setRound(round + 1)} />
      </div>
      {hasErrors && <Notice tone="warning">The range leaves out the values that have errors.</Notice>}
      <div className="range">
        <canvas
          ref={canvas}
          tabIndex={0}
          aria-label="Firing range. The arrow keys aim, Space attacks and Q reloads."
          onPointerMove={(event) => aim(pointOf(event))}
          onPointerDown={(event) => event.button === 0 && act({ do: "attack", at: pointOf(event) })}
          onKeyDown={onKeyDown}
        />
        <Gauges simulation={simulation} slot={arsenal.slots.find(({ name }) => name === slot)} weapon={weapon} />
      </div>
    </>
  );
}
