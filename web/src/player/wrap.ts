const piecesOf = (text: string, granularity: "word" | "grapheme"): string[] =>
  Array.from(new Intl.Segmenter(undefined, { granularity }).segment(text), ({ segment }) => segment);

/** Breaks a text into lines that fit, also in scripts that have no spaces. Punctuation stays with its word. */
export function wrap(text: string, fits: (line: string) => boolean): string[] {
  const words: string[] = [];
  for (const piece of piecesOf(text.trim().replace(/\s+/g, " "), "word")) {
    const last = words.at(-1);
    const isJoined =
      last !== undefined && (/^[ \p{Pe}\p{Pf}\p{Po}\p{Pd}]/u.test(piece) || /[\p{Ps}\p{Pi}]$/u.test(last));
    words.push(isJoined ? words.pop() + piece : piece);
  }
  const lines: string[] = [];
  for (const piece of words.flatMap((word) => (fits(word.trim()) ? word : piecesOf(word, "grapheme"))))
    lines.push(lines.length > 0 && fits((lines.at(-1) + piece).trim()) ? lines.pop() + piece : piece);
  return lines.map((line) => line.trim());
}
