import { DATA_SCALAR, type Expr, positive, variable, variesByRow } from "@thetahat/autodiff";
import type { Likelihood } from "../../likelihood/likelihood.ts";
import { kinksIn, smoothedKinks, withoutHuber } from "../../model/kinks.ts";
import { isOrdinary, type Maximum } from "../../optimise/diagnose/maximum.ts";
import { afterStep, stepBetween } from "../../optimise/objective.ts";
import type { Reduced } from "../inner/reduced.ts";
import { ascend, type Optimum } from "./ascend.ts";

/** As shares of a kink's usual size: the smoothing widths, from the one that the search uses to the last. */
export const SMOOTHING_WIDTHS = [1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9];

/** A row's term with its kinks smoothed over a width that can change between passes. */
export interface KinkSmoothing {
  term: Expr;
  variable: Expr;
  width: number;
}

/** Present if the maximum lies on kinks, as with absolute deviations, where Newton's method cannot slide along them. */
export function smoothingFor({ data, at }: Likelihood, ordinary: Maximum): KinkSmoothing | undefined {
  const { model, layout } = data;
  if (layout.size < 2 || isOrdinary(ordinary) || !model.terms.some(({ value }) => kinksIn(withoutHuber(value)).length))
    return undefined;
  const point = at(ordinary.theta);
  const usualSize = (argument: Expr): number => {
    const values = variesByRow(argument) ? point.columns([argument])[0] : Float64Array.of(point.value(argument));
    const sizes = values.filter(Number.isFinite);
    return sizes.reduce((sum, size) => sum + Math.abs(size), 0) / sizes.length;
  };
  const width = variable("smoothing", positive, DATA_SCALAR);
  return { term: smoothedKinks(model.rowTerm, usualSize)(width), variable: width, width: 0.1 };
}

/**
 * Follows a maximum as the smoothing width ε falls to 0. It moves as θ₀ + cε, so each ascent starts on the line through
 * the last two. From the last alone, which is many new widths from the kink, Newton's method would overshoot it.
 */
export function withoutSmoothing(reduced: Reduced, first: Optimum, smoothing: KinkSmoothing): Optimum {
  const { objective } = first;
  let [before, last] = [first, first];
  for (let k = 1; k < SMOOTHING_WIDTHS.length; k++) {
    smoothing.width = SMOOTHING_WIDTHS[k];
    const change = stepBetween(objective, before.theta, last.theta).map((x, i) => (last.held[i] ? 0 : x));
    const start = afterStep(objective, last.theta, change, SMOOTHING_WIDTHS[k] / SMOOTHING_WIDTHS[k - 1]);
    [before, last] = [last, ascend(reduced, objective, start, last.held) ?? last];
  }
  return last;
}
