// Deletions that look like accidents, and deleting or moving files that others use.
import { cpSync, mkdirSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { ROOT, useDaemon } from "./support";
import { sha256 } from "./support/samples";
import { contents, folderOf } from "./support/sync";

const daemon = useDaemon();

const numbered = (folder: string, count: number) => Array.from({ length: count }, (_, i) => `${folder}${i}`);
const HELD = { status: 1, stderr: expect.stringContaining("--allow-deletions") };

async function pushed(paths: string[]) {
  const side = folderOf(await daemon.project());
  side.save(Object.fromEntries(paths.map((path) => [path, path])));
  await side.backlot("push");
  return { ...side, count: async () => (await side.api.get("manifest")).json.items.length };
}

describe("the guard against mass deletion", () => {
  test("holds a project of nine files, until it is told or the files are back", async () => {
    const { backlot, remove, count, folder } = await pushed(numbered("f", 9));
    remove(...numbered("f", 9));
    expect([await backlot("sync"), await count()]).toMatchObject([HELD, 9]);
    await backlot("pull", "--force");
    expect(Object.keys(contents(folder))).toHaveLength(9);
    remove(...numbered("f", 9));
    expect([await backlot("sync", "--allow-deletions"), await count()]).toMatchObject([{ status: 0 }, 0]);
  });

  test("holds a sub-folder that is unmounted, and lets a few other deletions through", async () => {
    const { api, backlot, remove, count } = await pushed([
      ...numbered("f", 100),
      ...numbered("mount/deep/", 3),
      ...numbered("share/", 6),
      ...numbered("small/", 2),
    ]);
    remove("mount/deep", "share", "small", "f0", "f1");
    const result = await backlot("sync");
    expect([result, result.stderr.match(/^left out (mount|share)\//gm)?.length, await count()]).toMatchObject([
      HELD,
      9,
      107,
    ]);
    // A pull into the empty mount point does not make the rest look deliberate.
    await api.store({ "mount/new": "new" });
    await backlot("pull");
    expect([await backlot("sync"), await count()]).toMatchObject([HELD, 108]);
  });

  test("adds up deletions that come a few at a time", async () => {
    const paths = numbered("f", 200);
    const { backlot, remove, count } = await pushed(paths);
    for (let start = 0; start < 36; start += 6) {
      remove(...paths.slice(start, start + 6));
      expect((await backlot("sync")).status).toBe(start < 18 ? 0 : 1);
    }
    expect(await count()).toBe(182);
  });

  test("holds a steady deletion under a watch", async () => {
    const paths = numbered("f", 200);
    const { begin, remove, count } = await pushed(paths);
    const watch = begin("sync", "--watch");
    await watch.waitForOutput(/Watching/);
    for (const path of paths.slice(0, 30)) {
      remove(path);
      // The pace is the subject: ten files a second.
      await sleep(100);
    }
    await watch.waitForOutput(/left out f29: .*--allow-deletions/, { stream: "stderr" });
    // None goes, unless a busy machine puts a long gap between two deletions.
    expect(await count()).toBeGreaterThan(180);
    await watch.stop("SIGINT");
  });

  test("lets a folder move whose files are all alike", async () => {
    const { backlot, save, folder } = await pushed([]);
    save(Object.fromEntries(numbered("a/", 25).map((path) => [path, "alike"])));
    await backlot("sync");
    renameSync(join(folder, "a"), join(folder, "b"));
    const { status, stdout } = await backlot("sync");
    expect([status, stdout.match(/renamed +a\/(\d+) → b\/\1$/gm)?.length]).toEqual([0, 25]);
  });
});

describe("a file that another uses", () => {
  async function demo() {
    const side = folderOf(await daemon.project());
    cpSync(join(ROOT, "examples/demo/project"), side.folder, { recursive: true });
    expect((await side.backlot("push")).status).toBe(0);
    const problems = async () => (await side.api.get("problems")).json.items.length;
    const problemsAtFirst = await problems();
    return {
      ...side,
      move(from: string, to: string) {
        mkdirSync(dirname(join(side.folder, to)), { recursive: true });
        renameSync(join(side.folder, from), join(side.folder, to));
      },
      async expectInStep() {
        const { items } = (await side.api.get("manifest")).json;
        expect(contents(side.folder, sha256)).toEqual(
          Object.fromEntries(items.map((item) => [item.path, item.sha256])),
        );
      },
      newProblems: async () => (await problems()) - problemsAtFirst,
    };
  }

  test("moves with its references, alone or in its folder, beside other changes", async () => {
    const { backlot, move, save, folder, expectInStep, newProblems } = await demo();
    move("models/pistol.glb", "props/revolver.glb");
    move("sprites", "art/sprites");
    save({ "notes.txt": "new" });
    expect(await backlot("sync")).toMatchObject({
      status: 0,
      stderr: "",
      stdout: expect.stringContaining("→ props/revolver.glb"),
    });
    await expectInStep();
    expect(contents(folder)["configs/weapons.json"]).toContain('"art/sprites/slash.atlas"');
    expect(await newProblems()).toBe(0);
  });

  test("is left out when it is deleted or can't be followed, with advice that works", async () => {
    const { backlot, move, remove, save, expectInStep, newProblems } = await demo();
    remove("models/pistol.glb");
    move("sprites/weapons.png", "elsewhere.png");
    save({ "notes.txt": "new" });
    const { status, stdout, stderr } = await backlot("sync");
    expect([status, stdout, await newProblems()]).toEqual([1, expect.stringContaining("added    notes.txt"), 0]);
    expect(stderr.match(/^left out .*--allow-deletions\.$/gm)).toHaveLength(2);
    expect((await backlot("sync", "--allow-deletions")).status).toBe(0);
    await expectInStep();
  });
});
