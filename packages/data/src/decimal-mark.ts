import type { Cell } from "./collectors.ts";
import { provenMark, readNumeral } from "./numerals.ts";
import { quote, type RefuseCell } from "./refusal.ts";
import type { ColumnContext, DecimalMark } from "./table.ts";

/** What is known of a file's decimal mark before any one column is read. */
export interface DecimalEvidence {
  given?: DecimalMark;
  /** The only mark that the file's first rows prove. */
  seen?: DecimalMark;
  /** Beside semicolons or decimal commas, `1.234` is as likely to be a thousand and more. */
  doubtPoint?: boolean;
}

const MARK_NAMES: Record<DecimalMark, string> = { ".": "point", ",": "comma" };

export function evidenceIn(cells: Cell[], delimiter?: string, given?: DecimalMark): DecimalEvidence {
  const marks = new Set(cells.map((cell) => (typeof cell === "string" ? provenMark(cell.trim()) : undefined)));
  // Between commas, a quoted `1,5` may be a list, and is too little to make thousands of another column's `1.234`.
  const [only, other] = [...marks].filter(Boolean);
  const seen = other || only === delimiter ? undefined : only;
  return { given, seen, doubtPoint: delimiter === ";" || marks.has(",") };
}

/** The decimal mark of a column of numerals: the one given, else the one that it proves, else the file's. */
export function columnMark(
  numerals: string[],
  file: DecimalEvidence,
  refuse: RefuseCell,
  context: ColumnContext,
): DecimalMark {
  const { given, seen, doubtPoint } = file;
  const proofs = numerals.filter(provenMark);
  const proven = given ?? (proofs.length ? provenMark(proofs[0]) : undefined);
  const against = proofs.find((text) => provenMark(text) !== proven);
  if (proven && against) {
    const witness = given ? "--decimal asks for" : `${quote(proofs[0])} above it has`;
    const fault = `is not a number with a decimal ${MARK_NAMES[proven]}, which ${witness}`;
    refuse(against, fault, "write the whole column one way");
  }
  // Beside `1,5`, a `2.125` may be a slip, unless a cell such as `1.234,5` shows that thousands are grouped.
  if (proven && (given || proofs.some((text) => /[.,].*[.,]/.test(text)))) return proven;
  const suspects = proven ? (proven === "." ? /,/ : /\./) : doubtPoint ? /[.,]/ : /,/;
  const doubtful = numerals.find((text) => suspects.test(text) && !provenMark(text));
  if (!doubtful) return proven ?? ".";
  if (seen && !proven) {
    const reading = `In column ${quote(context.name)}, ${quote(doubtful)} is read as ${readNumeral(doubtful, seen)}`;
    context.notes.push(`${reading}, since other columns have a decimal ${MARK_NAMES[seen]}.`);
    return seen;
  }
  const [withPoint, withComma] = [readNumeral(doubtful, "."), readNumeral(doubtful, ",")];
  const hint = `give --decimal . for ${withPoint}, or --decimal , for ${withComma}`;
  return refuse(doubtful, `could be ${withPoint} or ${withComma}`, hint);
}
