// The editor of graphs. Its debugger is always on: on a preview of the unsaved graph, a game's character or a recording.

import { ReactFlowProvider, useReactFlow } from "@xyflow/react";
import { ChevronRight, Maximize, Network, PersonStanding, Plus } from "lucide-react";
import { Fragment, lazy, type ReactNode, useEffect, useState } from "react";
import { Breakpoints } from "../../debugger/Breakpoints";
import { Feed } from "../../debugger/Feed";
import { SessionContext, useDebugger, useSession } from "../../debugger/hooks";
import { Session, sourceOf } from "../../debugger/Session";
import { Tests } from "../../debugger/Tests";
import { Timeline } from "../../debugger/Timeline";
import { WhyPanel } from "../../debugger/Why";
import { useDocument, useValue, useVisit } from "../../document/hooks";
import { asText } from "../../document/json";
import { useFollowing, useIdentity } from "../../document/selection";
import { type GraphNode, holdsNodes, isBlend, nodeAt } from "../../graph/graph";
import { Editor, EditorContext, useEditor, useTree, useView } from "../../graph/view";
import { useRuntime } from "../../runtime/questions";
import { Button, Segments } from "../../ui/Button";
import { Boundary } from "../../ui/Loaded";
import { Menu } from "../../ui/Menu";
import { Split } from "../../ui/Split";
import { BlendSpace } from "./BlendSpace";
import { Bones } from "./Bones";
import { Canvas, FIT } from "./Canvas";
import { Clips } from "./Clips";
import { addCommands } from "./commands";
import { PlayButton, useDemoGame } from "./DemoGame";
import { layOut } from "./edits";
import { Hierarchy } from "./Hierarchy";
import { Inputs } from "./Inputs";
import { Inspector } from "./Inspector";
import "./animator.css";

const Character = lazy(() => import("../../debugger/Character"));
const PANELS = [
  { value: "nodes", label: "Nodes" },
  { value: "inputs", label: "Inputs" },
  { value: "clips", label: "Clips" },
  { value: "masks", label: "Masks" },
  { value: "ik", label: "IK" },
] as const;
const TABS = [
  { value: "properties", label: "Properties", Content: Inspector },
  { value: "why", label: "Why not", Content: WhyPanel },
  { value: "breakpoints", label: "Breaks", Content: Breakpoints },
  { value: "tests", label: "Tests", Content: Tests },
] as const;

const lineOf = (node: GraphNode): GraphNode[] => [...(node.parent ? lineOf(node.parent) : []), node];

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
        <Button icon={Plus}>Add node</Button>
      </Menu>
      <Button icon={Network} label="Lay out" disabled={!holdsNodes(scope)} onClick={tidy} />
      <Button icon={Maximize} label="Fit in view" disabled={isBlend(scope)} onClick={() => flow.fitView(FIT)} />
    </>
  );
}

function Middle(): ReactNode {
  const editor = useEditor();
  const session = useSession();
  const panel = useView((view) => view.panel);
  const wanted = nodeAt(
    useTree(),
    useView((view) => view.scope),
  );
  const scope = holdsNodes(wanted) || isBlend(wanted) ? wanted : (wanted.parent ?? wanted);
  const showsPose = useDebugger((state) => state.showsPose);
  const hasRig = Boolean(useValue("/rig"));
  const identity = useIdentity(scope.pointer);
  return (
    <ReactFlowProvider key={identity}>
      <div className="toolbar">
        <Segments
          label="Part of the graph"
          options={PANELS}
          value={panel}
          onChange={(next) => editor.store.setState({ panel: next })}
        />
        <span className="grow" />
        {panel === "nodes" && <CanvasTools scope={scope} />}
        <PlayButton />
        {hasRig && (
          <Button
            icon={PersonStanding}
            label="3D view"
            aria-pressed={showsPose}
            onClick={() => session.showPose(!showsPose)}
          />
        )}
      </div>
      {panel === "nodes" && scope.parent && (
        <nav className="trail" aria-label="Open node">
          {lineOf(scope).map((node) => (
            <Fragment key={node.pointer}>
              {node.parent && <ChevronRight className="dim" aria-hidden />}
              <Button look="quiet" aria-current={node === scope} onClick={() => editor.enter(node.pointer)}>
                {node.name}
              </Button>
            </Fragment>
          ))}
        </nav>
      )}
      {panel === "nodes" &&
        (isBlend(scope) ? (
          <div className="open-blend scroll">
            <BlendSpace node={scope} width={480} />
          </div>
        ) : (
          <Canvas scope={scope} />
        ))}
      {panel === "inputs" && <Inputs />}
      {panel === "clips" && <Clips />}
      {(panel === "masks" || panel === "ik") && <Bones key={panel} list={panel} />}
    </ReactFlowProvider>
  );
}

function Side(): ReactNode {
  const editor = useEditor();
  const tab = useView((view) => view.tab);
  const rig = asText(useValue("/rig"));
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
        <Content />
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
  useFollowing((follow) => editor.follow(follow));
  useEffect(() => {
    const source = sourceOf(visit);
    if (source) session.open(source);
    if (visit?.show) editor.reveal(visit.show);
  }, [visit, editor, session]);
  return (
    <EditorContext value={editor}>
      <SessionContext value={session}>
        <Feed />
        <Split name="the Animator's side panel" side="right" size={316} pane={<Side />}>
          <Split name="the debugger" side="bottom" size={Math.round(innerHeight * 0.29)} pane={<Timeline />}>
            <Split name="the hierarchy" side="left" size={172} pane={<Hierarchy />}>
              <Middle />
            </Split>
          </Split>
        </Split>
      </SessionContext>
    </EditorContext>
  );
}
