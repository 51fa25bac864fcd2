/**
 * A base level's error is part of every level's, and is as skewed as that of its few rows. It lies along the direction that
 * moves all the other levels of its parameter together, and which the other factors make up for in all rows but its own.
 */
import { Cholesky, dot, lazy } from "@thetahat/autodiff";
import { cached } from "../../../base/cached.ts";
import type { Solution } from "../../../likelihood/solution.ts";
import { interpolate } from "../../../numerics/interpolate.ts";
import { bisect } from "../../../numerics/roots.ts";
import { CERTAIN, type Maximum, PIVOT, redundantParameters, withHeld } from "../../../optimise/diagnose/maximum.ts";
import { type Canonical, canonicalOf } from "../../rstar/canonical.ts";
import { midPDrop } from "../../rstar/extreme.ts";
import { formsOf } from "../../rstar/form.ts";
import { heldIn } from "../../rstar/held.ts";
import { ownRows } from "../blocks.ts";
import type { CrossedFactors, Pinned } from "./factors.ts";

/** Rows that the direction does not move may have this share of their curvature along it, through rounding. */
const ROUNDING = 1e-8;
/** In standard errors: the step of a difference, how closely a limit is found, and how far it is looked for. */
const STEP = { difference: 1e-4, tolerance: 1e-5, farthest: 1e3 };
/** Limits at other roots are interpolated between those at these shares of the largest. */
const KNOTS = [-1, -0.6, -0.2, 0.2, 0.6, 1];

export interface BaseLevel {
  /** Those of the other levels of its parameter, which the direction moves by 1. */
  positions: number[];
  direction: Float64Array;
  /** Of the step along it, from the level's rows alone. It is infinite if they are all certain, as with no events. */
  se: number;
  /** The step at which the signed root is so much, by r* or mid-p if `isAdjusted`. No root is beyond `largest`. */
  stepAt(root: number, largest: number, isAdjusted: boolean): number;
}

/** φ, with the held parameters fixed, on the rows of a point at the maximum. */
export function canonicalFor(
  solution: Solution,
  fitted = solution.likelihood.at(solution.maximum.theta).inputs,
): Canonical | undefined {
  const forms = formsOf({ ...solution, maximum: heldIn(solution).maximum });
  return "why" in forms ? undefined : canonicalOf(solution.likelihood, forms[0], fitted);
}

function baseLevel(
  solution: Solution,
  { gathers, at }: CrossedFactors,
  { positions, rows }: Pinned,
): BaseLevel | undefined {
  const { likelihood, maximum } = solution;
  const { theta, iterate } = maximum;
  const { frame, space } = ownRows(likelihood.data, gathers, rows);
  const sparse = { ...space, pattern: likelihood.data.layout.pattern };
  const ofRows = likelihood.target(likelihood.data.model.objective, frame, sparse);
  const own = ofRows(iterate.theta, 2).hessian;
  const others = iterate.jet.hessian.clone().addMatrix(own, -1);
  const together = Float64Array.from(withHeld(new Uint8Array(theta.length), positions));
  const omit = withHeld(redundantParameters(maximum), [
    ...positions,
    ...maximum.boundaries.map(({ position }) => position),
  ]);
  const sizes = theta.map((_, i) => iterate.jet.hessian.diagonal(i));
  const followers = new Cholesky(others, { negate: true, omit, tolerance: PIVOT.linear });
  const direction = followers.solve(others.times(together)).map((x, i) => x + together[i]);
  if (!(Math.abs(dot(direction, others.times(direction))) < -ROUNDING * dot(together, sizes))) return undefined;

  const pointAt = (step: number): Float64Array => theta.map((x, i) => x + step * direction[i]);
  const { value, gradient } = ofRows(theta, 1);
  const isCertain = Math.abs(value) < CERTAIN;
  const information = -own.form(direction);
  const gross = theta.reduce((sum, _, i) => (at[i] ? sum - own.diagonal(i) : sum), 0);
  // If no row joins the base level to the others, as when the factors are nested, the direction is only aliased.
  if (!isCertain && !(information > ROUNDING * gross)) return undefined;
  const se = isCertain ? Infinity : information ** -0.5;
  const fallAt = (step: number): number => value - ofRows(pointAt(step), 0).value;
  const canonicalAt = lazy(() => {
    const canonical = canonicalFor(solution, likelihood.at(theta, frame, sparse).inputs);
    if (!canonical) return undefined;
    const along = (step: number): number => dot(direction, canonical(pointAt(step)).gradient);
    const [centre, near] = [along(0), STEP.difference * se];
    const slope = (along(near) - along(-near)) / (2 * STEP.difference);
    return (step: number): number => (along(step) - centre) / slope;
  });
  const distanceTo = (isPast: (distance: number) => boolean, unit: number): number => {
    const farthest = STEP.farthest * unit;
    const split = (from: number, to: number): number => Math.min((from + to) / 2, 2 * from + unit);
    const [, distance] = bisect(isPast, [0, farthest], STEP.tolerance * unit, split);
    return distance < farthest ? distance : Infinity;
  };
  const stepFor = (root: number, drop: number): number => {
    const side = Math.sign(root);
    return side * distanceTo((distance) => !(fallAt(side * distance) < drop), isCertain ? 1 : se);
  };
  if (isCertain) {
    const onward = Math.sign(dot(gradient, direction));
    const stepAt: BaseLevel["stepAt"] = (root, _, isAdjusted) =>
      root * onward > 0 ? root * Infinity : stepFor(root, isAdjusted ? midPDrop(Math.abs(root)) : root ** 2 / 2);
    return { positions, direction, se, stepAt };
  }
  const knotsOf = (largest: number, isAdjusted: boolean): { x: number; y: number }[] =>
    KNOTS.map((share) => {
      const r = share * largest;
      const step = stepFor(r, r ** 2 / 2);
      const correction = isAdjusted ? Math.log((canonicalAt()?.(step) ?? r) / r) / r : 0;
      return { x: r + (correction || 0), y: step };
    });
  const tables = new Map<number, ReturnType<typeof knotsOf>>();
  const stepAt: BaseLevel["stepAt"] = (root, largest, isAdjusted) => {
    const whole = Math.ceil(largest);
    return interpolate(
      cached(tables, isAdjusted ? whole : -whole, () => knotsOf(whole, isAdjusted)),
      root,
    );
  };
  return { positions, direction, se, stepAt };
}

const known = new WeakMap<Maximum, BaseLevel[]>();

export const baseLevelsOf = (solution: Solution, factors: CrossedFactors): BaseLevel[] =>
  cached(known, solution.maximum, () => factors.pinned.flatMap((pinned) => baseLevel(solution, factors, pinned) ?? []));
