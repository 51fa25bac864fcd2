import { InputError } from "@thetahat/parser";
import { refuseUsage } from "../base/options.ts";

/**
 * A matrix, given row by row, as named columns. `names` has one name a column, or is a stem: a single column takes it
 * as it is, and several are numbered from 1, as in h1, h2, …
 */
export function matrixColumns<Cell>(
  cells: ArrayLike<Cell>,
  shape: readonly number[],
  names: string | readonly string[],
): [name: string, cells: Cell[]][] {
  const refuse = (reason: string): never => {
    throw new InputError({ code: "data", reason, cell: typeof names === "string" ? { column: names } : undefined });
  };
  const [rows, width = 1] = shape;
  if (shape.length < 1 || shape.length > 2) refuse(`data must have 1 or 2 dimensions, not ${shape.length}`);
  const numbered = (stem: string): string[] => Array.from({ length: width }, (_, j) => `${stem}${j + 1}`);
  const own = typeof names === "string" && width !== 1 ? numbered(names) : [names].flat();
  if (own.length !== width) refuse(`the matrix has ${width} columns, but ${own.length} names are given`);
  return own.map((name, j) => [name, Array.from({ length: rows }, (_, i) => cells[i * width + j])]);
}

/** Named columns and matrices, or one matrix with `names`, as one record. `split` gives a matrix's columns. */
export function namedColumns<Matrix, Column>(
  data: Matrix | Readonly<Record<string, Matrix | Column>>,
  names: readonly string[] | undefined,
  isMatrix: (value: unknown) => value is Matrix,
  split: (matrix: Matrix, names: string | readonly string[]) => [string, Column][],
): Record<string, Column> {
  if (typeof data !== "object" || data === null) refuseUsage("the data must be a matrix, or an object of columns");
  const columns = isMatrix(data)
    ? split(data, names ?? refuseUsage("a matrix needs a name for each of its columns"))
    : Object.entries(data).flatMap(([name, x]): [string, Column][] => (isMatrix(x) ? split(x, name) : [[name, x]]));
  const record = Object.fromEntries(columns);
  const repeated =
    Object.keys(record).length < columns.length && columns.find(([name, cells]) => record[name] !== cells);
  if (repeated) throw new InputError({ code: "data", reason: `two columns are called \`${repeated[0]}\`` });
  return record;
}
