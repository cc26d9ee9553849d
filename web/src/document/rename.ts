import { api, body, type Schemas } from "../api/client";
import { unlessInUse } from "../project/in-use";
import { isIn } from "../project/paths";
import { inProject, loadFiles, useProject } from "../project/project";
import { tell } from "../ui/attempt";
import { count } from "../ui/format";
import { useDirtyPaths } from "./open";
import { hasUnsavedWork } from "./storage";

/** Renames a file, a folder, or with `pointer` a name in a file, and rewrites all that refers to it. */
export async function rename(renaming: Schemas["Renaming"]): Promise<boolean> {
  // Unsaved work is stored by path, so a rename would orphan it.
  const kept = [...useProject.getState().files.values()].filter(hasUnsavedWork).map(({ path }) => path);
  const dirty = [...useDirtyPaths.getState(), ...kept].find((path) => isIn(path, renaming.path));
  if (dirty) throw new Error(`Save ${dirty} first, or discard its changes.`);
  const isDone = await unlessInUse("Rename anyway", async (force) => {
    const { changes } = await body(
      api.POST("/api/v1/projects/{project}/renames", { ...inProject({}, { force }), body: renaming }),
    );
    tell(`Renamed. ${count(changes.length, "path")} changed, in one commit.`);
  });
  await loadFiles();
  return isDone;
}
