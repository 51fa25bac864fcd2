/** The Laplace marginal posterior of g (Tierney, Kass and Kadane, 1989): the constrained mode's density over ‖∇g‖ √det H. */
import { type Expr, hasParameter, qnormOp, reals } from "@thetahat/autodiff";
import type { Diagnostic } from "../../base/diagnostic.ts";
import { refuseUsage } from "../../base/options.ts";
import { isRobust, type Solution } from "../../likelihood/solution.ts";
import { curveOver, Density } from "../../numerics/density.ts";
import type { Knot } from "../../numerics/interpolate.ts";
import type { Assessment } from "../assess.ts";
import { ownLevelsFor } from "../levels/own-levels.ts";
import { type Method, noLimits } from "../method.ts";
import { Profile } from "../profile/profile.ts";
import type { ProfilePoint } from "../profile/profile-point.ts";
import type { Quantity } from "../quantity.ts";
import { tailOf } from "../reference.ts";
import { offBoundaries } from "./off-boundaries.ts";

type Why = { why: string };
type Subject = Pick<Quantity, "expr" | "range" | "denominators">;

export interface Marginal {
  /** P(g < value) for side −1, and P(g > value) for side 1. */
  tail(value: number, side: number): number;
  /** The value at which that tail has the given probability. */
  quantile(probability: number, side: number): number;
  /** Set if mass far from the mode is left out. */
  caveat?: string;
}

/** The knots lie along x, with g = estimate + se · BEND · sinh(x / BEND), which makes a tail like a power's exponential. */
const BEND = 3;
/** The spacing of knots near the mode, the least after failures, and the last x, which is 1e11 standard errors out. */
const STEP = 0.6;
const LEAST_STEP = STEP / 30;
const FARTHEST = 75;
/** Shares of the smallest tail: the error allowed in each gap, and what may be lost where the profile cannot be followed. */
const GAP_TOLERANCE = 1e-3;
const LOST = 0.02;
/** A density that falls this far in the log, and then rises for good, is truncated at its minimum. */
const DEEP_MINIMUM = 7;
/** A pole is ignored this many standard errors away, or with this share of the smallest tail beyond it. */
const FAR_POLE = 30;
const NEGLIGIBLE = 1e-4;

export const IMPROPER = "the posterior is improper; give every parameter a proper prior";

/** A knot with its profile point, and the rate at which the log density falls there. */
interface TailKnot extends Knot {
  point: ProfilePoint;
  decay: number;
  isTruncated?: boolean;
}

/** The log marginal density at knots that adapt to it. */
class DensityGrid {
  readonly knots: TailKnot[];
  private readonly mode: TailKnot;

  /** `logRest` is the log of the factor from any parameters that the profile leaves out. */
  constructor(
    readonly profile: Profile,
    private readonly logRest: (theta: Float64Array) => number = () => 0,
  ) {
    this.mode = this.knotOf(profile.points[0]);
    this.knots = [this.mode];
  }

  position(value: number): number {
    return BEND * Math.asinh((value - this.profile.origin) / (BEND * this.profile.unit));
  }

  value(x: number): number {
    return this.profile.origin + BEND * this.profile.unit * Math.sinh(x / BEND);
  }

  private knotOf(point: ProfilePoint): TailKnot {
    const x = this.position(point.value);
    const logDensity = point.logLik - point.logCurvature() / 2 + this.logRest(point.iterate.theta);
    return { x, y: logDensity + Math.log(Math.cosh(x / BEND)), point, decay: 0 };
  }

  /** Adds knots on one side until the log density is `depth` below its highest past `mark`, and returns the last. */
  extend(side: number, depth: number, mark: number): TailKnot {
    const added = [this.mode];
    let [knot, highest, step] = [this.mode, this.mode.y, STEP];
    const underflow = knot.y - 700;
    while (knot.y > Math.max(highest - depth, underflow) && Math.abs(knot.x) < FARTHEST && step > LEAST_STEP) {
      const point = this.profile.at(this.value(knot.x + side * step * Math.max(1, Math.abs(knot.x) / 5)));
      const next = point && this.knotOf(point);
      if (next && Number.isFinite(next.y)) {
        knot = { ...next, decay: (knot.y - next.y) / Math.abs(next.x - knot.x) };
        added.push(knot);
        highest = side * (knot.x - mark) < 0 ? knot.y : Math.max(highest, knot.y);
      } else step /= 3;
    }
    const lowest = added.reduce((a, b) => (b.y < a.y ? b : a));
    const isTruncated = knot.y > lowest.y + 1 && lowest.y < this.mode.y - DEEP_MINIMUM;
    const kept = added.slice(1, isTruncated ? added.indexOf(lowest) + 1 : undefined);
    if (side < 0) this.knots.unshift(...kept.reverse());
    else this.knots.push(...kept);
    return isTruncated ? { ...lowest, decay: 1, isTruncated } : knot;
  }

  /** For each gap, the share of the mass that polynomials of two degrees disagree about; past `mark`, of the mass there. */
  errors(mark: number): number[] {
    const { knots } = this;
    const highest = (among: readonly Knot[]): number => Math.max(...among.map(({ y }) => y));
    const isPast = ({ x }: Knot): boolean => mark * (x - mark) > 0;
    const [overall, inTail] = [highest(knots), highest(knots.filter(isPast))];
    return knots.slice(1).map((to, i) => {
      const from = knots[i];
      const reference = isPast(from) || isPast(to) ? inTail : overall;
      const [coarse, fine] = [4, 6].map((count) => curveOver(knots, i, count)((from.x + to.x) / 2));
      return Math.abs(Math.exp(coarse - reference) - Math.exp(fine - reference)) * (to.x - from.x);
    });
  }

  /** Halves each gap whose error is more than `allowed`. */
  refine(allowed: number, mark: number): void {
    const { knots, profile } = this;
    for (let round = 0; round < 6; round++) {
      const added = this.errors(mark).flatMap((error, i) => {
        const point = error > allowed && profile.at(this.value((knots[i].x + knots[i + 1].x) / 2));
        return point ? [this.knotOf(point)] : [];
      });
      if (!added.length) return;
      knots.push(...added);
      knots.sort((a, b) => a.x - b.x);
    }
  }
}

/** The probability that a denominator has its other sign, which the profile cannot reach, on the side where g then lies. */
function pastPole(solution: Solution, expr: Expr, denominator: Expr, least: number): number[] | Why {
  const { likelihood, maximum, observed } = solution;
  const { value, gradient } = likelihood.target(denominator)(maximum.theta, 1);
  const se = Math.sqrt(observed.variance(gradient));
  if (Math.abs(value) > FAR_POLE * se) return [0, 0];
  const subject = { expr: denominator, range: reals, denominators: [] };
  const own = marginalOf(solution, subject, least, 0);
  if ("why" in own) return own;
  const mass = own.tail(0, -Math.sign(value));
  if (mass < NEGLIGIBLE * least) return [0, 0];
  const regular = (maximum.boundaries.length > 0 && offBoundaries(solution)?.solution) || solution;
  const other = mass < least / 2 && new Profile(regular, subject).at(-0.05 * se * Math.sign(value));
  if (!other)
    return { why: "it divides by something that may well have either sign, so its posterior is in two parts" };
  const [here, there] = [maximum.theta, other.iterate.theta].map((theta) => likelihood.target(expr)(theta, 0).value);
  return there < here ? [mass, 0] : [0, mass];
}

/** `least` is the smallest tail that must be accurate. The tail beyond `mark` is followed however small it is. */
export function marginalOf(solution: Solution, subject: Subject, least: number, mark?: number): Marginal | Why {
  const { flats, boundaries } = solution.maximum;
  const { expr, range, denominators } = subject;
  if (flats.some(({ cause }) => cause === "divergent" || cause === "unbounded")) return { why: IMPROPER };
  const own = boundaries.length ? offBoundaries(solution) : ownLevelsFor(expr, solution);
  if (boundaries.length && !own)
    return { why: "the mode is on a boundary, and the posterior has no regular one inside" };
  const profile = new Profile(own?.solution ?? solution, subject);
  if (!profile.points.length) return { why: "it has no gradient at the mode, where Laplace's approximation fails" };
  const beyond = [0, 0];
  for (const denominator of denominators) {
    const masses = pastPole(solution, expr, denominator, least);
    if ("why" in masses) return masses;
    for (const [k, mass] of masses.entries()) beyond[k] += mass;
  }
  const grid = new DensityGrid(profile, own?.logRest);
  const marked = mark !== undefined && mark > range.lo && mark < range.hi ? grid.position(profile.scaled(mark)) : 0;
  const lastKnots = [-1, 1].map((side) => grid.extend(side, 10 - Math.log(least), marked));
  const unreached = {
    why: "its posterior is improper, or has mass where the other parameters have no regular mode; proper priors may cure either",
  };
  if (grid.knots.length < 6) return unreached;
  grid.refine(GAP_TOLERANCE * least, marked);
  if (!grid.errors(0).every((error) => error < LOST * least)) return unreached;
  const density = new Density(grid.knots, beyond);
  for (const [k, { point, y, decay }] of lastKnots.entries()) {
    if (!(density.normalised(y) / Math.max(decay, 0.1) < LOST * least)) return unreached;
    // Past an end that it can reach, as b^2 does, g turns back, and the profile sees only the first branch.
    if (!(k ? range.hiOpen : range.loOpen) && Math.abs(profile.root(point)) < -qnormOp.evaluate(LOST * least))
      return { why: "it turns back at an end of its range, so that one value has two modes; `draws` can describe it" };
  }
  return {
    caveat: lastKnots.some(({ isTruncated }) => isTruncated)
      ? "far from it the density stops falling, so the posterior may be improper; proper priors would settle it"
      : undefined,
    tail(value, side) {
      if (value <= range.lo || value >= range.hi) return +(side < 0 === value >= range.hi);
      return density.tail(grid.position(profile.scaled(value)), side);
    },
    quantile: (probability, side) => profile.unscaled(grid.value(density.quantile(probability, side))),
  };
}

export function localNotes(name: string, why: string | undefined): Diagnostic[] {
  const message = `What is given for \`${name}\` describes only the posterior near its mode: ${why}.`;
  return why ? [{ code: "local-posterior", message, names: [name] }] : [];
}

export function requirePosterior(solution: Solution, { sampled }: Partial<Assessment> = {}): void {
  if (solution.options.reml)
    refuseUsage("a posterior already integrates over the coefficients, so it cannot use `reml`", "leave `reml` out");
  if (!isRobust(solution) && !sampled) return;
  const option = sampled ? "sampled covariates" : "a robust covariance";
  const message = `a posterior takes the model to be right and the covariates as given, so it cannot use ${option}`;
  refuseUsage(message, "the profile method can");
}

export const marginalLimits: Method = (assessment, { solution, options, nullOf }) => {
  const { quantity, estimate, se } = assessment;
  const method = "marginal";
  requirePosterior(solution, assessment);
  if (se === 0 || !hasParameter(quantity.expr)) return { lower: estimate, upper: estimate, method };
  const tail = tailOf(options);
  const marginal = marginalOf(solution, quantity, Math.min(tail, 0.025), nullOf(quantity));
  if ("why" in marginal) return noLimits(method, quantity.name, marginal.why);
  const statisticAt = (value: number): number => {
    const below = marginal.tail(value, -1);
    return below < 0.5 ? -qnormOp.evaluate(below) : qnormOp.evaluate(marginal.tail(value, 1));
  };
  const [lower, upper] = [-1, 1].map((side) => marginal.quantile(tail, side));
  return { lower, upper, method, statisticAt, diagnostics: localNotes(quantity.name, marginal.caveat) };
};
