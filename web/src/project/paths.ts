import type { Kind } from "../api/client";

export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
export const folderOf = (path: string): string => path.slice(0, Math.max(path.lastIndexOf("/"), 0));
export const stemOf = (path: string): string => nameOf(path).replace(/(?<=.)\.[^.]*$/, "");
export const joinPath = (folder: string, name: string): string => (folder ? `${folder}/${name}` : name);
export const isIn = (path: string, outer: string): boolean => path === outer || path.startsWith(`${outer}/`);
export const sidePathOf = (path: string): string => joinPath(folderOf(path), `${stemOf(path)}.backlot.json`);

/** Lists of models and clips have an FBX or BVH file, and not also the conversion that lies beside it. */
export const isConversion = (path: string): boolean => /\.(fbx|bvh)\.glb$/i.test(path);
export const isModel = (path: string): boolean => /\.(glb|gltf|vrm|fbx)$/i.test(path) && !isConversion(path);
export const isClipFile = (path: string): boolean => /\.(vrma|glb|gltf|fbx|bvh)$/i.test(path) && !isConversion(path);
export const holdsRig = (path: string): boolean => isModel(path) || isClipFile(path);
/** The file that is edited in the tab of `path`. A model's view edits only its side file. */
export const editedPathOf = (path: string): string => (holdsRig(path) || isConversion(path) ? sidePathOf(path) : path);
export const isPicture = (path: string): boolean => /\.(png|jpe?g|webp|svg)$/i.test(path);
export const isSound = (path: string): boolean => /\.(wav|ogg|mp3)$/i.test(path);
export const isText = (path: string): boolean => /\.(json|txt|md|atlas|csv|ya?ml|xml|ini|cfg|code)$/i.test(path);

/** For a file that the project lacks. The server says the kind of any other. */
export function kindByExtension(path: string): Kind | null {
  return /\.smweapon$/i.test(path) ? "weapons" : /\.graph$/i.test(path) ? "graphs" : null;
}
