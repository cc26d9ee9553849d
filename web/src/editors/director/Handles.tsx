// Gizmos for what is selected: where an actor starts, where a move ends, where a turn faces, where a shot is taken from.
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode";
import { Move3d, Rotate3d } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useValue } from "../../document/hooks";
import { asNumber, asObject } from "../../document/json";
import { attachGizmo } from "../../scene/gizmos";
import type { Stage } from "../../scene/Stage";
import { Segments } from "../../ui/Button";
import { round } from "../../ui/format";
import { useSession, useSessionState } from "./Session";

const AXES = ["x", "y", "z"] as const;
const TOOLS = [
  { value: "move", label: "Move", icon: Move3d },
  { value: "rotate", label: "Turn", icon: Rotate3d },
] as const;
const POINTS: Record<string, string> = { move: "to", camera: "position" };

/** `onHold` says when a drag starts and ends. */
export function Handles({ stage, onHold }: { stage: Stage; onHold: (isHeld: boolean) => void }): ReactNode {
  const session = useSession();
  const selection = useSessionState((state) => state.selection);
  const isPlaying = useSessionState((state) => state.isPlaying);
  const followsShots = useSessionState((state) => state.followsShots);
  const item = asObject(useValue(selection));
  const [actorTool, setActorTool] = useState<"move" | "rotate">("move");
  const node = useRef<TransformNode>(undefined);
  const isActor = selection.startsWith("/actor") && "id" in item;
  const point = isActor ? "startPosition" : POINTS[String(item.action)];
  const angle = isActor ? "startRotation/y" : item.action === "turn" && "heading";
  const tool = isActor ? actorTool : point ? "move" : angle && "rotate";
  // A handle on the camera that one looks through would fill the picture.
  const isShown = !isPlaying && !(item.action === "camera" && followsShots);

  useEffect(() => {
    if (!tool || !isShown) return;
    const handle = new TransformNode("handle", stage.scene);
    node.current = handle;

    function onDrag(): void {
      const { document, controller } = session;
      const facing = Vector3.Forward().applyRotationQuaternion(handle.rotationQuaternion ?? Quaternion.Identity());
      const heading = (Math.round((Math.atan2(facing.x, facing.z) * 180) / Math.PI) + 360) % 360;
      const moved = AXES.map((axis) => [`${selection}/${point}/${axis}`, round(handle.position[axis], 2)] as const);
      const changed = moved.filter(([at, value]) => value !== round(asNumber(document.get(at)), 2));
      onHold(true);
      document.setAll(tool === "move" ? changed : [[`${selection}/${angle}`, heading]], `handle ${selection}`);
      if (!isActor) return;
      // The server recompiles the play only when the drag pauses, so move the actor here in the meantime.
      if (session.state.time > 0) session.seek(0);
      const start = asNumber(document.get(`${selection}/startRotation/y`));
      controller?.actors.get(String(document.get(`${selection}/id`)))?.place(handle.position.asArray(), start);
    }

    const detach = attachGizmo(stage, handle, {
      tool,
      axes: tool === "move" ? "xyz" : "y",
      onDrag,
      onEnd: () => onHold(false),
    });
    return () => {
      detach();
      handle.dispose();
      node.current = undefined;
    };
  }, [session, stage, selection, tool, point, angle, isActor, isShown, onHold]);

  useEffect(() => {
    const { controller, document } = session;
    if (!node.current) return;
    const turningActor = !point && controller?.actors.has(String(item.actor));
    const place = turningActor
      ? controller?.timeline?.actorAt(String(item.actor), asNumber(item.start)).position
      : AXES.map((axis) => asNumber(document.get(`${selection}/${point}/${axis}`)));
    const heading = tool === "rotate" ? asNumber(document.get(`${selection}/${angle}`)) : 0;
    node.current.position = Vector3.FromArray(place ?? [0, 0, 0]);
    node.current.rotationQuaternion = Quaternion.RotationYawPitchRoll((heading * Math.PI) / 180, 0, 0);
    stage.redraw();
  });

  return isActor && <Segments label="Handle" options={TOOLS} value={actorTool} onChange={setActorTool} />;
}
