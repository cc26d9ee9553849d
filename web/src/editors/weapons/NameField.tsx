import { Replace } from "lucide-react";
import type { ReactNode } from "react";
import { TextField } from "../../document/fields";
import { useDocument } from "../../document/hooks";
import { asText } from "../../document/json";
import { rename } from "../../document/rename";
import { useMayWrite } from "../../project/project";
import { Button } from "../../ui/Button";
import { ask } from "../../ui/Dialog";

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
  const document = useDocument();
  const askToRename = (pointer: () => string): Promise<boolean> =>
    ask({
      title: "Rename everywhere",
      text: (
        <p className="dim">Every file that uses it changes in the same commit. Names in a game's own code don't.</p>
      ),
      fields: [{ name: "to", label, value: asText(document.get(at)), isRequired: true }],
      action: "Rename",
      submit: ({ to = "" }) => rename({ path: document.path, pointer: pointer(), to }),
    });
  const after = (
    <Button
      icon={Replace}
      label={`Rename the ${label.toLowerCase().replace(" id", "")} everywhere`}
      disabled={!useMayWrite()}
      onClick={() => askToRename(document.pin(at))}
    />
  );
  return <TextField at={at} label={label} keepsEmpty onChange={onChange} after={after} />;
}
