/** Powell's (1991) estimate of the curvature that an objective with a kink in each row has on average. */
import { abs, type Expr, variesByRow } from "@thetahat/autodiff";
import { kinksIn, smoothedKinks } from "../../model/kinks.ts";
import { type Maximum, PIVOT, withHeld } from "../../optimise/diagnose/maximum.ts";
import { informationFactor, iterateAt } from "../../optimise/objective.ts";
import type { Likelihood } from "../likelihood.ts";

/** A row is on its kink if it is within this share of the greatest distance, as closely as the maximum is found. */
const TIED = 1e-7;

/**
 * The distance within which n^(2/3) rows lie of their kinks, beside those that lie on them. The rate is Hall and
 * Sheather's (1988), which is the best for an interval.
 */
function bandwidthOf(switching: Expr, likelihood: Likelihood, theta: Float64Array): number {
  const { rowWeight, frequency } = likelihood.data.model;
  const [distances, weights, copies] = likelihood.at(theta).columns([abs(switching), rowWeight, frequency]);
  const rows = [...distances.keys()].filter((row) => weights[row] > 0 && Number.isFinite(distances[row]));
  rows.sort((a, b) => distances[a] - distances[b]);
  const greatest = distances[rows[rows.length - 1]];
  let wanted = rows.reduce((count, row) => count + copies[row], 0) ** (2 / 3);
  for (const row of rows) {
    if (distances[row] > TIED * greatest) wanted -= copies[row];
    if (wanted <= 0) return distances[row];
  }
  return greatest;
}

/**
 * A maximum on kinks or between them, as a median is, with the curvature of the objective smoothed over the bandwidth.
 * Any other is left as it is.
 */
export function withSmoothedKinks(likelihood: Likelihood, maximum: Maximum): Maximum {
  const { model } = likelihood.data;
  const { theta, flats, boundaries } = maximum;
  const lacksCurvature = flats.length > 0 && flats.every(({ cause }) => cause === "degenerate" || cause === "aliased");
  const kinks = lacksCurvature ? kinksIn(model.objective) : [];
  if (!kinks.length || !kinks.every(variesByRow)) return maximum;
  const objective = smoothedKinks(model.objective, (switching) => bandwidthOf(switching, likelihood, theta))(1);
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
