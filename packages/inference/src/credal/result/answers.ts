/** The rows of a credal result, and what a reader must know about them. */
import { add, lazy, type SymmetricMatrix } from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import type { Diagnostic } from "../../base/diagnostic.ts";
import { counted } from "../../base/wording.ts";
import { type Answer, blank, isUndetermined } from "../../intervals/answer.ts";
import { assess } from "../../intervals/assess.ts";
import { normalLimits } from "../../intervals/delta.ts";
import { Estimate, type Limits } from "../../intervals/estimate.ts";
import { obstacleFindings } from "../../intervals/findings.ts";
import { noLimits } from "../../intervals/method.ts";
import type { Quantity } from "../../intervals/quantity.ts";
import { student, tailOf } from "../../intervals/reference.ts";
import type { Correction } from "../../intervals/robust/bell-mccaffrey.ts";
import { countCorrection } from "../../intervals/robust/corrections.ts";
import { scaleFor } from "../../intervals/scale.ts";
import { type Covariance, observedCovariance } from "../../likelihood/covariance/covariance.ts";
import { robustCovariance } from "../../likelihood/covariance/sandwich.ts";
import type { Solution } from "../../likelihood/solution.ts";
import { parametersIn } from "../../model/structure.ts";
import type { Maximum } from "../../optimise/diagnose/maximum.ts";
import type { Box } from "../bounds/enclosure.ts";
import { extremesOf } from "../bounds/extremes.ts";
import { jetOf } from "../outer/ascend.ts";
import type { Fitter } from "../outer/fitter.ts";
import type { Fit } from "../outer/resolve.ts";
import type { CredalProblem } from "../problem/problem.ts";
import { unitCount } from "./findings.ts";
import { type CredalUnit, type PositionCounts, positionCounts, unitsAt } from "./units.ts";

const unmeasured: Covariance = {
  variance: () => Number.NaN,
  varianceAt: () => Number.NaN,
  times: (gradient) => gradient.map(() => Number.NaN),
};

const noValue = (method: "credal" | "none", name: string, why: string): Answer => ({
  row: new Estimate(name, null, null, noLimits(method, name, why)),
});

/** Two units at the ends put L at their midrange, and say nothing of how far the next sample's would be from it. */
const FEWEST_AT_ENDS = 3;

/** A fit that has a maximum, as the source of estimates, bounds and standard errors. */
export class Answers {
  readonly box: Box;
  readonly units: () => CredalUnit[];
  readonly positions: () => PositionCounts;
  /** Whether the sandwich could be made. */
  readonly measured: boolean;
  private readonly problem: CredalProblem;
  private readonly solution: Solution;

  constructor(
    fitter: Fitter,
    private readonly fit: Fit,
    found: Maximum,
    private readonly level: number,
  ) {
    const { problem } = fitter;
    this.problem = problem;
    const { objective } = fit.optimum;
    const isMoved = objective.widths.some((width, a) => width !== fit.widths[a]) && !fit.centred.length;
    const theta = isMoved ? fit.ends.slice(0, problem.size) : found.theta;
    const ends = isMoved ? fit.ends : fitter.reduced.endsOf(theta, objective.widths);
    this.box = fitter.intervals({ ...fit, ends });
    this.units = lazy(() => unitsAt(fitter, ends, this.box));
    this.positions = () => positionCounts(fitter, ends, this.box);
    const maximum = { ...found, theta };
    const scoreProducts = (): SymmetricMatrix => fitter.reduced.scoreProducts(jetOf(found.iterate).ends);
    const units = { kind: "row", count: unitCount(problem), scoreProducts } as const;
    const likelihood = { ...problem.likelihood, objective, units };
    const observed = observedCovariance(objective, maximum);
    let covariance = unmeasured;
    try {
      const canScatter = units.count > maximum.held.filter((flag) => !flag).length;
      if (maximum.converged && !isMoved && canScatter && !problem.term.smoothing)
        covariance = robustCovariance(likelihood, maximum, observed);
    } catch (error) {
      // Too few units to scatter about the fit is a reason for no standard errors, and none for no estimates.
      if (!(error instanceof InputError)) throw error;
    }
    this.measured = covariance !== unmeasured;
    this.solution = { likelihood, maximum, others: [], options: {}, watch: problem.watch, covariance, observed };
  }

  /** Bounds over the box for a quantity that depends on a varied parameter, and an estimate for any other. */
  answer(quantity: Quantity): Answer {
    const { name, coordinate } = quantity;
    if (!this.solution.maximum.converged) return { row: blank(name) };
    const { axes } = this.problem;
    const read = coordinate ? [coordinate.parameter] : parametersIn(quantity.expr);
    if (!axes.some(({ parameter }) => read.includes(parameter))) return this.estimated(quantity);
    const { obstacle } = assess(quantity, this.solution);
    if (isUndetermined(obstacle)) return { row: blank(name), obstacle };
    const a = axes.findIndex(({ parameter }) => parameter === coordinate?.parameter);
    const { lower, upper, proven } =
      a < 0
        ? extremesOf(quantity.expr, this.problem, this.solution.maximum.theta, this.box)
        : { lower: this.written(this.box[a].lo, a), upper: this.written(this.box[a].hi, a), proven: true };
    if ([lower, upper].some(Number.isNaN))
      return noValue("credal", name, "its formula has no value in part of the interval");
    const message = `The bounds of \`${name}\` are the extremes that a dense search found. Interval arithmetic could not rule out others, as its formula has no tight rule for ranges.`;
    const diagnostics: Diagnostic[] = proven ? [] : [{ code: "bounds-unproven", message, names: [name] }];
    return { row: new Estimate(name, null, null, { lower, upper, method: "credal", diagnostics }) };
  }

  private written(value: number, a: number): number {
    return value + this.problem.shiftOf(this.solution.maximum.theta, a);
  }

  /** By default every unit has a score, and the correction is HC1's. */
  private estimated(quantity: Quantity, { inflation, df }: Correction = countCorrection(this.solution)): Answer {
    const { name, range } = quantity;
    const { estimate, se, obstacle } = assess(quantity, this.solution);
    if (isUndetermined(obstacle)) return { row: blank(name), obstacle };
    if (obstacle === "undefined") return noValue("none", name, "its formula has no finite value at the estimates");
    const critical = Math.sqrt(inflation) * student(df).critical(tailOf({ level: this.level }));
    const isInside = se > 0 && estimate > range.lo && estimate < range.hi;
    const limits: Limits = Number.isFinite(se)
      ? { ...normalLimits(estimate, se, critical, isInside ? scaleFor(range) : undefined), df }
      : { lower: null, upper: null, method: "none" };
    return { row: new Estimate(name, estimate, Number.isFinite(se) ? se : null, limits), obstacle };
  }

  /**
   * The two ends of each interval as estimates, with their sampling error at this width. Only the k units at the ends have a
   * score in L, each with a leverage of about 1 / k, so the variance is the jackknife's (CR3). Each end costs a degree of freedom.
   */
  ends(): Estimate[] {
    const { maximum } = this.solution;
    const positions = lazy(this.positions);
    const overall = countCorrection(this.solution);
    return this.problem.axes.flatMap(({ parameter: { name: varied, variable, range, place }, lower }, a) =>
      [this.box[a].lo, this.box[a].hi].map((end, side) => {
        const name = `${varied} ${side ? "upper" : "lower"} end`;
        const expr = add(variable, end - maximum.theta[lower]);
        if (!maximum.converged) return blank(name);
        const k = positions()[varied].lower + positions()[varied].upper;
        const correction = {
          inflation: Math.max((k / (k - 1)) ** 2, overall.inflation),
          df: Math.max(1, Math.min(k - 2, overall.df)),
        };
        const { row, obstacle } = this.estimated({ name, expr, range, denominators: [], place }, correction);
        if (isUndetermined(obstacle)) return row;
        // An end that touches no unit is the least or the greatest of the units' modes, and no root of a score.
        const isRoot = !this.fit.slack[a] && !maximum.held[lower];
        const value = this.written(end, a);
        if (!isRoot) return new Estimate(name, value, null, blank(name));
        if (k >= FEWEST_AT_ENDS) return new Estimate(name, value, row.se, row);
        const message = `With ${counted(k, "unit")} at the ends of \`${varied}\`, their sampling error cannot be measured.`;
        return new Estimate(name, value, null, { ...blank(name), diagnostics: [{ code: "few-units", message }] });
      }),
    );
  }

  findings(answers: readonly Answer[]): Diagnostic[] {
    // The rules for ties have their own words, and there is no profile to advise.
    return obstacleFindings(answers, this.solution).filter(({ code }) => code !== "no-curvature");
  }
}
