// The types of documents and of replies. They are generated from the API's description and the kinds' schemas.
import type { components as Documents } from "#types/documents";
import type { components, paths } from "#types/rest";

/** Everything that `openapi.yaml` names, such as `Schemas["Frame"]`. */
export type Schemas = components["schemas"];
export type Kind = Schemas["Kind"];

/** A file of that kind, as its JSON has it. */
export type DocumentOf<K extends Kind> = Documents["schemas"][K];
export type GraphDocument = DocumentOf<"graphs">;
export type WeaponDocument = DocumentOf<"weapons">;
export type ArsenalDocument = DocumentOf<"arsenals">;
export type ModelSettingsDocument = DocumentOf<"model-settings">;
export type PlayDocument = DocumentOf<"plays">;
export type RecordingDocument = DocumentOf<"recordings">;

type Under<K extends Kind> = `/api/v1/projects/{project}/${K}/{name}/`;
type Asking<Item> = Item extends { get: infer Get } ? Get : Item extends { post: infer Post } ? Post : never;

/** What answers a route under a document of that kind. */
export type Question<K extends Kind, R extends string> = Asking<paths[`${Under<K>}${R}` & keyof paths]>;

export type Answer<Q> = Q extends { responses: { 200: { content: { "application/json": infer Json } } } }
  ? Json
  : never;

type Rests<Path, Start extends string> = Path extends `${Start}${infer Rest}` ? Rest : never;

/** The routes under a document of that kind that change nothing, and answer in JSON. */
export type Route<K extends Kind> = {
  [R in Rests<keyof paths, Under<K>>]: [Answer<Question<K, R>>] extends [never] ? never : R;
}[Rests<keyof paths, Under<K>>];

export interface QuestionOptions<Q> {
  query?: Q extends { parameters: { query?: infer Query } }
    ? Partial<Omit<NonNullable<Query>, "at" | "channel" | "branch">>
    : never;
  /** The value of the part of the route that is in braces. */
  part?: string | number;
  body?: Q extends { requestBody: { content: { "application/json": infer Json } } } ? Json : never;
}
