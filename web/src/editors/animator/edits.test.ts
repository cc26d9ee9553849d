import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { type Json, valueAt } from "../../document/json";
import { behaviourOf, type GraphNode, NODE_TYPES, rangesOf, slotsOf, treeOf } from "../../graph/graph";
import { startRuntime } from "../../runtime/runtime";
import { putInEntry, withFootfalls } from "./clip-edits";
import {
  changeType,
  connect,
  copiedNodes,
  copyNodes,
  insertNodes,
  layOut,
  moveNodes,
  nest,
  remove,
  wrap,
} from "./edits";
import { chainOf, rowsOf } from "./joints";
import { CARD, pictureOf } from "./layout";
import { renameCurve, renameEvent, renameItem, renameNode, renameSlot, renameValue } from "./names";

await startRuntime();

const fighter: Json = JSON.parse(readFileSync("examples/demo/project/graphs/fighter.graph", "utf8"));
const node = (graph: Json, path: string) => treeOf(graph).byPath.get(path) as GraphNode;
const at = (path: string) => node(fighter, path).pointer;
const targets = (graph: Json, path: string) =>
  (node(graph, path).value.transitions as { to: string }[] | undefined)?.map(({ to }) => to);

describe("a rename", () => {
  test("of an input changes whole names in conditions, and the blends that it drives", () => {
    const graph = {
      inputs: [{ name: "e" }, { name: "speed" }],
      root: {
        type: "stateMachine",
        children: [
          {
            name: "a",
            type: "blend2d",
            inputX: "e",
            inputY: "speed",
            condition: "e>1e3 and speed<eq(e,ée,e2)",
            transitions: [{ to: "a", condition: "-e" }],
          },
          { name: "b", type: "direct", animations: [{ slot: "e", input: "e" }] },
        ],
      },
    };
    expect(valueAt(renameValue(graph as Json, "/inputs/0", "größe"), "/root/children")).toEqual([
      {
        name: "a",
        type: "blend2d",
        inputX: "größe",
        inputY: "speed",
        condition: "größe>1e3 and speed<eq(größe,ée,e2)",
        transitions: [{ to: "a", condition: "-größe" }],
      },
      { name: "b", type: "direct", animations: [{ slot: "e", input: "größe" }] },
    ]);
  });

  test("of a slot, a state or a mask leaves other things of that name alone", () => {
    const slot = renameSlot(fighter, "aim", "point");
    expect(node(slot, "root/arm/aim").value.slot).toBe("point");
    expect(valueAt(slot, "/sets/0/animations/point")).toBe("models/mannequin.glb#aim");
    expect(slotsOf(slot)).toEqual(slotsOf(fighter).map((name) => (name === "aim" ? "point" : name)));
    const state = renameNode(fighter, at("root/body/idle"), "stand");
    expect(targets(state, "root/body/move")).toEqual(["stand", "strafe"]);
    expect(node(state, "root/body/stand").value.animations).toEqual([{ slot: "idle" }]);
    expect(node(renameItem(fighter, "/masks/0", "right"), "root/arm").value.mask).toBe("right");
  });

  test("that mends a repeated or a reserved name leaves what means the other thing", () => {
    const state = { name: "a", type: "timed", input: "x", mask: "m", condition: "not x", transitions: [{ to: "a" }] };
    const graph = {
      inputs: [{ name: "x" }, { name: "not" }],
      constants: [{ name: "x", value: 1 }],
      masks: [{ name: "m" }, { name: "m" }],
      root: { type: "stateMachine", children: [state, { name: "a" }] },
    };
    const mended = [
      renameValue(graph as Json, "/constants/0", "y"),
      renameValue(graph as Json, "/inputs/1", "y"),
      renameItem(graph as Json, "/masks/1", "y"),
      renameNode(graph as Json, "/root/children/1", "y"),
    ];
    expect(mended.map((each) => valueAt(each, "/root/children/0"))).toEqual([state, state, state, state]);
  });

  test.each([
    ["WALK", "is taken"],
    ["not", "could not name"],
    ["2fast", "could not name"],
    [" ", "needs a name"],
  ])("to %j is refused", (name, why) => {
    expect(() => renameValue(fighter, "/inputs/0", name)).toThrow(why);
  });
});

describe("an edit", () => {
  test("that removes states takes the transitions to them along", () => {
    const graph = remove(fighter, [at("root/body/idle"), `${at("root/body/strafe")}/transitions/1`, "/root"]);
    expect(node(graph, "root/body").children.map(({ name }) => name)).toEqual(["move", "strafe"]);
    expect(targets(graph, "root/body/move")).toEqual(["strafe"]);
    expect(targets(graph, "root/body/strafe")).toBeUndefined();
  });

  test("that removes one of two states of a name leaves the transitions to the other", () => {
    const children = [{ name: "a" }, { name: "a" }, { name: "b", transitions: [{ to: "a" }] }];
    const graph = { root: { type: "stateMachine", children } } as Json;
    expect(targets(remove(graph, ["/root/children/0"]), "root/b")).toEqual(["a"]);
    expect(targets(remove(graph, ["/root/children/0", "/root/children/1"]), "root/b")).toBeUndefined();
  });

  test("that removes states 2 and 10 removes those", () => {
    const children = [..."abcdefghijkl"].map((name) => ({ name, type: "empty" }));
    const graph = remove({ root: { type: "stateMachine", children } }, ["/root/children/2", "/root/children/10"]);
    expect(
      treeOf(graph)
        .root.children.map(({ name }) => name)
        .join(""),
    ).toBe("abdefghijl");
  });

  test("that pastes states joins the copies to each other, and drops ways to what is not there", () => {
    const copied = copiedNodes(JSON.parse(copyNodes(fighter, [at("root/body/idle"), at("root/body/move")])));
    const beside = insertNodes(fighter, node(fighter, "root/body"), copied);
    expect([targets(beside, "root/body/idle2"), targets(beside, "root/body/move2")]).toEqual([
      ["move2"],
      ["idle2", "strafe"],
    ]);
    expect(targets(insertNodes(fighter, node(fighter, "root/arm"), copied), "root/arm/move")).toEqual(["idle"]);
    expect(targets(insertNodes(fighter, node(fighter, "root"), copied), "root/move")).toBeUndefined();
    const places = pictureOf(node(beside, "root/body")).cards;
    const overlaps = places.filter((a) =>
      places.some((b) => a !== b && Math.abs(a.x - b.x) < CARD.width && Math.abs(a.y - b.y) < CARD.height),
    );
    expect(overlaps).toEqual([]);
  });

  test("of a node's type keeps its clips and its part as a state", () => {
    const { value } = node(changeType(fighter, node(fighter, "root/body/move"), "simple"), "root/body/move");
    expect(value).toEqual({
      ...node(fighter, "root/body/move").value,
      type: "simple",
      input: undefined,
      animations: [{ slot: "walk" }, { slot: "run" }],
    });
  });

  test("of a machine into layers leaves its children no keys that only a state has", () => {
    const { children } = node(changeType(fighter, node(fighter, "root/body"), "layers"), "root/body");
    const keys = new Set(children.flatMap(({ value }) => Object.keys(value)));
    expect(["name", "condition", "selectable", "interrupt", "transitions"].filter((key) => keys.has(key))).toEqual([
      "name",
    ]);
  });

  test("that wraps a state leaves its transitions outside", () => {
    const graph = wrap(fighter, at("root/body/idle"), "layers");
    expect([targets(graph, "root/body/idle"), targets(graph, "root/body/idle/idle")]).toEqual([["move"], undefined]);
  });

  test("can't join two machines", () => {
    expect(() => connect(fighter, node(fighter, "root/body/idle"), node(fighter, "root/arm/aim"))).toThrow(
      "one machine",
    );
  });

  test("that moves one state leaves the others where they were drawn, and the behaviour as it was", () => {
    const places = (graph: Json) => pictureOf(node(graph, "root/body")).cards.map(({ x, y }) => [x, y]);
    const graph = moveNodes(fighter, [[node(fighter, "root/body/idle"), { x: -300, y: 7 }]]);
    expect(places(graph)).toEqual([[-300, 7], ...places(fighter).slice(1)]);
    expect(behaviourOf(graph)).toBe(behaviourOf(fighter));
    expect(places(layOut(graph, node(graph, "root")))).toEqual(places(fighter));
  });
});

test("a document with anything at any place can be drawn and edited", () => {
  const junk: Json[] = [
    null,
    3,
    "x",
    [],
    [null, 1],
    {},
    { type: "layers", children: [4, { type: "stateMachine", children: 1 }] },
  ];
  for (const value of junk) {
    const child = {
      name: value,
      type: "blend2d",
      animations: value,
      transitions: value,
      editor: value,
      condition: value,
    };
    const graph = {
      inputs: value,
      sets: value,
      slots: value,
      root: { type: "stateMachine", children: [value, child] },
    };
    const { root } = treeOf(graph);
    expect(
      pictureOf(root)
        .cards.flatMap(({ x, y }) => [x, y])
        .every(Number.isFinite),
    ).toBe(true);
    expect([...rangesOf(graph).values()].flat().every(Number.isFinite)).toBe(true);
    for (const type of NODE_TYPES)
      expect(treeOf(changeType(graph, root.children[1] as GraphNode, type)).root.children[1]?.type).toBe(type);
  }
});

test("a slider spans the values at which its input matters", () => {
  expect(Object.fromEntries(rangesOf(fighter))).toMatchObject({ speed: [0, 4], moveX: [-2.86, 2.86], mood: [0, 1] });
});

test("joints make branches and chains", () => {
  const joints = [
    { name: "hips", parent: -1 },
    { name: "spine", parent: 0 },
    { name: "leg", parent: 0 },
    { name: "head", parent: 1 },
  ];
  expect(rowsOf(joints).map(({ branch }) => branch.join())).toEqual([
    "hips,spine,head,leg",
    "spine,head",
    "head",
    "leg",
  ]);
  expect([chainOf(joints, "hips", "head"), chainOf(joints, "leg", "head")]).toEqual([["hips", "spine", "head"], []]);
});

describe("in a graph with nested nodes and expressions", () => {
  const graph: Json = {
    inputs: [{ name: "time" }],
    feet: { weight: "1 - time" },
    sets: [
      { animations: { a: { length: 1, events: [{ name: "w", until: 1 }], curves: { w: [[0, 1]] } }, b: "b.glb" } },
    ],
    root: {
      type: "stateMachine",
      children: [
        {
          name: "idle",
          type: "empty",
          transitions: [{ to: "fight/swing", condition: "during('w') and curve('w') > time()" }],
        },
        { name: "fight", type: "stateMachine", children: [{ name: "swing", type: "graph", inputs: { x: "time" } }] },
        {
          name: "move",
          type: "blend1d",
          input: "time * 2",
          animations: [
            { slot: "a", value: 0 },
            { value: 1, node: { type: "simple", id: "n", timeMultiplier: "time", animations: [{ slot: "b" }] } },
          ],
        },
      ],
    },
  };
  const [SWING, NESTED, WAY] = [
    "/root/children/1/children/0",
    "/root/children/2/animations/1/node",
    "/root/children/0/transitions/0",
  ];

  test("an input's rename reaches each expression and a sub-graph that shared its name, but no function", () => {
    const renamed = renameValue(graph, "/inputs/0", "t", ({ type }) => (type === "graph" ? ["time", "x"] : []));
    const places = [
      "/feet/weight",
      "/root/children/2/input",
      `${NESTED}/timeMultiplier`,
      `${SWING}/inputs`,
      `${WAY}/condition`,
    ];
    expect(places.map((place) => valueAt(renamed, place))).toEqual([
      "1 - t",
      "t * 2",
      "t",
      { x: "t", time: "t" },
      "during('w') and curve('w') > time()",
    ]);
  });

  test("a window and a curve of one name are renamed apart", () => {
    const condition = (changed: Json) => valueAt(changed, `${WAY}/condition`);
    expect(condition(renameEvent(graph, "/sets/0/animations/a/events/0", "v"))).toBe(
      `during("v") and curve('w') > time()`,
    );
    expect(condition(renameCurve(graph, "/sets/0/animations/a/curves", "w", "v"))).toBe(
      `during('w') and curve("v") > time()`,
    );
  });

  test("a transition into a nested state follows either name, and goes with that state", () => {
    expect(targets(renameNode(graph, SWING, "chop"), "root/idle")).toEqual(["fight/chop"]);
    expect(targets(renameNode(graph, "/root/children/1", "duel"), "root/idle")).toEqual(["duel/swing"]);
    expect(targets(remove(graph, [SWING]), "root/idle")).toBeUndefined();
  });

  test("a nested node takes its point's slot, gets a new id in a copy, and is deleted with its point", () => {
    expect(node(graph, "root/move/#1").pointer).toBe(NESTED);
    expect(
      valueAt(nest(graph, "/root/children/2/animations/0", "simple", "clip"), "/root/children/2/animations/0"),
    ).toEqual({
      value: 0,
      node: { name: "clip", type: "simple", id: expect.any(String), animations: [{ slot: "a" }] },
    });
    const copied = insertNodes(graph, node(graph, "root"), [node(graph, "root/move").value]);
    expect(node(copied, "root/move2/#1").value.id).toMatch(/^\w{10}$/);
    expect(valueAt(remove(graph, [NESTED]), "/root/children/2/animations")).toEqual([{ slot: "a", value: 0 }]);
  });

  test("a bare clip becomes an object and back, and new footfalls replace the old", () => {
    const entry = "/sets/0/animations/b";
    expect(putInEntry(putInEntry(graph, entry, "/mirror", true), entry, "/mirror", undefined)).toEqual(graph);
    const marked = putInEntry(graph, entry, "/events", [{ name: "leftFoot", time: 0.9, data: 1 }, { name: "grunt" }]);
    expect(valueAt(withFootfalls(marked, entry, [{ name: "leftFoot", time: 0.1 }]), entry)).toEqual({
      clip: "b.glb",
      events: [{ name: "grunt" }, { name: "leftFoot", time: 0.1, data: 1 }],
    });
  });
});
