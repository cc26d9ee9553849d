// A graph as the Animator lays it out, with the states and transitions that a change adds, removes or alters marked.
import type { ReactNode } from "react";
import { type ReviewProps, readValue } from "../../document/review";
import { describeTransition, type GraphNode, transitionsOf } from "../../graph/graph";
import { Loaded, useLoad } from "../../ui/Loaded";
import { compareGraphs, markOf, scopesOf } from "./changes";
import { CARD, curveBetween, detourOf, type Picture, type Point, pictureOf } from "./layout";
import "./review.css";

const MARGIN = 70;
/** With more cards, arrows go straight through the others. */
const MANY = 60;

const centreOf = ({ x, y }: Point): Point => ({ x: x + CARD.width / 2, y: y + CARD.height / 2 });
const shorten = (text: string, most: number): string => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

function Arrows({ cards }: Picture): ReactNode {
  const places = new Map(cards.map((card) => [card.node, card]));
  return cards.flatMap((card) =>
    transitionsOf(card.node).map(({ pointer, to, index, value }, _, all) => {
      const target = to && places.get(to);
      if (!target) return null;
      const earlier = all.slice(0, index).filter((other) => other.to === to).length;
      const detour =
        cards.length > MANY
          ? 0
          : detourOf(card, target, cards, !transitionsOf(to).some((back) => back.to === card.node));
      const { path, head, label } = curveBetween(centreOf(card), centreOf(target), earlier, detour);
      const mark = markOf(value);
      return (
        <g key={pointer} className={`marked-arrow ${mark ?? ""}`}>
          <title>{describeTransition(value)}</title>
          <path d={path} />
          <path d={head} fill="currentColor" />
          {mark && (
            <text x={label.x} y={label.y} textAnchor={label.anchor}>
              {mark}: {shorten(describeTransition(value), 26)}
            </text>
          )}
        </g>
      );
    }),
  );
}

function Scope({ scope }: { scope: GraphNode }): ReactNode {
  const picture = pictureOf(scope);
  const boxes = [...picture.frames, ...picture.cards.map((card) => ({ ...card, ...CARD }))];
  if (boxes.length === 0) return null;
  const [left, top] = [
    Math.min(...boxes.map(({ x }) => x)) - MARGIN,
    Math.min(...boxes.map(({ y }) => y)) - MARGIN / 2,
  ];
  const width = Math.max(...boxes.map((box) => box.x + box.width)) + MARGIN - left;
  const height = Math.max(...boxes.map((box) => box.y + box.height)) + MARGIN / 2 - top;
  const marked = [scope, ...boxes.map(({ node }) => node)].filter(({ value }) => markOf(value));
  const summary = [...new Set(marked)].map(({ name, value }) => `${name} ${markOf(value)}`).join(", ");
  const box = ({ node, x, y, width, height }: (typeof boxes)[number], className: string): ReactNode => (
    <g key={node.pointer} className={`${className} ${markOf(node.value) ?? ""}`} transform={`translate(${x} ${y})`}>
      <title>{node.path}</title>
      <rect width={width} height={height} rx={7} />
      <text x={10} y={22} fontWeight={600}>
        {shorten(node.name, 19)}
      </text>
      <text x={10} y={39} className="mark">
        {markOf(node.value)}
      </text>
    </g>
  );
  return (
    <figure className="marked-graph">
      <figcaption>
        <code>{scope.path}</code> <span className="dim">{summary}</span>
      </figcaption>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div tabIndex={0}>
        <svg
          role="img"
          aria-label={summary}
          viewBox={`${left} ${top} ${width} ${height}`}
          style={{ maxWidth: width, minWidth: width * 0.6 }}
        >
          {boxes.slice(0, picture.frames.length).map((each) => box(each, "marked-frame"))}
          <Arrows {...picture} />
          {boxes.slice(picture.frames.length).map((each) => box(each, "marked-card"))}
        </svg>
      </div>
    </figure>
  );
}

export default function GraphReview({ path, before, after }: ReviewProps): ReactNode {
  const load = useLoad(
    async () => scopesOf(compareGraphs(await readValue(before, path), await readValue(after, path))),
    [path, before, after],
  );
  return (
    <Loaded load={load}>
      {(scopes) =>
        scopes.length ? (
          scopes.map((scope) => <Scope key={scope.pointer} scope={scope} />)
        ) : (
          <p className="dim">No state or transition has changed.</p>
        )
      }
    </Loaded>
  );
}
