/**
 * Limits where every row is censored and both the location and the shape are free. They lie where the shape is 0 or
 * infinite, and the location overflows long before, so a search stalls. But at each shape the region is a half-line of
 * locations, so its edge can be traced, and a function's values along it extrapolated.
 */

import { ZERO } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Likelihood } from "../../likelihood/likelihood.ts";
import { probabilitiesOf } from "../../likelihood/outcomes.ts";
import type { Observation } from "../../model/model.ts";
import { parametersIn } from "../../model/structure.ts";
import { goldenSection } from "../../numerics/golden-section.ts";
import { distanceInRange } from "../../numerics/range-transform.ts";
import { bisect } from "../../numerics/roots.ts";
import { HUGE } from "../../optimise/maximise.ts";
import { afterStep, isBounded } from "../../optimise/objective.ts";
import type { Quantity } from "../quantity.ts";
import type { Extent } from "./extent.ts";
import type { Region } from "./region.ts";

const EDGE = {
  logShapes: 16, // How far it is traced, in steps of 1 either way. Further out the location is lost in rounding.
  width: 1e-14, // Of the last bracket, in the asinh of the location's unconstrained coordinate,
  furthest: 700, // which goes as far as an exponential can.
  onCut: 1e-5, // With more slack than this, the bracket has closed on an overflow.
  sections: 20, // These leave 1e-4 of a step, and its square in the extreme.
  steadyRatio: 0.9, // Changes that shrink more slowly than this have no sum.
  atEnd: 1e-6, // A sum that leaves this share of the way to an end of the range has reached it.
};

/** The positions of the two parameters, if the model and the data are of this kind. */
function locationAndShape({ data }: Likelihood): number[] | undefined {
  const { model, layout } = data;
  if (layout.size !== 2 || model.dependence || model.terms.length > 1 || probabilitiesOf(data) !== "censored")
    return undefined;
  const { distribution, args } = (model.terms[0].observation as Observation).applied;
  const [location, ...others] = parametersIn(args[distribution.slotOf("predictor") ?? -1] ?? ZERO);
  const position = location && !others.length && !location.factor ? layout.positionOf(location.variable) : undefined;
  return position === undefined ? undefined : [position, 1 - position];
}

/** The start may be on the data's scale, as an sd is, or far off, as a shape is for equal times. So the steps also pass 1. */
function stepsFor({ objective, search }: Likelihood, shape: number): number[] {
  const toUnit = distanceInRange(objective.lower[shape], objective.upper[shape], search.start(0)[shape], 1);
  const beyond = Number.isFinite(toUnit) ? toUnit : 0;
  const first = Math.min(0, beyond) - EDGE.logShapes;
  return Array.from({ length: Math.abs(beyond) + 2 * EDGE.logShapes }, (_, i) => first + i);
}

/** The point of the edge at a step in the shape's unconstrained coordinate. */
function edgeOf(region: Region, [location, shape]: readonly number[]): (step: number) => Float64Array | undefined {
  const { objective } = region;
  const start = region.solution.likelihood.search.start(0);
  const far = Math.asinh(
    isBounded(objective, location) ? EDGE.furthest - Math.abs(Math.log(start[location]) || 0) : HUGE,
  );
  const known = new Map<number, Float64Array | undefined>();
  return (step) =>
    cached(known, step, () => {
      const at = (v: number): Float64Array =>
        afterStep(objective, start, start.with(shape, step).with(location, Math.sinh(v)));
      const isInside = (v: number): boolean => region.slack(at(v)) > 0;
      const first = isInside(-far);
      const theta = at(bisect((v) => isInside(v) !== first, [-far, far], EDGE.width)[0]);
      return Math.abs(region.slack(theta)) < EDGE.onCut ? theta : undefined;
    });
}

/** The limit of a rising sequence whose changes are geometric (Aitken), from its last three terms. */
function extrapolated([a, b, c]: readonly number[]): number {
  if (!(a < b && b < c)) return c;
  const ratio = (c - b) / (b - a);
  // A change that is only rounding error has any ratio.
  if (c - b < EDGE.atEnd * Math.abs(c) && ratio > EDGE.steadyRatio) return c;
  return ratio < EDGE.steadyRatio ? c + ((c - b) * ratio) / (1 - ratio) : Infinity;
}

/** The extent that a search found, widened to that along the edge. */
export function withEdgeExtent(found: Extent, region: Region, { expr, range }: Quantity): Extent {
  const { likelihood, maximum } = region.solution;
  const positions = locationAndShape(likelihood);
  if (!positions) return found;
  const [edge, target] = [edgeOf(region, positions), likelihood.target(expr)];
  const steps = stepsFor(likelihood, positions[1]).filter(edge);
  return found.map((known, k) => {
    const [side, end] = k ? [1, range.hi] : [-1, range.lo];
    if (known?.value === end || steps.length < 3) return known;
    const heightAt = (step: number): number => {
      const theta = edge(step);
      return theta ? side * target(theta, 0).value : -Infinity;
    };
    const heights = steps.map(heightAt);
    const best = heights.indexOf(Math.max(...heights));
    if (best < 0) return known;
    const bracket: [number, number] = [steps[best - 1] ?? steps[best], steps[best + 1] ?? steps[best]];
    const step = goldenSection(heightAt, bracket, steps[best], EDGE.sections);
    const limit = Math.max(heightAt(step), ...[heights.slice(-3), heights.slice(0, 3).reverse()].map(extrapolated));
    // An extreme on the other side of the estimate is not on the edge.
    if (limit < side * (known?.value ?? target(maximum.theta, 0).value)) return known;
    const isAtEnd = side * end - limit < EDGE.atEnd * (limit - Math.min(...bracket.map(heightAt)));
    return { value: isAtEnd || limit >= side * end ? end : side * limit, theta: edge(step) as Float64Array };
  });
}
