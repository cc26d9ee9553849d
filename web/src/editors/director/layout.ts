// Where blocks go on the timeline. `scale` is pixels a second.
import { groupBy } from "../../ui/lists";
import { type Action, type Block, CAMERA_TRACK, type CastMember, type Script, trackOf } from "./script";

export const LEAST_WIDTH = 22;
const MOST_ROWS = 8;
const SNAP_PIXELS = 7;
/** The order of the rows in a track. */
const SORTS: Record<Action, number> = {
  camera: 0,
  speak: 0,
  animate: 1,
  move: 2,
  turn: 2,
  stop: 2,
  expression: 3,
  equip: 4,
};

export interface Track {
  key: string;
  name: string;
  /** There is none for the camera, or for a name that is not in the cast. */
  member?: CastMember;
  rows: number;
  blocks: { block: Block; row: number }[];
}

/** Each type of cue gets its own rows where possible, and two blocks share a row only if they don't touch. */
function pack(blocks: Block[], scale: number): Pick<Track, "rows" | "blocks"> {
  const sorts = groupBy(blocks, ({ action }) => SORTS[action]);
  const rowOf = new Map<Block, number>();
  let rows = 0;
  for (const [, own] of [...sorts].sort(([a], [b]) => a - b)) {
    const ends: number[] = [];
    for (const block of own) {
      const free = ends.findIndex((end) => end <= block.start + 1e-6);
      const row = free >= 0 ? free : ends.length < MOST_ROWS ? ends.length : ends.indexOf(Math.min(...ends));
      ends[row] = block.start + (block.duration || LEAST_WIDTH / scale);
      rowOf.set(block, rows + row);
    }
    rows += ends.length;
  }
  return { rows: Math.max(rows, 1), blocks: blocks.map((block) => ({ block, row: rowOf.get(block) ?? 0 })) };
}

export function layOut({ cast, blocks, isChain }: Script, scale: number): Track[] {
  const own = groupBy(blocks, ({ track }) => track);
  const heads = new Map<string, Pick<Track, "name" | "member">>(isChain ? [] : [[CAMERA_TRACK, { name: "Camera" }]]);
  for (const member of cast) {
    const key = heads.has(trackOf(member.id)) ? member.pointer : trackOf(member.id);
    heads.set(key, { name: member.id || "No name", member });
  }
  for (const key of own.keys())
    if (!heads.has(key)) heads.set(key, { name: key.slice(trackOf("").length) || "No actor" });
  return [...heads].map(([key, head]) => ({ key, ...head, ...pack(own.get(key) ?? [], scale) }));
}

/** Seconds between the ruler's numbers. */
export function tickStep(scale: number): number {
  return (
    [0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 30, 60, 300].find((step) => step * scale >= 56) ??
    Math.ceil(56 / scale / 600) * 600
  );
}

/** Changes `shift` so that one of `edges` meets a mark that is near, or else so that the first lies on a grid. */
export function snap(shift: number, edges: number[], marks: number[], scale: number): number {
  let best = SNAP_PIXELS / scale;
  for (const edge of edges)
    for (const mark of marks) if (Math.abs(mark - edge - shift) < Math.abs(best)) best = mark - edge - shift;
  if (Math.abs(best) < SNAP_PIXELS / scale) return shift + best;
  const [first = 0, grid] = [edges[0], scale > 200 ? 0.01 : 0.1];
  return Math.round((first + shift) / grid) * grid - first;
}

/** "1:05.25" */
export function clock(time: number, decimals = 2): string {
  const whole = Number(time.toFixed(decimals));
  return `${Math.floor(whole / 60)}:${(whole % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0")}`;
}
