// Addresses are #/PROJECT/TAB, where a tab is a page's name or files/PATH, and ?show= points into a document.
// On a branch they are #/PROJECT@BRANCH/TAB.
import { create } from "zustand";
import { encodePath } from "../api/client";
import { MAIN } from "./main-branch";

export { MAIN };

export interface Route {
  project: string;
  branch: string;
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
  const [, place = "", tab = "", query = ""] = /^#\/([^/?]*)\/?([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  const [project = "", branch] = decode(place).split("@");
  return { project, branch: branch || MAIN, tab: decode(tab), query: Object.fromEntries(new URLSearchParams(query)) };
}

export const useRoute = create<Route>(currentRoute);
addEventListener("hashchange", () => useRoute.setState(currentRoute()));

export const fileTab = (path: string): string => `files/${path}`;
export const pathOfTab = (tab: string): string | undefined => (tab.startsWith("files/") ? tab.slice(6) : undefined);

export function hrefOf(tab: string, query: Route["query"] = {}, branch = useRoute.getState().branch): string {
  const search = String(new URLSearchParams(query));
  const place = useRoute.getState().project + (branch === MAIN ? "" : `@${encodeURIComponent(branch)}`);
  return `#/${place}/${encodePath(tab)}${search && `?${search}`}`;
}

/** The tab that is shown, on another branch. */
export const hrefOnBranch = (branch: string): string => hrefOf(useRoute.getState().tab, {}, branch);

export function go(tab: string, query?: Route["query"]): void {
  const href = hrefOf(tab, query);
  if (href !== location.hash) history.pushState(null, "", href);
  useRoute.setState(currentRoute());
}
