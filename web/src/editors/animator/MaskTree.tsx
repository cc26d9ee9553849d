// A mask as the rig's tree of joints, with a share for each.
import { ListTree } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { useDocument, useValue } from "../../document/hooks";
import { asNumber, asObject, below, type Json, memberOf, without } from "../../document/json";
import { Button } from "../../ui/Button";
import { count } from "../../ui/format";
import { NumberInput } from "../../ui/NumberInput";
import { Section } from "../../ui/Section";
import { type BonesProps, namedBy, rowsOf, textsOf } from "./joints";

const toggled = (names: string[], name: string): string[] =>
  names.includes(name) ? names.filter((each) => each !== name) : [...names, name];

export function MaskTree({ at, joints, morphs }: BonesProps): ReactNode {
  const document = useDocument();
  const mask = asObject(useValue(at));
  const [bones, branches, weights] = [textsOf(mask.bones), textsOf(mask.branches), asObject(mask.weights)];
  const [filter, setFilter] = useState("");
  const tree = useMemo(() => rowsOf(joints), [joints]);
  const others = [...new Set([...morphs, ...bones, ...branches, ...Object.keys(weights)])].filter(
    (name) => !joints.some((joint) => joint.name === name),
  );
  const rows = [...tree, ...others.map((name) => ({ name, depth: 0, branch: [name] }))];
  const [named, inBranches] = [namedBy(rows, bones, branches), namedBy(rows, [], branches)];
  const shareOf = (name: string): number => asNumber(memberOf(weights, name), Number(named.has(name)));
  const part = (key: string, value: object) =>
    [`${at}/${key}`, Object.keys(value).length ? (value as Json) : undefined] as const;

  function setShare(name: string, share: number | undefined): void {
    document.setAll(
      [part("weights", share === undefined ? without(weights, [name]) : { ...weights, [name]: share })],
      at + name,
    );
  }
  function toggleBranch(name: string): void {
    const next = toggled(branches, name);
    document.setAll([part("branches", next), [`${at}/bones`, bones.length || !next.length ? bones : undefined]]);
  }
  function toggle(name: string): void {
    const isOn = shareOf(name) > 0;
    // Only a share of 0 takes a joint out of a branch.
    if (inBranches.has(name)) setShare(name, isOn ? 0 : undefined);
    else
      document.setAll([
        [`${at}/bones`, [...bones.filter((each) => each !== name), ...(isOn ? [] : [name])]],
        part("weights", without(weights, [name])),
      ]);
  }
  return (
    <Section
      title={count(rows.filter(({ name }) => shareOf(name) > 0).length, "bone")}
      actions={
        <input
          type="search"
          aria-label="Find a bone"
          placeholder="Find a bone"
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
        />
      }
    >
      <ul className="bones">
        {rows
          .filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase()))
          .map(({ name, depth, branch }) => (
            <li key={name} className="row" style={{ paddingLeft: filter ? 0 : Math.min(depth, 16) * 11 }}>
              <label className="row">
                <input type="checkbox" checked={shareOf(name) > 0} onChange={() => toggle(name)} />
                <span className="clip">{name}</span>
              </label>
              {(branch.length > 1 || branches.includes(name)) && (
                <Button
                  icon={ListTree}
                  label={`${name} and all below it`}
                  aria-pressed={branches.includes(name)}
                  onClick={() => toggleBranch(name)}
                />
              )}
              {(named.has(name) || Object.hasOwn(weights, name)) && (
                <NumberInput
                  aria-label={`Share of ${name}`}
                  title="Its share, from 0 to 1"
                  data-pointer={below(at, "weights", name)}
                  value={memberOf(weights, name)}
                  fallback={Number(named.has(name))}
                  step={0.1}
                  onChange={(share) => setShare(name, share)}
                />
              )}
            </li>
          ))}
      </ul>
    </Section>
  );
}
