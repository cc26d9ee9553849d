// The mannequin as glTF and as VRM, and its clips as VRMA.
import {
  type Accessor,
  type Animation,
  Document,
  Extension,
  type Node,
  type WriterContext,
} from "@gltf-transform/core";
import { Matrix4, Quaternion } from "three";
import { body } from "./body";
import { face, MORPH_TARGETS, type MorphTarget } from "./face";
import { MOTIONS, type Motion } from "./motions";
import { accessor, floats, mesh } from "./shapes";
import { type Joint, joint, joints, vector } from "./skeleton";

const KEYS_A_SECOND = 30;

/** A joint's axes: Mixamo's for the mannequin, and the scene's for a VRMA. */
type Axes = (joint: Joint | undefined) => Quaternion;
const ownAxes: Axes = (item) => item?.rotation.clone() ?? new Quaternion();
const sceneAxes: Axes = () => new Quaternion();

const rounded = <Numbers extends number[]>(values: Numbers) =>
  values.map((value) => Number(value.toFixed(7)) + 0) as Numbers;

class Figure {
  readonly document = new Document();
  readonly scene = this.document.createScene("Scene");
  readonly nodes = new Map<Joint | undefined, Node>();
  private readonly accessors = new Map<string, Accessor>();

  constructor(
    private readonly axes: Axes,
    nameOf: (joint: Joint) => string,
  ) {
    this.document.getRoot().setDefaultScene(this.scene);
    for (const item of joints) {
      const toParent = axes(item.parent).invert();
      const offset = item.position.clone().sub(item.parent?.position ?? vector(0, 0, 0));
      const node = this.document
        .createNode(nameOf(item))
        .setTranslation(rounded(offset.applyQuaternion(toParent).toArray()))
        .setRotation(rounded(toParent.multiply(axes(item)).toArray()));
      (this.nodes.get(item.parent) ?? this.scene).addChild(node);
      this.nodes.set(item, node);
    }
  }

  private shared(type: "SCALAR" | "VEC3" | "VEC4", values: number[]) {
    const numbers = floats(values);
    const key = type + numbers.join();
    const result = this.accessors.get(key) ?? accessor(this.document, type, numbers);
    this.accessors.set(key, result);
    return result;
  }

  /** Spreads `keys` evenly over `seconds`. A channel that never changes keeps only its ends. */
  addChannel(
    clip: Animation,
    node: Node,
    path: "translation" | "rotation" | "weights",
    seconds: number,
    keys: number[][],
  ) {
    const kept = new Set(keys.map((key) => floats(key).join())).size === 1 ? keys.slice(0, 2) : keys;
    const times = kept.map((_, i) => (seconds * i) / (kept.length - 1));
    const type = path === "weights" ? "SCALAR" : path === "rotation" ? "VEC4" : "VEC3";
    const sampler = this.document
      .createAnimationSampler()
      .setInput(this.shared("SCALAR", times))
      .setOutput(this.shared(type, kept.flat()));
    const channel = this.document.createAnimationChannel().setTargetNode(node).setTargetPath(path).setSampler(sampler);
    clip.addSampler(sampler).addChannel(channel);
  }

  /** With `travels`, the hips carry the motion's speed. */
  addMotion(name: string, { seconds, pose, speed = 0 }: Motion, travels = false) {
    const clip = this.document.createAnimation(name);
    const steps = Math.round(seconds * KEYS_A_SECOND);
    const poses = Array.from({ length: steps + 1 }, (_, i) => pose(i / steps));
    for (const [item, node] of this.nodes) {
      if (!item) continue;
      let last = new Quaternion();
      const keys = poses.map((key) => {
        const turn = this.axes(item.parent).invert().multiply(key.turn(item.bone)).multiply(this.axes(item));
        last = turn.dot(last) < 0 ? turn.set(-turn.x, -turn.y, -turn.z, -turn.w) : turn;
        return last.normalize().toArray();
      });
      this.addChannel(clip, node, "rotation", seconds, keys);
      if (item !== joint("hips")) continue;
      const stride = travels ? (speed * seconds) / steps : 0;
      const places = poses.map(({ hips }, i) => [hips.x, hips.y, hips.z + stride * i]);
      this.addChannel(clip, node, "translation", seconds, places);
    }
    return clip;
  }

  /** Returns the face's node. */
  addMeshes() {
    const { document } = this;
    const inverses = joints.flatMap(
      ({ position, rotation }) => new Matrix4().compose(position, rotation, vector(1, 1, 1)).invert().elements,
    );
    const skin = document.createSkin("Mannequin").setInverseBindMatrices(accessor(document, "MAT4", floats(inverses)));
    for (const node of this.nodes.values()) skin.addJoint(node);
    const faceNode = document.createNode("Face").setMesh(face(document)).setSkin(skin);
    this.scene.addChild(
      document
        .createNode("Body")
        .setMesh(mesh(document, "Body", body()))
        .setSkin(skin),
    );
    this.scene.addChild(faceNode);
    return faceNode;
  }

  /** Adds a VRM extension: the humanoid map, and what `more` makes of the nodes' indices. */
  addExtension(name: string, more: (indexOf: (node: Node) => number | undefined) => object) {
    const { nodes } = this;
    this.document.createExtension(
      class extends Extension {
        static override readonly EXTENSION_NAME = name;
        override readonly extensionName = name;
        read() {
          return this;
        }
        write({ jsonDoc, nodeIndexMap }: WriterContext) {
          const indexOf = (node: Node) => nodeIndexMap.get(node);
          const humanBones = Object.fromEntries(
            [...nodes].map(([item, node]) => [item?.bone, { node: indexOf(node) }]),
          );
          jsonDoc.json.extensions = { [name]: { specVersion: "1.0", humanoid: { humanBones }, ...more(indexOf) } };
          return this;
        }
      },
    );
  }
}

export function mannequinGlb() {
  const figure = new Figure(ownAxes, (item) => item.name);
  const faceNode = figure.addMeshes();
  for (const [name, motion] of Object.entries(MOTIONS)) if (name !== "talk") figure.addMotion(name, motion);
  // It starts from no smile, since an additive clip is relative to its first frame.
  const keys = [0, 1, 1, 1, 1, 1, 1, 1, 0].map((weight) =>
    MORPH_TARGETS.map((name) => (name === "smile" ? weight : 0)),
  );
  figure.addChannel(figure.document.createAnimation("smile"), faceNode, "weights", 1, keys);
  return figure.document;
}

const EXPRESSIONS: Record<string, MorphTarget[]> = {
  ...Object.fromEntries(MORPH_TARGETS.filter((name) => name !== "smile").map((name) => [name, [name]])),
  happy: ["smile"],
  blink: ["blinkLeft", "blinkRight"],
};

const META = {
  name: "Backlot mannequin",
  version: "1",
  authors: ["Backlot"],
  licenseUrl: "https://vrm.dev/licenses/1.0/",
  avatarPermission: "everyone",
  allowExcessivelyViolentUsage: true,
  commercialUsage: "corporation",
  creditNotation: "unnecessary",
  allowRedistribution: true,
  modification: "allowModificationRedistribution",
};

export function mannequinVrm() {
  const figure = new Figure(ownAxes, (item) => item.name);
  const faceNode = figure.addMeshes();
  figure.addExtension("VRMC_vrm", (indexOf) => {
    const bind = (target: MorphTarget) => ({
      node: indexOf(faceNode),
      index: MORPH_TARGETS.indexOf(target),
      weight: 1,
    });
    const preset = Object.entries(EXPRESSIONS).map(([name, targets]) => [
      name,
      { morphTargetBinds: targets.map(bind) },
    ]);
    return { meta: META, expressions: { preset: Object.fromEntries(preset) } };
  });
  return figure.document;
}

interface VrmaOptions {
  travels?: boolean;
  /** Weights of preset expressions, at even steps. */
  expressions?: Record<string, number[]>;
}

export function vrma(name: keyof typeof MOTIONS, { travels, expressions = {} }: VrmaOptions = {}) {
  const figure = new Figure(sceneAxes, (item) => item.bone);
  const clip = figure.addMotion(name, MOTIONS[name], travels);
  const nodes = Object.entries(expressions).map(([expression, weights]) => {
    const node = figure.document.createNode(expression);
    const keys = weights.map((weight) => [weight, 0, 0]);
    figure.scene.addChild(node);
    figure.addChannel(clip, node, "translation", MOTIONS[name].seconds, keys);
    return node;
  });
  figure.addExtension("VRMC_vrm_animation", (indexOf) => {
    const preset = Object.fromEntries(nodes.map((node) => [node.getName(), { node: indexOf(node) }]));
    return nodes.length ? { expressions: { preset } } : {};
  });
  return figure.document;
}
