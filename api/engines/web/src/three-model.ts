// A glTF model in three.js, and the two ways in which it takes a pose.
import { type Material, Matrix4, type Mesh, Object3D, type Skeleton, type SkinnedMesh, type Texture } from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { Part } from "./body.js";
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

  bind(pose: Pose, posesNodes: boolean): Binding {
    const joints = pose.rig.joints.map(({ node }) => this.nodes[node]);
    const morphs = pose.rig.morphs.flatMap(({ node, target }, index) =>
      this.#meshesOf(this.nodes[node]).map(({ morphTargetInfluences: weights = [] }) => ({ weights, target, index })),
    );
    const own = morphs.length > 0 ? [pose.morphs] : [];
    const body = posesNodes ? poseNodes(pose, joints, own) : this.#poseMatrices(pose, joints, own);
    return {
      feeds: body.feeds,
      draw() {
        body.draw();
        for (const { weights, target, index } of morphs) weights[target] = pose.morphs.target[index] ?? 0;
      },
    };
  }

  /** The runtime writes straight into each skeleton's matrices, which are then in model space. */
  #poseMatrices(pose: Pose, joints: (Object3D | undefined)[], others: Pose["morphs"][]): Binding {
    const { root } = this;
    const skeletons = new Map<number, Skeleton>();
    for (const node of this.nodes) {
      const skin = node?.userData.backlot.skin;
      for (const mesh of this.#meshesOf(node)) {
        if (!isSkinned(mesh)) continue;
        mesh.skeleton = skeletons.get(skin) ?? mesh.skeleton;
        skeletons.set(skin, mesh.skeleton);
        drawInModelSpace(mesh, root);
      }
    }
    const skins = [...skeletons].map(([skin, skeleton]) => {
      skeleton.update = () => {
        if (skeleton.boneTexture) skeleton.boneTexture.needsUpdate = true;
      };
      return { skeleton, feed: pose.feed(Part.skins + skin, new Float32Array()) };
    });
    followPose(pose, joints, root);
    const feeds = [...skins.map(({ feed }) => feed), ...others];
    return {
      feeds() {
        // The renderer replaces the array when it makes the texture.
        for (const { skeleton, feed } of skins) feed.target = skeleton.boneMatrices as Float32Array;
        return feeds;
      },
      draw() {},
    };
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

function poseNodes(pose: Pose, joints: (Object3D | undefined)[], others: Pose["morphs"][]): Binding {
  const feeds = [pose.locals, ...others];
  const numbers = pose.locals.target;
  return {
    feeds: () => feeds,
    draw: () =>
      joints.forEach((joint, index) => {
        joint?.position.fromArray(numbers, 10 * index);
        joint?.quaternion.fromArray(numbers, 10 * index + 3);
        joint?.scale.fromArray(numbers, 10 * index + 7);
      }),
  };
}

function drawInModelSpace(mesh: SkinnedMesh, root: Object3D): void {
  mesh.matrixAutoUpdate = mesh.matrixWorldAutoUpdate = false;
  mesh.matrixWorld = root.matrixWorld;
  mesh.bindMatrix.identity();
  mesh.bindMatrixInverse.identity();
  mesh.updateMatrixWorld = Object3D.prototype.updateMatrixWorld;
  // Rays and bounds skin a vertex by the bones' world matrices.
  const toWorld = mesh.applyBoneTransform.bind(mesh);
  mesh.applyBoneTransform = ((index, target) =>
    toWorld(index, target).applyMatrix4(scratch.copy(root.matrixWorld).invert())) as typeof toWorld;
}

/** Takes the joints out of the engine's work on each frame. A joint's `matrixWorld` is worked out when it is read. */
function followPose(pose: Pose, joints: (Object3D | undefined)[], root: Object3D): void {
  const posed = new Set(joints.filter((joint) => joint && !isSkinned(joint)) as Object3D[]);
  const carried: Object3D[] = [];
  const survey = () => {
    carried.length = 0;
    for (const joint of [...posed].reverse()) {
      carried.push(...joint.children.filter((child) => !posed.has(child)));
      // The renderer then skips the bones that have nothing to show.
      if (joint.type === "Bone") joint.visible = joint.children.some((child) => !posed.has(child) || child.visible);
    }
  };
  joints.forEach((joint, index) => {
    if (!joint || !posed.has(joint)) return;
    const world = joint.matrixWorld;
    joint.matrixAutoUpdate = joint.matrixWorldAutoUpdate = false;
    Object.defineProperty(joint, "matrixWorld", {
      get: () => world.fromArray(pose.jointMatrices, 16 * index).premultiply(root.matrixWorld),
    });
    joint.addEventListener("childadded", survey);
    joint.addEventListener("childremoved", survey);
    if (!posed.has(joint.parent as Object3D)) joint.updateMatrixWorld = () => {};
  });
  root.updateMatrixWorld = (force) => {
    Object3D.prototype.updateMatrixWorld.call(root, force);
    for (const child of carried) child.updateMatrixWorld(true);
  };
  survey();
}
