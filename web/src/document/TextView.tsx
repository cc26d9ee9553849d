// The document as the text that would be saved. Undo is the document's own, so it spans this view and the others.
import { defaultKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { bracketMatching, foldGutter, indentOnInput } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Annotation, EditorState, type Text } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Loaded, useLoad } from "../ui/Loaded";
import { followCaret } from "./caret";
import { codeStyle } from "./code-style";
import type { Document } from "./Document";
import { useDocument, useDocumentState, useVisit } from "./hooks";
import { locate, type PartName } from "./part";

const fromOutside = Annotation.define<boolean>();

/** Lines and columns count characters from 1, where CodeMirror counts UTF-16 units from 0. */
function offsetOf(text: Text, line: number, column: number): number {
  const { from, text: characters } = text.line(Math.min(Math.max(line, 1), text.lines));
  return from + [...characters].slice(0, column - 1).join("").length;
}

/** The byte order mark and the style of line ends are hidden while editing, and kept on saving. */
function styleOf(text: string): { mark: string; lineEnd: string } {
  return { mark: text.startsWith("\uFEFF") ? "\uFEFF" : "", lineEnd: text.includes("\r\n") ? "\r\n" : "\n" };
}

function createView(parent: HTMLElement, document: Document, part: PartName, isJson: boolean): EditorView {
  const extensions = [
    [lineNumbers(), highlightActiveLine(), keymap.of([...defaultKeymap, ...searchKeymap]), codeStyle],
    isJson ? [json(), foldGutter(), lintGutter(), bracketMatching(), indentOnInput()] : [],
    EditorView.contentAttributes.of({ "aria-label": `Text of ${document.paths[part]}`, tabindex: "0" }),
    EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (!docChanged || transactions.some((each) => each.annotation(fromOutside))) return;
      const { mark, lineEnd } = styleOf(document.state.work[part].text);
      document.setText(part, mark + state.doc.sliceString(0, undefined, lineEnd), "typing");
    }),
  ];
  return new EditorView({ parent, state: EditorState.create({ extensions }) });
}

/** Replaces only what differs, so that the cursor and the scroll position stay. */
function showText(view: EditorView, text: string): void {
  const [old, next] = [view.state.doc.toString(), text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n")];
  const shorter = Math.min(old.length, next.length);
  let [from, common] = [0, 0];
  while (from < shorter && old[from] === next[from]) from++;
  while (common < shorter - from && old.at(-1 - common) === next.at(-1 - common)) common++;
  if (old === next) return;
  const [to, end] = [old.length - common, next.length - common];
  const changes = view.state.changes({ from, to, insert: next.slice(from, end) });
  const follow = (caret: number): number =>
    caret > from && caret < to ? followCaret(old, caret, next, from, end) : changes.mapPos(caret);
  const { anchor, head } = view.state.selection.main;
  const moved = { anchor: follow(anchor), head: follow(head) };
  // A selection stays only around the same text, since the next key would replace whatever it held.
  const held = (text: string, a: number, b: number): string => text.slice(Math.min(a, b), Math.max(a, b));
  const isSame = held(old, anchor, head) === held(next, moved.anchor, moved.head);
  view.dispatch({ changes, selection: isSame ? moved : { anchor: moved.head }, annotations: fromOutside.of(true) });
}

function Code({ part, text }: { part: PartName; text: string }): ReactNode {
  const document = useDocument();
  const diagnostics = useDocumentState((state) => state.diagnostics);
  const visit = useVisit();
  const holder = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<EditorView>();

  useEffect(() => {
    const isJson = Boolean(document.kind) || /\.(json|gltf|recording|babylon)$/i.test(document.path);
    const made = holder.current ? createView(holder.current, document, part, isJson) : undefined;
    // Fill the view at once, since a key pressed while it is empty would replace the whole text.
    if (made) showText(made, text);
    setView(made);
    return () => made?.destroy();
  }, [document, part]);

  useEffect(() => view && showText(view, text), [view, text]);

  useEffect(() => {
    if (!view) return;
    const marks = diagnostics
      .filter(({ pointer }) => locate(pointer)[0] === part)
      .map(({ severity, message, line, column }) => {
        const from = offsetOf(view.state.doc, line, column);
        const token = /^("[^"\n]*"|[\w.+-]+|.)?/.exec(view.state.sliceDoc(from, from + 200))?.[0] ?? "";
        return { from, to: from + token.length, severity, message };
      });
    view.dispatch(setDiagnostics(view.state, marks));
  }, [view, diagnostics, part]);

  useEffect(() => {
    if (!view || !visit?.line) return;
    const anchor = offsetOf(view.state.doc, Number(visit.line) || 1, Number(visit.column) || 1);
    view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    view.focus();
  }, [view, visit]);

  return <div className="grow" ref={holder} />;
}

export default function TextView({ part }: { part: PartName }): ReactNode {
  const document = useDocument();
  const held = useDocumentState(({ work }) => work[part]);
  const patched = useLoad(() => document.textOf(part, held), [held.value === held.parsed || held]);
  const load = held.value === held.parsed ? { ...patched, value: held.text, fault: undefined } : patched;
  return <Loaded load={load}>{(text) => <Code part={part} text={text} />}</Loaded>;
}
