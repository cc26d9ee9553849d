// `backlot/three`: characters in a three.js scene.
import { Group, type Object3D, Vector3 } from "three";
import { type GLTF, GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import type { Body, HeldWeapon, Slot } from "./body.js";
import { type FigureOptions as Options, Puppet } from "./puppet.js";
import { assetOf, markNodes, ThreeModel } from "./three-model.js";

export interface FigureOptions extends Options {
  /** For models that need decoders or plugins. Figures with the same loader share what it loads. */
  loader?: GLTFLoader;
  /** The rig's file as the game has loaded it, such as with three-vrm. Its nodes are posed, and it is not reloaded. */
  gltf?: GLTF;
  /** Sees each model as it comes, also after an edit: the place to turn on shadows, or to hang things on joints. */
  onModel?: (model: Object3D, weapon?: HeldWeapon) => void;
}

let plainLoader: GLTFLoader | undefined;
const scratch = new Vector3();

/** A body's model with its weapons. Each `link.update()` poses it. Place it as any object, with +Z ahead. */
export class Figure extends Group {
  readonly #puppet: Puppet<ThreeModel>;

  private constructor(
    readonly body: Body,
    options: FigureOptions,
  ) {
    super();
    plainLoader ??= new GLTFLoader();
    const { loader = plainLoader, gltf, onModel } = options;
    this.#puppet = new Puppet<ThreeModel>(
      body,
      {
        owner: loader,
        load: async (bytes) => assetOf(await loader.parseAsync(bytes.buffer, "")),
        model: gltf && new ThreeModel(gltf.scene),
        show: ({ root }, weapon) => {
          this.add(root);
          onModel?.(root, weapon);
        },
        move: ({ x, y, z, turn }) => {
          this.position.add(scratch.set(x, y, z).multiply(this.scale).applyQuaternion(this.quaternion));
          this.rotateY(turn);
        },
        isVisible: () => this.visible,
        scale: () => this.getWorldScale(scratch).y,
        dispose: () => this.dispose(),
      },
      options,
    );
  }

  /** Loads the model that the body's graph names as its rig. It is loaded again whenever an edit changes it. */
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

  get followsRootMotion(): boolean {
    return this.#puppet.followsRootMotion;
  }

  set followsRootMotion(follows: boolean) {
    this.#puppet.followsRootMotion = follows;
  }

  /** By its name in the graph. It is a part of `model`, and goes with that. */
  joint(name: string): Object3D | undefined {
    const { model, rig } = this.#puppet;
    return model?.nodes[rig?.joints.find((joint) => joint.name === name)?.node ?? -1];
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
