// The commands of the palette, and the keys that run them.

import { Columns2, FolderOpen, KeyRound, LogOut, Redo2, Save, SunMoon, Undo2, X } from "lucide-react";
import { api } from "../api/client";
import { save } from "../document/actions";
import { findDocument } from "../document/open";
import { createCommands, downloadCommand, fileCommands } from "../files/file-commands";
import { importCommands } from "../files/pick";
import { closeActiveTab, splitActiveTab } from "../files/tabs";
import { visiblePages } from "../pages/pages";
import { editedPathOf } from "../project/paths";
import { mayWrite, useProject } from "../project/project";
import { go, pathOfTab, useRoute } from "../session/route";
import { signOut, useSession } from "../session/session";
import { attempt, tell } from "../ui/attempt";
import { ask } from "../ui/Dialog";
import type { Command } from "../ui/Menu";
import { shortcutOf } from "../ui/shortcuts";
import { toggleTheme } from "../ui/theme";
import { branchCommands } from "./BranchSwitch";

function changePassword(): Promise<boolean> {
  return ask({
    title: "Change your password",
    fields: [
      {
        name: "current",
        label: "Current password",
        type: "password",
        autoComplete: "current-password",
        isRequired: true,
      },
      { name: "password", label: "New password", type: "password", autoComplete: "new-password", isRequired: true },
    ],
    action: "Change",
    async submit({ current = "", password = "" }) {
      await api.PUT("/api/v1/session/password", { body: { current, password } });
      tell("Changed. Your other sessions have ended.");
    },
  });
}

export function accountCommands(): Command[] {
  const hasAccount = useSession.getState().identity?.account;
  return [
    { label: "Switch project", icon: FolderOpen, run: () => location.assign("#/") },
    { label: "Switch between dark and light", icon: SunMoon, run: toggleTheme },
    ...(hasAccount ? [{ label: "Change your password…", icon: KeyRound, run: changePassword }] : []),
    { label: "Sign out", icon: LogOut, run: signOut },
  ];
}

function tabCommands(): Command[] {
  const ofTab = findDocument(editedPathOf(pathOfTab(useRoute.getState().tab) ?? ""));
  const document = ofTab?.state.inFront ?? ofTab;
  const ofDocument: Command[] = document
    ? [
        { label: "Save", icon: Save, keys: "Ctrl+S", isDisabled: !mayWrite(), run: () => save(document) },
        { label: "Undo", icon: Undo2, keys: "Ctrl+Z", run: () => document.undo() },
        { label: "Redo", icon: Redo2, keys: "Ctrl+Y", run: () => document.redo() },
      ]
    : [];
  return [
    ...ofDocument,
    { label: "Close this tab", icon: X, keys: "Alt+W", run: closeActiveTab },
    { label: "Move this tab to the side", icon: Columns2, run: splitActiveTab },
  ];
}

export function allCommands(): Command[] {
  const path = pathOfTab(useRoute.getState().tab) ?? "";
  const ofFile = useProject.getState().files.has(path) ? fileCommands(path).flat() : [];
  return [
    ...tabCommands(),
    ...ofFile.map((command) => ({ ...command, label: `This file: ${command.label}`, keys: undefined })),
    ...visiblePages().map(([tab, { title, icon }]) => ({ label: `Go to ${title}`, icon, run: () => go(tab) })),
    ...createCommands(),
    ...importCommands(),
    downloadCommand("", "Download all"),
    ...branchCommands(),
    ...accountCommands(),
  ].filter(({ isDisabled }: Command) => !isDisabled);
}

export function runKeys(event: KeyboardEvent): void {
  const keys = shortcutOf(event);
  const target = event.target instanceof Element ? event.target : undefined;
  // A box that is not part of the document, such as a search, keeps the browser's own undo.
  const hasOwnUndo = target?.matches("textarea, input:not([data-pointer], [type=range], [type=checkbox])");
  if (keys === "Ctrl+S") event.preventDefault();
  if (target?.closest("[role=dialog]") || (hasOwnUndo && (keys === "Ctrl+Z" || keys === "Ctrl+Y"))) return;
  const command = tabCommands().find((each) => each.keys === keys && !each.isDisabled);
  if (!command) return;
  event.preventDefault();
  // A cell that is being typed in hands over its value when it loses the focus.
  if (keys === "Ctrl+S" && hasOwnUndo && target instanceof HTMLElement) target.blur();
  void attempt(command.run);
}
