// A misspelt field has no column, so it is mended here, under the table.
import type { ReactNode } from "react";
import type { Diagnostic } from "../api/client";
import { useDocument, useDocumentState } from "../document/hooks";
import { below, keysOf } from "../document/json";
import { Button } from "../ui/Button";
import { ask } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import { type Column, textOf } from "./cells";

const MOST_SHOWN = 3;

function StrayField({ finding: { pointer, message }, columns }: { finding: Diagnostic; columns: Column[] }): ReactNode {
  const document = useDocument();
  const [row = "", field] = keysOf(pointer);
  const suggested = /(?:Did you mean|write) "([^"]+)"[?.]$/.exec(message)?.[1];
  const names = new Set([suggested ?? [], columns.filter(({ type }) => type !== "fixed").map(({ id }) => id)].flat());
  const free = [...names].filter((name) => document.get(below("", row, name)) === undefined);

  const askToRename = (at: () => string): Promise<boolean> =>
    ask({
      title: `Rename "${field}" of ${row}`,
      fields: [{ name: "to", label: "Setting", options: free }],
      action: "Rename",
      submit: ({ to = "" }) => document.renameKey(at(), to),
    });

  const actions = (
    <>
      {suggested && free.includes(suggested) ? (
        <Button onClick={() => document.renameKey(pointer, suggested)}>Make it {suggested}</Button>
      ) : (
        <Button disabled={free.length === 0} onClick={() => askToRename(document.pin(pointer))}>
          Rename…
        </Button>
      )}
      <Button onClick={() => document.set(pointer, undefined)}>Remove it</Button>
    </>
  );
  return (
    <Notice tone="warning" actions={actions}>
      {row} has an unknown setting: <code>{`${field}: ${textOf(document.get(pointer)).slice(0, 40)}`}</code>
    </Notice>
  );
}

/** Those of the row `first` come first. */
export function StrayFields({ columns, first }: { columns: Column[]; first?: string }): ReactNode {
  const document = useDocument();
  const { diagnostics } = useDocumentState((state) => state);
  const isFirst = ({ pointer }: Diagnostic): number => Number(keysOf(pointer)[0] === first);
  return diagnostics
    .filter(({ code, pointer }) => (code === "unknown-key" || code === "key-case") && /^(\/[^/]*){2}$/.test(pointer))
    .filter(({ pointer }) => document.get(pointer) !== undefined)
    .sort((a, b) => isFirst(b) - isFirst(a))
    .slice(0, MOST_SHOWN)
    .map((finding) => <StrayField key={finding.pointer} finding={finding} columns={columns} />);
}
