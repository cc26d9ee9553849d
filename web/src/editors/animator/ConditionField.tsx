// One line of CodeMirror, which completes the graph's names and underlines what the runtime finds wrong.
import { acceptCompletion, autocompletion, type Completion, type CompletionSource } from "@codemirror/autocomplete";
import { standardKeymap } from "@codemirror/commands";
import { StreamLanguage } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Annotation, EditorState } from "@codemirror/state";
import { EditorView, keymap, placeholder, tooltips } from "@codemirror/view";
import { type ReactNode, useEffect, useEffectEvent, useMemo, useRef } from "react";
import { codeStyle } from "../../document/code-style";
import { Findings } from "../../document/fields";
import { useDocument, useValue, worstOf } from "../../document/hooks";
import { asText, type Json } from "../../document/json";
import { itemsOf } from "../../graph/graph";
import { checkCondition, keptWords, type Token, tokensIn } from "../../runtime/conditions";

const STYLES: Record<Token["type"], string | null> = {
  name: "variableName",
  function: "variableName",
  keyword: "keyword",
  number: "number",
  sign: null,
};
const PARAMETERS: Record<string, string> = { sin: "(radians)", cos: "(radians)", eq: "(a, b, epsilon)" };

const language = StreamLanguage.define<{ tokens: Token[] }>({
  startState: () => ({ tokens: [] }),
  token(stream, state) {
    if (stream.sol()) state.tokens = tokensIn(stream.string).reverse();
    const next = state.tokens.at(-1);
    const token = next?.from === stream.pos ? state.tokens.pop() : undefined;
    stream.pos = token?.to ?? next?.from ?? stream.string.length;
    return token ? STYLES[token.type] : null;
  },
});

const completionsFor = (graph: Json | undefined): Completion[] => [
  ...itemsOf(graph, "inputs").map(({ name, type }) => ({
    label: asText(name),
    detail: asText(type, "float"),
    boost: 2,
  })),
  ...itemsOf(graph, "constants").map(({ name, value }) => ({ label: asText(name), detail: `= ${value}`, boost: 1 })),
  ...keptWords().map(({ type, text: label }) =>
    type === "function" ? { label, detail: PARAMETERS[label], apply: `${label}(` } : { label },
  ),
];

const fromDocument = Annotation.define<boolean>();

export function ConditionField({ at, empty }: { at: string; empty: string }): ReactNode {
  const document = useDocument();
  const text = asText(useValue(at));
  const graph = useValue("");
  const diagnostics = useMemo(() => checkCondition(graph, at), [graph, at]);
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  // The view must outlast a change of the pointer, or it would lose the focus.
  const pointer = useEffectEvent(() => at);

  useEffect(() => {
    const complete: CompletionSource = (context) => {
      const last = tokensIn(context.state.sliceDoc(0, context.pos)).at(-1);
      const word = last?.to === context.pos && last.type !== "number" && last.type !== "sign" ? last : undefined;
      return word || context.explicit
        ? { from: word?.from ?? context.pos, options: completionsFor(document.get("")) }
        : null;
    };
    view.current = new EditorView({
      parent: parent.current ?? undefined,
      doc: asText(document.get(pointer())),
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
        EditorView.contentAttributes.of(() => ({ "aria-label": "Condition", "data-pointer": pointer() })),
        EditorView.updateListener.of(({ docChanged, state, transactions }) => {
          if (docChanged && !transactions.some((each) => each.annotation(fromDocument)))
            document.set(pointer(), state.doc.toString() || undefined, pointer());
        }),
      ],
    });
    return () => view.current?.destroy();
  }, [document, empty]);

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
    const within = (place: number): number => Math.min(place, state.doc.length);
    const marks = diagnostics.map(({ severity, message, from, to }) => ({
      severity,
      message,
      from: within(from),
      to: within(to),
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
