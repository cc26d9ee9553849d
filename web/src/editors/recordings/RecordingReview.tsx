// One recording's inputs, played on the project before and after a change, side by side.

import { Pause, Play } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import type { Schemas } from "../../api/client";
import { type Frame, heaviestIn, indexAt, layersOf, readFrame, spansOf } from "../../debugger/frames";
import { asText } from "../../document/json";
import { type ReviewProps, readValue } from "../../document/review";
import { nameOf } from "../../project/paths";
import type { Version } from "../../project/versions";
import type { ProjectLibrary } from "../../runtime/ProjectLibrary";
import { askAbout, useLibrary, useRuntime } from "../../runtime/questions";
import { BeforeAndAfter, SIDES, type Side } from "../../scene/BeforeAndAfter";
import type { Stage } from "../../scene/Stage";
import { useFigure } from "../../scene/useFigure";
import { Captions } from "../../scene/Viewport";
import { messageOf } from "../../ui/attempt";
import { Button } from "../../ui/Button";
import { Loaded, useLoad } from "../../ui/Loaded";
import { countWhile } from "../../ui/lists";
import { useIsNear } from "../../ui/near";
import "./review.css";

/** The recording on one version of the project. */
interface Take {
  version: Version;
  frames: Frame[];
  rig: string;
  fault?: string;
  posed: (first: number) => Promise<Frame[]>;
}

/** Steps whose poses are computed together. */
const BATCH = 90;

async function replay(library: ProjectLibrary, version: Version, path: string, graph: string): Promise<Take> {
  const framesOf = async (query = {}): Promise<Frame[]> =>
    (
      await askAbout<Schemas["RecordingFrames"]>(library, path, { route: "frames", query: { graph, ...query } })
    ).frames.map((frame) => readFrame(frame));
  const rig = asText((await readValue(version, asText((await readValue(version, path)).graph))).rig);
  const take = { version, rig, posed: (first: number) => framesOf({ first, last: first + BATCH - 1, pose: true }) };
  return framesOf().then(
    (frames) => ({ ...take, frames }),
    (fault) => ({ ...take, frames: [], fault: messageOf(fault) }),
  );
}

function Character({ stage, take, step }: { stage: Stage; take: Take; step: number }): ReactNode {
  const { figure, notes } = useFigure(stage, take.rig, take.version);
  const first = step - (step % BATCH);
  const { value: batch, fault } = useLoad(
    async () => (figure && !take.fault ? take.posed(first) : []),
    [take, figure, first],
  );
  useEffect(() => {
    if (!figure) return;
    stage.fit(figure.bounds, figure.facesBack);
    stage.camera.radius *= 0.8;
  }, [stage, figure]);
  useEffect(() => {
    const pose = batch?.find((frame) => frame.step === step)?.pose;
    if (pose) figure?.setPose(pose);
    stage.redraw();
  }, [stage, figure, batch, step]);
  return <Captions notes={[...notes, fault]} />;
}

/** The heaviest state in each step. States with one name have one colour. */
function Strip({ take, layer, frames, step }: { take: Take; layer: string; frames: Frame[]; step: number }): ReactNode {
  const [first, length] = [frames[0]?.step ?? 0, frames.length];
  const place = (at: number): string => `${((at - first) / length) * 100}%`;
  const spans = useMemo(
    () =>
      spansOf(take.frames, (frame) => heaviestIn(frame, layer)).map(({ name, first: start, end }) => {
        const hue = [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 0);
        const style = {
          left: place(start),
          width: place(first + end - start),
          background: `hsl(${hue} 60% 50% / 0.28)`,
        };
        return (
          <span key={start} className="clip" title={name} style={style}>
            {nameOf(name)}
          </span>
        );
      }),
    [take, layer, frames],
  );
  return (
    <div className="take-strip">
      {spans}
      <i style={{ left: place(step + 0.5) }} />
    </div>
  );
}

/** The layers in which the two differ, or else the base. */
function differingLayers({ before, after }: Record<Side, Take>): string[] {
  const [was, now] = [before.frames, after.frames];
  const statesIn = (frames: Frame[], layer: string): string => String(frames.map((frame) => heaviestIn(frame, layer)));
  const layers = layersOf([...was, ...now]);
  const differing = layers.filter((layer) => statesIn(was, layer) !== statesIn(now, layer));
  return differing.length ? differing : layers.slice(0, 1);
}

interface PlayerProps {
  takes: Record<Side, Take>;
  /** The first step that differs, if one does. */
  difference?: number;
}

function Player({ takes, difference }: PlayerProps): ReactNode {
  const frames = takes.before.frames.length ? takes.before.frames : takes.after.frames;
  const layers = useMemo(() => differingLayers(takes), [takes.before, takes.after]);
  const [index, setIndex] = useState(indexAt(frames, difference ?? 0));
  const [isPlaying, setIsPlaying] = useState(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  const [element, isNear] = useIsNear();
  const { step = 0, time = 0 } = frames[index] ?? {};
  // It goes on from the step that is shown when it starts, and round again at the end.
  useEffect(() => {
    if (!isPlaying || !isNear || frames.length < 2) return;
    const [start, end, began] = [frames[0]?.time ?? 0, frames.at(-1)?.time ?? 0, performance.now()];
    let request = requestAnimationFrame(function advance() {
      const now = start + ((time - start + (performance.now() - began) / 1000) % (end - start || 1));
      setIndex(Math.max(countWhile(frames.length, (at) => (frames[at] as Frame).time <= now) - 1, 0));
      request = requestAnimationFrame(advance);
    });
    return () => cancelAnimationFrame(request);
  }, [isPlaying, isNear, frames]);
  function seek(to: number): void {
    setIsPlaying(false);
    setIndex(to);
  }
  return (
    <div ref={element} className="stack">
      {SIDES.map(
        (side) =>
          takes[side].fault && (
            <p key={side} className="error">
              It can't be played {side} the change. {takes[side].fault}
            </p>
          ),
      )}
      {(takes.before.rig || takes.after.rig) && (
        <BeforeAndAfter label="The character">
          {(side, stage) => <Character stage={stage} take={takes[side]} step={step} />}
        </BeforeAndAfter>
      )}
      <div className="takes">
        {layers.flatMap((layer) =>
          SIDES.map((side) => (
            <div key={side + layer}>
              <span className="dim clip capital">{layer ? `${nameOf(layer)}, ${side}` : side}</span>
              <Strip take={takes[side]} {...{ layer, frames, step }} />
            </div>
          )),
        )}
        <div>
          <Button icon={isPlaying ? Pause : Play} onClick={() => setIsPlaying(!isPlaying)}>
            {isPlaying ? "Pause" : "Play"}
          </Button>
          <input
            type="range"
            aria-label="Step"
            max={frames.length - 1}
            value={index}
            onChange={({ target }) => seek(target.valueAsNumber)}
          />
        </div>
      </div>
      <div className="row">
        <span className="dim figure grow">
          Step {step}, at {time.toFixed(2)} s
        </span>
        {difference !== undefined && (
          <Button onClick={() => seek(indexAt(frames, difference))}>Go to the first difference</Button>
        )}
      </div>
    </div>
  );
}

/** One that the change has accepted or deleted is played as it was. A new one is compared with its own past. */
export default function RecordingReview({ path, before, after }: ReviewProps): ReactNode {
  useRuntime();
  const old = before.get(path);
  const [first, second] = useMemo(
    () => (old ? [before, new Map(after).set(path, old)] : [after, after]),
    [before, after, path],
  );
  const [older, newer] = [useLibrary(first), useLibrary(second)];
  const load = useLoad(
    async () => ({
      before: await replay(older, first, path, old ? "current" : "recorded"),
      after: await replay(newer, second, path, "current"),
      // What keeps it from being played is said by its take.
      difference: await askAbout<Schemas["WhatIf"]>(newer, path, { route: "what-if" }).then(
        ({ difference }) => difference?.step,
        () => undefined,
      ),
    }),
    [older, newer, path],
  );
  return <Loaded load={load}>{({ difference, ...takes }) => <Player {...{ takes, difference }} />}</Loaded>;
}
