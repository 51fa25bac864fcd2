import { mode } from "./header.ts";
import { isUsualMark } from "./missing.ts";
import { NumeralScanner } from "./numeral-scanner.ts";
import { isNumeral } from "./numerals.ts";
import { Records, UNIT_SEPARATOR } from "./records.ts";
import { dataError, quote } from "./refusal.ts";
import { cellsOf } from "./rows.ts";
import type { ReadOptions } from "./table.ts";
import { piecesOf, type Text } from "./text.ts";

/** A way of parting cells. */
export interface Dialect {
  delimiter: string;
  /** For aligned columns: the white space that counts as one delimiter. */
  gap?: string;
}

const COMMA: Dialect = { delimiter: "," };
const ONE_COLUMN: Dialect = { delimiter: UNIT_SEPARATOR };
const SPACES: Dialect = { delimiter: UNIT_SEPARATOR, gap: "[ \\t]+" };
/** Lets a label hold single spaces. */
const WIDE_SPACES: Dialect = { delimiter: UNIT_SEPARATOR, gap: "[ \\t]{2,}|\\t" };
/** The rarer a character is inside a cell, the earlier it stands. */
const DIALECTS = [{ delimiter: "\t" }, { delimiter: ";" }, { delimiter: "|" }, COMMA, SPACES, WIDE_SPACES];
const NAMED = new Map<string, Dialect>([
  ["tab", { delimiter: "\t" }],
  ["\\t", { delimiter: "\t" }],
  ["space", SPACES],
  [" ", SPACES],
  ["comma", COMMA],
  ["semicolon", { delimiter: ";" }],
]);
const SAMPLE_LINES = 100;
const CELLS_JUDGED = 20;

/** Between tabs, a cell that opens with a quote. It is a quoted cell (group 1) unless it would take in other rows. */
const TAB_QUOTE = /(?<=^|\t) *(?:((?:"[^"\t]*")+|(?:"[^"\n]*")+)(?= *(?:\t|$))|"[^\t\n]*)/gm;

const hasUntidyQuotes = (text: string, delimiter: string): boolean =>
  delimiter === "\t" ? /(?:^|\t)(?: +"|"(?![^"\t\n]*"(?:\t|$)))/m.test(text) : text.includes(' "');

/** Whether `tidy` may change the text. */
export function isUntidy(text: Text, { delimiter, gap }: Dialect): boolean {
  if (gap) return true;
  if (text.hasQuotes) for (const piece of piecesOf(text)) if (hasUntidyQuotes(piece, delimiter)) return true;
  return false;
}

/** Rewrites what a CSV parser cannot take: gaps between aligned columns, padded quotes, and stray quotes in TSV. */
export function tidy(text: string, { delimiter, gap }: Dialect): string {
  if (gap) {
    const trimmed = text.replace(/^[ \t]+|(?<![ \t])[ \t]+$/gm, "");
    if (!text.includes('"')) return trimmed.replace(new RegExp(gap, "g"), delimiter);
    return trimmed.replace(new RegExp(`(?<!\\S)("[^"]*")+|${gap}`, "g"), (all, quoted) => (quoted ? all : delimiter));
  }
  if (!hasUntidyQuotes(text, delimiter)) return text;
  if (delimiter === "\t") return text.replace(TAB_QUOTE, (cell, quoted) => quoted ?? `"${cell.replaceAll('"', '""')}"`);
  const boundary = `\\u{${delimiter.codePointAt(0)?.toString(16)}}`;
  return text.replace(new RegExp(`(^|${boundary}) *((?:"[^"]*")+)`, "gmu"), "$1$2");
}

/** Splits the start of a file, with no complaint about its quotes. */
function splitLeniently(text: string, delimiter: string): string[][] {
  const bytes = new TextEncoder().encode(`${text}\n`);
  const whole = { start: 0, end: bytes.length, line: 1 };
  const records = new Records(bytes, delimiter, whole, new NumeralScanner("."), true);
  const split: string[][] = [];
  while (records.next()) split.push(cellsOf(records) as string[]);
  return split;
}

interface Trial {
  dialect: Dialect;
  /** How many lines have the commonest number of cells. */
  regular: number;
  numeralShare: number;
  /** Whether a row of names is split too. Decimal commas split the data but leave the header whole. */
  headed: boolean;
}

function attempt(sample: string, dialect: Dialect): Trial | undefined {
  if (dialect.gap ? !/[ \t]/.test(sample) : !sample.includes(dialect.delimiter)) return undefined;
  const records = splitLeniently(tidy(sample, dialect), dialect.delimiter);
  const rows = records.filter((cells) => cells.length > 1 || cells[0].trim() !== "");
  const wide = rows.filter((cells) => cells.length > 1);
  const first = rows.indexOf(wide[0]);
  const below = rows.length - first;
  const inHeader = first === 0 && !dialect.gap;
  if (first < 0 || (!inHeader && (2 * wide.length < below || wide.length === 1))) return undefined;
  const width = mode(wide.map((cells) => cells.length));
  const regular = wide.filter((cells) => cells.length === width);
  const judged = regular.slice(-CELLS_JUDGED).flatMap((cells) => cells.slice(0, CELLS_JUDGED));
  const numeralShare = judged.filter((cell) => isNumeral(cell.trim())).length / judged.length;
  // Phrases in a column of labels have spaces too, but neither numerals nor so even a count of them.
  if (dialect === SPACES && numeralShare === 0 && (first > 0 || regular.length < below)) return undefined;
  const top = rows.slice(0, Math.ceil(rows.length / 2)).findLastIndex((cells) => cells.length === 1) + 1;
  const headed = rows.slice(top).some((cells) => cells.length > 1 && !cells.some((cell) => isNumeral(cell.trim())));
  return { dialect, regular: regular.length, numeralShare, headed };
}

function beats(later: Trial, earlier: Trial): boolean {
  if (later.headed !== earlier.headed) {
    const [headed, other] = later.headed ? [later, earlier] : [earlier, later];
    if (headed.numeralShare > 0 && headed.regular >= other.regular) return later.headed;
  }
  if (later.numeralShare < earlier.numeralShare) return false;
  if (later.regular !== earlier.regular) return later.regular > earlier.regular;
  return !later.dialect.gap && later.numeralShare > earlier.numeralShare;
}

/** The lines of a single column of numbers, whose commas are then no delimiters; else undefined. */
function loneNumerals(lines: string[], commaIsDecimal: boolean): string[] | undefined {
  const filled = lines.map((line) => line.trim()).filter((line) => !isUsualMark(line));
  const heading = filled.findLastIndex((line) => line.includes(" ") || !isNumeral(line));
  if (heading < 0 || heading === filled.length - 1 || 2 * heading > filled.length) return undefined;
  const splits = commaIsDecimal ? /[;\t|]/ : /[,;\t|]/;
  const above = filled.slice(0, heading + 1);
  const lone = !splits.test(filled[heading]) && !above.some((line) => /^[+-]?[\d.]+[,;\t| ]/.test(line));
  return lone ? filled.slice(heading + 1) : undefined;
}

function givenDialect(delimiter: string): Dialect {
  const named = NAMED.get(delimiter);
  if (named) return named;
  if (/^[^"\r\n\ufeff]$/u.test(delimiter)) return { delimiter };
  throw dataError(`${quote(delimiter)} cannot be a delimiter`, "give --delimiter one character, `tab` or `space`");
}

/** The first lines that are neither empty nor comments. */
function firstLines(pieces: Iterable<string>): string[] {
  const lines: string[] = [];
  for (const piece of pieces) {
    for (const [line] of piece.matchAll(/[^\n]+/g))
      if (!/^#(?:#| |$)/.test(line) && lines.push(line) === SAMPLE_LINES) return lines;
  }
  return lines;
}

export function findDialect(text: Text, { delimiter, decimal }: ReadOptions): Dialect {
  if (delimiter !== undefined) return givenDialect(delimiter);
  const lines = firstLines(piecesOf(text));
  const numerals = loneNumerals(lines, decimal === ",");
  if (numerals) {
    // A single comma is as likely to be a ragged row as a decimal mark.
    const ragged = !decimal && numerals.length > 2 && numerals.filter((line) => line.includes(",")).length === 1;
    return ragged ? COMMA : ONE_COLUMN;
  }
  const sample = lines.join("\n");
  let best: Trial | undefined;
  for (const dialect of DIALECTS) {
    const trial = attempt(sample, dialect);
    if (dialect === COMMA && decimal === "," && !trial?.headed) continue;
    if (trial && (!best || beats(trial, best))) best = trial;
  }
  return best?.dialect ?? ONE_COLUMN;
}
