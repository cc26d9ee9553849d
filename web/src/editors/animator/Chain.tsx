// A chain of joints, chosen by its tip and its base, with the limits of each.
import { type ReactNode, useMemo } from "react";
import { useDocument, useValue } from "../../document/hooks";
import { asObject, below } from "../../document/json";
import { chainOf, type Joint, rowsOf, textsOf } from "./joints";
import { NumberCell } from "./parts";

interface ChainProps {
  at: string;
  joints: Joint[];
  /** Tells it from other chains on the page. */
  of?: string;
}

/** The limits of joints that leave the chain go with them. */
export function ChainEnds({ at, joints, of }: ChainProps): ReactNode {
  const document = useDocument();
  const bones = textsOf(useValue(`${at}/bones`));
  function setBones(next: string[]): void {
    const limits = Object.entries(asObject(document.get(`${at}/limits`))).filter(([name]) => next.includes(name));
    document.setAll([
      [`${at}/bones`, next],
      [`${at}/limits`, limits.length ? Object.fromEntries(limits) : undefined],
    ]);
  }
  const [first = "", last = ""] = [bones[0], bones.at(-1)];
  const rows = useMemo(() => rowsOf(joints), [joints]);
  const above = rows.filter(({ name, branch }) => name !== last && branch.includes(last)).slice(-15);
  function setTip(tip: string): void {
    const kept = chainOf(joints, first, tip);
    const limb = rows.filter(({ branch }) => branch.includes(tip)).slice(-3);
    setBones(kept.length > 1 ? kept : limb.map(({ name }) => name));
  }
  const picker = (label: string, value: string, names: string[], pick: (name: string) => void): ReactNode => (
    <label className="field">
      <span>{label}</span>
      <select aria-label={of ? `${label} of ${of}` : label} value={value} onChange={({ target }) => pick(target.value)}>
        {[...new Set([...names, value])].map((name) => (
          <option key={name} value={name}>
            {name || "Choose…"}
          </option>
        ))}
      </select>
    </label>
  );
  return (
    <>
      {picker(
        "Tip",
        last,
        rows.filter(({ depth }) => depth > 0).map(({ name }) => name),
        setTip,
      )}
      {picker(
        "Base",
        first,
        above.map(({ name }) => name),
        (base) => setBones(chainOf(joints, base, last)),
      )}
    </>
  );
}

export function Chain(props: ChainProps): ReactNode {
  const { at } = props;
  const bones = textsOf(useValue(`${at}/bones`));
  return (
    <>
      <ChainEnds {...props} />
      {bones.length > 0 && (
        <div className="cells limits headings" aria-hidden>
          <span>Joint</span> <span>Min °</span> <span>Max °</span>
        </div>
      )}
      {bones.map((name, index) => (
        <div key={name} className="cells limits">
          <span className="clip">{name}</span>
          {index < bones.length - 1 ? (
            <NumberCell at={below(at, "limits", name, "min")} label={`Least bend of ${name}`} fallback={0} step={5} />
          ) : (
            <span />
          )}
          <NumberCell at={below(at, "limits", name, "max")} label={`Most bend of ${name}`} fallback={180} step={5} />
        </div>
      ))}
    </>
  );
}
