// Local changes that take back other people's work: by git, or by a text editor that did not reload a file.
import { renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { temporaryFolder, useDaemon, waitFor } from "./support";
import { ANYWAY } from "./support/samples";
import { contents, folderOf, relay, rename, stored, syncedFolder } from "./support/sync";

const daemon = useDaemon();

const stats = (hp = 30, speed = 5) => `{\n  "hp": ${hp},\n  "speed": ${speed}\n}\n`;
const conflicts = ({ stderr }: { stderr: string }) =>
  [...stderr.matchAll(/^conflict (.*?):/gm)].map((match) => match[1]);
const QUIET = { status: 0, stderr: "" };

const FIRST = { "stats.json": stats(), "art.bin": "\0old", dropped: "dropped", "old-name": "renamed", same: "same" };
const LATER = { "stats.json": stats(35), "art.bin": "\0new", added: "added", "new-name": "renamed", same: "same" };

/** A repository that has committed FIRST and pushed it, after which a colleague has made the project LATER. */
async function repository() {
  const side = folderOf(await daemon.project());
  side.save(FIRST);
  const first = side.commit();
  await side.backlot("push");
  await side.api.store({ "stats.json": LATER["stats.json"], "art.bin": LATER["art.bin"], added: "added" });
  await side.api.delete("files/dropped", ANYWAY);
  await rename(side.api, "old-name", "new-name", "renamed");
  return { ...side, first };
}

function cloneOf(source: ReturnType<typeof folderOf>, ...options: string[]) {
  const clone = folderOf(source.api, temporaryFolder());
  clone.git("clone", "-q", ...options, source.folder, ".");
  return clone;
}

describe("git", () => {
  const UNDONE = ["added", "art.bin", "dropped", "old-name", "stats.json"];

  test("a stash is a conflict in every command, which ends when it is popped", async () => {
    const { api, backlot, git, expectBoth } = await repository();
    expect(await backlot("sync")).toMatchObject(QUIET);
    git("stash", "-u");
    for (const command of ["sync", "push", "pull"]) {
      const result = await backlot(command);
      expect([result.status, conflicts(result), await stored(api)]).toEqual([1, UNDONE, LATER]);
    }
    const { items } = JSON.parse((await backlot("status", "--json")).stdout);
    expect(items).toMatchObject(
      UNDONE.map((path) => ({ path, action: "conflict", conflicts: [{ reason: "undone" }] })),
    );
    git("stash", "pop");
    expect(await backlot("sync")).toMatchObject(QUIET);
    await expectBoth(LATER);
  });

  test.each([
    ["sync --prefer mine", FIRST],
    ["pull --prefer mine", FIRST],
    ["push --force", FIRST],
    ["sync --prefer theirs", LATER],
    ["push --prefer theirs", LATER],
    ["pull --force", LATER],
  ])("a checkout of an older commit is settled by %s", async (line, expected) => {
    const { backlot, git, commit, first, expectBoth } = await repository();
    await backlot("sync");
    commit();
    git("checkout", first);
    expect(conflicts(await backlot("sync"))).toEqual(UNDONE);
    const [command, ...options] = line.split(" ");
    expect(await backlot(command, ...options)).toMatchObject(QUIET);
    expect(await backlot("sync")).toMatchObject(QUIET);
    await expectBoth(expected);
  });

  test("a clone, which pulled nothing itself, undoes nothing under a watch", async () => {
    const source = await repository();
    await source.backlot("sync");
    source.commit();
    const { api, begin, git } = cloneOf(source);
    const watch = begin("sync", "--watch");
    await watch.waitForOutput(/Watching/);
    git("checkout", source.first);
    await waitFor("the conflicts", () => UNDONE.every((path) => conflicts(watch).includes(path)));
    expect(await stored(api)).toEqual(LATER);
    await watch.stop("SIGINT");
  });

  test("a version from before the project began is a conflict too, and ordinary work is none", async () => {
    const source = folderOf(await daemon.project());
    source.save({ a: "never pushed", b: "0" });
    const first = source.commit();
    source.save({ a: "1", c: "1" });
    source.commit();
    await source.backlot("push");
    const { backlot, git, save, remove, commit, expectBoth } = cloneOf(source);
    await backlot("sync");
    git("checkout", first);
    expect(conflicts(await backlot("sync"))).toEqual(["a", "c"]);
    git("checkout", "-");
    expect(await backlot("sync")).toMatchObject(QUIET);
    save({ a: "2" });
    remove("c");
    git("checkout", "-b", "feature");
    commit();
    expect(await backlot("sync")).toMatchObject(QUIET);
    await expectBoth({ a: "2", b: "0" });
  });

  test("an edit of what a stash left is a conflict, before the next pass or after it", async () => {
    const { api, backlot, git, save } = await repository();
    save({ same: "mine" });
    await backlot("sync");
    git("stash", "-u");
    save({ "art.bin": "\0old, edited", "stats.json": stats(30, 6) });
    const expected = ["added", "art.bin", "dropped", "old-name", "same", "stats.json"];
    expect(conflicts(await backlot("sync"))).toEqual(expected);
    save({ same: "same, edited" });
    expect([conflicts(await backlot("sync")), await stored(api)]).toEqual([expected, { ...LATER, same: "mine" }]);
  });

  test("a watch waits for a slow checkout in a linked work tree to end", async () => {
    const source = folderOf(await daemon.project());
    source.save({ ".gitattributes": "z filter=slow", a: "never pushed", z: "0" });
    const first = source.commit();
    source.save({ a: "1", z: "1" });
    source.commit();
    const { api, folder, begin, git } = folderOf(source.api);
    source.git("worktree", "add", "--detach", folder);
    const watch = begin("sync", "--watch");
    await watch.waitForOutput(/Watching/);
    await waitFor("the first push", async () => (await stored(api)).a);
    git("-c", "filter.slow.smudge=sleep 1; cat", "checkout", first);
    await watch.waitForOutput(/conflict z/, { stream: "stderr" });
    expect([conflicts(watch), (await stored(api)).a]).toEqual([["a", "z"], "1"]);
    await watch.stop("SIGINT");
  });

  test("a damaged reflog, cut at any place, stops nothing", async () => {
    const { backlot, save, expectBoth } = await syncedFolder(daemon, {});
    const line = `${"a".repeat(40)} ${"b".repeat(40)} T <t@example.com> ${"9".repeat(30)} +0000\tcheckout: moving`;
    const cuts = [...line].flatMap((_, i) => [line.slice(0, i), line.slice(i)]);
    for (const [i, last] of ["", "\treset", "\trebase >", "> -5\treset\0", line].entries()) {
      const log = `${cuts.join("\n")}\n${last}\n`;
      save({ ".git/logs/HEAD": log, ".git/logs/refs/stash": log, a: `${i}` });
      expect(await backlot("sync", "--prefer", "mine")).toMatchObject(QUIET);
      await expectBoth({ a: `${i}` });
    }
  });

  test("an older checkout's first sync brings back no deleted or renamed file", async () => {
    const source = await repository();
    for (const commands of [["sync"], ["push", "sync"]]) {
      const { backlot, expectBoth } = cloneOf(source);
      for (const command of commands) expect(await backlot(command)).toMatchObject(QUIET);
      await expectBoth(LATER);
    }
    const edited = cloneOf(source);
    edited.save({ dropped: "edited", fresh: "fresh" });
    for (const _ of [1, 2]) expect(conflicts(await edited.backlot("sync"))).toEqual(["dropped"]);
    expect(await stored(source.api)).toEqual({ ...LATER, fresh: "fresh" });
  });

  test("nor does it once the history is pruned", async () => {
    const source = await repository();
    await source.api.post("prune", { before: (await source.api.get("")).json.seq });
    expect(conflicts(await cloneOf(source).backlot("sync"))).toEqual(expect.arrayContaining(["dropped", "old-name"]));
    expect(await stored(source.api)).toEqual(LATER);
  });

  test("a clone with CRLF line endings is in step, and its edits and renames keep the project's", async () => {
    const source = folderOf(await daemon.project());
    const atlas = (size: number) => `a.png\nsize: ${size}, 8\n`;
    source.save({ "a.atlas": atlas(1), "old.txt": "1\n", "stats.json": stats(), "moved.txt": "m\n", "b.txt": "b\n" });
    source.commit();
    await source.backlot("push");
    await source.api.store({ "old.txt": "2\n" });
    const { api, backlot, save, folder, git, commit, remove } = cloneOf(source, "-c", "core.autocrlf=true");
    const crlf = (text: string) => text.replaceAll("\n", "\r\n");
    expect(await backlot("sync")).toMatchObject({
      ...QUIET,
      stdout: expect.stringContaining("Pulled 1 file and pushed 0"),
    });
    expect(contents(folder)).toMatchObject({ "a.atlas": crlf(atlas(1)), "stats.json": crlf(stats()) });

    await api.store({ "stats.json": stats(35), "b.txt": "theirs\n", "new.txt": "n\n" });
    save({ "a.atlas": crlf(atlas(2)), "stats.json": crlf(stats(30, 6)) });
    renameSync(join(folder, "moved.txt"), join(folder, "there.txt"));
    expect(await backlot("sync")).toMatchObject({ ...QUIET, stdout: expect.stringContaining("moved.txt → there.txt") });
    const expected = { "a.atlas": atlas(2), "stats.json": stats(35, 6), "there.txt": "m\n" };
    expect(await stored(api)).toEqual({ ...expected, "old.txt": "2\n", "b.txt": "theirs\n", "new.txt": "n\n" });

    commit();
    remove("new.txt");
    git("checkout", "new.txt");
    expect(contents(folder)["new.txt"]).toBe("n\r\n");
    expect((await backlot("sync")).stdout).toContain("Pulled 0 files and pushed 0");
  });

  test("a folder with LF line endings is in step with a project that has CRLF", async () => {
    const { api, backlot, save } = folderOf(await daemon.project({ "a.atlas": "1\r\n2\r\n" }));
    save({ "a.atlas": "1\n2\n" });
    expect(await backlot("sync")).toMatchObject(QUIET);
    save({ "a.atlas": "1\n3\n" });
    await backlot("sync");
    expect(await stored(api)).toEqual({ "a.atlas": "1\r\n3\r\n" });
    await backlot("push", "--force");
    expect(await stored(api)).toEqual({ "a.atlas": "1\n3\n" });
  });
});

test("a file that the project deleted while it was ignored here does not come back", async () => {
  const { api, backlot, save } = await syncedFolder(daemon, { a: "a", b: "b" });
  save({ ".backlotignore": "a" });
  await backlot("sync");
  await api.delete("files/a", ANYWAY);
  save({ ".backlotignore": "" });
  expect(conflicts(await backlot("sync"))).toEqual(["a"]);
});

test("many new files are checked against history in a few requests, also past a commit too large to list", async () => {
  const api = await daemon.project({ early: "early", "z/late": "late" });
  const many = (folder: string, count: number) => Array.from({ length: count }, (_, i) => `${folder}/${i}`);
  await api.delete("files/early", ANYWAY);
  const puts = many("ignored", 1000).map((path) => ({ op: "put", path, text: "" }));
  await api.post("commits", { changes: [...puts, { op: "delete", path: "z/late" }] });
  const { backlot, save } = folderOf(api);
  save({ ".backlotignore": "ignored/", early: "early", "z/late": "late" });
  save(Object.fromEntries(many("new", 100).map((path) => [path, path])));
  let requests = 0;
  const { stdout } = await backlot("push", "--url", await relay(api, () => requests++));
  expect(stdout).toContain("Pushed 101 files");
  expect(requests).toBeLessThan(10);
});

describe("a stale editor", () => {
  test("that saves an edit of an older document is a conflict, and both edits can be kept", async () => {
    const { api, backlot, save, expectBoth } = await syncedFolder(daemon, { "stats.json": stats() });
    // More pulls than the folder remembers one by one.
    for (let hp = 31; hp <= 38; hp++) {
      await api.store({ "stats.json": stats(hp) });
      await backlot("pull");
    }
    save({ "stats.json": stats(30, 6) });
    const { status, stderr } = await backlot("sync");
    expect([status, await stored(api)]).toEqual([1, { "stats.json": stats(38) }]);
    expect(await backlot("sync", "--resolve", `${stderr.match(/--resolve (\w+)/)?.[1]}:theirs`)).toMatchObject(QUIET);
    await expectBoth({ "stats.json": stats(38, 6) });
  });

  test("is caught when the colleague's text came by hand, and not by a pull", async () => {
    const { api, backlot, save } = await syncedFolder(daemon, { "notes.txt": "one\n" });
    await api.store({ "notes.txt": "one\ntwo\nthree\n" });
    save({ "notes.txt": "one\ntwo\nthree\n" });
    expect(await backlot("sync")).toMatchObject(QUIET);
    save({ "notes.txt": "one\nmine\n" });
    expect(conflicts(await backlot("sync"))).toEqual(["notes.txt"]);
    expect(await stored(api)).toEqual({ "notes.txt": "one\ntwo\nthree\n" });
  });

  test("is caught after its own edit was merged, and is asked only once", async () => {
    const { api, backlot, save, expectBoth } = await syncedFolder(daemon, { "stats.json": stats() });
    await api.store({ "stats.json": stats(35) });
    save({ "stats.json": stats(30, 6) });
    expect(await backlot("sync")).toMatchObject(QUIET);
    save({ "stats.json": stats(30, 7) });
    expect(conflicts(await backlot("sync"))).toEqual(["stats.json"]);
    expect(await backlot("sync", "--prefer", "mine")).toMatchObject(QUIET);
    save({ "stats.json": stats(30, 8) });
    expect(await backlot("sync")).toMatchObject(QUIET);
    await expectBoth({ "stats.json": stats(30, 8) });
  });

  test("is caught in plain text, and when it saves a file that was deleted", async () => {
    const { api, backlot, save, kept, expectBoth } = await syncedFolder(daemon, { "a.lua": "a=1\nb=1\n", gone: "0" });
    await api.store({ "a.lua": "a=2\nb=1\n" });
    await api.delete("files/gone", ANYWAY);
    await backlot("pull");
    save({ "a.lua": "a=1\nb=2\n", gone: "edited" });
    expect(conflicts(await backlot("sync"))).toEqual(["a.lua", "gone"]);
    await backlot("sync", "--prefer", "theirs");
    await expectBoth({ "a.lua": "a=2\nb=1\n" });
    expect(kept().sort()).toEqual(["a=1\nb=2\n", "edited"]);
  });

  test("is not suspected of edits on top of a pull, nor of taking back one's own", async () => {
    const { api, backlot, save, remove, expectBoth } = await syncedFolder(daemon, {
      "s.json": stats(),
      t: "a=1\nb=1\n",
    });
    await api.store({ "s.json": stats(35), t: "a=2\nb=1\n" });
    await backlot("pull");
    const steps: Record<string, string>[] = [
      { "s.json": stats(35, 6), t: "a=2\nb=2\n", own: "1" },
      { "s.json": stats(35), t: "a=2\nb=1\n" },
      { "s.json": stats(40), t: "a=3\nb=1\n", own: "1" },
    ];
    for (const files of steps) {
      save(files);
      if (!files.own) remove("own");
      expect(await backlot("sync")).toMatchObject(QUIET);
      await expectBoth(files);
    }
  });
});
