import type { LucideIcon } from "lucide-react";
import type { ComponentProps, MouseEvent, ReactNode } from "react";
import { attempt } from "./attempt";

interface ButtonProps extends Omit<ComponentProps<"button">, "onClick"> {
  look?: "primary" | "quiet" | "danger";
  icon?: LucideIcon;
  /** Names a button that has only an icon. */
  label?: string;
  /** If it fails, the user is told why. */
  onClick?: (event: MouseEvent<HTMLButtonElement>) => unknown;
}

export function Button({ look, icon: Icon, label, children, onClick, ...rest }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={`button ${look ?? (label ? "quiet" : "")} ${label ? "square" : ""}`}
      aria-label={label}
      title={label}
      onClick={onClick && ((event) => attempt(() => onClick(event)))}
      {...rest}
    >
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

interface SegmentsProps<Value> {
  label: string;
  options: readonly { value: Value; label: string; icon?: LucideIcon }[];
  value: Value;
  onChange: (value: Value) => void;
}

/** A few buttons, of which one is pressed. */
export function Segments<Value>({ label, options, value, onChange }: SegmentsProps<Value>): ReactNode {
  return (
    <fieldset className="segments" aria-label={label}>
      {options.map((option) => (
        <Button
          key={option.label}
          look="quiet"
          icon={option.icon}
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
        >
          {option.label}
        </Button>
      ))}
    </fieldset>
  );
}
