import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial";
import type { Color3 } from "@babylonjs/core/Maths/math.color";
import type { Scene } from "@babylonjs/core/scene";

/** A see-through material for what is drawn over a model. The scene keeps one of each colour. */
export function translucentMaterial(scene: Scene, colour: Color3, alpha = 0.3): StandardMaterial {
  const name = `translucent ${colour.toHexString()} ${alpha}`;
  const material = (scene.getMaterialByName(name) as StandardMaterial | null) ?? new StandardMaterial(name, scene);
  return Object.assign(material, {
    alpha,
    backFaceCulling: false,
    diffuseColor: colour.scale(0.35),
    emissiveColor: colour.scale(0.7),
    specularColor: colour.scale(0),
  });
}
