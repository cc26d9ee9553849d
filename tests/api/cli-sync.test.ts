import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { Daemon, run, start, temporaryFolder, useDaemon, waitFor, writeFiles } from "./support";
import { BUILD } from "./support/program";
import { ANYWAY, graph } from "./support/samples";
import { contents, relay, rename, stored, syncedFolder } from "./support/sync";

const daemon = useDaemon();

const models = (mass = 1, bounce = 0) =>
  `{\r\n\t"1": {"mass": ${mass}},\r\n\t"2": {"mass": 2.50, "bounce": ${bounce}}\r\n}`;

const pair = (files: Record<string, string>, server = daemon) => syncedFolder(server, files);

describe("both sides change", () => {
  test("a stale copy never replaces a newer revision, with or without the folder's state", async () => {
    const { api, folder, backlot, expectBoth } = await pair({ a: "old" });
    await api.store({ a: "new" });
    expect((await backlot("push")).stdout).toContain("Nothing to push");
    rmSync(join(folder, ".backlot-sync"), { recursive: true });
    expect((await backlot("push")).stdout).toContain("Nothing to push");
    await backlot("pull");
    await expectBoth({ a: "new" });
  });

  test("push merges without writing the folder, and later edits merge from what it sent", async () => {
    const { api, folder, backlot, save, expectBoth } = await pair({ "m.json": models() });
    await api.store({ "m.json": models(1, 7) });
    save({ "m.json": models(5) });
    expect((await backlot("push")).stdout).toMatch(/^merged +m.json/);
    expect([contents(folder), await stored(api)]).toEqual([{ "m.json": models(5) }, { "m.json": models(5, 7) }]);
    save({ "m.json": models(6) });
    expect((await backlot("sync")).stdout).toMatch(/^pull +merged +m.json\npush +changed +m.json\n/);
    await expectBoth({ "m.json": models(6, 7) });
  });

  test("a clash leaves both as they are until it is settled, and what is given up is kept", async () => {
    const { api, folder, backlot, save, expectBoth } = await pair({ "m.json": models(), b: "0", gone: "0" });
    await api.store({ "m.json": models(2, 7), b: "theirs" });
    await api.delete("files/gone", ANYWAY);
    const mine = { "m.json": models(3), b: "mine", gone: "edited" };
    save(mine);
    const { status, stderr } = await backlot("sync");
    expect([status, contents(folder), await stored(api)]).toEqual([1, mine, { "m.json": models(2, 7), b: "theirs" }]);
    expect(stderr).toContain("mass is 3 in your version and 2 in theirs");
    const [gone, b, model] = [...stderr.matchAll(/--resolve (\w+)/g)].map((match) => match[1]);
    expect((await backlot("sync", "--resolve", `${b}:theirs,${gone}:mine,${model}:mine`)).status).toBe(0);
    await expectBoth({ "m.json": models(3, 7), b: "theirs", gone: "edited" });
    expect(Object.values(contents(join(folder, ".backlot-sync/replaced")))).toContain("mine");
  });

  test("status and a dry run say what sync then does, and write nothing", async () => {
    const { api, folder, backlot, save, state } = await pair({ "m.json": models(), old: "moved", gone: "x" });
    await api.store({ "m.json": models(1, 7), theirs: "t" });
    await api.put("locks/theirs", {});
    save({ "m.json": models(5), "bad.graph": "{}" });
    renameSync(join(folder, "old"), join(folder, "new"));
    rmSync(join(folder, "gone"));
    const everything = async () => [contents(folder), readFileSync(state, "utf8"), await stored(api)];
    const before = await everything();
    const status = await backlot("status", "--json");
    expect(status.status).toBe(0);
    expect(JSON.parse(status.stdout).items).toMatchObject([
      { direction: "pull", action: "merged", path: "m.json" },
      { direction: "pull", action: "added", path: "theirs" },
      { action: "left-out", path: "bad.graph" },
      { direction: "push", action: "deleted", path: "gone" },
      { direction: "push", action: "changed", path: "m.json" },
      { direction: "push", action: "renamed", path: "new", from: "old" },
      { action: "locked", path: "theirs" },
    ]);
    const dry = await backlot("sync", "--dry-run");
    expect(await everything()).toEqual(before);
    expect((await backlot("sync")).stdout.match(/^pu.*/gm)).toEqual(dry.stdout.match(/^pu.*/gm));
  });

  test("seeded edits in two folders all arrive", async () => {
    const table = (masses: number[]) => JSON.stringify({ ...masses.map((mass) => ({ mass })) }, null, 1);
    const masses = [1, 1, 1, 1];
    const { api, folder } = await pair({ "m.json": table(masses) });
    const folders = [folder, temporaryFolder()];
    const act = (command: string, side: number) =>
      run("backlot", [command, folders[side], "--project", api.project], { env: daemon.env });
    await act("pull", 1);
    let seed = 6;
    const choose = (count: number) => {
      seed = (seed * 48271) % 2147483647;
      return seed % count;
    };
    for (let step = 2; step < 22; step++) {
      const id = choose(4);
      const own = JSON.parse(readFileSync(join(folders[id % 2], "m.json"), "utf8"));
      own[id].mass = masses[id] = step;
      writeFiles({ "m.json": JSON.stringify(own, null, 1) }, folders[id % 2]);
      expect(await act(["push", "pull", "sync"][choose(3)], choose(2))).toMatchObject({ status: 0 });
    }
    for (const side of [0, 1, 0]) await act("sync", side);
    expect([...folders.map((each) => contents(each)), await stored(api)]).toEqual(
      Array(3).fill({ "m.json": table(masses) }),
    );
  });
});

describe("deletions and renames", () => {
  test("go both ways, also into another letter case and from a file to a folder", async () => {
    const { api, folder, backlot, save, expectBoth } = await pair({
      "deep/er/a": "1",
      b: "2",
      axe: "3",
      c: "4",
      bow: "5",
    });
    await api.delete("files/deep/er/a", ANYWAY);
    await rename(api, "axe", "Axe", "3");
    await rename(api, "c", "c/inner", "4");
    rmSync(join(folder, "b"));
    save({ "b/inner": "6" });
    renameSync(join(folder, "bow"), join(folder, "Bow"));
    expect(await backlot("sync")).toMatchObject({ status: 0, stderr: "" });
    await expectBoth({ Axe: "3", Bow: "5", "b/inner": "6", "c/inner": "4" });
    expect(existsSync(join(folder, "deep"))).toBe(false);
  });

  test("an edit follows the other side's rename", async () => {
    const { api, folder, backlot, save, expectBoth } = await pair({ a: "1", b: "2" });
    await rename(api, "a", "to/a", "1");
    await api.store({ b: "theirs" });
    save({ a: "mine" });
    renameSync(join(folder, "b"), join(folder, "c"));
    expect((await backlot("push")).stderr.match(/Pull first/g)).toHaveLength(2);
    expect((await backlot("sync")).status).toBe(0);
    await expectBoth({ "to/a": "mine", c: "theirs" });
  });

  test("an emptied folder, an ignored file and one behind a link delete nothing", async () => {
    const many = Object.fromEntries(Array.from({ length: 10 }, (_, i) => [`many/${i}`, `${i}`]));
    const { api, folder, backlot, save } = await pair({ ...many, "linked/a": "a", private: "p" });
    for (const path of ["many", "linked", "private"]) rmSync(join(folder, path), { recursive: true });
    symlinkSync(temporaryFolder(), join(folder, "linked"));
    save({ ".backlotignore": "private\n.backlotignore" });
    expect(await backlot("push")).toMatchObject({ status: 1, stderr: expect.stringContaining("--allow-deletions") });
    expect(Object.keys(await stored(api))).toHaveLength(12);
    await backlot("push", "--allow-deletions");
    expect(await stored(api)).toEqual({ "linked/a": "a", private: "p" });
  });
});

test("only what changed is sent or fetched", async () => {
  const { api, folder, backlot, save } = await pair({ theirs: "t".repeat(5000) });
  save({ "large.bin": randomBytes(300_000) });
  await backlot("push");
  renameSync(join(folder, "large.bin"), join(folder, "moved.bin"));
  await rename(api, "theirs", "renamed", "t".repeat(5000));
  const calls: string[] = [];
  const url = await relay(api, (what, size) => calls.push(`${what.replace(api.base, "").split("?")[0]} ${size < 500}`));
  expect((await backlot("sync", "--url", url)).status).toBe(0);
  expect(calls).toEqual(["GET /manifest true", "GET  true", "POST /commits true"]);
});

test("a file that another has locked waits, and a file saved with errors stays out of the folder", async () => {
  const good = JSON.stringify(graph());
  const { api, folder, backlot, save } = await pair({ a: "0", b: "0" });
  await api.store({ "g.graph": good });
  await api.put("files/g.graph?draft=true", "{}", ANYWAY);
  await api.as(await daemon.token("editor")).put("locks/a", {});
  save({ a: "1", b: "1" });
  expect(await backlot("sync")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("a: It is locked by editor"),
  });
  expect(await stored(api)).toEqual({ a: "0", b: "1", "g.graph": "{}" });
  expect(contents(folder)).toEqual({ a: "1", b: "1", "g.graph": good });
});

test("a game's token follows its channel, also back", async () => {
  const api = await daemon.project({ a: "1" });
  const folder = temporaryFolder();
  const backlot = (...words: string[]) => run("backlot", [...words, "--project", api.project], { env: daemon.env });
  await api.post("releases", { name: "v1" });
  await api.store({ a: "2", b: "2" });
  await api.post("releases", { name: "v2" });
  await api.put("channels/qa", { release: "v1" });
  const token = await daemon.token("game", api.project, "qa");
  for (const [release, files] of [
    ["v2", { a: "2", b: "2" }],
    ["v1", { a: "1" }],
  ] as const) {
    expect((await api.put("channels/qa", { release })).status).toBeLessThan(300);
    expect(await backlot("pull", folder, "--token", token)).toMatchObject({ status: 0, stderr: "" });
    expect(contents(folder)).toEqual(files);
  }
});

test("a restored server gets back what it lost, and takes nothing from the folder", async () => {
  const first = await Daemon.start();
  const { api, backlot, save, folder } = await pair({ a: "old", b: "old", c: "old" }, first);
  const [backup, data] = [join(temporaryFolder(), "backup"), join(temporaryFolder(), "data")];
  expect((await run("backlot", ["backup", backup, "--data", first.data])).status).toBe(0);
  save({ a: "new", c: "new", added: "new" });
  await backlot("push");
  await run("backlot", ["restore", backup, "--data", data]);
  const second = await Daemon.start({ data });
  const restored = second.api.in(api.project);
  await restored.store({ b: "later", c: "later" });
  const { stderr } = await backlot("sync", "--url", second.url);
  expect(stderr).toMatch(/^The project was restored.*\nconflict c: .*\n$/);
  expect(contents(folder)).toEqual({ a: "new", added: "new", b: "later", c: "new" });
  expect(await stored(restored)).toEqual({ a: "new", added: "new", b: "later", c: "later" });
});

describe("cut off", () => {
  test("halfway through a pull, it leaves whole files and goes on from there", async () => {
    const { api, backlot, begin, folder, expectBoth } = await pair({ a: "0", b: "0" });
    await api.store({ a: "1", b: "1" });
    const url = await relay(api, (what) => what.includes("files/b") && pull.stop("SIGKILL"));
    const pull = begin("pull", "--url", url);
    await pull.finished();
    expect(readdirSync(folder).filter((name) => name.endsWith(".part"))).toHaveLength(1);
    expect(contents(folder)).toMatchObject({ a: "1", b: "0" });
    await api.store({ a: "2" });
    expect(await backlot("sync")).toMatchObject({ status: 0, stderr: "" });
    await expectBoth({ a: "2", b: "1" });
  });

  test("as its commit goes in, it doesn't clash with itself", async () => {
    const { api, backlot, begin, save, expectBoth } = await pair({ a: "0" });
    save({ a: "1" });
    const push = begin("push", "--url", await relay(api, (what) => what.startsWith("POST") && push.stop("SIGKILL")));
    await waitFor("the commit", async () => (await api.get("files/a")).text === "1");
    await api.store({ a: "2" });
    expect((await backlot("sync")).status).toBe(0);
    await expectBoth({ a: "2" });
  });
});

test("a file that is saved while it is fetched stays", async () => {
  const { api, backlot, save, folder } = await pair({ a: "0" });
  await api.store({ a: "theirs" });
  const { stderr } = await backlot(
    "pull",
    "--url",
    await relay(api, (what) => what.includes("files/a") && save({ a: "mine" })),
  );
  expect([stderr, contents(folder)]).toEqual([expect.stringContaining("saved here during"), { a: "mine" }]);
});

test("state of a later version is refused, damaged state is passed over, and a link in its place is not followed", async () => {
  const { backlot, state, folder, save, expectBoth } = await pair({ a: "0" });
  const outside = writeFiles({ victim: "0" });
  const text = readFileSync(state, "utf8");
  const write = (changed: string) => save({ [state.slice(folder.length)]: changed });
  write(text.replace('"version":2', '"version":4'));
  expect(await backlot("sync")).toMatchObject({ status: 1, stderr: expect.stringContaining("later Backlot") });
  for (const damaged of [
    text.slice(0, 90),
    text.replace('"a"', JSON.stringify(`../${outside.split("/").at(-1)}/victim`)),
  ]) {
    write(damaged);
    expect(await backlot("sync")).toMatchObject({ status: 0, stderr: expect.stringContaining("damaged") });
  }
  await expectBoth({ a: "0" });
  rmSync(join(folder, ".backlot-sync"), { recursive: true });
  symlinkSync(outside, join(folder, ".backlot-sync"));
  expect([(await backlot("sync")).status, readdirSync(outside)]).toEqual([1, ["victim"]]);
});

test("the ignore file means what it means to git", async () => {
  const rules = "# note\n*.log\n!keep.log\n/top\nbuild/\n!build/x\na/**/z\nb/**\n!b/x\n**/c/x\n\\#x\n[xy]?.o \nq/*/x\n";
  const names = ["x", "z", "top", "keep.log", "e.log", "#x", "x1.o", "z1.o", "inner/build"];
  const folders = ["", "a/", "a/m/n/", "b/", "b/d/", "build/", "c/", "q/c/", "q/r/s/", "src/build/"];
  const folder = writeFiles(Object.fromEntries(folders.flatMap((each) => names.map((name) => [each + name, ""]))));
  writeFiles({ ".backlotignore": rules.replaceAll("\n", "\r\n") }, folder);
  execFileSync("git", ["init", "-q"], { cwd: folder });
  const kept = execFileSync("git", ["ls-files", "-o", "-X", ".backlotignore"], { cwd: folder, encoding: "utf8" });
  writeFiles({ "x~": "", ".x.swp": "", ".env": "", "node_modules/x": "" }, folder);
  const { stdout } = await run("backlot", ["push", folder, "--project", "new", "--dry-run"], { env: daemon.env });
  expect([...stdout.matchAll(/^added +(.*)/gm)].map((match) => match[1])).toEqual(kept.trim().split("\n"));
  expect([(await daemon.api.get("projects/new")).status, existsSync(join(folder, ".backlot-sync"))]).toEqual([
    404,
    false,
  ]);
});

test("a terminal gets a progress bar", async () => {
  const { api, folder } = await pair({});
  await api.store({ a: "1", b: "2" });
  // The time is the subject: only a transfer that lasts over 0.28 s gets a bar.
  const url = await relay(api, (what) => what.includes("files/a") && sleep(400));
  const env = { ...daemon.env, BACKLOT_URL: url, PROGRAM: join(BUILD, "bin/backlot"), PROJECT: api.project };
  const words = ["-qec", '"$PROGRAM" pull . --project "$PROJECT"', "/dev/null"];
  const { stdout } = await run("/usr/bin/script", words, { env, cwd: folder });
  expect(stdout).toMatch(/\rPulling \[#{12}-{12}\] +50% +1\/2 files.*\r.\[Kadded +b/);
});

test("a watch follows saves by rename, commits and deletions, and outlasts the server", async () => {
  const server = await Daemon.start();
  const folder = writeFiles({ "m.json": models(), a: "0" });
  const api = server.api.in("watched");
  const words = ["sync", "--watch", ".", "--project", "watched", "--url", server.url];
  const watch = start("backlot", words, { cwd: folder, env: { BACKLOT_TOKEN: server.env.BACKLOT_TOKEN } });
  const local = (path: string) => existsSync(join(folder, path)) && readFileSync(join(folder, path), "utf8");
  const arrives = (path: string, text: string) =>
    waitFor(path, async () => (await api.get(`files/${path}`)).text === text);
  await watch.waitForOutput(/Watching/);
  await arrives("m.json", models());
  await arrives("a", "0");

  renameSync(join(folder, "m.json"), join(folder, "m.json~"));
  // The pass that fetches this commit finds m.json missing.
  await api.store({ a: "1" });
  await waitFor("the commit", () => local("a") === "1");
  writeFiles({ "m.json": models(5), "bad.graph": "{}" }, folder);
  await arrives("m.json", models(5));
  await watch.waitForOutput(/left out bad.graph/, { stream: "stderr" });
  await api.store({ a: "2" });
  await waitFor("a later pass", () => local("a") === "2");

  await server.stop();
  await watch.waitForOutput(/Trying again/, { stream: "stderr" });
  writeFiles({ "m.json": models(6) }, folder);
  rmSync(join(folder, "a"));
  await server.start();
  await arrives("m.json", models(6));
  await waitFor("the deletion", async () => (await api.get("files/a")).status === 404);

  const changes = (await api.get("commits")).json.items.flatMap((commit) => commit.changes);
  expect(changes.filter(({ op, path }) => op === "delete" || path.endsWith("~"))).toMatchObject([{ path: "a" }]);
  expect((await watch.stop("SIGINT")).status).toBe(0);
  expect(watch.stderr.split("Trying again")[0].match(/left out bad.graph/g)).toHaveLength(1);
});
