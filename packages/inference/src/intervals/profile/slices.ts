/**
 * A region need not be convex in a knot, a midpoint or a steepness, so a local search can stop short. With that one parameter
 * fixed the rest is regular, and the extreme over the region is the most extreme over its slices.
 */
import { type Expr, unitVector, variesByRow } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Solution } from "../../likelihood/solution.ts";
import { kinksIn, withoutHuber } from "../../model/kinks.ts";
import type { Parameter } from "../../model/parameter.ts";
import { parametersIn } from "../../model/structure.ts";
import { goldenSection } from "../../numerics/golden-section.ts";
import { stepInRange } from "../../numerics/range-transform.ts";
import { bisect } from "../../numerics/roots.ts";
import { freePositions } from "../../optimise/diagnose/maximum.ts";
import { type Ascent, maximise } from "../../optimise/maximise.ts";
import { type Iterate, informationFactor, isBounded, type Target } from "../../optimise/objective.ts";
import { newtonToCut } from "./newton.ts";
import { profilePointAt } from "./profile-point.ts";
import type { Extreme, Region } from "./region.ts";

const SCAN = {
  doublings: 24, // A region that has not ended after this many doubled steps has no end,
  slowDoublings: 120, // or this many while its profile still changes, as it does like a small power of a midpoint,
  longestLog: 40, // nor has one that comes this near a bound, in the log.
  points: 16, // On each side, evenly spaced out to twice the first end, where the profile may rise again.
  edge: 1e-8, // The share of its distance to which an end is found.
  refined: 2, // The best local extremes of the grid
  goldenSteps: 24, // are narrowed to 1e-5 of its spacing.
  growth: 0.25, // A function that makes this share of its whole change in the last doubling is unbounded.
  parameters: 3, // Each costs about a hundred ascents.
  rows: 5000, // With more, the knot's passing a row changes the profile too little to stop Newton's method short.
};
const LIMIT = {
  level: 0.05, // A profile has levelled off if a doubling changes it by this share of its height above the cut.
  far: 1e5, // A parameter that has gone this many of its standard errors, with the others known, is divergent.
  cancelling: 1e10, // Beyond this many, the terms that it cancels against leave too few digits.
  gain: 1e-5, // The steps towards a limit gain geometrically less, so that about this much is left.
};
/** A valley is searched to this many half-widths of its quadratic, in steps that leave an error of about 1e-6 of g's range. */
const VALLEY = { halfWidths: 2, goldenSteps: 16, nearEnd: 0.99 };
const SLICE_ASCENT = { tolerance: 1e-10, maxSteps: 60 };

/** The slices of a region across one parameter. A slice is named by its offset from the centre, in the unconstrained coordinate. */
class Slices {
  /** In rising order, with the region's ends among them. */
  readonly offsets: number[] = [0];
  /** The outermost offsets of the sides on which the region has no end. */
  readonly open: number[] = [];
  private readonly maxima = new Map<number, Ascent | undefined>();
  private readonly within: Region;
  /** Whether there are standard errors by which to call a point far out. */
  private readonly hasScale: boolean;

  constructor(
    region: Region,
    private readonly position: number,
    readonly centre = region.centre(),
  ) {
    this.within = region.holding(position);
    this.hasScale = region.solution.maximum.flats.every(({ cause }) => cause !== "degenerate");
  }

  /** Finds the region's ends, and lays a grid between them. */
  scanned(): this {
    for (const side of [-1, 1]) this.scan(side);
    this.offsets.sort((a, b) => a - b);
    return this;
  }

  /** Where the search fails, the slice's own maximum stands in, as one that stalled. */
  extreme(target: Target, side: number, offset: number): Extreme | undefined {
    const ascent = this.maximumAt(offset);
    if (!ascent || !this.isInside(offset)) return undefined;
    const { within } = this;
    const { value, gradient } = target(ascent.theta, 1);
    const isFixed = gradient.every((slope, i) => within.held[i] || slope === 0);
    const found =
      !isFixed &&
      (newtonToCut(within, target, side, profilePointAt(within, target, ascent.iterate)) ??
        this.alongValley(target, side, ascent));
    return found || { value, theta: ascent.theta, stalled: !isFixed || ascent.status !== "converged" };
  }

  /**
   * A slice in which a linear coefficient grows exponentially with a nonlinear parameter is a curved valley, which Newton's
   * method cannot follow. With that parameter fixed as well, it is straight.
   */
  private alongValley(target: Target, side: number, ascent: Ascent): Extreme | undefined {
    const { theta, value, iterate } = ascent;
    const { within } = this;
    const { projected } = within.solution.likelihood.search;
    const [position, ...others] = projected ? freePositions(projected).filter((i) => !within.held[i]) : [];
    const readsLinear = target(theta, 1).gradient.some((slope, i) => slope !== 0 && projected?.[i]);
    if (!this.hasScale || position === undefined || others.length || !readsLinear || ascent.status !== "converged")
      return undefined;
    const factor = informationFactor(iterate, within.held);
    // At a limiting form of the model the parameter has no effect left, and so no curvature.
    const variance = factor.weak.length ? 0 : factor.solve(unitVector(theta.length, position))[position];
    if (!(variance > 0 || this.isFar(theta))) return undefined;
    const end = VALLEY.halfWidths * Math.sqrt(2 * (value - within.cut) * variance);
    const { at, height } = extremesOf(new Slices(within, position, theta), target, side);
    const isExact = (offset: number): boolean => !this.isFar(at(offset)?.theta ?? theta, LIMIT.cancelling);
    const best = goldenSection(
      (offset) => (isExact(offset) ? height(offset) : -Infinity),
      [-end, end],
      0,
      VALLEY.goldenSteps,
    );
    const found = at(best);
    return found && Math.abs(best) > VALLEY.nearEnd * end && !this.isFar(found.theta)
      ? { ...found, stalled: true }
      : found;
  }

  private isInside(offset: number): boolean {
    return (this.maximumAt(offset)?.value ?? -Infinity) > this.within.cut;
  }

  /** An ascent towards a limiting form has converged once it gains little. Further on, cancellation would make it stall slowly. */
  private ascentFrom(start: Float64Array): Ascent | undefined {
    const { objective, held, solution } = this.within;
    let before = -Infinity;
    const stop = ({ theta, value }: Iterate): boolean => {
      const gain = value - before;
      before = value;
      return gain < LIMIT.gain && this.isFar(theta);
    };
    const found = maximise(objective, start, {
      held,
      projected: solution.likelihood.search.projected,
      stop,
      ...SLICE_ASCENT,
    });
    return found?.status === "stopped" ? { ...found, status: "converged" } : found;
  }

  /** From the nearest slice that is inside and not far out, and if that leads outside, from the centre as well. */
  private maximumAt(offset: number): Ascent | undefined {
    return cached(this.maxima, offset, () => {
      const { centre, position } = this;
      const { objective, cut } = this.within;
      const x = stepInRange(objective.lower[position], objective.upper[position], centre[position], offset);
      let [near, distance] = [centre, Math.abs(offset)];
      for (const [at, known] of this.maxima)
        if (known && known.value > cut && Math.abs(at - offset) < distance && !this.isFar(known.theta))
          [near, distance] = [known.theta, Math.abs(at - offset)];
      const found = this.ascentFrom(near.with(position, x));
      if (near === centre || (found?.status === "converged" && (found.value > cut || !found.newton?.damped)))
        return found;
      const other = this.ascentFrom(centre.with(position, x));
      return found && !(other && other.value > found.value) ? found : other;
    });
  }

  /**
   * Whether the profile has levelled off above the cut at a limiting form of the model, as a logistic curve becomes a step
   * or a power law. Further out, overflow and cancellation would pass for an end of the region.
   */
  private isAtLimit(offset: number): boolean {
    const { cut } = this.within;
    const [first, before, here] = [4, 2, 1].map((part) => this.maxima.get(offset / part));
    if (!first || !before || !here || !this.hasScale) return false;
    const most = Math.min(LIMIT.level * (here.value - cut), Math.abs(before.value - first.value) + LIMIT.gain);
    if (!(Math.abs(here.value - before.value) <= most)) return false;
    return this.isFar(here.theta) || (!this.isInside(2 * offset) && this.maximumAt(2 * offset)?.status !== "converged");
  }

  /** The linear coefficients, if there are any, grow in inverse proportion to the distance from a limiting form. */
  private isFar(theta: Float64Array, distance = LIMIT.far): boolean {
    const { maximum, likelihood } = this.within.solution;
    const { hessian } = maximum.iterate.jet;
    const hasGone = (x: number, i: number): boolean =>
      likelihood.search.projected?.[i] !== 0 && (x - this.centre[i]) ** 2 * -hessian.diagonal(i) > distance ** 2;
    return this.hasScale && theta.some(hasGone);
  }

  /** Whether a function has gone as far from its value at the centre as a divergent parameter does. */
  hasDiverged(target: Target, { value }: Extreme): boolean {
    const centre = target(this.centre, 1);
    const variance = this.within.solution.observed.variance(centre.gradient);
    return this.hasScale && variance > 0 && (value - centre.value) ** 2 > LIMIT.far ** 2 * variance;
  }

  private edge(inside: number, outside: number): number {
    const at = (share: number): number => inside + share * (outside - inside);
    return at(bisect((share) => !this.isInside(at(share)), [0, 1], SCAN.edge)[0]);
  }

  private scan(side: number): void {
    const { objective, solution } = this.within;
    const { position, offsets } = this;
    const isLog = isBounded(objective, position);
    const size = isLog ? 1 : Math.abs(this.centre[position]) || 1;
    let [inside, outside] = [
      0,
      side * Math.min(size, Math.abs(solution.maximum.iterate.hessian.diagonal(position)) ** -0.5),
    ];
    for (let doublings = 0; this.isInside(outside); doublings++) {
      offsets.push(outside);
      const fall = (this.maximumAt(inside)?.value ?? 0) - (this.maximumAt(outside)?.value ?? 0);
      const most = Math.abs(fall) > LIMIT.gain && this.hasScale ? SCAN.slowDoublings : SCAN.doublings;
      if (doublings >= most || (isLog && Math.abs(outside) > SCAN.longestLog) || this.isAtLimit(outside))
        return void this.open.push(outside);
      [inside, outside] = [outside, 2 * outside];
    }
    const end = this.edge(inside, outside);
    offsets.push(end);
    const spacing = (2 * end) / SCAN.points;
    for (let i = 1, last = 0; i <= SCAN.points || (this.isInside(last) && i <= SCAN.points ** 2); i++) {
      const offset = (i - 0.5) * spacing;
      offsets.push(offset);
      if (Math.abs(last) > Math.abs(end) && this.isInside(last) && !this.isInside(offset))
        offsets.push(this.edge(last, offset));
      last = offset;
    }
  }
}

/** Each slice's extreme, found once, and how far it is to that side. */
function extremesOf(
  slices: Slices,
  target: Target,
  side: number,
): { at: (offset: number) => Extreme | undefined; height: (offset: number) => number } {
  const extremes = new Map<number, Extreme | undefined>();
  const at = (offset: number): Extreme | undefined =>
    cached(extremes, offset, () => slices.extreme(target, side, offset));
  const height = (offset: number): number => {
    const value = side * (at(offset)?.value ?? Number.NaN);
    return Number.isNaN(value) ? -Infinity : value;
  };
  return { at, height };
}

function extremeOver(slices: Slices, target: Target, side: number): Extreme | undefined {
  const { offsets, open } = slices;
  const { at, height } = extremesOf(slices, target, side);
  const isHigher = (a: number, b: number): number => height(b) - height(a) || 0;
  const atCentre = side * target(slices.centre, 0).value;
  const isInfinite = (found?: Extreme): boolean =>
    !!found && side * found.value > atCentre && slices.hasDiverged(target, found);
  const diverged = offsets.map(at).find(isInfinite);
  if (diverged) return { value: side * Infinity, theta: diverged.theta };
  const [best] = offsets
    .map((offset, i) => ({ offset, ends: [offsets[i - 1] ?? offset, offsets[i + 1] ?? offset] as const }))
    .filter(({ offset, ends }) => height(offset) > -Infinity && ends.every((end) => height(end) <= height(offset)))
    .sort((a, b) => isHigher(a.offset, b.offset))
    .slice(0, SCAN.refined)
    .map(({ offset, ends }) => (open.includes(offset) ? offset : goldenSection(height, ends, offset, SCAN.goldenSteps)))
    .sort(isHigher);
  const found = best === undefined ? undefined : at(best);
  const diverges = open.includes(best) && height(best) - height(best / 2) > SCAN.growth * (height(best) - atCentre);
  return found && (diverges || isInfinite(found)) ? { value: side * Infinity, theta: found.theta } : found;
}

/** The parameters that place a kink among the rows, if they are few. Where all do, as in a median regression, slices are no smoother. */
function knotsOf({ likelihood }: Solution): Parameter[] {
  const { model } = likelihood.data;
  const switches = kinksIn(withoutHuber(model.rowTerm)).filter(variesByRow);
  const knots = [...new Set(switches.flatMap(parametersIn))];
  return knots.length < SCAN.parameters && !knots.some(({ factor }) => factor) ? knots : [];
}

/** The positions to slice across: any knots, and where the local search is in doubt, the nonlinear parameters and g's own. */
function positionsFor({ solution }: Region, expr: Expr, inDoubt: boolean): number[] {
  const { data, search, latent } = solution.likelihood;
  // An integral over random effects costs too much for a scan.
  if (latent || (!inDoubt && (!search.smoothing || search.rows > SCAN.rows))) return [];
  const { coordinates } = data.layout;
  const placed = (parameters: readonly Parameter[]): number[] =>
    coordinates.flatMap(({ parameter, position }) =>
      parameters.includes(parameter) && !parameter.factor ? position : [],
    );
  const knots = placed(knotsOf(solution));
  if (knots.length || !inDoubt || solution.maximum.smoothed) return knots;
  const nonlinear = search.projected
    ? freePositions(search.projected)
    : search.unimodal
      ? []
      : placed(parametersIn(expr));
  return nonlinear.length <= SCAN.parameters ? nonlinear : [];
}

const scans = new WeakMap<Solution, Map<string, Slices>>();

/** The extremes of an expression on one side over the slices across each parameter that calls for them. Quantities share the slices. */
export function slicedExtremes(region: Region, expr: Expr, side: number, inDoubt: boolean): Extreme[] {
  const { solution, drop } = region;
  return positionsFor(region, expr, inDoubt).flatMap((position) => {
    const known = cached(scans, solution, () => new Map<string, Slices>());
    const slices = cached(known, `${position} ${drop}`, () => new Slices(region, position).scanned());
    return extremeOver(slices, solution.likelihood.target(expr), side) ?? [];
  });
}
