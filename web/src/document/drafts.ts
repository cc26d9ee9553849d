import { api, body, type Schemas } from "../api/client";
import { inProject } from "../project/project";

/** The draft that some unsaved work was opened from, as it was then. */
export type OpenedDraft = Pick<Schemas["Draft"], "id" | "time">;

/** Drops a draft whose work has been saved. One that has changed since, or that is somebody else's, stays. */
export async function dropDraft({ id, time }: OpenedDraft): Promise<void> {
  const route = "/api/v1/projects/{project}/drafts/{id}";
  try {
    if ((await body(api.GET(route, inProject({ id })))).time === time) await api.DELETE(route, inProject({ id }));
  } catch {
    // The work is safe either way.
  }
}
