// The editor of graphs. Its debugger is always on: on a preview of the unsaved graph, a game's character or a recording.

import { ReactFlowProvider, useReactFlow } from "@xyflow/react";
import { ChevronRight, FileSymlink, Maximize, Network, PersonStanding, Plus } from "lucide-react";
import { Fragment, lazy, type ReactNode, useEffect, useState } from "react";
import { useStore } from "zustand";
import { Breakpoints } from "../../debugger/Breakpoints";
import { Feed } from "../../debugger/Feed";
import { SessionContext, useDebugger, useSession } from "../../debugger/hooks";
import { Session, sourceOf } from "../../debugger/Session";
import { Tests } from "../../debugger/Tests";
import { Timeline } from "../../debugger/Timeline";
import { WhyPanel } from "../../debugger/Why";
import { useDocument, useVisit } from "../../document/hooks";
import { asText } from "../../document/json";
import { useIdentity } from "../../document/selection";
import { type GraphNode, holdsNodes, isBlend, nodeAt } from "../../graph/graph";
import { useWholeGraph } from "../../graph/sub-graphs";
import { Editor, EditorContext, useEditor, useTree, useView } from "../../graph/view";
import { stemOf } from "../../project/paths";
import { useRuntime } from "../../runtime/questions";
import { Button, Segments } from "../../ui/Button";
import { Boundary } from "../../ui/Loaded";
import { Menu } from "../../ui/Menu";
import { Split } from "../../ui/Split";
import { BlendSpace } from "./BlendSpace";
import { Body } from "./Body";
import { Bones } from "./Bones";
import { Canvas, FIT } from "./Canvas";
import { Clips } from "./Clips";
import { ClipTimeline } from "./ClipTimeline";
import { addCommands } from "./commands";
import { PlayButton, useDemoGame } from "./DemoGame";
import { layOut } from "./edits";
import { Hierarchy } from "./Hierarchy";
import { Inputs } from "./Inputs";
import { Inspector } from "./Inspector";
import { RigContext, useRigPath } from "./rig";
import { Following, UnsavedSubGraphs, useShownEditor, Within } from "./SubGraph";
import "./animator.css";

const Character = lazy(() => import("../../debugger/Character"));
const PANELS = [
  { value: "nodes", label: "Nodes" },
  { value: "inputs", label: "Inputs" },
  { value: "clips", label: "Clips" },
  { value: "masks", label: "Masks" },
  { value: "ik", label: "IK" },
  { value: "body", label: "Body" },
] as const;
const TABS = [
  { value: "properties", label: "Properties", Content: Inspector },
  { value: "why", label: "Why not", Content: WhyPanel },
  { value: "breakpoints", label: "Breaks", Content: Breakpoints },
  { value: "tests", label: "Tests", Content: Tests },
] as const;

const lineOf = (node: GraphNode): GraphNode[] => [...(node.parent ? lineOf(node.parent) : []), node];

/** The nodes from the outermost graph's root down to `node`. A sub-graph's root stands for the node that runs it. */
const trailOf = (editor: Editor, node?: GraphNode): { editor: Editor; node: GraphNode }[] => [
  ...(editor.host ? trailOf(editor.host.editor, editor.host.node.parent ?? editor.host.node) : []),
  ...(node ? lineOf(node).map((each) => ({ editor, node: each })) : []),
];

function Trail({ scope }: { scope: GraphNode }): ReactNode {
  const shown = useEditor();
  const trail = trailOf(shown, scope);
  if (trail.length < 2) return null;
  return (
    <nav className="trail" aria-label="Open node">
      {trail.map(({ editor, node }, index) => (
        <Fragment key={editor.document.path + node.pointer}>
          {index > 0 && <ChevronRight className="dim" aria-hidden />}
          <Button
            look="quiet"
            icon={editor.host && !node.parent ? FileSymlink : undefined}
            aria-current={editor === shown && node === scope}
            onClick={() => editor.show({ panel: "nodes", scope: node.pointer, selected: [] })}
          >
            {editor.host && !node.parent ? stemOf(editor.document.path) : node.name}
          </Button>
        </Fragment>
      ))}
    </nav>
  );
}

function CanvasTools({ scope }: { scope: GraphNode }): ReactNode {
  const editor = useEditor();
  const flow = useReactFlow();
  function tidy(): void {
    editor.change((graph) => layOut(graph, scope));
    setTimeout(() => flow.fitView(FIT), 60);
  }
  return (
    <>
      <Menu groups={() => [addCommands(editor)]}>
        <Button icon={Plus} aria-label="Add node">
          Node
        </Button>
      </Menu>
      <Button icon={Network} label="Lay out" disabled={!holdsNodes(scope)} onClick={tidy} />
      <Button icon={Maximize} label="Fit in view" disabled={isBlend(scope)} onClick={() => flow.fitView(FIT)} />
    </>
  );
}

function Middle(): ReactNode {
  const rig = useRigPath();
  const editor = useEditor();
  const session = useSession();
  const panel = useView((view) => view.panel);
  const wanted = nodeAt(
    useTree(),
    useView((view) => view.scope),
  );
  const scope = holdsNodes(wanted) || isBlend(wanted) ? wanted : (wanted.parent ?? wanted);
  const showsPose = useDebugger((state) => state.showsPose);
  const clip = useView((view) => view.clip);
  const clipIdentity = useIdentity(clip ?? "");
  const identity = useIdentity(scope.pointer);
  return (
    <ReactFlowProvider key={identity}>
      <div className="toolbar panel-tabs">
        <Segments
          label="Part of the graph"
          options={PANELS}
          value={panel}
          onChange={(next) => editor.show({ panel: next, clip: undefined })}
        />
        <span className="grow" />
        {panel === "nodes" && <CanvasTools scope={scope} />}
        <PlayButton />
        {rig && (
          <Button
            icon={PersonStanding}
            label="3D view"
            aria-pressed={showsPose}
            onClick={() => session.showPose(!showsPose)}
          />
        )}
      </div>
      <UnsavedSubGraphs />
      {(panel === "nodes" || editor.host) && <Trail scope={scope} />}
      {panel === "nodes" &&
        (isBlend(scope) ? (
          <div className="open-blend scroll">
            <BlendSpace node={scope} width={480} />
          </div>
        ) : (
          <Canvas scope={scope} />
        ))}
      {panel === "inputs" && <Inputs />}
      {panel === "clips" && (clip ? <ClipTimeline key={clipIdentity} at={clip} /> : <Clips />)}
      {panel === "body" && <Body />}
      {(panel === "masks" || panel === "ik") && <Bones key={panel} list={panel} />}
    </ReactFlowProvider>
  );
}

function Side({ editor }: { editor: Editor }): ReactNode {
  const rig = useRigPath();
  const tab = useStore(editor.store, (view) => view.tab);
  const showsPose = useDebugger((state) => state.showsPose);
  const { Content, label } = TABS.find(({ value }) => value === tab) ?? TABS[0];
  const game = useDemoGame();
  return (
    <Split
      name="the character"
      side="top"
      size={Math.min(Math.round(innerHeight * 0.27), 250)}
      pane={
        game ??
        (rig && showsPose ? (
          <Boundary>
            <Character rig={rig} />
          </Boundary>
        ) : undefined)
      }
    >
      <div className="toolbar side-tabs">
        <Segments
          label="Side panel"
          options={TABS}
          value={tab}
          onChange={(next) => editor.store.setState({ tab: next })}
        />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section className="scroll" aria-label={label} tabIndex={0} key={tab}>
        {tab === "properties" ? (
          <Within editor={editor}>
            <Content />
          </Within>
        ) : (
          <Content />
        )}
      </section>
    </Split>
  );
}

export default function Animator(): ReactNode {
  useRuntime();
  const document = useDocument();
  const visit = useVisit();
  const [editor] = useState(() => new Editor(document));
  const [session] = useState(() => new Session(document, sourceOf(visit)));
  const shown = useShownEditor(editor);
  const rig = asText(useWholeGraph().rig);
  useEffect(() => {
    const source = sourceOf(visit);
    if (source) session.open(source);
    if (visit?.show) editor.reveal(visit.show);
  }, [visit, editor, session]);
  return (
    <EditorContext value={editor}>
      <SessionContext value={session}>
        <Feed />
        <Following />
        <RigContext value={rig}>
          <Split name="the Animator's side panel" side="right" size={316} pane={<Side editor={shown} />}>
            <Split name="the debugger" side="bottom" size={Math.round(innerHeight * 0.29)} pane={<Timeline />}>
              <Within editor={shown}>
                {shown !== editor && <Following />}
                <Split name="the hierarchy" side="left" size={172} pane={<Hierarchy />}>
                  <Middle />
                </Split>
              </Within>
            </Split>
          </Split>
        </RigContext>
      </SessionContext>
    </EditorContext>
  );
}
