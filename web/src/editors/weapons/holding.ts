// What every view of a weapon on its holder needs.
import { Vector3 } from "@babylonjs/core/Maths/math.vector";
import { useEffect, useState } from "react";
import type { Figure } from "../../scene/Figure";
import { Mount } from "../../scene/Mount";
import type { Stage } from "../../scene/Stage";

export function fit(stage: Stage, mount: Mount, holder: Figure | undefined, weapon: Figure | undefined): void {
  mount.update();
  const corners = [holder, weapon].flatMap((figure) => {
    if (!figure) return [];
    const { min, max } = figure.bounds;
    return [min, max].map((corner) => Vector3.TransformCoordinates(corner, figure.model.root.computeWorldMatrix(true)));
  });
  if (corners.length > 0)
    stage.fit({ min: corners.reduce(Vector3.Minimize), max: corners.reduce(Vector3.Maximize) }, holder?.facesBack);
}

export function useMount(stage: Stage | undefined): Mount | undefined {
  const [mount, setMount] = useState<Mount>();
  useEffect(() => setMount(stage && new Mount(stage.scene)), [stage]);
  return mount;
}
