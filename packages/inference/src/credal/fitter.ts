import type { SymmetricMatrix } from "@thetahat/autodiff";
import { type Maximum, withHeld } from "../optimise/diagnose/maximum.ts";
import { jetOf, type Summited, type Trend, trendOf } from "./ascend.ts";
import { type Effort, explore, inBounds } from "./explore.ts";
import { Reduced, type ReducedObjective } from "./reduced.ts";
import { type Fit, resolved, unboundedFit } from "./resolve.ts";
import { ROUNDINGS, withoutSmoothing } from "./rounding.ts";
import type { Setting } from "./setting.ts";
import { MANY_ROWS, type UnitSet } from "./unit-set.ts";
import { AT_LOWER, AT_UPPER } from "./unit-term.ts";

const SAMPLED_FROM = 20_000;

/** Fits one set of units at any widths. Each fit starts from the nearest that it has made. */
export class Fitter {
  readonly reduced: Reduced;
  private readonly fits = new Map<number, Fit>();
  private readonly trends: (Trend & { width: number; ends: Float64Array })[] = [];
  private readonly held: Uint8Array;
  private sample: Fitter | undefined;
  private bottomless: boolean | undefined;
  private unconstrained: Summited | undefined;

  /** With `holding`, the shared parameters stay at the ordinary fit. */
  constructor(
    readonly setting: Setting,
    readonly set: UnitSet = setting.all,
    private readonly holding = false,
  ) {
    this.reduced = new Reduced(setting, set);
    this.held = new Uint8Array(setting.size).fill(+holding);
    for (const { lower } of setting.axes) this.held[lower] = 0;
  }

  /** The fit that is reported, for which no effort is spared. */
  best(widths: readonly number[]): Fit {
    return this.fitAt(widths, { thorough: true, hasty: false });
  }

  /** One of many fits with one varied parameter. */
  at(width: number): Fit {
    const fit = this.fits.get(width) ?? this.fitAt([width], { thorough: false, hasty: true });
    this.fits.set(width, fit);
    return fit;
  }

  /** The top when every unit has whatever value it likes. Only its value, and whether it has one, mean anything. */
  free(): Summited {
    this.unconstrained ??= this.topAt([Infinity], { thorough: false, hasty: false });
    return this.unconstrained;
  }

  /** Leaves each unit's values and sides at this fit in the set. */
  place({ ends }: Pick<Fit, "ends">): void {
    const { reduced, setting } = this;
    if (!setting.concave && setting.axes.length === 1 && !reduced.isPlain) reduced.survey(ends.slice(0, setting.size));
    reduced.place(ends);
  }

  /** Σ s sᵀ in θ, with one score a unit. */
  scoreProducts({ iterate }: Maximum): SymmetricMatrix {
    const { ends } = jetOf(iterate);
    this.place({ ends });
    return this.reduced.scoreProducts(ends);
  }

  /** The same as `spans`, with no pass over the rows where both ends are known to hold units. */
  intervals(fit: Fit): [number, number][] {
    const { ends, slack } = fit;
    return slack.includes(true)
      ? this.spans(fit)
      : this.setting.axes.map(({ lower, upper }) => [ends[lower], ends[upper]]);
  }

  /** The least and the greatest value of each varied parameter among the units that depend on it. */
  spans({ ends }: Pick<Fit, "ends">): [number, number][] {
    const { set, setting } = this;
    this.place({ ends });
    return setting.axes.map(({ lower, upper, flat: flatInAll }, a) => {
      const [values, sides, flat] = [set.values[a], set.sides[a], set === setting.all ? flatInAll : set.flat];
      let [least, most] = [Infinity, -Infinity];
      for (let i = 0; i < set.count; i++) {
        if (flat?.[i]) continue;
        const x = sides[i] === AT_LOWER ? ends[lower] : sides[i] === AT_UPPER ? ends[upper] : values[i];
        if (x < least) least = x;
        if (x > most) most = x;
      }
      return [least, most];
    });
  }

  private fitAt(widths: readonly number[], effort: Effort): Fit {
    const top = this.topAt(widths, effort);
    const isUnbounded = top.unbounded || (widths[0] > 0 && this.hasBottomlessUnit());
    if (isUnbounded) return unboundedFit(top);
    return resolved(this.reduced, top, (others) => this.topAt(others, { ...effort, thorough: false }));
  }

  /**
   * Whether the shared parameters can fit the smallest unit exactly while its own value runs to an end of its range, as
   * when a scale varies by row. Any positive width then allows that, however far it is from where ascents lead.
   */
  private hasBottomlessUnit(): boolean {
    const { setting, set, holding } = this;
    const [{ range, centre }, other] = setting.axes;
    if (holding || other || setting.concave || setting.size < 2 || (range.lo === -Infinity && range.hi === Infinity))
      return false;
    if (this.bottomless === undefined) {
      const alone = new Fitter(setting, set.smallest());
      const top = alone.set.frame.rows < setting.size ? alone.free() : undefined;
      if (top?.unbounded) alone.reduced.place(jetOf(top.iterate).ends);
      const isAt = (end: number): boolean => Math.abs(alone.set.values[0][0] - end) < 1e-6 * Math.abs(centre - end);
      this.bottomless = top?.unbounded === true && (isAt(range.lo) || isAt(range.hi));
    }
    return this.bottomless;
  }

  private startsFor(objective: ReducedObjective): Float64Array[] {
    const { setting, set, trends, holding } = this;
    const { widths } = objective;
    const plain = (holding ? setting.ordinary.maximum.theta : setting.origin).slice();
    for (const [a, { lower, centre }] of setting.axes.entries())
      plain[lower] = this.reduced.isWhole(widths, a) ? centre : centre - widths[a] / 2;
    const starts: Float64Array[] = [plain];
    const distance = ({ width }: { width: number }): number => Math.abs(width - widths[0]);
    const [near, next] = trends.toSorted((a, b) => distance(a) - distance(b));
    if (near && distance(near) <= 0.4 * Math.max(near.width, setting.axes[0].spread)) {
      const change = widths[0] - near.width;
      const gap = next ? near.width - next.width : 0;
      const isSmooth = set.count > 1000 && Math.abs(gap) > 0.5 * Math.abs(change);
      starts.unshift(
        plain.map((_, i) => {
          const curve = isSmooth ? (near.tangent[i] - next.tangent[i]) / gap : 0;
          const x = near.ends[i] + change * (near.tangent[i] + 0.5 * change * curve);
          return x > objective.lower[i] && x < objective.upper[i] ? x : near.ends[i];
        }),
      );
    } else if (setting.concave) {
      const top = this.sampleTop(widths, false);
      if (top) starts.unshift(top);
    }
    return starts.map((start) => inBounds(this.reduced, objective, start));
  }

  /** Where a sample of a large set has its top, if that is an ordinary one. */
  private sampleTop(widths: readonly number[], thorough: boolean): Float64Array | undefined {
    const { setting, set } = this;
    if (set.frame.rows < SAMPLED_FROM || set.count < 800 || widths[0] === Infinity) return undefined;
    const share = setting.concave ? 1 / 16 : (0.8 * MANY_ROWS) / set.frame.rows;
    this.sample ??= new Fitter(setting, set.sample(Math.max(50, share * set.count)), this.holding);
    const top = this.sample.topAt(widths, { thorough, hasty: true });
    return top.settled && !top.factor.weak.length ? top.theta : undefined;
  }

  private topAt(widths: readonly number[], effort: Effort): Summited {
    const { reduced, setting } = this;
    const objective = reduced.objective(widths);
    const whole = setting.axes.filter((_, a) => reduced.isWhole(widths, a)).map(({ lower }) => lower);
    const held = withHeld(this.held, whole);
    const { rounding } = setting.term;
    const starts = this.startsFor(objective);
    const scout = setting.concave ? undefined : this.sampleTop(widths, effort.thorough);
    const scouted = scout !== undefined && widths.length === 1 && !this.sample?.reduced.rugged;
    if (scout) starts.unshift(inBounds(reduced, objective, scout));
    reduced.isPlain = scouted && setting.by === undefined && !this.sample?.reduced.peaks?.several;
    if (rounding) [rounding.width] = ROUNDINGS;
    const top =
      explore(reduced, objective, starts, held, { ...effort, scouted }) ?? setting.likelihood.search.refuseInfeasible();
    if (rounding) {
      return top.unbounded ? top : withoutSmoothing(reduced, top, rounding);
    }
    if (widths.length === 1 && top.settled && !whole.length && !top.factor.weak.length)
      this.trends.push({ ...trendOf(reduced, top, 0), width: widths[0], ends: top.theta });
    return top;
  }
}
