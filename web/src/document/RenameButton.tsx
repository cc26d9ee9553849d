import { Replace } from "lucide-react";
import type { ReactNode } from "react";
import { useMayWrite } from "../project/project";
import { Button } from "../ui/Button";
import { ask } from "../ui/Dialog";
import { useDocument } from "./hooks";
import { asText } from "./json";
import { rename } from "./rename";

/** Changes the name at `at` together with its uses in other files. */
export function RenameButton({ at, label, noun }: { at: string; label: string; noun: string }): ReactNode {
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
  return (
    <Button
      icon={Replace}
      label={`Rename the ${noun} everywhere`}
      disabled={!useMayWrite()}
      onClick={() => askToRename(document.pin(at))}
    />
  );
}
