/**
 * The tail of the largest of some correlated normal or t statistics, which may be linearly dependent.
 *
 * Given Zⱼ = z, each other statistic is ρᵢⱼ z + Wᵢ, with W independent of z. So Zⱼ is the largest just where z passes
 * τⱼ = maxᵢ Wᵢ / (1 − ρᵢⱼ), and P(max Z > c) = Σⱼ E Φ̄(max(c, τⱼ)). One sample of the τ serves every c, and the relative
 * error stays small however far out c is. A common divisor, which makes t statistics, does not change which is largest.
 * Where that chance is near 1, the plain share of the sample whose largest passes c is the more precise, and takes over.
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

/** Shares a mass between the two nodes round z. */
function deposit(masses: Float64Array, z: number, mass: number): void {
  const place = placeOf(z);
  const bin = Math.floor(place);
  masses[bin] += (bin + 1 - place) * mass;
  masses[bin + 1] += (place - bin) * mass;
}

/** Distributions on the grid: of the τ, with a total mass of 1 for each statistic, and of the largest statistic. */
function sampledMasses(
  correlation: Matrix,
  isTwoSided: boolean,
  poll: () => void,
): { masses: Float64Array; largest: Float64Array } {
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
  const [masses, largest, z] = [new Float64Array(BINS + 1), new Float64Array(BINS + 1), new Float64Array(size)];
  for (let point = 0; point < points; point++) {
    if (point % 64 === 0) poll();
    z.fill(0);
    for (const [k, column] of columns.entries()) {
      const normal = qnormOp.evaluate(((point + 0.5) * steps[k]) % 1);
      for (let i = 0; i < size; i++) z[i] += normal * column[i];
    }
    let most = -Infinity;
    for (let j = 0; j < size; j++) {
      const [same, mirrored, own] = [ofSame[j], ofMirrored?.[j], z[j]];
      let excess = -Infinity;
      for (let i = 0; i < size; i++) if (i !== j) excess = Math.max(excess, (z[i] - own) * same[i]);
      if (mirrored) for (let i = 0; i < size; i++) excess = Math.max(excess, (-z[i] - own) * mirrored[i]);
      deposit(masses, own + excess, 1 / points);
      most = Math.max(most, mirrored ? Math.abs(own) : own);
    }
    deposit(largest, most, 1 / points);
  }
  return { masses, largest };
}

export class MaxT {
  private readonly size: number;
  /** For each node of the grid, the mass up to it, and Σ mass · Φ̄(τ) above it. */
  private readonly below = new Float64Array(BINS);
  private readonly above = new Float64Array(BINS);
  /** The share of the sample whose largest passes each node. */
  private readonly passing = new Float64Array(BINS + 1);

  /** `poll` may throw, to cancel. */
  constructor(
    correlation: Matrix,
    private readonly isTwoSided: boolean,
    poll: () => void = () => {},
  ) {
    const isSame = (rho: number): boolean => (isTwoSided ? Math.abs(rho) : rho) > 1 - DEPENDENT;
    const distinct = [...correlation.keys()].filter((i) => !correlation[i].slice(0, i).some(isSame));
    this.size = distinct.length;
    if (this.size < 2) return;
    const { masses, largest } = sampledMasses(
      distinct.map((i) => distinct.map((j) => correlation[i][j])),
      isTwoSided,
      poll,
    );
    for (let bin = 0; bin < BINS; bin++) this.below[bin] = (this.below[bin - 1] ?? 0) + masses[bin];
    for (let bin = BINS - 1; bin > 0; bin--)
      this.above[bin - 1] = this.above[bin] + (masses[bin] && masses[bin] * upperTail(bin / GRID.perUnit - GRID.end));
    for (let bin = BINS - 1; bin >= 0; bin--)
      this.passing[bin] = this.passing[bin + 1] + (largest[bin] + largest[bin + 1]) / 2;
  }

  /** P(max Z > c), or with two sides half of P(max |Z| > c). */
  private tailOfLargest(c: number): number {
    const place = placeOf(c);
    const bin = Math.floor(place);
    const conditional = this.below[bin] * upperTail(c) + this.above[bin];
    const share = this.passing[bin] + (place - bin) * (this.passing[bin + 1] - this.passing[bin]);
    // The share is exact at 1, and its relative error grows without limit towards 0.
    return conditional + share ** 2 * (share / (this.isTwoSided ? 2 : 1) - conditional);
  }

  /** How many times likelier the largest is to pass c than any one is: from 1 to Bonferroni's count. */
  multiplicity(c: number, df = Infinity): number {
    if (this.size < 2) return 1;
    let [ofLargest, ofOne] = [0, 0];
    for (const [divisor, weight] of divisorNodes(c, df)) {
      ofLargest += weight * this.tailOfLargest(c * divisor);
      ofOne += weight * upperTail(c * divisor);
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
