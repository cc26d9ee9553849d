// FBX and BVH files are converted as they are stored, and their conversions follow them everywhere.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { type Client, Daemon, PATIENCE, ROOT, run, useDaemon, writeFiles } from "./support";
import { binaryOf, bvh, type FbxOptions, fbx } from "./support/sources";
import { contents, folderOf } from "./support/sync";

const daemon = useDaemon();
const ANY = { "if-match": "*" };
const sword = readFileSync(join(ROOT, "examples/demo/project/models/sword.glb"));

const graph = (file = "clips/Walk.bvh") => ({
  rig: file,
  slots: ["clip"],
  sets: [{ name: "only", animations: { clip: `${file}#Walk` } }],
  root: { name: "root", type: "simple", loop: false, animations: [{ slot: "clip" }] },
});
const walking = () => daemon.project({ "clips/Walk.bvh": bvh(), "one.graph": graph() });
const paths = async (api: Client, query = "") => (await api.get(`manifest${query}`)).json.items.map(({ path }) => path);

/** How far the hips go, in metres. */
async function stride(api: Client, query = "") {
  const { json } = await api.post(`graphs/one/simulate${query}`, { steps: 1, dt: 1, bones: ["Hips"] });
  return json.frames ? Number(json.frames[0].bones.Hips[2].toFixed(4)) : json.detail;
}

test("a source keeps its bytes, plays under its own name, and is converted again when it changes", async () => {
  const api = await walking();
  expect(await paths(api, "?at=1")).toEqual(["clips/Walk.bvh", "clips/Walk.bvh.glb"]);
  expect([(await api.get("files/clips/Walk.bvh")).text, await stride(api)]).toEqual([bvh(), 1]);
  expect((await api.get("problems")).json.items).toEqual([]);
  expect(await api.store({ "clips/Walk.bvh": bvh(200) })).toBe(3);
  expect(await stride(api)).toBe(2);
  expect(await api.store({ "clips/Walk.bvh": bvh(200) })).toBe(3);
  await api.post("restores", { at: 1, paths: ["clips/Walk.bvh"] });
  expect(await stride(api)).toBe(1);
});

test("a download from Mixamo goes by its file's name, and any other clip by its own", async () => {
  const api = await daemon.project({ "Sword Slash.FBX": fbx(), "b.fbx": fbx({ take: "Jump" }) });
  expect((await api.get("rigs/Sword%20Slash.FBX")).json.clips).toEqual([{ name: "Sword Slash", length: 1 }]);
  expect((await api.get("rigs/b.fbx")).json.clips).toEqual([{ name: "Jump", length: 1 }]);
});

test("a weapon finds an FBX file by its stem, unless there is glTF of that stem", async () => {
  const weapon = JSON.parse(readFileSync(join(ROOT, "examples/demo/project/resources/weapons/sword.smweapon"), "utf8"));
  const api = await daemon.project({
    "w/a.smweapon": { ...weapon, modelAssetId: "axe" },
    "w/axe.fbx": fbx({ mesh: {} }),
  });
  const uses = async () => (await api.get("references/w/a.smweapon")).json.uses.map(({ path }) => path);
  expect(await uses()).toEqual(["w/axe.fbx"]);
  await api.store({ "models/axe.glb": sword });
  expect(await uses()).toEqual(["models/axe.glb"]);
});

test("the conversion is renamed and deleted with its source, and can't be lost or put out of date alone", async () => {
  const api = await walking();
  const old = (await api.get("files/clips/Walk.bvh.glb")).bytes;
  expect((await api.post("renames", { path: "clips/Walk.bvh", to: "clips/Run.bvh" })).status).toBeLessThan(300);
  expect((await api.post("renames", { path: "clips", to: "moves" })).status).toBeLessThan(300);
  expect([await paths(api), await stride(api)]).toEqual([["moves/Run.bvh", "moves/Run.bvh.glb", "one.graph"], 1]);
  await api.store({ "moves/Run.bvh": bvh(300), "moves/Run.bvh.glb": old });
  expect(await stride(api)).toBe(3);
  expect((await api.delete("files/moves/Run.bvh.glb", ANY)).status).toBeLessThan(300);
  expect(await stride(api)).toBe(3);
  expect((await api.delete("files/moves/Run.bvh", ANY)).json.code).toBe("in-use");
  await api.delete("files/moves/Run.bvh?force=true", ANY);
  expect(await paths(api)).toEqual(["one.graph"]);
});

test("a source can't be deleted while a document names its conversion", async () => {
  const api = await daemon.project({ "clips/Walk.bvh": bvh(), "one.graph": graph("clips/Walk.bvh.glb") });
  const { json } = await api.delete("files/clips/Walk.bvh", ANY);
  expect(json).toMatchObject({ code: "in-use", detail: expect.stringMatching(/^"clips.Walk.bvh" is used by "one/) });
  expect(await paths(api)).toContain("clips/Walk.bvh.glb");
});

test("a source that is staged with its path is converted then, and the commit finds that done", async () => {
  const api = await daemon.project();
  const stage = async (path: string, source: string | Buffer, query = `?path=${path}`) => {
    const sha256 = createHash("sha256").update(source).digest("hex");
    expect((await api.put(`blobs/${sha256}${query}`, source)).status).toBeLessThan(300);
    return { op: "put", path, sha256 };
  };
  const folder = writeFiles({ "a.bvh": bvh(123) });
  await run("backlot-convert", [join(folder, "a.bvh")]);
  const made = createHash("sha256")
    .update(readFileSync(join(folder, "a.bvh.glb")))
    .digest("hex");
  const useConversion = async () =>
    (await api.post("commits", { changes: [{ op: "put", path: "copy.glb", sha256: made }] })).status;
  await stage("a.bvh", bvh(123), "");
  expect(await useConversion()).toBe(422);
  const good = await stage("a.bvh", bvh(123));
  expect(await useConversion()).toBe(201);

  const { json } = await api.post("commits", { changes: [good, await stage("b.bvh", "HIERARCHY?")] });
  expect(json.diagnostics).toMatchObject([{ path: "b.bvh", message: expect.stringMatching(/no BVH file/) }]);
  await api.post("commits", { changes: [good] });
  expect(await paths(api)).toEqual(["a.bvh", "a.bvh.glb", "copy.glb"]);
});

test("a source that was stored with no conversion gets one when the server starts", async () => {
  const flags = ["--max-convert-mib", "8"];
  const own = await Daemon.start({ flags });
  const api = await own.project({ "one.graph": graph() });
  const large = bvh() + " ".repeat(9 << 20);
  await api.put("files/clips/Walk.bvh?allowUnreadable=true", large, ANY);
  await api.put("files/bad.fbx?allowUnreadable=true", "damaged", ANY);
  expect(await paths(api)).toEqual(["bad.fbx", "clips/Walk.bvh", "one.graph"]);
  await own.stop();
  flags.length = 0;
  await own.start();
  await expect.poll(() => paths(api), { timeout: PATIENCE }).toContain("clips/Walk.bvh.glb");
  expect([await stride(api), (await paths(api)).length]).toEqual([1, 4]);
});

test("a conversion by another program is used, and is never replaced", async () => {
  const api = await daemon.project({ "a.fbx.glb": sword });
  const { json } = await api.put("files/a.fbx", fbx(), ANY);
  expect(json.diagnostics).toMatchObject([{ severity: "warning", code: "own-conversion" }]);
  expect((await api.get("rigs/a.fbx")).json).toEqual((await api.get("rigs/a.fbx.glb")).json);
  await api.delete("files/a.fbx", ANY);
  expect((await api.get("files/a.fbx.glb")).bytes.equals(sword)).toBe(true);
});

test("a hotfix of a source takes its conversion along", async () => {
  const api = await walking();
  await api.post("releases", { name: "v1" });
  await api.store({ "clips/Walk.bvh": bvh(200) });
  await api.post("releases", { name: "v2", base: "v1", paths: ["clips/Walk.bvh"] });
  expect([await stride(api, "?at=v1"), await stride(api, "?at=v2")]).toEqual([1, 2]);
});

test("a merge brings the conversion of the source that wins", async () => {
  const api = await walking();
  await api.post("branches", { name: "try" });
  await api.on("try").store({ "clips/Walk.bvh": bvh(200) });
  await api.store({ "clips/Walk.bvh": bvh(300) });
  const { conflicts } = (await api.post("branches/try/merge")).json;
  expect(conflicts).toMatchObject([{ path: "clips/Walk.bvh" }]);
  expect((await api.post(`branches/try/merge?resolve=${conflicts[0].id}:mine`)).status).toBe(201);
  expect([(await api.get("files/clips/Walk.bvh")).text, await stride(api)]).toEqual([bvh(200), 2]);
});

describe("a source that can't be converted", () => {
  test.each([
    ["a.fbx", "Kaydara FBX Binary  \0\x1a\0", /damaged, or no FBX file/],
    ["a.fbx", fbx().slice(0, 900), /damaged/],
    ["a.fbx", "version https://git-lfs.github.com/spec/v1\n", /git lfs pull/],
    ["a.fbx", "", /empty/],
    ["a.bvh", bvh().slice(0, -12), /damaged, or no BVH file/],
    ["a.bvh", bvh().replace("Frames: 2", "Frames: 500000000"), /2048 MiB.*max-convert-mib/],
    ["a.bvh", bvh().replace("Time: 1", "Time: 0"), /no length/],
    ["a.bvh", bvh(Number.NaN), /damaged/],
  ])("%s is refused (%#)", async (path, body, reason) => {
    const api = await daemon.project();
    const { status, json } = await api.put(`files/${path}`, body, ANY);
    expect([status, json.diagnostics]).toMatchObject([
      422,
      [{ code: "unreadable", message: expect.stringMatching(reason) }],
    ]);
    expect(await paths(api)).toEqual([]);
  });

  test("leaves games the last good one when it is flagged, and takes the old conversion away when it is forced", async () => {
    const api = await walking();
    expect((await api.put("files/clips/Walk.bvh?draft=true", "HIERARCHY", ANY)).json.draft).toBe(true);
    await api.post("releases", { name: "v1" });
    expect(await stride(api, "?at=v1")).toBe(1);
    await api.put("files/clips/Walk.bvh?allowUnreadable=true", "HIERARCHY ROOT", ANY);
    expect(await paths(api)).toEqual(["clips/Walk.bvh", "one.graph"]);
    expect((await api.get("rigs/clips/Walk.bvh")).json.detail).toMatch(/has not been converted/);
  });
});

describe("what can't be converted in a take", () => {
  const TURNED = { InheritType: [2], "Lcl Rotation": [0, 0, 45] };
  const FLAT = { flags: 0x408, data: [0, 0, 0, 0] };
  const LAYER = /layer "Lean" acts on "Arm".*Bake Animation/;
  const CURVE = /curve of "Arm" cycles.*Bake Animation/;
  const takes: Record<string, [FbxOptions, RegExp?]> = {
    "keyed-layer": [{ layer: { turn: 30 } }, LAYER],
    "still-layer": [{ layer: { still: 30 } }, LAYER],
    "half-override": [{ layer: { settings: { BlendMode: [1], Weight: [50] }, turn: 30 } }, LAYER],
    "empty-layer": [{ layer: {} }],
    "muted-layer": [{ layer: { settings: { Mute: [1] }, still: 30 } }],
    "override-of-another-joint": [{ layer: { settings: { BlendMode: [1] }, joint: "Hand", turn: 30 } }],
    cycle: [{ extrapolation: "R", seconds: 2 }, CURVE],
    slope: [{ extrapolation: "K", seconds: 2 }, CURVE],
    "cycle-past-the-take": [{ extrapolation: "R" }],
    "cycle-of-one-value": [{ extrapolation: "R", seconds: 2, turns: [0, 0, 0] }],
    "flat-slope": [{ extrapolation: "K", seconds: 2, tangents: FLAT }],
    "held-end": [{ extrapolation: "C", seconds: 2 }],
    sheared: [{ scales: [2, 1, 1], hand: TURNED }, /"Arm" is scaled unevenly.*"Hand".*export it again/],
    "evenly-scaled": [{ scales: [2, 2, 2], hand: TURNED }],
    "moving-pivot": [
      { partial: { property: "RotationPivot", values: [0, 0, 0], z: 9 } },
      /RotationPivot of "Arm" has keys/,
    ],
    "still-pivot": [{ partial: { property: "RotationPivot", values: [0, 0, 0], z: 0 } }],
    "two-parents": [{ links: ['"OO",3,1'] }, /"Hand" has two parents/],
    "new-ticks": [{ timeCode: 0 }, /TCDefinition/],
    "usual-ticks": [{ timeCode: 127 }],
    unscaled: [{ hand: TURNED }],
  };
  const warningsOf = async (api: Client) =>
    Object.fromEntries(
      (await api.get("problems")).json.items.map((item) => [
        item.path,
        `${item.severity} ${item.code} ${item.message}`,
      ]),
    );

  test.each(["ASCII", "binary"])("is warned of only where it has an effect, in %s", async (form) => {
    const files = Object.entries(takes).flatMap(([name, [options]]) => [
      [`${name}.fbx`, form === "binary" ? binaryOf(fbx(options), 7500) : fbx(options)],
      [`${name}.graph`, graph(`${name}.fbx`)],
    ]);
    const wanted = Object.entries(takes).flatMap(([name, [, text]]) =>
      text ? [[`${name}.graph`, expect.stringMatching(`^warning lossy-conversion .*${text.source}`)]] : [],
    );
    expect(await warningsOf(await daemon.project(Object.fromEntries(files)))).toEqual(Object.fromEntries(wanted));
  });

  test.each<[string, string, FbxOptions]>([
    ["a clip", "clip.fbx", { layer: { turn: 30 } }],
    ["a rest pose", "rig.fbx", { arm: { "Lcl Scaling": [2, 1, 1] }, hand: TURNED }],
  ])("in %s blocks the promotion of graphs and plays, until it is exported again", async (_, path, options) => {
    const api = await daemon.project({
      "rig.fbx": fbx(),
      "clip.fbx": fbx(),
      [path]: fbx(options),
      "one.graph": { ...graph("clip.fbx"), rig: "rig.fbx" },
      "p.json": { actors: [{ id: "a", vrm: "rig.fbx" }], timeline: [{ start: 0, actor: "a", clip: "clip.fbx" }] },
    });
    const promote = async (name: string) => {
      await api.post("releases", { name });
      return (await api.put("channels/live", { release: name })).status;
    };
    const warning = expect.stringMatching(`^warning lossy-conversion .*"${path}"`);
    expect(await warningsOf(api)).toEqual({ "one.graph": warning, "p.json": warning });
    expect(await promote("v1")).toBe(409);
    await api.store({ [path]: fbx() });
    expect(await promote("v2")).toBeLessThan(300);
  });
});

describe("in a folder", () => {
  test("one sync brings the conversion, and follows changes, renames and deletions", async () => {
    const { api, backlot, save, remove, folder } = folderOf(await daemon.project());
    const expectBoth = async (...expected: string[]) => {
      expect(await backlot("sync")).toMatchObject({ status: 0, stderr: "" });
      expect([Object.keys(contents(folder)).sort(), await paths(api)]).toEqual([expected, expected]);
      expect((await backlot("status", "--json")).stdout).toMatch(/"items": ?\[\]/);
    };
    save({ "clips/Walk.bvh": bvh(), "one.graph": JSON.stringify(graph()), "b.fbx": fbx() });
    await backlot("sync");
    expect(await run("backlot", ["check", "--strict", folder])).toMatchObject({ status: 0 });
    save({ "clips/Walk.bvh": bvh(200) });
    remove("b.fbx", "b.fbx.glb");
    await expectBoth("clips/Walk.bvh", "clips/Walk.bvh.glb", "one.graph");
    renameSync(join(folder, "clips/Walk.bvh"), join(folder, "clips/Run.bvh"));
    await expectBoth("clips/Run.bvh", "clips/Run.bvh.glb", "one.graph");
    for (const ending of ["", ".glb"])
      renameSync(join(folder, `clips/Run.bvh${ending}`), join(folder, `Jog.bvh${ending}`));
    await expectBoth("Jog.bvh", "Jog.bvh.glb", "one.graph");
    remove("Jog.bvh.glb");
    await expectBoth("Jog.bvh", "Jog.bvh.glb", "one.graph");
    expect(await stride(api)).toBe(2);
  });

  test("push leaves out a damaged source, and sends the rest", async () => {
    const { api, backlot, save } = folderOf(await daemon.project());
    save({ "a.fbx": fbx(), "b.fbx": "nothing of the sort" });
    expect(await backlot("push")).toMatchObject({ status: 1, stderr: expect.stringContaining("left out b.fbx") });
    expect(await paths(api)).toEqual(["a.fbx", "a.fbx.glb"]);
  });

  test("with no server, check asks for backlot-convert, which writes what the server does", async () => {
    const folder = writeFiles({ "clips/Walk.bvh": bvh(), "one.graph": JSON.stringify(graph()), "bad.fbx": "no" });
    const check = () => run("backlot", ["check", "--strict", folder]);
    expect(await check()).toMatchObject({ status: 1, stdout: expect.stringContaining("run backlot-convert") });
    const converted = await run("backlot-convert", [join(folder, "bad.fbx"), join(folder, "clips/Walk.bvh")]);
    expect(converted).toMatchObject({ status: 1, stderr: expect.stringMatching(/bad.fbx: It is damaged/) });
    expect([await check(), existsSync(join(folder, "bad.fbx.glb"))]).toMatchObject([{ status: 0 }, false]);
    const { bytes } = await (await walking()).get("files/clips/Walk.bvh.glb");
    expect(bytes.equals(readFileSync(join(folder, "clips/Walk.bvh.glb")))).toBe(true);
  });
});
