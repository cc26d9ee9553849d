import { gltfPathOf } from "backlot/model-files";
import { useEffect, useState } from "react";
import { useProject } from "../project/project";
import { readRig } from "../project/rigs";
import type { Version } from "../project/versions";
import { readFile } from "../runtime/ProjectLibrary";
import { messageOf } from "../ui/attempt";
import { useRetry } from "../ui/Loaded";
import { Figure } from "./Figure";
import { type FileSource, loadModel } from "./gltf";
import type { Stage } from "./Stage";

function sourceOf(version?: Version): FileSource {
  const files = (): Version => version ?? useProject.getState().files;
  return {
    has: (path) => files().has(path),
    async read(path) {
      const file = files().get(path);
      if (!file) throw new Error(`There is no file at ${path}.`);
      return readFile(file, useProject.getState().seq);
    },
  };
}

export const projectFiles: FileSource = sourceOf();

async function loadFigure(stage: Stage, path: string, version?: Version): Promise<Figure> {
  // Ask the server first, since it gives the clearest error for a damaged file.
  const rig = await readRig(path, version?.get(path)?.place);
  return new Figure(path, await loadModel(stage.scene, sourceOf(version), path), rig);
}

/** Keeps a model on the stage, at its newest revision or as a `version` has it. `notes` say what is wrong with it. */
export function useFigure(
  stage: Stage | undefined,
  path: string | null | undefined,
  version?: Version,
): { figure?: Figure; notes: string[] } {
  const revisionIn = (files: Version): number | undefined =>
    (files.get(gltfPathOf(path ?? "")) ?? files.get(path ?? ""))?.revision;
  const revision = useProject(({ files }) => revisionIn(version ?? files));
  const [shown, setShown] = useState<{ figure?: Figure; notes: string[] }>({ notes: [] });
  const [round, setRound] = useState(0);
  useRetry(!shown.figure && shown.notes.length > 0, () => setRound(round + 1));
  useEffect(() => {
    if (!stage || !path || !revision) return;
    let isWanted = true;
    const loading = loadFigure(stage, path, version);
    loading.then(
      (figure) => {
        if (isWanted) setShown({ figure, notes: figure.model.notes });
        stage.redraw();
      },
      (fault) => isWanted && setShown({ notes: [messageOf(fault)] }),
    );
    return () => {
      isWanted = false;
      setShown({ notes: [] });
      loading.then(
        ({ model }) => {
          if (!stage.scene.isDisposed) model.assets.dispose();
          stage.redraw();
        },
        () => undefined,
      );
    };
  }, [stage, path, revision, version, round]);
  return shown;
}
