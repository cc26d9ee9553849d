// What can be dragged in the 3D view: the targets of IK chains and of the look-at, and the ground under the feet.
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode";
import { Crosshair, Eye, Rotate3d, Spline } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent } from "react";
import { asList, asText, isObject, type Json } from "../document/json";
import { itemsOf } from "../graph/graph";
import { useWholeGraph } from "../graph/sub-graphs";
import type { Figure } from "../scene/Figure";
import { attachGizmo, type GizmoOptions } from "../scene/gizmos";
import type { Stage } from "../scene/Stage";
import { Button } from "../ui/Button";
import type { Control } from "./controls";
import { GroundControl } from "./Ground";
import { useControl, useDebugger, useMayControl, useSession } from "./hooks";

export interface Shown {
  stage: Stage;
  figure: Figure;
}

interface HandleProps {
  stage: Stage;
  name: string;
  position: number[];
  /** With one, the handle turns and doesn't move. */
  rotation?: number[];
  onDrag: (handle: TransformNode) => void;
}

function Handle({ stage, name, position, rotation, onDrag }: HandleProps): null {
  const drag = useEffectEvent(onDrag);
  const tool: GizmoOptions["tool"] = rotation ? "rotate" : "move";
  useEffect(() => {
    const handle = new TransformNode(name, stage.scene);
    handle.position = Vector3.FromArray(position);
    handle.rotationQuaternion = Quaternion.FromArray(rotation ?? [0, 0, 0, 1]);
    const detach = attachGizmo(stage, handle, { tool, size: 1.8, onDrag: () => drag(handle) });
    return () => {
      detach();
      handle.dispose();
    };
    // Rings follow the target, while arrows are what moves it.
  }, [stage, name, tool, rotation && String(position)]);
  return null;
}

const heightOf = ({ bounds }: Figure): number => bounds.max.y - bounds.min.y || 1;
const placeOf = (figure: Figure, joint: Json | undefined): Vector3 =>
  figure.joint(asText(joint))?.computeWorldMatrix(true).getTranslation() ?? Vector3.Up();

/** With no `bones` it is the look-at, which has only a target. */
function Reach({ stage, figure, name, bones }: Shown & { name: string; bones?: readonly Json[] }): ReactNode {
  const session = useSession();
  const control = useControl("ik", name);
  const { target, pole, rotation, value = 1 } = control ?? {};
  const change = (next: Partial<Control>): void =>
    session.control({ action: "ik", name, target, pole, rotation, value, ...next });
  const ahead = new Vector3(0, 0, figure.facesBack ? -1 : 1).scale(heightOf(figure));

  function firstTarget(): Vector3 {
    return bones ? placeOf(figure, bones.at(-1)) : ahead.scale(0.3).add(new Vector3(0, figure.bounds.max.y * 0.85, 0));
  }
  /** Out from the bend, so that setting it moves nothing. */
  function firstPole(): number[] {
    const [base, bend, tip] = [0, Math.floor((bones?.length ?? 0) / 2), -1].map((at) =>
      placeOf(figure, bones?.at(at)),
    ) as [Vector3, Vector3, Vector3];
    return bend
      .add(
        bend
          .subtract(Vector3.Center(base, tip))
          .normalize()
          .scale(heightOf(figure) * 0.15),
      )
      .asArray();
  }
  function firstRotation(): number[] {
    const turn = Quaternion.Identity();
    figure
      .joint(asText(bones?.at(-1)))
      ?.computeWorldMatrix(true)
      .decompose(undefined, turn);
    return turn.asArray();
  }
  return (
    <div className="row">
      <Button
        icon={bones ? Crosshair : Eye}
        title="Hold this target, and drag it"
        aria-pressed={Boolean(control)}
        onClick={() =>
          control ? session.control({ action: "ik", name, clear: true }) : change({ target: firstTarget().asArray() })
        }
      >
        {name}
      </Button>
      {target && (
        <>
          <Handle
            stage={stage}
            name={`target of ${name}`}
            position={target}
            onDrag={({ position }) => change({ target: position.asArray() })}
          />
          {pole && (
            <Handle
              stage={stage}
              name={`pole of ${name}`}
              position={pole}
              onDrag={({ position }) => change({ pole: position.asArray() })}
            />
          )}
          {rotation && (
            <Handle
              stage={stage}
              name={`rotation of ${name}`}
              position={target}
              rotation={rotation}
              onDrag={({ rotationQuaternion }) => change({ rotation: rotationQuaternion?.asArray() })}
            />
          )}
          {bones && bones.length > 2 && (
            <Button
              icon={Spline}
              label={`Pole of ${name}`}
              aria-pressed={Boolean(pole)}
              onClick={() => change({ pole: pole ? undefined : firstPole() })}
            />
          )}
          {bones && (
            <Button
              icon={Rotate3d}
              label={`Rotation of ${name}`}
              aria-pressed={Boolean(rotation)}
              onClick={() => change({ rotation: rotation ? undefined : firstRotation() })}
            />
          )}
          <input
            type="range"
            aria-label={`Weight of ${name}`}
            max={1}
            step={0.01}
            value={Number(value)}
            onChange={({ target }) => change({ value: target.valueAsNumber })}
          />
        </>
      )}
    </div>
  );
}

export function Handles(shown: Shown): ReactNode {
  const graph = useWholeGraph();
  const mayControl = useMayControl();
  const isPreview = useDebugger(({ source }) => source.type === "preview");
  const isScrubbing = useDebugger(({ scrubbed }) => scrubbed !== undefined);
  if (!mayControl || isScrubbing) return null;
  return (
    <div className="reaches">
      {itemsOf(graph, "ik").map(({ name, bones }) => (
        <Reach key={asText(name)} {...shown} name={asText(name)} bones={asList(bones)} />
      ))}
      {isObject(graph.lookAt) && <Reach {...shown} name="lookAt" />}
      {isObject(graph.feet) && isPreview && <GroundControl stage={shown.stage} height={heightOf(shown.figure)} />}
    </div>
  );
}
