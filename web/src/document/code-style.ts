import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

/** CodeMirror in the colours of whichever theme is on. */
export const codeStyle: Extension = [
  EditorView.theme({
    "&": { height: "100%", color: "var(--text)" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { font: "12.5px / 1.6 var(--mono)" },
    ".cm-content": { caretColor: "var(--text)" },
    ".cm-gutters": { border: "none", background: "var(--panel)", color: "var(--dim)" },
    ".cm-activeLine, .cm-activeLineGutter": { background: "var(--hover)" },
    ".cm-panels, .cm-tooltip": { border: "1px solid var(--edge)", background: "var(--raised)", color: "var(--text)" },
    ".cm-button, .cm-textfield": { border: "1px solid var(--edge)", background: "var(--well)" },
    ".cm-foldPlaceholder": { border: "none", background: "var(--raised)", color: "var(--dim)" },
    ".cm-placeholder": { color: "var(--dim)" },
    ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--accent-wash)", color: "var(--text)" },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: [tags.propertyName, tags.variableName], color: "var(--info)" },
      { tag: tags.string, color: "var(--good)" },
      { tag: tags.number, color: "var(--accent)" },
      { tag: [tags.bool, tags.null, tags.keyword], color: "var(--violet)" },
    ]),
  ),
];
