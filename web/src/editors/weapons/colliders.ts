// Draws a weapon's colliders, and the trail that they sweep in a clip.
import type { Color3 } from "@babylonjs/core/Maths/math.color";
import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder";
import { CreateLineSystem } from "@babylonjs/core/Meshes/Builders/linesBuilder";
import { CreateRibbon } from "@babylonjs/core/Meshes/Builders/ribbonBuilder";
import { CreateSphere } from "@babylonjs/core/Meshes/Builders/sphereBuilder";
import type { Mesh } from "@babylonjs/core/Meshes/mesh";
import type { Scene } from "@babylonjs/core/scene";
import { asObject, type Json } from "../../document/json";
import { type PlacedCollider, placeCollider } from "../../runtime/placement";
import { type LoadedClip, poseAt } from "../../scene/clips";
import type { Figure } from "../../scene/Figure";
import type { Mount } from "../../scene/Mount";
import { translucentMaterial } from "../../scene/translucent";
import { vectorOf } from "./transform";

const TRAIL_STEPS = 90;

function place(collider: Json, weapon: Matrix): PlacedCollider {
  const parts = (["offset", "rotation", "scale"] as const).flatMap((name) =>
    vectorOf(asObject(collider).transform, name),
  );
  return placeCollider(weapon.m, parts);
}

const isSphere = (collider: Json): boolean => asObject(collider).shape === "sphere";

/** Returns the function that removes it. */
export function drawCollider(scene: Scene, mount: Mount, collider: Json, colour: Color3): () => void {
  const mesh = isSphere(collider)
    ? CreateSphere("collider", { segments: 12 }, scene)
    : CreateBox("collider", {}, scene);
  Object.assign(mesh, {
    material: translucentMaterial(scene, colour),
    isPickable: false,
  });
  const following = scene.onBeforeRenderObservable.add(() => {
    mount.update();
    const { matrix, rotation, halfExtents, radius } = place(collider, mount.content.getWorldMatrix());
    mesh.position = Vector3.FromArray(matrix, 12);
    mesh.rotationQuaternion = Quaternion.FromArray(rotation);
    mesh.scaling = Vector3.FromArray(isSphere(collider) ? [radius, radius, radius] : halfExtents).scale(2);
  });
  return () => {
    following.remove();
    mesh.dispose();
  };
}

/** A box sweeps a band between the ends of its longest side, and a sphere a line. The figure's pose is lost. */
export function drawTrails(
  mount: Mount,
  figure: Figure,
  clip: LoadedClip,
  colliders: readonly Json[],
  colour: Color3,
): Mesh[] {
  const scene = mount.content.getScene();
  const places = Array.from({ length: TRAIL_STEPS + 1 }, (_, step) => {
    poseAt(figure, clip, (clip.length * step) / TRAIL_STEPS);
    mount.update();
    return mount.content.getWorldMatrix().clone();
  });
  return colliders.flatMap((collider) => {
    const sizes = vectorOf(asObject(collider).transform, "scale");
    const half = Vector3.FromArray(sizes.map((_, axis) => (axis === sizes.indexOf(Math.max(...sizes)) ? 0.5 : 0)));
    const ends = isSphere(collider) ? [Vector3.Zero()] : [half, half.negate()];
    const path = places.map((weapon) => Matrix.FromArray(place(collider, weapon).matrix));
    const lines = ends.map((end) => path.map((matrix) => Vector3.TransformCoordinates(end, matrix)));
    const edges = Object.assign(CreateLineSystem("trail", { lines }, scene), { color: colour });
    if (lines.length === 1) return [edges];
    return [
      edges,
      Object.assign(CreateRibbon("trail", { pathArray: lines }, scene), {
        material: translucentMaterial(scene, colour, 0.12),
      }),
    ];
  });
}
