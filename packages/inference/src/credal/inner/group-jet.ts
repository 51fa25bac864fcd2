/** The derivatives of the reduced log-likelihood when units are groups of rows, or several parameters vary. */
import {
  cutAtPredictors,
  Jet,
  type ParameterSpace,
  type Point,
  RowSum,
  requireRoom,
  type Source,
  type SymmetricMatrix,
  scoresByGroup,
} from "@thetahat/autodiff";
import { outerProducts } from "../../likelihood/covariance/score-products.ts";
import type { CredalProblem } from "../problem/problem.ts";
import { UnitPoint, type UnitSet } from "../problem/unit-set.ts";
import { AT_LOWER, AT_UPPER, INSIDE } from "../problem/unit-term.ts";

/** Once the units are profiled out, a curvature or a squared gradient below this share of the whole curvature is rounding. */
const CANCELLED = 1e-11;

/** A jet in the ends, with further positions for the values of inside units, whose derivatives it keeps unit by unit. */
class UnitJet extends Jet {
  private readonly slopes: Float64Array;
  private readonly blocks: Float64Array;
  /** For each unit's value in turn, its mixed derivatives with the ends. */
  readonly crosses: Float64Array;
  private readonly size: number;

  constructor(
    space: ParameterSpace,
    private readonly units: number,
    private readonly axes: number,
  ) {
    super(space, 2);
    this.size = space.size;
    this.slopes = new Float64Array(units * axes);
    this.blocks = new Float64Array(units * axes * axes);
    this.crosses = new Float64Array(requireRoom(units * axes * space.size));
  }

  override addSlope(source: Source, slope: number): void {
    if (typeof source === "number" && source >= this.size) this.slopes[source - this.size] += slope;
    else super.addSlope(source, slope);
  }

  override addCurvature(a: Source, b: Source, curvature: number): void {
    const { size, axes } = this;
    const first = typeof a === "number" ? a - size : -1;
    const second = typeof b === "number" ? b - size : -1;
    if (first < 0 && second < 0) super.addCurvature(a, b, curvature);
    else if (first >= 0 && second >= 0) {
      this.blocks[first * axes + (second % axes)] += curvature;
      this.blocks[second * axes + (first % axes)] += curvature;
    } else {
      const other = first < 0 ? a : b;
      const at = Math.max(first, second) * size;
      if (typeof other !== "number")
        for (let i = 0; i < size; i++) this.crosses[at + i] += curvature * other.gradient[i];
      else if (other >= 0) this.crosses[at + other] += curvature;
    }
  }

  /** Profiles out the inside units' values: the Schur complement of the units' blocks, by symmetric elimination. */
  eliminate(): this {
    const { size, axes, slopes, blocks, crosses, gradient, hessian } = this;
    const gross = gradient.map((_, i) => Math.abs(hessian.diagonal(i)));
    const used = new Int32Array(size);
    const own = blocks.slice();
    for (let at = 0; at < this.units * axes; at++) {
      const a = at % axes;
      const pivot = blocks[at * axes + a];
      if (!(pivot < -CANCELLED * Math.abs(own[at * axes + a]))) continue;
      for (let i = 0, count = 0; i < size; i++) {
        const share = crosses[at * size + i] / pivot;
        if (share === 0) continue;
        used[count++] = i;
        gradient[i] -= share * slopes[at];
        for (let n = 0; n < count; n++) hessian.add(i, used[n], -share * crosses[at * size + used[n]]);
      }
      for (let later = at + 1; later % axes; later++) {
        const share = blocks[later * axes + a] / pivot;
        slopes[later] -= share * slopes[at];
        for (let b = 0; b < axes; b++) blocks[later * axes + b] -= share * blocks[at * axes + b];
        for (let i = 0; i < size; i++) crosses[later * size + i] -= share * crosses[at * size + i];
      }
    }
    const kept = gross.map((before, i) => +!(Math.abs(hessian.diagonal(i)) < CANCELLED * before));
    if (kept.includes(0)) hessian.data.set(hessian.scaled(kept).data);
    // A gradient can outlast its curvature, as where the rows that remain are in the linear part of Huber's loss.
    for (let i = 0; i < size; i++) if (!kept[i] && gradient[i] ** 2 < CANCELLED * gross[i]) gradient[i] = 0;
    return this;
  }
}

export class GroupJets {
  private readonly sum: RowSum;

  constructor(private readonly problem: CredalProblem) {
    const { roots, predictors } = cutAtPredictors([problem.term.counted]);
    const varying = predictors.filter(({ variable }) => variable !== problem.term.copies);
    this.sum = RowSum.of(varying, roots[0], 2);
  }

  /** In the vector of ends, with the units placed. */
  jet(set: UnitSet, point: Point): Jet {
    const { space, axes } = this.problem;
    const jet = new UnitJet(space, set.count, axes.length);
    const placed = this.pointOf(set, point, (unit, a) => space.size + unit * axes.length + a);
    this.sum.addTo(jet, placed, point.sources(this.sum.inputs, 2));
    return jet.eliminate();
  }

  /** Σ s sᵀ over the units, in the vector of ends. */
  scoreProducts(set: UnitSet, point: Point): SymmetricMatrix {
    const { term, space } = this.problem;
    const { count, copies, frame } = set;
    requireRoom(count * space.size);
    const placed = this.pointOf(set, point, () => -1);
    const scores = scoresByGroup(placed, term.counted, count, frame.column(term.index));
    // A row that stands for w units has the score w·s, and must add w·s sᵀ.
    if (copies) for (let at = 0; at < scores.length; at++) scores[at] /= Math.sqrt(copies[Math.floor(at / space.size)]);
    return outerProducts(scores, space.size);
  }

  /** A unit at an end takes that end's position. The number of its copies is no parameter, and has none. */
  private pointOf(set: UnitSet, point: Point, insideAt: (unit: number, axis: number) => number): UnitPoint {
    const { space, axes, term } = this.problem;
    const tables = axes.map(({ lower, upper }, a) => {
      const table = new Int32Array(set.count);
      for (let unit = 0; unit < set.count; unit++) {
        const side = set.sides[a][unit];
        table[unit] = side === AT_LOWER ? lower : side === AT_UPPER ? upper : side === INSIDE ? insideAt(unit, a) : -1;
      }
      return table;
    });
    const tableOf: ParameterSpace["tableOf"] = (gathered) => {
      if (gathered === term.copies) return new Int32Array(set.count).fill(-1);
      return tables[term.values.indexOf(gathered)] ?? space.tableOf(gathered);
    };
    return new UnitPoint(set, point, { ...space, tableOf });
  }
}
