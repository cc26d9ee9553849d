// What backlot-convert writes is valid glTF, with joints and vertices where three.js's FBX and BVH loaders put them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { validateBytes } from "gltf-validator";
import { type AnimationClip, AnimationMixer, type Mesh, type Object3D, Vector3 } from "three";
import { BVHLoader } from "three/addons/loaders/BVHLoader.js";
import { FBXLoader } from "three/addons/loaders/FBXLoader.js";
import { describe, expect, test, vi } from "vitest";
import { run, writeFiles } from "./support";
import { bvh, type FbxOptions, fbx, hasSamples, sample } from "./support/sources";
import { loadInThree } from "./support/three";

const MILLIMETRE = 0.001;

// The FBX loader sizes a camera by it.
vi.stubGlobal("window", { innerWidth: 1, innerHeight: 1 });

async function convert(name: string, source: string | Buffer) {
  const path = join(writeFiles({ [name]: source }), name);
  expect(await run("backlot-convert", [path])).toMatchObject({ status: 0, stderr: "" });
  const { issues } = await validateBytes(new Uint8Array(readFileSync(`${path}.glb`)));
  expect(issues.messages.filter(({ severity, code }) => severity === 0 && code !== "IO_ERROR")).toEqual([]);
  return loadInThree(`${path}.glb`);
}

function pose(root: Object3D, clip: AnimationClip | undefined, time: number) {
  if (clip) new AnimationMixer(root).clipAction(clip).play().getMixer().setTime(time);
  root.updateMatrixWorld(true);
}

function vertices(root: Object3D) {
  const all: Vector3[] = [];
  root.traverse((node) => {
    const mesh = node as Mesh;
    for (let i = 0; mesh.isMesh && i < mesh.geometry.attributes.position.count; i++)
      all.push(mesh.localToWorld(mesh.getVertexPosition(i, new Vector3())));
  });
  return all;
}

const placeOf = (root: Object3D, name: string) =>
  (root.getObjectByName(name) as Object3D).getWorldPosition(new Vector3());

async function expectAgreement(name: string, source: string | Buffer, times: number[]) {
  const ours = await convert(name, source);
  const motion = name.endsWith(".bvh") ? new BVHLoader().parse(String(source)) : undefined;
  const theirs = motion?.skeleton.bones[0] ?? new FBXLoader().parse(new Uint8Array(Buffer.from(source)).buffer, "");
  const metres = 0.01 * (theirs.userData.unitScaleFactor ?? 1);
  const joints: string[] = [];
  theirs.traverse(({ type, name }) => type === "Bone" && name !== "ENDSITE" && joints.push(name));
  const errors: number[] = [];
  for (const time of times) {
    pose(ours.scene, ours.animations[0], time);
    pose(theirs, motion?.clip ?? theirs.animations[0], time);
    for (const joint of joints)
      errors.push(placeOf(theirs, joint).multiplyScalar(metres).distanceTo(placeOf(ours.scene, joint)));
    const wanted = vertices(theirs).map((point) => point.multiplyScalar(metres));
    for (const point of vertices(ours.scene).filter((_, i, all) => i % Math.ceil(all.length / 100) === 0))
      errors.push(Math.min(...wanted.map((other) => other.distanceTo(point))));
  }
  expect(errors.length).toBeGreaterThan(times.length);
  expect(Math.max(...errors)).toBeLessThan(MILLIMETRE);
}

describe("small files", () => {
  test("BVH", () => expectAgreement("a.bvh", bvh(), [0, 0.4]));

  test.each<[string, FbxOptions]>([
    ["inches", { settings: { UnitScaleFactor: [2.54] } }],
    ["a pre-rotation and a post-rotation", { arm: { PreRotation: [30, 20, 10], PostRotation: [5, 40, 0] } }],
    ["meshes that are offset", { arm: { GeometricTranslation: [7, 8, 9] }, mesh: { GeometricTranslation: [1, 2, 3] } }],
  ])("FBX with %s", (_, options) => expectAgreement("a.fbx", fbx(options), [0, 0.5]));

  const expectAt = (point: Vector3, ...wanted: [number, number, number]) =>
    expect(point.distanceTo(new Vector3(...wanted)), String(point.toArray())).toBeLessThan(MILLIMETRE);

  // For the rest, the places are worked out from the format's rules.
  test("Z up becomes Y up", async () => {
    const { scene } = await convert("a.fbx", fbx({ settings: { UpAxis: [2], FrontAxis: [1], FrontAxisSign: [-1] } }));
    expectAt(placeOf(scene, "Hand"), 0.5, 0, -1);
  });

  test("an object turns about its pivot", async () => {
    const { scene, animations } = await convert("a.fbx", fbx({ arm: { RotationPivot: [10, 0, 0] } }));
    pose(scene, animations[0], 1 / 3);
    expectAt(placeOf(scene, "Hand"), 0.1 + 0.4 * Math.cos(Math.PI / 6), 1.2, 0);
  });

  test.each<FbxOptions["mesh"]>([{}, { GeometricTranslation: [0, 0, 3] }])(
    "a blend shape keeps its name and its keys (%#)",
    async (mesh) => {
      const { scene, animations, parser } = await convert("a.fbx", fbx({ mesh, hasShape: true }));
      pose(scene, animations[0], 0.25);
      const flag = scene.getObjectByProperty("isMesh", true) as Mesh;
      expect(parser.json.meshes[0].extras.targetNames).toEqual(["Lift"]);
      expectAt(flag.getVertexPosition(0, new Vector3()), 0, 0.05, 0);
    },
  );

  test("a skinned mesh deep in the tree is where it was bound", async () => {
    const options = { mesh: { GeometricTranslation: [0, 0, 3] }, isSkinned: true };
    const corners = vertices((await convert("a.fbx", fbx(options))).scene);
    expectAt(corners[0], 0.5, 1, 0.03);
    expectAt(corners[1], 0.6, 1, 0.03);
  });
});

describe.skipIf(!hasSamples)("Assimp's samples", () => {
  test.each([
    "FBX/huesitos.fbx",
    "FBX/animation_with_skeleton.fbx",
    "FBX/cubes_with_mirroring_and_pivot.fbx",
    "BVH/Boxing_Toes.bvh",
  ])("%s", (path) => expectAgreement(path.slice(4), sample(path), [0, 0.17, 0.5, 0.78]));

  test("an embedded picture comes along", async () => {
    const { parser } = await convert("a.fbx", sample("FBX/embedded_ascii/box.FBX"));
    expect(parser.json.images).toMatchObject([{ mimeType: "image/png" }]);
  });
});

test("the cap on memory is kept", async () => {
  const many = (frames: number) =>
    bvh().replace("Frames: 2", `Frames: ${frames + 2}`) + "0 0 0 0 0 0 0 0 0\n".repeat(frames);
  const folder = writeFiles({ "long.bvh": many(300_000) });
  const refused = await run("backlot-convert", ["--max-convert-mib", "8", join(folder, "long.bvh")]);
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringMatching(/8 MiB.*max-convert-mib/) });
});
