// Masks and IK chains: both are lists of the rig's joints.
import { Bone, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Findings } from "../../document/fields";
import { useDiagnostics, worstOf } from "../../document/hooks";
import { useChosen, useIdentity } from "../../document/selection";
import { namesOf } from "../../graph/graph";
import { useEditor, useGraph, useView } from "../../graph/view";
import { useRig } from "../../project/rigs";
import { Button } from "../../ui/Button";
import { freeName } from "../../ui/format";
import { Empty, ToneIcon } from "../../ui/Notice";
import { Section } from "../../ui/Section";
import { Chain } from "./Chain";
import { append } from "./edits";
import { type BonesProps, NO_JOINTS } from "./joints";
import { MaskTree } from "./MaskTree";
import { renameItem } from "./names";
import { NameField } from "./parts";
import { useRigPath } from "./rig";

function ChainSection({ at, joints }: BonesProps): ReactNode {
  return (
    <Section title="Joints">
      <Chain at={at} joints={joints} />
      <p className="dim">
        The game sets the tip's target, and may set a pole for the bend and a rotation for the tip. To try them, press
        the chain's button in the 3D view.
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
    Bones: ChainSection,
    most: 8,
    help: "A chain bends a limb so that its tip reaches a target.",
  },
};

export function Bones({ list }: { list: keyof typeof LISTS }): ReactNode {
  const editor = useEditor();
  const { noun, title, Bones: Picker, most, help } = LISTS[list];
  const names = namesOf(useGraph(), list);
  const rig = useRig(useRigPath()).value;
  const scrollTarget = useView((view) => view.scrollTarget);
  const [chosen, choose] = useChosen(`/${list}`, true);
  useEffect(() => {
    if (scrollTarget?.pointer.startsWith(`/${list}/`)) choose(Number(scrollTarget.pointer.split("/")[2]));
  }, [scrollTarget, list]);
  const at = `/${list}/${chosen}`;
  const identity = useIdentity(at);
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
        <Picker at={at} joints={rig?.joints ?? NO_JOINTS} morphs={rig?.morphTargets?.map(({ name }) => name) ?? []} />
      </div>
    </div>
  );
}
