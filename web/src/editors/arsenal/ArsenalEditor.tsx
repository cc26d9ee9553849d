import { ChartBar, Copy, Crosshair, GitFork, Pencil, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import type { Schemas } from "../../api/client";
import { useDocument, useDocumentState, useValue } from "../../document/hooks";
import { asObject, below, type Json, keysOf } from "../../document/json";
import { useIdentity } from "../../document/selection";
import type { Cell, Column } from "../../grid/cells";
import { Grid } from "../../grid/Grid";
import { SheetButtons } from "../../grid/Sheets";
import { StrayFields } from "../../grid/StrayFields";
import { placeOf, selectedKeys } from "../../grid/selection";
import { useOrder } from "../../grid/useOrder";
import { useSelection } from "../../grid/useSelection";
import { useAnswer, useRuntime } from "../../runtime/questions";
import { Button, Segments } from "../../ui/Button";
import { ask } from "../../ui/Dialog";
import { count, freeName } from "../../ui/format";
import { Loaded } from "../../ui/Loaded";
import { Empty } from "../../ui/Notice";
import { Split } from "../../ui/Split";
import { AttackFields } from "./AttackFields";
import { Balance } from "./Balance";
import { COLUMNS } from "./columns";
import { addWeapon, removeWeapons, renameWeapon } from "./edits";
import { Range } from "./Range";
import { Upgrades } from "./Upgrades";
import "./arsenal.css";

const VIEWS = [
  { value: "range", label: "Firing range", icon: Crosshair },
  { value: "balance", label: "Balance", icon: ChartBar },
  { value: "upgrades", label: "Upgrades", icon: GitFork },
] as const;

export default function ArsenalEditor(): ReactNode {
  useRuntime();
  const document = useDocument();
  const given = asObject(useValue(""));
  const resolved = useAnswer<Schemas["ResolvedArsenal"]>({ route: "resolved" }, true);
  const weapons = useMemo(() => new Map(resolved.value?.weapons.map((each) => [each.key, each])), [resolved.value]);
  const [search, setSearch] = useState("");
  const [view, setView] = useState<(typeof VIEWS)[number]["value"]>("range");

  function cellOf(key: string, { id }: Column): Cell {
    const value = id === "key" ? key : asObject(given[key])[id];
    const usual = asObject(weapons.get(key))[id];
    return value === undefined && typeof usual === "number" ? { value: usual, source: "default" } : { value };
  }
  const order = useOrder(Object.keys(given), COLUMNS, cellOf, search);
  const [selection, setSelection] = useSelection(COLUMNS, order);
  const chosen = order.keys[placeOf(order.keys, selection).row];
  const choose = (key: string): void => setSelection({ key, column: selection.column });
  const selected = selectedKeys(order.keys, selection);

  const askToAdd = (title: string, wanted: string, fields: Json, model?: string): Promise<boolean> =>
    ask({
      title,
      fields: [{ name: "key", label: "Key", value: freeName(wanted, Object.keys(given), "_"), isRequired: true }],
      action: "Add",
      async submit({ key = "" }) {
        if (document.get(below("", key)) !== undefined) throw new Error(`There is a weapon ${key} already.`);
        await addWeapon(document, key, fields, model);
        setSearch("");
        choose(key);
      },
    });

  const askToRename = (key: string, at = document.pin(below("", key))): Promise<boolean> =>
    ask({
      title: `Rename ${key}`,
      text: <p className="dim">Its attack and its upgrades follow. Keys in a game's own code don't.</p>,
      fields: [{ name: "to", label: "Key", value: key, isRequired: true }],
      action: "Rename",
      async submit({ to = "" }) {
        const [from = ""] = keysOf(at());
        if (!to.trim()) throw new Error("A weapon needs a key.");
        if (to.trim() !== from) await renameWeapon(document, from, to.trim());
        setSearch("");
        choose(to.trim());
      },
    });

  const views = <Segments label="Tool" options={VIEWS} value={view} onChange={setView} />;
  const weapon = weapons.get(chosen ?? "");
  const identity = useIdentity(below("", chosen ?? ""));
  const isFaulty = useDocumentState(({ diagnostics }) =>
    diagnostics.some(({ severity, pointer }) => severity === "error" && keysOf(pointer)[0] === chosen),
  );
  const tools = (
    <Split
      name="the attack's fields"
      side="right"
      size={280}
      pane={<AttackFields key={identity} weapon={chosen} resolved={weapon} />}
    >
      {view === "balance" ? (
        <Balance views={views} chosen={chosen} choose={choose} />
      ) : view === "upgrades" ? (
        <Upgrades views={views} weapons={weapons} chosen={chosen} choose={choose} />
      ) : (
        <Loaded load={resolved.value ? { ...resolved, fault: undefined } : resolved}>
          {(arsenal) =>
            arsenal && weapon ? (
              <Range views={views} arsenal={arsenal} weapon={weapon} />
            ) : (
              <Empty
                icon={Crosshair}
                title={isFaulty ? `${chosen} has errors to mend first` : "There is no weapon to fire"}
              />
            )
          }
        </Loaded>
      )}
    </Split>
  );
  return (
    <Split name="the arsenal's tools" side="bottom" size={Math.round(innerHeight * 0.47)} pane={tools}>
      <div className="toolbar">
        <input
          type="search"
          aria-label="Search weapons"
          placeholder="Search weapons"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
        <Button
          look="quiet"
          icon={Plus}
          onClick={() =>
            askToAdd("New weapon", "WEAPON", { slotType: "ranged", damage: 10, weaponSpeed: 15, weaponDuration: 80 })
          }
        >
          Add weapon
        </Button>
        <Button
          icon={Copy}
          label="Duplicate the weapon"
          disabled={!chosen}
          onClick={() => chosen && askToAdd(`Copy of ${chosen}`, chosen, given[chosen] ?? {}, chosen)}
        />
        <Button
          icon={Pencil}
          label="Rename the weapon"
          disabled={!chosen}
          onClick={() => chosen && askToRename(chosen)}
        />
        <Button
          icon={Trash2}
          label={`Delete ${count(selected.length, "weapon")}`}
          disabled={!chosen}
          onClick={() => removeWeapons(document, selected)}
        />
        <span className="dim clip grow hint">
          Type in a cell, or paste from a spreadsheet. Grey values are defaults.
        </span>
        <SheetButtons rows="weapons" />
      </div>
      <Grid
        label="Weapons"
        columns={COLUMNS}
        order={order}
        cellOf={cellOf}
        selection={selection}
        onSelect={setSelection}
      />
      <StrayFields columns={COLUMNS} first={chosen} />
    </Split>
  );
}
