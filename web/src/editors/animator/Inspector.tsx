// The fields of the selected node or transition, under what the debugger knows of it.
import { ArrowRight, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { StateControls } from "../../debugger/Breakpoints";
import { WhyState, WhyTransition } from "../../debugger/Why";
import type { Document } from "../../document/Document";
import { CheckField, ChoiceField, Field, NumberField, OwnFindings } from "../../document/fields";
import { useDiagnostics, worstOf } from "../../document/hooks";
import { asNumber, valueAt, withValue } from "../../document/json";
import { RenameButton } from "../../document/RenameButton";
import { useIdentity, useRetyping } from "../../document/selection";
import {
  describeTransition,
  type GraphNode,
  holdsNodes,
  isState,
  NODE_TYPES,
  type NodeType,
  namesOf,
  nodeAt,
  type Transition,
  transitionAt,
  transitionsOf,
  treeOf,
} from "../../graph/graph";
import { subGraphOf, useSubGraphs } from "../../graph/sub-graphs";
import { useEditor, useGraph, useTree, useView } from "../../graph/view";
import { Button } from "../../ui/Button";
import { ToneIcon } from "../../ui/Notice";
import { Section } from "../../ui/Section";
import { Animations } from "./Animations";
import { ClipFields } from "./ClipFields";
import { addTransition } from "./commands";
import { TimedEvents } from "./Events";
import { ExpressionField } from "./ExpressionField";
import { changeType, remove } from "./edits";
import { renameNode } from "./names";
import { LOOKS } from "./node-types";
import { List, NameField, OrderButtons, TextCell } from "./parts";
import { SubGraphFields } from "./SubGraph";

/** Each state of a machine, and after it the states that are nested in it, as "combat/swing". */
function pathsInto(node: GraphNode | undefined, outer: Document[] = []): string[] {
  const file = node && subGraphOf(node);
  if (file && !outer.includes(file)) return pathsInto(treeOf(file.get("")).root, [...outer, file]);
  if (!node || !holdsNodes(node)) return [];
  return node.children.flatMap((child) => [
    ...(isState(child) ? [child.name] : []),
    ...pathsInto(child, outer).map((path) => `${child.name}/${path}`),
  ]);
}

function TransitionFields({ way }: { way: Transition }): ReactNode {
  const editor = useEditor();
  const { pointer, from } = way;
  useSubGraphs();
  function erase(): void {
    editor.change((graph) => remove(graph, [pointer]));
    editor.select([from.pointer]);
  }
  return (
    <>
      <Section
        title="Transition"
        actions={
          <>
            <OrderButtons at={pointer} noun="transition" />
            <Button icon={Trash2} label="Delete transition" onClick={erase} />
          </>
        }
      >
        <div className="field">
          <span>From</span>
          <button type="button" className="choice" onClick={() => editor.reveal(from.pointer)}>
            {from.name}
          </button>
        </div>
        <ChoiceField at={`${pointer}/to`} label="To" options={pathsInto(from.parent)} />
        <ExpressionField at={`${pointer}/condition`} empty="None" />
      </Section>
      <WhyTransition way={way} />
      <Section title="Timing">
        <NumberField
          at={`${pointer}/exitTime`}
          label="Exit time"
          hint="When it may fire, in lengths of the state. Empty is at any time."
          step={0.05}
        />
        <NumberField
          at={`${pointer}/blendLength`}
          label="Blend length"
          fallback={asNumber(from.parent?.value.blendLength, 0.3)}
          step={0.05}
          after="s"
        />
        <CheckField
          at={`${pointer}/inertial`}
          label="Inertial"
          hint="Drops the old state at once, and lets its difference and velocity die away."
        />
        {(way.value.inertial !== true || "easing" in way.value) && (
          <ChoiceField at={`${pointer}/easing`} label="Easing" options={["smooth", "in", "out"]} none="linear" />
        )}
        <NumberField
          at={`${pointer}/offset`}
          label="Offset"
          hint="The phase at which the target starts."
          fallback={0}
          step={0.05}
        />
        <CheckField
          at={`${pointer}/keepPhase`}
          label="Keep phase"
          hint="The target starts at this state's phase, matched by the events that they share."
        />
        <OwnFindings at={pointer} />
      </Section>
    </>
  );
}

function TransitionRow({ way: { pointer, value } }: { way: Transition }): ReactNode {
  const editor = useEditor();
  const worst = worstOf(useDiagnostics(pointer));
  return (
    <button type="button" className="choice" onClick={() => editor.select([pointer])}>
      {worst ? <ToneIcon tone={worst} /> : <ArrowRight className="dim" aria-hidden />}
      <span>{String(value.to ?? "?")}</span> <code className="dim clip grow">{describeTransition(value)}</code>
    </button>
  );
}

function StateFields({ node }: { node: GraphNode }): ReactNode {
  const editor = useEditor();
  const { pointer } = node;
  const states = node.parent?.children ?? [];
  return (
    <>
      <Section title="As a state" actions={<StateControls path={node.path} />}>
        <ExpressionField at={`${pointer}/condition`} empty="Always true" />
        <CheckField at={`${pointer}/selectable`} label="Selectable" hint="Any state that is done may switch to it." />
        <CheckField
          at={`${pointer}/interrupt`}
          label="Interrupt"
          hint="It is entered as soon as its condition is true."
        />
      </Section>
      <WhyState path={node.path} />
      <Section title="Transitions">
        {transitionsOf(node).map((way) => (
          <TransitionRow key={way.pointer} way={way} />
        ))}
        <select
          aria-label="Add a transition"
          value=""
          onChange={({ target }) => addTransition(editor, node, states[Number(target.value)] as GraphNode)}
        >
          <option value="">Add a transition to…</option>
          {states.map((state, index) => (
            <option key={state.pointer} value={index}>
              {state.name}
            </option>
          ))}
        </select>
      </Section>
    </>
  );
}

function NodeFields({ node }: { node: GraphNode }): ReactNode {
  const editor = useEditor();
  const masks = namesOf(useGraph(), "masks");
  const { pointer, parent, type } = node;
  const retype = useRetyping(pointer);
  const setType = (next: NodeType): void =>
    retype((original) => {
      const graph = withValue(editor.graph, pointer, original) ?? {};
      return valueAt(changeType(graph, nodeAt(treeOf(graph), pointer), next), pointer) ?? {};
    });
  return (
    <>
      <Section
        title={LOOKS[type].label}
        actions={parent && holdsNodes(parent) && <OrderButtons at={pointer} noun={isState(node) ? "state" : "layer"} />}
      >
        <NameField
          at={pointer}
          name={node.name}
          rename={(graph, to) => renameNode(graph, pointer, to)}
          after={parent && <RenameButton at={`${pointer}/name`} label="New name" noun="node" />}
        />
        <Field at={`${pointer}/type`} label="Type">
          {(props) => (
            <select
              {...props}
              title={LOOKS[type].help}
              value={type}
              onChange={({ target }) => setType(target.value as NodeType)}
            >
              {NODE_TYPES.map((each) => (
                <option key={each} value={each}>
                  {LOOKS[each].label}
                </option>
              ))}
            </select>
          )}
        </Field>
        {parent?.type === "layers" && (
          <>
            <ChoiceField at={`${pointer}/mask`} label="Mask" options={masks} none="All bones" />
            <ExpressionField
              at={`${pointer}/weight`}
              label="Weight"
              hint="How much of the layer shows, from 0 to 1."
              empty="1"
              isValue
            />
            <CheckField
              at={`${pointer}/additive`}
              label="Additive"
              hint="Each clip in it adds its difference from its reference to what is below."
            />
          </>
        )}
        {type === "stateMachine" && (
          <NumberField
            at={`${pointer}/blendLength`}
            label="Blend length"
            hint="Of each switch whose transition has none."
            fallback={0.3}
            step={0.05}
            after="s"
          />
        )}
        {(holdsNodes(node) || type === "empty") && <p className="dim">{LOOKS[type].help}</p>}
        <OwnFindings at={pointer} />
        <OwnFindings at={`${pointer}/children`} />
      </Section>
      <Animations node={node} />
      {type === "graph" && <SubGraphFields node={node} />}
      {isState(node) && <StateFields node={node} />}
      <TimedEvents at={`${pointer}/events`} />
      {(["entry", "exit"] as const).map((when) => (
        <List
          key={when}
          at={`${pointer}/${when}Events`}
          title={`${when} events`}
          noun={`${when} event`}
          columns="1fr"
          create={() => `${node.name}_${when}`}
        >
          {(at, label) => <TextCell at={at} label={`Name of ${label}`} />}
        </List>
      ))}
    </>
  );
}

export function Inspector(): ReactNode {
  const tree = useTree();
  const pointer = useView(({ selected, scope }) => selected.at(-1) ?? scope);
  const way = transitionAt(tree, pointer);
  const node = nodeAt(tree, pointer);
  const identity = useIdentity((way ?? node).pointer);
  const clip = useView((view) => (view.panel === "clips" ? view.clip : undefined));
  const clipIdentity = useIdentity(clip ?? "");
  if (clip) return <ClipFields key={clipIdentity} at={clip} />;
  return way ? <TransitionFields key={identity} way={way} /> : <NodeFields key={identity} node={node} />;
}
