// The play in 3D, through its own camera or a free one.
import { Vector3 } from "@babylonjs/core/Maths/math.vector";
import { Orbit, RotateCw, Scan, Video } from "lucide-react";
import { type PointerEvent, type ReactNode, useCallback, useEffect, useRef, useState } from "react";
import { onMessage } from "../../api/live";
import { useDocumentState } from "../../document/hooks";
import { PlayController } from "../../player/PlayController";
import type { Performance } from "../../player/performance";
import type { PlaySource } from "../../player/source";
import { useProject } from "../../project/project";
import { readRig } from "../../project/rigs";
import type { Stage } from "../../scene/Stage";
import { projectFiles } from "../../scene/useFigure";
import { Captions, Viewport } from "../../scene/Viewport";
import { attempt } from "../../ui/attempt";
import { Button, Segments } from "../../ui/Button";
import { count } from "../../ui/format";
import { useRetry } from "../../ui/Loaded";
import { useIsVisible } from "../../ui/visible";
import { Handles } from "./Handles";
import { Overlay } from "./Overlay";
import { useSession, useSessionState } from "./Session";

const source: PlaySource = {
  ...projectFiles,
  rig: readRig,
  revision: (path) => useProject.getState().files.get(path)?.revision,
};

const CAMERAS = [
  { value: true, label: "Play's camera", icon: Video },
  { value: false, label: "Free", icon: Orbit },
];

/** Looks at all the ground that the actors cover, from the side of the first shot, where the set is open. */
function frame(stage: Stage, { actors, camera }: Performance): void {
  const places = actors.flatMap(({ position }) => position.keys.map((key) => Vector3.FromArray(key, 1)));
  const first = places[0] ?? Vector3.Zero();
  const min = places.reduce((least, place) => Vector3.Minimize(least, place), first).add(new Vector3(-0.8, 0, -0.8));
  const max = places.reduce((most, place) => Vector3.Maximize(most, place), first).add(new Vector3(0.8, 1.8, 0.8));
  stage.fit({ min, max });
  const [, x, , z = 0] = camera?.position.keys[0] ?? [];
  if (x !== undefined) stage.camera.alpha = Math.atan2(z - stage.camera.target.z, x - stage.camera.target.x);
  stage.camera.minZ = 0.05;
  stage.grid.scaling.setAll(1);
}

function usePlayer(stage: Stage | undefined, performance: Performance | undefined): PlayController | undefined {
  const session = useSession();
  const [controller, setController] = useState<PlayController>();
  const isPlaying = useSessionState((state) => state.isPlaying);
  const isMuted = useSessionState((state) => state.isMuted);
  const isRecording = useSessionState((state) => state.isRecording);
  const isVisible = useIsVisible();

  useEffect(() => {
    if (!stage) return;
    const made = new PlayController(stage.scene, source);
    const endings = [session.attach(made), onMessage("face", ({ actor, weights }) => made.driveFace(actor, weights))];
    made.onChange.add(() => stage.redraw());
    session.view = () => {
      const { position, target, fov } = stage.camera;
      const free = { position: position.asArray(), target: target.asArray(), fov: (fov * 180) / Math.PI };
      return (session.state.followsShots && made.shot) || free;
    };
    setController(made);
    return () => {
      for (const end of endings) end();
      session.view = undefined;
      setController(undefined);
      void made.dispose();
    };
  }, [session, stage]);

  useEffect(() => {
    if (!stage || !controller || !performance) return;
    if (!controller.timeline) frame(stage, performance);
    stage.grid.setEnabled(!performance.set);
    void attempt(() => controller.load(performance));
  }, [stage, controller, performance]);

  useEffect(() => (isPlaying ? stage?.animate(() => undefined) : undefined), [stage, isPlaying]);
  useEffect(() => {
    if (controller) controller.volume = Number(!isMuted);
  }, [controller, isMuted]);
  // Out of view nothing is drawn. A recording waits, and goes on from the same frame.
  useEffect(() => {
    if (!isVisible) return isRecording ? controller?.suspend() : controller?.pause();
  }, [controller, isVisible, isRecording]);
  return controller;
}

interface StageProps {
  performance?: Performance;
  /** Why `performance` is not of the play as it is now. */
  fault?: string;
  /** Compiles the play again, after which the files that failed are loaded again. */
  retry: () => void;
}

export function StageView({ performance, fault, retry }: StageProps): ReactNode {
  const session = useSession();
  const [stage, setStage] = useState<Stage>();
  const controller = usePlayer(stage, performance);
  const followsShots = useSessionState((state) => state.followsShots);
  const isReady = useSessionState((state) => state.isReady);
  const isRecording = useSessionState((state) => state.isRecording);
  const notices = useSessionState((state) => state.notices);
  const hasErrors = useDocumentState(({ diagnostics }) => diagnostics.some(({ severity }) => severity === "error"));
  const hasFailedFiles = isReady && controller?.hasFailedFiles === true;
  useRetry(hasFailedFiles, retry);
  const isHandleHeld = useRef(false);
  const pressed = useRef<{ x: number; y: number }>(undefined);
  const onHold = useCallback((isHeld: boolean) => {
    isHandleHeld.current = isHeld;
  }, []);

  useEffect(() => {
    if (controller) controller.takesCamera = followsShots || isRecording;
  }, [controller, followsShots, isRecording]);

  /** The free camera starts where the play's is. */
  function leaveShots(): void {
    const shot = session.state.followsShots && controller?.shot;
    if (!stage || !shot) return;
    stage.camera.target = Vector3.FromArray(shot.target);
    stage.camera.setPosition(Vector3.FromArray(shot.position));
    stage.camera.fov = (shot.fov * Math.PI) / 180;
    session.set({ followsShots: false });
  }

  function onPointerMove({ buttons, clientX, clientY }: PointerEvent): void {
    const { x = clientX, y = clientY } = pressed.current ?? {};
    if (buttons && !isHandleHeld.current && !isRecording && Math.hypot(clientX - x, clientY - y) > 12) leaveShots();
  }

  function showAll(): void {
    if (stage && performance) frame(stage, performance);
    session.set({ followsShots: !performance?.camera });
  }

  return (
    <div
      className={`fill director-stage ${isRecording ? "is-recording" : ""}`}
      onPointerDown={({ target, clientX: x, clientY: y }) => {
        pressed.current = target === stage?.canvas ? { x, y } : undefined;
      }}
      onPointerUp={() => {
        pressed.current = undefined;
      }}
      onPointerMove={onPointerMove}
      onWheel={() => isRecording || leaveShots()}
    >
      <Viewport label="The play" isLeftHanded onStage={setStage}>
        {controller && <Overlay controller={controller} />}
        <Captions
          notes={[
            fault,
            notices.length > 1 ? `${count(notices.length, "thing")} can't be shown. The log lists them.` : notices[0],
          ]}
        />
        <div className="stage-tools">
          {(fault || hasFailedFiles) && !hasErrors && <Button icon={RotateCw} label="Try again" onClick={retry} />}
          {stage && <Handles stage={stage} onHold={onHold} />}
          {performance?.camera && !isRecording && (
            <Segments
              label="Camera"
              options={CAMERAS}
              value={followsShots}
              onChange={(follows) => {
                leaveShots();
                session.set({ followsShots: follows });
              }}
            />
          )}
          <Button icon={Scan} label="Show all actors" onClick={showAll} />
        </div>
        {!isReady && !fault && <span className="readout">Loading…</span>}
      </Viewport>
    </div>
  );
}
