// A table that works like a spreadsheet, and draws only the rows in view.
// biome-ignore-all lint/a11y/useSemanticElements: a table's own layout can't place just some of its rows
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid has the focus, and names its active cell
import { useVirtualizer } from "@tanstack/react-virtual";
import {
  type ClipboardEvent,
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useId,
  useMemo,
  useRef,
  useState,
} from "react";
import { useDocument, useDocumentState } from "../document/hooks";
import { below } from "../document/json";
import { attempt, messageOf, tell } from "../ui/attempt";
import { count } from "../ui/format";
import { ToneIcon } from "../ui/Notice";
import { CellInput } from "./CellInput";
import { type Area, type Cell, type Column, editOf, fill, paste, textOf } from "./cells";
import { fromClipboard, toClipboard } from "./clipboard";
import { Headings, useWidths } from "./Headings";
import { columnAt, type Rows, TOP_ROWS } from "./rows";
import { areaOf, moved, type Place, placeOf, type Selection, selectedKeys } from "./selection";
import type { Order } from "./useOrder";
import "./grid.css";

interface GridProps {
  label: string;
  columns: Column[];
  order: Order;
  cellOf: (key: string, column: Column) => Cell;
  /** Goes after a row's key. */
  markOf?: (key: string) => ReactNode;
  selection: Selection;
  onSelect: (selection: Selection) => void;
  table?: Rows;
}

const ROW_HEIGHT = 27;

export function Grid({
  label,
  columns,
  order,
  cellOf,
  markOf,
  selection,
  onSelect,
  table = TOP_ROWS,
}: GridProps): ReactNode {
  const { keys } = order;
  const document = useDocument();
  const id = useId();
  const widths = useWidths(label);
  const scroller = useRef<HTMLDivElement>(null);
  const isDragging = useRef(false);
  /** `rows` are the identities of those that were selected at the first key, with the cursor's first. */
  const [typing, setTyping] = useState<{ rows: string[]; text: string; isReplacing: boolean }>();
  const place = placeOf(keys, selection);
  const identityOf = (key = ""): string => document.identityOf(table.pointerOf(key));
  if (typing && typing.rows[0] !== identityOf(keys[place.row])) setTyping(undefined);
  const typed = typing?.text;
  const area = areaOf(keys, selection);
  const list = useVirtualizer({
    count: keys.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
    scrollMargin: ROW_HEIGHT,
    scrollPaddingStart: ROW_HEIGHT,
  });
  const diagnostics = useDocumentState((state) => state.diagnostics);
  // One that is about no column shows at the row's key.
  const findings = useMemo(() => {
    const entries = diagnostics
      .filter(({ severity, pointer }) => severity !== "info" && pointer.startsWith("/"))
      .map((each) => {
        const [key = "", ...inside] = table.locate(each.pointer);
        return [below("", key, columns[columnAt(columns, inside)]?.id ?? ""), each] as const;
      });
    return new Map(entries.toReversed());
  }, [diagnostics, columns, table]);

  useEffect(() => {
    if (place.row < 0) return;
    list.scrollToIndex(place.row);
    scroller.current?.querySelector(".cursor")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [list, selection]);

  function moveTo({ row, column }: Place, extend = false): void {
    const key = keys[Math.min(Math.max(row, 0), keys.length - 1)] ?? "";
    const anchor =
      extend && place.row >= 0 ? (selection.anchor ?? { key: keys[place.row] ?? "", column: place.column }) : undefined;
    onSelect({ key, column: Math.min(Math.max(column, 0), columns.length - 1), anchor });
  }

  function press(at: Place, extend: boolean): void {
    // A cell that is being typed in hands over its value before the selection leaves it.
    scroller.current?.focus();
    moveTo(at, extend);
    isDragging.current = true;
    addEventListener("pointerup", () => Object.assign(isDragging, { current: false }), { once: true });
  }

  const givenAt = (row: number, index: number): Cell["value"] => {
    const { value, source } = cellOf(keys[row] ?? "", columns[index] as Column);
    return source ? undefined : value;
  };
  const put = (into: Area, textAt: (row: number, column: number) => string): void =>
    table.apply(document, fill(keys, columns, into, textAt));

  /** With no `first` key, it starts from the cell's text. */
  function startTyping(first?: string): void {
    if (typing || place.row < 0 || columns[place.column]?.type === "fixed") return;
    setTyping({
      rows: [selection.key, ...selectedKeys(keys, selection)].map(identityOf),
      text: first ?? textOf(givenAt(place.row, place.column)),
      isReplacing: first !== undefined,
    });
  }

  function stopTyping(text: string | undefined, key?: KeyboardEvent): boolean {
    try {
      if (typing && text !== undefined && (typing.isReplacing || text !== typing.text)) {
        // Only Enter fills each selected row. Leaving the cell in any other way changes just that cell.
        const present = new Set(keys);
        const edits = (key?.key === "Enter" ? typing.rows : typing.rows.slice(0, 1))
          .flatMap((row) => table.locate(document.pointerOf(row) ?? ""))
          .filter((row) => present.has(row))
          .map((row) => editOf(row, columns[place.column] as Column, text));
        table.apply(document, edits);
      }
    } catch (fault) {
      tell(messageOf(fault), "error");
      if (key) return false;
    }
    setTyping(undefined);
    if (key) scroller.current?.focus();
    if (key?.key === "Tab") moveTo({ ...place, column: place.column + (key.shiftKey ? -1 : 1) });
    else if (key?.key === "Enter" && !selection.anchor) moveTo({ ...place, row: place.row + 1 });
    else if (key?.key.startsWith("Arrow")) moveTo(moved(place, key.key, false) ?? place);
    return true;
  }

  function onKeyDown(event: KeyboardEvent): void {
    const isCommand = event.ctrlKey || event.metaKey;
    const next = moved(place, event.key, isCommand);
    if (event.target !== event.currentTarget || keys.length === 0) return;
    if (place.row < 0 && !next) return;
    if (place.row < 0) moveTo({ ...place, row: selection.vacated ?? 0 });
    else if (next) moveTo(next, event.shiftKey);
    else if (isCommand && event.key === "a")
      onSelect({ key: keys[0] ?? "", column: 0, anchor: { key: keys.at(-1) ?? "", column: columns.length - 1 } });
    else if (isCommand && event.key === "d")
      void attempt(() => put(area, (_, column) => textOf(givenAt(area.top, area.left + column))));
    else if (event.key === "Delete" || event.key === "Backspace") put(area, () => "");
    else if (event.key === "Enter" || event.key === "F2") startTyping();
    else if (event.key.length === 1 && !isCommand && !event.altKey) startTyping(event.key);
    else return;
    event.preventDefault();
  }

  function onCopy(event: ClipboardEvent): void {
    if (typed !== undefined || place.row < 0) return;
    const chosen = columns.slice(area.left, area.right + 1);
    const rows = keys
      .slice(area.top, area.bottom + 1)
      .map((_, row) => chosen.map((_, index) => textOf(givenAt(area.top + row, area.left + index))));
    event.clipboardData.setData(
      "text/plain",
      toClipboard(chosen.length === columns.length ? [chosen.map((column) => column.id), ...rows] : rows),
    );
    event.preventDefault();
  }

  function onPaste(event: ClipboardEvent): void {
    if (typed !== undefined || (place.row < 0 && keys.length > 0)) return;
    event.preventDefault();
    void attempt(() => {
      const edits = paste(keys, columns, area, fromClipboard(event.clipboardData.getData("text/plain")));
      table.apply(document, edits);
      tell(`Pasted ${count(edits.length, "cell")}.`);
    });
  }

  function cellAt(key: string, row: number, column: Column, index: number): ReactNode {
    const { value, source } = cellOf(key, column);
    const finding = findings.get(below("", key, column.id));
    const isCursor = row === place.row && index === place.column;
    const isSelected = row >= area.top && row <= area.bottom && index >= area.left && index <= area.right;
    return (
      <div
        key={column.id}
        id={isCursor ? id : undefined}
        role="gridcell"
        aria-selected={isSelected}
        className={`${column.type} ${source ?? ""} ${isCursor ? "cursor" : ""}`}
        title={finding?.message ?? (source && `The ${source}. The file gives none.`)}
        onPointerDown={(event) => (isCursor && typed !== undefined) || press({ row, column: index }, event.shiftKey)}
        onPointerEnter={(event) => isDragging.current && event.buttons === 1 && moveTo({ row, column: index }, true)}
        onDoubleClick={() => startTyping()}
      >
        {isCursor && typed !== undefined && (
          <CellInput
            label={`${column.title} of ${key}`}
            column={column}
            text={typed}
            isReplacing={typing?.isReplacing}
            onDone={stopTyping}
          />
        )}
        {finding && <ToneIcon tone={finding.severity} />}
        <span className="clip">
          {source === "estimate" && value !== null && "≈ "}
          {textOf(value, source ? 3 : 17)}
        </span>
        {index === 0 && markOf?.(key)}
      </div>
    );
  }

  const inView = list.getVirtualItems().map(({ index }) => index);
  // The box that is being typed in holds its text, so its row is drawn also when it is scrolled away.
  const rows = typing && !inView.includes(place.row) ? [...inView, place.row].sort((a, b) => a - b) : inView;
  return (
    <div
      ref={scroller}
      className="grid scroll"
      role="grid"
      aria-label={label}
      aria-rowcount={keys.length + 1}
      aria-multiselectable
      aria-activedescendant={rows.includes(place.row) ? id : undefined}
      tabIndex={0}
      style={
        {
          "--columns": columns.map((column) => `${widths.of(column)}px`).join(" "),
          scrollPaddingLeft: columns[0] && widths.of(columns[0]),
        } as object
      }
      onKeyDown={onKeyDown}
      onCopy={onCopy}
      onPaste={onPaste}
    >
      <Headings columns={columns} order={order} widths={widths} />
      <div role="rowgroup" style={{ height: list.getTotalSize() }}>
        {rows.map((row) => (
          <div
            key={identityOf(keys[row])}
            role="row"
            aria-rowindex={row + 2}
            className="grid-row"
            style={{ top: row * ROW_HEIGHT }}
          >
            {columns.map((column, index) => cellAt(keys[row] ?? "", row, column, index))}
          </div>
        ))}
      </div>
    </div>
  );
}
