// Small controls that the inspector and the panels share.
import { ArrowDown, ArrowUp, Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { Field, Findings } from "../../document/fields";
import { useDiagnostics, useDocument, useValue, worstOf } from "../../document/hooks";
import { asList, asText, below, type Json } from "../../document/json";
import { useItems } from "../../document/selection";
import { useEditor } from "../../graph/view";
import { Button } from "../../ui/Button";
import { NameBox } from "../../ui/NameBox";
import { NumberInput } from "../../ui/NumberInput";
import { Section } from "../../ui/Section";
import { append, shift } from "./edits";

interface NameInputProps {
  id?: string;
  label?: string;
  name: string;
  rename: (graph: Json, to: string) => Json;
}

export function NameInput({ id, label, name, rename }: NameInputProps): ReactNode {
  const editor = useEditor();
  return (
    <NameBox id={id} aria-label={label} name={name} rename={(to) => editor.change((graph) => rename(graph, to))} />
  );
}

export function NameField({ at, after, ...input }: NameInputProps & { at: string; after?: ReactNode }): ReactNode {
  return (
    <Field at={below(at, "name")} label="Name" hint="All that uses it in this graph follows." after={after}>
      {({ id }) => <NameInput id={id} {...input} />}
    </Field>
  );
}

interface CellProps {
  at: string;
  label: string;
}

/** The attributes of a control in a row, where there is no room for a label. */
export function useCell({ at, label }: CellProps): object {
  return {
    "aria-label": label,
    title: label,
    "data-pointer": at,
    "aria-invalid": worstOf(useDiagnostics(at)) === "error",
  };
}

export function NumberCell({
  fallback,
  step = 0.1,
  isRequired,
  ...cell
}: CellProps & {
  fallback?: number;
  step?: number;
  isRequired?: boolean;
}): ReactNode {
  const document = useDocument();
  return (
    <NumberInput
      {...useCell(cell)}
      value={useValue(cell.at)}
      fallback={fallback}
      step={step}
      isRequired={isRequired}
      onChange={(value) => document.set(cell.at, value, cell.at)}
    />
  );
}

export function TextCell(cell: CellProps): ReactNode {
  const document = useDocument();
  return (
    <input
      {...useCell(cell)}
      value={asText(useValue(cell.at))}
      spellCheck={false}
      onChange={({ target }) => document.set(cell.at, target.value, cell.at)}
    />
  );
}

export function ChoiceCell({
  options,
  onChange,
  ...cell
}: CellProps & { options: readonly string[]; onChange: (option: string) => void }): ReactNode {
  const value = asText(useValue(cell.at), options[0]);
  return (
    <select {...useCell(cell)} value={value} onChange={({ target }) => onChange(target.value)}>
      {[...new Set([...options, value])].map((option) => (
        <option key={option} value={option}>
          {option}
        </option>
      ))}
    </select>
  );
}

const FindingsAt = ({ at }: { at: string }): ReactNode => <Findings diagnostics={useDiagnostics(at)} />;

export function OrderButtons({ at, noun }: { at: string; noun: string }): ReactNode {
  const editor = useEditor();
  const list = at.slice(0, at.lastIndexOf("/"));
  const index = Number(at.slice(list.length + 1));
  const { length } = asList(useValue(list));
  const move = (by: number): void => editor.change((graph) => shift(graph, at, by));
  return (
    <>
      <Button icon={ArrowUp} label={`Move ${noun} up`} disabled={index === 0} onClick={() => move(-1)} />
      <Button icon={ArrowDown} label={`Move ${noun} down`} disabled={index >= length - 1} onClick={() => move(1)} />
    </>
  );
}

interface ListProps {
  at: string;
  title: string;
  noun: string;
  /** Shown while the list is empty. */
  hint?: string;
  headings?: string[];
  /** The grid's columns, without that of the button which removes a row. */
  columns: string;
  create: () => Json;
  /** Called with the new item in place of appending it. */
  add?: (item: Json) => void;
  children: (at: string, label: string) => ReactNode;
}

/** A list of the document, as rows to add and remove. */
export function List({ at, title, noun, hint, headings, columns, create, add, children }: ListProps): ReactNode {
  const editor = useEditor();
  const items = useItems(at);
  const style = { gridTemplateColumns: `${columns} 26px` };
  const own = useDiagnostics(at).filter(({ pointer }) => pointer === at);
  return (
    <Section
      title={title}
      actions={
        <Button
          icon={Plus}
          label={`Add ${noun}`}
          onClick={() => (add ? add(create()) : editor.change((graph) => append(graph, at, create())))}
        />
      }
    >
      {items.length === 0 && hint && <p className="dim">{hint}</p>}
      {items.length > 0 && headings && (
        <div className="cells headings" style={style} aria-hidden>
          {headings.map((heading) => (
            <span key={heading}>{heading}</span>
          ))}
        </div>
      )}
      {items.map(({ at: item, key }, index) => (
        <div key={key} className="cells" style={style}>
          {children(item, `${noun} ${index + 1}`)}
          <Button
            icon={X}
            label={`Remove ${noun} ${index + 1}`}
            onClick={() => editor.document.set(items.length > 1 ? item : at, undefined)}
          />
          <FindingsAt at={item} />
        </div>
      ))}
      <Findings diagnostics={own} />
    </Section>
  );
}
