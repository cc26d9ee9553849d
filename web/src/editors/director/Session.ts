// What the parts of one open Director share: the selection, the clock and the log. It works with no 3D view too.
import { createContext, use } from "react";
import { createStore, useStore } from "zustand";
import type { Document } from "../../document/Document";
import type { Json } from "../../document/json";
import type { PlayController } from "../../player/PlayController";
import type { Cue, Track } from "../../player/performance";
import type { Shot } from "../../player/TimelineEngine";
import type { Edit } from "./edits";

export interface LogEntry {
  id: number;
  cue: Cue;
}

export interface SessionState {
  /** The pointer of an actor, an event or a step; "" for the play. */
  selection: string;
  time: number;
  isPlaying: boolean;
  isReady: boolean;
  isRecording: boolean;
  loops: boolean;
  isMuted: boolean;
  /** Whether the picture is the play's camera's. */
  followsShots: boolean;
  notices: readonly string[];
  /** Of the audio that the browser has decoded, by path. */
  loudness: ReadonlyMap<string, { loudness: Track }>;
  log: LogEntry[];
}

const LOG_LENGTH = 200;

export class Session {
  readonly store = createStore<SessionState>(() => ({
    selection: "",
    time: 0,
    isPlaying: false,
    isReady: false,
    isRecording: false,
    loops: false,
    isMuted: false,
    followsShots: true,
    notices: [],
    loudness: new Map(),
    log: [],
  }));
  controller?: PlayController;
  /** What the picture shows now, while there is one. */
  view?: () => Shot;

  constructor(readonly document: Document) {}

  get state(): SessionState {
    return this.store.getState();
  }

  get play(): Json | undefined {
    return this.document.get("");
  }

  set(change: Partial<SessionState>): void {
    this.store.setState(change);
  }

  apply({ changes, select }: Edit, gesture?: string): void {
    this.document.setAll(changes, gesture);
    if (select !== undefined) this.set({ selection: select });
  }

  seek(time: number): void {
    if (this.state.isRecording) return;
    this.set({ time: Math.max(time, 0) });
    this.controller?.seek(time);
  }

  toggle(): void {
    if (this.state.isPlaying) this.controller?.pause();
    else if (this.controller?.isReady) this.controller.play();
  }

  /** Follows a controller until the function that it returns is called. */
  attach(controller: PlayController): () => void {
    this.controller = controller;
    controller.seek(this.state.time);
    controller.onChange.add(() => {
      const { time, isPlaying, isReady, timeline } = controller;
      this.set({
        time,
        isPlaying,
        isReady,
        ...(timeline && { notices: controller.notices, loudness: controller.sounds }),
      });
    });
    controller.onCue.add((cue) => {
      const { log } = this.state;
      this.set({ log: [{ id: (log[0]?.id ?? 0) + 1, cue }, ...log.slice(0, LOG_LENGTH - 1)] });
    });
    controller.onEnd.add(() => {
      if (this.state.loops && !this.state.isRecording && controller.isReady && controller.duration > 0)
        controller.play();
    });
    return () => {
      this.controller = undefined;
      this.set({ isPlaying: false, isReady: false });
    };
  }
}

export const SessionContext = createContext<Session | undefined>(undefined);
export const useSession = (): Session => use(SessionContext) as Session;

export function useSessionState<Picked>(pick: (state: SessionState) => Picked): Picked {
  return useStore(useSession().store, pick);
}
