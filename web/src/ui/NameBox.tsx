import { type ComponentProps, type ReactNode, useEffect, useRef, useState } from "react";
import { attempt } from "./attempt";

interface NameBoxProps extends ComponentProps<"input"> {
  name: string;
  /** What it throws is shown, and the old name comes back. */
  rename: (to: string) => void;
}

/** It renames on Enter or on leaving, since a name that is half typed may be another's. */
export function NameBox({ name, rename, ...rest }: NameBoxProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<string>();
  const isTyping = typed !== undefined;

  // A press elsewhere may select something else, which would remove this box before it had lost the focus.
  useEffect(() => {
    if (!isTyping) return;
    const leave = ({ target }: PointerEvent): unknown => target === input.current || input.current?.blur();
    addEventListener("pointerdown", leave, true);
    return () => removeEventListener("pointerdown", leave, true);
  }, [isTyping]);

  function finish(): void {
    const to = typed?.trim();
    setTyped(undefined);
    if (to !== undefined && to !== name) void attempt(() => rename(to));
  }

  return (
    <input
      {...rest}
      ref={input}
      value={typed ?? name}
      autoComplete="off"
      spellCheck={false}
      data-pointer={isTyping ? undefined : ""}
      onChange={(event) => setTyped(event.target.value)}
      onBlur={finish}
      onKeyDown={({ key }) => (key === "Enter" ? finish() : key === "Escape" && setTyped(undefined))}
    />
  );
}
