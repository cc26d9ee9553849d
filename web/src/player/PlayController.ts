// Performs a compiled play in any Babylon scene.
import { TargetCamera } from "@babylonjs/core/Cameras/targetCamera";
import { Vector3 } from "@babylonjs/core/Maths/math.vector";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode";
import { Observable } from "@babylonjs/core/Misc/observable";
import type { Scene } from "@babylonjs/core/scene";
import { Actor } from "./Actor";
import { AssetCache, type PlayAssets } from "./AssetCache";
import type { Cue, Performance, Weights } from "./performance";
import type { PlaySource } from "./source";
import type { ActorState, Shot, TimelineEngine } from "./TimelineEngine";
import { type Line, type Sound, Voices } from "./Voices";

export interface PlayOptions {
  /** False leaves the play's set out, for a scene that is the set already. */
  loadsSet?: boolean;
  /** Seconds on any steady clock. The default is the wall's. */
  now?: () => number;
}

export interface Subtitle {
  actor: string;
  text: string;
}

/** Milliseconds after the last live weights at which a face goes back to the play. */
const LIVE_FACE_PATIENCE = 1000;

export class PlayController {
  /** The set and the actors hang under it. Move, turn or scale it to put the play anywhere. */
  readonly root: TransformNode;
  /** Follows the play's camera cues. Make it the scene's active camera to see through it. */
  readonly camera: TargetCamera;
  /** @internal */
  readonly voices = new Voices();
  /** Each cue, as playing reaches it. A seek fires none. */
  readonly onCue = new Observable<Cue>();
  /** After any change of what is shown, or of `time`, `isPlaying` or `isReady`. */
  readonly onChange = new Observable<void>();
  readonly onEnd = new Observable<void>();
  /** By id. Each load() makes them anew, and disposes of the old ones with all that hangs under them. */
  actors: ReadonlyMap<string, Actor> = new Map();
  timeline?: TimelineEngine;
  /** Where `camera` is, in the play's coordinates. There is none before the first camera cue. */
  shot?: Shot;
  private assets?: PlayAssets;
  private readonly cache: AssetCache;
  private readonly liveFaces = new Map<string, { weights: Weights; timer: ReturnType<typeof setTimeout> }>();
  private readonly ticking: { remove(): void };
  private lastLoad: Promise<unknown> = Promise.resolve();
  private newest?: Performance;
  private clock = 0;
  /** The steady clock's reading at the last frame, while it plays. */
  private lastTick?: number;
  private suspensions = 0;
  private wantsCamera = false;
  private ownCamera: Scene["activeCamera"] = null;

  constructor(
    readonly scene: Scene,
    source: PlaySource,
    private readonly options: PlayOptions = {},
  ) {
    this.root = new TransformNode("play", scene);
    this.camera = new TargetCamera("play camera", Vector3.Zero(), scene, false);
    this.cache = new AssetCache(scene, source);
    this.ticking = scene.onBeforeRenderObservable.add(() => this.tick(), undefined, true);
  }

  get time(): number {
    return this.clock;
  }

  get duration(): number {
    return this.timeline?.performance.duration ?? 0;
  }

  get isPlaying(): boolean {
    return this.lastTick !== undefined;
  }

  /** @internal */
  get isSuspended(): boolean {
    return this.suspensions > 0;
  }

  /** @internal Whether a file of the newest load() failed, which the next one tries again. */
  get hasFailedFiles(): boolean {
    return this.cache.hasFailures;
  }

  /** True once all files of the newest load() are in. */
  get isReady(): boolean {
    return this.newest !== undefined && this.timeline?.performance === this.newest;
  }

  /** What is missing or can't be shown, in sentences. */
  get notices(): readonly string[] {
    return this.assets?.notices ?? [];
  }

  /** @internal */
  get sounds(): ReadonlyMap<string, Sound> {
    return this.assets?.sounds ?? new Map();
  }

  get subtitles(): Subtitle[] {
    return [...this.actors].flatMap(([actor, { state }]) => {
      const text = state?.speech?.cue.text;
      return text ? { actor, text } : [];
    });
  }

  /** While true, `camera` is the scene's active one whenever the play has a shot. */
  get takesCamera(): boolean {
    return this.wantsCamera;
  }

  set takesCamera(wanted: boolean) {
    this.wantsCamera = wanted;
    this.show();
  }

  /** Of the speakers, from 0 to 1. A recording is not changed by it. */
  get volume(): number {
    return this.voices.volume;
  }

  set volume(level: number) {
    this.voices.volume = level;
  }

  /**
   * Loads a play, or a new version of it, and keeps the time. A file that fails gets a stand-in and a notice.
   * A later load() or dispose() overtakes it, and it then resolves while `isReady` is still false.
   */
  async load(performance: Performance): Promise<void> {
    if (this.root.isDisposed()) return;
    this.newest = performance;
    this.onChange.notifyObservers();
    const loading = this.lastLoad.then(async () => {
      if (this.newest !== performance) return;
      const files = performance.files.filter(({ role }) => role !== "set");
      const needed = this.options.loadsSet === false ? { ...performance, set: null, files } : performance;
      const assets = await this.cache.load(performance, needed);
      if (this.root.isDisposed()) return;
      this.stage(assets);
      await this.cache.disposeUnused();
    });
    this.lastLoad = loading.catch(() => undefined);
    return loading;
  }

  private stage(assets: PlayAssets): void {
    for (const actor of this.actors.values()) actor.dispose();
    if (assets.set) assets.set.parent = this.root;
    assets.set?.setEnabled(true);
    this.actors = new Map(
      [...assets.actors].map(([each, actorAssets]) => [each.id, new Actor(each, actorAssets, this.root)]),
    );
    this.assets = assets;
    this.timeline = assets.timeline;
    this.show();
  }

  /** From the start again, when it is at the end. */
  play(): void {
    if (!this.isReady) throw new Error("The play is not loaded yet. Wait for load().");
    if (this.isPlaying) return;
    if (this.clock >= this.duration) this.clock = 0;
    this.voices.wake();
    this.lastTick = this.now();
    this.show();
  }

  pause(): void {
    this.lastTick = undefined;
    this.show();
  }

  /** @internal Stops the clock and the voices, while it stays playing, until the function that it returns is called. */
  suspend(): () => void {
    this.suspensions++;
    this.show();
    return () => {
      this.suspensions--;
      if (this.isPlaying) this.lastTick = this.now();
      this.show();
    };
  }

  stop(): void {
    this.clock = 0;
    this.pause();
  }

  /** A time past the end shows what lasts. */
  seek(time: number): void {
    if (!Number.isFinite(time)) throw new RangeError(`${time} is not a time.`);
    this.clock = Math.max(time, 0);
    if (this.isPlaying) this.lastTick = this.now();
    this.voices.say([]);
    this.show();
  }

  /** Shows ARKit weights on an actor's face in place of the play's, until none has come for a second. */
  driveFace(actor: string, weights: Weights): void {
    if (!this.actors.has(actor)) return;
    clearTimeout(this.liveFaces.get(actor)?.timer);
    const release = (): void => {
      this.liveFaces.delete(actor);
      this.show();
    };
    this.liveFaces.set(actor, { weights, timer: setTimeout(release, LIVE_FACE_PATIENCE) });
    if (!this.isPlaying) this.show();
  }

  /** @internal */
  hasLiveFace(actor: string): boolean {
    return this.liveFaces.has(actor);
  }

  private now(): number {
    return this.options.now?.() ?? performance.now() / 1000;
  }

  private tick(): void {
    if (this.lastTick === undefined || !this.timeline || this.isSuspended) return;
    const [from, now] = [this.clock, this.now()];
    const to = from + (now - this.lastTick);
    const isOver = to >= this.duration;
    this.clock = isOver ? this.duration : to;
    this.lastTick = isOver ? undefined : now;
    this.show();
    for (const cue of this.timeline.cuesBetween(from, isOver ? Infinity : to)) this.onCue.notifyObservers(cue);
    if (isOver) this.onEnd.notifyObservers();
  }

  private lineOf({ speech }: ActorState): Line | undefined {
    const sound = this.assets?.sounds.get(speech?.cue.audio ?? "");
    return speech && sound && { ...speech, sound };
  }

  private show(): void {
    const { timeline, clock } = this;
    if (this.root.isDisposed()) return;
    const lines: Line[] = [];
    for (const [id, actor] of this.actors) {
      const state = (timeline as TimelineEngine).actorAt(id, clock);
      const line = this.lineOf(state);
      if (line) lines.push(line);
      actor.show(clock, state, this.liveFaces.get(id)?.weights);
    }
    this.voices.say(this.isPlaying && !this.isSuspended ? lines : []);
    this.shot = timeline?.shotAt(clock);
    this.aim();
    this.onChange.notifyObservers();
  }

  private aim(): void {
    const { scene, camera, shot } = this;
    const isActive = scene.activeCamera === camera;
    if (shot && this.wantsCamera && !isActive) [this.ownCamera, scene.activeCamera] = [scene.activeCamera, camera];
    if (!(shot && this.wantsCamera) && this.ownCamera) [scene.activeCamera, this.ownCamera] = [this.ownCamera, null];
    if (!shot) return;
    const world = this.root.computeWorldMatrix(true);
    const inWorld = ([x = 0, y = 0, z = 0]: number[]): Vector3 =>
      Vector3.TransformCoordinates(new Vector3(scene.useRightHandedSystem ? -x : x, y, z), world);
    const metre = Math.abs(this.root.absoluteScaling.y);
    Object.assign(camera, { position: inWorld(shot.position), minZ: 0.05 * metre, maxZ: 2000 * metre });
    camera.fov = (shot.fov * Math.PI) / 180;
    camera.setTarget(inWorld(shot.target));
  }

  /** Takes all that it added out of the scene. */
  async dispose(): Promise<void> {
    this.newest = undefined;
    this.lastTick = undefined;
    this.ticking.remove();
    this.voices.dispose();
    for (const { timer } of this.liveFaces.values()) clearTimeout(timer);
    if (!this.scene.isDisposed) {
      if (this.ownCamera) this.scene.activeCamera = this.ownCamera;
      for (const actor of this.actors.values()) actor.dispose();
      this.assets?.set?.setEnabled(false);
      this.camera.dispose();
      this.root.dispose(true);
    }
    await this.lastLoad;
    await this.cache.disposeUnused(true);
  }
}
