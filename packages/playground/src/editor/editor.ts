import { autocompletion, closeBrackets, closeBracketsKeymap, completionKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { EditorState, Prec } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import type { Known } from "@thetahat/service";
import type { Problem } from "../protocol.ts";
import { complete, format, hover, signature } from "./assistance.ts";
import { highlighting } from "./highlight.ts";
import { learn, names } from "./names.ts";

const theme = EditorView.theme({
  "&": { border: "1px solid var(--line)", borderRadius: "5px", background: "var(--well)", maxHeight: "55vh" },
  "&.cm-focused": { outline: "2px solid var(--accent)", outlineOffset: "-1px" },
  ".cm-scroller": { font: '14px/1.6 ui-monospace, Menlo, Consolas, "Liberation Mono", monospace' },
  "& .cm-content": { minHeight: "11rem", padding: "0.5rem 0", caretColor: "var(--ink)" },
  "& .cm-gutters": { border: "none", background: "none", color: "var(--soft)" },
  ".cm-placeholder": { color: "var(--soft)" },
  "& .cm-tooltip, & .cm-panels": { border: "1px solid var(--line)", background: "var(--paper)", color: "var(--ink)" },
  "& .cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--accent)", color: "var(--paper)" },
  ".cm-help, .cm-tooltip.cm-completionInfo": {
    maxWidth: "min(28rem, 85vw)",
    padding: "0.25rem 0.5rem",
    fontSize: "13px",
    overflowWrap: "anywhere",
  },
  ".cm-lintRange-error": {
    backgroundImage: "none",
    textDecoration: "underline wavy var(--bad)",
    textUnderlineOffset: "3px",
  },
});

// Any name may be a new parameter's, so Enter ends the line and only Tab completes. With no list open, Tab moves on.
const tabCompletes = completionKeymap.map((bound) => (bound.key === "Enter" ? { ...bound, key: "Tab" } : bound));

export class Editor {
  private readonly view: EditorView;

  constructor(parent: HTMLElement, changed: () => void) {
    const extensions = [
      names,
      highlighting,
      theme,
      lineNumbers(),
      history(),
      closeBrackets(),
      autocompletion({ override: [complete], icons: false, defaultKeymap: false }),
      hover,
      signature,
      keymap.of([{ key: "Shift-Alt-f", run: format }]),
      Prec.highest(keymap.of(tabCompletes)),
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...lintKeymap]),
      placeholder("y ~ normal(a + b * x, sigma)"),
      EditorState.languageData.of(() => [{ commentTokens: { line: "#" }, closeBrackets: { brackets: ["(", '"'] } }]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Model" }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && changed()),
    ];
    this.view = new EditorView({ parent, extensions });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Undo brings the old text back. */
  set text(insert: string) {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert } });
  }

  learn(known: Partial<Known>): void {
    this.view.dispatch({ effects: learn.of(known) });
  }

  /** Underlines each problem that has a place. */
  mark(problems: readonly Problem[]): void {
    const { state } = this.view;
    const diagnostics = problems.flatMap(({ message, from, to = 0 }) =>
      from === undefined || to > state.doc.length ? [] : { from, to, message, severity: "error" as const },
    );
    this.view.dispatch(setDiagnostics(state, diagnostics));
  }
}
