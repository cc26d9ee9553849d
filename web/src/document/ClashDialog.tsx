import { type ReactNode, useState } from "react";
import type { Schemas } from "../api/client";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import "./document.css";

export type Side = "mine" | "theirs";

interface ClashDialogProps {
  title: string;
  /** What each side is called. */
  sides: Record<Side, string>;
  conflicts: Schemas["MergeConflict"][];
  /** Gets a side for each conflict's id. */
  settle: (choices: Record<string, Side>) => unknown;
  close: () => void;
}

function show(value: unknown): string {
  if (value === undefined) return "(not there)";
  return typeof value === "string" ? value : JSON.stringify(value, null, 2);
}

export function ClashDialog({ title, sides, conflicts, settle, close }: ClashDialogProps): ReactNode {
  const [choices, setChoices] = useState<Record<string, Side>>({});
  const chooseAll = (side: Side): void => setChoices(Object.fromEntries(conflicts.map(({ id }) => [id, side])));
  return (
    <Dialog title={title} isWide onClose={close}>
      <p className="dim">Everything else merges by itself. Choose what to keep here.</p>
      {conflicts.map((conflict) => (
        <fieldset key={conflict.id} className="clash">
          <legend>
            <strong>{conflict.label}</strong>{" "}
            <span className="dim">
              {conflict.reason === "changed" ? `was ${show(conflict.base).slice(0, 80)}` : conflict.message}
            </span>
          </legend>
          {(Object.keys(sides) as Side[]).map((side) => (
            <label key={side}>
              <span className="row">
                <input
                  type="radio"
                  name={conflict.id}
                  checked={choices[conflict.id] === side}
                  onChange={() => setChoices({ ...choices, [conflict.id]: side })}
                />
                {sides[side]}
              </span>
              <pre>{show(conflict[side]).slice(0, 4000)}</pre>
            </label>
          ))}
        </fieldset>
      ))}
      <div className="form-actions">
        <Button look="quiet" onClick={() => chooseAll("mine")}>
          All {sides.mine.toLowerCase()}
        </Button>
        <Button look="quiet" onClick={() => chooseAll("theirs")}>
          All {sides.theirs.toLowerCase()}
        </Button>
        <span className="grow" />
        <Button onClick={close}>Later</Button>
        <Button
          look="primary"
          disabled={conflicts.some(({ id }) => !choices[id])}
          onClick={() => settle(Object.fromEntries(conflicts.map(({ id }) => [id, choices[id] ?? "mine"])))}
        >
          Merge
        </Button>
      </div>
    </Dialog>
  );
}
