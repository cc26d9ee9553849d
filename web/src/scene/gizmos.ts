import { PositionGizmo } from "@babylonjs/core/Gizmos/positionGizmo";
import { RotationGizmo } from "@babylonjs/core/Gizmos/rotationGizmo";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode";
import { UtilityLayerRenderer } from "@babylonjs/core/Rendering/utilityLayerRenderer";
import type { Stage } from "./Stage";

export interface GizmoOptions {
  tool: "move" | "rotate";
  /** The axes that have a handle. The default is "xyz". */
  axes?: string;
  /** Handles are a share of the view's height, so a small view needs more than 1. */
  size?: number;
  /** Called each time that the handle has changed the node's position or rotation. */
  onDrag: () => void;
  onEnd?: () => void;
}

/** Puts handles on a node, whose scale must be the same on each axis. Returns the function that removes them. */
export function attachGizmo(
  stage: Stage,
  node: TransformNode,
  { tool, axes = "xyz", size = 1, onDrag, onEnd }: GizmoOptions,
): () => void {
  const layer = new UtilityLayerRenderer(stage.scene);
  const gizmo = tool === "move" ? new PositionGizmo(layer, 1.5) : new RotationGizmo(layer, 48, false, 1.5);
  gizmo.scaleRatio = size * (tool === "move" ? 0.75 : 0.8);
  for (const axis of ["x", "y", "z"] as const) gizmo[`${axis}Gizmo`].isEnabled = axes.includes(axis);
  // Enabling a rotation ring detaches its node, so attach afterwards.
  gizmo.attachedNode = node;
  gizmo.onDragObservable.add(onDrag);
  gizmo.onDragEndObservable.add(() => onEnd?.());
  // Its shaders may not be there for the next frame.
  layer.utilityLayerScene.executeWhenReady(() => stage.redraw());
  stage.redraw();
  return () => {
    if (stage.scene.isDisposed) return;
    gizmo.dispose();
    layer.dispose();
    stage.redraw();
  };
}
