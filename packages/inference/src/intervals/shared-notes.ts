import { cached } from "../base/cached.ts";
import type { Diagnostic } from "../base/diagnostic.ts";
import { named } from "../base/wording.ts";
import type { Answer } from "./answer.ts";
import { Estimate } from "./estimate.ts";

/** Up to this many rows each keep a note of their own. */
const MOST_REPEATS = 2;

/** The same answers, in which a note that many rows have but for their names is one note, so that it is printed once. */
export function withSharedNotes(answers: readonly Answer[]): Answer[] {
  const alike = new Map<string, Map<Diagnostic, string>>();
  for (const { row, isUnread } of answers)
    for (const note of (!isUnread && row.diagnostics) || [])
      cached(alike, note.message.replaceAll(`\`${row.name}\``, ""), () => new Map()).set(note, row.name);
  const shared = new Map<Diagnostic, Diagnostic>();
  for (const notes of alike.values()) {
    const names = [...new Set(notes.values())];
    if (names.length <= MOST_REPEATS) continue;
    const [first] = notes.keys();
    const note = { ...first, message: `${first.message} The same holds for ${named(names.slice(1))}.`, names };
    for (const own of notes.keys()) shared.set(own, note);
  }
  return answers.map((found) => {
    const { row } = found;
    if (found.isUnread || !row.diagnostics?.some((note) => shared.has(note))) return found;
    const diagnostics = row.diagnostics.map((note) => shared.get(note) ?? note);
    return { ...found, row: new Estimate(row.name, row.estimate, row.se, { ...row, diagnostics }) };
  });
}
