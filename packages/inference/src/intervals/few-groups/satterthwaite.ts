/** A function's variance v at the adjusted maximum, and Satterthwaite's degrees of freedom for it, 2 v² / var(v̂). */

import { unitVector } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Covariance } from "../../likelihood/covariance/covariance.ts";
import type { Functions } from "../functions.ts";
import type { AdjustedFit } from "./adjusted-fit.ts";
import type { Conditional } from "./adjusted-profile.ts";
import { coordinateProfile } from "./variance-profile.ts";

export interface Spread {
  /** The function at the adjusted maximum. */
  centre: number;
  variance: number;
  df: number;
}

/** A function's value at θ, and its variance there under a covariance. */
export type Measured = Pick<Functions, "valuesAt" | "variances">;

/** A value of ψ, with the best θ and the covariance of β̂ there. */
interface Neighbour {
  theta: Float64Array;
  covariance: Covariance;
}

/** The longest step of a forward difference, in the units of the unconstrained coordinates. */
const STEP = 1e-4;
/** The error of a ψ on its bound is measured by where its r* reaches this. The more firmly the data put it there, the less that is. */
const BOUND_ROOT = 0.3;
/** No variance is estimated from less than one square. */
const LEAST_DF = 1;

/** All that the spread of any function is worked out from. */
interface Points {
  centre: Neighbour;
  /** A `share` of a standard error from the maximum, along each of some uncorrelated directions. */
  near: (Neighbour & { share: number })[];
  /** For each ψ on a bound, a point of its profile with its `root`. */
  far: (Neighbour & { root: number })[];
  /** Under a normal linear mean, the variance at ψ̂ is short by as much again as ψ̂ adds (Kenward and Roger 1997). */
  movesCounted: number;
  /** Of ψ in θ. */
  positions: readonly number[];
}

function pointsOf(fit: AdjustedFit): Points {
  const { profile, centre, factor, atBound, iterate } = fit;
  const neighbour = (at: Conditional): Neighbour => ({ theta: at.iterate.theta, covariance: profile.covariance(at) });
  const directions = profile.directions(centre);
  const { size } = iterate.hessian;
  const { lower, upper } = profile.bounds;
  const movesCounted = profile.solution.likelihood.restricted ? 2 : 1;
  const points: Points = { centre: neighbour(centre), near: [], far: [], movesCounted, positions: profile.positions };
  for (let k = 0; k < size; k++) {
    if (atBound[k]) {
      const x = iterate.theta[k];
      const inwards = x - lower[k] <= upper[k] - x ? 1 : -1;
      const point = coordinateProfile(fit, k).profile.limit(inwards, BOUND_ROOT);
      const there = point && Number.isFinite(point.value) ? profile.at(point.psi) : undefined;
      if (point && there) points.far.push({ ...neighbour(there), root: point.root });
      continue;
    }
    const direction = factor.backward(unitVector(size, k));
    const share = STEP / Math.max(...direction.map((x, i) => Math.abs(x) / profile.unit(centre, i)));
    const there = profile.beside(
      centre,
      directions,
      direction.map((x) => x * share),
    );
    if (there) points.near.push({ ...neighbour(there), share });
  }
  return points;
}

export class Satterthwaite {
  constructor(readonly points: Points) {}

  /** The coefficients of θ, with ψ at the adjusted maximum. */
  withCentralPsi(theta: Float64Array): Float64Array {
    const moved = theta.slice();
    for (const position of this.points.positions) moved[position] = this.points.centre.theta[position];
    return moved;
  }

  /** `isPrediction` if the function names a group's effect, whose variance given ψ vanishes with the effect's sd. */
  spreadOf(f: Measured, isPrediction = false): Spread {
    const measure = ({ theta, covariance }: Neighbour): number[] => [
      f.valuesAt(theta)[0],
      f.variances(covariance, theta)[0],
    ];
    const [centre, given] = measure(this.points.centre);
    const changesAt = (point: Neighbour): number[] => measure(point).map((x, i) => x - (i ? given : centre));
    const near = this.points.near.map((point) => changesAt(point).map((change) => change / point.share));
    const far = this.points.far.map((point) => [...changesAt(point), point.root]);
    // The error in ψ moves the function too (Kackar and Harville 1984).
    let variance = given;
    for (const [move, , root = 1] of [...near, ...far]) variance += (this.points.movesCounted * move ** 2) / root ** 2;
    const base = isPrediction ? variance : given;
    let reciprocal = 0;
    for (const [, change] of near) reciprocal += (change / base) ** 2 / 2;
    // A mean square on ν degrees of freedom has r² = ν (log k + 1 / k − 1) at k times its value.
    for (const [, change, root] of far) {
      const ratio = 1 + Math.abs(change) / base;
      reciprocal += (Math.log(ratio) + 1 / ratio - 1) / root ** 2;
    }
    return { centre, variance, df: Math.max(LEAST_DF, 1 / reciprocal) };
  }
}

const known = new WeakMap<AdjustedFit, Satterthwaite>();

export const satterthwaiteOf = (fit: AdjustedFit): Satterthwaite =>
  cached(known, fit, () => new Satterthwaite(pointsOf(fit)));
