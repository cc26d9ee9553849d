// The package `backlot` in Node, against the native runtime and the real daemon.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { Document, NodeIO } from "@gltf-transform/core";
import { type Candidate, type Character, connect, createClient, type Link, type Schemas } from "backlot";
import { expect, test } from "vitest";
import { ADMIN_TOKEN, Daemon, ROOT, start, temporaryFolder, useDaemon, waitFor } from "../api/support";
import { BUILD } from "../api/support/program";
import { OPENED, SIGNALS } from "./signals";
import { tellStory } from "./story";
import { DEMO, demo, GRAPH, open } from "./web/support";

const daemon = useDaemon({ flags: ["--demo"] });
const joinDemo = async () => open({ url: daemon.url, project: "demo", token: await daemon.token("game", "demo") });
const hashOf = (value: unknown) => createHash("sha256").update(JSON.stringify(value)).digest("hex");
const withPace = (pace: number) => `${demo[GRAPH]}`.replace("speed > WALK", `speed > ${pace}`);
const fails = (status: string, message: RegExp) =>
  expect.objectContaining({ name: "BacklotError", status, message: expect.stringMatching(message) });

test("the story passes on the web host", () =>
  tellStory((env) => start(process.execPath, [join(ROOT, "tests/engines/web/story.mjs")], { env })));

test("its own data comes in one edit with the rest of its commit, which names the files", async () => {
  const api = await daemon.project({ "a.json": [1], "b.json": [2], "gone.txt": "", "same.txt": "" });
  const link = await open({ url: daemon.url, project: api.project, token: ADMIN_TOKEN });
  expect(link.project.paths("data")).toEqual([]);
  const edit = new Promise((resolve) =>
    link.on("edit", ({ paths }) => resolve([paths, link.project.data("a"), link.project.data("b.json")])),
  );
  await api.post("commits", {
    changes: [
      { op: "put", path: "backlot.json", text: JSON.stringify({ kinds: { "*.json": "data" } }) },
      { op: "put", path: "a.json", text: "[3]" },
      { op: "delete", path: "gone.txt" },
    ],
  });
  expect(await edit).toEqual([["a.json", "b.json", "backlot.json", "gone.txt"], [3], [2]]);
});

test("the runtime is at most 300 kB gzipped", () => {
  expect(gzipSync(readFileSync(join(ROOT, "build/sdk/web/backlot.wasm"))).length).toBeLessThanOrEqual(300_000);
});

/** Gives a character a recording's inputs, as the game did that made it. */
function perform(character: Character, { start: first, steps }): Schemas["Frame"][] {
  character.restore(JSON.stringify(first.snapshot));
  let seconds = 0;
  return steps.flatMap(({ dt = seconds, inputs = {}, ik = {}, count = 1 }) => {
    seconds = dt;
    for (const [name, value] of Object.entries<number>(inputs)) character.set(name, value);
    for (const [chain, { target, weight }] of Object.entries<{ target: number[]; weight: number }>(ik))
      character.reach(chain, target, weight);
    return Array.from({ length: count }, () => {
      character.update(dt);
      return character.frame;
    });
  });
}

test("the demo's recordings give the native runtime's frames and poses, to the bit", async () => {
  const printed = execFileSync(join(BUILD, "engines/replay"), Object.keys(demo), { cwd: DEMO, maxBuffer: 1 << 28 });
  const [, ...natives] = `${printed}`.trimEnd().split("\n");
  const paths = Object.keys(demo).filter((path) => path.endsWith(".recording"));
  expect(natives.length).toBe(paths.length);
  const link = await open({ files: demo });
  for (const [index, path] of paths.entries()) {
    const native = JSON.parse(natives[index]);
    expect(native.frames.length).toBeGreaterThan(30);
    expect(native.frames[0].pose.transforms.length).toBeGreaterThan(100);
    expect(hashOf(link.project.ask("recordings", path, "frames", { query: { pose: true } }))).toBe(hashOf(native));
    const frames = perform(link.createCharacter({ id: path, graph: "fighter" }), JSON.parse(`${demo[path]}`));
    expect(native.frames).toMatchObject(frames);
  }
});

test("a character has windows, curves and event data", async () => {
  const link = await open({ files: { "signals.graph": Buffer.from(JSON.stringify(SIGNALS)) } });
  const character = link.createCharacter({ id: "a", graph: "signals" });
  const events: object[] = [];
  character.on("event", (event) => events.push(event));
  character.update(0.5);
  expect([events, character.inWindow("hit"), character.curve("grip")]).toMatchObject([[OPENED], true, 2]);
});

test("a graph can be prepared ahead of its first character", async () => {
  const link = await joinDemo();
  await link.prepareGraph("fighter");
  expect(link.createCharacter({ id: "hero", graph: "fighter" }).rig).toBeTruthy();
  await expect(link.prepareGraph("none")).rejects.toEqual(fails("not-found", /none/));
});

test("a project answers as the server does", async () => {
  const { project } = await joinDemo();
  const get = async (route: string) => (await daemon.api.in("demo").get(route)).json;
  expect(project.posture("sword", "attack")).toEqual(await get("weapons/sword/resolved?posture=attack"));
  expect(project.arsenal("weapons")).toEqual(await get("arsenals/weapons/resolved"));
  expect(project.model("models", 9001)).toEqual(await get("model-settings/models/models/9001"));
  expect(project.ask("arsenals", "weapons", "balance")).toEqual(await get("arsenals/weapons/balance"));
  expect(project.document("graphs", "fighter")).toEqual(await get("graphs/fighter"));
  expect(project.paths("graphs")).toEqual([GRAPH, "graphs/sentry.graph"]);
  expect(Buffer.from(await project.read("sounds/shot.wav"))).toEqual(demo["sounds/shot.wav"]);
  await expect(project.read("sounds/none.wav")).rejects.toEqual(fails("not-found", /none\.wav/));
  expect(() => project.posture("sword", "upside down")).toThrow(fails("not-found", /upside down/));
  expect(() => project.ask("graphs", "fighter", "simulate", { body: { steps: -1, dt: 1 } })).toThrow(
    fails("invalid", /steps/),
  );
});

function modelOf(points: number[][]) {
  const document = new Document();
  const positions = document.createAccessor().setType("VEC3").setBuffer(document.createBuffer());
  const whole = points.slice(0, points.length - (points.length % 3));
  const part = document.createPrimitive().setAttribute("POSITION", positions.setArray(new Float32Array(whole.flat())));
  document.createScene().addChild(document.createNode().setMesh(document.createMesh().addPrimitive(part)));
  return new NodeIO().writeBinary(document);
}

test("a model's hull weighs what it does with qhull on the server", async () => {
  let seed = 1;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return (2 * seed) / 2147483647 - 1;
  };
  const cloud = (count: number, shape: (point: number[]) => number[]) =>
    Array.from({ length: count }, () => shape([random(), random(), random()]));
  const clouds = [
    cloud(6, (point) => point),
    cloud(3000, ([x, y, z]) => [100 + x, y / 100, 7 * z]),
    cloud(30_000, (point) => point.map((value) => value / Math.hypot(...point))),
    cloud(3000, (point) => point.map((value) => Math.round(2 * value))),
    cloud(3000, ([x, y]) => [Math.cos(4 * x), Math.sign(y), Math.sin(4 * x)]),
    cloud(300, ([x, y]) => [x, 0, y]),
  ];
  const files: Record<string, Uint8Array | string> = {
    "models.json": JSON.stringify(
      Object.fromEntries(clouds.map((_, id) => [id + 1, { name: `${id}`, shape: "model" }])),
    ),
  };
  for (const [id, points] of clouds.entries()) files[`${id + 1}.glb`] = Buffer.from(await modelOf(points));
  const { items } = (await (await daemon.project(files)).get("model-settings/models/models")).json;
  const ours = (await open({ files })).project.models("models").filter(({ id }) => id > 0);
  expect(ours.length).toBe(clouds.length);
  const theirs = (id: number) => items.find((model) => model.id === id).volume.value;
  expect(theirs(3)).toBeCloseTo((4 / 3) * Math.PI, 1);
  for (const { id, volume } of ours)
    expect(Math.abs((volume.value ?? 0) - theirs(id))).toBeLessThanOrEqual(1e-5 * theirs(id));
});

test("a combat hits as the server's simulation does, and follows an edit", async () => {
  const link = await open({ files: demo });
  const places = [
    [1, 0],
    [4, 0.2],
  ] as const;
  const actions = [
    { tick: 0, do: "attack", at: [1, 0] },
    { tick: 40, do: "equip", slot: "ranged" },
    { tick: 41, do: "attack", at: [4, 0] },
    { tick: 42, do: "attack", at: [4, 0] },
  ];
  const targets = places.map((at, id) => ({ id: `${id}`, at, radius: 0.5, health: id ? 100 : 10 }));
  const plan = { ticks: 200, seed: 3, targets, actions };
  const { hits, attacks } = (await daemon.api.in("demo").post("arsenals/weapons/simulate", plan)).json;
  const combat = link.createCombat<(typeof targets)[number]>("weapons", { seed: 3 });
  const [heard, refusals]: unknown[][] = [[], []];
  let tick = 0;
  combat.targets = targets;
  combat.on("hit", ({ target, damage, entity: { at } }) => heard.push({ tick, target: target.id, damage, at }));
  for (; tick < plan.ticks; tick++) {
    combat.update(1 / 60);
    for (const { at, slot } of actions.filter((action) => action.tick === tick))
      if (slot) combat.equip(slot);
      else refusals.push(combat.attack([at?.[0] ?? 0, 0]));
  }
  expect(hits.length).toBeGreaterThan(1);
  expect(hits).toMatchObject(heard);
  expect(refusals).toEqual(attacks.map(({ reason }) => reason));
  expect(targets[1].health).toBe(hits.at(-1).health);

  const arsenal = JSON.parse(`${demo["configs/weapons.json"]}`);
  arsenal[combat.state.slots.melee.weapon ?? ""].damage = 77;
  link.change({ "configs/weapons.json": JSON.stringify(arsenal) });
  combat.equip("melee");
  targets[0].health = 100;
  combat.update(1);
  combat.attack([1, 0]);
  expect(targets[0].health).toBe(23);
});

test("a play fires each cue once, has the server's state, and keeps its time through an edit", async () => {
  const link = await joinDemo();
  const project = daemon.api.in("demo");
  const play = link.createPlay("gate");
  const heard: unknown[] = [];
  play.on("cue", (cue) => heard.push(cue));
  play.on("end", () => heard.push("end"));
  play.play();
  for (let step = 0; step < 16; step++) link.update(0.25);
  expect(play.state).toEqual((await project.get("plays/gate/state?t=4")).json);
  while (play.status === "playing") link.update(0.25);
  expect(heard).toEqual([...(await project.get("plays/gate/cues")).json.cues, "end"]);

  play.seek(4);
  const guard = await play.actor("guard");
  expect(guard.weapons).toMatchObject([{ weapon: "sword", posture: "ready", model: "models/sword.glb" }]);
  await project.store({ "plays/gate.json": `${demo["plays/gate.json"]}`.replace('"ready"', '"reversed"') });
  await waitFor("the edit", () => guard.weapons[0]?.posture === "reversed");
  expect(play.time).toBe(4);
});

test("whatever is disposed throws, and the rest goes on", async () => {
  const link = await open({ files: demo });
  const [gone, kept] = ["gone", "kept"].map((id) => link.createCharacter({ id, graph: "fighter" }));
  const [combat, play] = [link.createCombat("weapons"), link.createPlay("gate")];
  const actor = await play.actor("guard");
  // A listener may dispose of what it listens to, in the middle of a crowd's events.
  gone.on("event", () => gone.dispose());
  for (const character of [gone, kept]) character.set("attack");
  for (let step = 0; step < 10; step++) link.update(0.1);
  for (const each of [gone, combat, play]) each.dispose();
  const heir = link.createCharacter({ id: "gone", graph: "fighter" });
  const uses = [
    () => gone.set("speed", 1),
    () => gone.jointMatrices(),
    () => gone.equip("sword"),
    () => gone.weapons,
    () => combat.attack([1, 0]),
    () => play.state,
    () => actor.localPose(),
  ];
  for (const use of uses) expect(use).toThrow(fails("invalid", /has been disposed/));
  expect(heir.weapons).toEqual([]);
  expect(kept.frame.step).toBe(9);

  const pose = kept.jointMatrices();
  const before = [...pose];
  await link.dispose();
  expect([...pose]).toEqual(before);
  for (const use of [() => kept.frame, () => link.update(1), () => link.project.paths(), () => link.createPlay("gate")])
    expect(use).toThrow(fails("invalid", /has been disposed/));
});

test("bad input is refused clearly, and changes nothing", async () => {
  const link = await open({ files: demo });
  const hero = link.createCharacter({ id: "hero", graph: "fighter" });
  hero.equip("sword");
  expect(() => link.createCharacter({ id: "hero", graph: "fighter" })).toThrow(fails("invalid", /already/));
  expect(() => link.createCharacter({ id: "other", graph: "dancer" })).toThrow(fails("not-found", /dancer/));
  expect(() => hero.equip("spoon")).toThrow(fails("not-found", /spoon/));
  expect(() => hero.equip("sword", { slot: "tail" as never })).toThrow(fails("invalid", /tail/));
  expect(() => hero.restore("{}")).toThrow(fails("damaged", /snapshot/));
  expect(() => hero.placeWeapon("rightHand", [1, 2])).toThrow(fails("invalid", /16/));
  expect(() => link.change({ [GRAPH]: "{" })).toThrow(fails("invalid", /fighter\.graph:1/));
  expect([hero.set("sped", 1), hero.set("speed", Number.NaN), hero.useSet("none")]).toEqual([false, false, false]);
  expect(hero.weapons).toMatchObject([{ weapon: "sword" }]);
  expect(link.revision).toBe(-1);
  await expect(connect({ bundle: new Uint8Array(100) })).rejects.toEqual(fails("damaged", /./));
  await expect(connect({ project: "demo", url: "localhost:7480" })).rejects.toEqual(fails("invalid", /http:/));
  const turnedAway = (options: object) => expect(open({ url: daemon.url, project: "demo", ...options })).rejects;
  await turnedAway({ token: "wrong" }).toEqual(fails("refused", /does not accept this token/));
  await turnedAway({ token: ADMIN_TOKEN, project: "none" }).toEqual(fails("refused", /none/));
});

test("the game's own check refuses an edit, and can't touch the link while it runs", async () => {
  let kept: Candidate | undefined;
  let meddle = () => {};
  const link = await open({
    files: demo,
    checkEdit(edit) {
      kept = edit;
      meddle();
      return edit.paths("weapons").length < 2 ? "The hero needs both weapons." : undefined;
    },
  });
  const hero = link.createCharacter({ id: "hero", graph: "fighter" });
  expect(() => link.change({ "resources/weapons/pistol.smweapon": null })).toThrow(fails("refused", /both weapons/));
  expect(() => kept?.paths()).toThrow(fails("invalid", /has been disposed/));
  for (meddle of [() => hero.dispose(), () => link.update(1), () => link.change({})])
    expect(() => link.change({ [GRAPH]: withPace(9) })).toThrow(fails("refused", /nothing but the edit/));
  meddle = () => {};
  link.change({ [GRAPH]: withPace(9) });
  hero.update(1);
  expect([link.revision, link.project.paths("weapons").length, hero.frame.step]).toEqual([0, 2, 0]);
});

test("a game starts on its cache while the server is away, and its capture arrives later", async () => {
  const own = await Daemon.start({ flags: ["--demo"] });
  const options = { url: own.url, project: "demo", token: await own.token("game"), cache: temporaryFolder() };
  const first = await open(options);
  const { revision } = first;
  await waitFor("the manifest", () => execFileSync("find", [options.cache, "-name", "manifest*"]).length);
  await first.dispose();
  await own.stop();
  await expect(open({ ...options, cache: false, timeout: 0.2 })).rejects.toEqual(fails("pending", /have not come/));

  const away = await open(options);
  expect([away.revision, away.isConnected]).toEqual([revision, false]);
  away.createCharacter({ id: "hero", graph: "fighter" });
  away.update(0.1);
  await away.capture("offline");
  await away.dispose();
  await own.start();
  await open(options);
  const listed = await waitFor("the capture", async () => (await own.api.in("demo").get("captures")).json.items[0]);
  expect(listed).toMatchObject({ note: "offline" });
});

function populate(link: Link) {
  const hero = link.createCharacter({ id: "hero", graph: "fighter" });
  hero.equip("sword");
  link.createCombat("weapons");
  link.createPlay("gate").play();
  return (second: number) => {
    const extra = link.createCharacter({ id: "extra", graph: "fighter" });
    hero.set("speed", second % 5);
    hero.set("attack");
    for (let frame = 0; frame < 60; frame++) link.update(1 / 60);
    hero.skinningMatrices();
    extra.dispose();
  };
}

test("an hour with an edit in each second doesn't grow its memory", async () => {
  const link = await open({ files: demo, history: 10 });
  const runSecond = populate(link);
  const others = ["resources/weapons/sword.smweapon", "configs/weapons.json", "plays/gate.json"];
  const sizes = Array.from({ length: 3600 }, (_, second) => {
    const other = others[second % 30];
    link.change(other ? { [other]: `${demo[other]}${" ".repeat(second % 7)}` } : { [GRAPH]: withPace(second / 3600) });
    runSecond(second);
    return link.memory;
  });
  expect(link.revision).toBe(3599);
  // Where blocks happen to fall can cost a few pages late in the hour. A leak of 120 bytes for each edit would exceed this.
  expect(sizes[3599] - sizes[300]).toBeLessThanOrEqual(384 << 10);
});

test("nor do edits that come from the server", async () => {
  const link = await joinDemo();
  const runSecond = populate(link);
  const sizes: number[] = [];
  for (let second = 0; second < 200; second++) {
    const revision = await daemon.api.in("demo").store({ [GRAPH]: withPace(second / 200) });
    await waitFor("the edit", () => link.revision === revision);
    runSecond(second);
    sizes.push(link.memory);
  }
  // When downloads arrive varies, which can fragment a few pages more. A leak of 2 kB for each edit would exceed this.
  expect(sizes.at(-1) - sizes[60]).toBeLessThanOrEqual(256 << 10);
});

test("the REST client reads and writes documents and files", async () => {
  const { project } = await daemon.project({ "a b/sword.smweapon": demo["resources/weapons/sword.smweapon"] });
  const api = createClient({ url: `${daemon.url}/`, token: ADMIN_TOKEN });
  const route = "/api/v1/projects/{project}/weapons/{name}";
  const path = { project, name: "sword" };
  const { data, response } = await api.GET(route, { params: { path } });
  expect(data?.postures?.[0].attachmentPoint).toBe("mixamorig:RightHand");
  const params = { path, header: { "If-Match": response.headers.get("ETag") ?? "" } };
  expect(
    (await api.PUT(route, { params, body: { id: "sword", postures: [] as never, colliders: 3 as never } })).error,
  ).toMatchObject({
    status: 422,
  });
  await api.PUT(route, { params, body: { id: "sword", ...data, defaultPostureId: "attack" } });
  const file = await api.GET("/api/v1/projects/{project}/files/{path}", {
    params: { path: { project, path: "a b/sword.smweapon" } },
  });
  expect(file.data).toMatchObject({ defaultPostureId: "attack" });
  const stranger = createClient({ url: daemon.url, token: "wrong" });
  expect((await stranger.GET(route, { params: { path } })).error?.status).toBe(401);
});
