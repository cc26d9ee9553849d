import { Boxes, ListChecks, Plus, Trash2, TriangleAlert } from "lucide-react";
import { lazy, type ReactNode, useMemo, useState } from "react";
import type { Schemas } from "../../api/client";
import { useCall, useDocument, useValue } from "../../document/hooks";
import { asObject, below, without } from "../../document/json";
import { applyEdits } from "../../grid/apply";
import type { Cell, Column } from "../../grid/cells";
import { Grid } from "../../grid/Grid";
import { SheetButtons } from "../../grid/Sheets";
import { StrayFields } from "../../grid/StrayFields";
import { placeOf, selectedKeys } from "../../grid/selection";
import { useOrder } from "../../grid/useOrder";
import { useSelection } from "../../grid/useSelection";
import { Button } from "../../ui/Button";
import { ask } from "../../ui/Dialog";
import { count } from "../../ui/format";
import { Boundary } from "../../ui/Loaded";
import { Empty } from "../../ui/Notice";
import { Split } from "../../ui/Split";
import { BULK_ACTIONS, bulkEdits } from "./bulk";
import { COLUMNS, cellOf, keyOf } from "./rows";

const ShapeView = lazy(() => import("./ShapeView"));
const SETTINGS = COLUMNS.filter(({ type }) => type !== "fixed");

export default function ModelSettingsEditor(): ReactNode {
  const document = useDocument();
  const given = asObject(useValue(""));
  const listed = useMemo(() => Object.keys(given), [given]);
  // The reply grows with the file, so for a long one it waits until the user pauses. Given values show at once.
  const page = useCall<Schemas["ModelPage"]>({ route: "models", query: { limit: 1e6 } }, 100 + listed.length / 8).value;
  const models = useMemo(() => new Map(page?.items.map((model) => [keyOf(model), model])), [page]);
  const leftOut = useMemo(() => new Set(page?.leftOut), [page]);
  const [search, setSearch] = useState("");
  const [onlyLeftOut, setOnlyLeftOut] = useState(false);

  const all = useMemo(() => {
    const unlisted = [...models].filter(([key, { status }]) => status === "unlisted" && !Object.hasOwn(given, key));
    return [...listed, ...unlisted.map(([key]) => key)].filter((key) => !onlyLeftOut || leftOut.has(key));
  }, [given, listed, models, leftOut, onlyLeftOut]);
  const cell = (key: string, column: Column): Cell => cellOf(given, models, key, column);
  const order = useOrder(all, COLUMNS, cell, search);
  const [selection, setSelection] = useSelection(COLUMNS, order);
  const chosen = order.keys[placeOf(order.keys, selection).row] ?? "";
  const selected = selectedKeys(order.keys, selection);

  const askToAdd = (): Promise<boolean> =>
    ask({
      title: "New model",
      fields: [
        {
          name: "id",
          label: "Model id",
          type: "number",
          isRequired: true,
          hint: "A server's own models have negative ones.",
        },
        { name: "name", label: "Name", hint: "A model file with this stem gives its sizes and its material." },
      ],
      action: "Add",
      submit({ id, name }) {
        const key = String(Number(id));
        if (document.get(below("", key)) !== undefined) throw new Error(`Model ${key} is in the file already.`);
        document.set(below("", key), name ? { name } : {});
        setSearch("");
        setSelection({ key, column: 2 });
      },
    });

  const askToEditAll = (): Promise<boolean> =>
    ask({
      title: "Bulk edit",
      fields: [
        {
          name: "rows",
          label: "Models",
          options: [
            { value: "selected", label: `The ${count(selected.length, "selected model")}` },
            { value: "shown", label: `All ${order.keys.length.toLocaleString("en")} that the table shows` },
          ],
        },
        {
          name: "id",
          label: "Setting",
          value: selection.column > 1 ? COLUMNS[selection.column]?.id : "mass",
          options: SETTINGS.map(({ id, title }) => ({ value: id, label: title })),
        },
        { name: "action", label: "Change", options: BULK_ACTIONS },
        { name: "text", label: "Value" },
      ],
      action: "Apply",
      submit({ rows, id, action = "", text = "" }) {
        const column = SETTINGS.find((each) => each.id === id) as Column;
        // A colleague may have changed or deleted some while the dialog was open.
        const now = asObject(document.get(""));
        const bulk = (rows === "shown" ? order.keys : selected).filter((key) => key in now || !(key in given));
        applyEdits(
          document,
          bulkEdits(bulk, column, action, text, (key) => cellOf(now, models, key, column).value),
        );
      },
    });

  function markOf(key: string): ReactNode {
    if (leftOut.has(key)) return <span className="badge warning">left out</span>;
    return !Object.hasOwn(given, key) && <span className="badge dim">unlisted</span>;
  }

  const model = models.get(chosen);
  const isYUp = useMemo(() => Boolean(page?.items.some(({ geometry }) => geometry?.file)), [page]);
  const view = (
    <Boundary>
      <ShapeView id={chosen} model={model} isLeftOut={leftOut.has(chosen)} isUsuallyYUp={isYUp} />
    </Boundary>
  );
  return (
    <Split name="the model's view" side="right" size={380} pane={view}>
      <div className="toolbar">
        <input
          type="search"
          size={17}
          aria-label="Search models"
          placeholder={`Search ${count(all.length, "model")}`}
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
        <Button icon={Plus} label="Add a model" onClick={askToAdd} />
        <Button
          icon={Trash2}
          label={`Remove ${count(selected.length, "model")}`}
          disabled={!chosen}
          onClick={() => document.set("", without(document.get(""), selected))}
        />
        <Button look="quiet" icon={ListChecks} disabled={!chosen} onClick={askToEditAll}>
          Bulk edit
        </Button>
        {(leftOut.size > 0 || onlyLeftOut) && (
          <Button
            look="quiet"
            icon={TriangleAlert}
            aria-pressed={onlyLeftOut}
            onClick={() => setOnlyLeftOut(!onlyLeftOut)}
          >
            {leftOut.size} left out
          </Button>
        )}
        <span className="clip grow hint">
          <span className="estimate">≈ estimate</span> · <span className="dim">default</span>
        </span>
        <SheetButtons rows="models" />
      </div>
      {order.keys.length === 0 && search ? (
        <Empty icon={Boxes} title="No model matches" />
      ) : (
        <Grid
          label="Models"
          columns={COLUMNS}
          order={order}
          cellOf={cell}
          markOf={markOf}
          selection={selection}
          onSelect={setSelection}
        />
      )}
      <StrayFields columns={COLUMNS} first={chosen} />
    </Split>
  );
}
