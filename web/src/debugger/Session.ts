// What the debugger looks at: a character's frames as they come, or a stretch of them that is held still.
import { createStore } from "zustand";
import type { Schemas } from "../api/client";
import { type MessageOf, send, useConnection } from "../api/live";
import type { Document } from "../document/Document";
import { useGames } from "../project/games";
import type { Pose } from "../runtime/Poser";
import { fileTab, go } from "../session/route";
import { attempt, messageOf } from "../ui/attempt";
import { remember } from "../ui/remember";
import { type Control, ControlQueue } from "./controls";
import { type Activity, activityOf, type Frame, indexAt, readFrame, type WeaponChange } from "./frames";
import { type Ground, type Line, type Preview, THROUGH_SERVER } from "./Preview";
import { askRecording, extended, type RecordingFile, type Replay } from "./recordings";
import { Renames } from "./renames";
import { extentOf } from "./steps";

export type Target = { game: string; instance: string };
/** A file of the project, or with `capture` that capture's recording of the character `path`. */
type RecordingSource = { type: "recording"; path: string; capture?: string };
export type Source = { type: "preview" } | ({ type: "game" } & Target) | RecordingSource;

export interface DebuggerState {
  source: Source;
  /** The instance whose frames come, a preview's too. */
  target?: Target;
  /** Why there are no frames, or why they are not of the graph as it is now. */
  fault?: string;
  showsPose: boolean;
  /** The frames on the timeline. */
  frames: Frame[];
  weapons: WeaponChange[];
  /** The steps that the timeline spans while it is live. */
  span: number;
  /** The step that is shown while the timeline is held. */
  cursor?: number;
  /** The held frames as a recording, which still answers once the game has forgotten them. */
  recording?: RecordingFile;
  recordingFault?: string;
  /** The recording on the graph of `behaviour`. There are frames only when it differs, or its pose does at `posed`. */
  whatIf?: { replay: Replay; result: Schemas["WhatIf"]; behaviour: string; posed?: number; frames?: Frame[] };
  showsWhatIf: boolean;
  frame?: Frame;
  /** The pose of a clip that is being edited, which the 3D view shows in place of the frame's. */
  scrubbed?: Pose;
  /** What a preview's feet stand on. With none it is the floor that the clips were made on. */
  ground?: Ground;
  activity: Map<string, Activity>;
  controls?: MessageOf<"controls">;
  /** Controls that are on their way, so that a slider need not wait for the game. */
  sent: Control[];
  /** What became of each transition in the frame, by transitionKey(). */
  verdicts?: Map<string, string>;
  coverageOf?: "tests" | "timeline";
  /** How often each state, by path, and each transition, by transitionKey(), was used. */
  coverage?: Map<string, number>;
}

/** The frames are the last of a character that is no longer there. */
export const hasGone = ({ source, target, frame }: DebuggerState): boolean =>
  source.type === "game" && !target && frame !== undefined;

export const transitionKey = (from: string | null, index: number | undefined): string => `${from}\n${index}`;

export function sourceOf(query: Record<string, string> | undefined): Source | undefined {
  if (query?.recording) return { type: "recording", path: query.recording, capture: query.capture };
  return query?.game && query.instance ? { type: "game", game: query.game, instance: query.instance } : undefined;
}

export function switchTo(session: Session, source: Source): void {
  session.open(source);
  showAddress(session);
}

/** Puts the source in the address, so that a reload or a colleague gets the same. */
export function showAddress(session: Session): void {
  const { source } = session.state;
  const query = source.type === "game" ? { game: source.game, instance: source.instance } : undefined;
  const recording = source.type === "recording" && {
    recording: source.path,
    ...(source.capture && { capture: source.capture }),
  };
  go(fileTab(session.document.path), recording || query);
}

const POSE_KEY = "backlot.animator.3d";
const HELD_PATH = "held timeline.recording";
const LEAST_SPAN = 600;
/** Milliseconds between redrawings of a live timeline. The canvas and the pose follow every frame. */
const TIMELINE_GAP = 80;
const SLOW_RENDER = 16;
const NOT_HELD = {
  cursor: undefined,
  recording: undefined,
  recordingFault: undefined,
  whatIf: undefined,
  showsWhatIf: false,
  verdicts: undefined,
};

export class Session {
  readonly store;
  /** While one runs. */
  preview?: Preview;
  readonly renames = new Renames();
  private live: Frame[] = [];
  /** The newest recording that the game gave of the live frames, and the step that those had come to. */
  private spare?: { text: string; step?: number };
  private isInHistory = false;
  private isDue = false;
  private drawn = 0;
  private pendingRecording?: Promise<RecordingFile>;
  private readonly queue = new ControlQueue(
    (control) => attempt(() => this.deliver(control)),
    (sent): void => this.store.setState({ sent }),
  );

  constructor(
    readonly document: Document,
    source: Source = { type: "preview" },
  ) {
    this.store = createStore<DebuggerState>(() => ({
      source,
      showsPose: localStorage.getItem(POSE_KEY) !== "off",
      frames: [],
      weapons: [],
      span: LEAST_SPAN,
      showsWhatIf: false,
      activity: new Map(),
      sent: [],
    }));
  }

  get state(): DebuggerState {
    return this.store.getState();
  }

  get line(): Line {
    return this.preview ?? THROUGH_SERVER;
  }

  /** Changes the state, and with it the frame that is shown. */
  update(change: Partial<DebuggerState>): void {
    const { cursor, frames: held, whatIf, showsWhatIf } = { ...this.state, ...change };
    const frames = cursor === undefined ? this.live : (showsWhatIf && whatIf?.frames) || held;
    const index = indexAt(frames, cursor ?? Infinity);
    const frame = frames[index];
    this.store.setState(
      frame === this.state.frame
        ? change
        : { ...change, frame, activity: activityOf(frame, frames[index - 1]), verdicts: undefined },
    );
  }

  open(source: Source): void {
    if (JSON.stringify(source) === JSON.stringify(this.state.source)) return;
    this.live = [];
    this.pendingRecording = this.spare = undefined;
    this.update({
      ...NOT_HELD,
      source,
      target: undefined,
      fault: undefined,
      frames: [],
      weapons: [],
      span: LEAST_SPAN,
      controls: undefined,
    });
  }

  showPose(showsPose: boolean): void {
    remember(POSE_KEY, showsPose ? "on" : "off");
    this.update({ showsPose });
  }

  /* A character's frames */

  /** Follows the messages about an instance. Returns a function that stops and detaches. */
  listen(target: Target): () => void {
    const on = <Type extends "frame" | "history" | "history.end" | "controls" | WeaponChange["type"]>(
      type: Type,
      handle: (message: MessageOf<Type>) => void,
    ) =>
      this.line.on(type, (message) => {
        const { game, instance } = message as Partial<Target>;
        if (game === target.game && instance === target.instance) handle(message);
      });
    const known = useGames.getState().get(target.game)?.instances.get(target.instance);
    this.live = [];
    this.isInHistory = false;
    this.spare = undefined;
    // What was made of an earlier run's last frames stays only while the user holds them.
    const isLive = this.state.cursor === undefined;
    if (isLive) this.pendingRecording = undefined;
    this.update({
      ...(isLive && { ...NOT_HELD, frames: [] }),
      controls: known?.controls,
      weapons: Object.values(known?.weapons ?? {}).map((held) => ({ step: 0, ...held })),
    });
    const endings = [
      on("frame", (message) => this.addFrame(readFrame(message, this.live.at(-1)))),
      on("history", ({ first, last, weapons = [] }) => {
        this.live = [];
        this.isInHistory = true;
        this.update({ weapons });
        if (this.state.cursor === undefined) this.update({ span: Math.max(last - first + 1, LEAST_SPAN) });
      }),
      on("history.end", () => {
        this.isInHistory = false;
        this.showSoon();
      }),
      on("controls", (controls) => this.store.setState({ controls })),
      ...(["weapon.attached", "weapon.detached", "weapon.failed"] as const).map((type) =>
        on(type, (change) =>
          this.store.setState({
            weapons: [...this.state.weapons.slice(-999), { step: this.live.at(-1)?.step ?? 0, ...change }],
          }),
        ),
      ),
    ];
    return () => {
      for (const end of endings) end();
      this.queue.clear();
      this.store.setState({ controls: undefined });
      if (useConnection.getState().id && useGames.getState().get(target.game)?.instances.has(target.instance))
        send({ type: "detach", ...target });
    };
  }

  private addFrame(frame: Frame): void {
    // A paused character sends its last frame again when an IK target moves.
    while ((this.live.at(-1)?.step ?? -Infinity) >= frame.step) this.live.pop();
    this.live.push(frame);
    while ((this.live[0] as Frame).step <= frame.step - this.state.span) this.live.shift();
    if (!this.isInHistory) this.showSoon();
  }

  private showSoon(): void {
    if (this.isDue || this.state.cursor !== undefined) return;
    this.isDue = true;
    requestAnimationFrame(() => {
      const start = performance.now();
      if (this.state.cursor === undefined && !this.isInHistory) this.show(start);
      // After a slow render, pause before the next, or the page would fall ever further behind the incoming frames.
      setTimeout(() => {
        const cost = performance.now() - start;
        setTimeout(() => this.finishShowing(), cost > SLOW_RENDER ? Math.min(cost * 2, 1000) : 0);
      });
    });
  }

  private show(now: number): void {
    const isTimelineDue = now - this.drawn >= TIMELINE_GAP;
    if (isTimelineDue) this.drawn = now;
    this.update(isTimelineDue ? { frames: [...this.live] } : {});
  }

  private finishShowing(): void {
    this.isDue = false;
    if (!this.isInHistory && this.state.frames.at(-1) !== this.live.at(-1)) this.showSoon();
  }

  has(feature: string): boolean {
    const { source, target } = this.state;
    return (
      source.type === "preview" ||
      Boolean(
        useGames
          .getState()
          .get(target?.game ?? "")
          ?.features.includes(feature),
      )
    );
  }

  /* Looking back */

  /** Shows a step. The first call holds the timeline still, while the game runs on. */
  seek(step: number): void {
    const { frames, cursor } = this.state;
    const frame = frames[indexAt(frames, step)];
    if (!frame) return;
    this.update({ cursor: frame.step });
    if (cursor === undefined) this.record().catch(() => undefined);
  }

  /** Keeps a recording of the live frames, for when the game has gone. If it gives none, the last one stays. */
  async fetchSpare(): Promise<void> {
    const { target } = this.state;
    const step = this.live.at(-1)?.step;
    if (!target || !this.has("record") || (this.spare && this.spare.step === step)) return;
    const reply = await this.line.ask({ type: "record", ...target }).catch(() => undefined);
    if (reply?.text && this.state.target === target) this.spare = { text: reply.text, step };
  }

  private async recordingText(): Promise<string> {
    const { target, frames } = this.state;
    const { spare } = this;
    const live = [...this.live];
    try {
      if (!target || !this.has("record"))
        throw new Error(target ? "This game makes no recordings." : "The character has gone.");
      return (await this.line.ask({ type: "record", ...target, last: frames.at(-1)?.step })).text ?? "";
    } catch (fault) {
      // The game has crashed, or hangs.
      if (!spare) throw fault;
      return extended({ path: HELD_PATH, text: spare.text }, live);
    }
  }

  /** The held frames as a recording. */
  record(): Promise<RecordingFile> {
    const { recording } = this.state;
    if (recording) return Promise.resolve(recording);
    if (this.pendingRecording) return this.pendingRecording;
    const pendingRecording = this.recordingText().then((text) => ({
      path: HELD_PATH,
      text,
      first: extentOf(text).first,
    }));
    this.pendingRecording = pendingRecording;
    pendingRecording.then(
      (recording) => this.pendingRecording === pendingRecording && this.update({ recording }),
      (fault) => this.pendingRecording === pendingRecording && this.update({ recordingFault: messageOf(fault) }),
    );
    return pendingRecording;
  }

  goLive(): void {
    if (this.state.cursor === undefined || this.state.source.type === "recording") return;
    this.pendingRecording = undefined;
    this.update({ ...NOT_HELD, frames: [...this.live] });
  }

  /** What the shown frame comes from, while the timeline is held. */
  get replay(): Replay | undefined {
    const { recording, whatIf, showsWhatIf } = this.state;
    return showsWhatIf && whatIf?.frames ? whatIf.replay : recording && { recording };
  }

  /** Each way into the state `to` in the shown frame, or each way out of the current states. */
  async whyNot(to?: string): Promise<Schemas["WhyNot"]> {
    await (hasGone(this.state) ? this.record() : this.pendingRecording)?.catch(() => undefined);
    const {
      replay,
      state: { target, frame, cursor },
    } = this;
    if (frame && frame.step < (replay?.recording.first ?? 0))
      throw new Error(
        `The game had already dropped this frame. It kept those from step ${replay?.recording.first} on.`,
      );
    if (replay) return askRecording(replay, "why-not", { step: frame?.step, to });
    if (!target || !this.has("why-not"))
      throw new Error(target ? "This game does not say why." : "The character has gone.");
    return (await this.line.ask({ type: "why-not", ...target, step: cursor, to })) as unknown as Schemas["WhyNot"];
  }

  /* Controls */

  control(control: Control): void {
    if (!this.state.target) return;
    if (!control.action.startsWith("break") && control.action !== "pause") this.goLive();
    this.queue.add(control);
  }

  private async deliver(control: Control): Promise<void> {
    const { target } = this.state;
    if (target) await this.line.ask({ type: "control", ...target, ...control });
  }
}
