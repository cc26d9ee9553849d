import { gltfPathOf } from "backlot/model-files";
import { useEffect, useState } from "react";
import { useProject } from "../project/project";
import { readRig } from "../project/rigs";
import { readFile } from "../runtime/ProjectLibrary";
import { messageOf } from "../ui/attempt";
import { useRetry } from "../ui/Loaded";
import { Figure } from "./Figure";
import { type FileSource, loadModel } from "./gltf";
import type { Stage } from "./Stage";

export const projectFiles: FileSource = {
  has: (path) => useProject.getState().files.has(path),
  async read(path) {
    const { files, seq } = useProject.getState();
    const file = files.get(path);
    if (!file) throw new Error(`There is no file at ${path}.`);
    return readFile(file, seq);
  },
};

async function loadFigure(stage: Stage, path: string): Promise<Figure> {
  // Ask the server first, since it gives the clearest error for a damaged file.
  const rig = await readRig(path);
  return new Figure(path, await loadModel(stage.scene, projectFiles, path), rig);
}

/** Keeps a model of the project on the stage, at its newest revision. `notes` say what is wrong with it. */
export function useFigure(
  stage: Stage | undefined,
  path: string | null | undefined,
): { figure?: Figure; notes: string[] } {
  const revision = useProject(({ files }) => (files.get(gltfPathOf(path ?? "")) ?? files.get(path ?? ""))?.revision);
  const [shown, setShown] = useState<{ figure?: Figure; notes: string[] }>({ notes: [] });
  const [round, setRound] = useState(0);
  useRetry(!shown.figure && shown.notes.length > 0, () => setRound(round + 1));
  useEffect(() => {
    if (!stage || !path || !revision) return;
    let isWanted = true;
    const loading = loadFigure(stage, path);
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
  }, [stage, path, revision, round]);
  return shown;
}
