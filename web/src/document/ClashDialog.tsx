import { type ReactNode, useState } from "react";
import type { Schemas } from "../api/client";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { useDocument } from "./hooks";

const SIDES = { mine: "Yours", theirs: "Theirs" } as const;
type Side = keyof typeof SIDES;

function show(value: unknown): string {
  if (value === undefined) return "(not there)";
  return typeof value === "string" ? value : JSON.stringify(value, null, 2);
}

export function ClashDialog({ conflicts }: { conflicts: Schemas["MergeConflict"][] }): ReactNode {
  const document = useDocument();
  const [choices, setChoices] = useState<Record<string, Side>>({});
  const chooseAll = (side: Side): void => setChoices(Object.fromEntries(conflicts.map(({ id }) => [id, side])));
  return (
    <Dialog title="Someone else changed the same values" isWide onClose={() => document.showClash(false)}>
      <p className="dim">Everything else merges by itself. Choose what to keep here.</p>
      {conflicts.map((conflict) => (
        <fieldset key={conflict.id} className="clash">
          <legend>
            <strong>{conflict.label}</strong>{" "}
            <span className="dim">
              {conflict.reason === "changed" ? `was ${show(conflict.base).slice(0, 80)}` : conflict.message}
            </span>
          </legend>
          {(Object.keys(SIDES) as Side[]).map((side) => (
            <label key={side}>
              <span className="row">
                <input
                  type="radio"
                  name={conflict.id}
                  checked={choices[conflict.id] === side}
                  onChange={() => setChoices({ ...choices, [conflict.id]: side })}
                />
                {SIDES[side]}
              </span>
              <pre>{show(conflict[side]).slice(0, 4000)}</pre>
            </label>
          ))}
        </fieldset>
      ))}
      <div className="form-actions">
        <Button look="quiet" onClick={() => chooseAll("mine")}>
          All yours
        </Button>
        <Button look="quiet" onClick={() => chooseAll("theirs")}>
          All theirs
        </Button>
        <span className="grow" />
        <Button onClick={() => document.showClash(false)}>Later</Button>
        <Button
          look="primary"
          disabled={conflicts.some(({ id }) => !choices[id])}
          onClick={() => document.settle(Object.fromEntries(conflicts.map(({ id }) => [id, choices[id] ?? "mine"])))}
        >
          Merge
        </Button>
      </div>
    </Dialog>
  );
}
