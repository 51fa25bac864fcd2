import { isShared, mapTasks } from "@thetahat/threads";
import { type Dialect, findDialect, isUntidy, tidy } from "./dialect.ts";
import { type Grid, type Head, readGrid, readHead } from "./grid.ts";
import type { Layout } from "./header.ts";
import { NEWLINE, Records } from "./records.ts";
import { decode, guessStretch, type Reading, readStretch, type StretchPart } from "./stretches.ts";
import type { ReadOptions, Table } from "./table.ts";
import { helpers, type Text, textFromString } from "./text.ts";

/** Leaves each stretch room for a row on each of its lines, so that it can be read before those above it are. */
function placed({ stretches }: Text, { lastLineAbove, shortest }: Layout): [Reading["stretches"], capacity: number] {
  let capacity = 0;
  const withOffsets = stretches.map(({ start, end, line, lines }) => {
    const offset = capacity;
    const below = Math.max(0, Math.min(lines, line + lines - 1 - lastLineAbove));
    capacity += Math.min(below, Math.ceil((end - start) / shortest));
    return { start, end, line, offset };
  });
  return [withOffsets, capacity];
}

/**
 * Each stretch is read as if a record began there. One that turns out to begin inside a quoted cell is read again from
 * the end of that record, and so is one that failed, so that the error is the first in the file.
 */
function readStretches(reading: Reading, threads?: number, onProgress?: (share: number) => void): StretchPart[] {
  const { stretches, plan } = reading;
  const isShareable = plan.targets.every(({ values }) => isShared(values));
  const others = isShareable ? helpers(stretches.length, threads) : [];
  let done = 0;
  const guesses = mapTasks(
    stretches.length,
    (task) => {
      onProgress?.(Math.min(0.99, (done++ * (others.length + 1)) / stretches.length));
      return guessStretch(reading, task);
    },
    others,
    reading,
  );
  let next = { start: 0, line: 1 };
  const parts = stretches.map((stretch, task) => {
    const part = (stretch.start === next.start && guesses[task]) || readStretch(reading, { ...stretch, ...next });
    next = part.next;
    return part;
  });
  onProgress?.(1);
  return parts;
}

function isQuotedAt(bytes: Uint8Array, line: number): boolean {
  let at = 0;
  for (let above = 1; above < line; above++) at = bytes.indexOf(NEWLINE, at) + 1;
  return String.fromCharCode(bytes[at]) === '"';
}

function gridOf(source: Text, dialect: Dialect, threads?: number): Grid {
  const { delimiter } = dialect;
  const text = isUntidy(source, dialect) ? textFromString(tidy(decode(source.bytes), dialect), threads) : source;
  const { bytes } = text;
  return {
    delimiter,
    open: (numerals) => new Records(bytes, delimiter, { start: 0, end: bytes.length, line: 1 }, numerals),
    capacity: (layout) => placed(text, layout)[1],
    read: (plan, onProgress) =>
      readStretches({ bytes, delimiter, plan, stretches: placed(text, plan.layout)[0] }, threads, onProgress),
    quotedAt: (line) => isQuotedAt(bytes, line),
  };
}

export const readDelimited = (source: Text, options: ReadOptions): Table =>
  readGrid(gridOf(source, findDialect(source, options), options.threads), options);

export type TextHead = Head & { dialect: Dialect };

/** From the first lines of a file whose rows another program is to read. */
export function readTextHead(lines: string, options: ReadOptions): TextHead {
  const source = textFromString(lines, 1);
  const dialect = findDialect(source, options);
  return { ...readHead(gridOf(source, dialect, 1), options), dialect };
}
