/** Whether the curvature at the maximum says little about the likelihood around it, as at a sharp change point. */

import { unitVector } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Solution } from "../../likelihood/solution.ts";
import type { Maximum } from "../../optimise/diagnose/maximum.ts";
import { afterStep } from "../../optimise/objective.ts";

/** In standard errors, with the other parameters held. A heavy tail falls slowly far out, so only the first shows a cusp. */
const STEPS = [0.5, 1, 2];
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
      const ratioAt = (step: number): number => {
        const there = afterStep(objective, theta, unitVector(theta.length, position), step * se);
        return (value - objective.evaluate(there, 0).value) / (step ** 2 / 2);
      };
      return STEPS.some((step, k) => {
        const ratios = [-step, step].map(ratioAt);
        return Math.min(...ratios) > FALL_RATIO || (k === 0 && Math.max(...ratios) < 1 / FALL_RATIO);
      });
    });
  });
