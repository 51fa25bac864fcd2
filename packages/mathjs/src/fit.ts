import {
  type Data,
  type FitOptions,
  type FitResult,
  fit as fitText,
  InputError,
  matrixColumns,
  namedColumns,
  refuseUsage,
  toTable,
} from "@thetahat/inference";
import { isBigNumber, isFraction, isMatrix, isObject, type Matrix, size } from "mathjs";
import type { Formula } from "./calculus.ts";
import { checkNames } from "./formulas.ts";
import { fromMathjs } from "./from-mathjs.ts";

type Cells = ArrayLike<number | string | boolean | null | undefined>;
type Grid = Matrix | readonly unknown[];
export type MatrixData = Readonly<Record<string, Grid | Cells>>;

const isGrid = (value: unknown): value is Grid => isMatrix(value) || Array.isArray(value);

function cellsOf(grid: Grid, names: string | readonly string[]): [string, Cells][] {
  const rows = (isMatrix(grid) ? grid.toArray() : grid) as number[][];
  const shape = size(rows) as number[];
  const ragged = shape.length === 2 ? rows.findIndex((row) => row?.length !== shape[1]) : -1;
  if (ragged >= 0) {
    const reason = `a row must have ${shape[1]} cells, as the first has`;
    throw new InputError({ code: "data", reason, cell: { row: ragged + 1 } });
  }
  const cells = rows.flat().map((cell) => (isBigNumber(cell) || isFraction(cell) ? Number(cell) : cell));
  return matrixColumns(cells, shape, names);
}

/** Matrices as data. A matrix takes a name for each column, or if it stands under the name `x`, gives x1, x2, … */
export function columns(data: MatrixData): Data;
export function columns(matrix: Grid, names: readonly string[]): Data;
export function columns(data: MatrixData | Grid, names?: readonly string[]): Data {
  return namedColumns(data, names, isGrid, cellsOf);
}

export interface MathjsFitOptions extends FitOptions {
  /** The parameters whose names mathjs would take for a constant or a unit, such as `e`. */
  variables?: readonly string[];
}

/** Any other kind of data is for the library to read or refuse. */
const mayHoldMatrices = (data: MatrixData | Data): data is MatrixData =>
  isObject(data) && typeof (data as { column?: unknown }).column !== "function";

/** `fit`, for a log-likelihood that may be a mathjs node, and for columns that may be matrices. */
export function fit(model: Formula, data: MatrixData | Data = {}, settings: MathjsFitOptions = {}): FitResult {
  if (typeof settings !== "object" || settings === null) refuseUsage("the options must be an object");
  const { variables = [], ...options } = settings;
  checkNames(variables, "variables");
  const own = mayHoldMatrices(data) ? columns(data) : data;
  if (typeof model === "string") return fitText(model, own, options);
  const known = [...toTable(own).names, ...variables, ...Object.keys({ ...options.set, ...options.start })];
  return fitText(fromMathjs(model, known), own, options);
}
