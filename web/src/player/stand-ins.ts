// Plain shapes for an avatar or a weapon that can't be shown.
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial";
import { Color3 } from "@babylonjs/core/Maths/math.color";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder";
import { CreateCapsule } from "@babylonjs/core/Meshes/Builders/capsuleBuilder";
import { CreateSphere } from "@babylonjs/core/Meshes/Builders/sphereBuilder";
import type { Mesh } from "@babylonjs/core/Meshes/mesh";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode";
import type { Scene } from "@babylonjs/core/scene";

function paint(scene: Scene, colour: string): StandardMaterial {
  const colours = { diffuseColor: Color3.FromHexString(colour), specularColor: Color3.Black() };
  return Object.assign(new StandardMaterial("stand-in", scene), colours);
}

function put(mesh: Mesh, parent: TransformNode, material: StandardMaterial, y: number, z = 0): Mesh {
  mesh.position.set(0, y, z);
  return Object.assign(mesh, { parent, material });
}

/** A figure that faces +Z and can open its mouth. */
export class StandIn {
  readonly root: TransformNode;
  readonly height = 1.7;
  private readonly mouth: Mesh;

  constructor(scene: Scene) {
    const root = new TransformNode("stand-in", scene);
    const [skin, ink] = [paint(scene, "#6c7688"), paint(scene, "#14161a")];
    put(CreateCapsule("body", { height: 1.36, radius: 0.21 }, scene), root, skin, 0.68);
    put(CreateSphere("head", { diameter: 0.32, segments: 10 }, scene), root, skin, 1.54);
    put(CreateBox("eyes", { width: 0.19, height: 0.04, depth: 0.08 }, scene), root, ink, 1.58, 0.12);
    this.mouth = put(CreateBox("mouth", { width: 0.09, height: 0.07, depth: 0.06 }, scene), root, ink, 1.47, 0.12);
    this.root = root;
  }

  openMouth(amount: number): void {
    this.mouth.scaling.y = 0.12 + Math.min(amount, 1);
  }
}

export function createStandInWeapon(scene: Scene): TransformNode {
  const root = new TransformNode("stand-in weapon", scene);
  put(CreateBox("rod", { width: 0.04, height: 0.6, depth: 0.04 }, scene), root, paint(scene, "#6c7688"), 0.2);
  return root;
}
