/** The rows of a credal result, and what a reader must know about them. */
import { add, lazy, type SymmetricMatrix } from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import type { Diagnostic } from "../../base/diagnostic.ts";
import { type Answer, blank, isUndetermined } from "../../intervals/answer.ts";
import { assess } from "../../intervals/assess.ts";
import { normalLimits } from "../../intervals/delta.ts";
import { Estimate } from "../../intervals/estimate.ts";
import { obstacleFindings } from "../../intervals/findings.ts";
import { criticalValue, noLimits } from "../../intervals/method.ts";
import type { Quantity } from "../../intervals/quantity.ts";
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
    const diagnostics = proven ? [] : [{ code: "bounds-unproven", message, names: [name] }];
    return { row: new Estimate(name, null, null, { lower, upper, method: "credal", diagnostics }) };
  }

  private written(value: number, a: number): number {
    return value + this.problem.shiftOf(this.solution.maximum.theta, a);
  }

  private estimated(quantity: Quantity): Answer {
    const { name, range } = quantity;
    const { estimate, se, obstacle } = assess(quantity, this.solution);
    if (isUndetermined(obstacle)) return { row: blank(name), obstacle };
    if (obstacle === "undefined") return noValue("none", name, "its formula has no finite value at the estimates");
    const isInside = se > 0 && estimate > range.lo && estimate < range.hi;
    const limits = Number.isFinite(se)
      ? normalLimits(estimate, se, criticalValue(this.level), isInside ? scaleFor(range) : undefined)
      : { lower: null, upper: null, method: "none" };
    return { row: new Estimate(name, estimate, Number.isFinite(se) ? se : null, limits), obstacle };
  }

  /** The two ends of each interval as estimates, with their sampling error at this width. */
  ends(): Estimate[] {
    const { maximum } = this.solution;
    return this.problem.axes.flatMap(({ parameter: { name: varied, variable, range, place }, lower }, a) =>
      [this.box[a].lo, this.box[a].hi].map((end, side) => {
        const name = `${varied} ${side ? "upper" : "lower"} end`;
        const expr = add(variable, end - maximum.theta[lower]);
        if (!maximum.converged) return blank(name);
        const { row, obstacle } = this.estimated({ name, expr, range, denominators: [], place });
        if (isUndetermined(obstacle)) return row;
        // An end that touches no unit is the least or the greatest of the units' modes, and no root of a score.
        const isRoot = !this.fit.slack[a] && !maximum.held[lower];
        const value = this.written(end, a);
        return isRoot ? new Estimate(name, value, row.se, row) : new Estimate(name, value, null, blank(name));
      }),
    );
  }

  findings(answers: readonly Answer[]): Diagnostic[] {
    // The rules for ties have their own words, and there is no profile to advise.
    return obstacleFindings(answers, this.solution).filter(({ code }) => code !== "no-curvature");
  }
}
