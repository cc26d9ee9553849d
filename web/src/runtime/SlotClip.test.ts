import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { describe, expect, test } from "vitest";
import { corpus, hasCorpus } from "../../../tests/api/support";
import { type PageFile, PageLibrary } from "./PageLibrary";
import type { Overlay } from "./ProjectLibrary";
import { startRuntime } from "./runtime";
import { type ClipRecipe, SlotClip } from "./SlotClip";

await startRuntime();

const fileOf = (bytes: Uint8Array, kind?: string): PageFile => ({ bytes, size: bytes.length, version: bytes, kind });

/** The first of `paths` is the rig, and has the clip. */
async function footfalls(paths: string[], name: string, more: Partial<ClipRecipe> = {}) {
  const library = new PageLibrary();
  async function use<Result>({ unsaved = [] }: Overlay, job: (handle: number) => Result): Promise<Result> {
    const models = paths.map((path) => [basename(path), fileOf(readFileSync(path))] as const);
    const graphs = unsaved.map(({ path, text, kind }) => [path, fileOf(new TextEncoder().encode(text), kind)] as const);
    library.change(new Map([...models, ...graphs]));
    return library.use(job);
  }
  const rig = basename(paths[0] ?? "");
  const clip = await SlotClip.open({ use }, "a.graph", {
    ...more,
    rig,
    clip: { clip: `${rig}#${name}`, ...more.clip },
  });
  try {
    return clip.findFootfalls();
  } finally {
    clip.dispose();
    library.dispose();
  }
}

/** The names round the loop, from the left foot's landing. */
function orderOf(found: { name: string }[]): string {
  const first = found.findIndex(({ name }) => name === "leftFoot");
  return [...found.slice(first), ...found.slice(0, first)].map(({ name }) => name).join(" ");
}

const STRIDE = "leftFoot leftFootUp rightFoot rightFootUp";
const MANNEQUIN = ["examples/demo/project/models/mannequin.glb"];

test("a mirrored walk has the other foot's markers, and standing has none", async () => {
  const walk = await footfalls(MANNEQUIN, "walk");
  const mirrored = await footfalls(MANNEQUIN, "walk", { clip: { mirror: true } });
  expect(orderOf(walk)).toBe(STRIDE);
  expect(mirrored).toEqual(
    walk.map(({ name, time }) => ({
      name: name.replace(/left|right/, (side) => (side === "left" ? "right" : "left")),
      time: expect.closeTo(time, 1),
    })),
  );
  expect(await footfalls(MANNEQUIN, "idle")).toEqual([]);
});

describe.skipIf(!hasCorpus)("other people's clips", () => {
  const knight = [corpus("models/kaykit/Knight.glb")];
  const pack = [".gltf", ".bin"].map((end) => corpus(`../packs/quaternius/AnimationLibrary_Godot_Standard${end}`));
  const gaits: [string, string[]][] = [
    ...[
      "Walking_A",
      "Walking_B",
      "Walking_C",
      "Walking_Backwards",
      "Running_A",
      "Running_B",
      "Running_Strafe_Left",
      "Running_Strafe_Right",
    ].map((name): [string, string[]] => [name, knight]),
    ...["Walk_Loop", "Walk_Formal_Loop", "Jog_Fwd_Loop", "Sprint_Loop", "Crouch_Fwd_Loop"].map(
      (name): [string, string[]] => [name, pack],
    ),
    ["0", [corpus("models/khronos/CesiumMan.glb")]],
  ];

  test.each(gaits)("%s is one stride, in the order that every gait has", async (name, paths) => {
    expect(orderOf(await footfalls(paths, name))).toBe(STRIDE);
  });

  test("standing clips have no footfalls", async () => {
    expect([await footfalls(knight, "Idle"), await footfalls(pack, "Idle_Loop")]).toEqual([[], []]);
  });

  test("a fox has footfalls once its legs are named", async () => {
    const fox = [corpus("models/khronos/Fox.glb")];
    await expect(footfalls(fox, "Walk")).rejects.toThrow("The rig's legs are not known.");
    const legs = [{ name: "hind", bones: ["b_LeftLeg01_015", "b_LeftLeg02_016", "b_LeftFoot01_017"] }];
    expect((await footfalls(fox, "Walk", { legs })).map(({ name }) => name).sort()).toEqual(["hind", "hindUp"]);
  });
});
