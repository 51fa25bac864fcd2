/** What each parameter does in a model with random effects or correlated rows, as far as its form says. */

import { type Expr, type Interval, substitute, unitVector, variesByRow, ZERO } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Likelihood } from "../../likelihood/likelihood.ts";
import type { Solution } from "../../likelihood/solution.ts";
import { correlatedTerms } from "../../model/correlation/clause.ts";
import { pairFactorOf } from "../../model/correlation/other.ts";
import type { Dataset } from "../../model/dataset.ts";
import { effectsIn } from "../../model/effects/statement.ts";
import type { Model, Term } from "../../model/model.ts";
import { type Parameter, referenceOf } from "../../model/parameter.ts";
import type { Coordinate } from "../../model/parameter-layout.ts";
import { parametersIn } from "../../model/structure.ts";
import { afterStep } from "../../optimise/objective.ts";

/** Whether the parameters divide into a mean's and those of variances. */
export const hasVarianceParameters = ({ likelihood: { latent, data }, options }: Solution): boolean =>
  !!latent || !!options.reml || correlatedTerms(data.model).length > 0;

/** Whether a parameter is in the correlation of rows, and not that of just one pair of visits. */
export const isSharedCorrelation = (parameter: Parameter, { likelihood }: Solution): boolean =>
  !pairFactorOf(parameter.factor)?.unordered &&
  correlatedTerms(likelihood.data.model).some(({ correlation }) =>
    parametersIn(correlation.written).includes(parameter),
  );

/** The arguments that place a response. A term with no distribution has only its value. */
function predictorsOf({ observation, value }: Term): Expr[] {
  if (!observation) return [value];
  const { distribution, args } = observation.applied;
  const at = distribution.slotOf("predictor");
  return args.filter((arg, i) => (at === undefined ? effectsIn([arg]).length > 0 : i === at));
}

function findCoefficients({ terms, random }: Model): Set<Parameter> {
  const predictors = terms.flatMap(predictorsOf);
  const withValues = substitute(predictors, new Map(random.map(({ effect, value }) => [effect, value])));
  const typical = substitute(withValues, new Map(random.map(({ standardised }) => [standardised, ZERO])));
  const coefficients = new Set(typical.flatMap(parametersIn));
  // A shape or a scale may stand in the predictor too, as in lognormal(-s^2 / 2, s), and each scale needs a parameter.
  const others = terms.flatMap(({ observation }) => observation?.applied.args ?? []);
  const shapes = others.filter((arg) => referenceOf(arg) && !predictors.includes(arg));
  for (const own of [...shapes, ...random.map(({ scale }) => scale)].map(parametersIn))
    if (own.every((parameter) => coefficients.has(parameter)))
      for (const parameter of own) coefficients.delete(parameter);
  return coefficients;
}

const known = new WeakMap<Model, Set<Parameter>>();

/** The parameters that still move a response's predictor, linearly or not, when every standardised effect is 0. */
export const meanCoefficients = (model: Model): Set<Parameter> => cached(known, model, () => findCoefficients(model));

/** All the others. */
export const varianceCoordinates = ({ model, layout }: Dataset): Coordinate[] =>
  layout.coordinates.filter(({ parameter }) => !meanCoefficients(model).has(parameter));

/** Short, since a scale need not be an exact power. */
const POWER_STEP = 1e-3;

/**
 * The m for which a variance is proportional to exp(m u), where u is the unconstrained coordinate at a position: 2 for
 * an sd or its log, 1 for a variance, and −1 for a precision. It is 0 for a parameter that is in no scale.
 */
export function variancePower(likelihood: Likelihood, theta: Float64Array, position: number): number {
  const { model, layout } = likelihood.data;
  const { terms, random } = model;
  // θ may hold the sds of correlated effects at a column's centre, and the scales as written are no power of those.
  const { parameter } = layout.coordinates.find((one) => one.position === position) as Coordinate;
  const isSd = ([arg, range]: [Expr, Interval]): boolean => arg === parameter.variable && range.hi === Infinity;
  if (random.some(({ restrictions }) => restrictions.some(isSd))) return 2;
  const ofResponses = terms.flatMap(({ observation }) => {
    const at = observation?.applied.distribution.slotOf("scale");
    return observation && at !== undefined ? [observation.applied.args[at]] : [];
  });
  const scales = [...random.map(({ scale }) => scale), ...ofResponses].filter((scale) => !effectsIn([scale]).length);
  const [here, there] = [0, POWER_STEP].map((step) => {
    const moved = afterStep(likelihood.objective, theta, unitVector(theta.length, position), step);
    const at = likelihood.at(moved);
    return scales.map((scale) => {
      if (!variesByRow(scale)) return [at.value(scale)];
      // An sd for each level, as in s[visit], needs no pass over the rows.
      return referenceOf(scale) ? at.inputs.table(scale) : at.columns([scale])[0];
    });
  });
  let [sum, count] = [0, 0];
  for (const [k, values] of here.entries())
    for (let row = 0; row < values.length; row++) {
      const change = there[k][row] === values[row] ? 0 : Math.log(there[k][row] / values[row]);
      if (Math.abs(change) > 0) [sum, count] = [sum + change, count + 1];
    }
  return count && (2 * sum) / (POWER_STEP * count);
}
