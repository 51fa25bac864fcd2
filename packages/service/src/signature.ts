import { type Token, tokens } from "@thetahat/parser";
import { type Entry, entryOf, type Known } from "./known.ts";
import { Outline } from "./outline.ts";

export interface SignatureHelp extends Entry {
  /** Where each argument starts and ends in the heading. */
  parameters: [number, number][];
  /** The one that is being typed. It is past the last if there are too many. */
  active: number;
}

/** The innermost call that is open at the end of the tokens: the place of its name, and the commas that it has so far. */
function openCall(code: readonly Token[]): { at: number; commas: number } | undefined {
  let [depth, commas] = [0, 0];
  // No call holds one of these, so an earlier bracket was left open by mistake.
  for (let at = code.length - 1; at > 0 && !["~", "=", ";"].includes(code[at].text); at--) {
    const { text } = code[at];
    if (text === ")" || text === "]") depth++;
    else if (text === "," && !depth) commas++;
    else if (text === "(" || text === "[") {
      if (depth) depth--;
      else if (code[at - 1].kind === "function") return { at: at - 1, commas };
      else commas = 0;
    }
  }
  return undefined;
}

export function signatureAt(source: string, offset: number, known: Known): SignatureHelp | undefined {
  const code = tokens(source).filter(({ kind, span }) => kind !== "comment" && span.start < offset);
  const call = openCall(code);
  if (!call) return undefined;
  const word = new Outline(source, known).called(code[call.at], code[call.at - 1]);
  if (!word?.parameters) return undefined;
  const entry = entryOf(word);
  let start = entry.heading.length - `${word.parameters.join(", ")})`.length;
  const parameters = word.parameters.map(({ length }): [number, number] => {
    start += length + ", ".length;
    return [start - length - ", ".length, start - ", ".length];
  });
  const last = word.parameters.at(-1) === "..." ? parameters.length - 1 : Infinity;
  return { ...entry, parameters, active: Math.min(call.commas, last) };
}
