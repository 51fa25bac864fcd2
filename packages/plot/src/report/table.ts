/** A table that fits the width it is given, and hides no cell. */
import type { TextTable } from "@thetahat/inference";
import { cells } from "@thetahat/parser";
import { max, range, sum } from "d3-array";
import { breakable, html, type Markup } from "./html.ts";

/** Widths are in `ch`, a digit's width. A name may wrap down to `NAME`, and a cell keeps `PADDING` on each side. */
const NAME = 12;
/** Names up to this width take room from the padding, and longer ones wrap first. */
const ROOMY_NAME = 28;
const PADDING = 0.4;
/** A container query takes no variable, so a table's least width is rounded up to one of these. */
const LEAST_WIDTHS = range(20, 121, 2);

/** A number is split at its point, and its tail padded, so that a column's points line up. */
function aligned(column: string[]): string[] {
  const tailOf = (cell: string): number => /[.e].*$/.exec(cell)?.[0].length ?? 0;
  const longest = max(column, tailOf) ?? 0;
  return column.map((cell) => {
    const tail = tailOf(cell);
    const padding = "\u2007".repeat(Math.max(0, longest - Math.max(1, tail))) + (tail || !longest ? "" : "\u2008");
    return (cell === "-" ? "–" : cell.replaceAll("-", "−")) + padding;
  });
}

const widthOf = (text: string): number =>
  cells(text) +
  0.35 * (text.match(/[−+%<mwA-Z]/g)?.length ?? 0) -
  0.4 * (text.match(/[.,()fijlrt\u2008]/g)?.length ?? 0);
const widestWord = (text: string): number => max(text.split(/ |(?<=-)/), widthOf) ?? 0;

export function tableMarkup({ header, rows, numeric }: TextTable): Markup {
  const columns = header
    .map((_, j) => rows.map((row) => row[j]))
    .map((column, j) => (numeric[j] ? aligned(column) : column));
  const hasNames = !numeric[0];
  // A bold heading is wider by an eighth.
  const widths = columns.map((column, j) => {
    const body =
      j === 0 && hasNames ? Math.min(NAME, 0.5 + (max(column, widthOf) ?? 0)) : (max(column, widestWord) ?? 0);
    return Math.max(body, 1.125 * widestWord(header[j]));
  });
  const least = sum(widths) + 2 * PADDING * widths.length;
  const wholeWidths = columns.map((column, j) => max([header[j], ...column], widthOf) ?? 0);
  const roomy = sum(wholeWidths, (width) => Math.min(ROOMY_NAME, width));
  const cellWidth = max(widths.filter((_, j) => numeric[j])) ?? 0;
  const style = [
    `--spare: calc((100cqw - ${Math.ceil(roomy)}ch) / ${2 * widths.length})`,
    `--first: ${widths[0].toFixed(1)}ch`,
    `--cell: max(${(cellWidth + 2 * PADDING).toFixed(1)}ch, 99% / ${numeric.filter(Boolean).length})`,
    `--name-end: ${numeric.at(-1) ? -1 : wholeWidths[header.length - 1] > cellWidth ? -3 : -2}`,
  ].join("; ");
  const cell = (text: string, j: number): Markup =>
    j === 0 && hasNames
      ? html`<th scope="row">${breakable(text)}</th>`
      : numeric[j]
        ? html`<td class="number">${text}</td>`
        : html`<td>${text}</td>`;
  const heading = (text: string, j: number): Markup =>
    text ? html`<th scope="col" class="${numeric[j] ? "number" : "text"}">${text}</th>` : html`<td></td>`;
  const needs = LEAST_WIDTHS.find((width) => width >= least) ?? LEAST_WIDTHS.at(-1);
  return html`<div class="fits"><table class="needs-${String(needs)}" style="${style}">
<thead><tr>${header.map(heading)}</tr></thead>
<tbody>${rows.map((_, i) => html`<tr>${columns.map((column, j) => cell(column[i], j))}</tr>\n`)}</tbody></table></div>`;
}

const whenNarrow = (width: number): string =>
  `@container (width < ${width}ch) { .needs-${width} { --part: block; --row: grid; --rule: 1px; --name: 600; --align: right; --least: 0; --wrap: anywhere; } }`;

/**
 * As the room shrinks, the padding goes first, and then names wrap. Below the table's least width each name takes a line
 * with only its method, and the numbers follow in a grid that wraps as the headings do.
 */
export const tableStyle = `
.fits { container-type: inline-size; }
.fits table { display: var(--part, table); white-space: normal; overflow-wrap: normal; }
.fits thead { display: var(--part, table-header-group); }
.fits tbody { display: var(--part, table-row-group); }
.fits tr { display: var(--row, table-row); grid-template-columns: repeat(auto-fill, minmax(var(--cell), 1fr)); break-inside: avoid; }
.fits tbody tr + tr { border-top: var(--rule, 0) solid var(--line); }
.fits th, .fits td { padding-inline: clamp(${PADDING}ch, var(--spare), 1.2ch); vertical-align: top; }
.fits thead th { vertical-align: bottom; align-content: end; }
.fits tr > :first-child:not(.number) { grid-column: 1 / var(--name-end); }
.fits tr > :last-child:not(.number) { grid-area: 1 / var(--name-end) / 2 / -1; text-align: var(--align, left); }
.fits tr > :empty { padding: 0; }
.fits tbody th { box-sizing: content-box; min-width: var(--least, var(--first)); overflow-wrap: anywhere; font-weight: var(--name, normal); }
.fits td { overflow-wrap: var(--wrap, normal); }
.fits td.number { white-space: nowrap; }
${LEAST_WIDTHS.map(whenNarrow).join("\n")}
@media (max-width: 480px) { .fits { font-size: 0.75rem; } }
@media print { .fits { font-size: 0.85rem; } }`;
