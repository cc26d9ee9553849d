// The C# package, copied out of the checkout as a user would, on Mono and on .NET where there is a `dotnet` on the PATH.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { type Client, Daemon, ROOT, run, start, temporaryFolder, waitFor, writeFiles } from "../api/support";
import { Watcher } from "../api/support/games";
import { adapt, shell } from "../deploy/support";
import { SIGNALS } from "./signals";
import { tellStory } from "./story";

const PACKAGE = join(ROOT, "build/sdk/dotnet");
const DEMO = join(ROOT, "examples/demo/project");
const MANUAL = readFileSync(join(ROOT, "docs/csharp.md"), "utf8");
const block = (language: string) => new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "s").exec(MANUAL)?.[1] ?? "";
const find = (name: string) => spawnSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).stdout.trim();
const [mono, dotnet] = [find("mono"), find("dotnet")];
/** The dotnet.exe of a runtime for Windows, of the same major version as `dotnet`. */
const WINDOWS_DOTNET = process.env.WINDOWS_DOTNET ?? "";
// Invariant, since the machine may have no ICU.
const QUIET = { DOTNET_CLI_TELEMETRY_OPTOUT: "1", DOTNET_NOLOGO: "1", DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1" };

/** Each builds `game` beside `backlot` by the manual, with or without the checks' sources, and gives what runs it. */
const RUNTIMES = [
  {
    name: "Mono",
    program: mono,
    async build(game: string, hasChecks: boolean) {
      const commands = adapt(block("sh"), { "mono game.exe": "" });
      await shell(
        hasChecks ? adapt(commands, { "Program.cs": "-warnaserror *.cs ../backlot/Unity/*.cs" }) : commands,
        game,
      );
      return join(game, "game.exe");
    },
  },
  {
    name: ".NET",
    program: dotnet,
    async build(game: string, hasChecks: boolean) {
      const major = Number.parseInt(await shell("dotnet --version", game, QUIET), 10);
      const inside = {
        '<ProjectReference Include="../backlot/Backlot.csproj" />': `<Compile Include="../backlot/*/*.cs" />
          <None Include="../backlot/Plugins/x86_64/*" Link="%(Filename)%(Extension)" CopyToOutputDirectory="Always" />`,
        "<OutputType>": "<AllowUnsafeBlocks>true</AllowUnsafeBlocks><LangVersion>9</LangVersion><OutputType>",
      };
      writeFileSync(join(game, "game.csproj"), adapt(block("xml"), { net10: `net${major}`, ...(hasChecks && inside) }));
      // The empty folder as the only source of packages proves that none is needed.
      const command = `dotnet build --disable-build-servers -warnaserror --source ${temporaryFolder()} -o out >&2`;
      await shell(command, game, QUIET);
      return join(game, "out/game.dll");
    },
  },
];

let daemon: Daemon;
let project: Client;
let env: Record<string, string>;

beforeAll(async () => {
  const paths = readdirSync(DEMO, { recursive: true, encoding: "utf8" });
  const files = paths.filter((path) => statSync(join(DEMO, path)).isFile());
  const fighter = JSON.parse(readFileSync(join(DEMO, "graphs/fighter.graph"), "utf8"));
  daemon = await Daemon.start();
  project = await daemon.project({}, "demo");
  await project.store({
    ...Object.fromEntries(files.map((path) => [path, readFileSync(join(DEMO, path))])),
    "travelling.graph": { ...fighter, rootMotion: { bone: "mixamorig:Hips" } },
  });
  await project.post("releases", { name: "first" });
  const { bytes } = await project.get("releases/first/bundle");
  const BUNDLE = join(writeFiles({ bundle: bytes }), "bundle");
  env = { ...QUIET, BUNDLE, PROJECT: "demo", BACKLOT_URL: daemon.url, BACKLOT_TOKEN: await daemon.token("game") };
});

for (const { name, program, build } of RUNTIMES)
  describe.skipIf(!program)(`on ${name}`, () => {
    let checks: string;

    function emptyProject() {
      const folder = writeFiles({ "game/Program.cs": block("csharp") });
      cpSync(PACKAGE, join(folder, "backlot"), { recursive: true });
      return join(folder, "game");
    }

    beforeAll(async () => {
      const game = emptyProject();
      cpSync(join(ROOT, "tests/engines/dotnet"), game, { recursive: true });
      writeFileSync(join(game, "Program.cs"), "");
      checks = await build(game, true);
    });

    test("the story passes", () => tellStory((more) => start(program, [checks], { env: { ...QUIET, ...more } })));

    if (name === ".NET")
      test.skipIf(!WINDOWS_DOTNET)("the story passes on .NET for Windows, under Wine", async () => {
        const wine = { WINEPREFIX: temporaryFolder(), WINEDEBUG: "-all" };
        // Wine's own .NET is off while the prefix is made, or it would offer a download.
        await shell("wineboot --init", ROOT, { ...wine, WINEDLLOVERRIDES: "mscoree,mshtml=" });
        onTestFinished(() => shell("wineserver --wait", ROOT, wine).then(() => {}));
        await tellStory((more) =>
          start(find("wine"), [WINDOWS_DOTNET, `Z:${checks}`], {
            env: { ...QUIET, ...wine, DOTNET_ROOT: undefined, ...more },
          }),
        );
      });

    test.each([
      "UseAfterDispose",
      "DisposeWhileLoading",
      "Refusals",
      "Poses",
      "Detail",
      "AheadOfTime",
      "UnityComponents",
      "UnityOnline",
    ])("%s", async (check) => {
      const { status, stderr } = await run(program, [checks, check], { env: { ...env, CACHE: temporaryFolder() } });
      expect(status, stderr).toBe(0);
    });

    test("a frame allocates nothing, while events fire and an editor watches the pose", async () => {
      const GO = join(temporaryFolder(), "go");
      const game = start(program, [checks, "Allocation"], { env: { ...env, GO } });
      const hero = await Watcher.join(project, "hero", { attach: { pose: true } });
      await hero.frame((frame) => !frame.past);
      writeFileSync(GO, "");
      const { stdout, stderr } = await game.finished();
      expect(stdout, stderr).toMatch(/^0 bytes, \d\d+ events/);
    });

    test("a pose follows edits to a larger rig, and to none", async () => {
      const store = (rig?: string) =>
        project.store({
          "changing.graph": {
            rig,
            sets: [{ name: "plain", animations: { clip: { length: 1 } } }],
            root: { name: "root", type: "simple", animations: [{ slot: "clip" }] },
          },
        });
      await store("models/sword.glb");
      const game = start(program, [checks, "ChangingRig"], { env });
      await game.waitForOutput(/^[1-9] joints/m);
      await store("models/mannequin.glb");
      await game.waitForOutput(/^[5-9]\d joints/m);
      await store();
      expect(await game.finished()).toMatchObject({ status: 0, stdout: expect.stringMatching(/\n0 joints\n$/) });
    });

    test("a character has windows, curves and event data", async () => {
      await project.store({ "signals.graph": SIGNALS });
      const { stdout, stderr } = await run(program, [checks, "Signals"], { env: { ...env, CACHE: temporaryFolder() } });
      expect(stdout, stderr).toBe('hit Opens {"damage":4}\nTrue 2\n');
    });

    test("its own data comes with a bundle and with an edit, which names the file", async () => {
      const game = start(program, [checks, "OwnData"], { env });
      await game.waitForOutput(/^ready/m);
      const text = JSON.stringify({ $schema: "none.schema.json", on: program });
      await project.store({ "data/loot.json": text });
      expect(await game.finished()).toMatchObject({ status: 0, stdout: `ready\ndata/loot.json ${text}\n` });
    });

    test("a file is downloaded when it is asked for", async () => {
      const { stdout, stderr } = await run(program, [checks, "FileSize"], { env });
      expect(stdout, stderr).toBe(`${statSync(join(DEMO, "sounds/shot.wav")).size} bytes\n`);
    });

    test("with the server away, it starts on its cache", async () => {
      const CACHE = join(temporaryFolder(), "caché");
      const first = start(program, [checks, "Linger"], { env: { ...env, CACHE } });
      await first.waitForOutput(/sheathed/);
      await waitFor("the cache's manifest", () => readdirSync(CACHE, { recursive: true }).join().includes("manifest"));
      await first.stop();
      await daemon.stop();
      try {
        await start(program, [checks, "Linger"], { env: { ...env, CACHE } }).waitForOutput(/sheathed/);
      } finally {
        await daemon.start();
      }
    });

    test("the manual's game runs in an empty project, on the server and on a bundle", async () => {
      const game = await build(emptyProject(), false);
      const online = await run(program, [game], { env });
      expect(online.stdout, online.stderr).toMatch(/^((left|right)Foot\n){3,}The head is 1[3-7]\d cm up\.\n$/);
      expect(await run(program, [game, env.BUNDLE], { env: QUIET })).toEqual(online);
    });
  });

test("the native libraries need only the system's, and have all that C# calls", () => {
  const options = { cwd: join(PACKAGE, "Plugins/x86_64"), encoding: "utf8", maxBuffer: 1 << 26 } as const;
  const linux = execFileSync("objdump", ["-pT", "libbacklot_native.so"], options);
  const windows = execFileSync("x86_64-w64-mingw32-objdump", ["-p", "backlot_native.dll"], options);
  expect(linux.match(/(?<=NEEDED +)\S+/g)?.sort()).toEqual(["libc.so.6", "libm.so.6"]);
  expect(windows.match(/(?<=DLL Name: )\S+/g)?.sort()).toEqual(["KERNEL32.dll", "msvcrt.dll"]);
  const called = readFileSync(join(PACKAGE, "Runtime/Native.cs"), "utf8").match(/\bbl_\w+(?=\()/g) ?? [];
  expect(called.length).toBeGreaterThan(50);
  for (const listing of [linux, windows]) expect(called.filter((name) => !listing.includes(` ${name}\n`))).toEqual([]);
});
