// Tells which member of a list or an object became which, when nothing but the two versions is known.
import { asObject, below, type Json } from "./json";

export interface Member {
  /** Its name in an object, or its index in a list. */
  key: string;
  value: Json;
}

/** Likeness is measured for about this many pairs at most. In a longer list, only neighbours are compared. */
const MOST_PAIRS = 20_000;

function leavesOf(value: Json, pointer = "", leaves = new Map<string, Json>()): Map<string, Json> {
  if (typeof value !== "object" || value === null) return leaves.set(pointer, value);
  for (const [key, member] of Object.entries(value)) leavesOf(member, below(pointer, key), leaves);
  return leaves;
}

/** How many values two members share, and in how many they differ. */
function compare(a: Map<string, Json>, b: Map<string, Json>): { same: number; other: number } {
  let [same, inBoth] = [0, 0];
  for (const [pointer, value] of a) {
    inBoth += Number(b.has(pointer));
    same += Number(b.get(pointer) === value);
  }
  return { same, other: a.size + b.size - inBoth - same };
}

class Matching {
  /** From each new member to the old one that it was. */
  readonly pairs = new Map<Member, Member>();

  constructor(
    private olds: Member[],
    private news: Member[],
  ) {}

  private dropPaired(): void {
    const taken = new Set(this.pairs.values());
    this.olds = this.olds.filter((old) => !taken.has(old));
    this.news = this.news.filter((next) => !this.pairs.has(next));
  }

  /** Pairs the members that have the same mark, in order. */
  by(markOf: (member: Member) => unknown, fits = (_old: Member, _next: Member) => true): void {
    if (this.olds.length === 0 || this.news.length === 0) return;
    const marked = new Map<unknown, Member[]>();
    for (const old of this.olds.toReversed()) {
      const mark = markOf(old);
      if (mark !== undefined && !marked.get(mark)?.push(old)) marked.set(mark, [old]);
    }
    for (const next of this.news) {
      const candidates = marked.get(markOf(next));
      const old = candidates?.at(-1);
      if (!old || !fits(old, next)) continue;
      this.pairs.set(next, old);
      candidates?.pop();
    }
    this.dropPaired();
  }

  /** Pairs those that differ in one value, or in less than a third of them. The most alike go first. */
  byLikeness(): void {
    if (this.olds.length === 0 || this.news.length === 0) return;
    const reach = Math.ceil(MOST_PAIRS / 2 / this.olds.length);
    const news = this.news.map((next) => ({ next, leaves: leavesOf(next.value) }));
    const candidates = this.olds.flatMap((old, rank) => {
      const own = leavesOf(old.value);
      return news
        .slice(Math.max(rank - reach, 0), rank + reach + 1)
        .map(({ next, leaves }) => ({ old, next, ...compare(own, leaves) }))
        .filter(({ same, other }) => same > 2 * other || (same > 0 && other === 1));
    });
    const taken = new Set<Member>();
    for (const { old, next } of candidates.sort((a, b) => a.other - b.other || b.same - a.same)) {
      if (taken.has(old) || this.pairs.has(next)) continue;
      this.pairs.set(next, old);
      taken.add(old);
    }
    this.dropPaired();
  }
}

const keyOf = ({ key }: Member): string => key;

/** A member keeps its name, or else it was renamed if one that is much like it has appeared. */
export function matchMembers(olds: Member[], news: Member[]): Map<Member, Member> {
  const matching = new Matching(olds, news);
  matching.by(keyOf);
  matching.by(({ value }) => value);
  matching.byLikeness();
  return matching.pairs;
}

/**
 * An item that can't be recognised counts as deleted, which is safer than taking another for it. The user's own edit
 * is known to be a single one, so with `isOwn` an item may change beyond recognition in its place.
 */
export function matchItems(olds: Member[], news: Member[], isOwn: boolean): Map<Member, Member> {
  const matching = new Matching(olds, news);
  const isAsLong = olds.length === news.length;
  if (isAsLong) matching.by(keyOf, (old, next) => old.value === next.value);
  matching.by(({ value }) => value);
  matching.by(({ value }) => JSON.stringify(value));
  matching.by(({ value }) => asObject(value).id);
  matching.by(({ value }) => asObject(value).name);
  matching.byLikeness();
  if (isAsLong)
    matching.by(keyOf, (old, next) => isOwn || compare(leavesOf(old.value), leavesOf(next.value)).other <= 1);
  return matching.pairs;
}
