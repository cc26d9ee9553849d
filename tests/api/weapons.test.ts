import { readFileSync } from "node:fs";
import { createVRMAnimationClip } from "@pixiv/three-vrm-animation";
import { AnimationMixer, Euler, MathUtils, Matrix4, type Object3D, Quaternion, Vector3 } from "three";
import { describe, expect, test } from "vitest";
import { corpus, hasCorpus, useDaemon } from "./support";
import { ANYWAY, weapon } from "./support/samples";
import { distance, loadInThree } from "./support/three";

const daemon = useDaemon();
const rig = (...names: string[]) => ({ asset: { version: "2.0" }, nodes: names.map((name) => ({ name })) });

describe("posture actions", () => {
  async function start(document: object = weapon()) {
    const api = await daemon.project({ "sword.smweapon": document });
    const act = (body: object) => api.patch("weapons/sword/postures", body);
    const read = async () => (await api.get("weapons/sword")).json;
    return { api, act, read, ids: async () => (await read()).postures.map(({ id }) => id) };
  }

  test("add copies the default posture to the end, and duplicate puts a copy after the original", async () => {
    const { act, read } = await start();
    const [held, stowed] = weapon().postures;
    await act({ action: "setDefault", posture: "on the back" });
    await act({ action: "add" });
    await act({ action: "duplicate", posture: "HELD" });
    await act({ action: "duplicate", posture: "held" });
    await act({ action: "add", id: "block", name: "Block" });
    expect(await read()).toEqual({
      ...weapon(),
      defaultPostureId: "stowed",
      postures: [
        held,
        { ...held, id: "held_copy_2", name: "Held Copy 2" },
        { ...held, id: "held_copy", name: "Held Copy" },
        stowed,
        { ...stowed, id: "posture_3", name: "Posture 3" },
        { ...stowed, id: "block", name: "Block" },
      ],
    });
  });

  test("delete passes the default on, and keeps the last posture", async () => {
    const { act, read, ids } = await start();
    expect((await act({ action: "delete", posture: "held" })).status).toBe(200);
    expect((await read()).defaultPostureId).toBe("stowed");
    expect((await act({ action: "delete", posture: "stowed" })).json).toMatchObject({
      status: 422,
      diagnostics: [{ code: "last-posture" }],
    });
    expect(await ids()).toEqual(["stowed"]);
  });

  test.each([
    [{ action: "add", id: "On The Back" }, 422],
    [{ action: "add", name: " " }, 422],
    [{ action: "delete" }, 422],
    [{ action: "remove", posture: "held" }, 422],
    [{ action: "setDefault", posture: "hled" }, 404],
  ])("%j gets %i and changes nothing", async (body, status) => {
    const { act, read } = await start();
    expect((await act(body)).status).toBe(status);
    expect(await read()).toEqual(weapon());
  });

  test("they work on a legacy weapon, and on unsaved text", async () => {
    const { api, act, ids } = await start({ id: "sword", attachmentTransform: { scaleX: 0.5 } });
    const call = { method: "PATCH", route: "postures", body: { action: "setDefault", posture: "Default" } };
    expect((await api.post("unsaved", { path: "sword.smweapon", call })).json.result).toEqual([
      { op: "add", path: "/defaultPostureId", value: "default" },
    ]);
    await act({ action: "add" });
    expect(await ids()).toEqual(["default", "posture_2"]);
    expect((await api.get("weapons/sword/resolved?posture=posture_2")).json.scale).toEqual([0.5, 1, 1]);
  });
});

test("each template makes a weapon with no problems", async () => {
  const { items } = (await daemon.api.get("templates/weapons?name=Training+Sword!&model=blade")).json;
  const melee = ["default", "ready", "attack", "carry"];
  expect(items.map(({ document }) => document.postures.map(({ id }) => id))).toEqual([
    ["default"],
    melee,
    [...melee, "right_hand", "left_hand_preview", "block"],
  ]);
  for (const { document } of items) {
    const api = await daemon.project({ "blade.glb": "" });
    expect((await api.post("weapons", document)).json).toMatchObject({
      path: "resources/weapons/weapon_training_sword.smweapon",
      diagnostics: [],
    });
  }
  expect((await daemon.api.get("templates/graphs")).json.items).toEqual([]);
});

describe("across files", () => {
  const files = {
    "arms/sword.smweapon": { ...weapon(), colliders: [{ name: "held" }] },
    "arms/sword.backlot.json": {
      previewRig: "hero",
      events: [
        { event: "draw", posture: "HELD" },
        { event: "stow", posture: "On the back" },
      ],
    },
    "blade.glb": "",
    "hero.gltf": rig("hand.r", "RightHandSocket"),
  };

  test("a joint is checked against the preview rig as that changes", async () => {
    const api = await daemon.project(files);
    expect((await api.get("problems")).json.items).toEqual([]);
    await api.store({ "hero.gltf": rig("hand_r", "RightHandSocket") });
    expect((await api.get("problems")).json.items).toMatchObject([
      { code: "unknown-joint", pointer: "/postures/0/attachmentPoint", message: expect.stringMatching(/"hand_r"\?/) },
    ]);
    expect((await api.get("weapons/sword/placed")).json).toMatchObject({
      fallback: expect.stringContaining("hand.r"),
      translation: [0, 0.25, 0],
    });
    for (const path of ["hero.gltf", "blade.glb"]) expect((await api.delete(`files/${path}`, ANYWAY)).status).toBe(409);
  });

  test("two files with one id are both warned of, until one goes", async () => {
    const api = await daemon.project({ ...files, "copy.smweapon": weapon() });
    expect((await api.get("problems")).json.items).toMatchObject([{ code: "repeated-id" }, { code: "repeated-id" }]);
    await api.patch("weapons/copy", { id: "other" });
    expect((await api.get("problems")).json.items).toEqual([]);
    await api.patch("weapons/copy", { id: "sword" });
    expect((await api.get("problems")).json.items).toHaveLength(2);
    await api.delete("files/copy.smweapon", ANYWAY);
    expect((await api.get("problems")).json.items).toEqual([]);
  });

  test("a weapon is no user of itself", async () => {
    const api = await daemon.project({ ...files, "plain.smweapon": weapon("club") });
    expect((await api.get("references/arms/sword.smweapon")).json).toEqual({
      usedBy: [],
      uses: [{ path: "blade.glb", pointer: "/modelAssetId" }],
    });
    await api.post("renames", { path: "plain.smweapon", pointer: "/postures/0/id", to: "up" });
    expect((await api.get("weapons/club")).json.defaultPostureId).toBe("up");
    expect((await api.delete("weapons/sword", ANYWAY)).status).toBeLessThan(300);
  });

  test("renaming rewrites what means that posture or file, and nothing else", async () => {
    const api = await daemon.project(files);
    const cue = { actor: "hero", action: "equip", start: 0 };
    await api.store({
      "duel.json": { actors: [{ id: "hero" }], timeline: [{ ...cue, weapon: "sword", posture: "held" }] },
    });
    const rename = (pointer: string, to: string) => api.post("renames", { path: "arms/sword.smweapon", pointer, to });
    expect((await rename("/postures/0/id", "STOWED")).status).toBe(409);
    await rename("/colliders/0/name", "edge");
    await rename("/postures/0/name", "In hand");
    expect((await api.get("weapons/sword")).json.defaultPostureId).toBe("held");
    await rename("/postures/0/id", "ready");
    await rename("/postures/1/name", "Away");
    await rename("/id", "sabre");
    await api.post("renames", { path: "hero.gltf", to: "rigs/knight.gltf" });
    await api.post("renames", { path: "blade.glb", to: "steel.glb" });
    await api.post("renames", { path: "arms/sword.smweapon", to: "sabre.smweapon" });
    expect((await api.get("weapons/sabre")).json).toMatchObject({ defaultPostureId: "ready", modelAssetId: "steel" });
    expect((await api.get("plays/duel")).json.timeline).toEqual([{ ...cue, weapon: "sabre", posture: "ready" }]);
    expect((await api.get("files/sabre.backlot.json")).json).toEqual({
      previewRig: "knight",
      events: [
        { event: "draw", posture: "ready" },
        { event: "stow", posture: "Away" },
      ],
    });
    expect((await api.get("problems")).json.items).toEqual([]);
  });

  test.each([
    ["rig=nobody", 404, /"nobody"/],
    ["rig=blade", 422, /blade.glb/],
    ["clip=Walk", 404, /no clip "Walk"/],
    ["time=soon", 422, /"time"/],
    ["posture=x", 404, /no posture/],
  ])("placed?%s gets %i", async (query, status, detail) => {
    const api = await daemon.project(files);
    const { json } = await api.get(`weapons/sword/placed?${query}`);
    expect(json).toMatchObject({ status, detail: expect.stringMatching(detail) });
  });

  test("an unsaved side file picks the rig", async () => {
    const tall = { ...rig(), nodes: [{ name: "hand.r", translation: [0, 2, 0] }] };
    const api = await daemon.project({ ...files, "tall.gltf": tall });
    const unsaved = [{ path: "arms/sword.backlot.json", text: '{"previewRig": "tall"}' }];
    const { json } = await api.post("unsaved", {
      path: "arms/sword.smweapon",
      files: unsaved,
      call: { route: "placed" },
    });
    expect(json.result).toMatchObject({ rig: "tall.gltf", model: "blade.glb", translation: [0, 2.25, 0] });
  });
});

describe.skipIf(!hasCorpus)("on real rigs, it is within 0.1 mm of three.js", () => {
  const transform = (offset: number[], degrees: number[], scale: number[]) => ({
    fields: Object.fromEntries(
      Object.entries({ offset, rotation: degrees, scale }).flatMap(([key, values]) =>
        values.map((value, axis) => [key + "XYZ"[axis], value]),
      ),
    ),
    matrix: new Matrix4().compose(
      new Vector3(...offset),
      new Quaternion().setFromEuler(new Euler(...degrees.map(MathUtils.degToRad), "YZX")),
      new Vector3(...scale),
    ),
  });
  const posture = transform([0.1, 0.2, -0.3], [20, 61, -35], [0.5, 0.5, 0.5]);
  const collider = transform([0, 0.43, -0.5], [10, 0, 80], [0.2, 0.8, 0.4]);
  const axe = (joint: string) => ({
    id: "axe",
    postures: [{ id: "held", name: "Held", attachmentPoint: joint, transform: posture.fields }],
    colliders: ["box", "sphere"].map((shape) => ({ name: shape, shape, transform: collider.fields })),
  });

  function expectOn(joint: Object3D, placed) {
    const unit = new Vector3(1, 1, 1);
    const expected = new Matrix4()
      .compose(joint.getWorldPosition(new Vector3()), joint.getWorldQuaternion(new Quaternion()), unit)
      .multiply(posture.matrix);
    const [box, sphere] = placed.colliders;
    const tip = (matrix: Matrix4) => unit.clone().applyMatrix4(matrix);
    const parts = [
      new Vector3(...placed.translation),
      new Quaternion(...placed.rotation),
      new Vector3(...placed.scale),
    ];
    expect(placed.fallback).toBeUndefined();
    expect(tip(new Matrix4().fromArray(placed.matrix)).distanceTo(tip(expected))).toBeLessThan(1e-4);
    expect(tip(new Matrix4().compose(...parts)).distanceTo(tip(expected))).toBeLessThan(1e-4);
    expect(distance(box.centre, new Vector3().applyMatrix4(expected.multiply(collider.matrix)))).toBeLessThan(1e-4);
    expect(tip(new Matrix4().fromArray(box.matrix)).distanceTo(tip(expected))).toBeLessThan(1e-4);
    expect(distance(box.halfExtents, new Vector3(0.05, 0.2, 0.1))).toBeLessThan(1e-4);
    expect(sphere.radius).toBeCloseTo(0.2, 4);
  }

  const nodeCalled = (gltf, name: string) => gltf.nodes[gltf.parser.json.nodes.findIndex((node) => node.name === name)];

  test("the Knight, in its own clips and at three times its size", async () => {
    const path = corpus("models/kaykit/Knight.glb");
    const api = await daemon.project({ "axe.smweapon": axe("handslot.r") });
    await api.put("files/knight.glb", readFileSync(path));
    const knight = await loadInThree(path);
    for (const [clip, time, scale] of [
      ["1H_Melee_Attack_Chop", 0.41, 1],
      ["Running_A", 0.27, 3],
    ] as const) {
      const mixer = new AnimationMixer(knight.scene);
      mixer.clipAction(knight.animations.find(({ name }) => name === clip)).play();
      mixer.setTime(time);
      knight.scene.scale.setScalar(scale);
      const { json } = await api.get(`weapons/axe/placed?rig=knight&clip=${clip}&time=${time}&scale=${scale}`);
      expectOn(nodeCalled(knight, "handslot.r"), json);
      mixer.stopAllAction();
    }
  });

  test("a VRM 0 avatar, at rest and in a retargeted clip", async () => {
    const [avatarPath, clipPath] = [corpus("models/vrm/cool_loops.vrm"), corpus("models/vrma/test.vrma")];
    const api = await daemon.project({ "axe.smweapon": axe("mixamorig:RightHand") });
    await api.put("files/avatar.vrm", readFileSync(avatarPath));
    await api.put("files/wave.vrma", readFileSync(clipPath));
    const avatar = await loadInThree(avatarPath);
    const hand = nodeCalled(avatar, "mixamorig:RightHand");
    expectOn(hand, (await api.get("weapons/axe/placed?rig=avatar")).json);
    const vrm = avatar.userData.vrmCore;
    const [animation] = (await loadInThree(clipPath)).userData.vrmAnimations;
    animation.lookAtTrack = null;
    const mixer = new AnimationMixer(vrm.scene);
    mixer.clipAction(createVRMAnimationClip(animation, vrm)).play();
    mixer.setTime(0.4);
    const rest = hand.getWorldPosition(new Vector3());
    vrm.humanoid.update();
    expect(hand.getWorldPosition(new Vector3()).distanceTo(rest)).toBeGreaterThan(0.05);
    expectOn(hand, (await api.get("weapons/axe/placed?rig=avatar&clip=wave.vrma&time=0.4")).json);
  });

  test("a real weapon fits the rig with Mixamo's names", async () => {
    const text = readFileSync(corpus("weapons/3999cded/player_weapon.smweapon"), "utf8");
    const api = await daemon.project({ "player_weapon.smweapon": text, "battleaxe1.glb": "" });
    await api.put("files/fighter1.vrm", readFileSync(corpus("models/vrm/cool_loops.vrm")));
    expect((await api.get("problems")).json.items).toEqual([]);
    const { json } = await api.get("weapons/weapon_player_weapon/placed?posture=Posture+2");
    expect(json).toMatchObject({ rig: "fighter1.vrm", colliders: [{ radius: expect.closeTo(0.4, 5) }] });
  });
});
