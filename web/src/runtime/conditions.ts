// Conditions as the runtime reads them.
import type { Diagnostic } from "../api/client";
import type { Json } from "../document/json";
import { runtime } from "./runtime";

export interface Place {
  from: number;
  to: number;
}

export interface Token extends Place {
  type: "name" | "keyword" | "function" | "number" | "sign";
  text: string;
}

export const tokensIn = (condition: string): Token[] =>
  runtime
    .json<Omit<Token, "text">[]>("bl_page_tokens", condition)
    .map((token) => ({ ...token, text: condition.slice(token.from, token.to) }));

/** The keywords and the functions. */
export const keptWords = (): Token[] => tokensIn(runtime.text("bl_page_keywords"));

export function isUsableName(name: string): boolean {
  const [token] = tokensIn(name);
  return token?.type === "name" && token.text === name;
}

const replace = (condition: string, tokens: Token[], by: string): string =>
  tokens.reduceRight((text, token) => text.slice(0, token.from) + by + text.slice(token.to), condition);

export const renameIn = (condition: string, from: string, to: string): string =>
  replace(
    condition,
    tokensIn(condition).filter(({ type, text }) => type === "name" && text === from),
    to,
  );

export const quoted = (name: string): string => (name.includes('"') ? `'${name}'` : `"${name}"`);

/** Renames what a function such as `during` is given in quotes. */
export const renameArgument = (condition: string, callee: string, from: string, to: string): string =>
  replace(
    condition,
    tokensIn(condition).filter(
      ({ text }, i, all) => all[i - 2]?.text === callee && all[i - 1]?.text === "(" && text.slice(1, -1) === from,
    ),
    quoted(to),
  );

/** The names and the numbers of each part between an `and` and an `or`. */
export function comparisonsIn(condition: string): { names: string[]; numbers: number[] }[] {
  let last = { names: [] as string[], numbers: [] as number[] };
  const all = [last];
  tokensIn(condition).forEach(({ type, text }, index, tokens) => {
    if (type === "name") last.names.push(text);
    else if (type === "number") last.numbers.push(Number(text) * (tokens[index - 1]?.text === "-" ? -1 : 1));
    else if (text === "and" || text === "or") {
      last = { names: [], numbers: [] };
      all.push(last);
    }
  });
  return all;
}

/** The diagnostics of the condition at `pointer` in a graph, each with the part of the condition that it is about. */
export const checkCondition = (graph: Json | undefined, pointer: string): (Diagnostic & Place)[] =>
  runtime.json("bl_page_check_condition", new TextEncoder().encode(JSON.stringify(graph)), pointer);
