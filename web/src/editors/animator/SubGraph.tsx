// A node that runs another file: its fields, and showing that file in the place of the graph that runs it.
import { CornerDownRight } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useStore } from "zustand";
import { save } from "../../document/actions";
import { ChoiceField, OwnFindings } from "../../document/fields";
import { DocumentContext } from "../../document/hooks";
import { asObject, below } from "../../document/json";
import { findDocument, useDirtyPaths } from "../../document/open";
import { useFollowing } from "../../document/selection";
import { type GraphNode, namesOf } from "../../graph/graph";
import { subGraphOf, useSubGraphs } from "../../graph/sub-graphs";
import { type Editor, EditorContext, useEditor, useGraph } from "../../graph/view";
import { type FileEntry, useMayWrite, usePaths } from "../../project/project";
import { Button } from "../../ui/Button";
import { Loading } from "../../ui/Loaded";
import { Notice } from "../../ui/Notice";
import { Section } from "../../ui/Section";
import { ExpressionField } from "./ExpressionField";

const isGraph = (_: string, { kind }: FileEntry): boolean => kind === "graphs";

export function SubGraphFields({ node }: { node: GraphNode }): ReactNode {
  const editor = useEditor();
  const graph = useGraph();
  useSubGraphs();
  const file = subGraphOf(node);
  const paths = usePaths(isGraph).filter((path) => path !== editor.document.path);
  const own = [...namesOf(graph, "inputs"), ...namesOf(graph, "constants")];
  const inputs = [...new Set([...namesOf(file?.get(""), "inputs"), ...Object.keys(asObject(node.value.inputs))])];
  return (
    <>
      <Section
        title="Runs"
        actions={
          <Button
            icon={CornerDownRight}
            label="Open the sub-graph"
            disabled={!file}
            onClick={() => editor.enter(node.pointer)}
          />
        }
      >
        <ChoiceField at={`${node.pointer}/graph`} label="Graph" options={paths} />
      </Section>
      {inputs.length > 0 && (
        <Section title="Its inputs">
          {inputs.map((name) => (
            <ExpressionField
              key={name}
              at={below(node.pointer, "inputs", name)}
              label={name}
              of="the sub-graph"
              empty={own.includes(name) ? name : "Set by the game"}
              isValue
            />
          ))}
          <OwnFindings at={`${node.pointer}/inputs`} />
        </Section>
      )}
    </>
  );
}

const editorsFrom = (editor: Editor): Editor[] => {
  const { inner } = editor.store.getState();
  return [editor, ...(inner ? editorsFrom(inner) : [])];
};

/** The innermost sub-graph that is open, or else `top`. The file's bar and Ctrl+S act on its document. */
export function useShownEditor(top: Editor): Editor {
  const [shown, setShown] = useState(top);
  const dirty = useDirtyPaths();
  useEffect(() => {
    const update = (): void => setShown(editorsFrom(top).at(-1) ?? top);
    const stops = editorsFrom(top).map(({ store }) => store.subscribe(update));
    update();
    top.document.store.setState({ inFront: shown === top ? undefined : shown.document });
    return () => {
      for (const stop of stops) stop();
      top.document.store.setState({ inFront: undefined });
    };
  }, [top, shown]);
  // Closing the sub-graph's own tab closes its document.
  useEffect(() => {
    if (findDocument(shown.document.path) !== shown.document) shown.host?.editor.show({});
  }, [shown, dirty]);
  return shown;
}

export function Following(): null {
  const editor = useEditor();
  useFollowing((follow) => editor.follow(follow));
  return null;
}

/** Makes its children edit the graph of `editor`. */
export function Within({ editor, children }: { editor: Editor; children: ReactNode }): ReactNode {
  const { document } = editor;
  if (useStore(document.store, ({ status }) => status === "loading")) return <Loading />;
  return (
    <DocumentContext value={document} key={document.path}>
      <EditorContext value={editor}>{children}</EditorContext>
    </DocumentContext>
  );
}

/** Edits of a sub-graph that is no longer shown would otherwise be easy to forget. */
export function UnsavedSubGraphs(): ReactNode {
  const mayWrite = useMayWrite();
  return useSubGraphs()
    .filter(({ state }) => state.isDirty)
    .map((document) => (
      <Notice
        key={document.path}
        tone="info"
        actions={mayWrite && <Button onClick={() => save(document)}>Save it</Button>}
      >
        The sub-graph {document.path} has unsaved edits.
      </Notice>
    ));
}
