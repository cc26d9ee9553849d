// What a file was called before, and what it is called now.
import { api, body, everyItem } from "../api/client";
import { inProject, useProject } from "./project";

const COMMITS = "/api/v1/projects/{project}/commits";

/** Where a file has got to by renames. It is `path` if the file is still there, or was deleted. */
export async function currentPathOf(path: string): Promise<string> {
  const { files, seq } = useProject.getState();
  const seen = new Set<string>();
  let now = path;
  while (!files.has(now) && !seen.has(now)) {
    seen.add(now);
    // Its side file may have been changed after the rename, so that need not be the newest commit.
    const query = { path: now, follow: true, at: seq, limit: 20 };
    const { items } = await body(api.GET(COMMITS, inProject({}, query)));
    now = items.find(({ changes }) => changes.some((change) => change.path === now))?.renamed?.to ?? now;
  }
  return files.has(now) ? now : path;
}

/** The latest first. */
export async function earlierPathsOf(path: string): Promise<string[]> {
  const commits = await everyItem((query) => api.GET(COMMITS, inProject({}, { ...query, path, follow: true })));
  return commits.flatMap(({ renamed }) => renamed?.from ?? []);
}
