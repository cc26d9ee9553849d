// A weapon's place in the upgrade tree.
import type { ReactNode } from "react";
import type { Schemas } from "../../api/client";
import { Field } from "../../document/fields";
import { useCall, useDocument, useValue } from "../../document/hooks";
import { asList, asObject, asText, type Json, withValue } from "../../document/json";
import { useRetyping } from "../../document/selection";
import { NumberInput } from "../../ui/NumberInput";
import { Section } from "../../ui/Section";
import { entriesOf, upgradesWithout } from "./edits";

const TREE = "side/upgrades";

/** A choice is "out", "first", or a key after ">". */
function placed(upgrades: Json[], weapon: string, choice: string): Json[] {
  if (choice === "out") return upgradesWithout(upgrades, [weapon]);
  const index = upgrades.findIndex((each) => asObject(each).weapon === weapon);
  const { after: _, ...rest } = asObject(upgrades[index]);
  const upgrade = { ...rest, weapon, ...(choice.startsWith(">") && { after: choice.slice(1) }) };
  return index < 0 ? [...upgrades, upgrade] : upgrades.with(index, upgrade);
}

export function UpgradeFields({ weapon }: { weapon: string }): ReactNode {
  const document = useDocument();
  const own = useValue(TREE);
  // A side file with no tree has the usual one. An edit writes all of that out, as a tree in the file replaces it.
  const usual = useCall<Schemas["UpgradeTree"]>(own === undefined && { route: "upgrades" }).value;
  const upgrades = own === undefined ? usual && entriesOf(usual) : [...asList(own)];
  const index = upgrades?.findIndex((each) => asObject(each).weapon === weapon) ?? -1;
  const at = `${TREE}/${index < 0 ? upgrades?.length : index}`;
  const { after, cost } = asObject(upgrades?.[index]);
  const parents = new Set([...(upgrades ?? []).map((each) => asText(asObject(each).weapon)), asText(after)]);
  const retype = useRetyping(TREE, upgrades);
  return (
    <Section title="Upgrade">
      <Field at={`${at}/after`} label="Unlocked">
        {(props) => (
          <select
            {...props}
            disabled={!upgrades}
            value={index < 0 ? "out" : after ? `>${after}` : "first"}
            onChange={({ target }) => retype((tree) => placed([...asList(tree)], weapon, target.value))}
          >
            <option value="out">Not in the tree</option>
            <option value="first">From the start</option>
            {[...parents]
              .filter((key) => key && key !== weapon)
              .map((key) => (
                <option key={key} value={`>${key}`}>
                  After {key}
                </option>
              ))}
          </select>
        )}
      </Field>
      {index >= 0 && (
        <Field at={`${at}/cost`} label="Cost">
          {(props) => (
            <NumberInput
              {...props}
              value={cost}
              fallback={0}
              onChange={(next) => document.set(TREE, withValue(upgrades, `/${index}/cost`, next), `${at}/cost`)}
            />
          )}
        </Field>
      )}
    </Section>
  );
}
