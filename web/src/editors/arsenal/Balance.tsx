import { type ReactNode, useId, useState } from "react";
import type { Schemas } from "../../api/client";
import { useCall } from "../../document/hooks";
import { round } from "../../ui/format";
import { Loaded } from "../../ui/Loaded";
import { NumberInput } from "../../ui/NumberInput";
import { MEASURES, type Measure } from "./measures";

type Row = Schemas["WeaponBalance"];

function Bar({ rows, row, measure: { name, colour, beyond } }: { rows: Row[]; row: Row; measure: Measure }): ReactNode {
  // Both kinds of damage have one scale, so that they can be compared.
  const most = Math.max(...rows.map((each) => each[name === "sustainedDps" ? "burstDps" : name] ?? 0)) || 1;
  const value = row[name];
  return (
    <div className="bar">
      <span className={value === null ? "dim" : "figure"}>
        {value === null ? beyond : round(value, value < 10 ? 2 : 0)}
      </span>
      <i
        style={{ width: `calc((100% - 58px) * ${Math.min((value ?? 0) / most, 1)})`, background: `var(--${colour})` }}
      />
    </div>
  );
}

interface BalanceProps {
  views: ReactNode;
  chosen?: string;
  choose: (key: string) => void;
}

export function Balance({ views, chosen, choose }: BalanceProps): ReactNode {
  const id = useId();
  const [health, setHealth] = useState<number>();
  const [distance, setDistance] = useState<number>();
  const [by, setBy] = useState<Measure>(MEASURES[1]);
  const report = useCall<Schemas["BalanceReport"]>(
    { route: "balance", query: { ...(health && { health }), ...(distance && { distance }) } },
    300,
  );
  const rank = (row: Row): number => (row[by.name] ?? Number.MAX_VALUE) * (by.name === "timeToKill" ? 1 : -1);
  return (
    <>
      <div className="toolbar">
        {views} <span className="grow" />
        <label className="dim" htmlFor={`${id}-health`}>
          Dummy's health
        </label>
        <NumberInput
          id={`${id}-health`}
          style={{ width: 56 }}
          value={health}
          fallback={100}
          step={10}
          onChange={setHealth}
        />
        <label className="dim" htmlFor={`${id}-distance`}>
          Distance
        </label>
        <NumberInput
          id={`${id}-distance`}
          style={{ width: 56 }}
          value={distance}
          placeholder="best"
          onChange={setDistance}
        />
      </div>
      <Loaded load={report}>
        {(found) => (
          <div className="scroll">
            <table className="balance" aria-label="Balance, measured by simulation">
              <thead>
                <tr>
                  <th>Weapon</th>
                  {MEASURES.map((measure) => (
                    <th key={measure.name}>
                      <button
                        type="button"
                        className="choice"
                        aria-current={measure === by}
                        onClick={() => setBy(measure)}
                      >
                        <span className="clip">{measure.title}</span>
                      </button>
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {found?.weapons
                  .toSorted((a, b) => rank(a) - rank(b))
                  .map((row) => (
                    <tr key={row.weapon}>
                      <th scope="row">
                        <button
                          type="button"
                          className="choice"
                          aria-current={row.weapon === chosen}
                          onClick={() => choose(row.weapon)}
                        >
                          <span className="clip">{row.weapon}</span>
                        </button>
                      </th>
                      {MEASURES.map((measure) => (
                        <td key={measure.name}>
                          <Bar rows={found.weapons} row={row} measure={measure} />
                        </td>
                      ))}
                    </tr>
                  ))}
              </tbody>
            </table>
          </div>
        )}
      </Loaded>
    </>
  );
}
