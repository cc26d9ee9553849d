// Names that are one name on Windows or macOS, and names that Windows can't hold.
import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { useDaemon } from "./support";
import { fileRoute, folderFor, pathsIn, startWithOldNames } from "./support/projects";
import { ANYWAY, play, weapon } from "./support/samples";
import { contents } from "./support/sync";

const daemon = useDaemon();

const nfd = (text: string) => text.normalize("NFD");
const add = (api, ...paths: string[]) =>
  api.post("commits", { changes: paths.map((path) => ({ op: "put", path, text: path })) });
const gltf = (...uris: string[]) =>
  JSON.stringify({ asset: { version: "2.0" }, images: uris.map((uri) => ({ uri: encodeURI(uri) })) });

describe("on the server", () => {
  test("a name that Windows can't hold is refused with the reason", async () => {
    const api = await daemon.project({ fine: "" });
    for (const [path, reason] of Object.entries({
      "nul.txt": "device",
      "a/COM1": "device",
      "Aux .tar.gz/x": "device",
      "lpt².txt": "device",
      "a?b": "character ?",
      'say "hi"': 'character "',
      "a*/b": "character *",
      "same.": "dot",
      "same /x": "space",
    })) {
      const refusal = { code: "bad-path", detail: expect.stringContaining(reason) };
      expect((await api.put(fileRoute(path), "")).json, path).toMatchObject(refusal);
      expect((await api.post("renames", { path: "fine", to: path })).json, path).toMatchObject(refusal);
    }
    expect((await add(api, "null.txt", "com10", "a.nul", "console/x", ".con", " a")).status).toBe(201);
  });

  test("either encoding of an accent, and either case of a folder, reaches the one file", async () => {
    const api = await daemon.project({ "Art/café.txt": "1", [nfd("Müsli/한.txt")]: "2" });
    expect((await api.get(fileRoute(nfd("art/café.txt")))).text).toBe("1");
    expect((await api.put(fileRoute(nfd("Art/café.txt")), "3")).status).toBe(428);
    await api.store({ "Müsli/한.txt": "4", "MÜSLI/new/a": "", "art/b.txt": "" });
    expect(await pathsIn(api)).toEqual(["Art/b.txt", "Art/café.txt", nfd("Müsli/new/a"), nfd("Müsli/한.txt")]);
    expect((await api.get(fileRoute(nfd("Müsli/한.txt")))).text).toBe("4");
  });

  test("a commit can't make a second spelling, and is told the first", async () => {
    const api = await daemon.project({ "Art/café.txt": "" });
    expect((await add(api, nfd("Art/café.txt"))).json.detail).toContain("how its accents are encoded");
    expect((await add(api, "art/deep/x")).json.detail).toContain('Write "Art/deep/x"');
    expect((await add(api, "New/a", "new/b")).json.code).toBe("path-clash");
    expect((await add(api, nfd("Art/café.txt/x"))).json.code).toBe("path-clash");
    expect(await pathsIn(api)).toEqual(["Art/café.txt"]);
  });

  test("a reference finds its file in either encoding, for each letter that Unicode composes", async () => {
    const ranges = [0xc0, 0x24f, 0x386, 0x3ce, 0x400, 0x4ff, 0x1e00, 0x1eff, 0x3041, 0x30ff, 0xac00, 0xac40];
    const letters = Array.from({ length: 0xac41 }, (_, code) => code)
      .filter((code) => ranges.some((start, i) => i % 2 === 0 && code >= start && code <= ranges[i + 1]))
      .map((code) => String.fromCodePoint(code))
      .filter((letter) => /\p{L}/u.test(letter) && nfd(letter) !== letter && letter.normalize("NFC") === letter);
    const names = (letters.join("").match(/.{1,20}/gu) ?? []).map((name, i) => `${i}${name}.png`);
    const api = await daemon.project({
      "c/a.gltf": gltf(...names.map(nfd)),
      "d/a.gltf": gltf(...names),
      "sword.smweapon": { ...weapon(), modelAssetId: "épée" },
    });
    await add(api, ...names.flatMap((name) => [`c/${name}`, nfd(`d/${name}`)]), nfd("épée.glb"));
    for (const path of ["c/a.gltf", "d/a.gltf"])
      expect((await api.get(`references/${path}`)).json.uses).toHaveLength(names.length);
    expect((await api.get("references/sword.smweapon")).json.uses[0].path).toBe(nfd("épée.glb"));
  });

  test("a rename that changes only letter case rewrites the references", async () => {
    const speech = { actor: "hero", action: "speak", start: 0, duration: 1, audio: "audio/hi.ogg" };
    const api = await daemon.project({
      "scene.json": { ...play(), timeline: [speech] },
      "a.gltf": gltf("audio/cover.png"),
      "sword.smweapon": weapon(),
    });
    await add(api, "audio/hi.ogg", "audio/cover.png", "blade.glb");
    expect((await api.post("renames", { path: "audio", to: "Audio" })).status).toBe(201);
    expect((await api.post("renames", { path: "blade.glb", to: "Blade.glb" })).status).toBe(201);
    expect((await api.get("files/scene.json")).json.timeline[0].audio).toBe("Audio/hi.ogg");
    expect((await api.get("files/a.gltf")).text).toBe(gltf("Audio/cover.png"));
    expect((await api.get("files/sword.smweapon")).text).toContain('"Blade"');
    expect((await api.post("renames", { path: "Audio/hi.ogg", to: "audio/hi.ogg" })).json.code).toBe("path-clash");
  });

  test("such names from the first release open, sync, and can be edited, renamed, deleted and restored", async () => {
    const { daemon, api } = await startWithOldNames();
    const names = [
      "nul.txt",
      "a?b",
      "same.",
      "Art/a.txt",
      "art/b.txt",
      "café.txt",
      nfd("café.txt"),
      nfd("Müsli/x.txt"),
    ];
    for (const path of names) expect((await api.get(fileRoute(path))).text).toBe(path);
    const { backlot, folder, save } = folderFor(daemon, api);
    expect((await backlot("sync")).status).toBe(0);
    expect(contents(folder)).toEqual(Object.fromEntries(names.map((path) => [path, path])));
    save({ "nul.txt": "edited", "art/c.txt": "", [nfd("café.txt")]: "second" });
    expect((await backlot("sync")).stdout).toContain("pushed 3 files");
    expect((await api.get(fileRoute("café.txt"))).text).toBe("café.txt");
    expect((await add(api, "Müsli/y.txt")).json.code).toBe("path-clash");

    const { seq } = (await api.get("manifest")).json;
    const before = await pathsIn(api);
    expect((await api.post("renames", { path: "nul.txt", to: "null.txt" })).status).toBe(201);
    expect((await api.post("renames", { path: "art", to: "Art" })).status).toBe(201);
    for (const path of ["a?b", "same.", nfd("café.txt")])
      expect((await api.delete(fileRoute(path), ANYWAY)).status).toBe(200);
    expect((await backlot("sync")).status).toBe(0);
    expect(Object.keys(contents(folder)).sort()).toEqual(
      ["Art/a.txt", "Art/b.txt", "Art/c.txt", nfd("Müsli/x.txt"), "café.txt", "null.txt"].sort(),
    );
    expect((await api.post("restores", { at: seq })).status).toBe(201);
    expect(await pathsIn(api)).toEqual(before);
    await daemon.stop();
  });
});

describe("in a folder", () => {
  const QUIET = { status: 0, stderr: "", stdout: expect.stringMatching(/^Pulled 0 files and pushed 0 files/) };

  test.each([
    ["Art/café", "art/café"],
    ["Müsli/café", nfd("Müsli/café")],
    [nfd("Müsli/Café"), "MÜSLI/café"],
  ])("the project's %s and the folder's %s stay in step, each as it is spelled", async (there, here) => {
    const [theirs, mine] = [there, here].map((path) => path.split("/")[0]);
    const api = await daemon.project({ [there]: "1", [`${theirs}/gone`]: "2", [`${theirs}/m.json`]: '{"a":1,"b":1}' });
    const { backlot, folder, save } = folderFor(daemon, api, { [here]: "1", [`${mine}/own`]: "3" });
    expect(await backlot("sync")).toMatchObject({ status: 0, stderr: "" });
    expect(await backlot("sync")).toMatchObject(QUIET);

    save({ [here]: "edited", [`${mine}/m.json`]: '{"a":2,"b":1}' });
    rmSync(join(folder, mine, "gone"));
    await api.store({ [`${theirs}/sub/new`]: "4", [`${theirs}/m.json`]: '{"a":1,"b":2}' });
    expect(await backlot("sync", "--allow-deletions")).toMatchObject({ status: 0, stderr: "" });
    expect(await backlot("sync")).toMatchObject(QUIET);
    const inside = (top: string) => ({
      [`${top}/m.json`]: '{"a":2,"b":2}',
      [`${top}/own`]: "3",
      [`${top}/sub/new`]: "4",
    });
    expect(contents(folder)).toEqual({ [here]: "edited", ...inside(mine) });
    expect(await pathsIn(api)).toEqual([there, ...Object.keys(inside(theirs))]);
    expect((await api.get(fileRoute(there))).text).toBe("edited");

    rmSync(join(folder, here));
    expect(await backlot("sync", "--allow-deletions")).toMatchObject({ status: 0, stderr: "" });
    expect(await pathsIn(api)).toEqual(Object.keys(inside(theirs)));
  });

  test("two spellings on one disk are one folder in the project, and of two for one file the second is named", async () => {
    const api = await daemon.project();
    const files = { "Art/a": "1", "art/b": "2" };
    const { backlot, folder, save } = folderFor(daemon, api, files);
    expect((await backlot("sync")).status).toBe(0);
    expect(await backlot("sync")).toMatchObject(QUIET);
    expect([await pathsIn(api), contents(folder)]).toEqual([["Art/a", "Art/b"], files]);
    save({ [nfd("é")]: "1", é: "2", "nul.txt": "" });
    const { status, stderr } = await backlot("sync");
    expect([status, stderr]).toEqual([1, expect.stringMatching(/nul\.txt: .*device.*accents are encoded/s)]);
    expect(await pathsIn(api)).toHaveLength(3);
  });

  test("a change of letter case on either side is a rename that the other follows", async () => {
    const api = await daemon.project({ "audio/a": "1", "audio/b": "2" });
    const { backlot, folder, save } = folderFor(daemon, api);
    await backlot("sync");
    await api.post("renames", { path: "audio", to: "Audio" });
    save({ "audio/a": "edited" });
    expect(await backlot("sync")).toMatchObject({ status: 0, stderr: "" });
    expect(contents(folder)).toEqual({ "Audio/a": "edited", "Audio/b": "2" });
    renameSync(join(folder, "Audio"), join(folder, "AUDIO"));
    expect(await backlot("sync")).toMatchObject({ status: 0, stderr: "" });
    expect(await pathsIn(api)).toEqual(["AUDIO/a", "AUDIO/b"]);
    expect(await backlot("sync")).toMatchObject(QUIET);
  });

  test("a disk that gives back decomposed names renames nothing", async () => {
    const api = await daemon.project({ "café.txt": "1" });
    const { backlot, folder, save } = folderFor(daemon, api);
    await backlot("sync");
    renameSync(join(folder, "café.txt"), join(folder, nfd("café.txt")));
    save({ [nfd("café.txt")]: "2" });
    expect(await backlot("sync")).toMatchObject({ status: 0, stderr: "" });
    expect([await pathsIn(api), (await api.get(fileRoute("café.txt"))).text]).toEqual([["café.txt"], "2"]);
  });
});
