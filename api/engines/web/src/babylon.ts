// `backlot/babylon`: characters, models and plays in a Babylon.js scene of either handedness.
import { TargetCamera } from "@babylonjs/core/Cameras/targetCamera.js";
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { type BabylonModel, type LoaderOptions, loadAsset } from "./babylon-model.js";
import type { Body, HeldWeapon, Motion, Slot } from "./body.js";
import type { Link } from "./link.js";
import { Holder, type Source } from "./model-files.js";
import type { Play } from "./play.js";
import { type PoseOptions, Puppet } from "./puppet.js";
import { type StageOptions as CastOptions, Staging } from "./staging.js";

export interface ModelOptions {
  /** For Babylon's glTF loader. A scene's figures share each model, as the first of them had it loaded. */
  loader?: LoaderOptions;
  /** Sees each model as it comes, also after an edit: the place to add shadows, or to hang things on joints. */
  onModel?: (model: TransformNode, weapon?: HeldWeapon) => void;
}

export type FigureOptions = ModelOptions & PoseOptions;
export type StageOptions = FigureOptions & CastOptions;

function sourceFor(holder: TransformNode, { loader = {}, onModel }: ModelOptions): Source<BabylonModel> {
  const scene = holder.getScene();
  return {
    owner: scene,
    load: (bytes) => loadAsset(scene, bytes, loader),
    show({ root }, weapon) {
      root.parent = holder;
      onModel?.(root, weapon);
    },
  };
}

/** A body's model with its weapons. Each `link.update()` poses it. Place it as any node, with +Z ahead. */
export class Figure extends TransformNode {
  readonly #puppet: Puppet<BabylonModel>;

  private constructor(
    readonly body: Body,
    scene: Scene,
    options: FigureOptions,
  ) {
    super(body.id, scene);
    this.#puppet = new Puppet(
      body,
      {
        ...sourceFor(this, options),
        bind: (model, pose, posesNodes) => model.bind(pose, posesNodes),
        move: (motion) => this.#move(motion),
        isVisible: () => this.isEnabled(),
        scale: () => {
          this.computeWorldMatrix(true);
          return Math.abs(this.absoluteScaling.y);
        },
        toWorld: () => {
          const mirror = scene.useRightHandedSystem ? 1 : -1;
          return Array.from(this.computeWorldMatrix(true).m, (value, i) => (i < 4 ? value * mirror : value));
        },
        dispose: () => this.dispose(),
      },
      options,
    );
  }

  /** Loads the body's rig as its model. It is loaded again whenever an edit changes it. */
  static async load(body: Body, scene: Scene, options: FigureOptions = {}): Promise<Figure> {
    const figure = new Figure(body, scene, options);
    await figure.ready();
    return figure;
  }

  #move({ x, y, z, turn }: Motion): void {
    const mirror = this.getScene().useRightHandedSystem ? 1 : -1;
    const rotation = this.rotationQuaternion ?? Quaternion.FromEulerVector(this.rotation);
    const step = new Vector3(x * mirror, y, z).multiplyInPlace(this.scaling);
    this.position.addInPlace(step.applyRotationQuaternionInPlace(rotation));
    if (this.rotationQuaternion) this.rotate(Vector3.UpReadOnly as Vector3, turn * mirror);
    else this.rotation.y += turn * mirror;
  }

  /** Resolves once the model and the weapons that the body has now are shown. */
  ready(): Promise<void> {
    return this.#puppet.ready();
  }

  get model(): TransformNode | undefined {
    return this.#puppet.model?.root;
  }

  /** By its name in the graph. It is a part of `model`, and goes with that. */
  joint(name: string): TransformNode | undefined {
    return this.#puppet.model?.nodes[this.#puppet.nodeOf(name)];
  }

  weapon(slot: Slot = "rightHand"): TransformNode | undefined {
    return this.#puppet.weapon(slot)?.root;
  }

  /** It also frees the models that no other figure shows. It is done with the body's own. */
  override dispose(doNotRecurse?: boolean): void {
    this.#puppet.dispose();
    super.dispose(doNotRecurse);
  }
}

/** Any model of the project, which is loaded again whenever an edit changes it. */
export class Prop extends TransformNode {
  readonly #holder: Holder<BabylonModel>;

  /** @internal */
  constructor(link: Link, scene: Scene, options: ModelOptions) {
    super("prop", scene);
    this.#holder = new Holder(link, sourceFor(this, options));
  }

  static async load(link: Link, path: string, scene: Scene, options: ModelOptions = {}): Promise<Prop> {
    const prop = new Prop(link, scene, options);
    await prop.show(path).catch((error) => {
      prop.dispose();
      throw error;
    });
    return prop;
  }

  /** Changes to another model, or with null to none. */
  show(path: string | null): Promise<void> {
    return this.#holder.show(path);
  }

  get model(): TransformNode | undefined {
    return this.#holder.model?.root;
  }

  override dispose(doNotRecurse?: boolean): void {
    this.#holder.follow(null);
    super.dispose(doNotRecurse);
  }
}

/** A play's set and cast, at the play's time. Move, turn or scale it to put the play anywhere. */
export class Stage extends TransformNode {
  /** Follows the play's camera cues. Make it the scene's active camera while `play.state.camera` is set. */
  readonly camera: TargetCamera;
  readonly set: Prop;
  readonly #staging: Staging<Figure>;

  private constructor(
    readonly play: Play,
    scene: Scene,
    options: StageOptions,
  ) {
    super("stage", scene);
    const camera = Object.assign(new TargetCamera("play camera", Vector3.Zero(), scene, false), { minZ: 0.05 });
    const set = Object.assign(new Prop(play.link, scene, options), { parent: this });
    const inWorld = (point: number[]) =>
      Vector3.TransformCoordinates(Vector3.FromArray(point), this.computeWorldMatrix(true));
    [this.camera, this.set] = [camera, set];
    this.#staging = new Staging<Figure>(
      play,
      {
        isRightHanded: scene.useRightHandedSystem,
        load: async (actor) => Object.assign(await Figure.load(actor, scene, options), { parent: this }),
        showSet: (path) => set.show(path),
        place(figure, position, heading) {
          figure.position.fromArray(position);
          figure.rotation.y = heading;
        },
        aim(position, target, fov) {
          Object.assign(camera, { position: inWorld(position), fov }).setTarget(inWorld(target));
        },
        dispose: () => this.dispose(),
      },
      options,
    );
  }

  /** A model that can't be shown is logged and left out. */
  static async load(play: Play, scene: Scene, options: StageOptions = {}): Promise<Stage> {
    const stage = new Stage(play, scene, options);
    await stage.#staging.start();
    return stage;
  }

  /** By the ids of the actors. */
  get figures(): ReadonlyMap<string, Figure> {
    return this.#staging.figures;
  }

  override dispose(): void {
    this.#staging.dispose();
    this.camera.dispose();
    super.dispose();
  }
}
