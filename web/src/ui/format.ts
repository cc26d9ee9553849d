export const count = (amount: number, noun: string, plural = `${noun}s`): string =>
  `${amount.toLocaleString("en")} ${amount === 1 ? noun : plural}`;

/** With at most this many decimals, and never -0. */
export const round = (value: number, decimals = 3): number => Number(value.toFixed(decimals)) + 0;

export function bytes(size: number): string {
  if (size < 1000) return count(size, "byte");
  return size < 1e6 ? `${round(size / 1e3, 1)} kB` : `${round(size / 1e6, 1)} MB`;
}

const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

/** "3 hours ago" or "in 2 days"; beyond a month, the date. */
export function when(time: string, now = Date.now()): string {
  const seconds = (Date.parse(time) - now) / 1000;
  if (Math.abs(seconds) > 31 * 86_400) return new Date(time).toLocaleDateString("en", { dateStyle: "medium" });
  const [unit, length] = UNITS.find(([, each]) => Math.abs(seconds) >= each) ?? [];
  return unit && length ? new Intl.RelativeTimeFormat("en").format(Math.round(seconds / length), unit) : "just now";
}

const UNCLEAR = /^[+-]?[1-9]\d{0,2},\d{3}$/;

/** A question for the user, if the text's comma may be a decimal one or may mark thousands. */
export function doubtAbout(text: string): string | undefined {
  const plain = text.trim().replace("−", "-");
  return UNCLEAR.test(plain) ? `"${plain}" ${plain.replace(",", "")} or ${plain.replace(",", ".")}?` : undefined;
}

/** A number as people type it, with a decimal point or a decimal comma. Anything else, or in doubt, gives undefined. */
export function parseNumber(text: string): number | undefined {
  if (doubtAbout(text)) return undefined;
  const plain = text.trim().replace("−", "-").replace(",", ".");
  const value = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(plain) ? Number(plain) : Number.NaN;
  return Number.isFinite(value) ? value : undefined;
}

/** `wanted`, or that with the lowest number after it that is free. Letter case doesn't tell names apart. */
export function freeName(wanted: string, taken: Iterable<string>, joint = ""): string {
  const used = new Set([...taken].map((name) => name.toLowerCase()));
  let name = wanted;
  for (let number = 2; used.has(name.toLowerCase()); number++) name = `${wanted}${joint}${number}`;
  return name;
}
