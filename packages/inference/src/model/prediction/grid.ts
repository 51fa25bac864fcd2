/** Every combination of some columns' values, as a table. */
import { newColumn } from "@thetahat/autodiff";
import { refuseUsage } from "../../base/options.ts";
import { grouped } from "../../base/wording.ts";
import { Columns } from "../../table/columns.ts";
import { sortedLevels } from "../../table/labels.ts";
import { type Cell, type Column, type Table, toTable } from "../../table/table.ts";
import type { Dataset } from "../dataset.ts";

/** A column's values: a list, even steps, or `true` for its fitted levels or range. An absent end is the fitted one. */
export type Axis = ArrayLike<Cell> | { from?: number; to?: number; points?: number } | number | string | true;
export type Grid = Readonly<Record<string, Axis>>;

const DEFAULT_POINTS = 50;
const MOST_ROWS = 20_000_000;

function refuseTooLarge(rows: number): void {
  if (rows > MOST_ROWS) refuseUsage(`the grid has ${grouped(rows)} rows, and the limit is ${grouped(MOST_ROWS)}`);
}

/** Of more than two numbers, a range needs only the ends, and a saved fit must keep no more. Their midpoint stands for the rest. */
function outlineOf(values: Float64Array, weights: Float64Array): number[] {
  let [least, most, hasInner] = [Infinity, -Infinity, false];
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (!(weights[row] > 0 && Number.isFinite(value))) continue;
    hasInner ||= least < most && value !== least && value !== most;
    if (value < least) least = value;
    if (value > most) most = value;
  }
  return hasInner ? [least, (least + most) / 2, most] : [...new Set([least, most].filter(Number.isFinite))];
}

/** The distinct values that a column has in the fitted rows, in order, or their outline if they are not levels. */
function fittedValues(name: string, { columns, frame, model }: Dataset, asLevels: boolean): (string | number)[] {
  const weights = frame.column(model.rowWeight);
  const isFitted = (value: number, row: number): boolean => weights[row] > 0 && Number.isFinite(value);
  const isLabelled = asLevels ? "codes" in columns.asGroup(name) : columns.isText(name);
  if (!isLabelled)
    return asLevels
      ? [...new Set(columns.numbers(name).filter(isFitted))].sort((a, b) => a - b)
      : outlineOf(columns.numbers(name), weights);
  const { codes, levels } = columns.labels(name);
  return sortedLevels([...new Set(codes.filter(isFitted))].map((code) => levels[code]));
}

function valuesOf(name: string, axis: Axis, fitted: Dataset, factors: ReadonlySet<string>): ArrayLike<Cell> {
  if (typeof axis === "number" || typeof axis === "string") return [axis];
  if (Array.isArray(axis) || ArrayBuffer.isView(axis)) return axis as ArrayLike<Cell>;
  const steps = (axis === true ? {} : axis) as Extract<Axis, { points?: number }>;
  if (typeof steps !== "object" || !steps || Object.keys(steps).some((key) => !/^(from|to|points)$/.test(key)))
    refuseUsage(`the grid of \`${name}\` must be a list of values, { from, to, points }, or true`);
  const asLevels = axis === true && factors.has(name);
  const isOpen = steps.from === undefined || steps.to === undefined;
  if (isOpen) fitted.columns.require(name, "the grid");
  const known = isOpen
    ? fitted.learnt(`${asLevels ? "levels" : "range"} of ${name}`, [], () => fittedValues(name, fitted, asLevels))
    : [];
  if (axis === true && (typeof known[0] === "string" || asLevels || known.length <= 2)) return known;
  const { from = known[0], to = known.at(-1), points = DEFAULT_POINTS } = steps;
  if (typeof from !== "number" || typeof to !== "number" || !Number.isFinite(to - from))
    return refuseUsage(`the grid of \`${name}\` needs two finite numbers as its ends`);
  if (!Number.isInteger(points) || points < 2)
    refuseUsage(`the grid of \`${name}\` needs a whole number of points, 2 or more`);
  refuseTooLarge(points);
  // Weighting the ends gives 0.3 where adding steps gives 0.30000000000000004.
  const last = points - 1;
  return Array.from({ length: points }, (_, i) =>
    i === 0 ? from : i === last ? to : (from * (last - i) + to * i) / last,
  );
}

/** Each value `each` times over, and the whole again until there are `rows`. */
function repeated(column: Column, each: number, rows: number): Column {
  if ("codes" in column) return { ...column, codes: repeated(column.codes, each, rows) as Float64Array };
  const values = newColumn(rows);
  for (let row = 0; row < rows; row++) values[row] = column[Math.floor(row / each) % column.length];
  return values;
}

/** The last column changes fastest. Each row of `base` gets the whole grid, which replaces its columns of the same names. */
export function gridTable(grid: Grid, base: Table | undefined, fitted: Dataset, factors: ReadonlySet<string>): Table {
  const axes = Object.entries(grid).map(([name, axis]) => toTable({ [name]: valuesOf(name, axis, fitted, factors) }));
  for (const { rows, names } of axes) if (!rows) refuseUsage(`the grid of \`${names[0]}\` has no values`);
  const parts = (base ? [base, ...axes] : axes).map((table) => new Columns(table));
  const rowsFrom = (first: number): number => parts.slice(first).reduce((rows, part) => rows * part.rows, 1);
  const rows = rowsFrom(0);
  refuseTooLarge(rows);
  return {
    names: [...new Set(parts.flatMap(({ names }) => names))],
    rows,
    column(name) {
      const at = parts.findLastIndex((part) => part.has(name));
      const hasLabels =
        fitted.columns.has(name) && fitted.learnt(`${name} has labels`, [], () => "codes" in fitted.columns.raw(name));
      return repeated(hasLabels ? parts[at].asGroup(name) : parts[at].raw(name), rowsFrom(at + 1), rows);
    },
    lineOf: (row) => base?.lineOf(Math.floor(row / rowsFrom(1))),
    notes: base?.notes,
    grid: { names: Object.keys(grid), points: rowsFrom(base ? 1 : 0) },
  };
}

/** A copy of a column for the user: numbers with NaN where a cell is missing, or text with `null` there. */
export const cellsOf = (column: Column): Float64Array | (string | null)[] =>
  "codes" in column ? Array.from(column.codes, (code) => column.levels[code] ?? null) : column.slice();
