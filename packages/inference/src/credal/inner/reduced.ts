import { Jet, type Point, SymmetricMatrix } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Objective } from "../../optimise/objective.ts";
import { sumOfTargets } from "../../optimise/sum-of-targets.ts";
import { TIE } from "../outer/ascend.ts";
import type { CredalProblem } from "../problem/problem.ts";
import { MANY_ROWS, type UnitSet } from "../problem/unit-set.ts";
import { AT_LOWER, AT_UPPER } from "../problem/unit-term.ts";
import { GroupJets } from "./group-jet.ts";
import { maximiseInBox } from "./maximise-in-box.ts";
import { maximiseInKernel } from "./maximise-in-kernel.ts";
import { type InnerResult, maximiseUnits } from "./maximise-units.ts";
import { RowJets } from "./row-jet.ts";
import { UnitModes } from "./unit-modes.ts";

/** The reduced objective in θ at fixed widths, with what it was made from. */
export interface ReducedJet extends Jet {
  ends: Float64Array;
  /** The same function of the vector of ends. */
  inEnds: Jet;
  inner: InnerResult;
}

export interface ReducedObjective extends Objective {
  readonly widths: readonly number[];
  readonly evaluate: (theta: Float64Array) => ReducedJet;
}

const jetsByProblem = new WeakMap<CredalProblem, RowJets | GroupJets>();

/** The log-likelihood of a set of units, each at its best value within the ends, plus the priors. */
export class Reduced {
  /** Present where a unit may have several modes in the one varied parameter. */
  modes: UnitModes | undefined;
  /** Whether a scan has shown several local maxima. */
  multimodal = false;
  /** Whether a sample of these rows, which are the units, has shown that each has one mode. */
  unitsAreUnimodal = false;
  private readonly jets: RowJets | GroupJets;
  private starts: UnitSet | undefined;

  constructor(
    readonly problem: CredalProblem,
    readonly set: UnitSet,
  ) {
    this.jets = cached(jetsByProblem, problem, () => new (problem.term.inColumns ? RowJets : GroupJets)(problem));
  }

  /** Finds every unit's modes anew at these shared parameters, unless it last did so close by. */
  findModes(theta: Float64Array): UnitModes {
    if (!this.modes?.isNear(theta)) this.modes = new UnitModes(this.problem, this.set, theta);
    return this.modes;
  }

  /** Leaves each unit's best values, and its sides, in the set. */
  place(ends: Float64Array, point: Point = this.problem.pointAt(ends)): InnerResult {
    const { problem, set } = this;
    if (problem.concave && set.placed?.ends.every((x, i) => x === ends[i])) return set.placed.inner;
    const inner = this.maximiseEach(ends, point);
    set.placed = { ends, inner };
    return inner;
  }

  /** The same, with the modes found anew if the shared parameters have moved since the last scan. */
  placeAfresh(ends: Float64Array): void {
    const { concave, axes, size } = this.problem;
    if (!concave && axes.length === 1 && !this.unitsAreUnimodal) this.findModes(ends.slice(0, size));
    this.place(ends);
  }

  private maximiseEach(ends: Float64Array, point: Point): InnerResult {
    const { problem, set } = this;
    const { axes } = problem;
    const inKernel = problem.concave && problem.term.inColumns && set.count >= MANY_ROWS;
    axes.forEach(({ lower, upper, centre }, a) => {
      const [lo, hi, values, sides] = [ends[lower], ends[upper], set.values[a], set.sides[a]];
      const middle = Math.max(lo, Math.min(hi, centre));
      if (!set.placed || hi - lo === Infinity) values.fill(middle);
      else if (!inKernel) {
        for (let i = 0; i < values.length; i++) {
          const x = values[i];
          values[i] =
            sides[i] === AT_LOWER || x < lo ? lo : sides[i] === AT_UPPER || x > hi ? hi : x >= lo ? x : middle;
        }
      }
    });
    if (axes.length > 1) {
      if (!problem.concave) this.chooseInBox(ends, point);
      return maximiseInBox(problem, set, point, ends);
    }
    const [lo, hi] = [ends[axes[0].lower], ends[axes[0].upper]];
    if (this.modes?.several) this.modes.choose(point, lo, hi);
    return (inKernel ? maximiseInKernel : maximiseUnits)(problem, set, point, lo, hi);
  }

  /** Maximises each unit from its last values and from points all over the box, and keeps the best. */
  private chooseInBox(ends: Float64Array, point: Point): void {
    const { problem, set } = this;
    const { axes } = problem;
    const shares = axes.length === 2 ? [0.05, 0.5, 0.95] : [0.1, 0.9];
    const tries = 1 + Math.min(shares.length ** axes.length, 32);
    this.starts ??= set.select(Int32Array.from({ length: set.count * tries }, (_, j) => Math.floor(j / tries)));
    const { starts } = this;
    axes.forEach(({ lower, upper, centre, spread }, a) => {
      const halfWidth = ends[upper] - ends[lower] > 20 * spread ? 10 * spread : Infinity;
      const middle = Math.max(ends[lower], Math.min(ends[upper], centre));
      const [lo, hi] = [Math.max(ends[lower], middle - halfWidth), Math.min(ends[upper], middle + halfWidth)];
      for (let j = 0; j < starts.count; j++) {
        const share = shares[Math.floor(((j % tries) - 1) / shares.length ** a) % shares.length];
        starts.values[a][j] = j % tries ? lo + share * (hi - lo) : set.values[a][j / tries];
      }
    });
    maximiseInBox(problem, starts, point, ends);
    const [logLiks] = starts.probe(point);
    for (let i = 0; i < set.count; i++) {
      let best = i * tries;
      for (let j = best + 1; j < (i + 1) * tries; j++)
        if (logLiks[j] > logLiks[best] + TIE || Number.isNaN(logLiks[best])) best = j;
      for (const [a, values] of set.values.entries()) values[i] = starts.values[a][best];
    }
  }

  /** A width that spans a parameter's whole range leaves the interval nothing to choose. */
  isWhole(widths: readonly number[], a: number): boolean {
    const { lo, hi } = this.problem.axes[a].range;
    return widths[a] >= hi - lo;
  }

  endsOf(theta: Float64Array, widths: readonly number[]): Float64Array {
    const ends = new Float64Array(this.problem.space.size);
    const cleared = this.problem.likelihood.objective.lower;
    ends.set(theta);
    this.problem.axes.forEach(({ lower, upper, range }, a) => {
      if (this.isWhole(widths, a)) [ends[lower], ends[upper]] = [range.lo, range.hi];
      else if (theta[lower] >= range.hi - widths[a]) ends[upper] = range.hi;
      else ends[upper] = Math.max(theta[lower] + widths[a], cleared[lower]);
    });
    return ends;
  }

  /** A gradient in the ends as one in θ, where each upper end moves with its lower. */
  foldedVector(vector: Float64Array): Float64Array {
    const { size, axes } = this.problem;
    const folded = vector.slice(0, size);
    for (const { lower, upper } of axes) folded[lower] += vector[upper];
    return folded;
  }

  private foldInto(folded: SymmetricMatrix, matrix: SymmetricMatrix): SymmetricMatrix {
    const { inTheta } = this.problem;
    matrix.forEach((i, j, entry) => {
      folded.add(inTheta[i], inTheta[j], i !== j && inTheta[i] === inTheta[j] ? 2 * entry : entry);
    });
    return folded;
  }

  jetAt(ends: Float64Array): ReducedJet {
    const { problem, set } = this;
    const point = problem.pointAt(ends);
    const inner = this.place(ends, point);
    const units = (): Jet => this.jets.jet(set, point);
    const inEnds = sumOfTargets(problem.space, [
      [units, set.scale],
      [problem.once, 1],
    ])(ends, 2);
    const jet = new Jet(problem.data.layout, 2);
    jet.value = inEnds.value;
    jet.gradient.set(this.foldedVector(inEnds.gradient));
    this.foldInto(jet.hessian, inEnds.hessian);
    return Object.assign(jet, { ends, inEnds, inner });
  }

  objective(widths: readonly number[]): ReducedObjective {
    const { likelihood, axes } = this.problem;
    const [lower, upper] = [likelihood.objective.lower.slice(), likelihood.objective.upper.slice()];
    axes.forEach(({ lower: at, range }, a) => {
      if (this.isWhole(widths, a)) return;
      // Where the data bound a parameter, as they do the upper limit of a uniform, only one end has to clear them.
      lower[at] = Math.max(range.lo, lower[at] - widths[a]);
      upper[at] = Math.min(upper[at], range.hi - widths[a]);
    });
    return { lower, upper, widths, evaluate: (theta) => this.jetAt(this.endsOf(theta, widths)) };
  }

  /** Σ s sᵀ in θ, with one score a unit. */
  scoreProducts(ends: Float64Array): SymmetricMatrix {
    const { size, lead } = this.problem.data.layout;
    this.placeAfresh(ends);
    const inEnds = this.jets.scoreProducts(this.set, this.problem.pointAt(ends));
    return this.foldInto(new SymmetricMatrix(size, lead), inEnds);
  }
}
