/** The Laplace marginal posterior of g (Tierney, Kass and Kadane, 1989): the constrained mode's height over ‖∇g‖ √det H. */
import { type Expr, hasParameter, qnormOp, reals } from "@thetahat/autodiff";
import type { Diagnostic } from "../../base/diagnostic.ts";
import { refuseUsage } from "../../base/options.ts";
import { isRobust, type Solution } from "../../likelihood/solution.ts";
import { curveOver, Density } from "../../numerics/density.ts";
import type { Knot } from "../../numerics/interpolate.ts";
import type { Assessment } from "../assess.ts";
import { type Method, noLimits } from "../method.ts";
import { logCurvature, Path, type ProfilePoint } from "../profile/path.ts";
import type { Quantity } from "../quantity.ts";
import { tailOf } from "../reference.ts";

type Subject = Pick<Quantity, "expr" | "range" | "denominators">;
type Why = { why: string };

export interface Marginal {
  /** P(g < value) for side −1, and P(g > value) for side 1. */
  tail(value: number, side: number): number;
  /** The value at which that tail has the given probability. */
  cut(probability: number, side: number): number;
  /** Set if mass far from the mode is left out. */
  caveat?: string;
}

/** The knots lie along x, with g = estimate + se · BEND · sinh(x / BEND), which makes a tail like a power's exponential. */
const BEND = 3;
const STEP = 0.6;
const FARTHEST = 75;
const TOLERANCE = 1e-10;
/** The share of a tail's probability that may be lost where the constrained mode cannot be followed. */
const LOST = 0.02;

/** A density that falls this far in the log, and then rises for good, is cut off at the bottom. */
const VALLEY = 7;

/** The last knot on one side, and the rate at which the log density was falling there. */
interface End {
  station: ProfilePoint;
  knot: Knot;
  decay: number;
  isCut?: boolean;
}

class Survey {
  readonly knots: Knot[];

  constructor(readonly path: Path) {
    this.knots = [this.knotOf(path.stations[0])];
  }

  position(value: number): number {
    return BEND * Math.asinh((value - this.path.origin) / (BEND * this.path.unit));
  }

  value(x: number): number {
    return this.path.origin + BEND * this.path.unit * Math.sinh(x / BEND);
  }

  private knotOf(station: ProfilePoint): Knot {
    const x = this.position(station.value);
    return { x, y: station.height - logCurvature(station) / 2 + Math.log(Math.cosh(x / BEND)) };
  }

  /** Goes out until the log density is `depth` below its highest past `mark`. */
  extend(side: number, depth: number, mark: number): End {
    const [first] = this.path.stations;
    const ends: End[] = [{ station: first, knot: this.knotOf(first), decay: 0 }];
    let [{ knot }] = ends;
    let [top, step] = [knot.y, STEP];
    const floor = knot.y - 700;
    while (knot.y > Math.max(top - depth, floor) && Math.abs(knot.x) < FARTHEST && step > STEP / 30) {
      const station = this.path.at(this.value(knot.x + side * step * Math.max(1, Math.abs(knot.x) / 5)), TOLERANCE);
      const next = station && this.knotOf(station);
      if (!station || !next || !Number.isFinite(next.y)) {
        step /= 3;
        continue;
      }
      ends.push({ station, knot: next, decay: (knot.y - next.y) / Math.abs(next.x - knot.x) });
      knot = next;
      top = side * (knot.x - mark) < 0 ? knot.y : Math.max(top, knot.y);
    }
    const lowest = ends.reduce((low, end) => (end.knot.y < low.knot.y ? end : low));
    const isCut = knot.y > lowest.knot.y + 1 && lowest.knot.y < ends[0].knot.y - VALLEY;
    const kept = ends.slice(1, isCut ? ends.indexOf(lowest) + 1 : undefined).map((end) => end.knot);
    if (side < 0) this.knots.unshift(...kept.reverse());
    else this.knots.push(...kept);
    return isCut ? { ...lowest, decay: 1, isCut } : ends[ends.length - 1];
  }

  /** For each gap, the share of the mass that polynomials of two degrees disagree about; past `mark`, of the mass there. */
  doubts(mark: number): number[] {
    const { knots } = this;
    const highest = (among: readonly Knot[]): number => Math.max(...among.map(({ y }) => y));
    const isPast = ({ x }: Knot): boolean => mark * (x - mark) > 0;
    const [overall, inTail] = [highest(knots), highest(knots.filter(isPast))];
    return knots.slice(1).map((to, i) => {
      const from = knots[i];
      const peak = isPast(from) || isPast(to) ? inTail : overall;
      const [coarse, fine] = [4, 6].map((count) => curveOver(knots, i, count)((from.x + to.x) / 2));
      return Math.abs(Math.exp(coarse - peak) - Math.exp(fine - peak)) * (to.x - from.x);
    });
  }

  /** Halves each gap whose doubt is more than `allowed`. */
  refine(allowed: number, mark: number): void {
    const { knots, path } = this;
    for (let round = 0; round < 6; round++) {
      const added = this.doubts(mark).flatMap((doubt, i) => {
        const station = doubt > allowed && path.at(this.value((knots[i].x + knots[i + 1].x) / 2), TOLERANCE);
        return station ? [this.knotOf(station)] : [];
      });
      if (!added.length) return;
      knots.push(...added);
      knots.sort((a, b) => a.x - b.x);
    }
  }
}

/** The probability that a denominator has its other sign, which the path cannot reach, on the side where g then lies. */
function pastPole(solution: Solution, expr: Expr, denominator: Expr, least: number): [number, number] | Why {
  const { likelihood, maximum, observed } = solution;
  const { value, gradient } = likelihood.target(denominator)(maximum.theta, 1);
  const se = Math.sqrt(observed.variance(gradient));
  if (Math.abs(value) > 30 * se) return [0, 0];
  const subject = { expr: denominator, range: reals, denominators: [] };
  const own = marginalOf(solution, subject, least, 0);
  const mass = "why" in own ? Number.NaN : own.tail(0, -Math.sign(value));
  if (mass < 1e-4 * least) return [0, 0];
  const other = mass < least / 2 && new Path(solution, subject).at(-0.05 * se * Math.sign(value), TOLERANCE);
  if ("why" in own) return own;
  if (!other)
    return { why: "it divides by something that may well have either sign, so its posterior is in two parts" };
  const [here, there] = [maximum.theta, other.ridge.iterate.theta].map(
    (theta) => likelihood.target(expr)(theta, 0).value,
  );
  return there < here ? [mass, 0] : [0, mass];
}

/** `least` is the smallest tail that must be accurate. The tail beyond `mark` is followed however small it is. */
export function marginalOf(solution: Solution, subject: Subject, least: number, mark?: number): Marginal | Why {
  const { flats, boundaries } = solution.maximum;
  const { expr, range, denominators } = subject;
  if (flats.some(({ cause }) => cause === "divergent" || cause === "unbounded"))
    return { why: "the posterior is improper; give every parameter a proper prior" };
  const path = new Path(solution, subject);
  if (!path.stations.length) {
    const cause = boundaries.length ? "another parameter's mode is on a boundary" : "it has no gradient at the mode";
    return { why: `${cause}, where Laplace's approximation fails` };
  }
  const beyond: [number, number] = [0, 0];
  for (const denominator of denominators) {
    const masses = pastPole(solution, expr, denominator, least);
    if ("why" in masses) return masses;
    beyond[0] += masses[0];
    beyond[1] += masses[1];
  }
  const survey = new Survey(path);
  const marked = mark !== undefined && mark > range.lo && mark < range.hi ? survey.position(path.scaled(mark)) : 0;
  const ends = [-1, 1].map((side) => survey.extend(side, 10 - Math.log(least), marked));
  const unreached = {
    why: "its posterior is improper, or has mass where the other parameters have no regular mode; proper priors may cure either",
  };
  if (survey.knots.length < 6) return unreached;
  survey.refine(1e-3 * least, marked);
  if (!survey.doubts(0).every((doubt) => doubt < LOST * least)) return unreached;
  const density = new Density(survey.knots, beyond);
  for (const [k, { station, knot, decay }] of ends.entries()) {
    if (!(density.normalised(knot.y) / Math.max(decay, 0.1) < LOST * least)) return unreached;
    // Past an end that it can reach, as b^2 does, g turns back, and the path sees only the first branch.
    if (!(k ? range.hiOpen : range.loOpen) && Math.abs(path.root(station)) < -qnormOp.evaluate(LOST * least))
      return { why: "it turns back at an end of its range, so that one value has two modes; `draws` can describe it" };
  }
  return {
    caveat: ends.some(({ isCut }) => isCut)
      ? "far from it the density stops falling, so the posterior may be improper; proper priors would settle it"
      : undefined,
    tail(value, side) {
      if (value <= range.lo || value >= range.hi) return +(side < 0 === value >= range.hi);
      return density.tail(survey.position(path.scaled(value)), side);
    },
    cut: (probability, side) => path.unscaled(survey.value(density.cut(probability, side))),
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
  refuseUsage(
    `a posterior takes the model to be right and the covariates as given, so it cannot use ${sampled ? "sampled covariates" : "a robust covariance"}`,
    "the profile method can",
  );
}

export const marginalLimits: Method = (assessment, { solution, options, nullOf }) => {
  const { quantity, estimate, se } = assessment;
  const method = "marginal";
  requirePosterior(solution, assessment);
  if (se === 0 || !hasParameter(quantity.expr)) return { lower: estimate, upper: estimate, method };
  const tail = tailOf(options);
  const marginal = marginalOf(solution, quantity, Math.min(tail, 0.025), nullOf(quantity));
  if ("why" in marginal) return noLimits(method, quantity.name, marginal.why);
  const scoreAt = (value: number): number => {
    const below = marginal.tail(value, -1);
    return below < 0.5 ? -qnormOp.evaluate(below) : qnormOp.evaluate(marginal.tail(value, 1));
  };
  return {
    lower: marginal.cut(tail, -1),
    upper: marginal.cut(tail, 1),
    method,
    scoreAt,
    diagnostics: localNotes(quantity.name, marginal.caveat),
  };
};
