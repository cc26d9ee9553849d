// What backlot-convert writes is valid glTF, with joints and vertices where three.js's FBX and BVH loaders put them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { validateBytes } from "gltf-validator";
import { type AnimationClip, AnimationMixer, Euler, MathUtils, type Mesh, type Object3D, Vector3 } from "three";
import { BVHLoader } from "three/addons/loaders/BVHLoader.js";
import { FBXLoader } from "three/addons/loaders/FBXLoader.js";
import { describe, expect, test, vi } from "vitest";
import { run, writeFiles } from "./support";
import { binaryOf, bvh, type FbxOptions, fbx, hasSamples, sample, slowFbx } from "./support/sources";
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

async function expectAgreement(name: string, source: string | Buffer, times: number[], tolerance = MILLIMETRE) {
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
  expect(Math.max(...errors)).toBeLessThan(tolerance);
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

  const bits = (value: number) => new Int32Array(Float32Array.of(value).buffer)[0];
  const [STEPPED, USER_CUBIC, WEIGHTED] = [0x2, 0x408, 0x3000000];
  test.each<[string, FbxOptions, number, number[]]>([
    ["each Euler angle follows its own line", { turns: [90, 90, 90] }, 0.3, [27, 27, 27]],
    ["a turn of more than a half goes the long way", { turns: [0, 0, 360] }, 0.3, [0, 0, 108]],
    [
      "flat tangents ease",
      { tangents: { flags: USER_CUBIC, data: [0, 0, 0, 0] } },
      0.21,
      [0, 0, 90 * (3 * 0.21 ** 2 - 2 * 0.21 ** 3)],
    ],
    [
      "a slope bends a curve between equal keys",
      { turns: [0, 0, 0], tangents: { flags: USER_CUBIC, data: [bits(160), bits(-80), 0, 0] } },
      0.5,
      [30, 30, 30],
    ],
    // Halfway along this Bézier curve, the time is 3/8 × (0.9 + 0.9) + 1/8.
    [
      "weights bend time",
      { tangents: { flags: USER_CUBIC | WEIGHTED, data: [0, 0, 9000 + (1000 << 16), 0] } },
      0.8,
      [0, 0, 45],
    ],
    ["a stepped key holds", { tangents: { flags: STEPPED, data: [0, 0, 0, 0] } }, 0.99, [0, 0, 0]],
  ])("between keys, %s", async (_, options, time, degrees) => {
    const { scene, animations } = await convert("a.fbx", fbx(options));
    pose(scene, animations[0], time);
    const [x, y, z] = degrees.map(MathUtils.degToRad);
    const hand = new Vector3(0.5, 0, 0).applyEuler(new Euler(x, y, z, "ZYX"));
    expectAt(placeOf(scene, "Hand"), hand.x, 1 + hand.y, hand.z);
  });

  test("a binary file's curves are followed too", async () => {
    const tangents = { flags: USER_CUBIC, data: [bits(160), bits(-80), 0, 0] };
    for (const version of [7400, 7500]) {
      const { scene, animations } = await convert("a.fbx", binaryOf(fbx({ turns: [0, 0, 0], tangents }), version));
      pose(scene, animations[0], 0.5);
      expectAt(placeOf(scene, "Hand"), 0.375, 1 + Math.sqrt(3) / 8, -0.25);
    }
  });

  const [ALONG_OWN_AXES, WITH_PARENT, COMPENSATED] = [0, 1, 2].map((type) => ({ InheritType: [type] }));
  const DOUBLED = { "Lcl Scaling": [2, 2, 2] };
  test.each<[string, FbxOptions, number | undefined, [number, number, number], [number, number, number]]>([
    ["a child is scaled with its parent", { arm: DOUBLED, hand: WITH_PARENT }, 0, [1, 1, 0], [2, 2, 2]],
    [
      "a compensated child is only moved, at rest",
      { arm: DOUBLED, hand: COMPENSATED },
      undefined,
      [1, 1, 0],
      [1, 1, 1],
    ],
    ["and in a clip", { turns: [0, 0, 0], scales: [3, 3, 3], hand: COMPENSATED }, 0.5, [1, 1, 0], [1, 1, 1]],
    ["and when it is stretched", { turns: [0, 0, 0], scales: [3, 1, 1], hand: COMPENSATED }, 0.5, [1, 1, 0], [1, 1, 1]],
    [
      "and when the clip takes its scale away",
      { arm: DOUBLED, scales: [1, 1, 1], hand: COMPENSATED },
      0,
      [0.5, 1, 0],
      [1, 1, 1],
    ],
    [
      "a turned child takes the scale along its own axes",
      { arm: { "Lcl Scaling": [2, 1, 1] }, hand: { ...ALONG_OWN_AXES, "Lcl Rotation": [0, 0, 90] } },
      0,
      [1, 1, 0],
      [2, 1, 1],
    ],
  ])("of scales, %s", async (_, options, time, place, scale) => {
    const { scene, animations } = await convert("a.fbx", fbx(options));
    pose(scene, time === undefined ? undefined : animations[0], time ?? 0);
    expectAt(placeOf(scene, "Hand"), ...place);
    expectAt((scene.getObjectByName("Hand") as Object3D).getWorldScale(new Vector3()), ...scale);
  });

  test("an object turns about its pivot", async () => {
    const { scene, animations } = await convert("a.fbx", fbx({ arm: { RotationPivot: [10, 0, 0] } }));
    pose(scene, animations[0], 1 / 3);
    expectAt(placeOf(scene, "Hand"), 0.1 + 0.4 * Math.cos(Math.PI / 6), 1.2, 0);
  });

  const PIVOT = { RotationPivot: [10, 0, 0] };
  test("an object with a pivot does not spin as its scale passes through 0", async () => {
    const { scene, animations } = await convert("a.fbx", fbx({ arm: PIVOT, turns: [0, 0, 0], scales: [1, -1, 1] }));
    for (const time of [0.49, 0.496, 0.5, 0.504, 0.51]) {
      pose(scene, animations[0], time);
      expectAt(placeOf(scene, "Hand"), 0.5, 1, 0);
    }
  });

  const moved = (values: number[], z?: number) => ({
    turns: [0, 0, 0],
    partial: { property: "Lcl Translation", values, z },
  });
  const onlyZ = (source: string) => source.replace(/\tC: "OP",1[34],12.*\n/g, "");
  const TWISTED = { RotationOrder: [5], PreRotation: [0, 30, 0], PostRotation: [0, 0, 20] };
  const OFF = `Definitions:  {
    ObjectType: "Model" {
    PropertyTemplate: "FbxNode" {
    Properties70:  {
    P: "RotationActive", "bool", "", "",0
    }\n}\n}\n}\nObjects: `;
  // Halfway to turns of 0°, 180° and 180°, the arm points along -Z in the order XYZ, and along Y in the order ZYX.
  const turned = (arm: FbxOptions["arm"]) => fbx({ arm, turns: [0, 180, 180] });
  test.each<[string, string, [number, number, number]]>([
    ["an axis with no curve keeps its position", fbx({ arm: PIVOT, ...moved([0, 100, 0], 40) }), [0.5, 1, 0.2]],
    [
      "or its scale",
      fbx({ arm: PIVOT, turns: [0, 0, 0], partial: { property: "Lcl Scaling", values: [2, 2, 2], z: 2 } }),
      [1, 1, 0],
    ],
    ["or its turn", onlyZ(fbx({ arm: PIVOT }).replace(/("d\|Y".*)0/, (_, start) => `${start}90`)), [0.1, 1, -0.4]],
    ["which the take may state", fbx(moved([0, 70, 0], 40)), [0.5, 0.7, 0.2]],
    ["also for all axes", fbx(moved([0, 70, 0])), [0.5, 0.7, 0]],
    ["a rotation order is used", turned({ RotationOrder: [5] }), [0, 1.5, 0]],
    ["but not without RotationActive", turned({ ...TWISTED, RotationActive: [0] }), [0, 1, -0.5]],
    [
      "which the template may turn off",
      turned(TWISTED)
        .replace(/.*RotationActive.*\n/g, "")
        .replace("Objects: ", OFF),
      [0, 1, -0.5],
    ],
    ["nor if it is only for limits", turned({ ...TWISTED, RotationSpaceForLimitOnly: [1] }), [0, 1, -0.5]],
    [
      "of a property that is stated twice, the last counts",
      turned({}).replace(/(.*)0,100,0/, "$1 9,9,9\n$&"),
      [0, 1, -0.5],
    ],
  ])("in ASCII and binary, %s", async (_, source, place) => {
    for (const form of [source, binaryOf(source, 7400), binaryOf(source, 7500)]) {
      const { scene, animations } = await convert("a.fbx", form);
      pose(scene, animations[0], 0.5);
      expectAt(placeOf(scene, "Hand"), ...place);
    }
  });

  test("a stepped key holds for hours", async () => {
    const second = fbx({ tangents: { flags: STEPPED, data: [0, 0, 0, 0] } });
    const { scene, animations } = await convert("a.fbx", second.replaceAll("46186158000", "461861580000000"));
    pose(scene, animations[0], 9000);
    expectAt(placeOf(scene, "Hand"), 0.5, 1, 0);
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
  test.each(["FBX/animation_with_skeleton.fbx", "FBX/cubes_with_mirroring_and_pivot.fbx", "BVH/Boxing_Toes.bvh"])(
    "%s",
    (path) => expectAgreement(path.slice(4), sample(path), [0, 0.17, 0.5, 0.78]),
  );

  // It is 6 m long, and its keys skip frames. Between them three.js takes the shortest way, and not the file's curves.
  test("FBX/huesitos.fbx", async () => {
    await expectAgreement("a.fbx", sample("FBX/huesitos.fbx"), [0]);
    await expectAgreement("a.fbx", sample("FBX/huesitos.fbx"), [0.17, 0.5, 0.78], 15 * MILLIMETRE);
  });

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

test("the cap on time is kept", async () => {
  const folder = writeFiles({ "slow.fbx": slowFbx() });
  const refused = await run("backlot-convert", ["--max-convert-seconds", "1", join(folder, "slow.fbx")]);
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringMatching(/more than 1 s.*max-convert-seconds/) });
});
