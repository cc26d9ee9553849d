// Fields that edit the value at a pointer of the document, and show its diagnostics. An empty one removes the key.
import { type PointerEvent, type ReactNode, useId } from "react";
import type { Diagnostic } from "../api/client";
import { round } from "../ui/format";
import { ToneIcon } from "../ui/Notice";
import { NumberInput } from "../ui/NumberInput";
import { useDiagnostics, useDocument, useValue, worstOf } from "./hooks";
import { asNumber, asText } from "./json";

export function Findings({ diagnostics, id }: { diagnostics: Diagnostic[]; id?: string }): ReactNode {
  if (diagnostics.length === 0) return null;
  return (
    <ul className="findings" id={id}>
      {diagnostics.map(({ severity, message, pointer }) => (
        <li key={pointer + message} className={severity}>
          <ToneIcon tone={severity} /> {message}
        </li>
      ))}
    </ul>
  );
}

/** The diagnostics of an object or a list itself, such as a key that it lacks. */
export function OwnFindings({ at }: { at: string }): ReactNode {
  return <Findings diagnostics={useDiagnostics(at).filter(({ pointer }) => pointer === at)} />;
}

export interface ControlProps {
  id: string;
  "data-pointer": string;
  "aria-invalid": boolean;
  "aria-describedby"?: string;
}

interface FieldProps {
  at: string;
  label: string;
  /** Shown when the pointer rests on the label. */
  hint?: string;
  /** Goes after the control, such as a unit or a button. */
  after?: ReactNode;
}

/** A label, any control, and the diagnostics. */
export function Field({
  at,
  label,
  hint,
  after,
  children,
}: FieldProps & { children: (props: ControlProps) => ReactNode }): ReactNode {
  const id = useId();
  const diagnostics = useDiagnostics(at);
  return (
    <div className="field">
      <label htmlFor={id} title={hint}>
        {label}
      </label>
      <div className="field-controls">
        {children({
          id,
          "data-pointer": at,
          "aria-invalid": worstOf(diagnostics) === "error",
          "aria-describedby": diagnostics.length ? `${id}-findings` : undefined,
        })}
        {after}
      </div>
      <Findings diagnostics={diagnostics} id={`${id}-findings`} />
    </div>
  );
}

interface TextFieldProps extends FieldProps {
  fallback?: string;
  /** Offered while typing. Any other text is taken too. */
  suggestions?: readonly string[];
  /** Stores "" in place of removing the key. */
  keepsEmpty?: boolean;
  /** Called in place of setting the value. */
  onChange?: (text: string) => void;
}

export function TextField({ fallback, suggestions, keepsEmpty, onChange, ...field }: TextFieldProps): ReactNode {
  const document = useDocument();
  const value = useValue(field.at);
  const set = onChange ?? ((text: string) => document.set(field.at, text || (keepsEmpty ? "" : undefined), field.at));
  return (
    <Field {...field}>
      {(props) => (
        <>
          <input
            {...props}
            value={asText(value, JSON.stringify(value) ?? "")}
            placeholder={fallback}
            list={suggestions && `${props.id}-list`}
            autoComplete="off"
            spellCheck={false}
            onChange={(event) => set(event.target.value)}
          />
          {suggestions && (
            <datalist id={`${props.id}-list`}>
              {[...new Set(suggestions)].slice(0, 2000).map((each) => (
                <option key={each} value={each} />
              ))}
            </datalist>
          )}
        </>
      )}
    </Field>
  );
}

interface ChoiceFieldProps extends FieldProps {
  options: readonly string[];
  /** The label of the choice that removes the key. Without it there is no such choice. */
  none?: string;
  /** What a missing key stands for. */
  fallback?: string;
  onChange?: (option: string) => void;
}

export function ChoiceField({ options, none, fallback = "", onChange, ...field }: ChoiceFieldProps): ReactNode {
  const document = useDocument();
  const value = asText(useValue(field.at), fallback);
  const set = onChange ?? ((option: string) => document.set(field.at, option || undefined));
  return (
    <Field {...field}>
      {(props) => (
        <select {...props} value={value} onChange={(event) => set(event.target.value)}>
          {(none !== undefined || !value) && <option value="">{none ?? "Choose…"}</option>}
          {[...new Set([...options, value])].filter(Boolean).map((option) => (
            <option key={option} value={option}>
              {option}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function CheckField({ fallback = false, ...field }: FieldProps & { fallback?: boolean }): ReactNode {
  const document = useDocument();
  const value = useValue(field.at) ?? fallback;
  return (
    <Field {...field}>
      {(props) => (
        <input
          {...props}
          type="checkbox"
          checked={value === true}
          onChange={({ target: { checked } }) => document.set(field.at, checked === fallback ? undefined : checked)}
        />
      )}
    </Field>
  );
}

interface NumberProps {
  fallback?: number;
  step?: number;
}

export function NumberField({ fallback, step, ...field }: FieldProps & NumberProps): ReactNode {
  const document = useDocument();
  const value = useValue(field.at);
  return (
    <Field {...field}>
      {(props) => (
        <NumberInput
          {...props}
          value={value}
          fallback={fallback}
          step={step}
          onChange={(number) => document.set(field.at, number, field.at)}
        />
      )}
    </Field>
  );
}

interface VectorFieldProps {
  label: string;
  /** Tells it from another of the same label, for those who can't see where it is. */
  of?: string;
  after?: ReactNode;
  /** Of x, y and z. */
  pointers: readonly string[];
  fallback?: number | readonly number[];
  step?: number;
  /** Called in place of setting the value. */
  onChange?: (axis: number, value: number | undefined) => void;
}

function Axis({
  axis,
  label,
  of,
  pointers,
  fallback,
  step = 1,
  onChange,
}: VectorFieldProps & { axis: number }): ReactNode {
  const document = useDocument();
  const at = pointers[axis] ?? "";
  const value = useValue(at);
  const usual = typeof fallback === "number" ? fallback : fallback?.[axis];
  const set = (number: number | undefined): void => (onChange ? onChange(axis, number) : document.set(at, number, at));

  function scrub(event: PointerEvent<HTMLElement>): void {
    if (event.currentTarget.hasPointerCapture(event.pointerId) && event.movementX)
      set(round(asNumber(value, usual) + (event.movementX * step) / (event.shiftKey ? 20 : 2), 6));
  }

  return (
    <div className={`axis axis-${axis}`}>
      <span
        aria-hidden
        title="Drag to change"
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={scrub}
      >
        {"XYZ"[axis]}
      </span>
      <NumberInput
        aria-label={`${label} ${"XYZ"[axis]}${of ? ` of ${of}` : ""}`}
        aria-invalid={worstOf(useDiagnostics(at)) === "error"}
        data-pointer={at}
        value={value}
        fallback={usual}
        step={step}
        onChange={set}
      />
    </div>
  );
}

export function VectorField(props: VectorFieldProps): ReactNode {
  const diagnostics = useDiagnostics(props.pointers[0]?.replace(/\/[^/]*$/, "") ?? "");
  return (
    <div className="field vector">
      <span>{props.label}</span>
      <div className="field-controls">
        {props.pointers.map((pointer, axis) => (
          <Axis key={pointer} axis={axis} {...props} />
        ))}
        {props.after}
      </div>
      <Findings diagnostics={diagnostics.filter(({ pointer }) => props.pointers.includes(pointer))} />
    </div>
  );
}
