import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type Client, corpus, hasCorpus, ROOT, run, temporaryFolder, useDaemon } from "./support";
import { ANYWAY, play } from "./support/samples";

const daemon = useDaemon();

async function demo() {
  const api = await daemon.project({});
  const env = { BACKLOT_URL: api.url, BACKLOT_TOKEN: api.token ?? "" };
  const folder = temporaryFolder();
  cpSync(join(ROOT, "examples/demo/project"), folder, { recursive: true });
  const pushed = await run("backlot", ["push", folder, "--project", api.project], { env });
  expect(pushed.status, pushed.stderr).toBe(0);
  return api;
}

// A player that knows only what openapi.yaml says of the compiled form.

function sample({ keys, names }, time: number): number[] {
  if (!keys.length) return names.map(() => 0);
  const passed = keys.filter((key) => key[0] <= time).length;
  const [before, after] = [keys[Math.max(passed - 1, 0)], keys[Math.min(passed, keys.length - 1)]];
  const share = before === after ? 0 : (time - before[0]) / (after[0] - before[0]);
  return before.slice(1).map((value, i) => value + (after[i + 1] - value) * share);
}

const inForce = (time: number) => (each) => each.start <= time && time < (each.end ?? Infinity);

function face(kind: string, parts) {
  const weights = {};
  for (const [tracks, time] of parts)
    sample(tracks[kind], time).forEach((value, i) => {
      const name = tracks[kind].names[i];
      if (value > 0) weights[name] = Math.min((weights[name] ?? 0) + value, 1);
    });
  return weights;
}

function actorAt({ cues, mouths }, actor, time: number) {
  const own = cues.filter((cue) => cue.actor === actor.id).filter(inForce(time));
  const line = own.find((cue) => cue.action === "speak");
  const parts = actor.expressions.map((tracks) => [tracks, time]);
  if (line?.mouth) parts.unshift([mouths[line.mouth], time - line.start]);
  return {
    position: sample(actor.position, time),
    heading: sample(actor.heading, time)[0],
    clips: actor.clips.filter(inForce(time)).map(({ clip, path, layer, start, from, to, loops, weight }) => {
      const played = loops && to > from ? (time - start) % (to - from) : Math.min(time - start, to - from);
      return { clip, path, layer, time: from + played, weight: sample(weight, time)[0] };
    }),
    speech: line ? { text: line.text, audio: line.audio, time: time - line.start } : null,
    face: { vrm: face("vrm", parts), arkit: face("arkit", parts) },
    weapons: Object.fromEntries(own.filter((cue) => cue.weapon).map((cue) => [cue.slot, cue.weapon])),
  };
}

function stateAt(compiled, time: number) {
  const { duration, actors, camera } = compiled;
  return {
    time,
    duration,
    actors: Object.fromEntries(actors.map((actor) => [actor.id, actorAt(compiled, actor, time)])),
    camera:
      camera && camera.start <= time
        ? {
            position: sample(camera.position, time),
            target: sample(camera.target, time),
            fov: sample(camera.fov, time)[0],
          }
        : null,
  };
}

async function expectSameStates(api: Client, name: string, steps: number) {
  const compiled = (await api.get(`plays/${name}/cues`)).json;
  const between = Array.from({ length: steps }, (_, i) => (compiled.duration * 1.1 * (i + 0.37)) / steps);
  for (const time of new Set([...between, ...compiled.cues.map((cue) => cue.start)]))
    expect((await api.get(`plays/${name}/state?t=${time}`)).json).toEqual(stateAt(compiled, time));
}

test("the compiled form gives exactly the state that the server does", async () => {
  const api = await demo();
  await expectSameStates(api, "gate", 25);
  const { set, files, cues, mouths } = (await api.get("plays/gate/cues")).json;
  expect(set).toBe("models/gate.glb");
  expect([...files.filter((file) => !file.path), ...cues.filter((cue) => cue.missing)]).toEqual([]);
  expect(Object.values(mouths).map(({ format }) => format)).toEqual(["rhubarb", "rhubarb", "loudness"]);
  const { size, length, loudness } = files.find((file) => file.role === "audio");
  expect(length).toBeCloseTo((size - 44) / 2 / 11025, 9);
  expect(Math.max(...loudness.keys.map((key) => key[1]))).toBe(1);

  // The walk covers 1.4 m in its second, and starts with its hips swung by 7°.
  const step = { clip: "clips/walk.vrma" };
  const actor = { id: "a", vrm: "models/mannequin.vrm", startRotation: { y: 90 } };
  await api.store({ "chain.json": { actor, sequence: [step, step, { clip: "clips/wave.vrma", from: 20 }] } });
  const [x, , z] = (await api.get("plays/chain/state?t=2")).json.actors.a.position;
  expect([x, z]).toEqual([expect.closeTo(2.8, 4), expect.closeTo(0, 4)]);
  await expectSameStates(api, "chain", 8);
});

test.skipIf(!hasCorpus).each(["traffic_scene", "chain", "chain_walk2"])("so it does for the real %s", async (name) => {
  const api = await daemon.project({ [`${name}.json`]: readFileSync(corpus(`plays/${name}.json`)) });
  await expectSameStates(api, name, 6);
});

test("its references are listed, guarded, renamed and checked", async () => {
  const api = await demo();
  const text = async () => (await api.get("files/plays/gate.json")).text;
  const before = await text();
  const problems = async () =>
    (await api.get("problems")).json.items.filter(({ path }) => path === "plays/gate.json").map(({ code }) => code);
  const sword = "resources/weapons/sword.smweapon";
  for (const path of ["models/gate.glb", "models/mannequin.vrm", "clips/idle.vrma", "audio/answer.json", sword])
    expect((await api.delete(`files/${path}`, ANYWAY)).json.usedBy, path).toContain("plays/gate.json");

  const postures = (await api.get(`files/${sword}`)).json.postures.map(({ id }) => id);
  for (const renaming of [
    { path: "audio", to: "voices" },
    { path: "clips/walk.vrma", to: "clips/stroll.vrma" },
    { path: "models/gate.glb", to: "sets/castle.glb" },
    { path: sword, pointer: "/id", to: "sabre" },
    { path: sword, pointer: `/postures/${postures.indexOf("sheathed")}/id`, to: "away" },
  ])
    expect((await api.post("renames", renaming)).status, renaming.to).toBeLessThan(300);
  expect(await text()).toBe(
    before
      .replaceAll('"audio/', '"voices/')
      .replaceAll("walk.vrma", "stroll.vrma")
      .replace('"gate"', '"castle"')
      .replaceAll('"sword"', '"sabre"')
      .replaceAll('"sheathed"', '"away"'),
  );
  expect(await problems()).toEqual([]);

  await api.delete("files/voices/pass.wav?force=true", ANYWAY);
  expect(await problems()).toEqual(["missing-file"]);
  const { cues } = (await api.get("plays/gate/cues")).json;
  expect(cues.filter((cue) => cue.missing)).toMatchObject([{ action: "speak", audio: null, duration: 1 }]);
});

test("state takes any time from 0, also for unsaved text", async () => {
  const api = await daemon.project({ "p.json": play() });
  expect((await api.get("plays/p/state")).json.actors.hero.position).toEqual([0, 0, 0]);
  for (const t of ["-1", "soon", "1e999"]) expect((await api.get(`plays/p/state?t=${t}`)).status).toBe(422);
  const files = [{ path: "p.json", text: JSON.stringify(play()).replace('"z":4', '"z":8') }];
  const { json } = await api.post("unsaved?t=0.5", { path: "p.json", files, call: { route: "state" } });
  expect(json.result.actors.hero.position).toEqual([0, 0, 2]);
});

const demoFile = (path: string) => readFileSync(join(ROOT, "examples/demo/project", path));

test("a cut-short WAV, a clip with a key that is no number, and a mouth that can't move are named", async () => {
  const whole = demoFile("audio/pass.wav");
  const piped = Buffer.from(whole);
  piped.writeUInt32LE(0xffffffff, piped.indexOf("data") + 4);
  const clip = demoFile("clips/wave.vrma");
  const size = clip.readUInt32LE(12);
  const { animations, accessors, bufferViews } = JSON.parse(clip.toString("utf8", 20, 20 + size));
  const keys = accessors[animations[0].samplers[0].output];
  clip.writeFloatLE(Number.NaN, 28 + size + (bufferViews[keys.bufferView].byteOffset ?? 0) + (keys.byteOffset ?? 0));
  const api = await daemon.project({
    "short.wav": whole.subarray(0, whole.length / 2),
    "piped.wav": piped,
    "wave.vrma": clip,
    "hero.vrm": demoFile("models/mannequin.vrm"),
    "crate.glb": demoFile("models/crate.glb"),
    "scene.json": {
      actors: [
        { id: "hero", vrm: "hero.vrm" },
        { id: "crate", vrm: "crate.glb" },
      ],
      timeline: [
        { actor: "hero", audio: "short.wav" },
        { actor: "hero", clip: "wave.vrma" },
        { actor: "crate", audio: "piped.wav" },
        { actor: "crate", audio: "piped.wav", start: 20 },
      ],
    },
  });
  const found = (await api.get("problems")).json.items.filter(({ path }) => path === "scene.json");
  expect(found.map(({ code, pointer }) => `${code} ${pointer}`).sort()).toEqual([
    "cut-short /timeline/0/audio",
    "no-mouth /actors/1/vrm",
    "unusable-file /timeline/1/clip",
  ]);
});

test("an offset skips the beginning of a clip, and shortens its cue", async () => {
  const events = [{}, { offset: 0.5 }, { offset: 0.5, loop: true }];
  const api = await daemon.project({
    "wave.vrma": demoFile("clips/wave.vrma"),
    "scene.json": {
      actors: events.map((_, id) => ({ id: `${id}` })),
      timeline: events.map((event, id) => ({ actor: `${id}`, clip: "wave.vrma", ...event })),
    },
  });
  const { cues, actors } = (await api.get("plays/scene/cues")).json;
  expect(cues.map(({ duration }) => cues[0].duration - duration)).toEqual([0, expect.closeTo(0.5, 9), 0]);
  expect(actors.map(({ clips }) => clips.find(({ path }) => path === "wave.vrma").from)).toEqual([0, 0.5, 0]);
});

test("a voice on one channel alone moves the mouth as it does on both", async () => {
  /** A second of 16-bit stereo, whose second half is loud on the channels given. */
  function stereo(left: number, right: number) {
    const wav = Buffer.alloc(44 + 32000);
    wav.write("RIFF\0\0\0\0WAVEfmt ");
    wav.write("data", 36);
    const header = { 4: wav.length - 8, 16: 16, 20: 0x20001, 24: 8000, 28: 32000, 32: 0x100004, 40: 32000 };
    for (const [at, value] of Object.entries(header)) wav.writeUInt32LE(value, Number(at));
    for (let frame = 4000; frame < 8000; frame++)
      for (const [channel, level] of [left, right].entries())
        wav.writeInt16LE(frame % 2 ? level : -level, 44 + frame * 4 + channel * 2);
    return wav;
  }
  const sounds = { "both.wav": stereo(9000, 9000), "right.wav": stereo(0, 9000), "silent.wav": stereo(0, 0) };
  const timeline = Object.keys(sounds).map((audio, index) => ({ actor: "a", audio, start: index * 2 }));
  const api = await daemon.project({ ...sounds, "scene.json": { actors: [{ id: "a" }], timeline } });
  const { cues, mouths } = (await api.get("plays/scene/cues")).json;
  const [both, right, silent] = cues.map(({ mouth }) => mouths[mouth].vrm);
  expect(right).toEqual(both);
  expect(right).not.toEqual(silent);
});
