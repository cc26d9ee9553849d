// The package as a studio gets it: packed, installed in an empty Vite project outside the checkout, and run in Chromium.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, expect, test } from "vitest";
import { ADMIN_TOKEN, Daemon, ROOT, start, temporaryFolder, waitFor, writeFiles } from "../api/support";
import { Watcher } from "../api/support/games";
import { reservePort } from "../api/support/ports";
import { openPage } from "../browser/support/browser";
import { demo, GRAPH } from "./web/support";

const manual = readFileSync(join(ROOT, "docs/web-games.md"), "utf8");
const samples = (language: string) =>
  [...manual.matchAll(RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs"))].map(([, code]) => code);
const folder = temporaryFolder();
const run = (program: string, ...words: string[]) =>
  promisify(execFile)(program, words, { cwd: folder }).catch(({ message, stdout }) =>
    Promise.reject(Error(message + stdout)),
  );
const vite = join(folder, "node_modules/vite/bin/vite.js");

/** What the manual takes for granted. `picture()` marks the pixels of the last frame that the character covers. */
const SCENE = `
import { AmbientLight, PerspectiveCamera, Scene, WebGLRenderer } from "three";
const scene = new Scene().add(new AmbientLight("white", 3));
const camera = new PerspectiveCamera();
camera.position.set(0, 1, 3);
const renderer = new WebGLRenderer({ alpha: true, preserveDrawingBuffer: true });
renderer.setSize(96, 96);
const token = location.hash.slice(1);
window.picture = () => {
  const [gl, pixels] = [renderer.getContext(), new Uint8Array(96 * 96 * 4)];
  gl.readPixels(0, 0, 96, 96, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return [...pixels.filter((_, at) => at % 4 === 3)].map((alpha) => (alpha > 127 ? "#" : ".")).join("");
};
`;

/** A character that takes its pose from the runtime's matrices, beside one whose nodes Babylon works out itself. */
const BABYLON = `
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { TargetCamera } from "@babylonjs/core/Cameras/targetCamera.js";
import { Color4, Vector3 } from "@babylonjs/core/Maths/math.js";
import { Scene } from "@babylonjs/core/scene.js";
import { connect } from "backlot";
import { Figure } from "backlot/babylon";
const engine = new Engine(Object.assign(document.createElement("canvas"), { width: 96, height: 96 }), false);
const scene = Object.assign(new Scene(engine), { clearColor: new Color4(0, 0, 0, 0) });
new TargetCamera("eye", new Vector3(0, 1, -3), scene);
const link = await connect({ url: "http://127.0.0.1:7480", project: "demo", token: location.hash.slice(1) });
const hero = link.createCharacter({ id: "hero", graph: "fighter" });
const figures = [await Figure.load(hero, scene), await Figure.load(hero, scene, { posesNodes: true })];
await scene.whenReadyAsync();
hero.set("speed", 4);
const pictures = [];
for (const figure of [...figures, ...figures]) {
  for (const each of figures) each.setEnabled(each === figure);
  link.update(figure === figures[0] ? 0.4 : 0);
  scene.render();
  const pixels = await engine.readPixels(0, 0, 96, 96);
  pictures.push([...pixels.filter((_, at) => at % 4 === 3)].map((alpha) => (alpha > 127 ? "#" : ".")).join(""));
}
window.pictures = pictures;
`;

const TYPES = `
import { connect, type GraphDocument } from "backlot";
import { Figure } from "backlot/three";
import { Stage } from "backlot/babylon";
declare const url: string, token: string;
${samples("ts")[0]}
const { data: graph } = await api.GET("/api/v1/projects/{project}/graphs/{name}", { params });
export const typed: GraphDocument | undefined = graph;
// @ts-expect-error A weapon has no root.
sword?.root;
// @ts-expect-error Nor is this a type of node.
graph?.root.type === "wobble";
// @ts-expect-error A graph needs its root.
await api.PUT("/api/v1/projects/{project}/graphs/{name}", { params, body: {} });
const link = await connect({ project: "demo" });
const hero = link.createCharacter({ id: "hero", graph: "fighter" });
export const dps: number | undefined = link.project.ask("arsenals", "weapons", "balance").weapons[0]?.burstDps;
// @ts-expect-error A weapon has no such route.
link.project.ask("weapons", "sword", "balance");
// @ts-expect-error A character has no such event.
hero.on("cue", () => {});
// @ts-expect-error Handles are the package's own.
hero.handle;
export const height: number = (await Figure.load(hero)).position.y + hero.link.revision;
export const stage: Stage | undefined = undefined;
`;

let daemon: Daemon;
let token: string;
const origins: string[] = [];
const page = (script: string) => `<link rel="icon" href="data:,"><script type="module" src="/${script}"></script>`;

beforeAll(async () => {
  origins.push(`http://127.0.0.1:${await reservePort()}`, `http://127.0.0.1:${await reservePort()}`);
  daemon = await Daemon.start({ flags: ["--demo", "--allow-origin", origins.join()] });
  token = await daemon.token("game", "demo");
  const here = (code: string) => code.replace("http://127.0.0.1:7480", daemon.url);
  writeFiles(
    {
      "package.json": '{ "type": "module" }',
      "index.html": page("main.js"),
      "main.js": `${SCENE}${here(samples("js")[0])}window.link = link;`,
      "babylon/index.html": page("main.js"),
      "babylon/main.js": here(BABYLON),
      "types.ts": TYPES,
    },
    folder,
  );
  const { packages } = JSON.parse(readFileSync(join(ROOT, "package-lock.json"), "utf8"));
  const others = ["vite", "three", "@types/three", "@babylonjs/core", "@babylonjs/loaders"];
  const packed = (await run("npm", "pack", "--silent", join(ROOT, "build/sdk/web"))).stdout.trim();
  const pinned = others.map((name) => `${name}@${packages[`node_modules/${name}`].version}`);
  await run("npm", "install", "--prefer-offline", "--no-audit", "--no-fund", `./${packed}`, ...pinned);
});

/** Serves the project with Vite, and opens it. */
async function visit(origin: string, ...words: string[]) {
  const flags = ["--host", "127.0.0.1", "--port", new URL(origin).port, "--strictPort"];
  const server = start(process.execPath, [vite, ...words, ...flags], { cwd: folder, env: { NO_COLOR: "1" } });
  await server.waitForOutput(/Local:/);
  const tab = await openPage(origin, {
    expected: RegExp(`It asked for ${daemon.url}|ERR_CONNECTION_REFUSED|WebSocket`),
  });
  await tab.goto(`${origin}/#${token}`);
  return { tab, server };
}

const covered = (picture: string) => picture.replaceAll(".", "").length;
const differing = (a: string, b: string) => [...a].filter((pixel, at) => pixel !== b[at]).length;

test("the manual's ten lines run under Vite's server, and the game can be debugged and edited", async () => {
  expect(samples("js")[0].trim().split(/\n+/).length).toBe(10);
  const { tab, server } = await visit(origins[0]);
  const picture = () => tab.evaluate<string>("picture()");
  await tab.waitForFunction("window.link");
  const first = await waitFor("the character", async () => covered(await picture()) > 300 && picture());
  await waitFor("it to move", async () => differing(first, await picture()) > 30);

  const project = daemon.api.in("demo");
  const hero = await Watcher.join(project, "hero", { attach: { pose: true } });
  await hero.inState("root/body/move");
  const stricter = `${demo[GRAPH]}`.replace("speed > WALK", "speed > 3").replace("speed <= WALK", "speed <= 3");
  await project.store({ [GRAPH]: stricter });
  await hero.inState("root/body/idle");
  // In the step that switched, the answer is that it was in that state already.
  await hero.frame();
  expect((await hero.ask("why-not", { to: "root/body/move" })).answers[0].sentence).toMatch(/`speed > 3` was false/);
  await server.stop();
});

test("built for shipping, it starts on the browser's cache while the server is away, and its capture waits", async () => {
  await run(process.execPath, vite, "build");
  const { tab } = await visit(origins[1], "preview");
  await tab.waitForFunction("window.link?.characters[0].frame.step > 2");
  const revision = await tab.evaluate("link.revision");
  await daemon.stop();
  await tab.evaluate("link.capture('in a tunnel')");
  await tab.reload();
  await tab.waitForFunction("window.link && picture().includes('#')");
  expect(await tab.evaluate("[link.revision, link.isConnected]")).toEqual([revision, false]);
  await daemon.start();
  const capture = await waitFor("the capture", async () => (await daemon.api.in("demo").get("captures")).json.items[0]);
  expect(capture).toMatchObject({ note: "in a tunnel" });
});

test("Babylon draws from the runtime's matrices what it draws from the nodes", async () => {
  await run(process.execPath, vite, "build", "babylon");
  const origin = origins[0];
  const { tab } = await visit(origin, "preview", "babylon");
  await tab.waitForFunction("window.pictures");
  const [fast, plain, laterFast, laterPlain] = await tab.evaluate<string[]>("pictures");
  expect(covered(fast)).toBeGreaterThan(300);
  expect(differing(fast, laterFast)).toBeGreaterThan(30);
  expect(differing(fast, plain) + differing(laterFast, laterPlain)).toBeLessThan(5);
});

test("a signed-in browser needs no token on the server's own origin, and another is told to sign in", async () => {
  const tab = await openPage(daemon.url, { expected: /status of 401|favicon/ });
  await tab.route("**/game/*", (route) =>
    route.fulfill({ path: join(folder, "node_modules/backlot", basename(route.request().url())) }),
  );
  await tab.goto(`${daemon.url}/healthz`);
  const attempt = `import("/game/link.js").then(({ connect }) => connect({ project: "demo" })).then(
    (link) => link.isConnected, ({ status, message }) => status + ": " + message)`;
  expect(await tab.evaluate(attempt)).toMatch(/^refused: Sign in at/);
  await tab.request.post(`${daemon.url}/api/v1/session`, {
    data: { token: ADMIN_TOKEN },
    headers: { origin: daemon.url },
  });
  expect(await tab.evaluate(attempt)).toBe(true);
});

test("its types hold in a strict project, and Node runs it from there", async () => {
  const options = ["--strict", "--noEmit", "--skipLibCheck", "--target", "es2022", "--module", "nodenext"];
  await run(process.execPath, join(ROOT, "node_modules/typescript/bin/tsc"), ...options, "types.ts");
  const game = `import { connect } from "backlot";
    const link = await connect({ url: "${daemon.url}", token: "${token}", project: "demo", onLog() {} });
    console.log(link.project.paths("graphs").join());
    await link.dispose();`;
  expect((await run(process.execPath, "--input-type=module", "-e", game)).stdout).toBe(
    `${GRAPH},graphs/sentry.graph\n`,
  );
});
