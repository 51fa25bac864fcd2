/** The cross products of a linear mixed model's columns, which are all that its likelihood needs of the rows. */
import { addByGroup, Cholesky, crossProducts, SymmetricMatrix } from "@thetahat/autodiff";

/** One value in each row of a matrix, in the column `at`, which may differ by row. One past the last column is none. */
export interface Cells {
  values: Float64Array;
  at: number | Int32Array;
}

/** A matrix with a row for each of the data's. */
export interface Design {
  width: number;
  cells: readonly Cells[];
}

/** AᵀB, by rows. */
export function gram(left: Design, right: Design): Float64Array[] {
  const stride = right.width + 1;
  const all = new Float64Array((left.width + 1) * stride);
  const isColumn = ({ at }: Cells): boolean => typeof at === "number";
  const [ownColumns, otherColumns] = [left, right].map(({ cells }) => cells.filter(isColumn));
  if (ownColumns.length && otherColumns.length) {
    const own = ownColumns.map(({ values }) => values);
    const products = crossProducts(own, left === right ? own : otherColumns.map(({ values }) => values), own[0].length);
    for (const [i, a] of ownColumns.entries())
      for (const [j, b] of otherColumns.entries())
        all[(a.at as number) * stride + (b.at as number)] += products[i * otherColumns.length + j];
  }
  for (const { values, at } of left.cells) {
    for (const other of right.cells) {
      if (typeof at !== "number") addByPair(all, stride, at, values, other);
      else if (typeof other.at !== "number") addByGroup(all.subarray(at * stride), other.at, values, 1, other.values);
    }
  }
  return Array.from({ length: left.width }, (_, i) => all.subarray(i * stride, i * stride + right.width));
}

function addByPair(all: Float64Array, stride: number, own: Int32Array, x: Float64Array, { values, at }: Cells): void {
  for (let row = 0; row < x.length; row++)
    all[own[row] * stride + (typeof at === "number" ? at : at[row])] += x[row] * values[row];
}

export const columnDesign = (values: Float64Array): Design => ({ width: 1, cells: [{ values, at: 0 }] });

/** The ordinary least-squares fit. Cross products of its residuals lose far less to cancellation than those of y. */
export function leastSquares(
  x: Design,
  squares: readonly Float64Array[],
  y: Float64Array,
): { coefficients: Float64Array; residuals: Float64Array; rank: number } {
  const factor = new Cholesky(SymmetricMatrix.from(squares), { tolerance: ALIASED });
  const coefficients = factor.solve(gram(columnDesign(y), x)[0]);
  const [residuals, padded] = [y.slice(), Float64Array.of(...coefficients, 0)];
  for (const cells of x.cells) subtractFitted(residuals, cells, padded);
  return { coefficients, residuals, rank: x.width - factor.weak.length };
}

/** A column that keeps less than this share of its sum of squares is a combination of the earlier ones. */
const ALIASED = 1e-10;

function subtractFitted(residuals: Float64Array, { values, at }: Cells, coefficients: Float64Array): void {
  for (let row = 0; row < values.length; row++)
    residuals[row] -= values[row] * coefficients[typeof at === "number" ? at : at[row]];
}
