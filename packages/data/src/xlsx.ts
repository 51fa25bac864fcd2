import { unzipSync } from "fflate/browser";
import { readXlsx } from "hucre/xlsx";
import type { Cell } from "./collectors.ts";
import { MOST_TEXT_BYTES } from "./formats.ts";
import { readGrid } from "./grid.ts";
import { NumeralScanner } from "./numeral-scanner.ts";
import { isNumeral } from "./numerals.ts";
import { dataError, decoding, quote, UNCALCULATED } from "./refusal.ts";
import { type Rows, readPart } from "./rows.ts";
import type { ReadOptions, Table } from "./table.ts";
import { cellOf } from "./typing.ts";

type Sheet = Awaited<ReturnType<typeof readXlsx>>["sheets"][number];

/** A time or a duration is stored as a date soon after 1900 or 1904. Styles are slow to read, and matter only then. */
const LATEST_DURATION = Date.UTC(1950, 0);

const listed = (sheets: Sheet[]): string => sheets.map(({ name }) => quote(name)).join(", ");
const isFilled = ({ rows }: Sheet): boolean => rows.some((row) => row.some((value) => value !== null));

function checkArchive(bytes: Uint8Array): void {
  const parts: { name: string; originalSize: number }[] = [];
  unzipSync(bytes, { filter: (part) => parts.push(part) < 0 });
  if (!parts.some(({ name }) => /workbook\d*\.xml$/.test(name)))
    throw dataError("the data is a zip archive but not an xlsx workbook", "unpack it, or save it as xlsx or CSV");
  if (parts.reduce((sum, { originalSize }) => sum + originalSize, 0) > MOST_TEXT_BYTES)
    throw dataError("the workbook unpacks to over 512 MB", "save it as Parquet");
}

function chooseSheet(sheets: Sheet[], asked: string | undefined): Sheet {
  if (asked !== undefined) {
    // Excel itself does not tell sheet names apart by letter case.
    const found = sheets.find(({ name }) => name.toLowerCase() === asked.toLowerCase()) ?? sheets[Number(asked) - 1];
    if (found) return found;
    throw dataError(`the workbook has no sheet ${quote(asked)}`, `its sheets are ${listed(sheets)}`);
  }
  const filled = sheets.filter(isFilled);
  if (!filled.length) throw dataError("the workbook is empty");
  // Beside a sheet of numbers, one with none is a cover or a page of notes.
  const numeric = filled.filter(({ rows }) => rows.some((row) => row.some((value) => isNumeral(`${value}`))));
  const tables = numeric.length ? numeric : filled;
  if (tables.length === 1) return tables[0];
  throw dataError(`the workbook has data on several sheets (${listed(tables)})`, "choose one with --sheet");
}

/** Hours, minutes and seconds, as in 09:30:00 or 36:00:00.250. */
function clockText(milliseconds: number): string {
  const size = Math.abs(milliseconds);
  const hours = `${Math.floor(size / 3_600_000)}`.padStart(2, "0");
  return `${milliseconds < 0 ? "-" : ""}${hours}${new Date(size).toJSON().slice(13, -1).replace(".000", "")}`;
}

async function cellsOf(sheet: Sheet, bytes: Uint8Array): Promise<Cell[][]> {
  const cells = sheet.rows.map((row) => row.map((value) => cellOf(value) ?? ""));
  const early = sheet.rows.some((row) => row.some((value) => value instanceof Date && +value < LATEST_DURATION));
  // Days from 1904 have no false 29 February, so they give a duration exactly.
  const styles = { sheets: [sheet.name], readStyles: true, dateSystem: "1904" as const };
  const { cells: details = [] } = early ? (await readXlsx(bytes, styles)).sheets[0] : sheet;
  for (const [place, { value, formula, style }] of details) {
    const [row, column] = place.split(",").map(Number);
    if (formula !== undefined && value === null) cells[row][column] = UNCALCULATED;
    const format = style?.numFmt?.replace(/"[^"]*"|\\.|\[(?![hms]+\])[^\]]*\]/gi, "") ?? "";
    if (value instanceof Date && /[hs]|\[m/i.test(format) && !/[dy]/i.test(format))
      cells[row][column] = clockText(+value - Date.UTC(1904, 0));
  }
  return cells;
}

class SheetRows implements Rows {
  line = 0;
  width = 0;

  constructor(
    private readonly rows: Cell[][],
    readonly numerals: NumeralScanner,
  ) {}

  next(): boolean {
    const { numerals } = this;
    const cells = this.rows[this.line++];
    if (!cells) return false;
    this.width = cells.length;
    numerals.reserve(cells.length);
    numerals.respelt.fill(0);
    numerals.numbers.set(cells.map((cell) => (typeof cell === "number" ? cell : Number.NaN)));
    return true;
  }

  cell(position: number): Cell {
    return this.rows[this.line - 1][position];
  }
}

export async function readWorkbook(bytes: Uint8Array, options: ReadOptions): Promise<Table> {
  const { sheets } = await decoding("an xlsx workbook", async () => {
    checkArchive(bytes);
    return readXlsx(bytes);
  });
  options.onSheets?.(sheets.map(({ name }) => name));
  const sheet = chooseSheet(sheets, options.sheet);
  const cells = await cellsOf(sheet, bytes);
  // A table need not start in column A, and a lone column must be known as one.
  const used = cells[0]?.map((_, at) => cells.some((row) => row[at] !== "")) ?? [];
  const rows = cells.map((row) => row.slice(used.indexOf(true), used.lastIndexOf(true) + 1));
  const table = readGrid(
    {
      open: (numerals) => new SheetRows(rows, numerals),
      capacity: () => rows.length,
      read: (plan) => [readPart(new SheetRows(rows, new NumeralScanner(plan.mark)), plan, 0)],
    },
    options,
  );
  if (options.sheet === undefined && sheets.filter(isFilled).length > 1)
    table.notes?.unshift(`Sheet ${quote(sheet.name)} is read, since no other holds a number.`);
  return Object.assign(table, { sheet: sheet.name });
}
