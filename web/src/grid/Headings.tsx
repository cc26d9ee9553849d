// A grid's first row, which sorts its columns and sizes them.
// biome-ignore-all lint/a11y/useSemanticElements: a table's own layout can't place just some of its rows
// biome-ignore-all lint/a11y/useFocusableInteractive: each heading holds a button
import { ArrowDown, ArrowUp } from "lucide-react";
import { type KeyboardEvent, type PointerEvent, type ReactNode, useState } from "react";
import { asNumber, asObject, parse } from "../document/json";
import { remember } from "../ui/remember";
import type { Column } from "./cells";
import type { Order } from "./useOrder";

export interface Widths {
  of: (column: Column) => number;
  resize: (column: Column, width: number) => void;
}

const [LEAST_WIDTH, MOST_WIDTH] = [40, 900];
const KEY_STEPS: Record<string, number> = { ArrowLeft: -16, ArrowRight: 16 };

/** The browser remembers them under the grid's name. */
export function useWidths(name: string): Widths {
  const key = `backlot.columns.${name}`;
  const [chosen, setChosen] = useState(() => asObject(parse(localStorage.getItem(key) ?? "")));
  return {
    of: ({ id, width }) => asNumber(chosen[id], width),
    resize({ id }, width) {
      const next = { ...chosen, [id]: Math.min(Math.max(Math.round(width), LEAST_WIDTH), MOST_WIDTH) };
      setChosen(next);
      remember(key, JSON.stringify(next));
    },
  };
}

function Heading({ column, order, widths }: { column: Column; order: Order; widths: Widths }): ReactNode {
  const direction = order.sort?.column.id === column.id ? order.sort.direction : 0;

  function onPointerMove({ currentTarget: grip, pointerId, clientX }: PointerEvent<HTMLElement>): void {
    if (grip.hasPointerCapture(pointerId))
      widths.resize(column, clientX - (grip.parentElement?.getBoundingClientRect().left ?? 0));
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = KEY_STEPS[event.key];
    if (!step || !event.shiftKey) return;
    event.preventDefault();
    widths.resize(column, widths.of(column) + step);
  }

  return (
    <div
      role="columnheader"
      className={column.type}
      aria-sort={direction ? (direction > 0 ? "ascending" : "descending") : undefined}
    >
      <button type="button" title={column.hint} onClick={() => order.sortBy(column)} onKeyDown={onKeyDown}>
        <span className="clip">{column.title}</span>
        {direction !== 0 && (direction > 0 ? <ArrowUp aria-hidden /> : <ArrowDown aria-hidden />)}
      </button>
      <span
        className="column-grip"
        aria-hidden
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={onPointerMove}
        onDoubleClick={() => widths.resize(column, column.width)}
      />
    </div>
  );
}

export function Headings({ columns, ...rest }: { columns: Column[]; order: Order; widths: Widths }): ReactNode {
  return (
    <div role="row" aria-rowindex={1} className="grid-row grid-head">
      {columns.map((column) => (
        <Heading key={column.id} column={column} {...rest} />
      ))}
    </div>
  );
}
