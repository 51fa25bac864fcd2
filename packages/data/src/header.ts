import { isUsualMark } from "./missing.ts";
import { isNumeral, readNumeral } from "./numerals.ts";
import { dataError, quote } from "./refusal.ts";
import { cleanName } from "./table.ts";

/** One of the first rows of a file or sheet, with its cells trimmed. */
export interface SampleRow {
  cells: string[];
  line: number;
}

export interface Layout {
  /** One name for each position of a row; "" where a column has none. */
  header: string[];
  /** The header as it is written. */
  headerRow: SampleRow;
  /** Data starts after this line. */
  lastLineAbove: number;
  /** The fewest and the most cells that a row may have. They differ only by empty cells at its end. */
  shortest: number;
  longest: number;
  notes: string[];
}

/** The commonest value; among equals, the first seen. */
export function mode(values: number[]): number {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].reduce((best, entry) => (entry[1] > best[1] ? entry : best))[0];
}

const isFilled = (cell: string): boolean => cell !== "";
const extent = (cells: string[]): number => cells.findLastIndex(isFilled) + 1;
const isComment = ({ cells }: SampleRow): boolean => /^(?:#(?! of )(?: |#|$)|sep=)/.test(cells[0]);
/** Of what starts with a number, only such as `24h` and `5-9` are names. */
const isName = (cell: string): boolean =>
  !isUsualMark(cell) && !isNumeral(cell) && /^(?![<>+−-]?[.,]?\d)|^[\d.]+(?:[ _-]?\p{L}|-\d+$)/u.test(cell);
const nameCount = ({ cells }: SampleRow): number => new Set(cells.filter(isName)).size;

/** The positions at which these rows' cells, taken together, pass a test. */
function positionsWhere(rows: SampleRow[], width: number, test: (values: string[]) => boolean): number[] {
  const positions = Array.from({ length: width }, (_, position) => position);
  return positions.filter((position) => test(rows.map(({ cells }) => cells[position] ?? "")));
}

function mostlyNumerals(cells: string[]): boolean {
  const values = cells.filter((cell) => !isUsualMark(cell));
  return values.length > 0 && 2 * values.filter(isNumeral).length >= values.length;
}

/** Between two rows with equally many names, whether the earlier is a title or a note on the export. */
function isPreamble(earlier: SampleRow, later: SampleRow, afterGap: boolean): boolean {
  if (later.cells.length > 1) return afterGap;
  return afterGap || (earlier.cells[0].includes(" ") && !later.cells[0].includes(" "));
}

/**
 * The header is the row with the most names among those above the first row of numbers. So a title, export
 * details and a row of group names all lose to it, and a row of units, which comes after it, is left in the data.
 */
function chooseHeader(rows: SampleRow[]): SampleRow {
  const top = Math.max(
    0,
    rows.findIndex((row) => !isComment(row)),
  );
  const body = rows.slice(Math.floor((top + rows.length) / 2)).slice(-20);
  const width = mode(body.map(({ cells }) => cells.length));
  const used = positionsWhere(body, width, (cells) => cells.some(isFilled)).length;
  const numeric = positionsWhere(body, width, mostlyNumerals);
  const spans = ({ cells }: SampleRow): boolean => 2 * cells.filter(isFilled).length > used;
  if (!numeric.length) return rows.find((row) => spans(row) && !isComment(row)) ?? rows[0];

  const isData = ({ cells }: SampleRow): boolean => {
    const values = numeric.map((position) => cells[position] ?? "").filter((cell) => !isUsualMark(cell));
    const numerals = values.filter(isNumeral).length;
    return cells.length >= width && 2 * numerals > values.length && 2 * numerals >= numeric.length;
  };
  const firstData = rows.findIndex(isData);
  const above = firstData < 0 ? rows : rows.slice(0, firstData);
  let best: SampleRow | undefined;
  for (const [index, row] of above.entries()) {
    if (isComment(row)) continue;
    const afterGap = index > 0 && row.line > above[index - 1].line + 1;
    const lead = best ? rank(row, width) - rank(best, width) : 1;
    if (lead > 0 || (best && lead === 0 && isPreamble(best, row, afterGap))) best = row;
  }
  // Export details can look like data, but a gap and a fuller header then follow them.
  const next = rows.find((row, index) => index > firstData && index > 0 && row.line > rows[index - 1].line + 1);
  if (next && nameCount(next) >= used && (!best || nameCount(best) < used - 1 || !spans(best))) return next;
  if (!best) return above.findLast(spans) ?? rows[Math.max(firstData, 0)];
  // Years make names too, and then the header looks like the first row of data.
  return !spans(best) && firstData >= 0 && hasNumberedNames(rows[firstData].cells, 2) ? rows[firstData] : best;
}

/** A title can have more words than the header has names, but seldom just as many cells as the data. */
function rank(row: SampleRow, width: number): number {
  const names = nameCount(row);
  if (extent(row.cells) > width) return Math.min(names, width) - 1.5;
  return names;
}

/** Whether a row reads as `country, 2019, 2020`: some name, and numerals that count upwards. */
function hasNumberedNames(cells: string[], fewest: number): boolean {
  const numbers = cells.filter(isNumeral).map((cell) => readNumeral(cell, "."));
  const rising = numbers.every((value, index) => index === 0 || value > numbers[index - 1]);
  return cells.some(isName) && numbers.length >= fewest && rising && numbers.every(Number.isInteger);
}

function refuseHeaderless({ cells, line }: SampleRow, next: SampleRow | undefined): void {
  const numeral = cells.find((cell) => /\d/.test(cell) && isNumeral(cell));
  if (numeral === undefined || hasNumberedNames(cells, 1)) return;
  if (next && cells.some((cell, position) => isName(cell) && isNumeral(next.cells[position] ?? ""))) return;
  const reason = `the first row holds values such as ${quote(numeral)}, not the names of columns`;
  throw dataError(reason, "add a row of names above it", { line });
}

/** R's `write.table` leaves the row names out of the header. They are distinct, and quoted unless asked otherwise. */
function hasRowNames(body: SampleRow[], quoted: boolean, delimiter: string | undefined): boolean {
  const names = body.map(({ cells }) => cells[0]);
  if (new Set(names).size < names.length) return false;
  if (quoted) return true;
  // Between commas, one cell too many is more often a decimal comma or a forgotten name.
  const counting = names.every((name, row) => /^\d+$/.test(name) && (row === 0 || +name > +names[row - 1]));
  return delimiter !== "," && (counting || !names.some(isNumeral));
}

/** numpy writes its header as a comment. */
function withoutCommentSign(row: SampleRow, width: number): string[] {
  if (!isComment(row)) return row.cells;
  const [first, ...rest] = row.cells;
  if (first === "#") return row.cells.length > width ? rest : row.cells;
  return [first.replace(/^#+ /, ""), ...rest];
}

/** Finds the header among a file's first rows. `quotedAt` says whether a line of the file opens with a quote. */
export function findLayout(sample: SampleRow[], delimiter?: string, quotedAt?: (line: number) => boolean): Layout {
  const rows = sample.filter(({ cells }) => cells.some(isFilled));
  if (!rows.length) throw dataError("the data is empty");
  const headerRow = chooseHeader(rows);
  const index = rows.indexOf(headerRow);
  // Markdown and database shells underline the header.
  const ruled = rows[index + 1]?.cells.every((cell) => /^(?::?[-=+]{3,}:?)?$/.test(cell)) ?? false;
  const body = rows.slice(index + (ruled ? 2 : 1));
  refuseHeaderless(headerRow, body[0]);

  const notes: string[] = [];
  if (index > 0) {
    const title = quote(rows[0].cells.filter(isFilled).join(" "));
    notes.push(`The header is taken from line ${headerRow.line}; what stands above it (${title}) is skipped.`);
  }
  const width = mode((body.length ? body : [headerRow]).map(({ cells }) => cells.length));
  const header = withoutCommentSign(headerRow, width).map(cleanName);
  const padded = body.every(({ cells }) => extent(cells) <= header.length || cells.length !== width);
  if (width === header.length + 1 && !padded && hasRowNames(body, quotedAt?.(body[0].line) ?? false, delimiter)) {
    header.unshift("");
    notes.push("The header is one name short, so the first cell of each row is taken as the row's name.");
  }
  return {
    header,
    headerRow,
    lastLineAbove: rows[index + (ruled ? 1 : 0)].line,
    shortest: Math.max(extent(header), Math.min(width, header.length)),
    longest: padded ? Math.max(width, header.length) : header.length,
    notes,
  };
}
