// A glTF model in Babylon.js, and the two ways in which it takes a pose.
import "@babylonjs/loaders/glTF/2.0/index.js";
import type { InstantiatedEntries } from "@babylonjs/core/assetContainer.js";
import type { Skeleton } from "@babylonjs/core/Bones/skeleton.js";
import { LoadAssetContainerAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { Matrix, Quaternion } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { IGLTF } from "@babylonjs/loaders/glTF/2.0/glTFLoaderInterfaces.js";
import type { GLTFLoaderOptions } from "@babylonjs/loaders/glTF/glTFFileLoader.js";
import { type Feed, Part } from "./body.js";
import { type Asset, isGlb } from "./model-files.js";
import type { Binding, Model, Pose } from "./puppet.js";

export type LoaderOptions = Partial<GLTFLoaderOptions>;

/** Which node of the file an object is, and of which its mesh is a part. `metadata` is all that a clone keeps. */
interface Marks {
  backlotNode?: number;
  backlotMesh?: { node: number; skin?: number };
}

const scratch = new Matrix();
const shrinking = new Matrix();

function mark(object: TransformNode | undefined, marks: Marks): void {
  if (object) object.metadata = { ...object.metadata, ...marks };
}

export async function loadAsset(scene: Scene, bytes: Uint8Array, options: LoaderOptions): Promise<Asset<BabylonModel>> {
  let gltf: IGLTF | undefined;
  const source = isGlb(bytes) ? bytes : `data:${new TextDecoder().decode(bytes)}`;
  const onParsed: LoaderOptions["onParsed"] = (data) => {
    // The runtime plays the clips, so Babylon need not read them.
    gltf = Object.assign(data.json, { animations: undefined }) as IGLTF;
    options.onParsed?.(data);
  };
  const container = await LoadAssetContainerAsync(source, scene, {
    pluginExtension: isGlb(bytes) ? ".glb" : ".gltf",
    pluginOptions: { gltf: { ...options, createInstances: false, onParsed } },
  });
  for (const [index, node] of (gltf?.nodes ?? []).entries()) {
    mark(node._babylonTransformNodeForSkin ?? node._babylonTransformNode, { backlotNode: index });
    for (const mesh of node._primitiveBabylonMeshes ?? [])
      mark(mesh, { backlotMesh: { node: index, skin: node.skin } });
  }
  return {
    copy: () => new BabylonModel(container.instantiateModelsToScene((name) => name)),
    dispose: () => container.dispose(),
  };
}

export class BabylonModel implements Model {
  /** In a left-handed scene it holds the mirror, so that all under it is in the file's own space. */
  readonly root: TransformNode;
  /** By their indexes in the file. */
  readonly nodes: (TransformNode | undefined)[] = [];
  readonly #meshes: { mesh: Mesh; node: number; skin?: number }[] = [];

  constructor(private readonly entries: InstantiatedEntries) {
    this.root = entries.rootNodes[0] as TransformNode;
    for (const object of this.root.getChildTransformNodes()) {
      const { backlotNode, backlotMesh }: Marks = object.metadata ?? {};
      if (backlotNode !== undefined) this.nodes[backlotNode] = object;
      if (backlotMesh) this.#meshes.push({ mesh: object as Mesh, ...backlotMesh });
    }
  }

  bind(pose: Pose, posesNodes: boolean): Binding {
    const joints = pose.rig.joints.map(({ node }) => this.nodes[node]);
    const morphs = pose.rig.morphs.flatMap(({ node, target }, index) =>
      this.#meshes.flatMap(({ mesh: { morphTargetManager: manager }, node: owner }) =>
        owner === node && manager && target < manager.numTargets ? { target: manager.getTarget(target), index } : [],
      ),
    );
    const feeds = [
      ...(posesNodes ? [pose.locals] : this.#feedSkeletons(pose)),
      ...(morphs.length ? [pose.morphs] : []),
    ];
    if (!posesNodes) for (const [index, joint] of joints.entries()) if (joint) this.#followPose(joint, pose, index);
    return {
      feeds,
      draw() {
        if (posesNodes) poseNodes(joints, pose.locals.target);
        for (const { target, index } of morphs) target.influence = pose.morphs.target[index] ?? 0;
      },
    };
  }

  /** The runtime writes straight into each skeleton's matrices, which are then in model space. */
  #feedSkeletons(pose: Pose): Feed[] {
    const feeds = new Map<Skeleton, Feed>();
    const toModel = this.root.computeWorldMatrix(true).clone().invert();
    for (const { mesh, skin = 0 } of this.#meshes) {
      const { skeleton } = mesh;
      if (!skeleton) continue;
      const bounds = mesh.getBoundingInfo();
      bounds.update(mesh.computeWorldMatrix(true).multiply(toModel));
      mesh.buildBoundingInfo(bounds.boundingBox.minimumWorld, bounds.boundingBox.maximumWorld);
      this.#putUnderRoot(mesh);
      if (feeds.has(skeleton)) continue;
      skeleton.prepare(true);
      const matrices = skeleton.getTransformMatrices(mesh);
      let uploaded = -1;
      skeleton.prepare = () => {
        if (uploaded !== pose.serial) skeleton.getTransformMatrixTexture(mesh)?.update(matrices);
        uploaded = pose.serial;
      };
      feeds.set(skeleton, pose.feed(Part.skins + skin, matrices));
    }
    return [...feeds.values()];
  }

  #putUnderRoot(node: TransformNode): void {
    node.parent = this.root;
    node.position.setAll(0);
    node.rotationQuaternion = Quaternion.Identity();
    node.scaling.setAll(1);
  }

  /** A joint takes its matrix only when it is looked at, as it is when something hangs on it. */
  #followPose(joint: TransformNode, pose: Pose, index: number): void {
    let serial = -1;
    const refresh = () => {
      if (serial === pose.serial) return;
      serial = pose.serial;
      joint.setPreTransformMatrix(Matrix.FromArrayToRef(pose.jointMatrices, 16 * index, scratch));
      joint.markAsDirty();
    };
    this.#putUnderRoot(joint);
    for (const name of ["isSynchronized", "computeWorldMatrix"] as const) {
      const original = joint[name] as (...values: unknown[]) => never;
      joint[name] = (...values: unknown[]) => {
        refresh();
        return original.apply(joint, values);
      };
    }
  }

  place(matrices: Float32Array, start: number, scale: number): void {
    Matrix.ScalingToRef(1 / scale, 1 / scale, 1 / scale, shrinking);
    this.root.setPreTransformMatrix(Matrix.FromArrayToRef(matrices, start, scratch).multiplyToRef(shrinking, scratch));
    this.root.markAsDirty();
  }

  dispose(): void {
    for (const { mesh } of this.#meshes) mesh.morphTargetManager?.dispose();
    this.entries.dispose();
  }
}

function poseNodes(joints: (TransformNode | undefined)[], numbers: Float32Array): void {
  joints.forEach((joint, index) => {
    if (!joint) return;
    joint.position.fromArray(numbers, 10 * index);
    joint.rotationQuaternion ??= new Quaternion();
    joint.rotationQuaternion.fromArray(numbers, 10 * index + 3);
    joint.scaling.fromArray(numbers, 10 * index + 7);
  });
}
