import { dataError, quote } from "./refusal.ts";

/** V8 holds no longer string. */
export const MOST_TEXT_BYTES = 2 ** 29 - 24;
export const AS_CSV = "export the table as CSV";
/** Formats that people have their data in but that are not read, by their first bytes. */
const UNREAD: [magic: RegExp, name: string][] = [
  [/^\xd0\xcf.\xe0/, "an old (.xls) or password-protected workbook"],
  [/^(?:<stata_dta>|[f-s]\p{Cc}{2}\0)/u, "a Stata file"],
  [/^(?:\0{12}\xc2\xea\x81\x60|HEADER RECORD\*)/, "a SAS file"],
  [/^\$FL[23]/, "an SPSS file"],
  [/^(?:RD[AX]\d\n|X\n\0)/, "an R data file"],
  [/^SQLite format/, "an SQLite database"],
  [/^%PDF-/, "a PDF document"],
  [/^(?:\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF.{4}WEBP|BM.{4}\0{4}|\0{3}.ftyp(?:hei|avi))/s, "an image"],
];

export const subjectOf = (fileName?: string): string => (fileName ? quote(fileName) : "the data");

/** The format that a file's first bytes show, since standard input has no name. */
export function formatOf(bytes: Uint8Array, subject: string): "gzip" | "xlsx" | "parquet" | "arrow" | "text" {
  const start = String.fromCharCode(...bytes.subarray(0, 16));
  if (start.startsWith("\x1f\x8b")) return "gzip";
  if (start.startsWith("PK\x03\x04")) return "xlsx";
  // A header can start with PAR1, but not with the control code that opens Parquet's first page.
  if (/^PAR1[^\t\n\r -~]/.test(start)) return "parquet";
  if (/^(?:ARROW1\0|\xff{4})/.test(start)) return "arrow";
  const unread = UNREAD.find(([magic]) => magic.test(start));
  if (unread) throw dataError(`${subject} is ${unread[1]}, which cannot be read`, AS_CSV);
  return "text";
}

/** Refuses a file of `size` bytes that is too long to read, given only its first bytes. */
export function checkSize(start: Uint8Array, size: number, fileName?: string): void {
  const subject = subjectOf(fileName);
  if (size <= MOST_TEXT_BYTES || ["parquet", "arrow"].includes(formatOf(start, subject))) return;
  throw dataError(`${subject} is over 512 MB of text`, "save it as Parquet");
}
