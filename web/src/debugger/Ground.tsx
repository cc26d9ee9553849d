// A slope or a step under a preview's feet, with handles to tilt the one and to move the other.
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial";
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { attachGizmo } from "../scene/gizmos";
import { type Stage, themeColour } from "../scene/Stage";
import { round } from "../ui/format";
import { NumberInput } from "../ui/NumberInput";
import { useDebugger, useSession } from "./hooks";
import type { Ground } from "./Preview";

type Shape = "Level" | "Slope" | "Step";

const DEGREE = Math.PI / 180;
const STEEPEST = 75;
const degreesOf = ({ slope }: Ground): number => Math.atan(Math.hypot(...slope)) / DEGREE;

/** A slope of the same direction. A level one rises to the character's left. */
function tilted(ground: Ground, degrees: number): Ground {
  const [x, z] = Math.hypot(...ground.slope) ? ground.slope : [1, 0];
  const scale = Math.tan(Math.min(Math.max(degrees, 0), STEEPEST) * DEGREE) / Math.hypot(x, z);
  return { ...ground, slope: [x * scale, z * scale] };
}

function useBlock(
  stage: Stage,
  size: number,
  shape: Shape,
  ground: Ground | undefined,
  set: (next: Ground) => void,
): void {
  const [handle, setHandle] = useState<TransformNode>();
  const drag = useEffectEvent(({ position, up }: TransformNode) => {
    const slope: Ground["slope"] = [-up.x / Math.max(up.y, 0.01), -up.z / Math.max(up.y, 0.01)];
    if (!ground) return;
    set(
      shape === "Step"
        ? { ...ground, corner: position.asArray() }
        : tilted({ ...ground, slope }, degreesOf({ ...ground, slope })),
    );
  });
  useEffect(() => {
    if (shape === "Level") return;
    const node = new TransformNode("ground", stage.scene);
    const material = Object.assign(new StandardMaterial("ground", stage.scene), {
      diffuseColor: themeColour("edge"),
      alpha: 0.75,
    });
    material.specularColor.set(0, 0, 0);
    const [width, depth] = shape === "Step" ? [size * 0.5, size * 0.12] : [size * 1.1, size * 0.01];
    const block = CreateBox(
      "block",
      { width, height: depth, depth: shape === "Step" ? size * 0.8 : width },
      stage.scene,
    );
    Object.assign(block, { material, parent: node, isPickable: false });
    block.position.set(shape === "Step" ? width / 2 : 0, -depth / 2, shape === "Step" ? size * 0.4 : 0);
    const tool = shape === "Step" ? "move" : "rotate";
    const detach = attachGizmo(stage, node, {
      tool,
      size: 1.8,
      axes: tool === "move" ? "xyz" : "xz",
      onDrag: () => drag(node),
    });
    setHandle(node);
    return () => {
      detach();
      node.dispose(false, true);
    };
  }, [stage, size, shape]);
  useEffect(() => {
    if (!handle || !ground) return;
    const normal = new Vector3(-ground.slope[0], 1, -ground.slope[1]).normalize();
    handle.position = Vector3.FromArray(ground.corner);
    handle.rotationQuaternion = Quaternion.FromUnitVectorsToRef(Vector3.Up(), normal, new Quaternion());
    stage.redraw();
  }, [stage, handle, ground]);
}

/** `height` is the character's, since a model's unit may be other than a metre. */
export function GroundControl({ stage, height }: { stage: Stage; height: number }): ReactNode {
  const session = useSession();
  const ground = useDebugger((state) => state.ground);
  const [shape, setShape] = useState<Shape>(!ground ? "Level" : ground.corner.some(Boolean) ? "Step" : "Slope");
  function set(next: Ground | undefined): void {
    session.goLive();
    session.update({ ground: next });
  }
  function choose(next: Shape): void {
    const level: Ground = { slope: [0, 0], corner: [0, 0, 0] };
    const step: Ground = { ...level, corner: [0, Number((height / 9).toPrecision(1)), -height * 0.4] };
    setShape(next);
    set({ Level: undefined, Slope: tilted(level, 25), Step: step }[next]);
  }
  useBlock(stage, height, shape, ground, set);
  return (
    <div className="row">
      <select aria-label="Ground" value={shape} onChange={({ target }) => choose(target.value as Shape)}>
        <option>Level</option>
        <option>Slope</option>
        <option>Step</option>
      </select>
      {ground && shape === "Slope" && (
        <NumberInput
          aria-label="Slope in degrees"
          value={round(degreesOf(ground), 1)}
          step={5}
          onChange={(degrees) => degrees !== undefined && set(tilted(ground, degrees))}
        />
      )}
      {ground && shape === "Step" && (
        <NumberInput
          aria-label="Height of the step"
          value={round(ground.corner[1], 3)}
          step={0.05}
          onChange={(y) => y !== undefined && set({ ...ground, corner: [ground.corner[0], y, ground.corner[2]] })}
        />
      )}
    </div>
  );
}
