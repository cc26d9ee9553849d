// What every editor shares: the bar with undo and save, notices, the text views and the list of diagnostics.
import { Braces, Ellipsis, FileX, Inbox, MessageSquare, Redo2, RotateCcw, Undo2 } from "lucide-react";
import { type ComponentType, lazy, type ReactNode, useEffect, useRef, useState } from "react";
import type { Diagnostic } from "../api/client";
import { putAside, save, saveWithMessage } from "../document/actions";
import { DocumentContext, useDocument, useDocumentState, useVisit, worstOf } from "../document/hooks";
import { isObject } from "../document/json";
import { MendNotice } from "../document/MendNotice";
import { locate, type PartName } from "../document/part";
import { Trials, TryButton } from "../document/TryOnGame";
import { WorkNotices } from "../document/WorkNotices";
import { useMayWrite, useProject } from "../project/project";
import { fileTab, go, hrefOf } from "../session/route";
import { Button, Segments } from "../ui/Button";
import { count } from "../ui/format";
import { Boundary, Loading } from "../ui/Loaded";
import { type Command, Menu } from "../ui/Menu";
import { Empty, Notice, ToneIcon } from "../ui/Notice";
import { FileHeading } from "./FileHeading";
import { fileCommands } from "./file-commands";
import "../document/document.css";

const TextView = lazy(() => import("../document/TextView"));
type View = "design" | PartName;

function Bar({ views }: { views: ReactNode }): ReactNode {
  const document = useDocument();
  const { past, future, isDirty, isSaving } = useDocumentState((state) => state);
  const mayWrite = useMayWrite();
  const isDisabled = !isDirty || !mayWrite;
  const commands: Command[] = [
    { label: "Save with a message…", icon: MessageSquare, isDisabled, run: () => saveWithMessage(document) },
    { label: "Put aside as a draft…", icon: Inbox, isDisabled, run: () => putAside(document) },
    { label: "Discard changes", icon: RotateCcw, isDisabled: !isDirty, run: () => document.revert() },
  ];
  return (
    <div className="toolbar">
      <FileHeading path={document.path} />
      {views}
      <Button icon={Undo2} label="Undo" disabled={past.length === 0} onClick={() => document.undo()} />
      <Button icon={Redo2} label="Redo" disabled={future.length === 0} onClick={() => document.redo()} />
      {mayWrite && document.kind && <TryButton />}
      <Button
        look={isDisabled ? undefined : "primary"}
        title={mayWrite ? "Ctrl+S" : "A viewer can try things out, but not save them."}
        disabled={isDisabled || isSaving}
        onClick={() => save(document)}
      >
        {!mayWrite ? "Read only" : isDirty ? "Save" : "Saved"}
      </Button>
      <Menu groups={() => [commands, ...fileCommands(document.path)]}>
        <Button icon={Ellipsis} label="More" />
      </Menu>
    </div>
  );
}

function Notices(): ReactNode {
  const document = useDocument();
  const isFlagged = useProject(({ files }) => files.get(document.path)?.draft);
  return (
    <>
      <WorkNotices />
      {isFlagged && <Notice tone="warning">This was saved with errors. Games run its last good revision.</Notice>}
      <MendNotice />
      <Trials />
    </>
  );
}

function Diagnostics({ showText }: { showText: (part: PartName) => void }): ReactNode {
  const { path } = useDocument();
  const diagnostics = useDocumentState((state) => state.diagnostics);
  const [isOpen, setIsOpen] = useState(false);
  const worst = worstOf(diagnostics);
  if (!worst) return null;
  const faults = diagnostics.filter(({ severity }) => severity !== "info").length;
  const visit = ({ pointer, line, column }: Diagnostic): void =>
    go(fileTab(path), { show: pointer, line: String(line), column: String(column) });
  return (
    <div className="diagnostics">
      <button type="button" className="choice" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
        <ToneIcon tone={worst} />{" "}
        <strong>{faults ? count(faults, "problem") : count(diagnostics.length, "note")}</strong>
        {!isOpen && (
          <span className="dim clip grow">{diagnostics.find((each) => each.severity === worst)?.message}</span>
        )}
      </button>
      {isOpen && (
        <ul>
          {diagnostics.slice(0, 500).map((each) => (
            <li key={each.pointer + each.message} className="row">
              <button type="button" className="choice" onClick={() => visit(each)}>
                <ToneIcon tone={each.severity} /> {each.message}
              </button>
              <Button
                look="quiet"
                onClick={() => {
                  showText(locate(each.pointer)[0]);
                  visit(each);
                }}
              >
                Line {each.line}
              </Button>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

/** With no `editor` there is only the text. */
export function EditorFrame({ editor: Editor }: { editor?: ComponentType }): ReactNode {
  const document = useDocument();
  const status = useDocumentState((state) => state.status);
  const fault = useDocumentState((state) => state.fault);
  const isReadable = useDocumentState(
    ({ work: { main } }) => isObject(main.value) || (document.kind === "data" && main.value !== undefined),
  );
  const hasSide = useDocumentState(({ work }) => work.side.text !== "");
  const revision = useDocumentState(({ work }) => work.main.revision);
  const [view, setView] = useState<View>(Editor ? "design" : "main");
  const inFront = useDocumentState((state) => state.inFront) ?? document;
  const frame = useRef<HTMLDivElement>(null);
  const visit = useVisit();

  // The editor first selects what holds the value, and then its field is there to focus.
  useEffect(() => {
    const selector = `[data-pointer="${CSS.escape(visit?.show ?? "")}"]`;
    const timer = setTimeout(() => visit?.show && frame.current?.querySelector<HTMLElement>(selector)?.focus(), 200);
    return () => clearTimeout(timer);
  }, [visit]);

  if (status === "loading" && !fault) return <Loading />;
  if (status !== "ready")
    return (
      <Empty
        icon={FileX}
        title={fault ? "This can't be opened" : "There is no such file"}
        actions={
          fault ? (
            <Button onClick={() => document.follow()}>Try again</Button>
          ) : (
            <a href={hrefOf("history", { path: document.path })}>See its history</a>
          )
        }
      >
        {fault ?? `${document.path} may have been deleted.`}
      </Empty>
    );

  // The text of a document that is open in place is in its own tab.
  const show = (next: View): void =>
    inFront === document || next === "design" ? setView(next) : go(fileTab(inFront.path));
  const views: { value: View; label: string }[] = [
    { value: "design", label: "Design" },
    { value: "main", label: "JSON" },
    ...(hasSide || view === "side" ? [{ value: "side" as const, label: "Side file" }] : []),
  ];
  return (
    <div className="fill" ref={frame} data-revision={revision}>
      <DocumentContext value={inFront}>
        <Bar views={Editor && <Segments label="View" options={views} value={view} onChange={show} />} />
        <Notices />
      </DocumentContext>
      {Editor && (
        <div className="fill editor" hidden={view !== "design"}>
          {isReadable ? (
            <Boundary>
              <Editor />
            </Boundary>
          ) : (
            <Empty
              icon={Braces}
              title="The JSON is broken"
              actions={<Button onClick={() => setView("main")}>Mend it</Button>}
            >
              The editor comes back as soon as the text can be read.
            </Empty>
          )}
        </div>
      )}
      {view !== "design" && (
        <Boundary>
          <TextView key={view} part={view} />
        </Boundary>
      )}
      <DocumentContext value={inFront}>
        <Diagnostics showText={show} />
      </DocumentContext>
    </div>
  );
}
