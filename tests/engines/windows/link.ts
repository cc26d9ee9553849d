import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Client, Daemon, Peer, ROOT, run, temporaryFolder, useDaemon, writeFiles } from "../../api/support";
import { makeCertificate } from "../../api/support/certificates";
import { ALWAYS, NEVER, unsaved, Watcher } from "../../api/support/games";
import { serve } from "../../api/support/sync";
import { shell } from "../../deploy/support";
import { tellStory } from "../story";
import { ARENA, BACKLOT, runExe, SDK, startExe, testProgram, typed } from "./wine";

const DEMO = join(ROOT, "examples/demo/project");
const MANUAL = readFileSync(join(ROOT, "docs/windows.md"), "utf8");
const block = (language: string) => new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "s").exec(MANUAL)?.[1] ?? "";

describe("the link", () => {
  const daemon = useDaemon({ flags: ["--demo"] });

  test("passes the story", () => tellStory((env) => startExe(testProgram("story"), [], { env })));

  test("needs only the system's DLLs, and exports what the shared library does", async () => {
    const headers = (name: string) => shell(`x86_64-w64-mingw32-objdump -p ${SDK}/bin/${name}`);
    const needs = async (name: string) => (await headers(name)).toLowerCase().match(/(?<=dll name: )\S+(?=\.dll)/g);
    const system = ["kernel32", "msvcrt", "winhttp", "bcrypt", "ws2_32", "normaliz"];
    for (const name of ["backlot.dll", "backlot.exe"])
      expect(system).toEqual(expect.arrayContaining((await needs(name)) ?? [name]));
    expect((await needs("arena.exe"))?.sort()).toEqual(["backlot", "kernel32", "msvcrt"]);
    const native = await shell("nm -DP --defined-only build/sanitized/lib/libbacklot.so");
    expect((await headers("backlot.dll")).match(/(?<=\] )bl_\w+/g)?.sort()).toEqual(native.match(/^bl_\w+/gm)?.sort());
  });

  test("runs the manual's game and commands", async () => {
    const cwd = writeFiles({
      "game.c": block("c"),
      "work.bat": block("bat").replaceAll("\n", "\r\nif errorlevel 1 exit 1\r\n"),
    });
    symlinkSync(join(ROOT, "build"), join(cwd, "build"));
    await shell(block("sh"), cwd);
    const env = { ...daemon.env, BACKLOT_TOKEN: await daemon.token("game", "demo"), WINEPATH: "" };
    expect(await runExe("game.exe", [], { cwd, env })).toMatchObject({ status: 0, stdout: "root/body/move\r\n" });
    expect(await runExe("cmd", ["/c", "work.bat"], { cwd, env: daemon.env })).toMatchObject({ status: 0 });
    expect(readdirSync(join(cwd, "game/content/graphs"))).toEqual(readdirSync(join(DEMO, "graphs")));
  });

  test("gives the arena the same hash as Linux, from a server, its cache and a folder", async () => {
    const flags = ["--steps", "120", "--seed", "5"];
    const hash = /hash \w+/.exec((await run("arena", ["--dir", DEMO, ...flags])).stdout)?.[0] ?? "no hash";
    expect((await runExe(ARENA, ["--dir", typed(DEMO), ...flags])).stdout).toContain(hash);
    const cache = join(temporaryFolder(), "кэш 剣");
    const live = ["--project", "demo", "--cache", typed(cache), ...flags];
    expect((await runExe(ARENA, live, { env: daemon.env })).stdout).toContain(hash);
    expect(readdirSync(cache)).toContain("demo@head");
    await daemon.stop();
    expect((await runExe(ARENA, live, { env: daemon.env })).stdout).toContain(hash);
    await daemon.start();
  });

  test("carries messages that are larger than its buffers, both ways", async () => {
    const project = await daemon.project({ "hero.graph": NEVER });
    const arena = startExe(ARENA, ["--project", project.project, "--characters", "1"], { env: daemon.env });
    const hero = await Watcher.join(project);
    const padding = "剣".repeat(100_000);
    expect(await hero.ask("try", { files: unsaved("hero.graph", { ...ALWAYS, padding }) })).toMatchObject({
      type: "reply",
    });
    await hero.inState("root/run");
    const { text } = await project.get(`games/${hero.game}/recording?instance=fighter-1`);
    expect(text.includes(padding)).toBe(true);
    expect((await arena.stop("SIGINT")).status).toBe(0);
  });

  test("says why it is turned away", async () => {
    const wrong = await runExe(ARENA, ["--project", "demo"], { env: { ...daemon.env, BACKLOT_TOKEN: "wrong" } });
    expect(wrong).toMatchObject({ status: 1, stderr: expect.stringContaining("does not accept this token") });
    expect((await runExe(ARENA, ["--project", "demo", "--url", "ftp://127.0.0.1"])).stderr).toMatch(/not a server's/);
  });

  test("is destroyed while a server says nothing", async () => {
    let isAsked = false;
    const url = await serve(() => {
      isAsked = true;
    });
    const arena = startExe(ARENA, ["--project", "demo", "--url", url, "--dir", typed(DEMO)]);
    await expect.poll(() => isAsked).toBe(true);
    expect((await arena.stop("SIGINT")).status).toBe(0);
  });

  test("speaks TLS only to a server that Windows trusts", async () => {
    const certificate = makeCertificate("DNS:localhost", "rsa:2048");
    const secure = await Daemon.start({ flags: certificate.flags });
    const env = { ...secure.env, BACKLOT_URL: secure.url.replace("127.0.0.1", "localhost") };
    const list = (more = {}) => runExe(BACKLOT, ["releases", "--project", "p"], { env: { ...env, ...more } });
    const api = new Client(env.BACKLOT_URL, env.BACKLOT_TOKEN);
    await api.post("projects", { id: "p" });
    await api.in("p").store({ "hero.graph": NEVER });
    expect(await list()).toMatchObject({ status: 1, stderr: expect.stringContaining("No secure connection") });
    expect((await list({ BACKLOT_CA_FILE: certificate.file })).stderr).toContain("takes no file of certificates");
    expect((await runExe(testProgram("helper"), ["trust", `${certificate.cert}`])).status).toBe(0);
    expect(await list()).toMatchObject({ status: 0 });
    expect((await list(secure.env)).stderr).toContain("No secure connection");
    const editor = await Peer.join(api.in("p"), "editor");
    const arena = startExe(ARENA, ["--project", "p"], { env });
    await editor.next("instance.added");
    expect((await arena.stop("SIGINT")).status).toBe(0);
  });
});
