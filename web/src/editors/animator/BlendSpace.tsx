// A blend's clips as points, with the server's triangles between them and the inputs as a point to drag.
import { type PointerEvent, type ReactNode, useState } from "react";
import type { Schemas } from "../../api/client";
import { useDebugger, useSession } from "../../debugger/hooks";
import { useDocument } from "../../document/hooks";
import { asNumber, asObject, asText } from "../../document/json";
import { useFollowing } from "../../document/selection";
import { type GraphNode, itemsOf, treeOf } from "../../graph/graph";
import { useEditor } from "../../graph/view";
import { useAnswer } from "../../runtime/questions";
import { round } from "../../ui/format";

type Range = [number, number];

/** The room that a letter of a clip's name is given. */
const WIDEST_LETTER = 7;

function rangeAround(values: number[]): Range {
  const [low, high] = values.length ? [Math.min(...values), Math.max(...values)] : [0, 1];
  const margin = (high - low || 1) * 0.2;
  return [low - margin, high + margin];
}

export function BlendSpace({ node, width }: { node: GraphNode; width: number }): ReactNode {
  const document = useDocument();
  const session = useSession();
  const isFlat = node.type === "blend1d";
  const height = isFlat ? 84 : width * 0.72;
  const editor = useEditor();
  const [inputX, inputY] = [
    String(node.value[isFlat ? "input" : "inputX"] ?? ""),
    isFlat ? "" : String(node.value.inputY ?? ""),
  ];
  const inputs = useDebugger(({ frame }) => frame?.inputs);
  const activity = useDebugger(({ activity }) => (activity.has(node.path) ? activity : undefined));
  const space = useAnswer<Schemas["BlendSpaces"]>(!isFlat && { route: "spaces" }).value?.spaces.find(
    ({ path }) => path === treeOf(editor.graph).byPointer.get(node.pointer)?.path,
  );
  const points = itemsOf(node.value, "animations").map((each, index) => ({
    index,
    name: each.node ? asText(asObject(each.node).name, `#${index}`) : asText(each.slot),
    isNode: Boolean(each.node),
    x: asNumber(isFlat ? each.value : each.x),
    y: isFlat ? 0 : asNumber(each.y),
  }));
  // The axes hold still under a point that is being dragged. With no index it is the inputs' point.
  const [drag, setDrag] = useState<{ index?: number; xs: Range; ys: Range }>();
  useFollowing((follow) => {
    if (drag?.index === undefined) return;
    const at = `${node.pointer}/animations/${drag.index}`;
    if (follow(at) !== at) setDrag(undefined);
  });
  const { xs, ys } = drag ?? { xs: rangeAround(points.map(({ x }) => x)), ys: rangeAround(points.map(({ y }) => y)) };
  const within = (share: number): number => Math.min(Math.max(share, 0), 1);
  const left = (x: number): number => within((x - xs[0]) / (xs[1] - xs[0])) * width;
  const top = (y: number): number => (isFlat ? height / 2 : (1 - within((y - ys[0]) / (ys[1] - ys[0]))) * height);
  const outline = (corners: number[]): string =>
    corners
      .flatMap((index) => points[index] ?? [])
      .map(({ x, y }) => `${left(x)},${top(y)}`)
      .join(" ");
  // In a blend that nests, every point is a node of its own.
  const { clips, weight = 1 } = activity?.get(node.path) ?? {};
  const shareOf = (name: string): number =>
    ((clips?.find(({ slot }) => slot === name) ?? activity?.get(`${node.path}/${name}`))?.weight ?? 0) / (weight || 1);
  // An axis that is an expression has no input to set or to show.
  const isInput = (name: string): boolean => inputs !== undefined && Object.hasOwn(inputs, name);

  function move({ currentTarget, clientX, clientY }: PointerEvent, index: number | undefined): void {
    const box = currentTarget.getBoundingClientRect();
    const along = ([low, high]: Range, share: number): number =>
      round(low + (high - low) * within(share), Math.min(Math.max(2 - Math.floor(Math.log10(high - low)), 0), 8));
    const [x, y] = [along(xs, (clientX - box.left) / box.width), along(ys, (box.bottom - clientY) / box.height)];
    const at = `${node.pointer}/animations/${index}`;
    if (index !== undefined)
      document.setAll(
        isFlat
          ? [[`${at}/value`, x]]
          : [
              [`${at}/x`, x],
              [`${at}/y`, y],
            ],
        at,
      );
    else
      for (const [name, value] of [
        [inputX, x],
        [inputY, y],
      ] as const)
        if (isInput(name)) session.control({ action: "input", name, value });
  }

  function onPointerDown(event: PointerEvent): void {
    const grabbed = (event.target as Element).closest<SVGElement>("[data-index]")?.dataset.index;
    event.currentTarget.setPointerCapture(event.pointerId);
    setDrag({ index: grabbed ? Number(grabbed) : undefined, xs, ys });
    if (!grabbed) move(event, undefined);
  }

  const [x, y] = [Number(inputs?.[inputX] ?? 0), Number(inputs?.[inputY] ?? 0)];
  return (
    <svg
      className="blend-space"
      role="img"
      aria-label={`Blend space of ${node.name}`}
      viewBox={`0 0 ${width} ${height}`}
      onPointerDown={onPointerDown}
      onPointerMove={(event) => drag && move(event, drag.index)}
      onDoubleClick={({ clientX, clientY }) => {
        const index = globalThis.document.elementFromPoint(clientX, clientY)?.getAttribute("data-index");
        const nested = `${node.pointer}/animations/${index}/node`;
        if (!editor.tree.byPointer.has(nested)) return;
        editor.reveal(nested);
        editor.enter(nested);
      }}
      onLostPointerCapture={() => setDrag(undefined)}
    >
      <path className="blend-axis" d={`M0 ${top(0)}H${width}M${left(0)} 0V${height}`} />
      {isFlat && <polyline points={outline(points.map(({ index }) => index))} />}
      {space?.hull.map((ends) => (
        <polyline key={String(ends)} points={outline(ends)} />
      ))}
      {space?.triangles.map((corners) => (
        <polygon
          key={String(corners)}
          points={outline(corners)}
          className={corners.every((index) => shareOf(points[index]?.name ?? "") > 0) ? "lit" : ""}
        />
      ))}
      {points.map((point) => {
        const share = shareOf(point.name);
        const name = `${point.name || "?"}${share ? ` ${Math.round(share * 100)}%` : ""}`;
        // A name near an edge moves inwards, and one that is wider than the whole space is squeezed.
        const length = Math.min(name.length * WIDEST_LETTER, width - 8);
        const middle = Math.min(Math.max(left(point.x), length / 2 + 4), width - length / 2 - 4);
        return (
          <g key={point.index} transform={`translate(${left(point.x)} ${top(point.y)})`}>
            <circle className="blend-share" r={share && 6 + 12 * Math.sqrt(share)} />
            <circle
              className={`blend-clip ${point.isNode ? "nested" : ""}`}
              r={point.isNode ? 7 : 5.5}
              data-index={point.index}
            />
            <text
              y={isFlat && point.index % 2 ? 22 : -12}
              x={middle - left(point.x)}
              textAnchor="middle"
              textLength={length < name.length * WIDEST_LETTER ? length : undefined}
              lengthAdjust="spacingAndGlyphs"
            >
              {name}
            </text>
          </g>
        );
      })}
      {(isInput(inputX) || isInput(inputY)) && <circle className="blend-input" cx={left(x)} cy={top(y)} r={8} />}
      <text className="blend-name" x={width - 6} y={height - 8} textAnchor="end">
        {isInput(inputX) ? `${inputX} ${round(x, 2)}` : inputX}
      </text>
      {!isFlat && (
        <text className="blend-name" x={6} y={11}>
          {isInput(inputY) ? `${inputY} ${round(y, 2)}` : inputY}
        </text>
      )}
    </svg>
  );
}
