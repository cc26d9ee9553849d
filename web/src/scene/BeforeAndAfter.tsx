import { type ReactNode, useEffect, useState } from "react";
import { useIsNear } from "../ui/near";
import type { Stage } from "./Stage";
import { Viewport } from "./Viewport";

export type Side = "before" | "after";
export const SIDES = ["before", "after"] as const;

/** Has the camera of `to` follow that of `from`, until the function that it returns is called. */
function follow(from: Stage, to: Stage): () => void {
  const following = from.camera.onViewMatrixChangedObservable.add(() => {
    const { alpha, beta, radius, target, minZ, maxZ, lowerRadiusLimit, upperRadiusLimit } = from.camera;
    to.camera.target.copyFrom(target);
    Object.assign(to.camera, { alpha, beta, radius, minZ, maxZ, lowerRadiusLimit, upperRadiusLimit });
    to.redraw();
  });
  return () => following.remove();
}

interface BeforeAndAfterProps {
  label: string;
  children: (side: Side, stage: Stage) => ReactNode;
}

/** Two 3D views with one camera. A browser allows a page only a few, so they exist only while they are in sight. */
export function BeforeAndAfter({ label, children }: BeforeAndAfterProps): ReactNode {
  const [element, isNear] = useIsNear();
  const [before, setBefore] = useState<Stage>();
  const [after, setAfter] = useState<Stage>();
  useEffect(() => before && after && follow(before, after), [before, after]);
  useEffect(() => before && after && follow(after, before), [before, after]);
  const view = (side: Side, stage: Stage | undefined, onStage: typeof setBefore): ReactNode => (
    <Viewport label={`${label}, ${side}. Drag to orbit, and scroll to zoom.`} onStage={onStage}>
      <span className="readout capital">{side}</span>
      {stage && children(side, stage)}
    </Viewport>
  );
  return (
    <div ref={element} className="before-and-after">
      {isNear && view("before", before, setBefore)}
      {isNear && view("after", after, setAfter)}
    </div>
  );
}
