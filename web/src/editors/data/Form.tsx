// The fields of any value, from its schema. Objects and lists nest to any depth.
import { ArrowUp, Plus, X } from "lucide-react";
import { createContext, type ReactNode, use, useState } from "react";
import { Field, OwnFindings, TextField } from "../../document/fields";
import { useDocument, useValue } from "../../document/hooks";
import { asList, asObject, below, type Json } from "../../document/json";
import { isEqual } from "../../document/patch";
import { Button } from "../../ui/Button";
import { ask } from "../../ui/Dialog";
import { count } from "../../ui/format";
import { NumberInput } from "../../ui/NumberInput";
import {
  ANYTHING,
  blankOf,
  choiceText,
  clearedOf,
  type Node,
  nodeAt,
  type Outline,
  rangeOf,
  type Type,
  targetsOf,
  typeOf,
  typesOf,
} from "./outline";

const OutlineContext = createContext<Outline>({ schema: null, rows: null, key: null, nodes: [], links: [] });

/** Items and members are drawn this many at a time. */
const PAGE = 30;

interface ValueProps {
  at: string;
  node: Node;
  label: string;
  /** Clearing its field does not take it out. */
  stays: boolean;
  /** Buttons, such as the one that removes it. */
  tools?: ReactNode;
}

function Choice({ at, node, label, stays, tools }: ValueProps): ReactNode {
  const document = useDocument();
  const value = useValue(at);
  const choices = node.choices as Json[];
  const chosen = choices.findIndex((choice) => isEqual(choice, value));
  const none = node.default === undefined ? "None" : `Default: ${choiceText(node.default)}`;
  return (
    <Field at={at} label={label} hint={label} after={tools}>
      {(props) => (
        <select
          {...props}
          value={chosen < 0 && value !== undefined ? "other" : chosen}
          onChange={(event) => document.set(at, choices[Number(event.target.value)])}
        >
          {(!stays || value === undefined) && <option value={-1}>{stays ? "Choose…" : none}</option>}
          {chosen < 0 && value !== undefined && <option value="other">{choiceText(value)}</option>}
          {choices.map((choice, index) => (
            <option key={JSON.stringify(choice)} value={index}>
              {choiceText(choice)}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

function Scalar({ at, node, label, stays, tools, type }: ValueProps & { type: Type }): ReactNode {
  const document = useDocument();
  const value = useValue(at);
  const field = { at, label, hint: label, after: tools };
  const cleared = stays ? clearedOf(node) : undefined;
  const targets = targetsOf(use(OutlineContext), node);
  if (type === "string")
    return (
      <TextField
        {...field}
        fallback={typeof node.default === "string" ? node.default : undefined}
        suggestions={targets}
        onChange={(text) => document.set(at, text || (stays ? "" : undefined), at)}
      />
    );
  if (type === "boolean")
    return (
      <Field {...field}>
        {(props) => (
          <input
            {...props}
            type="checkbox"
            checked={(value ?? node.default) === true}
            onChange={(event) => document.set(at, event.target.checked)}
          />
        )}
      </Field>
    );
  return (
    <Field {...field} after={[<span key="range">{rangeOf(node)}</span>, <span key="tools">{tools}</span>]}>
      {(props) => (
        <>
          <NumberInput
            {...props}
            list={targets && `${props.id}-list`}
            value={value ?? undefined}
            fallback={typeof node.default === "number" ? node.default : undefined}
            onChange={(number) => {
              if (number !== undefined || !stays || cleared === null) document.set(at, number ?? cleared, at);
            }}
          />
          <datalist id={`${props.id}-list`}>
            {[...new Set(targets?.slice(0, 2000))].map((each) => (
              <option key={each} value={each} />
            ))}
          </datalist>
        </>
      )}
    </Field>
  );
}

/** Draws the first of `total` things, and a button for more. */
function Paged({ total, children }: { total: number; children: (index: number) => ReactNode }): ReactNode {
  const [shown, setShown] = useState(PAGE);
  return (
    <>
      {Array.from({ length: Math.min(total, shown) }, (_, index) => children(index))}
      {total > shown && <Button onClick={() => setShown(4 * shown)}>Show more of {count(total, "value")}</Button>}
    </>
  );
}

function Items({ at, node, label }: Pick<ValueProps, "at" | "node" | "label">): ReactNode {
  const [document, outline] = [useDocument(), use(OutlineContext)];
  const items = asList(useValue(at));
  const item = nodeAt(outline, node.items);
  const last = items.at(-1);
  const type = node.items === undefined && last !== undefined ? typeOf(last) : undefined;
  const moveUp = (index: number): void =>
    document.set(at, items.toSpliced(index - 1, 2, items[index] as Json, items[index - 1] as Json));
  return (
    <>
      <Paged total={items.length}>
        {(index) => {
          const name = `${label} ${index + 1}`;
          const tools = (
            <>
              <Button icon={ArrowUp} label={`Move ${name} up`} disabled={index === 0} onClick={() => moveUp(index)} />
              <Button icon={X} label={`Remove ${name}`} onClick={() => document.set(below(at, index), undefined)} />
            </>
          );
          const key = document.identityOf(below(at, index));
          return <Value key={key} at={below(at, index)} node={item} label={name} stays tools={tools} />;
        }}
      </Paged>
      <Button look="quiet" icon={Plus} onClick={() => document.set(at, [...items, blankOf(outline, item, type)])}>
        Add to {label}
      </Button>
    </>
  );
}

function Members({ at, node, hidden }: { at: string; node: Node; hidden?: string }): ReactNode {
  const [document, outline] = [useDocument(), use(OutlineContext)];
  const object = asObject(useValue(at));
  const isShown = (key: string): boolean => key !== hidden && (at !== "" || key !== "$schema");
  const named = new Set(node.properties.map(({ key }) => key));
  const others = Object.keys(object).filter((key) => !named.has(key) && isShown(key));
  const other = nodeAt(outline, node.others);
  const isOpen = other.types.length > 0 && (node.others !== undefined || named.size === 0);

  function askToAdd(): Promise<boolean> {
    const keys = nodeAt(outline, node.keys);
    const options = keys.choices.length > 0 ? keys.choices.map(choiceText) : targetsOf(outline, keys);
    const holder = document.pin(at);
    return ask({
      title: "New entry",
      fields: [
        { name: "key", label: "Key", options: options?.filter((key) => !Object.hasOwn(object, key)), isRequired: true },
      ],
      action: "Add",
      submit({ key = "" }) {
        if (document.get(below(holder(), key)) !== undefined) throw new Error(`There is an entry ${key} already.`);
        document.set(below(holder(), key), blankOf(outline, other));
      },
    });
  }

  return (
    <>
      {node.properties
        .filter(({ key }) => isShown(key))
        .map(({ key, required, node: index }) => {
          const member = nodeAt(outline, index);
          return <Value key={key} at={below(at, key)} node={member} label={member.title ?? key} stays={required} />;
        })}
      <Paged total={others.length}>
        {(index) => {
          const key = others[index] as string;
          const tools = (
            <Button icon={X} label={`Remove ${key}`} onClick={() => document.set(below(at, key), undefined)} />
          );
          return <Value key={key} at={below(at, key)} node={other} label={key} stays tools={tools} />;
        }}
      </Paged>
      {isOpen && (
        <Button look="quiet" icon={Plus} onClick={askToAdd}>
          Add an entry…
        </Button>
      )}
    </>
  );
}

function Group({ at, node, label, stays, tools, type }: ValueProps & { type: Type }): ReactNode {
  const [document, outline] = [useDocument(), use(OutlineContext)];
  const value = useValue(at);
  const isThere = value !== undefined && value !== null;
  return (
    <fieldset aria-label={label} data-pointer={at} tabIndex={-1}>
      <div className="row">
        <strong className="grow clip">{label}</strong>
        {tools}
        {!isThere && (
          <Button icon={Plus} label={`Add ${label}`} onClick={() => document.set(at, blankOf(outline, node, type))} />
        )}
        {isThere && !stays && <Button icon={X} label={`Remove ${label}`} onClick={() => document.set(at, undefined)} />}
      </div>
      {node.description && <p className="dim">{node.description}</p>}
      <OwnFindings at={at} />
      {isThere && (type === "array" ? <Items at={at} node={node} label={label} /> : <Members at={at} node={node} />)}
    </fieldset>
  );
}

function Value(props: ValueProps): ReactNode {
  const { at, node, label } = props;
  const [document, outline] = [useDocument(), use(OutlineContext)];
  const value = useValue(at);
  const types = typesOf(node);
  // A value of the wrong type is shown as it is, with the means to give it a right one.
  const type = value === undefined || value === null ? (types[0] ?? "string") : typeOf(value);
  const isUndecided = types.length > 1 && (node !== ANYTHING || !value);
  const retyping = types.length > 0 && node.choices.length === 0 && (isUndecided || !types.includes(type)) && (
    <select
      aria-label={`Type of ${label}`}
      className="type"
      value={type}
      onChange={(event) => document.set(at, blankOf(outline, node, event.target.value as Type))}
    >
      {[...new Set([...types, type])].map((each) => (
        <option key={each}>{each}</option>
      ))}
    </select>
  );
  const tools = (
    <>
      {retyping}
      {props.tools}
    </>
  );
  if (node.choices.length === 0 && (type === "array" || type === "object"))
    return <Group {...props} tools={tools} type={type} />;
  return (
    <div>
      {node.choices.length > 0 ? <Choice {...props} /> : <Scalar {...props} tools={tools} type={type} />}
      {node.description && <p className="dim">{node.description}</p>}
    </div>
  );
}

/** `hidden` is a member that is edited elsewhere. */
export function Form({
  outline,
  at,
  node,
  hidden,
}: {
  outline: Outline;
  at: string;
  node: Node;
  hidden?: string;
}): ReactNode {
  const isObject = typeOf(useValue(at) ?? null) === "object";
  return (
    <OutlineContext value={outline}>
      <div className="data-form">
        {isObject && node.description && <p className="dim">{node.description}</p>}
        {isObject && <OwnFindings at={at} />}
        {isObject ? (
          <Members at={at} node={node} hidden={hidden} />
        ) : (
          <Value at={at} node={node} label={node.title ?? "value"} stays />
        )}
      </div>
    </OutlineContext>
  );
}
