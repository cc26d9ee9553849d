// The project's files as they are somewhere else than on the page's own branch, such as before and after a merge.
import { api, body, type Schemas } from "../api/client";
import { MAIN } from "../session/route";
import { type FileEntry, inProject, type Place, queryOf } from "./project";

export type Version = ReadonlyMap<string, FileEntry>;

export async function readMainAt(at: number): Promise<Version> {
  const place = { branch: MAIN, at };
  const { items } = await body(api.GET("/api/v1/projects/{project}/manifest", inProject({}, queryOf(place))));
  return new Map(items.map((file) => [file.path, { ...file, place }]));
}

/** `place` is the commit that has the changed files, other than those that come with their text. */
export function withChanges(before: Version, changes: Schemas["ProposedFile"][], place: Place): Version {
  const after = new Map(before);
  for (const { sha256, ...file } of changes)
    if (sha256) after.set(file.path, { ...file, sha256, revision: place.at, place });
    else after.delete(file.path);
  return after;
}
