// Addresses are #/PROJECT/TAB, where a tab is a page's name or files/PATH, and ?show= points into a document.
import { create } from "zustand";
import { encodePath } from "../api/client";

export interface Route {
  project: string;
  tab: string;
  query: Record<string, string>;
}

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function currentRoute(): Route {
  const [, project = "", tab = "", query = ""] = /^#\/([^/?]*)\/?([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { project: decode(project), tab: decode(tab), query: Object.fromEntries(new URLSearchParams(query)) };
}

export const useRoute = create<Route>(currentRoute);
addEventListener("hashchange", () => useRoute.setState(currentRoute()));

export const fileTab = (path: string): string => `files/${path}`;
export const pathOfTab = (tab: string): string | undefined => (tab.startsWith("files/") ? tab.slice(6) : undefined);

export function hrefOf(tab: string, query: Route["query"] = {}): string {
  const search = String(new URLSearchParams(query));
  return `#/${useRoute.getState().project}/${encodePath(tab)}${search && `?${search}`}`;
}

export function go(tab: string, query?: Route["query"]): void {
  const href = hrefOf(tab, query);
  if (href !== location.hash) history.pushState(null, "", href);
  useRoute.setState(currentRoute());
}
