import { expect, test } from "vitest";
import { withValue } from "../../document/json";
import { diff } from "../../document/patch";
import {
  addActor,
  addCue,
  changeAction,
  changeShape,
  drag,
  duplicate,
  type Edit,
  removeActor,
  renameActor,
} from "./edits";
import { clock, layOut, snap } from "./layout";
import { holderOf, readScript } from "./script";

const after = (play, { changes }: Edit) => changes.reduce((value, [at, next]) => withValue(value, at, next), play);
const find = (play, pointer: string) => readScript(play).blocks.find((block) => block.pointer === pointer);
const pull = (play, pointer: string, grip, shift: number, actor?: string) =>
  after(play, drag(play, readScript(play), find(play, pointer), grip, shift, actor));

const scene = {
  actors: [{ id: "a" }, { id: "camera" }],
  timeline: [
    { start: 1, duration: 2, actor: "a", description: "Hello.", clip: "wave.vrma" },
    { start: 5, duration: 1, actor: "camera", action: "move", to: { x: 1 } },
    { start: 6, actor: "a", action: "camera" },
  ],
};
const chain = {
  actor: { id: "a" },
  sequence: [
    { clip: "one.vrma", to: 60 },
    { clip: "two.vrma", from: 30, to: 150 },
    { clip: "three.vrma", to: 30 },
  ],
};

test("a drag changes only the values that it must, and stops at 0", () => {
  const patch = (...gesture: [string, number, string?]) => diff(scene, pull(scene, "/timeline/0", ...gesture));
  expect(patch("whole", 0.1 + 0.2, "a")).toEqual([{ op: "replace", path: "/timeline/0/start", value: 1.3 }]);
  expect(patch("whole", 0, "camera")).toEqual([{ op: "replace", path: "/timeline/0/actor", value: "camera" }]);
  expect(patch("end", -9)).toEqual([{ op: "replace", path: "/timeline/0/duration", value: 0 }]);
  expect(pull(scene, "/timeline/1", "start", -9).timeline[1]).toMatchObject({ start: 0, duration: 6 });
});

test("a trim of the left end skips a clip's beginning, and gives back no more than it took", () => {
  const trimmed = pull(scene, "/timeline/0", "start", 0.5);
  expect(trimmed.timeline[0]).toMatchObject({ start: 1.5, duration: 1.5, offset: 0.5 });
  expect(pull(trimmed, "/timeline/0", "start", -4)).toEqual(scene);
});

test("a chain's steps follow each other, are trimmed in frames and change places", () => {
  expect(readScript(chain).blocks.map(({ start, duration }) => [start, duration])).toEqual([
    [0, 1],
    [1, 2],
    [3, 0.5],
  ]);
  expect(pull(chain, "/sequence/1", "start", 0.25).sequence[1]).toMatchObject({ from: 45, to: 150 });
  expect(pull(chain, "/sequence/1", "start", -5).sequence[1].from).toBe(0);
  expect(pull(chain, "/sequence/1", "end", -0.5).sequence[1].to).toBe(120);
  const order = (pointer: string, shift: number) =>
    readScript(pull(chain, pointer, "whole", shift))
      .blocks.map(({ label }) => label)
      .join();
  expect([order("/sequence/0", 0.9), order("/sequence/0", 1.1), order("/sequence/2", -9)]).toEqual([
    "one,two,three",
    "two,one,three",
    "three,one,two",
  ]);
});

test("a cue keeps the length of its files while the server has yet to answer", () => {
  const play = { actors: [{ id: "a" }], timeline: [{ actor: "a", clip: "wave.vrma" }] };
  const cues = [{ pointer: "/timeline/0", start: 0, duration: 2.5, end: 2.5 }];
  const moved = withValue(play, "/timeline/0/start", 4);
  expect(readScript(moved, { play, performance: { cues } }).duration).toBe(6.5);
});

test("new cues go in order, in the play's own manner", () => {
  const spoken = addCue(scene, "speak", { time: 2, actor: "a" });
  expect([spoken.select, after(scene, spoken).timeline[1]]).toEqual([
    "/timeline/1",
    { start: 2, actor: "a", description: "A new line." },
  ]);
  const ahead = after({}, addCue({}, "move", { time: 0, actor: "a", position: [1, 0, 1], heading: 90 }));
  expect(ahead.timeline).toMatchObject([{ action: "move", to: { x: 3, y: 0, z: 1 } }]);
  expect(after(scene, duplicate(scene, find(scene, "/timeline/0"))).timeline[1]).toEqual({
    ...scene.timeline[0],
    start: 3,
  });
  expect(changeAction(scene.timeline[1], "turn")).toEqual({
    start: 5,
    duration: 1,
    actor: "camera",
    action: "turn",
    heading: 0,
  });
});

test("an actor's cues follow its name and go with it", () => {
  const [first] = readScript(scene).cast;
  expect(after(scene, renameActor(scene, first, "b")).timeline.map(({ actor }) => actor)).toEqual(["b", "camera", "b"]);
  expect(() => renameActor(scene, first, "camera")).toThrow("already");
  expect(after(scene, removeActor(scene, first))).toEqual({
    actors: [{ id: "camera" }],
    timeline: [scene.timeline[1], { start: 6, action: "camera" }],
  });
  const blank = { metadata: {}, actors: [{ id: "actor" }], timeline: [] };
  expect(after(blank, addActor(blank, undefined)).actors[1].id).toBe("actor2");
  expect(after(blank, changeShape(blank))).toEqual({ metadata: {}, actor: { id: "actor" }, sequence: [] });
});

test("every cue has a track, and those that overlap have rows of their own", () => {
  const more = [
    { start: 2, duration: 2, actor: "a", text: "Over it." },
    { start: 3, actor: "a", text: "After." },
    { actor: "ghost" },
    7,
  ];
  const tracks = layOut(readScript({ ...scene, timeline: [...scene.timeline, ...more] }), 50);
  expect(tracks.map(({ name, blocks }) => [name, blocks.map(({ row }) => row)])).toEqual([
    ["Camera", [0]],
    ["a", [0, 1, 0]],
    ["camera", [0]],
    ["ghost", [0]],
    ["No actor", [0]],
  ]);
});

test("snapping, the clock and pointers", () => {
  expect([snap(0.96, [1, 2], [3.02], 100), snap(0.56, [1.02], [9], 100)]).toEqual([
    expect.closeTo(1.02),
    expect.closeTo(0.58),
  ]);
  expect([clock(65.254), clock(59.999), clock(600, 0)]).toEqual(["1:05.25", "1:00.00", "10:00"]);
  expect(["/actor/id", "/actors/12/vrm", "/actors", "/timeline/3/to/x"].map(holderOf)).toEqual([
    "/actor",
    "/actors/12",
    "",
    "/timeline/3",
  ]);
});
