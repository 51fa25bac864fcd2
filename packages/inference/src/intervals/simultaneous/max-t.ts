/**
 * The tail of the largest of some correlated normal or t statistics, which may be linearly dependent.
 *
 * Given Zⱼ = z, each other statistic is ρᵢⱼ z + Wᵢ, with W independent of z. So Zⱼ is the largest just where z passes
 * τⱼ = maxᵢ Wᵢ / (1 − ρᵢⱼ), and P(max Z > c) = Σⱼ E Φ̄(max(c, τⱼ)). One sample of the τ serves every c, and the relative
 * error stays small however far out c is. A common divisor, which makes t statistics, does not change which is largest.
 */
import { pnormOp, qnormOp } from "@thetahat/autodiff";
import { bisect } from "../../numerics/roots.ts";
import { student } from "../reference.ts";

type Matrix = readonly (readonly number[])[];

/** A statistic with less of its variance left than this is a combination of the others. */
const DEPENDENT = 1e-10;
/** A few dimensions need few points, and each point costs a step for every pair of statistics. */
const POINTS = { least: 2048, perSquaredRank: 2048, steps: 1e8 };
/** The τ are binned on this grid. Beyond its end Φ̄ underflows. */
const GRID = { end: 37, perUnit: 128 };
const BINS = 2 * GRID.end * GRID.perUnit + 1;
const DIVISOR_NODES = 200;

const upperTail = (z: number): number => pnormOp.evaluate(-z);
const placeOf = (z: number): number => (Math.max(-GRID.end, Math.min(GRID.end, z)) + GRID.end) * GRID.perUnit;

/** The columns of an L with L Lᵀ = R, as many as its rank, by Cholesky's method with pivoting. */
function factorColumns(correlation: Matrix): Float64Array[] {
  const left = correlation.map(() => 1);
  const columns: Float64Array[] = [];
  for (let most = 1; most > DEPENDENT; most = Math.max(...left)) {
    const pivot = left.indexOf(most);
    const column = Float64Array.from(correlation[pivot]);
    for (const earlier of columns) for (let i = 0; i < column.length; i++) column[i] -= earlier[i] * earlier[pivot];
    for (let i = 0; i < column.length; i++) {
      column[i] /= Math.sqrt(most);
      left[i] -= column[i] ** 2;
    }
    columns.push(column);
  }
  return columns;
}

/** The steps of Richtmyer's quasi-random sequence: the square roots of the primes. */
function richtmyerSteps(count: number): number[] {
  const primes: number[] = [];
  for (let n = 2; primes.length < count; n++) if (primes.every((prime) => n % prime)) primes.push(n);
  return primes.map(Math.sqrt);
}

/** The distribution of the τ on the grid, with a total mass of 1 for each statistic. */
function thresholdMasses(correlation: Matrix, isTwoSided: boolean, poll: () => void): Float64Array {
  const size = correlation.length;
  const columns = factorColumns(correlation);
  const steps = richtmyerSteps(columns.length);
  const points = Math.max(
    POINTS.least,
    Math.min(POINTS.perSquaredRank * columns.length ** 2, Math.floor(POINTS.steps / size ** 2)),
  );
  // τⱼ − Zⱼ = maxᵢ (Zᵢ − Zⱼ) / (1 − ρᵢⱼ), where two sides add each −Zᵢ to the rivals, Zⱼ's own mirror image included.
  const reciprocals = (sign: number): Float64Array[] =>
    correlation.map((row) => Float64Array.from(row, (rho) => 1 / (1 - sign * rho)));
  const [ofSame, ofMirrored] = [reciprocals(1), isTwoSided ? reciprocals(-1) : undefined];
  const [masses, z] = [new Float64Array(BINS + 1), new Float64Array(size)];
  for (let point = 0; point < points; point++) {
    if (point % 64 === 0) poll();
    z.fill(0);
    for (const [k, column] of columns.entries()) {
      const normal = qnormOp.evaluate(((point + 0.5) * steps[k]) % 1);
      for (let i = 0; i < size; i++) z[i] += normal * column[i];
    }
    for (let j = 0; j < size; j++) {
      const [same, mirrored, own] = [ofSame[j], ofMirrored?.[j], z[j]];
      let excess = -Infinity;
      for (let i = 0; i < size; i++) if (i !== j) excess = Math.max(excess, (z[i] - own) * same[i]);
      if (mirrored) for (let i = 0; i < size; i++) excess = Math.max(excess, (-z[i] - own) * mirrored[i]);
      const place = placeOf(own + excess);
      const bin = Math.floor(place);
      masses[bin] += (bin + 1 - place) / points;
      masses[bin + 1] += (place - bin) / points;
    }
  }
  return masses;
}

export class MaxT {
  private readonly size: number;
  /** For each node of the grid, the mass up to it, and Σ mass · Φ̄(τ) above it. */
  private readonly below = new Float64Array(BINS);
  private readonly above = new Float64Array(BINS);

  /** `poll` may throw, to cancel. */
  constructor(correlation: Matrix, isTwoSided: boolean, poll: () => void = () => {}) {
    const isSame = (rho: number): boolean => (isTwoSided ? Math.abs(rho) : rho) > 1 - DEPENDENT;
    const distinct = [...correlation.keys()].filter((i) => !correlation[i].slice(0, i).some(isSame));
    this.size = distinct.length;
    if (this.size < 2) return;
    const masses = thresholdMasses(
      distinct.map((i) => distinct.map((j) => correlation[i][j])),
      isTwoSided,
      poll,
    );
    for (let bin = 0; bin < BINS; bin++) this.below[bin] = (this.below[bin - 1] ?? 0) + masses[bin];
    for (let bin = BINS - 1; bin > 0; bin--)
      this.above[bin - 1] = this.above[bin] + (masses[bin] && masses[bin] * upperTail(bin / GRID.perUnit - GRID.end));
  }

  /** How many times likelier the largest is to pass c than any one is: from 1 to Bonferroni's count. */
  multiplicity(c: number, df = Infinity): number {
    if (this.size < 2) return 1;
    let [ofLargest, ofOne] = [0, 0];
    for (const [divisor, weight] of divisorNodes(c, df)) {
      const [tail, bin] = [upperTail(c * divisor), Math.floor(placeOf(c * divisor))];
      ofLargest += weight * (this.below[bin] * tail + this.above[bin]);
      ofOne += weight * tail;
    }
    return Math.max(1, Math.min(this.size, ofLargest / ofOne || this.size));
  }

  /** The tail that each statistic may have, so that the largest has this one. */
  tailOfEach(tail: number, df = Infinity): number {
    const reference = student(df);
    if (this.size < 2) return tail;
    const isPast = (c: number): boolean => this.multiplicity(c, df) * reference.tail(c) < tail;
    const [, c] = bisect(isPast, [reference.critical(tail), reference.critical(tail / this.size)], 1e-7);
    return reference.tail(c);
  }
}

/** A trapezoid rule in log S for S² = χ²/df, with weights up to a factor. It covers the values of S that matter to P(Z > cS). */
function divisorNodes(c: number, df: number): [divisor: number, weight: number][] {
  if (df === Infinity) return [[1, 1]];
  const centre = -0.5 * Math.log1p(Math.max(c, 0) ** 2 / df);
  const spread = 6 / Math.sqrt(2 * df);
  const [from, to] = [centre - spread - 20 / df, centre + Math.min(spread, 5)];
  const logDensity = (u: number): number => df * (u - Math.expm1(2 * u) / 2);
  return Array.from({ length: DIVISOR_NODES }, (_, i) => {
    const u = from + ((to - from) * i) / (DIVISOR_NODES - 1);
    return [Math.exp(u), Math.exp(logDensity(u) - logDensity(centre))];
  });
}
