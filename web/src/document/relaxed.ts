// Turns the JSON that a format's own program reads into the strict form. The server is the judge of what is valid.

export interface Syntax {
  /** What a key and a text without quotes look like, where there are any. */
  bare?: { key: RegExp; text: RegExp };
  quotes: string;
  /** Between two items. */
  separator: RegExp;
}

const SPACE = /(?:\s|\/\/.*|\/\*[\s\S]*?\*\/)*/y;
const QUOTED = /"(?:[^"\\]|\\[\s\S])*"|'(?:[^'\\]|\\[\s\S])*'/y;
const WORD = /[-+.\w]+/y;
const LOOSE_NUMBER = /^[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?$/i;

export const COMMENTED: Syntax = { quotes: '"', separator: /,/ };
export const LIBGDX: Syntax = {
  bare: { key: /(?:[^:\r\n/]|\/(?![/*]))+/y, text: /(?:[^,\]}\r\n/]|\/(?![/*]))+/y },
  quotes: '"',
  separator: /[,\r\n]/,
};
const ORG_WORD = /[^,:\]}/\\"[{;=#\r\n]+/y;
export const ORG_JSON: Syntax = { bare: { key: ORG_WORD, text: ORG_WORD }, quotes: "\"'", separator: /[,;]/ };

/** `inside` keeps its escapes, but for those of quotes. */
const quote = (inside: string): string =>
  `"${inside.replace(/\\[\s\S]|[^ !#-\uffff]/g, (part) => (part === "\\'" ? "'" : part[1] ? part : JSON.stringify(part).slice(1, -1)))}"`;

/** `keys` lead to the member, each as strict JSON. The last is written from `start` to `end`. */
type KeyVisitor = (keys: string[], start: number, end: number) => void;

/** Throws when the text can't be read. What it gives may still be no JSON. */
export function toStrict(text: string, { bare, quotes, separator }: Syntax, visit?: KeyVisitor): string {
  const keys: string[] = [];
  let at = 0;
  const take = (pattern: RegExp): string => {
    pattern.lastIndex = at;
    const found = pattern.exec(text)?.[0];
    if (found === undefined) throw new SyntaxError(`Unexpected text at ${at}.`);
    at += found.length;
    return found;
  };
  const scalar = (isKey: boolean): string => {
    if (quotes.includes(text[at] ?? "end")) return quote(take(QUOTED).slice(1, -1));
    if (!bare) return take(WORD);
    const word = take(isKey ? bare.key : bare.text).trimEnd();
    if (!isKey && LOOSE_NUMBER.test(word)) return String(Number(word));
    return !isKey && /^(?:true|false|null)$/.test(word) ? word : quote(word);
  };
  const value = (): string => {
    take(SPACE);
    const closing = { "{": "}", "[": "]" }[text[at] ?? ""];
    if (!closing) return scalar(false);
    const opening = text[at++];
    const items: string[] = [];
    for (take(SPACE); text[at] !== closing; take(SPACE)) {
      const start = at;
      const key = closing === "}" ? scalar(true) : "";
      keys.push(key || `"${items.length}"`);
      if (key) visit?.(keys, start, start + text.slice(start, at).trimEnd().length);
      take(SPACE);
      if (key) take(/:/y);
      items.push(key ? `${key}:${value()}` : value());
      keys.pop();
      const gap = take(SPACE).replace(/[^\r\n]/g, "") + take(/[,;]?/y);
      if (text[at] !== closing && !separator.test(gap)) throw new SyntaxError(`A comma is missing at ${at}.`);
    }
    at++;
    return `${opening}${items.join()}${closing}`;
  };
  const whole = value();
  take(SPACE);
  return whole + text.slice(at);
}
