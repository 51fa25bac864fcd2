/** The first rows of the data, with each column's kind, and the cells that spoil a column. */
import { printable } from "@thetahat/parser";
import { element } from "./dom.ts";
import { type Context, notice } from "./messages.ts";
import type { ColumnPreview, Preview, Source } from "./protocol.ts";

const MOST_BAD_CELLS = 5;

const kindOf = ({ kind, missing }: ColumnPreview): string =>
  missing ? `${kind}, ${missing.toLocaleString("en")} missing` : kind;

export function summaryOf(source?: Source, preview?: Preview): string {
  if (!source) return "none";
  const sheet = preview?.sheet !== undefined && `sheet “${preview.sheet}”`;
  const size = preview && `${preview.rows.toLocaleString("en")} × ${preview.names.length}`;
  return printable([source.name, sheet, size].filter(Boolean).join(", "));
}

export function previewOf({ names, columns }: Preview, context: Context): HTMLElement[] {
  const line = (tag: "th" | "td", textOf: (column: ColumnPreview) => string, className = ""): HTMLElement => {
    const cells = columns.map((column) => {
      const className = column.badCell ? "spoilt" : column.kind === "numbers" ? "number" : "";
      return element(tag, { className }, printable(textOf(column)));
    });
    return element("tr", { className }, ...cells);
  };
  const header = element(
    "thead",
    {},
    line("th", ({ name }) => name),
    line("td", kindOf, "kinds"),
  );
  const rows = columns[0]?.head.map((_, row) => line("td", ({ head }) => head[row])) ?? [];
  const table = element("table", {}, header, element("tbody", {}, ...rows));
  const bad = columns.flatMap(({ badCell }) => badCell ?? []);
  const hints = [
    bad.length > MOST_BAD_CELLS && `${bad.length} columns have such a cell.`,
    names.length > columns.length && `The first ${columns.length} columns are shown.`,
  ];
  return [
    element("div", { className: "preview scrolls" }, table),
    ...bad.slice(0, MOST_BAD_CELLS).map((problem) => notice({ ...problem, isNote: true }, context)),
    ...hints.flatMap((hint) => (hint ? element("p", { className: "hint" }, hint) : [])),
  ];
}
