import { MonitorX } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Empty } from "../ui/Notice";
import { useIsVisible } from "../ui/visible";
import { Stage } from "./Stage";
import "./scene.css";

interface ViewportProps {
  label: string;
  isLeftHanded?: boolean;
  /** Called with the stage once it exists. A useState() setter can be passed. */
  onStage: (stage: Stage | undefined) => void;
  /** Laid over the picture. */
  children?: ReactNode;
}

export function Viewport({ label, isLeftHanded, onStage, children }: ViewportProps): ReactNode {
  const canvas = useRef<HTMLCanvasElement & { stage?: Stage }>(null);
  const [hasFailed, setHasFailed] = useState(false);
  const isVisible = useIsVisible();

  useEffect(() => {
    if (!canvas.current) return;
    try {
      // Expose the stage on the canvas, for browser tests and the console.
      canvas.current.stage = new Stage(canvas.current, !isLeftHanded);
    } catch {
      return setHasFailed(true);
    }
    const { stage } = canvas.current;
    onStage(stage);
    return () => {
      onStage(undefined);
      stage.dispose();
    };
  }, [isLeftHanded, onStage]);
  useEffect(() => canvas.current?.stage?.setVisible(isVisible), [isVisible]);

  if (hasFailed)
    return (
      <Empty icon={MonitorX} title="There is no 3D view">
        This browser has WebGL turned off. Everything else still works.
      </Empty>
    );
  return (
    <div className="viewport">
      <canvas ref={canvas} aria-label={label} />
      {children}
    </div>
  );
}

/** Sentences over the top of the picture, about what it can't show as asked. */
export function Captions({ notes }: { notes: (string | false | undefined)[] }): ReactNode {
  return (
    <div className="captions" role="status">
      {[...new Set(notes)].map((note) => note && <p key={note}>{note}</p>)}
    </div>
  );
}
