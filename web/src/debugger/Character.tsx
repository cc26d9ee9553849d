// The character of the shown frame in 3D, with its weapons and a handle for each IK target.
import { Vector3 } from "@babylonjs/core/Maths/math.vector";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode";
import { Crosshair } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { useShallow } from "zustand/react/shallow";
import { api, body } from "../api/client";
import { asList, asText } from "../document/json";
import { itemsOf } from "../graph/graph";
import { useGraph } from "../graph/view";
import { inProject, useProject } from "../project/project";
import type { Figure } from "../scene/Figure";
import { attachGizmo } from "../scene/gizmos";
import { Mount } from "../scene/Mount";
import type { Stage } from "../scene/Stage";
import { useFigure } from "../scene/useFigure";
import { Captions, Viewport } from "../scene/Viewport";
import { Button } from "../ui/Button";
import { useLoad } from "../ui/Loaded";
import { type Frame, type WeaponChange, weaponsAt } from "./frames";
import { useControl, useDebugger, useMayControl, useSession } from "./hooks";
import { framesOf } from "./recordings";

interface Shown {
  stage: Stage;
  figure: Figure;
}

/** Steps whose poses are fetched together. A whole recording's would be megabytes. */
const BATCH = 90;

function usePose(stage: Stage | undefined, figure: Figure | undefined): void {
  const session = useSession();
  useEffect(() => {
    if (!stage || !figure) return;
    let batches = new Map<number, Promise<Frame[]>>();
    let batchesOf: unknown;
    let shown: Frame | undefined;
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
      const { frame } = session.state;
      if (frame === shown) return;
      shown = frame;
      if (frame && !frame.pose) void batch(frame.step + BATCH / 2);
      const pose = frame && (frame.pose ?? (await batch(frame.step))?.find(({ step }) => step === frame.step)?.pose);
      if (shown !== frame) return;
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

function Reach({ stage, figure, name, tip }: Shown & { name: string; tip: string }): ReactNode {
  const session = useSession();
  const control = useControl("ik", name);
  const weight = Number(control?.value ?? 1);
  const latest = useRef(weight);
  latest.current = weight;
  const isOn = control !== undefined;
  useEffect(() => {
    if (!isOn) return;
    const handle = new TransformNode(`target of ${name}`, stage.scene);
    handle.position = Vector3.FromArray(control.target ?? [0, 0, 0]);
    const onDrag = (): void =>
      session.control({ action: "ik", name, target: handle.position.asArray(), value: latest.current });
    const detach = attachGizmo(stage, handle, { tool: "move", onDrag });
    return () => {
      detach();
      handle.dispose();
    };
  }, [stage, name, isOn]);
  function toggle(): void {
    const target = figure.joint(tip)?.computeWorldMatrix(true).getTranslation().asArray() ?? [0, 1, 0];
    session.control(isOn ? { action: "ik", name, clear: true } : { action: "ik", name, target, value: 1 });
  }
  return (
    <div className="row">
      <Button icon={Crosshair} title="Hold this chain's target, and drag it" aria-pressed={isOn} onClick={toggle}>
        {name}
      </Button>
      {isOn && (
        <input
          type="range"
          aria-label={`Weight of ${name}`}
          max={1}
          step={0.01}
          value={weight}
          onChange={({ target }) =>
            session.control({ action: "ik", name, target: control.target, value: target.valueAsNumber })
          }
        />
      )}
    </div>
  );
}

export default function Character({ rig }: { rig: string }): ReactNode {
  const [stage, setStage] = useState<Stage>();
  const { figure, notes } = useFigure(stage, rig);
  const isMissing = useProject(({ files }) => !files.has(rig));
  const held = useDebugger(useShallow(({ weapons, frame }) => [...weaponsAt(weapons, frame?.step ?? 0).values()]));
  const chains = itemsOf(useGraph(), "ik");
  const mayControl = useMayControl();
  const shown = useMemo(() => stage && figure && { stage, figure }, [stage, figure]);
  usePose(stage, figure);
  return (
    <Viewport label="The character" onStage={setStage}>
      <Captions notes={[...notes, isMissing && `There is no model at ${rig}.`]} />
      {shown && held.map((each) => <Weapon key={`${each.slot} ${each.weapon}`} {...shown} held={each} />)}
      <div className="reaches">
        {shown &&
          mayControl &&
          chains.map(({ name, bones }) => (
            <Reach key={asText(name)} {...shown} name={asText(name)} tip={asText(asList(bones).at(-1))} />
          ))}
      </div>
    </Viewport>
  );
}
