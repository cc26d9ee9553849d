// Loads a play's assets, and keeps them between versions of the play, so that an edit loads only what is new.
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode";
import type { Scene } from "@babylonjs/core/scene";
import { loadModel, type Model } from "../scene/gltf";
import { type ActorAssets, propKey } from "./Actor";
import { Avatar } from "./Avatar";
import { type ClipFile, readClipFile } from "./clip-file";
import type { Performance, Performer, PlayFile } from "./performance";
import type { PlaySource } from "./source";
import { createStandInWeapon, StandIn } from "./stand-ins";
import { decodeSound, hasAudio, type Sound } from "./Voices";

export interface PlayAssets {
  set?: TransformNode;
  actors: Map<Performer, ActorAssets>;
  sounds: Map<string, Sound>;
  /** What could not be shown as the play asks, in sentences. */
  notices: string[];
}

interface Loaded<Value> {
  value?: Value;
  notes?: string[];
  dispose?(): void;
}

const MISSING: Record<PlayFile["role"], [noun: string, outcome: string]> = {
  set: ["set", "The stage is bare."],
  avatar: ["avatar", "A stand-in plays the part."],
  clip: ["clip", "The actor rests instead."],
  audio: ["audio", "The line is silent."],
  lipSync: ["lip-sync", "The mouth doesn't follow it."],
  weapon: ["weapon", "A rod stands in for it."],
};

function hidden<Value>(value: Value, root: TransformNode, model?: Pick<Model, "assets" | "notes">): Loaded<Value> {
  root.setEnabled(false);
  return { value, notes: model?.notes, dispose: () => (model ? model.assets.dispose() : root.dispose(false, true)) };
}

export class AssetCache {
  private readonly entries = new Map<string, Promise<Loaded<unknown>>>();
  /** How many copies of each asset the newest load() has. */
  private copies = new Map<string, number>();
  private wanted = new Set<string>();
  private notices = new Set<string>();
  private failed = new Set<string>();

  constructor(
    private readonly scene: Scene,
    private readonly source: PlaySource,
  ) {}

  /** Each call in one load() gives a copy of its own. */
  private async acquire<Value>(
    role: string,
    path: string,
    load: () => Promise<Loaded<Value>>,
  ): Promise<Value | undefined> {
    const asset = `${role} ${this.source.revision?.(path)} ${path}`;
    const copy = this.copies.get(asset) ?? 0;
    const key = `${copy} ${asset}`;
    this.copies.set(asset, copy + 1);
    this.wanted.add(key);
    const fail = (fault: Error): Loaded<Value> => {
      this.failed.add(key);
      return { notes: [fault.message.includes(path) ? fault.message : `${path} can't be used. ${fault.message}`] };
    };
    if (!this.entries.has(key)) this.entries.set(key, load().catch(fail));
    const { value, notes = [] } = (await this.entries.get(key)) as Loaded<Value>;
    for (const note of notes) this.notices.add(note);
    return value;
  }

  private model(role: "set" | "prop", path: string): Promise<TransformNode | undefined> {
    return this.acquire(role, path, async () => {
      const load = /\.babylon$/i.test(path) ? (await import("./babylon-set")).loadBabylonSet : loadModel;
      const model = await load(this.scene, this.source, path);
      return hidden(model.root, model.root, model);
    });
  }

  private async body(path: string | null): Promise<Avatar | StandIn> {
    const avatar =
      path &&
      (await this.acquire("avatar", path, async () => {
        const rig = await this.source.rig(path);
        const model = await loadModel(this.scene, this.source, path);
        return hidden(new Avatar(model, rig), model.root, model);
      }));
    const standIn = async (): Promise<Loaded<StandIn>> => {
      const made = new StandIn(this.scene);
      return hidden(made, made.root);
    };
    return avatar || ((await this.acquire("stand-in", "", standIn)) as StandIn);
  }

  private async prop(path: string | null | undefined): Promise<TransformNode> {
    const standIn = async (): Promise<Loaded<TransformNode>> => {
      const root = createStandInWeapon(this.scene);
      return hidden(root, root);
    };
    return (path && (await this.model("prop", path))) || ((await this.acquire("rod", "", standIn)) as TransformNode);
  }

  private async loadActor(
    { cues }: Performance,
    performer: Performer,
    clips: ActorAssets["clips"],
  ): Promise<ActorAssets> {
    const loading = new Map<string, Promise<TransformNode>>();
    for (const { actor, slot = "", weapon } of cues)
      if (weapon && actor === performer.id && !loading.has(propKey(slot, weapon)))
        loading.set(propKey(slot, weapon), this.prop(weapon.model));
    const body = await this.body(performer.avatar);
    const props = new Map<string, TransformNode>();
    for (const [key, prop] of loading) props.set(key, await prop);
    return { body, props, clips };
  }

  private noteUnfitClips({ id, avatar, clips: spans }: Performer, { body, clips }: ActorAssets): void {
    for (const { path, animation, clip } of spans) {
      const file = clips.get(path ?? "");
      const bound = file && body instanceof Avatar && body.clip(file, animation);
      if (bound && bound.joints.length + bound.weights.length === 0)
        this.notices.add(`The clip ${clip} moves nothing of ${id}'s avatar ${avatar}.`);
    }
  }

  /** One call must end before the next starts. Nothing that it loads is visible yet. */
  async load(performance: Performance): Promise<PlayAssets> {
    // Try failed files again, since the network may have been the cause.
    for (const key of this.failed) this.entries.delete(key);
    [this.copies, this.wanted, this.notices, this.failed] = [new Map(), new Set(), new Set(), new Set()];
    const { scene, source } = this;
    for (const { role, name, path } of performance.files)
      if (!path) this.notices.add(`The ${MISSING[role][0]} ${name} is missing or can't be used. ${MISSING[role][1]}`);

    const [clips, sounds] = [new Map<string, ClipFile>(), new Map<string, Sound>()];
    const fill = <Value>(
      role: string,
      into: Map<string, Value>,
      load: (path: string) => Promise<Value>,
    ): Promise<void>[] =>
      [...new Set(performance.files.flatMap((file) => (file.role === role && file.path) || []))].map(async (path) => {
        const value = await this.acquire(role, path, async () => ({ value: await load(path) }));
        if (value) into.set(path, value);
      });
    const [set, cast] = await Promise.all([
      performance.set ? this.model("set", performance.set) : undefined,
      Promise.all(
        performance.actors.map(async (each) => [each, await this.loadActor(performance, each, clips)] as const),
      ),
      ...fill("clip", clips, (path) => readClipFile(scene, source, path)),
      ...(hasAudio() ? fill("audio", sounds, async (path) => decodeSound(await source.read(path))) : []),
    ]);
    for (const [performer, actorAssets] of cast) this.noteUnfitClips(performer, actorAssets);
    return { set, actors: new Map(cast), sounds, notices: [...this.notices] };
  }

  /** Disposes of what the newest load() doesn't use, or of everything. */
  async disposeUnused(isAll = false): Promise<void> {
    for (const [key, loading] of this.entries) {
      if (this.wanted.has(key) && !isAll) continue;
      this.entries.delete(key);
      const loaded = await loading;
      if (!this.scene.isDisposed) loaded.dispose?.();
    }
  }
}
