import { api, body, type Schemas } from "../api/client";
import { type Load, useLoad } from "../ui/Loaded";
import { inProject, type Place, queryOf, useProject } from "./project";

export const readRig = (path: string, place?: Place): Promise<Schemas["Rig"]> =>
  body(api.GET("/api/v1/projects/{project}/rigs/{path}", inProject({ path }, place && queryOf(place))));

/** The joints and clips of a model file. There are none for a path that the project lacks. */
export function useRig(path: string | null | undefined): Load<Schemas["Rig"] | undefined> {
  const revision = useProject(({ files }) => files.get(path ?? "")?.revision);
  return useLoad(async () => (path && revision ? readRig(path) : undefined), [path, revision]);
}
