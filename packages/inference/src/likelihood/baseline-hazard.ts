/**
 * A Cox fit's cumulative baseline hazard, by Efron's rule: the kth of d tied events adds w / (R − (k / d) T), where w is
 * their mean weight, and R and T are the weighted sums of e^η over the risk set and over them.
 */
import {
  type Expr,
  exp,
  ifElse,
  lazy,
  mulOrZero,
  newColumn,
  type Point,
  ROW,
  reals,
  scoresByGroup,
  stabilise,
  sub,
  variable,
} from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import type { CoxTerm } from "../model/across/cox.ts";
import type { RiskSets } from "../table/risk-sets.ts";
import type { Likelihood } from "./likelihood.ts";

/** What each place of the risk sets adds. It is 0 but at an event time. */
interface Steps {
  hazard: Float64Array;
  /** Minus the slope of `hazard` in R. It is also its variance. */
  variance: Float64Array;
  /** The slope of `hazard` in T. */
  tiedSlope: Float64Array;
  /** The part of `hazard` for which a tied event is no longer at risk. */
  escaped: Float64Array;
  /** How many events there are, and their total weight. */
  counts: Float64Array;
  events: Float64Array;
}

const shift = variable("shift", reals, ROW);

/** A row's weight times e^η, with each stratum's greatest η taken off to keep that within range. */
const riskOf = (predictor: Expr, weight: Expr): Expr => stabilise(mulOrZero(weight, exp(sub(predictor, shift))));

export class BaselineHazard {
  readonly sets: RiskSets;
  /** By place: what was taken off η in its stratum. */
  readonly shifts: Float64Array;
  /** By row. */
  readonly risks: Float64Array;
  readonly steps: Steps;
  private readonly point: Point;

  constructor(
    readonly term: CoxTerm,
    private readonly likelihood: Likelihood,
    theta: Float64Array,
  ) {
    const { cox, weight, frequency, place } = term;
    const { data, latent } = likelihood;
    if (latent)
      throw new InputError({
        code: "usage",
        place,
        reason: "a baseline hazard is not estimated beside random effects",
      });
    this.sets = cox.riskSets(data);
    const { exit, times, firsts } = this.sets;
    const [predictors] = likelihood.at(theta).columns([ifElse(weight, cox.predictor, -Infinity)]);
    this.shifts = new Float64Array(times.length).fill(-Infinity);
    for (let row = 0; row < exit.length; row++)
      this.shifts[exit[row]] = Math.max(this.shifts[exit[row]], predictors[row]);
    for (const [k, first] of firsts.entries()) {
      const own = this.shifts.subarray(first, firsts[k + 1]);
      own.fill(own.reduce((most, x) => Math.max(most, x)));
    }
    const shifts = newColumn(exit.length);
    for (let row = 0; row < exit.length; row++) shifts[row] = this.shifts[exit[row]];
    const shifted = likelihood.at(theta, data.frame.with(new Map([[shift, shifts]])));
    this.point = shifted.inputs;
    [this.risks] = shifted.columns([riskOf(cox.predictor, weight)]);
    const [counts, weights] = data.frame.columns([frequency, weight].map((each) => ifElse(cox.event, each, 0)));
    this.steps = this.efronSteps(this.byPlace(counts, exit), this.byPlace(weights, exit));
  }

  private byPlace(values: Float64Array, places: Float64Array): Float64Array {
    const totals = new Float64Array(this.sets.times.length);
    for (let row = 0; row < places.length; row++) totals[places[row]] += values[row];
    return totals;
  }

  /** Running totals within each stratum, in place, of `width` numbers at each place. With `direction` −1 they run backwards. */
  private cumulate(values: Float64Array, direction: 1 | -1, width = 1): Float64Array {
    const { firsts, times } = this.sets;
    for (const [k, first] of firsts.entries()) {
      const [from, to] = [first * width, (firsts[k + 1] ?? times.length) * width];
      if (direction > 0) for (let at = from + width; at < to; at++) values[at] += values[at - width];
      else for (let at = to - width - 1; at >= from; at--) values[at] += values[at + width];
    }
    return values;
  }

  /** Sums over each risk set and over its events, from a function that sums by the rows' places. */
  private overRiskSets(
    sumBy: (places: Float64Array) => Float64Array,
    width = 1,
  ): { atRisk: Float64Array; tied: Float64Array } {
    const { exit, entry } = this.sets;
    const [tied, entering] = [sumBy(exit), entry && sumBy(entry)];
    return {
      tied,
      atRisk: this.cumulate(
        tied.map((x, at) => x - (entering?.[at] ?? 0)),
        -1,
        width,
      ),
    };
  }

  private efronSteps(counts: Float64Array, events: Float64Array): Steps {
    const { atRisk, tied } = this.overRiskSets((places) => this.byPlace(this.risks, places));
    const [hazard, variance, tiedSlope, escaped] = Array.from({ length: 4 }, () => new Float64Array(counts.length));
    counts.forEach((count, place) => {
      for (let k = 0; k < count; k++) {
        const share = k / count;
        const left = atRisk[place] - share * tied[place];
        const step = events[place] / count / left;
        hazard[place] += step;
        variance[place] += step / left;
        tiedSlope[place] += (share * step) / left;
        escaped[place] += share * step;
      }
    });
    return { hazard, variance, tiedSlope, escaped, counts, events };
  }

  /** By place: the hazard up to it. */
  readonly hazard: () => Float64Array = lazy(() => this.cumulate(this.steps.hazard.slice(), 1));

  /** By place: the variance of `hazard` at fixed θ, if the model is right. */
  readonly variance: () => Float64Array = lazy(() => this.cumulate(this.steps.variance.slice(), 1));

  /** The gradients of `hazard` in θ, one after another. */
  readonly gradients: () => Float64Array = lazy(() => {
    const { point, steps, term } = this;
    const { size } = point.space;
    const risk = this.likelihood.compile(riskOf(term.cox.predictor, term.weight), (graph) => graph);
    const sumBy = (places: Float64Array): Float64Array => scoresByGroup(point, risk, this.sets.times.length, places);
    const { atRisk, tied } = this.overRiskSets(sumBy, size);
    const slopes = atRisk.map((x, at) => {
      const place = Math.floor(at / size);
      return steps.tiedSlope[place] * tied[at] - steps.variance[place] * x;
    });
    return this.cumulate(slopes, 1, size);
  });
}
