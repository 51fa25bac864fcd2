import { autocompletion, closeBrackets, closeBracketsKeymap, completionKeymap } from "@codemirror/autocomplete";
import { defaultKeymap } from "@codemirror/commands";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { EditorState, Prec, Transaction } from "@codemirror/state";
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
  ".cm-diagnostic p": { maxWidth: "min(28rem, 85vw)", margin: 0, padding: 0, border: 0, background: "none" },
  ".cm-lintRange-error": {
    backgroundImage: "none",
    textDecoration: "underline wavy var(--bad)",
    textUnderlineOffset: "3px",
  },
});

// Any name may be a new parameter's, so Enter ends the line and only Tab completes. With no list open, Tab moves on.
const tabCompletes = completionKeymap.map((bound) => (bound.key === "Enter" ? { ...bound, key: "Tab" } : bound));

/** What replaces a selection, or is pasted, is a step of its own. */
const isKeystroke = (change: Transaction): boolean =>
  change.startState.selection.main.empty && !change.isUserEvent("input.paste");

export class Editor {
  private readonly view: EditorView;

  /** It has no history of its own: Undo is the page's. `runsOn` says whether the change was a keystroke's. */
  constructor(parent: HTMLElement, changed: (text: string, runsOn: boolean) => void) {
    const extensions = [
      names,
      highlighting,
      theme,
      lineNumbers(),
      closeBrackets(),
      // With a delay, a quick Tab would leave the editor though the list is open.
      autocompletion({ override: [complete], icons: false, defaultKeymap: false, interactionDelay: 0 }),
      hover,
      signature,
      keymap.of([{ key: "Shift-Alt-f", run: format }]),
      Prec.highest(keymap.of(tabCompletes)),
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...lintKeymap]),
      placeholder("y ~ normal(a + b * x, sigma)"),
      EditorState.languageData.of(() => [{ commentTokens: { line: "#" }, closeBrackets: { brackets: ["(", '"'] } }]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Model" }),
      EditorView.updateListener.of(({ docChanged, state, transactions }) => {
        if (!docChanged || transactions.every((each) => each.annotation(Transaction.remote))) return;
        changed(state.doc.toString(), transactions.every(isKeystroke));
      }),
    ];
    this.view = new EditorView({ parent, extensions });
  }

  /** Changes only the stretch that differs, and leaves the cursor after it. */
  show(text: string): void {
    const old = this.view.state.doc.toString();
    if (text === old) return;
    const most = Math.min(old.length, text.length);
    let [from, tail] = [0, 0];
    while (from < most && old[from] === text[from]) from++;
    while (from + tail < most && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    this.view.dispatch({
      changes: { from, to: old.length - tail, insert: text.slice(from, text.length - tail) },
      selection: { anchor: text.length - tail },
      annotations: Transaction.remote.of(true),
    });
  }

  learn(known: Partial<Known>): void {
    this.view.dispatch({ effects: learn.of(known) });
  }

  /** Underlines each problem that has a place. */
  mark(problems: readonly Problem[], render: (problem: Problem) => Node): void {
    const { state } = this.view;
    const diagnostics = problems.flatMap((problem) => {
      const { message, from, to = 0 } = problem;
      if (from === undefined || to > state.doc.length) return [];
      return { from, to, message, severity: "error" as const, renderMessage: () => render(problem) };
    });
    this.view.dispatch(setDiagnostics(state, diagnostics));
  }
}
