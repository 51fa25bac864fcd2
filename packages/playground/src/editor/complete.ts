import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import type { Word } from "@thetahat/inference";
import { clauseKeywords, printExpression, statementKeywords, tokens } from "@thetahat/parser";
import { names } from "./names.ts";

const nowhere = { start: 0, end: 0, line: 1, column: 1 };
const written = (name: string): string => printExpression({ type: "name", name, span: nowhere });

function completionOf({ name, kind, parameters }: Word): Completion {
  return { label: name, detail: parameters ? `(${parameters.join(", ")})` : kind, boost: -1 };
}

/** Distributions after ~, keywords where one can stand, and else columns, the model's own names and functions. */
export function complete({ state, pos, explicit }: CompletionContext): CompletionResult | null {
  const all = tokens(state.doc.toString());
  const current = all.find(({ span }) => span.start < pos && pos <= span.end);
  if (current && ["comment", "text", "number"].includes(current.kind)) return null;
  const word = current && ["name", "function", "keyword"].includes(current.kind) ? current : undefined;
  if (!word && !explicit) return null;
  const from = word?.span.start ?? pos;
  const before = all.findLast(({ span }) => span.end <= from && span.start >= state.doc.lineAt(pos).from);
  const { words, columns } = state.field(names);
  const builtIn = (...kinds: string[]): Completion[] =>
    words.filter(({ kind }) => kinds.includes(kind)).map(completionOf);
  const own = (kind: string): Completion[] =>
    all.filter((token) => token !== word && token.kind === kind).map(({ text }) => ({ label: text }));
  const keywords = (list: readonly string[]): Completion[] => list.map((label) => ({ label, detail: "keyword" }));
  const values = [...columns.map((name) => ({ label: written(name), detail: "column", boost: 1 })), ...own("name")];
  const defined = all.filter(
    (token, at) => token !== word && all[at - 1]?.kind === "keyword" && all[at - 1].text === "distribution",
  );
  const options = (): Completion[] => {
    if (!before || before.text === ";") return [...keywords(statementKeywords), ...values, ...builtIn("function")];
    if (before.text === "~") return [...builtIn("distribution"), ...defined.map(({ text }) => ({ label: text }))];
    if (before.text === "censored") return keywords(["left", "right", "in"]);
    if (before.kind === "keyword" && ["left", "right"].includes(before.text)) return keywords(["when"]);
    if (["name", "number", "text"].includes(before.kind) || ")]".includes(before.text))
      return keywords([...clauseKeywords, "and", "or", "in", "start", "base", "within"]);
    return [...values, ...builtIn("function", "distribution", "constant"), ...own("function")];
  };
  // Of several with one label, the first is kept.
  const lastFirst = options().reverse();
  return { from, options: [...new Map(lastFirst.map((option) => [option.label, option])).values()] };
}
