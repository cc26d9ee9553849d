// Keeps the dock's tabs and the URL in step. A panel's id is its tab in the address.
import type { DockviewApi } from "dockview-react";
import { closeDocument } from "../document/open";
import { nameOf } from "../project/paths";
import { announce } from "../project/presence";
import { useProject } from "../project/project";
import { go, hrefOf, pathOfTab, useRoute } from "../session/route";
import { remember } from "../ui/remember";

let dock: DockviewApi | undefined;
let titleOf: (tab: string) => string = nameOf;

function show(tab: string): void {
  const panel = dock?.getPanel(tab);
  if (!panel) dock?.addPanel({ id: tab, component: "tab", title: titleOf(tab) });
  else if (dock?.activePanel !== panel) panel.api.setActive();
}

/** Gives each tab another id, or with undefined closes it. */
export function replaceTabs(replace: (tab: string) => string | undefined): void {
  const active = replace(dock?.activePanel?.id ?? "");
  for (const panel of [...(dock?.panels ?? [])]) {
    const next = replace(panel.id);
    if (next === panel.id) continue;
    if (next) show(next);
    panel.api.close();
  }
  if (active) go(active);
}

export const closeTab = (tab: string): void => dock?.getPanel(tab)?.api.close();
export const closeActiveTab = (): void => dock?.activePanel?.api.close();

export function splitActiveTab(): void {
  const panel = dock?.activePanel;
  if (panel && panel.group.size > 1) panel.api.moveTo({ group: panel.group, position: "right" });
}

/** `pageTitle` names the tabs that are not files. Returns the function that stops following the address. */
export function startTabs(api: DockviewApi, pageTitle: (tab: string) => string | undefined): () => void {
  dock = api;
  titleOf = (tab) => pageTitle(tab) ?? nameOf(tab);
  const key = `backlot.tabs.${useProject.getState().id}`;
  try {
    api.fromJSON(JSON.parse(localStorage.getItem(key) ?? ""));
  } catch {
    api.clear();
  }
  const announceOpen = (): void => announce(api.panels.flatMap(({ id }) => pathOfTab(id) ?? []));
  const first = useRoute.getState().tab || api.activePanel?.id || "welcome";
  show(first);
  if (!useRoute.getState().tab) location.replace(hrefOf(first));
  announceOpen();

  api.onDidLayoutChange(() => remember(key, JSON.stringify(api.toJSON())));
  api.onDidActivePanelChange(() => {
    const tab = api.activePanel?.id ?? "";
    if (tab !== useRoute.getState().tab) go(tab);
  });
  api.onDidAddPanel(announceOpen);
  api.onDidRemovePanel(({ id }) => {
    closeDocument(pathOfTab(id) ?? "");
    announceOpen();
  });
  return useRoute.subscribe(({ project, tab }) => tab && project === useProject.getState().id && show(tab));
}
