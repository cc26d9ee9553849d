import { type ReactNode, type SubmitEvent, useId, useState } from "react";
import { Refusal } from "../api/client";
import { messageOf } from "./attempt";
import { Button } from "./Button";

export interface FormField {
  name: string;
  label: string;
  /** A checkbox gives "on" or nothing. */
  type?: "text" | "password" | "url" | "number" | "checkbox" | "lines";
  options?: readonly (string | { value: string; label: string })[];
  value?: string;
  hint?: string;
  isRequired?: boolean;
  autoComplete?: string;
}

export interface FormProps {
  fields?: FormField[];
  action: string;
  isDangerous?: boolean;
  /** What it throws is shown in the form, which keeps its values. */
  submit: (values: Record<string, string>) => unknown;
  fault?: string;
  /** Other buttons. */
  children?: ReactNode;
}

function Control({ field, id }: { field: FormField; id: string }): ReactNode {
  const shared = { id, name: field.name, required: field.isRequired, "aria-describedby": field.hint && `${id}-hint` };
  if (field.type === "checkbox") return <input {...shared} type="checkbox" defaultChecked={field.value === "on"} />;
  if (field.type === "lines") return <textarea {...shared} rows={3} defaultValue={field.value} />;
  if (!field.options)
    return (
      <input {...shared} type={field.type} defaultValue={field.value} autoComplete={field.autoComplete ?? "off"} />
    );
  return (
    <select {...shared} defaultValue={field.value}>
      {field.options.map((option) => {
        const { value, label } = typeof option === "string" ? { value: option, label: option } : option;
        return (
          <option key={value} value={value}>
            {label}
          </option>
        );
      })}
    </select>
  );
}

function linesOf(fault: unknown): string[] {
  const diagnostics = (fault instanceof Refusal && fault.problem.diagnostics) || [];
  const details = diagnostics.slice(0, 8).map(({ path, message }) => (path ? `${path}: ${message}` : message));
  // Diagnostics with no path are about the request itself, whose lines and columns mean nothing to the user.
  if (diagnostics.length > 0 && diagnostics.every(({ path }) => !path)) return [...new Set(details)];
  return [...new Set([messageOf(fault), ...details])];
}

export function Form({ fields = [], action, isDangerous, submit, fault, children }: FormProps): ReactNode {
  const id = useId();
  const [faults, setFaults] = useState(fault ? [fault] : []);
  const [isBusy, setIsBusy] = useState(false);

  async function onSubmit(event: SubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    const values = Object.fromEntries([...new FormData(event.currentTarget)].map(([key, value]) => [key, `${value}`]));
    setIsBusy(true);
    try {
      await submit(values);
    } catch (thrown) {
      setFaults(linesOf(thrown));
    }
    setIsBusy(false);
  }

  return (
    <form className="form" onSubmit={onSubmit}>
      {fields.map((field) => (
        <div className={`form-field ${field.type === "checkbox" ? "check" : ""}`} key={field.name}>
          {field.type === "checkbox" && <Control field={field} id={id + field.name} />}
          <label htmlFor={id + field.name}>{field.label}</label>
          {field.type !== "checkbox" && <Control field={field} id={id + field.name} />}
          {field.hint && <small id={`${id + field.name}-hint`}>{field.hint}</small>}
        </div>
      ))}
      {faults.length > 0 && (
        <div className="stack error" role="alert">
          {faults.map((line) => (
            <p key={line}>{line}</p>
          ))}
        </div>
      )}
      <div className="form-actions">
        {children}
        <Button type="submit" look={isDangerous ? "danger" : "primary"} disabled={isBusy}>
          {action}
        </Button>
      </div>
    </form>
  );
}
