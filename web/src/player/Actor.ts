// One performer in a scene: its place, its pose, its face and what it holds.
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode";
import type { Poser } from "../runtime/Poser";
import { runtime } from "../runtime/runtime";
import { Mount } from "../scene/Mount";
import { showPose } from "../scene/pose";
import { Avatar } from "./Avatar";
import type { Performer, PlayWeapon, Weights } from "./performance";
import type { StandIn } from "./stand-ins";
import type { ActorState } from "./TimelineEngine";

const VOWELS = ["aa", "ih", "ou", "ee", "oh"];

/** An actor has one model for each of these that it ever holds. */
export const propKey = (slot: string, weapon: PlayWeapon): string => `${slot} ${weapon.model ?? ""}`;

/** An actor's models and its poser. The asset cache owns them. */
export interface ActorAssets {
  body: Avatar | StandIn;
  /** By propKey(). */
  props: Map<string, TransformNode>;
  /** There is none for a stand-in. */
  poser?: Poser;
}

export class Actor {
  /** At the actor's feet, with +Z ahead. */
  readonly root: TransformNode;
  /** @internal There is none for a stand-in. */
  readonly avatar?: Avatar;
  /** As last shown. */
  state?: ActorState;
  private readonly figure: TransformNode;
  private readonly mounts = new Map<string, Mount>();

  /** @internal */
  constructor(
    readonly performer: Performer,
    private readonly assets: ActorAssets,
    stage: TransformNode,
  ) {
    const { body, props } = assets;
    const scene = stage.getScene();
    this.avatar = body instanceof Avatar ? body : undefined;
    this.figure = body instanceof Avatar ? body.model.root : body.root;
    this.root = Object.assign(new TransformNode(performer.id, scene), { parent: stage });
    const facing = Object.assign(new TransformNode("facing", scene), { parent: this.root });
    facing.rotation.y = this.avatar?.rig.format === "vrm0" ? Math.PI : 0;
    this.figure.parent = facing;
    this.figure.setEnabled(true);
    for (const [key, prop] of props) {
      const mount = new Mount(scene, this.figure);
      mount.hold(prop);
      this.mounts.set(key, mount);
    }
  }

  get id(): string {
    return this.performer.id;
  }

  /** @internal Just over its head, in the world. */
  get top(): Vector3 {
    const { body } = this.assets;
    const height = body instanceof Avatar ? (body.rig.bounds.max[1] ?? 0) : body.height;
    return Vector3.TransformCoordinates(new Vector3(0, height * 1.04, 0), this.root.computeWorldMatrix(true));
  }

  /** @internal In the play's coordinates, which are left-handed whatever the scene's are. */
  place([x = 0, y = 0, z = 0]: number[], heading: number): void {
    const mirror = this.root.getScene().useRightHandedSystem ? -1 : 1;
    this.root.position.set(x * mirror, y, z);
    this.root.rotationQuaternion = Quaternion.RotationYawPitchRoll((heading * mirror * Math.PI) / 180, 0, 0);
  }

  /** @internal `liveFace`, of ARKit weights, takes the place of all that the play asks of the face. */
  show(time: number, state: ActorState, liveFace?: Weights): void {
    this.state = state;
    this.place(state.position, state.heading);
    const { body, poser, props } = this.assets;
    if (!(body instanceof Avatar)) {
      const face = liveFace
        ? runtime.json<Weights>("bl_page_expressions_of", JSON.stringify(liveFace))
        : state.face.vrm;
      body.openMouth(VOWELS.reduce((sum, vowel) => sum + (face[vowel] ?? 0), 0));
    } else if (poser) showPose(body.model, body.rig, poser.at(time, liveFace));

    const held = new Map([...state.weapons].map(([slot, weapon]) => [propKey(slot, weapon), weapon]));
    for (const [key, mount] of this.mounts) {
      const weapon = held.get(key);
      props.get(key)?.setEnabled(weapon !== undefined);
      if (weapon) this.hold(mount, weapon);
    }
  }

  private hold(mount: Mount, weapon: PlayWeapon): void {
    const { node, translation = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1] } = weapon;
    // A weapon that the project lacks names no joint, and a stand-in has none.
    const joint = node === undefined ? this.avatar?.bone("rightHand") : this.avatar?.model.node(node ?? -1);
    mount.place({ translation: this.avatar ? translation : [0.3, 0.9, 0.1], rotation, scale });
    mount.attach(joint);
  }

  /** @internal Its models stay in the scene, hidden. */
  dispose(): void {
    for (const node of [this.figure, ...this.assets.props.values()]) {
      node.parent = null;
      node.setEnabled(false);
    }
    for (const mount of this.mounts.values()) mount.dispose();
    this.root.dispose();
  }
}
