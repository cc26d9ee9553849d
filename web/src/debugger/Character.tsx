// The character of the shown frame in 3D, with its weapons and a handle for each IK target.
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { useShallow } from "zustand/react/shallow";
import { api, body } from "../api/client";
import { inProject, useProject } from "../project/project";
import type { Figure } from "../scene/Figure";
import { Mount } from "../scene/Mount";
import type { Stage } from "../scene/Stage";
import { useFigure } from "../scene/useFigure";
import { Captions, Viewport } from "../scene/Viewport";
import { useLoad } from "../ui/Loaded";
import { type Frame, type WeaponChange, weaponsAt } from "./frames";
import { Handles, type Shown } from "./Handles";
import { useDebugger, useSession } from "./hooks";
import { framesOf } from "./recordings";

/** Steps whose poses are fetched together. A whole recording's would be megabytes. */
const BATCH = 90;

function usePose(stage: Stage | undefined, figure: Figure | undefined): void {
  const session = useSession();
  useEffect(() => {
    if (!stage || !figure) return;
    let batches = new Map<number, Promise<Frame[]>>();
    let batchesOf: unknown;
    let shown: unknown;
    function batch(step: number): Promise<Frame[]> | undefined {
      const { replay } = session;
      if (!replay) return undefined;
      if (batchesOf !== (replay.edits ?? replay.recording) || batches.size > 40) batches = new Map();
      batchesOf = replay.edits ?? replay.recording;
      const first = step - (step % BATCH);
      if (!batches.has(first))
        batches.set(
          first,
          framesOf(replay, { first, last: first + BATCH - 1, pose: true }).catch(() => []),
        );
      return batches.get(first);
    }
    const show = async (): Promise<void> => {
      const { scrubbed } = session.state;
      const frame = scrubbed ? undefined : session.state.frame;
      if ((scrubbed ?? frame) === shown) return;
      shown = scrubbed ?? frame;
      if (frame && !frame.pose) void batch(frame.step + BATCH / 2);
      const pose =
        scrubbed ?? (frame && (frame.pose ?? (await batch(frame.step))?.find(({ step }) => step === frame.step)?.pose));
      if (shown !== (scrubbed ?? frame)) return;
      // A game may still run the graph on the rig that it had before an edit.
      figure.setPose(pose?.transforms.length === figure.joints.length * 10 ? pose : figure.rest);
      stage.redraw();
    };
    stage.fit(figure.bounds, figure.facesBack);
    stage.camera.radius *= 0.8;
    void show();
    const stop = session.store.subscribe(show);
    return () => {
      shown = undefined;
      stop();
    };
  }, [stage, figure, session]);
}

function Weapon({ stage, figure, held: { weapon: name = "", posture } }: Shown & { held: WeaponChange }): null {
  const seq = useProject((project) => project.seq);
  const { value } = useLoad(
    () => body(api.GET("/api/v1/projects/{project}/weapons/{name}/resolved", inProject({ name }, { posture }))),
    [name, posture, seq],
  );
  const model = useFigure(stage, value?.model).figure?.model;
  useEffect(() => {
    if (!model || !value) return;
    const mount = new Mount(stage.scene);
    mount.hold(model.root);
    mount.place(value);
    mount.attach(figure.joint(value.attachmentPoint));
    stage.redraw();
    return () => mount.dispose();
  }, [stage, figure, model, value]);
  return null;
}

export default function Character({ rig }: { rig: string }): ReactNode {
  const [stage, setStage] = useState<Stage>();
  const { figure, notes } = useFigure(stage, rig);
  const isMissing = useProject(({ files }) => !files.has(rig));
  const held = useDebugger(useShallow(({ weapons, frame }) => [...weaponsAt(weapons, frame?.step ?? 0).values()]));
  const shown = useMemo(() => stage && figure && { stage, figure }, [stage, figure]);
  usePose(stage, figure);
  return (
    <Viewport label="The character" onStage={setStage}>
      <Captions notes={[...notes, isMissing && `There is no model at ${rig}.`]} />
      {shown && held.map((each) => <Weapon key={`${each.slot} ${each.weapon}`} {...shown} held={each} />)}
      {shown && <Handles {...shown} />}
    </Viewport>
  );
}
