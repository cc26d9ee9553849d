import { NodeIO } from "@gltf-transform/core";
import { describe, expect, test } from "vitest";
import { Daemon, Peer, run, useDaemon, waitFor } from "./support";
import { ALWAYS, NEVER, runner, unsaved, Watcher } from "./support/games";
import { ANYWAY, weapon } from "./support/samples";

const daemon = useDaemon({ flags: ["--demo"] });

async function preview(editor: Peer, path: string, files?: unknown) {
  const reply = await editor.ask({ type: "preview", path, files });
  expect(reply).toMatchObject({ type: "reply", instance: "preview" });
  return new Watcher(editor, reply.game, reply.instance);
}

describe("a preview", () => {
  test("runs an unsaved graph, keeps its state through edits, and ends with its editor", async () => {
    const project = await daemon.project({ "blade.glb": "", "sword.smweapon": weapon() });
    const [editor, other] = [
      await Peer.join(project.as(await daemon.token("viewer")), "editor"),
      await Peer.join(project, "editor"),
    ];
    const mine = await (await preview(editor, "new.graph", unsaved("new.graph", NEVER))).attach();
    expect(await other.next("game.joined")).toMatchObject({ game: mine.game, previewOf: editor.id });
    await mine.control("input", { name: "speed", value: 3 });
    const before = await mine.inState("root/idle");

    const broken = await editor.ask({ type: "preview", path: "new.graph", files: unsaved("new.graph", runner("(")) });
    expect(broken).toMatchObject({ code: "refused", message: expect.stringMatching(/new\.graph:1:/) });
    await mine.inState("root/idle");
    expect((await preview(editor, "new.graph", unsaved("new.graph", runner("speed > 2")))).game).toBe(mine.game);
    expect((await mine.inState("root/run")).step).toBeGreaterThan(before.step);
    expect((await mine.ask("why-not", { step: before.step })).answers[0].sentence).toMatch(/> 100.* was 3/);
    expect((await mine.ask("script", { text: 'preview.weapon = "sword"', instance: undefined })).done).toBe(true);
    await other.next("weapon.attached");

    expect((await other.ask({ type: "preview.stop", game: mine.game })).code).toBe("wrong-role");
    editor.socket.terminate();
    await other.next("game.left");
    expect((await project.get("games")).json.items).toEqual([]);
  });

  test("of a saved graph follows commits, and runs on when that is deleted", async () => {
    const project = await daemon.project({ "hero.graph": NEVER });
    const mine = await (await preview(await Peer.join(project, "editor"), "hero.graph")).attach();
    await mine.inState("root/idle");
    await project.put("graphs/hero", ALWAYS, ANYWAY);
    await mine.inState("root/run");
    await project.delete("graphs/hero", ANYWAY);
    expect(await mine.editor.next("rejected")).toMatchObject({ seq: 3 });
    await mine.inState("root/run");
    await mine.editor.close();
  });

  test("is capped for an editor and for the server, and one that can't start takes no place", async () => {
    // A preview frees its place some time after it ends, so a server that other tests use would have an unknown count.
    const project = await (await Daemon.start({ flags: ["--max-previews", "5"] })).project();
    const [first, second] = [await Peer.join(project, "editor"), await Peer.join(project, "editor")];
    const attempt = (editor: Peer, path: string) => editor.ask({ type: "preview", path, files: unsaved(path, NEVER) });
    const soon = (editor: Peer, path: string) => waitFor("a place", async () => (await attempt(editor, path)).game);
    expect(await first.ask({ type: "preview", path: "none.graph" })).toMatchObject({
      code: "refused",
      message: expect.stringMatching(/no graph/),
    });
    await first.next("game.left");
    const games = [];
    for (const name of "abcd") games.push(await soon(first, `${name}.graph`));
    expect(await attempt(first, "e.graph")).toMatchObject({
      code: "limit",
      message: expect.stringMatching(/4 previews/),
    });
    await soon(second, "a.graph");
    expect(await attempt(second, "b.graph")).toMatchObject({
      code: "limit",
      message: expect.stringMatching(/max-previews/),
    });
    expect((await first.ask({ type: "preview.stop", game: games[0] })).type).toBe("reply");
    await soon(second, "b.graph");
    await Promise.all([first.close(), second.close()]);
  });

  test("is there from the terminal", async () => {
    const flags = [
      "debug",
      "--project",
      "demo",
      "--do",
      "break state root/body/move; input speed 2; wait",
      "--preview",
    ];
    const { status, stdout } = await run("backlot", [...flags, "graphs/fighter.graph"], { env: daemon.env });
    expect([status, stdout]).toEqual([0, expect.stringMatching(/enter +root\/body\/move/)]);
    expect(await run("backlot", [...flags, "none.graph"], { env: daemon.env })).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/no graph/),
    });
  });
});

describe("the pose", () => {
  const project = () => daemon.api.in("demo");
  const still = {
    rig: "models/mannequin.glb",
    ik: [{ name: "arm", bones: ["mixamorig:RightArm", "mixamorig:RightForeArm", "mixamorig:RightHand"] }],
    root: { name: "root", type: "empty" },
  };

  test("is the model's own at rest, goes only to those who ask, and follows an IK target while paused", async () => {
    const editor = await Peer.join(project(), "editor");
    const mine = await (await preview(editor, "still.graph", unsaved("still.graph", still))).attach({ pose: true });
    const { game } = mine;
    const [plain, binary] = [
      await Watcher.join(project(), "preview", { game }),
      await Watcher.join(project(), "preview", { game, hello: { binary: true }, attach: { pose: true } }),
    ];
    const [{ joints, parents, morphs }, { pose }] = [await editor.next("layout"), await mine.frame()];
    const model = await new NodeIO().readBinary((await project().get("files/models/mannequin.glb")).bytes);
    const nodes = new Map(
      model
        .getRoot()
        .listNodes()
        .map((node) => [node.getName(), node]),
    );
    expect([pose.transforms.length, pose.morphs.length]).toEqual([joints.length * 10, morphs.length]);
    expect(joints).toContain("mixamorig:RightHand");
    joints.forEach((name: string, i: number) => {
      const node = nodes.get(name);
      const rest = [node?.getTranslation(), node?.getRotation(), node?.getScale()].flat() as number[];
      expect(pose.transforms.slice(i * 10, i * 10 + 10)).toEqual(rest.map((value) => expect.closeTo(value, 5)));
      if (parents[i] >= 0) expect(joints[parents[i]]).toBe(node?.getParentNode()?.getName());
    });
    expect((await plain.frame()).pose).toBeUndefined();

    const bytes = await waitFor("a binary frame", () => binary.editor.binary.at(-1));
    const start = bytes.length - 4 * (pose.transforms.length + morphs.length + 4);
    expect([bytes[0], bytes[1], binary.frames]).toEqual([1, (await binary.editor.next("layout")).stream, []]);
    expect(pose.transforms).toEqual(pose.transforms.map((_, i) => expect.closeTo(bytes.readFloatLE(start + 4 * i), 5)));

    await mine.control("pause");
    const { step } = mine.frames.at(-1) ?? { step: -1 };
    await mine.control("ik", { name: "arm", target: [-0.2, 1.5, 0.3] });
    await editor.next("frame", (frame) => frame.step === step && `${frame.pose.transforms}` !== `${pose.transforms}`);
  });
});

test("editors learn who has what open, also when they join", async () => {
  const project = await daemon.project();
  const first = await Peer.join(project, "editor", { name: "First" });
  first.send({ type: "presence", paths: ["a.graph"] }, { type: "presence", paths: ["b.graph"] });
  await first.drain();
  const second = await Peer.join(project, "editor");
  const said = { type: "presence", editor: first.id, name: "First" };
  expect(await second.drain()).toEqual([{ ...said, paths: ["b.graph"] }]);
  first.send({ type: "presence", paths: Array(257).fill("a") });
  expect((await first.next("error")).code).toBe("limit");
  first.socket.terminate();
  expect(await second.next()).toEqual({ ...said, paths: [], left: true });
});

test("a face goes from a game or an editor to the project's other editors", async () => {
  const project = await daemon.project();
  const [game, editor] = [await Peer.join(project, "game"), await Peer.join(project, "editor")];
  const viewer = await Peer.join(project.as(await daemon.token("viewer")), "editor");
  const face = { type: "face", actor: "guard", weights: { jawOpen: 0.4 } };
  for (const sender of [game, editor]) {
    sender.send(face);
    expect(await viewer.next("face")).toEqual({ ...face, sender: sender.id });
  }
  viewer.send(face);
  game.send({ ...face, weights: { jawOpen: "wide" } });
  expect([(await viewer.next("error")).code, (await game.next("error")).code]).toEqual(["wrong-role", "bad-message"]);
  expect((await editor.drain()).filter(({ type }) => type === "face")).toEqual([{ ...face, sender: game.id }]);
});
