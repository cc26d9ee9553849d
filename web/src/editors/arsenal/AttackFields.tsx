// What a weapon has beyond the table: its controller and its place in the tree, from the side file, and its sounds.
import { Crosshair } from "lucide-react";
import type { ReactNode } from "react";
import type { Schemas } from "../../api/client";
import { Field, NumberField, TextField } from "../../document/fields";
import { useDocument, useValue } from "../../document/hooks";
import { asList, asObject, asText, below } from "../../document/json";
import { isSound } from "../../project/paths";
import { usePaths } from "../../project/project";
import { Empty } from "../../ui/Notice";
import { Section } from "../../ui/Section";

type Weapon = Schemas["ArsenalWeapon"];

const CONTROLLERS = ["swing", "chargedSwing", "burst", "straight", "boomerang", "lob", "swarm", "homing", "drop"];
const NUMBERS = [
  ["distance", "Starts at", "World units from the player."],
  ["angle", "Off the aim", "Degrees, at the start."],
  ["spread", "Spread", "Degrees across the fan."],
  ["delay", "Delay", "Seconds before the first entity."],
  ["stagger", "Stagger", "Seconds from the first entity to the last."],
  ["acceleration", "Acceleration", "Added to the speed each tick."],
  ["radius", "Hit radius", "Of the circle that hits."],
  ["explosionDamage", "Blast damage", "Points that the blast takes from each target."],
  ["explosionRadius", "Blast radius", "0 for no explosion."],
] as const;
const CUES = ["start", "mid", "stop"];

function UpgradeFields({ weapon, all }: { weapon: string; all: string[] }): ReactNode {
  const document = useDocument();
  const upgrades = asList(useValue("side/upgrades"));
  const index = upgrades.findIndex((each) => asObject(each).weapon === weapon);
  const at = `side/upgrades/${index < 0 ? upgrades.length : index}`;

  /** A choice is "out", "first", or a key after ">". */
  function place(choice: string): void {
    const { after: _, ...rest } = asObject(upgrades[index]);
    const upgrade = { ...rest, weapon, ...(choice.startsWith(">") && { after: choice.slice(1) }) };
    document.set(
      "side/upgrades",
      upgrades.toSpliced(index < 0 ? upgrades.length : index, 1, ...(choice === "out" ? [] : [upgrade])),
    );
  }

  const after = asText(asObject(upgrades[index]).after);
  return (
    <Section title="Upgrade">
      <Field at={`${at}/after`} label="Unlocked">
        {(props) => (
          <select
            {...props}
            value={index < 0 ? "out" : after ? `>${after}` : "first"}
            onChange={(event) => place(event.target.value)}
          >
            <option value="out">Not in the tree</option>
            <option value="first">From the start</option>
            {all
              .filter((key) => key !== weapon)
              .map((key) => (
                <option key={key} value={`>${key}`}>
                  After {key}
                </option>
              ))}
          </select>
        )}
      </Field>
      {index >= 0 && <NumberField at={`${at}/cost`} label="Cost" fallback={0} />}
    </Section>
  );
}

interface AttackFieldsProps {
  /** Its key. */
  weapon?: string;
  /** The server's reading of it, which lags behind a new key. */
  resolved?: Weapon;
  all: string[];
}

export function AttackFields({ weapon, resolved, all }: AttackFieldsProps): ReactNode {
  const sounds = usePaths(isSound);
  if (weapon === undefined) return <Empty icon={Crosshair} title="No weapon is selected" />;
  const at = below("side/weapons", weapon);
  return (
    <div className="scroll">
      <Section title={`Attack of ${resolved?.name ?? weapon}`}>
        <TextField
          at={`${at}/controller`}
          label="Controller"
          fallback={resolved?.attack.controller}
          suggestions={CONTROLLERS}
        />
        {NUMBERS.map(([name, label, hint]) => (
          <NumberField
            key={name}
            at={`${at}/${name}`}
            label={label}
            hint={hint}
            fallback={resolved?.attack[name]}
            step={0.1}
          />
        ))}
      </Section>
      <UpgradeFields weapon={weapon} all={all} />
      <Section title="Sounds">
        {[...new Set([...CUES, ...(resolved?.sounds.map(({ cue }) => cue) ?? [])])].map((cue) => (
          <TextField
            key={cue}
            at={below("", weapon, "sound", "soundsMap", cue)}
            label={`On ${cue}`}
            suggestions={sounds}
          />
        ))}
      </Section>
    </div>
  );
}
