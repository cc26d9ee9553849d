// The demo game at /play/, in Chromium. Software WebGL is slow, so the page gets no frames and the tests step the game.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { ADMIN_TOKEN, Daemon, Peer, ROOT, useDaemon } from "../api/support";
import { button, inspect, openPage, save, visit } from "../browser/support/browser";

const DEMO = { flags: ["--demo"] };
const IDLE_TO_MOVE = "/root/children/0/children/0/transitions/0/condition";
/** For the tests that edit nothing. */
const shared = useDaemon(DEMO);

/** Runs in the page, and in the game's frame in the editor, before their own scripts. */
function prepare() {
  if (!location.pathname.startsWith("/play")) return;
  const request = requestAnimationFrame;
  window.requestAnimationFrame = (callback) => {
    if (window.game) window.nextFrame ??= callback;
    return callback === window.nextFrame ? 0 : request(callback);
  };
  window.pad = { axes: [0, 0, 0, 0], buttons: Array.from({ length: 17 }, () => ({ pressed: false })) };
  navigator.getGamepads = () => [null, window.pad];
}

async function openGame(daemon: Daemon, { token = ADMIN_TOKEN, expected = undefined as RegExp | undefined } = {}) {
  const page = await openPage(daemon.url, { expected });
  await page.addInitScript(prepare);
  await page.goto(`${daemon.url}/play/#token=${token}`);
  await page.getByText("Loading…").waitFor({ state: "hidden" });
  return page;
}

type Scripted = Pick<Page, "evaluate">;

/** Steps the game, and tells how things then stand. */
const run = (page: Scripted, seconds: number) =>
  page.evaluate(
    (steps) => {
      const { game } = window;
      for (let step = 0; step < steps; step++) game.update(1 / 60);
      const { figure, character } = game.hero;
      const playing = character.frame.active.filter(({ weight }) => weight > 0.5);
      return {
        x: figure.position.x,
        y: figure.position.y,
        z: figure.position.z,
        heading: figure.rotation.y,
        inputs: character.frame.inputs,
        states: playing.map(({ path }) => path.split("/").at(-1)),
        holds: character.weapons.map(({ weapon, posture }) => `${weapon} ${posture}`).join(),
        health: game.fight.dummies.map(({ health }) => health),
        camera: game.camera.position.toArray(),
        playTime: game.theatre.play.time,
      };
    },
    Math.round(seconds * 60),
  );

/** The standard layout's buttons and axes, as the manual's table has them. */
const CONTROLS = {
  forwards: { key: "w", axis: [1, -1] },
  back: { key: "s", axis: [1, 1] },
  left: { key: "a", axis: [0, -1] },
  right: { key: "d", axis: [0, 1] },
  lookRight: { key: "ArrowRight", axis: [2, 1] },
  run: { key: "Shift", button: 5 },
  jump: { key: "c", button: 1 },
  attack: { key: "Space", button: 7 },
  aim: { key: "f", button: 6 },
  draw: { key: "e", button: 3 },
  swap: { key: "q", button: 2 },
  next: { key: "x", button: 4 },
  wave: { key: "g", button: 0 },
  watch: { key: "p", button: 9 },
  report: { key: "b", button: 8 },
};
type Control = keyof typeof CONTROLS;

function player(page: Page, device = "keyboard") {
  async function set(name: Control, isDown: boolean) {
    if (device === "keyboard") return page.keyboard[isDown ? "down" : "up"](CONTROLS[name].key);
    await page.evaluate(
      ([{ axis, button }, pressed]) => {
        // A stick that is let go rests a little off its centre.
        if (axis) window.pad.axes = [0, 1, 2, 3].map((each) => (each !== axis[0] ? 0 : pressed ? axis[1] : 0.1));
        else window.pad.buttons[button] = { pressed };
      },
      [CONTROLS[name], isDown],
    );
  }
  async function hold(names: Control[], seconds: number) {
    for (const name of names) await set(name, true);
    const state = await run(page, seconds);
    for (const name of names) await set(name, false);
    return state;
  }
  async function tap(name: Control, seconds = 0.1) {
    await hold([name], 1 / 60);
    return run(page, seconds);
  }
  return { set, hold, tap };
}

const ballOf = (page: Page) =>
  page.evaluate(() => window.game.props.all.find(({ modelId }) => modelId === 9002).position.toArray());

/** Waits until the game runs the project's newest commit. */
async function caughtUp(daemon: Daemon, page: Scripted) {
  const { seq } = (await daemon.api.get("projects/demo")).json;
  await expect.poll(() => page.evaluate(() => window.game.world.link.revision)).toBe(seq);
}

async function edit(daemon: Daemon, page: Page, route: string, change: unknown) {
  const { status, text } = await daemon.api.in("demo").patch(route, change);
  expect(status, text).toBe(200);
  await caughtUp(daemon, page);
}

describe.each(["keyboard", "gamepad"])("by %s", (device) => {
  test("the hero walks, runs, strafes, draws, fights, kicks a ball, watches the play and reports a bug", async () => {
    const page = await openGame(shared);
    const { set, hold, tap } = player(page, device);
    const start = await run(page, 0.5);
    expect(start).toMatchObject({ holds: "sword sheathed", states: expect.arrayContaining(["idle"]) });

    // The camera starts looking along +Z, so its right is -X.
    const walked = await hold(["back"], 1);
    expect(walked.states).toContain("move");
    expect(walked.inputs.speed).toBeCloseTo(1.4, 1);
    expect(start.z - walked.z).toBeCloseTo(1.35, 1);
    expect(Math.abs(walked.heading)).toBeCloseTo(Math.PI, 1);
    expect((await hold(["right", "run"], 1)).inputs.speed).toBeCloseTo(4, 0);
    const stopped = await run(page, 1.5);
    expect(stopped.states).toContain("idle");
    expect(stopped.x).toBeLessThan(start.x - 3.5);

    expect(await tap("jump", 0.25)).toMatchObject({
      y: expect.closeTo(0.6, 1),
      states: expect.arrayContaining(["jump"]),
    });
    expect((await run(page, 0.5)).states).toContain("land");
    expect(await run(page, 1)).toMatchObject({ y: 0, states: expect.arrayContaining(["grounded"]) });

    expect((await tap("draw")).holds).toBe("sword ready");
    expect((await tap("draw")).holds).toBe("sword sheathed");
    expect((await tap("wave", 0.4)).states).toContain("wave");
    await run(page, 3);
    const strafed = await hold(["aim", "left"], (start.x - stopped.x) / 1.4);
    expect(strafed).toMatchObject({ holds: "sword ready", states: expect.arrayContaining(["strafe", "aim"]) });
    expect(Math.cos(strafed.heading)).toBeCloseTo(1, 2);
    expect(strafed.inputs.moveX).toBeCloseTo(-1, 1);
    expect(strafed.x).toBeCloseTo(start.x, 0);

    // The nearest dummy is straight ahead. The arsenal gives the flintlock 45 damage, the cutlass 18 and the axe 52.
    expect((await tap("swap")).holds).toBe("pistol drawn");
    await set("aim", true);
    expect((await tap("attack", 0.5)).health).toEqual([55, 100, 100]);
    await set("aim", false);
    await page.getByText("45 damage · 10 ammo").waitFor();
    await tap("swap");
    expect((await tap("attack", 1.5)).health).toEqual([55, 100, 100]);
    await hold(["forwards"], 2.4);
    const swinging = await tap("attack", 0.2);
    expect(swinging).toMatchObject({ holds: "sword attack", health: [55, 100, 100] });
    expect(swinging.states).toContain("slash");
    expect((await run(page, 1.3)).health).toEqual([37, 100, 100]);
    await tap("next");
    await page.getByText("Boarding axe").waitFor();
    expect((await tap("attack", 1.5)).health[0]).toBe(0);
    expect((await run(page, 3)).health[0]).toBe(100);

    const ball = await ballOf(page);
    const here = await run(page, 0);
    await hold(["back"], (here.z - ball[2]) / 1.4);
    await run(page, 0.3);
    await hold(["left", "run"], 0.8);
    expect((await ballOf(page))[0]).toBeGreaterThan(ball[0] + 0.5);

    await run(page, 1);
    await hold(["lookRight"], 0.5);
    expect((await hold(["aim"], 1)).heading % (2 * Math.PI)).toSatisfy((turn) => Math.sin(turn) < -0.9);

    // The play's coordinates are left-handed, so its x is mirrored.
    const watched = await tap("watch", 3.5);
    const { camera } = (await shared.api.in("demo").get(`plays/gate/state?t=${watched.playTime}`)).json;
    expect(watched.playTime).toBeCloseTo(3.5, 1);
    expect(watched.camera).toEqual(camera.position.map((each, axis) => expect.closeTo(axis ? each : -each, 4)));
    await page.getByText("Stop there. Who goes to the back lot?").waitFor();
    expect((await tap("watch")).camera).not.toEqual(watched.camera);
    await page
      .getByRole("list", { name: "Controls" })
      .getByText(device === "gamepad" ? "RT" : "Space", { exact: true })
      .waitFor();

    const captures = async () => (await shared.api.in("demo").get("captures")).json.items.length;
    const before = await captures();
    await tap("report");
    await expect.poll(captures).toBe(before + 1);
  });
});

test("edits to the arsenal, a weapon, the model settings and the play show at once", async () => {
  const daemon = await Daemon.start(DEMO);
  const page = await openGame(daemon);
  const { hold, tap } = player(page);

  await edit(daemon, page, "arsenals/weapons", { MELEE_CUTLASS: { damage: 25 } });
  await hold(["forwards"], 1.4);
  expect((await tap("attack", 1.5)).health).toEqual([75, 100, 100]);
  await edit(daemon, page, "data/dummies", { side: { health: 7 } });
  expect((await run(page, 0)).health).toEqual([75, 100, 7]);

  const swordHeight = async () => {
    await run(page, 1 / 60);
    return page.evaluate(() => window.game.hero.figure.weapon().matrix.elements[13]);
  };
  await tap("draw", 0.5);
  const height = await swordHeight();
  await edit(daemon, page, "weapons/sword", [{ op: "replace", path: "/postures/3/transform/offsetY", value: 1.2 }]);
  expect((await swordHeight()) - height).toBeCloseTo(1, 1);

  // The hero can't move a ball of five tonnes, which is now large enough to stand in their way.
  await edit(daemon, page, "model-settings/models", { 9002: { mass: 5000, radius: 0.5 } });
  await run(page, 2);
  const ball = await ballOf(page);
  expect(ball[1]).toBeCloseTo(0.5, 1);
  await hold(["back"], ((await run(page, 0)).z - ball[2]) / 1.4);
  await run(page, 0.3);
  await hold(["left", "run"], 0.8);
  expect((await ballOf(page))[0]).toBeCloseTo(ball[0], 1);
  await tap("attack", 1.5);
  expect((await ballOf(page))[0]).toBeCloseTo(ball[0], 1);
  await edit(daemon, page, "model-settings/models", { 9002: { mass: 10 } });
  await tap("attack", 1.5);
  expect((await ballOf(page))[0]).toBeGreaterThan(ball[0] + 1);

  // A changed model is loaded again, both where it is a prop and where it is the set.
  const shown = () =>
    page.evaluate(() => ["Crate", "Gatehouse"].filter((name) => window.game.scene.getObjectByName(name)));
  expect(await shown()).toEqual(["Crate", "Gatehouse"]);
  const barrel = readFileSync(join(ROOT, "examples/demo/project/models/barrel.glb"));
  await daemon.api.in("demo").store({ "models/crate.glb": barrel, "models/gate.glb": barrel });
  await expect.poll(shown).toEqual([]);

  await tap("watch", 3.5);
  await edit(daemon, page, "plays/gate", [{ op: "replace", path: "/timeline/8/text", value: "<b>Halt!</b>" }]);
  await run(page, 1 / 60);
  await page.getByText("<b>Halt!</b>").waitFor();

  // It plays on without any of them.
  for (const path of ["plays/gate.json", "configs/weapons.json", "scriptfiles/3dandreas/models.json"]) {
    const { status, text } = await daemon.api.in("demo").delete(`files/${path}?force=true`, { "if-match": "*" });
    expect(status, text).toBeLessThan(300);
  }
  await caughtUp(daemon, page);
  await tap("watch");
  await tap("attack", 1);
  expect((await hold(["back"], 1)).states).toContain("move");
});

test("a bug is found after it happened, mended on the game, and kept as a test", async () => {
  const daemon = await Daemon.start(DEMO);
  const demo = daemon.api.in("demo");
  const witness = await Peer.join(demo, "editor");
  const game = await openGame(daemon, { token: await daemon.token("game", "demo"), expected: /status of 403/ });
  const { set, hold, tap } = player(game);
  const { features } = await witness.next("game.joined");
  expect(features.toSorted()).toEqual(["control", "follow", "history", "record", "script", "try", "why-not"]);
  await edit(daemon, game, "graphs/fighter", [{ op: "replace", path: IDLE_TO_MOVE, value: "speed > 3" }]);
  expect((await hold(["back"], 2)).states).toContain("idle");

  const page = await visit(demo, "games");
  await page.evaluate(() => localStorage.setItem("backlot.animator.3d", "off"));
  await page.getByRole("heading", { name: "Demo game Runs commit 2" }).waitFor();
  await page
    .getByRole("row", { name: /hero.*sword \(sheathed\)/ })
    .getByRole("link", { name: "Debug" })
    .click();
  const slider = page.getByRole("slider", { name: "Step" });
  await expect.poll(async () => Number(await slider.getAttribute("aria-valuemax"))).toBeGreaterThanOrEqual(120);
  await slider.press("Shift+ArrowLeft");
  await page.getByRole("tree", { name: "Hierarchy" }).getByText("idle", { exact: true }).click();
  await page.getByRole("region", { name: "Properties" }).getByRole("button", { name: "move speed >" }).click();
  await page.getByText(/speed > 3 was false because speed was 1\.4/).waitFor();

  await button(page, "Back to live").click();
  await button(page, "Pause the character").click();
  await page.getByText("Paused", { exact: true }).first().waitFor();
  const paused = await run(game, 1 / 60);
  expect(await hold(["back"], 1)).toMatchObject({ z: paused.z, inputs: paused.inputs });
  await game.getByText("Paused by a debugger").waitFor();
  await button(page, "Resume the character").click();
  await witness.next("controls", (controls) => !controls.paused);

  await page.getByLabel("Condition", { exact: true }).fill("speed > 1");
  await button(page, "Try on a game").click();
  await page.getByRole("menuitem", { name: "Demo game" }).click();
  await page.getByText("Only Demo game runs your unsaved edits.").waitFor();
  await set("forwards", true);
  expect((await run(game, 1)).states).toContain("move");
  expect((await demo.get("graphs/fighter")).text).toContain("speed > 3");
  await button(page, "Save for everyone").click();
  await button(page, "Saved").waitFor();

  // The bug leaves the hero's last ten seconds.
  await set("forwards", false);
  await caughtUp(daemon, game);
  await run(game, 12);
  await hold(["back"], 1);
  await button(page, "Save as test").click();
  await page.getByLabel("What it shows", { exact: true }).fill("Walks at 1.4 m/s");
  await button(page, "Save test").click();
  const results = async () => (await demo.get("tests")).json.results;
  await expect.poll(results).toContainEqual(expect.objectContaining({ note: "Walks at 1.4 m/s", outcome: "passed" }));

  await tap("report");
  await expect.poll(async () => (await demo.get("captures")).json.items).toHaveLength(1);
  await page.getByRole("navigation").getByRole("link", { name: "Captures" }).click();
  await page
    .getByRole("row", { name: /A player reported a bug/ })
    .getByRole("button", { name: "Replay" })
    .click();
  await expect.poll(() => page.getByLabel("Debug", { exact: true }).locator(":checked").textContent()).toBe("hero");
});

test("it plays on through a restart of the server, and then sends its report and takes what it missed", async () => {
  const daemon = await Daemon.start(DEMO);
  const demo = daemon.api.in("demo");
  const page = await openGame(daemon, { expected: /WebSocket|ERR_CONNECTION/ });
  const { hold, tap } = player(page);
  await daemon.kill();
  await page.waitForFunction(() => !window.game.world.link.isConnected, null, { polling: 25 });
  expect((await hold(["back"], 1)).states).toContain("move");
  expect((await tap("swap")).holds).toBe("pistol drawn");
  await page.getByText("Offline, and playing on").waitFor();
  await tap("report", 1.5);
  await page.getByText("Saved, to be sent when the server is back.").waitFor();

  await daemon.start();
  await edit(daemon, page, "graphs/fighter", [{ op: "replace", path: IDLE_TO_MOVE, value: "speed > 3" }]);
  expect((await hold(["back"], 1)).states).toContain("idle");
  await page.getByText("Live, on commit 2").waitFor();
  await expect.poll(async () => (await demo.get("captures")).json.items).toHaveLength(1);
  await (await Peer.join(demo, "editor")).next("instance.added", ({ instance }) => instance === "hero");
});

test("the Animator offers it, debugs its hero, and shows a saved transition in it", async () => {
  const daemon = await Daemon.start(DEMO);
  const page = await visit(daemon.api.in("demo"));
  await page.addInitScript(prepare);
  await page.evaluate(() => localStorage.setItem("backlot.animator.3d", "off"));
  await page.getByRole("link", { name: "fighter.graph" }).click();
  await button(page, "Play").click();
  await expect
    .poll(() => page.getByLabel("Debug", { exact: true }).locator(":checked").textContent())
    .toContain("hero");
  const [, game] = page.frames();
  await game.getByText("Loading…").waitFor({ state: "hidden" });
  await page.keyboard.down("s");
  expect((await run(game, 1)).states).toContain("move");
  await page.keyboard.up("s");
  await page
    .getByRole("group", { name: /^move, / })
    .getByText("100%")
    .waitFor();
  await inspect(page, "animator-game", { exclude: ["iframe"] });

  await page.getByRole("tree", { name: "Hierarchy" }).getByText("idle", { exact: true }).click();
  await page.getByRole("region", { name: "Properties" }).getByRole("button", { name: "move speed >" }).click();
  await page.getByLabel("Condition", { exact: true }).fill("speed > 3");
  await save(page);
  await caughtUp(daemon, game);
  await run(game, 1.5);
  await page.getByTitle("The demo game").click();
  await page.keyboard.down("s");
  expect(await run(game, 1)).toMatchObject({
    states: expect.arrayContaining(["idle"]),
    inputs: { speed: expect.closeTo(1.4, 1) },
  });
});

test("it asks a stranger to sign in, hides a token, and draws the set", async () => {
  const page = await openPage(shared.url, { expected: /status of 401/ });
  await page.addInitScript(prepare);
  await page.goto(`${shared.url}/play`);
  await page.getByText("Sign in to the editor first").waitFor();
  await page.goto(`${shared.url}/play/#token=${ADMIN_TOKEN}`);
  await page.getByText("Live, on commit 1").waitFor();
  expect(page.url()).toBe(`${shared.url}/play/`);
  await inspect(page, "play");

  // Sky at the top and grass at the bottom, read before the browser clears them.
  await page.setViewportSize({ width: 320, height: 180 });
  const [sky, grass] = await page.evaluate(() => {
    window.nextFrame(performance.now());
    const copy = new OffscreenCanvas(320, 180).getContext("2d");
    copy.drawImage(document.querySelector("canvas"), 0, 0, 320, 180);
    return [2, 177].map((y) => [...copy.getImageData(300, y, 1, 1).data]);
  });
  expect(sky[2]).toBeGreaterThan(sky[0] + 20);
  expect(grass[1]).toBeGreaterThan(grass[2] + 20);
});

test("only the server's own pages may put it in a frame, and none the editor", async () => {
  const policyOf = async (path: string) => (await fetch(shared.url + path)).headers.get("content-security-policy");
  expect(await policyOf("/play/")).toContain("frame-ancestors 'self';");
  expect(await policyOf("/")).toContain("frame-ancestors 'none';");
});
