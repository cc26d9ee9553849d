import { gltfPathOf } from "backlot/model-files";
import { Pause, Play } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { sidePathOf } from "../project/paths";
import { usePaths, useProject } from "../project/project";
import type { Overlay } from "../runtime/ProjectLibrary";
import { useLibrary } from "../runtime/questions";
import { messageOf } from "../ui/attempt";
import { Button } from "../ui/Button";
import { type ClipPlace, clipsFor, isSameClip, type LoadedClip, loadClip, poseAt } from "./clips";
import type { Figure } from "./Figure";
import { useProjectClips } from "./project-clips";
import type { Stage } from "./Stage";

interface ClipBarProps {
  stage?: Stage;
  figure?: Figure;
  /** Called after each new pose. */
  onPose?: (clip: LoadedClip | undefined, time: number) => void;
  /** Given when the clip is also chosen elsewhere. One that is chosen there plays at once. */
  chosen?: { place?: ClipPlace; onPlace: (place: ClipPlace | undefined) => void };
  /** For a narrow pane: takes the place of the menu and the time. */
  controls?: ReactNode;
  overlay?: Overlay;
}

const isVrma = (path: string): boolean => /\.vrma$/i.test(path);

/** Loads it again when its file or either bone map changes. */
export function useClip(figure?: Figure, choice?: ClipPlace, overlay?: Overlay): { clip?: LoadedClip; fault?: string } {
  const library = useLibrary();
  const { path = "", index } = choice ?? {};
  const used = [gltfPathOf(path), sidePathOf(path), sidePathOf(figure?.path ?? "")];
  const revisions = useProject(({ files }) => String(used.map((each) => files.get(each)?.revision)));
  const [loaded, setLoaded] = useState<{ figure?: Figure; clip?: LoadedClip; fault?: string }>({});
  useEffect(() => {
    if (!figure || !choice) return;
    let isWanted = true;
    const loading = loadClip(library, figure, choice, overlay).then(
      (clip) => ({ figure, clip }),
      (fault) => ({ figure, clip: undefined, fault: messageOf(fault) }),
    );
    void loading.then((result) => isWanted && setLoaded(result));
    return () => {
      isWanted = false;
      setLoaded({});
      void loading.then(({ clip }) => clip?.dispose());
    };
  }, [library, figure, path, index, revisions, JSON.stringify(overlay)]);
  return loaded.figure === figure ? loaded : {};
}

/** Picks a clip, and plays or scrubs it on a figure. */
export function ClipBar({ stage, figure, onPose, chosen, controls, overlay }: ClipBarProps): ReactNode {
  const [ownPlace, setOwnPlace] = useState<ClipPlace>();
  const { place, onPlace } = chosen ?? { place: ownPlace, onPlace: setOwnPlace };
  // Listing the other files' clips takes a request for each, so it waits until the user reaches for the menu.
  const [wantsAll, setWantsAll] = useState(false);
  const listed = useProjectClips(wantsAll || Boolean(chosen?.place)).clips;
  const vrmaPaths = usePaths(isVrma);
  const choices = useMemo(() => clipsFor(figure, vrmaPaths, listed), [figure, vrmaPaths, listed]);
  const options = useMemo(
    () =>
      choices.map(({ label }) => (
        <option key={label} value={label}>
          {label}
        </option>
      )),
    [choices],
  );
  const [time, setTime] = useState(0);
  const [isPlaying, setIsPlaying] = useState(false);
  const choice = choices.find((each) => isSameClip(each, place));
  const { clip, fault } = useClip(figure, choice, overlay);
  const [picked, setPicked] = useState<ClipPlace>();
  if (place !== picked) {
    setPicked(place);
    setTime(0);
    setIsPlaying(true);
  }
  function pick(next?: ClipPlace): void {
    onPlace(next);
    setPicked(next);
    setTime(0);
  }
  const length = clip?.length ?? 0;

  useEffect(() => {
    if (isPlaying && length > 0) return stage?.animate((seconds) => setTime((last) => (last + seconds) % length));
  }, [stage, isPlaying, length]);

  useEffect(() => {
    if (figure) poseAt(figure, clip, time);
    onPose?.(clip, time);
    stage?.redraw();
  }, [stage, figure, clip, time, onPose]);

  function toggle(): void {
    if (!choice) pick(choices[0]);
    setIsPlaying(!(isPlaying && choice));
  }

  const button = { icon: isPlaying && choice ? Pause : Play, disabled: choices.length === 0, onClick: toggle };
  if (controls)
    return (
      <div className="toolbar below">
        <Button {...button} label="Play or pause the clip" />
        {controls}
        {fault && <span className="error">{fault}</span>}
      </div>
    );
  return (
    <div className="toolbar below">
      <Button {...button}>Test Animation</Button>
      <select
        className="clip-menu"
        aria-label="Clip"
        value={choice?.label ?? ""}
        onPointerEnter={() => setWantsAll(true)}
        onFocus={() => setWantsAll(true)}
        onChange={({ target }) => pick(choices.find(({ label }) => label === target.value))}
      >
        <option value="">{choices.length ? "Rest pose" : "No clips"}</option>
        {options}
      </select>
      <input
        className="grow"
        type="range"
        aria-label="Time in the clip"
        disabled={!clip}
        max={length}
        step={0.001}
        value={time}
        onChange={(event) => {
          setIsPlaying(false);
          setTime(event.target.valueAsNumber);
        }}
      />
      <span className={fault ? "error" : "dim figure"}>{fault ?? `${time.toFixed(2)} / ${length.toFixed(2)} s`}</span>
    </div>
  );
}
