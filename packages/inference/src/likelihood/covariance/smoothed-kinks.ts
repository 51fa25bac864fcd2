/** Powell's (1991) estimate of the curvature that an objective with a kink in each row has on average. */
import { type Expr, qnormOp, variesByRow } from "@thetahat/autodiff";
import { kinksIn, smoothedKinks } from "../../model/kinks.ts";
import { type Maximum, PIVOT, withHeld } from "../../optimise/diagnose/maximum.ts";
import { informationFactor, iterateAt } from "../../optimise/objective.ts";
import type { Likelihood } from "../likelihood.ts";

/** A row is on its kink if it is within this share of the mean distance, as closely as the maximum is found. */
const TIED = 1e-7;

/** How the fitted rows lie about a kink. */
export interface KinkRows {
  /** How many lie on it, on the side that has fewer, and anywhere. */
  tied: number;
  fewer: number;
  count: number;
  /** The others' distances from it, and how many rows each stands for. */
  others: { distance: number; copies: number }[];
}

export function kinkRows(switching: Expr, likelihood: Likelihood, theta: Float64Array): KinkRows {
  const { model, frame } = likelihood.data;
  const [values, weights, own] = likelihood
    .at(theta, frame.inMemory)
    .columns([switching, model.rowWeight, model.frequency]);
  const copies = frame.remote?.weights.map((weight, row) => weight * own[row]) ?? own;
  const rows = [...values.keys()].filter((row) => weights[row] > 0 && Number.isFinite(values[row]));
  const least = (TIED * rows.reduce((sum, row) => sum + Math.abs(values[row]), 0)) / rows.length;
  const others: KinkRows["others"] = [];
  let [tied, below, above] = [0, 0, 0];
  for (const row of rows) {
    if (values[row] > least) above += copies[row];
    else if (values[row] < -least) below += copies[row];
    else tied += copies[row];
    if (Math.abs(values[row]) > least) others.push({ distance: Math.abs(values[row]), copies: copies[row] });
  }
  return { tied, fewer: Math.min(below, above), count: tied + below + above, others };
}

/**
 * The distance within which n^(2/3) rows lie of their kinks at a median, beside those that lie on them, and fewer at
 * a quantile τ. The rate and the factor in z = Φ⁻¹(τ) are Hall and Sheather's (1988).
 */
function bandwidthOf({ tied, fewer, count, others }: KinkRows): number {
  const z = qnormOp.evaluate((fewer + tied / 2) / count);
  let wanted = Math.cbrt((count ** 2 * Math.exp(-z * z)) / (2 * z * z + 1));
  const nearest = [...others].sort((a, b) => a.distance - b.distance);
  for (const { distance, copies } of nearest) {
    wanted -= copies;
    if (wanted <= 0) return distance;
  }
  return nearest.at(-1)?.distance ?? 0;
}

/** The objective with its kinks smoothed over a share of their bandwidths. */
export const smoothedByBandwidth = (likelihood: Likelihood, theta: Float64Array): ((share: number) => Expr) =>
  smoothedKinks(likelihood.data.model.objective, (switching) => bandwidthOf(kinkRows(switching, likelihood, theta)));

/**
 * A maximum on kinks or between them, as a median is, with the curvature of the objective smoothed over the bandwidth.
 * Any other is left as it is.
 */
export function withSmoothedKinks(likelihood: Likelihood, maximum: Maximum): Maximum {
  const { model } = likelihood.data;
  const { theta, flats, boundaries } = maximum;
  const lacksCurvature = flats.length > 0 && flats.every(({ cause }) => cause === "degenerate" || cause === "aliased");
  const kinks = lacksCurvature && likelihood.search.smoothing ? kinksIn(model.objective) : [];
  if (!kinks.length || !kinks.every(variesByRow)) return maximum;
  const objective = smoothedByBandwidth(likelihood, theta)(1);
  const onBounds = withHeld(
    new Uint8Array(theta.length),
    boundaries.map(({ position }) => position),
  );
  const iterate = iterateAt(likelihood.objective, theta, onBounds, likelihood.at(theta).jet(objective, 2));
  const factor = iterate && informationFactor(iterate, onBounds, PIVOT.linear);
  if (!iterate || !factor || factor.weak.length) return maximum;
  const smoothed = maximum.smoothed ?? likelihood.search.smoothing?.(theta);
  return { ...maximum, iterate, factor, held: onBounds, flats: [], smoothed };
}
