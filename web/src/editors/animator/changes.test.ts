import { expect, test } from "vitest";
import { transitionsOf } from "../../graph/graph";
import { compareGraphs, markOf, scopesOf } from "./changes";

const state = (name: string, more = {}) => ({ name, type: "simple", animations: [{ slot: name }], ...more });
const graph = (children: object[], animations = {}) =>
  JSON.parse(JSON.stringify({ sets: [{ animations }], root: { type: "stateMachine", children } }));
const marks = (before: object[], after: object[], clips = {}) =>
  compareGraphs(graph(before), graph(after, clips)).nodes.flatMap((node) => [
    ...(markOf(node.value) ? [`${node.name} ${markOf(node.value)}`] : []),
    ...transitionsOf(node).flatMap(({ to, value }) =>
      markOf(value) ? `${node.name}>${to?.name} ${markOf(value)}` : [],
    ),
  ]);

test("states and transitions are marked, and a removed one stays in the picture", () => {
  const [toRun, toFall] = [{ to: "run", condition: "a" }, { to: "fall" }];
  const before = [
    state("idle", { transitions: [toRun, { ...toRun, condition: "b" }, toFall] }),
    state("run"),
    state("fall"),
  ];
  const transitions = [{ ...toRun, condition: "c" }, toRun, { to: "jump" }];
  expect(marks(before, [state("idle", { transitions }), state("run"), state("jump")])).toEqual([
    "idle changed",
    "idle>run changed",
    "idle>jump added",
    "idle>fall removed",
    "jump added",
    "fall removed",
  ]);
});

test("another clip in a slot is a change, and another place or order of members is none", () => {
  const moved = { editor: { x: 9, y: 9 }, animations: [{ slot: "idle" }], type: "simple", name: "idle" };
  expect(marks([state("idle"), state("run")], [moved, state("run")], { run: "other.glb" })).toEqual(["run changed"]);
});

test("only the machine that holds a change is drawn", () => {
  const machines = (speed: number) =>
    graph(
      ["a", "b"].map((name) => ({ name, type: "stateMachine", children: [state("x", name === "b" && { speed })] })),
    );
  expect(scopesOf(compareGraphs(machines(1), machines(2))).map(({ path }) => path)).toEqual(["root/b"]);
});
