// Shows what a sheet would change, and then makes that an edit. The server reads the CSV.
import { type ReactNode, useState } from "react";
import { type Diagnostic, Refusal } from "../api/client";
import { useDocument, useDocumentState } from "../document/hooks";
import { keysOf, valueAt } from "../document/json";
import type { Operation } from "../document/patch";
import type { Call } from "../document/requests";
import { tell } from "../ui/attempt";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { count } from "../ui/format";
import { Loaded, useLoad } from "../ui/Loaded";
import { ToneIcon } from "../ui/Notice";
import { Table } from "../ui/Table";
import { textOf } from "./cells";
import { EncodingChoice } from "./EncodingChoice";

export interface Sheet {
  name: string;
  base64: string;
}

interface Preview {
  call: Call;
  changes: { path: string; row: string; column: string; now: string; next: string }[];
  findings: Diagnostic[];
}

const DECIMAL_MARKS = { "": "As the sheet's numbers show", point: "Point, as in 1.5", comma: "Comma, as in 1,5" };
const MOST_SHOWN = 500;

/** For each line of the file, its row in a spreadsheet. A cell in quotes may have several lines. */
function rowsOfLines(base64: string): number[] {
  let [row, quotes] = [0, 0];
  return atob(base64)
    .split("\n")
    .map((line) => {
      if (quotes % 2 === 0) row++;
      quotes += line.split('"').length - 1;
      return row;
    });
}

function SheetFindings({ sheet, findings }: { sheet: Sheet; findings: Diagnostic[] }): ReactNode {
  if (findings.length === 0) return null;
  const rows = rowsOfLines(sheet.base64);
  return (
    <ul className="findings" aria-label="Remarks on the sheet">
      {findings.slice(0, MOST_SHOWN).map(({ severity, line, column, message }) => (
        <li key={`${line} ${column} ${message}`} className={severity}>
          <ToneIcon tone={severity} /> Row {rows[line - 1] ?? line}: {message}
        </li>
      ))}
    </ul>
  );
}

/** `rows` is what the rows are, such as "weapons". */
export function ImportDialog({ sheet, rows, close }: { sheet: Sheet; rows: string; close: () => void }): ReactNode {
  const document = useDocument();
  const work = useDocumentState((state) => state.work);
  const [decimal, setDecimal] = useState("");
  const [encoding, setEncoding] = useState("");
  const [removes, setRemoves] = useState(false);
  const method = removes ? "PUT" : "PATCH";

  function changeOf(operation: Operation): Preview["changes"][number] {
    const [row = "", ...field] = keysOf(operation.path);
    const now = textOf(valueAt(work.main.value, operation.path));
    const next = operation.op === "remove" ? "(removed)" : textOf(operation.value);
    return { path: operation.path, row, column: field.join(".") || "(whole row)", now, next };
  }

  const preview = useLoad(async (): Promise<Preview> => {
    const query = { ...(decimal && { decimal }), ...(encoding && { encoding }) };
    const call: Call = { method, route: "csv", base64: sheet.base64, query };
    try {
      const { result, notes } = await document.callWithNotes<Operation[]>(call);
      return { call, changes: result.map(changeOf), findings: notes };
    } catch (fault) {
      if (!(fault instanceof Refusal && fault.problem.diagnostics?.length)) throw fault;
      return { call, changes: [], findings: fault.problem.diagnostics };
    }
  }, [work, decimal, encoding, method]);

  const { call, changes = [], findings = [] } = preview.value ?? {};
  const asked = { decimal: "", encoding: "", ...call?.query };
  const isCurrent =
    !preview.fault && call?.method === method && asked.decimal === decimal && asked.encoding === encoding;
  const asksEncoding = encoding !== "" || findings.some(({ code }) => code === "encoding");

  async function take(): Promise<void> {
    if (call) await document.callEdit(call);
    close();
    tell(`Imported ${sheet.name}. Save to keep it.`);
  }

  return (
    <Dialog title={`Import ${sheet.name}`} isWide onClose={close}>
      <div className="row sheet-options">
        {asksEncoding && <EncodingChoice value={encoding} choose={setEncoding} />}
        <label className="row">
          Decimal mark
          <select value={decimal} onChange={({ target }) => setDecimal(target.value)}>
            {Object.entries(DECIMAL_MARKS).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
        </label>
        <label className="row">
          <input type="checkbox" checked={removes} onChange={({ target }) => setRemoves(target.checked)} />
          Remove {rows} that have no row
        </label>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section className="stack sheet-changes" aria-label="What it changes" tabIndex={0}>
        <Loaded load={preview}>
          {() => (
            <>
              <SheetFindings sheet={sheet} findings={findings} />
              <Table
                label="Changes"
                items={changes.slice(0, MOST_SHOWN)}
                keyOf={({ path }) => path}
                columns={{
                  row: ({ row }) => row,
                  column: ({ column }) => column,
                  now: ({ now }) => <span className="dim">{now}</span>,
                  becomes: ({ next }) => next,
                }}
                empty={findings.some(({ severity }) => severity === "error") ? null : "It changes nothing."}
              />
              {changes.length > MOST_SHOWN && <p className="dim">And {changes.length - MOST_SHOWN} more.</p>}
            </>
          )}
        </Loaded>
      </section>
      <div className="form-actions">
        <span className="dim grow">
          {changes.length > 0 && `${count(changes.length, "change")}, as one edit that you can undo.`}
        </span>
        <Button onClick={close}>Cancel</Button>
        <Button look="primary" disabled={!isCurrent || changes.length === 0} onClick={take}>
          Import
        </Button>
      </div>
    </Dialog>
  );
}
