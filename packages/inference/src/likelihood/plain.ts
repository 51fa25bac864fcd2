import { type Expr, type Frame, gt, isConstant, lazy, max, Point, total } from "@thetahat/autodiff";
import type { Dataset } from "../model/dataset.ts";
import { hasStart } from "../model/given-starts.ts";
import type { Model } from "../model/model.ts";
import { sampleOfSolutions } from "../model/ode/sample.ts";
import type { Parameter } from "../model/parameter.ts";
import { sampleOf } from "../model/row-sample.ts";
import { smoothedObjective } from "../model/smoothing.ts";
import { structureOf } from "../model/structure.ts";
import type { Smoothing } from "../optimise/diagnose/smoothed-maximum.ts";
import type { Objective, Target } from "../optimise/objective.ts";
import { boundsOf } from "./bounds.ts";
import { Conditioning } from "./conditioning.ts";
import { rowScoreProducts } from "./covariance/score-products.ts";
import { DependentUnits } from "./dependent-units.ts";
import { refuseInfeasible } from "./infeasible.ts";
import { invertibilityOf } from "./invertibility.ts";
import type { Likelihood, Units } from "./likelihood.ts";
import { linearDesignOf } from "./margins.ts";
import { type Parameterisation, parameterisationOf } from "./parameterisation.ts";
import { leastSquaresOf } from "./regression.ts";
import { withLevelStarts } from "./starts/levels.ts";
import { limitingFormsOf } from "./starts/limiting-forms.ts";
import { scansOf } from "./starts/scans.ts";
import { startsOf } from "./starts/start.ts";

export const rowCountOf = ({ frequency, rowWeight }: Model): Expr => total(max(1, frequency), gt(rowWeight, 0));

/** The rows as units, each counted as often as its frequency weight says. */
class RowUnits implements Units {
  readonly kind = "row";

  constructor(
    private readonly data: Dataset,
    private readonly parameterisation: Parameterisation,
  ) {}

  get count(): number {
    const { model, frame } = this.data;
    return isConstant(model.rowWeight) ? frame.rows : frame.scalar(rowCountOf(model));
  }

  readonly scoreProducts: Units["scoreProducts"] = (theta, clusters) =>
    rowScoreProducts(this.data, this.parameterisation, theta, clusters);
}

/** 1, or the number that a test gives, at each position of the parameters that pass it. */
export function flagsOf({ layout }: Dataset, test: (parameter: Parameter) => boolean | number): Uint8Array {
  const flags = new Uint8Array(layout.size);
  for (const { parameter, position } of layout.coordinates) flags[position] = +test(parameter);
  return flags;
}

/** The sum of a model's terms, with nothing integrated out. */
export function plainLikelihood(data: Dataset, conditioning: Conditioning = new Conditioning(data)): Likelihood {
  const { model, frame, layout } = data;
  const parameterisation = parameterisationOf(data, conditioning);
  const bounds = boundsOf(data);
  // The model's sums are stable already.
  const sumOn = (rows: Frame, expr: Expr): Target => {
    const graph = conditioning.rewrite(expr);
    return (theta, order) => new Point(rows, layout, theta).jet(graph, order);
  };
  const invertibility = invertibilityOf(data, parameterisation);
  const objectiveOn = (rows: Frame, expr = model.objective): Objective => ({
    lower: bounds.lower,
    upper: bounds.upper,
    evaluate: invertibility?.restricted(sumOn(rows, expr)) ?? sumOn(rows, expr),
    magnitudes: (theta) => conditioning.magnitudes(theta),
    leastSquares: expr === model.objective ? () => leastSquaresOf(data, parameterisation, rows) : undefined,
  });
  const smoothing: Smoothing = (near) => {
    const smoothed = smoothedObjective(model, (expr) => sumOn(frame, expr)(near, 0).value);
    return (width) => objectiveOn(frame, smoothed(width));
  };
  const { unimodal, projected, stepwise, needsSmoothing } = structureOf(model);
  const canProject = projected.size > 0 && projected.size < model.parameters.length;
  const { dependence } = model;
  const dependent = dependence?.across && new DependentUnits(data, dependence.across, dependence.why);
  const rows = new RowUnits(data, parameterisation);
  const subsample = (size: number, also?: readonly number[]): Objective | undefined => {
    const sample = dependence
      ? dependent?.sample(size)
      : (sampleOfSolutions(data, size, also) ?? sampleOf(frame, size, also));
    return sample && objectiveOn(sample);
  };
  const starts = lazy(() => startsOf(likelihood));
  const likelihood: Likelihood = {
    data,
    ...parameterisation,
    objective: objectiveOn(frame),
    logLik: sumOn(frame, model.logLik),
    units: dependence ?? rows,
    search: {
      rows: frame.rows,
      start(attempt, use) {
        const start = invertibility?.damped(starts()(attempt)) ?? starts()(attempt, use);
        return unimodal && !attempt && !likelihood.search.hasUserStarts ? withLevelStarts(start, likelihood) : start;
      },
      hasUserStarts: model.parameters.some((parameter) => hasStart(parameter, data)),
      unimodal,
      isStepwise: stepwise.length > 0,
      projected: canProject ? flagsOf(data, (parameter) => projected.get(parameter) ?? 0) : undefined,
      smoothing: needsSmoothing ? smoothing : undefined,
      subsample,
      isRemote: frame.remote !== undefined,
      isCostly: model.scope.names.equations.rows !== undefined,
      invertibility,
      scans: lazy(() => scansOf(likelihood)),
      limitingForms: () => limitingFormsOf(likelihood),
      design: lazy(() => linearDesignOf(likelihood)),
      refuseInfeasible: () => refuseInfeasible(likelihood),
    },
  };
  // Joining the rows into groups takes a pass, which a likelihood that is built on this one may not need.
  if (dependent) Object.defineProperty(likelihood, "units", { get: lazy(() => dependent.units(rows)) });
  return likelihood;
}
