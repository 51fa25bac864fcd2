import { TIE } from "../outer/ascend.ts";
import { Fitter } from "../outer/fitter.ts";
import { type Fit, hasMaximum, penaltyOf } from "../outer/resolve.ts";
import type { CredalProblem } from "../problem/problem.ts";
import { spanOf } from "../problem/shape.ts";
import { picked, placesWhere, type UnitSet } from "../problem/unit-set.ts";
import { AT_LOWER, AT_UPPER } from "../problem/unit-term.ts";
import { penalisedWidth } from "./penalty.ts";

const FOLDS = 10;
const CANDIDATES = 21;
/** What rounding leaves of a fractional weight that is wholly in one fold. */
const NO_COPIES = 1e-12;
/** Rows that one pass scores, counting each once for every value that it is scored at. */
const ROWS_A_PASS = 16_384;
/** Past this many pairs of a held-out row and a training value, the values are summarised. */
const MOST_PAIRS = 300_000;

export interface Candidate {
  width: number;
  /** The penalty that gives this width on all the data; `null` if the width has no maximum. */
  penalty: number | null;
  /** −∞ if some fold has no maximum. */
  score: number;
}

export interface CrossValidation {
  /** What each fold was fitted with. */
  of: "width" | "penalty";
  candidates: Candidate[];
  /** The place of the chosen candidate. */
  best: number;
}

interface Atoms {
  values: number[];
  weights: number[];
}

/** Each bin of values as two, with the same mean and variance. A bin is a quarter of a unit's standard error wide. */
function summarised({ values, weights }: Atoms, resolution: number): Atoms {
  const { lo, hi } = spanOf(values);
  const count = Math.min(Math.max(Math.ceil((4 * (hi - lo)) / resolution), 8), 256);
  const bins = Array.from({ length: count }, () => ({ weight: 0, sum: 0, squares: 0 }));
  values.forEach((x, j) => {
    const bin = bins[Math.min(count - 1, Math.floor((count * (x - lo)) / (hi - lo)) || 0)];
    bin.weight += weights[j];
    bin.sum += weights[j] * (x - lo);
    bin.squares += weights[j] * (x - lo) ** 2;
  });
  const used = bins.filter(({ weight }) => weight > 0);
  const pairs = used.flatMap(({ weight, sum, squares }) => {
    const sd = Math.sqrt(Math.max(0, squares / weight - (sum / weight) ** 2));
    return [-sd, sd].map((offset) => Math.max(lo, Math.min(hi, lo + sum / weight + offset)));
  });
  return { values: pairs, weights: used.flatMap(({ weight }) => [weight / 2, weight / 2]) };
}

class Fold {
  readonly training: Fitter;
  private readonly weights: Float64Array;
  /** The held-out units, `repeats` times over. */
  private readonly heldOut: UnitSet;
  private readonly repeats: number;

  /** `shares` says how many of each unit's copies are in this fold. */
  constructor(
    private readonly problem: CredalProblem,
    shares: Float64Array,
  ) {
    const { all } = problem;
    const rest = shares.map((share, i) => (all.copies?.[i] ?? 1) - share);
    const [kept, left] = [rest, shares].map((counts) => placesWhere(all.count, (i) => counts[i] > NO_COPIES));
    this.training = new Fitter(problem, all.select(kept, all.copies && picked(rest, kept)));
    this.weights = picked(shares, left);
    const rows = (all.frame.rows * left.length) / all.count;
    this.repeats = Math.max(1, Math.min(Math.ceil(kept.length / 4), Math.floor(ROWS_A_PASS / rows)));
    this.heldOut = all.select(Int32Array.from({ length: this.repeats * left.length }, (_, j) => left[j % left.length]));
  }

  /** The values of the training units that depend on the varied parameter. */
  private atomsOf(fit: Fit): Atoms {
    const { set } = this.training;
    const [{ lower, upper, resolution }] = this.problem.axes;
    this.training.reduced.placeAfresh(fit.ends);
    let inside: Atoms = { values: [], weights: [] };
    const atEnds = [0, 0];
    for (let i = 0; i < set.count; i++) {
      if (set.flat?.[i]) continue;
      const [side, weight] = [set.sides[0][i], set.copies?.[i] ?? 1];
      if (side === AT_LOWER || side === AT_UPPER) atEnds[+(side === AT_UPPER)] += weight;
      else {
        inside.values.push(set.values[0][i]);
        inside.weights.push(weight);
      }
    }
    const pairs = (inside.values.length * this.heldOut.frame.rows) / this.repeats;
    if (pairs > MOST_PAIRS && inside.values.length > 512) inside = summarised(inside, resolution);
    return { values: [fit.ends[lower], fit.ends[upper], ...inside.values], weights: [...atEnds, ...inside.weights] };
  }

  /** Σⱼ log( mean over training units i of exp ℓⱼ(θᵢ, ψ) ) */
  score(fit: Fit): number {
    if (!hasMaximum(fit)) return -Infinity;
    const { heldOut, repeats } = this;
    const { values, weights } = this.atomsOf(fit);
    const count = this.weights.length;
    const point = this.problem.pointAt(fit.ends);
    const largest = new Float64Array(count).fill(-Infinity);
    const sums = new Float64Array(count);
    for (let from = 0; from < values.length; from += repeats) {
      const used = Math.min(repeats, values.length - from);
      for (let r = 0; r < used; r++) heldOut.values[0].fill(values[from + r], r * count, (r + 1) * count);
      const [logLiks] = heldOut.probe(point);
      for (let r = 0; r < used; r++) {
        const weight = weights[from + r];
        for (let j = 0; weight > 0 && j < count; j++) {
          const logLik = logLiks[r * count + j];
          if (logLik > largest[j]) {
            sums[j] = sums[j] * Math.exp(largest[j] - logLik) + weight;
            largest[j] = logLik;
          } else if (logLik > -Infinity) sums[j] += weight * Math.exp(logLik - largest[j]);
        }
      }
    }
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    const score = sums.reduce((sum, x, j) => sum + this.weights[j] * (largest[j] + Math.log(x / total)), 0);
    return Number.isNaN(score) ? -Infinity : score;
  }
}

/** Unit j is in fold j mod 10, and a row of weight w is w units in a row. */
function sharesOf({ count, copies }: UnitSet, fold: number): Float64Array {
  const upTo = (units: number): number => Math.floor(units / FOLDS) + Math.max(0, Math.min(1, (units % FOLDS) - fold));
  const shares = new Float64Array(count);
  for (let i = 0, before = 0; i < count; i++) {
    const after = before + (copies ? copies[i] : 1);
    shares[i] = upTo(after) - upTo(before);
    before = after;
  }
  return shares;
}

export function crossValidate(fitter: Fitter, elbow: number, of: CrossValidation["of"]): CrossValidation {
  const { problem } = fitter;
  const candidates = Array.from({ length: elbow > 0 ? CANDIDATES : 1 }, (_, k): Candidate => {
    const width = (k * elbow) / 10;
    const fit = fitter.at(width);
    const penalty = hasMaximum(fit) ? penaltyOf(fit) : null;
    return { width, penalty, score: of === "penalty" && penalty === null ? -Infinity : 0 };
  });
  for (let f = 0; f < FOLDS; f++) {
    const shares = sharesOf(problem.all, f);
    if (!shares.some((share) => share > 0)) continue;
    const fold = new Fold(problem, shares);
    for (const [k, candidate] of candidates.entries()) {
      if (candidate.score === -Infinity) continue;
      problem.watch.enter("cross-validating", (f + k / CANDIDATES) / FOLDS);
      const width = of === "width" ? candidate.width : penalisedWidth(fold.training, candidate.penalty as number);
      candidate.score += width === undefined ? -Infinity : fold.score(fold.training.at(width));
    }
  }
  const best = Math.max(...candidates.map(({ score }) => score));
  return { of, candidates, best: candidates.findIndex(({ score }) => score >= best - TIE * (1 + Math.abs(best))) };
}
