// Cells as spreadsheets put them on the clipboard: tabs between them, and quotes around one that has a tab or a line end.
import { parseNumber } from "../ui/format";

/** A spreadsheet would run such a text as a formula. An apostrophe before it keeps it text. */
const FORMULA = /^'*[=+\-@\t\r]/;

export function toClipboard(rows: unknown[][]): string {
  const cell = (value: unknown): string => {
    const text = typeof value === "string" ? value : (JSON.stringify(value) ?? "");
    const inert = FORMULA.test(text) && parseNumber(text) === undefined ? `'${text}` : text;
    return /[\t\r\n"]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
  };
  return rows.map((row) => row.map(cell).join("\t")).join("\n");
}

export function fromClipboard(text: string): string[][] {
  const rows: string[][] = [[]];
  const cells = /(?:"((?:[^"]|"")*)"|([^\t\r\n]*))(\t|\r\n|\r|\n|$)/g;
  for (const [, quoted, plain = "", end] of text.replace(/(\r\n|\r|\n)$/, "").matchAll(cells)) {
    const cell = quoted?.replaceAll('""', '"') ?? plain;
    rows.at(-1)?.push(cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell);
    if (!end) break;
    if (end !== "\t") rows.push([]);
  }
  return rows;
}
