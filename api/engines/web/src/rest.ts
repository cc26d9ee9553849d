// A client of the REST API, with the types of its description.
import createFetchClient, { type Client, type ClientOptions } from "openapi-fetch";
import type { paths } from "#types/rest";
import { addressOf, type Server, tokenOf } from "./server.js";
import type { DocumentOf, Kind } from "./types.js";

type Replace<T, With> = Omit<T, keyof With> & With;
type Json<T> = { content: { "application/json": T } };
type AnyDocument = paths["/api/v1/projects/{project}/{kind}/{name}"];

type OfKind<Operation extends { parameters: { path: object } }> = Replace<
  Operation,
  { parameters: Replace<Operation["parameters"], { path: Omit<Operation["parameters"]["path"], "kind"> }> }
>;

type Replies<K extends Kind> = Replace<
  AnyDocument["get"]["responses"],
  { 200: Replace<AnyDocument["get"]["responses"][200], Json<DocumentOf<K>>> }
>;

interface DocumentRoute<K extends Kind> {
  get: Replace<OfKind<AnyDocument["get"]>, { responses: Replies<K> }>;
  put: Replace<OfKind<AnyDocument["put"]>, { requestBody: Json<DocumentOf<K>> }>;
  patch: OfKind<AnyDocument["patch"]>;
  delete: OfKind<AnyDocument["delete"]>;
}

/** Every route of `openapi.yaml`, and a document's once more for each kind, where it has that kind's type. */
export type Paths = paths & { [K in Kind as `/api/v1/projects/{project}/${K}/{name}`]: DocumentRoute<K> };

export type RestOptions = Partial<Server> & Omit<ClientOptions, "baseUrl">;

/** A client of the package `openapi-fetch`. `url` and `token` have the defaults that they have for a link. */
export function createClient({ url, token = tokenOf(), ...options }: RestOptions = {}): Client<Paths> {
  const client = createFetchClient<Paths>({ redirect: "error", ...options, baseUrl: addressOf(url) });
  client.use({ onRequest: ({ request }) => void (token && request.headers.set("Authorization", `Bearer ${token}`)) });
  return client;
}
