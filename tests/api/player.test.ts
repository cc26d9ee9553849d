// The web player on Babylon's NullEngine, against the daemon.
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine";
import { LoadSceneAsync } from "@babylonjs/core/Loading/sceneLoader";
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode";
import { Logger } from "@babylonjs/core/Misc/logger";
import { SceneSerializer } from "@babylonjs/core/Misc/sceneSerializer";
import { Scene } from "@babylonjs/core/scene";
import { NodeIO } from "@gltf-transform/core";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { type Actor, PlayController, ServerSource, TimelineEngine } from "../../web/src/player";
import { runtime, startRuntime } from "../../web/src/runtime/runtime";
import { type Client, corpus, hasCorpus, ROOT, useDaemon } from "./support";

await startRuntime();

Logger.LogLevels = Logger.ErrorLogLevel;
const daemon = useDaemon({ flags: ["--demo"] });
let demo: Client;
beforeAll(() => {
  demo = daemon.api.in("demo");
});

function emptyScene(isRightHanded = false) {
  const scene = Object.assign(new Scene(new NullEngine()), { useRightHandedSystem: isRightHanded });
  new FreeCamera("own", Vector3.Zero(), scene);
  onTestFinished(() => scene.getEngine().dispose());
  return scene;
}

async function perform(api: Client, name: string, scene = emptyScene()) {
  let now = 0;
  const source = new ServerSource(api);
  const controller = new PlayController(scene, source, { now: () => now });
  await controller.load(await source.cues(name));
  const advance = (seconds: number) => {
    now += seconds;
    scene.onBeforeRenderObservable.notifyObservers(scene);
  };
  return { controller, source, scene, advance, actor: (id: string) => controller.actors.get(id) as Actor };
}

const near = (values: number[], digits = 4) => values.map((value) => expect.closeTo(value, digits));
const placeOf = (node?: TransformNode) => (node as TransformNode).computeWorldMatrix(true).getTranslation();
const morph = ({ avatar }: Actor, expression: string) => {
  const name = avatar?.rig.expressions?.find((each) => each.name === expression)?.binds[0]?.morphTarget ?? expression;
  const { node, index } = avatar.rig.morphTargets.find((each) => each.name === name);
  return avatar.model.morphTargets(node, index)[0].influence;
};

async function expectState(api: Client, name: string, controller: PlayController) {
  const { actors, camera } = (await api.get(`plays/${name}/state?t=${controller.time}`)).json;
  expect(controller.shot ?? null).toEqual(camera);
  for (const [id, { root, state }] of controller.actors) {
    const { position, heading, clips, face, speech, weapons } = actors[id];
    expect(placeOf(root).asArray()).toEqual(near(position));
    const angle = (heading * Math.PI) / 180;
    expect(root.forward.asArray()).toEqual(near([Math.sin(angle), 0, Math.cos(angle)]));
    expect(
      state.clips.map(({ span: { clip, path, layer }, time, weight }) => ({ clip, path, layer, time, weight })),
    ).toEqual(clips);
    expect([state.face, state.speech?.cue.text, Object.fromEntries(state.weapons)]).toEqual([
      face,
      speech?.text,
      weapons,
    ]);
  }
}

test("playing and seeking both agree with the server, and playing fires each cue once", async () => {
  const { controller, advance } = await perform(demo, "gate");
  expect(controller.notices).toEqual([]);
  const fired = [];
  controller.onCue.add((cue) => fired.push(cue));
  const pose = () => [...controller.actors.values()].flatMap(({ avatar }) => avatar.joints.map(placeOf));
  const seen = new Map();
  controller.play();
  while (controller.isPlaying) {
    advance(0.43);
    await expectState(demo, "gate", controller);
    seen.set(controller.time, pose());
  }
  expect(controller.time).toBe(controller.duration);
  for (const [time, joints] of [...seen].reverse()) {
    controller.seek(time);
    expect(pose()).toEqual(joints);
  }
  expect(fired).toEqual((await demo.get("plays/gate/cues")).json.cues);
});

test("a mouth moves with its own line, and a live feed takes a face over for a second", async () => {
  const { controller, actor } = await perform(demo, "gate");
  for (const { actor: id, start, duration, text } of controller.timeline.performance.cues.filter((cue) => cue.audio)) {
    const other = actor(id === "guard" ? "traveller" : "guard");
    const openings = Array.from({ length: 30 }, (_, step) => {
      controller.seek(start + (duration * step) / 30);
      expect([morph(other, "aa"), controller.subtitles]).toEqual([0, [{ actor: id, text }]]);
      return morph(actor(id), "aa") + morph(actor(id), "ee") + morph(actor(id), "oh");
    });
    expect(Math.max(...openings) - Math.min(...openings)).toBeGreaterThan(0.5);
  }
  controller.stop();
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  controller.driveFace("guard", { jawOpen: 0.6, eyeBlink_L: 7 });
  expect(["aa", "blinkLeft", "blinkRight"].map((name) => morph(actor("guard"), name))).toEqual(near([0.6, 1, 0]));
  vi.advanceTimersByTime(1000);
  expect(morph(actor("guard"), "aa")).toBe(0);
});

test("audio that only the browser can measure opens the mouth by its loudness", async () => {
  const timeline = [{ actor: "a", start: 1, duration: 2, audio: "line.ogg" }];
  const api = await daemon.project({
    "line.ogg": Buffer.from("OggS".padEnd(64)),
    "p.json": { actors: [{ id: "a" }], timeline },
  });
  const loudness = {
    "line.ogg": {
      keys: [
        [0, 0],
        [1, 1],
      ],
    },
  };
  const engine = new TimelineEngine((await api.get("plays/p/cues")).json, loudness);
  expect(engine.actorAt("a", 1.5).face).toEqual({ vrm: { aa: 0.5 }, arkit: { jawOpen: 0.35 } });
});

test("saved cues with any one value damaged never stop the runtime", async () => {
  const cues = (await demo.get("plays/gate/cues")).json;
  const junk = [null, -1, 1e300, "", "BODY", [], [[]], {}, { keys: [[1]], names: Array(60).fill("aa") }];
  let tries = 0;
  // The first two items of a list stand for the rest.
  function damage(holder: object) {
    for (const [key, value] of Object.entries(holder).slice(0, Array.isArray(holder) ? 2 : undefined)) {
      for (const each of [junk[tries++ % junk.length], junk[(tries * 4) % junk.length]]) {
        holder[key] = each;
        const handle = runtime.call("bl_page_create_timeline", JSON.stringify(cues), "{}");
        const actors = Array.isArray(cues.actors) ? cues.actors.length : 0;
        for (const time of [0, 3.5]) {
          for (let actor = 0; actor < actors; actor++) runtime.json("bl_page_actor_at", handle, actor, time);
          runtime.call("bl_page_shot_at", handle, time);
        }
        runtime.call("bl_flat_release", handle);
      }
      holder[key] = value;
      if (value && typeof value === "object") damage(value);
    }
  }
  damage(cues);
  expect(tries).toBeGreaterThan(200);
  expect(new TimelineEngine(cues).shotAt(4)).toEqual((await demo.get("plays/gate/state?t=4")).json.camera);
});

test("an avatar with ARKit shapes in place of expressions speaks with those", async () => {
  const io = new NodeIO();
  const model = await io.read(join(ROOT, "examples/demo/project/models/mannequin.glb"));
  const mesh = model
    .getRoot()
    .listMeshes()
    .find((each) => each.listPrimitives()[0].listTargets().length > 0);
  for (const primitive of mesh.listPrimitives())
    primitive
      .listTargets()
      .forEach((target, index) => void target.setName(["JawOpen", "eyeBlink_L"][index] ?? `other${index}`));
  const timeline = [{ actor: "a", audio: "audio/challenge.wav", lipSync: "audio/challenge.json" }];
  await demo.store({
    "arkit.glb": await io.writeBinary(model),
    "arkit.json": { actors: [{ id: "a", vrm: "arkit.glb" }], timeline },
  });
  const { controller, actor } = await perform(demo, "arkit");
  // Rhubarb's D, the widest.
  controller.seek(2.14);
  expect(morph(actor("a"), "JawOpen")).toBeCloseTo(0.7);
  controller.driveFace("a", { eyeBlinkLeft: 0.5 });
  expect(["JawOpen", "eyeBlink_L"].map((name) => morph(actor("a"), name))).toEqual([0, 0.5]);
  await controller.dispose();
});

test("a clip whose keys are in a file beside it plays, and one that fits no joint is named", async () => {
  const io = new NodeIO();
  const model = await io.read(join(ROOT, "examples/demo/project/models/mannequin.glb"));
  const { json, resources } = await io.writeJSON(model, { basename: "moves" });
  // Other names alone would leave a humanoid that is found by its shape.
  const nodes = json.nodes.map((node, index) => ({ ...node, name: `other${index}`, translation: [0, 0, 0] }));
  const strange = { ...json, nodes };
  strange.animations = json.animations.filter(({ name }) => name === "run");
  const cast = { whole: "models/mannequin.glb#run", apart: "moves.gltf#run", unfit: "strange.gltf#run" };
  const actors = Object.entries(cast).map(([id, idleClip]) => ({ id, vrm: "models/mannequin.glb", idleClip }));
  await demo.store({
    ...resources,
    "moves.gltf": json,
    "strange.gltf": strange,
    "apart.json": { actors, timeline: [] },
  });
  const { controller, actor } = await perform(demo, "apart");
  controller.seek(0.2);
  const [whole, apart, unfit] = Object.keys(cast).map((id) => placeOf(actor(id).avatar.bone("leftFoot")).asArray());
  expect(apart).toEqual(near(whole));
  expect(unfit).not.toEqual(near(whole, 2));
  expect(controller.notices).toEqual([
    "The clip strange.gltf#run moves nothing of unfit's avatar models/mannequin.glb.",
  ]);
  await controller.dispose();
});

test.each([false, true])(
  "in a chain the hips stay over the actor, who faces ahead (right-handed: %s)",
  async (isRight) => {
    const step = { clip: "clips/walk.vrma" };
    const actor = { id: "a", vrm: "models/mannequin.vrm", startRotation: { y: 90 } };
    await demo.store({ [`chain${isRight}.json`]: { actor, sequence: [step, step, step] } });
    const { controller, actor: find } = await perform(demo, `chain${isRight}`, emptyScene(isRight));
    for (const time of [0.5, 0.99, 1.05, 1.15, 2.5]) {
      controller.seek(time);
      const at = (bone: string) => placeOf(find("a").avatar.bone(bone));
      // The walk covers 1.4 m a second. Facing +X in a left-handed world, the right hand is towards -Z.
      expect([at("hips").x, at("hips").z]).toEqual(near([1.4 * time * (isRight ? -1 : 1), 0], 1));
      expect(at("rightHand").z).toBeLessThan(-0.1);
    }
  },
);

test("a weapon shows on its joint only while it is held", async () => {
  const actors = [{ id: "a", vrm: "models/mannequin.vrm", idleClip: "clips/idle.vrma", startRotation: { y: 70 } }];
  const timeline = [{ start: 1, duration: 1, actor: "a", action: "equip", weapon: "sword", posture: "ready" }];
  await demo.store({ "armed.json": { actors, timeline } });
  const { controller, scene, actor } = await perform(demo, "armed");
  const [sword] = scene.getTransformNodeByName("weapon").getChildren() as TransformNode[];
  const shown = [0.5, 2.5, 1.5].map((time) => controller.seek(time) ?? sword.isEnabled());
  expect(shown).toEqual([false, false, true]);
  expect(Vector3.Distance(placeOf(sword), placeOf(actor("a").avatar.bone("rightHand")))).toBeLessThan(0.15);
});

test("a new version loads only what is new, what is missing gets a stand-in, and nothing is left behind", async () => {
  const scene = emptyScene();
  const { controller, source, actor } = await perform(demo, "gate", scene);
  const read = vi.spyOn(source, "read");
  const gate = (await demo.get("files/plays/gate.json")).json;
  gate.actors[1].vrm = "models/nobody.vrm";
  gate.timeline.push({ actor: "guard", clip: "clips/walkInPlace.vrma" });
  await demo.store({ "recast.json": gate });
  const loading = controller.load(await source.cues("recast"));
  expect(() => controller.play()).toThrow("not loaded yet");
  await loading;
  expect(read.mock.calls).toEqual([["clips/walkInPlace.vrma"]]);
  expect(controller.notices).toEqual([expect.stringMatching(/nobody.vrm is missing.* stand-in/)]);
  expect(
    actor("traveller")
      .root.getChildMeshes()
      .map(({ name }) => name),
  ).toContain("mouth");
  await expectState(demo, "recast", controller);

  read.mockRejectedValue(new Error("The network is down."));
  const other = new PlayController(scene, source);
  await other.load(await source.cues("gate"));
  expect(other.notices).toContain("models/mannequin.vrm can't be used. The network is down.");
  read.mockRestore();
  await other.load(await source.cues("gate"));
  expect(other.notices).toEqual([]);

  controller.takesCamera = true;
  expect(controller.takesCamera).toBe(true);
  expect(scene.activeCamera).toBe(controller.camera);
  await Promise.all([controller.dispose(), other.dispose()]);
  expect([scene.meshes, scene.transformNodes, scene.skeletons].map(({ length }) => length)).toEqual([0, 0, 0]);
  expect(scene.activeCamera.name).toBe("own");
});

test("a controller that is disposed of while its play is being fetched loads nothing", async () => {
  const [scene, source] = [emptyScene(), new ServerSource(demo)];
  const controller = new PlayController(scene, source);
  const fetching = source.cues("gate");
  await controller.dispose();
  await controller.load(await fetching);
  expect([controller.isReady, scene.meshes.length, scene.transformNodes.length]).toEqual([false, 0, 0]);
});

function babylonFile() {
  const scene = emptyScene();
  CreateBox("altar", {}, scene).position.set(3, 0, 1);
  new TransformNode("stage", scene).position.set(100, 0, 0);
  return SceneSerializer.Serialize(scene);
}

test("a .babylon file is a set, without the pictures that the project lacks", async () => {
  const materials = [{ name: "stone", id: "stone", diffuseTexture: { name: "stone.png" } }];
  const lights = [{ name: "lamp", id: "lamp", type: 2, projectionTexture: { name: "grate.png" } }];
  await demo.store({
    "sets/temple.babylon": JSON.stringify({ ...babylonFile(), materials, lights }),
    "rite.json": { metadata: { environment: "temple" }, actors: [{ id: "a" }], timeline: [] },
  });
  const { controller, scene } = await perform(demo, "rite");
  expect(controller.notices).toEqual(
    ["stone.png", "grate.png"].map((name) => expect.stringContaining(`needs the picture ${name}`)),
  );
  const altar = scene.getMeshByName("altar");
  expect([altar.isEnabled(), altar.getTotalVertices(), placeOf(altar).asArray()]).toEqual([true, 24, [3, 0, 1]]);
  expect(scene.activeCamera.name).toBe("own");
});

describe("the built package", () => {
  beforeAll(() => void execFileSync("make", ["player"], { cwd: ROOT }), 120_000);

  test("its script performs at a node of a .babylon scene, with a viewer's token", async () => {
    await import("../../web/src/player/babylon-set");
    const { default: PlayScript } = await import(join(ROOT, "build/player/PlayScript.ts"));
    expect(Object.keys(await import(join(ROOT, "build/player/index.js")))).toEqual(
      expect.arrayContaining(["PlayController", "ServerSource", "TimelineEngine", "record"]),
    );
    const cues = (await demo.get("plays/gate/cues")).json;
    const { TimelineEngine: Packed } = await import(join(ROOT, "build/player/index.js"));
    expect(new Packed(cues).shotAt(4)).toEqual((await demo.get("plays/gate/state?t=4")).json.camera);
    const file = `data:${JSON.stringify(babylonFile())}`;
    const scene = await LoadSceneAsync(file, emptyScene().getEngine(), { pluginExtension: ".babylon" });
    const script = new PlayScript(scene.getTransformNodeByName("stage"));
    await Object.assign(script, { url: daemon.url, token: await daemon.token("viewer", "demo") }).onStart();
    expect([script.controller.isPlaying, script.controller.notices]).toEqual([true, []]);
    script.controller.seek(4);
    const [x, y, z] = (await demo.get("plays/gate/state?t=4")).json.actors.traveller.position;
    expect(placeOf(scene.getTransformNodeByName("traveller")).asArray()).toEqual(near([x + 100, y, z]));
    expect([scene.activeCamera.name, scene.getNodeByName("Gatehouse")]).toEqual(["play camera", null]);
    await script.onStop();
    expect(scene.meshes.map(({ name }) => name)).toEqual(["altar"]);
  });

  test.each([
    ["nodenext", "nodenext"],
    ["esnext", "bundler"],
  ])("has its types where modules are %s", (module, resolution) => {
    const game = join(ROOT, "build/player/game.ts");
    onTestFinished(() => rmSync(game));
    const lines = [
      'import { PlayController } from "backlot-player";',
      "// @ts-expect-error A type that can't be found would take anything.",
      "new PlayController(3, {} as never);",
    ];
    writeFileSync(game, lines.join("\n"));
    const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", module, "--moduleResolution", resolution];
    expect(spawnSync("npx", ["tsc", ...flags, game], { cwd: ROOT, encoding: "utf8" })).toMatchObject({
      stdout: "",
      status: 0,
    });
  });
});

describe.skipIf(!hasCorpus)("with real files", () => {
  const avatars = ["cool_loops", "cryptovoxels", "debug_robot", "VRMC_materials_mtoon_UV_Animation_Test"];
  const pairs = [
    ...avatars.map((name) => [`vrm/${name}.vrm`, ["vrma/idle_loop.vrma", "vrma/test.vrma"]] as const),
    ["kaykit/Knight.glb", ["kaykit/Knight.glb#Running_A"]] as const,
    ["khronos/Fox.glb", ["khronos/Fox.glb#Run"]] as const,
  ];
  const filesOf = (paths: string[]) =>
    Object.fromEntries(paths.map((path) => [path, readFileSync(corpus(`models/${path}`))]));

  test.each(pairs)("%s takes its clips as core poses them", async (vrm, clips) => {
    const api = await daemon.project(filesOf([vrm, ...clips.map((clip) => clip.replace(/#.*/, ""))]));
    const timeline = clips.map((clip, index) => ({ start: index * 20, actor: "a", clip }));
    await api.store({ "p.json": { actors: [{ id: "a", vrm }], timeline } });
    const { controller, actor } = await perform(api, "p");
    const { avatar } = actor("a");
    expect(controller.notices).toEqual([]);
    for (const { clip, start, duration } of controller.timeline.performance.cues) {
      const root = { type: "timed", input: "phase", slot: "clip" };
      const graph = { rig: vrm, inputs: [{ name: "phase" }], sets: [{ animations: { clip } }], root };
      // Core keeps a clip as 30 or more poses a second, so the two are compared on those.
      const times = [0.4, 0.6, 0.8].map((share) => Math.round(duration * share * 30) / 30);
      const inputs = times.map((time, step) => ({ step, set: { phase: time / duration } }));
      const { json } = await api.post("unsaved", {
        path: "g.graph",
        files: [{ path: "g.graph", text: JSON.stringify(graph) }],
        call: { method: "POST", route: "simulate", body: { steps: 3, dt: 0.01, inputs, pose: true } },
      });
      times.forEach((time, step) => {
        controller.seek(start + time);
        const { transforms, morphs } = json.result.frames[step].pose;
        avatar.joints.forEach((joint, index) => {
          // One that is not in the file's scene is not loaded.
          if (!joint) return;
          const { name, position, rotationQuaternion } = joint;
          const cosine = Math.abs(Quaternion.Dot(rotationQuaternion, Quaternion.FromArray(transforms, index * 10 + 3)));
          expect(2 * Math.acos(Math.min(cosine, 1)), `${basename(clip)} ${name}`).toBeLessThan(0.01);
          const theirs = Vector3.FromArray(transforms, index * 10);
          expect(Vector3.Distance(position, theirs), name).toBeLessThan(0.001 * (1 + theirs.length()));
        });
        const targets = avatar.rig.morphTargets ?? [];
        expect(targets.map(({ node, index }) => avatar.model.morphTargets(node, index)[0].influence)).toEqual(
          near(morphs, 2),
        );
      });
    }
  });

  test("a VRM 0 avatar walks a chain forwards, with its hips over its place", async () => {
    const api = await daemon.project(filesOf(["vrm/cool_loops.vrm"]));
    await api.store({
      "walk.vrma": readFileSync(join(ROOT, "examples/demo/project/clips/walk.vrma")),
      "p.json": {
        actor: { id: "a", vrm: "vrm/cool_loops.vrm" },
        sequence: [{ clip: "walk.vrma" }, { clip: "walk.vrma" }],
      },
    });
    const { controller, actor } = await perform(api, "p");
    controller.seek(1.7);
    await expectState(api, "p", controller);
    const [place, hips] = [placeOf(actor("a").root), placeOf(actor("a").avatar.bone("hips"))];
    expect(place.z).toBeGreaterThan(1);
    expect([hips.x, hips.z]).toEqual(near([place.x, place.z], 1));
    expect(placeOf(actor("a").avatar.bone("rightHand")).x).toBeGreaterThan(0.1);
  });
});
