// What a node plays, and the inputs that drive it.
import { CornerDownRight, GanttChart } from "lucide-react";
import { type ReactNode, useState } from "react";
import { CheckField, Field, NumberField } from "../../document/fields";
import { useValue } from "../../document/hooks";
import { asObject, asText, type Json } from "../../document/json";
import { type GraphNode, isBlend, isNumeric, itemsOf, NODE_TYPES, slotsOf, slotsPlayedBy } from "../../graph/graph";
import { useEditor, useGraph, useView } from "../../graph/view";
import { useRig } from "../../project/rigs";
import { Button } from "../../ui/Button";
import { ask } from "../../ui/Dialog";
import { freeName } from "../../ui/format";
import { Menu } from "../../ui/Menu";
import { Section } from "../../ui/Section";
import { BlendSpace } from "./BlendSpace";
import { ExpressionField } from "./ExpressionField";
import { addSlot, append, nest, newAnimation } from "./edits";
import { FootfallsButton } from "./Footfalls";
import { changed, renameValue } from "./names";
import { LOOKS } from "./node-types";
import { List, NumberCell, useCell } from "./parts";
import { useRigPath } from "./rig";

interface PickerProps {
  at: string;
  label: string;
  id?: string;
}

/** Picks a slot; or one of the rig's clips, for which it makes a slot. */
function SlotPicker({ id, ...cell }: PickerProps): ReactNode {
  const editor = useEditor();
  const graph = useGraph();
  const rig = useRigPath();
  const slots = slotsOf(graph);
  const filled = Object.values(itemsOf(graph, "sets")[0]?.animations ?? {});
  const clips = useRig(rig).value?.clips.filter(({ name }) => !filled.includes(`${rig}#${name}`)) ?? [];
  function pick(choice: string): void {
    const at = editor.document.pin(cell.at);
    const use = (slot: string, clip: Json): void =>
      editor.change((old) => changed(addSlot(old, slot, clip), [[at(), slot]]));
    const name = choice.slice(choice.indexOf(":") + 1);
    if (choice.startsWith("slot:")) editor.document.set(cell.at, name);
    else if (choice.startsWith("clip:")) use(freeName(name, slots), `${rig}#${name}`);
    else
      void ask({
        title: "New slot",
        text: <p className="dim">It stands in for a clip of 1 s until you give it one under Clips.</p>,
        fields: [{ name: "name", label: "Name", isRequired: true }],
        action: "Add",
        submit: (values) => use(freeName(values.name?.trim() || "slot", slots), { length: 1 }),
      });
  }
  const slot = asText(useValue(cell.at));
  return (
    <select {...useCell(cell)} id={id} value={slot && `slot:${slot}`} onChange={({ target }) => pick(target.value)}>
      {!slot && <option value="">Choose…</option>}
      {slots.map((name) => (
        <option key={name} value={`slot:${name}`}>
          {name}
        </option>
      ))}
      <option value="new">New slot…</option>
      {clips.length > 0 && (
        <optgroup label="Clips of the rig">
          {clips.map(({ name }) => (
            <option key={name} value={`clip:${name}`}>
              {name}
            </option>
          ))}
        </optgroup>
      )}
    </select>
  );
}

/** Choosing "An expression…" calls `onExpression`. */
function InputPicker({ id, onExpression, ...cell }: PickerProps & { onExpression: () => void }): ReactNode {
  const editor = useEditor();
  const inputs = itemsOf(useGraph(), "inputs");
  const value = asText(useValue(cell.at));
  const names = new Set([...inputs.filter(isNumeric).map(({ name }) => asText(name)), value]);
  function add(graph: Json, name: string, at: string): Json {
    const added = `/inputs/${itemsOf(graph, "inputs").length}`;
    return changed(renameValue(append(graph, "/inputs", { name: " ", type: "float" }), added, name), [[at, name]]);
  }
  const askForNew = (at = editor.document.pin(cell.at)): Promise<boolean> =>
    ask({
      title: "New input",
      fields: [{ name: "name", label: "Name", isRequired: true }],
      action: "Add",
      submit: ({ name = "" }) => editor.change((graph) => add(graph, name.trim(), at())),
    });
  return (
    <select
      {...useCell(cell)}
      id={id}
      value={value}
      onChange={({ target: { value } }) =>
        value === "+" ? askForNew() : value === "=" ? onExpression() : editor.document.set(cell.at, value)
      }
    >
      {[...names].map((name) => (
        <option key={name} value={name}>
          {name || "Choose…"}
        </option>
      ))}
      <option value="+">New input…</option>
      <option value="=">An expression…</option>
    </select>
  );
}

/** A list of inputs, or a line of text once it is more than the name of one. */
function InputField({ of, ...field }: PickerProps & { of?: string }): ReactNode {
  const value = useValue(field.at);
  const isName = itemsOf(useGraph(), "inputs").some(({ name }) => name === value);
  const [isTyped, setIsTyped] = useState(false);
  if (!isTyped && value !== undefined && !isName) setIsTyped(true);
  if (isTyped) return <ExpressionField {...field} of={of} empty="An input or an expression" isValue />;
  return (
    <Field {...field}>{({ id }) => <InputPicker {...field} id={id} onExpression={() => setIsTyped(true)} />}</Field>
  );
}

/** What plays at a point: a slot with the way to its timeline, or a nested node with the way into that. */
function Played({ at, label }: PickerProps): ReactNode {
  const editor = useEditor();
  const { slot, node } = asObject(useValue(at));
  const nested = node && editor.tree.byPointer.get(`${at}/node`);
  if (!nested)
    return (
      <div className="row played">
        <SlotPicker at={`${at}/slot`} label={`Slot of ${label}`} />
        <Button
          icon={GanttChart}
          label={`Timeline of ${label}`}
          disabled={!slot}
          onClick={() => editor.openClip(asText(slot))}
        />
      </div>
    );
  const Icon = LOOKS[nested.type].icon;
  function open(): void {
    editor.reveal(`${at}/node`);
    editor.enter(`${at}/node`);
  }
  return (
    <button type="button" className="choice" title="Open this node" onClick={open}>
      <Icon className="dim" aria-hidden /> <span className="clip">{nested.name}</span>
    </button>
  );
}

function NestButton({ at, label }: PickerProps): ReactNode {
  const editor = useEditor();
  const commands = NODE_TYPES.map((type) => ({
    label: LOOKS[type].label,
    icon: LOOKS[type].icon,
    run() {
      editor.change((graph) => nest(graph, at, type, LOOKS[type].name));
      editor.reveal(`${at}/node`);
    },
  }));
  return (
    <Menu groups={() => [commands]}>
      <Button
        icon={CornerDownRight}
        label={`Nest a node in ${label}`}
        disabled={useValue(`${at}/node`) !== undefined}
      />
    </Menu>
  );
}

const NUMBERS: Record<string, { key: string; heading: string; fallback?: number }[]> = {
  simple: [{ key: "weight", heading: "Chance", fallback: 1 }],
  blend1d: [{ key: "value", heading: "Value" }],
  blend2d: [
    { key: "x", heading: "X" },
    { key: "y", heading: "Y" },
  ],
  direct: [],
};

const slotsBelow = (node: GraphNode): string[] => [...slotsPlayedBy(node), ...node.children.flatMap(slotsBelow)];

export function Animations({ node }: { node: GraphNode }): ReactNode {
  const { pointer, type, value } = node;
  const isOnCanvas = useView(({ scope, panel }) => scope === pointer && panel === "nodes");
  const numbers = NUMBERS[type];
  if (type === "timed")
    return (
      <Section title="Playback">
        <InputField at={`${pointer}/input`} label="Input" />
        <Field at={`${pointer}/slot`} label="Slot">
          {({ id }) => <SlotPicker at={`${pointer}/slot`} label="Slot" id={id} />}
        </Field>
      </Section>
    );
  if (!numbers) return null;
  return (
    <>
      {isBlend(node) && (
        <Section title="Blend space" actions={<FootfallsButton slots={slotsBelow(node)} />}>
          {type === "blend1d" && <InputField at={`${pointer}/input`} label="Input" />}
          {type === "blend2d" && <InputField at={`${pointer}/inputX`} label="X input" />}
          {type === "blend2d" && <InputField at={`${pointer}/inputY`} label="Y input" />}
          {!isOnCanvas && <BlendSpace node={node} width={290} />}
        </Section>
      )}
      <List
        at={`${pointer}/animations`}
        title="Animations"
        noun="animation"
        headings={["Slot", ...numbers.map(({ heading }) => heading)]}
        columns={`minmax(0, 1fr) ${(numbers.length > 1 ? "42px " : "54px ").repeat(numbers.length)} ${isBlend(node) ? "22px" : ""}`}
        create={() => newAnimation(type, itemsOf(value, "animations"))}
      >
        {(at, label) => (
          <>
            <Played at={at} label={label} />
            {numbers.map(({ key, heading, fallback }) => (
              <NumberCell key={key} at={`${at}/${key}`} label={`${heading} of ${label}`} fallback={fallback} />
            ))}
            {isBlend(node) && <NestButton at={at} label={label} />}
            {type === "direct" && (
              <div className="stack cells-more">
                <InputField at={`${at}/input`} label="Input" of={label} />
                <NumberField
                  at={`${at}/min`}
                  label="Min"
                  hint="The input's value for weight 0."
                  fallback={0}
                  step={0.1}
                />
                <NumberField
                  at={`${at}/max`}
                  label="Max"
                  hint="The input's value for weight 1."
                  fallback={1}
                  step={0.1}
                />
                <CheckField
                  at={`${at}/additive`}
                  label="Additive"
                  hint="Adds its difference from its reference to what is below."
                />
              </div>
            )}
          </>
        )}
      </List>
      {type !== "direct" && (
        <Section title="Playback">
          <CheckField at={`${pointer}/loop`} label="Loop" hint="Otherwise it holds its last pose." fallback />
          <ExpressionField
            at={`${pointer}/timeMultiplier`}
            label="Time multiplier"
            hint="A number or an expression. Negative plays backwards."
            empty="1"
            isValue
          />
        </Section>
      )}
    </>
  );
}
