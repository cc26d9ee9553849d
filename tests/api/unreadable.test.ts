// A file that can be read is not replaced by one that can't, unless that is confirmed.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { type Client, corpus, hasCorpus, ROOT, useDaemon, waitFor } from "./support";
import { fileRoute, folderFor } from "./support/projects";
import { ANYWAY, sha256 } from "./support/samples";

const daemon = useDaemon();

const demo = (path: string) => readFileSync(join(ROOT, "examples/demo/project", path));
const sample = (name: string) => readFileSync(join(ROOT, "tests/api/media", name));
const [SWORD, PISTOL] = [demo("models/sword.glb"), demo("models/pistol.glb")];
const put = (api: Client, path: string, body: string | Uint8Array, query = "") =>
  api.put(fileRoute(path) + query, body, ANYWAY);
const errors = ({ json }) => json.diagnostics?.filter(({ severity }) => severity === "error").map(({ code }) => code);

async function expectGuarded(api: Client, path: string, whole: Buffer, sizes: number[]) {
  expect((await put(api, path, whole)).status, path).toBeLessThan(300);
  for (const size of sizes)
    expect(errors(await put(api, path, whole.subarray(0, size))), `${path} cut at ${size}`).toEqual(["unreadable"]);
  expect(sha256((await api.get(fileRoute(path))).bytes)).toBe(sha256(whole));
}

const cuts = ({ length }: Buffer) => [0, 3, 30, length >> 1, Math.floor(length * 0.9) + 1];

describe("by REST", () => {
  const WHOLE = {
    "a.glb": SWORD,
    "a.vrma": demo("clips/wave.vrma"),
    "a.wav": demo("sounds/shot.wav"),
    "a.png": demo("sprites/weapons.png"),
    "a.json": Buffer.from(JSON.stringify({ hp: 30, drops: Array(20).fill("coin") })),
    ...Object.fromEntries(readdirSync(join(ROOT, "tests/api/media")).map((name) => [name, sample(name)])),
  };

  test("what is empty or cut short is refused, in each format", async () => {
    const api = await daemon.project();
    for (const [path, whole] of Object.entries(WHOLE)) await expectGuarded(api, path, whole, cuts(whole));
  });

  test("any whole sound or picture may replace any other, whatever its name says", async () => {
    const api = await daemon.project({ "a.wav": WHOLE["a.wav"] });
    for (const [name, whole] of Object.entries(WHOLE).filter(([name]) => !/glb|vrma|json/.test(name)))
      expect((await put(api, "a.wav", whole)).status, name).toBe(200);
  });

  test("damaged headers are judged without a crash", async () => {
    const api = await daemon.project({ "a.wav": WHOLE["a.wav"] });
    let seed = 1;
    const random = (end: number) => {
      seed = (seed * 48271) % 0x7fffffff;
      return seed % end;
    };
    for (const whole of Object.values(WHOLE))
      for (let round = 0; round < 10; round++) {
        const damaged = Buffer.from(whole.subarray(0, 4000));
        for (let i = 0; i < 6; i++) damaged[4 + random(60)] = [0, 0xff, 0x7f, random(256)][random(4)];
        expect([200, 422]).toContain((await put(api, "a.wav", damaged)).status);
      }
  });

  test("a WAV file whose exporter has not yet put in its size is refused, and one from a pipe is not", async () => {
    const api = await daemon.project({ "a.wav": WHOLE["a.wav"] });
    const withSize = (size: number) => {
      const wave = Buffer.from(WHOLE["a.wav"]);
      wave.writeUInt32LE(size, wave.indexOf("data") + 4);
      return wave;
    };
    expect((await put(api, "a.wav", withSize(0))).status).toBe(422);
    expect((await put(api, "a.wav", withSize(0xffffffff))).status).toBe(200);
  });

  test("a Git LFS pointer replaces nothing", async () => {
    const api = await daemon.project({ "a.glb": SWORD, "a.tga": "of a format with no signature" });
    for (const path of ["a.glb", "a.tga"])
      expect(errors(await put(api, path, "version https://git-lfs.github.com/spec/v1\n"))).toEqual(["unreadable"]);
  });

  test("broken JSON is refused at its place, flagged with ?draft, and stored once it is confirmed", async () => {
    const api = await daemon.project({ "enemy.json": '{"hp": 20}' });
    const game = api.as(await daemon.token("game", api.project));
    const broken = '{\n"hp": 30,,}';
    expect((await put(api, "enemy.json", broken)).json).toMatchObject({
      status: 422,
      detail: expect.stringMatching(/enemy\.json:2:\d+: .*would replace a version that can be read/),
    });
    expect((await put(api, "enemy.json", broken, "?draft=true")).json.draft).toBe(true);
    expect((await game.get("files/enemy.json")).text).toBe('{"hp": 20}');
    // The flagged revision is no excuse for the next, nor is a new name a way around the flag.
    expect((await put(api, "enemy.json", "{")).status).toBe(422);
    expect((await api.post("renames", { path: "enemy.json", to: "foe.json" })).status).toBe(409);
    expect((await put(api, "enemy.json", broken, "?allowUnreadable=true")).status).toBe(200);
    expect((await game.get("files/enemy.json")).text).toBe(broken);
    await api.store({ "enemy.json": "{}" });
    expect((await api.post("restores", { at: 3 })).status).toBe(201);
  });

  test("a flagged model is among the problems, and stays flagged when it is deleted and restored", async () => {
    const api = await daemon.project({ "a.glb": SWORD, "a.atlas": demo("sprites/keg.atlas") });
    expect(errors(await put(api, "a.atlas", ""))).toEqual(["unreadable"]);
    await put(api, "a.glb", SWORD.subarray(0, 99), "?draft=true");
    expect((await api.get("problems")).json.items).toMatchObject([{ path: "a.glb", code: "unreadable" }]);
    await api.delete("files/a.glb", ANYWAY);
    expect((await api.post("restores", { paths: ["a.glb"] })).json.changes[0].draft).toBe(true);
    await put(api, "a.glb", PISTOL);
    expect((await api.get("problems")).json.items).toEqual([]);
  });

  test("all that JSON allows is taken, in each encoding", async () => {
    const api = await daemon.project({ "a.json": "{}" });
    const texts = [
      '["a\\u0000"]',
      "[1e999]",
      '["\\ud800"]',
      '{"a": 1, "a": 2}',
      "7",
      "[".repeat(999) + "]".repeat(999),
    ];
    for (const body of [...texts, Buffer.from('\uFEFF["é"]\r\n', "utf16le"), Buffer.from('["é"]', "latin1")])
      expect((await put(api, "a.json", body)).status, String(body)).toBe(200);
    expect((await put(api, "a.json", '["\\u0000",]')).status).toBe(422);
  });

  test("JSON with comments stays editable, and is not replaced by half of itself", async () => {
    const api = await daemon.project({ "a.json": '{"hp": 20} // tuned' });
    expect((await put(api, "a.json", '{"hp": 30,} // again')).status).toBe(200);
    expect((await put(api, "a.json", '{"hp": ')).status).toBe(422);
  });

  test("a commit is refused whole, names each such file, and takes a confirmation for one", async () => {
    const api = await daemon.project({ "a.json": "[]", "b.glb": SWORD, "c.txt": "text" });
    const commit = (allowUnreadable: boolean[]) =>
      api.post("commits", {
        changes: ["a.json", "b.glb", "c.txt"].map((path, i) => ({
          op: "put",
          path,
          text: "",
          allowUnreadable: allowUnreadable[i],
        })),
      });
    const refused = async (allowed: boolean[]) =>
      (await commit(allowed)).json.diagnostics.filter(({ code }) => code === "unreadable").map(({ path }) => path);
    expect(await refused([])).toEqual(["a.json", "b.glb"]);
    expect(await refused([true])).toEqual(["b.glb"]);
    expect((await api.get("files/c.txt")).text).toBe("text");
    expect((await commit([true, true])).status).toBe(201);
  });

  test("a .gltf file and its buffer are judged together", async () => {
    const gltf = (byteLength: number) =>
      JSON.stringify({ asset: { version: "2.0" }, nodes: [{}], buffers: [{ uri: "a%20b.bin", byteLength }] });
    const api = await daemon.project({ "a.gltf": gltf(8), "a b.bin": "12345678", "other.bin": "1234" });
    expect(errors(await put(api, "a b.bin", "1234"))).toEqual(["unreadable"]);
    expect(errors(await put(api, "a.gltf", gltf(12)))).toEqual(["unreadable"]);
    expect((await put(api, "other.bin", "")).status).toBe(200);
    const changes = [
      { op: "put", path: "a b.bin", text: "1234" },
      { op: "put", path: "a.gltf", text: gltf(4) },
    ];
    expect((await api.post("commits", { changes })).status).toBe(201);
  });

  test.skipIf(!hasCorpus)("no whole real file is taken for broken, and each is guarded", async () => {
    const starts = { ".gltf": '{"asset": {"version": "2.0"}, "nodes": [{}]}', ".json": "{}", ".png": WHOLE["a.png"] };
    const paths = [corpus(), corpus("../packs")]
      .filter((folder) => existsSync(folder))
      .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: "utf8" }).map((path) => join(folder, path)))
      .filter((path) => /\.(glb|gltf|vrma?|png|jpg)$|houston\.json$/.test(path));
    expect(paths.length).toBeGreaterThan(15);
    for (const path of paths) {
      const start = starts[extname(path).replace("jpg", "png")] ?? SWORD;
      const api = await daemon.project({ [basename(path)]: start });
      const whole = readFileSync(path);
      await expectGuarded(api, basename(path), whole, [whole.length >> 1, whole.length - 5]);
    }
  });
});

describe("from a folder", () => {
  test("push sends the rest, names the file, and sends it only when told to", async () => {
    const api = await daemon.project();
    const { backlot, save } = folderFor(daemon, api, { "a.glb": SWORD, "enemy.json": '{"hp": 20}', "b.txt": "1" });
    await backlot("push");
    save({ "a.glb": SWORD.subarray(0, 500), "enemy.json": '{"hp": 30,,}', "b.txt": "2" });
    const { status, stdout, stderr } = await backlot("push", "--force");
    expect([status, stdout]).toEqual([1, expect.stringMatching(/^changed {2}b\.txt\nPushed 1 file/)]);
    expect(stderr).toContain(`It is cut short: it has 500 of its ${SWORD.length} bytes.`);
    expect(stderr).toMatch(/left out enemy\.json: .*--allow-unreadable/);
    expect((await backlot("sync", "--watch", "--allow-unreadable")).status).toBe(2);
    expect((await backlot("push", "--allow-unreadable")).status).toBe(0);
    expect((await api.get("files/a.glb")).bytes).toHaveLength(500);
  });

  test("a watch waits out an exporter that pauses, and then sends the finished model", async () => {
    const api = await daemon.project({ "a.glb": SWORD });
    const { watch, save } = folderFor(daemon, api);
    const watching = watch();
    await watching.waitForOutput(/Watching/);
    save({ "a.glb": "" });
    await watching.waitForOutput(/It is empty/, { stream: "stderr" });
    save({ "a.glb": PISTOL.subarray(0, PISTOL.length >> 1) });
    await watching.waitForOutput(/It is cut short/, { stream: "stderr" });
    save({ "a.glb": PISTOL });
    await waitFor("the model", async () => (await api.get("files/a.glb")).bytes.equals(PISTOL));
    expect((await api.get("commits")).json.items).toHaveLength(2);
    await watching.stop();
  });
});
