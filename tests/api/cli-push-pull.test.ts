import { createHash, randomBytes } from "node:crypto";
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { corpus, Daemon, hasCorpus, run, temporaryFolder, useDaemon, writeFiles } from "./support";
import { contents, serve } from "./support/sync";

const daemon = useDaemon();

const backlot = (command: string, folder: string, project: string, ...more: string[]) =>
  run("backlot", [command, folder, "--project", project, ...more], { env: daemon.env });

const sha256 = (bytes: string | Uint8Array) => createHash("sha256").update(bytes).digest("hex");

async function paths(project: string, server = daemon) {
  return (await server.api.in(project).get("manifest")).json.items.map(({ path }: { path: string }) => path);
}

async function expectRoundTrip(source: string, project: string) {
  const copy = join(temporaryFolder(), "new/folder");
  expect(await backlot("push", source, project)).toMatchObject({ status: 0 });
  expect(await backlot("pull", copy, project)).toMatchObject({ status: 0, stderr: "" });
  expect(contents(copy, sha256)).toEqual(contents(source, sha256));
  expect((await daemon.api.get(`projects/${project}`)).json.seq).toBe(1);
}

test.skipIf(!hasCorpus)("real files come back byte for byte", () => {
  const copy = temporaryFolder();
  cpSync(corpus(), copy, { recursive: true });
  return expectRoundTrip(copy, "corpus");
});

test("awkward names and bytes come back as they were", async () => {
  const large = randomBytes(2_500_000);
  const many = Array.from({ length: 45 }, (_, i) => [`text/${i}.txt`, `${i}\x01`.repeat(20_000)]);
  const source = writeFiles({
    ...Object.fromEntries(many),
    empty: "",
    "zero.txt": "a\0b",
    "latin1.txt": Buffer.from("caf\xe9", "latin1"),
    "models.json": Buffer.from('\uFEFF{"1": {"mass": 2.50}}\r\n', "utf16le"),
    "剣 & 盾/50% #1+.txt": '\uFEFF"\\u0041"\r\n\x7f',
    "large.bin": large,
    "twin.bin": large,
  });
  await expectRoundTrip(source, "awkward");
});

describe("push", () => {
  test("commits only what differs, and deletes nothing that the folder never had", async () => {
    const api = await daemon.project({ same: "1", other: "2", theirs: "3" });
    const folder = writeFiles({ same: "1", other: "two", mine: "4" });
    expect((await backlot("push", folder, api.project, "--message", "Tune", "--force")).stdout).toBe(
      `added    mine\nchanged  other\nPushed 2 files to ${api.project} as revision 4; 1 unchanged, 0 left out.\n`,
    );
    expect((await backlot("push", folder, api.project)).stdout).toContain("Nothing to push");
    expect((await api.get("commits")).json.items[0]).toMatchObject({ seq: 4, message: "Tune", changeCount: 2 });
    expect(await paths(api.project)).toEqual(["mine", "other", "same", "theirs"]);
  });

  test("lists and leaves out files with errors and refused paths, and sends the rest", async () => {
    const api = await daemon.project({ "Axe.txt": "", place: "", "kept.json": { 1: { mass: 1 } } });
    const refused = {
      "bad.graph": "{}",
      "broken.json": '{"1": {"mass": 1,}}',
      "kept.json": "not JSON now",
      "a:b": "",
      "nul.txt": "",
      "place/inside": "",
    };
    const folder = writeFiles({
      ...refused,
      "axe.txt": "",
      good: "",
      "notes.json": "{",
      "warned.json": '{"1": {"mass": 1, "sync_error": 1, "x": 1}}',
    });
    const { status, stdout, stderr } = await backlot("push", folder, api.project, "--force");
    expect([status, stdout]).toEqual([1, expect.stringContaining("as revision 4; 1 unchanged, 6 left out.")]);
    for (const path of Object.keys(refused)) expect(stderr).toContain(`left out ${path}: `);
    expect(stderr).toContain(`${folder}/bad.graph:1:1: error: `);
    expect(stderr.match(/warned\.json:1:\d+: warning: /g)).toHaveLength(1);
    expect(await paths(api.project)).toEqual(["Axe.txt", "good", "kept.json", "notes.json", "place", "warned.json"]);
  });

  test("skips .git and symbolic links", async () => {
    const folder = writeFiles({ a: "", ".git/config": "", "inner/.git": "" });
    symlinkSync(writeFiles({ outside: "" }), join(folder, "link"));
    expect(await backlot("push", folder, "links")).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/skipped/),
    });
    expect(await paths("links")).toEqual(["a"]);
  });

  test("keeps to a server's lower limits", async () => {
    const small = await Daemon.start({ flags: ["--max-document", "4KiB", "--max-file", "100KiB"] });
    const folder = writeFiles({ a: "a".repeat(3000), b: "b".repeat(3000), "c.graph": " ".repeat(5000) });
    writeFiles({ "d.bin": randomBytes(2_000_000) }, folder);
    const { status, stderr } = await run("backlot", ["push", folder, "--project", "p"], { env: small.env });
    expect([status, stderr]).toEqual([1, expect.stringMatching(/d\.bin: .*max-file.*\n.*c\.graph: .*max-document/)]);
    expect(await paths("p", small)).toEqual(["a", "b"]);
  });

  test("overwrites nothing that was committed after it read the manifest", async () => {
    const api = await daemon.project({ a: "first" });
    const folder = temporaryFolder();
    await backlot("pull", folder, api.project);
    const url = await serve(async (request, response) => {
      const body = Buffer.concat(await request.toArray());
      if (request.method === "POST") await api.store({ a: "theirs" });
      const reply = await (request.method === "POST"
        ? api.post("commits", JSON.parse(body.toString()))
        : api.get(request.url ?? ""));
      response.writeHead(reply.status).end(reply.bytes);
    });
    const { status, stderr } = await backlot("push", writeFiles({ a: "mine" }, folder), api.project, "--url", url);
    expect([status, stderr]).toEqual([1, expect.stringContaining("conflict a: You both changed")]);
    expect((await api.get("files/a")).text).toBe("theirs");
  });
});

describe("pull", () => {
  test("replaces an earlier revision, but local work only under --force", async () => {
    const api = await daemon.project({ old: "1", edited: "2" });
    await api.store({ old: "3" });
    // "1" is an earlier revision, but of another path.
    const folder = writeFiles({ old: "1", edited: "1", mine: "4" });
    const { status, stderr } = await backlot("pull", folder, api.project);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^conflict edited: .*no known version in common.*\n$/)]);
    expect(contents(folder)).toEqual({ old: "3", edited: "1", mine: "4" });
    expect((await backlot("pull", folder, api.project, "--force")).status).toBe(0);
    expect(contents(folder)).toEqual({ old: "3", edited: "2", mine: "4" });
  });

  test("finds an earlier revision beyond the first page of history", async () => {
    const api = await daemon.project();
    for (let i = 0; i <= 201; i++) await api.store({ a: `${i}` });
    const folder = writeFiles({ a: "0" });
    await backlot("pull", folder, api.project);
    expect(contents(folder)).toEqual({ a: "201" });
  });

  test("follows no link, and makes no clash with what is there, even under --force", async () => {
    const api = await daemon.project({ "linked/a": "new", file: "new", axe: "new", folder: "new", good: "new" });
    const outside = writeFiles({ target: "old" });
    const folder = writeFiles({ Axe: "old", "folder/a": "old" });
    symlinkSync(outside, join(folder, "linked"));
    symlinkSync(join(outside, "target"), join(folder, "file"));
    const { status, stdout, stderr } = await backlot("pull", folder, api.project, "--force");
    expect([status, stdout]).toEqual([1, expect.stringContaining("3 left out")]);
    expect(stderr.match(/symbolic link/g)).toHaveLength(2);
    expect(contents(outside)).toEqual({ target: "old" });
    expect(contents(folder)).toEqual({ Axe: "new", "folder/a": "old", good: "new" });
  });

  test("refuses bad paths, wrong content and half a file from a faulty server", async () => {
    const parent = temporaryFolder();
    const bad = [
      "../out",
      join(parent, "out"),
      ".GIT/config",
      "a\\b",
      "c:d",
      "e\x1b[2J",
      ".backlot-sync/lock",
      "good/in",
      "wrong",
    ];
    const items = ["good", ...bad, "zz-half"].map((path) => ({ path, revision: 1, sha256: sha256("right") }));
    const url = await serve(({ url = "" }, response) => {
      if (url.endsWith("manifest")) response.end(JSON.stringify({ items, seq: 1 }));
      else if (url.includes("half")) response.writeHead(200, { "content-length": 5, connection: "close" }).end("ri");
      else response.end(url.includes("wrong") ? "wrong" : "right");
    });
    const { status, stderr } = await backlot("pull", join(parent, "copy"), "p", "--url", url);
    expect([status, stderr.match(/^left out /gm)?.length]).toEqual([1, bad.length]);
    expect(stderr).not.toContain("\x1b");
    expect(contents(parent)).toEqual({ "copy/good": "right" });
  });
});

describe.each(["push", "pull", "debug"])("%s says in one line", (command) => {
  const fails = async (pattern: RegExp, project: string, ...more: string[]) => {
    const { status, stderr } = await backlot(command, writeFiles({ a: "" }), project, ...more);
    expect([status, stderr.split("\n").length, stderr]).toEqual([1, 2, expect.stringMatching(pattern)]);
  };

  test("that no server answers", async () => {
    const gone = await Daemon.start();
    await gone.stop();
    await fails(/^backlot: No server answers at http.*BACKLOT_URL/, "p", "--url", gone.url);
  });

  test("that the token is unknown", () => fails(/token is not known.*BACKLOT_TOKEN/, "p", "--token", "wrong"));

  test("that the server is something else", async () => {
    await fails(/does not answer as Backlot/, "p", "--url", await serve((_, response) => response.end("<html>")));
  });

  test("that the project is unknown, or can't be made", () =>
    fails(command === "push" ? /^backlot: A project's id has/ : /no project "my game"/, "my game"));
});
