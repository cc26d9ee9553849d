// `backlot/three` and `backlot/babylon`: where the engines put joints and vertices, against the server's `simulate`.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Vector3 as BabylonVector } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh as BabylonMesh } from "@babylonjs/core/Meshes/mesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { Scene } from "@babylonjs/core/scene.js";
import type { Body, GroundFinder, Play } from "backlot";
import * as babylon from "backlot/babylon";
import * as three from "backlot/three";
import { Group, Matrix4, type Mesh, Object3D, type SkinnedMesh, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { describe, expect, onTestFinished, test } from "vitest";
import { corpus, hasCorpus, useDaemon, waitFor } from "../api/support";
import { loadInThree } from "../api/support/three";
import { DEMO, demo, GRAPH, open } from "./web/support";

Logger.LogLevels = Logger.ErrorLogLevel;
const daemon = useDaemon();
const MILLIMETRE = 0.001;
const HAND = "mixamorig:RightHand";

/** A figure, read as its renderer would. All is in the world, and made right-handed again. */
interface Seen {
  /** Of an object that hangs on the joint. */
  joint(name: string): number[];
  weapon(): number[];
  /** One in fifty of each mesh's vertices. */
  vertices(): number[][];
  morphs(): number[];
  scale(factor: number): void;
  ready(): Promise<void>;
}

interface World {
  show(body: Body, options?: { posesNodes?: boolean; findGround?: GroundFinder }): Promise<Seen>;
  stage(play: Play): Promise<{ actors: Map<string, Seen>; eye(): number[]; forward(): number[] }>;
  meshCount(): number;
}

/** three.js is always right-handed, so a game that wants the other hand mirrors its scene. */
function inThree(mirror: number): World {
  const scene = new Group();
  scene.scale.x = mirror;
  const loader = new GLTFLoader().register(() => ({ name: "no pictures", loadTexture: async () => null }) as never);
  const unmirrored = ({ x, y, z }: Vector3) => [x * mirror, y, z];
  const placeOf = (object?: Object3D) => {
    scene.updateMatrixWorld();
    return unmirrored(new Vector3().setFromMatrixPosition((object as Object3D).matrixWorld));
  };
  const vertexOf = (mesh: SkinnedMesh, index: number) => {
    const { position, skinIndex, skinWeight } = mesh.geometry.attributes;
    const rest = new Vector3().fromBufferAttribute(position, index);
    if (!mesh.isSkinnedMesh) return rest.applyMatrix4(mesh.matrixWorld);
    const sum = new Vector3();
    for (let part = 0; part < 4; part++) {
      const bone = new Matrix4().fromArray(mesh.skeleton.boneMatrices ?? [], 16 * skinIndex.getComponent(index, part));
      const moved = rest.clone().applyMatrix4(mesh.bindMatrix).applyMatrix4(bone);
      sum.addScaledVector(moved, skinWeight.getComponent(index, part));
    }
    sum.applyMatrix4(mesh.bindMatrixInverse);
    expect(mesh.applyBoneTransform(index, rest).distanceTo(sum), "as a ray sees it").toBeLessThan(MILLIMETRE);
    return sum.applyMatrix4(mesh.matrixWorld);
  };
  const see = (figure: three.Figure): Seen => {
    const meshes = () => figure.getObjectsByProperty("isMesh", true) as SkinnedMesh[];
    const marker = (joint?: Object3D) =>
      joint?.children.find(({ name }) => name === "marker") ??
      joint?.add(Object.assign(new Object3D(), { name: "marker" })).children.at(-1);
    return {
      joint: (name) => placeOf(marker(figure.joint(name))),
      weapon: () => placeOf(figure.weapon()),
      vertices() {
        scene.updateMatrixWorld();
        const shown: SkinnedMesh[] = [];
        figure.traverseVisible((object) => (object as Mesh).isMesh && shown.push(object as SkinnedMesh));
        expect(shown.length).toBe(meshes().length);
        return shown.flatMap((mesh) => {
          mesh.skeleton?.update();
          const length = Math.ceil(mesh.geometry.attributes.position.count / 50);
          return Array.from({ length }, (_, at) => unmirrored(vertexOf(mesh, 50 * at)));
        });
      },
      morphs: () => meshes().flatMap((mesh) => mesh.morphTargetInfluences ?? []),
      scale: (factor) => void figure.scale.setScalar(factor),
      ready: () => figure.ready(),
    };
  };
  return {
    show: async (body, options) =>
      see(scene.add(await three.Figure.load(body, { loader, ...options })).children.at(-1) as three.Figure),
    async stage(play) {
      const stage = await three.Stage.load(play, { loader });
      scene.add(stage);
      return {
        actors: new Map([...stage.figures].map(([id, figure]) => [id, see(figure)])),
        eye: () => placeOf(stage.camera),
        forward: () => unmirrored(new Vector3(0, 0, -1).transformDirection(stage.camera.matrixWorld)),
      };
    },
    meshCount: () => scene.getObjectsByProperty("isMesh", true).length,
  };
}

function inBabylon(mirror: number): World {
  const engine = new NullEngine();
  onTestFinished(() => engine.dispose());
  const scene = Object.assign(new Scene(engine), { useRightHandedSystem: mirror > 0 });
  const loader = { skipMaterials: true };
  const unmirrored = ({ x, y, z }: BabylonVector) => [x * mirror, y, z];
  const placeOf = (node?: TransformNode) => {
    scene.incrementRenderId();
    return unmirrored((node as TransformNode).computeWorldMatrix().getTranslation());
  };
  const see = (figure: babylon.Figure): Seen => {
    const meshes = () => figure.getChildMeshes().filter((mesh) => mesh.getTotalVertices() > 0) as BabylonMesh[];
    const marker = (parent?: TransformNode) =>
      parent?.getChildTransformNodes(true).find(({ name }) => name === "marker") ??
      Object.assign(new TransformNode("marker", scene), { parent });
    return {
      joint: (name) => placeOf(marker(figure.joint(name))),
      weapon: () => placeOf(figure.weapon()),
      vertices() {
        scene.incrementRenderId();
        return meshes()
          .sort((a, b) => a.name.localeCompare(b.name))
          .flatMap((mesh) => {
            mesh.skeleton?.prepare();
            const [numbers, world] = [mesh.getPositionData(true) ?? [], mesh.computeWorldMatrix()];
            return Array.from({ length: Math.ceil(numbers.length / 150) }, (_, at) =>
              unmirrored(BabylonVector.TransformCoordinates(BabylonVector.FromArray(numbers, 150 * at), world)),
            );
          });
      },
      morphs: () => meshes().flatMap((mesh) => [...(mesh.morphTargetManager?.influences ?? [])]),
      scale: (factor) => void figure.scaling.setAll(factor),
      ready: () => figure.ready(),
    };
  };
  return {
    show: async (body, options) => see(await babylon.Figure.load(body, scene, { loader, ...options })),
    async stage(play) {
      const { figures, camera } = await babylon.Stage.load(play, scene, { loader });
      return {
        actors: new Map([...figures].map(([id, figure]) => [id, see(figure)])),
        eye: () => unmirrored(camera.position),
        forward: () => unmirrored(camera.getDirection(BabylonVector.Forward(scene.useRightHandedSystem))),
      };
    },
    meshCount: () => scene.meshes.filter((mesh) => mesh.getTotalVertices() > 0).length,
  };
}

const gap = (a: number[], b: number[]) => Math.hypot(...a.map((value, axis) => value - b[axis]));
const widestGap = (a: number[][], b: number[][]) => Math.max(...a.map((point, index) => gap(point, b[index])));

const blendOf = (rig: string, clips: string[], more = {}) =>
  JSON.stringify({
    rig,
    inputs: [{ name: "speed", type: "float", default: 0.4 }],
    sets: [{ animations: Object.fromEntries(clips.map((clip, slot) => [`${slot}`, clip])) }],
    root: {
      name: "root",
      type: "blend1d",
      input: "speed",
      animations: clips.map((_, value) => ({ slot: `${value}`, value })),
    },
    ...more,
  });

const [STEPS, DT] = [6, 0.11];
const simulations = new Map<string, Promise<{ bones: Record<string, number[]> }[]>>();

function simulate(files: Record<string, string | Buffer>, bones: string[]) {
  const key = `${files["test.graph"]}`;
  const run = async () =>
    (await (await daemon.project(files)).post("graphs/test/simulate", { steps: STEPS, dt: DT, bones })).json.frames;
  return simulations.get(key) ?? simulations.set(key, run()).get(key);
}

const fromCorpus = (...paths: string[]) =>
  Object.fromEntries(paths.map((path) => [path, readFileSync(corpus(`models/${path}`))]));
const fromDemo = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, demo[path]]));
const blended = (files: Record<string, Buffer>, clips?: string[]) => {
  const [rig, ...others] = Object.keys(files);
  return { ...files, "test.graph": blendOf(rig, clips?.map((clip) => `${rig}#${clip}`) ?? others) };
};

const CASES = [
  ["the demo's VRM", true, () => blended(fromDemo("models/mannequin.vrm", "clips/walk.vrma", "clips/wave.vrma"))],
  ["the Knight", hasCorpus, () => blended(fromCorpus("kaykit/Knight.glb"), ["Walking_A", "Running_A"])],
  ["a VRM 0", hasCorpus, () => blended(fromCorpus("vrm/cool_loops.vrm", "vrma/idle_loop.vrma", "vrma/test.vrma"))],
  ["the Fox", hasCorpus, () => blended(fromCorpus("khronos/Fox.glb"), ["Walk", "Run"])],
] as const;

describe.each([
  ["three.js", "right", () => inThree(1)],
  ["three.js", "left", () => inThree(-1)],
  ["Babylon.js", "right", () => inBabylon(1)],
  ["Babylon.js", "left", () => inBabylon(-1)],
])("in %s, %s-handed", (_engine, hand, createWorld) => {
  test("a far character's figure shows one pose in three, with its weapon, and then all again", async () => {
    const [link, world] = [await open({ files: demo }), createWorld()];
    const [near, far] = ["near", "far"].map((id) => link.createCharacter({ id, graph: "fighter" }));
    for (const each of [near, far]) {
      each.set("speed", 3);
      each.equip("sword");
    }
    const figures = [await world.show(near), await world.show(far)];
    const countNewPoses = () => {
      let [count, last] = [0, [] as number[][]];
      for (let step = 0; step <= 6; step++) {
        link.update(DT);
        const [due, seen] = figures.map((figure) => [figure.joint(HAND), figure.weapon(), ...figure.vertices()]);
        const isNew = widestGap(seen, due) < MILLIMETRE;
        if (step && !isNew) expect(widestGap(seen, last)).toBeLessThan(MILLIMETRE);
        count += Number(step && isNew);
        last = seen;
      }
      return count;
    };
    expect([far.setDetail({ every: 0 }), far.setDetail({ without: "none" })]).toEqual([false, false]);
    expect(far.setDetail({ every: 3 })).toBe(true);
    expect(countNewPoses()).toBe(2);
    expect(far.save()).toBe(near.save());
    far.setDetail({ without: "swordArm" });
    link.update(DT);
    expect(gap(figures[0].joint(HAND), figures[1].joint(HAND))).toBeGreaterThan(0.1);
    far.setDetail();
    expect(countNewPoses()).toBe(6);
  });

  for (const [name, isHere, read] of CASES)
    test.skipIf(!isHere)(`${name} has the joints of simulate, and the skin that the engine would give it`, async () => {
      const [files, world] = [read(), createWorld()];
      const link = await open({ files });
      const hero = link.createCharacter({ id: "hero", graph: "test" });
      const bones = hero.rig?.joints.map((joint) => joint.name) ?? [];
      const [fast, plain] = [await world.show(hero), await world.show(hero, { posesNodes: true })];
      const [rest, frames] = [fast.vertices(), (await simulate(files, bones)) ?? []];
      expect(bones.length).toBeGreaterThan(20);
      expect(frames.length).toBe(STEPS);
      for (const frame of frames) {
        link.update(DT);
        expect(widestGap(fast.vertices(), plain.vertices())).toBeLessThan(MILLIMETRE);
        const wanted = bones.map((bone) => frame.bones[bone]);
        for (const seen of [fast, plain]) expect(widestGap(bones.map(seen.joint), wanted)).toBeLessThan(MILLIMETRE);
      }
      expect(widestGap(fast.vertices(), rest)).toBeGreaterThan(0.1);
    });

  test("root motion carries the figure, so that the clip looks as it was made", async () => {
    const [rig, clip] = ["models/mannequin.vrm", "clips/walk.vrma"];
    const files = { ...fromDemo(rig, clip), "test.graph": blendOf(rig, [clip]) };
    const moving = blendOf(rig, [clip], { rootMotion: { bone: "mixamorig:Hips" } });
    const link = await open({ files: { ...files, "test.graph": moving } });
    const hero = link.createCharacter({ id: "hero", graph: "test" });
    const seen = await createWorld().show(hero);
    let travel = 0;
    hero.on("move", ({ z }) => {
      travel += z;
    });
    for (const { bones } of (await simulate(files, [HAND])) ?? []) {
      link.update(DT);
      expect(gap(seen.joint(HAND), bones[HAND])).toBeLessThan(MILLIMETRE);
    }
    expect(travel).toBeGreaterThan(0.5);
  });

  test("feet, a pole and the look-at give the joints of simulate, on a figure of twice the size", async () => {
    const link = await open({ files: demo });
    const hero = link.createCharacter({ id: "hero", graph: "fighter" });
    const mirror = hand === "left" ? -1 : 1;
    const seen = await createWorld().show(hero, {
      findGround: ([x, , z]) => ({ point: [x, 0.1 - 0.3 * mirror * x - 0.2 * z, z], normal: [0.3 * mirror, 1, 0.2] }),
    });
    seen.scale(2);
    const arm = { target: [0.3, 1.2, 0.3], pole: [2, 2, 0], rotation: [0.1, 0.7, -0.1, 0.7] };
    expect([hero.reach("reach", arm.target, 1, arm), hero.lookAt([-2, 2, 2])]).toEqual([true, true]);
    const ik = [
      { chain: "reach", ...arm },
      { chain: "lookAt", target: [-2, 2, 2] },
      ...["leftFoot", "rightFoot"].map((chain) => ({ chain, target: [0, 0.05, 0], pole: [0.3, 1, 0.2] })),
    ];
    const bones = hero.rig?.joints.map((joint) => joint.name) ?? [];
    const api = await daemon.project(demo);
    const { frames } = (await api.post("graphs/fighter/simulate", { steps: 5, dt: 0.1, ik, bones })).json;
    for (const _ of frames) link.update(0.1);
    const wanted = bones.map((bone) => frames.at(-1).bones[bone].map((value: number) => 2 * value));
    expect(widestGap(bones.map(seen.joint), wanted)).toBeLessThan(MILLIMETRE);
  });

  test("morphs show, and a weapon is on its joint at its own size, whatever the figure's", async () => {
    const link = await open({ files: demo });
    const hero = link.createCharacter({ id: "hero", graph: "fighter" });
    hero.equip("sword");
    const seen = await createWorld().show(hero);
    hero.set("mood", 1);
    hero.set("attack");
    for (const scale of [1, 3, 1]) {
      seen.scale(scale);
      link.update(0.2);
      const placed = hero.placeWeapon("rightHand", new Matrix4().makeScale(scale, scale, scale).elements);
      expect(gap(seen.weapon(), placed?.matrix.slice(12, 15) ?? [])).toBeLessThan(MILLIMETRE);
      expect(gap(seen.weapon(), seen.joint(HAND))).toBeCloseTo(Math.hypot(0.08, 0.03), 4);
      expect(Math.max(...seen.morphs())).toBeCloseTo(Math.max(...hero.morphWeights()), 6);
    }
    expect(Math.max(...seen.morphs())).toBeGreaterThan(0.5);
  });

  test("an edit reloads the models, and disposing leaves nothing behind", async () => {
    const [link, world] = [await open({ files: demo }), createWorld()];
    const hero = link.createCharacter({ id: "hero", graph: "fighter" });
    const seen = await world.show(hero);
    const [bare, bareMeshes] = [seen.vertices().length, world.meshCount()];
    const settle = async () => {
      link.update(0.1);
      await seen.ready();
      return seen.vertices().length;
    };
    hero.equip("sword");
    const armed = await settle();
    link.change({ "models/sword.glb": demo["models/gate.glb"] });
    expect(await settle()).toBeGreaterThan(armed);
    link.change({ "models/sword.glb": demo["models/sword.glb"] });
    expect(await settle()).toBe(armed);
    hero.unequip();
    expect([await settle(), world.meshCount()]).toEqual([bare, bareMeshes]);

    link.change({ [GRAPH]: blendOf("models/mannequin.vrm", ["clips/wave.vrma"]) });
    await settle();
    const hand = 16 * (hero.rig?.joints.findIndex(({ name }) => name === HAND) ?? 0);
    expect(gap(seen.joint(HAND), [...hero.jointMatrices().slice(hand + 12, hand + 15)])).toBeLessThan(MILLIMETRE);
    expect(hero.rig?.path).toBe("models/mannequin.vrm");
    hero.dispose();
    expect([world.meshCount(), link.said]).toEqual([0, []]);
  });

  test("a stage puts the cast and the camera where the play has them", async () => {
    const project = await daemon.project(fromDemo(...Object.keys(demo).filter((path) => !path.endsWith("recording"))));
    const link = await open({ url: daemon.url, project: project.project, token: await daemon.token("game") });
    const [play, world] = [link.createPlay("gate"), createWorld()];
    const stage = await world.stage(play);
    expect([...stage.actors.keys()].sort()).toEqual(["guard", "traveller"]);
    const inWorld = ([x, y, z]: number[]) => [-x, y, z];
    for (const time of [1.5, 5, 10.6]) {
      play.seek(time);
      link.update(0);
      const { actors, camera } = (await project.get(`plays/gate/state?t=${time}`)).json;
      for (const [id, seen] of stage.actors) {
        const [left, right] = [seen.joint("mixamorig:LeftUpLeg"), seen.joint("mixamorig:RightUpLeg")];
        const heading = (Math.atan2(left[2] - right[2], left[0] - right[0]) * 180) / Math.PI;
        expect(gap([(left[0] + right[0]) / 2, 0, (left[2] + right[2]) / 2], inWorld(actors[id].position))).toBeLessThan(
          0.1,
        );
        expect(Math.abs(((heading - actors[id].heading + 900) % 360) - 180)).toBeLessThan(20);
      }
      const [eye, target] = [stage.eye(), inWorld(camera.target)];
      expect(gap(eye, inWorld(camera.position))).toBeLessThan(MILLIMETRE);
      const reached = stage.forward().map((value, axis) => eye[axis] + value * gap(eye, target));
      expect(gap(reached, target)).toBeLessThan(0.01);
    }
    const guard = stage.actors.get("guard") as Seen;
    await guard.ready();
    expect(gap(guard.weapon(), guard.joint("mixamorig:Spine2"))).toBeCloseTo(Math.hypot(0.15, 0.2, 0.14), 3);
    play.dispose();
    await waitFor("an empty scene", () => world.meshCount() === 0);
  });
});

test.skipIf(!hasCorpus)(
  "a model's buffer and picture come from beside it, and an edit to either reloads it",
  async () => {
    const files = fromCorpus("kaykit/sword_1handed.gltf", "kaykit/sword_1handed.bin", "kaykit/knight_texture.png");
    const link = await open({ files });
    const pictures: string[] = [];
    const loader = new GLTFLoader().register(({ json }) => {
      pictures.push(json.images[0].uri);
      return { name: "no pictures", loadTexture: async () => null } as never;
    });
    const prop = await three.Prop.load(link, "kaykit/sword_1handed.gltf", { loader });
    const first = prop.model;
    expect(pictures).toEqual([`data:image/png;base64,${files["kaykit/knight_texture.png"].toString("base64")}`]);
    link.change({ "kaykit/knight_texture.png": null });
    await waitFor("the new model", () => prop.model !== first);
    expect(link.said).toEqual([expect.stringMatching(/needs the picture knight_texture\.png/)]);
    link.change({ "kaykit/sword_1handed.bin": null });
    await waitFor("the fault", () => link.said.some((line) => /can't be shown.*sword_1handed\.bin/.test(line)));
    expect(prop.children.length).toBe(1);
  },
);

test("a VRM that the game loaded with three-vrm is driven in place", async () => {
  const files = CASES[0][2]();
  const link = await open({ files });
  const gltf = await loadInThree(join(DEMO, "models/mannequin.vrm"));
  const { vrmCore: vrm } = gltf.userData;
  vrm.humanoid.autoUpdateHumanBones = false;
  const hero = link.createCharacter({ id: "hero", graph: "test" });
  expect((await three.Figure.load(hero, { gltf })).model).toBe(gltf.scene);
  for (const { bones } of (await simulate(files, hero.rig?.joints.map(({ name }) => name) ?? [])) ?? []) {
    link.update(DT);
    vrm.update(DT);
    const hand = vrm.humanoid.getRawBoneNode("rightHand").getWorldPosition(new Vector3());
    expect(gap(hand.toArray(), bones[HAND])).toBeLessThan(MILLIMETRE);
  }
});
