/** Whether the curvature at the maximum says little about the likelihood around it, as at a sharp change point. */

import { unitVector } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Solution } from "../../likelihood/solution.ts";
import type { Maximum } from "../../optimise/diagnose/maximum.ts";
import { afterStep } from "../../optimise/objective.ts";

/** In standard errors, with the other parameters held: near enough that a regular likelihood is nearly quadratic. */
const STEP = 0.5;
/** Skewness makes one side fall faster than the quadratic and the other slower. Here both are off by this factor, the same way. */
const FALL_RATIO = 2;

const known = new WeakMap<Maximum, boolean>();

/** r* is made from that curvature, so then it misleads for every quantity. The levels of a factor are not examined. */
export const isFarFromQuadratic = ({ likelihood: { objective, search, data }, maximum }: Solution): boolean =>
  cached(known, maximum, () => {
    const { theta, value, held, iterate, smoothed } = maximum;
    if (search.unimodal || smoothed) return false;
    return data.layout.coordinates.some(({ position, label }) => {
      if (held[position] || label !== undefined) return false;
      const se = 1 / Math.sqrt(-iterate.hessian.diagonal(position));
      const ratios = [-STEP, STEP].map((step) => {
        const there = afterStep(objective, theta, unitVector(theta.length, position), step * se);
        return (value - objective.evaluate(there, 0).value) / (STEP ** 2 / 2);
      });
      return Math.min(...ratios) > FALL_RATIO || Math.max(...ratios) < 1 / FALL_RATIO;
    });
  });
