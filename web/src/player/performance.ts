// What the player reads of the server's replies. api/openapi.yaml describes each under the same name.

export interface Track {
  names?: string[];
  /** Each is a time and then the values. */
  keys: number[][];
}

export interface FaceTracks {
  vrm: Track;
  arkit: Track;
}

export interface PlayWeapon {
  name: string;
  model?: string | null;
  node?: number | null;
  translation?: number[];
  rotation?: number[];
  scale?: number[];
}

export interface Cue {
  pointer: string;
  action: "animate" | "move" | "speak" | "turn" | "stop" | "expression" | "camera" | "equip";
  actor: string | null;
  start: number;
  duration: number;
  /** The seconds of its clips or its audio that are skipped. */
  offset?: number;
  end: number | null;
  missing: boolean;
  clip?: string;
  text?: string | null;
  audio?: string | null;
  mouth?: string | null;
  expression?: string;
  slot?: string;
  weapon?: PlayWeapon | null;
}

export interface ClipSpan {
  layer: "BODY" | "ROOT" | "FACE";
  clip: string;
  path: string | null;
  animation: number;
  start: number;
  end: number | null;
  from: number;
  to: number;
  loops: boolean;
  motion: number | null;
  weight: Track;
}

export interface Performer {
  id: string;
  pointer: string;
  avatar: string | null;
  face: "none" | "vrm" | "arkit";
  position: Track;
  heading: Track;
  clips: ClipSpan[];
  expressions: FaceTracks[];
}

export interface PlayFile {
  role: "set" | "avatar" | "clip" | "audio" | "lipSync" | "weapon";
  name: string;
  path: string | null;
  loudness?: Track;
}

export interface Performance {
  duration: number;
  set: string | null;
  files: PlayFile[];
  cues: Cue[];
  actors: Performer[];
  camera: { start: number; position: Track; target: Track; fov: Track } | null;
  mouths: Record<string, FaceTracks>;
  motions: Track[];
}

export interface Rig {
  format: "gltf" | "vrm0" | "vrm1" | "vrma";
  joints: { name: string; parent: number; node: number }[];
  bounds: { min: number[]; max: number[] };
  humanoid?: Record<string, string>;
  morphTargets?: { name: string; node: number; index: number }[];
  expressions?: { name: string; isBinary: boolean; node?: number; binds: { morphTarget: string; weight: number }[] }[];
}

/** Weights from 0 to 1, by the name of an expression or a shape. */
export type Weights = Record<string, number>;
