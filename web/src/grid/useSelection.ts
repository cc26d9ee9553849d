import { useEffect, useState } from "react";
import { useVisit } from "../document/hooks";
import { useFollowing } from "../document/selection";
import type { Column } from "./cells";
import { columnAt, TOP_ROWS } from "./rows";
import type { Selection } from "./selection";
import type { Order } from "./useOrder";

/** A grid's selection. It follows a row that is renamed, and goes to the cell that a link to the document points at. */
export function useSelection(
  columns: Column[],
  { keys, search }: Order,
  table = TOP_ROWS,
): [Selection, (selection: Selection) => void] {
  const [selection, setSelection] = useState<Selection>({ key: "", column: 1 });
  const [first] = keys;
  // At the start, and when a search hides the row, the first one is selected. That never happens to a deleted row.
  if (first !== undefined && selection.vacated === undefined && !keys.includes(selection.key))
    setSelection({ key: first, column: selection.column });
  useEffect(() => setSelection((last) => ({ ...last, vacated: undefined })), [search]);

  useFollowing((follow) => {
    const keyNow = (key: string): string | undefined => table.locate(follow(table.pointerOf(key)) ?? "")[0];
    const { key, anchor } = selection;
    const [now, anchorNow] = [keyNow(key), anchor && keyNow(anchor.key)];
    if (now === undefined) setSelection({ key, column: selection.column, vacated: keys.indexOf(key) });
    else if (now !== key || anchorNow !== anchor?.key)
      setSelection({ ...selection, key: now, anchor: anchor && { ...anchor, key: anchorNow ?? now } });
  });

  const visit = useVisit();
  useEffect(() => {
    const [key, ...inside] = table.locate(visit?.show?.replace(/^side\/\w+/, "") ?? "");
    if (key) setSelection({ key, column: columnAt(columns, inside) });
  }, [visit]);
  return [selection, setSelection];
}
