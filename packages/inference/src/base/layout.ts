/** Text laid out for a terminal. Whatever came from the user passes through `printable` here. */
import { cells, printable } from "@thetahat/parser";
import type { Diagnostic } from "./diagnostic.ts";

export interface TextTable {
  header: string[];
  rows: string[][];
  /** Which columns hold numbers, and so are aligned on the decimal point. */
  numeric: boolean[];
}

const WIDEST = 100;

const widest = (texts: readonly string[]): number => texts.reduce((most, text) => Math.max(most, cells(text)), 0);

function onTheirPoints(numbers: readonly string[]): string[] {
  const tails = numbers.map((number) => /[.e].*$/.exec(number)?.[0].length ?? 0);
  const longest = tails.reduce((a, b) => Math.max(a, b), 0);
  return numbers.map((number, i) => number + " ".repeat(longest - tails[i]));
}

export function alignedTable({ header, rows, numeric }: TextTable): string {
  const columns = header.map((title, j) => {
    const body = rows.map((row) => printable(row[j]));
    const column = [printable(title), ...(numeric[j] ? onTheirPoints(body) : body)];
    const width = widest(column);
    const padding = (text: string): string => " ".repeat(width - cells(text));
    return column.map((text) => (numeric[j] ? padding(text) + text : text + padding(text)));
  });
  const line = (i: number): string => columns.map((column) => column[i]).join("  ");
  return columns[0].map((_, i) => line(i).trimEnd()).join("\n");
}

/** Later lines are indented. */
export function wrapped(text: string, columns: number = WIDEST): string {
  const width = Math.min(columns, WIDEST);
  const lines: string[] = [];
  for (const word of printable(text).split(" ")) {
    const last = lines.length - 1;
    if (last >= 0 && lines[last].length + word.length < width) lines[last] += ` ${word}`;
    else lines.push(last < 0 ? word : `  ${word}`);
  }
  return lines.join("\n");
}

export const diagnosticLines = (diagnostics: readonly Diagnostic[], columns?: number): string =>
  diagnostics.map(({ code, message }) => wrapped(`[${code}] ${message}`, columns)).join("\n");

export const paragraphs = (...parts: readonly (string | false | undefined)[]): string =>
  parts.filter(Boolean).join("\n\n");
