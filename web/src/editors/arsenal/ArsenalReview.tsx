// What a change does to each weapon's balance, as the range measures it.
import type { ReactNode } from "react";
import type { Schemas } from "../../api/client";
import type { ReviewProps } from "../../document/review";
import type { Version } from "../../project/versions";
import type { ProjectLibrary } from "../../runtime/ProjectLibrary";
import { askAbout, useLibrary, useRuntime } from "../../runtime/questions";
import { count, round } from "../../ui/format";
import { Loaded, useLoad } from "../../ui/Loaded";
import { Table } from "../../ui/Table";
import { MEASURES, type Measure } from "./measures";

type Row = Schemas["WeaponBalance"];

async function measure(library: ProjectLibrary, version: Version, path: string): Promise<Map<string, Row>> {
  const report = version.has(path) && (await askAbout<Schemas["BalanceReport"]>(library, path, { route: "balance" }));
  return new Map(report ? report.weapons.map((row) => [row.weapon, row]) : []);
}

function Change({
  before,
  after,
  measure: { name, beyond },
}: {
  before?: Row;
  after?: Row;
  measure: Measure;
}): ReactNode {
  const [was, now] = [before?.[name], after?.[name]];
  const show = (value?: number | null): string =>
    value === undefined ? "none" : `${value === null ? beyond : round(value, 2)}`;
  if (show(was) === show(now)) return <span className="dim figure">{show(now)}</span>;
  const percent = was && typeof now === "number" ? round((now / was - 1) * 100, 1) : 0;
  return (
    <span className="row figure">
      {show(was)} → {show(now)}
      {percent !== 0 && (
        <span className={`badge ${percent > 0 === (name !== "timeToKill") ? "good" : "warning"}`}>
          {percent > 0 ? `+${percent}` : `−${-percent}`}%
        </span>
      )}
    </span>
  );
}

export default function ArsenalReview({ path, before, after }: ReviewProps): ReactNode {
  useRuntime();
  const [older, newer] = [useLibrary(before), useLibrary(after)];
  const load = useLoad(
    () => Promise.all([measure(older, before, path), measure(newer, after, path)]),
    [older, newer, path],
  );
  return (
    <Loaded load={load}>
      {([was, now]) => {
        const keys = [...new Set([...now.keys(), ...was.keys()])];
        const changed = keys.filter((key) =>
          MEASURES.some(({ name }) => was.get(key)?.[name] !== now.get(key)?.[name]),
        );
        const columns = MEASURES.map((each) => [
          each.title,
          (key: string) => <Change before={was.get(key)} after={now.get(key)} measure={each} />,
        ]);
        return (
          <>
            <Table
              label="Balance before and after"
              items={changed}
              keyOf={(key) => key}
              columns={{ weapon: (key) => key, ...Object.fromEntries(columns) }}
              empty={null}
            />
            <p className="dim">
              Simulated against a dummy with 100 health, with no upgrades.{" "}
              {changed.length < keys.length && `It is the same for ${count(keys.length - changed.length, "weapon")}.`}
            </p>
          </>
        );
      }}
    </Loaded>
  );
}
