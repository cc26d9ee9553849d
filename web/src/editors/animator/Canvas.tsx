// The inside of one machine or of layers, as cards and arrows.
import {
  Background,
  type Edge,
  type EdgeChange,
  type Node,
  type NodeChange,
  Position,
  ReactFlow,
  useReactFlow,
} from "@xyflow/react";
import { type MouseEvent, type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { asText } from "../../document/json";
import { useFollowing } from "../../document/selection";
import {
  describeTransition,
  type GraphNode,
  holdsNodes,
  isState,
  slotsPlayedBy,
  transitionsOf,
} from "../../graph/graph";
import { useEditor, useView } from "../../graph/view";
import { attempt } from "../../ui/attempt";
import { count } from "../../ui/format";
import { RightClickMenu } from "../../ui/Menu";
import { addCommands, addTransition, runSelectionKeys, type Spot, selectionCommands } from "./commands";
import { moveNodes, parentFor } from "./edits";
import { CARD, detourOf, type Picture, type Point, pictureOf } from "./layout";
import { LOOKS } from "./node-types";
import { type ArrowData, type CardData, EDGE_SHAPES, NODE_SHAPES, PORT } from "./shapes";
import "@xyflow/react/dist/base.css";

export const FIT = { padding: 20, maxZoom: 1.1 };
const PORTS: Node["handles"] = [
  { type: "target", position: Position.Left, x: -PORT / 2, y: (CARD.height - PORT) / 2, width: PORT, height: PORT },
  {
    type: "source",
    position: Position.Right,
    x: CARD.width - PORT / 2,
    y: (CARD.height - PORT) / 2,
    width: PORT,
    height: PORT,
  },
];
/** With more cards, only those in sight are drawn, and arrows go straight through the others. */
const MANY = 60;
const SNAP: [number, number] = [2, 2];
const ADDING_KEYS = ["Control", "Meta"];

function dataOf(node: GraphNode): CardData {
  const { path, name, type, value, parent, children } = node;
  const content = holdsNodes(node)
    ? count(children.length, type === "layers" ? "layer" : "state")
    : [...slotsPlayedBy(node), ...children.map((child) => child.name)].join(", ") || asText(value.graph);
  const asLayer =
    parent?.type === "layers"
      ? [
          value.additive === true && "additive",
          value.mask && `on ${value.mask}`,
          value.weight !== undefined && `× ${value.weight}`,
        ]
      : [];
  return {
    path,
    name,
    type,
    detail: value.condition
      ? `if ${asText(value.condition)}`
      : [content || LOOKS[type].label, ...asLayer].filter(Boolean).join(", "),
    isState: isState(node),
    isFirst:
      isState(node) && parent?.children[0] === node && !parent.children.some((each) => each.value.selectable === true),
    isSelectable: value.selectable === true,
    isInterrupt: value.interrupt === true,
  };
}

function nodesOf({ cards, frames }: Picture, selected: string[]): Node<CardData>[] {
  const shared = (node: GraphNode, { x, y }: Point, { width, height }: typeof CARD): Node<CardData> => ({
    id: node.pointer,
    position: { x, y },
    // Only a card that is being dragged keeps React Flow's transform. One on each card would slow every paint.
    style: { transform: "none", left: x, top: y },
    width,
    height,
    measured: { width, height },
    data: dataOf(node),
    selected: selected.includes(node.pointer),
    ariaLabel: `${node.name}, ${LOOKS[node.type].label}`,
  });
  return [
    ...frames.map((frame) => ({
      ...shared(frame.node, frame, frame),
      type: "layer",
      draggable: false,
      selectable: false,
      zIndex: -1,
    })),
    ...cards.map((card) => ({
      ...shared(card.node, card, CARD),
      type: "card",
      draggable: Boolean(card.origin),
      handles: card.origin && PORTS,
    })),
  ];
}

function edgesOf({ cards }: Picture, selected: string[]): Edge<ArrowData>[] {
  const cardOf = (node: GraphNode): Point => cards.find((card) => card.node === node) as Point;
  return cards.flatMap(({ node, origin }) =>
    (origin ? transitionsOf(node) : []).flatMap(({ pointer, to, index, value }, _, all) => {
      if (!to) return [];
      const earlier = all.slice(0, index).filter((other) => other.to === to).length;
      const isOneWay = (): boolean => !transitionsOf(to).some((back) => back.to === node);
      const detour = cards.length > MANY ? 0 : detourOf(cardOf(node), cardOf(to), cards, isOneWay());
      const data = { from: node.path, to: to.path, index, earlier, detour, text: describeTransition(value) };
      return {
        id: pointer,
        type: "arrow",
        source: node.pointer,
        target: to.pointer,
        data,
        selected: selected.includes(pointer),
        ariaLabel: `${node.name} to ${to.name}`,
      };
    }),
  );
}

/** Keeps each item that is as it was, since React Flow draws again whatever is a new object. */
function useUnchanged<Item extends { id: string }>(items: Item[]): Item[] {
  const known = useRef(new Map<string, Item>());
  return useMemo(() => {
    known.current = new Map(
      items
        .map((item) => [JSON.stringify(item), item] as const)
        .map(([key, item]) => [key, known.current.get(key) ?? item]),
    );
    return [...known.current.values()];
  }, [items]);
}

export function Canvas({ scope }: { scope: GraphNode }): ReactNode {
  const editor = useEditor();
  const flow = useReactFlow();
  const selected = useView((view) => view.selected);
  const scrollTarget = useView((view) => view.scrollTarget);
  const [dragged, setDragged] = useState<Record<string, Point>>({});
  const box = useRef<HTMLDivElement>(null);
  const spot = useRef<Spot>(undefined);
  const picture = useMemo(() => pictureOf(scope), [scope]);
  const resting = useUnchanged(useMemo(() => nodesOf(picture, selected), [picture, selected]));
  const nodes = useMemo(
    () =>
      resting.map((node) =>
        dragged[node.id] ? { ...node, style: undefined, position: dragged[node.id] as Point } : node,
      ),
    [resting, dragged],
  );
  const edges = useUnchanged(useMemo(() => edgesOf(picture, selected), [picture, selected]));
  const latest = useRef(picture);
  latest.current = picture;
  // React Flow drags by pointer, so the drag is void once a pointer means another node.
  const isDragVoid = useRef(false);
  useFollowing((follow) => {
    if (Object.keys(dragged).some((pointer) => follow(pointer) !== pointer)) isDragVoid.current = true;
  });

  useEffect(() => {
    const timer = setTimeout(() => {
      const card = latest.current.cards.find(({ node }) => node.pointer === scrollTarget?.pointer);
      const bounds = box.current?.getBoundingClientRect();
      if (!card || !bounds) return;
      const [start, end] = [
        flow.flowToScreenPosition(card),
        flow.flowToScreenPosition({ x: card.x + CARD.width, y: card.y + CARD.height }),
      ];
      const isInSight = start.x > bounds.left && start.y > bounds.top && end.x < bounds.right && end.y < bounds.bottom;
      if (isInSight && flow.getZoom() > 0.4) return;
      if (latest.current.cards.length <= 12) void flow.fitView(FIT);
      else
        void flow.setCenter(card.x + CARD.width / 2, card.y + CARD.height / 2, { zoom: Math.max(flow.getZoom(), 0.8) });
    }, 60);
    return () => clearTimeout(timer);
  }, [scrollTarget]);

  // These must be the same objects at each render, or React Flow would redraw every card and arrow on each edit.
  const handlers = useMemo(() => {
    function takeSelection(changes: (NodeChange | EdgeChange)[]): void {
      const picks = changes.filter((change) => change.type === "select");
      const kept = editor.store.getState().selected.filter((id) => !picks.some((pick) => pick.id === id));
      if (picks.length) editor.select([...kept, ...picks.filter((pick) => pick.selected).map(({ id }) => id)]);
    }
    const selectAlone = ({ ctrlKey, metaKey }: MouseEvent, { id }: { id: string }): unknown =>
      ctrlKey || metaKey || editor.select([id]);
    const selectForMenu = (_: unknown, { id }: { id: string }): unknown =>
      editor.store.getState().selected.includes(id) || editor.select([id]);
    return {
      onNodesChange(changes: Iterable<NodeChange>): void {
        takeSelection([...changes]);
        const moves = [...changes].flatMap((change) =>
          change.type === "position" && change.position ? [{ ...change, position: change.position }] : [],
        );
        if (moves.length === 0) return;
        const isDragging = moves.some(({ dragging }) => dragging);
        const isVoid = isDragVoid.current;
        isDragVoid.current &&= isDragging;
        setDragged(isDragging && !isVoid ? Object.fromEntries(moves.map(({ id, position }) => [id, position])) : {});
        if (isDragging || isVoid) return;
        const places = moves.flatMap(({ id, position }): [GraphNode, Point][] => {
          const { node, origin } = latest.current.cards.find((card) => card.node.pointer === id) ?? {};
          return node && origin ? [[node, { x: position.x - origin.x, y: position.y - origin.y }]] : [];
        });
        editor.change((graph) => moveNodes(graph, places), `move ${moves[0]?.id}`);
      },
      onEdgesChange: (changes: Iterable<EdgeChange>) => takeSelection([...changes]),
      onNodeClick: selectAlone,
      onEdgeClick: selectAlone,
      onNodeContextMenu: selectForMenu,
      onEdgeContextMenu: selectForMenu,
      onNodeDoubleClick: (_: unknown, { id }: Node) => editor.enter(id),
      onPaneClick: () => editor.select([]),
      // A transition may be dropped anywhere on its target.
      onConnectEnd(event: globalThis.MouseEvent | TouchEvent, { fromNode }: { fromNode: Node | null }): void {
        const { clientX, clientY } = "changedTouches" in event ? (event.changedTouches[0] as Touch) : event;
        const under = document.elementFromPoint(clientX, clientY);
        const [from, to] = [fromNode?.id, under?.closest<HTMLElement>(".react-flow__node-card")?.dataset.id].map((id) =>
          editor.tree.byPointer.get(id ?? ""),
        );
        if (from && to && !(from === to && under?.closest(".source")))
          void attempt(() => addTransition(editor, from, to));
      },
    };
  }, [editor]);

  function noteSpot({ clientX, clientY, target }: MouseEvent): void {
    const { x, y } = flow.screenToFlowPosition({ x: clientX, y: clientY });
    const frame = picture.frames.find(
      (each) => x >= each.x && x <= each.x + each.width && y >= each.y && y <= each.y + each.height,
    );
    const parent = frame?.node ?? parentFor(scope);
    const isFree = !(target as Element).closest(".node-card, .arrow, .layer > .row, .react-flow__nodesselection");
    spot.current =
      isFree && parent ? { parent, at: { x: x - (frame?.origin.x ?? 0), y: y - (frame?.origin.y ?? 0) } } : undefined;
  }

  const groups = () =>
    spot.current
      ? [
          addCommands(editor, spot.current),
          selectionCommands(editor, spot.current).filter(({ label }) => label === "Paste"),
        ]
      : [selectionCommands(editor)];
  return (
    <RightClickMenu groups={groups}>
      <section
        ref={box}
        className="graph-canvas grow"
        aria-label="Canvas"
        tabIndex={-1}
        onContextMenuCapture={noteSpot}
        onKeyDownCapture={(event) => {
          const focused = (event.target as Element).closest("[data-id]")?.getAttribute("data-id");
          // Enter first selects what has the focus, and only then opens it.
          if (event.key !== "Enter" || !focused || selected.includes(focused)) runSelectionKeys(editor, event);
        }}
      >
        <ReactFlow
          {...handlers}
          nodes={nodes}
          edges={edges}
          nodeTypes={NODE_SHAPES}
          edgeTypes={EDGE_SHAPES}
          fitView
          fitViewOptions={FIT}
          minZoom={0.05}
          snapToGrid
          snapGrid={SNAP}
          deleteKeyCode={null}
          panActivationKeyCode={null}
          multiSelectionKeyCode={ADDING_KEYS}
          connectOnClick={false}
          zoomOnDoubleClick={false}
          elevateNodesOnSelect={false}
          onlyRenderVisibleElements={nodes.length > MANY}
          onViewportChange={({ zoom }) => box.current?.classList.toggle("far", zoom < 0.35)}
        >
          <Background gap={24} />
        </ReactFlow>
      </section>
    </RightClickMenu>
  );
}
