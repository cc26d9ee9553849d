// Keeps the dock's tabs and the URL in step. A panel's id is its tab in the address, until its file is renamed.
import type { DockviewApi, IDockviewPanel } from "dockview-react";
import { closeDocument, useRename } from "../document/open";
import { nameOf } from "../project/paths";
import { announce } from "../project/presence";
import { useProject } from "../project/project";
import { fileTab, go, hrefOf, pathOfTab, useRoute } from "../session/route";
import { tell } from "../ui/attempt";
import { remember } from "../ui/remember";

let dock: DockviewApi | undefined;
let titleOf: (tab: string) => string = nameOf;

export const tabOf = (panel?: { id: string; params?: { tab?: string } }): string =>
  panel?.params?.tab ?? panel?.id ?? "";
const panelOf = (tab: string): IDockviewPanel | undefined => dock?.panels.find((panel) => tabOf(panel) === tab);
const announceOpen = (): void => announce(dock?.panels.flatMap((panel) => pathOfTab(tabOf(panel)) ?? []) ?? []);

function show(tab: string): void {
  const panel = panelOf(tab);
  const id = dock?.getPanel(tab) ? `${tab} ${Date.now()}` : tab;
  if (!panel) dock?.addPanel({ id, component: "tab", title: titleOf(tab), params: { tab } });
  else if (dock?.activePanel !== panel) panel.api.setActive();
}

// The panel stays, and with it the selection and the field that is being typed in.
useRename.subscribe(({ from = "", to = "" }) => {
  const [panel, twin, tab] = [panelOf(fileTab(from)), panelOf(fileTab(to)), fileTab(to)];
  if (!panel) return;
  // Closing it under its own name would close the document that has just come to that path.
  twin?.api.updateParameters({ tab: "" });
  panel.api.updateParameters({ tab });
  panel.api.setTitle(titleOf(tab));
  twin?.api.close();
  if (useRoute.getState().tab === fileTab(from)) location.replace(hrefOf(tab));
  announceOpen();
  tell(`${from} has been renamed to ${to}.`, "info");
});

/** Gives each tab another id, or with undefined closes it. */
export function replaceTabs(replace: (tab: string) => string | undefined): void {
  const active = replace(tabOf(dock?.activePanel));
  for (const panel of [...(dock?.panels ?? [])]) {
    const next = replace(tabOf(panel));
    if (next === tabOf(panel)) continue;
    if (next) show(next);
    panel.api.close();
  }
  if (active) go(active);
}

export const closeTab = (tab: string): void => panelOf(tab)?.api.close();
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
  const first = useRoute.getState().tab || tabOf(api.activePanel) || "welcome";
  show(first);
  if (!useRoute.getState().tab) location.replace(hrefOf(first));
  announceOpen();

  api.onDidLayoutChange(() => remember(key, JSON.stringify(api.toJSON())));
  api.onDidActivePanelChange(() => {
    const tab = tabOf(api.activePanel);
    if (tab !== useRoute.getState().tab) go(tab);
  });
  api.onDidAddPanel(announceOpen);
  api.onDidRemovePanel((panel) => {
    closeDocument(pathOfTab(tabOf(panel)) ?? "");
    announceOpen();
  });
  return useRoute.subscribe(({ project, tab }) => tab && project === useProject.getState().id && show(tab));
}
