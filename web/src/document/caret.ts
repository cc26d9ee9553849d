// Keeps a caret in its place in a text that somebody else has changed on both sides of it.

/** Characters compared on each side of a place. */
const CONTEXT = 500;

/**
 * The offset in `next`, from `from` to `to`, that is most like `caret` in `old`. What comes before it decides, since
 * that holds its key and what was just typed. What comes after it breaks a tie.
 */
export function followCaret(old: string, caret: number, next: string, from: number, to: number): number {
  let best = { offset: from, score: 0 };
  for (let offset = from; offset <= to; offset++) {
    let [before, after] = [0, 0];
    while (before < CONTEXT && before < caret && old[caret - 1 - before] === next[offset - 1 - before]) before++;
    while (after < CONTEXT && caret + after < old.length && old[caret + after] === next[offset + after]) after++;
    const score = before * (CONTEXT + 1) + after;
    if (score > best.score) best = { offset, score };
  }
  return best.offset;
}
