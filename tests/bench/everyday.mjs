// A team's everyday commands and requests, on a studio's project against a project with one of its graphs alone.
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { PROJECT, startBacklot, temporaryFolder } from "./server/programs.mjs";
import { compareWithOneGraph, PROGRAM, serverMilliseconds } from "./studio/comparison.mjs";
import { fill, graph } from "./studio/project.mjs";

const GRAPH = "graphs/character0.graph";

/** The processor time of one command, which the shell's `time` gives more finely than /proc does. */
async function commandMilliseconds(server, words) {
  const env = { BACKLOT_URL: server.url, BACKLOT_TOKEN: server.token, TIMEFORMAT: "%3U %3S" };
  const script = ["-c", 'time "$@" >/dev/null', "-", PROGRAM, ...words];
  const { stderr } = await promisify(execFile)("/bin/bash", script, { env, maxBuffer: 1 << 28 });
  const [user, system] = stderr.trim().split("\n").at(-1).split(" ").map(Number);
  return (user + system) * 1000;
}

await compareWithOneGraph("Everyday work, ms of server and command", async (percent, note) => {
  const server = await startBacklot([], PROGRAM);
  const [folder, out] = [temporaryFolder(), temporaryFolder()];
  const call = (method, path, body) => server.call(method, `${PROJECT}/${path}`, body && JSON.stringify(body));
  const request = async (what, ...rest) => note(what, await serverMilliseconds(server, () => call(...rest)));
  const local = async (what, ...words) => {
    let own;
    const served = await serverMilliseconds(server, async () => (own = await commandMilliseconds(server, words)));
    note(what, served + own);
  };
  const command = (what, ...words) => local(what, ...words, "--project", "bench");
  const edit = (blendLength) => ({ changes: [{ op: "put", path: GRAPH, text: graph(0, blendLength) }] });
  server.actAsAdministrator();
  await fill(server, percent);
  await call("GET", "problems");

  await request("List a page of files", "GET", "files");
  await request("Search the files", "GET", "files?search=rig0");
  await request("List the graphs", "GET", "graphs");
  await request("A page of history", "GET", "commits");
  await request("One file's history", "GET", `commits?path=${GRAPH}`);
  await request("What uses a rig", "GET", "references/rigs/rig0.glb");
  await request("Describe a rig", "GET", "rigs/rigs/rig0.glb");
  await request("Save a graph", "POST", "commits", edit(0.25));
  await request("Then `problems`", "GET", "problems");
  await request("Simulate a graph", "POST", "graphs/character0/simulate", { steps: 60, dt: 1 / 60 });

  await command("The first `pull`", "pull", folder);
  // A file's time is trusted in place of its hash only once a pass has found it some seconds old.
  await sleep(4000);
  await command("The next `pull`, with nothing new", "pull", folder);
  await command("`status`", "status", folder);
  writeFileSync(join(folder, GRAPH), graph(0, 0.3));
  await command("`push` one graph", "push", folder);
  await call("POST", "commits", edit(0.35));
  await command("`pull` one graph", "pull", folder);
  await local("`check` one graph", "check", join(folder, GRAPH));
  await local("`check` the folder", "check", folder);

  await command("`branch create`", "branch", "create", "try");
  await request("Save a graph on it", "POST", "commits?branch=try", edit(0.4));
  await request("Then `problems` on it", "GET", "problems?branch=try");
  await command("`proposal create`", "proposal", "create", "try");
  await command("`proposal show`", "proposal", "show", "1");
  await command("`proposal merge`", "proposal", "merge", "1");

  await command("`release`", "release", "v1");
  await command("The first `promote`", "promote", "v1", "live");
  await command("The first `publish`", "publish", "live", join(out, "site"));
  await call("POST", "commits", edit(0.45));
  await command("The next `release`", "release", "v2");
  await command("`diff` of the two", "diff", "v1", "v2");
  await command("The next `promote`", "promote", "v2", "live");
  await command("The next `publish`", "publish", "live", join(out, "site"));
  await command("`rollback`", "rollback", "live");
  await command("`bundle`", "bundle", "v2", join(out, "v2.bundle"));
  await local("`backup`", "backup", join(out, "backup"));
});
