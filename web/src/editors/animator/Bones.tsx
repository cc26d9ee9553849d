// Masks and IK chains: both are lists of the rig's joints.
import { Bone, ListTree, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { Findings } from "../../document/fields";
import { useDiagnostics, useDocument, useValue, worstOf } from "../../document/hooks";
import { asList, asText } from "../../document/json";
import { useChosen, useIdentity } from "../../document/selection";
import { namesOf } from "../../graph/graph";
import { useEditor, useGraph, useView } from "../../graph/view";
import { useRig } from "../../project/rigs";
import { Button } from "../../ui/Button";
import { count, freeName } from "../../ui/format";
import { Empty, ToneIcon } from "../../ui/Notice";
import { Section } from "../../ui/Section";
import { append } from "./edits";
import { chainOf, type Joint, rowsOf } from "./joints";
import { renameItem } from "./names";
import { NameField } from "./parts";

interface BonesProps {
  at: string;
  bones: string[];
  joints: Joint[];
  morphs: string[];
}

function MaskTree({ at, bones, joints, morphs }: BonesProps): ReactNode {
  const document = useDocument();
  const [filter, setFilter] = useState("");
  const tree = useMemo(() => rowsOf(joints), [joints]);
  const others = [...new Set([...morphs, ...bones])].filter((name) => !joints.some((joint) => joint.name === name));
  const rows = [...tree, ...others.map((name) => ({ name, depth: 0, branch: [name] }))];
  function toggle(names: string[]): void {
    const hasAll = names.every((name) => bones.includes(name));
    document.set(at, hasAll ? bones.filter((name) => !names.includes(name)) : [...new Set([...bones, ...names])]);
  }
  return (
    <Section
      title={count(bones.length, "bone")}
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
                <input type="checkbox" checked={bones.includes(name)} onChange={() => toggle([name])} />
                <span className="clip">{name}</span>
              </label>
              {branch.length > 1 && (
                <Button icon={ListTree} label={`${name} and all below it`} onClick={() => toggle(branch)} />
              )}
            </li>
          ))}
      </ul>
    </Section>
  );
}

function Chain({ at, bones, joints }: BonesProps): ReactNode {
  const document = useDocument();
  const [first = "", last = ""] = [bones[0], bones.at(-1)];
  const rows = useMemo(() => rowsOf(joints), [joints]);
  const above = rows.filter(({ name, branch }) => name !== last && branch.includes(last)).slice(-15);
  function setTip(tip: string): void {
    const kept = chainOf(joints, first, tip);
    const limb = rows.filter(({ branch }) => branch.includes(tip)).slice(-3);
    document.set(at, kept.length > 1 ? kept : limb.map(({ name }) => name));
  }
  const picker = (label: string, value: string, names: string[], pick: (name: string) => void): ReactNode => (
    <label className="field">
      <span>{label}</span>
      <select aria-label={label} value={value} onChange={({ target }) => pick(target.value)}>
        {[...new Set([...names, value])].map((name) => (
          <option key={name} value={name}>
            {name || "Choose…"}
          </option>
        ))}
      </select>
    </label>
  );
  return (
    <Section title={count(bones.length, "bone")}>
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
        (base) => document.set(at, chainOf(joints, base, last)),
      )}
      <p>{bones.join(" → ")}</p>
      <p className="dim">
        The tip reaches for a target that the game sets. To try it, press the chain's button in the 3D view.
      </p>
    </Section>
  );
}

function Item({
  at,
  name,
  isChosen,
  choose,
}: {
  at: string;
  name: string;
  isChosen: boolean;
  choose: () => void;
}): ReactNode {
  const worst = worstOf(useDiagnostics(at));
  return (
    <button type="button" className="choice" aria-current={isChosen} onClick={choose}>
      <span className="clip grow">{name}</span> {worst && <ToneIcon tone={worst} />}
    </button>
  );
}

const LISTS = {
  masks: {
    noun: "mask",
    title: "Masks",
    Bones: MaskTree,
    most: Infinity,
    help: "A mask limits a layer to some bones, such as an arm that aims while the legs walk.",
  },
  ik: {
    noun: "chain",
    title: "IK chains",
    Bones: Chain,
    most: 8,
    help: "A chain bends a limb so that its tip reaches a target.",
  },
};
const NO_JOINTS: Joint[] = [];

export function Bones({ list }: { list: keyof typeof LISTS }): ReactNode {
  const editor = useEditor();
  const { noun, title, Bones: Picker, most, help } = LISTS[list];
  const names = namesOf(useGraph(), list);
  const rig = useRig(asText(useValue("/rig"))).value;
  const scrollTarget = useView((view) => view.scrollTarget);
  const [chosen, choose] = useChosen(`/${list}`, true);
  useEffect(() => {
    if (scrollTarget?.pointer.startsWith(`/${list}/`)) choose(Number(scrollTarget.pointer.split("/")[2]));
  }, [scrollTarget, list]);
  const at = `/${list}/${chosen}`;
  const identity = useIdentity(at);
  const bones = asList(useValue(`${at}/bones`)).map((name) => asText(name));
  const diagnostics = useDiagnostics(at).filter(({ pointer }) => pointer !== `${at}/name`);
  function add(): void {
    editor.change((graph) => append(graph, `/${list}`, { name: freeName(noun, names), bones: [] }));
    choose(names.length);
  }
  if (names.length === 0)
    return (
      <Empty
        icon={Bone}
        title={`No ${title.replace("Masks", "masks")} yet`}
        actions={
          <Button icon={Plus} onClick={add}>
            Add {noun}
          </Button>
        }
      >
        {help}
      </Empty>
    );
  return (
    <div className="bone-lists grow">
      <div className="scroll">
        <Section
          title={title}
          actions={<Button icon={Plus} label={`Add ${noun}`} disabled={names.length >= most} onClick={add} />}
        >
          {names
            .map((name, index) => ({ name, index, at: `/${list}/${index}` }))
            .map((item) => (
              <Item
                key={item.at}
                at={item.at}
                name={item.name}
                isChosen={item.index === chosen}
                choose={() => choose(item.index)}
              />
            ))}
        </Section>
      </div>
      <div className="scroll" key={identity}>
        <Section
          title={noun}
          actions={<Button icon={Trash2} label={`Remove ${noun}`} onClick={() => editor.document.set(at, undefined)} />}
        >
          <NameField at={at} name={names[chosen] ?? ""} rename={(graph, to) => renameItem(graph, at, to)} />
          <Findings diagnostics={diagnostics} />
          {!rig && <p className="dim">Choose a model under Clips to see its bones.</p>}
        </Section>
        <Picker
          at={`${at}/bones`}
          bones={bones}
          joints={rig?.joints ?? NO_JOINTS}
          morphs={rig?.morphTargets?.map(({ name }) => name) ?? []}
        />
      </div>
    </div>
  );
}
