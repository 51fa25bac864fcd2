import { type Token, tokens } from "@thetahat/parser";
import { keywords } from "./keywords.ts";
import { type Entry, entryOf, type Known, nameIn } from "./known.ts";
import { Outline } from "./outline.ts";

export interface Hover extends Entry {
  from: number;
  to: number;
}

function entryAt(token: Token, before: Token | undefined, outline: Outline): Entry | undefined {
  if (token.kind === "name") return outline.value(nameIn(token), token.span.start);
  if (token.kind === "function") {
    const word = outline.called(token, before);
    return word && entryOf(word);
  }
  const heading = ["d", "/", "dt"].includes(token.text) ? "d/dt" : token.text;
  return { kind: "keyword", heading, description: keywords.get(heading) ?? "" };
}

/** What the name or keyword at an offset, or just before it, stands for. */
export function hoverAt(source: string, offset: number, known: Known): Hover | undefined {
  const all = tokens(source);
  const at = all.findLastIndex(
    ({ kind, span }) => ["name", "function", "keyword"].includes(kind) && span.start <= offset && offset <= span.end,
  );
  const entry = at >= 0 && entryAt(all[at], all[at - 1], new Outline(source, known));
  return entry ? { ...entry, from: all[at].span.start, to: all[at].span.end } : undefined;
}
