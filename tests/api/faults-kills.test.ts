import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { type Client, Daemon, start, waitFor } from "./support";
import { sha256 } from "./support/samples";

const KILLS = Number(process.env.KILLS ?? 5);

let seed = 1;
function random() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}

/** Four writers each replace a pair of files in one commit, and a fifth uploads files of several rows. */
function load(api: Client, withUploads: boolean) {
  const answered: { revision: number; path: string; hash: string }[] = [];
  async function commit(writer: number, index: number) {
    const text = `${index} `.repeat(500);
    const changes = ["a", "b"].map((half) => ({ op: "put", path: `${writer}.${half}`, text }));
    const { status, json } = await api.post("commits", {
      changes: changes.map((change) => ({ ...change, ifRevision: revisions[writer] })),
    });
    expect(status).toBe(201);
    revisions[writer] = json.seq;
    answered.push({ revision: json.seq, path: `${writer}.a`, hash: sha256(text) });
  }
  async function upload(index: number) {
    const bytes = randomBytes(2_200_000);
    const { status, json } = await api.put(`files/large-${index}`, bytes);
    expect(status).toBe(201);
    answered.push({ revision: json.revision, path: `large-${index}`, hash: sha256(bytes) });
  }
  async function untilKilled(write: (index: number) => Promise<void>, most: number) {
    try {
      for (let index = 0; index < most; index++) await write(index);
    } catch (error) {
      if (!/^E[A-Z]+$/.test(error.code)) throw error;
    }
  }
  const revisions = [0, 0, 0, 0];
  const writers = revisions.map((_, writer) => untilKilled((index) => commit(writer, index), 2000));
  return { answered, finished: Promise.all([...writers, untilKilled(upload, withUploads ? 3 : 0)]) };
}

test(`kill -9 at ${KILLS} random times loses no answered write, and leaves no half`, {
  timeout: KILLS * 60_000,
}, async () => {
  const daemon = await Daemon.start();
  const manifests = new Map<Client, unknown>();
  for (let kill = 0; kill < KILLS; kill++) {
    const api = await daemon.project();
    const { answered, finished } = load(api, kill % 4 === 0);
    const writes = 1 + Math.floor(random() * 60);
    await Promise.race([finished, waitFor(`${writes} writes`, () => answered.length >= writes)]);
    await daemon.kill();
    await finished;
    if (kill % 5 === 1) {
      const recovering = start("backlot", ["serve", "--data", daemon.data, "--listen", "127.0.0.1:0"]);
      // The time is the subject: it picks the point of the recovery that is cut. Any point must pass.
      await sleep(random() * 80);
      await recovering.stop("SIGKILL");
    }
    await daemon.start();

    const after = daemon.api.in(api.project);
    const manifest = (await after.get("manifest")).json;
    const files = new Map<string, { revision: number; sha256: string }>(manifest.items.map((f) => [f.path, f]));
    const last = new Map(answered.map((write) => [write.path, write]));
    for (const { revision, path, hash } of last.values()) {
      expect(files.get(path)?.revision).toBeGreaterThanOrEqual(revision);
      expect(sha256((await after.get(`files/${path}?at=${revision}`)).bytes)).toBe(hash);
    }
    for (const [path, { revision, sha256 }] of files)
      if (!path.startsWith("large"))
        for (const half of ["a", "b"]) expect(files.get(`${path[0]}.${half}`)).toMatchObject({ revision, sha256 });
    expect(manifest.seq).toBe(Math.max(...[...files.values()].map((file) => file.revision)));
    manifests.set(api, manifest);
  }
  for (const [api, manifest] of manifests)
    expect((await daemon.api.in(api.project).get("manifest")).json).toEqual(manifest);
  expect((await daemon.api.get("integrity")).json).toMatchObject({ sound: true });
});
