import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { expect, test } from "vitest";
import { type Client, Peer, ROOT, run, start, temporaryFolder, useDaemon } from "./support";
import { graph, sha256 } from "./support/samples";

const daemon = useDaemon({ flags: ["--demo"] });

const backlot = (api: Client, ...words: string[]) =>
  run("backlot", [...words, "--project", api.project], { env: daemon.env });

test("the commands cut, compare, promote and roll back, and a running game follows", async () => {
  const api = await daemon.project({ "a.graph": graph() });
  expect((await backlot(api, "release", "v1", "--notes", "First")).stdout).toBe(
    "Cut v1 from revision 1, with 1 file.\n",
  );
  await api.store({ "a.graph": graph("speed >= 2"), "m.gltf": { buffers: [{ uri: "gone.bin" }] } });
  await backlot(api, "release", "v1.1", "a.graph", "--base", "v1");
  await backlot(api, "release", "v2");
  expect((await backlot(api, "diff", "v1", "v1.1")).stdout).toBe(
    'a.graph: 1 change\n  node walk: condition "speed >= 1" → "speed >= 2"\n',
  );
  await backlot(api, "promote", "v1", "live");

  const editor = await Peer.join(api, "editor");
  const arena = start("arena", ["--project", api.project, "--channel", "live", "--characters", "1"], {
    env: daemon.env,
  });
  expect((await editor.next("applied")).seq).toBe(1);
  expect(await backlot(api, "promote", "v2", "live")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^m\.gltf:1:\d+: .*gone\.bin/),
  });
  expect((await backlot(api, "promote", "v1.1", "live")).stdout).toBe("live is at v1.1.\n");
  expect((await editor.next("applied")).seq).toBe(3);
  expect((await backlot(api, "releases")).stdout).toMatch(/^v2 .*\nv1\.1 .*hotfix of v1 {2}\[live\]\nv1 .*First\n$/);
  expect((await backlot(api, "rollback", "live")).stdout).toBe("live is at v1.\n");
  expect((await editor.next("applied")).seq).toBe(1);
  await arena.stop();
});

test("a bundle has the documented form, and the arena runs on it as on the folder", async () => {
  const api = daemon.api.in("demo");
  const file = join(temporaryFolder(), "out/demo.bundle");
  await api.store({ "large.bin": Buffer.alloc(1_200_000, 3), "copy.bin": Buffer.alloc(1_200_000, 3), "empty.txt": "" });
  await api.post("releases", { name: "v1" });
  expect((await api.get("releases/v1/checks")).json).toEqual({ passed: true, diagnostics: [] });
  expect((await backlot(api, "bundle", "v1", file)).status).toBe(0);

  const bytes = readFileSync(file);
  const end = bytes.length - 20;
  const text = bytes.subarray(end - Number(bytes.readBigUInt64LE(end)), end);
  expect([bytes.toString("latin1", 0, 12), bytes.readUInt32LE(end + 8)]).toEqual(["BLBUNDLE\x01\0\0\0", crc32(text)]);
  const { files } = JSON.parse(text.toString());
  const { items } = (await api.get("manifest?at=v1")).json;
  expect(files).toHaveLength(items.length);
  for (const [index, { path, offset, size, crc32: crc }] of files.entries()) {
    const content = bytes.subarray(offset, offset + size);
    expect([path, sha256(content), crc32(content)]).toEqual([items[index].path, items[index].sha256, crc]);
  }

  const arena = (...source: string[]) => run("arena", [...source, "--steps", "200", "--characters", "2"]);
  const onFolder = await arena("--dir", join(ROOT, "examples/demo/project"));
  expect(onFolder.stdout).toMatch(/^hash/);
  expect(await arena("--bundle", file)).toEqual(onFolder);

  const changed = (at: number) => Buffer.from(bytes).fill(bytes.readUInt8(at) ^ 2, at, at + 1);
  for (const [damaged, words] of [
    [changed(100), "is damaged in"],
    [changed(end - 5), "is damaged."],
    [changed(8), "newer version"],
    [bytes.subarray(0, end), "cut short"],
  ] as const) {
    writeFileSync(file, damaged);
    expect(await arena("--bundle", file)).toMatchObject({ status: 1, stderr: expect.stringContaining(words) });
  }
});
