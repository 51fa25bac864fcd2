import { printName, type Token, tokens } from "@thetahat/parser";
import { afterOperand, following, keywords, opening } from "./keywords.ts";
import { type Entry, entryOf, type Known, nameIn } from "./known.ts";
import { Outline } from "./outline.ts";

export interface Completion extends Entry {
  /** The text to put in. */
  label: string;
}

export interface Completions {
  /** Where the word that is being typed starts. */
  from: number;
  /** The model's own names come first. The editor picks those that match the word. */
  options: Completion[];
}

const isWord = ({ kind, text }: Token): boolean =>
  kind === "name" || kind === "function" || kind === "keyword" || text.startsWith("`");
const isOperand = ({ kind, text }: Token): boolean =>
  kind === "name" || kind === "number" || kind === "text" || text === ")" || text === "]";

/** The token before an offset, if it is of the same statement. A line goes on after an operator, a comma or a bracket. */
function tokenBefore(all: readonly Token[], source: string, offset: number): Token | undefined {
  const before = all.findLast(({ kind, span }) => kind !== "comment" && span.end <= offset);
  if (!before || before.text === ";") return undefined;
  const goesOn = before.kind === "keyword" ? ["and", "or", "not"].includes(before.text) : !isOperand(before);
  return goesOn || !/[\r\n]/.test(source.slice(before.span.end, offset)) ? before : undefined;
}

const asKeywords = (labels: readonly string[]): Completion[] =>
  labels.map((label) => ({ label, kind: "keyword", heading: label, description: keywords.get(label) ?? "" }));

/** Distributions after ~, keywords where one can stand, and else columns, the model's own names and functions. */
export function completionsAt(source: string, offset: number, known: Known): Completions | undefined {
  const all = tokens(source);
  const current = all.find(({ span }) => span.start < offset && offset <= span.end);
  const word = current && isWord(current) ? current : undefined;
  if (current && !word && current.kind !== "operator" && current.kind !== "punctuation") return undefined;
  const from = word?.span.start ?? offset;
  const before = tokenBefore(all, source, from);
  const next = before?.kind === "keyword" && following.get(before.text);
  if (next) return { from, options: asKeywords(next) };
  if (before && isOperand(before)) return { from, options: asKeywords(Object.keys(afterOperand)) };

  const outline = new Outline(source, known);
  const words = (...kinds: string[]): Completion[] =>
    outline.words
      .filter(({ kind }) => kinds.includes(kind))
      .map((each) => ({ label: printName(each.name), ...entryOf(each) }));
  const used = all.filter((token) => token !== word && token.kind === "name").map(nameIn);
  const values = [...new Set([...known.columns, ...used])].map((name): Completion => {
    const label = printName(name);
    return { label, ...(outline.value(name, offset) ?? { kind: "name", heading: label, description: "" }) };
  });
  const options = !before
    ? [...values, ...asKeywords(Object.keys(opening)), ...words("function")]
    : before.text === "~"
      ? words("distribution")
      : [...values, ...words("function", "distribution", "constant")];
  // What is called has a namespace of its own, so a parameter `beta` does not hide the distribution.
  const seen = new Set<string>();
  const isNew = ({ label, kind }: Completion): boolean => {
    const key = kind === "function" || kind === "distribution" ? `${label}(` : label;
    return !seen.has(key) && !!seen.add(key);
  };
  return { from, options: options.filter(isNew) };
}
