// The actors' names over their heads, and the subtitles.
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector";
import { Viewport } from "@babylonjs/core/Maths/math.viewport";
import { type ReactNode, useEffect, useState } from "react";
import type { PlayController, Subtitle } from "../../player/PlayController";
import { useSession, useSessionState } from "./Session";

interface Label {
  id: string;
  pointer: string;
  isLive: boolean;
  /** Shares of the picture's width and height. */
  x: number;
  y: number;
}

function labelsOf(controller: PlayController): Label[] {
  const view = controller.scene.activeCamera?.getTransformationMatrix() ?? Matrix.Identity();
  return [...controller.actors].flatMap(([id, { top, performer }]) => {
    const { x, y, z } = Vector3.Project(top, Matrix.IdentityReadOnly, view, new Viewport(0, 0, 1, 1));
    const isSeen = [x, y, z].every((share) => share > 0 && share < 1);
    return isSeen ? { id, pointer: performer.pointer, isLive: controller.hasLiveFace(id), x, y } : [];
  });
}

export function Overlay({ controller }: { controller: PlayController }): ReactNode {
  const session = useSession();
  const selection = useSessionState((state) => state.selection);
  const isRecording = useSessionState((state) => state.isRecording);
  const [{ labels, lines }, setShown] = useState<{ labels: Label[]; lines: Subtitle[] }>({ labels: [], lines: [] });
  useEffect(() => {
    const watching = controller.scene.onAfterRenderObservable.add(() =>
      setShown({ labels: labelsOf(controller), lines: controller.subtitles }),
    );
    return () => watching.remove();
  }, [controller]);
  return (
    <>
      {(isRecording ? [] : labels).map(({ id, pointer, isLive, x, y }) => (
        <button
          key={id}
          type="button"
          className="actor-label"
          style={{ left: `${x * 100}%`, top: `${y * 100}%` }}
          tabIndex={-1}
          aria-label={`Select ${id}`}
          aria-pressed={pointer === selection}
          onClick={() => session.set({ selection: pointer })}
        >
          {id}
          {isLive && <span> · live face</span>}
        </button>
      ))}
      <div className="subtitles">
        {lines.map(({ actor, text }) => (
          <p key={actor}>
            <strong>{actor}</strong> {text}
          </p>
        ))}
      </div>
    </>
  );
}
