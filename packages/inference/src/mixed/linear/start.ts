/** A start from the maximum over the relative scales alone, with the coefficients and the scale profiled out. */
import { Cholesky, dot, log, Point, SymmetricMatrix } from "@thetahat/autodiff";
import { flagsOf } from "../../likelihood/plain.ts";
import { parametersIn } from "../../model/structure.ts";
import { maximise } from "../../optimise/maximise.ts";
import { afterStep, type Bounds, jacobianAt, type Objective, type Target } from "../../optimise/objective.ts";
import { maximiseTryingBounds } from "../towards-bound.ts";
import type { LinearMixedModel } from "./likelihood.ts";

/** The ascent of the whole likelihood follows, which then needs a step or two. */
const ASCENT = { tolerance: 1e-2, maxSteps: 15 };
/** Equations that hold this closely hold exactly. */
const ROUNDING = 1e-8;

/** The step in the unconstrained coordinates that adds 1 to log σ and leaves each λ as it is, if there is one. */
function scaleDirection(model: LinearMixedModel, bounds: Bounds, theta: Float64Array): Float64Array | undefined {
  const { frame, layout } = model.grouping.data;
  const [point, jacobian] = [new Point(frame, layout, theta), jacobianAt(bounds, theta)];
  const [ofSigma, ...ofScales] = [log(model.form.sigma), ...model.effects.scales].map((expr) =>
    point.jet(expr, 1).gradient.map((slope, i) => slope * jacobian[i]),
  );
  const squares = new SymmetricMatrix(theta.length).addOuter(ofSigma, ofSigma, 0.5);
  for (const slopes of ofScales) squares.addOuter(slopes, slopes, 0.5 / (dot(slopes, slopes) || 1));
  const direction = new Cholesky(squares, { tolerance: ROUNDING }).solve(ofSigma);
  return Math.abs(dot(direction, ofSigma) - 1) < ROUNDING ? direction : undefined;
}

/** `start` itself if the scale cannot change apart from the relative scales, as when a variance is known. */
export function profiledStart(
  model: LinearMixedModel,
  objective: Objective,
  start: Float64Array,
  isRestricted: boolean,
): Float64Array {
  if (!scaleDirection(model, objective, start)) return start;
  const { data } = model.grouping;
  const [inScales, inSigma] = [model.effects.scales.flatMap(parametersIn), parametersIn(model.form.sigma)];
  const others = flagsOf(data, (parameter) => !inScales.includes(parameter) || inSigma.includes(parameter));
  const evaluate: Target = (theta, order) => model.profiled(theta, order, isRestricted).jet;
  const theta = maximiseTryingBounds({ ...objective, evaluate }, start, { ...ASCENT, held: others })?.iterate.theta;
  const direction = theta && scaleDirection(model, objective, theta);
  if (!theta || !direction) return start;
  const change =
    model.profiled(theta, 0, isRestricted).sigma / new Point(data.frame, data.layout, theta).value(model.form.sigma);
  const held = flagsOf(data, (parameter) => inScales.includes(parameter) || inSigma.includes(parameter));
  return (
    maximise(objective, afterStep(objective, theta, direction, Math.log(change)), { ...ASCENT, held })?.theta ?? start
  );
}
