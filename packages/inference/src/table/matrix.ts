import { InputError } from "@thetahat/parser";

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

/** The columns as one record, unless two share a name. */
export function namedColumns<Column>(columns: readonly (readonly [string, Column])[]): Record<string, Column> {
  const record = Object.fromEntries(columns);
  const repeated =
    Object.keys(record).length < columns.length && columns.find(([name, cells]) => record[name] !== cells);
  if (repeated) throw new InputError({ code: "data", reason: `two columns are called \`${repeated[0]}\`` });
  return record;
}
