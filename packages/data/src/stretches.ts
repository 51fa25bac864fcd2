/** Text as its bytes, in stretches of whole lines, so that no string need hold it all and threads can share the work. */

import { NumeralScanner } from "./numeral-scanner.ts";
import { NEWLINE, Records, type Stretch } from "./records.ts";
import { type Part, type Plan, readPart } from "./rows.ts";

/** Small enough that its string dies young, which is what makes it cheap. */
const PIECE_BYTES = 1 << 15;
export const LEAST_STRETCH_BYTES: number = 1 << 19;
const MOST_STRETCHES = 64;

const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export const decode = (bytes: Uint8Array): string => decoder.decode(bytes);

/** Cuts lines into runs that are each just over `size` bytes. */
export function runsOf(lines: Uint8Array, size = PIECE_BYTES): Uint8Array[] {
  const runs: Uint8Array[] = [];
  for (let start = 0, end = 0; start < lines.length; start = end) {
    end = lines.indexOf(NEWLINE, start + size) + 1 || lines.length;
    runs.push(lines.subarray(start, end));
  }
  return runs;
}

export const stretchesOf = (lines: Uint8Array): Uint8Array[] =>
  runsOf(lines, Math.max(LEAST_STRETCH_BYTES, Math.ceil(lines.length / MOST_STRETCHES)));

export function countNewlines(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

export interface Survey {
  /** The number of bytes that are left. */
  length: number;
  lines: number;
  hasQuotes: boolean;
  isUtf8: boolean;
}

/** Ends each line of a stretch in \n alone, in place, and counts them. */
export function survey(stretch: Uint8Array): Survey {
  const found = { length: 0, lines: 0, hasQuotes: false, isUtf8: true };
  let isShortened = false;
  for (const piece of runsOf(stretch)) {
    let text: string;
    try {
      text = decode(piece);
    } catch {
      return { ...found, isUtf8: false };
    }
    isShortened ||= text.includes("\r");
    // Python's csv module ends lines with \r\r\n on Windows.
    if (isShortened) text = text.replace(/\r(?:\r?\n)?/g, "\n");
    found.length += isShortened
      ? new TextEncoder().encodeInto(text, stretch.subarray(found.length)).written
      : piece.length;
    found.lines += countNewlines(text);
    found.hasQuotes ||= text.includes('"');
  }
  return found;
}

export interface Reading {
  bytes: Uint8Array;
  delimiter: string;
  plan: Plan;
  /** Each with the place of its first row among a target's values. */
  stretches: (Stretch & { offset: number })[];
}

/** `next` is where the record after its last begins, which a quoted cell can carry past the stretch's end. */
export type StretchPart = Part & { next: Pick<Stretch, "start" | "line"> };

export function readStretch({ bytes, delimiter, plan }: Reading, stretch: Reading["stretches"][number]): StretchPart {
  const records = new Records(bytes, delimiter, stretch, new NumeralScanner(plan.mark));
  return { ...readPart(records, plan, stretch.offset), next: { start: records.at, line: records.nextLine } };
}

/** `undefined` if it is refused, which may be only because it begins inside a quoted cell. */
export function guessStretch(reading: Reading, task: number): StretchPart | undefined {
  try {
    return readStretch(reading, reading.stretches[task]);
  } catch {
    return undefined;
  }
}
