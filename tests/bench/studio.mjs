// A studio's project, against a project with one of its graphs alone. Figures are processor time.
import { execFileSync, spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { PROJECT, peakMegabytes, processorSeconds, startBacklot, temporaryFolder } from "./server/programs.mjs";
import { compareWithOneGraph, PROGRAM, serverMilliseconds } from "./studio/comparison.mjs";
import { fill, graph } from "./studio/project.mjs";
import { stop } from "./support/daemon.mjs";

/** Calls `use` with a program of the game's or the team's, and a function that waits for it to print a text. */
async function withClient(server, command, flags, use) {
  const env = { BACKLOT_URL: server.url, BACKLOT_TOKEN: server.token };
  const program = spawn(command, [...flags, "--project", "bench"], { env, stdio: ["ignore", "pipe", "ignore"] });
  let said = "";
  program.stdout.on("data", (text) => (said += text));
  try {
    await use(program, async (text) => {
      while (!said.includes(text)) {
        if (program.exitCode !== null) throw new Error(`${command} ended before it said "${text}".`);
        await sleep(10);
      }
    });
  } finally {
    await stop(program);
  }
}

async function measureWatch(server, note) {
  const folder = temporaryFolder();
  await server.call("PUT", `${PROJECT}/files/notes/first.txt`, "New");
  await withClient(server, PROGRAM, ["pull", folder], (_, until) => until("Pulled"));
  // A pass reads each file again until its times are old enough to trust.
  await sleep(3000);
  await withClient(server, PROGRAM, ["sync", folder, "--watch"], async (watch, until) => {
    // It has one thread, whose time the scheduler counts in nanoseconds.
    const used = () => Number.parseInt(readFileSync(`/proc/${watch.pid}/schedstat`, "utf8"), 10) / 1e6;
    const time = async (what, work) => {
      const before = used();
      await work();
      note(`${what}, ms`, used() - before);
    };
    const fiveTimes = (change) => async () => {
      for (let i = 0; i < 5; i++) {
        await until(await change(i));
        await sleep(500);
      }
    };
    await until("Watching");
    await sleep(1000);
    const commit = (i) => server.call("PUT", `${PROJECT}/files/notes/pulled${i}.txt`, "New").then(() => `pulled${i}`);
    await time("A watch over five small commits", fiveTimes(commit));
    const save = (i) => writeFile(`${folder}/notes/saved${i}.txt`, "New").then(() => `saved${i}`);
    await time("Over five small saves", fiveTimes(save));
    await time("Over 20 idle seconds", () => sleep(20_000));
  });
}

async function measureClients(server, note) {
  await measureWatch(server, note);
  const bundle = `${temporaryFolder()}/game.bundle`;
  const env = { BACKLOT_URL: server.url, BACKLOT_TOKEN: server.token };
  execFileSync(PROGRAM, ["bundle", "v2", bundle, "--project", "bench"], { env });
  for (const [source, flags] of Object.entries({ server: [], bundle: ["--bundle", bundle] }))
    await withClient(server, "build/bench/studio/game", flags, async (game, until) => {
      await until("Running");
      note(`A game with one character, from a ${source}, ms`, processorSeconds(game.pid) * 1000);
      note(`Its peak from a ${source}, MB`, peakMegabytes(game.pid));
    });
}

async function measure(percent, note) {
  const server = await startBacklot([], PROGRAM);
  const call = (method, path, body) => server.call(method, `${PROJECT}/${path}`, body && JSON.stringify(body));
  const time = async (what, work) => note(`${what}, ms`, await serverMilliseconds(server, work));
  const promote = (release) => () => call("PUT", "channels/live", { release });
  server.actAsAdministrator();
  await fill(server, percent);
  await server.restart();
  await time("The first `problems` ever", () => call("GET", "problems"));
  await call("POST", "releases", { name: "v1" });
  await time("The first promotion", promote("v1"));
  const changes = [{ op: "put", path: "graphs/character0.graph", text: graph(0, 0.3) }];
  await call("POST", "commits", { message: "Blend for longer", changes });
  await call("POST", "releases", { name: "v2" });
  await time("Promote a change of one number", promote("v2"));
  await time("`problems?at=live`", () => call("GET", "problems?at=live"));
  await time("Rename a clip that all graphs use", () =>
    call("POST", "renames", { path: "clips/clip0.vrma", to: "clips/first.vrma" }),
  );
  await call("PUT", "files/textures/set0/note.txt", "A folder that nothing uses");
  await time("Then a texture folder", () => call("POST", "renames", { path: "textures/set0", to: "textures/old" }));
  await server.restart();
  await time("The first delete after a restart", () =>
    call("POST", "commits", { message: "Tidy", changes: [{ op: "delete", path: "textures/old/note.txt" }] }),
  );
  await server.restart();
  await time("The first `problems` after a restart", () => call("GET", "problems"));
  await server.restart();
  await time("200 ask for the manifest", () => Promise.all(Array.from({ length: 200 }, () => call("GET", "manifest"))));
  note("The server's peak then, MB", server.peakMegabytes());
  await measureClients(server, note);
}

await compareWithOneGraph("A studio's project", measure);
