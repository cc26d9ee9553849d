// One line of CodeMirror, which completes the graph's names and underlines what the server finds wrong.
import { acceptCompletion, autocompletion, type Completion, type CompletionSource } from "@codemirror/autocomplete";
import { standardKeymap } from "@codemirror/commands";
import { StreamLanguage } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Annotation, EditorState } from "@codemirror/state";
import { EditorView, keymap, placeholder, tooltips } from "@codemirror/view";
import { type ReactNode, useEffect, useRef } from "react";
import { codeStyle } from "../../document/code-style";
import { Findings } from "../../document/fields";
import { useDiagnostics, useDocument, useValue, worstOf } from "../../document/hooks";
import { asText, type Json } from "../../document/json";
import { FUNCTIONS, KEYWORDS, NAME, NUMBER, placeOfFault } from "../../graph/conditions";
import { itemsOf } from "../../graph/graph";

const language = StreamLanguage.define({
  token(stream) {
    if (stream.match(new RegExp(`^${NUMBER.source}`))) return "number";
    if (stream.match(new RegExp(`^${NAME.source}`)))
      return KEYWORDS.includes(stream.current()) ? "keyword" : "variableName";
    stream.next();
    return null;
  },
});

const completionsFor = (graph: Json | undefined): Completion[] => [
  ...itemsOf(graph, "inputs").map(({ name, type }) => ({
    label: asText(name),
    detail: asText(type, "float"),
    boost: 2,
  })),
  ...itemsOf(graph, "constants").map(({ name, value }) => ({ label: asText(name), detail: `= ${value}`, boost: 1 })),
  ...KEYWORDS.map((label) => ({ label })),
  ...Object.entries(FUNCTIONS).map(([label, detail]) => ({ label, detail, apply: `${label}(` })),
];

const fromDocument = Annotation.define<boolean>();

export function ConditionField({ at, empty }: { at: string; empty: string }): ReactNode {
  const document = useDocument();
  const text = asText(useValue(at));
  const diagnostics = useDiagnostics(at);
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);

  useEffect(() => {
    const complete: CompletionSource = (context) => {
      const word = context.matchBefore(NAME);
      return word || context.explicit
        ? { from: word?.from ?? context.pos, options: completionsFor(document.get("")) }
        : null;
    };
    view.current = new EditorView({
      parent: parent.current ?? undefined,
      doc: asText(document.get(at)),
      extensions: [
        codeStyle,
        language,
        placeholder(empty),
        autocompletion({ override: [complete], icons: false }),
        tooltips({ position: "fixed" }),
        keymap.of([{ key: "Tab", run: acceptCompletion }, { key: "Enter", run: () => true }, ...standardKeymap]),
        EditorView.lineWrapping,
        EditorView.clipboardInputFilter.of((pasted) => pasted.replace(/\s*[\r\n]\s*/g, " ")),
        EditorState.changeFilter.of(
          ({ newDoc, startState }) => newDoc.lines <= startState.doc.lines || !startState.doc.length,
        ),
        EditorView.contentAttributes.of({ "aria-label": "Condition", "data-pointer": at }),
        EditorView.updateListener.of(({ docChanged, state, transactions }) => {
          if (docChanged && !transactions.some((each) => each.annotation(fromDocument)))
            document.set(at, state.doc.toString() || undefined, at);
        }),
      ],
    });
    return () => view.current?.destroy();
  }, [document, at, empty]);

  useEffect(() => {
    const shown = view.current?.state.doc;
    if (shown && shown.toString() !== text)
      view.current?.dispatch({
        changes: { from: 0, to: shown.length, insert: text },
        annotations: fromDocument.of(true),
        filter: false,
      });
  }, [text]);

  useEffect(() => {
    if (!view.current) return;
    const { state } = view.current;
    const marks = diagnostics.map(({ severity, message }) => ({
      severity,
      message,
      ...placeOfFault(state.doc.toString(), message),
    }));
    view.current.dispatch(setDiagnostics(state, marks));
  }, [diagnostics]);

  return (
    <div className="stack condition-field">
      <span className="dim">Condition</span>
      <div ref={parent} className={`condition ${worstOf(diagnostics) === "error" ? "wrong" : ""}`} />
      <Findings diagnostics={diagnostics} />
    </div>
  );
}
