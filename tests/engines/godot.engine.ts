import { join } from "node:path";
import { beforeAll, describe, test } from "vitest";
import { ROOT } from "../api/support";
import { hasGodot, makeProject, startGodot } from "./godot/support";
import { tellStory } from "./story";

describe.skipIf(!hasGodot)("in Godot", () => {
  let folder: string;
  beforeAll(async () => {
    folder = await makeProject({}, join(ROOT, "tests/engines/godot"));
  });

  test("the story passes", () => tellStory((env) => startGodot(["--path", folder, "--script", "story.gd"], env)));
});
