// Clips as the server poses them, so that a preview shows what a game does, retargeting included.
import type { Schemas } from "../api/client";
import { askUnsaved } from "../document/requests";
import { stemOf } from "../project/paths";
import { readRig } from "../project/rigs";
import type { Figure, Pose } from "./Figure";

export interface ClipChoice {
  label: string;
  path: string;
  index: number;
}

export interface SampledClip {
  length: number;
  /** At even steps from 0 to `length`. */
  poses: Pose[];
}

const POSES_A_SECOND = 30;
const MOST_POSES = 600;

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

export async function sampleClip(figure: Figure, { path, index }: ClipChoice): Promise<SampledClip> {
  const { length = 0 } = (path === figure.path ? figure.rig : await readRig(path)).clips[index] ?? {};
  const last = Math.min(Math.max(Math.round(length * POSES_A_SECOND), 1), MOST_POSES);
  const graph = {
    rig: figure.path,
    inputs: [{ name: "phase" }],
    sets: [{ animations: { clip: `${path}#${index}` } }],
    root: { type: "timed", input: "phase", slot: "clip" },
  };
  const inputs = Array.from({ length: last + 1 }, (_, step) => ({ step, set: { phase: step / last } }));
  const file = { path: "clip preview.graph", text: JSON.stringify(graph) };
  const body = { steps: last + 1, dt: 0.01, inputs, pose: true };
  const { result } = await askUnsaved(file.path, [file], { method: "POST", route: "simulate", body });
  const poses = (result as Schemas["SimulationResult"]).frames.map(({ pose }) => ({
    transforms: pose?.transforms ?? [],
    morphs: pose?.morphs,
  }));
  return { length, poses };
}

/** With no clip, the figure goes to rest. */
export function poseAt(figure: Figure, clip: SampledClip | undefined, time: number): void {
  const place = clip?.length ? Math.min(time / clip.length, 1) * (clip.poses.length - 1) : 0;
  const pose = clip?.poses[Math.floor(place)] ?? figure.rest;
  figure.setPose(pose, clip?.poses[Math.floor(place) + 1], place % 1);
}
