/** Bare numerals in bytes, such as `-1.5` and `2e-3`, as correctly rounded numbers. */
import type { DecimalMark } from "./table.ts";

const ZERO = 48;
const PLUS = 43;
const MINUS = 45;
const SMALL_E = 101;
const LOWER_CASE = 32;
/** Up to 15 digits and 10²², an integer and a power of ten are both exact, so their product or quotient is correctly rounded. */
const EXACT_DIGITS = 15;
const EXACT_POWERS = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
/** Within this, no part of a product with a mantissa of 30 digits underflows or overflows. */
const LARGEST_POWER = 250;
/** Each power of ten that has been needed, as the sum of two numbers. */
const powers = new Float64Array(2 * (2 * LARGEST_POWER + 1));
/** Over ten times the relative error of the sums and products in `longDecimal`. */
const DOUBT = 2 ** -98;

function findPower(power: number, at: number): void {
  const high = Number(`1e${power}`);
  const shift = 110 - Math.floor(Math.log2(high));
  const [ten, two] = [10n ** BigInt(Math.abs(power)), BigInt(shift)];
  const scaled = power < 0 ? (1n << two) / ten : ten << two;
  powers[at] = high;
  powers[at + 1] = Number(scaled - BigInt(high * 2 ** shift)) / 2 ** shift;
}

/** a·b less its rounded value `product`, exactly: Dekker (1971). */
function productError(a: number, b: number, product: number): number {
  const aHigh = 134_217_729 * a - (134_217_729 * a - a);
  const bHigh = 134_217_729 * b - (134_217_729 * b - b);
  return aHigh * bHigh - product + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh);
}

/** (head·10^tailDigits + tail)·10^power, worked out to twice the precision; NaN if that is too near a tie to round. */
function longDecimal(head: number, tail: number, tailDigits: number, power: number): number {
  if (tailDigits > EXACT_DIGITS || Math.abs(power) > LARGEST_POWER) return Number.NaN;
  const at = 2 * (power + LARGEST_POWER);
  if (powers[at] === 0) findPower(power, at);
  const shifted = head * EXACT_POWERS[tailDigits];
  const high = shifted + tail;
  const low = shifted - high + tail + productError(head, EXACT_POWERS[tailDigits], shifted);
  const product = high * powers[at];
  const rest = productError(high, powers[at], product) + (high * powers[at + 1] + low * powers[at]);
  const value = product + (rest + DOUBT * product);
  return value === product + (rest - DOUBT * product) ? value : Number.NaN;
}

/** Reads the numerals of one row at a time. */
export class NumeralScanner {
  /** By position. NaN for other text, and for an integer that may be an identifier, such as `007`. */
  numbers: Float64Array = new Float64Array(0);
  /** By position, 1 if a numeral such as `1.10` or `1e2` is not spelt as its number prints. */
  respelt: Uint8Array = new Uint8Array(0);
  private readonly mark: number;

  /** With no mark, only integers are bare numerals. */
  constructor(mark: DecimalMark | undefined) {
    this.mark = mark ? mark.charCodeAt(0) : -1;
  }

  /** Whether a byte can stand in a numeral. */
  takes(byte: number): boolean {
    return byte === this.mark || /[\de+-]/i.test(String.fromCharCode(byte));
  }

  /** Makes room for this many positions. */
  reserve(width: number): void {
    const { numbers, respelt } = this;
    if (width <= numbers.length) return;
    [this.numbers, this.respelt] = [new Float64Array(width), new Uint8Array(width)];
    this.numbers.set(numbers);
    this.respelt.set(respelt);
  }

  /** Reads as much as is a numeral, and gives its end. Some byte that is none of it must follow. */
  scan(bytes: Uint8Array, from: number, position: number): number {
    const negative = +(bytes[from] === MINUS);
    const start = (from + negative) | 0;
    const limit = (start + EXACT_DIGITS) | 0;
    let at = start;
    let head = 0;
    let digit = bytes[at] - ZERO;
    for (; digit >>> 0 < 10 && at < limit; digit = bytes[at] - ZERO) {
      head = head * 10 + digit;
      at = (at + 1) | 0;
    }
    const wholeEnd = at;
    if (digit + ZERO === this.mark) {
      at = (at + 1) | 0;
      for (digit = bytes[at] - ZERO; digit >>> 0 < 10 && at <= limit; digit = bytes[at] - ZERO) {
        head = head * 10 + digit;
        at = (at + 1) | 0;
      }
    }
    const hasMark = at > wholeEnd;
    const decimals = hasMark ? at - wholeEnd - 1 : 0;
    const isPadded = +(wholeEnd - from > 1) & +(bytes[from] === ZERO);
    if (wholeEnd - start + decimals === 0) head = Number.NaN;
    else if (digit >>> 0 < 10 || ((digit + ZERO) | LOWER_CASE) === SMALL_E) {
      // As an argument it would be boxed.
      this.numbers[position] = head;
      return this.scanRest(bytes, from, at, hasMark ? wholeEnd : -1, position);
    } else if (isPadded && !hasMark) head = Number.NaN;
    this.numbers[position] = ((1 - 2 * negative) * head) / EXACT_POWERS[decimals];
    this.respelt[position] = hasMark ? +(bytes[at - 1] <= ZERO) | +(wholeEnd === start) | isPadded : 0;
    return at;
  }

  /** The number of a whole cell. */
  read(text: string, position: number): void {
    const bytes = new TextEncoder().encode(`${text}\n`);
    if (this.scan(bytes, 0, position) < bytes.length - 1) this.numbers[position] = Number.NaN;
  }

  /** Finishes a numeral that has more digits than its number so far, or an exponent. `headMark` is where any mark came, or −1. */
  private scanRest(bytes: Uint8Array, from: number, headEnd: number, headMark: number, position: number): number {
    const head = this.numbers[position];
    let at = headEnd;
    let markAt = headMark;
    let tail = 0;
    let tailDigits = 0;
    for (; ; at++) {
      const digit = bytes[at] - ZERO;
      if (digit >>> 0 < 10) {
        tail = tail * 10 + digit;
        tailDigits++;
      } else if (markAt < 0 && bytes[at] === this.mark) markAt = at;
      else break;
    }
    let power = markAt < 0 ? 0 : markAt + 1 - at;
    const hasExponent = (bytes[at] | LOWER_CASE) === SMALL_E;
    if (hasExponent) {
      const sign = bytes[at + 1];
      const first = sign === MINUS || sign === PLUS ? at + 2 : at + 1;
      let exponent = 0;
      for (at = first; (bytes[at] - ZERO) >>> 0 < 10; at++) exponent = exponent * 10 + (bytes[at] - ZERO);
      power += sign === MINUS ? -exponent : exponent;
      // With no digit in its exponent it is no numeral, and ends nowhere that a cell does.
      if (at === first) return from;
    }
    let size: number;
    if (tailDigits > 0 || Math.abs(power) >= EXACT_POWERS.length) size = longDecimal(head, tail, tailDigits, power);
    else size = power < 0 ? head / EXACT_POWERS[-power] : head * EXACT_POWERS[power];
    if (Number.isNaN(size)) size = Math.abs(Number(new TextDecoder().decode(bytes.slice(from, at)).replace(",", ".")));
    const isInteger = markAt < 0 && !hasExponent;
    const isLost = isInteger ? size > Number.MAX_SAFE_INTEGER || bytes[from] === ZERO : size === Infinity;
    this.numbers[position] = isLost ? Number.NaN : (1 - 2 * +(bytes[from] === MINUS)) * size;
    this.respelt[position] = +!isInteger;
    return at;
  }
}
