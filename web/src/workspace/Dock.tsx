import "dockview-react/dist/styles/dockview.css";
import { DockviewReact, type IDockviewPanelHeaderProps, type IDockviewPanelProps } from "dockview-react";
import { FileQuestion, MousePointerClick, X } from "lucide-react";
import { lazy, type ReactNode, useEffect, useRef, useState } from "react";
import { useDirtyPaths } from "../document/open";
import { FileIcon } from "../files/FileLink";
import { startTabs, tabOf } from "../files/tabs";
import { PAGES } from "../pages/pages";
import { editedPathOf } from "../project/paths";
import { pathOfTab } from "../session/route";
import { Boundary } from "../ui/Loaded";
import { Empty } from "../ui/Notice";
import { VisibleContext } from "../ui/visible";

const FileView = lazy(() => import("../files/FileView"));
const THEME = { name: "backlot", className: "dockview-theme-dark dock" };

function Tab({ api, params }: IDockviewPanelHeaderProps): ReactNode {
  const path = pathOfTab(tabOf({ id: api.id, params }));
  const page = PAGES.get(api.id);
  const isDirty = useDirtyPaths().includes(editedPathOf(path ?? ""));
  return (
    <div className="tab" title={path} onPointerUp={(event) => event.button === 1 && api.close()}>
      {path ? <FileIcon path={path} /> : page && <page.icon aria-hidden />}
      <span className="clip">{api.title}</span>
      {isDirty && <span className="dot dirty" role="img" aria-label="unsaved" />}
      {/* A tab may hold no button. The keyboard closes it with Delete, or Alt+W. */}
      <X
        className="tab-close"
        aria-hidden
        onPointerDown={(event) => event.preventDefault()}
        onClick={() => api.close()}
      />
    </div>
  );
}

function Panel({ api, params }: IDockviewPanelProps): ReactNode {
  const [isVisible, setIsVisible] = useState(api.isVisible);
  const wasVisible = useRef(false);
  useEffect(() => {
    const listening = api.onDidVisibilityChange((event) => setIsVisible(event.isVisible));
    setIsVisible(api.isVisible);
    return () => listening.dispose();
  }, [api]);
  // A tab that was open last time costs nothing until it is looked at.
  wasVisible.current ||= isVisible;
  if (!wasVisible.current) return null;

  const path = pathOfTab(tabOf({ id: api.id, params }));
  const Page = PAGES.get(api.id)?.view;
  return (
    <VisibleContext value={isVisible}>
      <div className="fill">
        <Boundary>
          {path ? (
            <FileView path={path} />
          ) : Page ? (
            isVisible && <Page />
          ) : (
            <Empty icon={FileQuestion} title="There is no such page" />
          )}
        </Boundary>
      </div>
    </VisibleContext>
  );
}

function NothingOpen(): ReactNode {
  return (
    <div className="fill">
      <Empty icon={MousePointerClick} title="Nothing is open">
        Pick a file on the left, or press <kbd>Ctrl+K</kbd> to search for a file or a command.
      </Empty>
    </div>
  );
}

const COMPONENTS = { tab: Panel };

export function Dock(): ReactNode {
  const stop = useRef<() => void>(undefined);
  useEffect(() => () => stop.current?.(), []);
  return (
    <main className="grow">
      <DockviewReact
        theme={THEME}
        components={COMPONENTS}
        defaultTabComponent={Tab}
        watermarkComponent={NothingOpen}
        defaultRenderer="always"
        disableFloatingGroups
        onReady={({ api }) => {
          stop.current = startTabs(api, (tab) => PAGES.get(tab)?.title);
        }}
      />
    </main>
  );
}
