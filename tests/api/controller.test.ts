// A third-person controller on bought clips, measured through `simulate`. Lengths are metres.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Vector3 } from "three";
import { beforeAll, describe, expect, test } from "vitest";
import { type Client, corpus, hasCorpus, ROOT, useDaemon } from "./support";

const daemon = useDaemon();
const LIBRARY = "AnimationLibrary_Godot_Standard";
const FEET = [
  { chain: "leftFoot", ankle: "DEF-foot.L", toe: "DEF-toe.L", down: "left", up: "leftUp" },
  { chain: "rightFoot", ankle: "DEF-foot.R", toe: "DEF-toe.R", down: "right", up: "rightUp" },
];
const SOLES = FEET.flatMap(({ ankle, toe }) => [ankle, toe]);

interface Frame {
  time: number;
  events: { name: string; path: string; window?: string }[];
  active: { path: string }[];
  bones: Record<string, number[]>;
}

let api: Client;
let joints: string[];
const simulate = async (request: object): Promise<Frame[]> =>
  (await api.post("graphs/controller/simulate", request)).json.frames;
const place = (frame: Frame, bone: string) => new Vector3().fromArray(frame.bones[bone]);
const fires = (frame: Frame, event: string) => frame.events.some(({ name }) => name === event);
const report = (what: string, metres: number) =>
  process.env.BACKLOT_FIGURES && console.log(`${what}: ${(100 * metres).toFixed(2)} cm`);

describe.skipIf(!hasCorpus)("a controller on the Quaternius pack", () => {
  beforeAll(async () => {
    const pack = [".gltf", ".bin"].map((end) => [
      LIBRARY + end,
      readFileSync(corpus(`../packs/quaternius/${LIBRARY}${end}`)),
    ]);
    const graph = readFileSync(join(ROOT, "tests/cases/controller/controller.graph"));
    api = await daemon.project({ ...Object.fromEntries(pack), "controller.graph": graph });
    joints = (await api.get(`rigs/${LIBRARY}.gltf`)).json.joints.map(({ name }) => name);
  });

  test("has no warnings", async () => {
    expect((await api.get("problems")).json.items.filter(({ severity }) => severity !== "info")).toEqual([]);
  });

  // The clips are in place, so the game moves the character at `speed`. It is a walk at 1.09 and a jog at 5.9.
  // The walk's left stride is 4 cm shorter than its right, which the curve `haste` makes up for.
  test.each([0.6, 1.09, 1.2, 1.4, 1.7, 2, 2.5, 3, 4, 5, 5.9])("a planted foot holds at %f m/s", async (speed) => {
    const frames = await simulate({ steps: 720, dt: 1 / 144, inputs: [{ step: 0, set: { speed } }], bones: SOLES });
    const slides = FEET.flatMap(({ toe, down, up }) =>
      frames.flatMap((frame, first) => {
        const last = frames.findIndex((later, i) => i > first && fires(later, up));
        if (!fires(frame, down) || last < 0) return [];
        const path = frames.slice(first, last).map((each) => {
          const { x, z } = place(each, toe);
          return new Vector3(x, 0, z + speed * each.time);
        });
        return Math.max(...path.map((point) => point.distanceTo(path[0])));
      }),
    );
    report(`slide at ${speed} m/s`, Math.max(...slides));
    expect(slides.length).toBeGreaterThanOrEqual(3);
    expect(Math.max(...slides)).toBeLessThan(0.02);
  });

  // In a step of 1 ms no clip moves a joint by 2 cm, so a longer move is a jump.
  test.each([
    ["a walk", { speed: 2 }, "move"],
    ["a jump", { jump: true }, "jump"],
    ["a fall", { airborne: true }, "fall"],
    ["a swing", { attack: true }, "swing1"],
    ["a hit", { hurt: true }, "flinch"],
    ["the sword's set", "sword", "idle"],
    ["the pistol's set", "pistol", "idle"],
  ])("no joint jumps into %s", async (what, change, state) => {
    const script = typeof change === "string" ? "sets" : "inputs";
    const frames = await simulate({ steps: 300, dt: 0.001, [script]: [{ step: 10, set: change }], bones: joints });
    const moved = (from: number, to: number) =>
      Math.max(...joints.map((joint) => place(frames[from], joint).distanceTo(place(frames[to], joint))));
    report(`at the switch to ${what}`, moved(9, 10));
    expect(moved(9, 10)).toBeLessThan(0.001);
    expect(Math.max(...frames.slice(1).map((_, i) => moved(i, i + 1)))).toBeLessThan(0.02);
    expect(moved(9, 299)).toBeGreaterThan(0.02);
    expect(frames[20].active.map(({ path }) => path.split("/").at(-1))).toContain(state);
  });

  const tilted = (x: number, z: number) => {
    const [sine, cosine] = [Math.sin((25 * Math.PI) / 180), Math.cos((25 * Math.PI) / 180)];
    return FEET.map(() => ({ target: [0, 0, 0], pole: [x * sine, cosine, z * sine] }));
  };
  const stepped = (...heights: number[]) => heights.map((y) => ({ target: [0, y, 0], pole: [0, 1, 0] }));

  test.each([
    ["a step up to the left", stepped(0.2, 0)],
    ["a step down to the right", stepped(0, -0.2)],
    ["a slope ahead", tilted(0, -1)],
    ["a slope behind", tilted(0, 1)],
    ["a slope to the side", tilted(1, 0)],
  ])("heels and toes are as far from %s as from a level floor", async (what, grounds) => {
    let worst = 0;
    for (const speed of [0, 1.09]) {
      const request = { steps: 45, dt: 1 / 30, inputs: [{ step: 0, set: { speed } }], bones: SOLES };
      const level = await simulate(request);
      const frames = await simulate({ ...request, ik: FEET.map(({ chain }, i) => ({ chain, ...grounds[i] })) });
      for (const [i, { ankle, toe }] of FEET.entries()) {
        const [point, normal] = [grounds[i].target, grounds[i].pole].map((each) => new Vector3().fromArray(each));
        const planted = [...level.keys()].filter((step) => place(level[step], toe).y < 0.03);
        expect(planted.length).toBeGreaterThan(10);
        for (const step of planted)
          for (const bone of [ankle, toe]) {
            const height = place(frames[step], bone).sub(point).dot(normal);
            worst = Math.max(worst, Math.abs(height - place(level[step], bone).y));
          }
      }
    }
    report(what, worst);
    expect(worst).toBeLessThan(0.01);
  });

  test.each([30, 60, 144])("a press anywhere in a window gives one next swing at %i Hz", async (rate) => {
    const run = (presses: number[], steps: number) =>
      simulate({ steps, dt: 1 / rate, inputs: presses.map((step) => ({ step, set: { attack: true } })) });
    const swings = async (presses: number[]) =>
      (await run(presses, 3 * rate)).flatMap(({ events }) =>
        events.map(({ name }) => name).filter((name) => name.startsWith("swing")),
      );
    const presses = [1];
    for (const expected of [
      ["swing1", "swing2"],
      ["swing1", "swing2", "swing3"],
    ]) {
      const frames = await run(presses, 2 * rate);
      const [opens, closes] = ["open", "close"].map((edge) =>
        frames.findLastIndex(({ events }) => events.some(({ name, window }) => name === "combo" && window === edge)),
      );
      expect(closes - opens).toBeGreaterThan(rate / 4);
      for (let step = opens; step <= closes; step++)
        expect(await swings([...presses, step]), `step ${step}`).toEqual(expected);
      for (const step of [opens - 1, closes + 1])
        expect(await swings([...presses, step]), `step ${step}`).toEqual(expected.slice(0, -1));
      presses.push(opens);
    }
  });

  test("the aim offset takes the hand up and down, and leaves the legs alone", async () => {
    const [down, level, up] = await Promise.all(
      [-1, 0, 1].map(async (pitch) => {
        const inputs = [{ step: 0, set: { aiming: 1, pitch } }];
        return (await simulate({ steps: 10, dt: 0.1, set: "pistol", inputs, bones: ["DEF-hand.R", ...SOLES] }))[9];
      }),
    );
    expect(place(up, "DEF-hand.R").y - place(level, "DEF-hand.R").y).toBeGreaterThan(0.2);
    expect(place(level, "DEF-hand.R").y - place(down, "DEF-hand.R").y).toBeGreaterThan(0.2);
    for (const bone of SOLES) expect(up.bones[bone]).toEqual(down.bones[bone]);
  });
});
