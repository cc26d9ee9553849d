// Clips as the runtime poses them, so that a preview shows what a game does, retargeting included.
import { stemOf } from "../project/paths";
import { readRig } from "../project/rigs";
import { createTimeline, type Pose, Poser } from "../runtime/Poser";
import type { Overlay, ProjectLibrary } from "../runtime/ProjectLibrary";
import type { Figure } from "./Figure";

export interface ClipPlace {
  path: string;
  index: number;
}

export interface ClipChoice extends ClipPlace {
  label: string;
}

export interface ListedClip extends ClipPlace {
  name: string;
  length: number;
  /** As a document names it. */
  reference: string;
}

export interface LoadedClip {
  length: number;
  /** There is none once it is disposed of. */
  at(time: number): Pose | undefined;
  dispose(): void;
}

export const isSameClip = (a: ClipPlace, b?: ClipPlace): boolean => a.path === b?.path && a.index === b.index;

/** A clip that its name would not find goes by its number. */
export function listClips(path: string, clips: { name: string; length: number }[]): ListedClip[] {
  const firsts = new Map(clips.map(({ name }, index) => [name, index] as const).reverse());
  return clips.map(({ name, length }, index) => {
    const isNamed = name !== "" && firsts.get(name) === index;
    const isAlone = clips.length === 1 && (/\.vrma$/i.test(path) || !name || name === stemOf(path));
    const reference = isAlone ? path : `${path}#${isNamed ? name : index}`;
    return { path, index, length, reference, name: isAlone ? stemOf(path) : name || `Clip ${index}` };
  });
}

/** A figure's own clips; for a humanoid the project's VRMA files; and `listed`. Each gets a distinct label. */
export function clipsFor(figure: Figure | undefined, vrmaPaths: string[], listed: ListedClip[] = []): ClipChoice[] {
  if (!figure) return [];
  const own = figure.rig.clips.map(({ name }, index) => ({ label: name, path: figure.path, index }));
  const others = figure.rig.humanoid ? vrmaPaths.filter((path) => path !== figure.path) : [];
  const all = [...own, ...others.map((path) => ({ label: `${stemOf(path)}.vrma`, path, index: 0 }))];
  const covered = new Set([figure.path, ...others]);
  for (const { reference, path, index } of listed) if (!covered.has(path)) all.push({ label: reference, path, index });
  const uses = new Map<string, number>();
  for (const { label } of all) uses.set(label, (uses.get(label) ?? 0) + 1);
  const longLabel = ({ label, path, index }: ClipChoice): string =>
    path === figure.path ? `${label} #${index}` : path;
  return all.map((each) => (each.label && uses.get(each.label) === 1 ? each : { ...each, label: longLabel(each) }));
}

/** Makes the figure the one actor of a play that is this clip. */
export async function loadClip(
  library: ProjectLibrary,
  figure: Figure,
  { path, index }: ClipPlace,
  overlay: Overlay = {},
): Promise<LoadedClip> {
  const { length = 0, name = "" } = (path === figure.path ? figure.rig : await readRig(path)).clips[index] ?? {};
  const span = {
    layer: "BODY",
    clip: name || path,
    path,
    animation: index,
    from: 0,
    to: length,
    weight: { keys: [[0, 1]] },
  };
  const play = { actors: [{ id: stemOf(figure.path), avatar: figure.path, clips: [span] }] };
  let poser: Poser | undefined = await library.use(
    overlay,
    (handle) => new Poser(createTimeline(play, play), handle, 0),
  );
  const dispose = (): void => {
    poser?.dispose();
    poser = undefined;
  };
  const [notice] = poser.notices;
  if (!notice) return { length, at: (time) => poser?.at(time), dispose };
  dispose();
  throw new Error(notice.replace(`${stemOf(figure.path)}'s avatar `, ""));
}

/** With no clip, the figure goes to rest. */
export function poseAt(figure: Figure, clip: LoadedClip | undefined, time: number): void {
  figure.setPose(clip?.at(time) ?? figure.rest);
}
