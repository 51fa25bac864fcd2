/** A column such as `Dose (M)` that is written without its backticks reads as something else, or not at all. */
import { InputError, type Place, printName, tokens } from "@thetahat/parser";

/** The refusal of a column's name that stands at a place without the backticks that it needs, if one does. */
export function unquotedColumnAt({ source, span, file }: Place, columns: readonly string[]): InputError | undefined {
  if (file !== undefined) return undefined;
  const suspects = columns.filter((name) => source.includes(name) && printName(name) !== name);
  if (!suspects.length) return undefined;
  const all = tokens(source);
  const ends = new Set(all.map((token) => token.span.end));
  for (const name of suspects.sort((a, b) => b.length - a.length)) {
    for (const token of all) {
      const { start } = token.span;
      // Quotes make text of a name, as they do not in SQL.
      const isQuoted = token.kind === "text" && token.text.slice(1, -1) === name;
      const isBare = token.kind !== "number" || token.text !== name;
      const end = isQuoted ? token.span.end : start + name.length;
      if (!isQuoted && !(isBare && source.startsWith(name, start) && ends.has(end))) continue;
      if (span.start < start || span.start >= end) continue;
      return new InputError({
        code: "model",
        reason: `\`${name}\` is a column whose name needs backticks`,
        hint: "put one at each end",
        place: { source, span: { ...token.span, end } },
      });
    }
  }
  return undefined;
}

/** The error itself, unless missing backticks are its cause. */
export function explainedByColumns<Thrown>(error: Thrown, columns: readonly string[]): Thrown | InputError {
  if (!(error instanceof InputError)) return error;
  const { place, code } = error.refusal;
  return (place && code !== "data" && unquotedColumnAt(place, columns)) || error;
}
