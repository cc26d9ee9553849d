import { useMemo, useState } from "react";
import { matcher } from "../ui/search";
import { type Cell, type Column, sorted, textOf } from "./cells";

export interface Sort {
  column: Column;
  direction: 1 | -1;
}

export interface Order {
  keys: string[];
  search: string;
  sort?: Sort;
  /** Goes up, then down, then back to the file's order. */
  sortBy: (column: Column) => void;
}

/** The rows that match a search, sorted. An edit neither moves its row nor hides it; only a new or lost key sorts again. */
export function useOrder(
  all: string[],
  columns: Column[],
  cellOf: (key: string, column: Column) => Cell,
  search: string,
): Order {
  const [sort, setSort] = useState<Sort>();
  const joined = useMemo(() => all.join("\n"), [all]);
  const keys = useMemo(() => {
    const matches = matcher(search);
    const worded = columns.filter(({ type }) => type === "text" || type === "fixed");
    const found = search.trim()
      ? all.filter((key) => matches(worded.map((column) => textOf(cellOf(key, column).value)).join(" ")))
      : all;
    return sort ? sorted(found, (key) => cellOf(key, sort.column).value, sort.direction) : found;
  }, [joined, sort, search]);
  const sortBy = (column: Column): void =>
    setSort(
      sort?.column.id !== column.id
        ? { column, direction: 1 }
        : sort.direction > 0
          ? { column, direction: -1 }
          : undefined,
    );
  return { keys, search, sort, sortBy };
}
