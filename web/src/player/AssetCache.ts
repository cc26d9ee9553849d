// Loads a play's assets, and keeps them between versions of the play, so that an edit loads only what is new.
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode";
import type { Scene } from "@babylonjs/core/scene";
import { gltfPathOf } from "backlot/model-files";
import { type PageFile, PageLibrary } from "../runtime/PageLibrary";
import { Poser } from "../runtime/Poser";
import { buffersOf, type FileSource, loadModel, type Model, UnshownModel } from "../scene/gltf";
import { type ActorAssets, propKey } from "./Actor";
import { Avatar } from "./Avatar";
import type { Performance, Performer, PlayFile } from "./performance";
import type { PlaySource } from "./source";
import { createStandInWeapon, StandIn } from "./stand-ins";
import { TimelineEngine } from "./TimelineEngine";
import { decodeSound, hasAudio, type Sound } from "./Voices";

export interface PlayAssets {
  timeline: TimelineEngine;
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
  /** The avatars and clips, for the runtime. */
  private readonly library = new PageLibrary();
  /** By actor, of the newest load(). */
  private posers = new Map<string, Poser>();
  private oldPosers: Poser[] = [];
  /** During a load(). Babylon and the runtime both need an avatar's bytes. */
  private readonly reads = new Map<string, Promise<Uint8Array>>();
  private readonly files: FileSource = {
    has: (path) => this.source.has(path),
    read: (path) => {
      if (!this.reads.has(path)) this.reads.set(path, this.source.read(path));
      return this.reads.get(path) as Promise<Uint8Array>;
    },
  };

  constructor(
    private readonly scene: Scene,
    private readonly source: PlaySource,
  ) {}

  get hasFailures(): boolean {
    return this.failed.size > 0;
  }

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
      return { notes: [fault instanceof UnshownModel ? fault.message : `${path} can't be used. ${fault.message}`] };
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
        const model = await loadModel(this.scene, this.files, path);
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

  private async loadActor({ cues }: Performance, performer: Performer): Promise<ActorAssets> {
    const loading = new Map<string, Promise<TransformNode>>();
    for (const { actor, slot = "", weapon } of cues)
      if (weapon && actor === performer.id && !loading.has(propKey(slot, weapon)))
        loading.set(propKey(slot, weapon), this.prop(weapon.model));
    const body = await this.body(performer.avatar);
    const props = new Map<string, TransformNode>();
    for (const [key, prop] of loading) props.set(key, await prop);
    return { body, props };
  }

  /** A model file and the buffers that it keeps beside it. */
  private async readWhole(path: string): Promise<[string, PageFile][]> {
    const drawn = gltfPathOf(path);
    const paths = [drawn, ...buffersOf(path, await this.files.read(drawn)).filter(this.files.has)];
    return Promise.all(
      paths.map(async (each): Promise<[string, PageFile]> => {
        const bytes = await this.files.read(each);
        return [each, { size: bytes.length, version: bytes, bytes }];
      }),
    );
  }

  private addPosers(timeline: TimelineEngine, cast: (readonly [Performer, ActorAssets])[]): void {
    const before = this.posers;
    this.oldPosers.push(...before.values());
    this.posers = new Map();
    let last: Poser | undefined;
    cast.forEach(([{ id }, assets], index) => {
      if (!(assets.body instanceof Avatar)) return;
      try {
        last = this.library.use((library) => new Poser(timeline.handle, library, index, before.get(id) ?? last));
        assets.poser = last;
        this.posers.set(id, last);
        for (const notice of last.notices) this.notices.add(notice);
      } catch (fault) {
        this.notices.add((fault as Error).message);
      }
    });
  }

  /**
   * One call must end before the next starts. Nothing that it loads is visible yet. `performance` is `whole`, less what
   * is not to be loaded.
   */
  async load(whole: Performance, performance: Performance): Promise<PlayAssets> {
    // Try failed files again, since the network may have been the cause.
    for (const key of this.failed) this.entries.delete(key);
    [this.copies, this.wanted, this.notices, this.failed] = [new Map(), new Set(), new Set(), new Set()];
    for (const { role, name, path } of performance.files)
      if (!path) this.notices.add(`The ${MISSING[role][0]} ${name} is missing or can't be used. ${MISSING[role][1]}`);

    const [models, sounds] = [new Map<string, [string, PageFile][]>(), new Map<string, Sound>()];
    const fill = <Value>(
      role: string,
      into: Map<string, Value>,
      load: (path: string) => Promise<Value>,
    ): Promise<void>[] =>
      [...new Set(performance.files.flatMap((file) => (file.role === role && file.path) || []))].map(async (path) => {
        const value = await this.acquire(`bytes of ${role}`, path, async () => ({ value: await load(path) }));
        if (value) into.set(path, value);
      });
    const [set, cast] = await Promise.all([
      performance.set ? this.model("set", performance.set) : undefined,
      Promise.all(performance.actors.map(async (each) => [each, await this.loadActor(performance, each)] as const)),
      ...["avatar", "clip"].flatMap((role) => fill(role, models, (path) => this.readWhole(path))),
      ...(hasAudio() ? fill("audio", sounds, async (path) => decodeSound(await this.source.read(path))) : []),
    ]);
    this.reads.clear();
    this.library.change(new Map([...models.values()].flat()));
    const loudness = Object.fromEntries([...sounds].map(([path, sound]) => [path, sound.loudness]));
    const timeline = new TimelineEngine(whole, loudness);
    this.addPosers(timeline, cast);
    return { timeline, set, actors: new Map(cast), sounds, notices: [...this.notices] };
  }

  /** Disposes of what the newest load() doesn't use, or of everything. */
  async disposeUnused(isAll = false): Promise<void> {
    for (const poser of [...this.oldPosers.splice(0), ...(isAll ? this.posers.values() : [])]) poser.dispose();
    if (isAll) this.library.dispose();
    for (const [key, loading] of this.entries) {
      if (this.wanted.has(key) && !isAll) continue;
      this.entries.delete(key);
      const loaded = await loading;
      if (!this.scene.isDisposed) loaded.dispose?.();
    }
  }
}
