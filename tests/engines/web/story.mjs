// The story's game on the package that `make sdk` builds. story.ts says what it must do.
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "../../../build/sdk/web/index.js";

const { STORY_PROJECT: project, STORY_CACHE: cache, STORY_BUNDLE: bundle, STORY_PUBLISHED: published } = process.env;
const link = await connect({ project, cache, bundle, published, name: "story", onLog: console.error });
const create = (id) => link.createCharacter({ id, graph: "story", seed: 7 });

function printState() {
  const probe = create("probe");
  let footsteps = 0;
  probe.on("event", ({ name }) => name === "footstep" && footsteps++);
  for (let step = 0; step < 240; step++) {
    probe.set("speed", step / 64);
    probe.update(1 / 64);
  }
  const hand = 16 * probe.rig.joints.findIndex(({ name }) => name === "mixamorig:RightHand");
  console.log(
    "state",
    `${link.revision} ${footsteps}`,
    probe
      .jointMatrices()
      .slice(hand + 12, hand + 15)
      .join(" "),
    probe.save(),
  );
  probe.dispose();
}

if (bundle) printState();
else {
  link.on("connection", (isConnected) => console.log(isConnected ? "connected" : "disconnected"));
  const hero = create("hero");
  hero.on("event", ({ name }) => (name === "capture" ? link.capture("story") : name === "quit" && link.dispose()));
  for (let revision; !link.isDisposed; await sleep(10)) {
    if (revision !== link.revision) printState();
    revision = link.revision;
    hero.set("speed", 1.5);
    link.update(1 / 64);
  }
}
