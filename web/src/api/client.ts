import createClient from "openapi-fetch";
import type { components, paths } from "#types/rest";

export type Schemas = components["schemas"];
export type Diagnostic = Schemas["Diagnostic"];
export type Kind = Schemas["Kind"];

/** The server words its times in UTC. */
const withLocalTimes = (text?: string): string | undefined =>
  text?.replace(/(?<= )\d{4}-\d\d-\d\dT[\d:.]+Z/g, (time) => new Date(time).toLocaleString());

/** A request that the server refused, with its problem details. The status is 0 if it could not be reached. */
export class Refusal extends Error {
  constructor(readonly problem: Partial<Schemas["Problem"]>) {
    super(withLocalTimes(problem.detail));
  }
}

export const isRefusal = (fault: unknown, code: string): fault is Refusal =>
  fault instanceof Refusal && fault.problem.code === code;

export const UNREACHABLE = { status: 0, code: "unreachable", detail: "The server can't be reached." };

/** fetch(), but a failure is thrown as a Refusal. */
export async function request(input: Request | string, options?: RequestInit): Promise<Response> {
  const response = await fetch(input, options).catch(() => Promise.reject(new Refusal(UNREACHABLE)));
  if (response.ok) return response;
  // A proxy's own error page is not JSON.
  const fallback = { status: response.status, detail: `The server answered ${response.status}.` };
  throw new Refusal(await response.json().catch(() => fallback));
}

export const api = createClient<paths>({ fetch: request });

/** The body of a successful reply. The client throws on any other. */
export async function body<Body>(reply: Promise<{ data?: Body }>): Promise<Body> {
  return (await reply).data as Body;
}

export interface Paging {
  cursor?: string;
  limit: number;
}

export interface Page<Item> {
  items: Item[];
  next: string | null;
}

/** The items of every page of a list. */
export async function everyItem<Item>(read: (query: Paging) => Promise<{ data?: Page<Item> }>): Promise<Item[]> {
  const pages: Item[][] = [];
  let cursor: string | undefined;
  do {
    const page = await body(read({ cursor, limit: 1000 }));
    pages.push(page.items);
    cursor = page.next ?? undefined;
  } while (cursor);
  return pages.flat();
}

export const encodePath = (path: string): string => path.split("/").map(encodeURIComponent).join("/");
