// The story's game on the npm package. story.ts says what it must do.
import { connect } from "backlot";

// A page gets its settings from story-page.mjs, and the bundle from its own server.
const {
  BACKLOT_URL: url,
  BACKLOT_TOKEN: token,
  STORY_PROJECT: project,
  STORY_CACHE: cache,
  STORY_BUNDLE: file,
  STORY_PUBLISHED: published,
} = globalThis.settings ?? process.env;
const bundle = file && (globalThis.settings ? "bundle" : (await import("node:fs")).readFileSync(file));
const link = await connect({ name: "story", url, token, project, cache, bundle, published });
const rest = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const create = (id) => link.createCharacter({ id, graph: "story", seed: 7 });

function printState() {
  const probe = create("probe");
  let footsteps = 0;
  probe.on("event", ({ name }) => {
    if (name === "footstep") footsteps++;
  });
  for (let step = 0; step < 240; step++) {
    probe.set("speed", step / 64);
    probe.update(1 / 64);
  }
  const hand = 16 * probe.rig.joints.findIndex(({ name }) => name === "mixamorig:RightHand");
  const place = probe.jointMatrices().subarray(hand + 12, hand + 15);
  console.log(`state ${link.revision} ${footsteps} ${place.join(" ")} ${probe.save()}`);
  probe.dispose();
}

async function play() {
  const hero = create("hero");
  const events = [];
  hero.on("event", ({ name }) => events.push(name));
  for (let revision = -1, wasConnected = false; !events.includes("quit"); await rest(10)) {
    if (events.splice(0).includes("capture")) await link.capture("story");
    if (wasConnected !== link.isConnected) {
      wasConnected = link.isConnected;
      console.log(wasConnected ? "connected" : "disconnected");
    }
    if (revision !== link.revision) {
      revision = link.revision;
      printState();
    }
    hero.set("speed", 1.5);
    link.update(1 / 64);
  }
}

await (bundle ? printState() : play());
await link.dispose();
