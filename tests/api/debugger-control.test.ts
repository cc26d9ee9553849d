import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Peer, run, useDaemon, waitFor, writeFiles } from "./support";
import { ALWAYS, NEVER, runner, startArena, unsaved, Watcher } from "./support/games";
import { ANYWAY, weapon } from "./support/samples";

const daemon = useDaemon();

async function begin(...flags: string[]) {
  const project = await daemon.project({ "hero.graph": NEVER, "blade.glb": "", "sword.smweapon": weapon() });
  const arena = await startArena(daemon, project, ...flags);
  const viewer = project.as(await daemon.token("viewer"));
  return { project, arena, viewer, one: await Watcher.join(project) };
}

describe("controls", () => {
  test("pause and step act on one instance, and the game goes on", async () => {
    const { project, one, arena } = await begin();
    const [same, other] = [await Watcher.join(project), await Watcher.join(project, "fighter-2")];
    await one.control("pause");
    const { step } = await same.editor.next("controls", (controls) => controls.paused);
    await other.frame((frame) => frame.step > step + 10);
    await one.control("step", { value: 3 });
    await same.editor.next("controls", (controls) => controls.paused && controls.step === step + 3);
    await other.frame((frame) => frame.step > step + 30);
    await one.editor.drain();
    for (const { frames } of [one, same])
      expect(frames.map((frame) => frame.step)).toEqual([...Array(step + 4).keys()]);

    await one.control("timeScale", { value: 0.5 });
    await one.control("resume");
    const [before, after] = [await one.frame(), await one.frame()];
    expect((after.time - before.time) / (after.step - before.step)).toBeCloseTo(1 / 120, 9);
    await arena.stop();
  });

  test.each([
    ["breakOnState", "root/run"],
    ["breakOnEvent", "go"],
    ["breakWhen", "speed > 50"],
  ])("%s stops at the frame", async (action, name) => {
    const { one, arena } = await begin();
    await one.control(action, { name });
    await one.control("input", { name: "speed", value: 100.1 });
    const stop = await one.editor.next("controls", (controls) => controls.paused);
    expect(stop.stoppedBy).toEqual({ action, name });
    expect(one.frames.slice(-2)).toMatchObject([
      { active: [{ path: "root/idle" }] },
      { step: stop.step, inputs: { speed: 100.1 }, active: [{ path: "root/run" }], events: [{ name: "go" }] },
    ]);
    await arena.stop();
  });

  test("each lasts as long as the editor that sent it", async () => {
    const { project, viewer, one, arena } = await begin();
    const [two, watcher] = [await Watcher.join(project), await Watcher.join(viewer)];
    await one.control("state", { name: "root/run" });
    await one.control("set", { name: "heavy" });
    await two.control("set", { name: "heavy" });
    await one.control("input", { name: "ammo", value: -70000 });
    expect(await one.frame()).toMatchObject({ set: "heavy", inputs: { ammo: -70000 }, active: [{ path: "root/run" }] });
    await one.control("pause");
    expect(await one.ask("control", { action: "input", name: "sped", value: 1 })).toMatchObject({ code: "refused" });
    expect(await one.ask("control", { action: "jump" })).toMatchObject({ code: "refused" });

    const [listed] = (await viewer.get("games/arena/instances")).json.items;
    expect(listed).toMatchObject({ path: "hero.graph", controls: { paused: true }, watchers: { length: 3 } });
    expect(await (await Peer.join(project, "editor")).next("controls")).toMatchObject({ paused: true });
    const controls = async () => (await viewer.get("games/arena/instances")).json.items[0].controls;
    const onlyOfTwo = { paused: false, controls: [{ action: "set", name: "heavy" }] };
    await one.editor.close();
    await expect.poll(controls).toMatchObject(onlyOfTwo);

    const three = await Watcher.join(project);
    await three.control("breakWhen", { name: "ammo < -5" });
    await three.control("input", { name: "ammo", value: -9 });
    await expect.poll(controls).toMatchObject({ paused: true, stoppedBy: { action: "breakWhen" } });
    await three.editor.close();
    await expect.poll(controls).toMatchObject(onlyOfTwo);
    two.editor.socket.terminate();
    expect((await watcher.frame((frame) => frame.set === "plain")).inputs.ammo).toBeGreaterThanOrEqual(0);

    await watcher.editor.close();
    const alone = await Watcher.join(project);
    await alone.control("pause");
    alone.editor.socket.terminate();
    await waitFor(
      "the watcher to go",
      async () => !(await viewer.get("games/arena/instances")).json.items[0].watchers[0],
    );
    await (await Watcher.join(viewer)).frame();
    await arena.stop();
  });

  test.each([
    ["a viewer", [], "wrong-role", 403],
    ["an editor of a game that refuses control", ["--control", "no"], "unsupported", 409],
  ])("%s only watches", async (_, flags, code, status) => {
    const { project, viewer, arena } = await begin(...flags);
    const client = flags.length ? project : viewer;
    const watcher = await Watcher.join(client);
    await watcher.frame();
    const requests = { control: { action: "pause" }, script: { text: 'a = "b"' }, try: { files: [] } };
    for (const [type, fields] of Object.entries(requests))
      expect(await watcher.ask(type, fields)).toMatchObject({ code, for: type });
    expect((await client.post("games/arena/script", requests.script)).status).toBe(status);
    expect((await client.put("games/arena/trial", requests.try)).status).toBe(status);
    expect((await watcher.ask("why-not")).answers).toMatchObject([{ to: "root/run" }]);
    await arena.stop();
  });
});

test("weapon statements run by message, by REST and from the terminal", async () => {
  const { project, one, arena } = await begin();
  const equipped = (weaponId: string, posture: string) =>
    one.editor.next(
      "weapon.attached",
      (m) => m.instance === "fighter-2" && m.weapon === weaponId && m.posture === posture,
    );
  const script = (text: string) => one.editor.ask({ type: "script", game: one.game, text });
  expect(await script('blade = "sword"')).toMatchObject({ done: true, statements: 1 });
  const text = '"fighter-2".weapon = blade; "fighter-2".weapon.posture = "stowed"';
  expect((await project.post("games/arena/script", { text })).json).toEqual({ done: true, statements: 2 });
  await equipped("sword", "stowed");
  expect(await script("nobody.weapon = empty")).toMatchObject({
    done: false,
    line: 1,
    reason: expect.stringMatching(/nobody/),
  });

  const debug = (commands: string) =>
    run("backlot", ["debug", "--project", project.project, "--do", commands], { env: daemon.env });
  expect(await debug('"fighter-1".weapon = "axe"; pause')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/failed .*axe/),
  });
  expect(await one.editor.next("weapon.failed")).toMatchObject({ instance: "fighter-1", weapon: "axe" });
  const { status, stdout } = await debug("break event go; input speed 101; wait; clear input speed; step 2; wait");
  expect([status, stdout]).toEqual([0, expect.stringMatching(/paused at step \d+ by breakOnEvent go/)]);
  const steps = [...stdout.matchAll(/paused at step (\d+)/g)].map((match) => Number(match[1]));
  expect((steps.at(-1) ?? 0) - (steps[0] ?? 0)).toBe(2);
  await arena.stop();
});

describe("an edit that is tried", () => {
  const blocker = async (watcher: Watcher) => {
    // An answer first, so that the frames from before the change have all come.
    await watcher.ask("why-not");
    const { step } = await watcher.frame();
    return (await watcher.ask("why-not", { step })).answers[0].sentence;
  };

  test("reaches one game, outlives a bad one and a commit, and ends with its editor", async () => {
    const { project, one, arena } = await begin();
    const second = await startArena(daemon, project, "--name", "second");
    const { game } = await one.editor.next("game.joined", ({ name }) => name === "second");
    const other = await Watcher.join(project, "fighter-1", { game });
    const author = await Peer.join(project, "editor", { name: "Author" });
    const attempt = (content: unknown) =>
      author.ask({ type: "try", game: one.game, files: unsaved("hero.graph", content) });

    expect(await attempt(runner("speed > 200"))).toMatchObject({ type: "reply" });
    expect(await one.editor.next("trial")).toMatchObject({ paths: ["hero.graph"], name: "Author" });
    expect(await attempt(runner("sped > 1"))).toMatchObject({
      code: "refused",
      message: expect.stringMatching(/hero\.graph:1:\d+: .*sped/),
    });
    const seq = await project.store({ "axe.smweapon": weapon("axe") });
    await one.editor.next("applied", (applied) => applied.game === one.game && applied.seq === seq);
    expect([await blocker(one), await blocker(other)]).toEqual([
      expect.stringMatching(/> 200/),
      expect.stringMatching(/> 100/),
    ]);
    expect((await project.get("games/arena")).json).toMatchObject({
      applied: seq,
      rejected: null,
      trial: { name: "Author" },
    });

    author.socket.terminate();
    await one.editor.next("trial", ({ paths }) => paths.length === 0);
    await waitFor("the saved graph", async () => /> 100/.test(await blocker(one)));
    await Promise.all([arena.stop(), second.stop()]);
  });

  test("is committed unless someone has changed the file, or is dropped", async () => {
    const { project, one, arena } = await begin();
    expect((await project.put("games/arena/trial", { files: unsaved("../hero.graph", NEVER) })).status).toBe(400);
    expect(
      (await project.put("games/arena/trial", { files: unsaved("hero.graph", runner("speed > 200")) })).status,
    ).toBe(204);
    const { revision } = (await project.put("graphs/hero", runner("speed > 300"), ANYWAY)).json;
    await one.editor.next("applied", ({ seq }) => seq === revision);
    expect((await project.post("games/arena/trial/commit")).status).toBe(412);
    expect((await project.delete("games/arena/trial")).status).toBe(204);
    expect(await blocker(one)).toMatch(/> 300/);
    expect((await project.post("games/arena/trial/commit")).json.code).toBe("no-trial");

    const file = join(writeFiles({ "mine.graph": JSON.stringify(ALWAYS) }), "mine.graph");
    const flags = ["debug", "--project", project.project, "--do", `try "${file}"; commit Always run`];
    expect((await run("backlot", flags, { env: daemon.env })).status).toBe(0);
    await one.inState("root/run");
    expect((await project.get("files/hero.graph")).text).toBe(JSON.stringify(ALWAYS));
    expect((await project.get("commits")).json.items[0].message).toBe("Always run");
    expect((await project.get("games/arena")).json.trial).toBeUndefined();
    await arena.stop();
  });
});

test("a stalled editor and a game's malformed frames disturb nobody else", async () => {
  const { project, one, arena } = await begin();
  const stalled = await Watcher.join(project, "fighter-1");
  const broken = await Peer.join(project, "game", { name: "broken" });
  broken.send(
    { type: "instance.added", instance: "x", graph: "hero" },
    { type: "layout", instance: "x", stream: 7, inputs: [{ name: "speed", type: "float" }], nodes: [{ path: "a" }] },
  );
  await broken.drain();
  stalled.editor.send({ type: "attach", game: broken.id, instance: "x" });
  await broken.next("debugger.attached");

  // By the manual: step 3, time 0.5, set 0, speed 1.5, node 0 at weight 1 and phase 0.000005, one event twice.
  const good = Buffer.from(
    "010700 03 000000000000e03f 00 0000c03f 01 00c0843d0500 01 0165 0161 c0843d 02".replaceAll(" ", ""),
    "hex",
  );
  broken.socket.send(good);
  const event = { name: "e", path: "a", weight: 1 };
  expect(await stalled.editor.next("frame", ({ instance }) => instance === "x")).toMatchObject({
    ...{ step: 3, time: 0.5, inputs: { speed: 1.5 }, events: [event, event] },
    active: [{ path: "a", weight: 1, phase: 0.000005, clips: [] }],
  });
  stalled.editor.socket.pause();
  const bad = [...good.keys()].map((size) => good.subarray(0, size));
  bad.push(Buffer.concat([good, good]), Buffer.from(good).fill(8, 1, 2), Buffer.from(good).fill(1, 18, 19));
  bad.push(Buffer.from(good).fill(0xff, 13, 17));
  for (const bytes of bad) broken.socket.send(bytes);
  for (let i = 0; i < 16; i++) broken.send({ type: "frame", instance: "x", padding: "x".repeat(900_000) });
  expect((await broken.drain()).map(({ code }) => code)).toEqual(bad.map(() => "bad-message"));

  await one.frame();
  expect(one.frames.map((frame) => frame.step)).toEqual([...one.frames.keys()]);
  stalled.editor.socket.resume();
  await stalled.editor.next("frames.dropped");
  await stalled.frame(({ instance }) => instance === "fighter-1");
  await arena.stop();
});

test("a request to a game that leaves or says nothing is answered all the same", async () => {
  const project = await daemon.project();
  const [silent, leaving] = [
    await Peer.join(project, "game", { features: ["script"] }),
    await Peer.join(project, "game", { features: ["script"] }),
  ];
  const ask = (game: string) => project.post(`games/${game}/script`, { text: 'a = "b"' });
  expect([(await ask("game")).json.code, (await ask("other")).status]).toEqual(["ambiguous-name", 404]);
  const answers = Promise.all([ask(silent.id), ask(leaving.id)]);
  const { request } = await silent.next("script");
  await leaving.next("script");
  leaving.send({ type: "reply", request, done: true });
  await leaving.close();
  const crowd = Array.from({ length: 12 }, () => ask(silent.id));
  expect((await Promise.race(crowd)).json).toMatchObject({ status: 503, code: "busy" });
  await Promise.all(crowd);
  expect((await answers).map(({ json }) => json.detail)).toEqual([
    expect.stringMatching(/in time/),
    expect.stringMatching(/left/),
  ]);
});
