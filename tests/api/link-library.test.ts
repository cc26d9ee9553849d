import { once } from "node:events";
import { readFileSync } from "node:fs";
import { type AddressInfo, connect } from "node:net";
import { join } from "node:path";
import { createServer } from "node:tls";
import { Document, NodeIO } from "@gltf-transform/core";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { Peer, ROOT, run, start, temporaryFolder, useDaemon } from "./support";
import { makeCertificate } from "./support/certificates";
import { compileGame, NEVER, unsaved, Watcher } from "./support/games";
import { arsenal, modelSettings, play, weapon } from "./support/samples";

const daemon = useDaemon();
let probe: ReturnType<typeof compileGame>;
beforeAll(() => {
  probe = compileGame(readFileSync(join(ROOT, "tests/api/support/probe.c"), "utf8"));
});

/** A model with a chain of joints, and one clip that holds the first at a height. */
function model(joints: number, height: number) {
  const document = new Document();
  const buffer = document.createBuffer();
  const nodes = Array.from({ length: joints }, (_, i) => document.createNode(`joint${i}`));
  nodes.reduce((parent, child) => parent.addChild(child) && child, document.createScene());
  const numbers = (type: "SCALAR" | "VEC3", values: number[]) =>
    document.createAccessor().setType(type).setArray(new Float32Array(values)).setBuffer(buffer);
  const sampler = document
    .createAnimationSampler()
    .setInput(numbers("SCALAR", [0, 1]))
    .setOutput(numbers("VEC3", [0, height, 0, 0, height, 0]));
  const channel = document
    .createAnimationChannel()
    .setTargetNode(nodes[0])
    .setTargetPath("translation")
    .setSampler(sampler);
  document.createAnimation("hold").addSampler(sampler).addChannel(channel);
  return new NodeIO().writeBinary(document);
}

const posed = (clip: string) => ({
  rig: "rig.glb",
  sets: [{ name: "plain", animations: { hold: clip } }],
  root: { name: "root", type: "simple", animations: [{ slot: "hold" }] },
});

test("all five kinds arrive in one revision, and one that the game refuses changes nothing", async () => {
  const project = await daemon.project({ "rig.glb": await model(2, 1) });
  const editor = await Peer.join(project, "editor");
  const game = probe(daemon.env, project.project);
  await game.waitForOutput(/revision 1: joints 0\n/);
  const commit = (files: object) =>
    project.post("commits", {
      changes: Object.entries(files).map(([path, content]) => ({ op: "put", path, text: JSON.stringify(content) })),
    });
  const files = {
    "a.json": arsenal(),
    "b.json": modelSettings(),
    "c.json": play(),
    "d.smweapon": weapon(),
    "hero.graph": posed("rig.glb#hold"),
  };
  await commit(files);
  const [first] = await game.waitForOutput(
    /revision 2: arsenals .* model-settings .* plays .* weapons .* graphs .* joints 2\n/,
  );

  const more = { "a.json": { ...arsenal(), AXE: arsenal().WRENCH }, "b.json": { 1: { name: "crate", mass: 1 } } };
  await commit({ ...more, "e.smweapon": weapon("cursed") });
  expect(await editor.next("rejected")).toMatchObject({ seq: 3, reason: "The game has no such model." });
  await commit({ "e.smweapon": weapon("blessed") });
  const [last] = await game.waitForOutput(/revision 4:.*\n/);
  const parts = (line = "") => line.match(/[\w-]+ \(.*?\)/g) ?? [];
  expect(
    parts(last)
      .slice(0, 4)
      .map((part, i) => part === parts(first)[i]),
  ).toEqual([false, false, true, true]);
  await project.store({ "rig.glb": await model(3, 1) });
  await game.waitForOutput(/revision 5: .* joints 3\n/);
  expect(game.stdout).not.toContain("revision 3");
});

test("a changed clip reaches the pose, as does one that only a trial needs", async () => {
  const files = { "rig.glb": await model(2, 1), "other.glb": await model(2, 3), "hero.graph": posed("rig.glb#hold") };
  const project = await daemon.project(files);
  const arena = start("arena", ["--project", project.project, "--characters", "1"], { env: daemon.env });
  const hero = await Watcher.join(project, "fighter-1", { attach: { pose: true } });
  const atHeight = (height: number) => hero.frame((frame) => frame.pose.transforms[1] === height);
  await atHeight(1);
  await project.store({ "rig.glb": await model(2, 2) });
  await atHeight(2);
  await hero.ask("try", { files: unsaved("hero.graph", posed("other.glb#hold")) });
  await atHeight(3);

  const late = await Watcher.join(project, "fighter-1", { attach: { pose: true } });
  // Each edit fades in, so the heights between show too.
  const heights = [...new Set<number>(late.frames.map((frame) => frame.pose.transforms[1]))];
  expect(heights.filter(Number.isInteger)).toEqual([1, 2, 3]);
  expect(heights).toEqual(heights.toSorted((a, b) => a - b));
  expect(heights.length).toBeGreaterThan(10);
  await arena.stop();
});

test("failing each allocation in turn crashes nothing, leaks nothing, and the game still loads", async () => {
  const project = await daemon.project({ "hero.graph": NEVER });
  const editor = await Peer.join(project, "editor");
  editor.socket.on("message", (data) => {
    const { type, game, instance } = JSON.parse(data.toString());
    if (type === "instance.added")
      editor.send(
        { type: "attach", game, instance },
        { type: "try", game, files: unsaved("a.smweapon", weapon("tried")) },
      );
  });
  const { status, stdout } = await probe(daemon.env, project.project, temporaryFolder()).finished();
  expect([status, stdout]).toEqual([0, expect.stringMatching(/^Failed \d\d+ allocations/)]);
});

test("it connects through TLS to a server that it trusts, and to no other", async () => {
  const project = await daemon.project({ "hero.graph": NEVER });
  const [right, otherHost] = [makeCertificate("IP:127.0.0.1"), makeCertificate("DNS:other.invalid")];
  let bytesHeard = 0;
  const proxy = createServer(right, (client) => {
    const server = connect(Number(new URL(daemon.url).port), "127.0.0.1");
    client
      .on("data", (data) => (bytesHeard += data.length))
      .pipe(server)
      .pipe(client);
    for (const end of [client, server]) end.on("error", () => client.destroy() && server.destroy());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  const flags = [
    "--project",
    project.project,
    "--url",
    `wss://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
    "--steps",
    "1",
  ];
  const trusting = (file?: string) => ({ env: { ...daemon.env, BACKLOT_CA_FILE: file } });
  const refuses = async (file?: string) => {
    const arena = start("arena", flags, trusting(file));
    await arena.waitForOutput(/No secure connection/, { stream: "stderr" });
    await arena.stop();
  };
  await refuses();
  proxy.setSecureContext(otherHost);
  await refuses(otherHost.file);
  expect(bytesHeard).toBe(0);
  proxy.setSecureContext(right);
  expect(await run("arena", flags, trusting(right.file))).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^running revision 1/),
  });
});
