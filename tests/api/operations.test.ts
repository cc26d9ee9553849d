import { describe, expect, test } from "vitest";
import { useDaemon } from "./support";
import { graph, weapon } from "./support/samples";

const daemon = useDaemon();
const near = (...values: number[]) => values.map((value) => expect.closeTo(value, 9));

describe("resolved", () => {
  test("gives the default posture, or one by its id or name in any case", async () => {
    const api = await daemon.project({ "sword.smweapon": weapon() });
    expect((await api.get("weapons/sword/resolved")).json).toEqual({
      posture: "held",
      attachmentPoint: "hand.r",
      translation: [0, 0.25, 0],
      rotation: near(0, Math.SQRT1_2, 0, Math.SQRT1_2),
      scale: [1, 1, 1],
    });
    // qY · qZ · qX at 90° each is (1 + j)(1 + k)(1 + i) / √8 = (i + j) / √2.
    for (const posture of ["STOWED", "on+the+back"])
      expect((await api.get(`weapons/sword/resolved?posture=${posture}`)).json).toEqual({
        posture: "stowed",
        attachmentPoint: "RightHandSocket",
        translation: [0, 0, 0],
        rotation: near(Math.SQRT1_2, Math.SQRT1_2, 0, 0),
        scale: [2, 1, 1],
      });
  });

  test.each([
    ["GET", "weapons/sword/resolved?posture=stowd", 404, /"stowed"/],
    ["GET", "weapons/axe/resolved", 404, /axe/],
    ["GET", "weapons/sword/simulate", 404, /no route/],
    ["POST", "weapons/sword/resolved", 405, /GET/],
  ])("%s %s gets %i", async (method, path, status, detail) => {
    const api = await daemon.project({ "sword.smweapon": weapon() });
    expect((await api.request(method, path)).json).toMatchObject({ status, detail: expect.stringMatching(detail) });
  });
});

describe("simulate", () => {
  const plan = { steps: 6, dt: 0.25, inputs: [{ step: 2, set: { speed: 3 } }] };

  test("gives each step's inputs, states and events", async () => {
    const api = await daemon.project({ "hero.graph": graph() });
    const { frames } = (await api.post("graphs/hero/simulate", plan)).json;
    expect(frames.map(({ step, time, inputs }) => [step, time, inputs.speed])).toEqual(
      [0, 1, 2, 3, 4, 5].map((step) => [step, (step + 1) / 4, step < 2 ? 0 : 3]),
    );
    expect(frames[0].active).toEqual([
      { path: "root/idle", weight: 1, phase: 0.25, clips: [{ slot: "idle", weight: 1 }] },
    ]);
    expect(frames.map(({ events }) => events.map(({ name }) => name).join())).toEqual(["", "", "go", "", "", ""]);
    expect(frames[3].active.map(({ weight }) => weight)).toEqual([0.5, 0.5]);
    expect(frames[5].active).toMatchObject([{ path: "root/walk", weight: 1 }]);
  });

  test("runs the edited graph, or with ?at= the earlier one", async () => {
    const api = await daemon.project({ "hero.graph": graph() });
    await api.store({ "hero.graph": graph("speed >= 5") });
    const last = async (query) => (await api.post(`graphs/hero/simulate${query}`, plan)).json.frames[5].active[0].path;
    expect([await last(""), await last("?at=1")]).toEqual(["root/idle", "root/walk"]);
  });

  test.each([
    ["{", 400, /Line 1/],
    [{ dt: 0.1 }, 422, /"steps"/],
    [{ steps: "6", dt: 0.1 }, 422, /"steps"/],
    [{ steps: -1, dt: 0.1 }, 422, /"steps"/],
    [{ ...plan, sead: 1 }, 422, /"seed"/],
    [{ ...plan, set: "plan" }, 422, /"plain"/],
    [{ ...plan, inputs: [{ step: 0, set: { sped: 1 } }] }, 422, /"speed"/],
    [{ ...plan, inputs: [{ step: 0, set: { speed: true } }] }, 422, /a number/],
  ])("%j gets %i", async (body, status, detail) => {
    const api = await daemon.project({ "hero.graph": graph() });
    const reply = await api.post("graphs/hero/simulate", body);
    expect(reply.json).toMatchObject({ status, detail: expect.stringMatching(detail) });
  });
});
