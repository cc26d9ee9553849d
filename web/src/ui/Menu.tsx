import type { LucideIcon } from "lucide-react";
import { ContextMenu, DropdownMenu } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import { attempt } from "./attempt";

export interface Command {
  label: string;
  icon?: LucideIcon;
  keys?: string;
  isDisabled?: boolean;
  run: () => unknown;
}

interface MenuProps {
  /** Groups of commands, with a line between them. It is called when the menu opens. */
  groups: () => Command[][];
  children: ReactElement;
  onOpen?: () => unknown;
}

export function CommandLabel({ command: { icon: Icon, label, keys } }: { command: Command }): ReactNode {
  return (
    <>
      {Icon && <Icon className="dim" aria-hidden />}
      <span className="grow clip">{label}</span>
      {keys && <kbd>{keys}</kbd>}
    </>
  );
}

function Items({
  groups,
  kit,
}: {
  groups: MenuProps["groups"];
  kit: typeof DropdownMenu | typeof ContextMenu;
}): ReactNode {
  return groups()
    .filter((group) => group.length > 0)
    .map((group, index) => (
      <kit.Group key={group[0]?.label}>
        {index > 0 && <kit.Separator className="menu-line" />}
        {group.map((command) => (
          <kit.Item
            key={command.label}
            className="menu-item"
            disabled={command.isDisabled}
            onSelect={() => attempt(command.run)}
          >
            <CommandLabel command={command} />
          </kit.Item>
        ))}
      </kit.Group>
    ));
}

/** Opens under its child, a button. */
export function Menu({ groups, children, onOpen }: MenuProps): ReactNode {
  return (
    <DropdownMenu.Root modal={false} onOpenChange={(isOpen) => isOpen && onOpen?.()}>
      <DropdownMenu.Trigger asChild>{children}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="menu" align="end" sideOffset={4} collisionPadding={6}>
          <Items groups={groups} kit={DropdownMenu} />
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

/** Opens on a right click in its child. */
export function RightClickMenu({ groups, children }: MenuProps): ReactNode {
  return (
    <ContextMenu.Root modal={false}>
      <ContextMenu.Trigger asChild>{children}</ContextMenu.Trigger>
      <ContextMenu.Portal>
        <ContextMenu.Content className="menu">
          <Items groups={groups} kit={ContextMenu} />
        </ContextMenu.Content>
      </ContextMenu.Portal>
    </ContextMenu.Root>
  );
}
