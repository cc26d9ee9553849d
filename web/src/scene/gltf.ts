// Loads glTF and VRM files into any Babylon scene. It imports no editor state, since the player's package uses it.
import "@babylonjs/core/Animations/animatable";
import "@babylonjs/loaders/glTF/2.0/glTFLoader";
import "@babylonjs/loaders/glTF/2.0/Extensions/EXT_mesh_gpu_instancing";
import "@babylonjs/loaders/glTF/2.0/Extensions/EXT_meshopt_compression";
import "@babylonjs/loaders/glTF/2.0/Extensions/EXT_texture_avif";
import "@babylonjs/loaders/glTF/2.0/Extensions/EXT_texture_webp";
import "@babylonjs/loaders/glTF/2.0/Extensions/KHR_draco_mesh_compression";
import "@babylonjs/loaders/glTF/2.0/Extensions/KHR_materials_emissive_strength";
import "@babylonjs/loaders/glTF/2.0/Extensions/KHR_materials_pbrSpecularGlossiness";
import "@babylonjs/loaders/glTF/2.0/Extensions/KHR_materials_unlit";
import "@babylonjs/loaders/glTF/2.0/Extensions/KHR_mesh_quantization";
import "@babylonjs/loaders/glTF/2.0/Extensions/KHR_texture_transform";
import type { AssetContainer } from "@babylonjs/core/assetContainer";
import { LoadAssetContainerAsync } from "@babylonjs/core/Loading/sceneLoader";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode";
import type { MorphTarget } from "@babylonjs/core/Morph/morphTarget";
import type { Scene } from "@babylonjs/core/scene";
import type { GLTFLoader } from "@babylonjs/loaders/glTF/2.0/glTFLoader";
import type { IGLTFLoaderExtension } from "@babylonjs/loaders/glTF/2.0/glTFLoaderExtension";
import { registerGLTFExtension } from "@babylonjs/loaders/glTF/2.0/glTFLoaderExtensionRegistry";
import type { IGLTF } from "@babylonjs/loaders/glTF/2.0/glTFLoaderInterfaces";
import { gltfPathOf, isGlb, resolve } from "backlot/model-files";

/** The files of a project, by their paths. */
export interface FileSource {
  has(path: string): boolean;
  read(path: string): Promise<Uint8Array>;
}

export interface Model {
  /** Everything hangs under it. In a left-handed scene it holds the mirror, so give it a parent to move it. */
  root: TransformNode;
  /** Its clips are in the file's order, and stopped. Disposing of it removes the model. */
  assets: AssetContainer;
  /** The file's JSON, extensions included. */
  gltf: IGLTF;
  /** What could not be shown, as sentences. */
  notes: string[];
  node(index: number): TransformNode | undefined;
  /** A mesh has one for each of its primitives. */
  morphTargets(node: number, target: number): MorphTarget[];
}

interface Visit {
  files: FileSource;
  path: string;
  notes: Set<string>;
  gltf?: IGLTF;
}

/** Its message names the file. */
export class UnshownModel extends Error {}

const EXTENSION = "BACKLOT_files";
const KTX2 = "KHR_texture_basisu";

/** The paths of the buffers that the model at `path` keeps in other files. A damaged one has none. */
export function buffersOf(path: string, bytes: Uint8Array): string[] {
  try {
    const chunk = isGlb(bytes) && new DataView(bytes.buffer, bytes.byteOffset).getUint32(12, true);
    const { buffers = [] }: IGLTF = JSON.parse(
      new TextDecoder().decode(chunk ? bytes.subarray(20, 20 + chunk) : bytes),
    );
    return buffers.flatMap(({ uri }) => (uri && !uri.startsWith("data:") ? resolve(path, uri) : []));
  } catch {
    return [];
  }
}

/** Keeps the loader inside the project, and lets a model show without the pictures that it can't have. */
function extensionFor(loader: GLTFLoader, visit: Visit | undefined): IGLTFLoaderExtension {
  if (!visit) return { name: EXTENSION, enabled: false, dispose() {} };
  const isMissing = (uri?: string): boolean =>
    !!uri && !uri.startsWith("data:") && !visit.files.has(resolve(visit.path, uri));
  return {
    name: EXTENSION,
    enabled: true,
    order: 0,
    dispose() {},
    onLoading() {
      visit.gltf = loader.gltf;
      loader.gltf.extensionsRequired = loader.gltf.extensionsRequired?.filter((name) => name !== KTX2);
    },
    _loadUriAsync(_context, _property, uri) {
      if (isMissing(uri)) throw new Error(`It needs ${uri}, which is not in the project.`);
      return uri.startsWith("data:") ? null : visit.files.read(resolve(visit.path, uri));
    },
    loadTextureInfoAsync(_context, { index }) {
      const { source = -1, extensions } = loader.gltf.textures?.[index] ?? {};
      const { uri, mimeType } = loader.gltf.images?.[source] ?? {};
      if ((source < 0 && extensions?.[KTX2]) || /ktx2$/i.test(mimeType ?? uri ?? ""))
        visit.notes.add(`${visit.path} has KTX2 textures, which are not shown here.`);
      else if (isMissing(uri)) visit.notes.add(`${visit.path} needs the picture ${uri}, which is not in the project.`);
      else return null;
      return Promise.resolve(null as unknown as BaseTexture);
    },
  };
}

registerGLTFExtension(EXTENSION, false, (loader) =>
  extensionFor(loader, (loader.parent.extensionOptions as Record<string, { visit?: Visit }>)[EXTENSION]?.visit),
);

async function load(scene: Scene, visit: Visit): Promise<AssetContainer> {
  const { files, path } = visit;
  const bytes = await files.read(gltfPathOf(path));
  if (scene.isDisposed) throw new UnshownModel(`The view of ${path} was closed.`);
  const isBinary = isGlb(bytes);
  return LoadAssetContainerAsync(isBinary ? bytes : `data:${new TextDecoder().decode(bytes)}`, scene, {
    pluginExtension: isBinary ? ".glb" : ".gltf",
    pluginOptions: {
      gltf: { animationStartMode: 0, createInstances: false, extensionOptions: { [EXTENSION]: { visit } } },
    },
  }).catch((fault: Error & { innerError?: Error }) => {
    // The outer message quotes the address, which here is the whole file.
    const reason = (fault.innerError ?? fault).message.slice(-300);
    throw new UnshownModel(`${path} can't be shown. ${reason}`);
  });
}

export async function loadModel(scene: Scene, files: FileSource, path: string): Promise<Model> {
  const visit: Visit = { files, path, notes: new Set() };
  const assets = await load(scene, visit);
  assets.addAllToScene();
  // A skinned mesh's bounds are those of its rest pose. With nothing to reflect, a pure metal is black.
  for (const mesh of assets.meshes) mesh.alwaysSelectAsActiveMesh = Boolean(mesh.skeleton);
  for (const material of scene.environmentTexture ? [] : assets.materials)
    if (material instanceof PBRMaterial && material.metallic) material.metallic = Math.min(material.metallic, 0.3);

  const gltf = visit.gltf as IGLTF;
  return {
    root: assets.meshes[0] as TransformNode,
    assets,
    gltf,
    notes: [...visit.notes],
    node: (index) => gltf.nodes?.[index]?._babylonTransformNode,
    morphTargets: (node, target) =>
      (gltf.nodes?.[node]?._primitiveBabylonMeshes ?? []).flatMap(({ morphTargetManager: manager }) =>
        manager && target < manager.numTargets ? manager.getTarget(target) : [],
      ),
  };
}
