import { Command as Kit } from "cmdk";
import { type ReactNode, useMemo, useState } from "react";
import { lookOf } from "../editors/kinds";
import { useProject } from "../project/project";
import { fileTab, go } from "../session/route";
import { attempt } from "../ui/attempt";
import { Dialog } from "../ui/Dialog";
import { type Command, CommandLabel } from "../ui/Menu";
import { matcher } from "../ui/search";
import { allCommands } from "./commands";

export default function Palette({ onClose }: { onClose: () => void }): ReactNode {
  const [search, setSearch] = useState("");
  const files = useProject((project) => project.files);
  const commands = useMemo(allCommands, []);
  const matches = matcher(search);
  const groups: Record<string, Command[]> = {
    Files: [...files.values()]
      .filter(({ path }) => matches(path))
      .sort((a, b) => Number(!a.kind) - Number(!b.kind) || a.path.length - b.path.length)
      .slice(0, search ? 30 : 6)
      .map(({ path, kind }) => ({ label: path, icon: lookOf(path, kind).icon, run: () => go(fileTab(path)) })),
    Commands: commands.filter(({ label }) => matches(label)),
  };
  const found = Object.entries(groups).filter(([, group]) => group.length > 0);

  function run(command: Command): void {
    onClose();
    void attempt(command.run);
  }

  return (
    <Dialog title="Go to a file or run a command" onClose={onClose}>
      <Kit className="palette" label="File or command" shouldFilter={false} vimBindings={false} loop>
        <Kit.Input value={search} onValueChange={setSearch} placeholder="Go to a file or run a command" />
        <Kit.List>
          {found.map(([heading, group]) => (
            <Kit.Group key={heading} heading={heading}>
              {group.map((command) => (
                <Kit.Item
                  key={command.label}
                  className="menu-item"
                  value={heading + command.label}
                  onSelect={() => run(command)}
                >
                  <CommandLabel command={command} />
                </Kit.Item>
              ))}
            </Kit.Group>
          ))}
        </Kit.List>
        {found.length === 0 && <p className="dim padded">Nothing matches.</p>}
      </Kit>
    </Dialog>
  );
}
