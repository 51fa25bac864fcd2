/** Recognises a nonlinear regression with normal errors, and gives the sums that Gauss–Newton steps are made from. */
import {
  derivative,
  div,
  type Expr,
  type Frame,
  hasParameter,
  inputsOf,
  isZero,
  mul,
  mulOrZero,
  neg,
  Point,
  RowProgram,
  replacing,
  stabilise,
  sub,
  total,
  ZERO,
} from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import { builtInDistribution } from "../distributions/index.ts";
import type { Dataset } from "../model/dataset.ts";
import type { Model } from "../model/model.ts";
import { isParameter, type Parameter } from "../model/parameter.ts";
import { parametersIn, structureOf } from "../model/structure.ts";
import type { LeastSquares } from "../optimise/objective.ts";
import type { Parameterisation } from "./parameterisation.ts";

/** Each pair of parameters has a sum of its own in the kernel. */
const MOST_PARAMETERS = 16;

interface Regression {
  linear: Parameter[];
  nonlinear: Parameter[];
  scale?: Parameter;
  totalWeight: Expr;
  graphs: readonly [weight: Expr, standardisedResidual: Expr];
  build(graphs: Regression["graphs"]): RowProgram;
}

function regressionOf(model: Model): Regression | null {
  const { terms, parameters, dependence, random } = model;
  const [{ observation, perRow, weight, kind }] = terms;
  if (terms.length > 1 || dependence || random.length || kind !== "likelihood" || !perRow || !observation) return null;
  const { applied, response, censoredLeft, censoredRight, interval, truncation } = observation;
  const isPlain = isZero(censoredLeft) && isZero(censoredRight) && !interval && !truncation;
  if (!isPlain || applied.distribution !== builtInDistribution("normal")) return null;
  if (parameters.length > MOST_PARAMETERS || parameters.some(({ factor }) => factor)) return null;
  const [mean, sd] = applied.args;
  // The sd is made of data, or is data times one parameter.
  const [scale] = parametersIn(sd);
  const unit = scale ? derivative(sd, scale.variable) : sd;
  if (hasParameter(unit) || (scale && !isZero(replacing(sd, [scale.variable], [ZERO])))) return null;
  if (parametersIn(mean).includes(scale) || !inputsOf([mean]).filter(hasParameter).every(isParameter)) return null;
  const { projected } = structureOf(model);
  const [linear, nonlinear] = [true, false].map((isLinear) =>
    parameters.filter((one) => one !== scale && projected.has(one) === isLinear),
  );
  const variables = [...linear, ...nonlinear].map(({ variable }) => variable);
  const build = ([rowWeight, residual]: Regression["graphs"]): RowProgram => {
    const columns = [...variables.map((variable) => neg(derivative(residual, variable))), residual];
    const sums = columns.flatMap((a, i) => columns.slice(0, i + 1).map((b) => mulOrZero(rowWeight, mul(a, b))));
    return new RowProgram({ sums });
  };
  const graphs = [weight, stabilise(div(sub(response, mean), unit))] as const;
  return nonlinear.length ? { linear, nonlinear, scale, totalWeight: total(1, weight), graphs, build } : null;
}

const regressions = new WeakMap<Model, Regression | null>();

/** `undefined` unless the model is such a regression. `rows` are the fitted ones, or a sample of them. */
export function leastSquaresOf(
  { model, layout }: Dataset,
  { compile }: Parameterisation,
  rows: Frame,
): LeastSquares | undefined {
  const regression = cached(regressions, model, () => regressionOf(model));
  if (!regression) return undefined;
  const { linear, nonlinear, scale, totalWeight, graphs, build } = regression;
  const positionOf = ({ variable }: Parameter): number => layout.positionOf(variable);
  const program = compile(graphs, build);
  const inflation = rows.whole ? rows.whole.rows / rows.rows : 1;
  return {
    linear: linear.map(positionOf),
    nonlinear: nonlinear.map(positionOf),
    scale: scale && positionOf(scale),
    weight: rows.scalar(totalWeight),
    productsAt(theta) {
      const point = new Point(rows, layout, theta);
      return () => {
        const { totals } = rows.run(program, point);
        if (inflation !== 1) for (let i = 0; i < totals.length; i++) totals[i] *= inflation;
        return totals;
      };
    },
  };
}
