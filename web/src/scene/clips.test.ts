import { expect, test } from "vitest";
import { clipsFor } from "./clips";
import type { Figure } from "./Figure";

test("clips that share a name, or have none, get labels of their own", () => {
  const clips = ["Run", "Idle", "Run", ""].map((name) => ({ name }));
  const figure = { path: "hero.vrm", rig: { clips, humanoid: {} } } as unknown as Figure;
  expect(clipsFor(figure, ["a/wave.vrma", "b/wave.vrma", "b/bow.vrma"]).map(({ label }) => label)).toEqual([
    "Run #0",
    "Idle",
    "Run #2",
    " #3",
    "a/wave.vrma",
    "b/wave.vrma",
    "bow.vrma",
  ]);
});
