// Where the nodes of a machine or of layers are drawn.
import { Graph, layout } from "@dagrejs/dagre";
import { asNumber, asObject } from "../../document/json";
import { type GraphNode, transitionsOf } from "../../graph/graph";

export interface Point {
  x: number;
  y: number;
}

export const CARD = { width: 152, height: 52 };
const CELL = { width: CARD.width + 48, height: CARD.height + 36 };
/** Above this size, Dagre's ranked layout takes seconds and is too wide to read. */
const MOST_RANKED = { states: 40, links: 120 };

function inGrid(count: number, top: number, columns: number, cell = CELL): Point[] {
  return Array.from({ length: count }, (_, i) => ({
    x: (i % columns) * cell.width,
    y: top + Math.floor(i / columns) * cell.height,
  }));
}

const bottomOf = (points: Point[]): number => points.reduce((bottom, { y }) => Math.max(bottom, y + CELL.height), 0);

function inRanks(states: number[], links: [number, number][]): Point[] {
  const graph = new Graph().setGraph({ rankdir: "LR", ranksep: 130, nodesep: 48, edgesep: 130 });
  for (const state of states) graph.setNode(String(state), { ...CARD });
  for (const [from, to] of links)
    if (!graph.hasEdge(String(to), String(from))) graph.setEdge(String(from), String(to), {});
  layout(graph);
  return states.map((state) => {
    const { x, y } = graph.node(String(state));
    return { x: Math.round(x - CARD.width / 2), y: Math.round(y - CARD.height / 2) };
  });
}

let last: { key: string; points: Point[] }[] = [];

/** A place for each state: those with transitions from left to right, and the others in rows below. */
export function arrange({ children }: GraphNode): Point[] {
  const links = children.flatMap((state, from) =>
    transitionsOf(state).flatMap(({ to }): [number, number][] =>
      to && to !== state ? [[from, children.indexOf(to)]] : [],
    ),
  );
  const key = `${children.length} ${links}`;
  const known = last.find((each) => each.key === key);
  if (known) return known.points;

  const linked = [...new Set(links.flat())].sort((a, b) => a - b);
  const ranked =
    linked.length > MOST_RANKED.states || links.length > MOST_RANKED.links
      ? inGrid(linked.length, 0, Math.ceil(Math.sqrt(linked.length * 0.7)), {
          width: CARD.width + 130,
          height: CARD.height + 70,
        })
      : inRanks(linked, links);
  const others = children.length - linked.length;
  const loose = inGrid(others, bottomOf(ranked), Math.max(3, Math.ceil(Math.sqrt(others * 0.7))));
  const points = children.map((_, index) => (ranked[linked.indexOf(index)] ?? loose.shift()) as Point);
  last = [{ key, points }, ...last.slice(0, 15)];
  return points;
}

export function savedPlaceOf({ editor }: GraphNode["value"]): Point | undefined {
  const { x, y } = asObject(editor);
  return x === undefined || y === undefined ? undefined : { x: asNumber(x), y: asNumber(y) };
}

/** Each state's saved position. States with none go below the others. */
export function placesOf(machine: GraphNode): Point[] {
  const saved = machine.children.map(({ value }) => savedPlaceOf(value));
  const placed = saved.filter((point) => point !== undefined);
  if (placed.length === 0) return arrange(machine);
  const spare = inGrid(saved.length - placed.length, bottomOf(placed), 4);
  return saved.map((point) => point ?? (spare.shift() as Point));
}

/** The first place from `wanted` downwards at which a card covers no other. */
export function freePlace(taken: Point[], wanted: Point): Point {
  const place = { ...wanted };
  const covers = ({ x, y }: Point): boolean =>
    Math.abs(x - place.x) < CARD.width + 16 && Math.abs(y - place.y) < CARD.height + 16;
  while (taken.some(covers)) place.y += CELL.height / 2;
  return place;
}

export interface Picture {
  /** `origin` is where the place 0, 0 of its machine is drawn. What is not a state has none, and can't be moved. */
  cards: (Point & { node: GraphNode; origin?: Point })[];
  /** A layer that is a machine is drawn open. */
  frames: (Point & { node: GraphNode; origin: Point; width: number; height: number })[];
}

const INSET = { side: 24, top: 54, bottom: 22 };

/** A machine's states; or every layer, one below the other, so that all that plays is in sight. */
export function pictureOf(scope: GraphNode): Picture {
  const picture: Picture = { cards: [], frames: [] };
  function addStates(machine: GraphNode, places: Point[], origin: Point): void {
    for (const [index, { x, y }] of places.entries())
      picture.cards.push({ node: machine.children[index] as GraphNode, x: origin.x + x, y: origin.y + y, origin });
  }
  if (scope.type === "stateMachine") addStates(scope, placesOf(scope), { x: 0, y: 0 });
  else if (scope.type !== "layers") picture.cards.push({ node: scope, x: 0, y: 0 });
  let top = 0;
  for (const node of scope.type === "layers" ? scope.children : []) {
    if (node.type !== "stateMachine") {
      picture.cards.push({ node, x: 0, y: top });
      top += CARD.height + 14;
      continue;
    }
    const places = placesOf(node);
    const [xs, ys] = (["x", "y"] as const).map((axis) =>
      places.length ? places.map((place) => place[axis]) : [0],
    ) as [number[], number[]];
    const origin = { x: INSET.side - Math.min(...xs), y: top + INSET.top - Math.min(...ys) };
    const height = origin.y + Math.max(...ys) + CARD.height + INSET.bottom - top;
    picture.frames.push({
      node,
      origin,
      x: 0,
      y: top,
      width: origin.x + Math.max(...xs) + CARD.width + INSET.side,
      height,
    });
    addStates(node, places, origin);
    top += height + 14;
  }
  const width = Math.max(280, ...picture.frames.map((frame) => frame.width));
  for (const frame of picture.frames) frame.width = width;
  return picture;
}

export interface Curve {
  path: string;
  head: string;
  label: Point & { anchor: "start" | "middle" | "end" };
}

/** Where a line from a card's centre towards a point leaves the card. */
function borderTowards(centre: Point, { x, y }: Point): Point {
  const share =
    1 / Math.max(Math.abs(x - centre.x) / (CARD.width / 2 + 3), Math.abs(y - centre.y) / (CARD.height / 2 + 3), 1);
  return { x: centre.x + (x - centre.x) * share, y: centre.y + (y - centre.y) * share };
}

function headAt(tip: Point, from: Point): string {
  const angle = Math.atan2(tip.y - from.y, tip.x - from.x);
  const barb = (spread: number): string =>
    `${tip.x - 10 * Math.cos(angle + spread)} ${tip.y - 10 * Math.sin(angle + spread)}`;
  return `M${tip.x} ${tip.y}L${barb(0.4)}L${barb(-0.4)}Z`;
}

const usualBend = (length: number): number => 16 + Math.min(length * 0.03, 30);

/** How much further than usual an arrow must bend to pass the other cards. Below 0 is to its right. */
export function detourOf(from: Point, to: Point, cards: readonly Point[], mayBendRight: boolean): number {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  function isClear(detour: number): boolean {
    const bend = (usualBend(length) + detour) / length;
    return [0.3, 0.4, 0.5, 0.6, 0.7].every((along) => {
      const aside = 2 * along * (1 - along) * bend;
      const x = from.x + (to.x - from.x) * along + (to.y - from.y) * aside;
      const y = from.y + (to.y - from.y) * along - (to.x - from.x) * aside;
      const isHit = (card: Point): boolean =>
        Math.abs(card.x - x) < CARD.width / 2 + 8 && Math.abs(card.y - y) < CARD.height / 2 + 34;
      return !cards.some((card) => card !== from && card !== to && isHit(card));
    });
  }
  return [0, -110, 90, -160, 140, 200].find((detour) => (detour >= 0 || mayBendRight) && isClear(detour)) ?? 0;
}

/** An arrow between two cards' centres. It bends to its left, the more for each earlier one between the same two. */
export function curveBetween(from: Point, to: Point, earlier: number, detour: number): Curve {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  if (length < 20) {
    const [x, y, rise] = [from.x, from.y - CARD.height / 2 - 2, 30 + earlier * 22];
    return {
      path: `M${x - 20} ${y}C${x - 30} ${y - rise} ${x + 30} ${y - rise} ${x + 20} ${y}`,
      head: headAt({ x: x + 20, y }, { x: x + 22, y: y - rise }),
      label: { x: x + 28, y: y - rise * 0.6, anchor: "start" },
    };
  }
  const left = { x: (to.y - from.y) / length, y: (from.x - to.x) / length };
  const bend = usualBend(length) + detour + earlier * 44;
  const aside = (point: Point, by: number): Point => ({ x: point.x + left.x * by, y: point.y + left.y * by });
  const middle = aside({ x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 }, bend);
  const [start, end] = [borderTowards(from, middle), borderTowards(to, middle)];
  const peak = { x: (start.x + end.x) / 4 + middle.x / 2, y: (start.y + end.y) / 4 + middle.y / 2 };
  return {
    path: `M${start.x} ${start.y}Q${middle.x} ${middle.y} ${end.x} ${end.y}`,
    head: headAt(end, middle),
    label: { ...aside(peak, 10), anchor: Math.abs(left.x) < 0.2 ? "middle" : left.x > 0 ? "start" : "end" },
  };
}
