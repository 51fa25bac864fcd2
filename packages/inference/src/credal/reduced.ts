import { isZero, Jet, type Point, SymmetricMatrix } from "@thetahat/autodiff";
import type { Objective } from "../optimise/objective.ts";
import { climb, type Summit } from "./climb.ts";
import { climbBox } from "./climb-box.ts";
import { GroupJets } from "./group-jet.ts";
import { Peaks } from "./peaks.ts";
import { RowJets } from "./row-jet.ts";
import type { Setting } from "./setting.ts";
import { sprint } from "./sprint.ts";
import { MANY_ROWS, type UnitSet } from "./unit-set.ts";
import { AT_LOWER, AT_UPPER } from "./unit-term.ts";

/** The reduced objective in θ at fixed widths, with what it was made from. */
export class ReducedJet extends Jet {
  declare ends: Float64Array;
  /** The same function of the vector of ends. */
  declare inEnds: Jet;
  declare summit: Summit;
}

export interface ReducedObjective extends Objective {
  readonly widths: readonly number[];
  readonly evaluate: (theta: Float64Array) => ReducedJet;
}

const jetsBySetting = new WeakMap<Setting, RowJets | GroupJets>();

/** The log-likelihood of a set of units, each at its best value within the ends, plus the priors. */
export class Reduced {
  /** Present where a unit may have several peaks in the one varied parameter. */
  peaks: Peaks | undefined;
  /** Whether a scan has shown several tops. */
  rugged = false;
  /** Whether a sample of these rows, which are the units, has shown that each has one peak. */
  isPlain = false;
  private readonly jets: RowJets | GroupJets;
  private starts: UnitSet | undefined;

  constructor(
    readonly setting: Setting,
    readonly set: UnitSet,
  ) {
    this.jets = jetsBySetting.get(setting) ?? new (setting.term.inColumns ? RowJets : GroupJets)(setting);
    jetsBySetting.set(setting, this.jets);
  }

  /** Finds every unit's peaks anew at these shared parameters, unless it last did so close by. */
  survey(theta: Float64Array): Peaks {
    if (!this.peaks?.isNear(theta)) this.peaks = new Peaks(this.setting, this.set, theta);
    return this.peaks;
  }

  /** Leaves each unit's best values, and its sides, in the set. */
  place(ends: Float64Array, point: Point = this.setting.pointAt(ends)): Summit {
    const { setting, set } = this;
    if (setting.concave && set.placed?.ends.every((x, i) => x === ends[i])) return set.placed.summit;
    const summit = this.climbAll(ends, point);
    set.placed = { ends, summit };
    return summit;
  }

  private climbAll(ends: Float64Array, point: Point): Summit {
    const { setting, set } = this;
    const { axes } = setting;
    const sprints = setting.concave && setting.term.inColumns && set.count >= MANY_ROWS;
    axes.forEach(({ lower, upper, centre }, a) => {
      const [lo, hi, values, sides] = [ends[lower], ends[upper], set.values[a], set.sides[a]];
      const middle = Math.max(lo, Math.min(hi, centre));
      if (!set.placed || hi - lo === Infinity) values.fill(middle);
      else if (!sprints) {
        for (let i = 0; i < values.length; i++) {
          const x = values[i];
          values[i] =
            sides[i] === AT_LOWER || x < lo ? lo : sides[i] === AT_UPPER || x > hi ? hi : x >= lo ? x : middle;
        }
      }
    });
    if (axes.length > 1) {
      if (!setting.concave) this.chooseInBox(ends, point);
      return climbBox(setting, set, point, ends);
    }
    const [lo, hi] = [ends[axes[0].lower], ends[axes[0].upper]];
    if (this.peaks?.several) this.peaks.choose(point, lo, hi);
    return (sprints ? sprint : climb)(setting, set, point, lo, hi);
  }

  /** Climbs each unit from its last values and from points all over the box, and keeps the best. */
  private chooseInBox(ends: Float64Array, point: Point): void {
    const { setting, set } = this;
    const { axes } = setting;
    const shares = axes.length === 2 ? [0.05, 0.5, 0.95] : [0.1, 0.9];
    const tries = 1 + Math.min(shares.length ** axes.length, 32);
    this.starts ??= set.select(Int32Array.from({ length: set.count * tries }, (_, j) => Math.floor(j / tries)));
    const { starts } = this;
    axes.forEach(({ lower, upper, centre, spread }, a) => {
      const reach = ends[upper] - ends[lower] > 20 * spread ? 10 * spread : Infinity;
      const middle = Math.max(ends[lower], Math.min(ends[upper], centre));
      const [lo, hi] = [Math.max(ends[lower], middle - reach), Math.min(ends[upper], middle + reach)];
      for (let j = 0; j < starts.count; j++) {
        const share = shares[Math.floor(((j % tries) - 1) / shares.length ** a) % shares.length];
        starts.values[a][j] = j % tries ? lo + share * (hi - lo) : set.values[a][j / tries];
      }
    });
    climbBox(setting, starts, point, ends);
    const [heights] = starts.probe(point);
    for (let i = 0; i < set.count; i++) {
      let best = i * tries;
      for (let j = best + 1; j < (i + 1) * tries; j++)
        if (heights[j] > heights[best] + 1e-9 || Number.isNaN(heights[best])) best = j;
      for (const [a, values] of set.values.entries()) values[i] = starts.values[a][best];
    }
  }

  /** A width that spans a parameter's whole range leaves the interval nothing to choose. */
  isWhole(widths: readonly number[], a: number): boolean {
    const { lo, hi } = this.setting.axes[a].range;
    return widths[a] >= hi - lo;
  }

  endsOf(theta: Float64Array, widths: readonly number[]): Float64Array {
    const ends = new Float64Array(this.setting.space.size);
    const cleared = this.setting.likelihood.objective.lower;
    ends.set(theta);
    this.setting.axes.forEach(({ lower, upper, range }, a) => {
      if (this.isWhole(widths, a)) [ends[lower], ends[upper]] = [range.lo, range.hi];
      else
        ends[upper] =
          theta[lower] >= range.hi - widths[a] ? range.hi : Math.max(theta[lower] + widths[a], cleared[lower]);
    });
    return ends;
  }

  /** A gradient in the ends as one in θ, where each upper end moves with its lower. */
  foldedVector(vector: Float64Array, scale = 1): Float64Array {
    const { size, axes } = this.setting;
    const folded = vector.slice(0, size);
    for (const { lower, upper } of axes) folded[lower] += vector[upper];
    return scale === 1 ? folded : folded.map((x) => scale * x);
  }

  private foldInto(folded: SymmetricMatrix, matrix: SymmetricMatrix): SymmetricMatrix {
    const { size, axes } = this.setting;
    const home = (i: number): number => (i < size ? i : axes[i - size].lower);
    matrix.forEach((i, j, entry) => {
      folded.add(home(i), home(j), i !== j && home(i) === home(j) ? 2 * entry : entry);
    });
    return folded;
  }

  jetAt(ends: Float64Array): ReducedJet {
    const { setting, set } = this;
    const point = setting.pointAt(ends);
    const jet = new ReducedJet(setting.data.layout, 2);
    jet.ends = ends;
    jet.summit = this.place(ends, point);
    jet.inEnds = new Jet(setting.space, 2);
    const addPart = (part: Jet, scale: number): void => {
      jet.inEnds.value += scale * part.value;
      jet.inEnds.addSlope(part, scale);
    };
    addPart(this.jets.jet(set, point), set.scale);
    if (!isZero(setting.once)) addPart(point.jet(setting.once, 2), 1);
    jet.value = jet.inEnds.value;
    jet.gradient.set(this.foldedVector(jet.inEnds.gradient));
    this.foldInto(jet.hessian, jet.inEnds.hessian);
    return jet;
  }

  objective(widths: readonly number[]): ReducedObjective {
    const { likelihood, axes } = this.setting;
    const [lower, upper] = [likelihood.objective.lower.slice(), likelihood.objective.upper.slice()];
    axes.forEach(({ lower: at, range }, a) => {
      if (this.isWhole(widths, a)) return;
      // Where the data bound a parameter, as they do the top of a uniform, only one end has to clear them.
      lower[at] = Math.max(range.lo, lower[at] - widths[a]);
      upper[at] = Math.min(upper[at], range.hi - widths[a]);
    });
    return { lower, upper, widths, evaluate: (theta) => this.jetAt(this.endsOf(theta, widths)) };
  }

  /** Σ s sᵀ in θ, with one score a unit, where the units were last placed. */
  scoreProducts(ends: Float64Array): SymmetricMatrix {
    const { size, lead } = this.setting.data.layout;
    const products = this.jets.scoreProducts(this.set, this.setting.pointAt(ends));
    return this.foldInto(new SymmetricMatrix(size, lead), products);
  }

  /** Whether some unit's peak has become infinitely sharp, as when a scale shrinks to 0 round an exact fit. */
  hasCollapsed({ summit }: ReducedJet): boolean {
    const [{ reach }] = this.setting.axes;
    return summit.sharpest * reach ** 2 > 1e18 || summit.sharpestRelative * (32 * Number.EPSILON) ** 2 > 1;
  }
}
