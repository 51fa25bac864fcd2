/** Limits for what rests on the end of a support, as a uniform's does. The deviance is χ²₂ there, and not χ²₁. */
import { pnormOp, qnormOp } from "@thetahat/autodiff";
import { isDiscrete } from "../../distributions/index.ts";
import { bisect } from "../../numerics/roots.ts";
import type { Boundary } from "../../optimise/diagnose/maximum.ts";
import type { Assessment } from "../assess.ts";
import type { Limits } from "../estimate.ts";
import { smallestRequest } from "../levels/smallest.ts";
import { type Request, twoSided } from "../method.ts";
import { profileLimits } from "../profile/limits.ts";
import { profileRootAt } from "../profile/profile-root.ts";
import { MAX_DROP } from "./extreme.ts";
import { slopesAt } from "./held.ts";

/** The limit at a smoothed edge is within this share of the interval from the estimate. */
const ONE_SIDED = 1e-5;

/** P(X > x) for the sum X of `count` standard exponentials. */
function gammaTail(x: number, count: number): number {
  let sum = 0;
  for (let k = 0, term = Math.exp(-x); k < count; term *= x / ++k) sum += term;
  return sum;
}

/** The way in which each end can move the function. One that is no bare parameter shows by a profile with one side only. */
function pushesOn(assessment: Assessment, request: Request, ends: readonly Boundary[]): number[] {
  const { quantity, estimate } = assessment;
  const { likelihood, maximum } = request.solution;
  if (ends.length) {
    const slopes = slopesAt(quantity.expr, request.solution);
    return ends.map(({ position, bound, inside }) => Math.sign(slopes[position] * (inside - bound))).filter(Boolean);
  }
  const { terms } = likelihood.data.model;
  if (!maximum.smoothed || !terms.every(({ observation }) => observation && !isDiscrete(observation.applied)))
    return [];
  const { lower, upper } = profileLimits(assessment, request);
  if (lower === null || upper === null) return [];
  const [below, above] = [estimate - lower, upper - estimate];
  return Math.min(below, above) < ONE_SIDED * Math.max(below, above) && below + above < Infinity
    ? [Math.sign(above - below)]
    : [];
}

/**
 * For a function of the ends of a support. Each end's fall of the log-likelihood is exponential, and the falls add up where
 * all push the function one way. Its estimate is then one limit, and the other has the whole of the error rate.
 * A one-sided limit has that rate on either side, so that both lie beyond the estimate.
 */
export function supportEndLimits(
  assessment: Assessment,
  request: Request,
  ends: readonly Boundary[],
): Limits | undefined {
  const pushes = pushesOn(assessment, request, ends);
  if (!pushes.length) return undefined;
  const isOneWay = pushes.every((push) => push === pushes[0]);
  const count = isOneWay ? pushes.length : 1;
  const tails = isOneWay && twoSided(request).isEachOneSided ? 1 : 2;
  const rate = tails * pnormOp.evaluate(-request.critical);
  const smallest = smallestRequest(assessment, request);
  const cutAt = (tail: number): Request => {
    const [drop] = bisect((x) => gammaTail(x, count) < tail, [0, MAX_DROP]);
    return { ...smallest, critical: Math.sqrt(2 * drop) };
  };
  const widened = cutAt(rate);
  const limits = profileLimits(assessment, widened);
  const [near, far] = pushes[0] > 0 ? (["lower", "upper"] as const) : (["upper", "lower"] as const);
  const inner = tails === 1 && { [near]: profileLimits(assessment, cutAt(1 - rate))[far] };
  const statisticAt = (value: number): number => {
    if ((value - assessment.estimate) * pushes[0] < 0 && isOneWay) return pushes[0] * Infinity;
    const root = profileRootAt(assessment, widened, value, limits);
    return root && -Math.sign(root) * qnormOp.evaluate(gammaTail(Math.min(MAX_DROP, root ** 2 / 2), count) / tails);
  };
  return { ...limits, ...inner, method: "profile-support", statisticAt };
}
