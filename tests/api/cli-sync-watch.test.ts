// A watch passes over only the files that have changed, and must judge them as a pass over the whole folder would.
import { existsSync, linkSync, mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { start, temporaryFolder, useDaemon, waitFor } from "./support";
import { BUILD } from "./support/program";
import { contents, rename, stored, syncedFolder } from "./support/sync";

describe("a watch", () => {
  const daemon = useDaemon();

  /** `prepare` works on the folder before the watch starts. */
  async function watched(files: Record<string, string>, prepare = (_folder: string) => {}) {
    const side = await syncedFolder(daemon, files);
    prepare(side.folder);
    const watch = side.begin("sync", "--watch");
    let count = 0;
    /** Makes a commit, and waits for the pass that pulls it. */
    async function nextPass() {
      const path = `pass${++count}`;
      await side.api.store({ [path]: path });
      await watch.waitForOutput(new RegExp(`added +${path}\n[^]*Pulled`));
    }
    await watch.waitForOutput(/Watching/);
    await nextPass();
    return {
      ...side,
      watch,
      nextPass,
      recent: join(dirname(side.state), "recent.json"),
      says: (pattern: RegExp) => watch.waitForOutput(pattern, { stream: "stderr" }),
      sends: (path: string, text?: string) => waitFor(path, async () => (await stored(side.api))[path] === text),
    };
  }

  test("under nohup outlives its terminal", async () => {
    const { api, folder } = await syncedFolder(daemon, {});
    const words = [join(BUILD, "bin/backlot"), "sync", folder, "--project", api.project, "--watch"];
    const watch = start("/usr/bin/nohup", words, { env: daemon.env });
    await watch.waitForOutput(/Watching/);
    watch.child.kill("SIGHUP");
    for (const path of ["one", "two"]) {
      await api.store({ [path]: path });
      await watch.waitForOutput(new RegExp(`added +${path}`));
    }
  });

  test("reads no manifest for a commit, and what it pulled still counts after it is killed", async () => {
    const { api, watch, nextPass, state, recent, save, remove, backlot } = await watched({ a: "0", b: "0" });
    const manifests = async () => /^backlot_manifests\w* (\d+)/m.exec((await daemon.api.get("/metrics")).text)?.[1];
    const before = [await manifests(), readFileSync(state, "utf8")];
    await api.store({ a: "1", added: "1" });
    await nextPass();
    expect([await manifests(), readFileSync(state, "utf8")]).toEqual(before);
    expect(before[0]).toBeDefined();
    await nextPass();
    expect(watch.stdout).toMatch(/; 5 unchanged, 0 left out.\n$/);
    await watch.stop("SIGKILL");

    save({ a: "0" });
    remove("added");
    const { stderr } = await backlot("sync");
    expect(stderr).toMatch(/conflict a: It is back at an older version/);
    expect(stderr).toMatch(/conflict added: Somebody else added it/);
    expect(existsSync(recent)).toBe(false);
  });

  test("loses no edit that came with no notification, and sends it by itself", async () => {
    // A write through another hard link is not told to those who watch this folder.
    const outside = temporaryFolder();
    const { api, folder, says, sends, nextPass } = await watched({ both: "0", gone: "0", mine: "0" }, (inside) => {
      for (const name of ["both", "gone", "mine"]) linkSync(join(inside, name), join(outside, name));
    });
    await nextPass();
    for (const name of ["both", "gone", "mine"]) writeFileSync(join(outside, name), "unseen");
    await api.post("commits", {
      changes: [
        { op: "put", path: "both", text: "theirs" },
        { op: "delete", path: "gone" },
      ],
    });
    await says(/conflict both/);
    await says(/conflict gone/);
    await sends("mine", "unseen");
    expect(contents(folder)).toMatchObject({ both: "unseen", gone: "unseen" });
  });

  test("follows folders that are made and moved, and renames on both sides", async () => {
    const { api, folder, watch, save, sends, nextPass } = await watched({ a: "a" });
    mkdirSync(join(folder, "new/empty"), { recursive: true });
    await nextPass();
    save({ "new/empty/b": "b" });
    await sends("new/empty/b", "b");
    renameSync(join(folder, "new"), join(folder, "moved"));
    await watch.waitForOutput(/push +renamed +new\/empty\/b → moved\/empty\/b/);
    save({ "moved/empty/b": "edited" });
    await sends("moved/empty/b", "edited");
    await rename(api, "a", "c", "a");
    await watch.waitForOutput(/pull +renamed +a → c/);
    await nextPass();
    expect(contents(folder)).toEqual(await stored(api));
  });

  test("sees a stale save, and takes up the state that a command beside it leaves", async () => {
    const { api, watch, save, says, sends, backlot, nextPass } = await watched({ "d.json": '{"a":0,"b":0}' });
    await api.store({ "d.json": '{"a":1,"b":0}' });
    await nextPass();
    save({ "d.json": '{"a":0,"b":2}' });
    await says(/conflict d.json: It undoes a change that was pulled/);
    await nextPass();
    expect(await backlot("sync", "--prefer", "mine")).toMatchObject({ status: 0 });
    save({ "d.json": '{"a":0,"b":3}' });
    await sends("d.json", '{"a":0,"b":3}');
    expect(watch.stderr.match(/conflict/g)).toHaveLength(1);
  });

  test("keeps to the rules for spellings, links and keys", async () => {
    const outside = temporaryFolder();
    const { api, folder, watch, save, says, sends, nextPass } = await watched({ "Art/a": "0" }, (inside) =>
      symlinkSync(outside, join(inside, "link")),
    );
    save({ "Art/A": "second", id_rsa: "secret" });
    await says(/left out Art\/A/);
    await api.store({ "link/b": "1" });
    await says(/left out link\/b: Its folder link is a symbolic link/);
    save({ "Art/a": "1" });
    await sends("Art/a", "1");
    await nextPass();
    expect([contents(outside), contents(folder)["Art/A"]]).toEqual([{}, "second"]);
    expect(Object.keys(await stored(api))).toEqual(["Art/a", "link/b", "pass1", "pass2"]);
    expect(watch.stdout.match(/skipped +id_rsa/g)).toHaveLength(1);
  });

  test("sends a git-ignored file once another refers to it, and names the others once", async () => {
    const { api, watch, save, sends, nextPass } = await watched({ ".gitignore": "*.bin\n" }, (inside) => {
      for (const name of ["used.bin", "junk.bin"]) writeFileSync(join(inside, name), "1234");
    });
    await nextPass();
    save({ "m.gltf": JSON.stringify({ asset: { version: "2.0" }, buffers: [{ uri: "used.bin", byteLength: 4 }] }) });
    await sends("used.bin", "1234");
    save({ "late.bin": "1" });
    await watch.waitForOutput(/skipped +late.bin/);
    await nextPass();
    expect(Object.keys(await stored(api)).filter((path) => path.endsWith(".bin"))).toEqual(["used.bin"]);
    expect(watch.stdout.match(/skipped +junk.bin/g)).toHaveLength(1);
  });

  test("pulls what an ignore file no longer covers, also one that covers itself", async () => {
    const { api, folder, save, nextPass } = await watched({}, (inside) =>
      writeFileSync(join(inside, ".backlotignore"), ".backlotignore\nheld\n"),
    );
    await api.store({ held: "1" });
    await nextPass();
    expect(contents(folder).held).toBeUndefined();
    save({ ".backlotignore": ".backlotignore\n" });
    await waitFor("the file", () => existsSync(join(folder, "held")));
  });

  test("passes over recent changes that are damaged, or belong to another state", async () => {
    const { watch, nextPass, recent, backlot, expectBoth } = await watched({ a: "0" });
    await nextPass();
    await watch.stop("SIGINT");
    const text = readFileSync(recent, "utf8");
    const wrong = { ...JSON.parse(text), files: [{ path: "a", sha256: "1".repeat(64), revision: 1, undone: true }] };
    for (const each of [text.slice(0, -9), "", JSON.stringify(wrong)]) {
      writeFileSync(recent, each);
      expect(await backlot("sync")).toMatchObject({ status: 0, stderr: "" });
    }
    await expectBoth({ a: "0", pass1: "pass1", pass2: "pass2" });
  });
});
