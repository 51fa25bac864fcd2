import { interpolate, type Knot } from "../../numerics/interpolate.ts";
import type { Path } from "../profile/path.ts";
import type { Adjustment } from "./adjustment.ts";

/** r* at a value of g on the path's scale. */
interface Reading {
  value: number;
  root: number;
  /** r* − r */
  correction: number;
  /** The derivative of r. */
  slope: number;
  /** How far, in standard errors, the point is from the constrained maximum. */
  doubt: number;
}

/** Within this many standard errors of the estimate, log(q / r) / r is too nearly 0 / 0, and r* is interpolated. */
const NEAR = 0.05;
const EXACT = 1e-16;
const MAX_READINGS = 40;
const MAX_FAILURES = 7;

/** r* = r + log(q / r) / r along a path. */
export class ModifiedRoot {
  private bridge: Knot[] | undefined;

  constructor(
    private readonly path: Path,
    private readonly adjustment: Adjustment,
    private readonly rows: number,
  ) {}

  /** The correction of a reading `near` by is kept if it cannot have changed much, which saves a pass over many rows. */
  private measured(value: number, tolerance: number, near?: Reading): Reading | undefined {
    const station = this.path.at(value, tolerance);
    if (!station) return undefined;
    const r = this.path.root(station);
    const distance = near ? Math.abs((station.value - near.value) * near.slope) + near.doubt : Infinity;
    const isSteady = near && distance * (Math.abs(near.correction) + this.rows ** -0.5) < 1e-5 * Math.min(1, r * r);
    const correction = isSteady ? near.correction : Math.log(this.adjustment(station) / r) / r;
    const slope = -station.ridge.multiplierAfter(0) / r;
    return Number.isFinite(correction) && slope < 0
      ? { value: station.value, root: r + correction, correction, slope, doubt: Math.sqrt(station.error) }
      : undefined;
  }

  at(value: number, tolerance: number = EXACT, near?: Reading): Reading | undefined {
    const { origin, unit } = this.path;
    const r = (origin - value) / unit;
    if (Math.abs(r) >= NEAR) return this.measured(value, Math.min(tolerance, 1e-2 * r ** 4), near);
    this.bridge ??= [-2, -1, 1, 2].map((k) => {
      const reading = this.measured(origin + k * NEAR * unit, EXACT);
      return { x: reading?.value ?? Number.NaN, y: reading?.root ?? Number.NaN };
    });
    const root = interpolate(this.bridge, value);
    return Number.isNaN(root) ? undefined : { value, root, correction: root - r, slope: -1 / unit, doubt: 0 };
  }

  /**
   * The value at which r* is `goal`: infinite if it levels off first, and NaN if it ceases to exist.
   * It is Newton's method, with the correction's slope from a secant, kept in a bracket.
   * Each constrained maximum is found only as closely as the step that led to it warrants.
   */
  solve(goal: number): number {
    const { origin, unit } = this.path;
    let [low, high, levelFrom, stride] = [-Infinity, Infinity, Infinity, Infinity];
    let last: Reading | undefined;
    let value = origin - goal * unit;
    for (let readings = 0, failures = 0, move = goal; readings < MAX_READINGS && failures < MAX_FAILURES; readings++) {
      const reading = this.at(value, Math.max(EXACT, Math.min(0.05, 0.01 * move * move)), last);
      if (!reading) {
        const from = last?.value ?? origin;
        // What cannot be reached from afar may be from nearer, so a failure only shortens the steps.
        stride = Math.abs(value - from) / 2;
        value = (value + from) / 2;
        failures++;
        continue;
      }
      const miss = reading.root - goal;
      const apart = last && Math.abs((reading.value - last.value) * reading.slope) > 3 * last.doubt;
      const drift = last && apart ? (reading.correction - last.correction) / (reading.value - last.value) : 0;
      const slope = Math.min(reading.slope + drift, 0.1 * reading.slope);
      const next = reading.value - miss / slope;
      // What the step leaves undone: the bend of r, and the correction's change over the distance that is still in doubt.
      const swing = last ? Math.abs(reading.correction - last.correction) / (Math.abs(move) + last.doubt) : 1;
      const unforeseen = Math.abs(miss) * (apart ? Math.min(1, 3 * Math.abs(miss / move)) : 1);
      if (miss * miss + reading.doubt ** 2 + swing * (unforeseen + reading.doubt) < 1e-6) return next;
      // Towards a limiting form of the model the profile levels off. It must stay so, or it may be a valley between peaks.
      const distance = Math.abs(reading.value - origin);
      const remaining = -reading.slope * distance;
      const isLevel = remaining < 0.01 * Math.min(1, Math.abs(miss)) && miss * (reading.value - origin) > 0;
      if (isLevel && distance > 1.2 * levelFrom) return miss * Infinity;
      if (isLevel) levelFrom = Math.min(levelFrom, distance);
      if (miss > 3 * reading.doubt) low = reading.value;
      else if (miss < -3 * reading.doubt) high = reading.value;
      const reach = Math.min(stride, isLevel ? 0.3 * distance : 2 * unit + distance);
      stride *= 1.5;
      value = Math.min(Math.max(next, reading.value - reach), reading.value + reach);
      if (!(value > low && value < high)) value = (reading.value + (value <= low ? low : high)) / 2;
      if (!(Math.abs(value - origin) < 1e6 * unit)) break;
      [last, move] = [reading, miss];
    }
    return Number.NaN;
  }
}
