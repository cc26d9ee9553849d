// The words of a condition, split as core splits them. Only the server judges what they mean.
const LETTER = "A-Za-z_\\u00c0-\\u00d6\\u00d8-\\u00f6\\u00f8-\\u1fff\\u3004-\\uffff";
export const NAME = new RegExp(`[${LETTER}][${LETTER}0-9]*`);
export const NUMBER = /\.?\d[\d.]*(?:[eE][+-]?\d+)?/;
const WORDS = new RegExp(`(${NUMBER.source})|${NAME.source}`, "g");

export const KEYWORDS = ["and", "or", "not", "true", "false"];
export const FUNCTIONS: Record<string, string> = { sin: "(radians)", cos: "(radians)", eq: "(a, b, epsilon)" };

export const namesIn = (condition: string): string[] =>
  [...condition.matchAll(WORDS)].filter(([, number]) => !number).map(([name]) => name);

export const numbersIn = (condition: string): number[] =>
  [...condition.matchAll(WORDS)]
    .filter(([, number]) => number)
    .map(({ 0: number, index }) => Number(number) * (condition[index - 1] === "-" ? -1 : 1));

export const renameIn = (condition: string, from: string, to: string): string =>
  condition.replace(WORDS, (word) => (word === from ? to : word));

export const isUsableName = (name: string): boolean =>
  NAME.exec(name)?.[0] === name && !KEYWORDS.includes(name) && !Object.hasOwn(FUNCTIONS, name);

/** The part of a condition that a diagnostic is about: the word at the column that it names, or else all. */
export function placeOfFault(condition: string, message: string): { from: number; to: number } {
  const column = /^Column (\d+) of the condition/.exec(message)?.[1];
  if (!column) return { from: 0, to: condition.length };
  const from = [...condition].slice(0, Number(column) - 1).join("").length;
  const word = new RegExp(WORDS.source, "y").exec(condition.slice(from))?.[0] ?? " ";
  return { from, to: Math.min(from + word.length, condition.length) };
}
