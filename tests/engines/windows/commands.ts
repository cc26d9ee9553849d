import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { ROOT, run, temporaryFolder, useDaemon, writeFiles } from "../../api/support";
import { NEVER, startArena, Watcher } from "../../api/support/games";
import { contents, serve, stored } from "../../api/support/sync";
import { BACKLOT, runExe, typed, WINE } from "./wine";

const DEMO = join(ROOT, "examples/demo/project");
const hex = (bytes: Buffer) => bytes.toString("hex");

describe("backlot.exe", () => {
  const daemon = useDaemon();
  const backlot = (...words: string[]) => runExe(BACKLOT, words, { env: daemon.env });

  test.each([
    ["check", ".", "--json"],
    ["test", ".", "--json"],
    ["describe", "weapons"],
    ["to-csv", "configs/weapons.json"],
  ])("%s prints what it does on Linux", async (...words) => {
    const linux = await run("backlot", words, { cwd: DEMO });
    expect(linux.stdout.length).toBeGreaterThan(10);
    const windows = await runExe(
      BACKLOT,
      words.map((word) => word.replaceAll("/", "\\")),
      { cwd: DEMO },
    );
    expect([windows.status, windows.stdout]).toEqual([0, linux.stdout]);
  });

  test("pushes, pulls, releases and bundles, byte for byte", async () => {
    const project = await daemon.project();
    const on = ["--project", project.project];
    const [mine, other] = [temporaryFolder(), join(temporaryFolder(), "new/deep")];
    execFileSync("cp", ["-r", `${DEMO}/.`, mine]);
    writeFiles({ "large #1 100%.wav": randomBytes(3_000_000), "empty.png": "", "ends.png": "\r\n\n\x1a." }, mine);
    expect(await backlot("push", typed(mine), ...on)).toMatchObject({ status: 0 });
    expect(await backlot("pull", `${typed(other)}\\`, ...on)).toMatchObject({ status: 0 });
    expect(contents(other, hex)).toEqual(contents(mine, hex));

    expect(await backlot("release", "v1", "--notes", "a\\b «剣»", ...on)).toMatchObject({ status: 0 });
    expect((await project.get("releases/v1")).json.notes).toBe("a\\b «剣»");
    const bundle = join(temporaryFolder(), "out/v1.bundle");
    expect(await backlot("bundle", "v1", typed(bundle), ...on)).toMatchObject({ status: 0 });
    expect(readFileSync(bundle).equals((await project.get("releases/v1/bundle")).bytes)).toBe(true);
  });

  test("merges in a sync, and keeps to the ignore files, also git's above the folder", async () => {
    const project = await daemon.project({ "hero.graph": NEVER });
    const top = writeFiles({ ".git/HEAD": "", ".gitignore": "/content/old[0-9].log\n" });
    const folder = writeFiles({ "old1.log": "1", "oldX.log": "X", "a.tmp": "", ID_RSA: "key" }, join(top, "content"));
    const sync = () => backlot("sync", typed(folder), "--project", project.project);
    expect(await sync()).toMatchObject({ status: 0 });
    writeFiles({ "hero.graph": JSON.stringify(NEVER).replace("> 100", "> 5") }, folder);
    await project.store({ "hero.graph": JSON.stringify(NEVER).replace("< 0", "< -1") });
    expect(await sync()).toMatchObject({ status: 0 });
    expect(await stored(project)).toEqual({ "hero.graph": expect.stringMatching(/> 5.*< -1/), "oldX.log": "X" });
  });

  test("debugs a game with --do", async () => {
    const project = await daemon.project({ "hero.graph": NEVER });
    const arena = await startArena(daemon, project);
    await (await Watcher.join(project)).frame();
    const commands = "pause; why root/run; save tests/stuck Никогда";
    const result = await backlot("debug", "arena", "fighter-1", "--project", project.project, "--do", commands);
    expect(result).toMatchObject({ status: 0, stdout: expect.stringContaining("`speed > 100` was false") });
    expect((await project.get("files/tests/stuck.recording")).text).toContain("Никогда");
    await arena.stop();
  });

  test("writes Unicode to a console", async () => {
    const cwd = writeFiles({ "меч é.smweapon": "{" });
    const tmux = (...words: string[]) =>
      execFileSync("tmux", ["-u", "-S", join(cwd, "tmux"), "-f", "/dev/null", ...words], {
        cwd,
        env: { ...process.env, ...WINE },
        encoding: "utf8",
      });
    tmux("new-session", "-d", "-x", "200", `wine ${BACKLOT} check 'меч é.smweapon'; read -r key`);
    onTestFinished(() => void tmux("kill-server"));
    await expect.poll(() => tmux("capture-pane", "-p")).toContain("меч é.smweapon:1:");
  });

  test("waits out the rate cap, follows no redirect and takes no cut answer for a whole one", async () => {
    const asked: string[] = [];
    const url = await serve((request, response) => {
      asked.push(`${request.url} ${request.headers.authorization}`);
      if (asked.length === 1) response.writeHead(429, { "retry-after": "1" }).end();
      else if (asked.length === 2) response.writeHead(302, { location: "/elsewhere" }).end();
      else response.writeHead(200, { "content-length": 99 }).write('{"items":[]}', () => response.socket?.end());
    });
    const list = () => backlot("releases", "--project", "p", "--url", `${url}/under/`, "--token", "secret");
    expect(await list()).toMatchObject({ status: 1, stderr: expect.stringContaining("302") });
    expect(asked).toEqual(Array(2).fill(expect.stringMatching(/^\/under\/api\/v1\/projects\/p\/.* Bearer secret$/)));
    expect(await list()).toMatchObject({ status: 1, stderr: expect.stringContaining("the connection was lost") });
  });
});
