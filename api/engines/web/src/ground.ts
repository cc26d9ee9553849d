// The ground under a character's feet, as the game's own rays find it.
export type Triple = [x: number, y: number, z: number];

export interface Ground {
  point: Iterable<number>;
  /** By default it is level. */
  normal?: Iterable<number>;
}

/** Gives the first ground on the way from one point to another, or nothing when there is none, as in a jump. */
export type GroundFinder = (from: Triple, to: Triple) => Ground | null | undefined;

const dot = (a: number[], b: number[]) => a.reduce((sum, value, i) => sum + value * (b[i] ?? 0), 0);
const minus = (a: number[], b: number[]) => a.map((value, i) => value - (b[i] ?? 0));

/** A finder in model space, from one in the world. `toWorld` gives a column-major matrix. @internal */
export function inModelSpace(finder: GroundFinder, toWorld: () => ArrayLike<number>): GroundFinder {
  return (from, to) => {
    const matrix = Array.from(toWorld());
    const row = (i: number) => matrix.filter((_, at) => at % 4 === i);
    const placed = (point: Triple) => [0, 1, 2].map((i) => dot([...point, 1], row(i))) as Triple;
    const [start, end] = [placed(from), placed(to)];
    const hit = finder([...start], [...end]);
    if (!hit) return undefined;
    // The hit lies on the ray, and a normal goes back by the transpose, so the matrix need not be inverted.
    const way = minus(end, start);
    const share = dot(minus([...hit.point], start), way) / dot(way, way);
    const normal = [...(hit.normal ?? [0, 1, 0])];
    return {
      point: minus(to, from).map((value, i) => (from[i] ?? 0) + share * value),
      normal: [0, 4, 8].map((column) => dot(matrix.slice(column, column + 3), normal)),
    };
  };
}
