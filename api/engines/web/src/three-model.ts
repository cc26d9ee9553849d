// A glTF model in three.js, and the two ways in which it takes a pose.
import { type Material, Matrix4, type Mesh, Object3D, type Skeleton, type SkinnedMesh, type Texture } from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { type Feed, Part } from "./body.js";
import type { Asset } from "./model-files.js";
import type { Binding, Model, Pose } from "./puppet.js";

const scratch = new Matrix4();

const isMesh = (object: Object3D): object is Mesh => (object as Mesh).isMesh === true;
const isSkinned = (object: Object3D): object is SkinnedMesh => (object as SkinnedMesh).isSkinnedMesh === true;

/** Notes in each object which node of the file it is, since `userData` is all that a clone keeps. */
export async function markNodes({ parser }: GLTF): Promise<void> {
  const nodes: Object3D[] = await parser.getDependencies("node");
  nodes.forEach(({ userData }, node) => {
    userData.backlot = { node, skin: parser.json.nodes[node].skin };
  });
}

export async function assetOf(gltf: GLTF): Promise<Asset<ThreeModel>> {
  await markNodes(gltf);
  return {
    copy: () => new ThreeModel(clone(gltf.scene)),
    dispose: () =>
      gltf.scene.traverse((object) => {
        const { geometry, material = [] } = object as Partial<Mesh>;
        geometry?.dispose();
        for (const each of [material].flat() as Material[]) {
          for (const value of Object.values(each) as (Texture | null)[]) if (value?.isTexture) value.dispose();
          each.dispose();
        }
      }),
  };
}

export class ThreeModel implements Model {
  /** By their indexes in the file. */
  readonly nodes: (Object3D | undefined)[] = [];

  constructor(readonly root: Object3D) {
    root.traverse((object) => {
      if (object.userData.backlot) this.nodes[object.userData.backlot.node] = object;
    });
  }

  /** A node's mesh is the node itself, or one child for each of its primitives. */
  #meshesOf(object: Object3D | undefined): Mesh[] {
    if (!object) return [];
    const parts = object.children.filter(({ userData }) => !userData.backlot);
    return [...(isMesh(object) ? [object] : []), ...parts.flatMap((part) => this.#meshesOf(part))];
  }

  /** `world` is the world matrix of the figure. */
  bind(pose: Pose, posesNodes: boolean, world: Matrix4): Binding {
    const joints = pose.rig.joints.map(({ node }) => this.nodes[node]);
    const morphs = pose.rig.morphs.flatMap(({ node, target }, index) =>
      this.#meshesOf(this.nodes[node]).map(({ morphTargetInfluences: weights = [] }) => ({ weights, target, index })),
    );
    const skins = posesNodes ? [] : this.#poseMatrices(pose, joints, world);
    const feeds = [...(posesNodes ? [pose.locals] : skins), ...(morphs.length > 0 ? [pose.morphs] : [])];
    const [locals, values] = [pose.locals.target, pose.morphs.target];
    return {
      feeds,
      draw() {
        if (posesNodes) poseNodes(joints, locals);
        for (const { weights, target, index } of morphs) weights[target] = values[index] ?? 0;
      },
    };
  }

  /** The runtime writes straight into each skeleton's matrices, which are then in model space. */
  #poseMatrices(pose: Pose, joints: (Object3D | undefined)[], world: Matrix4): Feed[] {
    const skeletons = new Map<number, Skeleton>();
    const still = new Set([this.root]);
    for (const node of this.nodes) {
      const skin = node?.userData.backlot.skin;
      for (const mesh of this.#meshesOf(node)) {
        if (!isSkinned(mesh)) continue;
        mesh.skeleton = skeletons.get(skin) ?? mesh.skeleton;
        skeletons.set(skin, mesh.skeleton);
        skinInModelSpace(mesh);
        still.add(mesh);
        if (node && !joints.includes(node) && node.children.every(isSkinned)) still.add(node);
      }
    }
    followPose(pose, joints, still, world);
    return [...skeletons].map(([skin, skeleton]) => {
      // The renderer would make the texture later, and that replaces the array.
      const { boneTexture, boneMatrices } = skeleton.computeBoneTexture();
      skeleton.update = () => {
        if (boneTexture) boneTexture.needsUpdate = true;
      };
      return pose.feed(Part.skins + skin, boneMatrices as Float32Array);
    });
  }

  place(matrices: Float32Array, start: number, scale: number): void {
    const { root } = this;
    root.matrixAutoUpdate = false;
    root.matrix.fromArray(matrices, start).premultiply(scratch.makeScale(1 / scale, 1 / scale, 1 / scale));
    root.matrixWorldNeedsUpdate = true;
  }

  dispose(): void {
    this.root.removeFromParent();
    for (const mesh of this.nodes.flatMap((node) => this.#meshesOf(node))) if (isSkinned(mesh)) mesh.skeleton.dispose();
  }
}

function poseNodes(joints: (Object3D | undefined)[], numbers: Float32Array): void {
  joints.forEach((joint, index) => {
    joint?.position.fromArray(numbers, 10 * index);
    joint?.quaternion.fromArray(numbers, 10 * index + 3);
    joint?.scale.fromArray(numbers, 10 * index + 7);
  });
}

function skinInModelSpace(mesh: SkinnedMesh): void {
  mesh.bindMatrix.identity();
  mesh.bindMatrixInverse.identity();
  mesh.updateMatrixWorld = Object3D.prototype.updateMatrixWorld;
  // Rays and bounds skin a vertex by the bones' world matrices.
  const toWorld = mesh.applyBoneTransform.bind(mesh);
  mesh.applyBoneTransform = ((index, target) =>
    toWorld(index, target).applyMatrix4(scratch.copy(mesh.matrixWorld).invert())) as typeof toWorld;
}

/**
 * Takes the model out of the engine's work on each frame, but for what hangs on it. The objects of `still`, of which
 * the first is the root, share the figure's world matrix. A joint's is worked out when it is read.
 */
function followPose(pose: Pose, joints: (Object3D | undefined)[], still: Set<Object3D>, world: Matrix4): void {
  const [root] = still;
  const skipped = new Set(still);
  const carried: Object3D[] = [];
  for (const object of still) object.matrixWorld = world;
  joints.forEach((joint, index) => {
    if (!joint || skipped.has(joint)) return;
    const own = joint.matrixWorld;
    skipped.add(joint);
    Object.defineProperty(joint, "matrixWorld", {
      get: () => own.fromArray(pose.jointMatrices, 16 * index).premultiply(world),
    });
  });
  const survey = () => {
    carried.length = 0;
    for (const object of [...skipped].reverse()) {
      const { children } = object;
      carried.push(...children.filter((child) => !skipped.has(child)));
      // The renderer then passes over the bones that have nothing to show.
      if (object.type === "Bone") object.visible = children.some((child) => !skipped.has(child) || child.visible);
    }
  };
  for (const object of skipped) {
    object.matrixAutoUpdate = object.matrixWorldAutoUpdate = false;
    object.addEventListener("childadded", survey);
    object.addEventListener("childremoved", survey);
  }
  survey();
  if (root)
    root.updateMatrixWorld = () => {
      for (const child of carried) child.updateMatrixWorld(true);
    };
}
