// What the canvas draws. Each shape reads its own part of the frame, so a frame redraws only those that it changes.
import { type Edge, type EdgeProps, Handle, type Node, type NodeProps, Position } from "@xyflow/react";
import { Asterisk, Lock, Play, Zap } from "lucide-react";
import { memo, type ReactNode } from "react";
import { useControl, useDebugger, useWeight } from "../../debugger/hooks";
import { transitionKey } from "../../debugger/Session";
import { useDiagnostics, worstOf } from "../../document/hooks";
import type { NodeType } from "../../graph/graph";
import { ToneIcon } from "../../ui/Notice";
import { CARD, curveBetween } from "./layout";
import { LOOKS } from "./node-types";

export type CardData = {
  path: string;
  name: string;
  type: NodeType;
  detail: string;
  isState?: boolean;
  isFirst?: boolean;
  isSelectable?: boolean;
  isInterrupt?: boolean;
};
export type ArrowData = { from: string; to: string; index: number; earlier: number; detour: number; text: string };
export const PORT = 12;
/** The letters that fit on a card that is seen from afar, where it has no icons. */
const SHORT_NAME = 10;

function Phase({ path }: { path: string }): ReactNode {
  const phase = useDebugger(({ activity }) => activity.get(path)?.phase);
  return phase !== undefined && <div className="card-phase" style={{ transform: `scaleX(${phase})` }} />;
}

const Card = memo(function Card({ id, data }: NodeProps<Node<CardData>>): ReactNode {
  const weight = useWeight(data.path);
  const worst = worstOf(useDiagnostics(id).filter(({ pointer }) => !pointer.startsWith(`${id}/transitions/`)));
  const entries = useDebugger(({ coverage }) => coverage?.get(data.path));
  const hasBreakpoint = useControl("breakOnState", data.path) !== undefined;
  const isForced = useControl("state", data.path) !== undefined;
  const Icon = LOOKS[data.type].icon;
  return (
    <div
      className={`node-card ${weight === undefined ? "" : "active"} ${entries === 0 ? "unused" : ""}`}
      style={{ "--weight": `${weight ?? 0}%` } as object}
      title={`${data.name}\n${data.detail}`}
    >
      <div className="row">
        <Icon className="dim" aria-hidden />
        <strong className={`clip grow ${data.name.length <= SHORT_NAME ? "short" : ""}`}>{data.name}</strong>
        {worst && <ToneIcon tone={worst} />}
        {weight !== undefined && <span className="card-weight figure">{weight}%</span>}
      </div>
      <div className="card-detail clip">{data.detail}</div>
      <div className="card-tags">
        {hasBreakpoint && (
          <span className="error">
            <span className="dot" /> break
          </span>
        )}
        {isForced && (
          <span className="warning">
            <Lock aria-hidden /> held
          </span>
        )}
        {data.isFirst && (
          <span>
            <Play aria-hidden /> start
          </span>
        )}
        {data.isSelectable && (
          <span className="info">
            <Asterisk aria-hidden /> any
          </span>
        )}
        {data.isInterrupt && (
          <span className="warning">
            <Zap aria-hidden /> interrupt
          </span>
        )}
        {entries !== undefined && (
          <span className={entries ? "good" : "error"}>{entries ? `×${entries}` : "never"}</span>
        )}
      </div>
      {weight !== undefined && <Phase path={data.path} />}
      {data.isState && <Handle type="target" position={Position.Left} isConnectable={false} />}
      {data.isState && (
        <Handle type="source" position={Position.Right} title="Drag to another state to add a transition" />
      )}
    </div>
  );
});

const Layer = memo(function Layer({ data }: NodeProps<Node<CardData>>): ReactNode {
  return (
    <div className="layer">
      <div className="row">
        <strong>{data.name}</strong> <span className="dim clip">{data.detail}</span>
      </div>
    </div>
  );
});

const Arrow = memo(function Arrow({
  id,
  data,
  sourceX,
  sourceY,
  targetX,
  targetY,
}: EdgeProps<Edge<ArrowData>>): ReactNode {
  const { from, to, index, earlier, detour, text } = data as ArrowData;
  const key = transitionKey(from, index);
  const mark = useDebugger(({ activity, verdicts, coverage }) => {
    if (coverage?.has(key)) return coverage.get(key) ? "taken" : "unused";
    return verdicts?.get(key) ?? (activity.get(to)?.isRising && activity.has(from) ? "taken" : "");
  });
  const worst = worstOf(useDiagnostics(id));
  const reach = (CARD.width + PORT) / 2;
  const { path, head, label } = curveBetween(
    { x: sourceX - reach, y: sourceY },
    { x: targetX + reach, y: targetY },
    earlier,
    detour,
  );
  const sign = worst ? "⚠ " : mark === "blocked" ? "✕ " : "";
  return (
    <g className={`arrow ${mark} ${worst ?? ""}`}>
      <path className="arrow-reach" d={path} />
      <path className="arrow-line" d={path} />
      <path className="arrow-head" d={head} />
      <text x={label.x} y={label.y} textAnchor={label.anchor}>
        {sign + (text.length > 22 ? `${text.slice(0, 21)}…` : text)}
      </text>
    </g>
  );
});

export const NODE_SHAPES = { card: Card, layer: Layer };
export const EDGE_SHAPES = { arrow: Arrow };
