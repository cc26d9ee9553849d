// A figure's bones and joints, drawn over it.
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial";
import { Color3 } from "@babylonjs/core/Maths/math.color";
import { Vector3 } from "@babylonjs/core/Maths/math.vector";
import { CreateLineSystem } from "@babylonjs/core/Meshes/Builders/linesBuilder";
import { CreateSphere } from "@babylonjs/core/Meshes/Builders/sphereBuilder";
import type { Mesh } from "@babylonjs/core/Meshes/mesh";
import type { Figure } from "./Figure";
import { type Stage, themeColour } from "./Stage";

/** Calls `update` before each frame. Returns the function that removes the mesh. */
function showOnTop(stage: Stage, mesh: Mesh, update: () => void): () => void {
  Object.assign(mesh, { alwaysSelectAsActiveMesh: true, renderingGroupId: 1 });
  const updating = stage.scene.onBeforeRenderObservable.add(update);
  stage.redraw();
  return () => {
    updating.remove();
    mesh.dispose(false, true);
    stage.redraw();
  };
}

/** Draws a line from each joint to its parent. Returns the function that removes them. */
export function drawBones(stage: Stage, figure: Figure): () => void {
  const linesNow = () =>
    figure.rig.joints.flatMap(({ parent }, index) => {
      const ends = [figure.joints[parent], figure.joints[index]];
      const hasStem =
        (figure.rig.joints[parent]?.parent ?? -1) >= 0 || figure.rig.joints[parent]?.name === figure.rig.humanoid?.hips;
      return hasStem && ends[0] && ends[1]
        ? [ends.flatMap((end) => end?.computeWorldMatrix(true).getTranslation() ?? [])]
        : [];
    });
  const instance = CreateLineSystem("bones", { lines: linesNow(), updatable: true }, stage.scene);
  instance.color = new Color3(0.9, 0.6, 0.2);
  return showOnTop(stage, instance, () => CreateLineSystem("bones", { lines: linesNow(), instance }));
}

/** Puts a dot on a joint. Returns the function that removes it. */
export function markJoint(stage: Stage, figure: Figure, name: string): (() => void) | undefined {
  const joint = figure.joint(name);
  if (!joint) return undefined;
  const diameter = Vector3.Distance(figure.bounds.min, figure.bounds.max) / 45;
  const dot = CreateSphere("marked joint", { diameter, segments: 8 }, stage.scene);
  dot.material = Object.assign(new StandardMaterial("marked joint", stage.scene), {
    emissiveColor: themeColour("info"),
    disableLighting: true,
  });
  return showOnTop(stage, dot, () => joint.computeWorldMatrix(true).getTranslationToRef(dot.position));
}
