/** The likelihood of a function's own levels, on their rows, with all else at its estimate. */
import { Cholesky, dot, type Expr, SymmetricMatrix, stabilise } from "@thetahat/autodiff";
import { cached } from "../../../base/cached.ts";
import type { Solution } from "../../../likelihood/solution.ts";
import { bisect } from "../../../numerics/roots.ts";
import { type Flatness, heldFor, type Maximum } from "../../../optimise/diagnose/maximum.ts";
import type { Quantity } from "../../quantity.ts";
import { scaleFor } from "../../scale.ts";
import { isSumOfInputs } from "../../screen/delta-error.ts";
import { blocksIn, type LevelBlock, ownRows } from "../blocks.ts";
import { entriesAt, restrictedSolution, withEntries } from "../restricted.ts";
import { type CrossedFactors, crossedFactorsOf } from "./factors.ts";
import { farPointOf } from "./tied-levels.ts";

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

const [unaliased, finite] = [0, 1].map(() => new WeakMap<Maximum, Maximum>());

/** With the other levels fixed, none is aliased, and none of a finite sum is divergent. */
const withOthersFixed = (maximum: Maximum, isDivergent: boolean): Maximum =>
  cached(isDivergent ? unaliased : finite, maximum, () => {
    const isGone = (cause: Flatness["cause"]): boolean => cause === "aliased" || !isDivergent;
    const freed = heldFor(maximum, isGone);
    const flats = maximum.flats.filter(({ cause }) => !isGone(cause));
    return { ...maximum, held: maximum.held.map((flag, i) => flag - freed[i]), flats };
  });

/** In steps from the maximum to the fit further on: how far back its rows are followed, and how closely. */
const RETREAT = { farthest: 1e6, tolerance: 1e-2 };

/** The direction in which the levels diverge, and a point back along it where their log-likelihood has fallen by about 1. */
function retreatOf({ likelihood, maximum }: Solution): { direction: Float64Array; point: Float64Array } | undefined {
  const { theta, value, flats } = maximum;
  const direction = flats[0]?.elsewhere?.theta.map((x, i) => x - theta[i]);
  if (!direction) return undefined;
  const pointAt = (steps: number): Float64Array => theta.map((x, i) => x - steps * direction[i]);
  const hasFallen = (steps: number): boolean => !(likelihood.objective.evaluate(pointAt(steps), 0).value > value - 1);
  const split = (from: number, to: number): number => Math.min((from + to) / 2, 2 * from + 1);
  return { direction, point: pointAt(bisect(hasFallen, [0, RETREAT.farthest], RETREAT.tolerance, split)[1]) };
}

export interface OwnPart {
  solution: Solution;
  positions: number[];
  /** The variance of a sum with this gradient, from the own levels and from all the other parameters. */
  variances(gradient: Float64Array): { own: number; others: number };
}

export function ownPartOf(
  levels: readonly LevelBlock[],
  factors: CrossedFactors,
  whole: Solution,
  isDivergent: boolean,
): OwnPart | undefined {
  const { likelihood, maximum, observed } = whole;
  const { data } = likelihood;
  const positions = levels.flatMap((block) => block.positions);
  const rows = levels.length > 1 ? [...new Set(levels.flatMap((block) => block.rows))] : levels[0].rows;
  const rest = isDivergent ? farPointOf(whole, factors) : maximum.theta;
  const { frame, space } = ownRows(data, factors.gathers, rows, positions, rest);
  const solution = restrictedSolution(
    { ...whole, maximum: withOthersFixed(maximum, isDivergent) },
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
    const retreat = retreatOf(solution as Solution);
    if (retreat) {
      // At the estimates, the pull of rows that are certain is lost in the rounding error of any that are not.
      const ofRows = likelihood.target(data.model.objective, frame, ownRows(data, factors.gathers, rows).space);
      const pull = ofRows(withEntries(rest, positions, retreat.point), 1).gradient;
      const share = dot(slopes, retreat.direction) / dot(entriesAt(pull, positions), retreat.direction);
      const errors = gradient.map((x, i) => x - (Number.isFinite(share) ? share * pull[i] : 0));
      return { own, others: observed.variance(errors) - alone.variance(entriesAt(errors, positions)) };
    }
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
