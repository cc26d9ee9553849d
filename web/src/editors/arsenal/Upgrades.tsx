import { GitFork } from "lucide-react";
import type { ReactNode } from "react";
import type { Schemas } from "../../api/client";
import { useCall } from "../../document/hooks";
import { Loaded } from "../../ui/Loaded";
import { Empty } from "../../ui/Notice";

type Upgrade = Schemas["UpgradeTree"]["upgrades"][number];

interface UpgradesProps {
  views: ReactNode;
  weapons: Map<string, Schemas["ArsenalWeapon"]>;
  chosen?: string;
  choose: (key: string) => void;
}

function Branch({ all, after, ...props }: UpgradesProps & { all: Upgrade[]; after: string | null }): ReactNode {
  const here = all.filter((each) => each.after === after);
  if (here.length === 0) return null;
  return (
    <ul>
      {here.map(({ weapon, cost }) => (
        <li key={weapon}>
          <button
            type="button"
            className="button"
            aria-pressed={weapon === props.chosen}
            onClick={() => props.choose(weapon)}
          >
            {props.weapons.get(weapon)?.name ?? weapon} {cost > 0 && <span className="badge dim figure">{cost}</span>}
          </button>
          <Branch all={all} after={weapon} {...props} />
        </li>
      ))}
    </ul>
  );
}

export function Upgrades(props: UpgradesProps): ReactNode {
  const tree = useCall<Schemas["UpgradeTree"]>({ route: "upgrades" });
  return (
    <>
      <div className="toolbar">{props.views}</div>
      <Loaded load={tree}>
        {(found) =>
          found?.upgrades.length ? (
            <section className="scroll upgrades" aria-label="Upgrade tree">
              <Branch all={found.upgrades} after={null} {...props} />
            </section>
          ) : (
            <Empty icon={GitFork} title="There is no upgrade tree yet">
              Pick a weapon, and say under Upgrade what unlocks it.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}
