// The gizmo on the posture or on a collider, which writes the document's transform as it is dragged.
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode";
import { useEffect, useState } from "react";
import { useDocument, useValue } from "../../document/hooks";
import { attachGizmo, type GizmoOptions } from "../../scene/gizmos";
import type { Mount } from "../../scene/Mount";
import type { Stage } from "../../scene/Stage";
import { round } from "../../ui/format";
import { AXES, anglesOf, placementOf, vectorOf } from "./transform";

/** `at` points to a transform. A collider's offset is in the weapon's scaled space. */
export function useHandles(
  stage: Stage | undefined,
  mount: Mount | undefined,
  tool: GizmoOptions["tool"],
  at: string,
): void {
  const document = useDocument();
  const transform = useValue(at);
  const [handle, setHandle] = useState<TransformNode>();
  const isCollider = at.startsWith("/colliders");
  const unit = (): Vector3 => (isCollider && mount ? mount.content.scaling : Vector3.One());

  useEffect(() => {
    if (!stage || !mount) return;
    const node = Object.assign(new TransformNode("handle", stage.scene), {
      parent: isCollider ? mount.grip : mount.grip.parent,
    });
    let drags = 0;

    function onDrag(): void {
      const name = tool === "move" ? "offset" : "rotation";
      const before = vectorOf(document.get(at), name);
      const after =
        tool === "move"
          ? node.position.divide(unit()).asArray()
          : anglesOf(node.rotationQuaternion ?? new Quaternion(), before);
      const decimals = tool === "move" ? 4 : 2;
      // An axis that the drag leaves alone keeps all of its digits.
      const changes = AXES.map(
        (axis, index) => [`${at}/${name}${axis}`, round(after[index] ?? 0, decimals)] as const,
      ).filter(([, value], index) => value !== round(before[index] ?? 0, decimals));
      document.setAll(changes, `${at} ${tool} ${drags}`);
    }

    const detach = attachGizmo(stage, node, { tool, onDrag, onEnd: () => drags++ });
    setHandle(node);
    return () => {
      detach();
      node.dispose();
    };
  }, [stage, mount, tool, at, document]);

  useEffect(() => {
    if (!handle) return;
    const { translation, rotation } = placementOf(transform);
    handle.position = Vector3.FromArray(translation).multiply(unit());
    handle.rotationQuaternion = Quaternion.FromArray(rotation);
  });
}
