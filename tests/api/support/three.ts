// three.js and three-vrm, as outside judges of what a model holds and how it moves.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { VRMCoreLoaderPlugin, VRMHumanBoneList, VRMHumanBoneParentMap } from "@pixiv/three-vrm";
import { createVRMAnimationClip, VRMAnimationLoaderPlugin } from "@pixiv/three-vrm-animation";
import { LoadingManager, type Object3D, Quaternion, Vector3 } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

// Its loader reports progress with this class, which Node lacks.
globalThis.ProgressEvent ??= class extends Event {} as typeof ProgressEvent;

export async function loadInThree(path: string) {
  const inline = (uri: string) =>
    uri.startsWith("data:") ? uri : `data:;base64,${readFileSync(join(dirname(path), uri), "base64")}`;
  const gltf = await new GLTFLoader(new LoadingManager().setURLModifier(inline))
    .setMeshoptDecoder(MeshoptDecoder)
    .register((parser) => ({
      name: "without pictures, which need a browser",
      beforeRoot() {
        for (const mesh of parser.json.meshes ?? []) for (const part of mesh.primitives) delete part.material;
        return null;
      },
    }))
    .register((parser) => new VRMCoreLoaderPlugin(parser))
    .register((parser) => new VRMAnimationLoaderPlugin(parser))
    .parseAsync(new Uint8Array(readFileSync(path)).buffer, "");
  const nodes: Object3D[] = await gltf.parser.getDependencies("node");
  gltf.scene.updateMatrixWorld(true);
  return { ...gltf, nodes, positionOf: (node: number) => nodes[node].getWorldPosition(new Vector3()) };
}

/** A VRMA file on an avatar. three-vrm drops the turn of a bone that the avatar lacks, so its children get it first. */
export async function vrmaInThree(path: string, avatar: Awaited<ReturnType<typeof loadInThree>>) {
  const vrm = avatar.userData.vrmCore;
  const [animation] = (await loadInThree(path)).userData.vrmAnimations;
  const tracks = animation.humanoidTracks.rotation;
  for (const bone of VRMHumanBoneList) {
    const parent = VRMHumanBoneParentMap[bone];
    if (!parent || !tracks.has(parent) || vrm.humanoid.getRawBone(parent)) continue;
    const [track, own] = [tracks.get(parent).clone(), tracks.get(bone)?.createInterpolant()];
    for (const [key, time] of track.times.entries()) {
      const turn = new Quaternion().fromArray(track.values, 4 * key);
      if (own) turn.multiply(new Quaternion().fromArray(own.evaluate(time))).toArray(track.values, 4 * key);
    }
    tracks.set(bone, track);
  }
  return createVRMAnimationClip(animation, { ...vrm, scene: avatar.scene, lookAt: undefined });
}

export const distance = (ours: number[], theirs: Vector3) => new Vector3().fromArray(ours).distanceTo(theirs);
