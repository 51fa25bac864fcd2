/** Limits where some rows have the most extreme outcome that there could be, as when no event is seen. */

import {
  and,
  anyOf,
  type Expr,
  gt,
  hasParameter,
  isZero,
  mul,
  mulOrZero,
  ONE,
  perExpression,
  pnormOp,
  ROW,
  reals,
  stabilise,
  total,
  variable,
  ZERO,
} from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import { isDiscrete } from "../../distributions/index.ts";
import type { Solution } from "../../likelihood/solution.ts";
import { occursIn } from "../../model/row-sample.ts";
import { incommensurate, type Maximum } from "../../optimise/diagnose/maximum.ts";
import type { Objective, Target } from "../../optimise/objective.ts";
import { type Summand, sumOfTargets } from "../../optimise/sum-of-targets.ts";
import type { Assessment } from "../assess.ts";
import type { Limits } from "../estimate.ts";
import { sharedPartFor } from "../levels/shared-part.ts";
import type { Request } from "../method.ts";
import { profileLimits } from "../profile/limits.ts";
import { profileRootAt } from "../profile/profile-root.ts";

/** A row whose log probability is this near 0 is fitted with certainty. An ascent to infinity ends far nearer. */
const CERTAIN = 1e-7;
/** A relative change of θ that keeps such rows nearly certain, and moves different rates apart by far more than that. */
const RATE_PROBE = 1e-3;
/** The statistic of a mid-p test is a fixed point, to which each step gains a factor of 2 to 10. */
const FIXED_POINT = { tolerance: 1e-6, maxSteps: 25 };
/** A fall of the log-likelihood beyond this has a tail of 0 in double precision. */
export const MAX_DROP = 745;

/** The fall of the log-likelihood, −log P(data), at which half of P(data) is the normal tail beyond z. */
export const midPDrop = (z: number): number => Math.min(MAX_DROP, -Math.log(2 * pnormOp.evaluate(-z)));

const flagOf = perExpression(() => variable("certain", reals, ROW));

const inTheta = (graph: Expr): Expr => graph;

/** A term's rows that have probability 1 at the maximum, such as those of a group with no event. */
interface CertainRows {
  logLik: Target;
  /** Each row's log probability. */
  valuesAt(theta: Float64Array): ArrayLike<number>;
}

function findCertain({ likelihood, maximum }: Solution): CertainRows[] {
  const { model, frame } = likelihood.data;
  const fitted = likelihood.at(maximum.theta);
  return model.terms.flatMap(({ observation, value, weight, perRow }): CertainRows[] => {
    if (!observation || !hasParameter(value)) return [];
    const { applied, censoredLeft, censoredRight, interval } = observation;
    const hasProbability = isDiscrete(applied) ? ONE : anyOf([censoredLeft, censoredRight, interval?.when ?? ZERO]);
    const counted = and(hasProbability, weight);
    if (isZero(counted)) return [];
    if (!perRow)
      return fitted.value(counted) && fitted.value(value) > -CERTAIN
        ? [{ logLik: likelihood.target(mul(weight, value)), valuesAt: (theta) => [likelihood.at(theta).value(value)] }]
        : [];
    const flag = flagOf(value);
    const isCertain = likelihood.compile(and(counted, gt(stabilise(value), -CERTAIN)), inTheta);
    const rows = frame.withComputed(new Map([[flag, isCertain]]), fitted.inputs);
    if (!occursIn(rows, flag)) return [];
    const valuesAt = (theta: Float64Array): Float64Array => {
      const [values, flags] = likelihood.at(theta, rows.inMemory).columns([value, flag]);
      return values.filter((_, row) => flags[row]);
    };
    return [{ logLik: likelihood.target(total(value, mulOrZero(flag, weight)), rows), valuesAt }];
  });
}

const known = new WeakMap<Maximum, CertainRows[]>();
const certainRows = (solution: Solution): CertainRows[] => cached(known, solution.maximum, () => findCertain(solution));
export const hasCertainRows = (solution: Solution): boolean => certainRows(solution).length > 0;

const rateCounts = new WeakMap<Maximum, number>();

/**
 * How many different rates the certain rows have. A row's log probability is minus its rate times its trials or its
 * exposure, so rows share a rate if a change of θ multiplies their log probabilities alike.
 */
export const countCertainRates = (solution: Solution): number =>
  cached(rateCounts, solution.maximum, () => {
    const { theta } = solution.maximum;
    const moved = theta.map((x, i) => x * (1 - RATE_PROBE * incommensurate(i)));
    const ratios = certainRows(solution).flatMap(({ valuesAt }) => {
      const fitted = valuesAt(theta);
      return Array.from(valuesAt(moved), (value, row) => value / fitted[row]);
    });
    return ratios.sort((a, b) => a - b).filter((ratio, k) => !(ratio - ratios[k - 1] < CERTAIN)).length;
  });

/**
 * No outcome is more extreme than a certain one, so its mid-p tail is P(data) / 2. The profile gives that limit once the
 * certain rows are weighted by z² / 2 over the mid-p fall, and the other rows keep their usual share in a limit of both.
 */
export function midPLimits(assessment: Assessment, request: Request): Limits {
  const { solution } = request;
  const { likelihood, maximum } = solution;
  const { smoothed } = maximum;
  const profileAt = (critical: number): [Request, Limits] => {
    const discount = critical ** 2 / 2 / midPDrop(critical) - 1;
    const parts = certainRows(solution).map(({ logLik }): Summand => [logLik, discount]);
    const discounted = (objective: Objective): Objective => ({
      ...objective,
      evaluate: sumOfTargets(likelihood.data.layout, [[objective.evaluate, 1], ...parts]),
    });
    const changed: Solution = {
      ...solution,
      likelihood: { ...likelihood, objective: discounted(likelihood.objective) },
      maximum: smoothed ? { ...maximum, smoothed: (width) => discounted(smoothed(width)) } : maximum,
    };
    const weighted = { ...request, critical, solution: sharedPartFor(assessment.quantity.expr, changed) ?? changed };
    return [weighted, profileLimits(assessment, weighted)];
  };
  const first = profileAt(request.critical);
  const statisticAt = (value: number): number => {
    for (let steps = 1, [weighted, limits] = first; ; steps++) {
      const root = profileRootAt(assessment, weighted, value, limits);
      const isMoving = Math.min(Math.abs(root), Math.abs(Math.abs(root) - weighted.critical)) > FIXED_POINT.tolerance;
      if (!isMoving || !Number.isFinite(root) || steps === FIXED_POINT.maxSteps) return root;
      [weighted, limits] = profileAt(Math.abs(root));
    }
  };
  return { ...first[1], method: "profile-mid-p", statisticAt };
}
