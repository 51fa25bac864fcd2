/** log H(t | x) = η + log H₀(t) in some rows. Its variance counts the baseline's own error, and that of θ̂ in both parts. */
import { dot, type Expr, hasParameter, lazy, type Order, Point, scoresByGroup, stabilise } from "@thetahat/autodiff";
import type { Functions } from "../../intervals/functions.ts";
import { BaselineHazard } from "../../likelihood/baseline-hazard.ts";
import { clusterCorrection } from "../../likelihood/covariance/clusters.ts";
import type { Covariance } from "../../likelihood/covariance/covariance.ts";
import type { Solution } from "../../likelihood/solution.ts";
import type { CoxTerm } from "../../model/across/cox.ts";
import type { PredictionRows } from "../../model/prediction/rows.ts";
import { baselineScatter } from "./sandwich.ts";

/** New rows at a value of θ. An aggregate keeps its value in the fitted rows. */
class RowsPoint extends Point {
  private readonly fitted: Point;

  constructor(rows: PredictionRows, theta: Float64Array) {
    const { layout, frame } = rows.fitted;
    const { size, lead } = layout;
    const tableOf = (gathered: Expr): Int32Array => rows.positions(gathered);
    super(rows.frame, { size, lead, positionOf: (parameter) => layout.positionOf(parameter), tableOf }, theta);
    this.fitted = new Point(frame, layout, theta);
  }

  override scalar(input: Expr): number {
    return hasParameter(input) ? this.fitted.scalar(input) : super.scalar(input);
  }

  override sources(inputs: readonly Expr[], order: Order): ReturnType<Point["sources"]> {
    return this.fitted.sources(inputs, order);
  }
}

interface AtTheta {
  baseline: BaselineHazard;
  /** η less its stratum's shift. */
  predictors: Float64Array;
  values: Float64Array;
  gradientOf(row: number): Float64Array;
}

/** `places` are the rows' places among the risk sets. With `isSandwiched` the baseline's own error is measured by the units' scatter. */
export function logHazards(
  term: CoxTerm,
  predictor: Expr,
  places: Int32Array,
  rows: PredictionRows,
  solution: Solution,
  isSandwiched: boolean,
): Functions & Pick<AtTheta, "baseline" | "predictors"> {
  const { likelihood, maximum, observed, clusters } = solution;
  const { size } = likelihood.data.layout;
  const graph = likelihood.compile(stabilise(predictor), (rewritten) => rewritten);
  const at = (theta: Float64Array): AtTheta => {
    const [baseline, point] = [new BaselineHazard(term, likelihood, theta), new RowsPoint(rows, theta)];
    const hazard = baseline.hazard();
    const predictors = point.columns([graph])[0].map((eta, row) => eta - baseline.shifts[places[row]]);
    const slopes = lazy(() => scoresByGroup(point, graph, places.length));
    const gradientOf = (row: number): Float64Array => {
      const [place, gradient, ofBaseline] = [
        places[row],
        slopes().slice(row * size, (row + 1) * size),
        baseline.gradients(),
      ];
      for (let j = 0; j < size; j++) gradient[j] += ofBaseline[place * size + j] / hazard[place];
      return gradient;
    };
    return {
      baseline,
      predictors,
      values: predictors.map((eta, row) => eta + Math.log(hazard[places[row]])),
      gradientOf,
    };
  };
  const fitted = at(maximum.theta);
  const scatter = lazy(() => baselineScatter(fitted.baseline, solution));
  const variances = (covariance: Covariance, theta?: Float64Array): Float64Array => {
    const { baseline, gradientOf, values } = theta ? at(theta) : fitted;
    const byScatter = isSandwiched && covariance === solution.covariance;
    return values.map((_, row) => {
      const [place, gradient] = [places[row], gradientOf(row)];
      const hazard = baseline.hazard()[place];
      if (!byScatter) return covariance.variance(gradient) + baseline.variance()[place] / hazard ** 2;
      const { squares, withScores } = scatter();
      const shared = dot(observed.times(gradient), withScores.subarray(place * size, (place + 1) * size));
      return (
        covariance.variance(gradient) +
        clusterCorrection(clusters) * (squares[place] / hazard ** 2 + (2 * shared) / hazard)
      );
    });
  };
  return {
    ...fitted,
    values: () => fitted.values.slice(),
    valuesAt: (theta) => at(theta).values,
    variances,
    squaredSlopes: (steps) =>
      fitted.values.map((_, row) => steps.reduce((sum, step) => sum + dot(step, fitted.gradientOf(row)) ** 2, 0)),
  };
}
