import { useEffect, useState } from "react";
import { useVisit } from "../document/hooks";
import { keysOf } from "../document/json";
import type { Column } from "./cells";
import type { Selection } from "./selection";

/** A grid's selection, which goes to the cell that a link to the document points at. */
export function useSelection(columns: Column[]): [Selection, (selection: Selection) => void] {
  const [selection, setSelection] = useState<Selection>({ key: "", column: 1 });
  const visit = useVisit();
  useEffect(() => {
    const [key, field] = keysOf(visit?.show?.replace(/^side\/\w+/, "") ?? "");
    if (key)
      setSelection({
        key,
        column: Math.max(
          columns.findIndex(({ id }) => id === field),
          0,
        ),
      });
  }, [visit, columns]);
  return [selection, setSelection];
}
