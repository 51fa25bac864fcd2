import { isUsualMark, type MissingMarks } from "./missing.ts";
import { allocate, type DecimalMark } from "./table.ts";

/** Text as the file spells it, or a number that the format stores as one. */
export type Cell = string | number;

const ZERO = 48;
const MINUS = 45;
/** Up to 15 digits, an integer and a power of ten are both exact doubles, so their quotient is correctly rounded. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Float64Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));
const EXPONENT = /^[eE][+-]?\d+$/;

/** Gathers a column as its distinct cells and a code for each row, so that each spelling is judged once. */
export class CellCollector {
  readonly codes: Float64Array;
  /** Trimmed, with accents composed, in order of first appearance. */
  readonly cells: Cell[] = [];
  private readonly known = new Map<Cell, number>();

  constructor(capacity: number) {
    this.codes = allocate(capacity);
  }

  set(row: number, cell: Cell): void {
    this.codes[row] = this.known.get(cell) ?? this.add(cell);
  }

  private add(cell: Cell): number {
    const clean = typeof cell === "string" ? cell.replaceAll("\0", "").trim().normalize() : cell;
    const code = this.known.get(clean) ?? this.cells.push(clean) - 1;
    this.known.set(clean, code);
    if (clean !== cell) this.known.set(cell, code);
    return code;
  }
}

/** Gathers a column of plain numbers and keeps no text. It gives up at the first cell that needs thought. */
export class NumberCollector {
  readonly values: Float64Array;
  failed = false;
  /** Whether some numeral, such as `1.10` or `1e2`, is not spelt as its number prints. */
  respelt = false;
  private readonly mark: number;

  constructor(
    capacity: number,
    mark: DecimalMark | undefined,
    private readonly missing: MissingMarks,
  ) {
    this.values = allocate(capacity);
    this.mark = mark ? mark.charCodeAt(0) : -1;
  }

  set(row: number, cell: Cell): void {
    const value = typeof cell === "string" ? this.numeral(cell) : cell;
    this.values[row] = Number.isNaN(value) && typeof cell === "string" ? this.untidy(cell.trim()) : value;
  }

  private untidy(text: string): number {
    if (this.failed || this.missing.has(text)) return Number.NaN;
    const value = this.numeral(text);
    if (Number.isNaN(value) && !isUsualMark(text)) this.failed = true;
    return value;
  }

  /** The value of a bare numeral; NaN for other text, and for an integer that may be an identifier, such as `007`. */
  private numeral(text: string): number {
    const { length } = text;
    if (length === 0) return Number.NaN;
    const { mark } = this;
    const start = text.charCodeAt(0) === MINUS ? 1 : 0;
    let mantissa = 0;
    let markAt = -1;
    let end = start;
    for (; end < length; end++) {
      const code = text.charCodeAt(end);
      if (code >= ZERO && code <= ZERO + 9) mantissa = mantissa * 10 + (code - ZERO);
      else if (code === mark && markAt < 0) markAt = end;
      else break;
    }
    const digits = end - start - (markAt < 0 ? 0 : 1);
    if (digits === 0) return Number.NaN;
    if (end === length) {
      if (markAt < 0) {
        if (mantissa > Number.MAX_SAFE_INTEGER || (digits > 1 && text.charCodeAt(0) === ZERO)) return Number.NaN;
        return start ? -mantissa : mantissa;
      }
      this.respelt ||= text.charCodeAt(end - 1) <= ZERO || markAt === start || (markAt > 1 && text[0] === "0");
      if (digits <= EXACT_DIGITS) return (start ? -mantissa : mantissa) / POWERS_OF_TEN[end - markAt - 1];
    } else if (!EXPONENT.test(text.slice(end))) return Number.NaN;
    this.respelt = true;
    const value = Number(markAt >= 0 && text[markAt] === "," ? text.replace(",", ".") : text);
    return Number.isFinite(value) ? value : Number.NaN;
  }
}
