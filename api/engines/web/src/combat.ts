import { bytesOf, Handled } from "./body.js";
import type { Link } from "./link.js";
import type { Argument } from "./runtime.js";
import type { Schemas } from "./types.js";

/** The world is flat, and angles are in degrees anticlockwise from +X. */
export type Point = readonly [x: number, y: number];

/** A circle that can be hit. The game may move it between ticks. Hits lower its `health`, and at 0 it is passed by. */
export interface Target {
  at: Point;
  radius: number;
  health: number;
}

/** One blade, bullet or bomb. `attack` and `sequence` together are its identity. */
export interface Entity {
  weapon: string;
  attack: number;
  sequence: number;
  /** In ticks. */
  age: number;
  at: Point;
  rotation: number;
  spriteRotation: number;
  /** An index among the regions of the weapon's atlas. */
  frame?: number;
}

export interface CombatState {
  player: Point;
  cursor: Point;
  /** The equipped one. */
  slot: string;
  /** Ticks until the reload ends, or 0. */
  reloading: number;
  slots: Record<string, { weapon: string | null; ammo: number; cooldown: number }>;
  entities: Entity[];
}

export interface CombatEvents<T> {
  appeared: { entity: Entity };
  hit: { entity: Entity; target: T; by: "contact" | "explosion"; damage: number; health: number };
  exploded: { entity: Entity; damage: number; radius: number };
  ended: { entity: Entity };
  /** One that `loops` is to repeat until its entity has `ended`. */
  sound: { entity: Entity; cue: Schemas["CuedSound"]["cue"]; path?: string; loops: boolean };
}

export type Refusal = Schemas["CombatRefusal"];

const TICKS_A_SECOND = 60;

function finite([x, y]: Point): number[] {
  if (!Number.isFinite(x) || !Number.isFinite(y)) throw new RangeError(`[${x}, ${y}] is not a point.`);
  return [x, y];
}

/** One player fighting with an arsenal. It follows edits. The same seed and calls give the same bits everywhere. */
export class Combat<T extends Target = Target> extends Handled<CombatEvents<T>> {
  /** The game's own objects. An entity touches each of them once. */
  targets: readonly T[] = [];
  readonly #ids = new WeakMap<T, number>();
  #lastId = 0;
  #ticksDue = 0;

  /** @internal */
  constructor(
    link: Link,
    private readonly arsenal: string,
    seed: number | bigint,
  ) {
    super(link, "combat", link.runtime.call("bl_flat_combat_create", link.handle, `${arsenal}`, BigInt(seed)));
  }

  /** @internal */
  override follow(): void {
    this.#act("bl_flat_combat_follow", this.link.handle, `${this.arsenal}`);
  }

  #sendTargets(): Map<number, T> {
    const byId = new Map<number, T>();
    for (const target of this.targets) {
      if (!this.#ids.has(target)) this.#ids.set(target, ++this.#lastId);
      byId.set(this.#ids.get(target) ?? 0, target);
    }
    const numbers = [...byId].flatMap(([id, { at, radius, health }]) => [id, ...finite(at), radius, health]);
    this.link.runtime.call("bl_flat_combat_set_targets", this.handle, bytesOf(Float64Array.from(numbers)));
    return byId;
  }

  #act(name: string, ...values: Argument[]): Refusal | undefined {
    type Event = { type: keyof CombatEvents<T>; target?: number; health: number };
    const targets = this.#sendTargets();
    const { events, refusal } = this.link.runtime.json<{ events: Event[]; refusal?: Refusal }>(
      name,
      this.handle,
      ...values,
    );
    for (const { target = 0, health } of events) Object.assign(targets.get(target) ?? {}, { health });
    for (const { type, target, ...event } of events)
      this.emit(type, (target ? { ...event, target: targets.get(target) } : event) as never);
    return refusal;
  }

  get state(): CombatState {
    return this.link.runtime.json("bl_flat_combat_state", this.handle);
  }

  /** Puts a weapon in a slot, by default its own. Null empties the slot. */
  give(key: string | null, slot?: string): void {
    this.link.runtime.call("bl_flat_combat_give", this.handle, slot ? `${slot}` : null, key ? `${key}` : null);
  }

  equip(slot: string): void {
    this.link.runtime.call("bl_flat_combat_equip", this.handle, `${slot}`);
  }

  move(to: Point): void {
    this.link.runtime.call("bl_flat_combat_move", this.handle, false, ...finite(to));
  }

  aim(at: Point): void {
    this.link.runtime.call("bl_flat_combat_move", this.handle, true, ...finite(at));
  }

  /** Aims, and attacks with the equipped slot. Returns why not, or nothing when it did. */
  attack(at: Point): Refusal | undefined {
    return this.#act("bl_flat_combat_attack", ...finite(at));
  }

  reload(): Refusal | undefined {
    return this.#act("bl_flat_combat_reload");
  }

  /** A sixtieth of a second. Call it before that tick's actions. */
  tick(): void {
    this.#act("bl_flat_combat_tick");
  }

  /** Takes as many ticks as are due, up to a second's worth. */
  update(seconds: number): void {
    if (this.handle && seconds > 0) this.#ticksDue += Math.min(seconds, 1) * TICKS_A_SECOND;
    for (; this.#ticksDue > 1 - 1e-9 && !this.isDisposed; this.#ticksDue--) this.tick();
  }
}
