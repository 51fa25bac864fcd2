/** The rows' own gradients of a term, which the sandwich and the higher-order intervals are made from. */
import { derivatives } from "../graph/derivative.ts";
import { type Expr, ZERO } from "../graph/expr.ts";
import { perExpression, substitute } from "../graph/walk.ts";
import type { SymmetricMatrix } from "../matrix/symmetric-matrix.ts";
import { mul, mulOrZero } from "../ops/arithmetic.ts";
import { addGradientsByGroup } from "./group-sums.ts";
import { Jet } from "./jet.ts";
import type { Point } from "./point.ts";
import { cutAtPredictors, designOf, predictorValues } from "./predictors.ts";
import { RowSum } from "./row-sum.ts";

/** A term's slopes in its predictors (`first` in their variables, `values` in the parameters), and their designs. */
export const slopesOf = perExpression((term) => {
  const { roots, predictors } = cutAtPredictors([term]);
  const variables = predictors.map(({ variable }) => variable);
  const { first } = derivatives(roots[0], variables, 1);
  const values = substitute(first, predictorValues(predictors));
  return { predictors, first, values, designs: predictors.map(designOf) };
});

const productSumOf = perExpression((term) =>
  perExpression((weight) => {
    const { predictors, first } = slopesOf(term);
    const second = first.map((a, j) =>
      first.slice(0, j + 1).map((b) => mul(mulOrZero(weight, a), mulOrZero(weight, b))),
    );
    return new RowSum(predictors, ZERO, { first: [], second });
  }),
);

/** Σ s sᵀ over the rows, where s is `weight` times the gradient of the row's term. */
export function scoreProducts(point: Point, term: Expr, weight: Expr): SymmetricMatrix {
  const sum = productSumOf(term)(weight);
  const jet = new Jet(point.space, 2);
  sum.addTo(jet, point, point.sources(sum.inputs, 1));
  return jet.hessian;
}

/**
 * The gradient of a row-level term, summed within groups: `count` gradients, one after another. `groups` gives each
 * row's group from 0, or −1 for none; without it each row is its own.
 */
export function scoresByGroup(point: Point, term: Expr, count: number, groups?: ArrayLike<number>): Float64Array {
  const { size } = point.space;
  const { values, designs } = slopesOf(term);
  const scores = new Float64Array((count + 1) * size);
  const byPosition = Array.from({ length: size }, (_, i) => scores.subarray(i));
  const offsets = new Int32Array(point.frame.rows);
  for (let row = 0; row < offsets.length; row++)
    offsets[row] = size * (!groups ? row : groups[row] < 0 ? count : groups[row]);
  const slopes = values.length ? point.columns(values) : [];
  for (const [j, design] of designs.entries()) addGradientsByGroup(byPosition, offsets, slopes[j], design, point);
  return scores.subarray(0, count * size);
}
