// What a compiled play has at any time. It keeps no clock, so seeking and playing can't disagree.
import { createTimeline } from "../runtime/Poser";
import { runtime } from "../runtime/runtime";
import type { ClipSpan, Cue, Performance, PlayWeapon, Track, Weights } from "./performance";

export interface ClipState {
  span: ClipSpan;
  time: number;
  weight: number;
  /** The x, z and heading that the actor's own place carries, and that the hips must therefore give back. */
  motion?: number[];
}

export interface ActorState {
  position: number[];
  heading: number;
  /** By layer. */
  clips: ClipState[];
  speech?: { cue: Cue; time: number };
  face: { vrm: Weights; arkit: Weights };
  /** By slot. */
  weapons: Map<string, PlayWeapon>;
}

export interface Shot {
  position: number[];
  target: number[];
  /** Degrees from top to bottom. */
  fov: number;
}

/** As the runtime gives it, with indices for spans and cues. */
interface IndexedState extends Pick<ActorState, "position" | "heading" | "face"> {
  clips: (Omit<ClipState, "span"> & { span: number })[];
  line: number;
  weapons: number[];
}

export class TimelineEngine {
  /** @internal */
  readonly handle: number;
  private readonly places: Map<string, number>;

  /** `loudness` moves the mouth for audio, by its path, that has no lip-sync and that the server could not measure. */
  constructor(
    readonly performance: Performance,
    loudness: Record<string, Track> = {},
  ) {
    this.handle = createTimeline(this, performance, loudness);
    this.places = new Map(performance.actors.map(({ id }, index) => [id, index]));
  }

  actorAt(id: string, time: number): ActorState {
    const { actors, cues } = this.performance;
    const place = this.places.get(id) ?? -1;
    const spans = actors[place]?.clips;
    if (!spans) throw new Error(`The play has no actor "${id}".`);
    const { clips, line, weapons, ...state } = runtime.json<IndexedState>("bl_page_actor_at", this.handle, place, time);
    const spoken = cues[line];
    const held = weapons.map((index) => cues[index] as Cue);
    return {
      ...state,
      clips: clips.map((clip) => ({ ...clip, span: spans[clip.span] as ClipSpan })),
      speech: spoken && { cue: spoken, time: time - spoken.start + (spoken.offset ?? 0) },
      weapons: new Map(held.map(({ slot = "", weapon }) => [slot, weapon as PlayWeapon])),
    };
  }

  /** There is none before the first camera cue. */
  shotAt(time: number): Shot | undefined {
    const numbers = [...new Float64Array(runtime.bytes("bl_page_shot_at", this.handle, time).buffer)];
    const fov = numbers[6];
    return fov === undefined ? undefined : { position: numbers.slice(0, 3), target: numbers.slice(3, 6), fov };
  }

  /** The cues with `from` ≤ start < `to`. */
  cuesBetween(from: number, to: number): Cue[] {
    return this.performance.cues.filter(({ start }) => from <= start && start < to);
  }
}
