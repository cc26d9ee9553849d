// A clip on a character, and beside it the same clip on the rig that it was made for.
import { type ReactNode, useCallback, useEffect, useState } from "react";
import type { Overlay } from "../runtime/ProjectLibrary";
import { ClipBar, useClip } from "./ClipBar";
import { type ClipPlace, poseAt } from "./clips";
import type { Figure } from "./Figure";
import type { Stage } from "./Stage";
import { drawBones, markJoint } from "./skeleton";
import { useFigure } from "./useFigure";
import { Captions, Viewport } from "./Viewport";

/** The file whose bones are drawn over it, and the joint to point out. */
export interface Marks {
  path: string;
  joint?: string;
}

function useShown(stage: Stage | undefined, path: string, marks?: Marks): { figure?: Figure; notes: string[] } {
  const { figure, notes } = useFigure(stage, path);
  const isMarked = marks?.path === path;
  useEffect(() => {
    if (!stage || !figure) return;
    // The view gets narrower when the source comes beside it.
    const fit = (): void => stage.fit(figure.bounds, figure.facesBack);
    fit();
    let isWide = stage.canvas.clientWidth > stage.canvas.clientHeight;
    const resizing = stage.engine.onResizeObservable.add(() => {
      if (isWide === stage.canvas.clientWidth > stage.canvas.clientHeight) return;
      isWide = !isWide;
      fit();
    });
    return () => resizing.remove();
  }, [stage, figure]);
  useEffect(() => {
    if (stage && figure && (isMarked || !figure.model.gltf.meshes?.length)) return drawBones(stage, figure);
  }, [stage, figure, isMarked]);
  useEffect(() => {
    if (stage && figure && isMarked && marks.joint) return markJoint(stage, figure, marks.joint);
  }, [stage, figure, isMarked, marks?.joint]);
  return { figure, notes: figure || !path || notes.length > 0 ? notes : ["Loading…"] };
}

function Source({ place, time, marks }: { place: ClipPlace; time: number; marks?: Marks }): ReactNode {
  const [stage, setStage] = useState<Stage>();
  const { figure, notes } = useShown(stage, place.path, marks);
  const { clip, fault } = useClip(figure?.path === place.path ? figure : undefined, place);
  useEffect(() => {
    if (figure) poseAt(figure, clip, time);
    stage?.redraw();
  }, [stage, figure, clip, time]);
  return (
    <Viewport label={`3D view of the source, ${place.path}`} onStage={setStage}>
      <Captions notes={[...notes, fault]} />
      <span className="readout clip">Source: {place.path}</span>
    </Viewport>
  );
}

interface ClipPreviewProps {
  character: string;
  place?: ClipPlace;
  onPlace: (place: ClipPlace | undefined) => void;
  /** For a narrow pane: they replace the usual ones, and the source is left out. */
  controls?: ReactNode;
  overlay?: Overlay;
  marks?: Marks;
}

export function ClipPreview({ character, place, onPlace, controls, overlay, marks }: ClipPreviewProps): ReactNode {
  const [stage, setStage] = useState<Stage>();
  const [time, setTime] = useState(0);
  const { figure, notes } = useShown(stage, character, marks);
  const onPose = useCallback((_: unknown, now: number) => setTime(now), []);
  const source = !controls && place?.path !== character && place;
  return (
    <>
      <div className="side-by-side">
        {source && <Source place={source} time={time} marks={marks} />}
        <Viewport label={`3D view of ${character}`} onStage={setStage}>
          <Captions notes={notes} />
          {source && <span className="readout clip">Result: {character}</span>}
        </Viewport>
      </div>
      <ClipBar
        stage={stage}
        figure={figure}
        onPose={onPose}
        chosen={{ place, onPlace }}
        controls={controls}
        overlay={overlay}
      />
    </>
  );
}
