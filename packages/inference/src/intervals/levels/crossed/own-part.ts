/** The likelihood of a function's own levels, on their rows, with all else at its estimate. */
import { Cholesky, type Expr, SymmetricMatrix, stabilise } from "@thetahat/autodiff";
import { cached } from "../../../base/cached.ts";
import type { Solution } from "../../../likelihood/solution.ts";
import { type Maximum, redundantParameters } from "../../../optimise/diagnose/maximum.ts";
import type { Quantity } from "../../quantity.ts";
import { scaleFor } from "../../scale.ts";
import { isSumOfInputs } from "../../screen/delta-error.ts";
import { blocksIn, type LevelBlock, ownRows } from "../blocks.ts";
import { entriesAt, restrictedSolution, withEntries } from "../restricted.ts";
import { crossedFactorsOf } from "./factors.ts";

/** The errors of more levels than this add up to one that is nearly normal, and the whole likelihood serves. */
const MOST_LEVELS = 8;

/** The levels that a quantity reads, if the factors are crossed and it is a sum of a few of them and of other parameters, on its scale. */
export function crossedLevelsIn({ expr, range, coordinate }: Quantity, solution: Solution): LevelBlock[] | undefined {
  const { likelihood } = solution;
  const { pattern } = likelihood.data.layout;
  const position = likelihood.positionOf(coordinate);
  if (!pattern || (position ?? 0) >= pattern.size) return undefined;
  const factors = crossedFactorsOf(solution);
  if (!factors) return undefined;
  if (position !== undefined) return [factors.at[position] as LevelBlock];
  const own = blocksIn(expr, likelihood, factors);
  return own?.length && own.length <= MOST_LEVELS && isSumOnScale(expr, range, solution) ? own : undefined;
}

const isSumOnScale = (expr: Expr, range: Quantity["range"], { likelihood }: Solution): boolean =>
  [expr, scaleFor(range).of(expr)].some((form) => likelihood.compile(stabilise(form), isSumOfInputs));

const unaliased = new WeakMap<Maximum, Maximum>();

/** With the other levels fixed, none is aliased. */
const withoutAliasing = (maximum: Maximum): Maximum =>
  cached(unaliased, maximum, () => {
    const redundant = redundantParameters(maximum);
    const flats = maximum.flats.filter(({ cause }) => cause !== "aliased");
    return { ...maximum, held: maximum.held.map((flag, i) => flag - redundant[i]), flats };
  });

export interface OwnPart {
  solution: Solution;
  positions: number[];
  /** The variance of a sum with this gradient, from the own levels and from all the other parameters. */
  variances(gradient: Float64Array): { own: number; others: number };
}

export function ownPartOf(
  levels: readonly LevelBlock[],
  gathers: readonly Expr[],
  whole: Solution,
): OwnPart | undefined {
  const { likelihood, maximum, observed } = whole;
  const { data } = likelihood;
  const positions = levels.flatMap((block) => block.positions);
  const rows = levels.length > 1 ? [...new Set(levels.flatMap((block) => block.rows))] : levels[0].rows;
  const { frame, space } = ownRows(data, gathers, rows, positions, maximum.theta);
  const solution = restrictedSolution(
    { ...whole, maximum: withoutAliasing(maximum) },
    {
      positions,
      evaluate: likelihood.target(data.model.objective, frame, space),
      frame,
      at: (theta, chosen = frame) => likelihood.at(theta, chosen, space),
      target: (expr, chosen = frame) => likelihood.target(expr, chosen, space),
      place: (theta) => entriesAt(theta, positions),
    },
  );
  const variances: OwnPart["variances"] = (gradient) => {
    const { observed: alone, maximum: ownMaximum } = solution as Solution;
    const slopes = entriesAt(gradient, positions);
    const own = alone.variance(slopes);
    if (!ownMaximum.held.includes(1)) return { own, others: observed.variance(gradient) - own };
    // A held level has no variance, but what moves its rows' likelihood as it does is still an error in it.
    const { hessian } = maximum.iterate.jet;
    const block = SymmetricMatrix.from(positions.map((i) => positions.map((j) => hessian.get(i, j))));
    const response = withEntries(
      new Float64Array(gradient.length),
      positions,
      new Cholesky(block, { negate: true }).solve(slopes),
    );
    return { own, others: observed.variance(hessian.times(response).map((x, i) => x + gradient[i])) };
  };
  return solution && { solution, positions, variances };
}
