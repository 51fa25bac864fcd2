import type { Point } from "@thetahat/autodiff";
import { spreadRows } from "../../model/row-sample.ts";
import { stepInRange, transformJacobian, transformName } from "../../numerics/range-transform.ts";
import type { CredalProblem } from "../problem/problem.ts";
import { picked, placesWhere, type UnitSet } from "../problem/unit-set.ts";
import { INSIDE } from "../problem/unit-term.ts";
import { maximiseUnits } from "./maximise-units.ts";

/** A unit of many rows is maximised from the modes of about this many of them. */
const MOST_ROW_STARTS = 40;
/** Values closer than this many resolutions lead to one mode. */
const SAME_MODE = 1e-5;
/** A move of the shared parameters by this many standard errors of a unit is too small to make a new mode. */
const SAME_SHARED = 1e-3;
/** In spreads: what stands in for an infinite end. */
const FAR = 1e6;

type Numbers = ArrayLike<number>;

/** About `count` of the distinct numbers, in rising order, with the least and the greatest among them. */
export function thinned(numbers: Numbers, count: number): number[] {
  const sorted = Float64Array.from(numbers).sort();
  const distinct = sorted.filter((x, i) => Number.isFinite(x) && x !== sorted[i - 1]);
  if (distinct.length <= count) return [...distinct];
  const spread = picked(distinct, spreadRows(distinct.length, count));
  return [...new Set([distinct[0], ...spread, distinct[distinct.length - 1]])];
}

/** Where each unit's slope is looked at: among the rows' own modes, evenly across them, and ever further out. */
function gridOver(rowModes: readonly number[], { axes: [{ centre, resolution, range }] }: CredalProblem): number[] {
  const among = thinned(rowModes, 24);
  const [from, to] = [Math.min(centre, ...among), Math.max(centre, ...among)];
  const even = Array.from({ length: 41 }, (_, j) => from + ((to - from) * (j - 8)) / 24);
  const { lo, hi } = range;
  const longestFirst = transformName(range) === "identity" ? Infinity : 0.5;
  const first = Math.min(resolution / transformJacobian(lo, hi, centre), longestFirst);
  const outwards = Array.from({ length: 12 }, (_, j) => first * 2 ** (j < 6 ? j - 1 : 2 * j - 6));
  const far = outwards.flatMap((step) => [-step, step].map((u) => stepInRange(lo, hi, centre, u)));
  const between = among.slice(1).map((x, j) => (x + among[j]) / 2);
  return thinned([...between, ...even, ...far], Infinity).filter((x) => x > lo && x < hi);
}

/** The places in order of unit and value, less those whose value is within `gap` of the one before in its unit. */
function distinctPlaces(owners: Numbers, values: Numbers, places: Int32Array, gap: number): Int32Array {
  const order = places.sort((a, b) => owners[a] - owners[b] || values[a] - values[b]);
  return order.filter((j, at) => owners[j] !== owners[order[at - 1]] || values[j] - values[order[at - 1]] > gap);
}

/** Every mode of every unit in the one varied parameter, found at one value of the shared ones and followed from there. */
export class UnitModes {
  /** A member for each mode. Its values are where the modes were last found. */
  readonly each: UnitSet;
  private readonly owners: Int32Array;
  private readonly initial: Float64Array;
  private logLiks: Float64Array = new Float64Array(0);
  private followedTo: Float64Array | undefined;
  /** Whether some unit's likelihood has a local minimum. */
  readonly several: boolean;

  constructor(
    private readonly problem: CredalProblem,
    private readonly set: UnitSet,
    readonly theta: Float64Array,
  ) {
    const point = problem.pointAt(theta);
    const [{ centre, resolution, range }] = problem.axes;
    const owners: number[] = [];
    const starts: number[] = [];
    const rows = set.apart();
    const { units } = set.members;
    rows.values[0].fill(centre);
    // A loss that levels off, such as Tukey's, shows no slope from the centre, so rows also start from their residuals' roots.
    for (const seeds of [undefined, ...rows.residualRoots(point)]) {
      if (seeds) rows.values[0].set(seeds.map((x) => (x > range.lo && x < range.hi ? x : centre)));
      maximiseUnits(problem, rows, point, range.lo, range.hi);
      const taken = new Int32Array(set.count);
      for (let row = 0; row < rows.count; row++) {
        const unit = units ? units[row] : row;
        if (rows.sides[0][row] !== INSIDE || taken[unit]++ >= MOST_ROW_STARTS) continue;
        owners.push(unit);
        starts.push(rows.values[0][row]);
      }
    }

    let hasMinimum = false;
    let last = Number.NaN;
    const earlier = new Float64Array(set.count);
    for (const x of gridOver(starts, problem)) {
      const [, slopes] = set.probeAt(point, x);
      for (let i = 0; i < set.count; i++) {
        if (earlier[i] < 0 && slopes[i] > 0) hasMinimum = true;
        if (earlier[i] > 0 && !(slopes[i] > 0)) {
          owners.push(i);
          starts.push(last);
        }
        earlier[i] = slopes[i] || 0;
      }
      last = x;
    }

    const fresh = distinctPlaces(owners, starts, Int32Array.from(owners.keys()), SAME_MODE * resolution);
    const triedOwners = fresh.map((j) => owners[j]);
    const tried = set.select(triedOwners);
    const [found] = tried.values;
    found.set(picked(starts, fresh));
    if (tried.count) maximiseUnits(problem, tried, point, range.lo, range.hi);
    const interior = placesWhere(tried.count, (j) => tried.sides[0][j] === INSIDE);
    const distinct = distinctPlaces(triedOwners, found, interior, SAME_MODE * resolution);
    this.owners = distinct.map((j) => triedOwners[j]);
    this.initial = picked(found, distinct);
    this.each = set.select(this.owners);
    this.several = hasMinimum || this.owners.some((unit, j) => unit === this.owners[j - 1]);
  }

  /** Whether two vectors agree in the shared parameters, to within a share of a unit's standard error. */
  isNear(theta: Numbers, known: Float64Array = this.theta, share = SAME_SHARED): boolean {
    const { axes, scales } = this.problem;
    return scales.every((scale, i) => i === axes[0].lower || Math.abs(theta[i] - known[i]) <= share * scale);
  }

  /** Where the modes are at this point. Each call starts from where they were first found, so that a distant trial loses none for good. */
  follow(point: Point): Float64Array {
    const { each, problem } = this;
    if (each.count && !(this.followedTo && this.isNear(point.theta, this.followedTo, 0))) {
      const [{ range }] = problem.axes;
      each.values[0].set(this.initial);
      maximiseUnits(problem, each, point, range.lo, range.hi);
      [this.logLiks] = each.probe(point);
      this.followedTo = Float64Array.from(point.theta);
    }
    return each.values[0];
  }

  /** Gives each unit the best of the two ends and of its modes between them. It returns the total, and its slope as both ends move. */
  choose(point: Point, lo: number, hi: number): { value: number; slope: number } {
    const { set, owners } = this;
    const places = this.follow(point);
    const [{ centre, spread }] = this.problem.axes;
    const [from, to] = [lo === -Infinity ? centre - FAR * spread : lo, hi === Infinity ? centre + FAR * spread : hi];
    const [atLower, lowerSlopes] = set.probeAt(point, from);
    const [best, slopes] = [atLower.slice(), lowerSlopes.slice()];
    const [atUpper, upperSlopes] = set.probeAt(point, to);
    const [values] = set.values;
    for (let i = 0; i < set.count; i++) {
      if (Number.isNaN(best[i])) best[i] = -Infinity;
      if (atUpper[i] > best[i]) {
        best[i] = atUpper[i];
        slopes[i] = upperSlopes[i];
      } else values[i] = from;
    }
    for (let j = 0; j < owners.length; j++) {
      if (!(places[j] >= lo && places[j] <= hi && this.logLiks[j] >= best[owners[j]])) continue;
      best[owners[j]] = this.logLiks[j];
      slopes[owners[j]] = 0;
      values[owners[j]] = places[j];
    }
    let [value, slope] = [0, 0];
    for (let i = 0; i < set.count; i++) {
      const copies = set.copies ? set.copies[i] : 1;
      value += copies * best[i];
      slope += copies * slopes[i];
    }
    return { value, slope };
  }
}
