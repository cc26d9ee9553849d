// What the view draws: a model's shape, the parts of its catalogue entry, and the ground of the drop test.
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial";
import { Color3 } from "@babylonjs/core/Maths/math.color";
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder";
import { CreateCylinder } from "@babylonjs/core/Meshes/Builders/cylinderBuilder";
import { CreateSphere } from "@babylonjs/core/Meshes/Builders/sphereBuilder";
import { Mesh } from "@babylonjs/core/Meshes/mesh";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode";
import "@babylonjs/core/Rendering/edgesRenderer";
import type { Scene } from "@babylonjs/core/scene";
import { type Box, themeColour } from "../../scene/Stage";
import { translucentMaterial } from "../../scene/translucent";
import { cylinderRotation, type Ground, SLOPE, WATER_DEPTH } from "./Drop";
import type { Model } from "./rows";

function clay(scene: Scene): StandardMaterial {
  const material = (scene.getMaterialByName("clay") as StandardMaterial | null) ?? new StandardMaterial("clay", scene);
  return Object.assign(material, {
    diffuseColor: new Color3(0.36, 0.38, 0.42),
    specularColor: Color3.Black(),
    backFaceCulling: false,
    twoSidedLighting: true,
  });
}

function box(scene: Scene, size: number[], centre: Vector3): Mesh {
  return Object.assign(CreateBox("box", {}, scene), { scaling: Vector3.FromArray(size), position: centre });
}

/** Undefined for the shape `model`, and for one whose sizes are not known. */
export function createShape(scene: Scene, { shape, radius, height, size, axis, offset }: Model): Mesh | undefined {
  const diameter = 2 * (radius.value ?? 0);
  let mesh: Mesh;
  if (shape.value === "sphere" && diameter) mesh = CreateSphere("shape", { diameter, segments: 6 }, scene);
  else if (shape.value === "box" && size.value) mesh = box(scene, size.value, Vector3.Zero());
  else if (shape.value === "cylinder" && diameter && height.value) {
    mesh = CreateCylinder("shape", { diameter, height: height.value, tessellation: 16 }, scene);
    mesh.rotationQuaternion = Quaternion.FromArray(cylinderRotation(axis.value));
  } else return undefined;
  Object.assign(mesh, {
    position: Vector3.FromArray(offset.value ?? [0, 0, 0]),
    material: translucentMaterial(scene, themeColour("accent"), 0.2),
  });
  mesh.enableEdgesRendering(0.995);
  return Object.assign(mesh, {
    edgesColor: themeColour("accent").toColor4(),
    edgesWidth: mesh.getBoundingInfo().diagonalLength * (size.value ? Math.hypot(...size.value) / 1.7 : 1) * 0.3,
  });
}

export function createParts(scene: Scene, { geometry }: Model): Mesh[] {
  const { spheres = [], boxes = [], triangles = [] } = geometry ?? {};
  const parts = [
    ...spheres.map(({ centre, radius }) =>
      Object.assign(CreateSphere("part", { diameter: 2 * radius, segments: 8 }, scene), {
        position: Vector3.FromArray(centre),
      }),
    ),
    ...boxes.map(({ min, max }) =>
      box(
        scene,
        max.map((most, axis) => most - (min[axis] ?? 0)),
        Vector3.Center(Vector3.FromArray(min), Vector3.FromArray(max)),
      ),
    ),
  ];
  if (triangles.length > 0) {
    const positions = triangles.flatMap(({ a, b, c }) => [...a, ...c, ...b]);
    const [indices, normals] = [positions.slice(0, positions.length / 3).map((_, index) => index), []];
    VertexData.ComputeNormals(positions, indices, normals);
    parts.push(new Mesh("part", scene));
    Object.assign(new VertexData(), { positions, indices, normals }).applyToMesh(parts.at(-1) as Mesh);
  }
  return parts.map((part) => Object.assign(part, { material: clay(scene) }));
}

/** The corners of meshes in the space of `body`: x, y and z of each. */
export function cornersOf(meshes: AbstractMesh[], body: TransformNode): number[] {
  const inverse = body.computeWorldMatrix(true).clone().invert();
  return meshes.flatMap((mesh) => {
    const [matrix, positions] = [
      mesh.computeWorldMatrix(true).multiply(inverse),
      mesh.getVerticesData("position") ?? [],
    ];
    return Array.from({ length: positions.length / 3 }, (_, index) =>
      Vector3.TransformCoordinates(Vector3.FromArray(positions, 3 * index), matrix).asArray(),
    ).flat();
  });
}

export function boundsOf(body: TransformNode): Box | undefined {
  const { min, max } = body.getHierarchyBoundingVectors(true);
  return min.x <= max.x ? { min, max } : undefined;
}

export function createGround(scene: Scene, ground: Ground): Mesh[] {
  const slab = (top: number, depth: number): Mesh => box(scene, [60, depth, 8], new Vector3(0, top - depth / 2, 0));
  const floor = Object.assign(slab(ground === "water" ? -WATER_DEPTH : -0.002, 0.001), {
    material: translucentMaterial(scene, themeColour("edge"), 0.45),
  });
  floor.rotation.z = ground === "slope" ? -SLOPE : 0;
  return ground === "water"
    ? [floor, Object.assign(slab(0, 0.001), { material: translucentMaterial(scene, themeColour("info"), 0.3) })]
    : [floor];
}
