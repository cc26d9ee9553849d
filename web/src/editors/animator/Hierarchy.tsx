// The tree of nodes, with the active ones highlighted.
import { ChevronDown, ChevronRight } from "lucide-react";
import { type KeyboardEvent, memo, type ReactNode, useEffect, useId, useRef, useState } from "react";
import { useWeight } from "../../debugger/hooks";
import { useDiagnostics, worstOf } from "../../document/hooks";
import { type GraphNode, type NodeType, nodeAt } from "../../graph/graph";
import { useEditor, useTree, useView } from "../../graph/view";
import { RightClickMenu } from "../../ui/Menu";
import { ToneIcon } from "../../ui/Notice";
import { runSelectionKeys, selectionCommands } from "./commands";
import { LOOKS } from "./node-types";

interface RowProps {
  id: string;
  pointer: string;
  path: string;
  name: string;
  type: NodeType;
  level: number;
  isOpen?: boolean;
  isSelected: boolean;
}

const IN_CHILD = /^\/(children\/|animations\/\d+\/node)/;
const levelOf = (node?: GraphNode): number => (node ? levelOf(node.parent) + 1 : 0);

const Row = memo(function Row({ id, pointer, path, name, type, level, isOpen, isSelected }: RowProps): ReactNode {
  const weight = useWeight(path);
  const worst = worstOf(
    useDiagnostics(pointer).filter((each) => !isOpen || !IN_CHILD.test(each.pointer.slice(pointer.length))),
  );
  const [Icon, Fold] = [LOOKS[type].icon, isOpen ? ChevronDown : ChevronRight];
  return (
    // biome-ignore lint/a11y/useFocusableInteractive: the tree keeps the focus, and names its active row
    <div
      id={id}
      role="treeitem"
      className="choice"
      aria-level={level}
      aria-expanded={isOpen}
      aria-selected={isSelected}
      data-node={pointer}
      style={{ paddingLeft: level * 12 - 10 }}
    >
      <span className="fold">{isOpen !== undefined && <Fold aria-hidden />}</span>
      <Icon className={weight === undefined ? "dim" : "good"} aria-hidden />
      <span className="clip grow">{name || "(no name)"}</span>
      {worst && <ToneIcon tone={worst} />}
      {weight !== undefined && isOpen !== true && (
        <small className="good figure" aria-hidden>
          {weight}%
        </small>
      )}
    </div>
  );
});

export function Hierarchy(): ReactNode {
  const editor = useEditor();
  const tree = useTree();
  const selected = useView((view) => view.selected);
  const [closed, setClosed] = useState<string[]>([]);
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  const below = (node: GraphNode): GraphNode[] => [
    node,
    ...(closed.includes(node.path) ? [] : node.children.flatMap(below)),
  ];
  const rows = below(tree.root);
  const active = selected.length ? nodeAt(tree, selected.at(-1) as string) : undefined;
  const toggle = ({ path }: GraphNode): void =>
    setClosed(closed.includes(path) ? closed.filter((each) => each !== path) : [...closed, path]);
  const rowOf = (target: EventTarget): GraphNode | undefined =>
    tree.byPointer.get((target as Element).closest<HTMLElement>("[data-node]")?.dataset.node ?? "");

  useEffect(() => {
    list.current?.querySelector(`[data-node="${active?.pointer}"]`)?.scrollIntoView({ block: "nearest" });
  }, [active?.pointer]);

  function onKeyDown(event: KeyboardEvent): void {
    const at = active ? rows.indexOf(active) : -1;
    const next = rows[{ ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: rows.length - 1 }[event.key] ?? -1];
    const isOpen = active?.children.length && !closed.includes(active.path);
    if (next) editor.reveal(next.pointer);
    else if (active?.children.length && event.key === (isOpen ? "ArrowLeft" : "ArrowRight")) toggle(active);
    else if (active?.parent && event.key === "ArrowLeft") editor.reveal(active.parent.pointer);
    else {
      runSelectionKeys(editor, event);
      return;
    }
    event.preventDefault();
  }

  return (
    <RightClickMenu groups={() => [selectionCommands(editor)]}>
      <div
        ref={list}
        className="hierarchy scroll"
        role="tree"
        aria-label="Hierarchy"
        aria-multiselectable
        aria-activedescendant={active && rows.includes(active) ? id + active.pointer : undefined}
        tabIndex={0}
        onKeyDown={onKeyDown}
        onClick={({ target, ctrlKey, metaKey }) => {
          const node = rowOf(target);
          if (!node) return;
          if (node.children.length && (target as Element).closest(".fold")) toggle(node);
          else if (ctrlKey || metaKey)
            editor.select(
              selected.includes(node.pointer)
                ? selected.filter((each) => each !== node.pointer)
                : [...selected, node.pointer],
            );
          else editor.reveal(node.pointer);
        }}
        onDoubleClick={({ target }) => editor.enter(rowOf(target)?.pointer ?? "/root")}
        onContextMenu={({ target }) => {
          const node = rowOf(target);
          if (node && !selected.includes(node.pointer)) editor.reveal(node.pointer);
        }}
      >
        {rows.map(({ pointer, path, name, type, children, parent }) => (
          <Row
            key={pointer}
            id={id + pointer}
            {...{ pointer, path, name, type }}
            level={levelOf(parent) + 1}
            isOpen={children.length ? !closed.includes(path) : undefined}
            isSelected={selected.includes(pointer) || pointer === active?.pointer}
          />
        ))}
      </div>
    </RightClickMenu>
  );
}
