import type { ReactNode } from "react";
import { TextField } from "../../document/fields";
import { RenameButton } from "../../document/RenameButton";

/** An id that other files may use. Typing changes it here alone; the button changes them too. */
export function NameField({
  at,
  label,
  onChange,
}: {
  at: string;
  label: string;
  onChange?: (text: string) => void;
}): ReactNode {
  const after = <RenameButton at={at} label={label} noun={label.toLowerCase().replace(" id", "")} />;
  return <TextField at={at} label={label} keepsEmpty onChange={onChange} after={after} />;
}
