// What a compiled play has at any time. It keeps no clock, so seeking and playing can't disagree.
import type { ClipSpan, Cue, FaceTracks, Performance, Performer, PlayWeapon, Weights } from "./performance";
import { countWhile, groupBy, Schedule, sample } from "./tracks";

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

interface Queues {
  performer: Performer;
  layers: Schedule<ClipSpan>[];
  lines: Schedule<Cue>;
  slots: Schedule<Cue>[];
}

function sumFaces(kind: keyof FaceTracks, parts: (readonly [FaceTracks, number])[]): Weights {
  const weights = new Map<string, number>();
  for (const [tracks, time] of parts)
    sample(tracks[kind], time).forEach((value, index) => {
      const name = tracks[kind].names?.[index] ?? "";
      if (value > 0) weights.set(name, Math.min((weights.get(name) ?? 0) + value, 1));
    });
  return Object.fromEntries(weights);
}

function schedulesBy<Item extends Cue | ClipSpan>(items: Item[], keyOf: (item: Item) => unknown): Schedule<Item>[] {
  return [...groupBy(items, keyOf).values()].map((group) => new Schedule(group));
}

export class TimelineEngine {
  private readonly queues = new Map<string, Queues>();

  constructor(readonly performance: Performance) {
    const cues = groupBy(performance.cues, (cue) => cue.actor);
    for (const performer of performance.actors) {
      const own = groupBy(cues.get(performer.id) ?? [], (cue) => cue.action);
      this.queues.set(performer.id, {
        performer,
        layers: schedulesBy(performer.clips, (span) => span.layer),
        lines: new Schedule(own.get("speak") ?? []),
        slots: schedulesBy(own.get("equip") ?? [], (cue) => cue.slot),
      });
    }
  }

  private clipAt(span: ClipSpan, time: number): ClipState {
    const [played, length] = [time - span.start, span.to - span.from];
    const inClip = span.from + (span.loops && length > 0 ? played % length : Math.min(played, length));
    const motion = this.performance.motions[span.motion ?? -1];
    return { span, time: inClip, weight: sample(span.weight, time)[0] ?? 0, motion: motion && sample(motion, inClip) };
  }

  actorAt(id: string, time: number): ActorState {
    const queues = this.queues.get(id);
    if (!queues) throw new Error(`The play has no actor "${id}".`);
    const { performer, layers, lines, slots } = queues;
    const [line] = lines.at(time);
    const mouth = line?.mouth && this.performance.mouths[line.mouth];
    const faces = performer.expressions.map((tracks) => [tracks, time] as const);
    if (mouth) faces.unshift([mouth, time - line.start]);
    const held = slots.flatMap((slot) => slot.at(time));
    return {
      position: sample(performer.position, time),
      heading: sample(performer.heading, time)[0] ?? 0,
      clips: layers.flatMap((layer) => layer.at(time)).map((span) => this.clipAt(span, time)),
      speech: line && { cue: line, time: time - line.start },
      face: { vrm: sumFaces("vrm", faces), arkit: sumFaces("arkit", faces) },
      weapons: new Map(held.flatMap(({ slot = "", weapon }) => (weapon ? [[slot, weapon]] : []))),
    };
  }

  /** There is none before the first camera cue. */
  shotAt(time: number): Shot | undefined {
    const { camera } = this.performance;
    if (!camera || time < camera.start) return undefined;
    const [fov = 45] = sample(camera.fov, time);
    return { position: sample(camera.position, time), target: sample(camera.target, time), fov };
  }

  /** The cues with `from` ≤ start < `to`. */
  cuesBetween(from: number, to: number): Cue[] {
    const { cues } = this.performance;
    const before = (time: number): number => countWhile(cues.length, (index) => (cues[index]?.start ?? 0) < time);
    return cues.slice(before(from), before(to));
  }
}
