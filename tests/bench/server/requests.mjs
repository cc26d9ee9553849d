// The loads over HTTP, all from wrk.
import { find, generate, PROJECT, startBacklot, startBun, startNginx } from "./programs.mjs";
import { compete, noteMemory, printRow, SECONDS } from "./report.mjs";

const WEAPON = `${PROJECT}/files/weapons/wFILE.smweapon`;
const posture = (i) => ({
  id: `posture_${i}`,
  name: `Posture ${i}`,
  attachmentPoint: "mixamorig:RightHand",
  transform: { offsetY: 0.08, offsetZ: 0.03 * i, rotationX: -90, rotationY: 15 * i },
});
/** A weapon of 2 kB. The serial number makes each write new content. */
const TEMPLATE = JSON.stringify(
  {
    type: "SceneMaxWeaponDefinition",
    schemaVersion: "1.0",
    id: "wFILE",
    modelAssetId: "pistol",
    defaultPostureId: "posture_0",
    postures: [{ ...posture(0), name: "Take SERIAL" }, ...[1, 2, 3, 4, 5, 6, 7].map(posture)],
  },
  null,
  2,
);
const fill = (text, file) => text.replace("FILE", `${file}`.padStart(6, "0")).replace("SERIAL", "0");

let serial = 0;

function load({ connections, path, files = 1, body }) {
  return async (server) => {
    const flags = ["-t1", `-c${connections}`, `-d${SECONDS}`, "--timeout=30", "-s", "tests/bench/server/requests.lua"];
    const script = [server.token, body ? "PUT" : "GET", path, files, serial, ...(body ? [body] : [])];
    const run = await generate(find("wrk"), [...flags, server.url, "--", ...script]);
    serial += run.count + 2 * connections;
    if (run.failures || !run.count) throw new Error(`${run.failures} of ${run.count} requests failed at ${path}.`);
    if (!body && run.bytes / run.count < TEMPLATE.length) throw new Error(`The replies at ${path} are too short.`);
    return run;
  };
}

async function backlotWith(files, program) {
  const server = await startBacklot([], program);
  for (let first = 0; first < files; first += 100) {
    const changes = Array.from({ length: Math.min(100, files - first) }, (_, i) => ({
      op: "put",
      path: fill("weapons/wFILE.smweapon", first + i),
      text: fill(TEMPLATE, first + i),
    }));
    await server.call("POST", `${PROJECT}/commits`, JSON.stringify({ message: "Fill", changes }));
  }
  return server;
}

async function bunWith(files, mode) {
  const server = await startBun(mode);
  for (let i = 0; server && i < files; i++) await server.call("PUT", fill(WEAPON, i), fill(TEMPLATE, i));
  return server;
}

function lacksWrk(title) {
  if (!find("wrk")) console.log(`\n${title}\n    skipped: wrk is not installed`);
  return !find("wrk");
}

export async function reads() {
  const title = "GET of a 2 kB weapon, on 32 connections";
  if (lacksWrk(title)) return;
  const [backlot, bun] = [await backlotWith(1), await bunWith(1)];
  const get = load({ connections: 32, path: WEAPON });
  const [ours, file, row] = await compete(title, [
    ["Backlot", backlot, get],
    ["nginx", await startNginx(fill(WEAPON, 0), fill(TEMPLATE, 0)), get],
    ["Bun", bun, get],
    ["Backlot, never from its cache", backlot, load({ connections: 32, path: `${WEAPON}?n=SERIAL` })],
  ]);
  printRow("Rate, over nginx serving the file", ours.rate / file?.rate, { least: 0.9 });
  printRow("Rate, over Bun reading SQLite", ours.rate / row?.rate, { least: 1.1 });
  noteMemory("GET", backlot, bun);
}

export async function writes() {
  const [title, files] = ["Durable PUT of 2 kB weapons, by 32 writers", 256];
  if (lacksWrk(title)) return;
  const [backlot, bun] = [await backlotWith(files), await bunWith(files)];
  const put = load({ connections: 32, path: WEAPON, files, body: TEMPLATE });
  const [ours, each, grouped] = await compete(title, [
    ["Backlot", backlot, put],
    ["Bun, a commit for each", bun, put],
    ["Bun, grouped commits", await bunWith(files, "grouped"), put],
  ]);
  printRow("Rate, over Bun committing each write", ours.rate / each?.rate, { least: 2 });
  printRow("Rate, over Bun with grouped commits", ours.rate / grouped?.rate);
  noteMemory("PUT", backlot, bun);
}

// The serial number in a query keeps the cache of replies out of it.
const WORKS = {
  "A read": { path: `${WEAPON}?n=SERIAL` },
  "A page of a list": {
    path: `${PROJECT}/weapons?limit=200&n=SERIAL&cursor=${Buffer.from("weapons/w").toString("hex")}HEX`,
  },
  "A write": { path: WEAPON, body: TEMPLATE },
};

export async function scale() {
  if (lacksWrk("100,000 files against 10,000")) return;
  const [few, many] = [await backlotWith(10_000), await backlotWith(100_000)];
  for (const [what, work] of Object.entries(WORKS)) {
    const [small, large] = await compete(`${what}, on 8 connections and all over the project`, [
      ["10,000 files", few, load({ connections: 8, files: 10_000, ...work })],
      ["100,000 files", many, load({ connections: 8, files: 100_000, ...work })],
    ]);
    printRow("Time among 100,000 files, over that among 10,000", small.rate / large.rate, { most: 1.5 });
    printRow("The same in processor time", large.cost / small.cost);
  }
}

/** BENCH_BASELINE names another build of Backlot to stand for a project without branches. */
export async function branches() {
  const files = 100_000;
  if (lacksWrk("100 branches of 100,000 files")) return;
  const [plain, forked] = [await backlotWith(files, process.env.BENCH_BASELINE), await backlotWith(files)];
  const edit = (server, round, query = "") => {
    const changes = Array.from({ length: 50 }, (_, i) => ((round * 50 + i) * 7919) % files).map((file) => ({
      op: "put",
      path: fill("weapons/wFILE.smweapon", file),
      text: fill(TEMPLATE.replace("SERIAL", `round ${round}`), file),
    }));
    return server.call("POST", `${PROJECT}/commits${query}`, JSON.stringify({ changes }));
  };
  // Each branch changes 50 files, and main moves on by 50 after each fork.
  for (let i = 0; i < 100; i++) {
    const name = `b${`${i}`.padStart(2, "0")}`;
    await forked.call("POST", `${PROJECT}/branches`, JSON.stringify({ name }));
    await edit(forked, 100 + i, `?branch=${name}`);
    for (const server of [plain, forked]) await edit(server, i);
  }
  // Each server first reads every file, or the one that gets two turns in a round would have the warmer caches.
  for (const server of [plain, forked])
    for (let count = 0; count < files; )
      count += (await load({ connections: 8, files, ...WORKS["A read"] })(server)).count;
  for (const [what, work] of Object.entries(WORKS)) {
    const path = `${work.path}${work.path.includes("?") ? "&" : "?"}branch=bBRANCH`;
    const [none, main, branch] = await compete(`${what} among 100,000 files, on 8 connections`, [
      ["No branches", plain, load({ connections: 8, files, ...work })],
      ["Main, beside 100 branches", forked, load({ connections: 8, files, ...work })],
      ["Each of those in turn", forked, load({ connections: 8, files, ...work, path })],
    ]);
    for (const [where, result] of Object.entries({ main, "a branch": branch })) {
      printRow(`Time on ${where}, over that with no branches`, none.rate / result.rate, { most: 1.3 });
      printRow("The same in processor time", result.cost / none.cost);
    }
  }
}
