import { Copy, Pencil, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { useDocument, useValue } from "../../document/hooks";
import { below, type Json, keysOf, memberOf } from "../../document/json";
import { rename } from "../../document/rename";
import { useIdentity } from "../../document/selection";
import type { Cell, Column } from "../../grid/cells";
import { Grid } from "../../grid/Grid";
import { SheetButtons } from "../../grid/Sheets";
import { placeOf, selectedKeys } from "../../grid/selection";
import { useOrder } from "../../grid/useOrder";
import { useSelection } from "../../grid/useSelection";
import { fileTab, hrefOf } from "../../session/route";
import { Button } from "../../ui/Button";
import { ask } from "../../ui/Dialog";
import { count, freeName } from "../../ui/format";
import { Section } from "../../ui/Section";
import { Split } from "../../ui/Split";
import { cellIn, columnsOf, type DataColumn } from "./columns";
import { Form } from "./Form";
import { nodeAt } from "./outline";
import type { Table } from "./table";

/** Fields that the schema doesn't name get a column when one of this many first rows has them. */
const SAMPLED_ROWS = 500;

function nextKey(keys: string[], model = "row"): string {
  const isNumeric = keys.length > 0 && keys.every((key) => /^\d+$/.test(key));
  return isNumeric
    ? String(keys.reduce((most, key) => Math.max(most, Number(key)), 0) + 1)
    : freeName(model, keys, "_");
}

/** What a file has around its table, such as a version. */
function Surroundings({ table: { outline, at } }: { table: Table }): ReactNode {
  const [wrapped] = keysOf(at);
  const node = nodeAt(outline, outline.root);
  const keys = [...Object.keys(useValue("") ?? {}), ...node.properties.map(({ key }) => key)];
  if (keys.every((key) => key === wrapped || key === "$schema")) return null;
  return (
    <Section title="File">
      <Form outline={outline} at="" node={node} hidden={wrapped} />
    </Section>
  );
}

export function DataTable({ table }: { table: Table }): ReactNode {
  const document = useDocument();
  const container = useValue(table.at);
  const { index, outline } = table;
  const isNumbered = index.places !== undefined && index.field === undefined;
  const rowOf = (key: string): Json | undefined =>
    memberOf(container, index.places ? String(index.places.get(key)) : key);
  const rows = useMemo(() => table.rowsOf(index), [table, index]);
  const columns = useMemo((): Column[] => {
    const samples = index.keys.slice(0, SAMPLED_ROWS).map((key) => rowOf(key) ?? null);
    const fields = columnsOf(outline, samples, index.field);
    const usual = index.field ?? (isNumbered ? "row" : "key");
    const id = fields.some((field) => field.id.toLowerCase() === usual) ? `${usual} of row` : usual;
    return [{ id, title: id, width: isNumbered ? 72 : 160, type: "fixed" }, ...fields];
  }, [outline, index]);
  const [search, setSearch] = useState("");

  const cellOf = (key: string, column: Column): Cell =>
    column.type === "fixed" ? { value: key } : cellIn(rowOf(key), column as DataColumn);
  const order = useOrder(index.keys, columns, cellOf, search);
  const [selection, setSelection] = useSelection(columns, order, rows);
  const chosen = order.keys[placeOf(order.keys, selection).row];
  const selected = selectedKeys(order.keys, selection);
  const at = rows.pointerOf(chosen ?? "");
  const identity = useIdentity(at);

  function add(key: string, model?: string): void {
    table.add(key, model === undefined ? undefined : rowOf(model));
    setSearch("");
    setSelection({ key, column: selection.column });
  }

  const askToAdd = (title: string, model?: string): unknown =>
    isNumbered
      ? add(String(index.keys.length + 1), model)
      : ask({
          title,
          fields: [{ name: "key", label: "Key", value: nextKey(index.keys, model), isRequired: true }],
          action: "Add",
          submit: ({ key = "" }) => add(key, model),
        });

  function askToRename(key: string): Promise<boolean> {
    const row = document.pin(at);
    return ask({
      title: `Rename ${key}`,
      fields: [{ name: "to", label: "New key", value: key, isRequired: true, hint: "Whatever refers to it follows." }],
      action: "Rename",
      submit: ({ to = "" }) =>
        rename({ path: document.path, pointer: index.field === undefined ? row() : below(row(), index.field), to }),
    });
  }

  const renaming = chosen !== undefined && !isNumbered && (
    <Button icon={Pencil} label="Rename the row…" onClick={() => askToRename(chosen)} />
  );
  const pane = (
    <div className="scroll">
      {chosen !== undefined && (
        <Section title={isNumbered ? `Row ${chosen}` : chosen} actions={renaming}>
          <Form key={identity} outline={outline} at={at} node={nodeAt(outline, outline.row)} hidden={index.field} />
        </Section>
      )}
      {table.at !== "" && <Surroundings table={table} />}
    </div>
  );
  return (
    <Split name="the row's fields" side="right" size={340} pane={pane}>
      <div className="toolbar">
        <input
          type="search"
          aria-label="Search rows"
          placeholder={`Search ${count(index.keys.length, "row")}`}
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
        <Button look="quiet" icon={Plus} onClick={() => askToAdd("New row")}>
          Add row
        </Button>
        <Button
          icon={Copy}
          label="Duplicate the row"
          disabled={chosen === undefined}
          onClick={() => askToAdd(`Copy of ${chosen}`, chosen)}
        />
        <Button
          icon={Trash2}
          label={`Delete ${count(selected.length, "row")}`}
          disabled={chosen === undefined}
          onClick={() => table.remove(selected)}
        />
        <span className="grow" />
        {outline.schema && <a href={hrefOf(fileTab(outline.schema))}>Schema</a>}
        <SheetButtons rows="entries" />
      </div>
      <Grid
        label={`Rows of ${document.path}`}
        columns={columns}
        order={order}
        cellOf={cellOf}
        selection={selection}
        onSelect={setSelection}
        table={rows}
      />
    </Split>
  );
}
