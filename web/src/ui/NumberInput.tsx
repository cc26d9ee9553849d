import { type ComponentProps, type KeyboardEvent, type ReactNode, useState } from "react";
import { tell } from "./attempt";
import { doubtAbout, parseNumber, round } from "./format";

interface NumberInputProps extends Omit<ComponentProps<"input">, "value" | "onChange" | "step"> {
  /** Anything but a number is shown as it is, for the user to mend. */
  value: unknown;
  /** What an empty field stands for. */
  fallback?: number;
  /** Of the arrow keys. Shift makes it ten times as large. */
  step?: number;
  /** An empty field is then not passed on, and gets its value back on leaving. */
  isRequired?: boolean;
  /** Called at each key that leaves a number, or nothing, in the field. */
  onChange: (value: number | undefined) => void;
}

export function NumberInput({ value, fallback, step = 1, isRequired, onChange, ...rest }: NumberInputProps): ReactNode {
  // "1." and "-" must stay as they are typed, for as long as the value is the one that they gave.
  const [typed, setTyped] = useState<{ text: string; value: unknown; before: unknown }>();
  const isTyped = typed !== undefined && typed.value === value;
  const text = isTyped ? typed.text : value === undefined ? "" : JSON.stringify(value);
  const isWrong = isTyped && text.trim() !== "" && parseNumber(text) === undefined;
  const fault = doubtAbout(text) ? `Is ${doubtAbout(text)} Write it as one of those.` : `"${text}" is not a number.`;

  function type(next: string): void {
    const number = parseNumber(next);
    const isUsable = number !== undefined || (next.trim() === "" && !isRequired);
    const before = isTyped ? typed.before : value;
    // The first keys of "1,000" gave 1, which must not stay once the whole turns out to be no number.
    const given = isUsable ? number : typeof before === "number" ? before : undefined;
    const isLeftAlone = !isUsable && before === value;
    setTyped({ text: next, value: isLeftAlone ? value : given, before });
    if (!isLeftAlone) onChange(given);
  }

  function onBlur(): void {
    if (isWrong) tell(`${fault} The value is as it was.`, "error");
    setTyped(undefined);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    onChange(round((parseNumber(text) ?? fallback ?? 0) + direction * step * (event.shiftKey ? 10 : 1), 6));
  }

  return (
    <input
      className="figure"
      inputMode="decimal"
      autoComplete="off"
      placeholder={fallback === undefined ? undefined : String(round(fallback, 4))}
      {...rest}
      value={text}
      aria-invalid={isWrong || rest["aria-invalid"]}
      title={isWrong ? fault : rest.title}
      onChange={(event) => type(event.target.value)}
      onKeyDown={onKeyDown}
      onBlur={onBlur}
    />
  );
}
