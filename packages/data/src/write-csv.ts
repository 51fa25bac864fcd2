import { printable } from "@thetahat/parser";
import { refuseUsage } from "./check-options.ts";

const CHUNK_CHARACTERS = 1 << 16;
/** What makes a spreadsheet run a cell as a formula. */
const FORMULA = /^(?:[\t\r]|\s*[=+@-])/;
const SIGNED_NUMERAL = /^[+-](?:(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?|Inf|Infinity)$/;
/** Semicolons and tabs too, since a spreadsheet may split at them. */
const NEEDS_QUOTES = /[",;\t\r\n]|^\s|\s$/;
/** What a terminal would act on, tabs and line ends apart. */
const CONTROL = /(?![\t\n]|\r\n)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

function textField(label: string): string {
  const text = label.replace(CONTROL, printable);
  const inert = FORMULA.test(text) && !SIGNED_NUMERAL.test(text) ? `'${text}` : text;
  return NEEDS_QUOTES.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

function field(value: number | string | null | undefined): string {
  if (typeof value === "number") return Number.isNaN(value) ? "" : `${value}`;
  return typeof value === "string" ? textField(value) : "";
}

/** CSV text in chunks. Numbers keep every digit; null and NaN are empty cells. */
export function* writeCsv(header: string[], columns: ArrayLike<number | string | null>[]): Iterable<string> {
  const isShaped = Array.isArray(columns) && Array.isArray(header) && header.every((name) => typeof name === "string");
  const rows = columns?.[0]?.length ?? 0;
  if (!isShaped || columns.length !== header.length || columns.some((column) => column?.length !== rows)) {
    refuseUsage("writeCsv takes one name for each column, and columns of one length");
  }
  let chunk = `${header.map(textField).join(",")}\n`;
  for (let row = 0; row < rows; row++) {
    let line = field(columns[0][row]);
    for (let position = 1; position < columns.length; position++) line += `,${field(columns[position][row])}`;
    // Readers skip a row with nothing in it.
    chunk += line.length < columns.length ? `NA${line}\n` : `${line}\n`;
    if (chunk.length >= CHUNK_CHARACTERS) {
      yield chunk;
      chunk = "";
    }
  }
  if (chunk) yield chunk;
}
