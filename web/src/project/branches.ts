// The project's branches. A page is on one of them for its life, so going to another loads it again.
import { create } from "zustand";
import { api, everyItem, type Schemas } from "../api/client";
import { MAIN } from "../session/main-branch";
import { inProject, useProject } from "./project";

export const useBranches = create<Schemas["Branch"][]>(() => []);

export async function loadBranches(): Promise<void> {
  const all = await everyItem((query) => api.GET("/api/v1/projects/{project}/branches", inProject({}, query)));
  useBranches.setState(all, true);
}

/** What to store things under in the browser, so that each branch has its own. */
export function storageName(branch = useProject.getState().branch): string {
  const { id } = useProject.getState();
  return branch === MAIN ? id : `${id}@${branch}`;
}
