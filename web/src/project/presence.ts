// Who else has what open.
import { create } from "zustand";
import { useShallow } from "zustand/react/shallow";
import { onMessage, send, useConnection } from "../api/live";

/** By connection. */
const useOthers = create<Record<string, { name: string; paths: string[] }>>(() => ({}));
let ownPaths: string[] = [];

export function announce(paths: string[]): void {
  ownPaths = paths.slice(0, 256);
  if (useConnection.getState().id) send({ type: "presence", paths: ownPaths });
}

/** The names of those who have a file open, or with no path the project. */
export function usePeopleAt(path?: string): string[] {
  return useOthers(
    useShallow((others) => {
      const here = Object.values(others).filter(({ paths }) => path === undefined || paths.includes(path));
      return [...new Set(here.map(({ name }) => name))].sort();
    }),
  );
}

onMessage("presence", ({ editor = "", name = "", paths, left }) => {
  if (editor === useConnection.getState().id) return;
  const { [editor]: _, ...rest } = useOthers.getState();
  useOthers.setState(left ? rest : { ...rest, [editor]: { name, paths } }, true);
});

useConnection.subscribe(({ id }) => (id ? announce(ownPaths) : useOthers.setState({}, true)));
