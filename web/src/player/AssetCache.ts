// Loads all that a play needs. What the last version of the play used too is kept, so an edit loads only what is new.
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode";
import type { Scene } from "@babylonjs/core/scene";
import { loadModel, type Model } from "../scene/gltf";
import { type Costume, propKey } from "./Actor";
import { Avatar } from "./Avatar";
import { type ClipFile, readClipFile } from "./clip-file";
import type { Performance, Performer, PlayFile } from "./performance";
import type { PlaySource } from "./source";
import { createStandInWeapon, StandIn } from "./stand-ins";
import { decodeSound, hasAudio, type Sound } from "./Voices";

export interface Outfit {
  set?: TransformNode;
  costumes: Map<Performer, Costume>;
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

export class Wardrobe {
  private readonly held = new Map<string, Promise<Loaded<unknown>>>();
  /** How many copies of each thing the newest outfit has. */
  private copies = new Map<string, number>();
  private wanted = new Set<string>();
  private notices = new Set<string>();
  private failed = new Set<string>();

  constructor(
    private readonly scene: Scene,
    private readonly source: PlaySource,
  ) {}

  /** Each call in one gather() gives a copy of its own. */
  private async take<Value>(
    sort: string,
    path: string,
    load: () => Promise<Loaded<Value>>,
  ): Promise<Value | undefined> {
    const thing = `${sort} ${this.source.revision?.(path)} ${path}`;
    const copy = this.copies.get(thing) ?? 0;
    const key = `${copy} ${thing}`;
    this.copies.set(thing, copy + 1);
    this.wanted.add(key);
    const fail = (fault: Error): Loaded<Value> => {
      this.failed.add(key);
      return { notes: [fault.message.includes(path) ? fault.message : `${path} can't be used. ${fault.message}`] };
    };
    if (!this.held.has(key)) this.held.set(key, load().catch(fail));
    const { value, notes = [] } = (await this.held.get(key)) as Loaded<Value>;
    for (const note of notes) this.notices.add(note);
    return value;
  }

  private model(sort: "set" | "prop", path: string): Promise<TransformNode | undefined> {
    return this.take(sort, path, async () => {
      const load = /\.babylon$/i.test(path) ? (await import("./babylon-set")).loadBabylonSet : loadModel;
      const model = await load(this.scene, this.source, path);
      return hidden(model.root, model.root, model);
    });
  }

  private async body(path: string | null): Promise<Avatar | StandIn> {
    const avatar =
      path &&
      (await this.take("avatar", path, async () => {
        const rig = await this.source.rig(path);
        const model = await loadModel(this.scene, this.source, path);
        return hidden(new Avatar(model, rig), model.root, model);
      }));
    const standIn = async (): Promise<Loaded<StandIn>> => {
      const made = new StandIn(this.scene);
      return hidden(made, made.root);
    };
    return avatar || ((await this.take("stand-in", "", standIn)) as StandIn);
  }

  private async prop(path: string | null | undefined): Promise<TransformNode> {
    const standIn = async (): Promise<Loaded<TransformNode>> => {
      const root = createStandInWeapon(this.scene);
      return hidden(root, root);
    };
    return (path && (await this.model("prop", path))) || ((await this.take("rod", "", standIn)) as TransformNode);
  }

  private async costume({ cues }: Performance, performer: Performer, clips: Costume["clips"]): Promise<Costume> {
    const loading = new Map<string, Promise<TransformNode>>();
    for (const { actor, slot = "", weapon } of cues)
      if (weapon && actor === performer.id && !loading.has(propKey(slot, weapon)))
        loading.set(propKey(slot, weapon), this.prop(weapon.model));
    const body = await this.body(performer.avatar);
    const props = new Map<string, TransformNode>();
    for (const [key, prop] of loading) props.set(key, await prop);
    return { body, props, clips };
  }

  private noteUnfitClips({ id, avatar, clips: spans }: Performer, { body, clips }: Costume): void {
    for (const { path, animation, clip } of spans) {
      const file = clips.get(path ?? "");
      const bound = file && body instanceof Avatar && body.clip(file, animation);
      if (bound && bound.joints.length + bound.weights.length === 0)
        this.notices.add(`The clip ${clip} moves nothing of ${id}'s avatar ${avatar}.`);
    }
  }

  /** One call must end before the next starts. Nothing that it loads is visible yet. */
  async gather(performance: Performance): Promise<Outfit> {
    // The fault may have been the network's.
    for (const key of this.failed) this.held.delete(key);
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
        const value = await this.take(role, path, async () => ({ value: await load(path) }));
        if (value) into.set(path, value);
      });
    const [set, cast] = await Promise.all([
      performance.set ? this.model("set", performance.set) : undefined,
      Promise.all(
        performance.actors.map(async (each) => [each, await this.costume(performance, each, clips)] as const),
      ),
      ...fill("clip", clips, (path) => readClipFile(scene, source, path)),
      ...(hasAudio() ? fill("audio", sounds, async (path) => decodeSound(await source.read(path))) : []),
    ]);
    for (const [performer, costume] of cast) this.noteUnfitClips(performer, costume);
    return { set, costumes: new Map(cast), sounds, notices: [...this.notices] };
  }

  /** Disposes of what the newest outfit doesn't use, or of everything. */
  async sweep(isAll = false): Promise<void> {
    for (const [key, loading] of this.held) {
      if (this.wanted.has(key) && !isAll) continue;
      this.held.delete(key);
      const loaded = await loading;
      if (!this.scene.isDisposed) loaded.dispose?.();
    }
  }
}
