import type { Track } from "./performance";

/** How many of the first `count` places pass a test that holds up to some place and never after it. */
export function countWhile(count: number, holds: (index: number) => boolean): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A track with no keys gives no values. */
export function sample({ keys }: Track, time: number): number[] {
  const passed = countWhile(keys.length, (index) => (keys[index]?.[0] ?? 0) <= time);
  const [start = 0, ...from] = keys[Math.max(passed - 1, 0)] ?? [];
  const [end = 0, ...to] = keys[Math.min(passed, keys.length - 1)] ?? [];
  const share = end > start ? (time - start) / (end - start) : 0;
  return from.map((value, index) => value + ((to[index] ?? 0) - value) * share);
}

/** Things that last a while, in the order of their starts. Finding those in force doesn't visit the rest. */
export class Schedule<Item extends { start: number; end: number | null }> {
  /** The latest end among the items up to each. */
  private readonly reach: number[];

  constructor(private readonly items: Item[]) {
    let latest = 0;
    this.reach = items.map(({ end }) => {
      latest = Math.max(latest, end ?? Infinity);
      return latest;
    });
  }

  at(time: number): Item[] {
    const { items, reach } = this;
    const over = countWhile(items.length, (index) => (reach[index] ?? 0) <= time);
    const begun = countWhile(items.length, (index) => (items[index]?.start ?? 0) <= time);
    return items.slice(over, begun).filter(({ end }) => time < (end ?? Infinity));
  }
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
