// The timeline of one clip of a set. Its playhead scrubs the 3D view.
import { ChartSpline, ChevronLeft, Diamond, Pause, Play, RectangleHorizontal } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useSession } from "../../debugger/hooks";
import { asList, asNumber, asObject, below, keysOf } from "../../document/json";
import { namesOf } from "../../graph/graph";
import { useEditor, useGraph } from "../../graph/view";
import { useProject } from "../../project/project";
import { useLibrary } from "../../runtime/questions";
import { SlotClip } from "../../runtime/SlotClip";
import { Button } from "../../ui/Button";
import { freeName, round } from "../../ui/format";
import { useIsVisible } from "../../ui/visible";
import { usePut } from "./ClipFields";
import { ClipLanes } from "./ClipLanes";
import { entryAt, recipeOf } from "./clip-edits";
import { FootfallsButton } from "./Footfalls";
import { useRigPath } from "./rig";
import "./clip-timeline.css";

function useSlotClip(at: string): SlotClip | undefined {
  const library = useLibrary();
  const { document } = useEditor();
  const recipe = recipeOf(useGraph(), at, useRigPath());
  const seq = useProject((project) => project.seq);
  const [clip, setClip] = useState<SlotClip>();
  useEffect(() => {
    let isWanted = true;
    // While the entry has an error, which its field shows, the last clip stays.
    SlotClip.open(library, document.path, recipe).then(
      (opened) => (isWanted ? setClip(opened) : opened.dispose()),
      () => undefined,
    );
    return () => {
      isWanted = false;
    };
  }, [JSON.stringify(recipe), seq]);
  useEffect(() => () => clip?.dispose(), [clip]);
  return clip;
}

export function ClipTimeline({ at }: { at: string }): ReactNode {
  const editor = useEditor();
  const session = useSession();
  const put = usePut(at);
  const clip = useSlotClip(at);
  const entry = entryAt(useGraph(), at);
  const [phase, setPhase] = useState(0);
  const [isPlaying, setIsPlaying] = useState(false);
  const isVisible = useIsVisible();
  const rate = asNumber(entry.speed, 1) / (clip?.length || 1);
  const [, set = "", , slot] = keysOf(at);
  const setName = namesOf(editor.graph, "sets")[Number(set)];

  useEffect(() => session.store.setState({ scrubbed: clip?.poseAt(phase) }), [session, clip, phase]);
  useEffect(() => () => session.store.setState({ scrubbed: undefined }), [session]);
  useEffect(() => {
    if (!isPlaying || !isVisible) return;
    let last = performance.now();
    let request = requestAnimationFrame(function advance() {
      const step = ((performance.now() - last) / 1000) * rate;
      last = performance.now();
      setPhase((before) => before + step - Math.floor(before + step));
      request = requestAnimationFrame(advance);
    });
    return () => cancelAnimationFrame(request);
  }, [isPlaying, isVisible, rate]);

  function seek(next: number): void {
    setIsPlaying(false);
    setPhase(next);
  }
  const time = round(phase, 3);
  const add = (name: string, fields: object): void =>
    put("/events", [...asList(entry.events), { name: freeName(name, namesOf(entry, "events")), time, ...fields }]);
  function addCurve(): void {
    const name = freeName("curve", Object.keys(asObject(entry.curves)));
    put(below("/curves", name), [
      [0, 0],
      [1, 1],
    ]);
  }
  return (
    <div className="fill">
      <div className="toolbar">
        <Button icon={ChevronLeft} label="Back to all clips" onClick={() => editor.show({ clip: undefined })} />
        <strong className="clip">{slot}</strong>
        <span className="dim clip grow">{setName && `in ${setName}`}</span>
        <Button
          icon={isPlaying ? Pause : Play}
          label={isPlaying ? "Pause the clip" : "Play the clip"}
          onClick={() => setIsPlaying(!isPlaying)}
        />
        <Button icon={Diamond} label="Add an event here" onClick={() => add("event", {})} />
        <Button
          icon={RectangleHorizontal}
          label="Add a window here"
          onClick={() => add("window", { until: round(Math.min(time + 0.2, 1), 3) })}
        />
        <Button icon={ChartSpline} label="Add a curve" onClick={addCurve} />
        <FootfallsButton at={at} />
      </div>
      <div className="scroll">
        <ClipLanes at={at} length={clip?.length ?? 0} phase={phase} seek={seek} />
      </div>
    </div>
  );
}
