import { constant, contains, dot, open, reals } from "@thetahat/autodiff";
import type { Solution } from "../../likelihood/solution.ts";
import type { Target } from "../../optimise/objective.ts";
import type { Quantity } from "../quantity.ts";
import { type Scale, scaleFor } from "../scale.ts";
import { constrainedMaximum } from "./constrained.ts";
import { newtonToValue } from "./newton.ts";
import { type ProfilePoint, profilePointAt } from "./profile-point.ts";
import { Region } from "./region.ts";

/** In squared standard errors: for a point that is used, and for one that only starts the next step. */
const TOLERANCE = 1e-10;
const INTERMEDIATE_TOLERANCE = 1e-3;
/** A step doubles after a success and is cut to a third after a failure, so these span any scale that a profile has. */
const MAX_STEPS = 80;
const MAX_FAILURES = 7;

/** The constrained maxima of one quantity, followed outwards from a maximum that is on no boundary, on the scale that suits its range. */
export class Profile {
  /** g where the profile starts, and its standard error, both on that scale. */
  readonly origin: number;
  readonly unit: number;
  /** Those found so far. Empty if the profile cannot start. */
  readonly points: ProfilePoint[] = [];
  private readonly scale: Scale;
  private readonly start: number;
  private readonly region: Region;
  private readonly target: Target;
  private hasFallback = true;

  constructor(solution: Solution, { expr, range }: Pick<Quantity, "expr" | "range">) {
    const { likelihood, maximum } = solution;
    this.region = new Region(solution, 2);
    this.start = likelihood.target(expr)(maximum.iterate.theta, 0).value;
    this.scale = scaleFor(contains(open(range.lo, range.hi), this.start) ? range : reals);
    this.target = likelihood.target(this.scale.of(expr));
    const point = profilePointAt(this.region, this.target, maximum.iterate);
    this.origin = point?.value ?? Number.NaN;
    this.unit = point ? Math.sqrt(point.variance) : 1;
    if (point) this.points.push({ ...point, logLik: maximum.value, error: 0 });
  }

  /** A value of g on the profile's scale. An end of the range is infinite there. */
  scaled(value: number): number {
    return this.scale.of(constant(value)).value;
  }

  unscaled(value: number): number {
    return this.scale.method === "delta" ? value : this.scale.moved(this.start, value - this.origin);
  }

  /** The signed root of the deviance. It is positive below the estimate. */
  root({ value, logLik }: ProfilePoint): number {
    return Math.sign(this.origin - value) * Math.sqrt(this.region.deviance(logLik));
  }

  /** The constrained maximum at a scaled value, by continuation from the nearest one that is known. */
  at(value: number, tolerance = TOLERANCE): ProfilePoint | undefined {
    if (!this.points.length || !Number.isFinite(value)) return undefined;
    let from = this.points.reduce((a, b) => (Math.abs(b.value - value) <= Math.abs(a.value - value) ? b : a));
    let step = 3 * this.unit + Math.abs(from.value - this.origin);
    for (let steps = 0, failures = 0; steps < MAX_STEPS && failures < MAX_FAILURES; steps++) {
      const gap = value - from.value;
      const arrives = Math.abs(gap) <= step;
      const next = arrives
        ? this.newton(from, value, tolerance)
        : this.newton(from, from.value + Math.sign(gap) * step, Math.max(tolerance, INTERMEDIATE_TOLERANCE));
      if (next && arrives) return next;
      if (next) [from, step] = [next, 2 * step];
      else [step, failures] = [Math.min(step, Math.abs(gap)) / 3, failures + 1];
    }
    return this.hasFallback ? this.penalised(from, value, tolerance) : undefined;
  }

  /** The same at a value of g itself. The slope λ carries ℓ over the little that the point is off that value. */
  maximumAt(value: number): { theta: Float64Array; value: number } | undefined {
    const scaled = this.scaled(value);
    const point = this.at(scaled);
    if (!point) return undefined;
    return { theta: point.iterate.theta, value: point.logLik + point.multiplierAfter(0) * (scaled - point.value) };
  }

  /** The trust-region optimiser can follow a curved valley. It is slow, so one failure ends its use. */
  private penalised(from: ProfilePoint, value: number, tolerance: number): ProfilePoint | undefined {
    const { region, target, unit } = this;
    const start = { theta: from.iterate.theta, multipliers: [from.multiplierAfter(0)] };
    const found = constrainedMaximum(region, [{ target, value, unit }], start);
    const near = found && profilePointAt(region, target, found.theta, found.multipliers[0]);
    const point = near && dot(from.tangent, near.gradient) > 0 ? this.newton(near, value, tolerance) : undefined;
    this.hasFallback = point !== undefined;
    return point;
  }

  private newton(from: ProfilePoint, value: number, tolerance: number): ProfilePoint | undefined {
    // Far from the estimate, g is needed only to relative accuracy.
    const unit = this.unit + 0.1 * Math.abs(value - this.origin);
    const point = newtonToValue(this.region, this.target, from, { value, unit, tolerance });
    if (point) this.points.push(point);
    return point;
  }
}
