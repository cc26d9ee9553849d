// A .babylon scene as a set: its meshes, materials and lights. Its pictures come from the project, and nothing else does.
import "@babylonjs/core/Lights/directionalLight";
import "@babylonjs/core/Lights/hemisphericLight";
import "@babylonjs/core/Lights/pointLight";
import "@babylonjs/core/Lights/spotLight";
import "@babylonjs/core/Loading/Plugins/babylonFileLoader";
import "@babylonjs/core/Materials/multiMaterial";
import "@babylonjs/core/Materials/PBR/pbrMaterial";
import "@babylonjs/core/Materials/standardMaterial";
import "@babylonjs/core/Meshes/instancedMesh";
import { LoadAssetContainerAsync } from "@babylonjs/core/Loading/sceneLoader";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode";
import { EncodeArrayBufferToBase64 } from "@babylonjs/core/Misc/stringTools";
import type { Scene } from "@babylonjs/core/scene";
import { resolve } from "backlot/model-files";
import type { FileSource, Model } from "../scene/gltf";

type Part = Record<string, unknown>;

const KEPT = [
  "transformNodes",
  "geometries",
  "materials",
  "multiMaterials",
  "skeletons",
  "morphTargetManagers",
  "lights",
];
const isPart = (value: unknown): value is Part => typeof value === "object" && value !== null;

async function embedPictures(part: Part, files: FileSource, path: string, notes: Set<string>): Promise<void> {
  for (const [key, value] of Object.entries(part)) {
    if (!isPart(value)) continue;
    const name = /texture$/i.test(key) && !value.base64String && String(value.name);
    const picture = name && resolve(path, name);
    if (!name) await embedPictures(value, files, path, notes);
    else if (picture && files.has(picture) && /\.(png|jpe?g|webp)$/i.test(picture)) {
      const base64String = `data:image/png;base64,${EncodeArrayBufferToBase64(await files.read(picture))}`;
      part[key] = { ...value, url: undefined, base64String };
    } else {
      notes.add(`${path} needs the picture ${name}, which is not in the project as PNG, JPEG or WebP.`);
      delete part[key];
    }
  }
}

export async function loadBabylonSet(
  scene: Scene,
  files: FileSource,
  path: string,
): Promise<Pick<Model, "root" | "assets" | "notes">> {
  const whole: Part = JSON.parse(new TextDecoder().decode(await files.read(path)));
  const notes = new Set<string>();
  const all: Part[] = Array.isArray(whole.meshes) ? whole.meshes : [];
  const meshes = all.filter((mesh) => !mesh.delayLoadingFile).map((mesh) => ({ ...mesh, actions: undefined }));
  if (meshes.length < all.length) notes.add(`${path} keeps meshes in other files, and those are not shown.`);
  await embedPictures({ materials: whole.materials, lights: whole.lights }, files, path, notes);
  const text = JSON.stringify({ ...Object.fromEntries(KEPT.map((key) => [key, whole[key]])), meshes });
  const assets = await LoadAssetContainerAsync(`data:${text}`, scene, { pluginExtension: ".babylon" });
  assets.addAllToScene();
  const root = new TransformNode(path, scene);
  for (const node of assets.getNodes()) if (node.getClassName() !== "Bone") node.parent ??= root;
  assets.transformNodes.push(root);
  return { root, assets, notes: [...notes] };
}
