/** Approximates a costly function at many points, by linear fits to a few of them in boxes that are halved until those fit. */
import { Cholesky, dot, SymmetricMatrix } from "@thetahat/autodiff";

export interface Approximation {
  /** A column for each of the function's values. NaN where no point nearby has one. */
  values: Float64Array[];
  /** The largest residual of the first `checked` values. */
  error: number;
}

export interface ApproximationProblem {
  /** A column for each coordinate of the points. All are finite. */
  coordinates: readonly Float64Array[];
  /** The function's values at some of the points, given by their places. */
  evaluate(points: readonly number[]): number[][];
  checked: number;
  tolerance: number;
  /** Boxes are no longer halved after this many evaluations. */
  budget: number;
}

/** A coordinate with less than this share of its variation left follows from the earlier ones. */
const COLLINEAR = 1e-8;

/** The points with the least and the greatest value. */
function extremes(column: Float64Array, points: Int32Array): number[] {
  let [least, greatest] = [points[0], points[0]];
  for (let i = 1; i < points.length; i++) {
    const point = points[i];
    if (column[point] < column[least]) least = point;
    else if (column[point] > column[greatest]) greatest = point;
  }
  return [least, greatest];
}

/** Least squares, over the rows of the design whose value is a number. */
function linearFit(design: readonly number[][], values: readonly number[]): Float64Array {
  const products = new SymmetricMatrix(design[0].length);
  const totals = new Float64Array(products.size);
  design.forEach((x, i) => {
    if (Number.isNaN(values[i])) return;
    products.addOuter(x, x, 0.5);
    for (let j = 0; j < x.length; j++) totals[j] += x[j] * values[i];
  });
  return products.diagonal(0)
    ? new Cholesky(products, { tolerance: COLLINEAR }).solve(totals)
    : totals.fill(Number.NaN);
}

export function approximate({
  coordinates,
  evaluate,
  checked,
  tolerance,
  budget,
}: ApproximationProblem): Approximation {
  const count = coordinates[0].length;
  const known = new Map<number, number[]>();
  const values: Float64Array[] = [];
  const boxes: Int32Array[] = [new Int32Array(count).map((_, i) => i)];
  let [error, whole]: [number, number[] | undefined] = [0, undefined];
  for (const [done, points] of boxes.entries()) {
    const ends = coordinates.map((column) => extremes(column, points));
    const widths = ends.map(([least, greatest], j) => coordinates[j][greatest] - coordinates[j][least]);
    const centres = ends.map(([least], j) => coordinates[j][least] + widths[j] / 2);
    const spread = 2 * coordinates.length + 4;
    const inner = Array.from({ length: spread }, (_, i) => points[Math.floor(((i + 0.5) / spread) * points.length)]);
    const nodes = [...new Set([...ends.flat(), ...(widths.some(Boolean) ? inner : [])])];
    const missing = nodes.filter((point) => !known.has(point));
    for (const [i, found] of evaluate(missing).entries()) known.set(missing[i], found);
    const design = nodes.map((point) => [1, ...coordinates.map((column, j) => column[point] - centres[j])]);
    const found = nodes.map((point) => known.get(point) as number[]);
    const fits = found[0].map((_, k) =>
      linearFit(
        design,
        found.map((each) => each[k]),
      ),
    );
    const residuals = fits.slice(0, checked).flatMap((fit, k) => design.map((x, i) => dot(x, fit) - found[i][k]));
    const worst = Math.max(0, ...residuals.map(Math.abs).filter((size) => size > 0));
    if (worst > tolerance && known.size + (boxes.length - done + 1) * nodes.length <= budget) {
      whole ??= widths;
      const shares = widths.map((width, j) => width && width / (whole as number[])[j]);
      const j = shares.indexOf(Math.max(...shares));
      const halves = [true, false].map((below) => points.filter((at) => coordinates[j][at] < centres[j] === below));
      if (halves.every(({ length }) => length)) {
        boxes.push(...halves);
        continue;
      }
    }
    error = Math.max(error, worst);
    fits.forEach((fit, k) => {
      values[k] ??= new Float64Array(count);
      const fitted = values[k];
      for (let i = 0; i < points.length; i++) {
        let sum = fit[0];
        for (let j = 0; j < centres.length; j++) sum += fit[j + 1] * (coordinates[j][points[i]] - centres[j]);
        fitted[points[i]] = sum;
      }
    });
  }
  return { values, error };
}
