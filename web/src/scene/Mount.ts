// The nodes that hold a weapon's model where the runtime places it on a joint.
import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode";
import type { Scene } from "@babylonjs/core/scene";
import { placeSocket } from "../runtime/placement";

/** As the routes give it. The rotation is x, y, z, w. */
export interface Placement {
  translation: ArrayLike<number>;
  rotation: ArrayLike<number>;
  scale: ArrayLike<number>;
}

export class Mount {
  private readonly socket: TransformNode;
  /** Has the posture's translation and rotation. */
  readonly grip: TransformNode;
  /** Has its scale. What is under this is in the weapon's own space. */
  readonly content: TransformNode;
  private joint?: TransformNode;
  private readonly following: { remove(): void };

  /** In a left-handed scene, pass the root of the holder's model as `space`: that is what mirrors it. */
  constructor(
    scene: Scene,
    private readonly space?: TransformNode,
  ) {
    this.socket = Object.assign(new TransformNode("socket", scene), { parent: space ?? null });
    this.grip = Object.assign(new TransformNode("grip", scene), { parent: this.socket });
    this.content = Object.assign(new TransformNode("weapon", scene), { parent: this.grip });
    this.following = scene.onBeforeRenderObservable.add(() => this.update());
  }

  /** With no joint it is at the root. */
  attach(joint: TransformNode | undefined): void {
    this.joint = joint;
    this.update();
  }

  /** Takes the root of a weapon's model, with what the model index gives it. */
  hold(root: TransformNode, indexed?: Placement): void {
    root.parent = this.content;
    root.position = indexed ? Vector3.FromArray(indexed.translation) : Vector3.Zero();
    root.rotationQuaternion = indexed ? Quaternion.FromArray(indexed.rotation) : Quaternion.Identity();
    root.scaling = indexed ? Vector3.FromArray(indexed.scale) : Vector3.One();
  }

  place({ translation, rotation, scale }: Placement): void {
    this.grip.position = Vector3.FromArray(translation);
    this.grip.rotationQuaternion = Quaternion.FromArray(rotation);
    this.content.scaling = Vector3.FromArray(scale);
  }

  /** Follows the joint. Each frame does this by itself. */
  update(): void {
    const world = this.joint && !this.joint.isDisposed() ? this.joint.computeWorldMatrix(true) : undefined;
    const inSpace = world && this.space ? world.multiply(this.space.getWorldMatrix().clone().invert()) : world;
    const { translation, rotation } = placeSocket((inSpace ?? Matrix.IdentityReadOnly).m);
    this.socket.position = Vector3.FromArray(translation);
    this.socket.rotationQuaternion = Quaternion.FromArray(rotation);
    this.content.computeWorldMatrix(true);
  }

  /** The weapon's model belongs to the caller, and is not disposed of. */
  dispose(): void {
    this.following.remove();
    for (const node of [this.content, this.grip, this.socket]) node.dispose(true);
  }
}
