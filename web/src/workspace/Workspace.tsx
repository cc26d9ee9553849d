import { type DragEvent, lazy, type ReactNode, Suspense, useEffect, useState } from "react";
import { takeCarriedWork } from "../document/carry";
import { importDropped } from "../files/pick";
import { openProject, useProject } from "../project/project";
import { hrefOnBranch, MAIN } from "../session/route";
import { attempt } from "../ui/attempt";
import { CardScreen } from "../ui/CardScreen";
import { Split } from "../ui/Split";
import { shortcutOf } from "../ui/shortcuts";
import { Rail, StatusBar, TopBar } from "./Bars";
import { ProtectedNotice } from "./BranchSwitch";
import { runKeys } from "./commands";
import { Dock } from "./Dock";
import { FileTree } from "./FileTree";
import "./workspace.css";

const Palette = lazy(() => import("./Palette"));

/** The folder under the pointer, while files from the user's computer are dragged. */
function folderUnder(event: DragEvent): string | undefined {
  if (!event.dataTransfer.types.includes("Files")) return undefined;
  event.preventDefault();
  return (event.target as Element).closest<HTMLElement>("[data-folder]")?.dataset.folder ?? "";
}

function Shell(): ReactNode {
  const [isSearching, setIsSearching] = useState(false);
  const [dropFolder, setDropFolder] = useState<string>();

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      if (["Ctrl+K", "Ctrl+P"].includes(shortcutOf(event))) {
        event.preventDefault();
        setIsSearching(true);
      } else runKeys(event);
    }
    addEventListener("keydown", onKeyDown, true);
    return () => removeEventListener("keydown", onKeyDown, true);
  }, []);

  function onDrop(event: DragEvent): void {
    const folder = folderUnder(event);
    setDropFolder(undefined);
    if (folder === undefined) return;
    // The text view would paste the file's contents.
    event.stopPropagation();
    void attempt(() => importDropped(event.dataTransfer, folder));
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the Add menu imports by keyboard
    <div
      className="fill"
      onDragOverCapture={(event) => setDropFolder(folderUnder(event))}
      onDragLeave={(event) => event.relatedTarget || setDropFolder(undefined)}
      onDropCapture={onDrop}
    >
      <TopBar onSearch={() => setIsSearching(true)} />
      <ProtectedNotice />
      <div className="split">
        <Rail />
        <Split name="the file tree" side="left" size={220} pane={<FileTree />}>
          <Dock />
        </Split>
      </div>
      <StatusBar />
      {dropFolder !== undefined && (
        <div className="drop-target">
          <strong>Drop to import into {dropFolder || "the project"}</strong>
        </div>
      )}
      <Suspense>{isSearching && <Palette onClose={() => setIsSearching(false)} />}</Suspense>
    </div>
  );
}

export function Workspace({ project, branch }: { project: string; branch: string }): ReactNode {
  const id = useProject((each) => each.id);
  const isOpen = useProject((each) => each.id === project && each.branch === branch);
  const role = useProject((each) => each.role);
  const fault = useProject((each) => each.fault);
  useEffect(() => {
    document.title = `${project}${branch === MAIN ? "" : ` (${branch})`} – Backlot`;
    // Reloading clears all state of the last project or branch. Unsaved work survives it in localStorage.
    if (id && !isOpen) location.reload();
    if (id) return;
    void openProject(project, branch);
    takeCarriedWork();
  }, [id, isOpen, project, branch]);

  if (!isOpen) return null;
  if (!fault) return role && <Shell />;
  return (
    <CardScreen title={`This ${branch === MAIN ? "project" : "branch"} can't be opened`}>
      <p className="dim">{fault}</p>
      {branch !== MAIN && <a href={hrefOnBranch(MAIN)}>Go to main</a>}
      <a href="#/">See your projects</a>
    </CardScreen>
  );
}
