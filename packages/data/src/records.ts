/** Delimited text as records and cells. A cell becomes a string only if it is asked for as one. */
import type { NumeralScanner } from "./numeral-scanner.ts";
import { dataError } from "./refusal.ts";
import type { Rows } from "./rows.ts";

/** Stands for the delimiter in a file of one column, and for a gap between aligned columns. */
export const UNIT_SEPARATOR = "\u001f";
export const NEWLINE = 10;
const SPACE = 32;
const QUOTE = 34;
const ASCII = 128;

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** The strings of the cells last seen, by a hash of their bytes, since most labels come again. */
class RecentCells {
  private readonly mask: number;
  private readonly starts: Int32Array;
  private readonly lengths: Int32Array;
  private readonly texts: string[];

  constructor(
    private readonly bytes: Uint8Array,
    bytesToRead: number,
  ) {
    const size = 2 ** Math.min(14, Math.ceil(Math.log2(1 + bytesToRead / 16)));
    this.mask = size - 1;
    [this.starts, this.lengths, this.texts] = [new Int32Array(size), new Int32Array(size), new Array(size)];
  }

  textOf(start: number, end: number): string {
    const { bytes } = this;
    if (start === end) return "";
    let hash = 0;
    for (let at = start; at < end; at++) hash = Math.imul(hash ^ bytes[at], 0x9e3779b1);
    const slot = (hash >>> 18) & this.mask;
    if (this.lengths[slot] === end - start) {
      let at = start;
      for (const shift = this.starts[slot] - start; at < end && bytes[at] === bytes[at + shift]; ) at++;
      if (at === end) return this.texts[slot];
    }
    this.starts[slot] = start;
    this.lengths[slot] = end - start;
    this.texts[slot] = decoder.decode(bytes.subarray(start, end));
    return this.texts[slot];
  }
}

/** Where to read: the records that begin from the byte `start`, which is on `line`, and before the byte `end`. */
export interface Stretch {
  start: number;
  end: number;
  line: number;
}

/** The records of UTF-8 text in which every line, the last too, ends in \n. */
export class Records implements Rows {
  line = 0;
  width = 0;
  /** The byte and the line at which the next record begins. */
  at: number;
  nextLine: number;
  private readonly end: number;
  private readonly delimiter: Uint8Array;
  /** The delimiter, if it is one byte that no numeral can take in. */
  private readonly plainDelimiter: number;
  private readonly recent: RecentCells;
  /** By position, where each cell begins, and where the one after the last would. */
  private starts = new Int32Array(1);

  /** If `isLenient`, a quote that is out of place is taken as text. */
  constructor(
    private readonly bytes: Uint8Array,
    delimiter: string,
    { start, end, line }: Stretch,
    readonly numerals: NumeralScanner,
    private readonly isLenient = false,
  ) {
    this.at = start;
    this.end = end;
    this.nextLine = line;
    this.delimiter = new TextEncoder().encode(delimiter);
    this.plainDelimiter = this.delimiter.length > 1 || numerals.takes(this.delimiter[0]) ? -1 : this.delimiter[0];
    // A quoted cell above may have taken in the whole stretch.
    this.recent = new RecentCells(bytes, Math.max(0, end - start));
  }

  next(): boolean {
    const { bytes, numerals, plainDelimiter } = this;
    let { at, starts } = this;
    if (at >= this.end) return false;
    this.line = this.nextLine++;
    for (let position = 0; ; ) {
      if (position + 1 === starts.length) starts = this.widen();
      starts[position] = at;
      // To read a numeral is to find its end, so most cells are passed over once.
      const end = numerals.scan(bytes, at, position);
      let byte = bytes[end];
      if (byte === plainDelimiter || (byte === NEWLINE && plainDelimiter >= 0)) at = (end + 1) | 0;
      else {
        const boundary = this.passCell(at, position);
        byte = bytes[boundary];
        at = boundary + (byte === NEWLINE ? 1 : this.delimiter.length);
      }
      position++;
      if (byte === NEWLINE) {
        starts[position] = at - 1 + this.delimiter.length;
        this.at = at;
        this.width = position;
        return true;
      }
    }
  }

  cell(position: number): string {
    const { bytes } = this;
    const start = this.starts[position];
    const end = this.starts[position + 1] - this.delimiter.length;
    if (bytes[start] !== QUOTE) return this.recent.textOf(start, end);
    let closing = end - 1;
    while (bytes[closing] !== QUOTE) closing--;
    const text = this.recent.textOf(start + 1, closing > start ? closing : end);
    return text.includes('"') ? text.replaceAll('""', '"') : text;
  }

  private widen(): Int32Array<ArrayBuffer> {
    const starts = new Int32Array(Math.max(64, 2 * this.starts.length));
    starts.set(this.starts);
    this.numerals.reserve(starts.length);
    this.starts = starts;
    return starts;
  }

  /** The first delimiter or line end from this byte on. */
  private boundaryFrom(from: number): number {
    const { bytes, delimiter } = this;
    const first = delimiter[0];
    for (let at = from; ; at++) {
      const byte = bytes[at];
      if (byte === NEWLINE) return at;
      if (byte !== first) continue;
      let same = 1;
      while (same < delimiter.length && bytes[at + same] === delimiter[same]) same++;
      if (same === delimiter.length) return at;
    }
  }

  /** Finds the boundary after a cell, and reads the cell as a numeral within any quotes and spaces. */
  private passCell(from: number, position: number): number {
    const { bytes, numerals } = this;
    const isQuoted = bytes[from] === QUOTE;
    let start = isQuoted ? from + 1 : from;
    let end = isQuoted ? this.closingQuote(start) : this.boundaryFrom(from);
    const boundary = isQuoted ? this.boundaryFrom(end + 1) : end;
    while (start < end && bytes[start] === SPACE) start++;
    while (start < end && bytes[end - 1] === SPACE) end--;
    if (numerals.scan(bytes, start, position) !== end) numerals.numbers[position] = Number.NaN;
    return boundary;
  }

  /** A quote closes its cell if only white space parts it from the next boundary. */
  private closingQuote(from: number): number {
    const { bytes, delimiter } = this;
    for (let at = from; at < bytes.length; at++) {
      if (bytes[at] === NEWLINE) this.nextLine++;
      if (bytes[at] !== QUOTE) continue;
      const after = bytes[at + 1];
      if (after === QUOTE) at++;
      else {
        const end = after <= SPACE || after >= ASCII || after === delimiter[0] ? this.boundaryFrom(at + 1) : at;
        if (end === at + 1 || (end > at && this.recent.textOf(at + 1, end).trim() === "")) return at;
        const hint = 'close it at the end of its cell, and write a quote inside a quoted cell as ""';
        this.refuse("a quote that opens here closes in the middle of a cell", hint);
      }
    }
    this.refuse("a quote opens here and is never closed");
    return bytes.length - 2;
  }

  private refuse(reason: string, hint?: string): void {
    if (!this.isLenient) throw dataError(reason, hint, { line: this.line });
  }
}
