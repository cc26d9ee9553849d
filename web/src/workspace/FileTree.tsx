import { useVirtualizer } from "@tanstack/react-virtual";
import { ChevronDown, ChevronRight, Lock, Plus } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useId, useMemo, useRef, useState } from "react";
import { worstOf } from "../document/hooks";
import { useDirtyPaths } from "../document/open";
import { hasUnsavedWork } from "../document/storage";
import { FileIcon } from "../files/FileLink";
import { createCommands, downloadCommand, fileCommands } from "../files/file-commands";
import { Presence } from "../files/Presence";
import { importCommands } from "../files/pick";
import { folderOf } from "../project/paths";
import { useProject } from "../project/project";
import { fileTab, go, pathOfTab, useRoute } from "../session/route";
import { attempt } from "../ui/attempt";
import { Button } from "../ui/Button";
import { type Command, Menu, RightClickMenu } from "../ui/Menu";
import { ToneIcon } from "../ui/Notice";
import { matcher } from "../ui/search";
import { rowsOf, type TreeRow } from "./tree";

const ROW_HEIGHT = 24;
/** In a project with more files than this, folders start closed. */
const SMALL_PROJECT = 60;

const projectCommands = (): Command[][] => [
  createCommands(),
  [...importCommands(), downloadCommand("", "Download all")],
];

function FileMarks({ path }: { path: string }): ReactNode {
  const worst = useProject(({ problems }) => worstOf(problems.filter((each) => each.path === path)));
  const isLocked = useProject(({ locks }) => locks.some((each) => each.path === path));
  const file = useProject(({ files }) => files.get(path));
  const isDirty = useDirtyPaths().includes(path) || (file && hasUnsavedWork(file));
  return (
    <>
      <Presence path={path} />
      {isLocked && <Lock className="warning" role="img" aria-label="locked" />}
      {worst && worst !== "info" && <ToneIcon tone={worst} />}
      {isDirty && <span className="dot dirty" role="img" aria-label="unsaved" />}
    </>
  );
}

export function FileTree(): ReactNode {
  const files = useProject((project) => project.files);
  const shown = useRoute((route) => pathOfTab(route.tab));
  const [search, setSearch] = useState("");
  const [opened, setOpened] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [cursor, setCursor] = useState<string>();
  const scroller = useRef<HTMLDivElement>(null);
  const id = useId();

  const rows = useMemo(() => {
    const isOpen = (folder: string): boolean =>
      search.trim() !== "" || (opened.get(folder) ?? files.size <= SMALL_PROJECT);
    return rowsOf([...files.keys()].filter(matcher(search)), isOpen);
  }, [files, search, opened]);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 12,
  });
  const at = rows.findIndex((row) => row.path === cursor);
  const current = rows[at];

  useEffect(() => {
    if (!shown) return;
    const folders = shown.split("/").map((_, depth, names) => [names.slice(0, depth).join("/"), true] as const);
    setOpened((before) => new Map([...before, ...folders]));
    setCursor(shown);
  }, [shown]);
  useEffect(() => void (at >= 0 && list.scrollToIndex(at)), [at, list]);

  const setOpen = (path: string, isOpen: boolean): void => setOpened(new Map(opened).set(path, isOpen));
  const activate = ({ path, isOpen }: TreeRow): void =>
    isOpen === undefined ? go(fileTab(path)) : setOpen(path, !isOpen);

  function onKeyDown(event: KeyboardEvent): void {
    const moves: Record<string, number> = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: rows.length - 1 };
    const next = rows[moves[event.key] ?? -1];
    const command =
      current &&
      fileCommands(current.path)
        .flat()
        .find(({ keys, isDisabled }) => keys === event.key && !isDisabled);
    if (next) setCursor(next.path);
    else if (command) void attempt(command.run);
    else if (current && (event.key === "Enter" || event.key === " ")) activate(current);
    else if (current?.isOpen === false && event.key === "ArrowRight") setOpen(current.path, true);
    else if (current?.isOpen && event.key === "ArrowLeft") setOpen(current.path, false);
    else if (current && event.key === "ArrowLeft") setCursor(folderOf(current.path) || current.path);
    else return;
    event.preventDefault();
  }

  function onSearchKey(event: KeyboardEvent): void {
    const first = rows.find((row) => row.isOpen === undefined);
    if (first && event.key === "Enter") activate(first);
    if (event.key !== "ArrowDown") return;
    setCursor(first?.path);
    scroller.current?.querySelector<HTMLElement>("[role=tree]")?.focus();
  }

  function menu(): Command[][] {
    if (!current) return projectCommands();
    return [...fileCommands(current.path), current.isOpen === undefined ? [] : importCommands(current.path)];
  }

  return (
    <aside className="fill files" aria-label="Files">
      <div className="toolbar">
        <input
          className="grow"
          type="search"
          aria-label="Search files"
          placeholder="Search files"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
          onKeyDown={onSearchKey}
        />
        <Menu groups={projectCommands}>
          <Button icon={Plus} label="Add" />
        </Menu>
      </div>
      <RightClickMenu groups={menu}>
        <div className="scroll" ref={scroller}>
          {rows.length === 0 ? (
            <p className="dim padded">{files.size ? "No file matches." : "No files yet. Drop some here."}</p>
          ) : (
            <div
              role="tree"
              aria-label="Files"
              tabIndex={0}
              aria-activedescendant={current && `${id}-${at}`}
              style={{ height: list.getTotalSize() }}
              onKeyDown={onKeyDown}
            >
              {list.getVirtualItems().map(({ index, start }) => {
                const row = rows[index] as TreeRow;
                const Chevron = row.isOpen ? ChevronDown : ChevronRight;
                return (
                  // biome-ignore lint/a11y/useKeyWithClickEvents: the tree has the keys
                  // biome-ignore lint/a11y/useFocusableInteractive: the tree has the focus, and names its active row
                  <div
                    key={row.path}
                    id={`${id}-${index}`}
                    role="treeitem"
                    aria-level={row.depth + 1}
                    aria-expanded={row.isOpen}
                    aria-selected={row.path === shown}
                    className={`tree-row ${index === at ? "cursor" : ""}`}
                    title={row.path}
                    data-folder={row.isOpen === undefined ? folderOf(row.path) : row.path}
                    style={{ top: start, paddingLeft: 6 + row.depth * 12 }}
                    onPointerDown={() => setCursor(row.path)}
                    onClick={() => activate(row)}
                  >
                    {row.isOpen === undefined ? <FileIcon path={row.path} /> : <Chevron className="dim" aria-hidden />}
                    <span className="grow clip">{row.name}</span>
                    {row.isOpen === undefined && <FileMarks path={row.path} />}
                  </div>
                );
              })}
            </div>
          )}
        </div>
      </RightClickMenu>
    </aside>
  );
}
