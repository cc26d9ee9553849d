// `backlot/three`: characters, models and plays in a three.js scene.
import { Group, MathUtils, type Object3D, PerspectiveCamera, Vector3 } from "three";
import { type GLTF, GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import type { Body, HeldWeapon, Slot } from "./body.js";
import type { Link } from "./link.js";
import { Holder, type Source } from "./model-files.js";
import type { Play } from "./play.js";
import { type PoseOptions, Puppet } from "./puppet.js";
import { type StageOptions as CastOptions, Staging } from "./staging.js";
import { assetOf, markNodes, ThreeModel } from "./three-model.js";

export interface ModelOptions {
  /** For models that need decoders or plugins. Those with the same loader share what it loads. */
  loader?: GLTFLoader;
  /** Sees each model as it comes, also after an edit: the place to turn on shadows, or to hang things on joints. */
  onModel?: (model: Object3D, weapon?: HeldWeapon) => void;
}

export interface FigureOptions extends ModelOptions, PoseOptions {
  /** The rig's file as the game has loaded it, such as with three-vrm. Its nodes are posed, and it is not reloaded. */
  gltf?: GLTF;
}

export type StageOptions = Omit<FigureOptions, "gltf"> & CastOptions;

let plainLoader: GLTFLoader | undefined;
const scratch = new Vector3();

function sourceFor(holder: Object3D, options: ModelOptions): Source<ThreeModel> {
  plainLoader ??= new GLTFLoader();
  const { loader = plainLoader, onModel } = options;
  return {
    owner: loader,
    load: async (bytes) => assetOf(await loader.parseAsync(bytes.buffer, "")),
    show({ root }, weapon) {
      holder.add(root);
      onModel?.(root, weapon);
    },
  };
}

/** A body's model with its weapons. Each `link.update()` poses it. Place it as any object, with +Z ahead. */
export class Figure extends Group {
  readonly #puppet: Puppet<ThreeModel>;

  private constructor(
    readonly body: Body,
    options: FigureOptions,
  ) {
    super();
    this.name = body.id;
    this.#puppet = new Puppet<ThreeModel>(
      body,
      {
        ...sourceFor(this, options),
        model: options.gltf && new ThreeModel(options.gltf.scene),
        bind: (model, pose, posesNodes) => model.bind(pose, posesNodes, this.matrixWorld),
        move: ({ x, y, z, turn }) => {
          this.position.add(scratch.set(x, y, z).multiply(this.scale).applyQuaternion(this.quaternion));
          this.rotateY(turn);
        },
        isVisible: () => this.visible,
        scale: () => this.getWorldScale(scratch).y,
        toWorld: () => {
          this.updateWorldMatrix(true, false);
          return this.matrixWorld.elements;
        },
        dispose: () => this.dispose(),
      },
      options,
    );
  }

  /** Loads the body's rig as its model. It is loaded again whenever an edit changes it. */
  static async load(body: Body, options: FigureOptions = {}): Promise<Figure> {
    if (options.gltf) await markNodes(options.gltf);
    const figure = new Figure(body, options);
    await figure.ready();
    return figure;
  }

  /** Resolves once the model and the weapons that the body has now are shown. */
  ready(): Promise<void> {
    return this.#puppet.ready();
  }

  get model(): Object3D | undefined {
    return this.#puppet.model?.root;
  }

  /** By its name in the graph. It is a part of `model`, and goes with that. */
  joint(name: string): Object3D | undefined {
    return this.#puppet.model?.nodes[this.#puppet.nodeOf(name)];
  }

  weapon(slot: Slot = "rightHand"): Object3D | undefined {
    return this.#puppet.weapon(slot)?.root;
  }

  /** Takes it out of the scene, and frees the models that no other figure shows. It is done with the body's own. */
  dispose(): void {
    this.#puppet.dispose();
    this.removeFromParent();
  }
}

/** Any model of the project, which is loaded again whenever an edit changes it. */
export class Prop extends Group {
  readonly #holder: Holder<ThreeModel>;

  /** It is empty until `show()`. */
  constructor(link: Link, options: ModelOptions = {}) {
    super();
    this.#holder = new Holder(link, sourceFor(this, options));
  }

  static async load(link: Link, path: string, options: ModelOptions = {}): Promise<Prop> {
    const prop = new Prop(link, options);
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

  get model(): Object3D | undefined {
    return this.#holder.model?.root;
  }

  dispose(): void {
    this.#holder.follow(null);
    this.removeFromParent();
  }
}

/** A play's set and cast, at the play's time. Move, turn or scale it to put the play anywhere. */
export class Stage extends Group {
  /** Follows the play's camera cues. Give it your aspect, and render with it while `play.state.camera` is set. */
  readonly camera = new PerspectiveCamera(50, 16 / 9, 0.05, 2000);
  readonly set: Prop;
  readonly #staging: Staging<Figure>;

  private constructor(
    readonly play: Play,
    options: StageOptions,
  ) {
    super();
    const { camera } = this;
    this.set = new Prop(play.link, options);
    this.add(camera, this.set);
    this.#staging = new Staging<Figure>(
      play,
      {
        isRightHanded: true,
        load: async (actor) => {
          const figure = await Figure.load(actor, options);
          this.add(figure);
          return figure;
        },
        showSet: (path) => this.set.show(path),
        place(figure, position, heading) {
          figure.position.fromArray(position);
          figure.rotation.y = heading;
        },
        aim(position, target, fieldOfView) {
          camera.position.fromArray(position);
          camera.quaternion.setFromRotationMatrix(
            camera.matrix.lookAt(camera.position, scratch.fromArray(target), camera.up),
          );
          camera.fov = MathUtils.radToDeg(fieldOfView);
          camera.updateProjectionMatrix();
        },
        dispose: () => this.dispose(),
      },
      options,
    );
  }

  /** A model that can't be shown is logged and left out. */
  static async load(play: Play, options: StageOptions = {}): Promise<Stage> {
    const stage = new Stage(play, options);
    await stage.#staging.start();
    return stage;
  }

  /** By the ids of the actors. */
  get figures(): ReadonlyMap<string, Figure> {
    return this.#staging.figures;
  }

  dispose(): void {
    this.#staging.dispose();
    this.set.dispose();
    this.removeFromParent();
  }
}
