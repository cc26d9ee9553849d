// Keys, backups and what git ignores stay out of a project, and keys that are in one stay away from games.
import { execFileSync } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ROOT, run, temporaryFolder, useDaemon, writeFiles } from "./support";
import { type Files, fileRoute, folderFor, pathsIn, startWithOldNames } from "./support/projects";
import { ANYWAY, arsenal, sha256 } from "./support/samples";
import { contents } from "./support/sync";

const daemon = useDaemon();

const { privateKey, publicKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
const KEY = String(privateKey.export({ type: "pkcs8", format: "pem" }));
const git = (folder: string, ...words: string[]) =>
  execFileSync("git", ["-C", folder, "-c", "core.excludesFile=/dev/null", ...words], { encoding: "utf8" });

async function secrets(): Promise<Files> {
  const folder = writeFiles({ key: KEY });
  await run("backlot", ["backup", join(folder, "backup")], { env: daemon.env });
  return {
    "android/release.keystore": "x",
    id_rsa: "x",
    "ID_ED25519.bak": "x",
    "server.pem": "x",
    "notes.txt": `The key:\r\n${KEY.replaceAll("\n", "\r\n")}`,
    "wide.txt": Buffer.from(`\uFEFF${KEY}`, "utf16le"),
    "service.json": JSON.stringify({ private_key: KEY }),
    "pkcs8.dat": privateKey.export({ type: "pkcs8", format: "der" }),
    "sec1.dat": privateKey.export({ type: "sec1", format: "der" }),
    "pkcs12.dat": execFileSync("openssl", "pkcs12 -export -nocerts -inkey key -passout pass:x".split(" "), {
      cwd: folder,
      stdio: "pipe",
    }),
    monday: readFileSync(join(folder, "backup")),
  };
}

const HARMLESS = {
  "id_rsa.pub": "ssh-rsa AAAA",
  "reader.js": 'const pem = "-----BEGIN PRIVATE KEY-----\\n" + body + "\\n-----END PRIVATE KEY-----";',
  "verify.pem": String(publicKey.export({ type: "spki", format: "pem" })),
};

describe("keys and backups", () => {
  test("are left out and named by push, and refused by the server", async () => {
    const kept = await secrets();
    const api = await daemon.project();
    const { backlot } = folderFor(daemon, api, { ...kept, ...HARMLESS });
    const { status, stdout } = await backlot("push");
    expect([status, await pathsIn(api)]).toEqual([0, Object.keys(HARMLESS)]);
    for (const [path, content] of Object.entries(kept)) {
      expect(stdout).toContain(`skipped  ${path}: `);
      // It was not even uploaded.
      const changes = [{ op: "put", path: "copy", sha256: sha256(content) }];
      expect((await api.post("commits", { changes })).json.code).toBe("unknown-content");
      expect((await api.put(fileRoute(path), content)).json.diagnostics[0].code, path).toBe("secret");
    }
  });

  test("go only when the ignore file gives their very name, or a request confirms it", async () => {
    const api = await daemon.project();
    const files = { ".backlotignore": "!*.key\n!chitin.key\n", "chitin.key": "x", "tls.key": "y", "a.txt": "" };
    const { backlot, save } = folderFor(daemon, api, files);
    await backlot("sync");
    expect(await pathsIn(api)).toEqual([".backlotignore", "a.txt", "chitin.key"]);
    save({ "a.txt": KEY });
    expect(await backlot("sync")).toMatchObject({ status: 1, stderr: expect.stringContaining("a.txt: It holds a") });
    expect((await api.put("files/b.key?allowSecret=true", "x")).status).toBe(201);
    expect((await api.post("renames", { path: "b.key", to: "c.key" })).status).toBe(201);
  });

  test("that the first release stored reach no game, and leave nobody's disk", async () => {
    const { daemon, api } = await startWithOldNames();
    const keys = ["account.json", "deploy/notes.txt", "release.keystore"];
    const flagged = (await api.get("manifest")).json.items.filter(({ draft }) => draft).map(({ path }) => path);
    expect(flagged).toEqual(keys);
    const problems = (await api.get("problems")).json.items;
    expect(problems.map(({ path, code }) => [path, code])).toEqual(keys.map((path) => [path, "secret"]));
    for (const channel of ["live", "head"]) {
      const game = api.as(await daemon.token("game", "old", channel));
      expect(await pathsIn(game)).toHaveLength(8);
      for (const path of keys) expect((await game.get(fileRoute(path))).status).toBe(404);
    }
    const bundle = (await api.get("releases/one/bundle")).text;
    expect([bundle.includes("nul.txt"), /PRIVATE KEY|keystore/.test(bundle)]).toEqual([true, false]);
    expect((await api.post("releases", { name: "two" })).json.skippedDrafts).toEqual(keys);
    expect((await api.post("renames", { path: "release.keystore", to: "x.bin" })).status).toBe(409);
    expect((await api.get("files/release.keystore")).text).toBe("store");

    await api.put("files/release.keystore?allowSecret=true", "store", ANYWAY);
    const { backlot, folder } = folderFor(daemon, api);
    await backlot("sync");
    await api.put("files/release.keystore?draft=true", "newer", ANYWAY);
    expect((await backlot("sync")).stdout).toMatch(/release\.keystore: .*keeps it from games/);
    await api.delete("files/release.keystore", ANYWAY);
    expect((await backlot("sync")).status).toBe(0);
    expect(contents(folder)["release.keystore"]).toBe("store");
    expect(await pathsIn(api)).not.toContain("release.keystore");
    expect((await api.get("problems")).json.items).toHaveLength(2);
    await daemon.stop();
  });
});

describe("what git ignores", () => {
  const atlas = readFileSync(join(ROOT, "examples/demo/project/sprites/keg.atlas"));
  const WANTED = {
    ".backlotignore": "!*.glsl\n",
    ".gitignore": "art/\n*.log\n*.bak\nsecrets.json\n",
    "art/a.gltf": JSON.stringify({ asset: { version: "2.0" }, buffers: [{ uri: "a.bin", byteLength: 1 }] }),
    "art/a.bin": "x",
    "art/enemies.json": "{}",
    "art/hit.ogg": "x",
    "art/keg.atlas": atlas,
    "art/lit.glsl": "x",
    "art/skin.PNG": "x",
    "weapons.json": JSON.stringify({ KEG: { ...arsenal().WRENCH, textureAtlas: "art/keg.atlas" } }),
  };
  const UNWANTED = { "art/b.bin": "x", "run.log": "x", "secrets.json": "{}", "weapons.json.bak": "x" };

  test("is left out and named, but for documents, media and what they refer to", async () => {
    const api = await daemon.project();
    const logs = Array.from({ length: 25 }, (_, i) => [`art/logs/${i}.txt`, ""]);
    const { backlot } = folderFor(daemon, api, { ...WANTED, ...UNWANTED, ...Object.fromEntries(logs) });
    const { status, stdout } = await backlot("sync");
    expect([status, await pathsIn(api)]).toEqual([0, Object.keys(WANTED).sort()]);
    for (const path of Object.keys(UNWANTED)) expect(stdout).toContain(`skipped  ${path}: Git ignores it`);
    expect(stdout).toMatch(/skipped {2}6 more files: /);
  });

  test("includes what the user's own git settings exclude, and an edit to such a file stays in the folder", async () => {
    const api = await daemon.project({ "local.cfg": "1" });
    const { backlot, folder, save } = folderFor(daemon, api, { "mine.txt": "", "ours.txt": "" });
    git(folder, "init", "-q");
    git(folder, "config", "core.excludesFile", join(writeFiles({ "my rules": "mine.txt\n*.cfg" }), "my rules"));
    expect((await backlot("sync")).status).toBe(0);
    expect(await pathsIn(api)).toEqual(["local.cfg", "ours.txt"]);
    save({ "local.cfg": "password" });
    expect(await backlot("sync")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("local.cfg: Git ignores"),
    });
    await api.delete("files/local.cfg", ANYWAY);
    expect((await backlot("sync")).status).toBe(0);
    expect([await pathsIn(api), contents(folder)["local.cfg"]]).toEqual([["ours.txt"], "password"]);
  });

  test("is judged alike for the editor's import", async () => {
    const api = await daemon.project({ "Art/old.txt": "" });
    const picked = { ...WANTED, ...UNWANTED, id_rsa: "", ".env": "", "nul.txt": "", "node_modules/a.json": "{}" };
    for (const content of Object.values(WANTED)) await api.put(`blobs/${sha256(content)}`, content);
    const isSent = (path: string) => path in WANTED && /ignore$|\.json$|\.gltf$/.test(path);
    const files = Object.keys(picked).map((path) => ({
      path,
      sha256: isSent(path) ? sha256(picked[path]) : undefined,
    }));
    const { items } = (await api.post("import-plan", { files })).json;
    expect(items.filter(({ reason }) => !reason).map(({ to }) => to)).toEqual(
      Object.keys(WANTED).map((path) => path.replace("art/", "Art/")),
    );
    expect(items.filter(({ unused }) => unused).map(({ path }) => path)).toEqual(Object.keys(UNWANTED));
  });

  test.each([1, 2, 3, 4, 5, 6, 7, 8])("is what git says it is, with seed %i", async (start) => {
    let seed = start * 7919;
    const pick = <T>(items: T[]) => {
      seed = (seed * 48271) % 0x7fffffff;
      return items[seed % items.length];
    };
    const folders = ["", "a/", "b/", "a/b/", "a/c d/", "b/a/", "a/b/c/"];
    const names = ["x", "xy", "x.o", "y.o", "#x", "!y", "[x]", "é", "c.d", " x"];
    const parts = [
      "a",
      "b",
      "c",
      "x",
      "*.o",
      "x*",
      "?",
      "**",
      "***",
      "[a]**",
      "[xy]*",
      "[!x]*",
      "[a-b]",
      "c\\ d",
      "c d",
    ];
    const odd = [
      "\\#x",
      "#x",
      "\\!y",
      "\\[x]",
      "[x",
      "x\\",
      "é",
      "??",
      "[[:alpha:]].o",
      " x",
      "a//b",
      "/",
      "!",
      "game",
    ];
    const line = () =>
      pick(["", "", "!"]) +
      pick(["", "", "/"]) +
      Array.from({ length: pick([1, 1, 1, 2, 2, 3]) }, () => pick(pick([parts, parts, odd]))).join("/") +
      pick(["", "", "", "/", "  "]) +
      pick(["\n", "\r\n"]);
    const rules = () => pick(["", "\uFEFF"]) + Array.from({ length: 7 }, line).join("");
    const top = temporaryFolder();
    git(top, "init", "-q");
    mkdirSync(join(top, "game"));
    writeFiles({ ".gitignore": rules(), ".git/info/exclude": rules() }, top);
    const api = await daemon.project();
    const { backlot, folder } = folderFor(
      daemon,
      api,
      Object.fromEntries([
        ...folders.flatMap((parent) => names.map((name) => [parent + name, ""])),
        ...["", "a/", "a/b/"].map((parent) => [`${parent}.gitignore`, rules()]),
      ]),
      join(top, "game"),
    );
    const { items } = JSON.parse((await backlot("status", "--json")).stdout);
    const sent = items.filter(({ action }) => action === "added").map(({ path }) => path);
    const expected = git(folder, "ls-files", "-z", "--others", "--exclude-standard").split("\0").slice(0, -1);
    expect(sent.sort()).toEqual(expected.sort());
  });
});

describe("an ignore file from the project", () => {
  test.each([
    ["sync", ".backlotignore"],
    ["sync", ".gitignore"],
    ["push", ".backlotignore"],
    ["push", ".gitignore"],
  ])("is obeyed by the first %s that meets a new %s", async (command, name) => {
    const api = await daemon.project({ [name]: "private/\n" });
    const { backlot } = folderFor(daemon, api, { "private/plan.txt": "", "open.txt": "" });
    expect((await backlot(command)).status).toBe(0);
    expect(await pathsIn(api)).toEqual([name, "open.txt"]);
  });

  test("decides what that same pass fetches and deletes, and both count while they conflict", async () => {
    const api = await daemon.project({ ".backlotignore": "late\n", kept: "1", late: "2" });
    const { backlot, folder, save } = folderFor(daemon, api);
    await backlot("sync");
    await api.store({ ".backlotignore": "kept\n" });
    await api.delete("files/kept", ANYWAY);
    await backlot("sync");
    expect(contents(folder)).toEqual({ ".backlotignore": "kept\n", kept: "1", late: "2" });
    await api.store({ ".backlotignore": "kept\ntheirs\n" });
    save({ ".backlotignore": "kept\nmine\n", theirs: "", mine: "" });
    expect((await backlot("sync")).status).toBe(1);
    expect(await pathsIn(api)).toEqual([".backlotignore", "late"]);
  });
});
