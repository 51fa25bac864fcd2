import { interpolate, type Knot } from "../../numerics/interpolate.ts";
import { Bracket } from "../../numerics/roots.ts";
import type { Profile } from "../profile/profile.ts";
import type { ProfilePoint } from "../profile/profile-point.ts";
import type { Adjustment, Factors } from "./adjustment.ts";

/** r* at a value of g on the profile's scale. */
interface RootPoint {
  value: number;
  root: number;
  /** r* − r */
  correction: number;
  /** The derivative of r. */
  slope: number;
  /** How far, in standard errors, the point is from the constrained maximum. */
  error: number;
}

/** Within this many standard errors of the estimate, log(q / r) / r is too nearly 0 / 0, and r* is interpolated. */
const NEAR = 0.05;
/** Squared standard errors from the constrained maximum, where all the digits of r* are wanted. */
const EXACT = 1e-16;
/** Errors in r*, far below that of the approximation itself: at a limit, and from reusing a correction. */
const TOLERANCE = 1e-6;
const REUSE_TOLERANCE = 1e-5;
/** The profile is level where going as far again would change r by less than this share of what is needed. */
const LEVEL = 0.01;
/** A regular limit takes 2 to 4 steps. These end a search that has none, the last in standard errors. */
const MAX_STEPS = 40;
const MAX_FAILURES = 7;
const MAX_DISTANCE = 1e6;

/**
 * The most that r* may differ from the modified profile's root. The difference is a term of an expansion in n^(−1/2), and is
 * 1/3 for a single exponential outcome. Twice that shows a likelihood too far from quadratic for the expansion.
 */
const MOST_SKEWNESS = 2 / 3;

/** r* = r + log(q / r) / r along a profile. The modified profile's root has only the nuisance factor in place of q / r. */
export class ModifiedRoot {
  private nearKnots: Knot[] | undefined;
  private latest: { r: number; factors: Factors } | undefined;

  constructor(
    private readonly profile: Profile,
    private readonly adjustment: Adjustment,
    readonly method: "rstar" | "modified-profile",
    private readonly rows: number,
  ) {}

  private correctionAt(point: ProfilePoint, r: number): number {
    const factors = this.adjustment(point, this.profile.points[0]);
    this.latest = { r, factors };
    return Math.log(this.method === "rstar" ? factors.q / r : factors.nuisance()) / r;
  }

  /** Whether the expansion fails at the last point that was computed. */
  private isInvalid(): boolean {
    if (this.method !== "rstar" || !this.latest) return false;
    const { r, factors } = this.latest;
    return Math.abs(Math.log(factors.q / r / factors.nuisance()) / r) > MOST_SKEWNESS;
  }

  /** The correction of a `near` point is kept if it cannot have changed much, which saves a pass over many rows. */
  private computed(value: number, tolerance: number, near?: RootPoint): RootPoint | undefined {
    const point = this.profile.at(value, tolerance);
    if (!point) return undefined;
    const r = this.profile.root(point);
    const distance = near ? Math.abs((point.value - near.value) * near.slope) + near.error : Infinity;
    const isSteady =
      near && distance * (Math.abs(near.correction) + this.rows ** -0.5) < REUSE_TOLERANCE * Math.min(1, r * r);
    const correction = isSteady ? near.correction : this.correctionAt(point, r);
    const slope = -point.multiplierAfter(0) / r;
    return Number.isFinite(correction) && slope < 0
      ? { value: point.value, root: r + correction, correction, slope, error: Math.sqrt(point.error) }
      : undefined;
  }

  at(value: number, tolerance: number = EXACT, near?: RootPoint): RootPoint | undefined {
    const { origin, unit } = this.profile;
    const r = (origin - value) / unit;
    if (Math.abs(r) >= NEAR) return this.computed(value, Math.min(tolerance, 1e-2 * r ** 4), near);
    this.nearKnots ??= [-2, -1, 1, 2].map((k) => {
      const point = this.computed(origin + k * NEAR * unit, EXACT);
      return { x: point?.value ?? Number.NaN, y: point?.root ?? Number.NaN };
    });
    const root = interpolate(this.nearKnots, value);
    return Number.isNaN(root) ? undefined : { value, root, correction: root - r, slope: -1 / unit, error: 0 };
  }

  /**
   * The value at which r* is `goal`: infinite if it levels off first, and NaN if it ceases to exist or to hold.
   * It is Newton's method, with the correction's slope from a secant, kept in a bracket.
   * Each constrained maximum is found only as closely as the step that led to it warrants.
   */
  solve(goal: number): number {
    const { origin, unit } = this.profile;
    const bracket = new Bracket();
    let [levelFrom, maxStep] = [Infinity, Infinity];
    let last: RootPoint | undefined;
    let value = origin - goal * unit;
    for (let steps = 0, failures = 0, move = goal; steps < MAX_STEPS && failures < MAX_FAILURES; steps++) {
      const point = this.at(value, Math.max(EXACT, Math.min(0.05, 0.01 * move * move)), last);
      if (!point) {
        const from = last?.value ?? origin;
        // What cannot be reached from afar may be from nearer, so a failure only shortens the steps.
        maxStep = Math.abs(value - from) / 2;
        value = (value + from) / 2;
        failures++;
        continue;
      }
      const residual = point.root - goal;
      const apart = last && Math.abs((point.value - last.value) * point.slope) > 3 * last.error;
      const secant = last && apart ? (point.correction - last.correction) / (point.value - last.value) : 0;
      const slope = Math.min(point.slope + secant, 0.1 * point.slope);
      const next = point.value - residual / slope;
      // What the step leaves undone: the curvature of r, and the correction's change over the point's own error.
      const sensitivity = last ? Math.abs(point.correction - last.correction) / (Math.abs(move) + last.error) : 1;
      const unforeseen = Math.abs(residual) * (apart ? Math.min(1, 3 * Math.abs(residual / move)) : 1);
      if (residual * residual + point.error ** 2 + sensitivity * (unforeseen + point.error) < TOLERANCE)
        return this.isInvalid() ? Number.NaN : next;
      // Towards a limiting form of the model the profile levels off. It must stay so, or it may be a dip between local maxima.
      const distance = Math.abs(point.value - origin);
      const remaining = -point.slope * distance;
      const isLevel = remaining < LEVEL * Math.min(1, Math.abs(residual)) && residual * (point.value - origin) > 0;
      if (isLevel && distance > 1.2 * levelFrom) return residual * Infinity;
      if (isLevel) levelFrom = Math.min(levelFrom, distance);
      if (Math.abs(residual) > 3 * point.error) bracket.narrow(point.value, residual);
      const radius = Math.min(maxStep, isLevel ? 0.3 * distance : 2 * unit + distance);
      maxStep *= 1.5;
      value = bracket.confine(point.value, Math.min(Math.max(next, point.value - radius), point.value + radius));
      if (!(Math.abs(value - origin) < MAX_DISTANCE * unit)) break;
      [last, move] = [point, residual];
    }
    return Number.NaN;
  }
}
