/**
 * A region need not be convex in a knot, a midpoint or a steepness, so a local search can stop short. With that one parameter
 * fixed the rest is regular, and the extreme over the region is the most extreme over its slices.
 */
import { type Expr, variesByRow } from "@thetahat/autodiff";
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
import { isBounded, type Target } from "../../optimise/objective.ts";
import { newtonToCut } from "./newton.ts";
import { profilePointAt } from "./profile-point.ts";
import type { Extreme, Region } from "./region.ts";

const SCAN = {
  doublings: 24, // A region that has not ended after this many doubled steps has no end,
  longestLog: 40, // nor has one that comes this near a bound, in the log.
  points: 16, // On each side, evenly spaced out to twice the first end, where the profile may rise again.
  edge: 1e-8, // The share of its distance to which an end is found.
  refined: 2, // The best local extremes of the grid
  goldenSteps: 24, // are narrowed to 1e-5 of its spacing.
  growth: 0.25, // A function that makes this share of its whole change in the last doubling is unbounded.
  parameters: 3, // Each costs about a hundred ascents.
  rows: 5000, // With more, the knot's passing a row changes the profile too little to stop Newton's method short.
};
const SLICE_ASCENT = { tolerance: 1e-10, maxSteps: 60 };

/** The slices of a region across one parameter. A slice is named by its offset from the centre, in the unconstrained coordinate. */
class Slices {
  /** In rising order, with the region's ends among them. */
  readonly offsets: number[] = [0];
  /** The outermost offsets of the sides on which the region has no end. */
  readonly open: number[] = [];
  private readonly maxima = new Map<number, Ascent | undefined>();
  private readonly centre: Float64Array;
  private readonly within: Region;

  constructor(
    region: Region,
    private readonly position: number,
  ) {
    this.centre = region.centre();
    this.within = region.holding(position);
    for (const side of [-1, 1]) this.scan(side);
    this.offsets.sort((a, b) => a - b);
  }

  /** Where Newton's method fails, the slice's own maximum stands in, as one that stalled. */
  extreme(target: Target, side: number, offset: number): Extreme | undefined {
    const ascent = this.maximumAt(offset);
    if (!ascent || !this.isInside(offset)) return undefined;
    const { within } = this;
    const { value, gradient } = target(ascent.theta, 1);
    const isFixed = gradient.every((slope, i) => within.held[i] || slope === 0);
    const found = !isFixed && newtonToCut(within, target, side, profilePointAt(within, target, ascent.iterate));
    return found || { value, theta: ascent.theta, stalled: !isFixed || ascent.status !== "converged" };
  }

  private isInside(offset: number): boolean {
    return (this.maximumAt(offset)?.value ?? -Infinity) > this.within.cut;
  }

  /** From the nearest slice that is inside, and if that leads outside, from the centre as well. */
  private maximumAt(offset: number): Ascent | undefined {
    return cached(this.maxima, offset, () => {
      const { centre, position } = this;
      const { objective, held, cut, solution } = this.within;
      const x = stepInRange(objective.lower[position], objective.upper[position], centre[position], offset);
      let [near, distance] = [centre, Math.abs(offset)];
      for (const [at, known] of this.maxima)
        if (known && known.value > cut && Math.abs(at - offset) < distance)
          [near, distance] = [known.theta, Math.abs(at - offset)];
      const options = { held, projected: solution.likelihood.search.projected, ...SLICE_ASCENT };
      const found = maximise(objective, near.with(position, x), options);
      if (near === centre || (found?.status === "converged" && (found.value > cut || !found.newton?.damped)))
        return found;
      const other = maximise(objective, centre.with(position, x), options);
      return found && !(other && other.value > found.value) ? found : other;
    });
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
      if (doublings === SCAN.doublings || (isLog && Math.abs(outside) > SCAN.longestLog))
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

function extremeOver(slices: Slices, target: Target, side: number): Extreme | undefined {
  const { offsets, open } = slices;
  const extremes = new Map<number, Extreme | undefined>();
  const at = (offset: number): Extreme | undefined =>
    cached(extremes, offset, () => slices.extreme(target, side, offset));
  const height = (offset: number): number => {
    const value = side * (at(offset)?.value ?? Number.NaN);
    return Number.isNaN(value) ? -Infinity : value;
  };
  const isHigher = (a: number, b: number): number => height(b) - height(a) || 0;
  const [best] = offsets
    .map((offset, i) => ({ offset, ends: [offsets[i - 1] ?? offset, offsets[i + 1] ?? offset] as const }))
    .filter(({ offset, ends }) => height(offset) > -Infinity && ends.every((end) => height(end) <= height(offset)))
    .sort((a, b) => isHigher(a.offset, b.offset))
    .slice(0, SCAN.refined)
    .map(({ offset, ends }) => (open.includes(offset) ? offset : goldenSection(height, ends, offset, SCAN.goldenSteps)))
    .sort(isHigher);
  const found = best === undefined ? undefined : at(best);
  const diverges = open.includes(best) && height(best) - height(best / 2) > SCAN.growth * (height(best) - height(0));
  return found && diverges ? { value: side * Infinity, theta: found.theta } : found;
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
    const slices = cached(known, `${position} ${drop}`, () => new Slices(region, position));
    return extremeOver(slices, solution.likelihood.target(expr), side) ?? [];
  });
}
