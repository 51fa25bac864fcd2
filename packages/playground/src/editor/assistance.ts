/** The language service as CodeMirror's completion source, tooltips and a command. */
import type { CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { type EditorState, StateEffect, StateField } from "@codemirror/state";
import { type Command, EditorView, hoverTooltip, showTooltip, type Tooltip } from "@codemirror/view";
import { completionsAt, type Entry, formatted, hoverAt, signatureAt } from "@thetahat/service";
import { element } from "../dom.ts";
import { names } from "./names.ts";

/** Of equally good matches, a column comes first and a distribution last. */
const boosts: Partial<Record<Entry["kind"], number>> = { column: 1, function: -1, distribution: -2 };

export function complete({ state, pos, explicit }: CompletionContext): CompletionResult | null {
  const found = completionsAt(state.doc.toString(), pos, state.field(names));
  // Only a distribution can follow ~, so there the list opens before any letter is typed.
  const followsTilde = /~\s*$/.test(state.sliceDoc(0, pos));
  if (!found || (found.from === pos && !explicit && !followsTilde)) return null;
  const options = found.options.map(({ label, kind, heading, description }) => {
    const isCalled = kind === "function" || kind === "distribution";
    const detail = isCalled ? heading.slice(label.length) : kind === "name" ? undefined : kind;
    return { label, detail, info: description || undefined, boost: boosts[kind] };
  });
  return { from: found.from, options };
}

function tooltip(pos: number, heading: readonly (string | [active: string])[], description: string): Tooltip {
  const create = () => {
    const parts = heading.map((part) => (typeof part === "string" ? part : element("b", {}, part[0])));
    return {
      dom: element("div", { className: "cm-help" }, element("code", {}, ...parts), element("div", {}, description)),
    };
  };
  return { pos, above: true, create };
}

export const hover = hoverTooltip(({ state }, pos) => {
  const found = hoverAt(state.doc.toString(), pos, state.field(names));
  return found ? { ...tooltip(found.from, [found.heading], found.description), end: found.to } : null;
});

function signatureTooltip(state: EditorState): Tooltip | null {
  const { head } = state.selection.main;
  const found = signatureAt(state.doc.toString(), head, state.field(names));
  if (!found) return null;
  const { heading, parameters, active, description } = found;
  const [from, to] = parameters[active] ?? [0, 0];
  return tooltip(head, [heading.slice(0, from), [heading.slice(from, to)], heading.slice(to)], description);
}

const blurred = StateEffect.define();

/** The signature of the call that is being typed. It goes when the cursor is moved, or leaves the editor. */
export const signature = StateField.define<Tooltip | null>({
  create: () => null,
  update(shown, change) {
    if (change.isUserEvent("input") || change.isUserEvent("delete")) return signatureTooltip(change.state);
    return change.docChanged || change.selection || change.effects.some((effect) => effect.is(blurred)) ? null : shown;
  },
  provide: (field) => [
    showTooltip.from(field),
    EditorView.focusChangeEffect.of((_, focused) => (focused ? null : blurred.of(null))),
  ],
});

export const format: Command = (view) => {
  const { doc, selection } = view.state;
  const insert = formatted(doc.toString());
  if (insert === doc.toString()) return true;
  const changes = view.state.changes({ from: 0, to: doc.length, insert });
  const after = changes.apply(doc);
  const anchor = after.line(Math.min(doc.lineAt(selection.main.head).number, after.lines)).to;
  view.dispatch({ changes, selection: { anchor } });
  return true;
};
