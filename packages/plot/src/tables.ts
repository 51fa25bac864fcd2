import { writeCsv } from "@thetahat/data";
import { type CredalResult, formatNumber, type TextTable } from "@thetahat/inference";
import { cells, printable } from "@thetahat/parser";
import { contentsOf, isPath } from "./contents.ts";
import { settingOf } from "./figures/credal.ts";
import type { Result } from "./kinds.ts";

const ALWAYS = ["name", "estimate", "se", "lower", "upper", "method"];
const WHERE_PRESENT = ["gaps", "side", "df", "null", "p"];
const OF_PATH = ["width", "lower", "upper", "logLik", "penalty"];

type Cells = Partial<Record<string, number | string | null | [number, number][]>>;

/** The width δ of a credal fit, in a column for each varied parameter. */
function widthCells({ vary = [], width }: Partial<CredalResult>): Cells {
  const widths = [width ?? []].flat();
  return Object.fromEntries(widths.map((each, a) => [vary.length > 1 ? `width[${vary[a]}]` : "width", each]));
}

function csvRows(result: Result): { header: string[]; rows: Cells[] } {
  if (isPath(result)) return { header: OF_PATH, rows: result.path.points as object[] as Cells[] };
  const widths = widthCells(result as Partial<CredalResult>);
  // Credal bounds are no confidence interval, and have no level.
  const rows = [...result.estimates, ...((result as Partial<CredalResult>).ends ?? [])].map(
    (row): Cells => ({ ...row, ...widths, level: row.method === "credal" ? null : result.level }),
  );
  const present = WHERE_PRESENT.filter((key) => rows.some((row) => row[key] !== undefined));
  return { header: [...ALWAYS, ...present, "level", ...Object.keys(widths)], rows };
}

/** A result's rows with every digit. A cell that a spreadsheet would run as a formula gets a leading apostrophe. */
export function toCsv(result: Result): string {
  const { header, rows } = csvRows(result);
  const cell = (value: Cells[string]): number | string | null =>
    Array.isArray(value) ? value.map(([from, to]) => `(${from}, ${to})`).join(" ") : (value ?? null);
  const columns = header.map((key) => rows.map((row) => cell(row[key])));
  return [...writeCsv(header, columns)].join("");
}

/** Text with a backslash before whatever could start markup, a link, HTML or mathematics. */
const markdownText = (text: string): string =>
  printable(text).replace(
    /[\\`*[\]<>|&~$^@]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|:(?=\/\/|\w+:)|(?<=www)\./giu,
    "\\$&",
  );

export function markdownTable({ header, rows, numeric }: TextTable): string {
  const lines = [header, ...rows].map((row) =>
    row.map((cell, j) => (numeric[j] && !/[^-+.\de<]/.test(cell) ? cell : markdownText(cell))),
  );
  const widths = header.map((_, j) => lines.reduce((most, line) => Math.max(most, cells(line[j])), 4));
  const padded = lines.map((line) =>
    line.map((cell, j) =>
      numeric[j] ? " ".repeat(widths[j] - cells(cell)) + cell : cell + " ".repeat(widths[j] - cells(cell)),
    ),
  );
  const rule = widths.map((width, j) => (numeric[j] ? `${"-".repeat(width - 1)}:` : "-".repeat(width)));
  return [padded[0], rule, ...padded.slice(1)].map((line) => `| ${line.join(" | ")} |\n`).join("");
}

/** What the tables' numbers cannot be read without, and their headings do not say. */
function footnotes(result: Result): string[] {
  const hasWidth = Object.keys(widthCells(result as Partial<CredalResult>)).length > 0;
  return [
    ...(hasWidth ? [`The fit is ${settingOf(result as CredalResult)}.`] : []),
    ...result.estimates.flatMap(({ name, gaps = [] }) =>
      gaps.map((gap) => `The interval of ${name} leaves out (${gap.map((end) => formatNumber(end)).join(", ")}).`),
    ),
  ];
}

/** A result's rows, rounded as the terminal shows them. */
export const toMarkdown = (result: Result): string =>
  [
    ...contentsOf(result).sections.map(
      ({ title, table }) => (title && `${markdownText(title)}\n\n`) + markdownTable(table),
    ),
    ...footnotes(result).map((note) => `${markdownText(note)}\n`),
  ].join("\n");
