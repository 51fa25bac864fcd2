import { constant, contains, dot, open, reals } from "@thetahat/autodiff";
import type { Solution } from "../../likelihood/solution.ts";
import { afterStep, isBounded, roundingFloor, type Target } from "../../optimise/objective.ts";
import type { Quantity } from "../quantity.ts";
import { type Scale, scaleFor } from "../scale.ts";
import { constrainedMaximum } from "./constrained.ts";
import { type Ridge, ridgeAt, stepOn } from "./lagrange.ts";
import { Region } from "./region.ts";

/** The maximum of the objective among the points with one value of g. */
export interface ProfilePoint {
  /** Of g, on the path's scale. */
  value: number;
  height: number;
  ridge: Ridge;
  /** The squared distance, in standard errors, that is left to the exact maximum. */
  error: number;
}

const MAX_STEPS = 14;
const MAX_STRIDES = 80;
const MAX_FAILURES = 7;

/** log Π dθ/du over the parameters that are not held. */
export const logJacobian = (slopes: Float64Array): number =>
  slopes.reduce((sum, slope) => (slope && slope !== 1 ? sum + Math.log(slope) : sum), 0);

/** log(‖∇g‖² det H∥), on the parameters as written. */
export const logCurvature = ({ ridge }: ProfilePoint): number =>
  ridge.logDeterminant() - 2 * logJacobian(ridge.iterate.jacobian);

/** The constrained maxima of one quantity, followed outwards from the estimate on the scale that suits its range. */
export class Path {
  readonly scale: Scale;
  /** g where the path starts, and its standard error, both on that scale. */
  readonly origin: number;
  readonly unit: number;
  /** Empty if the path cannot start. */
  readonly stations: ProfilePoint[] = [];
  private climbs = true;
  private readonly start: number;
  private readonly region: Region;
  private readonly target: Target;
  private readonly poles: { target: Target; sign: number }[];

  constructor(solution: Solution, { expr, range, denominators }: Pick<Quantity, "expr" | "range" | "denominators">) {
    const { likelihood, maximum } = solution;
    this.region = new Region(solution, 2);
    const { objective, held } = this.region;
    const inside = maximum.boundaries.length > 0;
    const theta = inside ? this.region.centre() : maximum.iterate.theta;
    this.start = likelihood.target(expr)(theta, 0).value;
    this.scale = scaleFor(contains(open(range.lo, range.hi), this.start) ? range : reals);
    this.target = likelihood.target(this.scale.of(expr));
    this.poles = denominators
      .map((denominator) => likelihood.target(denominator))
      .map((target) => ({ target, sign: target(theta, 0).value }));
    const ridge = ridgeAt(objective, this.target, theta, 0, held, inside ? undefined : maximum.iterate);
    this.origin = ridge?.value ?? Number.NaN;
    this.unit = inside || !ridge ? 1 : Math.sqrt(dot(ridge.gradient, ridge.factor.solve(ridge.gradient)));
    if (!ridge) return;
    const first = inside
      ? this.settle(ridge, ridge.value, 1e-10)
      : { value: ridge.value, height: maximum.value, ridge, error: 0 };
    if (first) this.stations.push(first);
  }

  /** A value of g on the path's scale. An end of the range is infinite there. */
  scaled(value: number): number {
    return this.scale.of(constant(value)).value;
  }

  unscaled(value: number): number {
    return this.scale.method === "delta" ? value : this.scale.moved(this.start, value - this.origin);
  }

  /** The signed root of twice the fall from the maximum. It is positive below the estimate. */
  root({ value, height }: ProfilePoint): number {
    return Math.sign(this.origin - value) * Math.sqrt(2 * Math.max(0, this.region.solution.maximum.value - height));
  }

  /** A station within `tolerance`, a squared number of standard errors, of the maximum at that value. */
  at(value: number, tolerance: number): ProfilePoint | undefined {
    let [from] = this.stations;
    if (!from) return undefined;
    for (const station of this.stations)
      if (Math.abs(station.value - value) <= Math.abs(from.value - value)) from = station;
    let stride = 3 * this.unit + Math.abs(from.value - this.origin);
    for (let strides = 0, failures = 0; strides < MAX_STRIDES && failures < MAX_FAILURES; strides++) {
      const gap = value - from.value;
      const arrives = Math.abs(gap) <= stride;
      const next: ProfilePoint | undefined = arrives
        ? this.settle(from.ridge, value, tolerance)
        : this.settle(from.ridge, from.value + Math.sign(gap) * stride, Math.max(tolerance, 1e-3));
      if (next) {
        this.stations.push(next);
        if (arrives) return next;
        from = next;
        stride *= 2;
      } else {
        stride = Math.min(stride, Math.abs(gap)) / 3;
        failures++;
      }
    }
    return this.climb(from, value, tolerance);
  }

  /** By the trust-region optimiser, which is slow but can follow a curved valley. One failure ends its use. */
  private climb({ ridge: from }: ProfilePoint, value: number, tolerance: number): ProfilePoint | undefined {
    if (!this.climbs) return undefined;
    const { region, target, unit } = this;
    const start = { theta: from.iterate.theta, multipliers: [from.multiplierAfter(0)] };
    const found = constrainedMaximum(region, [{ target, value, unit }], start);
    const ridge = found && ridgeAt(region.objective, target, found.theta, found.multipliers[0], region.held);
    const station = ridge && dot(from.along, ridge.gradient) > 0 ? this.settle(ridge, value, tolerance) : undefined;
    if (station) this.stations.push(station);
    else this.climbs = false;
    return station;
  }

  /** Newton's method, given up as soon as it stops closing in. */
  private settle(from: Ridge, value: number, tolerance: number): ProfilePoint | undefined {
    const { objective, held } = this.region;
    const size = this.unit + 0.1 * Math.abs(value - this.origin);
    for (let steps = 0, last = from, before = Infinity; steps < MAX_STEPS; steps++) {
      const change = value - last.value;
      const theta = afterStep(objective, last.iterate.theta, stepOn(last, change));
      if (this.poles.some(({ target, sign }) => !(sign * target(theta, 0).value > 0))) return undefined;
      const ridge = ridgeAt(objective, this.target, theta, last.multiplierAfter(change), held);
      // If g now falls where it rose, the step has passed a turn of g, to another point with the same value.
      if (!ridge || !(dot(last.along, ridge.gradient) > 0)) return undefined;
      const { iterate, across } = ridge;
      const error = Math.abs(dot(across, iterate.gradient));
      const distance = error + ((value - ridge.value) / size) ** 2;
      // A parameter that is sinking to its bound gains ever less, but its steps do not shrink.
      const sinks = across.some((step, i) => Math.abs(step) > 0.5 && isBounded(objective, i));
      const atFloor = distance < 1e-9 && distance > 0.25 * before;
      if (!sinks && (atFloor || distance <= tolerance + 16 * roundingFloor(iterate)))
        return { value: ridge.value, height: iterate.value + error / 2, ridge, error };
      if (steps > 1 && !(distance < before)) return undefined;
      [last, before] = [ridge, distance];
    }
    return undefined;
  }
}
