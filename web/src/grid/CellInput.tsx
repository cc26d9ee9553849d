import { type KeyboardEvent, type ReactNode, useId, useRef } from "react";
import type { Column } from "./cells";

interface CellInputProps {
  label: string;
  column: Column;
  text: string;
  /** It was opened by typing, so Left and Right leave it at the ends of the text. */
  isReplacing?: boolean;
  /** `key` is the one that ended it, if any did. Returns false to keep the cell open. */
  onDone: (text: string | undefined, key?: KeyboardEvent) => boolean;
}

/** The box in a cell that is being typed in. Escape gives no text. */
export function CellInput({ label, column, text, isReplacing, onDone }: CellInputProps): ReactNode {
  const id = useId();
  const isDone = useRef(false);

  function finish(typed: string | undefined, key?: KeyboardEvent): void {
    if (isDone.current) return;
    // Ending moves the focus, which would end it a second time.
    isDone.current = true;
    isDone.current = onDone(typed, key);
  }

  function onKeyDown(event: KeyboardEvent<HTMLInputElement>): void {
    event.stopPropagation();
    const { selectionStart, selectionEnd, value } = event.currentTarget;
    const edge = { ArrowLeft: 0, ArrowRight: value.length }[event.key];
    const isPastEdge = isReplacing && !event.shiftKey && selectionStart === edge && selectionEnd === edge;
    const isEnding = isPastEdge || ["Enter", "Tab", "Escape", "ArrowUp", "ArrowDown"].includes(event.key);
    if (!isEnding || event.nativeEvent.isComposing) return;
    event.preventDefault();
    finish(event.key === "Escape" ? undefined : value, event);
  }

  return (
    <>
      <input
        // biome-ignore lint/a11y/noAutofocus: the user has just started to type here
        autoFocus
        aria-label={label}
        list={id}
        defaultValue={text}
        onKeyDown={onKeyDown}
        onBlur={(event) => finish(event.target.value)}
      />
      <datalist id={id}>
        {column.suggestions?.map((each) => (
          <option key={each} value={each} />
        ))}
      </datalist>
    </>
  );
}
