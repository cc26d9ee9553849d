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
import { useDiagnostics, useDocument, useValue, worstOf } from "../../document/hooks";
import { asText, type Json } from "../../document/json";
import { curvesOf, itemsOf, windowsOf } from "../../graph/graph";
import { checkCondition, keptWords, quoted, type Token, tokensIn } from "../../runtime/conditions";
import { parseNumber } from "../../ui/format";

const STYLES: Record<Token["type"], string | null> = {
  name: "variableName",
  function: "variableName",
  keyword: "keyword",
  number: "number",
  sign: null,
};
const PARAMETERS: Record<string, string> = {
  sin: "(radians)",
  cos: "(radians)",
  eq: "(a, b, epsilon)",
  abs: "(x)",
  min: "(a, b)",
  max: "(a, b)",
  clamp: "(x, least, most)",
  phase: "()",
  time: "()",
};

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
  ...windowsOf(graph).map((name) => ({ label: `during(${quoted(name)})`, detail: "window" })),
  ...curvesOf(graph).map((name) => ({ label: `curve(${quoted(name)})`, detail: "curve" })),
  ...Object.entries(PARAMETERS).map(([label, detail]) => ({
    label,
    detail,
    apply: label + (detail === "()" ? "()" : "("),
  })),
  ...keptWords().flatMap(({ type, text: label }) => (type === "keyword" ? { label } : [])),
];

const fromDocument = Annotation.define<boolean>();

interface ExpressionFieldProps {
  at: string;
  label?: string;
  /** Tells it from others of its label, for those who can't see where it is. */
  of?: string;
  hint?: string;
  /** What an empty field stands for. */
  empty: string;
  /** It gives a value and not a condition, so a plain number is stored as a number. */
  isValue?: boolean;
}

const textOf = (value: Json | undefined): string => asText(value, JSON.stringify(value) ?? "");

function storedAs(text: string, isValue = false): Json | undefined {
  const number = isValue && !text.includes(",") ? parseNumber(text) : undefined;
  return number ?? (text || undefined);
}

export function ExpressionField({
  at,
  label = "Condition",
  of,
  hint,
  empty,
  isValue,
}: ExpressionFieldProps): ReactNode {
  const document = useDocument();
  const value = useValue(at);
  const graph = useValue("");
  const isText = typeof value === "string";
  // The check reads the whole graph, which a number or an empty field has no need of.
  const diagnostics = useMemo(() => (isText ? checkCondition(graph, at) : []), [graph, at, isText]);
  const stored = useDiagnostics(at);
  const findings = isText ? diagnostics : stored;
  const parent = useRef<HTMLDivElement>(null);
  const name = of ? `${label} of ${of}` : label;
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
      doc: textOf(document.get(pointer())),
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
        EditorView.contentAttributes.of(() => ({ "aria-label": name, "data-pointer": pointer() })),
        EditorView.updateListener.of(({ docChanged, state, transactions }) => {
          if (docChanged && !transactions.some((each) => each.annotation(fromDocument)))
            document.set(pointer(), storedAs(state.doc.toString(), isValue), pointer());
        }),
      ],
    });
    return () => view.current?.destroy();
  }, [document, empty, name, isValue]);

  useEffect(() => {
    const shown = view.current?.state.doc;
    // "1." must stay as it is typed, for as long as the value is the one that it gave.
    if (shown && storedAs(shown.toString(), isValue) !== value && shown.toString() !== textOf(value))
      view.current?.dispatch({
        changes: { from: 0, to: shown.length, insert: textOf(value) },
        annotations: fromDocument.of(true),
        filter: false,
      });
  }, [value]);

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
    <div className={isValue ? "field" : "stack condition-field"}>
      <span className="dim" title={hint}>
        {label}
      </span>
      <div ref={parent} className={`condition ${worstOf(findings) === "error" ? "wrong" : ""}`} />
      <Findings diagnostics={findings} />
    </div>
  );
}
