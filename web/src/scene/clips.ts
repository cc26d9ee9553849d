// Clips as the runtime poses them, so that a preview shows what a game does, retargeting included.
import { stemOf } from "../project/paths";
import { readRig } from "../project/rigs";
import { createTimeline, type Pose, Poser } from "../runtime/Poser";
import type { ProjectLibrary } from "../runtime/ProjectLibrary";
import type { Figure } from "./Figure";

export interface ClipChoice {
  label: string;
  path: string;
  index: number;
}

export interface LoadedClip {
  length: number;
  /** There is none once it is disposed of. */
  at(time: number): Pose | undefined;
  dispose(): void;
}

/** A figure's own clips, and for a humanoid the project's VRMA files too. Each gets a distinct label. */
export function clipsFor(figure: Figure | undefined, vrmaPaths: string[]): ClipChoice[] {
  if (!figure) return [];
  const own = figure.rig.clips.map(({ name }, index) => ({ label: name, path: figure.path, index }));
  const others = figure.rig.humanoid ? vrmaPaths.filter((path) => path !== figure.path) : [];
  const all = [...own, ...others.map((path) => ({ label: `${stemOf(path)}.vrma`, path, index: 0 }))];
  const uses = new Map<string, number>();
  for (const { label } of all) uses.set(label, (uses.get(label) ?? 0) + 1);
  const longLabel = ({ label, path, index }: ClipChoice): string =>
    path === figure.path ? `${label} #${index}` : path;
  return all.map((each) => (each.label && uses.get(each.label) === 1 ? each : { ...each, label: longLabel(each) }));
}

/** Makes the figure the one actor of a play that is this clip. */
export async function loadClip(library: ProjectLibrary, figure: Figure, choice: ClipChoice): Promise<LoadedClip> {
  const { label, path, index } = choice;
  const { length = 0 } = (path === figure.path ? figure.rig : await readRig(path)).clips[index] ?? {};
  const span = { layer: "BODY", clip: label, path, animation: index, from: 0, to: length, weight: { keys: [[0, 1]] } };
  const play = { actors: [{ id: stemOf(figure.path), avatar: figure.path, clips: [span] }] };
  let poser: Poser | undefined = await library.use({}, (handle) => new Poser(createTimeline(play, play), handle, 0));
  const dispose = (): void => {
    poser?.dispose();
    poser = undefined;
  };
  const [notice] = poser.notices;
  if (!notice) return { length, at: (time) => poser?.at(time), dispose };
  dispose();
  throw new Error(notice);
}

/** With no clip, the figure goes to rest. */
export function poseAt(figure: Figure, clip: LoadedClip | undefined, time: number): void {
  figure.setPose(clip?.at(time) ?? figure.rest);
}
