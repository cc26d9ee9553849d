// Every clip of the project. Only the server can list a file's clips, so the files are asked for one after another.
import { gltfPathOf } from "backlot/model-files";
import { useEffect, useMemo, useState } from "react";
import { holdsRig } from "../project/paths";
import { usePaths, useProject } from "../project/project";
import { readRig } from "../project/rigs";
import { type ListedClip, listClips } from "./clips";

/** By path. A file that can't be read has none, and is asked for again by the next list. */
const known = new Map<string, { sha256?: string; clips: ListedClip[]; hasFailed?: boolean }>();

/** The clips that have come so far, in the order of their paths, and how many files are still to come. */
export function useProjectClips(isWanted = true): { clips: ListedClip[]; waiting: number } {
  const paths = usePaths(holdsRig);
  const [progress, setProgress] = useState({ waiting: paths.length });
  useEffect(() => {
    let isCurrent = isWanted;
    const { files } = useProject.getState();
    const hashOf = (path: string): string | undefined => files.get(gltfPathOf(path))?.sha256;
    const due = paths.filter((path) => hashOf(path) !== known.get(path)?.sha256 || known.get(path)?.hasFailed);
    async function load(): Promise<void> {
      for (const [done, path] of due.entries()) {
        setProgress({ waiting: due.length - done });
        const rig = await readRig(path).catch(() => undefined);
        known.set(path, { sha256: hashOf(path), clips: listClips(path, rig?.clips ?? []), hasFailed: !rig });
        if (!isCurrent) return;
      }
      setProgress({ waiting: 0 });
    }
    if (isWanted) void load();
    return () => {
      isCurrent = false;
    };
  }, [paths, isWanted]);
  return useMemo(
    () => ({ clips: paths.flatMap((path) => known.get(path)?.clips ?? []), ...progress }),
    [paths, progress],
  );
}
