// What a weapon has beyond the table: its controller and its place in the tree, from the side file, and its sounds.
import { Crosshair } from "lucide-react";
import type { ReactNode } from "react";
import type { Schemas } from "../../api/client";
import { NumberField, TextField } from "../../document/fields";
import { below } from "../../document/json";
import { isSound } from "../../project/paths";
import { usePaths } from "../../project/project";
import { Empty } from "../../ui/Notice";
import { Section } from "../../ui/Section";
import { UpgradeFields } from "./UpgradeFields";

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
const CUES = ["start", "mid", "end"];

interface AttackFieldsProps {
  /** Its key. */
  weapon?: string;
  /** The server's reading of it, which lags behind a new key. */
  resolved?: Weapon;
}

export function AttackFields({ weapon, resolved }: AttackFieldsProps): ReactNode {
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
      <UpgradeFields weapon={weapon} />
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
