/**
 * A density times Φ(steepness · residual), as in a skew normal, a stochastic frontier or a selection model, tends to a
 * truncated density as Φ becomes a step. That limit is often highest, and lies beyond a dip that no ordinary start crosses.
 */

import {
  abs,
  div,
  type Expr,
  expOp,
  invlogitOp,
  isConstant,
  linearForm,
  logpnormOp,
  ONE,
  type Op,
  postOrder,
  stabilise,
  tanhOp,
  total,
  variesByRow,
} from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Model, Term } from "../../model/model.ts";
import type { Parameter } from "../../model/parameter.ts";
import { parametersIn } from "../../model/structure.ts";
import { type LimitingForm, towardsEnd } from "../../optimise/diagnose/limiting-maximum.ts";
import type { Likelihood } from "../likelihood.ts";

/** Φ is a step once its argument's mean size is this many times the rows, since the gaps between residuals go as 1 / rows. */
const STEEP = 10;
/** How far a parameter is moved to get there. */
const RATIOS = Array.from({ length: 12 }, (_, i) => 10 ** (i + 1));

/** The argument of a log Φ that a row's term adds to something else. */
function selectionIn({ observation, value, perRow }: Term): Expr | undefined {
  if (!perRow) return undefined;
  const density = observation
    ? observation.applied.distribution.at(observation.applied.args).logpdf(observation.response)
    : value;
  const parts = linearForm(stabilise(density)).terms.filter(({ term }) => variesByRow(term));
  const found = parts.find(({ term, coefficient }) => term.op === logpnormOp && isConstant(coefficient));
  return parts.length > 1 ? found?.term.args[0] : undefined;
}

const EXPONENTIALS = new Set<Op | undefined>([expOp, tanhOp, invlogitOp]);

const isOnlyExponent = ({ variable }: Parameter, { value }: Term): boolean =>
  !postOrder([value], ({ op }) => EXPONENTIALS.has(op)).includes(variable);

/** The parameters that multiply such an argument, each with its mean size. */
function steepnessesIn({ terms }: Model): { meanSize: Expr; parameter: Parameter; isLog: boolean }[] {
  return terms.flatMap((term) => {
    const argument = selectionIn(term);
    if (!argument) return [];
    const factors = linearForm(argument, { isFixed: (node) => !variesByRow(node) }).terms.map(
      ({ coefficient }) => coefficient,
    );
    const parameters = factors
      .map(parametersIn)
      .reduce((common, next) => common.filter((one) => next.includes(one)), parametersIn(argument));
    const meanSize = div(total(abs(argument), term.active), total(ONE, term.active));
    return parameters.flatMap((parameter) =>
      parameter.factor ? [] : { meanSize, parameter, isLog: isOnlyExponent(parameter, term) },
    );
  });
}

const known = new WeakMap<Model, ReturnType<typeof steepnessesIn>>();

/** One towards each end of the range of each parameter that may make a step. */
export function limitingFormsOf({ data, objective, at }: Likelihood): LimitingForm[] {
  const { model, layout, frame } = data;
  const steepnesses = model.dependence ? [] : cached(known, model, () => steepnessesIn(model));
  return steepnesses.flatMap(({ meanSize, parameter, isLog }) =>
    [-1, 1].map((side) => {
      const end = { position: layout.positionOf(parameter.variable), side, isLog };
      const isSteep = (theta: Float64Array): boolean => at(theta).value(meanSize) > STEEP * frame.rows;
      const steepened = (theta: Float64Array): Float64Array | undefined =>
        RATIOS.map((ratio) => towardsEnd(objective, theta, end, ratio)).find(isSteep);
      return { ...end, steepened };
    }),
  );
}
