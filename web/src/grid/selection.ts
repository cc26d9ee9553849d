import type { Area } from "./cells";

export interface Place {
  row: number;
  column: number;
}

/** By key, so that it follows its row through a sort or a colleague's edit. `anchor` is the other corner. */
export interface Selection {
  key: string;
  column: number;
  anchor?: { key: string; column: number };
  /** Where its row was, once that is deleted. Nothing is selected then, and the arrow keys go on from there. */
  vacated?: number;
}

/** The row is -1 when nothing is selected. */
export function placeOf(keys: string[], { key, column }: Selection): Place {
  return { row: keys.indexOf(key), column };
}

export function areaOf(keys: string[], selection: Selection): Area {
  const a = placeOf(keys, selection);
  const b = a.row >= 0 && selection.anchor && keys.includes(selection.anchor.key) ? placeOf(keys, selection.anchor) : a;
  return {
    top: Math.min(a.row, b.row),
    bottom: Math.max(a.row, b.row),
    left: Math.min(a.column, b.column),
    right: Math.max(a.column, b.column),
  };
}

export function selectedKeys(keys: string[], selection: Selection): string[] {
  const { top, bottom } = areaOf(keys, selection);
  return top < 0 ? [] : keys.slice(top, bottom + 1);
}

/** Where a key goes, which may be off the grid; undefined for one that is not a move. With Ctrl it goes to the end. */
export function moved({ row, column }: Place, key: string, toEnd: boolean): Place | undefined {
  const step = toEnd ? Number.POSITIVE_INFINITY : 1;
  const moves: Record<string, Place> = {
    ArrowUp: { row: row - step, column },
    ArrowDown: { row: row + step, column },
    ArrowLeft: { row, column: column - step },
    ArrowRight: { row, column: column + step },
    PageUp: { row: row - 20, column },
    PageDown: { row: row + 20, column },
    Home: { row: toEnd ? 0 : row, column: 0 },
    End: { row: toEnd ? Number.POSITIVE_INFINITY : row, column: Number.POSITIVE_INFINITY },
  };
  return moves[key];
}
